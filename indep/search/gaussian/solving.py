"""Covariance matrices in which given minors vanish, by solving for one entry after another.

A minor is linear in most of its entries. Inverting a block of the matrix permutes the minors, so
each choice of a block gives other equations for the same statements.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import gcd, lcm
from random import Random
from typing import Any

from indep.search.core.linear import express_dense, is_positive_definite, sweep
from indep.search.core.quota import StepQuota
from indep.search.gaussian.problem import pairs
from indep.search.independence.triples import Triple, places

Matrix = list[list[Any]]  # of integers, or FLINT's fractions
Minor = tuple[int, int, tuple[int, ...]]  # the rows are i and K, and the columns j and K
Entry = tuple[int, int]

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13)


def minor_of(pair: Triple) -> Minor:
    return pair[0].bit_length() - 1, pair[1].bit_length() - 1, tuple(places(pair[2]))


def value(matrix: Matrix, minor: Minor) -> Any:
    i, j, given = minor
    if not given:
        return matrix[i][j]
    if len(given) == 1:
        k = given[0]
        return matrix[i][j] * matrix[k][k] - matrix[i][k] * matrix[j][k]
    import flint

    entries = [matrix[row][column] for row in (i, *given) for column in (j, *given)]
    return flint.fmpq_mat(len(given) + 1, len(given) + 1, entries).det()


def fails(matrix: Matrix, statement: Triple) -> bool:
    return any(value(matrix, minor_of(pair)) for pair in pairs(statement))


def _linear_entries(minor: Minor) -> list[Entry]:
    i, j, given = minor
    crossing = [(min(side, k), max(side, k)) for k in given for side in (i, j)]
    return [(i, j), *crossing, *((k, k) for k in given)]


def _entries(minor: Minor) -> set[Entry]:
    return {*_linear_entries(minor), *((k, m) for k in minor[2] for m in minor[2] if k < m)}


def _in_order(minors: Sequence[Minor], random: Random) -> list[Minor]:
    """Last come those with an entry that no earlier one has, as solving for it disturbs none."""
    counts = Counter(entry for minor in minors for entry in _entries(minor))
    waiting = sorted(minors, key=lambda minor: -len(minor[2]) - random.random())
    order = []
    while waiting:
        free = (m for m in waiting if m[2] and any(counts[e] == 1 for e in _linear_entries(m)))
        last = next(free, waiting[0])
        order.append(last)
        waiting.remove(last)
        counts.subtract(_entries(last))
    return order[::-1]


def _solve(
    matrix: Matrix, minor: Minor, solved: Sequence[Minor], random: Random, quota: StepQuota
) -> bool:
    """Change one entry so that the minor vanishes, and those that were solved still do."""
    if not (before := value(matrix, minor)):
        return True
    first, *others = _linear_entries(minor)
    random.shuffle(others)
    for i, j in [first, *others] if random.random() < 0.9 else [*others, first]:
        quota.spend(1 + len(solved) // 4 + len(minor[2]) ** 3 // 100)
        old = matrix[i][j]
        matrix[i][j] = matrix[j][i] = old + 1
        if slope := value(matrix, minor) - before:
            matrix[i][j] = matrix[j][i] = new = old - before / slope
            touched = (m for m in solved if {i, j} <= {m[0], m[1], *m[2]})
            if (i != j or new * old > 0) and not any(value(matrix, m) for m in touched):
                return True
        matrix[i][j] = matrix[j][i] = old
    sides = random.sample(minor[:2], 2)
    return any(_solve_row(matrix, side, [*solved, minor], random, quota) for side in sides)


def _solve_row(
    matrix: Matrix, v: int, minors: Sequence[Minor], random: Random, quota: StepQuota
) -> bool:
    """The minors with v as a side are linear in its whole row. Its variance can mend one other."""
    import flint

    linear, others = [m for m in minors if v in m[:2]], [m for m in minors if v in m[2]]
    fixed = {v, *(n for i, j, given in others[1:] for n in (i, j, *given))}
    free = sorted({n for i, j, given in linear for n in (i, j, *given)} - fixed)
    random.shuffle(free)
    quota.spend(2 + len(free) * len(linear) * (1 + len(matrix) ** 3 // 500) // 2)
    old, columns = list(matrix[v]), [[value(matrix, m) for m in linear]]
    for n in free:
        matrix[v][n] = matrix[n][v] = old[n] + 1
        columns.insert(-1, [value(matrix, m) - b for m, b in zip(linear, columns[-1], strict=True)])
        matrix[v][n] = matrix[n][v] = old[n]
    changes = express_dense(columns)
    if changes is None:
        return False
    for place, change in changes.items():
        n = free[place]
        matrix[v][n] = matrix[n][v] = old[n] - flint.fmpq(change.numerator, change.denominator)
    if others and (before := value(matrix, others[0])):
        matrix[v][v] += 1
        slope = value(matrix, others[0]) - before
        matrix[v][v] = old[v] - before / slope if slope else 0
    if matrix[v][v] * old[v] > 0 and not any(value(matrix, m) for m in others):
        return True
    for n, entry in enumerate(old):
        matrix[v][n] = matrix[n][v] = entry
    return False


def _integers(matrix: Matrix) -> list[list[int]]:
    """With each variable rescaled, which changes no independence, to keep the numbers small."""
    scale = lcm(*(int(entry.q) for row in matrix for entry in row))
    rows = [[int((entry * scale).p) for entry in row] for row in matrix]
    for k, row in enumerate(rows):
        common = gcd(*row)
        for divisor in (common, gcd(common, row[k] // common), *_SMALL_PRIMES):
            while divisor > 1 and not row[k] % divisor**2 and not gcd(*row) % divisor:
                row[:] = [entry // divisor for entry in row]
                for i, other in enumerate(rows):
                    other[k] = row[i] if i != k else row[k] // divisor
    common = gcd(*(entry for row in rows for entry in row))
    return [[entry // common for entry in row] for row in rows]


def _swept(statements: Iterable[Triple], block: int) -> list[Triple]:
    """The same statements, about the matrix in which this block is inverted."""
    return [(a, b, (k ^ block) & ~(a | b)) for a, b, k in statements]


def solutions(
    size: int,
    holding: Sequence[Triple],
    failing: Sequence[Triple],
    random: Random,
    quota: StepQuota,
) -> Iterator[list[list[int]] | None]:
    """For each random start, a positive definite matrix or None. `holding` are about pairs."""
    import flint

    def weight(block: int) -> float:
        sizes = (k.bit_count() for _, _, k in _swept(holding, block))
        return sum(min(given, 3) for given in sizes) * (1 + random.random() / 4)

    while True:
        quota.spend(size**2 // 4 + size**3 // 50 + len(holding) + len(holding) ** 2 // 50)
        blocks = [0, (1 << size) - 1, *(random.getrandbits(size) for _ in range(4))]
        block = min(random.sample(blocks, random.choice((1, 3, 6))), key=weight)
        minors = _in_order([minor_of(pair) for pair in _swept(holding, block)], random)
        zeros = random.choice((0, 0, 0.1, 0.3, 0.5)) if size < 9 else random.choice((0, 0.5, 0.9))
        spread = random.choice(((1,), (1, 1, 2), (1, 2, 3)))
        least = random.choice((2, 3, size, 2 * size)) * spread[-1]
        matrix: Matrix = [[0] * size for _ in range(size)]
        for i in range(size):
            sign = -1 if block >> i & 1 else 1
            matrix[i][i] = flint.fmpq(sign * (least + random.randrange(len(spread))))
            for j in range(i):
                entry = random.choice((1, -1)) * random.choice(spread)
                if random.random() < zeros:
                    entry = 0
                matrix[i][j] = matrix[j][i] = flint.fmpq(entry)
        solved = (
            all(_solve(matrix, m, minors[:n], random, quota) for n, m in enumerate(minors))
            and all(sweep(matrix, k) for k in places(block))
            and all(fails(matrix, statement) for statement in failing)
            and is_positive_definite(matrix)
        )
        yield _integers(matrix) if solved else None
