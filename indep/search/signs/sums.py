"""Sums of products of known signs that add up to zero, found by linear programmes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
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


class Group(NamedTuple):
    generators: set[int]
    pieces: list[Piece]  # linear in those generators


class Sums:
    """Linear conditions that share generators form a group, as do the entries of one row.

    Each other condition is multiplied by linear ones until it has a common degree in each group.
    """

    def __init__(self, case: Case) -> None:
        self.identities, self.budget = case.identities, case.budget
        self.one = Piece(1, (), case.identities.space.ring.one, True)
        self.pieces = []
        for number in case.live:
            signs = case.known.get(number, ANY)
            if signs not in (ANY, NONZERO):
                sign, value = sum(signs) or 1, case.identities.polynomials[number]
                self.pieces.append(
                    Piece(sign, (number,), value * sign, 0 not in signs, signs == ZERO)
                )
        self.curved = [piece for piece in self.pieces if piece.value.total_degree() > 1]
        self.groups: list[Group] = []
        for piece in self.pieces:
            if piece.value.total_degree() == 1:
                self._join_group(piece)

    def _join_group(self, piece: Piece) -> None:
        generators = {g for g, d in enumerate(self.identities.degrees(piece.factors[0])) if d}
        met = [group for group in self.groups if group.generators & generators]
        self.groups = [group for group in self.groups if not group.generators & generators]
        linear = [*(other for group in met for other in group.pieces), piece]
        self.groups.append(Group(generators.union(*(group.generators for group in met)), linear))

    def plain(self) -> list[Term] | None:
        return self._vanishing([self.one, *self.pieces])

    def with_products(self, thorough: bool) -> list[Term] | None:
        if not self.curved:
            return None
        graded = [(piece, self._degrees(piece.value)) for piece in self.curved]
        each = list(dict.fromkeys(degrees for _, degrees in graded))
        whole = tuple(map(max, zip(*each, strict=True)))
        targets = [*sorted(each, key=self._count)[-6:], whole]
        if thorough:
            targets = [
                whole,
                *(tuple(map(sum, zip(a, b, strict=True))) for a, b in combinations(each[:4], 2)),
            ]
            targets += [
                tuple(d + 1 if d else 0 for d in whole),
                tuple(max(2, d) if d else 0 for d in whole),
            ]
            graded += [(square, self._degrees(square.value)) for square in self._squares(whole)]
        for target in sorted(dict.fromkeys(targets), key=self._count):
            pieces = self._products(graded, target)
            if pieces and (terms := self._vanishing(pieces)):
                return terms
        return None

    def _degrees(self, value: Any) -> Degrees:
        monomials = value.monoms()
        self.budget.spend(5 * len(monomials) * len(self.groups))
        return tuple(
            int(max(sum(monomial[g] for g in group.generators) for monomial in monomials))
            for group in self.groups
        )

    def _count(self, degrees: Degrees, lower: bool = False) -> int:
        """How many products of linear pieces have these degrees, or with `lower` at most these."""
        sizes = (len(pieces) + 1 if lower else len(pieces) for _, pieces in self.groups)
        return prod(comb(size + d - 1, d) for size, d in zip(sizes, degrees, strict=True))

    def _squares(self, degrees: Degrees) -> Iterator[Piece]:
        used = (pieces for (_, pieces), d in zip(self.groups, degrees, strict=True) if d)
        pairs = [pair for pieces in used for pair in combinations(pieces, 2)]
        for first, second in pairs[:_MOST_SQUARES]:
            difference = first.value - second.value
            if not difference.is_constant():
                factored, _ = self.identities.factored(self.identities.space.number(difference))
                (prime,) = factored.primes  # it is linear
                yield Piece(1, (prime, prime), self.identities.polynomials[prime] ** 2, False)

    def _products(self, graded: list[tuple[Piece, Degrees]], target: Degrees) -> list[Piece]:
        """The pieces, and one or two curved ones times linear ones up to the target's degrees."""

        def less(room: Degrees, used: Degrees) -> Degrees:
            return tuple(a - b for a, b in zip(room, used, strict=True))

        self.budget.spend(10 * len(graded) ** 2)
        rooms = [(piece, less(target, degrees)) for piece, degrees in graded]
        single = [(piece, room) for piece, room in rooms if min(room, default=0) >= 0]
        heads = [(self.one, target), *single]
        for (first, room), (second, other) in combinations(single, 2):
            room_for_both = less(room, less(target, other))
            if min(room_for_both, default=0) >= 0 and not (first.zero or second.zero):
                heads.append((first.times(second), room_for_both))
        lower = sum(self._count(room, True) for _, room in heads) <= _FEW_PRODUCTS
        count = sum(self._count(room, lower) for _, room in heads)
        if count > _MOST_PRODUCTS:
            return []
        self.budget.spend(60 * count)
        pieces = [self.one, *self.pieces]
        for head, room in heads:
            multiples = [head]
            for (_, linear), degree in zip(self.groups, room, strict=True):
                if degree:
                    factors = [*linear, self.one] if lower else linear
                    chosen = combinations_with_replacement(factors, degree)
                    multipliers = [reduce(Piece.times, parts, self.one) for parts in chosen]
                    multiples = [a.times(b) for a, b in product(multiples, multipliers)]
            pieces += multiples
        return pieces

    def _vanishing(self, pieces: Sequence[Piece]) -> list[Term] | None:
        """Weights, not all zero, and where possible with some on a product that is positive."""
        self.budget.spend(3000 + sum(30 + 12 * len(piece.value) for piece in pieces))
        columns: list[dict[Any, float]] = []
        for piece in pieces:
            values = list(map(float, piece.value.coeffs()))
            scale = max(map(abs, values))
            columns.append(
                {m: v / scale for m, v in zip(piece.value.monoms(), values, strict=True)}
            )
            if not piece.zero:
                columns[-1][_TOTAL] = 1.0
        rows = {key: (0.0, 0.0) for column in columns for key in column} | {_TOTAL: (1.0, 1.0)}
        bounds = [(-INFINITY if piece.zero else 0.0, INFINITY) for piece in pieces]
        weights = minimise(
            [-1.0 if piece.strict else 0.0 for piece in pieces], columns, bounds, rows, self.budget
        )
        if weights is None:
            return None
        used = [piece for piece, weight in zip(pieces, weights, strict=True) if abs(weight) > 1e-11]
        forms = [
            {m: as_fraction(c) for m, c in piece.value.terms()}
            | ({} if piece.zero else {_TOTAL: Fraction(1)})
            for piece in used
        ]
        exact = express(forms, {_TOTAL: 1}, self.budget)
        if not exact or any(weight < 0 and not used[n].zero for n, weight in exact.items()):
            return None
        unit = abs(next(iter(exact.values())))
        return [(weight / unit * used[n].sign, used[n].factors) for n, weight in exact.items()]
