from fractions import Fraction

import pytest
from kernel.building import atom, atoms, parse_expression, rejected

from indep.kernel.calculus.terms import Expander, Piece, Term, exponents
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError


def expand(text, simplify=list, work=10**6, **values):
    return Expander(simplify, Budget(work=work)).terms(
        parse_expression(text), {(n, None): v for n, v in values.items()}
    )


def term(coefficient, *pieces, bound=""):
    """Each piece is written needs/top/up/down."""
    return Term(Fraction(coefficient), atom(bound), tuple(Piece(*atoms(p)) for p in pieces))


A, B, A_GIVEN_B = "/A/A/", "/B/B/", "B/A B/A B/B"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0", []),
        ("0 * P(A | B)", []),
        ("3 P(A | B) P(B) / 4", [term("3/4", A_GIVEN_B, B)]),
        ("P(A) - (2 - P(B))", [term(1, A), term(-2), term(1, B)]),
        ("1 / (2 P(A | B))", [term("1/2", "A B/A B/B/A B")]),
        ("(P(A) + 2) P(A | B)", [term(1, A, A_GIVEN_B), term(2, A_GIVEN_B)]),
        ("(P(A) / 2 + 2) P(A | B)", [term("1/2", A, A_GIVEN_B), term(2, A_GIVEN_B)]),
        ("sum_A P(A, A=1, B)", [term(1, "/A#0 A=1 B/A#0 A=1 B/", bound="A#0")]),
        ("sum_A sum_A P(A)", [term(1, "/A#1/A#1/", bound="A#0 A#1")]),
        ("(sum_A P(A)) sum_A P(A)", [term(1, "/A#0/A#0/", "/A#1/A#1/", bound="A#0 A#1")]),
    ],
)
def test_multiplying_out(text, expected):
    assert expand(text) == expected


def test_free_variables_take_the_given_values():
    assert expand("P(A, B=0 | C)", A="1", B="1") == [term(1, "C/A=1 B=0 C/A=1 B=0 C/C")]


def test_a_difference_may_mask_its_neighbours_but_not_itself():
    first, second = expand("(P(A | B) - 1) P(A | C)")
    assert first == term(1, A_GIVEN_B, "/A C/A C/C")
    assert second == term(-1, "/A C/A C/C")
    assert expand("(P(A | B) - 0.5) P(A | C)")[0] == first


@pytest.mark.parametrize("text", ["1 / 0", "1 / (P(A) + P(B))", "1 / (sum_A P(A, B))"])
def test_a_divisor_must_come_to_one_product(text):
    with rejected("not one product"):
        expand(text)
    assert expand(text, lambda terms: [term(0, A), term(2, B)]) == [term("1/2", "B/B//B")]


def test_a_plain_divisor_is_not_simplified():
    assert expand("1 / P(B)", simplify=None) == [term(1, "B/B//B")]


def test_exponents_leave_out_what_cancels_and_the_sure_event():
    top, bottom = term(1, A_GIVEN_B, B, A, A), term(1, "/C/C/")
    assert exponents(top.pieces, bottom.pieces) == {atom("A B"): 1, atom("A"): 2, atom("C"): -1}


def test_a_product_of_sums_is_paid_for_before_it_is_multiplied_out():
    with pytest.raises(LimitError):
        expand("(P(A) + P(B))" * 10, work=1000)


def test_long_numbers_are_paid_for():
    with pytest.raises(LimitError):
        expand("1e9999 * 2", work=1000)
