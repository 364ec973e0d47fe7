"""Numbers for people to read."""

from collections.abc import Callable, Mapping, Sequence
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


def _look_decimal(*values: Fraction) -> bool:
    """Whether they look as if typed in decimals. Halves and eighths are plainer as fractions."""
    return all(map(_is_decimal, values)) and any(value.denominator % 5 == 0 for value in values)


def _decimal(value: Fraction) -> Math:
    return _rounded(value, 20)


def number_style(values: Mapping[Any, Fraction]) -> Callable[[Fraction], Math]:
    """One style for a whole table: exact decimals, small fractions, or marked approximations."""
    if _look_decimal(*values.values()):
        return _decimal
    if all(value.denominator < 1000 for value in values.values()):
        return exactly
    return lambda value: _rounded(value, mark="" if _is_exact(value, 6) else "~")


def _is_exact(value: Fraction, digits: int) -> bool:
    return _is_decimal(value) and Fraction(approximate(value, digits)) == value


def in_decimals(value: Fraction, digits: int, is_known_exactly: bool = True) -> Math:
    """`= value`, or `~ value` if it is rounded."""
    return _rounded(value, digits, "= " if is_known_exactly and _is_exact(value, digits) else "~ ")


def column(values: Sequence[Fraction]) -> list[Math]:
    """`= value` for each, all as decimals or all as fractions, with enough digits to differ.

    If any fraction is hard to size up, each gets its decimal too.
    """
    different = len(set(values))
    digits = next(
        (d for d in (4, 8, 12, 20) if len({approximate(v, d) for v in values}) == different), 4
    )
    sizes = (value.denominator.bit_length() + value.numerator.bit_length() for value in values)
    if max(sizes, default=0) > 2 * _LONGEST_FRACTION_BITS:
        return [in_decimals(value, digits) for value in values]
    if all(value.denominator < 10 for value in values):
        return [math("= ", exactly(value)) for value in values]
    if _look_decimal(*values):
        return [math("= ", _decimal(value)) for value in values]
    return [
        math("= ", exactly(value), *((" ", in_decimals(value, digits)) if value % 1 else ()))
        for value in values
    ]


def valued(value: Fraction) -> Math:
    return column([value])[0]


def counted(count: int, noun: str) -> str:
    number = f"{count:,}" if count < 10**15 else f"about {approximate(Fraction(count), 3)}"
    return f"{number} {noun}{'' if count == 1 else 's'}"
