"""Explanations say nothing twice and nothing false, and write numbers as a book would."""

from fractions import Fraction
from itertools import pairwise

import pytest

from indep import implies
from indep.render.figures import number_style, valued

RAIN = ["event Rain", "P(Rain) = 0.3"]


def lines(premises, claim):
    return [" ".join(line.split()) for line in str(implies(premises, claim)).split("\n") if line]


def test_arithmetic_is_called_arithmetic():
    assert lines([], "0.32 + 0.48 = 0.8")[-1] == "This is arithmetic."


def test_a_complement_is_one_minus_the_rest():
    worked = ["P(Rain=0) = 1 - P(Rain=1)", "= 1 - 0.3", "= 0.7"]
    assert lines(RAIN, "P(not Rain) = 0.7")[-3:] == worked


def test_a_number_is_not_given_its_own_value():
    shown = lines(RAIN, "P(Rain) = 0.7")
    assert "P(Rain=1) = 0.3 and not 0.7" in shown
    assert not any("7/10" in line for line in shown)


@pytest.mark.parametrize(
    ("premises", "claim"),
    [
        (["P(T|D) = 0.9 for all T, D"], "P(T) = 0.9 for all T"),
        (["event A, B"], "P(A | B) > P(A) => P(B | A) > P(B)"),
        (RAIN, "P(Rain)^2 + P(not Rain) = 0.79"),
        ([], "P(A, B) = P(B, A) P(A) / P(A)"),
    ],
)
def test_no_step_repeats_the_last_or_multiplies_by_one(premises, claim):
    shown = lines(premises, claim)
    assert shown[0].startswith("proved")
    assert all(first != second for first, second in pairwise(shown))
    assert not any("(1)" in line or "= 1 (" in line for line in shown)


@pytest.mark.parametrize(
    ("values", "shown"),
    [("1/5 1/3 7/15", "1/5 1/3 7/15"), ("1/5 1/2 3/10", "0.2 0.5 0.3"), ("1/16 1/2", "1/16 1/2")],
)
def test_a_column_holds_fractions_or_decimals(values, shown):
    column = dict(enumerate(map(Fraction, values.split())))
    assert " ".join(str(number_style(column)(value)) for value in column.values()) == shown


def test_only_what_is_rounded_is_marked_as_approximate():
    shown = [str(valued(Fraction(text))) for text in ("7/10", "1/16", "2/13")]
    assert shown == ["= 0.7", "= 1/16 = 0.0625", "= 2/13 ~ 0.1538"]


def test_a_proportion_shows_both_sides_and_the_factor():
    text = " ".join(str(implies([], "p(x | y) ∝ p(y | x) p(x)")).split())
    assert "the right side to P(x, y) So the right side is the left times sum_x P(x, y)," in text
