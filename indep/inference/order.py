"""A good order of elimination. Every order gives the same sums, so no verdict rests on this.

Two variables are neighbours if some table holds both. Summing one out takes a product over it and
its neighbours, and makes those neighbours of each other. The search is seeded and limited by
counts alone, so it gives the same order on every machine.
"""

from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import inf, prod
from random import Random

from indep.kernel.core.budget import Budget

_MOST_NEIGHBOURS = 30  # past this a variable waits, unscored
_FEW_CELLS = 16  # so small a sum is taken first, whatever the rest of the order
_CELLS_WORTH_A_SEARCH = 800  # for each variable: several times what one more order costs to find
_MOST_SEARCHES = 100

Neighbours = dict[str, set[str]]


def good_order(
    scopes: Collection[Sequence[str]],
    sizes: Mapping[str, int],
    kept: Container[str],
    budget: Budget,
) -> list[str]:
    """Smallest table first. From the first large table on, other orders of the rest are tried."""
    graph: Neighbours = {name: set() for name in sizes}
    budget.spend(sum([len(scope) ** 2 // 16 for scope in scopes]))
    for scope in scopes:
        for name in scope:
            graph[name].update(scope)
    for name, neighbours in graph.items():
        neighbours.remove(name)

    order = []
    core: Neighbours = {}  # the graph as it is when the first large table comes
    fewest_cells = 0  # in all the products of the core, in its best order so far
    for name, cells in _greedy(graph, sizes, kept, None, budget):
        if not core and cells > _FEW_CELLS * sizes[name]:
            core = _copy(graph)
        if core:
            fewest_cells += cells
        order.append(name)

    core_start = len(sizes) - len(core)
    for attempt in range(1, _MOST_SEARCHES):
        if fewest_cells <= _CELLS_WORTH_A_SEARCH * len(core) * attempt:
            break
        random = Random(attempt)
        bias = {name: 1 + random.random() / 2 for name in core}
        candidate, total = [], 0
        for name, cells in _greedy(_copy(core), sizes, kept, bias, budget):
            candidate.append(name)
            total += cells
            if total >= fewest_cells:
                break
        if total < fewest_cells:
            order[core_start:], fewest_cells = candidate, total
    return order


def _copy(graph: Neighbours) -> Neighbours:
    return {name: set(neighbours) for name, neighbours in graph.items()}


def _greedy(
    graph: Neighbours,
    sizes: Mapping[str, int],
    kept: Container[str],
    bias: Mapping[str, float] | None,
    budget: Budget,
) -> Iterator[tuple[str, int]]:
    """Each variable, just before it is taken out of the graph, with the cells of its product.

    The smallest table goes first; with `bias`, the variable that adds few edges and removes many.
    """
    size = sizes.__getitem__
    depth = dict.fromkeys(graph, 0)  # it breaks ties: merging evenly keeps integers short

    def rank(name: str) -> tuple[float, int, int, str]:
        neighbours = graph[name]
        if len(neighbours) > _MOST_NEIGHBOURS:
            return inf, len(neighbours), 0, name
        cells = prod(map(size, neighbours))
        if bias is None:
            return cells, 0, depth[name], name
        budget.spend(1 + len(neighbours) ** 2 // 8)
        new_edges = sum([len(neighbours - graph[other]) - 1 for other in neighbours]) // 2
        return (new_edges - len(neighbours) / 2) * bias[name], cells, depth[name], name

    ranks = {name: rank(name) for name in graph if name not in kept}
    heap = list(ranks.values())
    heapify(heap)
    while ranks:
        best = heappop(heap)
        name = best[-1]
        if ranks.get(name) is not best:  # it has been ranked again, or taken out
            continue
        del ranks[name]
        neighbours, next_depth = graph[name], depth[name] + 1
        budget.spend(1 + len(neighbours) ** 2 // 4)
        yield name, size(name) * prod(map(size, neighbours))
        del graph[name]
        for other in neighbours:
            adjacent = graph[other]
            adjacent |= neighbours
            adjacent.remove(name)
            adjacent.remove(other)
            if depth[other] < next_depth:
                depth[other] = next_depth
        for other in neighbours:
            if other in ranks:
                ranks[other] = rank(other)
                heappush(heap, ranks[other])
