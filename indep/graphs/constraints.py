"""The equations that a graph with hidden variables implies (Tian and Pearl, 2002).

The factor of a district is a formula in the observed distribution, and depends only on the district
and its parents. Sum out a member with no child in the district, and what is left splits into
districts again. If the factor of the last variable then has fewer parents than its formula names,
the formula does not depend on the others.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import combinations

from indep.graphs.separation import Separation
from indep.kernel.causal.districts import Projection
from indep.kernel.causal.estimands import Estimands, Quotient, Term, quotient
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Equation, Names
from indep.kernel.core.model import ancestors

# For each member of a district, its factor given the earlier members.
Factors = Mapping[str, Quotient]


def verma_equations(graph: Separation, budget: Budget) -> Iterator[Equation]:
    """Each once, without those that the independences give. Each has the work limit anew."""
    if not graph.model.hidden:
        return
    listed = set()
    search = _Search(graph, budget)
    for last in search.projection.order:
        for equation in search.equations(last):
            if equation not in listed:
                listed.add(equation)
                yield equation
                budget.spent = 0


class _Search:
    def __init__(self, graph: Separation, budget: Budget) -> None:
        self.graph, self.budget = graph, budget
        self.projection = Projection(graph.model, graph.model.observed, budget)
        self.estimands = Estimands(self.projection.rank, (), budget)
        self.first_district = cache(self._first_district)
        self.separable = cache(self._separable)

    def _district(self, name: str, within: Collection[str]) -> Names:
        self.budget.spend(10 * len(within))
        return next(part for part in self.projection.districts(within) if name in part)

    def _first_district(self, name: str) -> Names:
        """Among the variables up to this one."""
        return self._district(name, self.projection.order[: self.projection.rank[name] + 1])

    def _family(self, district: Collection[str]) -> frozenset[str]:
        return frozenset(district).union(*(self.projection.parents[name] for name in district))

    def equations(self, last: str) -> Iterator[Equation]:
        """Those in which `last` is the latest variable."""
        projection, whole = self.projection, self.first_district(last)
        earlier = {parent for name in whole for parent in projection.parents[name]}
        if projection.above(earlier, projection.rank).isdisjoint(whole):
            return  # no member affects another, so each factor is a conditional probability
        adjacent = {last, *projection.parents[last]}
        causes = set(projection.causes[last])
        adjacent.update(name for name in whole if not causes.isdisjoint(projection.causes[name]))
        first = {
            name: {Term(frozenset([name]), self._family(self.first_district(name))): 1}
            for name in whole
        }
        pending: list[Factors] = [first]
        seen = {whole}
        for factors in pending:
            family = self._family(factors)
            if family <= adjacent:
                continue
            parents = {parent for name in factors for parent in projection.parents[name]}
            for summed in (name for name in factors if name != last and name not in parents):
                rest = [name for name in factors if name != summed]
                district = self._district(last, rest)
                if dropped := family - self._family(district) - {summed}:
                    formula = self._after_summing(factors, summed, last)
                    named = {name for term in formula for name in term.free}
                    for name in projection.in_order(dropped & named):
                        if self._is_new(last, name, family - {summed}):
                            yield from self._invariance(formula, name)
                if district not in seen:
                    seen.add(district)
                    pending.append({n: self._after_summing(factors, summed, n) for n in district})

    def _after_summing(self, factors: Factors, summed: str, name: str) -> Quotient:
        """The factor of one member, once another is summed out."""
        rank, estimands = self.projection.rank, self.estimands
        if rank[name] < rank[summed]:
            return factors[name]
        before = [other for other in factors if other != summed and rank[other] < rank[name]]
        above = estimands.total(factors.__getitem__, [*before, name], [summed])
        below = estimands.total(factors.__getitem__, before, [summed])
        return estimands.merged(quotient([above], [below]))

    def _separable(self, first: str, second: str, others: frozenset[str]) -> bool:
        """Whether some set that has all the others separates the two."""
        model = self.graph.model
        above = ancestors(model.parents, [first, second, *others])
        self.budget.spend(10 * len(above))
        given = [name for name in above if name not in model.hidden and name not in (first, second)]
        return self.graph.separated([first], [second], given)

    def _is_new(self, last: str, dropped: str, family: frozenset[str]) -> bool:
        """Whether the independences leave free some interaction that the equation sets to zero.

        The equation rules out each interaction of these two with others of the family. The
        independences rule out one just if two of its variables can be separated given the rest.
        """
        ends = frozenset([last, dropped])
        pending, seen = [family], {family}
        if not self.separable(last, dropped, frozenset()):
            return True
        while pending:
            names = pending.pop()
            pairs = [(last, dropped), *combinations(self.projection.in_order(names), 2)]
            pair = next((pair for pair in pairs if self.separable(*pair, names)), None)
            if pair is None:
                return True
            smaller = {names - {name} for name in pair if name not in ends} - seen
            seen |= smaller
            pending += smaller
        return False

    def _invariance(self, formula: Quotient, name: str) -> Iterator[Equation]:
        """That the formula is the same at each state of a variable as at its first."""
        first, *others = self.graph.model.states[name] or ()
        sides = [self.estimands.written(formula, {name: (name, s)}) for s in (first, *others)]
        return (Equation(sides[0], side) for side in sides[1:])
