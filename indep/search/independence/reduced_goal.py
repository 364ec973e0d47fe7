"""The methods that need few variables."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from indep.kernel.core.budget import Budget
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.assignment import Assignment
from indep.search.independence.catalogue import look_up, nonlinear_spaces
from indep.search.independence.codes import planned_code
from indep.search.independence.coins import parity, shared_coin
from indep.search.independence.copying import lemmas_by_copy, promising_copies
from indep.search.independence.derivation import AxiomUse, Derivation
from indep.search.independence.facts import MAX_LEMMA_PROGRAMME, Facts
from indep.search.independence.generic import MAX_GENERIC, generic_tables
from indep.search.independence.masking import disguised_table
from indep.search.independence.saturation import saturate
from indep.search.independence.shannon import covered_terms, nearby_terms, prove_inequality
from indep.search.independence.spaces import Space
from indep.search.independence.triples import Triple, dominates, elementary, support, union
from indep.search.independence.uneven import fitted_table
from indep.search.independence.weights import WeightTable, shrink

MAX_FULL_PROGRAMME = 10  # variables for which a programme may have a row for every set
MAX_COPY_PROGRAMME = 7


class ReducedGoal:
    def __init__(
        self, premises: Sequence[Triple], goal: Triple, positive: bool, budget: Budget
    ) -> None:
        self.premises, self.goal, self.positive, self.budget = premises, goal, positive, budget
        self.size = union(map(support, (goal, *premises))).bit_length()
        self.everything = (1 << self.size) - 1
        self.facts: Facts | None = None
        self._copied: set[tuple[int, int, int]] = set()

    def close(self, quota: StepQuota) -> Derivation | None:
        self.facts = self.facts or Facts(self.premises, self.positive, quota)
        return self.facts.derive(self.goal, self.budget)

    def saturate(self, quota: StepQuota) -> Derivation | None:
        return None if self.facts else saturate(self.premises, self.goal, self.positive, quota)

    def parity(self, quota: StepQuota) -> WeightTable | None:
        return parity(self.premises, self.goal, self.positive, quota)

    def coin(self, quota: StepQuota) -> WeightTable | None:
        return shared_coin(self.premises, self.goal, quota)

    def planned(self, quota: StepQuota) -> WeightTable | None:
        return self._shrunk(planned_code(self.premises, [self.goal], self.everything, quota))

    def disguised(self, quota: StepQuota) -> WeightTable | None:
        return self._shrunk(disguised_table(self.premises, self.goal, self.everything, quota))

    def fitted(self, quota: StepQuota) -> WeightTable | None:
        return self._shrunk(fitted_table(self.premises, self.goal, self.size, quota))

    def covered(self, _: StepQuota) -> Derivation | None:
        return self._inequality(covered_terms)

    def _conclude(self, step: AxiomUse | None) -> Derivation | None:
        if step is None:
            return None
        if self.facts:
            return self.facts.conclude(step, self.budget)
        derivation = Derivation(self.premises)
        derivation.add(step)
        return derivation

    def _inequality(self, terms: Callable[[Sequence[Triple]], list[Triple]]) -> Derivation | None:
        basis = self.facts.basis if self.facts else self.premises
        return self._conclude(prove_inequality(basis, self.goal, terms(basis), self.budget))

    def nearby(self, quota: StepQuota, missing: int = 0) -> Derivation | None:
        return self._inequality(lambda basis: nearby_terms([self.goal, *basis], missing, quota))

    def lemmas(self, quota: StepQuota) -> Derivation | None:
        facts = self.facts
        if facts is None:
            return None
        if facts.reach([self.goal], self.everything, quota):
            return facts.derive(self.goal, self.budget)
        if self.size > MAX_LEMMA_PROGRAMME and facts.lemmas:
            return self.nearby(quota, 1)
        return None

    def copy(self, quota: StepQuota) -> Derivation | None:
        """Lemmas by one copy each, chained with all the other kinds."""
        facts = self.facts
        while facts and self.size <= MAX_COPY_PROGRAMME and self._learn_by_copy(facts, quota):
            if found := self.lemmas(StepQuota(self.budget, 3_000_000)):
                return found
        return None

    def _learn_by_copy(self, facts: Facts, quota: StepQuota) -> bool:
        known = list(islice(facts.closure.members(), 2_000))
        likely = elementary(self.everything) if self.positive else covered_terms(facts.basis)
        unproved = [term for term in likely if term not in facts.closure]
        unproved.sort(key=lambda term: not dominates(self.goal, term))  # for the shortest proof
        quota.spend(len(known) << self.size + 2)
        for choice in sorted(promising_copies(known, self.everything, self.positive), reverse=True):
            if choice in self._copied:
                continue
            quota.spend(4**self.size * 3)
            self._copied.add(choice)
            place = *choice[1:], self.everything
            count = len(facts.lemmas)
            for lemma, step in lemmas_by_copy(known, unproved, *place, self.positive, self.budget):
                facts.learn(lemma, step, self.budget)
            if len(facts.lemmas) > count:
                return True
        return False

    def look_up(self, quota: StepQuota) -> WeightTable | None:
        table = look_up(self.premises, self.goal, self.everything, self.positive, quota)
        return table if self.size <= 4 else self._shrunk(table)

    def _shrunk(self, table: WeightTable | None) -> WeightTable | None:
        return table and shrink(table, self.premises, [self.goal], self.positive, self.budget)

    @cached_property
    def _assignment(self) -> Assignment:
        few = self.facts and len(self.facts.closure.origin) <= 1_000
        implied = list(self.facts.closure.origin) if self.facts and few else self.premises
        return Assignment(self.premises, implied, [self.goal])

    def nonlinear(self, _: StepQuota) -> WeightTable | None:
        for space in nonlinear_spaces():
            with suppress(QuotaError):
                if table := self.in_space(space, StepQuota(self.budget, 150_000)):
                    return table
        return None

    def in_space(self, space: Space, quota: StepQuota) -> WeightTable | None:
        return self._shrunk(self._assignment.search(space, quota))

    def generic(self, quota: StepQuota) -> WeightTable | None:
        if self.size > MAX_GENERIC:
            return None
        tables = generic_tables(self.premises, self.everything, quota)
        return self._shrunk(next(t for t in tables if not t.holds(self.goal)))
