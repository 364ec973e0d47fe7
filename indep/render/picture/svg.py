"""A scene as SVG.

The background is clear and the colours are fixed: nodes are opaque, and lines are mid tones that
show on white and on black. There are no styles or ids, which would leak into a notebook's page.
"""

import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from itertools import compress

from indep.render.blocks import columns
from indep.render.html import NO_MATHJAX, inert
from indep.render.picture.layout import lay_out
from indep.render.picture.scene import Edge, Node, Scene
from indep.render.picture.shapes import FONT_SIZE, RADIUS, Curve, Pill, arcs, text_width
from indep.text.names import printable

_INK, _PAPER, _SHADE, _GREY = "#1b1f24", "#ffffff", "#b4bcc6", "#787f89"
_BLUE, _PALE_BLUE, _ORANGE, _RED = "#2f7fe0", "#dcebff", "#e06c00", "#e5383b"

_MARGIN = 14
_LONGEST_LABEL = 30
_LEGEND_SIZE = 13
_LEGEND_LINE = 24
_NARROWEST_LEGEND = 380

_NODE_KEYS = {
    "asked about": Node("", asked=True),
    "given": Node("", given=True),
    "hidden": Node("", hidden=True),
    "given, so it blocks": Node("", given=True, blocks="given"),
    "unopened collider, so it blocks": Node("", blocks="collider"),
    "has more neighbours": Node("", cut_off=True),
}
_MARK_KEYS = {"active": "active path", "route": "opens a collider"}


def as_svg(scene: Scene) -> str:
    widths = [max(2.0 * RADIUS, text_width(_label(node)) + 18) for node in scene.nodes]
    layout, size = lay_out(widths, scene.edges)
    legend, room = _legend(scene, max(size.real, _NARROWEST_LEGEND))
    edges = sorted(scene.edges, key=lambda edge: bool(edge.mark))
    drawing = [_edge(edge, layout.curves[edge]) for edge in edges]
    ends = [curve[end] for curve in layout.curves.values() for end in (0, -1)]
    drawing += [_node(node, layout.pills[index], ends) for index, node in enumerate(scene.nodes)]
    inner = max(size.real, room.real)
    width = round(inner + 2 * _MARGIN)
    height = round(size.imag + 2 * _MARGIN + (room.imag + _MARGIN if room.imag else 0))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{NO_MATHJAX}" role="img" '
        f'aria-label="{escape(printable(scene.description))}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'style="max-width:100%;height:auto" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}">',
        f'<g transform="translate({_xy(complex((width - size.real) / 2, _MARGIN))})">',
        *drawing,
        "</g>",
        f'<g class="legend" font-size="{_LEGEND_SIZE}" fill="{_GREY}" '
        f'transform="translate({_xy(complex((width - room.real) / 2, size.imag + 2 * _MARGIN))})">',
        *legend,
        "</g>",
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def text_as_svg(text: str) -> str:
    """Lines in a font of fixed width, on paper."""
    lines = text.split("\n")
    width = round(0.61 * FONT_SIZE * max(map(columns, lines))) + 2 * _MARGIN
    height = 20 * len(lines) + 2 * _MARGIN
    rows = (_text(line, complex(_MARGIN, _MARGIN + 20 * n + 10)) for n, line in enumerate(lines))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" xml:space="preserve" fill="{_INK}" '
        f'font-family="monospace" font-size="{FONT_SIZE}">'
        f'<rect width="{width}" height="{height}" fill="{_PAPER}"/>{"".join(rows)}</svg>\n'
    )


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"


def _label(node: Node) -> str:
    label, half = printable(node.label), _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"


def _text(words: str, at: complex, attributes: str = "") -> str:
    markup = inert(words, "tspan")
    return f'<text x="{at.real:.1f}" y="{at.imag + 4.8:.1f}"{attributes}>{markup}</text>'


def _node(node: Node, pill: Pill, ends: Sequence[complex] = (), radius: float = RADIUS) -> str:
    centred = ' text-anchor="middle"'
    if node.gap:
        return _text(node.label, pill.centre, f'{centred} fill="{_GREY}" font-style="italic"')
    fill, colour = (_PALE_BLUE, _BLUE) if node.asked else (_PAPER, _GREY)
    if node.given:
        fill = _SHADE
    if node.blocks:
        colour = _RED
    hollow = node.hidden and fill == _PAPER  # dashes round a white node are lost on black
    fill, ink = ("none", _GREY) if hollow else (fill, _INK)
    outline = f'stroke="{colour}" stroke-width="{1.4 if colour == _GREY else 2.4}"'
    dashes = ' stroke-dasharray="4 3"' if node.hidden else ""

    def shape(centre: complex, paint: str) -> str:
        return (
            f'<rect x="{centre.real - pill.width / 2:.1f}" y="{centre.imag - radius:.1f}" '
            f'width="{pill.width:.1f}" height="{2 * radius}" rx="{radius}" {paint}/>'
        )

    parts = [shape(pill.centre, f'fill="{fill}" {outline}{dashes}')]
    if node.cut_off:
        parts.insert(0, shape(pill.centre + 3.5 + 3.5j, f'fill="{fill}" stroke="{_GREY}"'))
    if node.blocks:
        corners = [
            pill.centre + complex(side * (pill.width / 2 + radius * out), radius * down)
            for out, down in ((-0.2, -0.8), (-0.2, 0.8), (0.1, 0))
            for side in (1, -1)
        ]
        free = (corner for corner in corners if all(abs(corner - end) > 15 for end in ends))
        parts.append(_no_entry(next(free, corners[0]), 3 + radius / 4))
    if node.label:
        slant = ' font-style="italic"' if node.hidden else ""
        parts.append(_text(_label(node), pill.centre, f'{centred} fill="{ink}"{slant}'))
    if _label(node) != printable(node.label):
        parts.insert(0, f"<title>{inert(node.label, 'tspan')}</title>")
    roles = [role for role in ("asked", "given", "hidden", "blocks") if getattr(node, role)]
    return f'<g class="{" ".join(["node", *roles])}">{"".join(parts)}</g>'


def _no_entry(at: complex, radius: float) -> str:
    """A sign as well as a colour, for print and for colour-blind readers."""
    bar = f"M{_xy(at - radius * 0.6)} L{_xy(at + radius * 0.6)}"
    return (
        f'<circle cx="{at.real:.1f}" cy="{at.imag:.1f}" r="{radius}" fill="{_RED}"/>'
        f'<path d="{bar}" stroke="{_PAPER}" stroke-width="2.2"/>'
    )


def _edge(edge: Edge, curve: Curve) -> str:
    colour = _ORANGE if edge.mark else _GREY
    width = {"": 1.5, "active": 3.4, "route": 2.4}[edge.mark]
    curve, heads = list(curve), []
    length = 7 + 1.7 * width
    for end, before in {"->": [(-1, -2)], "<->": [(-1, -2), (0, 1)], "--": []}[edge.sign]:
        tip, along = curve[end], curve[end] - curve[before] or 1
        back = along / abs(along) * length
        corners = (tip, tip - back * (1 + 0.42j), tip - back * (1 - 0.42j))
        heads.append(f'<polygon points="{" ".join(map(_xy, corners))}" fill="{colour}"/>')
        curve[end] = tip - back * 0.9
    for end, before in compress([(0, 1), (-1, -2)], edge.circles):
        along = curve[end] - curve[before] or 1
        at, curve[end] = (curve[end] - along / abs(along) * back for back in (5, 9))
        ring = f'cx="{at.real:.1f}" cy="{at.imag:.1f}" r="4" fill="none" stroke="{colour}"'
        heads.append(f'<circle {ring} stroke-width="{width}"/>')
    pieces = " ".join(f"Q{_xy(control)} {_xy(end)}" for _, control, end in arcs(curve))
    path = f"M{_xy(curve[0])} {pieces}"
    line = f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"'
    if edge.mark == "route":
        line += ' stroke-dasharray="2.5 3"'
    elif edge.sign == "<->":
        line += ' stroke-dasharray="6 4"'
    return f'<g class="{f"edge {edge.mark}".strip()}">{line}/>{"".join(heads)}</g>'


def _keys(scene: Scene) -> Iterator[tuple[str, Node | Edge]]:
    """A key for each convention that this picture uses."""
    for words, key in _NODE_KEYS.items():
        wanted = {field: value for field, value in vars(key).items() if value}
        if key.given:
            wanted["blocks"] = key.blocks
        if any(wanted.items() <= vars(node).items() for node in scene.nodes):
            yield words, key
    for mark, words in _MARK_KEYS.items():
        if marked := [edge for edge in scene.edges if edge.mark == mark]:
            yield words, Edge(0, 0, "--", marked[0].mark)
    if any(edge.sign == "<->" for edge in scene.edges):
        yield "hidden common cause", Edge(0, 0, "<->")


def _legend(scene: Scene, width: float) -> tuple[list[str], complex]:
    """Keys in rows of at most that width, then the captions; and the room that they take."""
    parts, widest = [], 0.0
    at = complex(0, _LEGEND_LINE / 2)
    for words, key in _keys(scene):
        sample = 16
        if isinstance(key, Edge):
            sample = 38 if key.sign == "<->" else 24
        length = sample + 8 + text_width(words, _LEGEND_SIZE) * 0.92
        if at.real and at.real + length > width:
            at = complex(0, at.imag + _LEGEND_LINE)
        if isinstance(key, Node):
            parts.append(_node(key, Pill(at + sample / 2, sample), radius=sample / 2))
        else:
            parts.append(_edge(key, [at, at + sample]))
        parts.append(_text(words, at + sample + 8))
        widest = max(widest, at.real + length)
        at += length + 14
    bottom = at.imag + _LEGEND_LINE / 2 if parts else 0
    for caption in scene.captions:
        for line in textwrap.wrap(printable(caption), int(width / (_LEGEND_SIZE * 0.5))):
            parts.append(_text(line, complex(0, bottom + 10)))
            widest, bottom = max(widest, text_width(line, _LEGEND_SIZE) * 0.92), bottom + 19
    return parts, complex(widest, bottom)
