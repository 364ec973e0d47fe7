"""The searches about Gaussians, cheapest first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from indep.kernel.core.language import events_in
from indep.kernel.core.logic import Contradiction
from indep.kernel.gaussian.instances import holds
from indep.kernel.gaussian.rules import Minors
from indep.search.core.connectives import has_cases, is_logical
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.core.scheduler import (
    DECIDES,
    PROVES,
    REFUTES,
    Cost,
    Finding,
    Job,
    Quota,
    Search,
    proved,
    refuted,
)
from indep.search.gaussian import markov
from indep.search.gaussian.gaussoids import Case
from indep.search.gaussian.on_graphs import along_paths, unseparated
from indep.search.gaussian.problem import Problem
from indep.search.gaussian.realising import MAX_DENSE, by_solving, from_catalogue
from indep.search.gaussian.splitting import Means, argue, certificate, open_cases, pair_by_pair
from indep.search.independence.triples import Triple

Method = Callable[[Job], Iterator[Finding]]

INSTANT, QUICK, MODERATE, LONG = Cost
_FAMILIES = ("gaussian",)
_MOST_OPEN_CASES = 200
_MOST_TO_SOLVE_FIRST = 8  # variables, on which solving finds smaller numbers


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
    question, computed = job.question, Minors()
    if (matrix := question.setting.matrix) is None:
        return
    for number, premise in enumerate(question.premises):
        if not holds(matrix, premise, job.budget):
            step = Contradiction((), number, computed)
            yield proved(step, "The matrix fails an assumption, so everything follows.")
    yield proved(computed) if holds(matrix, question.claim, job.budget) else refuted(matrix)


def _paths_in_the_model(job: Job) -> Iterator[Finding]:
    if (model := job.question.model) is None:
        return
    problem = Problem(job.question)
    failing, names = list(map(problem.variables.decode, problem.goals)), problem.variables.names
    # A path that keeps clear of the premises' other variables is likelier to meet them.
    others = set(names).difference(*(goal.x + goal.y + goal.z for goal in failing))
    for avoid in (set(), others) if others else (others,):
        for matrix in along_paths(model, failing, names, job.budget, avoid):
            yield refuted(matrix, guess=True)


def _paths_between_premises(job: Job) -> Iterator[Finding]:
    problem = job.shared(_problem)
    names = problem.variables.names
    if job.question.model is None and len(names) > _MOST_TO_SOLVE_FIRST:
        job.steps().spend(len(names) ** 2)
        failing = map(problem.variables.decode, problem.goals)
        for matrix in islice(along_paths(unseparated(problem), failing, names, job.budget), 1):
            yield refuted(matrix, guess=True)


def _pair_by_pair(job: Job) -> Iterator[Finding]:
    problem, quota = job.shared(_problem), job.steps()
    for goal in problem.goals:
        if argument := pair_by_pair(problem, goal, quota):
            yield proved(certificate(problem, argument))


def _by_cases(job: Job, means: Means) -> Iterator[Finding]:
    problem, quota = job.shared(_problem), job.steps()
    root = Case(problem.premises, quota, markov.lemmas(job.question, problem, quota))
    if argument := argue(problem, root, quota, means):
        yield proved(certificate(problem, argument))


def _by_cases_and_inequalities(job: Job) -> Iterator[Finding]:
    """The quick turn solves no linear programme."""
    return _by_cases(job, "axioms" if job.quota.cost is QUICK else "inequalities")


def _stored(job: Job) -> Iterator[Finding]:
    if (holding := job.shared(_holding)) is not None:
        yield from map(refuted, from_catalogue(job.shared(_problem), holding, job.steps()))


def _solved(job: Job) -> Iterator[Finding]:
    """The long turn also solves each case that no argument closes."""
    problem, holding, quota = job.shared(_problem), job.shared(_holding), job.steps()
    if holding is None:
        return
    cases = [holding]
    if job.quota.cost is LONG:
        with suppress(QuotaError):
            share = StepQuota(job.budget, quota.left // 2)
            for case in islice(open_cases(problem, Case(holding, share), share), _MOST_OPEN_CASES):
                cases.append(list(case.statements))
            if len(cases) == 1:  # no case is open, so the claim is true
                return
    yield from map(refuted, by_solving(problem, cases, quota))


def _search(name: str, method: Method, gives: frozenset[str], *quotas: Quota) -> Search:
    def applies(job: Job) -> bool:
        question = job.question
        if not is_logical(question.claim) or question.setting.matrix is not None:
            return False
        # Premises with alternatives are taken case by case, but a proof may not need them.
        return not has_cases(question) or (gives == PROVES and job.quota.cost is INSTANT)

    return Search(name, applies, quotas, method, gives, families=_FAMILIES, paced=True)


IN_THE_MATRIX = Search(
    "the minors of the matrix",
    lambda job: job.question.setting.matrix,
    INSTANT,
    _in_the_matrix,
    DECIDES,
    whole=True,
    families=_FAMILIES,
)
_PATHS = "weights along a path"
MODEL_PATHS = _search(_PATHS, _paths_in_the_model, REFUTES, Quota(INSTANT))
PAIR_BY_PAIR = _search(
    "the gaussoid axioms", _pair_by_pair, PROVES, Quota(INSTANT, 20_000), Quota(LONG, 1_000_000)
)
CATALOGUE = _search("the matrices on four variables", _stored, REFUTES, Quota(QUICK, 50_000))
PREMISE_PATHS = _search(_PATHS, _paths_between_premises, REFUTES, Quota(QUICK, 100_000))
CASES = _search(
    "information inequalities",
    _by_cases_and_inequalities,
    PROVES,
    Quota(QUICK, 30_000),
    Quota(MODERATE, 300_000),
)
SOLVING = _search(
    "solving for the entries of a matrix",
    _solved,
    REFUTES,
    Quota(MODERATE, 15_000),
    Quota(LONG, 600_000),
)
SIGNS = _search(
    "the signs of the minors", lambda job: _by_cases(job, "signs"), PROVES, Quota(MODERATE, 60_000)
)
SEARCHES = (
    MODEL_PATHS,
    PAIR_BY_PAIR,
    CATALOGUE,
    PREMISE_PATHS,
    CASES,
    SOLVING,
    SIGNS,
)
