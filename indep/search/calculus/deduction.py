"""Proofs that combine premises, a model's whole tables and the laws of probability."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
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
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.kernel.core.wellformed import has_information
from indep.kernel.factor.factor import Factorization
from indep.kernel.graphs.separation import elementary
from indep.kernel.sums.rewriting import defining_equation, ordered_statements
from indep.search.calculus.candidates import Prover
from indep.search.calculus.orderings import implied_statements, with_orderings
from indep.search.calculus.prover import prove_equation
from indep.search.core.connectives import denied_statement, is_logical
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Proof, Search, proved
from indep.search.factor.splitting import factor_proof
from indep.search.independence.axiom_closure import closure_of
from indep.search.independence.intersecting import Intersections, may_intersect

_MOST_VARIABLES_TO_LIST = 40
_MOST_VARIABLES_TO_LIST_IN_FULL = 7
_MOST_FULL_SEARCHES = 4


class Deduction:
    """All that it proves holds for any number of states, unless `extra` supplies a lemma."""

    def __init__(self, job: Job, extra: Prover = lambda _: None) -> None:
        self.job, self.budget, self._extra = job, job.budget, extra
        self.question, self.wrap = with_orderings(job.question, job.budget)
        self._earned: dict[Independence, Proof] = {}
        self._asked: dict[Independence, Proof | None] = {}
        self._intersections: dict[object, Intersections] = {}
        self._entropic = any(map(has_information, job.question.premises))
        self._products = any(map(is_factorization, job.question.premises))

    def quickly(self) -> Iterator[Finding]:
        """By the axioms and the laws of probability."""
        question, claim = self.question, self.question.claim
        if isinstance(claim, Equation):
            proof = prove_equation(question, self.budget, self.lemma)
            # What a factorization itself implies, and is not proved, is the best lead.
            implied = () if proof else implied_statements(claim, self.budget)
            self.job.leads[:0] = list(islice((s for s in implied if not self.lemma(s)), 4))
        else:
            proof = self._from_statements(claim, Cost.QUICK) if is_logical(claim) else None
        if proof is None and isinstance(claim, Independence) and has_comparison(question):
            inner = prove_equation(
                question.about(defining_equation(claim)), self.budget, self.lemma
            )
            proof = inner and {"kind": "unfolding", "proof": inner}
        if proof is None and not is_logical(claim):
            proof = self._contradiction()
        yield from [proved(self.wrap(proof))] if proof else ()

    def fully(self) -> Iterator[Finding]:
        """With information inequalities too."""
        question, proof = self.question, None
        if is_logical(question.claim):
            proof = self._from_statements(question.claim, Cost.MODERATE)
        elif question.premises and isinstance(question.claim, Equation):
            for statement in list(dict.fromkeys(self.job.leads))[:_MOST_FULL_SEARCHES]:
                if own := self._from_statements(statement, Cost.MODERATE):
                    self._earned[statement] = own
            proof = prove_equation(question, self.budget, self.lemma) if self._earned else None
        yield from [proved(self.wrap(proof))] if proof else ()

    def _contradiction(self) -> Proof | None:
        for number, denied in enumerate(map(denied_statement, self.question.premises)):
            if denied and (proof := self._from_statements(denied, Cost.QUICK)):
                return {"kind": "contradiction", "supposed": [], "premise": number, "proof": proof}
        return None

    def lemma(self, statement: Independence) -> Proof | None:
        self.budget.spend(20)
        if statement not in self._asked:
            proof = self._from_statements(statement, Cost.QUICK) or self._extra(statement)
            self._asked[statement] = proof or self._from_other_premises(statement)
            self.job.leads += [] if self._asked[statement] else [statement]
        found = self._earned.get(statement) or self._asked[statement]
        # It may have been found for the mirror image, and a factor proof names the first side.
        if isinstance(found, Factorization) and self.question.model is not None:
            mirrored = not set(statement.x) <= set(found.left)
            return factor_proof(self.question.model, statement) if mirrored else found
        return found

    def _from_other_premises(self, statement: Independence) -> Proof | None:
        """From bounds on entropies, or from a product of functions."""
        question = self.question.about(statement)
        if self._entropic:
            return (
                self.job.child(question, wanted=PROVES, only="entropy", most=Cost.QUICK)
                .solve()
                .proof
            )
        return (
            self.job.child(question, wanted=PROVES, only="tables").solve().proof
            if self._products
            else None
        )

    def with_model_statements(self) -> tuple[Question, Callable[[Proof], Proof]]:
        """The question with those as further premises, and what makes a proof of it one of this."""
        lemmas = [
            {"claim": write(s), "proof": own, "sees": None} for s, own in self._from_model.items()
        ]

        def wrap(proof: Proof) -> Proof:
            return {"kind": "lemmas", "lemmas": lemmas, "proof": proof} if lemmas else proof

        return self.question.about(self.question.claim, self._from_model), wrap

    def _from_statements(self, claim: Claim, most: Cost) -> Proof | None:
        """An independence, a dependence or alternatives."""
        premises, model = self.question.premises, self.question.model
        if model is not None and isinstance(claim, Independence):
            proof = factor_proof(model, claim)
            if proof is not None or not premises:
                return proof
        parts = alternatives(claim)
        if model is not None and not (
            premises or (parts[1:] and any(map(denied_statement, parts)))
        ):
            return None
        if (proof := self._implied(claim, premises, most)) or not self._from_model:
            return proof
        richer, wrap = self.with_model_statements()
        proof = self._implied(claim, richer.premises, most)
        return proof and wrap(proof)

    def _implied(self, claim: Claim, premises: tuple[Claim, ...], most: Cost) -> Proof | None:
        # Without the model its symbols mean nothing, and the other premises keep their numbers.
        if self.question.model is not None and self.question.model.symbols:
            truism = Equation(Fraction(1), Fraction(1))
            premises = tuple(truism if parameters_in(own) else own for own in premises)
        question = Question(claim, premises, self.question.setting.without_model())
        plain = isinstance(claim, Independence) and not claim.context and most == Cost.QUICK
        if plain and isinstance(claim, Independence) and (closed := closure_of(question)):
            return closed.prove(claim, self.budget) or self._by_intersection(question)
        if proof := self._by_intersection(question):
            return proof
        most = most if most > Cost.QUICK else Cost.INSTANT
        return self.job.child(question, wanted=PROVES, only="statements", most=most).solve().proof

    def _by_intersection(self, question: Question) -> Proof | None:
        claim = question.claim
        if not isinstance(claim, Independence) or not may_intersect(question):
            return None
        key = question.premises, claim.context
        if key not in self._intersections:
            self._intersections[key] = Intersections(question, claim.context, self.budget)
        return self._intersections[key].prove(claim)

    @cached_property
    def _from_model(self) -> dict[Independence, Proof]:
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


_NAME = "the laws of probability"
QUICKLY = Search(
    _NAME, _applies, Cost.QUICK, lambda job: job.shared(Deduction).quickly(), PROVES, "factor"
)
FULLY = Search(
    _NAME, _applies, Cost.MODERATE, lambda job: job.shared(Deduction).fully(), PROVES, "factor"
)
