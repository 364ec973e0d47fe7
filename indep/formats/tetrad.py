"""The graph text of Tetrad and causal-learn."""

import re

from indep.formats.edges import Drawing
from indep.formats.syntax import at_line, excerpt
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.models.marks import CIRCLED, SIGNS
from indep.text.graph_text import Graph
from indep.text.names import unknown_name

_HEADING = re.compile(r"(graph [a-z ]+|[a-z ]+ triples[^:]*):(.*)", re.I)
# Behind an edge may stand its properties in a PAG, and its shares in a bootstrap.
_EDGE = re.compile(
    r"(?:\d+\.\s+)?(.+?)\s([<o-]-[>o-]|\.\.\.|-(?=\s\S++\s\[no edge))\s++(.+?)"
    r"(?P<properties>(?:\s(?:dd|nl|pd|pl))*+)(?:\s\[.*)?",
    re.I,
)
_NULL = ("...", "-")  # a pair that most samples of a bootstrap left unjoined


def read_tetrad(text: str, symbolic: bool) -> Graph | Model:
    drawing, section, seen = Drawing(), "", set[str]()
    for line, raw in enumerate(text.split("\n"), 1):
        content = " ".join(raw.split())
        if heading := _HEADING.fullmatch(content):
            section, content = heading[1].lower().strip(), heading[2].strip()
            if section in seen:
                raise at_line(line, f"{excerpt(heading[1])} stands twice; keep one graph a file")
            seen.add(section)
        if content and section == "graph nodes":
            _add_nodes(drawing, content, line)
        elif content and section == "graph edges":
            _add_edge(drawing, content, line)
        elif content and section.startswith("dotted"):
            raise at_line(line, "dotted triples belong to a cyclic graph, which is not modelled")
        elif content and section.startswith("ambiguous") and not _EDGE.fullmatch(content):
            raise at_line(
                line,
                f"the triple {excerpt(content)} may or may not be a collider, and independences "
                "differ with that; remove it from this list to read it as its edges show it",
            )
        elif _EDGE.fullmatch(content):
            raise at_line(line, 'this edge is not under the heading "Graph Edges:"')
    if not {"graph nodes", "graph edges"} <= seen:
        raise at_line(1, 'expected the headings "Graph Nodes:" and "Graph Edges:"')
    graph = drawing.graph  # the text does not name its class, so the edges must show it
    if graph.circled:
        graph.kind = "pag"
    elif graph.lines and graph.kind is None:
        graph.kind = "mag" if graph.bidirected else "cpdag"
    return drawing.finish()


def _add_nodes(drawing: Drawing, content: str, line: int) -> None:
    separator = next((mark for mark in ";," if mark in content), None)
    for written in filter(None, map(str.strip, content.split(separator))):
        name = _unbracketed(written)
        drawing.add_node(name, line)
        if name != written and written.startswith("("):
            drawing.graph.hidden.add(name)
        elif name != written:
            drawing.graph.selected[name] = None


def _unbracketed(name: str) -> str:
    """Tetrad writes a latent variable in round brackets, and a selected one in square ones."""
    return name[1:-1] if name[0] + name[-1] in ("()", "[]") else name


def _add_edge(drawing: Drawing, content: str, line: int) -> None:
    edge = _EDGE.fullmatch(content)
    if edge is None:
        raise at_line(line, f"expected an edge such as 1. A --> B, not {excerpt(content)}")
    first, second = _unbracketed(edge[1]), _unbracketed(edge[3])
    for name in (first, second):
        if name not in drawing.graph.nodes:
            raise at_line(line, unknown_name("node", name, drawing.graph.nodes))
    if edge[2] in _NULL:
        return
    sign, graph = edge[2].lower().replace("o", "@"), drawing.graph
    if edge["properties"] and not graph.hidden:  # only a PAG's edges have them
        graph.kind = "pag"
    sign = SIGNS.get(sign, sign)
    if sign not in SIGNS and sign not in CIRCLED:
        raise at_line(line, f"{excerpt(edge[2])} is no kind of edge")
    drawing.reserve(1, line)
    try:
        graph.add_edge(first, sign, second)
    except InputError as error:
        raise at_line(line, error) from None
