"""Graphs as text."""

from indep.text.graph_text import Graph
from indep.text.printing.notation import Math, joined, math, named, words


def printed_graph(graph: Graph) -> Math:
    """Graph text that reads back as the same nodes and edges."""
    kinds = [(" -> ", graph.arrows), (" -- ", graph.lines), (" <-> ", graph.bidirected)]
    kinds += tuple((f" {sign} ", {edge: None}) for edge, sign in graph.circled)
    shown = graph.hidden.union(name for _, edges in kinds for edge in edges for name in edge)
    parts = [math(named(a), sign, named(b)) for sign, edges in kinds for a, b in edges]
    parts += [named(name) for name in graph.nodes if name not in shown]
    for name in (name for name in graph.nodes if name in graph.hidden):
        size = graph.sizes.get(name)
        count = f", {size} {'state' if size == 1 else 'states'}" if size else ""
        parts.append(math(named(name), " ", words(f"[hidden{count}]")))
    return joined("; ", parts)


def write_graph(graph: Graph) -> str:
    return str(printed_graph(graph))
