"""A mean ignores the outcomes that cannot occur, even where its body has no value at them."""

from fractions import Fraction

import pytest

from indep import Distribution, InputError, check_proof, implies

COUNTS = Distribution(["X"], {(0,): 1, (1,): 1, (2,): 2})
NEVER_ZERO = Distribution(["X"], {(0,): 0, (1,): 1, (2,): 2})


@pytest.mark.parametrize(
    ("model", "mean", "value"),
    [
        (COUNTS, "E[1/X | X>0]", "2/3"),
        (COUNTS, "E[X^{-1} | X != 0]", "2/3"),
        (COUNTS, "E[1/X + 1 | X>0]", "5/3"),
        (COUNTS, "E[1/(2 - X) | X<2]", "3/4"),
        (COUNTS, "Var(1/X | X>0)", "1/18"),
        (COUNTS, "Cov(X, 1/X | X>0)", "-1/9"),
        (NEVER_ZERO, "E[1/X]", "2/3"),
        (NEVER_ZERO, "E[1/P(X)]", "2"),
    ],
)
def test_an_impossible_outcome_adds_nothing_to_a_mean(model, mean, value):
    assert Fraction(str(model.prob(mean))) == Fraction(value)
    assert model.check(f"{mean} = {value}").status == "proved"
    assert model.check(f"{mean} = 100").status == "refuted"


def test_a_mean_has_no_value_if_a_possible_outcome_has_none():
    with pytest.raises(InputError, match="undefined"):
        COUNTS.prob("E[1/X]")


def test_the_same_holds_with_no_model_and_in_a_proof_file():
    assert implies(["states X: 3"], "E[1/X | X>0] <= 1").status == "proved"
    assert implies(["states X: 3"], "E[1/X | X>0] = 100").status == "refuted"
    assert check_proof("states X: 3\nhave a: E[1/X | X>0] = 100").status == "invalid"
