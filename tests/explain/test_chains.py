"""A chain of equalities runs from one side of the claim to the other, and names its laws."""

import re
from itertools import pairwise

import pytest

from indep import implies


@pytest.mark.parametrize(
    ("premises", "claim", "reasons"),
    [
        ([], "P(B | A) = P(A | B) P(B) / P(A)", ["by Bayes' rule"]),
        ([], "P(C, B, A) = P(A) P(B | A) P(C | B, A)", ["by the chain rule"]),
        ([], "P(A) = sum_B P(A | B) P(B)", ["summing over B", "by the product rule"]),
        ([], "P(A | B) = P(A, B) / P(B)", ["by the definition of a conditional probability"]),
        ([], "P(A, B) = P(B, A) P(A) / P(A)", ["by algebra"]),
        (
            [],
            "P(B | A) = P(A | B) P(B) / (sum_B P(A | B) P(B))",
            ["by Bayes' rule", "taking the sum in the denominator"],
        ),
        (
            ["P(T | D) = 0.9 for all T, D"],
            "P(T) = 0.9 for all T",
            [
                "summing over D",
                "by the product rule",
                "by sum_D P(D) P(T | D) = sum_D P(D) * 0.9",
                "summing out D",
            ],
        ),
    ],
)
def test_each_line_reads_back_and_equals_the_last(premises, claim, reasons):
    verdict = implies(premises, claim)
    lines = str(verdict).rpartition("defined:\n")[2].splitlines()
    rows = [re.split("   +", line.lstrip(" =")) for line in lines]
    assert f"{rows[0][0]} = {rows[-1][0]}" == verdict.claim.removesuffix(" for all T")
    assert [reason for _, reason in rows[1:]] == reasons
    for before, after in pairwise(rows):
        step = f"{before[0]} = {after[0]}"
        assert implies(premises, step + " for all T" * bool(premises and "(T" in step))


def test_an_independence_that_no_line_uses_is_not_derived():
    text = str(implies(["P(A, B, C) = P(A) P(B) P(C)"], "P(A) = sum_B P(A, B)"))
    assert text.startswith("proved") and "_||_" not in text


def test_a_mean_is_written_with_its_variable():
    text = str(implies(["X _||_ Y"], "E[X Y] = E[X] E[Y]"))
    assert "(sum_X X P(X)) (sum_Y Y P(Y))" in text
