"""The logarithms of a comparison, and what is left without some of them."""

from fractions import Fraction

import pytest
from kernel.building import rejected
from kernel.goals import expression, printed, question

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Primed
from indep.kernel.logarithms.terms import logarithms_of, product_of, without

OTHER_A = ("A", Primed(1))


def terms(claim):
    return [
        (sign, bound, printed(weight), printed(logarithm.argument))
        for sign, bound, weight, logarithm in logarithms_of(question(claim).claim, Budget())
    ]


def test_a_term_has_the_sign_that_it_would_have_on_the_left():
    assert terms("log(2) - (P(A) - log(3)) = log(5) - log(7)") == [
        (1, (), "1", "2"),
        (1, (), "1", "3"),
        (-1, (), "1", "5"),
        (1, (), "1", "7"),
    ]


@pytest.mark.parametrize(
    ("side", "weight"),
    [
        ("P(A) log(2) P(B) / P(C)", "P(A) P(B) / P(C)"),
        ("P(A) (P(B) log(2) + 1)", "P(A) P(B)"),
        ("P(A) (log(2) / 3 + 1)", "P(A) / 3"),
        ("3 (log(2) / P(B) + 1)", "3 / P(B)"),
        ("3 P(A) (log(2) / P(B) + 1)", "3 P(A) (1 / P(B) + 0)"),
        ("P(A) (log(2) / 3 / P(B) + 1)", "P(A) (1 / 3 / P(B) + 0)"),
        ("P(A) (log(2) P(B) prod_{i=1}^N P(X_i) + 1)", "P(A) P(B) prod_{i=1}^N P(X_i)"),
        (
            "P(A) (log(2) P(B) (prod_{i=1}^N 1 / P(X_i)) + 1)",
            "P(A) (P(B) prod_{i=1}^N 1 / P(X_i) + 0)",
        ),
    ],
)
def test_a_weight_keeps_its_divisors_behind_a_factor_that_may_be_zero(side, weight):
    assert terms(f"{side} = 0") == [(1, (), weight, "2")]


def test_a_bound_state_is_the_first_that_is_not_in_use():
    assert terms("sum_{a'} P(A=a') log(P(A=a')) = 0") == [(1, ("A",), "P(A)", "P(A)")]
    assert terms("P(A) sum_A P(A, B) log(P(A)) = 0") == [
        (1, (("A", Primed(primes=1)),), "P(A) P(A=a', B)", "P(A=a')")
    ]
    assert terms("sum_A P(A) (1 + sum_A log(P(A))) = 0") == [
        (1, ("A", ("A", Primed(primes=1))), "P(A)", "P(A=a')")
    ]
    assert terms("sum_{a', a} P(A=a) log(P(A=a')) = 0") == [
        (1, ("A", ("A", Primed(primes=1))), "P(A=a')", "P(A)")
    ]
    assert terms("sum_A (sum_A P(A)) log(P(A)) = 0") == [(1, ("A",), "sum_A P(A)", "P(A)")]


@pytest.mark.parametrize(
    ("claim", "chosen", "rest"),
    [
        ("log(2) + P(A) - log(3) <= log(5)", [0], "P(A) - log(3) <= log(5)"),
        ("log(2) + P(A) - log(3) <= log(5)", [1, 2], "log(2) + P(A) <= 0"),
        ("log(2) - log(3) = 1", [0], "-log(3) = 1"),
        ("log(2) - log(3) = 1", [0, 1], "0 = 1"),
        ("sum_A P(A) log(2) = sum_A (P(A) + log(2))", [0, 1], "0 = sum_A P(A)"),
        ("P(A) (log(2) + log(3)) / P(B) = 0", [0], "P(A) log(3) / P(B) = 0"),
        ("P(A) (log(2) + log(3)) + 1 = 0", [0, 1], "1 = 0"),
        ("P(A) (log(2) + 1 / P(B)) = 0", [0], "P(A) (1 / P(B) + 0) = 0"),
    ],
)
def test_the_rest_of_a_claim_is_defined_wherever_the_claim_was(claim, chosen, rest):
    assert printed(without(question(claim).claim, chosen)) == rest


def test_new_terms_join_the_left_side():
    claim, added = question("P(A) + P(B) + log(2) = P(C)").claim, [(-1, Fraction(3))]
    assert without(claim, [0], added) == question("P(A) + P(B) - 3 = P(C)").claim


def test_a_product_is_flat_and_has_no_factor_one():
    half, one = expression("P(A) / P(B)"), Fraction(1)
    assert product_of([one, half, half], [half]).divisors == (half, *half.divisors * 2)
    assert product_of([one, *half.factors]) == half.factors[0]
    assert product_of([]) == 1 and product_of([], half.divisors) == expression("1 / P(B)")


def test_what_is_no_sum_of_weighted_logarithms_is_refused():
    with rejected("multiplied by another"):
        terms("log(P(A)) log(P(B)) = 0")
    with rejected("under an index"):
        terms("sum_{i=1}^N log(P(X_i)) = 0")
    with rejected("under an index"):
        without(question("sum_{i=1}^N log(P(X_i)) = 0").claim, [0])
