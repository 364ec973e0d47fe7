"""The meaning of a claim's tree in one distribution. It ignores indep.

The trees are those of saved verdicts, and some that only the generator writes: `moment`, `rounds`,
a probability with `tests`, and a sum over `only` some states.
"""

from collections import Counter, defaultdict
from copy import copy
from fractions import Fraction
from functools import cache
from itertools import islice, product
from math import fsum, lcm, log2, prod
from operator import itemgetter

import mpmath
import sympy

SIGNS = {"=": (0,), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "!=": (-1, 1)}
ZERO, UNCUT = Fraction(0), frozenset()

_primes = cache(sympy.factorint)
_number = cache(Fraction)


def children(node):
    match node["kind"]:
        case "probability" | "independence":
            return ()
        case "product":
            return node["factors"] + node["divisors"]
        case "addition":
            return [term for _, term in node["terms"]]
    keys = ("left", "right", "body", "argument", "denied", "query", "claim")
    return node.get("parts") or [node[key] for key in keys if key in node]


def nodes(tree):
    """Of a tree, or of lists of them."""
    collected, pending = [], [tree]
    for part in pending:
        if isinstance(part, dict):
            collected.append(part)
            pending += children(part)
        elif isinstance(part, list):
            pending += part
    return collected


def has(tree, kind):
    return any(node["kind"] == kind for node in nodes(tree))


def intervenes(tree):
    return any("do" in node for node in nodes(tree))


def events_of(node):
    return [e for key in ("events", "given", "do", "arguments") for e in node.get(key, ())]


def slot(data):
    """A variable and its number of primes, from an event or from the name in a sum."""
    name, primes = (data, None) if isinstance(data, str) else data
    return name, primes[0] if primes else 0


def _tested(test):
    return [test[1]] if test[0] == "in" else [name for part in test[1:] for name in _tested(part)]


def _random_in(node):
    """The variables of its tests, or those that a moment averages over."""
    tests = [test for side in node.get("tests", ()) for test in side]
    counted = [name for body in node.get("bodies", ()) for _, names in body for name in names]
    return counted + [name for test in tests for name in _tested(test)]


def mentions(node):
    return [name for name, _ in events_of(node)] + _random_in(node)


def named(trees):
    """Each variable, with the states that are mentioned."""
    states = defaultdict(set)
    for node in nodes(trees):
        for name in (*node.get("x", ()), *node.get("y", ()), *node.get("z", ()), *_random_in(node)):
            states[name].update()
        for summed in [node["slot"]] if "slot" in node else node.get("names", ()):
            states[slot(summed)[0]].update(node.get("only", ()))
        for name, state in (*events_of(node), *node.get("context", ())):
            states[name].update([state] if isinstance(state, str) else [])
    return dict(sorted(states.items()))


def free(tree):
    if isinstance(tree, list):
        return set().union(*map(free, tree))
    if isinstance(tree, str):
        return set()
    if tree["kind"] in ("sum", "integral"):
        return free(tree["body"]) - set(map(slot, tree["names"]))
    if tree["kind"] == "numeric":
        return {slot(tree["slot"])}
    unfixed = {slot(event) for event in events_of(tree) if not isinstance(event[1], str)}
    return unfixed.union(*map(free, children(tree)))


def states_at(events, at):
    return tuple([(n, s if type(s) is str else at[n, s[0] if s else 0]) for n, s in events])


def _picker(names, wanted):
    places = [names.index(name) for name in wanted]
    if len(places) > 1:
        return itemgetter(*places)
    return lambda cell: tuple([cell[n] for n in places])


def _passes(test, at):
    if test[0] == "in":
        return at[test[1]] in test[2]
    passed = [_passes(part, at) for part in test[1:]]
    return {"all": all(passed), "any": any(passed), "not": not passed[0]}[test[0]]


class World:
    """The normalised product of factors, each a scope and its nonzero rows.

    `functions` has each function's values by cell, and `parameters` each symbol's value.
    """

    stride = 1  # a comparison is made at one cell in this many

    def __init__(self, states, factors, functions=None, parameters=None):
        self.states, self.factors = states, factors
        self.functions, self.parameters = functions or {}, parameters or {}
        self._joints, self._margins, self._known = {}, {}, {}

    def with_functions(self, functions):
        other = copy(self)
        other.functions = functions
        return other

    def with_factors(self, factors):
        return World(self.states, factors)

    def sampled(self, stride):
        """It may miss a cell at which a comparison fails, but what it finds is real."""
        other = copy(self)
        other.stride = stride
        return other

    def _joint(self, cut):
        """Whole weights, without the tables of `cut`. A variable in no factor is uniform."""
        if cut not in self._joints:
            names, weights = [], [((), 1)]
            factors = [factor for factor in self.factors if factor[0][-1] not in cut]
            idle = self.states.keys() - {name for scope, _ in factors for name in scope}
            factors += [([n], {(s,): 1 for s in self.states[n]}) for n in sorted(idle)]
            for scope, rows in factors:
                old, new = [n for n in scope if n in names], [n for n in scope if n not in names]
                shared, added, here = _picker(scope, old), _picker(scope, new), _picker(names, old)
                scale, index = lcm(*[v.denominator for v in rows.values()]), defaultdict(list)
                for cell, value in rows.items():
                    whole = value.numerator * (scale // value.denominator)
                    index[shared(cell)].append((added(cell), whole))
                weights = [(c + more, w * v) for c, w in weights for more, v in index[here(c)]]
                names += new
            self._joints[cut] = names, weights
        return self._joints[cut]

    def margin(self, names, cut=UNCUT):
        """The weight of each possible outcome of a tuple of variables."""
        if (margin := self._margins.get((names, cut))) is None:
            margin = self._margins[names, cut] = {}
            order, weights = self._joint(cut)
            pick = _picker(order, names)
            for cell, weight in weights:
                part = pick(cell)
                margin[part] = margin.get(part, 0) + weight
        return margin

    def is_positive(self, hidden=()):
        seen = tuple(name for name in self.states if name not in hidden)
        return len(self.margin(seen)) == prod(len(self.states[name]) for name in seen)

    def holds(self, claim):
        match claim["kind"]:
            case "independence":
                return self.independent(claim["x"], claim["y"], claim["z"], claim["context"])
            case "not":
                return not self.holds(claim["denied"])
            case "or" | "and" as word:
                return (any if word == "or" else all)(map(self.holds, claim["parts"]))
            case "proportional":
                return self._proportional(claim)
            case "rounds":
                half = Fraction(1, 2 * 10 ** len(claim["right"].partition(".")[2]))
                return all(b - half <= a < b + half for _, a, b in self.sides(claim))
        allowed = SIGNS[claim.get("sign", "=")]
        if has(claim, "information"):
            return self._sign_of_entropies(claim) in allowed
        return all(
            (0 if a == b else 1 if a > b else -1) in allowed for _, a, b in self.sides(claim)
        )

    def independent(self, x, y, z=(), context=()):
        key = tuple(x), tuple(y), tuple(z), tuple(map(tuple, context))
        if key not in self._known:
            fixed, size = tuple(state for _, state in context), len(x) + len(y)
            slices = defaultdict(dict)
            for cell, weight in self.margin((*x, *y, *z, *(n for n, _ in context))).items():
                if cell[size + len(z) :] == fixed:
                    slices[cell[size:]][cell[: len(x)], cell[len(x) : size]] = weight
            self._known[key] = all(map(_has_rank_one, slices.values()))
        return self._known[key]

    def _proportional(self, claim):
        varying, ratios = set(map(slot, claim["names"])), {}
        for at, left, right in self.sides(claim):
            if left or right:
                rest = tuple(state for place, state in at.items() if place not in varying)
                if left * right <= 0 or ratios.setdefault(rest, left / right) != left / right:
                    return False
        return True

    def cells(self, slots, only=None):
        for cell in product(*[only or self.states[name] for name, _ in slots]):
            yield dict(zip(slots, cell, strict=True))

    def sides(self, claim):
        """Each cell where both sides are defined, with their values."""
        for at in islice(self.cells(sorted(free(claim))), 0, None, self.stride):
            left, right = self.value(claim["left"], at), self.value(claim["right"], at)
            if left is not None and right is not None:
                yield at, left, right

    def value(self, node, at):
        """None where it is undefined."""
        if type(node) is str:
            return _number(node)
        match node["kind"]:
            case "probability" | "intervention" if "tests" not in node:
                key = tuple(states_at(node.get(part, ()), at) for part in ("events", "given", "do"))
                if key not in self._known:
                    self._known[key] = self.chance(*key)
                return self._known[key]
            case "product":
                return self._product(node, at)
            case "sum" | "integral":
                cells = self.cells(list(map(slot, node["names"])), node.get("only"))
                terms = [(1, self.value(node["body"], at | cell)) for cell in cells]
            case "addition":
                terms = [(sign, self.value(term, at)) for sign, term in node["terms"]]
            case "applied":
                cell = tuple(state for _, state in states_at(node["arguments"], at))
                return self.functions[node["name"]].get(cell, ZERO)
            case "parameter":
                return self.parameters[node["name"]]
            case _:
                return self._average(node, at)
        if any(value is None for _, value in terms):
            return None
        return sum((value if sign > 0 else -value for sign, value in terms), ZERO)

    def _product(self, node, at):
        """A zero factor makes up for an undefined factor, but never for a bad divisor."""
        divisors = [self.value(divisor, at) for divisor in node["divisors"]]
        if not all(divisors):
            return None
        factors = [self.value(factor, at) for factor in node["factors"]]
        defined = [factor for factor in factors if factor is not None]
        top = bottom = 1
        for factor in defined:
            top, bottom = top * factor.numerator, bottom * factor.denominator
        for divisor in divisors:
            top, bottom = top * divisor.denominator, bottom * divisor.numerator
        return None if top and len(defined) < len(factors) else Fraction(top, bottom)

    def chance(self, events, given=(), do=()):
        """Each is some pairs of a variable and a state."""

        def weight(*pairs):
            distinct = sorted(set(pairs))
            cell = dict(distinct)
            margin = self.margin(tuple(cell), frozenset(name for name, _ in do))
            return margin.get(tuple(cell.values()), 0) if len(cell) == len(distinct) else 0

        below = weight(*given, *do)
        return Fraction(weight(*events, *given, *do), below) if below else None

    def _average(self, node, at):
        """A moment, or the probability of a compound event, outcome by outcome."""
        do = node.get("do", [])
        events, given = states_at(node.get("events", ()), at), states_at(node["given"] + do, at)
        asked, required = node.get("tests", ([], []))
        names = tuple(sorted({*_random_in(node), *dict(events + given)}))

        def meets(outcome, states, tests):
            return all(outcome[n] == s for n, s in states) and all(
                _passes(t, outcome) for t in tests
            )

        margin = self.margin(names, frozenset(name for name, _ in do))
        outcomes = [(dict(zip(names, cell, strict=True)), w) for cell, w in margin.items()]
        if not (outcomes := [pair for pair in outcomes if meets(pair[0], given, required)]):
            return None
        weights = [weight for _, weight in outcomes]

        def mean(values):
            return Fraction(sum(v * w for v, w in zip(values, weights, strict=True)), sum(weights))

        if node["kind"] != "moment":
            return mean([meets(outcome, events, asked) for outcome, _ in outcomes])
        first, second = (
            [
                sum(c * prod(int(outcome[n]) for n in term) for c, term in body)
                for outcome, _ in outcomes
            ]
            for body in (node["bodies"][0], node["bodies"][-1])
        )
        if node["word"] == "E":
            return mean(first)
        a, b = mean(first), mean(second)
        return mean([(u - a) * (v - b) for u, v in zip(first, second, strict=True)])

    def _sign_of_entropies(self, claim):
        """Floats settle only what is far from zero. The rest is a sum of logarithms of primes."""
        form, total = Counter(), self.margin(())[()]
        self._add_entropies(form, claim["left"], 1)
        self._add_entropies(form, claim["right"], -1)
        bits, terms = form.pop(None, 0), Counter()  # of each weight's logarithm, times the total
        for names, times in form.items():
            terms[total] += times * total
            for weight in self.margin(names).values() if times else ():
                terms[weight] -= times * weight
        terms[2] += bits * total
        rough = [float(times / total) * log2(weight) for weight, times in terms.items()]
        if abs(fsum(rough)) > 1e-9 * (1 + sum(map(abs, rough))):
            return 1 if fsum(rough) > 0 else -1
        logs = Counter()
        for weight, times in terms.items():
            logs.update({p: times * n for p, n in _primes(weight).items()} if times else {})
        if not any(logs.values()):
            return 0
        with mpmath.workdps(200):
            exact = (mpmath.log(p) * w.numerator / w.denominator for p, w in logs.items())
            return mpmath.sign(mpmath.fsum(exact))

    def _add_entropies(self, form, node, times):
        if not has(node, "information"):
            form[None] += times * self.value(node, {})
        elif node["kind"] == "information":
            x, y, z = (node[key] for key in "xyz")
            for sign, names in ((1, x + z), (1, y + z), (-1, x + y + z), (-1, z)):
                form[tuple(sorted(set(names)))] += sign * times
        elif node["kind"] == "addition":
            for sign, term in node["terms"]:
                self._add_entropies(form, term, sign * times)
        else:
            (inner,) = (factor for factor in node["factors"] if has(factor, "information"))
            rest = [factor for factor in node["factors"] if factor is not inner]
            self._add_entropies(form, inner, times * self.value(node | {"factors": rest}, {}))


def _has_rank_one(table):
    rows, columns = defaultdict(int), defaultdict(int)
    for (row, column), weight in table.items():
        rows[row] += weight
        columns[column] += weight
    total, full = sum(rows.values()), len(table) == len(rows) * len(columns)
    return full and all(w * total == rows[a] * columns[b] for (a, b), w in table.items())


def value_of(world, claim):
    """As its writer means it: 1 if true, -1 if false, and 0 if neither for want of a value."""
    match claim["kind"]:
        case "not":
            return -value_of(world, claim["denied"])
        case "or" | "and" as word:
            return (max if word == "or" else min)(value_of(world, part) for part in claim["parts"])
    always_defined = has(claim, "information") and not has(claim, "logarithm")
    if "left" in claim and not always_defined and not any(world.sides(claim)):
        return 0
    return 1 if world.holds(claim) else -1
