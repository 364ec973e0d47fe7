"""Random positive tables that meet the premises and, with luck, little else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, count, product
from math import lcm, prod
from random import Random

from indep.search.core.linear import echelon
from indep.search.core.quota import StepQuota
from indep.search.independence.triples import Triple, bits, readings, restricted, support
from indep.search.independence.weights import WeightTable

MAX_GENERIC = 7  # variables
_MAX_CELLS = 150
Cell = tuple[int, ...]


def generic_tables(
    premises: Sequence[Triple], everything: int, quota: StepQuota
) -> Iterator[WeightTable]:
    """An endless supply, the same on every run, in which states and weights grow slowly."""
    random = Random(0)
    for turn in count():
        quota.spend(100)
        order = random.sample(list(bits(everything)), everything.bit_count())
        spread = 1 + min(turn // 4, 3)
        counts = [random.choice((2, 2, 3, 1)) if turn > 20 and turn % 2 else 2 for _ in order]
        if prod(counts) > _MAX_CELLS:
            continue
        if turn % 4 == 3:
            table: WeightTable | None = _field(premises, order, counts, spread, random, quota)
        else:
            table = _grown(premises, order, counts, spread, random, quota)
        if table is not None and table.refutes(premises, (), quota):
            yield table


def _field(
    premises: Sequence[Triple],
    order: Sequence[int],
    counts: Sequence[int],
    spread: int,
    random: Random,
    quota: StepQuota,
) -> WeightTable:
    """A Markov field of random potentials, each on a few variables that no premise parts."""
    scopes = [
        scope
        for size in (2, 3)
        for scope in combinations(range(len(order)), size)
        if (names := sum(order[place] for place in scope))
        if not any(x & names and y & names and not names & ~(x | y | z) for x, y, z in premises)
    ]
    scopes = random.sample(scopes, min(len(scopes), random.randint(2, 8)))
    quota.spend(prod(counts) * len(scopes) + 50 * len(premises))
    potential: dict[object, int] = defaultdict(lambda: random.randint(1, spread + 1))
    rows = (
        (cell, prod(potential[scope, tuple(cell[place] for place in scope)] for scope in scopes))
        for cell in product(*map(range, counts))
    )
    return WeightTable.of(order, rows)


def _grown(
    premises: Sequence[Triple],
    order: Sequence[int],
    counts: Sequence[int],
    spread: int,
    random: Random,
    quota: StepQuota,
) -> WeightTable | None:
    """A network with one variable added at a time, whose table solves linear equations.

    That x, v _||_ y | z is linear in the table of v. That x _||_ y | z, v is not, but it follows
    when v joins either side.
    """
    rows: dict[Cell, int] = {(): 1}
    for size, (variable, states) in enumerate(zip(order, counts, strict=True)):
        scope = order[:size]
        kept = sum(v for v, n in zip(order[: size + 1], counts, strict=False) if n > 1)
        equations = []
        for premise in restricted(premises, kept):
            if support(premise) & variable:
                sides = [r for r in readings(premise) if not r[1] & variable]
                equations += _equations(rows, scope, *random.choice(sides))
        quota.spend(len(rows) * (20 + len(equations) // 2))
        shifts = [_solution(equations, len(rows), spread, random) for _ in range(states - 1)]
        shifts.append([-sum(column) for column in zip(*shifts, [0] * len(rows), strict=True)])
        weights = list(rows.values())
        scale = 1 + max(-g // w for shift in shifts for g, w in zip(shift, weights, strict=True))
        rows = {
            (*cell, state): weight * max(scale, 1) + shift[place]
            for place, (cell, weight) in enumerate(rows.items())
            for state, shift in enumerate(shifts)
        }
    return WeightTable.of(order, rows.items())


def _equations(
    rows: dict[Cell, int], scope: Sequence[int], x: int, y: int, z: int
) -> list[list[int]]:
    """g(x,y,z) w(z) = g(x,z) w(y,z), for the shift g that the new variable's state adds to w."""
    parts = [
        tuple(tuple(s for v, s in zip(scope, cell, strict=True) if v & side) for side in (x, y, z))
        for cell in rows
    ]
    totals: defaultdict[object, int] = defaultdict(int)
    for (_, b, c), weight in zip(parts, rows.values(), strict=True):
        totals[b, c] += weight
        totals[None, c] += weight
    equations = []
    for a, b, c in dict.fromkeys(parts):
        if not any(b):  # the equation for this state of y follows from the others
            continue
        coefficients = [0] * len(parts)
        for place, (p, q, r) in enumerate(parts):
            if p == a and r == c:
                coefficients[place] = (totals[None, c] if q == b else 0) - totals[b, c]
        equations.append(coefficients)
    return equations


def _solution(equations: list[list[int]], size: int, spread: int, random: Random) -> list[int]:
    """Random integers that solve the homogeneous equations."""
    reduced = echelon(equations) if equations else {}
    free = {place: random.randint(-spread, spread) for place in range(size) if place not in reduced}
    values = [
        -sum(reduced[place][other] * value for other, value in free.items() if value)
        if place in reduced
        else free[place]
        for place in range(size)
    ]
    scale = lcm(*(value.denominator for value in values))
    return [int(value * scale) for value in values]
