"""The searches about Gaussians, cheapest first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from indep.kernel.core.language import events_in
from indep.kernel.gaussian.instances import holds
from indep.search.core.connectives import has_cases, is_logical
from indep.search.core.quota import QuotaError, StepQuota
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
    undecided,
)
from indep.search.gaussian import markov
from indep.search.gaussian.gaussoids import Case
from indep.search.gaussian.on_graphs import along_paths, unseparated
from indep.search.gaussian.problem import Problem
from indep.search.gaussian.realising import MAX_DENSE, by_solving, from_catalogue
from indep.search.gaussian.splitting import Means, argue, certificate, open_cases, pair_by_pair
from indep.search.independence.triples import Triple

Method = Callable[[Job, StepQuota], Iterator[Finding]]

_FAMILIES = ("gaussian",)
_MOST_OPEN_CASES = 200
_FEW = 8  # variables, on which solving finds smaller numbers


def _problem(job: Job) -> Problem:
    # A model's matrix must hold the ancestors of all its variables, so others stay out of it.
    also = (name for claim in job.plan.also for name, _ in events_in(claim))
    return Problem(job.question, markov.relevant(job.question) if job.question.model else also)


def _holding(job: Job) -> list[Triple] | None:
    """All that a counterexample must meet, unless the model is too large to be written so."""
    problem, model = job.shared(_problem), job.question.model
    if model is not None and len(problem.variables.names) > MAX_DENSE:
        return None
    return problem.premises + (markov.defining(model, problem) if model else [])


def _in_the_matrix(job: Job) -> Iterator[Finding]:
    question, computed = job.question, {"kind": "minors"}
    if (matrix := question.setting.matrix) is None:
        return
    for number, premise in enumerate(question.premises):
        if not holds(matrix, premise, job.budget):
            step = {"kind": "contradiction", "supposed": [], "premise": number, "proof": computed}
            yield proved(step, "The matrix fails an assumption, so everything follows.")
    yield proved(computed) if holds(matrix, question.claim, job.budget) else refuted(matrix)


def _paths(job: Job, _: StepQuota) -> Iterator[Finding]:
    if (model := job.question.model) is not None:
        problem = Problem(job.question)
        failing, names = list(map(problem.variables.decode, problem.goals)), problem.variables.names
        # A path that keeps clear of the premises' other variables is likelier to meet them.
        others = set(names).difference(*(own.x + own.y + own.z for own in failing))
        for avoid in (set(), others) if others else (others,):
            for found in along_paths(model, failing, names, job.budget, avoid):
                yield refuted(found, guess=True)


def _chains(job: Job, quota: StepQuota) -> Iterator[Finding]:
    problem = job.shared(_problem)
    if job.question.model is None and len(names := problem.variables.names) > _FEW:
        quota.spend(len(names) ** 2)
        failing = map(problem.variables.decode, problem.goals)
        for found in islice(along_paths(unseparated(problem), failing, names, job.budget), 1):
            yield refuted(found, guess=True)


def _directly(job: Job, quota: StepQuota) -> Iterator[Finding]:
    problem = job.shared(_problem)
    for goal in problem.goals:
        if argument := pair_by_pair(problem, goal, quota):
            yield proved(certificate(problem, argument))


def _by_cases(means: Means) -> Method:
    def method(job: Job, quota: StepQuota) -> Iterator[Finding]:
        problem = job.shared(_problem)
        root = Case(problem.premises, quota, markov.lemmas(job.question, problem, quota))
        if argument := argue(problem, root, quota, means):
            yield proved(certificate(problem, argument))

    return method


def _stored(job: Job, quota: StepQuota) -> Iterator[Finding]:
    if (holding := job.shared(_holding)) is not None:
        yield from map(refuted, from_catalogue(job.shared(_problem), holding, quota))


def _solved(by_cases: bool) -> Method:
    def method(job: Job, quota: StepQuota) -> Iterator[Finding]:
        problem, holding = job.shared(_problem), job.shared(_holding)
        if holding is None:
            return
        cases = [holding]
        if by_cases:
            with suppress(QuotaError):
                share = StepQuota(job.budget, quota.left // 2)
                found = open_cases(problem, Case(holding, share), share)
                cases.extend(list(case.statements) for case in islice(found, _MOST_OPEN_CASES))
                if not cases[1:]:  # the claim is true
                    return
        yield from map(refuted, by_solving(problem, cases, quota))

    return method


def _stage(name: str, cost: Cost, method: Method, gives: frozenset[str], steps: int) -> Search:
    def applies(job: Job) -> bool:
        question = job.question
        plain = is_logical(question.claim) and question.setting.matrix is None
        # Premises with alternatives are taken case by case, but a proof may not need them.
        return plain and (not has_cases(question) or (gives == PROVES and cost == Cost.INSTANT))

    def run(job: Job) -> Iterator[Finding]:
        try:
            yield from method(job, StepQuota(job.budget, steps))
        except QuotaError:
            yield undecided("met the limit on effort")

    return Search(name, applies, cost, run, gives, families=_FAMILIES)


IN_THE_MATRIX = Search(
    "the minors of the matrix",
    lambda job: job.question.setting.matrix,
    Cost.INSTANT,
    _in_the_matrix,
    DECIDES,
    whole=True,
    families=_FAMILIES,
)
INSTANT, QUICK, MODERATE, LONG = Cost
_AXIOMS, _SOLVING = "the gaussoid axioms", "solving for the entries of a matrix"
STAGES = (
    _stage("weights along a path", INSTANT, _paths, REFUTES, 0),
    _stage(_AXIOMS, INSTANT, _directly, PROVES, 20_000),
    _stage("the matrices on four variables", QUICK, _stored, REFUTES, 50_000),
    _stage("weights along a path", QUICK, _chains, REFUTES, 100_000),
    _stage(_AXIOMS, QUICK, _by_cases("axioms"), PROVES, 30_000),
    _stage("information inequalities", MODERATE, _by_cases("inequalities"), PROVES, 300_000),
    _stage(_SOLVING, MODERATE, _solved(by_cases=False), REFUTES, 15_000),
    _stage("the signs of the minors", MODERATE, _by_cases("signs"), PROVES, 60_000),
    _stage(_AXIOMS, LONG, _directly, PROVES, 1_000_000),
    _stage(_SOLVING, LONG, _solved(by_cases=True), REFUTES, 600_000),
)
