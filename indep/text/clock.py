"""How a timeout bears on reading."""

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError

STEPS_FOR_A_PIECE = 25
_STEPS_FOR_A_LOOK = 5  # at the clock, which the parser takes a few times for each piece
_FREE_PIECES = 20_000


class ReadingClock(Budget):
    """Stops the reading of a long text at a call's deadline, and takes nothing from its work.

    A text of ordinary length is always read, so that there is a question to call unknown.
    """

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget.timeout)
        self.deadline = budget.deadline

    def spend(self, steps: int = 1) -> None:
        self.spent += max(steps, _STEPS_FOR_A_LOOK)
        if self.spent > _FREE_PIECES * STEPS_FOR_A_PIECE and self.expired:
            raise LimitError(f"the timeout of {self.timeout:g} s, before the text was read")
