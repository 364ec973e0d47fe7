"""Sums of products of known signs that add up to zero, found by linear programmes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from typing import Any, NamedTuple

from indep.kernel.signs.conditions import ANY, NONZERO, ZERO, Term
from indep.models.foreign_numbers import as_fraction
from indep.search.core.linear import INFINITY, express, minimise
from indep.search.signs.cases import Case

_FEW_PRODUCTS, _MOST_PRODUCTS = 400, 5_000
_MOST_SQUARES = 70
_TOTAL = "total"

Degrees = tuple[int, ...]  # in each group of generators


class Piece(NamedTuple):
    """With its sign, a product that is not negative, or else one that is zero."""

    sign: int
    factors: tuple[int, ...]
    value: Any
    strict: bool
    zero: bool = False

    def times(self, other: "Piece") -> "Piece":
        factors, value = self.factors + other.factors, self.value * other.value
        strict, zero = self.strict and other.strict, self.zero or other.zero
        return Piece(self.sign * other.sign, factors, value, strict, zero)


class Sums:
    """Linear conditions that share generators form a group, as do the entries of one row.

    Each other condition is multiplied by linear ones until it has a common degree in each group.
    """

    def __init__(self, case: Case) -> None:
        self.identities, self.budget = case.identities, case.budget
        self.one = Piece(1, (), case.identities.space.ring.one, True)
        self.pieces = []
        for number in case.live:
            if (signs := case.known.get(number, ANY)) not in (ANY, NONZERO):
                sign, value = sum(signs) or 1, case.identities.polynomials[number]
                self.pieces.append(
                    Piece(sign, (number,), value * sign, 0 not in signs, signs == ZERO)
                )
        self.curved = [own for own in self.pieces if own.value.total_degree() > 1]
        self.groups: list[tuple[set[int], list[Piece]]] = []
        for piece in (own for own in self.pieces if own.value.total_degree() == 1):
            own = {g for g, d in enumerate(self.identities.degrees(piece.factors[0])) if d}
            met = [group for group in self.groups if group[0] & own]
            self.groups = [group for group in self.groups if not group[0] & own]
            linear = [*(p for _, pieces in met for p in pieces), piece]
            self.groups.append((own.union(*(generators for generators, _ in met)), linear))

    def plain(self) -> list[Term] | None:
        return self._vanishing([self.one, *self.pieces])

    def with_products(self, ambitious: bool) -> list[Term] | None:
        if not self.curved:
            return None
        graded = [(piece, self._degrees(piece.value)) for piece in self.curved]
        each = list(dict.fromkeys(degrees for _, degrees in graded))
        whole = tuple(map(max, zip(*each, strict=True)))
        targets = [*sorted(each, key=self._count)[-6:], whole]
        if ambitious:
            targets = [
                whole,
                *(tuple(map(sum, zip(a, b, strict=True))) for a, b in combinations(each[:4], 2)),
            ]
            targets += [
                tuple(d + (d > 0) for d in whole),
                tuple(max(2, d) if d else 0 for d in whole),
            ]
            graded += [(own, self._degrees(own.value)) for own in self._squares(whole)]
        for target in sorted(dict.fromkeys(targets), key=self._count):
            if (pieces := self._products(graded, target)) and (found := self._vanishing(pieces)):
                return found
        return None

    def _degrees(self, value: Any) -> Degrees:
        monomials = value.monoms()
        self.budget.spend(5 * len(monomials) * len(self.groups))
        return tuple(int(max(sum(m[g] for g in own) for m in monomials)) for own, _ in self.groups)

    def _count(self, degrees: Degrees, lower: bool = False) -> int:
        sizes = (len(pieces) + lower for _, pieces in self.groups)
        return prod(comb(size + d - 1, d) for size, d in zip(sizes, degrees, strict=True))

    def _squares(self, degrees: Degrees) -> Iterator[Piece]:
        used = (pieces for (_, pieces), d in zip(self.groups, degrees, strict=True) if d)
        pairs = [pair for pieces in used for pair in combinations(pieces, 2)]
        for first, second in pairs[:_MOST_SQUARES]:
            if not (difference := first.value - second.value).is_constant():
                own = self.identities.factored(self.identities.space.number(difference))[0].primes
                yield Piece(1, own * 2, self.identities.polynomials[own[0]] ** 2, False)

    def _products(self, graded: list[tuple[Piece, Degrees]], target: Degrees) -> list[Piece]:
        def less(room: Degrees, own: Degrees) -> Degrees:
            return tuple(a - b for a, b in zip(room, own, strict=True))

        self.budget.spend(10 * len(graded) ** 2)
        single = [(p, room) for p, d in graded if min(room := less(target, d), default=0) >= 0]
        heads = [(self.one, target), *single]
        for (first, room), (second, other) in combinations(single, 2):
            left = less(room, less(target, other))
            if min(left, default=0) >= 0 and not (first.zero or second.zero):
                heads.append((first.times(second), left))
        lower = sum(self._count(room, True) for _, room in heads) <= _FEW_PRODUCTS
        if (count := sum(self._count(room, lower) for _, room in heads)) > _MOST_PRODUCTS:
            return []
        self.budget.spend(60 * count)
        found = [self.one, *self.pieces]
        for head, room in heads:
            own = [head]
            for (_, linear), degree in zip(self.groups, room, strict=True):
                chosen = combinations_with_replacement(linear + [self.one] * lower, degree)
                multipliers = [_product(self.one, parts) for parts in chosen] if degree else ()
                own = [a.times(b) for a, b in product(own, multipliers)] if degree else own
            found += own
        return found

    def _vanishing(self, pieces: Sequence[Piece]) -> list[Term] | None:
        """Weights, not all zero, and where possible with some on a product that is positive."""
        self.budget.spend(3000 + sum(30 + 12 * len(own.value) for own in pieces))
        columns: list[dict[Any, float]] = []
        for piece in pieces:
            values = list(map(float, piece.value.coeffs()))
            scale = max(map(abs, values))
            columns.append(
                {m: v / scale for m, v in zip(piece.value.monoms(), values, strict=True)}
            )
            columns[-1].update({} if piece.zero else {_TOTAL: 1.0})
        rows = {key: (0.0, 0.0) for column in columns for key in column} | {_TOTAL: (1.0, 1.0)}
        bounds = [(-INFINITY if own.zero else 0.0, INFINITY) for own in pieces]
        weights = minimise(
            [-float(own.strict) for own in pieces], columns, bounds, rows, self.budget
        )
        if weights is None:
            return None
        used = [own for own, weight in zip(pieces, weights, strict=True) if abs(weight) > 1e-11]
        forms = [
            {m: as_fraction(c) for m, c in own.value.terms()}
            | ({} if own.zero else {_TOTAL: Fraction(1)})
            for own in used
        ]
        exact = express(forms, {_TOTAL: 1}, self.budget)
        if not exact or any(weight < 0 and not used[n].zero for n, weight in exact.items()):
            return None
        unit = abs(next(iter(exact.values())))
        return [(weight / unit * used[n].sign, used[n].factors) for n, weight in exact.items()]


def _product(start: Piece, parts: Sequence[Piece]) -> Piece:
    for part in parts:
        start = start.times(part)
    return start
