"""A counterexample fit to be shown: as its writer meant the question, and small."""

from collections.abc import Callable, Iterator

from indep.api.presuppositions import also_refutes, presupposed
from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.search.core.scheduler import REFUTES, Cost, Job, Plan
from indep.search.instances.rebuilding import refuted_again
from indep.search.instances.shrinking import is_worth_shrinking, shrunk
from indep.search.instances.stated import stated_numbers
from indep.search.tables.simplest import SIMPLEST

ONLY_WHERE_UNDEFINED = "It was seen to fail only where a comparison that it needs has no value."


def as_meant(
    refutation: Judgement, refute: Callable[[Question], Judgement | None], clock: Budget
) -> Judgement | None:
    """It, or another at its size, in which each comparison that is supposed true has a value."""
    finite = refutation.at_size or refutation
    meant = presupposed(finite.question)
    if also_refutes(finite, meant, clock.renewed()):
        return refutation
    better = refute(meant)
    if better is None or better.instance is None:
        return None
    return refuted_again(refutation, better.instance, clock.renewed())


def simplified(judgement: Judgement, clock: Budget) -> Judgement:
    """With a smaller counterexample, if it has one and a short search finds a smaller."""
    finite = judgement.at_size or judgement
    if not is_worth_shrinking(finite):
        return judgement
    meant = presupposed(finite.question)
    return shrunk(judgement, meant, _made_of_coins(meant, clock), clock)


def _made_of_coins(question: Question, clock: Budget) -> Iterator[Instance]:
    """A small change seldom keeps an equation true. A stated number stays in any case."""
    if question.premises and not stated_numbers(question.premises):
        plan = Plan([SIMPLEST], REFUTES, Cost.MODERATE)
        for finding in Job(question, clock.renewed(), plan).findings():
            if isinstance(finding.instance, Instance):
                yield finding.instance
