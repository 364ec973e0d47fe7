"""Graphs built from a model's independences. Each is the one candidate, built and then tested."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations

from indep.graphs.equivalence import difference, orient
from indep.graphs.separation import Separation
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, LimitError
from indep.kernel.core.language import GraphClaim, Independence
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.rule import expect_type
from indep.kernel.graphs.maps import FailedSeparation, is_positive
from indep.kernel.graphs.separation import elementary
from indep.models.states import refuse_repeats
from indep.search.oracle import Oracle
from indep.search.registry import decide
from indep.text.graph_text import Graph
from indep.text.names import listing, quote
from indep.text.printing.graphs import write_graph
from indep.text.printing.printer import write_claim

Skeleton = dict[str, set[str]]
Collider = tuple[str, str, str]

_FEW_VARIABLES = 7


def minimal_imap(source: Separation, order: Sequence[str] | None, budget: Budget) -> Graph:
    """Directed along the order, or undirected without one."""
    names, oracle = source.model.observed, Oracle(source, budget)
    if order is None:
        graph = _pairwise_graph(oracle)
        if not is_positive(source.model) and (failing := _failing(source, graph, budget)):
            raise InputError(
                "this distribution has zeros and no single minimal undirected I-map: the edges "
                f"that every I-map needs imply {failing}, which fails"
            )
        return graph
    refuse_repeats(order, "the order, which must be a permutation of the variables")
    if odd := sorted(set(names).symmetric_difference(order)):
        fault = "leaves out" if odd[0] in names else "has the hidden"
        raise InputError(
            f"the order is no permutation of the variables: it {fault} {listing(odd, 8)}"
        )
    graph = Graph(dict.fromkeys(order))
    for index, name in enumerate(order):
        parents = tuple(order[:index])
        # By contraction, dropping one at a time keeps the name independent of all those dropped.
        for candidate in order[:index]:
            fewer = tuple(parent for parent in parents if parent != candidate)
            if oracle.holds(Independence((name,), (candidate,), fewer)):
                parents = fewer
        graph.arrows.update({(parent, name): None for parent in parents})
    return graph


def perfect_map(source: Separation, directed: bool, budget: Budget) -> Graph | str:
    """The map, or the reason why there is none."""
    model, oracle = source.model, Oracle(source, budget)
    # Free tables have exactly the independences of their graph, so the graphs can be compared.
    faithful = not (model.fixed or model.hidden or source.constants)
    if not directed:
        graph = _undirected(source.moral(model.states)) if faithful else _pairwise_graph(oracle)
    else:
        skeleton, colliders = _pattern_of_graph(source) if faithful else _pattern(oracle)
        oriented = _oriented(skeleton, colliders, model.observed)
        if oriented is None:
            return _why_not_oriented(skeleton, colliders)
        graph = oriented
    candidate = Separation(graph.bare_model())
    opening = f"The only candidate is {write_graph(graph)}"
    opening += ", up to equivalence." if directed else "."
    if faithful:
        missed = difference(source, candidate, budget)
    elif failing := _failing(source, graph, budget):
        return f"{opening} It implies {failing}, which fails."
    else:
        missed = _missed(oracle, graph, candidate, budget)
    if missed is None:
        return graph
    return f"{opening} It does not show {write_claim(missed)}, which holds."


def _oriented(skeleton: Skeleton, colliders: list[Collider], names: Sequence[str]) -> Graph | None:
    """A DAG with these edges and just these colliders."""
    order = orient(skeleton, {(end, middle) for a, middle, b in colliders for end in (a, b)})
    if order is None:
        return None
    rank = {name: index for index, name in enumerate(order)}
    edges = ((a, b) if rank[a] < rank[b] else (b, a) for a, b in _undirected(skeleton).lines)
    return Graph(dict.fromkeys(names), dict.fromkeys(edges))


def _why_not_oriented(skeleton: Skeleton, colliders: list[Collider]) -> str:
    wanted = "; ".join(f"{quote(a)} -> {quote(m)} <- {quote(b)}" for a, m, b in colliders)
    allowed = f"just the colliders {wanted}" if wanted else "no collider"
    return (
        f"A perfect map would have just the edges {write_graph(_undirected(skeleton))}, "
        f"and between unjoined parents {allowed}. "
        "No way of directing the edges does that without a cycle."
    )


def _missed(
    oracle: Oracle, graph: Graph, candidate: Separation, budget: Budget
) -> Independence | None:
    """An independence that holds, and that this I-map does not show."""
    suspects = chain(_nearby(candidate, budget), elementary(oracle.names, budget))
    joined = (s for s in suspects if not candidate.separated(s.x, s.y, s.z))
    try:
        return next(filter(oracle.holds, joined), None)
    except LimitError as limit:
        written = textwrap.shorten(write_graph(graph), 200, placeholder=" ...")
        raise LimitError(
            f"{limit}, while looking for an independence that {written} does not show. "
            "That graph is an I-map and the only candidate"
        ) from None


def _nearby(graph: Separation, budget: Budget) -> Iterator[Independence]:
    """The statements within two tables that meet, where structure in the numbers shows first.

    A large graph would never reach them in the list of all statements.
    """
    if graph.directed and len(graph.parents) > _FEW_VARIABLES:
        for name, above in graph.parents.items():
            for parent in above:
                near = graph.in_order({name, *above, *graph.parents[parent]})
                if len(near) <= _FEW_VARIABLES:
                    yield from elementary(near, budget)


def _failing(source: Separation, graph: Graph, budget: Budget) -> str | None:
    """A statement that shows the graph to be no I-map."""
    claim = GraphClaim("imap", graph.bare_model())
    answer = decide(Question(claim, (), Setting(model=source.model)), budget)
    if answer.status == "unknown":
        raise LimitError(" ".join(answer.notes))
    if answer.status == "proved":
        return None
    refutation = expect_type(answer.judgement.rule, FailedSeparation, "expected a statement")
    return write_claim(Independence(*refutation.statement))


def _undirected(near: Skeleton | dict[str, dict[str, None]]) -> Graph:
    rank = {name: index for index, name in enumerate(near)}
    edges = ((a, b) for a in near for b in sorted(near[a], key=rank.__getitem__))
    return Graph(dict.fromkeys(near), lines={(a, b): None for a, b in edges if rank[a] < rank[b]})


def _pairwise_graph(oracle: Oracle) -> Graph:
    """An edge wherever two variables are dependent given all the others."""
    graph = Graph(dict.fromkeys(oracle.names))
    for pair in combinations(oracle.names, 2):
        rest = tuple(name for name in oracle.names if name not in pair)
        if not oracle.holds(Independence(pair[:1], pair[1:], rest)):
            graph.lines[pair] = None
    return graph


def _unjoined(skeleton: Skeleton, names: Iterable[str]) -> list[tuple[str, str]]:
    return [(a, b) for a, b in combinations(sorted(names), 2) if b not in skeleton[a]]


def _pattern_of_graph(source: Separation) -> tuple[Skeleton, list[Collider]]:
    skeleton = {name: set(near) for name, near in source.neighbours.items()}
    families = source.parents.items()
    return skeleton, [(a, n, b) for n, above in families for a, b in _unjoined(skeleton, above)]


def _pattern(oracle: Oracle) -> tuple[Skeleton, list[Collider]]:
    """The edges and colliders that a perfect DAG must have (the PC algorithm)."""
    skeleton = {name: set(oracle.names) - {name} for name in oracle.names}
    separator: dict[frozenset[str], tuple[str, ...]] = {}
    source = oracle.graph
    if source.model.directed and not source.model.hidden and not oracle.marginals:
        # The network's own missing edges need no search: parents separate the later variable.
        for x, y in combinations(source.topological, 2):
            oracle.budget.spend()
            if x not in source.parents[y]:
                skeleton[x].remove(y)
                skeleton[y].remove(x)
                separator[frozenset((x, y))] = tuple(source.parents[y])
    for size in range(len(oracle.names) - 1):
        for x in oracle.names:
            for y in sorted(skeleton[x]):
                for given in combinations(sorted(skeleton[x] - {y}), size):
                    if oracle.holds(Independence((x,), (y,), given)):
                        skeleton[x].remove(y)
                        skeleton[y].remove(x)
                        separator[frozenset((x, y))] = given
                        break
    return skeleton, [
        (a, middle, b)
        for middle, near in skeleton.items()
        for a, b in _unjoined(skeleton, near)
        if middle not in separator[frozenset((a, b))]
    ]
