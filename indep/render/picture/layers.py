"""Arrows that all run one way, by Sugiyama's method: layers, then an order, then places."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

Pair = tuple[int, int]

_LANE_GAP = 14
_EFFORT = 2500  # starting orders times points; a count, so that every machine draws alike


class Layers:
    """Nodes 0 to count - 1 in rows. An arrow has a further point in each row that it passes.

    `ties` are pairs that no arrow joins, but that should be near each other.
    """

    def __init__(self, count: int, arrows: Sequence[Pair], ties: Sequence[Pair]) -> None:
        self.count, self.ties = count, ties
        self.level = _levels(count, arrows, ties)
        self.lanes: dict[Pair, list[int]] = {}
        links: list[Pair] = []
        for arrow in arrows:
            top, bottom = sorted(arrow, key=self.level.__getitem__)
            passed = range(self.level[top] + 1, self.level[bottom])
            lane = list(range(len(self.level), len(self.level) + len(passed)))
            self.level += passed
            self.lanes[arrow] = lane if top == arrow[0] else lane[::-1]
            links += pairwise([top, *lane, bottom])
        self.above: list[list[int]] = [[] for _ in self.level]
        self.below: list[list[int]] = [[] for _ in self.level]
        for top, bottom in links:
            self.above[bottom].append(top)
            self.below[top].append(bottom)
        starts = range(max(1, min(24, _EFFORT // len(self.level))))
        self.rows = min((self._untangled(seed) for seed in starts), key=self._disorder)

    def _untangled(self, seed: int) -> list[list[int]]:
        """The best order of the rows that some sweeps up and down reach from one start."""
        rows: list[list[int]] = [[] for _ in range(max(self.level) + 1)]
        for point, level in enumerate(self.level):
            rows[level].append(point)
        if seed:  # the first start is the order that the user wrote
            shuffle = Random(seed).shuffle
            for row in rows:
                shuffle(row)
        place = _places(rows)
        orders = [[list(row) for row in rows]]
        for sweep in range(6):
            behind = self.below if sweep % 2 else self.above
            for row in reversed(rows) if sweep % 2 else rows:
                centres = {p: _mean([place[q] for q in behind[p]] or [place[p]]) for p in row}
                row.sort(key=centres.__getitem__)
                place |= _places([row])
            # Swaps that gain nothing let a long arrow work its way round an obstacle.
            for on_ties in (True, False, False):
                for row in reversed(rows) if sweep % 4 > 1 else rows:
                    self._swap_neighbours(row, place, on_ties)
            orders.append([list(row) for row in rows])
        return min(orders, key=self._disorder)

    def _swap_neighbours(self, row: list[int], place: dict[int, float], on_ties: bool) -> None:
        for index in range(len(row) - 1):
            left, right = row[index : index + 2]
            changes = [
                (place[a] > place[b]) - (place[a] < place[b])
                for near in (self.above, self.below)
                for a in near[left]
                for b in near[right]
            ]
            if sum(changes) > 0 or (on_ties and any(changes) and not sum(changes)):
                row[index : index + 2] = right, left
                place[left], place[right] = place[right], place[left]

    def _disorder(self, rows: list[list[int]]) -> tuple[int, float]:
        """Crossings first, and then how far apart the ties are and how much long arrows swerve."""
        place, crossings = _places(rows), 0
        for row in rows:
            ends: list[float] = []
            for point in row:
                targets = [place[other] for other in self.below[point]]
                crossings += sum(earlier > end for end in targets for earlier in ends)
                ends += targets
        lanes = [pair for lane in self.lanes.values() for pair in pairwise(lane)]
        return crossings, sum(abs(place[a] - place[b]) for a, b in [*self.ties, *lanes])

    def across(self, breadths: Sequence[float], apart: float) -> list[float]:
        """Each point's place along its row: near its neighbours, and clear of the others."""
        sizes = [*breadths, *[0.0] * (len(self.level) - self.count)]
        offsets = [[0.0] for _ in self.rows]
        for row, packed in zip(self.rows, offsets, strict=True):
            for left, right in pairwise(row):
                gap = apart if max(left, right) < self.count else _LANE_GAP
                packed.append(packed[-1] + (sizes[left] + sizes[right]) / 2 + gap)
        near = [above + below for above, below in zip(self.above, self.below, strict=True)]
        for point in range(self.count, len(sizes)):  # a long arrow pulls harder, to stay straight
            for other in (*self.above[point], *self.below[point]):
                near[point] += [other] * (5 if other >= self.count else 1)
                if other < self.count:
                    near[other].append(point)
        place = [0.0] * len(sizes)
        for _ in range(100):
            for row, packed in zip(self.rows, offsets, strict=True):
                wishes = [
                    (_mean([place[q] for q in near[p]] or [0.0]) - offset, len(near[p]) or 0.01)
                    for p, offset in zip(row, packed, strict=False)
                ]
                for point, offset, shift in zip(row, packed, _rising(wishes), strict=False):
                    place[point] = offset + shift
        return place


def _levels(count: int, arrows: Sequence[Pair], ties: Sequence[Pair]) -> list[int]:
    """Each child below its parents, with short arrows."""
    parents: list[list[int]] = [[] for _ in range(count)]
    children: list[list[int]] = [[] for _ in range(count)]
    order = _parents_first(count, arrows)
    for arrow in arrows:
        parent, child = sorted(arrow, key=order.index)
        parents[child].append(parent)
        children[parent].append(child)
    level = [0] * count
    for node in order:
        level[node] = max((level[parent] + 1 for parent in parents[node]), default=0)
    for node in reversed(order):
        if len(children[node]) > len(parents[node]):
            level[node] = min(level[child] for child in children[node]) - 1
    for node, other in [*ties, *(tie[::-1] for tie in ties)]:
        if not parents[node] and not children[node]:
            level[node] = level[other]
    return level


def _parents_first(count: int, arrows: Sequence[Pair]) -> list[int]:
    """Shortening a path can close a cycle, which a topological sort would refuse."""
    order: list[int] = []
    seen: set[int] = set()

    def visit(node: int) -> None:
        if node not in seen:
            seen.add(node)
            for parent in (first for first, second in arrows if second == node):
                visit(parent)
            order.append(node)

    for node in range(count):
        visit(node)
    return order


def _places(rows: list[list[int]]) -> dict[int, float]:
    return {point: index - len(row) / 2 for row in rows for index, point in enumerate(row)}


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _rising(wishes: Sequence[tuple[float, float]]) -> list[float]:
    """The rising sequence nearest to these weighted values, by pooling adjacent violators."""
    pools: list[tuple[float, float, int]] = []
    for value, weight in wishes:
        size = 1
        while pools and pools[-1][0] > value:
            other, other_weight, other_size = pools.pop()
            value = (value * weight + other * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        pools.append((value, weight, size))
    return [value for value, _, size in pools for _ in range(size)]
