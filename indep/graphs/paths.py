"""The paths between two variables, and what blocks each."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from indep.graphs.structure import Structure
from indep.kernel.core.model import ancestors
from indep.text.names import listing, quote


@dataclass(frozen=True)
class Path:
    """A path, with the variables that block it: given non-colliders and unopened colliders."""

    nodes: tuple[str, ...]
    arrows: tuple[str, ...]
    colliders: tuple[str, ...]
    blockers: tuple[str, ...]

    @property
    def active(self) -> bool:
        return not self.blockers

    def __str__(self) -> str:
        steps = zip(self.arrows, self.nodes[1:], strict=True)
        text = quote(self.nodes[0]) + "".join(f" {arrow} {quote(name)}" for arrow, name in steps)
        if self.active:
            return f"{text}: active"
        closed = [name for name in self.blockers if name in self.colliders]
        given = [name for name in self.blockers if name not in self.colliders]
        reasons = [f"{listing(given)} (given)"] if given else []
        if closed:
            reasons.append(f"{listing(closed)} (collider, with nothing given at or below it)")
        return f"{text}: blocked by {' and '.join(reasons)}"


def _arrow(graph: Structure, first: str, second: str) -> str:
    if not graph.directed:
        return "--"
    return "->" if first in graph.parents[second] else "<-"


def describe(graph: Structure, nodes: Sequence[str], given: Collection[str]) -> Path:
    arrows = tuple(_arrow(graph, first, second) for first, second in pairwise(nodes))
    opened = ancestors(graph.parents, given)
    colliders, blockers = [], []
    for before, name, after in zip(arrows, nodes[1:], arrows[1:], strict=False):
        if (before, after) == ("->", "<-"):
            colliders.append(name)
            if name not in opened:
                blockers.append(name)
        elif name in given:
            blockers.append(name)
    return Path(tuple(nodes), arrows, tuple(colliders), tuple(blockers))


def paths(graph: Structure, x: str, y: str, given: Collection[str]) -> Iterator[Path]:
    """Each simple path, shortest first, with polynomial delay."""
    import networkx

    skeleton = networkx.Graph({name: list(near) for name, near in graph.neighbours.items()})
    if networkx.has_path(skeleton, x, y):
        for nodes in networkx.shortest_simple_paths(skeleton, x, y):
            yield describe(graph, nodes, given)
