"""Places for a graph without arrows, so that distances on the page follow those in the graph."""

from cmath import phase, rect
from collections.abc import Sequence
from itertools import combinations
from random import Random

_ROUNDS = 60


def relaxed(count: int, edges: Sequence[tuple[int, int]]) -> list[complex]:
    """Places for a connected graph, with edges about 1 long and mostly level or upright."""
    pairs = _distances(count, edges)
    end, _, longest = max(pairs, key=lambda pair: pair[2])
    if longest == count - 1:  # a chain, which descent would leave slightly bent
        along = {a + b - end: distance for a, b, distance in pairs if end in (a, b)}
        return [complex(along.get(node, 0)) for node in range(count)]

    def stress(places: list[complex]) -> float:
        return round(sum((abs(places[a] - places[b]) / d - 1) ** 2 for a, b, d in pairs), 2)

    places = min((_descend(count, list(pairs), Random(seed)) for seed in range(3)), key=stress)
    # Fourth powers make the four sides of a square agree on how it is tilted.
    tilt = sum((places[a] - places[b]) ** 4 for a, b in edges)
    if abs(tilt) < 0.2 * len(edges):
        tilt = (places[edges[0][0]] - places[edges[0][1]]) ** 4
    places = [place * rect(1, -phase(tilt) / 4) for place in places]
    if _extent([p.imag for p in places]) > 1.1 * _extent([p.real for p in places]):
        places = [place * 1j for place in places]
    # The first variable goes to the top left, where reading starts.
    first = places[0] - sum(places) / count
    across, down = (-1 if part > 0 else 1 for part in (first.real, first.imag))
    columns = _lined_up([place.real * across for place in places])
    return list(map(complex, columns, _lined_up([place.imag * down for place in places])))


def _lined_up(values: list[float]) -> list[float]:
    """Nearly equal values made equal, so that a grid is drawn as one."""
    groups: list[list[float]] = []
    for value in sorted(values):
        if not groups or value - groups[-1][0] > 0.2:
            groups.append([])
        groups[-1].append(value)
    middle = {value: sum(group) / len(group) for group in groups for value in group}
    return [middle[value] for value in values]


def _extent(values: list[float]) -> float:
    return max(values) - min(values)


def _distances(count: int, edges: Sequence[tuple[int, int]]) -> list[tuple[int, int, int]]:
    far = [[0 if a == b else count for b in range(count)] for a in range(count)]
    for a, b in edges:
        far[a][b] = far[b][a] = 1
    for via in range(count):
        far = [[min(d, row[via] + e) for d, e in zip(row, far[via], strict=True)] for row in far]
    return [(a, b, far[a][b]) for a, b in combinations(range(count), 2)]


def _descend(count: int, pairs: list[tuple[int, int, int]], random: Random) -> list[complex]:
    """Stochastic gradient descent on the stress: each pair in turn moves towards its distance."""
    places = [complex(random.random(), random.random()) for _ in range(count)]
    longest = max(distance for _, _, distance in pairs)
    for done in range(_ROUNDS):
        rate = longest**2 * (0.02 / longest**2) ** (done / (_ROUNDS - 1))
        random.shuffle(pairs)
        for a, b, distance in pairs:
            apart = places[a] - places[b] or 1e-6
            move = apart * (1 - distance / abs(apart)) * min(1, rate / distance**2) / 2
            places[a] -= move
            places[b] += move
    return places
