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


def _entry(value: Fraction) -> Math:
    """A table entry: a small fraction, a short decimal, or a marked approximation."""
    if value.denominator < 10 or (value.denominator < 1000 and not _is_decimal(value)):
        return exactly(value)
    return _rounded(value, 20) if _is_decimal(value) else _rounded(value, mark="~")


def number_style(values: Mapping[Any, Fraction]) -> Callable[[Fraction], Math]:
    """Decimals for a table that was typed in decimals, and otherwise small fractions."""
    if any(v.denominator >= 1000 and not _is_decimal(v) for v in values.values()):
        return lambda value: _rounded(value, mark="" if value.denominator == 1 else "~")
    if any(value.denominator % 5 == 0 for value in values.values()):
        return lambda value: _rounded(value, 20) if _is_decimal(value) else _entry(value)
    return _entry


def valued(value: Fraction, digits: int = 4) -> Math:
    """`= value`, exactly if it is short, and with its decimal."""
    if value.denominator.bit_length() + value.numerator.bit_length() > 2 * _LONGEST_FRACTION_BITS:
        return _rounded(value, digits, "~ ")
    return math(
        "= ", exactly(value), _rounded(value, digits, " ~ ") if value.denominator >= 10 else ""
    )


def pair(first: Fraction, second: Fraction) -> tuple[Math, Math]:
    """Two numbers, with enough digits to differ."""
    digits = next((d for d in (4, 8, 12, 20) if approximate(first, d) != approximate(second, d)), 4)
    return valued(first, digits), valued(second, digits)


def counted(count: int, noun: str) -> str:
    number = f"{count:,}" if count < 10**15 else f"about {approximate(Fraction(count), 3)}"
    return f"{number} {noun}{'' if count == 1 else 's'}"
