"""Interventions by enumeration, on saved JSON. It shares no code with the package."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import prod


def random_graph(rng, size, named=0, arrows=0.4, confounded=0.25):
    """Graph text, and its observed variables."""
    observed = list("ABCDEFGHJK"[:size])
    order = rng.sample(observed + [f"U{n}" for n in range(named)], size + named)
    parts = [name + " [hidden]" * (name not in observed) for name in sorted(order)]
    parts += [f"{a} -> {b}" for a, b in combinations(order, 2) if rng.random() < arrows]
    pairs = [pair for pair in combinations(observed, 2) if rng.random() < confounded]
    return "; ".join(parts + [f"{a} <-> {b}" for a, b in pairs[:5]]), observed


def random_query(rng, observed):
    names = rng.sample(observed, len(observed))
    first, second = rng.choice((1, 1, 2)), rng.choice((1, 1, 2))
    first = min(first, len(names) - 1)
    rest = names[first + second :]
    return names[:first], names[first : first + second], rest[: rng.choice((0, 0, 1, 2))]


def written(y, x, w=()):
    return f"P({', '.join(y)} | {', '.join([f'do({chr(44).join(x)})', *w])})"


class World:
    """A network with numbers: each variable's states, and its table as (scope, rows)."""

    def __init__(self, states, tables):
        self.states, self.tables, self.joints, self.margins = states, tables, {}, {}

    @classmethod
    def saved(cls, instance, model):
        states = {n: own or ["0", "1"] for n, own in model["states"].items()} | instance["states"]
        tables = {n: ([n], {(s,): Fraction(1, len(own)) for s in own}) for n, own in states.items()}
        for factor in instance["factors"]:
            rows = {tuple(cell): Fraction(value) for cell, value in factor["rows"]}
            tables[factor["scope"][-1]] = factor["scope"], rows
        return cls(states, tables)

    @classmethod
    def random(cls, model, rng):
        states = {name: own or ["0", "1"] for name, own in model["states"].items()}
        tables = {}
        for *parents, name in (factor["scope"] for factor in model["factors"]):
            rows = {}
            for given in product(*(states[parent] for parent in parents)):
                weights = [rng.randint(1, 9) for _ in states[name]]
                for state, weight in zip(states[name], weights, strict=True):
                    rows[*given, state] = Fraction(weight, sum(weights))
            tables[name] = [*parents, name], rows
        return cls(states, tables)

    def joint(self, cut):
        """The product of the tables but those of `cut`, at each possible outcome."""
        if cut not in self.joints:
            outcomes, waiting = [({}, Fraction(1))], dict(self.tables)
            while waiting:
                name = next(n for n, (s, _) in waiting.items() if waiting.keys().isdisjoint(s[:-1]))
                (*parents, _), rows = waiting.pop(name)
                outcomes = [
                    (at | {name: state}, weight * own)
                    for at, weight in outcomes
                    for state in self.states[name]
                    if (own := name in cut or rows.get((*map(at.get, parents), state)))
                ]
            self.joints[cut] = outcomes
        return self.joints[cut]

    def margin(self, names, cut=frozenset()):
        if (key := (tuple(names), cut)) not in self.margins:
            self.margins[key] = defaultdict(Fraction)
            for at, weight in self.joint(cut):
                self.margins[key][tuple(map(at.get, names))] += weight
        return self.margins[key]

    def value(self, node, at):
        """Of an expression as saved. Each condition must be possible."""
        if isinstance(node, str):
            return Fraction(node)
        if node["kind"] == "sum":
            cells = product(*(self.states[name] for name in node["names"]))
            each = (at | dict(zip(node["names"], cell, strict=True)) for cell in cells)
            return sum(self.value(node["body"], own) for own in each)
        if node["kind"] == "product":
            above, below = ([self.value(n, at) for n in node[k]] for k in ("factors", "divisors"))
            return prod(above) / prod(below)
        cut, given = frozenset(n for n, _ in node.get("do", ())), node["given"] + node.get("do", [])
        both, condition = (
            self.margin([n for n, _ in own], cut).get(tuple(s or at[n] for n, s in own), 0)
            for own in (node["events"] + given, given)
        )
        return both / condition

    def cells(self, names):
        return (dict(zip(names, c, strict=True)) for c in product(*map(self.states.get, names)))

    def meets(self, equation, observed):
        left, right = equation["left"], equation["right"]
        return all(self.value(left, at) == self.value(right, at) for at in self.cells(observed))


def check_witnesses(data):
    """On full tables: they fit the graph, agree on what is seen, have no zero, and differ."""
    model, query = data["model"], data["question"]["claim"]["query"]
    observed = [name for name in model["states"] if name not in model["hidden"]]
    families = {factor["scope"][-1]: set(factor["scope"]) for factor in model["factors"]}
    first, second = (World.saved(own, model) for own in data["witnesses"])
    for world in (first, second):
        for name, (scope, rows) in world.tables.items():
            assert set(scope) <= families[name]
            for given in product(*map(world.states.get, scope[:-1])):
                assert sum(rows.get((*given, state), 0) for state in world.states[name]) == 1
    assert first.margin(observed) == second.margin(observed)
    assert len(first.margin(observed)) == prod(len(first.states[name]) for name in observed)
    asked = [name for name, _ in query["events"] + query["do"] + query["given"]]
    assert any(first.value(query, at) != second.value(query, at) for at in first.cells(asked))
