"""A proof by signs as the kernel followed it: suppose that the claim fails, and take cases."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from indep.explain.signs.entries import LONGEST, Entries
from indep.explain.signs.terms import bracketed, relation_of, sum_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Probability, events_in, nodes_in
from indep.kernel.signs.conditions import NONZERO, ZERO, Signs, Vanishing
from indep.kernel.signs.rules import Followed, Narrowing, translated, with_any_states
from indep.render.blocks import Block, Prose, Row, Text, some
from indep.render.figures import number_style
from indep.text.names import listing
from indep.text.printing.notation import Math, abridged, exactly, joined, math, words
from indep.text.printing.printer import printed

_MOST_LINES = 20
_WORK_ON_NAMES = 1_000_000
_LONGEST_IDENTITY = 120  # pieces


def by_cases(step: Derivation) -> list[Block]:
    space, _, followed = step.details
    lead: Prose = ("Write each probability in terms of the model's tables.",)
    if step.rule.blocks is not None:
        tables = (
            Probability(tuple((n, None) for n in members), tuple((n, None) for n in above))
            for members, above in step.rule.blocks
        )
        lead = ("Write each probability in terms of ", joined(", ", map(printed, tables), 8), ".")
    rows = list(_Writer(step).rows(followed, 0, set(), set()))
    if not rows:
        return [Text(*lead, f" Then the claim holds {_range_of_entries(step)}.")]
    known = "Every entry is positive" if step.goal.positive else "No entry is negative"
    if _symbols_in(step):
        known += ", and each symbol is in its range"
    lumping = ""
    if space.lumped:
        lumping = (
            f" Call the states of {listing(space.lumped, 6)} at which it fails s1 and so on, and"
            " merge all others that are not named into one last state."
        )
    return [
        Text(*lead, f" {known}. Suppose that the claim fails.{lumping}"),
        some(rows, _MOST_LINES),
    ]


def _symbols_in(step: Derivation) -> list[str]:
    model = step.goal.model
    return [name for name in model.symbols if name in step.details[0].ring.labels] if model else []


def _range_of_entries(step: Derivation) -> str:
    model = step.goal.model
    if step.rule.blocks is not None or model is None or not model.fixed:
        return "whatever the entries are"
    ranges = ["the model's numbers"] if any(table.numeric for table in model.fixed) else []
    if symbols := _symbols_in(step):
        ranges.append(f"every admissible value of {listing(symbols, 6)}")
    if len(model.fixed) < len(model.factors):
        ranges.append("any entries in the free tables")
    return f"with {' and '.join(ranges) or 'the entries that the model gives'}"


class _Writer:
    """Writes the lines of the proof. A polynomial goes by its number in the space."""

    def __init__(self, step: Derivation) -> None:
        self.step, (self.space, self.sources, followed) = step, step.details
        self.entries = Entries(step, self.space)
        self.names = {}
        with suppress(CertificateError, LimitError):
            self.names = dict(_marginals(step))
        sums = (s.reason.terms for s in _steps(followed) if isinstance(s.reason, Vanishing))
        # The polynomials that an identity gives as a number times a product of several others.
        self.factored = {
            whole[1][0]: (-parts[0] / whole[0], parts[1])
            for whole, parts in (terms for terms in sums if len(terms) == 2)
            if len(whole[1]) == 1 and len(parts[1]) > 1 and whole[0] and parts[0]
        }

    def _written(self, polynomial: Any) -> tuple[int, Math, bool]:
        """A sign, the polynomial times that sign, and whether it is a sum."""
        for sign in (1, -1):
            if name := self.names.get(str(polynomial * sign)):
                return sign, name, False
        return self.entries.written(polynomial)

    def _factors(self, number: int) -> tuple[Fraction, list[Math]]:
        """It is the number times these."""
        times, numbers = self.factored.get(number, (Fraction(1), (number,)))
        written = [self._written(self.space.polynomials[n]) for n in numbers]
        factors = [bracketed(factor, is_sum) for _, factor, is_sum in written if str(factor) != "1"]
        return times * prod(sign for sign, _, _ in written), factors

    def _is_named(self, number: int) -> bool:
        return any(str(self.space.polynomials[number] * sign) in self.names for sign in (1, -1))

    def _signed(self, number: int, signs: Signs) -> Math:
        """A product is compared with 0. In a sum, the terms that are subtracted change sides."""
        terms = [self._factors(number)]
        if number not in self.factored and not self._is_named(number):
            terms = self.entries.products(self.space.polynomials[number])
        scale = terms[0][0] if sum(bool(factors) for _, factors in terms) == 1 else 1
        if scale == 1 and all(times < 0 for times, factors in terms if factors):
            scale = -1
        left = [(times / scale, f) for times, f in terms if times / scale > 0 and f]
        right = [(-times / scale, f) for times, f in terms if times / scale < 0 or not f]
        relation = relation_of(signs if scale > 0 else Signs(-sign for sign in signs))
        sides = (abridged(sum_of(side, _numeral), LONGEST) for side in (left, right))
        return joined(f" {relation} ", sides)

    def _identity(self, identity: Vanishing) -> Prose:
        """Nothing if it only scales a polynomial."""
        terms = []
        for times, numbers in identity.terms:
            each = list(map(self._factors, numbers))
            factors = [factor for _, factors in each for factor in factors]
            if times and math("0") not in factors:
                terms.append((times * prod(scale for scale, _ in each), factors))
        if len(terms) < 2 or (len(terms) == 2 and all(len(n) < 2 for _, n in identity.terms)):
            return ()
        (lead, left), *rest = terms
        sides = sum_of([(Fraction(1), left)]), sum_of((-times / lead, f) for times, f in rest)
        if len(left) == 1 and left[0][:1] == math("("):
            sides = Math(left[0][1:-1]), sides[1]
        if sides[0] == sides[1]:
            return ()
        if sum(map(len, sides)) > _LONGEST_IDENTITY:
            return ("from the lines above",)
        return "as ", joined(" = ", sides)

    def _because(self, step: Narrowing, zeros: set[int]) -> Prose:
        if isinstance(step.reason, Vanishing):
            match step.reason.terms:
                case ((_, (whole,)), (_, parts)) if self.factored.get(whole, (0, ()))[1] == parts:
                    is_plain = step.number == whole and step.signs
                    return () if is_plain else ("by the sign of a product",)
                case (_, (_, (_, equation)), (_, (_,))) if equation in zeros:
                    return "using ", self._signed(equation, ZERO)
            return self._identity(step.reason)
        source = self.sources[step.reason]
        if source is None:
            return ()
        if source < 0:
            return ("as the claim fails",)
        premise = printed(self.step.goal.premises[source])
        if step.signs and str(premise) == str(self._signed(step.number, step.signs)):
            return ("a premise",)
        return "by ", abridged(premise, 60)

    def rows(self, branch: Followed, depth: int, zeros: set[int], said: set[Math]) -> Iterator[Row]:
        """Nothing is said again that this case, or one around it, has said."""
        narrowings = [*filter(None, [branch.supposed]), *(step[:2] for step in branch.steps)]
        zeros = zeros | {number for number, signs in narrowings if signs == ZERO}
        indent, said = math("  " * depth), set(said)
        if branch.supposed and branch.supposed[1]:
            said.add(supposed := self._signed(*branch.supposed))
            yield Row(math("  " * (depth - 1), words("Case"), " ", supposed, ":"))
        last = {s.number: s for s in branch.steps if s.signs}
        for step in branch.steps:
            reason = self._because(step, zeros)
            if not step.signs:
                if self.sources.get(step.reason) == -1:
                    yield Row(math(indent, words("Then the claim holds after all.")))
                else:
                    yield Row(math(indent, words("a contradiction")), reason)
                return
            is_overtaken = step.signs == NONZERO and last.get(step.number, step) is not step
            if not reason or is_overtaken or self.space.polynomials[step.number].is_constant():
                continue
            if (line := self._signed(step.number, step.signs)) not in said:
                said.add(line)
                yield Row(math(indent, line), reason)
        for case in branch.cases:
            yield from self.rows(case, depth + 1, zeros, said)


def _marginals(step: Derivation) -> Iterator[tuple[str, Math]]:
    """The probabilities of the question's conditions and variables, by their polynomials."""
    goal, rule = step.goal, step.rule
    asked = goal if rule.unfixed is None else with_any_states(goal, rule.unfixed)
    space, _ = translated(asked, rule.premises, rule.blocks, Budget(work=_WORK_ON_NAMES))
    claims = [goal.claim, *(goal.premises[number] for number in rule.premises)]
    leaves = [node for claim in claims for node in nodes_in(claim) if isinstance(node, Probability)]
    groups = [tuple(dict(leaf.given)) for leaf in leaves if leaf.given]
    groups += [(name,) for claim in claims for name, _ in events_in(claim)]
    for names in dict.fromkeys(groups):
        for cell in product(*(space.model.states[name] or () for name in names)):
            events = tuple(zip(names, cell, strict=True))
            value = space.probability(events, {})
            if value.bottom.is_one() and len(value.top) > 2:  # a shorter one is plain already
                yield str(value.top), printed(Probability(events))


def _numeral(number: Fraction) -> Math:
    return number_style({0: number})(number) if 1000 % number.denominator == 0 else exactly(number)


def _steps(branch: Followed) -> Iterator[Narrowing]:
    yield from branch.steps
    for case in branch.cases:
        yield from _steps(case)
