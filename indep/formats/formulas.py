"""ggdag's formulas: y ~ x + z gives y two parents, and x ~~ z is a bidirected edge."""

import re
from typing import Any

from indep.formats.edges import Drawing
from indep.formats.syntax import at_line, excerpt, parse
from indep.kernel.core.model import Model
from indep.text.graph_text import Graph
from indep.text.names import unknown_name

_WORDS = {"NAME": "a name in a formula such as y ~ x + z", "TILDE": "~"}
_WITHOUT_EFFECT = ("exposure", "outcome", "labels", "coords")


def read_formulas(text: str, symbolic: bool) -> Graph | Model:
    for line, content in enumerate(text.split("\n"), 1):
        if re.match(r"\s*[\w.]+\s*=~", content):
            raise at_line(line, "lavaan's =~ is not read; write x ~ f for each indicator x of f")
    items = [item for item in parse(text, "formulas", _WORDS) if isinstance(item, list)]
    drawing = Drawing()
    for _, left, tilde, *right in (item for item in items if item[0] == "formula"):
        drawing.reserve(len(right), tilde.line)
        sign = "<-" if tilde == "~" else "<->"
        drawing.join([_name(left)], sign, [*map(_name, right)], tilde.line)
    for _, key, value in (item for item in items if item[0] == "option"):
        if key == "latent":
            _hide(drawing.graph, value, key.line)
        elif key not in _WITHOUT_EFFECT:
            raise at_line(key.line, unknown_name("option", key, ("latent", *_WITHOUT_EFFECT)))
    return drawing.finish()


def _name(token: Any) -> str:
    if re.fullmatch(r"-.*|[\d.]+", token):
        raise at_line(token.line, f"{excerpt(token)} in a formula is not a variable; remove it")
    return str(token.strip("`"))


def _hide(graph: Graph, value: Any, line: int) -> None:
    for token in value[2:] if isinstance(value, list) and value[1] == "c" else [value]:
        if getattr(token, "type", None) != "STRING":
            raise at_line(line, 'latent takes names in quotation marks, as in c("u", "v")')
        if token[1:-1] not in graph.nodes:
            raise at_line(line, unknown_name("variable", token[1:-1], graph.nodes))
        graph.hidden.add(token[1:-1])
