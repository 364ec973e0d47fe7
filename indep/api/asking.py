"""From a question to a verdict, as its writer meant it where a comparison may have no value."""

from collections.abc import Callable

from indep.api.counterexamples import ONLY_WHERE_UNDEFINED, as_meant, simplified
from indep.api.follow_ups import SearchingFollowUps, has_no_instance
from indep.api.presuppositions import also_refutes, presupposed
from indep.api.progress import terminal_progress
from indep.api.vacuity import why_a_premise_is_void, why_vacuous
from indep.api.verdict import Verdict
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.wellformed import check_question
from indep.search.core.scheduler import Answer
from indep.search.registry import decide
from indep.text.reading import with_hints

_WRITTEN_OUT = (
    "A comparison that is supposed true is taken to have a value; "
    "the conditions for that are written out above."
)


def ask(question: Question, budget: Budget, method: str | None = None, *remarks: str) -> Verdict:
    """A claim that could not fail, for want of a value, is refused."""
    verdict = seek_counterexample(question, budget, method, *remarks)
    if verdict.status != "refuted" and (cause := why_vacuous(question, budget)):
        raise InputError(cause)
    if verdict.status != "refuted" and has_no_instance(question.setting, budget.timeout):
        raise InputError(
            "no values of the symbols make every entry of the model's tables non-negative, so it "
            "would satisfy any claim; correct the entries, or the symbols' assumptions"
        )
    return verdict


def seek_counterexample(
    question: Question, budget: Budget, method: str | None = None, *remarks: str
) -> Verdict:
    """As `ask`, but a claim that could not fail is proved, and not refused."""
    with with_hints(question.setting):
        check_question(question, Budget())
    with terminal_progress(question.model is None) as progress:
        judgement, notes = _decide_as_meant(question, budget, method, progress)
    judgement = simplified(judgement, budget)
    return Verdict(judgement, budget, notes + remarks, SearchingFollowUps(budget.timeout))


def _decide_as_meant(
    question: Question,
    budget: Budget,
    method: str | None,
    progress: Callable[[str], None] | None,
) -> Answer:
    """The question as it stands comes first: it is simpler, and a proof of it serves for both."""
    answer = decide(question, budget, method, progress)
    if answer.status == "proved":
        return answer
    if answer.judgement.at_size is not None:
        refutation = as_meant(
            answer.judgement, lambda q: decide(q, budget.renewed()).judgement, budget
        )
        if refutation is None:
            return Answer(Judgement(question, "unknown"), (ONLY_WHERE_UNDEFINED,))
        return Answer(refutation, answer.notes)
    meant = presupposed(question)
    if meant == question:
        return answer
    if answer.status == "refuted" and also_refutes(answer.judgement, meant, budget.renewed()):
        return answer
    if cause := why_a_premise_is_void(question, budget):
        raise InputError(cause)
    second = decide(meant, budget.renewed(), method, progress)
    if answer.status == second.status == "unknown":
        return answer
    return Answer(second.judgement, (*second.notes, _WRITTEN_OUT))
