"""Rows of conditional tables, which people round."""

import inspect
import traceback
import warnings
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from indep.kernel.core.errors import InputError
from indep.render.figures import approximate

TOLERANCE = Fraction(1, 1000)

_FLOAT_ERROR = Fraction(1, 10**15)  # of a few operations on doubles below 1
_SIMPLE_DENOMINATOR = 10**6  # far enough from that error for a match to be no accident


class RowSums:
    """Divides nearly right rows by their sums, and counts them for one warning a model."""

    def __init__(self, proportional: bool = False, tolerance: Fraction = TOLERANCE) -> None:
        self.proportional, self.tolerance = proportional, tolerance
        self.mended = 0
        self.only_rounded = 0
        self.largest_miss = Fraction(0)

    def normalise(self, row: Sequence[Fraction], where: str) -> Sequence[Fraction]:
        scale = lcm(*[value.denominator for value in row])
        weights = [value.numerator * (scale // value.denominator) for value in row]
        if min(weights, default=0) < 0:
            raise InputError(f"{where}: an entry is negative")
        total = sum(weights)
        if total == scale:
            return row
        miss = abs(Fraction(total, scale) - 1)
        if miss > self.tolerance and not (self.proportional and total):
            raise InputError(
                f"{where}: the row sums to {approximate(Fraction(total, scale))}, not 1"
            )
        self.mended += 1
        self.largest_miss = max(self.largest_miss, miss)
        if miss < _FLOAT_ERROR * len(row):
            simple = list(map(_unrounded, row))
            if sum(simple) == 1:
                self.only_rounded += 1
                return simple
        return [Fraction(weight, total) for weight in weights]

    def warn(self) -> None:
        if self.mended:
            rows = "1 row" if self.mended == 1 else f"{self.mended:,} rows"
            fix = "each was divided by its sum, exactly"
            if self.only_rounded:
                simple = "read as the simple fractions that its floats had rounded"
                fix = (
                    f"each was {simple}"
                    if self.only_rounded == self.mended
                    else f"{fix}, or {simple}"
                )
            warnings.warn(
                f"{rows} missed a sum of 1, by at most {approximate(self.largest_miss, 2)}; {fix}",
                stacklevel=_depth_to_caller(),
            )


def _unrounded(value: Fraction) -> Fraction:
    """3/10 for 0.30000000000000004, which is 1 - 0.7. What is tiny is never taken for zero."""
    for simple in (value.limit_denominator(_SIMPLE_DENOMINATOR), round(value, 12)):
        if simple and abs(simple - value) < _FLOAT_ERROR:
            return simple
    return value


def _depth_to_caller() -> int:
    """So that the warning names the user's line, however deep in a reader it arises."""
    frames = traceback.walk_stack(inspect.currentframe())
    packages = (frame.f_globals.get("__name__", "").split(".")[0] for frame, _ in frames)
    return next((depth for depth, name in enumerate(packages) if name != "indep"), 1)
