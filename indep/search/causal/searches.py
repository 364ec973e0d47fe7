"""The searches that know what `do` means."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from indep.kernel.causal.districts import Projection
from indep.kernel.causal.identification import query_of
from indep.kernel.causal.interventions import sets_of
from indep.kernel.causal.truncation import Observational, Truncation, observational
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import (
    Applied,
    Equation,
    Identifiable,
    Intervention,
    intervenes,
    nodes_in,
)
from indep.kernel.core.rule import model_of
from indep.kernel.polynomials.identity import Identity
from indep.search.causal.formulas import Stall, back_door, by_districts
from indep.search.causal.hedges import hedge_proof
from indep.search.causal.tables import instances
from indep.search.core.scheduler import (
    DECIDES,
    PROVES,
    REFUTES,
    Cost,
    Finding,
    Job,
    Search,
    proved,
    refuted,
)
from indep.search.polynomials.expansion import has_fixed_states

_MOST_PREMISES = 24


def _identify(job: Job) -> Iterator[Finding]:
    """Decides whether a query is identifiable, and proves an equation with the formula found."""
    question, model = job.question, model_of(job.question)
    asked = isinstance(question.claim, Identifiable)
    try:
        query = query_of(question)
    except CertificateError:
        return
    if proof := back_door(model, query):
        yield proved(proof, guess=not asked)
    y, _, w = sets_of(query)
    graph = Projection(model, y + w, job.budget)
    outcome = by_districts(graph, query)
    if not isinstance(outcome, Stall):
        yield proved(outcome, guess=not asked)
    elif asked:
        yield refuted(None, hedge_proof(model, graph, query, outcome, job.budget))


def _is_about_an_effect(job: Job) -> bool:
    claim = job.question.claim
    return isinstance(claim, Identifiable) or (
        isinstance(claim, Equation) and isinstance(claim.left, Intervention)
    )


def _truncate(job: Job) -> Iterator[Finding]:
    """From the model alone, with one premise either way round, or with a chain of premises."""
    claim, premises = job.question.claim, job.question.premises
    equations = [
        (n, premise) for n, premise in enumerate(premises) if isinstance(premise, Equation)
    ]
    yield proved(Truncation(()), guess=True)
    chain, side = [], claim.left if isinstance(claim, Equation) else None
    for number, premise in equations:
        if side == premise.left:
            chain.append((number, 1))
            side = premise.right
        elif side == premise.right:
            chain.append((number, -1))
            side = premise.left
    if len(chain) > 1:
        yield proved(Truncation(tuple(chain)), guess=True)
    for number, _ in equations[-_MOST_PREMISES:]:
        for sign in (1, -1):
            yield proved(Truncation(((number, sign),)), guess=True)


def _without_do(job: Job) -> Iterator[Finding]:
    """A claim with no `do` is put to the other searches, as one about a plain distribution."""
    question = job.question
    for positive in (True, False):
        with suppress(CertificateError):
            wider = observational(question, positive)
            most = min(job.plan.most, Cost.MODERATE)
            if proof := job.child(wider, wanted=PROVES, most=most).solve().rule:
                yield proved(Observational(positive, proof))
    if "refuted" in job.plan.wanted:
        wider = observational(question, False)
        if not model_of(question).fixed:
            wider = replace(wider, setting=replace(wider.setting, family="positive"))
        if instance := job.child(wider, wanted=REFUTES).solve().judgement.instance:
            yield refuted(instance, guess=True)


def _compute(job: Job) -> Iterator[Finding]:
    claim, model = job.question.claim, model_of(job.question)
    if has_fixed_states(model, claim) and not any(isinstance(n, Applied) for n in nodes_in(claim)):
        yield proved(Identity(), guess=True)


def _positive_tables(job: Job) -> Iterator[Finding]:
    for instance in instances(job.question, job.budget):
        yield refuted(instance, guess=True)


def _has_do(job: Job) -> bool:
    return _is_statement(job) and intervenes(job.question.claim)


def _is_statement(job: Job) -> bool:
    """Whether it is a causal question other than that of identifiability."""
    return job.question.setting.causal and not isinstance(job.question.claim, Identifiable)


_causal = partial(Search, causal=True)

IDENTIFICATION = _causal(
    "identification", _is_about_an_effect, Cost.INSTANT, _identify, DECIDES, "tables"
)
TRUNCATION = _causal(
    "the truncated factorization",
    lambda job: _is_statement(job) and isinstance(job.question.claim, Equation),
    Cost.QUICK,
    _truncate,
    PROVES,
    "tables",
)
WITHOUT_DO = _causal(
    "reasoning about the observed distribution",
    lambda job: _is_statement(job) and not _has_do(job),
    Cost.QUICK,
    _without_do,
    DECIDES,
)
POSITIVE_TABLES = _causal("positive tables", _is_statement, Cost.QUICK, _positive_tables, REFUTES)
POLYNOMIAL = _causal(
    "the polynomial method", _has_do, Cost.MODERATE, _compute, PROVES, "polynomial"
)
