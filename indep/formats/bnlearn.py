"""bnlearn's model strings, such as [A][B][C|A:B]."""

import re

from indep.formats.edges import Drawing
from indep.formats.syntax import at_line
from indep.kernel.core.model import Model
from indep.text.graph_text import Graph
from indep.text.names import quote
from indep.text.syntax.source import point_at

# R prints a string as [1] "...", and people paste that whole.
_PRINTED = re.compile(r'\s*+(?:\[1\]\s*+)?"([^"]*)"\s*|(.*)', re.S)
_NODE = re.compile(r"\s*+\[([^][|:]*+)(?:\|([^][|]*+))?\]")


def read_bnlearn(text: str, symbolic: bool) -> Graph | Model:
    whole = _PRINTED.fullmatch(text.rstrip())
    position, end = whole.span(whole.lastindex or 0) if whole else (0, 0)
    line = 1 + text.count("\n", 0, position)
    drawing = Drawing()
    families = []
    while position < end:
        match = _NODE.match(text, position, end)
        if match is None:
            offset = len(text) - len(text[position:].lstrip())
            raise point_at(text, offset, "expected [node] or [node|parent:parent]")
        line += match[0].count("\n")
        child = match[1].strip()
        if child in drawing.graph.nodes:
            raise at_line(line, f"{quote(child)} has two brackets")
        drawing.add_node(child, line)
        if match[2] is not None:
            families.append(([parent.strip() for parent in match[2].split(":")], child, line))
        position = match.end()
    for parents, child, line in families:
        for parent in parents:
            if parent not in drawing.graph.nodes:
                raise at_line(line, f"the parent {quote(parent)} needs a bracket of its own")
        drawing.reserve(len(parents), line)
        drawing.join(parents, "->", [child], line)
    return drawing.finish()
