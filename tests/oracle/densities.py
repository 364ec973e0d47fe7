"""Densities that are step functions, and their exact integrals. It ignores indep.

Each state of a continuous variable is an interval. These differ in length, so a density may be far
above 1 and an entropy below 0. Unlike a polynomial, a step function stays one under division and
logarithms, so every integral that the language can write is exact.
"""

from fractions import Fraction
from itertools import product
from math import prod

from oracle.logarithms import RealWorld
from oracle.worlds import ZERO, World, free, nodes, slot

LENGTHS = [Fraction(text) for text in ("1/16", "1/5", "1/3", "1/2", "1", "3")]
NUMBERS = [Fraction(text) for text in ("-3", "-1", "-1/2", "0", "1/3", "1", "2", "5")]
# Weighted points of the unit interval, by the highest degree that they integrate exactly: the
# midpoint, Milne's rule, and the open rule of Newton and Cotes on five points.
_RULES = {
    1: [(Fraction(1, 2), 1)],
    3: [(Fraction(k, 4), Fraction(weight, 3)) for k, weight in enumerate((2, -1, 2), 1)],
    5: [(Fraction(k, 6), Fraction(w, 20)) for k, w in enumerate((11, -14, 26, -14, 11), 1)],
}
_ANY_POINT = Fraction(37, 101)  # of an interval, for a free variable that stands as a number


class NoExactIntegralError(Exception):
    """The integrand is no polynomial of low degree in the variable itself."""


def _degree(node, place):
    numbers = (slot(part["slot"]) for part in nodes(node) if part["kind"] == "numeric")
    if place not in numbers or place not in free(node):
        return 0
    match node["kind"]:
        case "numeric":
            return 1
        case "sum" | "integral":
            return _degree(node["body"], place)
        case "addition":
            return max(_degree(term, place) for _, term in node["terms"])
        case "product" if not any(_degree(divisor, place) for divisor in node["divisors"]):
            return sum(_degree(factor, place) for factor in node["factors"])
    raise NoExactIntegralError


class StepDensity(RealWorld):
    """`intervals` has the start and the length of each state of each continuous variable."""

    def __init__(self, world, intervals, nats=False, numbers=None):
        super().__init__(world, nats, numbers)
        self.intervals, self._known, self._rules = intervals, {}, {}

    def with_factors(self, factors):
        """They give the density, and so each outcome has its volume as a further factor."""
        lengths = [
            ([name], {(state,): length for state, (_, length) in intervals.items()})
            for name, intervals in self.intervals.items()
        ]
        return super().with_factors(factors + lengths)

    def volume(self, states):
        return prod(self.intervals[name][s][1] for name, s in states if name in self.intervals)

    def chance(self, events, given=(), do=()):
        mass = super().chance(events, given, do)
        return mass and mass / self.volume(set(events) - set(given))

    def number(self, place, at):
        if place[0] not in self.intervals:
            return super().number(place, at)
        start, length = self.intervals[place[0]][at[place]]
        return start + length * at.get(("point", place), _ANY_POINT)

    def value(self, node, at):
        if type(node) is str or node["kind"] not in ("sum", "integral") or "only" in node:
            return super().value(node, at)
        places, points, total = list(map(slot, node["names"])), self._points(node), ZERO
        for cell in self.cells(places):
            volume = self.volume((name, state) for (name, _), state in cell.items())
            for point, weight in points:
                if (value := self.value(node["body"], at | cell | point)) is None:
                    return None
                total += volume * weight * value
        return total

    def _points(self, node):
        """Where in a box the integrand is taken, and with what weights."""
        if self._rules.get(id(node), [None])[0] is not node:
            axes = []
            for place in (p for p in map(slot, node["names"]) if p[0] in self.intervals):
                if (rule := _RULES.get(_degree(node["body"], place) | 1)) is None:
                    raise NoExactIntegralError
                axes.append([(("point", place), point, weight) for point, weight in rule])
            points = [
                ({key: point for key, point, _ in chosen}, prod(weight for *_, weight in chosen))
                for chosen in product(*axes)
            ]
            self._rules[id(node)] = node, points
        return self._rules[id(node)][1]


def _mirrored(world, name):
    """The state 1 is split in two, to be numbered 1 and -1. So the variable is uncorrelated with
    all others, and yet as dependent on them as it was.
    """
    factors = [([name], {("0",): 2, ("1",): 1, ("2",): 1})]
    for scope, rows in world.factors:
        ones = (cell for cell in rows if name in scope and cell[scope.index(name)] == "1")
        twins = {
            tuple("2" if other == name else s for other, s in zip(scope, cell, strict=True)): rows[
                cell
            ]
            for cell in ones
        }
        factors.append((scope, rows | twins))
    return World(world.states | {name: ["0", "1", "2"]}, factors, None, world.parameters)


def with_random_reals(rng, world, continuous, nats, numeric):
    """With intervals for the `continuous`, and numbers for the states of the `numeric`."""
    binary = [name for name in numeric if world.states[name] == ["0", "1"]]
    mirrored = rng.choice(binary) if binary and rng.random() < 0.3 else None
    world = _mirrored(world, mirrored) if mirrored else world
    numbers = {
        name: dict(zip(labels, rng.sample(NUMBERS, len(labels)), strict=True))
        for name, labels in world.states.items()
        if name in numeric
    }
    intervals = {}
    for name in (name for name in continuous if name in world.states):
        start, lengths = rng.choice(NUMBERS), LENGTHS[: rng.choice((2, 6, 6))]
        for state in world.states[name]:
            length = rng.choice(lengths)
            intervals.setdefault(name, {})[state] = start, length
            start += length + rng.choice((0, 0, 1))
    if mirrored:
        numbers[mirrored] = {"0": Fraction(0), "1": Fraction(1), "2": Fraction(-1)}
    if mirrored in intervals:
        half = Fraction(1, 2)
        intervals[mirrored] = {
            s: (middle - half / 2, half) for s, middle in numbers[mirrored].items()
        }
    if not intervals:
        return RealWorld(world, nats, numbers)
    return StepDensity(world, intervals, nats, numbers)


def on_boxes(world, widths, continuous, nats, numeric):
    """A saved counterexample, or None if its states are no distinct numbers or boxes."""
    continuous = [name for name in continuous if name in world.states]
    try:
        numbers = {n: [*map(Fraction, world.states[n])] for n in (*continuous, *numeric)}
    except ValueError:
        return None
    if any(len(set(values)) < len(values) for values in numbers.values()):
        return None
    intervals = {}
    for name in continuous:
        width, starts = Fraction(widths.get(name, 1)), numbers[name]
        if width <= 0 or any(start.denominator != 1 for start in starts):
            return None
        boxes = ((start * width, width) for start in starts)
        intervals[name] = dict(zip(world.states[name], boxes, strict=True))
    return StepDensity(world, intervals, nats) if intervals else RealWorld(world, nats)
