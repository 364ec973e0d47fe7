"""Numbers for people to read."""

from collections.abc import Callable, Mapping
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

from indep.text.printing.notation import Math, exactly, math, one

_LONGEST_FRACTION_BITS = 70


def approximate(value: Fraction, digits: int = 6) -> str:
    context = Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    rounded = rounded.normalize(context)
    return (
        f"{rounded:f}" if -max(5, digits // 2 + 1) < rounded.adjusted() < digits else f"{rounded:e}"
    )


def _is_decimal(value: Fraction) -> bool:
    return 10**10 % value.denominator == 0 and abs(value) < 10**10


def _rounded(value: Fraction, digits: int = 6, mark: str = "") -> Math:
    return math(mark, one("number", approximate(value, digits)))


def _in_decimals(*values: Fraction) -> bool:
    """Whether they look as if typed in decimals. Halves and eighths are plainer as fractions."""
    return all(map(_is_decimal, values)) and any(value.denominator % 5 == 0 for value in values)


def _decimal(value: Fraction) -> Math:
    return _rounded(value, 20)


def number_style(values: Mapping[Any, Fraction]) -> Callable[[Fraction], Math]:
    """One style for a whole table: exact decimals, small fractions, or marked approximations."""
    if _in_decimals(*values.values()):
        return _decimal
    if all(value.denominator < 1000 for value in values.values()):
        return exactly
    return lambda value: _rounded(value, mark="" if _is_exact(value, 6) else "~")


def _is_exact(value: Fraction, digits: int) -> bool:
    return _is_decimal(value) and Fraction(approximate(value, digits)) == value


def valued(value: Fraction, digits: int = 4) -> Math:
    """`= value`, exactly if it is short. A fraction that is hard to size up gets its decimal."""
    if value.denominator.bit_length() + value.numerator.bit_length() > 2 * _LONGEST_FRACTION_BITS:
        return _rounded(value, digits, "~ ")
    if value.denominator < 10:
        return math("= ", exactly(value))
    if _in_decimals(value):
        return math("= ", _decimal(value))
    sign = " = " if _is_exact(value, digits) else " ~ "
    return math("= ", exactly(value), _rounded(value, digits, sign))


def pair(first: Fraction, second: Fraction) -> tuple[Math, Math]:
    """Two numbers, with enough digits to differ."""
    if _in_decimals(first, second) and max(first.denominator, second.denominator) >= 10:
        return math("= ", _decimal(first)), math("= ", _decimal(second))
    digits = next((d for d in (4, 8, 12, 20) if approximate(first, d) != approximate(second, d)), 4)
    return valued(first, digits), valued(second, digits)


def counted(count: int, noun: str) -> str:
    number = f"{count:,}" if count < 10**15 else f"about {approximate(Fraction(count), 3)}"
    return f"{number} {noun}{'' if count == 1 else 's'}"
