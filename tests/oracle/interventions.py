"""Interventions by enumeration, on saved JSON. It shares no code with the package."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

from oracle import worlds


def random_graph(rng, size, named=0, arrows=0.4, confounded=0.25):
    """Graph text, and its observed variables."""
    observed = list("ABCDEFGHJK"[:size])
    order = rng.sample(observed + [f"U{n}" for n in range(named)], size + named)
    parts = [name if name in observed else f"{name} [hidden]" for name in sorted(order)]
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
    conditions = [f"do({','.join(x)})", *w]
    return f"P({', '.join(y)} | {', '.join(conditions)})"


def _states_of(model):
    return {name: labels or ["0", "1"] for name, labels in model["states"].items()}


class World(worlds.World):
    """A network with numbers. Its factors are conditional tables, one for each variable."""

    @classmethod
    def saved(cls, instance, model):
        """A variable that the instance gives no table is uniform."""
        states = _states_of(model) | instance["states"]
        tables = {
            name: ([name], {(state,): Fraction(1, len(labels)) for state in labels})
            for name, labels in states.items()
        }
        for factor in instance["factors"]:
            rows = {tuple(cell): Fraction(value) for cell, value in factor["rows"]}
            nonzero = {cell: value for cell, value in rows.items() if value}
            tables[factor["scope"][-1]] = factor["scope"], nonzero
        return cls(states, list(tables.values()))

    @classmethod
    def random(cls, model, rng):
        states, tables = _states_of(model), []
        for *parents, name in (factor["scope"] for factor in model["factors"]):
            rows = {}
            for given in product(*(states[parent] for parent in parents)):
                weights = [rng.randint(1, 9) for _ in states[name]]
                for state, weight in zip(states[name], weights, strict=True):
                    rows[*given, state] = Fraction(weight, sum(weights))
            tables.append(([*parents, name], rows))
        return cls(states, tables)

    def distribution(self, names):
        total = self.margin(())[()]
        return {cell: Fraction(weight, total) for cell, weight in self.margin(tuple(names)).items()}

    def values(self, expression, names):
        """At each cell of these variables. It must have a value at all of them."""
        values = [self.value(expression, at) for at in self.cells([(name, 0) for name in names])]
        assert None not in values
        return values

    def meets(self, equation, observed):
        return self.values(equation["left"], observed) == self.values(equation["right"], observed)


def check_witnesses(data):
    """On full tables: they fit the graph, agree on what is seen, have no zero, and differ."""
    model, query = data["model"], data["question"]["claim"]["query"]
    observed = [name for name in model["states"] if name not in model["hidden"]]
    families = {factor["scope"][-1]: set(factor["scope"]) for factor in model["factors"]}
    first, second = (World.saved(witness, model) for witness in data["witnesses"])
    for world in (first, second):
        for scope, rows in world.factors:
            name = scope[-1]
            assert set(scope) <= families[name]
            for given in product(*map(world.states.get, scope[:-1])):
                assert sum(rows.get((*given, state), 0) for state in world.states[name]) == 1
    assert first.distribution(observed) == second.distribution(observed)
    assert len(first.distribution(observed)) == prod(len(first.states[name]) for name in observed)
    asked = [name for name, _ in query["events"] + query["do"] + query["given"]]
    assert first.values(query, asked) != second.values(query, asked)
