"""Markov equivalence: where two graphs differ, and what all equivalent DAGs share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from indep.graphs.separation import Separation
from indep.graphs.separators import minimal_separators
from indep.graphs.structure import Structure
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence
from indep.text.graph_text import Graph
from indep.text.printing.graphs import write_graph


@dataclass(frozen=True)
class EssentialGraph:
    """The arrows on which all equivalent DAGs agree, and as lines the edges that can turn."""

    nodes: frozenset[str]
    arrows: frozenset[tuple[str, str]]
    lines: frozenset[frozenset[str]]

    def __str__(self) -> str:
        lines = sorted((min(line), max(line)) for line in self.lines)
        nodes, arrows = sorted(self.nodes), sorted(self.arrows)
        return write_graph(Graph(dict.fromkeys(nodes), dict.fromkeys(arrows), dict.fromkeys(lines)))


def essential_graph(graph: Structure) -> EssentialGraph:
    """Chickering's labelling, one child at a time, starting from its latest parent."""
    rank = {name: index for index, name in enumerate(graph.topological)}
    compelled: dict[str, set[str]] = {}
    for child in graph.topological:
        parents = compelled[child] = set(graph.parents[child])
        if parents:
            latest = max(parents, key=rank.__getitem__)
            if compelled[latest] <= parents and parents <= {latest, *graph.parents[latest]}:
                compelled[child] = compelled[latest]
    edges = [(parent, child) for child, parents in graph.parents.items() for parent in parents]
    return EssentialGraph(
        frozenset(rank),
        frozenset(edge for edge in edges if edge[0] in compelled[edge[1]]),
        frozenset(frozenset(edge) for edge in edges if edge[0] not in compelled[edge[1]]),
    )


def _suspect_pairs(graph: Structure, other: Structure) -> Iterator[tuple[str, str]]:
    """Pairs that `graph` leaves unjoined, and that `other` joins or that share a child."""
    joined = ((a, b) for a, near in other.neighbours.items() for b in near)
    married = (pair for parents in graph.parents.values() for pair in combinations(parents, 2))
    for pairs in (joined, married):
        yield from ((a, b) for a, b in pairs if b not in graph.neighbours[a])


def difference(first: Separation, second: Separation, budget: Budget) -> Independence | None:
    """A statement that only one of two graphs without hidden variables implies."""
    for graph, other in ((first, second), (second, first)):
        for x, y in _suspect_pairs(graph, other):
            budget.spend(10)
            shared = set(graph.children[x]).intersection(graph.children[y])
            if y in other.neighbours[x] or shared.difference(
                set(other.children[x]).intersection(other.children[y])
            ):
                given = graph.in_order(next(minimal_separators(graph, [x], [y])))
                if not other.separated([x], [y], given):
                    return Independence((x,), (y,), given)
    return None


def orient(neighbours: Mapping[str, set[str]], arrows: set[tuple[str, str]]) -> list[str] | None:
    """An order that directs the other edges with no cycle and no new immorality, if any does.

    Dor and Tarsi: take off a variable with no arrow out, whose undirected neighbours are joined
    to all its other neighbours.
    """
    near = {name: set(others) for name, others in neighbours.items()}
    order = []

    def can_be_last(name: str) -> bool:
        return all(
            (other, name) in arrows or near[name] - {other} <= near[other] for other in near[name]
        ) and not any((name, other) in arrows for other in near[name])

    while near:
        last = next(filter(can_be_last, reversed(near)), None)
        if last is None:
            return None
        order.append(last)
        for other in near.pop(last):
            near[other].remove(last)
    return order[::-1]
