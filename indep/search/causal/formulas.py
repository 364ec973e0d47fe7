"""The search for a formula: an adjustment if a plain one serves, and else by districts."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from indep.graphs.separation import separation_of
from indep.kernel.causal.districts import Projection
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.language import Intervention, Names
from indep.kernel.core.model import Model, ancestors
from indep.search.core.scheduler import Proof


class Stall(NamedTuple):
    """A district that no step parts from a larger set. They hold a hedge."""

    district: Names
    whole: Names


def back_door(model: Model, query: Intervention) -> Proof | None:
    """With a minimal set of variables that the exposures do not affect, in linear time."""
    (y, x, w), graph = sets_of(query), separation_of(model)
    kept = ancestors({**model.parents, **dict.fromkeys(x, ())}, y + w).keys() & set(x)
    below = ancestors(graph.children, kept)
    if not below.keys().isdisjoint(w):
        return None
    relevant = ancestors(model.parents, [*kept, *y, *w])

    def reached(start: Iterable[str], stops: Collection[str], goal: Collection[str]) -> set[str]:
        """In the moral graph, where the exposures have no children. It ends at a goal."""
        seen, used = set(pending := list(start)), set[str]()
        for name in pending:
            for child in (name,) if name in kept else (name, *graph.children[name]):
                if child in relevant and child not in used:
                    used.add(child)
                    for other in (child, *(p for p in model.parents[child] if p not in kept)):
                        if other not in seen:
                            seen.add(other)
                            if other in goal:
                                return seen
                            if other not in stops:
                                pending.append(other)
        return seen

    stops = (relevant.keys() - below - model.hidden).difference(x, y)
    near = reached(y, stops, kept)
    if not kept.isdisjoint(near):
        return None
    stops = (stops & near).union(w)
    adjusted = (stops & reached(kept, stops, ())).difference(w)
    return {"kind": "back_door", "adjusted": list(graph.in_order(adjusted))}


def routes(graph: Projection, query: Intervention) -> Iterator[list[list[str]] | Stall]:
    """For each district, take in turn its ancestors and the district among them that holds it."""
    homes = {name: own for own in graph.districts(graph.order) for name in own}
    for district in graph.needed(query):
        whole, route = homes[district[0]], []
        while whole != district:
            part = graph.above(district, set(whole))
            if len(part) == len(whole):
                yield Stall(district, whole)
                return
            route.append(list(graph.in_order(part)))
            whole = next(own for own in graph.districts(part) if district[0] in own)
        yield route


def by_districts(graph: Projection, query: Intervention) -> Proof | Stall:
    found = list(routes(graph, query))
    return found[-1] if isinstance(found[-1], Stall) else {"kind": "districts", "routes": found}
