"""Small questions, each on a small budget, so that a hard formula is unknown promptly."""

from collections.abc import Iterator
from itertools import permutations

from indep.api.presuppositions import presupposed
from indep.checker.every_size import at_typical_size
from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.sizes.written_out import is_allowed, written_out
from indep.search.core.scheduler import DECIDES, PROVES, REFUTES, Cost, Job, Plan
from indep.search.registry import SEARCHES

WORK = 400_000
_MOST_LETTERS = 3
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


def finite_versions(question: Question, clock: Budget) -> Iterator[Question]:
    """Also with its letters in other orders, since the prose may say that t comes after u."""
    yield finite(question, clock)
    sizes = question.setting.sizes
    if sizes is None or sizes.dag is not None or not 2 <= len(sizes.free) <= _MOST_LETTERS:
        return
    for numbers in permutations(range(2, 2 + len(sizes.free))):
        values = dict(zip(sizes.free, numbers, strict=True))
        if is_allowed(sizes, values):
            yield written_out(question, values, None, clock.renewed(WORK))
