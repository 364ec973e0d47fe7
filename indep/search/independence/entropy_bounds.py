"""Linear claims about entropies, by Shannon's inequalities and the copy step, or linear codes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, product
from random import Random
from typing import Any, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Claim, Equation, Independence, Inequality, Names
from indep.kernel.core.model import Factor, Instance, Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.kernel.core.wellformed import has_information
from indep.kernel.graphs import separation as topology
from indep.kernel.independence.inequality import Bound, bound_of
from indep.search.calculus.deduction import Deduction
from indep.search.core.linear import INFINITY, Form, form
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.core.scheduler import PROVES, REFUTES, Cost, Finding, Job, Proof, Search, proved
from indep.search.factor.splitting import factor_proof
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
from indep.search.independence.triples import Triple, Variables, bits, elementary, subsets
from indep.search.tables.distributions import guesses

MAX_IN_FULL = 10  # variables for which the programme has a row for every set
_MOST_TO_LIST = 6  # variables among which every statement of a model is tried
_MOST_FOR_QUICK_COPY, _QUICK_COPIES = 5, 3
_MOST_SETS_TO_UNCROSS = 100
_PARITY_NETWORKS = 24
_ONE = "one"  # the key of the constant term


class Programme:
    """A question's bounds as linear forms in the entropies of sets."""

    def __init__(self, job: Job, claim: Claim) -> None:
        question, self.budget, self.positive = job.question, job.budget, job.question.positive
        self.inequality = isinstance(question.claim, Inequality)
        self.bound = cast(Bound, bound_of(claim))
        bounds = {
            n: bound_of(p)
            for n, p in enumerate(question.premises)
            if not isinstance(p, Independence)
        }
        self.given: dict[int | str, Bound] = {n: own for n, own in bounds.items() if own}
        stated = [p for p in question.premises if isinstance(p, Independence) and not p.context]
        parts = (
            part for own in (self.bound, *self.given.values()) for _, t in own.terms for part in t
        )
        self.variables = Variables(stated, [name for part in parts for name in part])
        self.everything = (1 << len(self.variables.names)) - 1
        self.stated = list(number_premises(stated, self.variables))
        for name in self.variables.names:
            if states := question.setting.declared.get(name):
                most = Fraction((len(states) - 1).bit_length())
                self.given[name] = Bound([(Fraction(1), ((name,), (name,), ()))], -most, "<=")

    def triple(self, names: tuple[Names, Names, Names]) -> Triple:
        x, y, z = (sum(map(self.variables.bit.__getitem__, part)) for part in names)
        return x, y, z

    def form(self, bound: Bound) -> Form:
        terms = ((s, sign * w) for w, own in bound.terms for s, sign in sets_of(self.triple(own)))
        return form([*terms, (_ONE, bound.constant)])

    def _aim(self) -> Aim:
        """A strict claim must use some of a strict premise or of the constant: a row counts it."""

        def counted(own: Form, strict: bool) -> Form:
            return {**own, "strict": 1} if strict and self.bound.sign == "<" else own

        given = {key: counted(self.form(own), own.sign == "<") for key, own in self.given.items()}
        columns = [(key, 1, own) for key, own in given.items()]
        columns += [
            (k, -1, {s: -v for s, v in given[k].items()})
            for k, own in self.given.items()
            if own.sign == "="
        ]
        spare: list[Form] = [counted({_ONE: -1}, True), {"strict": -1}]
        target: dict[Any, Any] = {
            **self.form(self.bound),
        }
        target |= {"strict": Fraction(1, 64)} if self.bound.sign == "<" else {}
        return Aim(target, columns, spare)

    def _written(self, step: AxiomUse | None) -> Proof | None:
        if step is None or isinstance(step.rule, str):
            return None
        return step.rule(Spelling(self.variables.spell, self.variables.bit))

    def by_uncrossing(self) -> Proof | None:
        """Without premises or a programme, as Han's and Shearer's inequalities are proved."""
        own = dict(self.form(self.bound))
        if self.bound.sign != "<=" or own.pop(_ONE, 0) > 0:
            return None
        terms = _uncrossed({cast(int, s): -weight for s, weight in own.items() if s}, self.budget)
        if terms is None:
            return None
        spelling = Spelling(self.variables.spell, self.variables.bit)
        return {"kind": "inequality", "premises": [], "terms": write_terms(terms, spelling)}

    def by_shannon(self) -> Proof | None:
        if proof := self.by_uncrossing():
            return proof
        size = self.everything.bit_length()
        own = [
            self.triple(t) for bound in (self.bound, *self.given.values()) for _, t in bound.terms
        ]
        pools = []
        with suppress(QuotaError):
            quota = StepQuota(self.budget, 3_000_000)
            pools += [own + nearby_terms([*own, *self.stated], 0, quota)] if size > 6 else []
            pools += (
                [own + nearby_terms([*own, *self.stated], 1, quota)] if size > MAX_IN_FULL else []
            )
        if size <= MAX_IN_FULL:
            pools.append(
                elementary(self.everything)
                + [(v, v, self.everything ^ v) for v in bits(self.everything)]
            )
        found = (prove_inequality(self.stated, self._aim(), terms, self.budget) for terms in pools)
        return self._written(next(filter(None, found), None))

    def quickly(self) -> Proof | None:
        """The likeliest copies cost less than the search for a counterexample that comes next."""
        few = self.everything.bit_length() <= _MOST_FOR_QUICK_COPY and self.inequality
        return self.by_shannon() or (self.by_copy(_QUICK_COPIES) if few else None)

    def by_copy(self, most: int | None = None) -> Proof | None:
        everything, size = self.everything, self.everything.bit_length()
        if not 3 < size <= MAX_COPY_PROGRAMME:
            return None
        copies = [v for v in subsets(everything) if 0 < v.bit_count() <= (2 if size < 5 else 1)]
        choices = [(v, over) for v in copies for over in subsets(everything ^ v)]
        # The copies behind the known inequalities are of one variable over two.
        # Among those, the sets that weigh most in the claim come first.
        weights = self.form(self.bound)

        def rank(choice: tuple[int, int]) -> tuple[int, int, Fraction]:
            copied, over = choice
            weight = abs(weights.get(over, 0)) + abs(weights.get(copied | over, 0))
            return copied.bit_count(), abs(over.bit_count() - 2), -weight

        for copied, over in sorted(choices, key=rank)[:most]:
            self.budget.spend(4**size * 30)
            if step := prove_by_copy(
                self.stated, self._aim(), copied, over, self.positive, self.budget, everything
            ):
                return self._written(step)
        return None

    def codes(self) -> Iterator[Instance]:
        """Linear codes whose ranks meet the premises and break the bound."""

        def row(bound: Bound, denied: bool = False) -> tuple[Form, tuple[float, float]]:
            own = dict(self.form(bound))
            limit = -float(own.pop(_ONE, 0))
            if denied:
                return own, (limit + (bound.sign != "<"), INFINITY)
            return own, (limit if bound.sign == "=" else -INFINITY, limit - (bound.sign == "<"))

        rows = [(information(p), (0.0, 0.0)) for p in self.stated]
        rows += [*map(row, self.given.values()), row(self.bound, denied=True)]
        with suppress(QuotaError):
            if self.everything.bit_length() <= MAX_PLANNED:
                for table in planned_codes(
                    rows, self.everything, StepQuota(self.budget, 1_000_000)
                ):
                    yield instance_of([table], self.variables)


def _uncrossed(weights: dict[int, Fraction], budget: Budget) -> Weighted | None:
    """A sum of entropies as a sum of informations, if a greedy choice of them gets there.

    Two sets that are added give way to their union and intersection, until they form a chain.
    Then each set that is subtracted is paired with the least one that holds it.
    """
    terms: Weighted = []

    def take(weight: Fraction, term: Triple) -> None:
        terms.append((weight, term))
        for names, sign in sets_of(term):
            weights[names] = weights.get(names, 0) - sign * weight if names else Fraction(0)

    for _ in range(4 * _MOST_SETS_TO_UNCROSS):
        added = [names for names, weight in weights.items() if weight > 0]
        owed = {names for names, weight in weights.items() if weight < 0}
        if not owed:
            return terms + [(weights[names], (names, names, 0)) for names in added]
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


def _halves(claim: Claim) -> list[Claim]:
    """The bounds that make up the claim; for `!=`, those of which one is enough."""
    if isinstance(claim, Equation):
        return [Inequality(claim.left, claim.right, sign) for sign in ("<=", ">=")]
    if isinstance(claim, Inequality) and claim.sign == "!=":
        return [replace(claim, sign=sign) for sign in ("<", ">")]
    return [claim]


def is_entropic(question: Question) -> bool:
    about = any(map(has_information, (question.claim, *question.premises)))
    return about and all(map(bound_of, _halves(question.claim)))


def _statements(job: Job) -> Iterator[tuple[Question, Callable[[Proof], Proof]]]:
    """The question with statements of its model as premises, and what makes a proof of it one of
    this. Those among the named variables come first, as their programme is small in any model.
    """
    deduction = job.shared(Deduction)
    question, model = deduction.question, job.question.model
    named = list(dict(question.events))
    if model is not None and len(named) <= _MOST_TO_LIST and len(named) < len(model.states):
        proofs = {s: factor_proof(model, s) for s in topology.elementary(named, job.budget)}
        if found := {s: proof for s, proof in proofs.items() if proof}:
            lemmas = [{"claim": write(s), "proof": own, "sees": None} for s, own in found.items()]
            yield (
                question.about(question.claim, found),
                lambda proof: {"kind": "lemmas", "lemmas": lemmas, "proof": proof},
            )
    yield deduction.with_model_statements()


def _proofs(method: Callable[[Programme], Proof | None]) -> Callable[[Job], Iterator[Finding]]:
    def run(job: Job) -> Iterator[Finding]:
        for question, lemmas in _statements(job):
            for proof in attempts(job.child(question)):
                yield proved(job.shared(Deduction).wrap(lemmas(proof)))

    def attempts(richer: Job) -> list[Proof]:
        claim = richer.question.claim
        halves = _halves(claim)
        proofs = [(half, method(Programme(richer, half))) for half in halves]
        found: list[Proof] = [own for _, own in proofs if own and not halves[1:]]
        if isinstance(claim, Equation):
            both = [own or Programme(richer, half).by_shannon() for half, own in proofs]
            found += [{"kind": "order", "proofs": both}] if all(both) else []
        elif halves[1:]:
            found += [
                {"kind": "order", "sign": cast(Inequality, h).sign, "proofs": [own]}
                for h, own in proofs
                if own
            ]
        return found

    return run


def _parities(job: Job, model: Model) -> Iterator[Instance]:
    """Networks in which each variable is a fair coin, or the parity of some of its parents."""
    rng, names = Random(0), list(ancestors(model.parents, dict(job.question.events)))
    states = {name: model.states[name] or ("0", "1") for name in names}
    for attempt in range(_PARITY_NETWORKS if all(len(own) == 2 for own in states.values()) else 0):
        tables = []
        for name in names:
            parents = [p for p in model.parents[name] if not attempt or rng.random() < 0.75][:3]
            job.budget.spend(50)
            scope = (*parents, name)
            rows = {
                tuple(states[n][bit] for n, bit in zip(scope, cell, strict=True)): (
                    Fraction(1, 1 if parents else 2)
                )
                for cell in product((0, 1), repeat=len(scope))
                if not (parents and sum(cell) % 2)
            }
            tables.append(Factor(scope, rows))
        yield Instance(states, tuple(tables))


def _counterexamples(job: Job) -> Iterator[Finding]:
    if model := job.question.model:
        yield from guesses(job, _parities(job, model))
        return
    for half in _halves(job.question.claim):
        for instance in islice(Programme(job, half).codes(), 8):
            yield from guesses(job, [instance])


def _applies(job: Job) -> bool:
    return is_entropic(job.question)


SHANNON = Search(
    "information inequalities",
    _applies,
    Cost.QUICK,
    _proofs(Programme.quickly),
    PROVES,
    "entropy",
)
CODES = Search(
    "linear codes",
    lambda job: _applies(job) and (not (m := job.question.model) or (m.directed and not m.fixed)),
    Cost.MODERATE,
    _counterexamples,
    REFUTES,
)
COPY = Search(
    "the copy step", _applies, Cost.MODERATE, _proofs(Programme.by_copy), PROVES, "entropy"
)
