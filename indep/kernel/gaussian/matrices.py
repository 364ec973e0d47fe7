"""One Gaussian distribution, and exact elimination in its matrix."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from heapq import heapify, heappop, heappush

from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian, Rows
from indep.kernel.core.errors import well_formed
from indep.kernel.core.language import Independence
from indep.kernel.core.numbers import bit_length

Pair = tuple[str, str]


def eliminate(rows: Rows, name: str, budget: Budget) -> tuple[Fraction, dict[str, Fraction]]:
    """Leave the Schur complement, and give the pivot with the rest of its row.

    That conditions on the variable in a covariance, and integrates it out in a precision. A matrix
    is positive definite exactly if each pivot is positive, in any order.
    """
    row = rows.pop(name)
    pivot = row.pop(name, Fraction(0))
    well_formed(pivot > 0, f"the matrix is not positive definite: the pivot at {name!r} is not > 0")
    bits = max(map(bit_length, (pivot, *row.values())))
    budget.spend((1 + len(row)) ** 2 * (3 + bits**2 // 50_000))
    done = []
    for a, value in row.items():
        del rows[a][name]
        done.append(a)
        ratio = value / pivot
        for b in done:
            if entry := rows[a].get(b, 0) - ratio * row[b]:
                rows[a][b] = rows[b][a] = entry
            else:
                del rows[a][b]
                rows[b].pop(a, None)
    return pivot, row


def sparsest_first(rows: Rows, names: Iterable[str]) -> Iterator[str]:
    """An order in which to eliminate, chosen as the rows change, that keeps a tree sparse."""
    waiting = set(names)
    queue = [(len(rows[name]), name) for name in waiting]
    heapify(queue)
    while queue:
        size, name = heappop(queue)
        if name in waiting and size == len(rows[name]):
            waiting.remove(name)
            near = waiting.intersection(rows[name])
            yield name
            for other in near:
                heappush(queue, (len(rows[other]), other))


def inverse(rows: Rows, budget: Budget) -> Rows:
    """By elimination, and then substitution backwards. It uses up the rows."""
    steps = [(n, *eliminate(rows, n, budget)) for n in sparsest_first(rows, rows)]
    inverted: Rows = {}
    for name, pivot, row in reversed(steps):
        new_row: dict[str, Fraction] = {}
        for other, value in row.items():
            bits = max(map(bit_length, (value, *inverted[other].values())))
            budget.spend(len(inverted[other]) * (3 + bits**2 // 50_000))
            for column, entry in inverted[other].items():
                new_row[column] = new_row.get(column, 0) - value / pivot * entry
        inverted[name] = {column: entry for column, entry in new_row.items() if entry}
        for column, entry in inverted[name].items():
            inverted[column][name] = entry
        inverted[name][name] = (
            1 - sum(value * new_row.get(n, 0) for n, value in row.items())
        ) / pivot
    return inverted


def check_definite(gaussian: Gaussian, budget: Budget) -> None:
    rows = gaussian.rows(budget)
    for name in sparsest_first(rows, rows):
        eliminate(rows, name, budget)


def _within(rows: Rows, kept: set[str]) -> Rows:
    return {a: {b: v for b, v in row.items() if b in kept} for a, row in rows.items() if a in kept}


def dependent_pair(gaussian: Gaussian, statement: Independence, budget: Budget) -> Pair | None:
    """A variable of each side, unless the statement holds.

    Given z, the covariance of the two sides is block diagonal exactly if its inverse is.
    """
    rows, sides, given = gaussian.rows(budget), {*statement.x, *statement.y}, set(statement.z)
    if gaussian.precision is None:
        rows = _within(rows, sides | given)  # dropping a row of a covariance integrates it out
    else:
        rows = _within(rows, rows.keys() - given)  # dropping one of a precision conditions on it
    for name in sparsest_first(rows, rows.keys() - sides):
        eliminate(rows, name, budget)
    right = set(statement.y)
    return next(((a, b) for a in statement.x for b in rows.get(a, ()) if b in right), None)
