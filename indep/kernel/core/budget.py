"""What one call may spend."""

from __future__ import annotations

from math import inf
from time import monotonic

from indep.kernel.core.errors import InputError, LimitError

MAX_WORK = 60_000_000
MAX_TABLE = 2_000_000
BULK = 64  # steps inside one operation on polynomials that take as long as one step of ours


class ShareError(Exception):
    """The caller set a `share`, and wants to do something else first. Nothing is decided."""


class Budget:
    """Counts steps, each about one multiplication, and watches the clock."""

    def __init__(self, timeout: float | None = None, work: int = MAX_WORK) -> None:
        if timeout is not None and not (isinstance(timeout, int | float) and timeout >= 0):
            raise InputError(f"timeout={timeout!r} is not a number of seconds")
        self.timeout, self.work, self.spent, self.in_bulk = timeout, work, 0, 0
        self.deadline = None if timeout is None else monotonic() + min(timeout, 1e12)
        self.share = inf  # the effort left until the work under way is interrupted

    def renewed(self, work: int = MAX_WORK) -> Budget:
        """Another allowance of work, under the same deadline."""
        budget = Budget(self.timeout, work)
        budget.deadline = self.deadline
        return budget

    @property
    def expired(self) -> bool:
        return self.deadline is not None and monotonic() >= self.deadline

    def spend(self, steps: int = 1) -> None:
        """Pay before doing the work, so that a step too large is never begun."""
        if self.spent + steps > self.work:
            raise LimitError(f"the work limit of {self.work:,} steps")
        if steps > self.share:
            raise ShareError
        self.spent += steps
        self.share -= steps
        if self.deadline is not None and self.expired:
            raise LimitError(f"the timeout of {self.timeout:g} s")

    def spend_in_bulk(self, steps: int) -> None:
        discount = steps - steps // BULK
        self.share += discount
        try:
            self.spend(steps)
        except (LimitError, ShareError):
            self.share -= discount
            raise
        self.in_bulk += steps

    @property
    def effort(self) -> int:
        """What was spent, weighed by the time that it takes."""
        return self.spent - self.in_bulk + self.in_bulk // BULK

    def spend_on_number(self, bits: int) -> None:
        """Reducing a fraction takes time quadratic in its length."""
        self.spend(1 + bits**2 // 100_000)


def check_size(entries: int) -> None:
    if entries > MAX_TABLE:
        raise LimitError(f"the table limit of {MAX_TABLE:,} entries")
