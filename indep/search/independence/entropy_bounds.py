"""Linear claims about entropies, as programmes for inequalities, copies and linear codes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Claim, Equation, Independence, Inequality, Names
from indep.kernel.core.model import Instance
from indep.kernel.core.numbers import whole_if_possible
from indep.kernel.core.rule import Rule
from indep.kernel.core.wellformed import has_information
from indep.kernel.independence.inequality import Bound, Shannon, bound_of
from indep.search.core.linear import INFINITY, Form, form
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.core.scheduler import Job
from indep.search.independence.codes import MAX_PLANNED, planned_codes
from indep.search.independence.copying import prove_by_copy
from indep.search.independence.derivation import AxiomUse, Spelling
from indep.search.independence.goal import number_premises
from indep.search.independence.namings import instance_of
from indep.search.independence.reduced_goal import MAX_COPY_PROGRAMME
from indep.search.independence.shannon import (
    Aim,
    Weighted,
    information,
    nearby_terms,
    prove_inequality,
    sets_of,
    write_terms,
)
from indep.search.independence.small_entropies import RoughBound, breaking_tables
from indep.search.independence.triples import Triple, Variables, bits, elementary, subsets

MAX_IN_FULL = 10  # variables for which the programme has a row for every set
_MOST_FOR_QUICK_COPY, _QUICK_COPIES = 5, 3
_MOST_SETS_TO_UNCROSS = 100
_ONE = "one"  # the key of the constant term


class EntropyProgramme:
    """A question's bounds as linear forms in the entropies of sets."""

    def __init__(self, job: Job, claim: Claim) -> None:
        question, self.budget, self.positive = job.question, job.budget, job.question.positive
        self.bound = cast(Bound, bound_of(claim))
        bounds = {
            n: bound_of(p)
            for n, p in enumerate(question.premises)
            if not isinstance(p, Independence)
        }
        self.given: dict[int | str, Bound] = {n: bound for n, bound in bounds.items() if bound}
        stated = [p for p in question.premises if isinstance(p, Independence) and not p.context]
        parts = (part for term in self._terms() for part in term)
        self.variables = Variables(stated, [name for part in parts for name in part])
        self.everything = (1 << len(self.variables.names)) - 1
        self.stated = list(number_premises(stated, self.variables))
        for name in self.variables.names:
            if states := question.setting.declared.get(name):
                most = Fraction((len(states) - 1).bit_length())
                self.given[name] = Bound([(Fraction(1), ((name,), (name,), ()))], -most, "<=")

    def _terms(self) -> list[tuple[Names, Names, Names]]:
        return [term for bound in (self.bound, *self.given.values()) for _, term in bound.terms]

    def triple(self, names: tuple[Names, Names, Names]) -> Triple:
        x, y, z = (sum(map(self.variables.bit.__getitem__, part)) for part in names)
        return x, y, z

    def form(self, bound: Bound) -> Form:
        weighted = [(whole_if_possible(weight), self.triple(term)) for weight, term in bound.terms]
        terms = [(names, sign * weight) for weight, t in weighted for names, sign in sets_of(t)]
        return form([*terms, (_ONE, bound.constant)])

    @cached_property
    def _target(self) -> Form:
        return self.form(self.bound)

    @cached_property
    def _aim(self) -> Aim:
        """A strict claim must use some of a strict premise or of the constant: a row counts it."""

        is_strict = self.bound.sign == "<"

        def counted(column: Form, strict: bool) -> Form:
            return {**column, "strict": 1} if strict and is_strict else column

        given = {
            source: counted(self.form(bound), bound.sign == "<")
            for source, bound in self.given.items()
        }
        columns = [(source, 1, column) for source, column in given.items()]
        columns += [
            (source, -1, {key: -value for key, value in given[source].items()})
            for source, bound in self.given.items()
            if bound.sign == "="
        ]
        spare: list[Form] = [counted({_ONE: -1}, True), {"strict": -1}]
        target = dict(self._target)
        if is_strict:
            target["strict"] = Fraction(1, 64)
        return Aim(target, columns, spare)

    def _written(self, step: AxiomUse | None) -> Rule | None:
        if step is None or isinstance(step.rule, str):
            return None
        return step.rule(Spelling(self.variables.spell, self.variables.bit))

    def by_uncrossing(self) -> Rule | None:
        """Without premises or a programme, as Han's and Shearer's inequalities are proved."""
        weights = dict(self._target)
        if self.bound.sign != "<=" or weights.pop(_ONE, 0) > 0:
            return None
        negated = {cast(int, names): -weight for names, weight in weights.items() if names}
        terms = _uncrossed(negated, self.budget)
        if terms is None:
            return None
        spelling = Spelling(self.variables.spell, self.variables.bit)
        return Shannon((), write_terms(terms, spelling))

    def by_shannon(self) -> Rule | None:
        if proof := self.by_uncrossing():
            return proof
        for terms in self._pools_of_terms():
            if step := prove_inequality(self.stated, self._aim, terms, self.budget):
                return self._written(step)
        return None

    def _pools_of_terms(self) -> Iterator[list[Triple]]:
        """Terms near the question's sets first, where all of them are many."""
        size, mentioned = self.everything.bit_length(), list(map(self.triple, self._terms()))
        with suppress(QuotaError):
            quota = StepQuota(self.budget, 3_000_000)
            if size > 6:
                yield mentioned + nearby_terms([*mentioned, *self.stated], 0, quota)
            if size > MAX_IN_FULL:
                yield mentioned + nearby_terms([*mentioned, *self.stated], 1, quota)
        if size <= MAX_IN_FULL:
            conditional_entropies = [(v, v, self.everything ^ v) for v in bits(self.everything)]
            yield elementary(self.everything) + conditional_entropies

    def by_likeliest_copies(self) -> Rule | None:
        """They cost less than the searches for a counterexample that come next."""
        is_small = self.everything.bit_length() <= _MOST_FOR_QUICK_COPY
        return self.by_copy(_QUICK_COPIES) if is_small else None

    def by_copy(self, most: int | None = None) -> Rule | None:
        everything, size = self.everything, self.everything.bit_length()
        if not 3 < size <= MAX_COPY_PROGRAMME:
            return None
        copies = [v for v in subsets(everything) if 0 < v.bit_count() <= (2 if size < 5 else 1)]
        choices = [(v, over) for v in copies for over in subsets(everything ^ v)]
        # The copies behind the known inequalities are of one variable over two.
        # Among those, the sets that weigh most in the claim come first.
        weights = self._target

        def rank(choice: tuple[int, int]) -> tuple[int, int, Fraction]:
            copied, over = choice
            weight = abs(weights.get(over, 0)) + abs(weights.get(copied | over, 0))
            return copied.bit_count(), abs(over.bit_count() - 2), -weight

        for copied, over in sorted(choices, key=rank)[:most]:
            self.budget.spend(4**size * 30)
            if step := prove_by_copy(
                self.stated, self._aim, copied, over, self.positive, self.budget, everything
            ):
                return self._written(step)
        return None

    def small_distributions(self) -> Iterator[Instance]:
        """Those that seem to meet the premises and break the bound."""

        def rough(linear: Form, sign: str) -> RoughBound:
            weights = {names: float(w) for names, w in linear.items() if isinstance(names, int)}
            return RoughBound(weights, float(linear.get(_ONE, 0)), sign)

        if self.everything.bit_length() <= MAX_IN_FULL:
            premises = [rough(information(premise), "=") for premise in self.stated]
            premises += [rough(self.form(bound), bound.sign) for bound in self.given.values()]
            claim = rough(self._target, self.bound.sign)
            for table in breaking_tables(claim, premises, self.everything, self.budget):
                yield instance_of([table], self.variables)

    def codes(self) -> Iterator[Instance]:
        """Linear codes whose ranks meet the premises and break the bound."""

        def row(bound: Bound, denied: bool = False) -> tuple[Form, tuple[float, float]]:
            weights = dict(self.form(bound))
            limit = -float(weights.pop(_ONE, 0))
            is_strict = bound.sign == "<"  # ranks are whole, so a strict bound has a gap of 1
            if denied:
                return weights, (limit if is_strict else limit + 1, INFINITY)
            if bound.sign == "=":
                return weights, (limit, limit)
            return weights, (-INFINITY, limit - 1 if is_strict else limit)

        rows = [(information(p), (0.0, 0.0)) for p in self.stated]
        rows += [*map(row, self.given.values()), row(self.bound, denied=True)]
        with suppress(QuotaError):
            if self.everything.bit_length() <= MAX_PLANNED:
                for table in planned_codes(
                    rows, self.everything, StepQuota(self.budget, 1_000_000)
                ):
                    yield instance_of([table], self.variables)


def _uncrossed(weights: dict[int, Fraction | int], budget: Budget) -> Weighted | None:
    """A sum of entropies as a sum of informations, if a greedy choice of them gets there.

    Two sets that are added give way to their union and intersection, until they form a chain.
    Then each set that is subtracted is paired with the least one that holds it.
    """
    terms: Weighted = []

    def take(weight: Fraction | int, term: Triple) -> None:
        terms.append((Fraction(weight), term))
        for names, sign in sets_of(term):
            weights[names] = weights.get(names, 0) - sign * weight if names else 0

    for _ in range(4 * _MOST_SETS_TO_UNCROSS):
        added = [names for names, weight in weights.items() if weight > 0]
        owed = {names for names, weight in weights.items() if weight < 0}
        if not owed:
            return terms + [(Fraction(weights[names]), (names, names, 0)) for names in added]
        if len(added) > _MOST_SETS_TO_UNCROSS:
            break
        budget.spend(10 + len(added) ** 2 // 8)
        if crossing := [(s, t) for s, t in combinations(added, 2) if s & ~t and t & ~s]:
            s, t = max(crossing, key=lambda p: (p[0] | p[1] in owed) + (p[0] & p[1] in owed))
            take(min(weights[s], weights[t]), (s & ~t, t & ~s, s & t))
            continue
        t = max(owed)
        if not (s := min((names for names in added if not t & ~names), default=0)):
            break
        take(min(weights[s], -weights[t]), (s ^ t, s ^ t, t))
    return None


def halves(claim: Claim) -> list[Claim]:
    """The bounds that make up the claim; for `!=`, those of which one is enough."""
    if isinstance(claim, Equation):
        return [Inequality(claim.left, claim.right, sign) for sign in ("<=", ">=")]
    if isinstance(claim, Inequality) and claim.sign == "!=":
        return [replace(claim, sign=sign) for sign in ("<", ">")]
    return [claim]


def programmes_of(job: Job) -> list[EntropyProgramme]:
    return [EntropyProgramme(job, half) for half in halves(job.question.claim)]


def is_about_entropies(job: Job) -> bool:
    return job.shared(_is_entropic)


def _is_entropic(job: Job) -> bool:
    question = job.question
    about = any(map(has_information, (question.claim, *question.premises)))
    return about and all(map(bound_of, halves(question.claim)))
