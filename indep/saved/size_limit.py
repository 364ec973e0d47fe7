"""The work that checking a saved file may take, in proportion to its size."""

from __future__ import annotations

import json
from typing import Any

from indep.kernel.core.budget import BULK, MAX_WORK, Budget
from indep.kernel.core.errors import LimitError

FOR_ANY_FILE, FOR_EACH_BYTE = 1_000_000, 500
PADDING = "padding"


def _warranted(data: object) -> int:
    text = json.dumps(data, separators=(",", ":"), skipkeys=True, default=lambda _: 0)
    return FOR_ANY_FILE + FOR_EACH_BYTE * len(text)


def padded(data: dict[str, Any], work: int) -> dict[str, Any]:
    """With filler where a short certificate takes long, so that all that we save is checked."""
    lacking = 2 * work - _warranted(data) if 2 * work > FOR_ANY_FILE else 0
    return data | {PADDING: "." * (lacking // FOR_EACH_BYTE + 1)} if lacking > 0 else data


class SizeLimit:
    def __init__(self, data: object) -> None:
        self.data, self.left = data, float(FOR_ANY_FILE)
        self.sized = False  # most files need so little that they are never measured

    def take(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0 and not self.sized:
            self.left += _warranted(self.data) - FOR_ANY_FILE
            self.sized = True
        if self.left < 0:
            raise LimitError(
                "the work limit for a file of its size; patient=True (--patient) lifts it"
            )


class SizeLimitedBudget(Budget):
    """It and all that are renewed from it draw on one allowance."""

    def __init__(self, allowance: SizeLimit, timeout: float | None, work: int = MAX_WORK) -> None:
        super().__init__(timeout, work)
        self.allowance = allowance

    def renewed(self, work: int = MAX_WORK) -> Budget:
        budget = SizeLimitedBudget(self.allowance, self.timeout, work)
        budget.deadline = self.deadline
        return budget

    def spend(self, steps: int = 1) -> None:
        super().spend(steps)
        self.allowance.take(steps)

    def spend_in_bulk(self, steps: int) -> None:
        super().spend(steps)
        self.in_bulk += steps
        self.allowance.take(steps / BULK)
