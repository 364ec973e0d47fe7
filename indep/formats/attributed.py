"""GML and GraphML, through networkx's readers."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any
from xml.etree.ElementTree import SubElement, tostring

from indep.formats.edges import Drawing
from indep.formats.markup import Element, parse_xml
from indep.formats.syntax import at_line
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.models.marks import sign_of_shapes
from indep.models.sources import graph_from_networkx
from indep.models.states import refuse_repeats
from indep.text.graph_text import Graph
from indep.text.names import printable

_NAMESPACE = "{http://graphml.graphdrawing.org/xmlns}"
_CLASSES = {"pdag": "cpdag", "cpdag": "cpdag", "mpdag": "cpdag", "mag": "mag", "pag": "pag"}


def read_gml(text: str, symbolic: bool) -> Graph | Model:
    import networkx

    source = _read("GML", lambda: networkx.parse_gml(text, label=None))
    for _, _, marks in source.edges(data=True):
        drawn = marks.get("graphics")
        if isinstance(drawn, Mapping) and {"sourceArrow", "targetArrow"} & drawn.keys():  # yEd
            shapes = (str(drawn.get(end, "none")) for end in ("sourceArrow", "targetArrow"))
            marks["edge_kind"] = sign_of_shapes(*shapes)
    return _named(source, ("label", "name"), source.is_directed())


def read_graphml(data: bytes, symbolic: bool) -> Graph | Model:
    import networkx

    root = parse_xml(data, "GRAPHML", "GraphML")
    body = root.one("GRAPH")
    if nested := [*body.raw.iterfind(".//{*}graph"), *body.raw.iterfind(".//{*}hyperedge")]:
        raise at_line(nested[0].line, "nested graphs and hyperedges are not modelled")
    if body.raw.get("edgedefault") not in ("directed", "undirected"):
        raise at_line(body.line, 'the graph needs edgedefault="directed" or "undirected"')
    _check_ends(body)
    directed = body.raw.get("edgedefault") == "directed"
    _state_arrowheads(root, body)
    _state_directions(root, body, directed)
    for element in root.raw.iter():
        if "}" not in element.tag:
            element.tag = _NAMESPACE + element.tag
    source = _read("GraphML", lambda: networkx.parse_graphml(tostring(root.raw, "unicode")))
    # networkx keeps each key's default apart from the nodes and edges that it is for.
    for kind, items in (("node", source.nodes(data=True)), ("edge", source.edges(data=True))):
        for *_, marks in items:
            marks.update(source.graph.get(f"{kind}_default", {}) | marks)
    generated = all(node.removeprefix("n").isdecimal() for node in source)
    return _named(source, ("name", "label") if generated else (), directed)


def _check_ends(body: Element) -> None:
    """networkx would make a node of a mistyped end, and one called None of a missing end."""
    nodes = {node.raw.get("id") for node in body.all("NODE")}
    if None in nodes:
        raise at_line(body.line, "a node of this graph has no id")
    for edge in body.all("EDGE"):
        if not {edge.raw.get("source"), edge.raw.get("target")} <= nodes:
            raise at_line(edge.line, "this edge's source and target must be declared nodes")


def _state_arrowheads(root: Element, body: Element) -> None:
    """yEd tells an edge's kind only by how it is drawn, which networkx does not read."""
    key = {"id": "arrowheads", "for": "edge", "attr.name": "edge_kind", "attr.type": "string"}
    SubElement(root.raw, "key", key)
    for edge in body.all("EDGE"):
        for arrows in edge.raw.findall(".//{*}Arrows"):
            shapes = (arrows.get(end, "none") for end in ("source", "target"))
            SubElement(edge.raw, "data", key="arrowheads").text = sign_of_shapes(*shapes)


def _state_directions(root: Element, body: Element, directed: bool) -> None:
    """networkx takes no mixed graph, and forgets which end of an undirected edge is the source."""
    key = {"id": "is directed", "for": "edge", "attr.name": "directed", "attr.type": "boolean"}
    SubElement(SubElement(root.raw, "key", key), "default").text = str(directed)
    body.raw.set("edgedefault", "directed")
    for edge in body.all("EDGE"):
        if "directed" in edge.raw.attrib:
            SubElement(edge.raw, "data", key="is directed").text = edge.raw.attrib.pop("directed")


def _read(format: str, reader: Callable[[], Any]) -> Any:
    import networkx

    # Its readers check little, so a faulty file may fail in any of these ways.
    faults = (networkx.NetworkXError, LookupError, ValueError, TypeError, AttributeError)
    try:
        with warnings.catch_warnings(action="ignore"):
            return reader()
    except (*faults, RecursionError) as error:
        raise InputError(f"malformed {format}: {printable(str(error)[:200])}") from None


def _named(source: Any, keys: tuple[str, ...], directed: bool) -> Graph | Model:
    import networkx

    nodes = source.nodes(data=True)
    names = {
        node: str(next((marks[key] for key in keys if marks.get(key)), node))
        for node, marks in nodes
    }
    refuse_repeats(names.values(), "the names of the nodes")
    drawing = Drawing()
    graph = drawing.graph = graph_from_networkx(networkx.relabel_nodes(source, names))
    graph.kind = _CLASSES.get(str(source.graph.get("graph_class")).lower())  # caugi states it
    if graph.kind is None and graph.circled:
        graph.kind = "pag"
    elif graph.kind is None and graph.mixed:
        graph.kind = "mag" if graph.bidirected else "cpdag"
    return drawing.finish(undirected=not directed)
