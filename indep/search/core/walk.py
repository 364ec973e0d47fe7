"""The searches' one walk through a graph. It knows nothing of separation."""

from collections.abc import Callable, Container, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)


@dataclass(slots=True)
class Walk(Generic[Node]):
    nodes: list[Node]  # all that were reached, nearest first
    previous: dict[Node, Node]  # where each was first reached from, unless it is a start
    goal: Node | None  # the goal at which the walk ended, if it met one

    def path_to(self, node: Node) -> list[Node]:
        """A shortest path to a node that was reached, from one of the starts."""
        path = [node]
        while path[-1] in self.previous:
            path.append(self.previous[path[-1]])
        return path[::-1]


def walk(
    starts: Iterable[Node],
    neighbours: Callable[[Node], Iterable[Node]],
    *,
    avoiding: Iterable[Node] = (),
    goals: Container[Node] = (),
) -> Walk[Node]:
    """Breadth first, until it steps on a goal. It asks for each node's neighbours once, in turn."""
    nodes = list(starts)
    previous: dict[Node, Node] = {}
    seen = {*nodes, *avoiding}
    for node in nodes:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen.add(neighbour)
                nodes.append(neighbour)
                previous[neighbour] = node
                if neighbour in goals:
                    return Walk(nodes, previous, neighbour)
    return Walk(nodes, previous, None)
