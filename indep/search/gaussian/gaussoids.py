"""What the gaussoid axioms give: the graphoid axioms, composition and weak transitivity."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.gaussian.orienting import MAX_ORIENTED, prove_by_signs
from indep.search.independence.derivation import AxiomUse, Derivation
from indep.search.independence.elementary import ElementaryClosure
from indep.search.independence.shannon import forced_terms, nearby_terms, prove_inequality
from indep.search.independence.triples import Triple, bits, elementary, ordered, support, union

MAX_FULL_PROGRAMME = 7  # variables; with more, only the terms near the statements are tried


class Fork(NamedTuple):
    """Weak transitivity: from a _||_ b | k and a _||_ b | k, c, one of two statements follows."""

    a: int
    b: int
    c: int
    k: int

    @property
    def inputs(self) -> tuple[Triple, Triple]:
        return (self.a, self.b, self.k), (self.a, self.b, self.k | self.c)

    @property
    def options(self) -> tuple[Triple, Triple]:
        return ordered(self.a, self.c, self.k), ordered(self.b, self.c, self.k)


class Case:
    """Premises and choices at forks, closed under all the axioms that leave no choice.

    `lemmas` are true for reasons of their own, such as a model's graph.
    """

    def __init__(
        self, premises: Sequence[Triple], quota: StepQuota, lemmas: Iterable[AxiomUse] = ()
    ) -> None:
        self.premises = list(premises)
        self._lemmas = {step.claim: step for step in lemmas}
        self._composed: set[Triple] = set()
        self._forced: dict[Triple, partial[AxiomUse | None]] = {}  # proved only if they are needed
        self._signs: dict[Triple, AxiomUse] = {}
        self.closure = ElementaryClosure([], True, quota)
        self._add([*premises, *self._lemmas], quota)

    def __contains__(self, triple: Triple) -> bool:
        return triple in self.closure

    @property
    def statements(self) -> Mapping[Triple, object]:
        """Those about two single variables."""
        return self.closure.origin

    def _add(self, statements: list[Triple], quota: StepQuota) -> None:
        while statements:
            self.closure.extend(statements, quota)
            quota.spend(len(self.statements) // 8)
            joint = ((a, others, k) for (a, k), others in self.closure.partners.items())
            statements = [triple for triple in joint if triple not in self.closure]
            self._composed.update(statements)

    def choosing(self, option: Triple, quota: StepQuota) -> Case:
        """The case in which this option of a fork holds too."""
        other = copy(self)
        other.premises, other.closure = [*self.premises, option], self.closure.copy()
        other._composed, other._forced = set(self._composed), dict(self._forced)
        other._signs = dict(self._signs)
        other._add([option], quota)
        return other

    def forks(self) -> Iterator[Fork]:
        """Those at which neither option is known yet."""
        known = self.statements
        for a, b, given in known:
            for c in bits(given):
                fork = Fork(a, b, c, given ^ c)
                if (a, b, given ^ c) in known and known.keys().isdisjoint(fork.options):
                    yield fork

    def add_inequalities(self, goals: Iterable[Triple], quota: StepQuota) -> bool:
        """Learn what information inequalities force, and tell whether that was anything."""
        known = list(self.statements)
        everything = union(map(support, known))
        if everything.bit_count() <= MAX_FULL_PROGRAMME:
            terms = elementary(everything)
        else:
            terms = nearby_terms([*known, *goals], 0, quota)
        terms = [term for term in dict.fromkeys(terms) if term not in self]
        quota.spend(2 * (len(terms) + len(known)))
        forced = forced_terms(known, terms, quota.budget)
        for term in forced:
            self._forced[term] = partial(prove_inequality, known, term, terms)
        self._add(forced, quota)
        return bool(forced)

    def add_signs(self, wanted: Iterable[Triple], quota: StepQuota) -> bool:
        """Learn one of these statements about two single variables from signs, if any follows."""
        for pair in (pair for pair in wanted if pair not in self):
            everything = union(map(support, (*self.statements, pair)))
            if 4 < everything.bit_count() <= MAX_ORIENTED and (
                step := prove_by_signs(self.statements, pair, everything, quota)
            ):
                self._signs[pair] = step
                self._add([pair], quota)
                return True
        return False

    def derivation(self, goals: Iterable[Triple], budget: Budget) -> Derivation:
        derivation = Derivation(self.premises)
        for goal in goals:
            self._derive(goal, derivation, budget)
        return derivation

    def _derive(self, goal: Triple, derivation: Derivation, budget: Budget) -> None:
        if goal in derivation or not (goal[0] and goal[1]):
            return
        if goal in self._lemmas:
            derivation.add(self._lemmas[goal])
            return
        for source in self.closure.sources(goal):
            if source in derivation:
                continue
            if source in self._lemmas:
                derivation.add(self._lemmas[source])
            elif source in self._composed:
                for b in bits(source[1]):
                    self._derive(ordered(source[0], b, source[2]), derivation, budget)
                compose(source, derivation)
            elif step := self._signs.get(source) or self._forced[source](budget):
                for used in step.uses:
                    self._derive(used, derivation, budget)
                derivation.add(step)
            else:
                raise QuotaError  # the floats promised an inequality that is not there
        if goal not in derivation:
            self.closure.derive(goal, derivation)


def compose(goal: Triple, derivation: Derivation) -> None:
    """Add the steps to a statement, from those about one variable of each side."""
    x, y, z = goal
    for a in bits(x):
        for b in bits(y & (y - 1)):
            before = y & (b - 1)
            uses = (a, before, z), (a, b, z)
            derivation.add(AxiomUse((a, before | b, z), uses, "composition"))
        if above := x & (a - 1):
            uses = (above, y, z), (a, y, z)
            derivation.add(AxiomUse((above | a, y, z), uses, "composition"))


def common_consequences(premises: Sequence[Triple], quota: StepQuota) -> list[Triple]:
    """The statements about two single variables that hold in every gaussoid with the premises."""
    pending, common = [Case(premises, quota)], None
    while pending:
        case = pending.pop()
        if common is not None and all(triple in case.statements for triple in common):
            continue
        if fork := next(case.forks(), None):
            pending += [case.choosing(option, quota) for option in fork.options]
        else:
            common = [triple for triple in common or case.statements if triple in case.statements]
    return common or []
