"""Variable elimination on sparse tables, over the integers or over rational functions.

By the distributive law, the sum over X of a product of tables is the product of those that lack
X, times the sum over X of the product of those that hold it. So variables can be summed out one
at a time, and every order gives the same result. The order decides only the cost. It comes from
outside the kernel, and is used once it is seen to name each summed variable exactly once.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.errors import FaultError
from indep.kernel.core.model import Cell

STEPS_BETWEEN_PAYMENTS = 10_000

# Given the tables' scopes, each variable's number of states and the variables to keep, it lists
# the other variables in the order in which to sum them out.
OrderHint = Callable[
    [Sequence[Sequence[str]], Mapping[str, int], frozenset[str], Budget], list[str]
]

_order_hint: OrderHint | None = None


def take_orders_from(hint: OrderHint) -> None:
    """Without a hint, variables are summed out in the order in which they first appear."""
    global _order_hint
    _order_hint = hint


class Weights(NamedTuple):
    """A function of the variables in `scope`. It is zero at each cell that `rows` leaves out."""

    scope: tuple[str, ...]
    rows: Mapping[Cell, Any]


def picker(scope: Sequence[str], names: Sequence[str]) -> Callable[[Cell], Cell]:
    """A function that takes the states of `names` from a cell over `scope`."""
    place = {name: index for index, name in enumerate(scope)}
    places = [place[name] for name in names]
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def project(table: Weights, names: Sequence[str]) -> Weights:
    """The table summed over every variable but `names`. It lists no zero."""
    pick = picker(table.scope, names)
    rows: dict[Cell, Any] = {}
    for cell, weight in table.rows.items():
        part = pick(cell)
        rows[part] = rows[part] + weight if part in rows else weight
    return Weights(tuple(names), {cell: weight for cell, weight in rows.items() if weight})


def observe(table: Weights, evidence: Mapping[str, str]) -> Weights:
    """The table as a function of its other variables, with these held at the given states."""
    if evidence.keys().isdisjoint(table.scope):
        return table
    seen = [name for name in table.scope if name in evidence]
    rest = tuple([name for name in table.scope if name not in evidence])
    wanted = tuple([evidence[name] for name in seen])
    look, keep = picker(table.scope, seen), picker(table.scope, rest)
    rows = {keep(cell): weight for cell, weight in table.rows.items() if look(cell) == wanted}
    return Weights(rest, rows)


def prune(tables: list[Weights], budget: Budget) -> dict[str, set[str]] | None:
    """Drop, in place, each cell with a state that some table rules out (arc consistency).

    Where one table is zero so is the product, which therefore does not change. Returns the states
    that each variable has left, or None if a table has no cell left.
    """
    holders = defaultdict(list)
    for index, table in enumerate(tables):
        for name in table.scope:
            holders[name].append(index)
    states: dict[str, set[str]] = {}
    waiting = dict.fromkeys(reversed(range(len(tables))))
    while waiting:
        index, _ = waiting.popitem()
        scope, rows = table = tables[index]
        budget.spend(1 + len(rows) * len(scope) // 16)
        columns = list(map(set, zip(*rows, strict=True)))
        for place, column in enumerate(columns):
            allowed = states.setdefault(scope[place], column)
            if not column <= allowed:
                rows = {cell: weight for cell, weight in rows.items() if cell[place] in allowed}
        if not rows:
            return None
        if rows is not table.rows:
            tables[index] = Weights(scope, rows)
            columns = list(map(set, zip(*rows, strict=True)))
        for name, column in zip(scope, columns, strict=True):
            if len(column) < len(states[name]):
                states[name] = column
                waiting.update({other: None for other in holders[name] if other != index})
    return states


def eliminate(tables: Sequence[Weights], names: Sequence[str], budget: Budget) -> Weights:
    """The product of the tables, summed over every variable but `names`. It lists no zero."""
    if len(tables) < 2:
        table = tables[0] if tables else Weights((), {(): 1})
        budget.spend(2 * len(table.rows) * (1 + len(table.scope) // 32))
        return project(table, names) if table.rows else Weights(tuple(names), {})
    tables = list(tables)
    states = prune(tables, budget)
    if states is None:
        return Weights(tuple(names), {})
    order = _checked_order(tables, states, frozenset(names), budget)
    # A table waits in the bucket of the first of its variables to be summed out. So when a
    # variable's turn comes, its bucket has all the tables that hold it. The last is for the rest.
    turn = dict.fromkeys(names, len(order)) | {name: index for index, name in enumerate(order)}
    buckets: dict[int, list[Weights]] = defaultdict(list)

    def put_in_bucket(table: Weights) -> None:
        buckets[min(map(turn.__getitem__, table.scope), default=len(order))].append(table)

    for table in tables:
        put_in_bucket(table)
    for index, name in enumerate(order):
        put_in_bucket(_multiply_all(buckets.pop(index), name, budget))
    product = _multiply_all(buckets[len(order)], None, budget)
    budget.spend(len(product.rows) * (1 + len(names) // 4))
    return project(product, names)


def _checked_order(
    tables: list[Weights], states: Mapping[str, set[str]], kept: frozenset[str], budget: Budget
) -> list[str]:
    summed = [name for name in states if name not in kept]
    if _order_hint is None:
        return summed
    sizes = {name: len(remaining) for name, remaining in states.items()}
    order = list(_order_hint([table.scope for table in tables], sizes, kept, budget))
    if sorted(order) != sorted(summed):
        raise FaultError("an order of elimination must name each summed variable exactly once")
    return order


def _multiply_all(tables: list[Weights], summed: str | None, budget: Budget) -> Weights:
    """The product of some tables, smallest first, summed over the variable if one is given."""
    *smaller, largest = sorted(tables, key=lambda table: len(table.rows))
    product = smaller[0] if smaller else Weights((), {(): 1})
    for table in smaller[1:]:
        product = _multiply(table, product, None, budget)
    if len(largest.rows) < len(product.rows):
        return _multiply(product, largest, summed, budget)
    return _multiply(largest, product, summed, budget)


def _multiply(first: Weights, second: Weights, summed: str | None, budget: Budget) -> Weights:
    """The product of two tables, summed over the variable if one is given.

    Each pair of cells that agree on the shared variables adds one term to one cell of the result.
    The second table is the one that is indexed, and so had better be the smaller.
    """
    in_first = set(first.scope)
    shared = [name for name in second.scope if name in in_first]
    from_first = [name for name in first.scope if name != summed]
    from_second = [name for name in second.scope if name != summed and name not in in_first]
    scope = (*from_first, *from_second)
    cost = weight_cost(first.rows) * weight_cost(second.rows) * (1 + len(scope) // 64)
    budget.spend(len(first.rows) * cost + len(scope) // 4)

    key_of, end_of = picker(second.scope, shared), picker(second.scope, from_second)
    partners_at = defaultdict(list)
    for cell, weight in second.rows.items():
        partners_at[key_of(cell)].append((end_of(cell), weight))

    key_of, start_of = picker(first.scope, shared), picker(first.scope, from_first)
    rows: dict[Cell, Any] = {}
    unpaid = 0
    for cell, weight in first.rows.items():
        start, partners = start_of(cell), partners_at.get(key_of(cell), ())
        if len(partners) > 1:  # a single partner was paid for above
            unpaid += len(partners) * cost
            if unpaid > STEPS_BETWEEN_PAYMENTS:
                budget.spend(unpaid)
                check_size(len(rows) + len(partners))
                unpaid = 0
        for end, other_weight in partners:
            whole, term = start + end, weight * other_weight
            so_far = rows.get(whole)
            rows[whole] = term if so_far is None else so_far + term
    budget.spend(unpaid)
    return Weights(scope, rows)


def weight_cost(rows: Mapping[Any, Any]) -> int:
    """Long integers cost more than one step. The first weight stands for them all."""
    weight = next(iter(rows.values()), None)
    return 1 + weight.bit_length() // 1000 if type(weight) is int else 1
