"""The formula for a causal effect, district by district.

It holds for any numbers of states, wherever the observed distribution has no zero.
"""

from dataclasses import dataclass
from functools import cache

from indep.kernel.causal.districts import Projection
from indep.kernel.causal.estimands import Estimands, Network, Quotient, Term, quotient
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError, require
from indep.kernel.core.language import Equation, Identifiable, Intervention, Names, events_in
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import DISCRETE, ON_A_NETWORK, Outcome, Rule, expect_type, model_of

MAX_ROUTE = 100


def query_of(goal: Question) -> Intervention:
    """The effect that is to be identified, or that stands on the left of an equation."""
    claim, model = goal.claim, model_of(goal)
    if isinstance(claim, Identifiable):
        query = claim.query
    else:
        left = expect_type(claim, Equation, "the claim is about no effect").left
        query = expect_type(left, Intervention, "the claim is about no effect")
        require(not model.numeric, "the model's numbers may have a zero")
    names = [name for name, _ in events_in(query)]
    plain = len(set(names)) == len(names) and model.hidden.isdisjoint(names)
    require(plain, "the query repeats a variable, or has a hidden one")
    return query


def _observed(graph: Projection, budget: Budget) -> Network:
    """Each variable given the earlier ones, of which only its district and their parents matter."""
    sharing = graph.sharing(graph.order)

    @cache
    def conditional(name: str) -> Quotient:
        last, members, seen, used = graph.rank[name], [name], {name}, set[str]()
        for member in members:
            for cause in graph.causes[member]:
                if cause in used:
                    continue
                for other in sharing[cause]:
                    if other not in seen and graph.rank[other] < last:
                        seen.add(other)
                        members.append(other)
                used.add(cause)
        seen.update(*(graph.parents[member] for member in members))
        budget.spend(5 * len(seen))
        return {Term(frozenset([name]), frozenset(seen)): 1}

    return conditional


def _marginal(algebra: Estimands, network: Network, kept: Names, summed: set[str]) -> Network:
    """The network without the summed variables: each of the rest, given the earlier ones."""

    @cache
    def up_to(count: int) -> Quotient:
        return algebra.total(network, kept[:count], summed)

    @cache
    def conditional(name: str) -> Quotient:
        if all(summed.isdisjoint(term.free) for term in network(name)):
            return network(name)
        return quotient([up_to(kept.index(name) + 1)], [up_to(kept.index(name))])

    return conditional


@dataclass(frozen=True)
class Districts(Rule):
    """A query is identifiable if each district that it needs can be reached by Tian's two steps.

    Write Q[S] for P(S | do(the other observed variables)). The query is a ratio of sums of the
    product of Q[S] over the districts that it needs, by the truncated factorization.

    Q of all the ancestors is their distribution. Two steps lead from Q[T] to Q of a part of T:
    if the part holds its own parents in T, sum over the rest; if nothing confounds the part with
    the rest, keep only its own conditionals (Tian's lemma). `routes` has, for each district, the
    parts at which a sum is taken, each within the district of the one before that holds S.
    The rule shows its formula, and also proves the equation of the effect with that formula.

    It could be derived from `formula` and `truncation`, and is primitive for speed. `truncation`
    writes each conditional in the tables of all its ancestors, so on a long graph its work grows
    with the square of the size, and a saved file would pass the limit on its work.
    """

    name, needs, allows = "districts", ON_A_NETWORK, DISCRETE | Trait.GRAPH
    routes: tuple[tuple[Names, ...], ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        query = query_of(goal)
        y, x, w = sets_of(query)
        graph = Projection(model_of(goal), y + w, budget)
        algebra, needed = Estimands(graph.rank, x[::-1], budget), graph.needed(query)
        require(len(needed) == len(self.routes), "each district needs one route")
        observed, networks = _observed(graph, budget), dict[str, Network]()
        homes = {name: home for home in graph.districts(graph.order) for name in home}
        for district, route in zip(needed, self.routes, strict=True):
            network, whole = observed, homes[district[0]]
            if len(route) > MAX_ROUTE:
                raise LimitError(f"the limit of {MAX_ROUTE} sums on the way to one district")
            for part in map(set, route):
                budget.spend(10 * len(whole))
                inside = set(district) <= part <= set(whole)
                require(inside and graph.above(part, set(whole)) == part, "a sum is out of turn")
                network = _marginal(algebra, network, graph.in_order(part), set(whole) - part)
                whole = next(home for home in graph.districts(part) if district[0] in home)
            require(whole == district, "a route does not reach its district")
            networks |= dict.fromkeys(district, network)

        def effect(name: str) -> Quotient:
            return networks[name](name)

        conditions = [name for name in w if name in networks]
        summed = networks.keys() - {*y, *w}
        above = algebra.total(effect, [*y, *conditions], summed)
        below = algebra.total(effect, conditions, summed.union(y))
        at = {event[0]: event for event in events_in(query)}
        formula = algebra.written(algebra.merged(quotient([above], [below])), at)
        if isinstance(goal.claim, Equation):
            require(goal.claim.right == formula, "the right side is not this formula")
        return Outcome(details=formula)
