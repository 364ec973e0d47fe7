"""The searches on statements alone.

A question is taken apart into goals, of which one must follow. Each search tries one method on
every goal that is still open. One derivation proves the claim; a table for each goal refutes it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from indep.search.core.connectives import has_cases, is_logical
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.core.scheduler import (
    DECIDES,
    OUT_OF_STEPS,
    Cost,
    Finding,
    Job,
    Quota,
    Search,
    undecided,
)
from indep.search.independence.catalogue import nonlinear_spaces
from indep.search.independence.codes import MAX_PLANNED, planned_code
from indep.search.independence.coins import MAX_PARITY, parity, shared_coin
from indep.search.independence.derivation import Derivation
from indep.search.independence.facts import Facts
from indep.search.independence.generic import MAX_GENERIC
from indep.search.independence.goal import Goal, Settlement
from indep.search.independence.implication import Implication
from indep.search.independence.reduced_goal import (
    CLOSURE_STEPS,
    LEMMA_STEPS,
    MAX_FULL_PROGRAMME,
    QUICK_CLOSURE_STEPS,
    ReducedGoal,
)
from indep.search.independence.saturation import saturate, weakening
from indep.search.independence.spaces import Space, linear_space

Method = Callable[[Goal, Job], Settlement | None]
Condition = Callable[[Goal, Cost], bool]  # whether to try a goal, in a turn of this cost
Shape = tuple[int, int, int]  # of a linear code: its prime, its dimension, and a variable's rank

INSTANT, QUICK, MODERATE, LONG = Cost
_MANY_GOALS = 24
_STEPS_TO_SCAN_A_PREMISE, _STEPS_TO_JOIN_A_PREMISE = 200, 10
_STEPS_TO_PROVE_A_STRUCTURE, _STEPS_TO_REFUTE_A_STRUCTURE = 10_000_000, 3_000_000
_AXIOMS, _SHANNON, _CODES = "the axioms", "information inequalities", "linear codes"


def _is_about_statements(job: Job) -> bool:
    """Premises with alternatives are taken case by case, after the instant searches."""
    question = job.question
    by_cases = job.quota.cost > INSTANT and job.plan.only is None and has_cases(question)
    return question.model is None and is_logical(question.claim) and not by_cases


def _on_each_goal(
    name: str, method: Method, *quotas: Quota, when: Condition = lambda goal, cost: True
) -> Search:
    def open_goals(job: Job) -> list[Goal]:
        if not _is_about_statements(job):
            return []
        return [goal for goal in job.shared(Implication).open_goals() if when(goal, job.quota.cost)]

    def run(job: Job) -> Iterator[Finding]:
        implication = job.shared(Implication)
        for goal in open_goals(job):
            try:
                goal.settlement = method(goal, job)
            except QuotaError:
                yield undecided(OUT_OF_STEPS)
            job.budget.spend(0)
            if isinstance(goal.settlement, Derivation):
                yield from implication.proofs()
        yield from implication.counterexamples()

    return Search(name, open_goals, quotas, run, DECIDES, "statements", paced=True)


def _reduced(method: Callable[[ReducedGoal, StepQuota], Settlement | None]) -> Method:
    """A method that needs few variables runs on the reduced goal."""
    return lambda goal, job: goal.lifted(method(goal.reduced, job.steps()))


def _by_weakening(job: Job) -> Iterator[Finding]:
    """It also answers where there is no goal, or one with an empty side."""
    implication = job.shared(Implication)
    yield from implication.proofs()
    for goal in implication.open_goals():
        goal.settlement = weakening(goal.premises, goal.triple)
        job.budget.spend(0)
        if goal.settlement:
            yield from implication.proofs()
    yield from implication.counterexamples()


def _lists_a_structure(job: Job) -> bool:
    """So many statements are to fail that one programme costs less than a search for each."""
    question = job.question
    if not _is_about_statements(job) or question.setting.states:
        return False
    if job.plan.only is None and has_cases(question):
        return False
    implication = job.shared(Implication)
    fits_a_programme = 4 < len(implication.variables.names) <= MAX_FULL_PROGRAMME
    return fits_a_programme and not implication.named and len(implication.goals) > _MANY_GOALS


def _all_goals_at_once(job: Job) -> Iterator[Finding]:
    implication, positive = job.shared(Implication), job.question.positive
    goals = {goal.triple: goal for goal in implication.goals.values()}
    premises, triples = list(implication.numbers), list(goals)
    everything = (1 << len(implication.variables.names)) - 1
    with suppress(QuotaError):
        quota = StepQuota(job.budget, _STEPS_TO_PROVE_A_STRUCTURE)
        facts = Facts(premises, positive, quota)
        if reached := facts.reach(triples, everything, quota):
            goals[reached].settlement = facts.derive(reached, job.budget)
            yield from implication.proofs()
    with suppress(QuotaError):
        if not positive and (table := planned_code(premises, triples, everything, job.steps())):
            for goal in goals.values():
                goal.settlement = table
            yield from implication.counterexamples()


# In their instant turn the next three do not reduce the goal, and have more steps for each premise.


def _coin(goal: Goal, job: Job) -> Settlement | None:
    if job.quota.cost is INSTANT:
        quota = job.steps(_STEPS_TO_SCAN_A_PREMISE * len(goal.premises))
        return shared_coin(goal.premises, goal.triple, quota)
    return goal.lifted(shared_coin(goal.reduced.premises, goal.reduced.triple, job.steps()))


def _parity(goal: Goal, job: Job) -> Settlement | None:
    """With zeros allowed, a long one waits for the searches that may find fewer outcomes."""
    if job.quota.cost is INSTANT:
        quota = job.steps(_STEPS_TO_SCAN_A_PREMISE * len(goal.premises))
        longest = MAX_PARITY if goal.positive else 3
        return parity(goal.premises, goal.triple, goal.positive, quota, longest)
    reduced = goal.reduced
    return goal.lifted(parity(reduced.premises, reduced.triple, goal.positive, job.steps()))


def _saturate(goal: Goal, job: Job) -> Settlement | None:
    if job.quota.cost is INSTANT:
        quota = job.steps(_STEPS_TO_JOIN_A_PREMISE * len(goal.premises))
        return saturate(goal.premises, goal.triple, goal.positive, quota)
    reduced = goal.reduced
    return goal.lifted(saturate(reduced.premises, reduced.triple, goal.positive, job.steps()))


def _in_any_space(goal: Goal, job: Job, spaces: Iterable[Space]) -> Settlement | None:
    """Each space has the whole quota. Raises QuotaError if one used it up and none had a table."""
    cut_short = False
    for space in spaces:
        try:
            if table := goal.reduced.in_space(space, job.steps()):
                return goal.lifted(table)
        except QuotaError:
            cut_short = True
    if cut_short:
        raise QuotaError
    return None


def _codes(shapes: dict[Quota, list[Shape]], fewest_variables: int = 0) -> Search:
    def method(goal: Goal, job: Job) -> Settlement | None:
        return _in_any_space(goal, job, (linear_space(*shape) for shape in shapes[job.quota]))

    def when(goal: Goal, _: Cost) -> bool:
        return not goal.positive and goal.reduced.size >= fewest_variables

    return _on_each_goal(_CODES, method, *shapes, when=when)


def _allows_zeros(goal: Goal, _: Cost) -> bool:
    return not goal.positive


def _can_be_planned(goal: Goal, _: Cost) -> bool:
    return not goal.positive and goal.reduced.size <= MAX_PLANNED


def _unless_quickly_closed(goal: Goal, cost: Cost) -> bool:
    """A further turn at the axioms is of no use where their whole closure is known."""
    return cost < MODERATE or goal.reduced.quick_closure is None


def _is_worth_a_copy(goal: Goal, cost: Cost) -> bool:
    """Four variables without zeros have few copies, and no cheaper search for a proof is left."""
    is_small = goal.positive and goal.reduced.size <= 4
    return cost is (MODERATE if is_small else LONG)


def _is_worth_random_tables(goal: Goal, cost: Cost) -> bool:
    """On four variables, the stored tables are the harvest of a longer run than the long turn."""
    if goal.reduced.size > MAX_GENERIC:
        return False
    return goal.reduced.size > 4 if cost is LONG else goal.positive


WEAKENING = Search(_AXIOMS, _is_about_statements, INSTANT, _by_weakening, DECIDES, "statements")
WHOLE_STRUCTURE = Search(
    "deciding all the statements at once",
    _lists_a_structure,
    (Quota(INSTANT, _STEPS_TO_REFUTE_A_STRUCTURE),),
    _all_goals_at_once,
    DECIDES,
    "statements",
)
COIN = _on_each_goal(
    "one shared coin", _coin, Quota(INSTANT, 10_000), Quota(LONG, 5_000_000), when=_allows_zeros
)
PATH = _on_each_goal(
    "parities along a path",
    lambda goal, job: goal.along_a_path(job.steps()),
    Quota(QUICK, 30_000_000),
    when=lambda goal, _: goal.reduced.size > (4 if goal.positive else 8),
)
TWO_BIT_CODES = _codes({Quota(MODERATE, 15_000): [(2, 2, 2)]}, fewest_variables=5)
CATALOGUE = _on_each_goal(
    "the distributions on four variables", _reduced(ReducedGoal.look_up), Quota(MODERATE, 100_000)
)
NEARBY_INEQUALITIES = _on_each_goal(
    _SHANNON, _reduced(ReducedGoal.by_nearby_inequalities), Quota(MODERATE, 3_000_000)
)
PARITY = _on_each_goal("a parity", _parity, Quota(INSTANT, 10_000), Quota(MODERATE, 1_000_000))
SMALL_CODES = _codes(
    {
        Quota(MODERATE, 100_000): [(2, 3, 3)],
        Quota(MODERATE, 200_000): [(2, 6, 1)],
        Quota(LONG, 200_000): [(3, 4, 1)],
    }
)
SATURATION = _on_each_goal(
    _AXIOMS,
    _saturate,
    Quota(INSTANT, 1_500),
    Quota(MODERATE, 1_000_000),
    when=_unless_quickly_closed,
)
SEPARATION = _on_each_goal(
    "separation in a graph",
    lambda goal, job: goal.by_separation(job.steps()),
    Quota(INSTANT, 3_000_000),
)
CLOSURE = _on_each_goal(
    "the closure under the axioms",
    _reduced(ReducedGoal.by_closure),
    Quota(QUICK, QUICK_CLOSURE_STEPS),
    Quota(MODERATE, CLOSURE_STEPS),
    when=_unless_quickly_closed,
)
INEQUALITIES = _on_each_goal(
    _SHANNON, _reduced(ReducedGoal.by_inequalities), Quota(MODERATE, 1_000_000)
)
LEMMAS = _on_each_goal(
    "the rules on four variables", _reduced(ReducedGoal.by_lemmas), Quota(MODERATE, LEMMA_STEPS)
)
MASKING = _on_each_goal(
    "variants of known counterexamples",
    _reduced(ReducedGoal.by_masking),
    Quota(LONG, 30_000),
    when=_can_be_planned,
)
PLANNED_CODES = _on_each_goal(
    _CODES, _reduced(ReducedGoal.by_planned_code), Quota(LONG, 3_000_000), when=_can_be_planned
)
COPY = _on_each_goal(
    "the copy step",
    _reduced(ReducedGoal.by_copies),
    Quota(MODERATE, 3_000_000),
    Quota(LONG, 3_200_000),
    when=_is_worth_a_copy,
)
NONLINEAR = _on_each_goal(
    "functions of known counterexamples",
    lambda goal, job: _in_any_space(goal, job, nonlinear_spaces()),
    Quota(LONG, 150_000),
    when=_allows_zeros,
)
LARGE_CODES = _codes(
    {Quota(LONG, 2_000_000): [(5, 3, 1), (2, 4, 3), (2, 6, 2), (3, 4, 2), (2, 5, 3)]}
)
RANDOM_TABLES = _on_each_goal(
    "random positive tables",
    _reduced(ReducedGoal.by_random_tables),
    Quota(MODERATE, 300_000),
    Quota(LONG, 3_000_000),
    when=_is_worth_random_tables,
)
# Within a class of cost, each quick search for a counterexample comes before a dearer one for a
# proof.
SEARCHES = (
    WEAKENING,
    WHOLE_STRUCTURE,
    COIN,
    PATH,
    TWO_BIT_CODES,
    CATALOGUE,
    NEARBY_INEQUALITIES,
    PARITY,
    SMALL_CODES,
    SATURATION,
    SEPARATION,
    CLOSURE,
    INEQUALITIES,
    LEMMAS,
    MASKING,
    PLANNED_CODES,
    COPY,
    NONLINEAR,
    LARGE_CODES,
    RANDOM_TABLES,
)
