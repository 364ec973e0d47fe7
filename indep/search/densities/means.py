"""Questions about variables whose states are any numbers."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice, permutations, product

from indep.kernel.core.language import Equation, numeric_variables
from indep.kernel.core.model import Cell, Factor, Instance
from indep.kernel.core.question import Question
from indep.kernel.sums.rewriting import Multiple, Substitution
from indep.search.calculus.wrappers import Wrapper, restated, wrapped
from indep.search.core.scheduler import PROVES, REFUTES, Cost, Finding, Job, Search, proved
from indep.search.sums.factored import by_tables
from indep.search.tables.distributions import guesses

_MULTIPLES = 1, -1, 2, -2
_MOST_RESTATEMENTS = 150
_MOST_PAIRS = 12


def _numeric(job: Job) -> list[str]:
    return numeric_variables(job.question.claim, *job.question.premises)


def _restatements(job: Job) -> Iterator[tuple[Question, list[Wrapper]]]:
    """Each premise about means in turn is left aside, put in, or subtracted."""
    goals: list[tuple[Question, list[Wrapper]]] = [(job.question, [])]
    for number, premise in enumerate(job.question.premises):
        if not (isinstance(premise, Equation) and numeric_variables(premise)):
            continue
        steps: list[list[Wrapper]] = [
            [partial(Substitution, number, side, flipped) for side in (0, 1)]
            for flipped in (False, True)
        ]
        steps += [[partial(Multiple, number, Fraction(times), (), ())] for times in _MULTIPLES]
        for (start, route), further in product(list(goals), steps):
            goal: Question | None = start
            for step in further:
                goal = goal and restated(goal, step, job.budget)
            if goal and goal.claim != start.claim:
                goals.append((goal, [*route, *further]))
                yield goals[-1]


def _with_premises(job: Job) -> Iterator[Finding]:
    for goal, route in islice(_restatements(job), _MOST_RESTATEMENTS):
        for finding in by_tables(job.child(goal)):
            assert finding.certificate is not None
            yield proved(wrapped(route, finding.certificate), guess=True)


def _uncorrelated(job: Job) -> Iterator[Instance]:
    """The second variable bears on the size of the first, but not on its mean."""
    weights = {("-1", "0"): 1, ("0", "0"): 4, ("1", "0"): 1, ("-1", "1"): 2, ("0", "1"): 2}
    rows: dict[Cell, Fraction] = {
        cell: Fraction(weight, 12) for cell, weight in {**weights, ("1", "1"): 2}.items()
    }
    pairs = (
        pair for pair in permutations(dict(job.question.events), 2) if pair[0] in _numeric(job)
    )
    for first, second in islice(pairs, _MOST_PAIRS):
        states = {first: ("-1", "0", "1"), second: ("0", "1")}
        yield Instance(states, (Factor((first, second), rows),))


def _is_equation_of_means(job: Job) -> bool:
    return isinstance(job.question.claim, Equation) and bool(_numeric(job))


# Nested means are slow to compute, so this comes before the search for a counterexample.
IDENTITIES = Search(
    "the algebra of tables", _is_equation_of_means, Cost.QUICK, by_tables, PROVES, "tables"
)
PREMISES = Search(
    "the premises about means",
    _is_equation_of_means,
    Cost.MODERATE,
    _with_premises,
    PROVES,
)
UNCORRELATED = Search(
    "uncorrelated variables",
    lambda job: job.question.model is None and _numeric(job),
    Cost.QUICK,
    lambda job: guesses(job, _uncorrelated(job)),
    REFUTES,
)
