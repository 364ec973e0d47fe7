"""A goal on few variables: the closures that its searches share, and their methods."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from indep.kernel.core.budget import Budget
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.assignment import Assignment
from indep.search.independence.catalogue import look_up
from indep.search.independence.codes import planned_code
from indep.search.independence.copying import lemmas_by_copy, promising_copies
from indep.search.independence.derivation import Derivation
from indep.search.independence.facts import MAX_LEMMA_PROGRAMME, Facts
from indep.search.independence.generic import generic_tables
from indep.search.independence.masking import masked_table
from indep.search.independence.shannon import covered_terms, nearby_terms, prove_inequality
from indep.search.independence.spaces import Space
from indep.search.independence.triples import Triple, dominates, elementary, support, union
from indep.search.independence.weights import WeightTable, shrink

MAX_FULL_PROGRAMME = 10  # variables for which a programme may have a row for every set
MAX_COPY_PROGRAMME = 7
QUICK_CLOSURE_STEPS, CLOSURE_STEPS, LEMMA_STEPS = 20_000, 300_000, 3_000_000
_MOST_TO_TEST = 1_000  # consequences of the premises that may prune the search for a code
_MOST_KNOWN_TO_A_COPY = 2_000


class ReducedGoal:
    """Each closure is made when a search first asks for it. One that adds to it takes a copy."""

    def __init__(
        self, premises: Sequence[Triple], triple: Triple, positive: bool, budget: Budget
    ) -> None:
        self.premises, self.triple, self.positive, self.budget = premises, triple, positive, budget
        self.size = union(map(support, (triple, *premises))).bit_length()
        self.everything = (1 << self.size) - 1
        self._closures: dict[int, Facts | None] = {}  # by the steps that were allowed
        self._with_lemmas: dict[int, tuple[Facts | None, bool]] = {}

    def _closure_within(self, steps: int) -> Facts | None:
        """What the axioms give, or None if that takes more steps."""
        if steps not in self._closures:
            try:
                quota = StepQuota(self.budget, steps)
                self._closures[steps] = Facts(self.premises, self.positive, quota)
            except QuotaError:
                self._closures[steps] = None
        return self._closures[steps]

    @property
    def quick_closure(self) -> Facts | None:
        return self._closure_within(QUICK_CLOSURE_STEPS)

    @property
    def closure(self) -> Facts | None:
        return self.quick_closure or self._closure_within(CLOSURE_STEPS)

    def _lemmas_within(self, steps: int) -> tuple[Facts | None, bool]:
        """The closure with lemmas added until the goal follows, and whether the steps ran out."""
        if steps not in self._with_lemmas:
            facts, cut_short = self.closure.copy() if self.closure else None, False
            try:
                if facts:
                    facts.reach([self.triple], self.everything, StepQuota(self.budget, steps))
            except QuotaError:
                cut_short = True
            self._with_lemmas[steps] = facts, cut_short
        return self._with_lemmas[steps]

    @cached_property
    def _assignment(self) -> Assignment:
        implied = self.premises
        if self.quick_closure and len(self.quick_closure.closure.origin) <= _MOST_TO_TEST:
            implied = list(self.quick_closure.closure.origin)
        return Assignment(self.premises, implied, [self.triple])

    # Proofs

    def by_closure(self, quota: StepQuota) -> Derivation | None:
        facts = self._closure_within(quota.left)
        if facts is None:
            raise QuotaError
        return facts.derive(self.triple, self.budget)

    def by_nearby_inequalities(self, quota: StepQuota) -> Derivation | None:
        """With only the terms whose sets the statements already mention."""
        return self._by_nearby_terms(self.quick_closure, 0, quota)

    def by_inequalities(self, quota: StepQuota) -> Derivation | None:
        """With all the terms that can matter or, if those are too many, with nearer ones."""
        if self.size > MAX_FULL_PROGRAMME:
            return self._by_nearby_terms(self.closure, 1, quota)
        return self._by_terms(self.closure, covered_terms(self._basis(self.closure)))

    def _basis(self, facts: Facts | None) -> Sequence[Triple]:
        return facts.basis if facts else self.premises

    def _by_nearby_terms(
        self, facts: Facts | None, missing: int, quota: StepQuota
    ) -> Derivation | None:
        terms = nearby_terms([self.triple, *self._basis(facts)], missing, quota)
        return self._by_terms(facts, terms)

    def _by_terms(self, facts: Facts | None, terms: Sequence[Triple]) -> Derivation | None:
        step = prove_inequality(self._basis(facts), self.triple, terms, self.budget)
        if step is None:
            return None
        if facts:
            return facts.conclude(step, self.budget)
        derivation = Derivation(self.premises)
        derivation.add(step)
        return derivation

    def by_lemmas(self, quota: StepQuota) -> Derivation | None:
        facts, cut_short = self._lemmas_within(quota.left)
        if facts is None:
            return None
        if self.triple in facts.closure:
            return facts.derive(self.triple, self.budget)
        if cut_short:
            raise QuotaError
        if self.size > MAX_LEMMA_PROGRAMME and facts.lemmas:
            return self._by_nearby_terms(facts, 1, quota)
        return None

    def by_copies(self, quota: StepQuota) -> Derivation | None:
        """Lemmas by one copy each, chained with all the other kinds."""
        if self.size > MAX_COPY_PROGRAMME:
            return None
        shared, _ = self._lemmas_within(LEMMA_STEPS)
        if shared is None:
            return None
        facts, tried = shared.copy(), set[tuple[int, int, int]]()
        while self.triple not in facts.closure and self._learn_by_copy(facts, tried, quota):
            facts.reach([self.triple], self.everything, StepQuota(self.budget, LEMMA_STEPS))
        return facts.derive(self.triple, self.budget)

    def _learn_by_copy(
        self, facts: Facts, tried: set[tuple[int, int, int]], quota: StepQuota
    ) -> bool:
        """Try new copies, the most promising first, and tell whether one gave a lemma."""
        known = list(islice(facts.closure.members(), _MOST_KNOWN_TO_A_COPY))
        likely = elementary(self.everything) if self.positive else covered_terms(facts.basis)
        unproved = [term for term in likely if term not in facts.closure]
        unproved.sort(key=lambda term: not dominates(self.triple, term))  # for the shortest proof
        quota.spend(len(known) << self.size + 2)
        for choice in sorted(promising_copies(known, self.everything, self.positive), reverse=True):
            if choice in tried:
                continue
            quota.spend(4**self.size * 3)
            tried.add(choice)
            _, copied, over = choice
            lemmas_before = len(facts.lemmas)
            for lemma, justify in lemmas_by_copy(
                known, unproved, copied, over, self.everything, self.positive, self.budget
            ):
                facts.learn(lemma, justify, self.budget)
            if len(facts.lemmas) > lemmas_before:
                return True
        return False

    # Counterexamples

    def look_up(self, quota: StepQuota) -> WeightTable | None:
        table = look_up(self.premises, self.triple, self.everything, self.positive, quota)
        return table if self.size <= 4 else self._shrunk(table)

    def in_space(self, space: Space, quota: StepQuota) -> WeightTable | None:
        return self._shrunk(self._assignment.search(space, quota))

    def by_planned_code(self, quota: StepQuota) -> WeightTable | None:
        return self._shrunk(planned_code(self.premises, [self.triple], self.everything, quota))

    def by_masking(self, quota: StepQuota) -> WeightTable | None:
        return self._shrunk(masked_table(self.premises, self.triple, self.everything, quota))

    def by_random_tables(self, quota: StepQuota) -> WeightTable | None:
        tables = generic_tables(self.premises, self.everything, quota)
        return self._shrunk(next(table for table in tables if not table.holds(self.triple)))

    def _shrunk(self, table: WeightTable | None) -> WeightTable | None:
        if table is None:
            return None
        return shrink(table, self.premises, [self.triple], self.positive, self.budget)
