"""Split into cases until each is absurd, or one holds a point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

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
from indep.kernel.signs.rules import MAX_NESTED_CASES, Branch
from indep.kernel.signs.sign_conditions import Translation
from indep.models.foreign_numbers import as_fraction
from indep.search.signs.cases import Case, SignStep
from indep.search.signs.identities import Identities
from indep.search.signs.points import Points
from indep.search.signs.sums import Sums

Split = tuple[int, Signs]  # a polynomial, and the one sign that the first case supposes
_SYMBOLS: dict[int, Literal["<", "=", ">"]] = {-1: "<", 0: "=", 1: ">"}


class Argument(NamedTuple):
    """The fields of `PolynomialSigns` that do not depend on the choice of tables."""

    polynomials: tuple[tuple[Term, ...], ...]
    identities: tuple[tuple[Term, ...], ...]
    branches: tuple[Branch, ...]


@dataclass
class Closed:
    """A case shown to be absurd, with only the steps that this takes."""

    steps: list[SignStep] = field(default_factory=list)
    borrowed: set[SignStep] = field(default_factory=set)  # from the cases around it
    split: Split | None = None
    cases: tuple["Closed", ...] = ()


class Tree:
    """The search through cases. It ends with all closed, with a `point`, or with neither."""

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
            number = case.undecided()
            if number is not None:
                split = _halves(case, number)
                continue
            progress = self._at_leaf(case)
            if isinstance(progress, tuple):
                split = progress
            elif progress is None or not _put_to_use(case, progress):
                return None
        return self._close_halves(case, split, room) if room else None

    def _close_halves(self, case: Case, split: Split, room: int) -> Closed | None:
        number, signs = split
        cases, borrowed = [], set()
        for half in (signs, case.known.get(number, ANY) - signs):
            inner, supposed = case.supposing(number, half)
            if closed := self._close(inner, room - 1):
                if supposed not in closed.borrowed:
                    return _trimmed(case, closed)  # the split was needless
                cases.append(closed)
                borrowed |= closed.borrowed - {supposed} | set(supposed.grounds)
            elif self.point is not None:
                break
        if len(cases) < 2:
            return None
        return _trimmed(case, Closed([], borrowed, split, tuple(cases)))

    def _at_leaf(self, case: Case) -> list[Term] | Split | None:
        """The live primes now say all. Find a sum that is zero, a point, or a further split."""
        sums = Sums(case)
        if terms := sums.plain():
            return terms
        points = Points(case)
        if self._has_point(points, thorough=False):
            return None
        if not points.seen and (terms := sums.with_products(thorough=False)):
            return terms
        if solution := next(case.solutions(), None):
            _, doubtful = solution
            case.admit(doubtful[0])
            return _halves(case, doubtful[0])
        for number in case.live:
            if case.known.get(number) == NONZERO:
                return number, POSITIVE
        if not self.thorough or self._has_point(points, thorough=True):
            return None
        if not points.seen and (terms := sums.with_products(thorough=True)):
            return terms
        weak = (n for n in case.live if len(case.known.get(n, ANY)) == 2)
        curved = [n for n in weak if self.identities.polynomials[n].total_degree() > 1]
        return _halves(case, curved[0]) if curved else None

    def _has_point(self, points: Points, thorough: bool) -> bool:
        self.point = points.find(self.conditions, thorough)
        return self.point is not None

    def argument(self, closed: Closed) -> Argument:
        """With only the polynomials and identities that are used, numbered as they are met."""
        numbers: dict[int, int] = {}
        identities: dict[Vanishing, int] = {}

        def renumbered(number: int) -> int:
            return numbers.setdefault(number, len(numbers))

        def reason_of(step: SignStep) -> int | None:
            if isinstance(step.reason, Vanishing):
                return identities.setdefault(step.reason, len(identities))
            return None

        def branches(case: Closed) -> Iterator[Branch]:
            steps = tuple((reason_of(step), renumbered(step.number)) for step in case.steps)
            if case.split is None:
                yield Branch(steps, None)
            else:
                number, signs = case.split
                yield Branch(steps, (renumbered(number), _SYMBOLS[min(signs)]))
            for inner in case.cases:
                yield from branches(inner)

        listed = tuple(branches(closed))
        sums = tuple(
            tuple((times, tuple(map(renumbered, factors))) for times, factors in identity.terms)
            for identity in identities
        )
        polynomials = tuple(_terms(self.identities.polynomials[number]) for number in numbers)
        return Argument(polynomials, sums, listed)


def _terms(polynomial: Any) -> tuple[Term, ...]:
    """Each coefficient with its generators, of which one is repeated for a power."""
    return tuple(
        (as_fraction(times), tuple(g for g, power in enumerate(powers) for _ in range(power)))
        for powers, times in polynomial.terms()
    )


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
    """With those of this case's steps that the closing needs."""
    needed, kept = set(closed.borrowed), []
    for step in reversed(case.steps):
        if step in needed:
            needed.remove(step)
            needed.update(step.grounds)
            kept.append(step)
    return Closed([*reversed(kept), *closed.steps], needed, closed.split, closed.cases)
