"""Graph text, and the graph that any source of nodes and edges comes down to."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, islice, product

from indep.kernel.core.budget import MAX_TABLE, Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.wellformed import MAX_STATES
from indep.text.elaborate.graphs import graph_steps
from indep.text.elaborate.indices import Expansion
from indep.text.names import quote

Edge = tuple[str, str]


@dataclass
class Graph:
    """Nodes and edges in the order first met; the dicts are ordered sets."""

    nodes: dict[str, None] = field(default_factory=dict)
    arrows: dict[Edge, None] = field(default_factory=dict)
    lines: dict[Edge, None] = field(default_factory=dict)
    bidirected: dict[Edge, None] = field(default_factory=dict)
    hidden: set[str] = field(default_factory=set)
    sizes: dict[str, int] = field(default_factory=dict)  # of hidden variables, where they are fixed
    circled: dict[tuple[Edge, str], None] = field(default_factory=dict)  # with signs such as @->
    kind: str | None = None  # that of its GraphClass, such as "cpdag", if it is no plain network
    selected: dict[str, None] = field(default_factory=dict)  # a file may say that these are given

    def add_edge(self, first: str, sign: str, second: str) -> None:
        """`sign` is ->, <-, <-> or --, or one with @ for a circle."""
        if first == second:
            loop = f"{quote(first)} {sign} {quote(first)}"
            raise InputError(f"{loop} joins a variable to itself, in a cycle of one edge")
        self.nodes[first] = self.nodes[second] = None
        if "@" in sign:
            self.circled[(first, second), sign] = None
        elif sign in ("->", "<-"):
            self.arrows[(first, second) if sign == "->" else (second, first)] = None
        else:
            edges = self.lines if sign == "--" else self.bidirected
            if (second, first) not in edges:
                edges[first, second] = None

    def hide(self, name: str, size: int) -> None:
        """A size of 0 leaves the number of states open."""
        self.hidden.add(name)
        if size > MAX_STATES:
            raise InputError(f"{quote(name)} has more than the limit of {MAX_STATES:,} states")
        if size and self.sizes.setdefault(name, size) != size:
            raise InputError(f"{quote(name)} is given two numbers of states")

    def clique_factors(self, clock: Budget | None = None) -> tuple[Factor, ...]:
        import networkx

        names = list(self.nodes)
        number = {name: index for index, name in enumerate(names)}
        numbered = networkx.Graph((number[a], number[b]) for a, b in self.lines)
        numbered.add_nodes_from(range(len(names)))
        cliques = []
        for clique in islice(networkx.find_cliques(numbered), MAX_TABLE // 4 + 1):
            Expansion(clock).pay(len(clique))
            cliques.append(sorted(clique))
        cliques.sort()
        if len(cliques) > MAX_TABLE // 4:
            raise InputError(
                f"the graph has more than the limit of {MAX_TABLE // 4:,} maximal cliques"
            )
        return tuple(Factor(tuple(names[index] for index in clique)) for clique in cliques)

    @property
    def mixed(self) -> bool:
        return bool(self.circled or (self.lines and (self.arrows or self.bidirected)))

    def check_unmixed(self) -> None:
        if self.circled:
            raise InputError("circle marks belong to a PAG; orient the edge, or use GraphClass")
        if self.lines and (self.arrows or self.bidirected):
            arrow = _edge(
                next(iter(self.arrows or self.bidirected)), "->" if self.arrows else "<->"
            )
            raise InputError(
                f"the graph mixes directed and undirected edges ({arrow} and "
                f"{_edge(next(iter(self.lines)), '--')}); use one kind. A CPDAG is a GraphClass, "
                "which loads from dagitty's pdag { } or from Tetrad's text"
            )

    def parents(self) -> dict[str, tuple[str, ...]]:
        """Each variable's parents, with an unnamed hidden one for each bidirected edge."""
        parents: dict[str, list[str]] = {name: [] for name in self.nodes}
        for parent, child in self.arrows:
            parents[child].append(parent)
        for pair in self.bidirected:
            name = unnamed_parent(*pair)
            if name in parents:
                raise InputError(f"the name {quote(name)} is needed for a bidirected edge")
            parents[name] = []
            for child in pair:
                parents[child].append(name)
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            cycle = [quote(name) for name in error.args[1]]
            shown = cycle if len(cycle) <= 30 else [*cycle[:15], "...", *cycle[-5:]]
            raise InputError(f"the graph has a cycle: {' -> '.join(shown)}") from None
        return {name: tuple(above) for name, above in parents.items()}

    def bare_model(self) -> Model:
        """The graph alone, as the kernel holds it: free tables, and no states but its sizes."""
        self.check_unmixed()
        sized = {name: tuple(map(str, range(size))) for name, size in self.sizes.items()}
        if self.lines:
            factors = tuple(map(Factor, self.lines))
            states = dict.fromkeys(self.nodes) | sized
            return Model("markov", states, factors, frozenset(self.hidden))
        parents = self.parents()
        factors = tuple(Factor((*above, name)) for name, above in parents.items())
        hidden = frozenset(self.hidden | (parents.keys() - self.nodes.keys()))
        return Model("bayes", dict.fromkeys(parents) | sized, factors, hidden)


def unnamed_parent(first: str, second: str) -> str:
    return "<->".join(map(quote, sorted((first, second))))


def graph_of(model: Model) -> Graph:
    """A model's graph, with its unnamed hidden parents as bidirected edges again."""
    graph = Graph(dict.fromkeys(model.states), hidden=set(model.hidden))
    graph.sizes = {name: len(states) for name in model.hidden if (states := model.states[name])}
    for name in model.states if model.directed and model.hidden else ():
        if name in model.hidden and model.states[name] is None and not model.parents[name]:
            children = [f.scope[-1] for f in model.factors_of[name] if f.scope != (name,)]
            if len(children) == 2 and name == unnamed_parent(*children):
                del graph.nodes[name]
                graph.hidden.remove(name)
                graph.bidirected[children[0], children[1]] = None
    for factor in model.factors:
        *parents, child = factor.scope
        if model.directed:
            graph.arrows.update({(p, child): None for p in parents if p in graph.nodes})
        else:
            for first, second in combinations(factor.scope, 2):
                graph.add_edge(first, "--", second)
    return graph


def open_model(graph: Graph, clock: Budget | None = None) -> Model:
    """All the distributions that factorize over the graph, with any number of states."""
    bare = graph.bare_model()
    return bare if bare.directed else replace(bare, factors=graph.clique_factors(clock))


def parse_graph(text: str, clock: Budget | None = None, mixed: bool = False) -> Graph:
    """Read text such as `A -> B <- C; Lone; U [hidden] -> {A B}; X_i -> X_{i+1} for i = 1..5`."""
    graph = Graph()
    add_graph_text(graph, text, clock)
    if not mixed:
        graph.check_unmixed()
    elif graph.mixed:
        graph.kind = "cpdag"
    return graph


def add_graph_text(graph: Graph, text: str, clock: Budget | None = None) -> None:
    spellings = list(graph.nodes)
    for before, sign, nodes, hidden in graph_steps(text, spellings, clock):
        graph.nodes.update(dict.fromkeys(nodes))
        for name, size in hidden:
            graph.hide(name, size)
        if len(before) * len(nodes) + len(graph.arrows) + len(graph.lines) > MAX_TABLE:
            raise InputError(f"the graph has more than the limit of {MAX_TABLE:,} edges")
        for first, second in product(before, nodes):
            graph.add_edge(first, sign, second)
    if not graph.nodes:
        raise InputError("the graph is empty; write it like A -> B -> C")


def _edge(pair: Iterable[str], sign: str) -> str:
    return f" {sign} ".join(map(quote, pair))
