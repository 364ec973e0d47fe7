"""The work that checking a saved file may take, in proportion to its size."""

from __future__ import annotations

import json
from typing import Any

from indep.kernel.core.budget import BULK, MAX_WORK, Budget
from indep.kernel.core.errors import LimitError

FOR_ANY_FILE, FOR_EACH_BYTE = 1_000_000, 500
PADDING = "padding"


def _work_allowed(data: object) -> int:
    text = json.dumps(data, separators=(",", ":"), skipkeys=True, default=lambda _: 0)
    return FOR_ANY_FILE + FOR_EACH_BYTE * len(text)


def padded(data: dict[str, Any], work: int) -> dict[str, Any]:
    """With filler where a short certificate takes long, so that all that we save is checked."""
    lacking = 2 * work - _work_allowed(data) if 2 * work > FOR_ANY_FILE else 0
    return data | {PADDING: "." * (lacking // FOR_EACH_BYTE + 1)} if lacking > 0 else data


class SizeLimit:
    """The work that remains for checking one file."""

    def __init__(self, data: object) -> None:
        self.data, self.remaining = data, float(FOR_ANY_FILE)
        self.is_measured = False  # most files need so little that they are never measured

    def take(self, steps: float) -> None:
        self.remaining -= steps
        if self.remaining < 0 and not self.is_measured:
            self.remaining += _work_allowed(self.data) - FOR_ANY_FILE
            self.is_measured = True
        if self.remaining < 0:
            raise LimitError(
                "the work limit for a file of its size; patient=True (--patient) lifts it"
            )


class SizeLimitedBudget(Budget):
    """It and all that are renewed from it draw on one size limit."""

    def __init__(self, size_limit: SizeLimit, timeout: float | None, work: int = MAX_WORK) -> None:
        super().__init__(timeout, work)
        self.size_limit = size_limit

    def renewed(self, work: int = MAX_WORK) -> Budget:
        budget = SizeLimitedBudget(self.size_limit, self.timeout, work)
        budget.deadline = self.deadline
        return budget

    def spend(self, steps: int = 1) -> None:
        super().spend(steps)
        self.size_limit.take(steps)

    def spend_in_bulk(self, steps: int) -> None:
        super().spend(steps)
        self.in_bulk += steps
        self.size_limit.take(steps / BULK)
