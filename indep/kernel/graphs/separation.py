"""What the kernel reads off a graph. Only the rules about graphs use it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import inf

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.model import Factor, Model, ancestors


def component(graph: Model, start: Names, given: Names, kept: Iterable[str]) -> set[str]:
    """What `start` reaches, avoiding `given`, through factors that lie within `kept`."""
    within, reached, pending = set(kept), set(start + given), list(start)
    seen: set[Factor] = set()
    for name in pending:
        for factor in set(graph.factors_of[name]) - seen:
            seen.add(factor)
            if within.issuperset(factor.scope):
                pending += set(factor.scope) - reached
                reached.update(factor.scope)
    return set(pending)


def separated(graph: Model, statement: Independence, budget: Budget) -> bool:
    """Whether it is one of the graph's statements, which are about observed variables."""
    names = statement.x + statement.y + statement.given
    require(set(names) <= set(graph.observed), "a statement names an unobserved variable")
    return is_blocked(graph, statement, budget)


def is_blocked(graph: Model, statement: Independence, budget: Budget) -> bool:
    """Separation in the graph, or for a directed one in the moral graph of the ancestors."""
    names = statement.x + statement.y + statement.given
    budget.spend(5 * len(graph.states))
    kept = ancestors(graph.parents, names) if graph.directed else graph.states
    return component(graph, statement.x, statement.given, kept).isdisjoint(statement.y)


def edges(graph: Model) -> set[frozenset[str]]:
    if graph.directed:
        return {frozenset((p, child)) for child, above in graph.parents.items() for p in above}
    return {frozenset(pair) for factor in graph.factors for pair in combinations(factor.scope, 2)}


def elementary(names: Sequence[str], budget: Budget) -> Iterator[Independence]:
    """Each statement about two single variables. These determine all the others."""
    for size in range(len(names) - 1):
        for x, y in combinations(names, 2):
            for given in combinations([name for name in names if name not in (x, y)], size):
                budget.spend(20)
                yield Independence((x,), (y,), given)


def usual_separator(graph: Model, first: str, second: str) -> Names:
    """If any observed variables separate the two, then these do (Richardson and Spirtes, 2002)."""
    near = ancestors(graph.parents, (first, second)) if graph.directed else graph.states
    return tuple(n for n in near if n not in graph.hidden and n not in (first, second))


def distinguishing_statements(
    first: Model, second: Model, budget: Budget
) -> Iterator[Independence]:
    """Two graphs that agree on these statements agree on all.

    Their MAGs then have the same edges, and each unjoined pair has a separator in common. The
    middle of an unshielded triple, or the variable that a path discriminates, is in no separator
    of the two ends if it is a collider, and else in each. So the MAGs agree on those colliders,
    which makes them equivalent (Spirtes and Richardson, 1996).
    """
    for x, y in combinations(first.observed, 2):
        budget.spend(len(first.states) + len(second.states))
        each = (Independence((x,), (y,), usual_separator(graph, x, y)) for graph in (first, second))
        yield from dict.fromkeys(each)


def are_cliques(scopes: Iterable[Sequence[str]], joined: set[frozenset[str]]) -> bool:
    return all(frozenset(pair) in joined for scope in scopes for pair in combinations(scope, 2))


def maximal_cliques(graph: Model, budget: Budget) -> list[Names]:
    """Built up one variable at a time: an old clique stays, grows, or lends its neighbours."""
    joined = edges(graph)
    cliques: set[frozenset[str]] = {frozenset()}
    for name in graph.states:
        budget.spend(len(cliques) ** 2)
        cliques |= {frozenset([name, *(n for n in c if {n, name} in joined)]) for c in cliques}
        cliques = {c for c in cliques if not any(c < other for other in cliques)}
    return sorted(tuple(sorted(clique)) for clique in cliques)


def uncovered_independences(
    model: Model, graph: Model, order: Names, budget: Budget
) -> Iterator[Independence]:
    """Sum out the variables, last first. If the tables that hold one have only its parents in the
    graph besides, then so has its conditional on the earlier ones. Else this is left to show.

    A product of conditional tables is 1 once all their children are summed out.
    """
    scopes = [set(factor.scope) for factor in model.factors]
    children = [1 if model.directed else inf for _ in scopes]  # how many are yet to be summed
    holding: dict[str, set[int]] = {name: set() for name in model.states}
    for number, scope in enumerate(scopes):
        for name in scope:
            holding[name].add(number)
    for name in reversed(order):
        used = holding.pop(name)
        budget.spend(5 + sum(len(scopes[number]) for number in used))
        rest = {other for number in used for other in scopes[number]} - {name}
        if outside := rest.difference(graph.parents[name]):
            yield Independence((name,), tuple(sorted(outside)), graph.parents[name])
        children.append(sum(children[number] for number in used) - 1)
        scopes.append(rest)
        for other in rest:
            holding[other].difference_update(used)
            if children[-1]:
                holding[other].add(len(scopes) - 1)


def local_statement(graph: Model, name: str, other: str, budget: Budget) -> Independence | None:
    """What the graph would imply without the edge to a variable from a parent or a neighbour."""
    factors = [graph.tables[name]] if graph.directed else graph.factors_of[name]
    budget.spend(sum(len(factor.scope) for factor in factors))
    near = {n: None for factor in factors for n in factor.scope if n != name}
    if other not in near or not graph.hidden.isdisjoint([name, *near]):
        return None
    return Independence((name,), (other,), tuple(n for n in near if n != other))


def without_edge(graph: Model, edge: frozenset[str]) -> Model:
    if not graph.directed:
        return replace(graph, factors=tuple(Factor(tuple(e)) for e in edges(graph) - {edge}))
    scopes = [(*(p for p in above if {p, n} != edge), n) for n, above in graph.parents.items()]
    return replace(graph, factors=tuple(map(Factor, scopes)))


def _immoralities(graph: Model) -> set[tuple[frozenset[str], str]]:
    joined = edges(graph)
    families = graph.parents.items() if graph.directed else ()
    triples = ((frozenset(pair), n) for n, above in families for pair in combinations(above, 2))
    return {triple for triple in triples if triple[0] not in joined}


def same_pattern(first: Model, second: Model) -> bool:
    return (edges(first), _immoralities(first)) == (edges(second), _immoralities(second))
