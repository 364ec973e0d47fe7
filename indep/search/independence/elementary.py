"""The closure under the axioms, held as its statements about two single variables.

On those the semigraphoid axioms are one rule (Matúš): a _||_ b | K and a _||_ c | K, b give
a _||_ c | K and a _||_ b | K, c. Intersection adds that a _||_ b | K, c and a _||_ c | K, b give
a _||_ b | K and a _||_ c | K.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy

from indep.search.core.quota import StepQuota
from indep.search.independence.derivation import Derivation
from indep.search.independence.triples import Triple, bits, chain_rule, ordered, readings, subsets

# A statement that was added, or the arguments of a contraction (False) or intersection (True).
_Origin = Triple | tuple[int, int, int, int, bool]


class ElementaryClosure:
    """Spends one step of effort on each elementary statement."""

    def __init__(self, premises: Iterable[Triple], positive: bool, quota: StepQuota) -> None:
        self.positive = positive
        self.origin: dict[Triple, _Origin] = {}
        self.partners: defaultdict[tuple[int, int], int] = defaultdict(int)  # (a, K) to each b
        self._longer: defaultdict[tuple[int, int], int] = defaultdict(int)  # (a, K + b) to each b
        self.extend(premises, quota)

    def __contains__(self, triple: Triple) -> bool:
        return triple in self.origin or all(part in self.origin for part in chain_rule(triple))

    def copy(self) -> ElementaryClosure:
        other = copy(self)
        other.origin, other.partners = self.origin.copy(), self.partners.copy()
        other._longer = self._longer.copy()
        return other

    def extend(self, statements: Iterable[Triple], quota: StepQuota) -> None:
        fresh: list[Triple] = []

        def note(triple: Triple, origin: _Origin) -> None:
            if triple not in self.origin:
                self.origin[triple] = origin
                fresh.append(triple)

        for x, y, z in statements:
            sides = x.bit_count(), y.bit_count()
            quota.spend(sides[0] * sides[1] << sum(sides) - 2)
            for a in bits(x):
                for b in bits(y):
                    for more in subsets(x ^ a | y ^ b):
                        note(ordered(a, b, z | more), (x, y, z))
        partners, longer, stated = self.partners, self._longer, len(fresh)
        for number, triple in enumerate(fresh):
            quota.spend(0 if number < stated else 1)  # those that were stated are paid for
            for a, b, k in readings(triple):
                partners[a, k] |= b
                longer[a, k | b] |= b
                pairs = [(b, c, k) for c in bits(partners.get((a, k | b), 0))]
                pairs += [(c, b, k ^ c) for c in bits(longer.get((a, k), 0))]
                for first, second, given in pairs:
                    origin = a, first, second, given, False
                    note(ordered(a, second, given), origin)
                    note(ordered(a, first, given | second), origin)
                for c in bits(longer[a, k | b] ^ b if self.positive else 0):
                    note(ordered(a, b, k ^ c), (a, b, c, k ^ c, True))
                    note(ordered(a, c, k ^ c), (a, b, c, k ^ c, True))

    def sources(self, goal: Triple) -> list[Triple]:
        """The added statements that a member rests on."""
        origins = (self.origin[triple] for triple in self._ancestry(goal))
        return list(dict.fromkeys(origin for origin in origins if len(origin) == 3))

    def _ancestry(self, goal: Triple) -> list[Triple]:
        """The elementary statements behind a member, each after those that it follows from."""
        done: dict[Triple, None] = {}
        pending = list(chain_rule(goal))
        while pending:
            missing = [used for used in _inputs(self.origin[pending[-1]]) if used not in done]
            pending += missing
            if not missing:
                done[pending.pop()] = None
        return list(done)

    def derive(self, goal: Triple, derivation: Derivation) -> None:
        """Add the steps to a member. The derivation must hold its sources."""
        for triple in self._ancestry(goal):
            origin = self.origin[triple]
            if len(origin) == 3:
                derivation.weaken(origin, triple)
            else:
                a, b, c, k, by_intersection = origin
                join = derivation.intersect if by_intersection else derivation.contract
                join(a, b, c, k, *_inputs(origin))
                derivation.weaken((a, b | c, k), triple)
        x, y, z = goal
        for a in bits(x):
            above = x & (a - 1)
            for b in bits(y & (y - 1)):
                before, given = y & (b - 1), z | above
                derivation.contract(a, before, b, given, (a, before, given), (a, b, given | before))
            if above:
                derivation.contract(y, above, a, z, (y, above, z), (y, a, z | above))

    def members(self) -> Iterator[Triple]:
        """Every statement, once up to symmetry, with no table of candidates."""
        for a, b, z in self.origin:
            # A statement is grown from the first variable of each side, in increasing order.
            pending = [(a, b)]
            while pending:
                x, y = pending.pop()
                yield x, y, z
                for c in bits(self._extensions(x, y, z)):
                    pending.append((x, y | c))
                if y == b:
                    pending += [(x | c, y) for c in bits(self._extensions(y, x, z))]

    def _extensions(self, x: int, y: int, z: int) -> int:
        """The variables past the last of y that are independent of x, given y and z."""
        candidates = -1 << y.bit_length()
        for a in bits(x):
            candidates &= self.partners.get((a, z | y | x & (a - 1)), 0)
        return candidates & ~x


def _inputs(origin: _Origin) -> tuple[Triple, ...]:
    """The two elementary statements that were joined, if any were."""
    if len(origin) == 3:
        return ()
    a, b, c, k, by_intersection = origin
    return ordered(a, b, k | c if by_intersection else k), ordered(a, c, k | b)
