"""Proofs that combine premises, a model's whole tables and the laws of probability."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, partial
from graphlib import TopologicalSorter
from itertools import islice

from indep.kernel.core.language import (
    Applied,
    Claim,
    Equation,
    GraphClaim,
    Independence,
    Proportional,
    alternatives,
    nodes_in,
    parameters_in,
)
from indep.kernel.core.logic import Contradiction
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.core.wellformed import has_information
from indep.kernel.factor.factor import Factorization
from indep.kernel.graphs.separation import elementary
from indep.kernel.sums.rewriting import Unfolding, defining_equation, ordered_statements
from indep.search.calculus.candidates import Prover
from indep.search.calculus.orderings import implied_statements, with_orderings
from indep.search.calculus.prover import prove_equation
from indep.search.calculus.wrappers import Wrapper, with_lemmas
from indep.search.core.connectives import denied_statement, is_logical
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Quota, Search, proved
from indep.search.factor.splitting import factor_proof
from indep.search.independence.axiom_closure import closure_of
from indep.search.independence.intersecting import Intersections, may_intersect

_MOST_VARIABLES_TO_LIST = 40
_MOST_VARIABLES_TO_LIST_IN_FULL = 7
_MOST_FULL_SEARCHES = 4


class Deduction:
    """The lemmas of one question, and the proofs that rest on them.

    All that it proves holds for any number of states, unless `extra` supplies a lemma. A proof is
    of `question`, which has further premises; `wrap` makes it one of the job's question.
    """

    def __init__(self, job: Job, extra: Prover = lambda _: None) -> None:
        self.job, self.budget, self._extra = job, job.budget, extra
        self.question, self.wrap = with_orderings(job.question, job.budget)
        self._proved_by_full_search: dict[Independence, Rule] = {}
        self._asked: dict[Independence, Rule | None] = {}
        self._intersections: dict[object, Intersections] = {}
        self._has_entropies = any(map(has_information, job.question.premises))
        self._has_products = any(map(is_factorization, job.question.premises))

    def quickly(self) -> Iterator[Finding]:
        """By the axioms and the laws of probability."""
        question, claim = self.question, self.question.claim
        if isinstance(claim, Equation):
            proof = prove_equation(question, self.budget, self.lemma)
            if proof is None:
                # What a factorization itself implies, and is not proved, is the best lead.
                unproved = (s for s in implied_statements(claim, self.budget) if not self.lemma(s))
                self.job.leads[:0] = list(islice(unproved, _MOST_FULL_SEARCHES))
        else:
            proof = self._from_statements(claim, Cost.QUICK) if is_logical(claim) else None
        if proof is None and isinstance(claim, Independence) and has_comparison(question):
            inner = prove_equation(
                question.about(defining_equation(claim)), self.budget, self.lemma
            )
            proof = Unfolding(inner) if inner else None
        if proof is None and not is_logical(claim):
            proof = self._contradiction()
        if proof:
            yield proved(self.wrap(proof))

    def fully(self) -> Iterator[Finding]:
        """With information inequalities too."""
        question, proof = self.question, None
        if is_logical(question.claim):
            proof = self._from_statements(question.claim, Cost.MODERATE)
        elif question.premises and isinstance(question.claim, Equation):
            for statement in list(dict.fromkeys(self.job.leads))[:_MOST_FULL_SEARCHES]:
                if lemma := self._from_statements(statement, Cost.MODERATE):
                    self._proved_by_full_search[statement] = lemma
            if self._proved_by_full_search:
                proof = prove_equation(question, self.budget, self.lemma)
        if proof:
            yield proved(self.wrap(proof))

    def _contradiction(self) -> Rule | None:
        for number, denied in enumerate(map(denied_statement, self.question.premises)):
            if denied and (proof := self._from_statements(denied, Cost.QUICK)):
                return Contradiction((), number, proof)
        return None

    def lemma(self, statement: Independence) -> Rule | None:
        """A proof by the quick searches. A statement that has none becomes a lead."""
        self.budget.spend(20)
        if statement not in self._asked:
            self._asked[statement] = (
                self._from_statements(statement, Cost.QUICK)
                or self._extra(statement)
                or self._from_other_premises(statement)
            )
            if self._asked[statement] is None:
                self.job.leads.append(statement)
        proof = self._proved_by_full_search.get(statement) or self._asked[statement]
        # It may have been proved as its mirror image, and a factor proof names the first side.
        mirrored = isinstance(proof, Factorization) and not set(statement.x) <= set(proof.left)
        if mirrored and self.question.model is not None:
            return factor_proof(self.question.model, statement)
        return proof

    def _from_other_premises(self, statement: Independence) -> Rule | None:
        """From bounds on entropies, or from a product of functions."""
        question = self.question.about(statement)
        if self._has_entropies:
            child = self.job.child(question, wanted=PROVES, only="entropy", most=Cost.QUICK)
        elif self._has_products:
            child = self.job.child(question, wanted=PROVES, only="tables")
        else:
            return None
        return child.solve().rule

    def with_model_statements(self) -> tuple[Question, Wrapper]:
        """The question with those as further premises, and what makes a proof of it one of this."""
        richer = self.question.about(self.question.claim, self._from_model)
        return richer, partial(with_lemmas, self._from_model)

    def _from_statements(self, claim: Claim, most: Cost) -> Rule | None:
        """An independence, a dependence or alternatives."""
        premises, model = self.question.premises, self.question.model
        if model is not None and isinstance(claim, Independence):
            split = factor_proof(model, claim)
            if split is not None or not premises:
                return split
        # A dependence among alternatives can be supposed false, and so serve as a premise.
        parts = alternatives(claim)
        gives_a_premise = len(parts) > 1 and any(map(denied_statement, parts))
        if model is not None and not premises and not gives_a_premise:
            return None
        proof = self._implied(claim, premises, most)
        if proof or not self._from_model:
            return proof
        richer, wrap = self.with_model_statements()
        proof = self._implied(claim, richer.premises, most)
        return wrap(proof) if proof else None

    def _implied(self, claim: Claim, premises: tuple[Claim, ...], most: Cost) -> Rule | None:
        # Without the model its symbols mean nothing, and the other premises keep their numbers.
        if self.question.model is not None and self.question.model.symbols:
            truism = Equation(Fraction(1), Fraction(1))
            premises = tuple(truism if parameters_in(p) else p for p in premises)
        question = Question(claim, premises, self.question.setting.without_model())
        if isinstance(claim, Independence) and not claim.context and most == Cost.QUICK:
            closure = closure_of(question)
            if closure:
                return closure.prove(claim, self.budget) or self._by_intersection(question)
        if proof := self._by_intersection(question):
            return proof
        most = most if most > Cost.QUICK else Cost.INSTANT
        return self.job.child(question, wanted=PROVES, only="statements", most=most).solve().rule

    def _by_intersection(self, question: Question) -> Rule | None:
        claim = question.claim
        if not isinstance(claim, Independence) or not may_intersect(question):
            return None
        key = question.premises, claim.context
        if key not in self._intersections:
            self._intersections[key] = Intersections(question, claim.context, self.budget)
        return self._intersections[key].prove(claim)

    @cached_property
    def _from_model(self) -> dict[Independence, Rule]:
        """Statements of the model, each with its factor proof, to be combined with premises."""
        model = self.question.model
        if model is None:
            return {}
        proofs = ((s, factor_proof(model, s)) for s in self._model_statements(model) if s.y)
        return {statement: proof for statement, proof in proofs if proof is not None}

    def _model_statements(self, model: Model) -> Iterator[Independence]:
        named = list(dict(self.question.events))
        names = list(ancestors(model.parents, named) if model.directed else model.states)
        if len(names) > _MOST_VARIABLES_TO_LIST:
            if len(named) <= _MOST_VARIABLES_TO_LIST_IN_FULL:
                yield from elementary(named, self.budget)
        elif model.directed:
            order = TopologicalSorter({n: model.parents[n] for n in names}).static_order()
            yield from ordered_statements(tuple(((n,), model.parents[n]) for n in order))
        elif len(names) <= _MOST_VARIABLES_TO_LIST_IN_FULL:
            yield from elementary(names, self.budget)
        else:
            for name in names:
                near = {n: None for f in model.factors_of[name] for n in f.scope}
                far = tuple(n for n in names if n not in near)
                yield Independence((name,), far, tuple(n for n in near if n != name))


def is_factorization(premise: Claim) -> bool:
    """Whether it may be one that the laws of probability cannot use."""
    functions = (isinstance(node, Applied) for node in nodes_in(premise))
    return isinstance(premise, Proportional) or (isinstance(premise, Equation) and any(functions))


def has_comparison(question: Question) -> bool:
    return not all(map(is_logical, (question.claim, *question.premises)))


def _applies(job: Job) -> bool:
    question = job.question
    if isinstance(question.claim, GraphClaim):
        return False
    if has_comparison(question):
        return True
    several = question.premises or len(alternatives(question.claim)) > 1
    return bool(question.model and several and is_logical(question.claim))


def _run(job: Job) -> Iterator[Finding]:
    deduction = job.shared(Deduction)
    return deduction.quickly() if job.quota.cost is Cost.QUICK else deduction.fully()


_TURNS = Quota(Cost.QUICK, gives_up=True), Quota(Cost.MODERATE)
LAWS = Search("the laws of probability", _applies, _TURNS, _run, PROVES, "factor")
