"""The searches for proofs of linear claims about entropies."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from indep.kernel.core.language import Equation, Inequality
from indep.kernel.core.logic import Lemma, Lemmas
from indep.kernel.core.question import Question
from indep.kernel.core.rule import Rule
from indep.kernel.graphs.separation import elementary
from indep.kernel.sums.rewriting import Order
from indep.search.calculus.deduction import Deduction
from indep.search.core.scheduler import PROVES, Cost, Finding, Job, Search, proved
from indep.search.factor.splitting import factor_proof
from indep.search.independence.entropy_bounds import (
    EntropyProgramme,
    is_about_entropies,
    programmes_of,
)

Method = Callable[[EntropyProgramme], Rule | None]

_MOST_TO_LIST = 6  # variables among which every statement of a model is tried
_SIGNS_OF_HALVES: tuple[Literal["<", ">"], ...] = "<", ">"  # of a claim with `!=`


def _with_statements(job: Job) -> Iterator[tuple[Question, Callable[[Rule], Rule]]]:
    """The question with statements of its model as premises, and the step that proves those.

    Statements among the named variables come first, as their programme is small in any model.
    """
    deduction = job.shared(Deduction)
    question, model = deduction.question, job.question.model
    named = list(dict(question.events))
    if model is not None and len(named) <= _MOST_TO_LIST and len(named) < len(model.states):
        proofs = {claim: factor_proof(model, claim) for claim in elementary(named, job.budget)}
        lemmas = tuple(Lemma(claim, proof) for claim, proof in proofs.items() if proof)
        if lemmas:
            richer = question.about(question.claim, [lemma.claim for lemma in lemmas])
            yield richer, partial(Lemmas, lemmas)
    yield deduction.with_model_statements()


def _proofs(job: Job, method: Method) -> Iterator[Rule]:
    """An equation needs both of its halves, and `!=` either."""
    claim, programmes = job.question.claim, job.shared(programmes_of)
    proofs = list(map(method, programmes))
    if len(proofs) == 1:
        yield from filter(None, proofs)
    elif isinstance(claim, Equation):
        below, above = (
            proof or programme.by_shannon()
            for proof, programme in zip(proofs, programmes, strict=True)
        )
        if below and above:
            yield Order((below, above))
    else:
        for sign, proof in zip(_SIGNS_OF_HALVES, proofs, strict=True):
            if proof:
                yield Order((proof,), sign)


def _is_inequality(job: Job) -> bool:
    return isinstance(job.question.claim, Inequality) and is_about_entropies(job)


def _search(
    name: str, cost: Cost, method: Method, applies: Callable[[Job], bool] = is_about_entropies
) -> Search:
    def run(job: Job) -> Iterator[Finding]:
        for question, with_lemmas in _with_statements(job):
            is_enriched = question != job.question
            for proof in _proofs(job.child(question) if is_enriched else job, method):
                yield proved(job.shared(Deduction).wrap(with_lemmas(proof)))

    return Search(name, applies, cost, run, PROVES, "entropy")


SHANNON = _search("information inequalities", Cost.QUICK, EntropyProgramme.by_shannon)
LIKELIEST_COPIES = _search(
    "the copy step", Cost.QUICK, EntropyProgramme.by_likeliest_copies, _is_inequality
)._replace(paced=True)  # it solves three small programmes at most
COPY = _search("the copy step", Cost.MODERATE, EntropyProgramme.by_copy)
