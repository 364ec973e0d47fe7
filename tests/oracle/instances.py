"""Exact instances of a setting that meet the premises. It ignores indep.

Most have zeros, ties or independences of their own, so that premises are often met. A premise about
functions is planted: the distribution is made from them, or they are fitted to it.
"""

import json
from collections import Counter
from copy import copy
from fractions import Fraction
from functools import lru_cache, wraps
from graphlib import TopologicalSorter
from itertools import combinations, islice, pairwise, product, tee
from math import prod
from random import Random

from oracle import definitions, minors
from oracle.densities import with_random_reals
from oracle.worlds import World, free, has, intervenes, named, nodes, slot, states_at

DISTRIBUTIONS, WITH_FUNCTIONS, ON_A_MODEL, ON_A_MODEL_WITH_PREMISES = 150, 40, 10, 36
VALUES = [Fraction(text) for text in "0 1 1/2 1/2 1/3 2/3 1/4 3/4 2 -1/2".split()]  # noqa: SIM905


def _remembered(size):
    """A generator's items are made once, and only as far as they are asked for."""

    def decorate(function):
        first = lru_cache(size)(lambda *arguments: tee(function(*arguments), 1)[0])
        return wraps(function)(lambda *arguments: copy(first(*arguments)))

    return decorate


def is_causal(data):
    trees = data["question"]
    return bool(data.get("observed_positive")) or intervenes([trees["claim"], trees["premises"]])


def has_numbers_alone(model):
    return not model["symbols"] and all(factor["rows"] is not None for factor in model["factors"])


def variables(data):
    """Each variable, with the states that the question names."""
    trees = data["question"]
    scopes = [name for scope in trees["functions"].values() for name in scope]
    idle = {name: set() for name in (*scopes, *trees["states"], *data.get("variables", ()))}
    return idle | named([trees["claim"], trees["premises"]])


def reals_of(trees):
    """The continuous variables, whether entropies are in nats, and those that stand as numbers.

    It is None for a question that tables alone can answer.
    """
    parts = nodes([trees["claim"], trees["premises"]])
    numeric = sorted({slot(node["slot"])[0] for node in parts if node["kind"] == "numeric"})
    reals = [sorted(trees.get("continuous") or ()), bool(trees.get("nats")), numeric]
    return reals if any(reals) or any(node["kind"] == "logarithm" for node in parts) else None


def is_in_family(world, data, causal):
    model = data["model"]
    if data["positive"]:
        return world.is_positive()
    if causal and not has_numbers_alone(model):
        return world.is_positive(model["hidden"])
    return bool(world.margin(()))


def instances(data, most=None, meeting=True):
    """Those that have each state that the question names."""
    trees, mentioned = data["question"], variables(data)
    unusual = sorted((name, sorted(states - {"0", "1"})) for name, states in mentioned.items())
    unusual = [pair for pair in unusual if pair[1] or not data["model"]]
    family = "gaussian" if data.get("gaussian") else data["positive"]
    setting = [family, is_causal(data), data["model"], unusual, trees["states"], trees["functions"]]
    if reals := reals_of(trees):  # a state that is declared or named is the number that it says
        fixed = trees["states"] | (data["model"] or {}).get("states", {})
        reals[2] = [name for name in reals[2] if not mentioned[name] and not fixed.get(name)]
    pool = _meeting(json.dumps([*setting, reals]), json.dumps(trees["premises"]), meeting)
    needed = [pair for pair in mentioned.items() if pair[1]]
    pool = (world for world in pool if all(s.issubset(world.states[name]) for name, s in needed))
    return list(islice(pool, most))


@_remembered(64)
def _meeting(setting, premises, meeting):
    family, causal, model, unusual, declared, scopes, reals = json.loads(setting)
    premises, rng = json.loads(premises), Random(setting)
    count = ON_A_MODEL_WITH_PREMISES if premises else ON_A_MODEL
    if model is None and family == "gaussian":
        pool = _matrices(tuple(name for name, _ in unusual))
    elif model is None:
        pool = _distributions(json.dumps([unusual, declared]), family)
    elif "variables" in model:
        pool = [matrix_of(model)]
    elif family == "gaussian":
        pool = (_linear_model(rng, model) for _ in range(count))
    else:
        pool = _of_a_model(json.dumps([model, unusual]), family, causal, count)
    if reals:
        pool = (with_random_reals(rng, world, *reals) for world in pool)
    if scopes and (plain := list(islice(pool, WITH_FUNCTIONS))):
        guides = [premise for premise in premises if "left" in premise and has(premise, "applied")]
        pool = (
            _planted(rng, rng.choice(plain), scopes, guides, model is None and n % 4, family)
            for n in range(WITH_FUNCTIONS if guides else WITH_FUNCTIONS // 2)
        )
    return (world for world in pool if not meeting or all(map(world.holds, premises)))


def saved(world, data):
    """In the form of a counterexample to this question."""

    def table(scope, entries, conditional=False):
        totals = Counter()
        for cell, value in entries.items():
            totals[cell[:-1]] += value
        rows = [
            [[*c], str(Fraction(v, totals[c[:-1]] if conditional else 1))]
            for c, v in entries.items()
            if v
        ]
        return {"scope": list(scope), "rows": rows}

    directed = bool(data["model"]) and data["model"]["kind"] == "bayes"
    scopes = data["question"]["functions"]
    instance = {
        "states": world.states,
        "factors": [table(*factor, directed) for factor in world.factors],
        "parameters": {name: str(value) for name, value in world.parameters.items()},
    }
    if scopes:
        instance["functions"] = {n: table(scope, world.functions[n]) for n, scope in scopes.items()}
    return instance


def _planted(rng, world, scopes, guides, from_functions, positive):
    """The world with random functions, fitted to the premises `guides` where they can be."""
    zeros = [0] * rng.choice((0, 1, 2))
    if positive and from_functions and guides:
        zeros = []
    values = {
        name: {
            cell: Fraction(rng.choice((1, 1, 2, 3, *(zeros if scope else ()))))
            for cell in product(*map(world.states.get, scope))
        }
        for name, scope in scopes.items()
    }
    if guides and from_functions:
        used = {node["name"] for node in nodes(guides[0]) if node.get("arguments")}
        factors = [(scopes[n], {c: v for c, v in values[n].items() if v}) for n in sorted(used)]
        if (field := world.with_factors(factors)).margin(()):
            world = field
    world = world.with_functions(values)
    for guide in guides:
        _fit(rng, world, guide)
    return world


def _fit(rng, world, premise):
    """Rescale the entries of one function, if that makes the premise hold."""
    slots = free(premise)
    options = [n for n in nodes(premise) if n["kind"] == "applied" and free(n) <= slots]
    if has(premise, "information") or has(premise, "logarithm") or world.holds(premise):
        return
    sides = list(world.sides(premise))
    for node, power in rng.sample(list(product(options, (1, -1))), 2 * len(options)):
        table = world.functions[node["name"]]
        before = dict(table)
        for at, left, right in sides:
            cell = tuple(state for _, state in states_at(node["arguments"], at))
            if cell in table and right and (left / right > 0 or (not left and cell and power > 0)):
                table[cell] = before[cell] * (left / right) ** power
        if world.holds(premise):
            return
        table.update(before)


def _some_states(rng, mentioned, sizes):
    return sorted({*mentioned, *"0123"[: rng.choice(sizes)]})


def _twelfths(rng, scope, states, positive):
    """A conditional table, which is as good a factor as any."""
    *above, last = (states[name] for name in scope)
    rows, certain, step = {}, not positive and rng.random() < 0.3, rng.choice((1, 1, 1, 3))
    whole = 12 * (1 + len(last) // 5)
    for cell in product(*above):
        if certain or (not positive and rng.random() < 0.3):
            cuts = rng.choices((0, whole) if certain else (0, 0, 4, whole, whole), k=len(last) - 1)
        else:
            cuts = rng.sample(range(step, whole, step), len(last) - 1)
        for state, (low, high) in zip(last, pairwise([0, *sorted(cuts), whole]), strict=True):
            if high > low:
                rows[*cell, state] = high - low
    return rows


@_remembered(400)
def _distributions(key, positive):
    (unusual, declared), rng = json.loads(key), Random(0)
    for number in range(DISTRIBUTIONS if unusual else 1):
        sizes = (2,) if number % 2 else (1, 2, 2, 2, 2, 3, 3 if len(unusual) < 5 else 2)
        states = {
            name: _some_states(rng, mentioned, sizes) for name, mentioned in unusual
        } | declared
        make = (_sparse_network, _sparse_network, _of_coins, _by_context, _of_few_outcomes)[
            number % 5
        ]
        yield World(states, make(rng, states, positive) if states else [])


def _sparse_network(rng, states, positive):
    order, density = rng.sample(list(states), len(states)), rng.random()
    scopes = [[*(n for n in order[:i] if rng.random() < density), v] for i, v in enumerate(order)]
    positive = positive or rng.random() < 0.5
    return [(scope, _twelfths(rng, scope, states, positive)) for scope in scopes]


def _by_context(rng, states, positive):
    """Another network at each state of one variable."""
    switch, weights = rng.choice(list(states)), {}
    rest = {name: labels for name, labels in states.items() if name != switch}
    for share, state in enumerate(states[switch], 1):
        part = World(rest, _sparse_network(rng, rest, positive)).margin(tuple(rest))
        weights |= {(state, *cell): share * value for cell, value in part.items()}
    return [([switch, *rest], weights)]


def _of_few_outcomes(rng, states, positive):
    """A few outcomes; or where there must be no zero, factors on some pairs."""
    if positive:
        pairs = [pair for pair in combinations(states, 2) if rng.random() < 0.5]
        return [(list(pair), _twelfths(rng, pair, states, True)) for pair in pairs]
    cells = [tuple(map(rng.choice, states.values())) for _ in range(rng.randint(1, 6))]
    return [(list(states), {cell: rng.choice((1, 1, 2)) for cell in cells})]


def _of_coins(rng, states, positive):
    """Constants, copies and parities; with noise on each where there must be no zero."""
    coins, weights = rng.choice((1, 2, 2, 3)), {}
    masks = {name: rng.randrange(2**coins) for name in states}
    if (roll := rng.random()) > 0.75:  # nearly all are copies of one coin
        masks = {name: int(rng.random() < 0.85) for name in states}
    elif roll < 0.3:  # any two of three are independent, and fix the third
        order, coins = rng.sample(list(states), len(states)), 2
        masks |= dict(zip(order, (1, 2, 3), strict=False))
    for toss in range(2**coins):
        meant = [
            labels[(toss & masks[n]).bit_count() % 2 % len(labels)] for n, labels in states.items()
        ]
        for cell in product(*states.values()) if positive else [tuple(meant)]:
            weights[cell] = weights.get(cell, 0) + 3 ** sum(map(str.__eq__, cell, meant))
    return [(list(states), weights)]


def fixed_tables(model, states, values):
    """At these values of the symbols, or None if they are not admissible."""
    assumptions = [(word, name) for name, words in model["symbols"].items() for word in words]
    if not all(definitions.ASSUMPTIONS[word](values[name]) for word, name in assumptions):
        return None
    tables = []
    for factor in model["factors"]:
        if factor["rows"] is None:
            continue
        try:
            rows = {
                tuple(c): v
                for c, entry in factor["rows"]
                if (v := definitions.entry(entry, values))
            }
        except ZeroDivisionError:
            return None
        conditional = model["kind"] != "bayes" or rows_sum_to_one(factor["scope"], rows, states)
        if not conditional or any(value < 0 for value in rows.values()):
            return None
        tables.append((factor["scope"], rows))
    return tables


def rows_sum_to_one(scope, rows, states):
    totals = dict.fromkeys(product(*(states[name] for name in scope[:-1])), 0)
    for cell, value in rows.items():
        totals[cell[:-1]] += value
    return all(total == 1 for total in totals.values())


@_remembered(64)
def _of_a_model(key, positive, causal, count):
    (model, unusual), rng, fixed = json.loads(key), Random(key), None
    free = [factor["scope"] for factor in model["factors"] if factor["rows"] is None]
    mentioned, seen, hidden = dict(unusual), set(), set(model["hidden"])
    for number in range(1 if has_numbers_alone(model) else count):
        states = {
            name: labels
            or _some_states(rng, mentioned.get(name, ()), _sizes(name in hidden, number))
            for name, labels in model["states"].items()
        }
        choices = VALUES[2:] if number < 2 else VALUES  # the first instances avoid 0 and 1
        for _ in range(40 if model["symbols"] else int(fixed is None)):
            values = {name: rng.choice(choices) for name in model["symbols"]}
            if (fixed := fixed_tables(model, states, values)) is not None:
                break
        if fixed is None or (not free and str(values) in seen):
            continue
        seen.add(str(values))
        full = positive or model["kind"] != "bayes" or number % 3 == 0
        # Some leave out parents, or they would meet few premises.
        density = rng.random() if number > 5 else 1
        scopes = [[*(n for n in scope[:-1] if rng.random() < density), scope[-1]] for scope in free]
        tables = [
            (
                scope,
                _twelfths(rng, scope, states, full or (causal and _stays_full(scope, hidden, rng))),
            )
            for scope in scopes
        ]
        if model["kind"] != "bayes" and number % 2 == 0:  # rows that sum alike hide an edge
            tables = [(scope, {cell: rng.randint(1, 9) for cell in rows}) for scope, rows in tables]
        world = World(states, fixed + tables, None, values)
        if is_in_family(world, {"model": model, "positive": positive}, causal):
            yield world


def _sizes(hidden, number):
    return (2,) if number < 2 else (1, 2, 2, 2, 3, 3, 4) if hidden else (1, *[2] * 7, 3, 3)


def _stays_full(scope, hidden, rng):
    """Under `do`, only a hidden variable can make up for a zero."""
    return hidden.isdisjoint(scope) or (scope[-1] not in hidden and rng.random() < 0.6)


def _inverse(rows):
    """Times the determinant, which changes no independence."""
    places = range(len(rows))
    rest = [
        [[r[:j] + r[j + 1 :] for r in rows[:i] + rows[i + 1 :]] for j in places] for i in places
    ]
    return [[(-1) ** (i + j) * minors.det(rest[i][j]) for j in places] for i in places]


def matrix_of(gaussian):
    names = gaussian["variables"]
    if "covariance" in gaussian:
        return minors.World(names, gaussian["covariance"])
    entries = {frozenset((a, b)): Fraction(value) for a, b, value in gaussian["precision"]}
    rows = [[entries.get(frozenset((a, b)), 0) for b in names] for a in names]
    scale = minors.det(rows) or 1
    return minors.World(names, [[Fraction(v, scale) for v in row] for row in _inverse(rows)])


def parents_of(model):
    return {factor["scope"][-1]: factor["scope"][:-1] for factor in model["factors"]}


def _linear_model(rng, model):
    """Small whole weights, so that paths often cancel."""
    names, weights = list(model["states"]), rng.choice(((1, 2, 3, -2, 5), (0, 1, -1), (0, 0, 1, 2)))
    if model["kind"] != "bayes":
        pairs = {
            frozenset(p) for factor in model["factors"] for p in combinations(factor["scope"], 2)
        }
        drawn = {pair: rng.choice(weights) for pair in combinations(names, 2)}
        entries = {pair: drawn[pair] if frozenset(pair) in pairs else 0 for pair in drawn}
        entries |= {pair[::-1]: value for pair, value in entries.items()}
        for a in names:
            entries[a, a] = sum(abs(entries.get((a, b), 0)) for b in names) + rng.randint(1, 2)
        return minors.World(names, _inverse([[entries[a, b] for b in names] for a in names]))
    parents, loads = parents_of(model), {}
    for name in TopologicalSorter(parents).static_order():
        above = [(rng.choice(weights), loads[parent]) for parent in parents[name]]
        loads[name] = [
            int(source == name) + sum(w * row[place] for w, row in above)
            for place, source in enumerate(names)
        ]
    errors = [rng.choice((1, 1, 2)) for _ in names]
    rows = [
        [sum(map(prod, zip(loads[a], loads[b], errors, strict=True))) for b in names] for a in names
    ]
    return minors.World(names, rows)


@_remembered(None)
def _matrices(names):
    rng = Random(0)
    for number in range(DISTRIBUTIONS * 4 // 3):
        order, density = rng.sample(names, len(names)), rng.random()
        scopes = [
            [*(n for n in order[:i] if rng.random() < density), v] for i, v in enumerate(order)
        ]
        model = {"kind": rng.choice(("bayes", "bayes", "markov")), "states": names}
        world = _linear_model(rng, model | {"factors": [{"scope": scope} for scope in scopes]})
        if number % 2:
            upper = {p: rng.choice((0, 0, 1, 1, -1, 2)) for p in combinations(sorted(names), 2)}
            upper |= {(name, name): rng.choice((2, 2, 3, 4)) for name in names}
            world = minors.World(
                names, [[upper[min(a, b), max(a, b)] for b in names] for a in names]
            )
        if world.is_definite():
            yield world
