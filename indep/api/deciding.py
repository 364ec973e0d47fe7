"""Deciding a question as its writer meant it, where a comparison may have no value."""

from collections.abc import Callable

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.question import Question
from indep.search.core.scheduler import Answer
from indep.search.presuppositions import also_refutes, presupposed
from indep.search.registry import decide
from indep.search.vacuity import why_a_premise_is_void

_WRITTEN_OUT = (
    "A comparison that is supposed true is taken to have a value; "
    "the conditions for that are written out above."
)


def decide_as_meant(
    question: Question,
    budget: Budget,
    method: str | None,
    progress: Callable[[str], None] | None,
) -> Answer:
    """The question as it stands comes first: it is simpler, and a proof of it serves for both."""
    answer = decide(question, budget, method, progress)
    if answer.status == "proved" or (meant := presupposed(question)) == question:
        return answer
    if answer.status == "refuted" and also_refutes(answer.judgement, meant, budget.renewed()):
        return answer
    if cause := why_a_premise_is_void(question, budget):
        raise InputError(cause)
    second = decide(meant, budget.renewed(), method, progress)
    if answer.status == second.status == "unknown":
        return answer
    return Answer(second.judgement, (*second.notes, _WRITTEN_OUT))
