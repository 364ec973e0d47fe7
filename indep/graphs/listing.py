"""The independences that a graph implies, among its observed variables."""

from collections.abc import Callable, Iterator
from itertools import combinations

from indep.graphs.separation import Separation
from indep.graphs.separators import minimal_separators
from indep.kernel.core.language import Independence


def blanket(graph: Separation, name: str) -> frozenset[str]:
    if graph.model.hidden:
        return frozenset(graph.observed_moral(graph.relevant(graph.model.observed))[name])
    return frozenset(n for f in graph.model.factors_of[name] for n in f.scope if n != name)


def _local(graph: Separation) -> Iterator[Independence]:
    """Each variable against its past: its non-descendants, or without arrows all the others."""
    for name in graph.model.observed:
        below = graph.descendants(name)
        past = [other for other in graph.model.observed if other not in below]
        if graph.model.hidden:
            near = set(graph.observed_moral(graph.relevant([*past, name]))[name])
        else:
            near = set(graph.parents[name] if graph.directed else graph.neighbours[name])
        if far := tuple(other for other in past if other not in near):
            yield Independence((name,), far, graph.in_order(near))


def _pairwise(graph: Separation) -> Iterator[Independence]:
    """Each local statement, weakened to one far variable given the rest of the past."""
    seen = set()
    for local in _local(graph):
        past = graph.in_order(local.y + local.z)
        for far in local.y:
            statement = Independence(local.x, (far,), tuple(n for n in past if n != far))
            if statement not in seen:
                seen.add(statement)
                yield statement


def _missing_edges(graph: Separation) -> Iterator[tuple[str, str]]:
    return (p for p in combinations(graph.model.observed, 2) if p[1] not in graph.neighbours[p[0]])


def _minimal(graph: Separation) -> Iterator[Independence]:
    for x, y in _missing_edges(graph):
        for separator in minimal_separators(graph, [x], [y]):
            yield Independence((x,), (y,), graph.in_order(separator))


def _all(graph: Separation) -> Iterator[Independence]:
    """Each statement about two single variables, the smallest conditions first.

    Separation composes, so a statement about sets holds exactly if it holds for each pair.
    """
    names = graph.model.observed
    for size in range(len(names) - 1):
        for x, y in _missing_edges(graph):
            for given in combinations([name for name in names if name not in (x, y)], size):
                if graph.separated([x], [y], given):
                    yield Independence((x,), (y,), given)


LISTINGS: dict[str, Callable[[Separation], Iterator[Independence]]] = {
    "local": _local,
    "pairwise": _pairwise,
    "minimal": _minimal,
    "all": _all,
}
