"""Random questions about every size, each with its own way of writing out one size.

Nothing here uses the package, so what it writes out is an independent account of what is meant.
"""

from dataclasses import dataclass
from itertools import combinations, product

import networkx as nx
from hypothesis import strategies as st


@dataclass(frozen=True)
class End:
    """A number, N, or a position, plus an offset."""

    letter: str
    offset: int

    def __str__(self):
        if not self.letter:
            return str(self.offset)
        return self.letter + (f"{self.offset:+}" if self.offset else "")

    def at(self, values):
        return values.get(self.letter, 0) + self.offset


ONE, LAST = End("", 1), End("N", 0)


@dataclass(frozen=True)
class Part:
    """C is a lone variable. X and Y are families, of which this is a member or a range."""

    family: str
    first: End | None = None
    last: End | None = None

    def __str__(self):
        if self.first is None:
            return self.family
        return f"{self.family}_{{{self.first}{f':{self.last}' if self.last else ''}}}"

    def at(self, values):
        if self.first is None:
            return [self.family]
        numbers = range(self.first.at(values), (self.last or self.first).at(values) + 1)
        return [f"{self.family}_{number}" for number in numbers]


def text(parts):
    return ", ".join(map(str, parts))


def names(parts, values):
    return [name for part in parts for name in part.at(values)]


@dataclass(frozen=True)
class Template:
    """Each edge has a tail, a head and a lag. All lags run the same way, so there is no cycle."""

    families: tuple[str, ...]
    edges: tuple[tuple[str, str, int], ...]
    sign: str
    backwards: bool

    def lines(self):
        lines = [f"model C; {'; '.join(f'{family}_{{1:N}}' for family in self.families)}"]
        for tail, head, lag in self.edges:
            lags = (0, -lag) if self.backwards else (-lag, 0)
            ends = [
                n if n == "C" else f"{n}_{{{End('i', k)}}}"
                for n, k in zip((tail, head), lags, strict=False)
            ]
            lines.append(f"model {ends[0]} {self.sign} {ends[1]} for i = {1 + lag}..N")
        return lines

    def graph(self, size):
        graph = nx.DiGraph() if self.sign == "->" else nx.Graph()
        graph.add_nodes_from(
            ["C", *(f"{f}_{n}" for f in self.families for n in range(1, size + 1))]
        )
        for tail, head, lag in self.edges:
            for late in range(1 + lag, size + 1):
                numbers = (late, late - lag) if self.backwards else (late - lag, late)
                ends = [
                    n if n == "C" else f"{n}_{k}"
                    for n, k in zip((tail, head), numbers, strict=False)
                ]
                graph.add_edge(*ends)
        return graph

    def line_at(self, size):
        graph = self.graph(size)
        return "model " + "; ".join([*graph, *(f"{a} {self.sign} {b}" for a, b in graph.edges)])


@st.composite
def templates(draw, signs=("->", "->", "--"), lags=(1, 1, 1, 2, 3, 40)):
    families = draw(st.sampled_from([("X",), ("X", "Y")]))
    choices = [(a, b, lag) for a, b in product(families, repeat=2) for lag in lags]
    choices += [
        ("C", "X", 0),
        *([("X", "Y", 0), ("X", "Y", 0), ("Y", "C", 0)] * (len(families) - 1)),
    ]
    edges = draw(st.lists(st.sampled_from(choices), min_size=1, max_size=3, unique=True))
    if ("Y", "C", 0) in edges and ("C", "X", 0) in edges:
        edges.remove(("Y", "C", 0))
    return Template(families, tuple(edges), draw(st.sampled_from(signs)), draw(st.booleans()))


def separated(graph, x, y, z):
    if not x or not y:
        return True
    if graph.is_directed():  # by the moral graph of the ancestors, which takes linear time
        named = {*x, *y, *z}
        reached = nx.multi_source_dijkstra_path_length(graph.reverse(copy=False), named)
        graph = nx.moral_graph(graph.subgraph(reached))
    rest = graph.subgraph(set(graph) - set(z))
    return set(y).isdisjoint(nx.multi_source_dijkstra_path_length(rest, set(x)))


@dataclass(frozen=True)
class Statement:
    """It is made at each value of the spans, of which a later one may depend on an earlier."""

    x: tuple[Part, ...]
    y: tuple[Part, ...]
    z: tuple[Part, ...]
    spans: tuple[tuple[str, End, End], ...]

    def __str__(self):
        spans = ", ".join(f"{counter} = {first}..{last}" for counter, first, last in self.spans)
        given = f" | {text(self.z)}" if self.z else ""
        return f"{text(self.x)} _||_ {text(self.y)}{given} for {spans}"

    def at(self, size):
        each = [{"N": size}]
        for counter, first, last in self.spans:
            each = [v | {counter: n} for v in each for n in range(first.at(v), last.at(v) + 1)]
        return [[names(parts, values) for parts in (self.x, self.y, self.z)] for values in each]

    def lines_at(self, size):
        triples = (triple for triple in self.at(size) if triple[0] and triple[1])
        return [
            f"{', '.join(x)} _||_ {', '.join(y)}{' | ' if z else ''}{', '.join(z)}"
            for x, y, z in triples
        ]


def _pieces(family, two_positions):
    """They part the family. A range among them is empty at some positions."""
    t, s = (lambda k: End("t", k)), (lambda k: End("s", k))
    if two_positions:
        ranges = [(ONE, s(-1)), (s(0), None), (s(1), t(-1)), (t(0), None), (t(1), LAST)]
    else:
        ranges = [(ONE, t(-2)), (t(-1), None), (t(0), None), (t(1), None), (t(2), LAST)]
    return [Part(family, *ends) for ends in ranges]


@st.composite
def statements(draw, families):
    two = draw(st.booleans())
    pieces = [Part("C"), *(piece for family in families for piece in _pieces(family, two))]
    sides = {piece: draw(st.sampled_from("xyzzz--")) for piece in pieces}
    first, second = draw(st.permutations(pieces[1:]))[:2]
    sides |= {first: "x", second: "y"}
    x, y, z = (tuple(piece for piece in pieces if sides[piece] == side) for side in "xyz")
    spans = [("t", End("", 2), LAST if two else End("N", -1))]
    if "s" in text(x + y + z):
        spans.append(("s", ONE, End("t", -1)))
    return Statement(x, y, z, tuple(spans))


@st.composite
def local_premises(draw, families):
    """For each family: given some of its near past, a member is independent of some of the rest."""
    premises = []
    for place, family in enumerate(families):
        near = [Part(f, End("i", -1)) for f in families] + [Part("C")]
        near += [Part(f, End("i", 0)) for f in families[:place]]
        far = [Part(f, ONE, End("i", -2)) for f in families]
        sides = {part: draw(st.sampled_from("yyyyzzz-")) for part in near + far} | {far[0]: "y"}
        y, z = (tuple(part for part in sides if sides[part] == side) for side in "yz")
        spans = (("i", End("", draw(st.sampled_from([2, 2, 2, 3, 4]))), LAST),)
        premises.append(Statement((Part(family, End("i", 0)),), y, z, spans))
    return premises


@dataclass(frozen=True)
class Telescoped:
    """A joint probability or entropy, against a conditional for each member of each family."""

    families: tuple[str, ...]
    parents: tuple[tuple[Part, ...], ...]  # by family, in terms of i
    start: int  # the members before it have one conditional together
    given: tuple[Part, ...]
    relation: str
    letter: str

    def _term(self, outcome, given):
        return f"{self.letter}({outcome}{' | ' if given else ''}{given})"

    def _sides(self, terms, listed):
        whole, early = (
            [Part(f, ONE, end) for f in self.families] for end in (LAST, End("", self.start - 1))
        )
        first = [self._term(listed(early), listed(self.given))] if self.start > 1 else []
        right = (" " if self.letter == "P" else " + ").join(first + terms)
        return f"{self._term(listed(whole), listed(self.given))} {self.relation} {right}"

    def __str__(self):
        sign = "prod" if self.letter == "P" else "sum"
        terms = [
            f"({sign}_{{i={self.start}}}^N {self._term(f'{family}_i', text(parents))})"
            for family, parents in zip(self.families, self.parents, strict=False)
        ]
        return self._sides(terms, text)

    def lines_at(self, size):
        terms = [
            self._term(f"{family}_{i}", ", ".join(names(parents, {"i": i, "N": size})))
            for family, parents in zip(self.families, self.parents, strict=False)
            for i in range(self.start, size + 1)
        ]
        return [self._sides(terms, lambda parts: ", ".join(names(parts, {"N": size})))]


@st.composite
def telescoped(draw, families):
    start, given = draw(st.sampled_from([1, 2, 2, 3])), draw(st.sampled_from([(), (Part("C"),)]))
    parents = []
    for place in range(len(families)):
        pasts = [(), (ONE, End("i", -1)), (ONE, End("i", -1))]
        pasts += [(End("i", -lag), End("i", -1)) for lag in range(1, start)] * 2
        chosen = [Part(f, *ends) for f in families if (ends := draw(st.sampled_from(pasts)))]
        chosen += [Part(f, End("i", 0)) for f in families[:place] if draw(st.integers(0, 4))]
        parents.append((*chosen, *(given if draw(st.integers(0, 6)) else ())))
    forms = [("=", "P"), ("=", "P"), ("∝", "P"), ("=", "H"), ("<=", "H"), (">=", "H")]
    return Telescoped(families, tuple(parents), start, given, *draw(st.sampled_from(forms)))


def dags(size):
    """Every DAG on that many nodes, numbered with parents first."""
    pairs = list(combinations(range(1, size + 1), 2))
    for chosen in product((False, True), repeat=len(pairs)):
        graph = nx.DiGraph(pair for pair, is_edge in zip(pairs, chosen, strict=False) if is_edge)
        graph.add_nodes_from(range(1, size + 1))
        yield graph


def sets_around(graph, i):
    parents, children = set(graph.predecessors(i)), set(graph.successors(i))
    blanket = parents.union(children, *map(graph.predecessors, children)) - {i}
    descendants, before = nx.descendants(graph, i), {n for n in graph if n < i}
    return {
        "X_i": {i},
        "pa(X_i)": parents,
        "ch(X_i)": children,
        "ne(X_i)": parents | children,
        "mb(X_i)": blanket,
        "an(X_i)": nx.ancestors(graph, i),
        "de(X_i)": descendants,
        "nd(X_i)": set(graph) - descendants - parents - {i},
        "X_{1:i-1}": before,
        "X_{i+1:N}": set(graph) - before - {i},
        "X_{-i}": set(graph) - {i},
        "mb(X_i) ∖ ne(X_i)": blanket - parents - children,
        "X_{1:i-1} ∖ an(X_i)": before - nx.ancestors(graph, i),
    }
