"""Where each node and edge goes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations

from indep.render.picture.layers import Layers
from indep.render.picture.scene import Edge
from indep.render.picture.shapes import RADIUS, Curve, Pill, clearest, trace
from indep.render.picture.stress import relaxed

_SLIDE = complex(900, 480)  # the room that a drawing should fit
_ROW_GAP = 40
_PART_GAP = 34
_EDGE_LENGTH = 80

Choices = list[list[complex]]  # control points for an edge, the plainest first


@dataclass(frozen=True)
class Layout:
    pills: dict[int, Pill]
    curves: dict[Edge, Curve]

    def corners(self) -> tuple[complex, complex]:
        points = [point for curve in self.curves.values() for point in trace(curve)]
        for pill in self.pills.values():
            points += [pill.centre + side * complex(pill.width / 2, RADIUS) for side in (-1, 1)]
        across, down = [p.real for p in points], [p.imag for p in points]
        return complex(min(across), min(down)), complex(max(across), max(down))


def lay_out(widths: Sequence[float], edges: Sequence[Edge]) -> tuple[Layout, complex]:
    """The connected parts side by side, with the top left corner at 0; and the size of it all."""
    whole, cursor, size = Layout({}, {}), 0j, 0j
    for members in sorted(_connected_parts(len(widths), edges), key=len, reverse=True):
        local = {node: index for index, node in enumerate(members)}
        original_edges = {
            replace(edge, first=local[edge.first], second=local[edge.second]): edge
            for edge in edges
            if edge.first in local
        }
        part = _connected([widths[node] for node in members], list(original_edges))
        low, high = part.corners()
        if cursor.real and (cursor + high - low).real > max(_SLIDE.real, size.real):
            cursor = complex(0, size.imag + _PART_GAP)
        shift = cursor - low
        for node, pill in part.pills.items():
            whole.pills[members[node]] = replace(pill, centre=pill.centre + shift)
        for edge, curve in part.curves.items():
            whole.curves[original_edges[edge]] = [point + shift for point in curve]
        far = high + shift
        size = complex(max(size.real, far.real), max(size.imag, far.imag))
        cursor = complex(far.real + _PART_GAP, cursor.imag)
    return whole, size


def _connected_parts(count: int, edges: Sequence[Edge]) -> list[list[int]]:
    part = list(range(count))
    for edge in edges:
        kept, merged = part[edge.first], part[edge.second]
        part = [kept if label == merged else label for label in part]
    return [[node for node in range(count) if part[node] == label] for label in dict.fromkeys(part)]


def _connected(widths: list[float], edges: list[Edge]) -> Layout:
    if not edges:
        return Layout({0: Pill(0j, widths[0])}, {})
    pairs = [(edge.first, edge.second) for edge in edges]
    arrows = [(edge.first, edge.second) for edge in edges if edge.sign == "->"]
    if not arrows:
        return _routed(_spaced(relaxed(len(widths), pairs), widths), edges, {})
    layers = Layers(len(widths), arrows, [pair for pair in pairs if pair not in arrows])
    down, across = _in_layers(layers, widths, False), _in_layers(layers, widths, True)
    # Arrows run down the page, unless they make one line or fit much better across it.
    in_line = all(sum(point < len(widths) for point in row) <= 1 for row in layers.rows)
    upright, level = _crowding(down[0]), _crowding(across[0])
    turned = (in_line and level <= 1.15) or upright > max(1.25 * level, 1)
    pills, lanes = across if turned else down
    return _routed(pills, edges, lanes)


def _crowding(pills: list[Pill]) -> float:
    low, high = Layout(dict(enumerate(pills)), {}).corners()
    return max((high - low).real / _SLIDE.real, (high - low).imag / _SLIDE.imag)


def _in_layers(
    layers: Layers, widths: list[float], level: bool
) -> tuple[list[Pill], dict[tuple[int, int], Choices]]:
    """Places with the arrows running down the page, or across it if `level`."""
    heights = [2.0 * RADIUS] * len(widths)
    breadths, depths = (heights, widths) if level else (widths, heights)
    places = layers.across(breadths, 16 if level else 28)
    thick = [max((depths[p] for p in row if p < len(widths)), default=0) for row in layers.rows]
    # Rows move apart where edges slant, so that those keep clear of the nodes they pass.
    slants = [
        max((abs(places[p] - places[q]) for p in row for q in layers.below[p]), default=0)
        for row in layers.rows
    ]
    gaps = [max(_ROW_GAP, min(slant / (2 if level else 4), 3 * _ROW_GAP)) for slant in slants]
    starts = [0, *accumulate(a + b for a, b in zip(thick, gaps, strict=True))]

    def at(point: int, side: float = 0, beyond: float = 0) -> complex:
        row = layers.level[point]
        depth = starts[row] + thick[row] / 2 + side * (thick[row] / 2 + beyond)
        return complex(depth, places[point]) if level else complex(places[point], depth)

    choices = {}
    for (first, second), lane in layers.lanes.items():
        onward = 1 if layers.level[first] < layers.level[second] else -1
        through = [at(point, side, 8) for point in lane for side in (-onward, onward)]
        leave, enter = at(first, onward, _ROW_GAP * 0.7), at(second, -onward, _ROW_GAP * 0.7)
        middle = [[at(lane[len(lane) // 2])], [at(point) for point in lane]] if lane else []
        ends = [[*through, enter], [leave, *through], [leave, *through, enter]]
        choices[first, second] = [[], *middle, through, *ends]
    share = 1 if level else 0.6
    return [Pill(at(node), width, share) for node, width in enumerate(widths)], choices


def _spaced(places: list[complex], widths: list[float]) -> list[Pill]:
    """Scale the places to the labels, and push apart any nodes that still touch."""
    stretch = _EDGE_LENGTH + 0.9 * (sum(widths) / len(widths) - 2 * RADIUS)
    centres = [complex(place.real * stretch, place.imag * _EDGE_LENGTH) for place in places]
    for _ in range(200):
        moved = False
        for a, b in combinations(range(len(centres)), 2):
            near = Pill(centres[a], widths[a]).spine(centres[b])
            apart = Pill(centres[b], widths[b]).spine(near) - near
            lack = 2 * RADIUS + 24 - abs(apart)
            if lack > 1:
                push = (apart / abs(apart) if apart else 1j) * lack * 0.6
                centres[a], centres[b], moved = centres[a] - push, centres[b] + push, True
        if not moved:
            break
    return list(map(Pill, centres, widths))


def _routed(pills: list[Pill], edges: list[Edge], lanes: dict[tuple[int, int], Choices]) -> Layout:
    middle = sum(pill.centre for pill in pills) / len(pills)
    curves = {}
    for edge in edges:
        first, second = pills[edge.first], pills[edge.second]
        choices = list(_bows(first.centre, second.centre, middle))
        if edge.sign == "->":
            choices = lanes[edge.first, edge.second]
        elif edge.sign == "--":
            choices = [[], *choices[:4]]
        curves[edge] = clearest(first, second, choices, pills)
    return Layout(dict(enumerate(pills)), curves)


def _bows(start: complex, end: complex, crowd: complex) -> Iterator[list[complex]]:
    """Ever wider arcs, first on the side away from the crowd, or else above."""
    halfway, normal = (start + end) / 2, (end - start) * 1j / abs(end - start)
    if ((halfway - crowd - 1j) / normal).real < 0:
        normal = -normal
    for height in (1, 1.6, 2.4, 3.5):
        for side in (1, -1):
            yield [halfway + side * normal * height * (30 + abs(end - start) / 6)]
