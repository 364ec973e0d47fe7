"""The value of a claim with logarithms, or with states that stand as numbers. It ignores indep.

A logarithm is a fraction that is right to 60 places, and two sides that hold one are equal if they
agree to 40. The package compares them exactly and by other means, so the two check each other.
"""

from copy import copy
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from math import prod

from oracle.worlds import SIGNS, ZERO, World, nodes, slot

_DIGITS, _PLACES, TOLERANCE = Context(prec=80), 2**200, Fraction(1, 10**40)
_LN_2 = _DIGITS.ln(2)


@lru_cache(maxsize=50_000)
def _scaled_log(whole, natural):
    value = _DIGITS.ln(whole) if natural else _DIGITS.divide(_DIGITS.ln(whole), _LN_2)
    return int(_DIGITS.multiply(value, _PLACES))


def log(value, natural=False):
    above, below = (_scaled_log(part, natural) for part in (value.numerator, value.denominator))
    return Fraction(above - below, _PLACES)


def is_irrational(tree):
    return any(node["kind"] in ("logarithm", "information") for node in nodes(tree))


class RealWorld(World):
    """`numbers` has the value of each state, for the variables whose labels do not say it."""

    def __init__(self, world, nats=False, numbers=None):
        vars(self).update(vars(world))  # its marginals are computed once, for all who share them
        self.nats, self.numbers, self._entropies = nats, numbers or {}, {}

    def with_factors(self, factors):
        other = copy(self)
        vars(other).update(vars(World(self.states, factors)), _entropies={})
        return other

    def holds(self, claim):
        if claim["kind"] not in ("equation", "inequality") or not is_irrational(claim):
            return super().holds(claim)
        gaps = (left - right for _, left, right in self.sides(claim))
        allowed = SIGNS[claim.get("sign", "=")]
        return all((gap > TOLERANCE) - (gap < -TOLERANCE) in allowed for gap in gaps)

    def value(self, node, at):
        match type(node) is dict and node["kind"]:
            case "logarithm":
                argument = self.value(node["argument"], at)
                return log(argument, node["natural"]) if argument and argument > 0 else None
            case "information":
                x, y, z = (node[key] for key in "xyz")
                parts = ((1, x + z), (1, y + z), (-1, x + y + z), (-1, z))
                return sum(sign * self.entropy(tuple(sorted({*names}))) for sign, names in parts)
            case "numeric":
                return self.number(slot(node["slot"]), at)
        return super().value(node, at)

    def number(self, place, at):
        name, state = place[0], at[place]
        return self.numbers[name][state] if name in self.numbers else Fraction(state)

    def volume(self, states):
        """Of an outcome, which is some pairs of a variable and a state."""
        return 1

    def entropy(self, names):
        if names not in self._entropies:
            total, self._entropies[names] = self.margin(())[()], ZERO
            for cell, weight in self.margin(names).items():
                mass = Fraction(weight, total)
                density = mass / self.volume(zip(names, cell, strict=True))
                self._entropies[names] -= mass * log(density, self.nats)
        return self._entropies[names]

    def _product(self, node, at):
        """A zero makes up for an undefined factor only if it holds no logarithm."""
        divisors = [self.value(divisor, at) for divisor in node["divisors"]]
        if not all(divisors):
            return None
        factors = [self.value(factor, at) for factor in node["factors"]]
        if all(value is not None for value in factors):
            return prod(factors, start=Fraction(1)) / prod(divisors)
        pairs = zip(node["factors"], factors, strict=True)
        return ZERO if any(v == 0 and not is_irrational(f) for f, v in pairs) else None
