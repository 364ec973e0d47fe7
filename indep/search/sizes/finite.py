"""The finite questions that one about every size comes down to. Many are asked more than once."""

from indep.kernel.core.question import Question
from indep.kernel.core.schema import write
from indep.kernel.judgement import Judgement
from indep.search.core.scheduler import DECIDES, Cost, Job


class FiniteAnswers:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._known: dict[str, tuple[Judgement, Cost]] = {}

    def answer(self, question: Question, most: Cost) -> Judgement:
        key = repr(write(question))
        judgement, tried = self._known.get(key, (None, most))
        if judgement is None or (judgement.status == "unknown" and tried < most):
            judgement = self._job.child(question, wanted=DECIDES, most=most).solve().judgement
            self._known[key] = judgement, most
        return judgement
