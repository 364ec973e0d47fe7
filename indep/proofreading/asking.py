"""Small questions, each on a small budget, so that a hard formula is unknown promptly."""

from dataclasses import replace

from indep.api.presuppositions import presupposed
from indep.checker.every_size import at_typical_size
from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.search.core.scheduler import DECIDES, PROVES, REFUTES, Cost, Job, Plan
from indep.search.registry import SEARCHES

WORK = 400_000
_GROWTH = 2  # past the least size


def ask(
    question: Question,
    clock: Budget,
    wanted: frozenset[str] = DECIDES,
    most: Cost = Cost.MODERATE,
    work: int = WORK,
) -> Judgement:
    return Job(question, clock.renewed(work), Plan(SEARCHES, wanted, most)).solve().judgement


def proof_of(question: Question, clock: Budget, most: Cost = Cost.MODERATE) -> Judgement | None:
    """A premise that compares numbers is taken to have a value, as its writer means it."""
    judgement = ask(presupposed(question), clock, PROVES, most)
    return judgement if judgement.status == "proved" else None


def refutation_of(question: Question, clock: Budget) -> Judgement | None:
    judgement = ask(presupposed(question), clock, REFUTES)
    return judgement if judgement.status == "refuted" else None


def finite(question: Question, clock: Budget) -> Question:
    """A question about every size, at one size that is small and not degenerate."""
    return at_typical_size(question, clock.renewed(WORK), _GROWTH)


def alone(question: Question) -> Question:
    return replace(question, premises=())
