"""Ask a question of some of the searches, and count the work that they do, with no clock."""

from unittest.mock import patch

from indep.kernel.core.budget import Budget
from indep.search.core import linear
from indep.search.core.quota import StepQuota
from indep.search.core.scheduler import Job, Plan


class _OutOfWorkError(Exception):
    """No search catches it, as it would a LimitError."""


def answer_and_work(question, searches, most_work=float("inf")):
    """The answer is None if the work ran out.

    Work is the steps paid to a budget or a quota, and the entries of the linear programmes.
    """
    work = 0

    def counting(owner, name, measure):
        original = getattr(owner, name)

        def counted(*arguments):
            nonlocal work
            outcome = original(*arguments)  # steps that are refused are not taken
            work += measure(*arguments)
            if work > most_work:
                raise _OutOfWorkError
            return outcome

        return patch.object(owner, name, counted)

    with (
        counting(Budget, "spend", lambda _, steps=1: steps),
        counting(StepQuota, "spend", lambda _, steps=1: steps),
        counting(linear, "_simplex", lambda programme, *_: len(programme.a_matrix_.value_)),
    ):
        try:
            return Job(question, Budget(), Plan(searches)).solve(), work
        except _OutOfWorkError:
            return None, work


def status_and_work(question, searches, most_work=float("inf")):
    answer, work = answer_and_work(question, searches, most_work)
    return "unknown" if answer is None else answer.status, work
