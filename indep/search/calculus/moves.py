"""The search for single moves: merging two terms, and taking a sum."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import partial
from itertools import combinations

from indep.kernel.calculus.moves import Calculus, Index, Pieces, Uses, renamed, sum_out
from indep.kernel.calculus.terms import Piece, Term, conditional, exponents
from indep.kernel.core.definedness import SURE, Atom
from indep.kernel.core.errors import CertificateError
from indep.search.calculus.candidates import Candidate, Relations, ordered
from indep.search.calculus.vectors import Vector, size_then_text, subtract
from indep.search.core.linear import express

Grounds = list[tuple[Candidate, Fraction]]  # each relation that is used, with its power


@dataclass(frozen=True)
class TakeSum:
    index: Index


@dataclass(frozen=True)
class Expand:
    piece: int
    index: Index


@dataclass(frozen=True)
class Refine:
    pieces: tuple[Piece, ...]
    grounds: Grounds


Draft = TakeSum | Expand | Refine  # a move, before its term and its premises have numbers


class Sources(IntEnum):
    """Where to look for relations. Each includes those before it."""

    LAWS_ONLY = 0
    PREMISES = 1
    ALL_STATEMENTS = 2


_MOST_EVENTS_FOR_SUBSETS = 6


class Moves:
    """Linear algebra on the exponents of marginals finds a move. The kernel's calculus tries it."""

    def __init__(self, calculus: Calculus, relations: Relations) -> None:
        self.calculus, self.relations, self.budget = calculus, relations, calculus.budget

    def _pool(self, pieces: Pieces, vector: Vector, sources: Sources) -> list[Candidate]:
        atoms = list(dict.fromkeys(piece.top for piece in pieces))
        pool: list[Candidate] = []
        if sources >= Sources.PREMISES:
            pool += self.relations.from_premises(atoms)
            pool += self.relations.by_peeling(vector)
        if sources >= Sources.ALL_STATEMENTS:
            pool += self.relations.elementary(atoms)
        return list({(candidate.fact, candidate.at): candidate for candidate in pool}.values())

    def _usable(self, pieces: Pieces, pool: list[Candidate]) -> list[Candidate]:
        """The relations whose marginals are not zero where the pieces are not."""
        rules = [rule for candidate in pool for rule in candidate.relation.rules]
        possible = self.calculus.possible([piece.top for piece in pieces], rules)
        return [c for c in pool if all(map(possible.has, c.relation.atoms))]

    def _justified(
        self, check: Callable[[Uses], None], used: Grounds, pool: list[Candidate]
    ) -> Grounds | None:
        """The relations used, and as few others as the case of a zero needs."""

        def passes(extra: list[Candidate]) -> bool:
            try:
                check(
                    [(c.relation, p) for c, p in used] + [(c.relation, Fraction(0)) for c in extra]
                )
            except CertificateError:
                return False
            return True

        if passes([]):
            return used
        if not pool or not passes(pool):
            return None
        width = len(pool)
        while width > 1:
            width = (width + 1) // 2
            for start in reversed(range(0, len(pool), width)):
                fewer = pool[:start] + pool[start + width :]
                if passes(fewer):
                    pool = fewer
        return used + [(candidate, Fraction(0)) for candidate in pool]

    def merge(self, term: Term, other: Term, sources: Sources) -> Grounds | None:
        """Why two terms are equal, but for their coefficients."""
        if sorted(name for name, _ in term.bound) != sorted(name for name, _ in other.bound):
            return None
        self.budget.spend(100)
        first, second = renamed(term, other), other.pieces
        vector = exponents(first, second)
        pool = self._pool([*first, *second], vector, sources)
        usable = self._usable([*first, *second], pool)
        powers = express([c.relation.powers for c in usable], vector, self.budget)
        if powers is None:
            return None
        used = [(usable[index], power) for index, power in powers.items()]
        return self._justified(
            lambda uses: self.calculus.check_equal(first, second, uses), used, pool
        )

    def take_sum(
        self, term: Term, index: Atom, sources: Sources
    ) -> tuple[list[Draft], Term] | None:
        """Gather an index into one marginal of the numerator, and sum it."""
        try:
            return [TakeSum(*index)], sum_out(term, index)
        except CertificateError:
            pass
        holding = [piece for piece in term.pieces if index <= piece.top]
        others = tuple(piece for piece in term.pieces if not index <= piece.top)
        vector = exponents(holding)

        def with_index(powers: Vector) -> Vector:
            return {atom: power for atom, power in powers.items() if index <= atom}

        whole = SURE.union(*(piece.top for piece in holding))
        target = dict(vector)
        subtract(target, Fraction(1), {whole: Fraction(1)})
        pool = self._pool(holding, target, sources)
        usable = self._usable(term.pieces, pool)
        span = [with_index(candidate.relation.powers) for candidate in usable]
        for head in _heads(with_index(vector), whole, index, sources):
            rest = dict(vector)
            subtract(rest, Fraction(1), {head: Fraction(1)})
            powers = express(span, with_index(rest), self.budget)
            if powers is None:
                continue
            used = [(usable[number], power) for number, power in powers.items()]
            for candidate, power in used:
                subtract(rest, power, candidate.relation.powers)
            for pieces in _products(head, rest, [p.needs for p in holding if not index <= p.needs]):
                new = term._replace(pieces=others + pieces)
                reasons = self._justified(
                    partial(self.calculus.check_refines, term.pieces, new.pieces), used, pool
                )
                if reasons is not None:
                    return [Refine(new.pieces, reasons), TakeSum(*index)], sum_out(new, index)
        return None


def _heads(vector: Vector, whole: Atom, index: Atom, sources: Sources) -> Iterator[Atom]:
    """The marginals in which an index might be gathered."""
    heads = sorted((atom for atom in vector if vector[atom] > 0), key=size_then_text)[::-1]
    heads += [whole] if whole else []
    if sources >= Sources.ALL_STATEMENTS and 0 < len(whole) <= _MOST_EVENTS_FOR_SUBSETS:
        events = ordered(whole - index)
        heads += [index.union(c) for n in range(len(events)) for c in combinations(events, n)]
    return iter(dict.fromkeys(heads))


def _products(head: Atom, rest: Vector, needs: Sequence[Atom]) -> Iterator[tuple[Piece, ...]]:
    """Ways to write P(head) times the rest as pieces, those defined least often first.

    A piece that may be undefined is worth more: that the term is defined then says something.
    """
    if any(power.denominator != 1 for power in rest.values()):
        return
    atoms = sorted(rest, key=size_then_text)[::-1]
    below = [atom for atom in atoms for _ in range(-int(rest[atom]))]
    pieces = []
    above = [atom for atom in atoms for _ in range(int(rest[atom]))]
    for atom in [head, *above]:
        within = [other for other in below if other <= atom]
        given = next((other for other in within if other in needs), within[0] if within else SURE)
        if within:
            below.remove(given)
        pieces.append(conditional(atom, given))
    first, *partial_pieces = pieces + [Piece(atom, atom, SURE, atom) for atom in below]
    total = [piece._replace(needs=SURE) for piece in partial_pieces]
    conditions = sorted((atom for atom in needs if atom <= head), key=size_then_text)[::-1]
    for others in dict.fromkeys([tuple(partial_pieces), tuple(total)]):
        for condition in dict.fromkeys([*conditions, first.needs, SURE]):
            yield first._replace(needs=condition), *others
