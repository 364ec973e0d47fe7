"""Exact numbers to and from text, past the 4,300-digit limit of `int` and `str`."""

import re
from decimal import Decimal
from fractions import Fraction

from indep.kernel.core.errors import InputError, OversizeError

MAX_DIGITS = 200_000
MAX_EXPONENT = 10_000
_DIGITS_AT_ONCE = 640  # the least to which a program can lower the limit of `int`

_NUMBER = re.compile(r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE]([-+]?\d+))?)(?:\s*/\s*(\d+))?", re.A)


def read_number(text: str) -> Fraction:
    """Read a decimal or a fraction exactly."""
    if len(text) > MAX_DIGITS:
        raise OversizeError(f"a number is longer than the limit of {MAX_DIGITS:,} digits")
    match = _NUMBER.fullmatch(text.strip())
    if match is None:
        raise InputError(f"{text[:40]!r} is not a number; write it like 0.25 or 1/4")
    decimal, exponent, denominator = match.groups()
    if exponent and Decimal(exponent).copy_abs() > MAX_EXPONENT:
        raise OversizeError(f"the exponent of {text[:40]!r} is past the limit of {MAX_EXPONENT:,}")
    divisor = _integer(denominator or "1")
    if not divisor:
        raise InputError(f"{text[:40]!r} divides by zero")
    whole, _, places = decimal.lower().partition("e")[0].lstrip("+-").partition(".")
    power = int(Decimal(exponent or 0)) - len(places)
    size = Fraction(_integer(whole + places) * 10 ** max(power, 0), divisor * 10 ** max(-power, 0))
    return -size if decimal.startswith("-") else size


def _integer(digits: str) -> int:
    """By halves, since converting them all at once takes quadratic time."""
    if len(digits) <= _DIGITS_AT_ONCE:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return _integer(digits[:-half]) * scale + _integer(digits[-half:])


def bit_length(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def whole_if_possible(value: Fraction) -> Fraction | int:
    """The same number. Arithmetic on an `int` is some thirty times as fast."""
    return value.numerator if value.denominator == 1 else value


def write_number(value: Fraction | int) -> str:
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def number_of_state(state: str) -> Fraction | None:
    """The number that is its name, if one is."""
    is_number = re.fullmatch(r"-?[0-9]{1,100}(?:\.[0-9]{1,100}|/[1-9][0-9]{0,100})?", state)
    return Fraction(state) if is_number else None
