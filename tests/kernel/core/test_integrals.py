"""Which integrals surely converge, and what may be said of a density."""

import pytest
from kernel.building import rejected
from kernel.goals import expression, question

from indep.kernel.core.integrals import (
    check_continuous,
    converges,
    has_further_state,
    has_integral,
    is_off_diagonal,
)
from indep.kernel.core.language import Primed, Probability, Product, Sum

CONTINUOUS = frozenset("XYZ")
X, OTHER_X, C, OTHER_C = ("X", None), ("X", Primed(1)), ("C", None), ("C", Primed(1))


@pytest.mark.parametrize(
    "text",
    [
        "log(P(X)) P(X) / P(Y)",
        "sum_Y P(X | Y) P(Y)",
        "sum_Y P(Y) P(X | Y)",
        "sum_{X, Y} P(X | Y) P(Y)",
        "sum_{X, Y, Z} P(Z) P(X | Y) P(Y | Z)",
        "sum_X P(X | Y) (sum_Z P(Z | X))",
        "sum_X P(X, Y | Y) P(C | X) P(C | X)",
        "sum_X P(C, X) P(C | X)",
        "sum_X (P(X) - P(X | Y))",
        "sum_X P(X) (1 + P(Y)) / P(Y)",
        "sum_{X, C} P(X) / P(C)",
        "sum_C P(X) / P(X, C)",
        "P(X) sum_X P(X)",
        "sum_X P(X) (1 + sum_X P(X))",
        "sum_C P(C) sum_C P(C, X)",
    ],
)
def test_a_product_of_conditionals_with_no_circle_converges(text):
    assert converges(expression(text), CONTINUOUS) is True


@pytest.mark.parametrize(
    "text",
    [
        "sum_Y P(X | Y)",
        "sum_X P(X | X)",
        "sum_X P(Y)",
        "sum_X P(X) P(X)",
        "sum_X P(X | Y) P(X | Z)",
        "sum_X P(X | Y) P(Y | X)",
        "sum_Z P(Z) P(X | Y, Z) P(Y | X, Z)",
        "sum_{X, Y} P(X | Y) P(C | Y)",
        "sum_X P(X, Y) / P(X)",
        "sum_X 1 / P(X)",
        "sum_X (1 + P(X))",
        "sum_X P(X) (1 + P(X))",
        "sum_C sum_X P(C | X)",
        "1 + sum_X P(C | X)",
        "sum_X P(X) log(P(Y))",
        "sum_C P(C) log(P(C))",
        "H(X)",
    ],
)
def test_nothing_else_surely_converges(text):
    assert converges(expression(text), CONTINUOUS) is False
    assert converges(expression(text), frozenset())


def test_a_mean_may_diverge():
    assert not converges(expression("E[X]"), CONTINUOUS)


def test_two_sums_over_one_variable_are_not_taken_for_one():
    """Each is the integral of a constant."""
    total = Sum(("X",), Probability((X,)))
    assert not converges(Sum(("X",), total), CONTINUOUS)
    inner = Sum(("Y",), Probability((("Y", None),)))
    given_y = Probability((X,), (("Y", None),))
    assert not converges(Sum(("X",), Product((given_y, inner))), CONTINUOUS)


def test_nothing_is_said_of_a_null_set():
    allowed = Probability((X, C, OTHER_C, ("D", "0")), (X,))
    check_continuous(Product((allowed, Probability((OTHER_X,)))), CONTINUOUS)
    with rejected("the one point 0"):
        check_continuous(Probability((("X", "0"),)), CONTINUOUS)
    with rejected("two values in one density"):
        check_continuous(Product((allowed, Probability((X,), (OTHER_X,)))), CONTINUOUS)


def test_only_a_continuous_variable_has_a_diagonal():
    assert is_off_diagonal([X, X, ("Y", None), C, OTHER_C], CONTINUOUS)
    assert not is_off_diagonal([X, OTHER_X], CONTINUOUS)


def test_a_further_state_is_free_and_continuous():
    assert has_further_state(Probability((C, OTHER_X)), CONTINUOUS)
    assert not has_further_state(Probability((X, OTHER_C)), CONTINUOUS)
    assert not has_further_state(Sum((OTHER_X,), Probability((OTHER_X,))), CONTINUOUS)


def test_an_integral_is_a_sum_over_a_continuous_variable():
    assert has_integral(question("1 = sum_{C, X} P(C, X)").claim, CONTINUOUS)
    assert not has_integral(question("P(X) = sum_C P(C, X)").claim, CONTINUOUS)
