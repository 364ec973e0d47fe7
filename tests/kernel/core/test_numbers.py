from fractions import Fraction
from itertools import product

import pytest

from indep.kernel.core.errors import InputError, OversizeError
from indep.kernel.core.numbers import read_number, write_number


def test_decimals_and_fractions_agree_with_the_standard_library():
    for parts in product(["", "+", "-"], ["0", "17", "0.1", "3.", ".25"], ["", "e3", "E-2", "e+0"]):
        text = "".join(parts)
        assert read_number(f" {text} ") == Fraction(text)
        assert read_number(f"{text} / 6") == read_number(f"{text}/06") == Fraction(text) / 6


def test_what_is_written_reads_back():
    for value in map(Fraction, range(-6, 7), [1, 2, 3, 4] * 4):
        assert write_number(value) == str(value)
    long = Fraction(10**5000 + 1, 3**10000)
    assert read_number(write_number(long)) == long


@pytest.mark.parametrize("text", ["", ".", "nan", "inf", "1/2/3", "1/-2", "1_0", "1e", "٣", "1 2"])
def test_what_is_no_number(text):
    with pytest.raises(InputError, match="is not a number"):
        read_number(text)


def test_division_by_zero():
    with pytest.raises(InputError, match="divides by zero"):
        read_number("1/00")


@pytest.mark.parametrize("sign", [1, -1])
def test_the_limit_on_exponents(sign):
    assert read_number(f"1e{sign * 10_000}") == Fraction(10) ** (sign * 10_000)
    with pytest.raises(OversizeError, match="past the limit of 10,000"):
        read_number(f"1e{sign * 10_001}")


def test_the_limit_on_digits():
    assert read_number("7".zfill(200_000)) == 7
    with pytest.raises(OversizeError, match="limit of 200,000 digits"):
        read_number("7".zfill(200_001))
