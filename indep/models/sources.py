"""A graph from text, from edge pairs or from networkx."""

import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from indep.kernel.core.errors import InputError
from indep.models.marks import is_hidden, sign_of, sign_of_marks
from indep.models.states import BINARY, StateChoices, read_names, read_states, refuse_repeats
from indep.text.graph_text import Graph, parse_graph
from indep.text.names import quote

_FILE_NAME = re.compile(
    r"[\w./\\:~-]+\.(?:bif|xmlbif|xml|net|xdsl|dne|uai|csv|dot|dagitty|json|txt|gz)"
)


def read_graph(source: Any, directed: bool, hidden: Any) -> Graph:
    if isinstance(source, Graph):
        graph = source
    elif isinstance(source, str):
        if _FILE_NAME.fullmatch(source):
            raise InputError("this is a file name, not a graph; read the file with load()")
        graph = parse_graph(source)
    elif hasattr(source, "is_directed") and hasattr(source, "edges"):
        graph = graph_from_networkx(source)
    elif isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        graph = _from_pairs(source, "->" if directed else "--")
    else:
        raise InputError(
            f"a graph is text such as 'A -> B', edge pairs or a networkx graph, "
            f"not {type(source).__name__}"
        )
    graph.check_unmixed()
    if not graph.nodes:
        raise InputError("the graph is empty; write it like A -> B -> C")
    if directed and graph.lines:
        raise InputError("this graph is undirected; make a MarkovNet of it")
    if not directed and (graph.arrows or graph.bidirected):
        raise InputError("this graph is directed; make a BayesNet of it")
    return replace(
        graph, hidden=graph.hidden.union(read_names(() if hidden is None else hidden, graph.nodes))
    )


def _from_pairs(pairs: Iterable[Any], sign: str) -> Graph:
    graph = Graph()
    nodes: set[tuple[bool, str]] = set()  # 1 and "1" are two nodes with one name
    for pair in sorted(pairs, key=str) if isinstance(pairs, set | frozenset) else pairs:
        ends = () if isinstance(pair, str) or not isinstance(pair, Iterable) else tuple(pair)
        if len(ends) != 2:
            raise InputError(f"an edge is a pair such as ('A', 'B'), not {pair!r}")
        nodes.update((isinstance(end, str), str(end)) for end in ends)
        graph.add_edge(str(ends[0]), sign, str(ends[1]))
    refuse_repeats(sorted(name for _, name in nodes), "the nodes, once they are written as text")
    return graph


def graph_from_networkx(source: Any) -> Graph:
    refuse_repeats(map(str, source.nodes), "the nodes, once they are written as text")
    graph = Graph(dict.fromkeys(map(str, source.nodes)))
    graph.hidden = {str(node) for node, marks in source.nodes(data=True) if is_hidden(marks)}
    graph.hidden |= graph.nodes.keys() & map(str, getattr(source, "latents", ()))  # pgmpy's
    for first, second, marks in source.edges(data=True):
        if "invis" in str(marks.get("style")):
            edge = f"the invisible edge between {quote(str(first))} and {quote(str(second))}"
            warnings.warn(f"{edge} was taken for layout, and left out", stacklevel=2)
        else:
            sign = _sign(first, second, marks, source.is_directed())
            graph.add_edge(str(first), sign, str(second))
    for first, second in source.graph.get("bidirected", ()):
        if not {str(first), str(second)} <= graph.nodes.keys():
            raise InputError(f"{quote(str(first))} <-> {quote(str(second))} names a missing node")
        graph.add_edge(str(first), "<->", str(second))
    return graph


def _sign(first: Any, second: Any, marks: Mapping[Any, Any], directed: bool) -> str:
    ends = marks.get("marks")  # of pgmpy's ancestral graphs
    if isinstance(ends, Mapping) and ends.keys() == {first, second}:
        return sign_of_marks(*(str(ends[end]).replace("o", "@") for end in (first, second)))
    sign = sign_of(marks, directed)
    if sign not in ("--", "<->", "@-@") and not directed:
        raise InputError(
            f"the edge between {quote(str(first))} and {quote(str(second))} has an arrowhead, but "
            "an undirected graph does not keep which end is which; use a directed graph"
        )
    return sign


def states_for(graph: Graph, choices: StateChoices | None) -> dict[str, tuple[str, ...] | None]:
    """Two states unless chosen otherwise; for a hidden variable, any number."""
    observed = [name for name in graph.nodes if name not in graph.hidden]
    chosen = read_states(choices, graph.nodes if isinstance(choices, Mapping) else observed)
    for name, states in read_states(graph.sizes, graph.nodes).items():
        if len(chosen.setdefault(name, states)) != len(states):
            raise InputError(f"states= and the graph give {quote(name)} two numbers of states")
    return {
        node: chosen.get(node, None if node in graph.hidden else BINARY) for node in graph.nodes
    }
