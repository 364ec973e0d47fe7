"""The definitions, by enumeration. Nothing here imports indep, so agreement means something.

Models and verdicts come in as their JSON, and claims as text in the plain ASCII spelling.
"""

import re
from fractions import Fraction
from functools import cache
from itertools import chain, combinations, pairwise, product
from math import prod

import networkx
import sympy

ZERO = Fraction(0)
ASSUMPTIONS = {
    "positive": lambda value: value > 0,
    "negative": lambda value: value < 0,
    "nonnegative": lambda value: value >= 0,
    "nonpositive": lambda value: value <= 0,
    "nonzero": lambda value: value != 0,
    "integer": lambda value: value.denominator == 1,
    "above_one": lambda value: value > 1,
    "exp": lambda value: value > 0,
    **dict.fromkeys(("complex", "finite", "real", "rational"), lambda value: True),
}


class Joint:
    """A full table. `weights` maps outcomes, in the order of `states`, to numbers."""

    def __init__(self, states, weights):
        self.states = {name: list(labels) for name, labels in states.items()}
        total = sum(weights.values())
        self.table = {cell: Fraction(weight, 1) / total for cell, weight in weights.items()}
        self._marginals = {}

    def cells(self, names):
        for cell in product(*(self.states[name] for name in names)):
            yield dict(zip(names, cell, strict=True))

    def probability(self, event):
        names = tuple(name for name in self.states if name in event)
        if names not in self._marginals:
            places = [list(self.states).index(name) for name in names]
            marginal = self._marginals[names] = {}
            for cell, value in self.table.items():
                part = tuple(cell[place] for place in places)
                marginal[part] = marginal.get(part, 0) + value
        return self._marginals[names].get(tuple(map(event.get, names)), ZERO)

    def independent(self, x, y, z=(), context=()):
        context, p = dict(context), self.probability
        x, y = ([n for n in side if n not in z and n not in context] for side in (x, y))
        return all(
            p(a | b | c | context) * p(c | context) == p(a | c | context) * p(b | c | context)
            for a, b, c in product(self.cells(x), self.cells(y), self.cells(z))
        )

    def independences(self, names=None):
        """The elementary statements that hold."""
        return {s for s in elementary(names or self.states) if self.independent(*s)}

    def holds(self, claim):
        if "_||_" not in claim:
            return all(left == right for left, right in self.sides(claim))
        return any(
            self.independent(*read_statement(part.removeprefix("not "))) != part.startswith("not ")
            for part in claim.split(" or ")
        )

    def sides(self, equation):
        """The two values of an equation at each state where both are defined."""
        reader = _Reader(equation)
        left, _, right = reader.expression(), reader.take("="), reader.expression()
        reader.take("")
        for at in self.cells(sorted(_free(left) | _free(right))):
            values = self._value(left, at), self._value(right, at)
            if None not in values:
                yield values

    def value(self, expression, at=None):
        """None where it is undefined."""
        return self._value(_Reader(expression).expression(), at or {})

    def _value(self, node, at):
        match node:
            case ("P", events, given):
                below = self._event(given, at)
                return self._event(events + given, at) / below if below else None
            case ("sum", names, body):
                values = [self._value(body, at | cell) for cell in self.cells(names)]
                return None if None in values else sum(values)
            case ("+", terms):
                values = [self._value(term, at) for _, term in terms]
                if None in values:
                    return None
                return sum(sign * value for (sign, _), value in zip(terms, values, strict=True))
            case ("*", factors, divisors):
                above, below = ([self._value(n, at) for n in part] for part in (factors, divisors))
                if None in below or 0 in below:
                    return None
                if 0 in above:
                    return Fraction(0)
                return None if None in above else prod(above) / prod(below, start=Fraction(1))
        return node

    def _event(self, events, at):
        wanted = {(name, at[name] if state is None else state) for name, state in events}
        return self.probability(dict(wanted)) if len(dict(wanted)) == len(wanted) else Fraction(0)


def read_statement(text):
    """x, y, z and the context of `X, Y _||_ Z | U, V=1`."""
    first, rest = text.split("_||_")
    second, _, given = rest.partition("|")
    x, y, events = (re.findall(r"[\w=]+", part) for part in (first, second, given))
    return x, y, [e for e in events if "=" not in e], [e.split("=") for e in events if "=" in e]


class _Reader:
    """Probability expressions, by recursive descent."""

    def __init__(self, text):
        self.tokens = ["", *reversed(re.findall(r"sum_|P\(|[\w.']+|\S", text))]

    def take(self, wanted=None):
        if wanted is not None and self.tokens[-1] != wanted:
            raise ValueError(f"expected {wanted!r}, found {self.tokens[-1]!r}")
        return self.tokens.pop()

    def skip(self, *signs):
        return self.take() if self.tokens[-1] in signs else None

    def expression(self):
        terms = [(-1 if self.skip("+", "-") == "-" else 1, self.product())]
        while sign := self.skip("+", "-"):
            terms.append((-1 if sign == "-" else 1, self.product()))
        return terms[0][1] if [sign for sign, _ in terms] == [1] else ("+", terms)

    def product(self):
        factors, divisors = [], []
        while self.tokens[-1] not in ("", "+", "-", "=", ")"):
            dividing, item = self.skip("*", "/") == "/", self.atom()
            if dividing:
                divisors.append(item)
            elif isinstance(item, tuple) and item[0] == "*":  # a (b / c) still divides by c
                factors, divisors = factors + item[1], divisors + item[2]
            else:
                factors.append(item)
        return "*", factors, divisors

    def atom(self):
        token = self.take()
        if token == "sum_":
            if not self.skip("{"):
                return "sum", [self.take()], self.product()
            names, _ = [name for name, _ in self.events()], self.take("}")
            return "sum", names, self.product()
        if token == "P(":
            node = "P", self.events(), self.events() if self.skip("|") else []
        elif token == "(":
            node = self.expression()
        else:
            return Fraction(token)
        self.take(")")
        return node

    def events(self):
        event = self.take(), self.take() if self.skip("=") else None
        return [event, *(self.events() if self.skip(",") else [])]


def _free(node):
    match node:
        case ("P", events, given):
            return {name for name, state in events + given if state is None}
        case ("sum", names, body):
            return _free(body) - set(names)
        case ("+", terms):
            return set().union(*(_free(term) for _, term in terms))
        case ("*", factors, divisors):
            return set().union(*map(_free, factors + divisors))
    return set()


def entry(data, parameters):
    match data:
        case ["symbol", name]:
            return Fraction(parameters[name])
        case ["^", base, power]:
            return entry(base, parameters) ** power
        case [operator, *parts]:
            return {"+": sum, "*": prod}[operator](entry(part, parameters) for part in parts)
    return Fraction(data)


def _rows(factor, parameters):
    rows = {tuple(cell): entry(value, parameters) for cell, value in factor["rows"]}
    return {cell: value for cell, value in rows.items() if value}


def joint(data, parameters=None, states=None):
    """The normalised product of the factors of a model or counterexample.

    `states` adds variables that are in no factor, which are uniform.
    """
    states = {
        name: labels or ["0", "1"] for name, labels in ((states or {}) | data["states"]).items()
    }
    tables = [(factor["scope"], _rows(factor, parameters)) for factor in data["factors"]]
    weights = {}
    for cell in product(*states.values()):
        at = dict(zip(states, cell, strict=True))
        weights[cell] = prod(rows.get(tuple(at[n] for n in scope), 0) for scope, rows in tables)
    return Joint(states, {cell: weight for cell, weight in weights.items() if weight})


def admissible(model, parameters):
    """Whether the values meet the assumptions, and give no negative entry and some outcome."""
    if not all(
        ASSUMPTIONS[word](Fraction(parameters[name]))
        for name, words in model["symbols"].items()
        for word in words
    ):
        return False
    fixed = [factor for factor in model["factors"] if factor["rows"] is not None]
    try:
        if any(value < 0 for factor in fixed for value in _rows(factor, parameters).values()):
            return False
    except ZeroDivisionError:
        return False
    return bool(joint({"states": model["states"], "factors": fixed}, parameters).table)


def counterexample(verdict):
    """The joint of a refuted verdict's counterexample, which must be an instance of its model."""
    model, instance = verdict["model"], verdict["counterexample"]
    assert all(value > 0 for f in instance["factors"] for value in _rows(f, {}).values())
    if model is None:
        return joint(instance)
    parameters = instance.get("parameters", {})
    assert admissible(model, parameters), "the parameters are not admissible"
    assert all(
        model["states"][name] in (None, labels) for name, labels in instance["states"].items()
    )
    unmatched = [(factor["scope"], _rows(factor, {})) for factor in instance["factors"]]
    free = [factor["scope"] for factor in model["factors"] if factor["rows"] is None]
    for factor in model["factors"]:
        if factor["rows"] is not None:
            unmatched.remove((factor["scope"], _rows(factor, parameters)))
    for scope, rows in unmatched:
        hosts = [host for host in free if set(scope) <= set(host)]
        cells = list(product(*(instance["states"][name] for name in scope)))
        if model["kind"] == "bayes":
            assert scope[-1] in [host[-1] for host in hosts], "a table does not fit the graph"
            for above in {cell[:-1] for cell in cells}:
                assert sum(value for cell, value in rows.items() if cell[:-1] == above) == 1
        else:
            assert hosts and len(rows) == len(cells), "a factor is off the cliques, or has a zero"
    if model["kind"] == "bayes":
        assert len({scope[-1] for scope, _ in unmatched}) == len(unmatched), (
            "a variable has two tables"
        )
    return joint(instance, states=model["states"])


def subsets(names):
    names = list(names)
    return chain.from_iterable(combinations(names, size) for size in range(len(names) + 1))


def elementary(names):
    """Each (x, y, z) with single x and y, as sorted tuples."""
    names = sorted(names)
    for x, y in combinations(names, 2):
        for z in subsets(name for name in names if name not in (x, y)):
            yield (x,), (y,), z


def separated(graph, x, y, z=()):
    """The textbook definition, path by path, on a networkx graph."""

    def passes(before, name, after):
        if graph.is_directed() and graph.has_edge(before, name) and graph.has_edge(after, name):
            return not {name, *networkx.descendants(graph, name)}.isdisjoint(z)
        return name not in z

    skeleton = networkx.Graph(graph)
    return not any(
        all(passes(a, b, c) for (a, b), (_, c) in pairwise(pairwise(path)))
        for start, end in product(x, y)
        for path in networkx.all_simple_paths(skeleton, start, end)
    )


def separations(graph, names=None):
    nodes, edges = frozenset(graph.nodes), frozenset(graph.edges())
    return set(_separations(graph.is_directed(), nodes, edges, frozenset(names or nodes)))


@cache
def _separations(directed, nodes, edges, names):
    graph = networkx.DiGraph() if directed else networkx.Graph()
    graph.update(edges, nodes)
    return [s for s in elementary(names) if separated(graph, *s)]


def all_dags(names):
    pairs = list(combinations(names, 2))
    for turns in product((0, 1, -1), repeat=len(pairs)):
        graph = networkx.DiGraph()
        graph.add_nodes_from(names)
        graph.add_edges_from(pair[::turn] for pair, turn in zip(pairs, turns, strict=True) if turn)
        if networkx.is_directed_acyclic_graph(graph):
            yield graph


def all_undirected_graphs(names):
    for edges in subsets(combinations(names, 2)):
        graph = networkx.Graph()
        graph.add_nodes_from(names)
        graph.add_edges_from(edges)
        yield graph


def factorizes(table, graph):
    """Whether a Joint is a product over the families, or the cliques, of a networkx graph."""
    p = table.probability
    outcomes = list(table.cells(list(table.states)))

    def part(at, names):
        return {name: at[name] for name in names}

    if graph.is_directed():
        families = [(name, list(graph.pred[name])) for name in graph]
        return all(
            p(at)
            == prod(
                p(part(at, [name, *above])) / (p(part(at, above)) or 1) for name, above in families
            )
            for at in outcomes
        )
    cliques = list(networkx.find_cliques(graph))
    if any(not p(at) and all(p(part(at, clique)) for clique in cliques) for at in outcomes):
        return False
    # The logarithm must be a sum of clique terms, and so must the power of each prime.
    possible = [at for at in outcomes if p(at)]
    columns = {tuple(part(at, clique).items()) for at in possible for clique in cliques}
    powers = [sympy.factorrat(sympy.Rational(p(at))) for at in possible]
    design = [[int(dict(column).items() <= at.items()) for column in columns] for at in possible]
    primes = set().union(*powers)
    both = [
        row + [exponents.get(q, 0) for q in primes]
        for row, exponents in zip(design, powers, strict=True)
    ]
    return sympy.Matrix(design).to_DM().rank() == sympy.Matrix(both).to_DM().rank()


def tree(text):
    """An expression, or a claim of the first release, in the form of a saved one."""
    if ":" in text:
        relation, graph = text.split(":")
        return {"kind": "graph", "relation": relation.strip(), "graph": _graph_tree(graph)}
    if " or " in text:
        return {"kind": "or", "parts": list(map(tree, text.split(" or ")))}
    if text.startswith("not "):
        return {"kind": "not", "denied": tree(text[4:])}
    if "_||_" in text:
        x, y, z, context = read_statement(text)
        x, y = ([n for n in side if n not in z and n not in dict(context)] for side in (x, y))
        return {"kind": "independence", "x": x, "y": y, "z": z, "context": context}
    reader = _Reader(text)
    root = _saved(reader.expression())
    if reader.skip("="):
        root = {"kind": "equation", "left": root, "right": _saved(reader.expression())}
    reader.take("")
    return root


def _saved(node):
    match node:
        case ("P", *parts):
            events, given = (
                [(n, [s.count("'")] if s and "'" in s else s) for n, s in pairs] for pairs in parts
            )
            return {"kind": "probability", "events": events, "given": given}
        case ("sum", names, body):
            return {"kind": "sum", "names": names, "body": _saved(body)}
        case ("+", terms):
            return {"kind": "addition", "terms": [[sign, _saved(term)] for sign, term in terms]}
        case ("*", factors, divisors):
            above, below = (list(map(_saved, part)) for part in (factors, divisors))
            return {"kind": "product", "factors": above, "divisors": below}
    return str(node)


def _graph_tree(text):
    graph = networkx.Graph() if "--" in text else networkx.DiGraph()
    graph.add_nodes_from(re.findall(r"[A-Z]", text))
    graph.add_edges_from(re.findall(r"(\w) -[->] (?=(\w))", text))
    hidden = re.findall(r"(\w) \[hidden", text)
    for pair in re.findall(r"(\w) <-> (?=(\w))", text):
        hidden.append("<->".join(sorted(pair)))
        graph.add_edges_from((hidden[-1], end) for end in pair)
    directed = graph.is_directed()
    scopes = ([*graph.pred[n], n] for n in graph) if directed else networkx.find_cliques(graph)
    return {
        "kind": "bayes" if directed else "markov",
        "states": dict.fromkeys(graph),
        "factors": [{"scope": scope, "rows": None} for scope in scopes],
        "hidden": hidden,
        "symbols": {},
    }
