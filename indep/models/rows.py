"""Rows of conditional tables, which people round."""

import inspect
import traceback
import warnings
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from indep.kernel.errors import InputError
from indep.render.figures import approximate

TOLERANCE = Fraction(1, 1000)

_FLOAT_ADVICE = ". Floats round: 1 - 0.7 is not 0.3, so write each entry out or use Fraction"


class RowSums:
    """Divides nearly right rows by their sums, and counts them for one warning a model."""

    def __init__(self, proportional: bool = False, tolerance: Fraction = TOLERANCE) -> None:
        self.proportional, self.tolerance = proportional, tolerance
        self.mended = 0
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
        return [Fraction(weight, total) for weight in weights]

    def warn(self) -> None:
        if self.mended:
            rows = "1 row" if self.mended == 1 else f"{self.mended:,} rows"
            warnings.warn(
                f"{rows} missed a sum of 1, by at most {approximate(self.largest_miss, 2)}; "
                "each was divided by its sum, exactly"
                + _FLOAT_ADVICE
                * (self.largest_miss < 1e-14),
                stacklevel=_depth_to_caller(),
            )


def _depth_to_caller() -> int:
    """So that the warning names the user's line, however deep in a reader it arises."""
    frames = traceback.walk_stack(inspect.currentframe())
    packages = (frame.f_globals.get("__name__", "").split(".")[0] for frame, _ in frames)
    return next((depth for depth, name in enumerate(packages) if name != "indep"), 1)
