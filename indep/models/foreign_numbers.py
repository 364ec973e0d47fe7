"""The rational numbers of other libraries, taken without importing any of them."""

from fractions import Fraction
from typing import Any


def as_fraction(number: Any) -> Fraction:
    """From a rational of FLINT, sympy or numpy, none of which compares well with a Fraction."""
    return Fraction(int(number.numerator), int(number.denominator))
