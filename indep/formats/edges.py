"""What the readers of graph-only formats share."""

from collections.abc import Collection

from indep.formats.syntax import at_line
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model
from indep.text.graph_text import Graph

MAX_EDGES = 2_000_000


class Drawing:
    """A graph being read, whose faults have lines."""

    def __init__(self) -> None:
        self.graph = Graph()
        self.edges = 0  # repeats count too, since they cost time

    def add_node(self, name: str, line: int) -> None:
        if not name:
            raise at_line(line, "a node has an empty name")
        self.graph.nodes[name] = None

    def reserve(self, count: int, line: int) -> None:
        self.edges += count
        if self.edges > MAX_EDGES:
            raise at_line(line, f"the graph has more than the limit of {MAX_EDGES:,} edges")

    def join(self, before: Collection[str], sign: str, after: Collection[str], line: int) -> None:
        try:
            for first in before:
                for second in after:
                    self.graph.add_edge(first, sign, second)
            if self.graph.kind is None:
                self.graph.check_unmixed()
        except InputError as error:
            raise at_line(line, error) from None

    def finish(self, undirected: bool = False) -> Graph | Model:
        """`undirected` settles the kind of a graph that has no edge to show it."""
        graph = self.graph
        if not graph.nodes:
            raise InputError("the graph has no nodes")
        graph.hidden.difference_update(graph.selected)  # what is selected on is given, seen or not
        if graph.selected and graph.kind is None:
            graph.kind = "graph"
        has_edges = graph.lines or graph.arrows or graph.bidirected or graph.circled
        if undirected and not (has_edges or graph.kind):
            states = {name: None if name in graph.hidden else ("0", "1") for name in graph.nodes}
            factors = tuple(Factor((name,)) for name in states)
            return Model("markov", states, factors, frozenset(graph.hidden))
        return graph


def signed_edges(graph: Graph) -> list[tuple[str, str, str]]:
    kinds = (("->", graph.arrows), ("--", graph.lines), ("<->", graph.bidirected))
    return [(first, sign, second) for sign, edges in kinds for first, second in edges]
