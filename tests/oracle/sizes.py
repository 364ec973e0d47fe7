"""A question about every size, written out at one. It ignores indep.

A name such as X_{1:t-1}, pa(X_i) or X_{1:N} ∖ X_i stands for the members that the family has.
"""

import re
from functools import cache
from itertools import combinations, product

import networkx
from oracle.worlds import named, nodes, slot

TRUE = {"kind": "independence", "x": [], "y": [], "z": [], "context": []}
_INDEX = r"([^\W\d_]*)([+-]?\d+)?"
_PART = re.compile(rf"(?:(\w+)\()?(\w+[_^])\{{?{_INDEX}(:{_INDEX})?\}}?\)?")


class MeaninglessError(Exception):
    """At this size a variable stands on both sides of an independence, or has no relatives."""


@cache
def parts_of(name):
    """The kinship, the stem and the two ends of what a name has, and then of what it lacks."""
    parts = []
    for match in map(_PART.fullmatch, name.split(" ∖ ")):
        if not match:
            return []
        kinship, stem, letter, offset, is_range, last_letter, last_offset = match.groups()
        first = letter, int(offset or 0)
        last = (last_letter, int(last_offset or 0)) if is_range else first
        parts.append((kinship, stem, first, last))
    return parts


def number(index, values):
    return index[1] + (values[index[0]] if index[0] else 0)


def each_value(span, values):
    """With no counter, the values as they are if the span is not empty."""
    counter, first, last = span
    numbers = range(number(first, values), number(last, values) + 1)
    return [values | {counter: n} for n in numbers] if counter else [values for _ in numbers[:1]]


def allows(sizes, values):
    if values.keys() != {*sizes["letters"], *sizes["positions"]}:
        return False
    met = (number(low, values) <= number(high, values) for low, high in sizes["conditions"])
    return all(values[letter] >= 1 for letter in sizes["letters"]) and all(met)


def small_values(sizes, largest):
    letters, positions = sizes["letters"], sizes["positions"]
    ranges = [range(1, largest + 1)] * len(letters) + [range(largest + 1)] * len(positions)
    every = (dict(zip(letters + positions, cell, strict=True)) for cell in product(*ranges))
    return [values for values in every if allows(sizes, values)]


def families_at(sizes, values):
    return {
        stem: range(number(first, values), number(last, values) + 1)
        for stem, (first, last) in sizes["families"].items()
    }


def some_dag(rng, names):
    return {name: [n for n in names[:at] if rng.random() < 0.5] for at, name in enumerate(names)}


def _closure(steps, start):
    reached = list(start)
    for name in reached:
        reached += [other for other in steps[name] if other not in reached]
    return set(reached)


def _relatives(parents, kinship, centre):
    if centre not in parents:
        raise MeaninglessError
    children = {name: [other for other in parents if name in parents[other]] for name in parents}
    above, below = set(parents[centre]), set(children[centre])
    related = {
        "pa": above,
        "ch": below,
        "ne": above | below,
        "mb": above.union(below, *map(parents.get, below)),
        "an": _closure(parents, [centre]),
        "de": (descendants := _closure(children, [centre])),
        "nondescendants": parents.keys() - descendants,
        "nd": parents.keys() - descendants - above,
    }
    return [name for name in parents if name in related[kinship] and name != centre]


class OneSize:
    def __init__(self, sizes, values, parents=None):
        self.sizes, self.values, self.parents = sizes, values, parents
        self.families = families_at(sizes, values)

    def family(self, stem):
        return [f"{stem}{index}" for index in self.families[stem]]

    def has_its_dag(self):
        if self.sizes["dag"] is None or self.parents is None:
            return self.sizes["dag"] is None and self.parents is None
        names = self.family(self.sizes["dag"])
        return self.parents.keys() == set(names) and all(
            {*self.parents[name]} <= {*names[:place]} for place, name in enumerate(names)
        )

    def _members(self, part, values):
        kinship, stem, first, last = part
        if kinship:
            return _relatives(self.parents, kinship, f"{stem}{number(first, values)}")
        indices = range(number(first, values), number(last, values) + 1)
        return [f"{stem}{index}" for index in indices if index in self.families[stem]]

    def variables(self, name, values):
        parts = parts_of(name)
        if not parts or parts[0][1] not in self.families:
            return [name]
        whole, *removed = (self._members(part, values) for part in parts)
        return [member for member in whole if not any(member in part for part in removed)]

    def _names(self, names, values):
        return list(dict.fromkeys(n for name in names for n in self.variables(name, values)))

    def _events(self, events, values):
        return [[n, state] for name, state in events for n in self.variables(name, values)]

    def _slots(self, slots, values):
        places = ((n, primes) for m, primes in map(slot, slots) for n in self.variables(m, values))
        return [[name, [primes]] if primes else name for name, primes in dict.fromkeys(places)]

    def tree(self, node, values):
        if isinstance(node, str):
            return node
        match node["kind"]:
            case "independence":
                z = self._names(node["z"], values)
                x, y = ([n for n in self._names(node[k], values) if n not in z] for k in "xy")
                if {*x} & {*y}:
                    raise MeaninglessError
                return node | {"x": x, "y": y, "z": z}
            case "information":
                node = node | {key: self._names(node[key], values) for key in "xyz"}
                return node if node["x"] and node["y"] else "0"
            case "probability" | "applied":
                keys = (key for key in ("events", "given", "arguments") if key in node)
                return node | {key: self._events(node[key], values) for key in keys}
            case "each":
                parts = [self.tree(node["claim"], at) for at in each_value(node["span"], values)]
                return {"kind": "and", "parts": parts} if parts else TRUE
            case "indexed":
                terms = [self.tree(node["body"], at) for at in each_value(node["span"], values)]
                if node["operator"] == "product":
                    return _flat(terms, [])
                added = {"kind": "addition", "terms": [[1, term] for term in terms]}
                return terms[0] if len(terms) == 1 else added
            case "product":
                parts = ([self.tree(p, values) for p in node[k]] for k in ("factors", "divisors"))
                return _flat(*parts)
            case "addition":
                return node | {"terms": [[s, self.tree(t, values)] for s, t in node["terms"]]}
            case "and" | "or":
                return node | {"parts": [self.tree(part, values) for part in node["parts"]]}
        keys = (key for key in ("left", "right", "body", "argument", "denied") if key in node)
        node = node | {key: self.tree(node[key], values) for key in keys}
        return node | {"names": self._slots(node["names"], values)} if "names" in node else node

    def model(self, states):
        if (template := self.sizes["template"]) is None:
            return None
        names = template["others"] + [name for stem in self.families for name in self.family(stem)]
        pairs = set()
        for edges in template["edges"]:
            every = [self.values]
            for span in edges["spans"]:
                every = [inner for outer in every for inner in each_value(span, outer)]
            for at in every:
                pairs.update(product(*(self.variables(edges[end], at) for end in ("tail", "head"))))
        return _model(names, pairs, template["directed"], states)

    def question(self, data):
        """The ordinary question, in the form in which a verdict saves it."""
        trees, continuous = data["question"], data["question"].get("continuous") or ()
        continuous = [
            n for c in continuous for n in (self.family(c) if c in self.families else [c])
        ]
        # A state exists at each size, even where the range that names it is empty.
        mentioned = named([trees["claim"], trees["premises"]]).items()
        chances = (
            {"kind": "probability", "events": [[name, state]], "given": []}
            for name, states in mentioned
            for state in sorted(states)
        )
        premises = [self.tree(premise, self.values) for premise in trees["premises"]]
        premises += [{"kind": "equation", "left": chance, "right": chance} for chance in chances]
        trees = trees | {
            "claim": self.tree(trees["claim"], self.values),
            "premises": premises,
            "continuous": continuous,
            "sizes": None,
        }
        return data | {"question": trees, "model": self.model(trees["states"]), "variables": ()}


def _flat(factors, divisors):
    """A product over an index is as many factors of the product that it stands in."""
    above, below = [], list(divisors)
    for factor in factors:
        inner = isinstance(factor, dict) and factor["kind"] == "product"
        above += factor["factors"] if inner else [factor]
        below += factor["divisors"] if inner else []
    return {"kind": "product", "factors": above, "divisors": below}


def _model(names, pairs, directed, states):
    if directed:
        scopes = [[*sorted(tail for tail, head in pairs if head == name), name] for name in names]
    else:
        graph = networkx.Graph(pair for pair in sorted(pairs) if pair[0] != pair[1])
        graph.add_nodes_from(names)
        scopes = sorted(map(sorted, networkx.find_cliques(graph)))
    return {
        "kind": "bayes" if directed else "markov",
        "states": {name: states.get(name) for name in names},
        "factors": [{"scope": scope, "rows": None} for scope in scopes],
        "hidden": [],
        "symbols": {},
    }


def likely_models(size, trees):
    """Networks whose distributions are likely to meet the premises, for a question with none.

    One runs up the indices and one down, with each edge that no independence or conditional speaks
    against. The one with more edges comes first, as it meets fewer claims by accident.
    """
    numbered = [(n, f"{stem}{n}") for stem, span in size.families.items() for n in span]
    others = {*named([trees["claim"], trees["premises"]]), *trees["states"]}
    others.update(name for scope in trees["functions"].values() for name in scope)
    others = sorted(others.difference(name for _, name in numbered))
    graphs = []
    for direction in (1, -1):
        names = others + [name for _, name in sorted((direction * n, name) for n, name in numbered)]
        pairs = set(combinations(names, 2))
        for node in nodes(trees["premises"]):
            if node["kind"] == "independence":
                pairs -= {*product(node["x"], node["y"]), *product(node["y"], node["x"])}
            elif node["kind"] == "probability" and len(node["events"]) == 1:
                child, given = node["events"][0][0], dict(node["given"])
                pairs -= {(name, child) for name in names if name not in given}
        graphs.append((names, pairs))
    graphs.sort(key=lambda graph: -len(graph[1]))
    return (_model(names, pairs, True, trees["states"]) for names, pairs in graphs)


def separation_in(model):
    """The test of whether a statement is a separation, by the moral graph of its ancestors."""
    scopes = [factor["scope"] for factor in model["factors"]]
    parents = {scope[-1]: scope[:-1] for scope in scopes} if model["kind"] == "bayes" else None

    def is_separated(statement):
        x, y, z = (set(statement[key]) for key in "xyz")
        ancestors = parents and _closure(parents, x | y | z)
        groups = [set(scope) - z for scope in scopes if not parents or scope[-1] in ancestors]
        while touching := [group for group in groups if group & x and not group <= x]:
            x = x.union(*touching)
        return x.isdisjoint(y)

    return is_separated
