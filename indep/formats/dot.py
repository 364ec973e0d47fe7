"""Graphviz DOT. An edge means what Graphviz would draw."""

import re
import warnings
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from indep.formats.edges import Drawing, signed_edges
from indep.formats.syntax import at_line, check_depth, parse
from indep.formats.writing import cannot_hold, require_graph
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.models.marks import has_meaning, is_hidden, sign_of
from indep.text.graph_text import Graph

Attributes = dict[str, str]

_WORDS = {"BARE": "a name (in double quotes if it holds other signs)", "EDGEOP": "an edge"}


@dataclass
class _Subgraph:
    """The members, the defaults set inside, and the named subgraphs, which can be reopened."""

    members: dict[str, None] = field(default_factory=dict)
    defaults: dict[str, Attributes] = field(default_factory=lambda: {"node": {}, "edge": {}})
    children: dict[str, "_Subgraph"] = field(default_factory=dict)


class _Reader:
    """Gathers nodes and edges with their attributes, which later statements may change."""

    def __init__(self, directed: bool, strict: bool) -> None:
        self.directed, self.strict = directed, strict
        self.drawing = Drawing()
        self.nodes: dict[str, Attributes] = {}
        self.edges: dict[object, tuple[str, str, Attributes, int]] = {}

    def block(self, block: list[Any], scopes: list[_Subgraph]) -> None:
        check_depth(len(scopes), block[1].line)
        for kind, *parts in block[2:]:
            if kind == "chain":
                self.chain(parts[:-1], _attributes(parts[-1]), scopes)
            elif kind == "defaults" and parts[0].lower() != "graph":
                scopes[-1].defaults[parts[0].lower()].update(_attributes(parts[1]))

    def chain(self, parts: list[Any], attributes: Attributes, scopes: list[_Subgraph]) -> None:
        ends = [self.end(part, scopes) for part in parts[::2]]
        if len(parts) == 1 and parts[0][0] == "nodes":
            for name in ends[0]:
                self.nodes[name].update(attributes)
        for sign, (before, after) in zip(parts[1::2], pairwise(ends), strict=True):
            if (sign == "->") != self.directed:
                kind, wanted = ("digraph", "->") if self.directed else ("graph", "--")
                raise at_line(sign.line, f"the edges of a {kind} are written {wanted}, not {sign}")
            self.drawing.reserve(len(before) * len(after), sign.line)
            shared = _defaults(scopes, "edge") | attributes
            for pair in ((tail, head) for tail in before for head in after):
                key = object()  # each edge is a new one, unless the graph is strict
                if self.strict:
                    key = pair if self.directed else frozenset(pair)
                if key in self.edges:  # a strict graph restyles the edge that it already has
                    tail, head, earlier, line = self.edges[key]
                    self.edges[key] = tail, head, earlier | attributes, line
                else:
                    self.edges[key] = *pair, shared, sign.line

    def end(self, part: list[Any], scopes: list[_Subgraph]) -> dict[str, None]:
        if part[0] == "subgraph":
            _, label, block = part
            inner = _Subgraph()
            if label is not None:
                inner = scopes[-1].children.setdefault(_text(label), inner)
            self.block(block, [*scopes, inner])
            return inner.members
        names: dict[str, None] = {}
        for _, identifier, *_port in part[1:]:
            name = _text(identifier)
            if name not in self.nodes:
                self.drawing.add_node(name, identifier[1].line)
                self.nodes[name] = _defaults(scopes, "node")
            names[name] = None
        for scope in scopes[1:]:
            scope.members.update(names)
        return names


def read_dot(text: str, symbolic: bool) -> Graph | Model:
    strict, kind, _, block = parse(text, "dot", _WORDS)
    reader = _Reader(kind.lower() == "digraph", strict is not None)
    reader.block(block, [_Subgraph()])
    invisible = []
    for tail, head, attributes, line in reader.edges.values():
        if "invis" in attributes.get("style", ""):
            invisible.append(line)
        else:
            reader.drawing.join([tail], _sign(attributes, reader.directed, line), [head], line)
    if invisible:
        cause = f"line {invisible[0]}: invisible edges ({len(invisible):,}) were taken for layout"
        warnings.warn(f"{cause}, and left out of the graph", stacklevel=2)
    for name, marks in reader.nodes.items():
        if is_hidden(marks):
            reader.drawing.graph.hidden.add(name)
    return reader.drawing.finish(undirected=not reader.directed)


def _sign(attributes: Attributes, directed: bool, line: int) -> str:
    try:
        return sign_of(attributes, directed)
    except InputError as error:
        raise at_line(line, error) from None


def _defaults(scopes: list[_Subgraph], kind: str) -> Attributes:
    return {key: value for scope in scopes for key, value in scope.defaults[kind].items()}


def _attributes(node: list[Any] | None) -> Attributes:
    """Those that can change the graph: carrying them all would make subgraphs costly."""
    pairs = ((_text(key).lower(), value) for _, key, value in (node or ())[1:])
    return {key: _text(value).lower() for key, value in pairs if has_meaning(key)}


def _text(identifier: list[Any]) -> str:
    first = identifier[1]
    if first.type == "HTML":
        return str(first[1:-1])
    if first.type != "QUOTED":
        return str(first)
    escapes = {'\\"': '"', "\\\n": ""}
    pieces = (token[1:-1] for token in identifier[1:])
    return "".join(re.sub(r"(?s)\\.", lambda m: escapes.get(m[0], m[0]), p) for p in pieces)


def write_dot(model: Model) -> str:
    graph = require_graph(model, "DOT")
    lines = ["digraph {" if model.directed else "graph {"]
    for name in graph.nodes:
        marks = ["hidden=true", "style=dashed"] if name in graph.hidden else []
        if "\\" in name or "&" in name:  # Graphviz would expand these in the default label
            label = name.replace("\\", "\\\\").replace("&", "&amp;")
            marks.append(f"label={_spell(label)}")
        lines.append(f"  {_spell(name)}" + (f" [{', '.join(marks)}];" if marks else ";"))
    for first, sign, second in signed_edges(graph):
        style = " [dir=both, style=dashed]" if sign == "<->" else ""
        lines.append(f"  {_spell(first)} {sign[-2:]} {_spell(second)}{style};")
    return "\n".join([*lines, "}\n"])


def _spell(name: str) -> str:
    """DOT cannot escape a backslash, so a lone one before a quotation mark has no spelling."""
    if not name or not name.isprintable() or '\\"' in (name + '"').replace("\\\\", ""):
        raise cannot_hold("DOT", name)
    return '"' + name.replace('"', '\\"') + '"'
