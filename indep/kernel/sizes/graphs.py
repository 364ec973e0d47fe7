"""Models with free tables, from edges; and that a template has no cycle at any size."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.model import Factor, Model, States, ancestors
from indep.kernel.core.sizes import AtMost, Edges, Index, Sizes
from indep.kernel.sizes.members import Stretch, index_at, members_of, name_at
from indep.kernel.sizes.order import Order, between
from indep.kernel.sizes.rewriting import variable_or_stem

Edge = tuple[str, str]

# The indices of the two ends of one edge. No letter of a question is spelled like these.
TAIL, HEAD = Index("#tail"), Index("#head")


def _parents(names: Iterable[str], edges: Iterable[Edge]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {name: [] for name in names}
    for tail, head in dict.fromkeys(edges):
        parents[head].append(tail)
    return parents


def network(names: Sequence[str], edges: Iterable[Edge], states: States) -> Model | None:
    """The Bayesian network with these edges, which must have no cycle. No variables give none."""
    if not names:
        return None
    factors = (Factor((*above, name)) for name, above in _parents(names, edges).items())
    return Model("bayes", {name: states.get(name) for name in names}, tuple(factors))


def condensed(names: Sequence[str], edges: Collection[Edge], budget: Budget) -> Iterator[Edge]:
    """The edges of a DAG, in which those on a common cycle are all joined and share their parents.

    It allows any conditional distribution of such a group, given the parents of its members.
    """
    budget.spend(len(names) ** 3)
    parents = _parents(names, edges)
    above = {name: ancestors(parents, [name]) for name in names}
    for name in names:
        group = [other for other in names if other in above[name] and name in above[other]]
        outside = {parent for member in group for parent in parents[member]}.difference(group)
        earlier = group[: group.index(name)]
        yield from ((other, name) for other in names if other in outside or other in earlier)


def field(
    names: Sequence[str], edges: Iterable[Edge], states: States, budget: Budget
) -> Model | None:
    """The Markov network with a factor for each maximal clique, by Bron and Kerbosch's search."""
    if not names:
        return None
    neighbours: dict[str, set[str]] = {name: set() for name in names}
    for first, second in edges:
        if first != second:
            neighbours[first].add(second)
            neighbours[second].add(first)
    factors: list[Factor] = []
    pending: list[tuple[tuple[str, ...], list[str], set[str]]] = [((), list(names), set())]
    while pending:
        clique, candidates, tried = pending.pop()
        budget.spend(10 + len(candidates) ** 2)
        if not candidates and not tried:
            factors.append(Factor(clique))
        pivot = neighbours[candidates[0]] if candidates else set()
        for name in [name for name in candidates if name not in pivot]:
            near = neighbours[name]
            pending.append(((*clique, name), [c for c in candidates if c in near], tried & near))
            candidates, tried = [c for c in candidates if c != name], tried | {name}
    return Model("markov", {name: states.get(name) for name in names}, tuple(factors[::-1]))


def order_at_edge(edges: Edges, order: Order, sizes: Sizes) -> Order:
    """The values that TAIL and HEAD can have at one of these edges, beside the other letters."""
    renamed: dict[str, Index] = {}  # a counter may be spelled like a position of the claim
    conditions: list[AtMost] = []
    for depth, (counter, first, last) in enumerate(edges.spans):
        fresh = Index(f"#{depth}")
        conditions += between(index_at(first, renamed), fresh, index_at(last, renamed))
        renamed[counter] = fresh
    for name, end in ((edges.tail, TAIL), (edges.head, HEAD)):
        members = members_of(name, sizes)
        require(members is None or isinstance(members, Stretch), "an edge joins ranges or members")
        if isinstance(members, Stretch):
            first, last = sizes.families[members.stem]
            conditions += between(first, end, last)
            first, last = index_at(members.first, renamed), index_at(members.last, renamed)
            conditions += between(first, end, last)
    return order.given(*conditions)


def is_acyclic(template: Sequence[Edges], order: Order, sizes: Sizes, budget: Budget) -> bool:
    """True only if no size gives a cycle.

    A cycle of variables gives a closed walk among families and other variables. If no edge on such
    a walk can lower the index, all the cycle's edges keep it, and those that can keep it must then
    form a closed walk of their own. The same goes with "raise" for "lower".
    """
    budget.spend(500 * len(template) + len(template) ** 3)
    links = [
        ((variable_or_stem(edges.tail, sizes), variable_or_stem(edges.head, sizes)), at_edge)
        for edges in template
        if (at_edge := order_at_edge(edges, order, sizes)).possible
    ]
    cyclic = _on_cycles([link for link, _ in links])
    looping = [(link, at_edge) for link, at_edge in links if link in cyclic]
    # An end that is in no family has a free index, so nothing is shown of its edges.
    return any(
        all(at_edge.shows(low, high) for _, at_edge in looping)
        and not _on_cycles([link for link, at in looping if not at.shows(low.plus(1), high)])
        for low, high in ((TAIL, HEAD), (HEAD, TAIL))
    )


def _on_cycles(edges: Sequence[Edge]) -> set[Edge]:
    parents = _parents((name for edge in edges for name in edge), edges)
    return {(tail, head) for tail, head in edges if head in ancestors(parents, [tail])}


def edges_at(
    edges: Edges, values: Mapping[str, Index], sizes: Sizes, budget: Budget
) -> Iterator[Edge]:
    """The names at the two ends, for each value of the counters. Each letter has a number."""
    if not edges.spans:
        budget.spend(40)
        yield name_at(edges.tail, values, sizes), name_at(edges.head, values, sizes)
        return
    (counter, first, last), inner = edges.spans[0], Edges(edges.tail, edges.head, edges.spans[1:])
    for number in range(index_at(first, values).offset, index_at(last, values).offset + 1):
        budget.spend(10)
        yield from edges_at(inner, {**values, counter: Index("", number)}, sizes, budget)
