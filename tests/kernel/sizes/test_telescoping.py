"""The base, the step and the rest that each induction on a product or a sum leaves."""

from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import rejected
from kernel.goals import claims_of, expression, left_by, question
from kernel.sizes.indices import ONE, TWO, N, chance, with_setting

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Addition, Equation, Information, Primed, Probability
from indep.kernel.core.logic import Premise
from indep.kernel.core.sizes import Index, Span
from indep.kernel.sizes.telescoping import (
    Run,
    Summation,
    Telescope,
    Telescoping,
    Termwise,
    paired,
    quotients_apart,
    summed,
    telescoped,
)

GIVEN = Premise()
UP, DOWN = Run(Span("i", ONE, N)), Run(Span("i", ONE, N), downward=True)
SHORT_UP, SHORT_DOWN = Run(Span("k", TWO, N)), Run(Span("k", ONE, N.plus(-1)), downward=True)
PRODUCT = "prod_{i=1}^N P(X_i)"


def shown(goals):
    return [claim.replace('"', "") for claim in claims_of(goals)]


def telescope(claim, run, partial, products=(PRODUCT,), start=(), below=(), apart=False):
    products, start, below = (tuple(map(expression, part)) for part in (products, start, below))
    how = Telescoping(run, products, start, chance(*partial.split("|")), below, apart)
    return shown(left_by(Telescope(how, GIVEN, GIVEN, GIVEN), question(claim)))


@pytest.mark.parametrize(
    ("run", "partial", "left"),
    [
        (
            UP,
            "X_{1:i}",
            [
                "P(X_{1:0}) = 1",
                "P(X_{1:i}) = P(X_{1:i-1}) P(X_i) for i = 1..N",
                "P(A) <= P(X_{1:N})",
            ],
        ),
        (
            DOWN,
            "X_{i:N}",
            [
                "P(X_{N+1:N}) = 1",
                "P(X_{i:N}) = P(X_{i+1:N}) P(X_i) for i = 1..N",
                "P(A) <= P(X_{1:N})",
            ],
        ),
        (
            SHORT_UP,
            "X_{1:k}",
            [
                "P(X_1) = P(X_1)",
                "P(X_{1:k}) = P(X_{1:k-1}) P(X_k) for k = 2..N",
                "P(A) <= P(X_{1:N})",
            ],
        ),
        (
            SHORT_DOWN,
            "X_{k:N}",
            [
                "P(X_N) = P(X_N)",
                "P(X_{k:N}) = P(X_{k+1:N}) P(X_k) for k = 1..N-1",
                "P(A) <= P(X_{1:N})",
            ],
        ),
        (
            Run(Span("k", ONE, N.plus(-1))),
            "X_{1:k+1}",
            [
                "P(X_1) = P(X_1)",
                "P(X_{1:k+1}) = P(X_{1:k}) P(X_{k+1}) for k = 1..N-1",
                "P(A) <= P(X_{1:N})",
            ],
        ),
        (
            Run(Span("k", TWO, N), downward=True),
            "X_{k-1:N}",
            [
                "P(X_N) = P(X_N)",
                "P(X_{k-1:N}) = P(X_{k:N}) P(X_{k-1}) for k = 2..N",
                "P(A) <= P(X_{1:N})",
            ],
        ),
    ],
)
def test_terms_before_the_run_go_to_the_base(run, partial, left):
    assert telescope(f"P(A) <= {PRODUCT}", run, partial) == left


@pytest.mark.parametrize(
    ("side", "rest"),
    [
        (f"P(B) P(A) P(A) ({PRODUCT}) / P(C)", "P(A, X_{1:N}) P(B) P(A) / P(C) = 1"),
        (f"P(B) / P(C) / P(A) / ({PRODUCT})", "P(B) / P(A, X_{1:N}) / P(C) = 1"),
        (f"P(B) / P(A) / ({PRODUCT})", "P(B) / P(A, X_{1:N}) = 1"),
        (f"1 + sum_A P(A) {PRODUCT}", "1 + sum_A P(A, X_{1:N}) = 1"),
        (f"P(A) ({PRODUCT}) + {PRODUCT}", "P(A, X_{1:N}) + prod_{i=1}^N P(X_i) = 1"),
        (
            f"P(A) ({PRODUCT}) + sum_{{j=1}}^N P(X_j) P(A) {PRODUCT}",
            "P(A, X_{1:N}) + sum_{j=1}^N P(X_j) P(A) prod_{i=1}^N P(X_i) = 1",
        ),
    ],
)
def test_the_factors_are_replaced_where_they_stand_together(side, rest):
    base, _, restated = telescope(f"{side} = 1", UP, "A X_{1:i}", start=["P(A)"])
    assert (base, restated) == ("P(A, X_{1:0}) = P(A)", rest)


def test_the_terms_before_a_run_are_taken_from_the_end_at_which_it_starts():
    claim = f"P(X_{{1:2}}) = 1 / ({PRODUCT})"
    up, down = Run(Span("k", TWO.plus(1), N)), Run(Span("k", ONE, N.plus(-2)), downward=True)
    assert telescope(claim, up, "X_{1:k}")[::2] == [
        "P(X_{1:2}) = P(X_1) P(X_2)",
        "P(X_{1:2}) = 1 / P(X_{1:N})",
    ]
    assert telescope(claim, down, "X_{k:N}")[::2] == [
        "P(X_{N-1:N}) = P(X_N) P(X_{N-1})",
        "P(X_{1:2}) = 1 / P(X_{1:N})",
    ]


def test_a_quotient_of_products_is_replaced_only_whole_and_upright():
    below, above = ["prod_{i=1}^N P(Y_i)"], "prod_{i=1}^N (P(X_i) / P(Y_i))"
    left = telescope(f"1 = P(A) {above}", SHORT_UP, "X_{1:k}", below=below, apart=True)
    assert left == [
        "P(X_1) = P(X_1) / P(Y_1)",
        "P(X_{1:k}) = P(X_{1:k-1}) P(X_k) / P(Y_k) for k = 2..N",
        "1 = P(X_{1:N}) P(A)",
    ]
    for side in (f"P(A) {above}", f"({PRODUCT}) / P(Y_1)", f"P(Y_1) / ({PRODUCT}) / ({below[0]})"):
        with rejected("does not have these factors"):
            telescope(f"1 = {side}", SHORT_UP, "X_{1:k}", below=below)


def test_only_a_product_of_quotients_is_taken_apart():
    for text in (PRODUCT, "1 + sum_{i=1}^N (P(X_i) / P(A))"):
        assert quotients_apart(expression(text)) == expression(text)


@pytest.mark.parametrize(
    ("given", "run", "partial", "is_defined"),
    [
        ("V, W", UP, "W", True),
        ("V", UP, "V W", False),
        ("W, Y_{1:N}", UP, "Y_{1:i}", True),
        ("Y_{1:N}", UP, "Y_{i+1:N}", True),
        ("Y_{1:N}", DOWN, "Y_{i:N}", True),
        ("Y_{1:N}", DOWN, "Y_{1:i-1}", True),
        ("Y_{2:N}", UP, "Y_{i+1:N}", False),
        ("Y_{1:N-1}", UP, "Y_{1:i}", False),
        ("Y_{2:N}", DOWN, "Y_{i:N}", False),
        ("Y_{1:N-1}", DOWN, "Y_{1:i-1}", False),
        ("X_{1:N}", UP, "Y_{1:i}", False),
    ],
)
def test_the_condition_of_a_partial_product_is_part_of_a_sides(given, run, partial, is_defined):
    claim = f"P(A | {given}) = P(Y_{{1:N}}) (sum_B P(B)) {PRODUCT}"
    if is_defined:
        assert len(telescope(claim, run, f"A | {partial}")) == 3
    else:
        with rejected("may be undefined"):
            telescope(claim, run, f"A | {partial}")


def test_the_condition_is_at_the_same_states_and_either_side_may_have_it():
    goal = question(f"{PRODUCT} = P(A | Y_{{1:N}})")
    how = Telescoping(UP, (goal.claim.left,), (), chance("A", "Y_{1:i}"))
    assert len(telescoped(goal, how, Budget())) == 3
    primed = Probability((("A", None),), (("Y_{1:i}", Primed(1)),))
    with rejected("may be undefined"):
        telescoped(goal, replace(how, partial=primed), Budget())
    either = question(f"A _||_ B or {PRODUCT} = 1")
    with rejected("compares nothing"):
        telescoped(either, how, Budget())


def test_a_partial_product_has_no_condition_if_no_side_is_a_probability():
    with rejected("may be undefined"):
        telescope(f"1 = {PRODUCT}", UP, "X_{1:i} | W")


def test_no_sum_moves_a_member_of_the_condition():
    with rejected("summed over"):
        telescope(f"P(A | W, Y_{{1:N}}) = sum_{{Y_1}} P(Y_1) {PRODUCT}", UP, "A | W Y_{1:i}")


@pytest.mark.parametrize(
    ("claim", "changes", "complaint"),
    [
        (
            "P(X_{1:N}) = prod_{i=1}^N P(X_i | W)",
            {"partial": chance("X_{1:i}", "W")},
            "may be undefined",
        ),
        (
            "P(X_{1:N} | W) = sum_W prod_{i=1}^N P(X_i | W)",
            {"partial": chance("X_{1:i}", "W")},
            "summed over",
        ),
        (
            "P(X_{1:N} | Y_1) = prod_{i=1}^N P(X_i | Y_i)",
            {"partial": chance("X_{1:i}", "Y_{1:i}")},
            "may be undefined",
        ),
        ("P(X_{1:N}) = sum_{i=1}^N P(X_i)", {}, "a sum is no product"),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i)", {"products": ()}, "there is no product"),
        (
            "P(X_{1:N}) = prod_{i=1}^N P(X_i)",
            {"start": (chance("X_1"),)},
            "does not have these factors",
        ),
        ("P(X_{1:N}) = prod_{i=2}^N P(X_i)", {}, "shorter than the induction"),
        (
            "P(X_{1:N}) = prod_{i=3}^N P(X_i)",
            {"run": Run(Span("i", Index("", 3), N))},
            "may run backwards",
        ),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i)", {"run": Run(Span("N", ONE, N))}, "letter is in use"),
        (
            "P(X_{1:N}) = prod_{i=1}^N P(X_i)",
            {"run": Run(Span("i", ONE, TWO))},
            "cannot be aligned",
        ),
        ("P(X_{1:N}) = prod_{i=1}^N P(X_i)", {"partial": chance("X_{1:i+1}")}, "out of range"),
    ],
)
def test_a_wrong_induction_on_a_product_is_refused(claim, changes, complaint):
    goal = question(claim)
    side = goal.claim.right
    indexed = side if hasattr(side, "span") else side.body
    with rejected(complaint):
        telescoped(
            goal, replace(Telescoping(UP, (indexed,), (), chance("X_{1:i}")), **changes), Budget()
        )


def test_an_induction_names_no_state_that_the_question_lacks():
    goal = question("P(X_{1:N}) = prod_{i=1}^N P(X_i)")
    partial = Probability((("X_{1:i}", None), ("W", "2")))
    with rejected("names a new state"):
        telescoped(goal, Telescoping(UP, (goal.claim.right,), (), partial), Budget())


def test_an_induction_has_a_counter_and_no_letter_from_a_lemma():
    goal = question(f"{PRODUCT} = 1")
    with rejected("letter is in use"):
        paired(goal, Run(Span("", ONE, N)), Budget())
    with rejected("i has no value"):
        paired(goal.about(goal.claim, [Equation(chance("X_i"), chance("A"))]), UP, Budget())
    with rejected("cannot be aligned"):
        paired(goal, Run(Span("i", N, N)), Budget())


@pytest.mark.parametrize(
    ("claim", "left"),
    [
        (
            f"P(A) ({PRODUCT}) / P(B) = prod_{{j=2}}^N P(Y_j)",
            ["P(A) P(X_1) / P(B) = 1", "P(X_k) = P(Y_k) for k = 2..N"],
        ),
        (
            f"sum_A P(A) {PRODUCT} = sum_A P(A, B) {PRODUCT}",
            ["P(A) P(X_1) = P(A, B) P(X_1)", "P(X_k) = P(X_k) for k = 2..N"],
        ),
        (
            f"sum_A P(A) {PRODUCT} = sum_B P(B) {PRODUCT}",
            [
                "sum_A P(A) prod_{i=1}^N P(X_i) = sum_B P(B) prod_{i=1}^N P(X_i)",
                "1 = 1 for k = 2..N",
            ],
        ),
        (
            f"sum_A P(A) {PRODUCT} = {PRODUCT}",
            ["sum_A P(A) prod_{i=1}^N P(X_i) = P(X_1)", "1 = P(X_k) for k = 2..N"],
        ),
        (
            f"sum_{{i=1}}^N P(X_i) = sum_A P(A) {PRODUCT}",
            ["sum_{i=1}^N P(X_i) = sum_A P(A) prod_{i=1}^N P(X_i)", "1 = 1 for k = 2..N"],
        ),
    ],
)
def test_products_are_paired_under_the_same_sums(claim, left):
    assert shown(left_by(Termwise(SHORT_UP, GIVEN, GIVEN), question(claim))) == left


def summation(claim, run=SHORT_UP, partial=Fraction(0)):
    return shown(left_by(Summation(run, partial, GIVEN, GIVEN), question(claim)))


UP_TO_K = Information(("X_{1:k}",), ("X_{1:k}",))


@pytest.mark.parametrize(
    ("claim", "left"),
    [
        (
            "H(A) = sum_{i=1}^N H(X_i)",
            [
                "H(X_{1:k}) - H(X_{1:k-1}) = H(X_k) for k = 2..N",
                "H(A) = H(X_1) + H(X_{1:N}) - H(X_1)",
            ],
        ),
        (
            "H(A) - (H(B) - sum_{i=2}^N H(X_i)) > 1 - sum_{i=1}^N (H(Y_i) - 1)",
            [
                "H(X_k) + H(X_{1:k}) - H(X_{1:k-1}) >= -H(Y_k) + 1 for k = 2..N",
                "H(A) - H(B) > 1 - (H(Y_1) - 1) + H(X_{1:N}) - H(X_1)",
            ],
        ),
        (
            "continuous A ;; H(A) <= sum_{i=2}^N H(X_i)",
            ["H(X_{1:k}) - H(X_{1:k-1}) <= H(X_k) for k = 2..N", "H(A) <= H(X_{1:N}) - H(X_1)"],
        ),
    ],
)
def test_the_steps_and_the_rest_add_up_to_the_claim(claim, left):
    assert summation(f"H(X_{{1:N}}) >= 0 ;; {claim}", partial=UP_TO_K) == left


def test_a_partial_sum_may_have_several_terms():
    partial = Addition(((1, UP_TO_K), (-1, Fraction(1))))
    assert summation("0 = sum_{i=1}^N H(X_i)", partial=partial) == [
        "H(X_{1:k}) - 1 - H(X_{1:k-1}) + 1 = H(X_k) for k = 2..N",
        "0 = H(X_1) + H(X_{1:N}) - 1 - H(X_1) + 1",
    ]


def test_a_product_is_one_term_of_the_rest():
    assert summation(f"{PRODUCT} >= sum_{{i=2}}^N P(X_i)") == [
        "0 >= P(X_k) for k = 2..N",
        "prod_{i=1}^N P(X_i) >= 0",
    ]


def test_a_partial_sum_of_entropies_may_be_infinite_only_where_the_claim_is_silent():
    tables = question("H(X_{1:N}) >= 0", "1 = sum_{i=2}^N P(X_i)")
    tables = tables.about(Equation(Fraction(1), replace(tables.claim.right, body=Fraction(1))))
    densities = with_setting(tables, continuous=frozenset(["X_"]))
    assert len(summed(tables, SHORT_UP, UP_TO_K, Budget())) == 2
    assert len(summed(densities, SHORT_UP, Fraction(0), Budget())) == 2
    with rejected("may be infinite"):
        summed(densities, SHORT_UP, UP_TO_K, Budget())


def test_terms_are_added_only_where_that_keeps_the_comparison():
    with rejected("cannot be added"):
        summed(question("H(X_{1:N}) != sum_{i=1}^N H(X_i)"), UP, Fraction(0), Budget())
    with rejected("may be undefined"):
        summed(question("1 = sum_{i=1}^N P(X_i)"), UP, chance("X_{1:i}", "W"), Budget())
    with rejected("there is no sum"):
        summed(question("H(X_{1:N}) = 0"), UP, Fraction(0), Budget())
    with rejected("no equation"):
        paired(question("prod_{i=1}^N P(X_i) <= prod_{i=1}^N P(X_i | W)"), UP, Budget())
    step, rest = summed(question("0 < sum_{i=1}^N H(X_i)"), UP, Fraction(0), Budget())
    assert (step.claim.claim.sign, rest.claim.sign) == ("<=", "<")


def test_only_a_comparison_of_sums_with_a_partial_sum_that_has_a_value_is_added_up():
    with rejected("cannot be added"):
        summation("P(X_1) ∝ sum_{i=2}^N P(X_i)")
    with rejected("may be undefined"):
        summation("1 = sum_{i=2}^N P(X_i)", partial=expression("1 + P(A | B)"))
