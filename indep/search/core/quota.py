"""Limits that count steps, so that a search ends in the same place on every run."""

from indep.kernel.core.budget import Budget


class QuotaError(Exception):
    """One search has had its share. Unlike a timeout, this leaves room for the next."""


class StepQuota:
    """The steps that a search may take. It obeys a budget's clock, and spends none of its work."""

    def __init__(self, budget: Budget, steps: int) -> None:
        self.budget, self.left = budget, steps

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise QuotaError
        self.budget.spend(0)
