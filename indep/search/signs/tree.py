"""Split into cases until each is absurd, or one holds a point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from indep.kernel.core.schema import write
from indep.kernel.signs.conditions import (
    ANY,
    FALSE,
    NONZERO,
    POSITIVE,
    ZERO,
    Condition,
    Signed,
    Signs,
    Term,
    Vanishing,
)
from indep.kernel.signs.rules import MAX_NESTED_CASES
from indep.kernel.signs.sign_conditions import Translation
from indep.models.foreign_numbers import as_fraction
from indep.search.core.scheduler import Proof
from indep.search.signs.cases import Case, SignStep
from indep.search.signs.identities import Identities
from indep.search.signs.points import Points
from indep.search.signs.sums import Sums

Split = tuple[int, Signs]


@dataclass
class Closed:
    """A case shown to be absurd, with only the steps that this takes."""

    steps: list[SignStep] = field(default_factory=list)
    borrowed: set[SignStep] = field(default_factory=set)  # from the cases around it
    split: Split | None = None
    cases: tuple["Closed", ...] = ()


class Tree:
    def __init__(self, space: Translation, conditions: Sequence[Condition], thorough: bool) -> None:
        self.identities, self.conditions, self.thorough = Identities(space), conditions, thorough
        self.point: list[Any] | None = None

    def grow(self) -> Closed | None:
        if FALSE in self.conditions:
            return Closed()
        return self._close(Case(self.identities, self.conditions), MAX_NESTED_CASES - 1)

    def _close(self, case: Case, room: int) -> Closed | None:
        split = None
        while split is None:
            case.settle()
            if case.conflict is not None:
                return _trimmed(case, Closed(borrowed={case.conflict}))
            if (number := case.undecided()) is not None:
                split = _halves(case, number)
            elif not isinstance(found := self._at_leaf(case), list):
                if (split := found) is None:
                    return None
            elif not _put_to_use(case, found):
                return None
        number, signs = split
        cases, borrowed = [], set()
        for half in (signs, case.known.get(number, ANY) - signs) if room else ():
            inner, supposed = case.supposing(number, half)
            if closed := self._close(inner, room - 1):
                if supposed not in closed.borrowed:
                    return _trimmed(case, closed)
                cases.append(closed)
                borrowed |= closed.borrowed - {supposed} | set(supposed.grounds)
            elif self.point is not None:
                break
        return _trimmed(case, Closed([], borrowed, split, tuple(cases))) if cases[1:] else None

    def _at_leaf(self, case: Case) -> list[Term] | Split | None:
        """The live primes now say all. Find a sum that is zero, a point, or a further split."""
        sums = Sums(case)
        if terms := sums.plain():
            return terms
        points = Points(case)
        if self._has_point(points, False):
            return None
        if not points.seen and (terms := sums.with_products(False)):
            return terms
        for _, doubtful in case.solutions():
            case.admit(doubtful[0])
            return _halves(case, doubtful[0])
        for number in (n for n in case.live if case.known.get(n) == NONZERO):
            return number, POSITIVE
        if not self.thorough or self._has_point(points, True):
            return None
        if not points.seen and (terms := sums.with_products(True)):
            return terms
        weak = (n for n in case.live if len(case.known.get(n, ANY)) == 2)
        curved = [n for n in weak if self.identities.polynomials[n].total_degree() > 1]
        return _halves(case, curved[0]) if curved else None

    def _has_point(self, points: Points, thorough: bool) -> bool:
        self.point = points.find(self.conditions, thorough)
        return self.point is not None

    def certificate(self, closed: Closed) -> Proof:
        numbers: dict[int, int] = {}
        identities: dict[Vanishing, int] = {}

        def renumbered(number: int) -> int:
            return numbers.setdefault(number, len(numbers))

        def branches(own: Closed) -> Iterator[Proof]:
            steps = [
                [
                    identities.setdefault(step.reason, len(identities))
                    if isinstance(step.reason, Vanishing)
                    else None,
                    renumbered(step.number),
                ]
                for step in own.steps
            ]
            split = own.split and [renumbered(own.split[0]), "=><"[min(own.split[1])]]
            yield {"steps": steps, "split": split}
            for case in own.cases:
                yield from branches(case)

        listed = list(branches(closed))
        sums = [[(t, list(map(renumbered, f))) for t, f in own.terms] for own in identities]
        polynomials = [
            [
                (as_fraction(times), [g for g, power in enumerate(powers) for _ in range(power)])
                for powers, times in self.identities.polynomials[number].terms()
            ]
            for number in numbers
        ]
        return {"polynomials": write(polynomials), "identities": write(sums), "branches": listed}


def _halves(case: Case, number: int) -> Split:
    """One sign against the others. It is not zero, so that points with no zeros are met first."""
    known = case.known.get(number, ANY)
    return number, POSITIVE if 1 in known else known - ZERO


def _put_to_use(case: Case, terms: list[Term]) -> bool:
    """None of the terms is negative, so all are zero. False if that is no news."""
    case.use(case.identities.identity(*terms))
    for _, factors in terms:
        for number in factors:
            case.admit(number)
        case.ensure(Signed(factors, ZERO))
    return not all(any(case.known.get(n) == ZERO for n in factors) for _, factors in terms)


def _trimmed(case: Case, closed: Closed) -> Closed:
    needed, kept = set(closed.borrowed), []
    for step in reversed(case.steps):
        if step in needed:
            needed.remove(step)
            needed.update(step.grounds)
            kept.append(step)
    return Closed([*reversed(kept), *closed.steps], needed, closed.split, closed.cases)
