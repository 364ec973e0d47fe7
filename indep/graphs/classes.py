"""A member of the class that a CPDAG, a MAG or a PAG stands for, and the MAG of a network."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, product

from indep.graphs.equivalence import orient
from indep.graphs.separation import Separation, separation_of
from indep.graphs.separators import minimal_separators
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Independence
from indep.kernel.core.model import ancestors
from indep.kernel.graphs.separation import usual_separator
from indep.text.graph_text import Edge, Graph
from indep.text.names import quote

Marks = dict[Edge, str]  # at the second end of each edge, taken both ways: >, - or @


def marks_of(graph: Graph) -> Marks:
    marks: Marks = {}
    signs = (("->", graph.arrows), ("--", graph.lines), ("<->", graph.bidirected))
    edges = [(edge, sign) for sign, pairs in signs for edge in pairs]
    for (a, b), sign in [*edges, *graph.circled]:
        near, far = sign[0].replace("<", ">"), sign[-1]
        if marks.setdefault((a, b), far) != far or marks.setdefault((b, a), near) != near:
            raise InputError(f"{quote(a)} and {quote(b)} are joined twice; keep one edge")
    return marks


def neighbours_of(names: Iterable[str], marks: Marks) -> dict[str, set[str]]:
    near = {name: set[str]() for name in names}
    for a, b in marks:
        near[a].add(b)
    return near


def extension(graph: Graph) -> Graph:
    """A DAG with the arrows of a CPDAG, and no other collider between unjoined parents."""
    order = orient(neighbours_of(graph.nodes, marks_of(graph)), set(graph.arrows))
    if order is None:
        Graph(graph.nodes, graph.arrows).parents()  # it names a cycle, if that is the cause
        raise InputError(
            "the graph has no member: each way to direct its lines makes a cycle, or a collider "
            "between unjoined parents that it does not show"
        )
    rank = {name: place for place, name in enumerate(order)}
    turned = ((a, b) if rank[a] < rank[b] else (b, a) for a, b in graph.lines)
    return Graph(graph.nodes, graph.arrows | dict.fromkeys(turned))


def _require_ancestral(graph: Graph) -> None:
    parents = Graph(graph.nodes, graph.arrows).parents()
    for a, b in (pair for edge in graph.bidirected for pair in (edge, edge[::-1])):
        if a in ancestors(parents, [b]):
            cause = f"{quote(a)} <-> {quote(b)} says that {quote(a)} is no ancestor of {quote(b)}"
            raise InputError(f"the graph has no member: {cause}, but arrows lead there")
    heads = {b for _, b in graph.arrows}.union(*graph.bidirected)
    if mixed := [name for line in graph.lines for name in line if name in heads]:
        raise InputError(f"the graph has no member: {quote(mixed[0])} has a line and an arrowhead")


def canonical(mag: Graph) -> tuple[Graph, tuple[str, ...]]:
    """A DAG with this MAG, and its selected variables: a child of the two ends of each line."""
    _require_ancestral(mag)
    dag = Graph(dict(mag.nodes), dict(mag.arrows), bidirected=mag.bidirected)
    selected = {f"{quote(a)}--{quote(b)}": (a, b) for a, b in mag.lines}
    for name, ends in selected.items():
        if name in mag.nodes:
            raise InputError(f"the name {quote(name)} is needed for a line")
        for end in ends:
            dag.add_edge(end, "->", name)
    graph, marks = separation_of(dag.bare_model()), marks_of(mag)
    # Only two variables that colliders join can be inseparable without an edge.
    for a, b in combinations(dict.fromkeys(n for edge in mag.bidirected for n in edge), 2):
        given = {*usual_separator(graph.model, a, b), *selected}
        if (a, b) not in marks and not graph.separated([a], [b], given):
            cause = f"nothing separates {quote(a)} from {quote(b)}, yet no edge joins them"
            raise InputError(f"the graph has no member: {cause}")
    return dag, tuple(selected)


def _discriminated(marks: Marks, near: dict[str, set[str]], q: str, v: str, y: str) -> bool:
    """Whether a path of colliders that are parents of y, ending in q, comes from beyond y.

    Only marks that the PAG shows count. A path that discriminates in some members alone tells no
    two classes apart (Ali, Richardson and Spirtes, 2009).
    """
    seen = {q, v, y}
    pending = [q] if marks[v, q] == ">" else []
    for name in pending:
        if marks.get((y, name)) == "-":
            for other in (
                neighbour for neighbour in near[name] - seen if marks[neighbour, name] == ">"
            ):
                if other not in near[y]:
                    return True
                if marks[name, other] == ">":
                    seen.add(other)
                    pending.append(other)
    return False


def without_circles(pag: Graph) -> Graph:
    """A MAG of the PAG (Zhang, 2006): a circle takes the mark that makes its edge an arrow."""
    marks = marks_of(pag)
    loose = [edge for edge in marks if marks[edge] == marks[edge[::-1]] == "@"]
    turned = extension(Graph(pag.nodes, lines={(a, b): None for a, b in loose if a < b})).arrows
    chosen = dict(marks)
    for (a, b), mark in marks.items():
        if mark == "@":
            chosen[a, b] = ">" if marks[b, a] == "-" or (a, b) in turned else "-"
    _require_complete(pag, marks, chosen)
    mag = Graph(dict(pag.nodes))
    for (a, b), far in chosen.items():
        mag.add_edge(a, _SIGNS[chosen[b, a], far], b)
    return mag


def _require_complete(pag: Graph, marks: Marks, chosen: Marks) -> None:
    """No circle may stand where the choice of a mark would change the independences."""
    near = neighbours_of(pag.nodes, marks)
    for v in pag.nodes:
        for q, y in (pair for two in combinations(sorted(near[v]), 2) for pair in (two, two[::-1])):
            ends = {marks[q, v], marks[y, v]}
            if "@" not in ends or "-" in ends:
                continue
            if y in near[q]:
                matters = _discriminated(marks, near, q, v, y)
            else:
                matters = ">" in ends or chosen[q, v] == chosen[y, v] == ">"
            if matters:
                raise InputError(
                    f"the PAG is not complete: it leaves open whether {quote(v)} is a collider "
                    f"between {quote(q)} and {quote(y)}, so its members may differ; orient it"
                )


_SIGNS = {("-", "-"): "--", ("-", ">"): "->", (">", "-"): "<-", (">", ">"): "<->"}


def mag_of(graph: Separation, budget: Budget) -> Graph:
    """It joins what nothing separates, with an arrowhead at an end that is no ancestor."""
    model = graph.model
    mag = Graph(dict.fromkeys(model.observed))
    above = {name: ancestors(model.parents, [name]) for name in model.observed}
    for a, b in combinations(model.observed, 2):
        budget.spend(len(above[a]) + len(above[b]))
        if not graph.separated([a], [b], usual_separator(model, a, b)):
            at_a = "-" if a in above[b] else ">"
            at_b = "-" if b in above[a] else ">"
            mag.add_edge(a, _SIGNS[at_a, at_b], b)
    return mag


def members(graph: Graph) -> Iterator[Graph]:
    """Each DAG of a CPDAG once, with polynomial delay: a branch is entered only if it has one."""
    near, lines = neighbours_of(graph.nodes, marks_of(graph)), list(graph.lines)
    pending: list[tuple[Edge, ...]] = [()]
    while pending:
        chosen = pending.pop()
        arrows = graph.arrows | dict.fromkeys(chosen)
        colliding = ((n, b) in arrows for a, b in chosen[-1:] for n in near[b] - near[a] - {a})
        if any(colliding) or orient(near, set(arrows)) is None:
            continue
        if len(chosen) == len(lines):
            yield Graph(graph.nodes, arrows)
        else:
            first, second = lines[len(chosen)]
            pending += [(*chosen, (second, first)), (*chosen, (first, second))]


def statements(graph: Separation, selected: Collection[str], kind: str) -> Iterator[Independence]:
    """About two variables that no edge joins: given each "minimal" separator, or "all" of them."""
    names = [name for name in graph.model.observed if name not in selected]
    pairs = [(a, b) for a, b in combinations(names, 2) if b not in graph.neighbours[a]]
    if kind == "minimal":
        for a, b in pairs:
            for separator in minimal_separators(graph, [a], [b], selected):
                yield Independence((a,), (b,), graph.in_order(separator))
    elif kind == "all":
        for size, (a, b) in product(range(len(names) - 1), pairs):
            for given in combinations([name for name in names if name not in (a, b)], size):
                if graph.separated([a], [b], [*given, *selected]):
                    yield Independence((a,), (b,), given)
