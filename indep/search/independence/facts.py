"""What the premises are known to imply, with the proof of each lemma put off until it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import combinations

from indep.kernel.core.budget import Budget
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.coins import shared_coin
from indep.search.independence.derivation import AxiomUse, Derivation
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.four_rules import apply_rules
from indep.search.independence.saturation import saturate
from indep.search.independence.shannon import (
    covered_terms,
    forced_terms,
    nearby_terms,
    prove_by_logarithms,
    prove_inequality,
    sets_of,
)
from indep.search.independence.sufficiency import sufficient_sets
from indep.search.independence.triples import Triple, bits, dominates, ordered

MAX_LEMMA_PROGRAMME = 8  # variables
MAX_SPARSE, MAX_SPARSE_BASIS = 16, 100  # variables and statements, for lemmas near the premises


class Facts:
    """The premises and the lemmas found so far, closed under the axioms."""

    def __init__(self, premises: Sequence[Triple], positive: bool, quota: StepQuota) -> None:
        self.premises, self.positive = premises, positive
        self.closure = ElementaryClosure(premises, positive, quota)
        self.lemmas: dict[Triple, Callable[[], AxiomUse | None]] = {}

    def copy(self) -> Facts:
        """One that can learn without changing this."""
        other = copy(self)
        other.closure, other.lemmas = self.closure.copy(), dict(self.lemmas)
        return other

    @property
    def basis(self) -> list[Triple]:
        """Statements that give all the facts by the semigraphoid axioms."""
        origins = self.closure.origin.items()
        intersected = [triple for triple, origin in origins if origin[-1] is True]
        return [*self.premises, *self.lemmas, *intersected]

    def learn(self, lemma: Triple, justify: Callable[[], AxiomUse | None], budget: Budget) -> None:
        if lemma not in self.closure:
            self.lemmas[lemma] = justify
            self.closure.extend([lemma], StepQuota(budget, 1_000_000))

    def learn_step(self, step: AxiomUse, budget: Budget) -> None:
        self.learn(step.claim, lambda: step, budget)

    def reach(self, goals: Sequence[Triple], everything: int, quota: StepQuota) -> Triple | None:
        """Learn each kind of lemma in turn, until one of the goals follows or nothing is new."""
        while True:
            lemmas_before = len(self.lemmas)
            for _ in self._learn_each_kind(everything, quota):
                if goal := next((goal for goal in goals if goal in self.closure), None):
                    return goal
            if len(self.lemmas) == lemmas_before:
                return None

    def _learn_each_kind(self, everything: int, quota: StepQuota) -> Iterator[None]:
        """Kinds with simpler proofs come first. It yields before the first and after each."""
        budget, closure, size = quota.budget, self.closure, everything.bit_count()

        def learn_all(lemmas: Iterable[tuple[Triple, Callable[[], AxiomUse | None]]]) -> None:
            for lemma, justify in lemmas:
                self.learn(lemma, justify, budget)

        yield
        learn_all(apply_rules([*self.premises, *closure.origin], closure, quota))
        yield
        if size <= MAX_LEMMA_PROGRAMME:
            if self.positive:
                self.learn_logarithms(budget)
                yield
            self.learn_inequalities(covered_terms(self.basis), budget)
            yield
            learn_all(sufficient_sets(closure, quota))
            yield
            if size > 4:
                learn_all(apply_rules(list(closure.members()), closure, quota, everything))
                yield
        elif size <= MAX_SPARSE and len(self.basis) <= MAX_SPARSE_BASIS:
            if self.positive:
                self.learn_logarithms(budget)
                yield
            with suppress(QuotaError):
                learn_all(sufficient_sets(closure, StepQuota(budget, 500_000)))
            yield
            with suppress(QuotaError):
                self.learn_inequalities(self._likely_terms(StepQuota(budget, 3_000_000)), budget)
            yield

    def _likely_terms(self, quota: StepQuota) -> list[Triple]:
        """Those between two sets that the facts mention, unless one shared coin refutes them."""
        basis = self.basis
        terms = dict.fromkeys(nearby_terms(basis, 2, quota))
        return [term for term in terms if not shared_coin(basis, term, quota)]

    def learn_inequalities(self, terms: Sequence[Triple], budget: Budget) -> None:
        basis = self.basis
        if not all(term in self.closure for term in terms):
            for lemma in forced_terms(basis, terms, budget):
                self.learn(lemma, partial(prove_inequality, basis, lemma, terms, budget), budget)

    def learn_logarithms(self, budget: Budget) -> None:
        """A lemma's largest marginal must cancel against a premise's, which leaves few to try."""
        basis = self.basis
        for names in dict.fromkeys(s for premise in basis for s, _ in sets_of(premise)):
            for a, b in combinations(bits(names), 2):
                lemma = a, b, names ^ a ^ b
                parted = any(dominates(p, (a, b, lemma[2] | p[2])) for p in basis)
                new = parted and lemma not in self.closure
                if new and (step := prove_by_logarithms(basis, lemma, budget)):
                    self.learn_step(step, budget)

    def derive(self, goal: Triple, budget: Budget) -> Derivation | None:
        if goal not in self.closure:
            return None
        derivation = Derivation(self.premises)
        self._justify(goal, derivation, budget)
        return derivation

    def conclude(self, step: AxiomUse, budget: Budget) -> Derivation:
        """A whole proof, from its last step."""
        derivation = Derivation(self.premises)
        self._add(step, derivation, budget)
        return derivation

    def _add(self, step: AxiomUse | None, derivation: Derivation, budget: Budget) -> None:
        if step is None:  # the floats promised a lemma that fractions do not bear out
            raise QuotaError
        for used in step.uses:
            self._justify(used, derivation, budget)
        derivation.add(step)

    def _justify(self, goal: Triple, derivation: Derivation, budget: Budget) -> None:
        if goal in derivation:
            return
        sources = [goal] if goal in self.lemmas else self.closure.sources(ordered(*goal))
        for source in sources:
            if source not in derivation:
                self._add(self.lemmas[source](), derivation, budget)
        # Whole statements give a shorter derivation, and with few sources it is soon found.
        with suppress(QuotaError):
            if short := saturate(sources, goal, self.positive, StepQuota(budget, 100_000)):
                for step in short.needed(goal):
                    derivation.add(step)
                return
        self.closure.derive(goal, derivation)
