"""The equation that a sum of squares leaves, and what is no such sum."""

import pytest
from kernel.building import rejected
from kernel.goals import claims_of, expression, left_by, question

from indep.kernel.core.logic import Premise
from indep.kernel.densities.squares import Squares


def step(claim, excess):
    return claims_of(left_by(Squares(expression(excess), Premise()), question(claim)))


@pytest.mark.parametrize(
    ("claim", "excess", "equation"),
    [
        ("E[X^2] >= 0", "E[X^2]", "E[X X] = E[X X]"),
        (
            "P(A) <= P(B)",
            "(1 - P(A)) (1 - P(A)) P(B) / 2",
            "P(B) = P(A) + (1 - P(A)) (1 - P(A)) P(B) / 2",
        ),
        ("P(A | B) >= 1", "P(A | B)", "P(A | B) = 1 + P(A | B)"),
        ("P(A | B) <= 1", "P(A | B)", "1 = P(A | B) + P(A | B)"),
    ],
)
def test_the_larger_side_is_the_smaller_and_the_excess(claim, excess, equation):
    assert step(claim, excess) == [equation]


@pytest.mark.parametrize(
    ("claim", "excess", "cause"),
    [
        ("E[X^2] = 0", "E[X^2]", "no inequality"),
        ("E[X^2] > 0", "E[X^2]", "may be zero"),
        ("E[X] >= 0", "E[X]", "may be negative"),
        ("E[X^3] >= 0", "E[X^3]", "may be negative"),
        ("E[X] >= 0", "E[X^2] / E[X]", "may be negative"),
        ("P(A) >= 1", "P(A) - 1", "may be negative"),
        ("E[X] >= 0", "P(X=0) / P(X=0)", "new events"),
        ("P(X, Y) >= P(X)", "E[X^2]", "new numbers"),
        ("E[X] >= P(Y)", "E[X^2 | Y]", "may be undefined"),
        ("P(A) >= 0", "function f(A) ;; f(A)", "cannot be written"),
    ],
)
def test_an_unsound_step_is_refused(claim, excess, cause):
    with rejected(cause):
        step(claim, excess)
