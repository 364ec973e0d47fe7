"""The geometry of nodes and edges."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import combining, east_asian_width

RADIUS = 17
FONT_SIZE = 14

_CLEARANCE = 7
_MOST_TO_SMOOTH = 16

Curve = list[complex]  # its two ends, and between them the control points of a quadratic spline


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous estimate, since the viewer chooses the font."""

    def ems(character: str) -> float:
        if combining(character):
            return 0
        if east_asian_width(character) in "WF" or character in "MWmw@%…":
            return 1
        if character in "Iijlft.,:;'| ":
            return 0.32
        return 0.72 if character.isupper() else 0.58

    return size * sum(map(ems, text))


@dataclass(frozen=True)
class Pill:
    """The points within RADIUS of a level line, its spine. A short name gets a circle."""

    centre: complex
    width: float
    aim: float = 0.6  # the share of the spine that edges point at

    def spine(self, point: complex, share: float = 1) -> complex:
        """The nearest point of the spine, or of that share of it."""
        reach = (self.width / 2 - RADIUS) * share
        return self.centre + max(-reach, min(reach, (point - self.centre).real * share))

    def distance(self, point: complex) -> float:
        return abs(point - self.spine(point)) - RADIUS

    def rim(self, towards: complex, margin: float) -> complex:
        """Where a line from the pill to that point leaves it."""
        inside, outside = self.spine(towards, self.aim), towards
        for _ in range(14):
            middle = (inside + outside) / 2
            if self.distance(middle) < margin:
                inside = middle
            else:
                outside = middle
        return outside


def arcs(curve: Curve) -> Iterator[tuple[complex, complex, complex]]:
    """The start, control point and end of each quadratic piece."""
    start, *controls, end = curve
    controls = controls or [(start + end) / 2]
    joints = [start, *((a + b) / 2 for a, b in pairwise(controls)), end]
    return zip(joints, controls, joints[1:], strict=False)


def trace(curve: Curve) -> Iterator[complex]:
    """Points along a curve, too close for a node to slip between."""
    for start, control, end in arcs(curve):
        steps = 2 + int((abs(control - start) + abs(end - control)) / 12)
        for t in (step / steps for step in range(steps + 1)):
            yield (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end


def clearest(
    first: Pill, second: Pill, choices: Iterable[Sequence[complex]], pills: Sequence[Pill]
) -> Curve:
    """The first choice of control points that touches no other node, or else the best."""
    others = [pill for pill in pills if pill not in (first, second)]
    tried = []
    for controls in choices:
        curve = _between(first, second, controls)
        if touched := _contact(curve, others):
            tried.append((touched, curve))
            continue
        # Each control point that is not needed would be a wiggle.
        for point in controls if 2 < len(controls) <= _MOST_TO_SMOOTH else ():
            plainer = _between(first, second, [p for p in curve[1:-1] if p != point])
            curve = curve if _contact(plainer, others) else plainer
        return curve
    return min(tried, key=lambda attempt: attempt[0])[1]


def _between(first: Pill, second: Pill, controls: Sequence[complex]) -> Curve:
    after = controls[0] if controls else second.spine(first.centre, second.aim)
    before = controls[-1] if controls else first.spine(second.centre, first.aim)
    return [first.rim(after, 1), *controls, second.rim(before, 1)]


def _contact(curve: Curve, pills: Sequence[Pill]) -> float:
    points = list(trace(curve))
    top, bottom = min(p.imag for p in points), max(p.imag for p in points)
    return sum(
        max(0, _CLEARANCE - pill.distance(point))
        for pill in pills
        if top - 2 * RADIUS < pill.centre.imag < bottom + 2 * RADIUS
        for point in points
        if abs(point - pill.centre) < pill.width
    )
