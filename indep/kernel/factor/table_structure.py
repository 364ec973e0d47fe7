"""What can be seen in one table: its zeros, its repeated rows, and whether it is a product."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Cell, Factor, value_of
from indep.kernel.polynomials.rational import Ring
from indep.kernel.tables.elimination import Weights, picker


def exact_entries(factor: Factor, budget: Budget) -> Weights:
    """A fixed table up to a constant: integers, or rational functions of its own symbols."""
    budget.spend(len(factor.rows or ()))
    if factor.numeric:
        return Weights(factor.scope, factor.integers[0])
    ring, rows = Ring(factor.symbols, budget), factor.rows or {}
    values = {
        entry: ring.lift(value_of(entry, ring.generators, budget)) for entry in set(rows.values())
    }
    nonzero = {cell: value for cell, entry in rows.items() if (value := values[entry])}
    return Weights(factor.scope, nonzero)


def restrict(table: Weights, possible: Mapping[str, Collection[str]], budget: Budget) -> Weights:
    """The cells whose states are all possible. A variable that is not listed may have any."""
    rows = table.rows
    for place, name in enumerate(table.scope):
        if name in possible:
            budget.spend(len(rows) // 4)
            rows = {cell: value for cell, value in rows.items() if cell[place] in possible[name]}
    return Weights(table.scope, rows)


def states_left(
    table: Weights, name: str, known: Container[str], budget: Budget
) -> tuple[frozenset[str], bool]:
    """A variable's states in the nonzero cells, and whether the known variables there fix it."""
    budget.spend(len(table.rows))
    known_states = picker(table.scope, [other for other in table.scope if other in known])
    place = table.scope.index(name)
    pairs = {(known_states(cell), cell[place]) for cell in table.rows}
    is_fixed = len(pairs) == len({given for given, _ in pairs})
    return frozenset(state for _, state in pairs), is_fixed


def ignores(table: Weights, name: str, count: int, budget: Budget) -> bool:
    """Whether the entries are the same at all `count` states of a variable.

    They are if cells that differ in it alone have equal entries, and are listed all or none.
    """
    budget.spend(len(table.rows))
    other_states = picker(table.scope, [other for other in table.scope if other != name])
    first_values: dict[Cell, Any] = {}
    for cell, value in table.rows.items():
        first = first_values.setdefault(other_states(cell), value)
        if first is not value and first - value:  # rational functions have no `==`
            return False
    return len(first_values) * count == len(table.rows)


def is_product(table: Weights, left: Container[str], known: Container[str], budget: Budget) -> bool:
    """Whether at each state of the known variables it is f(left) g(the others).

    Each such state gives a matrix, with the states of `left` for rows, which must have rank 1.
    That is so if its nonzero cells fill a rectangle, and each 2 by 2 minor through one of them,
    the pivot, is zero. With symbols, every minor is then zero as a function, and so is zero also
    at values of the symbols where the pivot is.
    """
    unknown = [name for name in table.scope if name not in known]
    known_states = picker(table.scope, [name for name in table.scope if name in known])
    row_of = picker(table.scope, [name for name in unknown if name in left])
    column_of = picker(table.scope, [name for name in unknown if name not in left])
    lengths = (value.bit_length() for value in table.rows.values() if type(value) is int)
    budget.spend(3 * len(table.rows) * (1 + max(lengths, default=0) // 1000) ** 2)
    matrices: dict[Cell, dict[tuple[Cell, Cell], Any]] = defaultdict(dict)
    for cell, value in table.rows.items():
        matrices[known_states(cell)][row_of(cell), column_of(cell)] = value
    return all(map(_has_rank_one, matrices.values()))


def _has_rank_one(matrix: Mapping[tuple[Cell, Cell], Any]) -> bool:
    """The matrix is given by its nonzero entries, of which it has at least one."""
    rows, columns = {row for row, _ in matrix}, {column for _, column in matrix}
    if len(rows) * len(columns) != len(matrix):
        return False
    (pivot_row, pivot_column), pivot = next(iter(matrix.items()))
    minors = (
        value * pivot - matrix[row, pivot_column] * matrix[pivot_row, column]
        for (row, column), value in matrix.items()
    )
    return not any(minors)
