"""Shares of a budget, which keep a cheap answer from waiting behind a slow search.

A turn that outruns its share is interrupted, and begins again in a later round with up to four
times as much. So the attempts that are thrown away cost about a third of the share that is enough.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from indep.kernel.core.budget import Budget, ShareError
from indep.kernel.core.language import events_in
from indep.kernel.core.question import Question

_FOR_EACH_NODE = 100  # so that work which is linear in a large model is done once
_PATIENCE, _PATIENCE_FOR_A_HUNDRED_NAMES = 300_000, 50_000


def widened(share: float, question: Question) -> float:
    """The share, with more for each node of the question's model."""
    nodes = len(question.model.states) if question.model else 0
    return share + _FOR_EACH_NODE * nodes


def patience(question: Question) -> float:
    """The share past which a search that is quick when it works is unlikely to work."""
    names = sum(1 for claim in (question.claim, *question.premises) for _ in events_in(claim))
    return widened(_PATIENCE, question) + _PATIENCE_FOR_A_HUNDRED_NAMES * (names // 100)


class InterruptedTurnError(Exception):
    """A turn outran its own share, and not that of a turn which it is part of."""


class Share:
    """What is left to one turn. Only what is spent inside a `with` block on it counts."""

    def __init__(self, budget: Budget, effort: float) -> None:
        self._budget, self._left = budget, effort

    def __enter__(self) -> None:
        self._outer = self._budget.share
        self._granted = self._budget.share = min(self._left, self._outer)

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        is_limit = self._left < self._outer
        used = 0 if self._granted == inf else self._granted - self._budget.share
        self._left -= used
        self._budget.share = self._outer - used
        if is_limit and isinstance(error, ShareError):
            raise InterruptedTurnError from error


@contextmanager
def part_of(budget: Budget, work: int, pace: int = 1) -> Iterator[Budget]:
    """A smaller allowance of work, which is then charged to the whole.

    `pace` of its steps take as long as an ordinary one, and so count as one of the share.
    """
    part = budget.renewed(work)
    part.share = budget.share * pace
    try:
        yield part
    finally:
        budget.spent += part.spent
        budget.in_bulk += part.in_bulk
        budget.share = part.share / pace
