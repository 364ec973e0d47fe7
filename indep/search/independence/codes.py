"""Linear codes built to a plan.

A linear programme proposes the rank of every set of variables. Vectors with those ranks are then
chosen one at a time, each in as many of the spans that should hold it as possible.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import lcm
from random import Random

from indep.search.core.linear import INFINITY, Form, form, minimise
from indep.search.core.quota import StepQuota
from indep.search.independence.shannon import information
from indep.search.independence.spaces import code_table
from indep.search.independence.triples import Triple, bits, elementary, subsets
from indep.search.independence.weights import MAX_OUTCOMES, WeightTable

Bounded = tuple[Form, tuple[float, float]]

MAX_PLANNED = 8  # variables
_PLANS = 40
_TRIES = 12


@cache
def _linear_laws(everything: int) -> list[Form]:
    """Forms that are not negative on the ranks of subspaces: Shannon's, and Ingleton's if few."""
    laws = list(map(information, elementary(everything)))
    for a, b in combinations(bits(everything), 2) if everything >> MAX_PLANNED == 0 else ():
        for c, d in combinations(bits(everything ^ a ^ b), 2):
            for k in subsets(everything ^ a ^ b ^ c ^ d):
                terms = [information(t) for t in ((a, b, k | c), (a, b, k | d), (c, d, k))]
                terms.append(information((a, b, k), sign=-1))
                laws.append(form(item for term in terms for item in term.items()))
    return laws


def _plans(
    rows_asked: Sequence[Bounded], everything: int, random: Random, quota: StepQuota
) -> Iterator[list[int]]:
    """Integer ranks, by set, that keep these forms within their bounds."""
    empty: Bounded = {0: 1}, (0.0, 0.0)
    bounded = [empty, *rows_asked, *((law, (0.0, INFINITY)) for law in _linear_laws(everything))]
    bounded += [(information((v, v, everything ^ v)), (0.0, INFINITY)) for v in bits(everything)]
    columns: defaultdict[Hashable, dict[Hashable, int]] = defaultdict(dict)
    for number, (law, _) in enumerate(bounded):
        for names, coefficient in law.items():
            columns[names][number] = coefficient
    sets = range(everything + 1)
    rows: dict[Hashable, tuple[float, float]] = {n: row[1] for n, row in enumerate(bounded)}
    for turn in range(_PLANS):
        quota.spend(10 * len(rows) * everything.bit_count())
        costs = [1.0] * len(sets) if turn == 1 else [0.01] * len(sets)
        costs[everything] += 1
        for names in random.sample(sets, 3) if turn > 1 else ():
            costs[names] += random.choice((0.5, 2, 8))
        bounds = [(0.0, INFINITY)] * len(sets)
        vertex = minimise(costs, [columns[names] for names in sets], bounds, rows, quota.budget)
        if vertex is None:
            return
        ranks = [Fraction(value).limit_denominator(12) for value in vertex]
        scale = lcm(*(rank.denominator for rank in ranks))
        yield [int(rank * scale) for rank in ranks]


class _Vectors:
    """Vector number n has the digits of n, and a set of vectors is a bit set."""

    def __init__(self, prime: int, dimension: int) -> None:
        self.prime, self.size = prime, prime**dimension
        self.strides = [prime**place for place in range(dimension)]
        self.all = (1 << self.size) - 1
        # For each coordinate, the vectors whose digit there is less than the largest.
        self.below = [
            self.all // ((1 << stride * prime) - 1) * ((1 << stride * (prime - 1)) - 1)
            for stride in self.strides
        ]

    def digits(self, vector: int) -> list[int]:
        return [vector // stride % self.prime for stride in self.strides]

    def extend(self, span: int, digits: Sequence[int]) -> int:
        """The span of a subspace and one more vector."""
        moved = span
        for _ in range(self.prime - 1):
            for digit, stride, below in zip(digits, self.strides, self.below, strict=True):
                for _ in range(digit):
                    wrapped = (moved & ~below) >> stride * (self.prime - 1)
                    moved = (moved & below) << stride | wrapped
            span |= moved
        return span

    def pick(self, allowed: int, random: Random) -> int:
        start = random.randrange(self.size)
        later = allowed >> start << start or allowed
        return (later & -later).bit_length() - 1


def _represent(
    ranks: Sequence[int], space: _Vectors, random: Random, quota: StepQuota
) -> dict[int, list[list[int]]] | None:
    """Vectors for each variable, or None if an early choice leaves no room for a later one."""
    variables = list(bits(len(ranks) - 1))
    spans, chosen = {0: 1}, {}
    for variable in random.sample(variables, len(variables)):
        grown = dict(spans)
        missing = {names: ranks[names | variable] - ranks[names] for names in spans}
        chosen[variable] = vectors = list[list[int]]()
        for still_to_choose in range(ranks[variable], 0, -1):
            quota.spend(len(spans) * (10 + space.prime**2 * (1 + space.size // 3000)))
            allowed = space.all
            for names, span in grown.items():
                if missing[names] in (0, still_to_choose):
                    allowed &= ~span if missing[names] else span
            if not allowed:
                return None
            for names in sorted(spans, key=lambda names: missing[names] + 2 * random.random()):
                allowed = allowed & grown[names] or allowed
            vector = space.pick(allowed, random)
            vectors.append(space.digits(vector))
            for names, span in grown.items():
                if not span >> vector & 1:
                    grown[names] = space.extend(span, vectors[-1])
                    missing[names] -= 1
        spans |= {names | variable: span for names, span in grown.items()}
    return chosen


def planned_codes(
    rows: Sequence[Bounded], everything: int, quota: StepQuota
) -> Iterator[WeightTable]:
    """Codes whose ranks were planned to meet the rows. A caller must still check them."""
    random = Random(0)
    for ranks in _plans(rows, everything, random, quota):
        dimension = ranks[-1]
        for prime in (p for p in (2, 3, 5, 7, 11, 13) if p**dimension <= MAX_OUTCOMES):
            space = _Vectors(prime, dimension)
            attempts = (_represent(ranks, space, random, quota) for _ in range(_TRIES))
            if code := next(filter(None, attempts), None):
                yield code_table(code, prime) if dimension else WeightTable((), {(): 1})


def planned_code(
    premises: Sequence[Triple], goals: Sequence[Triple], everything: int, quota: StepQuota
) -> WeightTable | None:
    # Information that no other variable has changes no independence, so none is planned.
    zero = [*((v, v, everything ^ v) for v in bits(everything)), *premises]
    rows: list[Bounded] = [(information(triple), (0.0, 0.0)) for triple in zero]
    rows += [(information(goal), (1.0, INFINITY)) for goal in goals]
    tables = planned_codes(rows, everything, quota)
    return next(
        (t for t in tables if t.refutes(premises, goals, StepQuota(quota.budget, 10**9))), None
    )
