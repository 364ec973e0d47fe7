"""A sum of logarithms over an index, as the logarithm of a product."""

from dataclasses import replace

import pytest
from kernel.goals import claims_of, left_by, question
from kernel.sizes.indices import ONE

from indep.kernel.core.language import Indexed
from indep.kernel.core.logic import Premise
from indep.kernel.core.sizes import Index, Span
from indep.kernel.sizes.logarithms import LogProducts

FROM_TWO = "(sum_{i=2}^N log(P(X_i)))"


def restated(goal):
    return claims_of(left_by(LogProducts(Premise()), goal))


@pytest.mark.parametrize(
    ("side", "changed"),
    [
        (
            "sum_{i=2}^N (ln(P(X_i)) - ln(P(A)))",
            "ln(prod_{i=2}^N P(X_i)) - ln(prod_{i=2}^N P(A)) <= 1",
        ),
        (f"2 {FROM_TWO}", "2 log(prod_{i=2}^N P(X_i)) <= 1"),
        (f"P(A) + {FROM_TWO}", "P(A) + log(prod_{i=2}^N P(X_i)) <= 1"),
        ("P(A) sum_{i=1}^N log(P(X_i))", "P(A) log(prod_{i=1}^N P(X_i)) <= 1"),
        (
            "sum_{j=1}^N (P(X_j) + sum_{i=2}^j log(P(X_i)))",
            "sum_{j=1}^N (P(X_j) + log(prod_{i=2}^j P(X_i))) <= 1",
        ),
    ],
)
def test_each_sum_of_logarithms_becomes_the_logarithm_of_a_product(side, changed):
    assert restated(question(f"{side} <= 1")) == [changed]


@pytest.mark.parametrize(
    "side",
    [
        "sum_{i=1}^N (log(P(X_i)) + 1)",
        "prod_{i=1}^N log(P(X_i))",
        f"P(A) {FROM_TWO}",
        f"P(A) (1 + {FROM_TWO})",
        "prod_{j=1}^N sum_{i=2}^j log(P(X_i))",
    ],
)
def test_other_sums_stay_and_so_does_one_that_may_be_a_zero_that_masks(side):
    goal = question(f"{side} <= 1")
    assert restated(goal) == claims_of([goal])


def test_what_is_known_of_a_letter_is_not_known_of_a_counter_that_is_spelled_like_it():
    """A lemma may have such a counter. Where it is 0 the sum is empty, and masks its neighbour."""
    goal = question("P(A | B) sum_{i=1}^N log(P(X_i)) = 0")
    outer = Indexed("sum", Span("N", Index(""), ONE), goal.claim.left)
    lemma = goal.about(replace(goal.claim, left=outer))
    assert restated(lemma) == claims_of([lemma])
