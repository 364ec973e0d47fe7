"""Random formulas, and their values by sympy's integration. Nothing here uses the package.

x, y and z are continuous, and c has two states. A formula is a tuple:
("p", events, given), ("*", a, b), ("/", a, b), ("+", a, b), ("over", name, a) or ("log", a).
"""

from fractions import Fraction
from functools import cache
from itertools import product
from math import log2, prod

import sympy

REAL, NAMES = "xyz", "xyzc"
SYMBOLS = dict(zip(REAL, sympy.symbols("x y z"), strict=True))
# Each graph is its tables, child first.
GRAPHS = {
    "": ["x", "yx", "zxy", "cxyz"],
    "model c -> x -> y -> z": ["c", "xc", "yx", "zy"],
    "model x <- z -> y; c -> z": ["c", "zc", "xz", "yz"],
    "model x -> z <- y; z -> c": ["x", "y", "zxy", "cz"],
}


def text(formula):
    match formula:
        case ("p", events, given):
            return f"p({', '.join(events)}{' | ' if given else ''}{', '.join(given)})"
        case ("over", name, body):
            return rf"(\sum_c {text(body)})" if name == "c" else rf"(\int {text(body)} d{name})"
        case ("log", body):
            return rf"\log({text(body)})"
        case (sign, first, second):
            return f"({text(first)} {sign} {text(second)})"


def rewritten(formula, rng, depth):
    """By the sum and product rules, with a slip or an independence now and then."""
    if formula[0] != "p":
        return tuple(rewritten(p, rng, depth) if type(p) is tuple else p for p in formula)
    _, events, given = formula
    others, move = [name for name in NAMES if name not in events + given], rng.random()
    if depth == 0:
        return formula
    if move < 0.2 and given:
        return "p", events, given.replace(rng.choice(given), "")
    if move < 0.55 and others:
        new = rng.choice(others)
        step = "over", new, ("*", ("p", events, given + new), ("p", new, given))
    elif move < 0.7 and given:
        step = "/", ("p", events + given[0], given[1:]), ("p", given[0], given[1:])
    elif len(events) > 1:
        step = "*", ("p", events[0], events[1:] + given), ("p", events[1:], given)
    else:
        return formula
    return rewritten(step, rng, depth - 1)


def random_claim(rng):
    names = "".join(rng.sample(NAMES, rng.randint(1, 3)))
    cut = rng.randint(1, len(names))
    left = "p", names[:cut], names[cut:]
    kind = rng.random()
    if kind < 0.2 and cut > 1:
        return left, "<=", ("p", names[1:cut], names[cut:])
    right = rewritten(left, rng, 2)
    if kind < 0.45:
        parts = right[1:] if right[0] == "*" else ()
        logs = ("+", *(("log", part) for part in parts)) if parts else ("log", right)
        return ("log", left), "=", logs
    return left, "=", right


class Polynomials:
    """A density on the unit box. With `has_zero`, the state 1 of c never occurs."""

    def __init__(self, tables, rng, has_zero=False):
        self.joint = [sympy.Integer(1)] * 2
        for child, *parents in tables:
            weights = [sympy.Rational(rng.randint(1, 4), 5 * (1 + len(parents))) for _ in "0123"]
            for state in (0, 1):
                values = (SYMBOLS.get(parent, state) for parent in parents)
                level = sum(map(prod, zip(weights, values, strict=False))) + weights[3] / 2
                if child != "c":
                    self.joint[state] *= 1 + level * (2 * SYMBOLS[child] - 1)
                else:
                    level = 0 if has_zero else level
                    self.joint[state] *= level if state else 1 - level
        self.marginal = cache(self.marginal)

    def marginal(self, names, state):
        total = sympy.Poly(
            self.joint[state] if "c" in names else sum(self.joint), *SYMBOLS.values()
        )
        for name in set(REAL) - set(names):
            total = sympy.Poly(_integral(total, SYMBOLS[name]), *SYMBOLS.values())
        return total.as_expr()

    def value(self, formula, at):
        """None where it is undefined. NotImplementedError if an integrand is no polynomial."""
        match formula:
            case ("p", events, given):
                point = {SYMBOLS[name]: at[name] for name in REAL}
                top, bottom = (
                    self.marginal(names, at["c"]).xreplace(point)
                    for names in (events + given, given)
                )
                return None if bottom == 0 else top / bottom
            case ("over", "c", body):
                terms = [self.value(body, at | {"c": state}) for state in (0, 1)]
                return None if None in terms else sum(terms)
            case ("over", name, body):
                if (inner := self.value(body, at | {name: SYMBOLS[name]})) is None:
                    return None
                top, bottom = sympy.fraction(sympy.cancel(inner))
                if bottom.has(SYMBOLS[name]):
                    raise NotImplementedError
                return _integral(sympy.Poly(top, SYMBOLS[name]), SYMBOLS[name]) / bottom
        return _arithmetic(formula, lambda part: self.value(part, at))


def _integral(polynomial, symbol):
    primitive = polynomial.integrate(symbol).as_expr()
    return primitive.subs(symbol, 1) - primitive.subs(symbol, 0)


def _arithmetic(formula, value_of):
    sign, *parts = formula
    values = list(map(value_of, parts))
    if sign == "*" and any(value == 0 for value in values):
        return 0
    if None in values or (sign in ("/", "log") and values[-1] == 0):
        return None
    if sign == "log":
        return log2(values[0])
    return {"*": prod, "+": sum, "/": lambda pair: pair[0] / pair[1]}[sign](values)


class Boxes:
    """The density of a saved counterexample."""

    def __init__(self, saved):
        self.states = {name: saved["states"].get(name, ["0", "1"]) for name in NAMES}
        self.widths = {name: Fraction(saved.get("widths", {}).get(name, 1)) for name in NAMES}
        tables = [
            (f["scope"], {tuple(c): Fraction(v) for c, v in f["rows"]}) for f in saved["factors"]
        ]
        self.cells = [dict(zip(NAMES, c, strict=True)) for c in product(*self.states.values())]
        self.weights = [
            prod(rows.get(tuple(cell[name] for name in scope), 0) for scope, rows in tables)
            for cell in self.cells
        ]

    def density(self, names, at):
        pairs = zip(self.cells, self.weights, strict=True)
        mass = sum(weight for cell, weight in pairs if all(cell[n] == at[n] for n in names))
        return Fraction(mass) / sum(self.weights) / prod(self.widths[name] for name in names)

    def value(self, formula, at):
        match formula:
            case ("p", events, given):
                bottom = self.density(given, at)
                return self.density(events + given, at) / bottom if bottom else None
            case ("over", name, body):
                terms = [self.value(body, at | {name: state}) for state in self.states[name]]
                return None if None in terms else sum(terms) * self.widths[name]
        return _arithmetic(formula, lambda part: self.value(part, at))


def holds(world, claim, at):
    """None where a side has no value. Only logarithms are compared as floats."""
    left, sign, right = claim
    first, second = world.value(left, at), world.value(right, at)
    if first is None or second is None:
        return None
    if left[0] == "log":
        return abs(first - second) < 1e-12
    return bool(first <= second) if sign == "<=" else first == second
