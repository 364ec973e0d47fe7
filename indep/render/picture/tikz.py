"""A graph as a TikZ picture, which needs only tikz and amsmath."""

from indep.kernel.core.errors import InputError
from indep.render.latex import name
from indep.render.picture.layout import lay_out
from indep.render.picture.scene import Edge, Sign
from indep.render.picture.shapes import RADIUS, arcs, text_width
from indep.text.graph_text import Graph

MOST_NODES, MOST_EDGES = 150, 400

_POINTS = 0.7  # to a unit of the layout, so that its type is LaTeX's 10 points
_PAGE = complex(340, 520)  # an article's text, in points
_STYLES = {"->": "->", "--": "-", "<->": "<->, dashed"}


def as_tikz(graph: Graph) -> str:
    """Edges join named nodes, so a node can be moved by hand."""
    place = {node: index for index, node in enumerate(graph.nodes)}
    kinds: dict[Sign, dict[tuple[str, str], None]]
    kinds = {"->": graph.arrows, "--": graph.lines, "<->": graph.bidirected}
    edges = [Edge(place[a], place[b], sign) for sign, pairs in kinds.items() for a, b in pairs]
    if len(place) > MOST_NODES or len(edges) > MOST_EDGES:
        limit = f"{MOST_NODES} variables and {MOST_EDGES} edges"
        raise InputError(f"a TikZ picture holds at most {limit}; save it as .dot")
    widths = [max(2.0 * RADIUS, text_width(node) + 18) for node in place]
    layout, size = lay_out(widths, edges)
    scale = min(1, _PAGE.real / _POINTS / size.real, _PAGE.imag / _POINTS / size.imag)
    lines = [
        rf"\begin{{tikzpicture}}[x={_POINTS}pt, y=-{_POINTS}pt, scale={scale:.3f},",
        "    transform shape, >=stealth,",
        r"    vertex/.style={draw, rounded corners=11pt, minimum size=23pt}]",
    ]
    for node, index in place.items():
        style = "vertex, dashed" if node in graph.hidden else "vertex"
        at = _point(layout.pills[index].centre)
        lines.append(rf"  \node[{style}] (v{index}) at {at} {{${name(node)}$}};")
    for edge in edges:
        curve, path = layout.curves[edge], "--"
        if len(curve) > 2:  # TikZ's curves are cubic
            path = " ".join(
                f".. controls {_point((start + 2 * pull) / 3)} and {_point((end + 2 * pull) / 3)} "
                f".. {_point(end)}"
                for start, pull, end in arcs(curve)
            ).rpartition(" ")[0]
        lines.append(rf"  \draw[{_STYLES[edge.sign]}] (v{edge.first}) {path} (v{edge.second});")
    return "\n".join([*lines, "\\end{tikzpicture}\n"])


def _point(point: complex) -> str:
    return f"({point.real:.1f},{point.imag:.1f})"
