"""The searches on statements alone. Each runs one method on every attempt that is still open."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from indep.search.core.connectives import has_cases, is_logical
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.core.scheduler import (
    DECIDES,
    REFUTES,
    Cost,
    Finding,
    Job,
    Search,
    refuted,
    undecided,
)
from indep.search.independence.codes import MAX_PLANNED, planned_code
from indep.search.independence.derivation import Derivation
from indep.search.independence.facts import Facts
from indep.search.independence.goal import Found, Goal
from indep.search.independence.implication import Implication
from indep.search.independence.reduced_goal import MAX_FULL_PROGRAMME, ReducedGoal
from indep.search.independence.spaces import linear_space
from indep.search.independence.uneven import MAX_FITTED
from indep.search.independence.variety import further_tables

Method = Callable[[Goal, StepQuota], Found]
When = Callable[[Goal], object]

_FEW_SCANS = 10_000, 200  # steps, and more for each premise
_MANY_GOALS = 24
_CLOSURE = "the closure under the axioms"
_SHANNON = "information inequalities"
_CODES = "linear codes"
_RANDOM = "random positive tables"


def _is_about_statements(job: Job, cost: Cost) -> bool:
    question = job.question
    split = cost > Cost.INSTANT and job.plan.only is None and has_cases(question)
    return question.model is None and is_logical(question.claim) and not split


def _stage(
    name: str, cost: Cost, method: Method, steps: int | tuple[int, int], when: When = bool
) -> Search:
    def waiting(job: Job) -> list[Goal]:
        if not _is_about_statements(job, cost):
            return []
        return [a for a in job.shared(Implication).attempts.values() if a.found is None and when(a)]

    def run(job: Job) -> Iterator[Finding]:
        fixed, each = (steps, 0) if isinstance(steps, int) else steps
        for attempt in waiting(job):
            try:
                attempt.found = method(
                    attempt, StepQuota(job.budget, fixed + each * len(attempt.premises))
                )
            except QuotaError:
                yield undecided("met the limit on effort")
            job.budget.spend(0)
            if isinstance(attempt.found, Derivation):
                yield from job.shared(Implication).proofs()
        yield from job.shared(Implication).counterexamples()

    return Search(name, waiting, cost, run, DECIDES, "statements")


def _small(
    name: str,
    cost: Cost,
    method: Callable[[ReducedGoal, StepQuota], Found],
    steps: int,
    when: When = bool,
) -> Search:
    """A method that needs few variables, and so runs on the core of the question."""
    return _stage(name, cost, lambda attempt, quota: attempt.in_core(method, quota), steps, when)


def _codes(shape: tuple[int, int, int], cost: Cost, steps: int, least: int = 0) -> Search:
    def method(core: ReducedGoal, quota: StepQuota) -> Found:
        return core.in_space(linear_space(*shape), quota)

    return _small(_CODES, cost, method, steps, lambda a: _zeros(a) and a.core.size >= least)


def _zeros(attempt: Goal) -> bool:
    return not attempt.positive


def _plannable(attempt: Goal) -> bool:
    return _zeros(attempt) and attempt.core.size <= MAX_PLANNED


def _fittable(attempt: Goal) -> bool:
    return _zeros(attempt) and 4 < attempt.core.size <= MAX_FITTED


def _large(attempt: Goal) -> bool:
    return attempt.core.size > MAX_FULL_PROGRAMME


def _positive_on_four(attempt: Goal) -> bool:
    return attempt.positive and attempt.core.size <= 4


def _trivial(job: Job) -> Iterator[Finding]:
    yield from job.shared(Implication).proofs()
    yield from job.shared(Implication).counterexamples()


def _lists_a_structure(job: Job) -> bool:
    """So many statements are to fail that one programme costs less than a search for each."""
    if not _is_about_statements(job, Cost.QUICK) or job.question.setting.states:
        return False
    inquiry = job.shared(Implication)
    few = 4 < len(inquiry.variables.names) <= MAX_FULL_PROGRAMME
    return few and not inquiry.named and len(inquiry.attempts) > _MANY_GOALS


def _all_at_once(job: Job) -> Iterator[Finding]:
    inquiry, positive = job.shared(Implication), job.question.positive
    attempts = {attempt.goal: attempt for attempt in inquiry.attempts.values()}
    premises, goals = list(inquiry.numbers), list(attempts)
    everything = (1 << len(inquiry.variables.names)) - 1
    with suppress(QuotaError):
        quota = StepQuota(job.budget, 10_000_000)
        facts = Facts(premises, positive, quota)
        if goal := facts.reach(goals, everything, quota):
            attempts[goal].found = facts.derive(goal, job.budget)
            yield from inquiry.proofs()
    with suppress(QuotaError):
        quota = StepQuota(job.budget, 3_000_000)
        if not positive and (table := planned_code(premises, goals, everything, quota)):
            for attempt in attempts.values():
                attempt.found = table
            yield from inquiry.counterexamples()


def _more(job: Job) -> Iterator[Finding]:
    inquiry = job.shared(Implication)
    for table in further_tables(inquiry):
        yield from (refuted(instance, guess=True) for instance in inquiry.instances([table]))


def _has_rejected(job: Job) -> bool:
    return _is_about_statements(job, Cost.LONG) and job.shared(Implication).offered


INSTANT, QUICK, MODERATE, LONG = Cost
# Each quick search for a counterexample comes before a dearer one for a proof.
STAGES = (
    Search(
        "the axioms",
        lambda job: _is_about_statements(job, INSTANT),
        INSTANT,
        _trivial,
        DECIDES,
        "statements",
    ),
    _stage("the axioms", INSTANT, Goal.weaken, 0),
    Search("the whole structure", _lists_a_structure, INSTANT, _all_at_once, DECIDES, "statements"),
    _stage("one shared coin", INSTANT, Goal.coin, _FEW_SCANS, _zeros),
    _stage("a parity", INSTANT, Goal.small_parity, _FEW_SCANS),
    _stage("the axioms", INSTANT, Goal.saturate, (1_500, 10)),
    _stage("separation in a graph", INSTANT, Goal.separate, 3_000_000),
    _stage(
        "parities along a path",
        QUICK,
        Goal.path,
        30_000_000,
        lambda a: a.core.size > (4 if a.positive else 8),
    ),
    _small(_CLOSURE, QUICK, ReducedGoal.close, 20_000),
    _codes((2, 2, 2), MODERATE, 15_000, least=5),
    _small("the distributions on four variables", MODERATE, ReducedGoal.look_up, 100_000),
    _small(_SHANNON, MODERATE, ReducedGoal.nearby, 3_000_000),
    _small("a parity", MODERATE, ReducedGoal.parity, 1_000_000),
    _codes((2, 3, 3), MODERATE, 100_000),
    _codes((2, 6, 1), MODERATE, 200_000),
    _small(_SHANNON, MODERATE, ReducedGoal.covered, 0, lambda a: not _large(a)),
    _small("the axioms", MODERATE, ReducedGoal.saturate, 1_000_000, _large),
    _small(_CLOSURE, MODERATE, ReducedGoal.close, 300_000, _large),
    _small(_SHANNON, MODERATE, lambda core, quota: core.nearby(quota, 1), 1_000_000, _large),
    _small("the rules on four variables", MODERATE, ReducedGoal.lemmas, 3_000_000),
    _small(_RANDOM, MODERATE, ReducedGoal.generic, 300_000, lambda a: a.positive),
    _small("the copy step", MODERATE, ReducedGoal.copy, 3_000_000, _positive_on_four),
    _small("one shared coin", LONG, ReducedGoal.coin, 5_000_000, _zeros),
    _codes((3, 4, 1), LONG, 200_000),
    _small(
        "disguises of the stored distributions", LONG, ReducedGoal.disguised, 30_000, _plannable
    ),
    _small(_CODES, LONG, ReducedGoal.planned, 3_000_000, _plannable),
    _small("the copy step", LONG, ReducedGoal.copy, 1_200_000, lambda a: not _positive_on_four(a)),
    _small("fitted weights", LONG, ReducedGoal.fitted, 2_500_000, _fittable),
    _small("the copy step", LONG, ReducedGoal.copy, 2_000_000, lambda a: not _positive_on_four(a)),
    _small("functions of the stored distributions", LONG, ReducedGoal.nonlinear, 0, _zeros),
    *(
        _codes(shape, LONG, 2_000_000)
        for shape in ((5, 3, 1), (2, 4, 3), (2, 6, 2), (3, 4, 2), (2, 5, 3))
    ),
    # On four variables, the stored tables are the harvest of a longer run.
    _small(_RANDOM, LONG, ReducedGoal.generic, 3_000_000, lambda a: a.core.size > 4),
    Search(
        "further tables that meet the statements", _has_rejected, LONG, _more, REFUTES, "statements"
    ),
)
