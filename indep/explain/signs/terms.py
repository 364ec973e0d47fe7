"""Sums of products of the things that a class can read: probabilities, premises and squares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from indep.kernel.core.language import Expression, Probability, nodes_in
from indep.kernel.polynomials.rational import RationalFunction
from indep.kernel.signs.conditions import ANY, Signs
from indep.kernel.tables.evaluate import SIGNS
from indep.render.blocks import Formulas, Prose, Row
from indep.text.printing.notation import Math, exactly, joined, math, one

_LONGEST_BESIDE = 40  # characters

Numerals = Callable[[Fraction], Math]


class Quantity(NamedTuple):
    """As it is written, and its value in the entries of the tables."""

    shown: Math
    value: RationalFunction
    signs: Signs = ANY
    reason: Prose = ()  # why it has these signs
    expression: Expression | None = None  # unless it is written in the entries of the tables
    conditions: tuple[Any, ...] = ()  # it is defined where none of these polynomials is zero
    is_sum: bool = False
    sides: tuple[Quantity, ...] = ()  # of a premise: it is the first minus the second

    @property
    def is_probability(self) -> bool:
        return isinstance(self.expression, Probability)

    @property
    def probabilities(self) -> list[Probability]:
        nodes = () if self.expression is None else nodes_in(self.expression)
        return [node for node in nodes if isinstance(node, Probability)]


class Term(NamedTuple):
    times: Fraction
    above: tuple[Quantity, ...] = ()
    below: tuple[Quantity, ...] = ()

    def scaled(self, times: Fraction | int) -> Term:
        return self._replace(times=self.times * times)

    @property
    def signs(self) -> Signs:
        """Those that it may have where it is defined."""
        each = [factor.signs for factor in self.above] + [part.signs - {0} for part in self.below]
        sign = Signs({1 if self.times > 0 else -1})
        return reduce(lambda ours, theirs: Signs(a * b for a in ours for b in theirs), each, sign)


def as_number(value: RationalFunction) -> Fraction | None:
    if not (value.top.is_constant() and value.bottom.is_constant()):
        return None
    return as_fraction(sum(value.top.coeffs())) / as_fraction(sum(value.bottom.coeffs()))


def relation_of(signs: Signs) -> str:
    return next(relation for relation, allowed in SIGNS.items() if allowed == signs)


def as_fraction(number: Any) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def powers(factors: Iterable[Math], sign: str = " ") -> Math:
    counts = Counter(factors).items()
    return joined(sign, (math(f, one("power", str(n))) if n > 1 else f for f, n in counts))


def bracketed(formula: Math, is_needed: object = True) -> Math:
    return math("(", formula, ")") if is_needed else formula


def is_numeral(formula: Math) -> bool:
    return len(formula) == 1 and formula[0].kind == "number"


def product_of(factors: Sequence[Math]) -> Math:
    """Numbers come first, with a star between two. A fraction is bracketed beside a formula."""
    numbers = joined(" * ", filter(is_numeral, factors))
    others = powers(factor for factor in factors if not is_numeral(factor))
    return joined(" ", filter(None, [bracketed(numbers, others and "/" in str(numbers)), others]))


def sum_of(terms: Iterable[tuple[Fraction, Sequence[Math]]], numeral: Numerals = exactly) -> Math:
    """Each term is a number times some factors. A term that is added comes first if one does."""
    pieces: list[str | Math] = []
    listed = list(terms)
    first = next((place for place, (times, _) in enumerate(listed) if times > 0), 0)
    for times, factors in [*listed[first : first + 1], *listed[:first], *listed[first + 1 :]]:
        plus, minus = (" + ", " - ") if pieces else ("", "-")
        number = [numeral(abs(times))] if abs(times) != 1 or not factors else []
        pieces += minus if times < 0 else plus, product_of([*number, *factors])
    return math(*pieces) or math("0")


def _factors(term: Term, is_alone: bool) -> list[Math]:
    is_bare = is_alone and len(term.above) == 1 and term.times == 1
    return [bracketed(factor.shown, factor.is_sum and not is_bare) for factor in term.above]


def quotient(above: Math, is_sum: bool, below: Math, is_compound: bool) -> Math:
    return math(bracketed(above, is_sum), " / ", bracketed(below, is_compound or "/" in str(below)))


def chain(first: Math, rows: Sequence[Row]) -> Formulas:
    """A long first formula has a line to itself."""
    if len(str(first)) > _LONGEST_BESIDE or not rows:
        return Formulas([Row(math("  ", first)), *rows])
    return Formulas([rows[0]._replace(left=first), *rows[1:]])


def written(terms: Sequence[Term], numeral: Numerals) -> Math:
    """Terms with the same divisor stand over it together."""
    divisors = [tuple(bracketed(q.shown, q.is_sum) for q in term.below) for term in terms]
    parts: list[tuple[Fraction, Sequence[Math]]] = []
    for divisor in dict.fromkeys(divisors):
        group = [term for term, below in zip(terms, divisors, strict=True) if below == divisor]
        if not divisor:
            parts += [(term.times, _factors(term, len(terms) == 1)) for term in group]
            continue
        sign = Fraction(1 if any(term.times > 0 for term in group) else -1)
        above = sum_of(((sign * term.times, _factors(term, False)) for term in group), numeral)
        ratio = quotient(above, len(group) > 1, powers(divisor), len(divisor) > 1)
        parts.append((sign, [ratio]))
    return sum_of(parts, numeral)
