"""Whether a line uses the goal's number, which the exercise tells, before it has been shown.

Such a line is true, and a search may find a few uses that give it. They are not the student's.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from indep.checker.compound import numbers_used
from indep.checker.given_numbers import is_arithmetic, values_of
from indep.checker.goals import exactly, numbers_in, shows_working, value_in
from indep.checker.uninterpreted import chances_in
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Claim,
    Comparing,
    Equation,
    Node,
    Probability,
    Product,
    conjuncts,
    nodes_in,
    operands,
)
from indep.kernel.core.question import Setting


@dataclass
class Answer:
    """The probability that the goal asks for, and the bounds that it gives."""

    term: Probability
    least: Fraction
    most: Fraction
    granted: Mapping[str, Claim]
    setting: Setting
    budget: Budget

    def is_put_in(self, claim: Claim, facts: Mapping[str, Claim]) -> bool:
        """Whether the claim computes with the number, or gets a number by dividing by the term."""
        if not chances_in(claim) or self._values([self.term], facts):
            return False
        known = {n for fact in self.granted.values() for n in _numbers_written(fact)}
        for value in filter(None, map(value_in, facts.values())):
            with suppress(CertificateError):  # it divides by zero
                known.add(exactly(value[1]))
        known |= {Fraction(0), *(1 - number for number in known), Fraction(1)}
        sides = (side for part in conjuncts(claim) for side in operands(part))
        operated_on = {n for side in sides if not _is_number(side) for n in _numbers_written(side)}
        return any(
            self.least <= number <= self.most or self.least <= 1 - number <= self.most
            for number in operated_on - known
        ) or any(map(self._is_divided_by, conjuncts(claim)))

    def is_given_by(self, claim: Claim) -> bool:
        """Whether it is the answer padded with given numbers, or its complement, and no working."""
        if not isinstance(claim, Equation) or claim.left == self.term:
            return False
        numbers = [side for side in (claim.left, claim.right) if is_arithmetic(side)]
        if not numbers or any(shows_working(number, self.granted.values()) for number in numbers):
            return False

        def fits(number: Fraction) -> bool:
            facts = {**self.granted, "": Equation(self.term, number)}
            return numbers_used(claim, facts, self.setting, self.budget) is not None

        return fits(self.least) and not fits(self.least + Fraction(1, 997))

    def _is_divided_by(self, claim: Claim) -> bool:
        """Odds have the term or its complement above the bar as well."""
        if not (isinstance(claim, Comparing) and any(map(is_arithmetic, operands(claim)))):
            return False
        products = (node for node in nodes_in(claim) if isinstance(node, Product))
        below = chances_in(*(divisor for node in products for divisor in node.divisors))
        asked = self._values(chances_in(claim), {"": Equation(self.term, self.least)})
        return bool(asked) and asked <= set(below)

    def _values(self, terms: list[Probability], facts: Mapping[str, Claim]) -> set[Probability]:
        values = values_of(terms, facts, self.setting.declared, self.budget)
        return {term for term in terms if term in values}


def answer_of(
    goal: Claim, granted: Mapping[str, Claim], setting: Setting, budget: Budget
) -> Answer | None:
    """None unless the goal gives one probability as a number, which may be rounded."""
    first, numbers = conjuncts(goal)[0], numbers_in(goal)
    if not (numbers and isinstance(first, Comparing) and isinstance(first.left, Probability)):
        return None
    with suppress(CertificateError):  # it divides by zero
        bounds, terms = list(map(exactly, numbers)), chances_in(goal)
        if len(terms) == 1:
            return Answer(terms[0], min(bounds), max(bounds), granted, setting, budget)
    return None


def _is_number(node: Node) -> bool:
    match node:
        case Product((Fraction(denominator=1),), (Fraction(denominator=1) as below,)):
            return below != 0
    return isinstance(node, Fraction)


def _numbers_written(node: Node) -> Iterator[Fraction]:
    """3/4 is one number."""
    if isinstance(node, Fraction | Product) and _is_number(node):
        yield exactly(node)
    else:
        for operand in operands(node):
            yield from _numbers_written(operand)
