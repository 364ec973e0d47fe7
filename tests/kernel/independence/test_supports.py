"""When premises about zeros are enough for intersection, as a step of the rule `axioms`."""

from fractions import Fraction

import pytest
from kernel.building import prove, rejected

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, Inequality, Probability
from indep.kernel.independence.supports import can_intersect, nonzero_in


def intersect(premises, given="W"):
    claim = [["X"], ["Y", "Z"], ["W"] if given == "W" else []]
    proof = {"kind": "axioms", "steps": [{"rule": "intersection", "from": [0, 1], "claim": claim}]}
    both = f"X _||_ Y | Z, {given}; X _||_ Z | Y, {given}"
    return prove(f"X _||_ Y, Z | {given}", proof, f"{both}; {premises}")


@pytest.mark.parametrize(
    "premises",
    [
        "P(Y, Z, W) > 0",
        "0 < P(Y, Z, W)",
        "P(Y, Z, W) != 0",
        "P(Y, Z, W) = 1/8",
        "P(Y, Z, W) > 1/100",
        "P(Y, Z, W) > P(Y) P(Z)",
        "P(Y, Z, W) > sum_A P(A, Y) P(A)",
        "function f(Y); P(Y, Z, W) > f(Y)",
        "constant K; P(Y, Z, W) >= 2 K",
        "P(Y, Z, W, A) > 0",
        "P(Y, Z, W) > 0 and A _||_ B",
    ],
)
def test_what_keeps_each_outcome_from_zero(premises):
    assert intersect(premises)


@pytest.mark.parametrize(
    "premises",
    [
        "A _||_ B",
        "P(Y, Z, W) >= 0",
        "P(Y, Z, W) = 0",
        "P(Y, Z, W) != 1",
        "P(Y, Z, W) < 1",
        "1 > P(Y, Z, W)",
        "P(Y, Z, W) <= 1/2",
        "P(Y, Z, W) > -1",
        "P(Y, Z, W) > P(Y) - P(Z)",
        "P(Y, Z, W) >= P(Y)",
        "P(Y, Z, W) = 2 P(Y)",
        "P(Y, Z, W) > 0 or A _||_ B",
    ],
)
def test_what_allows_a_zero(premises):
    with rejected("needs positivity"):
        intersect(premises)


@pytest.mark.parametrize(
    "premises",
    [
        "P(Y, Z | W) > 0",
        "P(Y=0 | Z, W) > 0",
        "P(Z=0 | Y, W) > 0",
        "P(Y | Z, W, A) > 0",
        "P(Y, Z, W, A) / P(Z, W, A) > 0",
        "P(Y=0 | Z, W) > P(A | Y, W)",
        "P(Y | Z, W, A=0) > 0; P(A=0 | Z, W) > 0",
    ],
)
def test_one_state_of_one_side_goes_with_each_state_of_the_other(premises):
    assert intersect(premises)


@pytest.mark.parametrize(
    "premises",
    [
        "P(Y, Z) > 0",
        "P(Z, W) > 0",
        "P(Y, Z, W=0) > 0",
        "P(Y=0, Z=0, W) > 0",
        "P(A | Y, Z, W) > 0",  # it says nothing where Y and Z exclude each other
        "P(Y, Z, W) > P(A | Y, Z, W)",
        "P(Y | Z, W, A=0) > 0",
    ],
)
def test_too_few_outcomes_are_shown_to_be_possible(premises):
    with rejected("needs positivity"):
        intersect(premises)


@pytest.mark.parametrize(("bound", "count"), [(0, 1), (-1, 0)])
def test_to_be_above_a_negative_number_is_not_to_be_nonzero(bound, count):
    premise = Inequality(Probability((("Y", None),)), Fraction(bound), ">")
    assert len(list(nonzero_in([premise]))) == count


def test_a_further_state_is_not_taken_for_a_named_one():
    with rejected("needs positivity"):
        intersect("P(y', Z, W) > 0")


def test_with_nothing_to_intersect_no_premise_is_needed():
    trivial = Independence(("X",), ())
    assert can_intersect(trivial, trivial, [], Budget())


def test_only_the_zeros_in_the_context_matter():
    assert intersect("P(Y, Z | W=0) > 0", given="W=0")
    with rejected("needs positivity"):
        intersect("P(Y, Z, W=1) > 0", given="W=0")
