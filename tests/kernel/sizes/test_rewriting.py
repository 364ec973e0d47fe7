"""Values for letters, ranges written out, and variables for names."""

from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import rejected
from kernel.goals import printed, question
from kernel.sizes.indices import ONE, TWO, N, T, chance

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    And,
    Each,
    Equation,
    Independence,
    Indexed,
    Numeric,
    Parameter,
    Product,
    Proportional,
)
from indep.kernel.core.question import Setting
from indep.kernel.core.sizes import Index, Sizes, Span
from indep.kernel.sizes.order import order_of
from indep.kernel.sizes.rewriting import (
    TRUE,
    continuous_among,
    has_range,
    length_of,
    names_in,
    plus,
    renamed,
    substituted,
    times,
    unrolled,
)
from indep.kernel.sizes.written_out import OneSize, written_out

SIZES = Sizes(("N",), {"X_": (ONE, N)})
A, B, HALF = chance("A"), chance("B"), Fraction(1, 2)


def at(size, claim):
    return printed(written_out(question(claim), {"N": size}, None, Budget()).claim)


def test_products_merge_and_sums_lose_their_zeros():
    ratio = Product((A,), (B,))
    assert times([Fraction(1), ratio, HALF], [A]) == Product((A, HALF), (B, A))
    assert (times([]), times([A]), times([], [A])) == (1, A, Product((Fraction(1),), (A,)))
    assert (plus([]), plus([(-1, Fraction(0)), (1, A)])) == (0, A)
    assert plus([(-1, A)]) == Addition(((-1, A),))
    assert plus([(1, A), (1, Fraction(1))]) == Addition(((1, A), (1, Fraction(1))))


@pytest.mark.parametrize(
    ("claim", "at_one", "at_three"),
    [
        (
            "prod_{i=2}^N P(X_i) / P(A) = sum_{i=2}^N P(X_i)",
            "1 = 0",
            "P(X_2) P(X_3) / P(A) / P(A) = P(X_2) + P(X_3)",
        ),
        (
            "P(X_{2:N}) = P(X_{2:N} | A) / P(A | X_{2:N})",
            "1 = P(A | A) / P(A)",
            "P(X_2, X_3) = P(X_2, X_3 | A) / P(A | X_2, X_3)",
        ),
        (
            "I(A; X_{2:N}) < I(X_{2:N}; A) + H(A | X_{2:N})",
            "0 < 0 + H(A)",
            "I(A; X_2, X_3) < I(X_2, X_3; A) + H(A | X_2, X_3)",
        ),
        ("X_1, A _||_ X_{2:N}, B | X_N", "A _||_ B | X_1", "X_1, A _||_ X_2, B | X_3"),
        (
            "A _||_ B and X_t _||_ A for t = 2..N",
            "{} _||_ {}",
            "A _||_ B and X_2 _||_ A and A _||_ B and X_3 _||_ A",
        ),
        (
            "A _||_ B or not X_{1:N} _||_ A",
            "A _||_ B or not X_1 _||_ A",
            "A _||_ B or not X_1, X_2, X_3 _||_ A",
        ),
        ("log(P(X_{1:N})) = E[A]", "log(P(X_1)) = E[A]", "log(P(X_1, X_2, X_3)) = E[A]"),
        (
            "P(A) sum_{X_{2:N}} P(X_{1:N}) P(B) = 1",
            "P(A) P(X_1) P(B) = 1",
            "P(A) sum_{X_2, X_3} P(X_1, X_2, X_3) P(B) = 1",
        ),
        (
            "P(A) sum_{X_{2:N}} (P(X_{1:N}) / P(B)) = 1",
            "P(A) (P(X_1) / P(B) + 0) = 1",
            "P(A) sum_{X_2, X_3} P(X_1, X_2, X_3) / P(B) = 1",
        ),
        (
            "P(A) sum_{X_{2:N}} P(X_{1:N}) log(2) = 1",
            "P(A) (P(X_1) log(2) + 0) = 1",
            "P(A) sum_{X_2, X_3} P(X_1, X_2, X_3) log(2) = 1",
        ),
        ("sum_{X_{2:N}} P(X_{1:N}) = 1", "P(X_1) = 1", "sum_{X_2, X_3} P(X_1, X_2, X_3) = 1"),
    ],
)
def test_a_claim_is_written_out_at_each_size(claim, at_one, at_three):
    assert (at(1, claim), at(3, claim)) == (at_one, at_three)


def test_conjunctions_merge_and_lose_what_says_nothing():
    first, second = Independence(("A",), ("B",)), Independence(("A",), ("C",))
    empty = Independence(("A",), ()), Independence((), ("A",))
    nested = And((And((first, second)), *empty, first))
    assert substituted(nested, {}, SIZES) == And((first, second, first))
    assert substituted(And((*empty, first)), {}, SIZES) == first
    assert substituted(And(empty), {}, SIZES) == TRUE


def test_a_proportion_is_free_of_the_members_that_its_sides_have():
    claim = Proportional(chance("X_1 A"), B, ("X_{1:N}",))
    assert set(names_in(claim)) == {"X_1", "A", "B", "X_{1:N}"}
    size = OneSize(SIZES, {"N": 2}, None, Budget())
    assert size.claim(claim) == replace(claim, names=("X_1",))


def test_a_value_reaches_the_ends_of_a_range_and_never_its_counter():
    def each(last, name):
        product = Indexed("product", Span("s", ONE, last), chance(f"X_s {name}"))
        return Each(Span("t", ONE, last), Equation(product, chance(f"X_t {name}")))

    values = {"N": TWO, "t": ONE, "s": ONE}
    assert substituted(each(N, "X_N"), values, SIZES) == each(TWO, "X_2")
    for captured in (T, Index("s")):
        with rejected("a range that it counts"):
            substituted(each(N, "X_N"), {"N": captured, "u": ONE}, SIZES)
    from_two = Each(Span("", TWO, N), TRUE)
    assert substituted(from_two, values, SIZES).span == Span("", TWO, TWO)


@pytest.mark.parametrize(
    ("span", "length"),
    [
        (Span("i", N, N.plus(2)), 3),
        (Span("i", N, N), 1),
        (Span("i", N.plus(1), ONE), 0),
        (Span("i", TWO, N), None),
        (Span("", ONE, N), 1),
        (Span("", TWO, N), None),
        (Span("", TWO, ONE), 0),
    ],
)
def test_a_span_has_a_length_if_that_is_the_same_at_each_size(span, length):
    assert length_of(span, order_of(SIZES)) == length


def test_a_range_of_no_fixed_length_stays_with_the_values_of_those_round_it():
    claim = question("prod_{i=1}^t P(X_i) = 1 for t = N-1..N").claim
    assert has_range(claim.claim) and has_range(replace(claim, claim=TRUE)) and not has_range(TRUE)
    assert (
        printed(unrolled(claim, order_of(SIZES), SIZES, Budget()))
        == "prod_{i=1}^{N-1} P(X_i) = 1 and prod_{i=1}^N P(X_i) = 1"
    )
    first = Equation(chance("X_1"), A)
    assert unrolled(Each(Span("", ONE, N), first), order_of(SIZES), SIZES, Budget()) == first


def test_names_are_changed_inside_a_range_too():
    claim = Each(Span("i", ONE, N), Equation(Indexed("sum", Span("j", ONE, N), A), A))
    assert renamed(claim, lambda _: ["B"]).claim == Equation(replace(claim.claim.left, body=B), B)


@pytest.mark.parametrize(
    ("claim", "complaint"),
    [
        (Independence(("X_{1:N}",), ("X_1",)), "both sides"),
        (Equation(Numeric("X_{1:N}"), A), "cannot stand as a number"),
        (Equation(Parameter("p"), A), "cannot be said of every size"),
    ],
)
def test_what_has_no_meaning_at_a_size_is_refused(claim, complaint):
    with rejected(complaint):
        OneSize(SIZES, {"N": 2}, None, Budget()).claim(claim)


def test_the_members_of_a_continuous_family_are_continuous():
    setting = Setting(sizes=SIZES, continuous=frozenset(["X_", "W"]))
    assert continuous_among(["X_1", "V"], setting) == {"X_1", "W"}
    assert continuous_among(["X_1"], replace(setting, sizes=None)) == {"X_", "W"}
