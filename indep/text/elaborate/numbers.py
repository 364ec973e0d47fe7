"""The numbers of the surface tree."""

from fractions import Fraction
from math import prod

from indep.kernel.core.numbers import read_number
from indep.text.syntax import tree

_LONGEST_WORKED_OUT = 100  # digits; longer numbers are left to the kernel, which counts its work
_MOST_PARTS = 50


def exact_value(number: tree.Number) -> Fraction:
    value = read_number(number.digits)
    return value / 100 if number.percent else value


def arithmetic_value(node: tree.Expression) -> Fraction | None:
    """The value of a short expression that is made of numbers alone."""
    match node:
        case tree.Number(digits=digits):
            is_short = (
                len(digits) < _LONGEST_WORKED_OUT and len(digits.lower().partition("e")[2]) < 4
            )
            return exact_value(node) if is_short else None
        case tree.Bracketed(inner=inner):
            return arithmetic_value(inner)
        case tree.Terms(terms=parts) | tree.Factors(factors=parts) if len(parts) < _MOST_PARTS:
            values = []
            for sign, part in parts:
                if (value := arithmetic_value(part)) is None:
                    return None
                values.append((sign, value))
            if isinstance(node, tree.Terms):
                return sum((sign * value for sign, value in values), Fraction(0))
            if all(value or power > 0 for power, value in values):
                return prod((value**power for power, value in values), start=Fraction(1))
    return None
