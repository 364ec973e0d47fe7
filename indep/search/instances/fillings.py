"""Numbers for free tables: copies and parities along a path, or random small fractions."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise, product
from math import prod
from random import Random

from indep.graphs.separation import ActivePath
from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.model import MAX_LISTED_ROWS, Cell, Factor, Model

StatesOf = Callable[[str], Sequence[str]]  # a variable's states, the preferred two first
Row = Sequence[tuple[Cell, Fraction]]  # the last variable's states that have an entry

_MOST_RANDOM_ENTRIES = 600
_fraction = lru_cache(maxsize=1024)(Fraction)


def states_with(named: Collection[str], count: int) -> tuple[str, ...]:
    """At least `count` states: the named ones, and beyond two also one that is not named."""
    size = max(count, len(named) + 1 if count > 2 else len(named))
    states = dict.fromkeys([*named, *map(str, range(len(named) + count))])
    return tuple(sorted(islice(states, size)))


def path_scopes(model: Model, paths: Iterable[ActivePath]) -> list[tuple[str, ...]]:
    """Scopes within the free tables that use only the edges of the paths and their routes."""
    walks = [walk for path in paths for walk in (path.nodes, *path.routes)]
    edges = dict.fromkeys(edge for walk in walks for edge in pairwise(walk))
    if not model.directed:
        return [
            edge
            for edge in edges
            if any(f.rows is None and edge[1] in f.scope for f in model.factors_of[edge[0]])
        ]
    parents: dict[str, dict[str, None]] = {name: {} for walk in walks for name in walk}
    for first, second in edges:
        parent, child = (first, second) if first in model.parents[second] else (second, first)
        parents[child][parent] = None
    return [(*above, name) for name, above in parents.items() if model.tables[name].rows is None]


def _row(weights: Mapping[str, int], conditional: bool) -> Row:
    total = sum(weights.values()) if conditional else 1
    return [((state,), _fraction(weight, total)) for state, weight in weights.items() if weight]


def _table(
    scope: tuple[str, ...], parents: Sequence[Sequence[str]], rows: Iterable[Row], budget: Budget
) -> Factor:
    """A table from the entries of its last variable, at these states of the others in turn."""
    count = prod(map(len, parents))
    check_size(count)
    entries, longest = {}, 0
    for above, row in zip(product(*parents), rows, strict=False):
        if len(row) > longest:
            check_size(count * len(row))
            budget.spend(4 * count * (len(row) - longest))
            longest = len(row)
        for state, entry in row:
            entries[above + state] = entry
    return Factor(scope, entries)


def parity_table(
    scope: tuple[str, ...], states: StatesOf, possible: StatesOf | None, noisy: bool, budget: Budget
) -> Factor:
    """A fair coin without parents, a copy of one parent, or whether two parents differ.

    With noise, and always in an undirected model, that outcome is only the likeliest. In a directed
    one, `possible` gives the states of a parent that a very long table must have rows for.
    """
    directed, parents = possible is not None, list(map(states, scope[:-1]))
    if possible and prod(map(len, parents)) > MAX_LISTED_ROWS:
        parents = list(map(possible, scope[:-1]))
    child_states = states(scope[-1])
    background = dict.fromkeys(child_states, 1) if noisy or not directed else {}
    if not parents:
        return _table(
            scope, (), [_row(background or dict.fromkeys(child_states[:2], 1), directed)], budget
        )
    rows = [
        _row(background | {state: 3 if directed else 2}, directed) for state in child_states[:2]
    ]
    ones = [states(name)[1] for name in scope[:-1]]
    are_ones = [[state == one for state in each] for each, one in zip(parents, ones, strict=True)]
    return _table(scope, parents, (rows[sum(cell) % 2] for cell in product(*are_ones)), budget)


def random_table(
    scope: tuple[str, ...],
    states: StatesOf,
    directed: bool,
    style: str,
    rng: Random,
    budget: Budget,
) -> Factor:
    """Style "two" uses two states, "zeros" has many zeros, and "full" has none."""
    while len(scope) > 2 and prod(len(states(name)) for name in scope) > _MOST_RANDOM_ENTRIES:
        dropped = rng.choice(scope[:-1] if directed else scope)
        scope = tuple(name for name in scope if name != dropped)
    child_states = states(scope[-1])

    def weights() -> dict[str, int]:
        if style == "two" and directed:
            quarters = rng.randint(1, 3)
            return dict(zip(child_states, (quarters, 4 - quarters), strict=False))
        if style == "zeros" and directed:
            return {state: rng.choice((0, 0, 1)) for state in child_states} | {
                rng.choice(child_states): 1
            }
        return {state: rng.randint(1, 3 if style == "two" else 5) for state in child_states}

    parents = list(map(states, scope[:-1]))
    return _table(scope, parents, (_row(weights(), directed) for _ in product(*parents)), budget)
