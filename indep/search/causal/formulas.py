"""The search for a formula: an adjustment if a plain one serves, and else by districts."""

from collections.abc import Collection
from typing import NamedTuple

from indep.derived.back_door import BackDoor
from indep.graphs.separation import separation_of
from indep.kernel.causal.districts import Projection
from indep.kernel.causal.identification import Districts
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.language import Intervention, Names
from indep.kernel.core.model import Model, ancestors
from indep.search.core.walk import Walk, walk


class Stall(NamedTuple):
    """A district that no step parts from a larger set. They hold a hedge."""

    district: Names
    whole: Names


def back_door(model: Model, query: Intervention) -> BackDoor | None:
    """With a minimal set of variables that the exposures do not affect, in linear time."""
    (y, x, w), graph = sets_of(query), separation_of(model)
    exposures = ancestors({**model.parents, **dict.fromkeys(x, ())}, y + w).keys() & set(x)
    affected = ancestors(graph.children, exposures)
    if not affected.keys().isdisjoint(w):
        return None
    relevant = ancestors(model.parents, [*exposures, *y, *w])

    def moral_walk(starts: Collection[str], stops: set[str], goals: Collection[str]) -> Walk[str]:
        """In the moral graph, where the exposures have no children. It does not pass a stop."""
        stops, used_families = stops.difference(starts), set[str]()

        def neighbours(name: str) -> list[str]:
            members: list[str] = []
            if name not in stops:
                for child in (name,) if name in exposures else (name, *graph.children[name]):
                    if child in relevant and child not in used_families:
                        used_families.add(child)
                        members.append(child)
                        members += [p for p in model.parents[child] if p not in exposures]
            return members

        return walk(starts, neighbours, goals=goals)

    candidates = (relevant.keys() - affected - model.hidden).difference(x, y)
    from_outcomes = moral_walk(y, candidates, exposures)
    if not exposures.isdisjoint(from_outcomes.nodes):
        return None
    separator = candidates.intersection(from_outcomes.nodes).union(w)
    minimal = separator.intersection(moral_walk(exposures, separator, ()).nodes)
    return BackDoor(graph.in_order(minimal.difference(w)))


def by_districts(graph: Projection, query: Intervention) -> Districts | Stall:
    """For each district, take in turn its ancestors and the district among them that holds it."""
    district_of = {name: district for district in graph.districts(graph.order) for name in district}
    routes = []
    for district in graph.needed(query):
        whole, route = district_of[district[0]], []
        while whole != district:
            part = graph.above(district, set(whole))
            if len(part) == len(whole):
                return Stall(district, whole)
            route.append(graph.in_order(part))
            whole = next(smaller for smaller in graph.districts(part) if district[0] in smaller)
        routes.append(tuple(route))
    return Districts(tuple(routes))
