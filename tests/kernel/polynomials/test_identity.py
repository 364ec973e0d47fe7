from fractions import Fraction

import pytest
from kernel.building import (
    CHAIN,
    COIN,
    FAIR,
    NOISY,
    PAIR,
    TERNARY,
    P,
    Q,
    bayes,
    judge,
    markov,
    one_minus,
    prove,
    rejected,
    table,
)


def check(claim, model, **evidence):
    return prove(claim, {"kind": "polynomial", **evidence}, model=model)


@pytest.mark.parametrize(
    ("claim", "model"),
    [
        ("A _||_ C | B", CHAIN),
        ("A _||_ C | B=1", markov("AB", "BC")),
        ("A _||_ B", bayes("A", "B", "ABC", C=None)),
        ("A _||_ B", markov(table("AB", 1, 2, 3, 6))),
        ("A _||_ B", markov(table("AB", 1, P, Q, ("*", P, Q)))),
        ("P(A=0) = 0.25", markov(table("A", 1, 3))),
        ("P(C | A, B) = P(C | B)", CHAIN),
        ("sum_B P(C | B) P(B | A) = P(C | A)", CHAIN),
        ("P(A | B=1) = 7", bayes("A", table("B", 1, 0))),
        ("P(B=1) P(A | B=1) = 0", bayes("A", table("B", 1, 0))),
    ],
)
def test_identities(claim, model):
    assert check(claim, model)


@pytest.mark.parametrize(
    ("claim", "model", "complaint"),
    [
        ("A _||_ B", None, "needs model"),
        ("A _||_ B or A _||_ C", CHAIN, "needs numbers"),
        ("A _||_ C", CHAIN, "different polynomials"),
        ("A _||_ B | C", bayes("A", "B", "ABC"), "different polynomials"),
        ("A _||_ B", markov(table("AB", 1, 2, 3, 7)), "different polynomials"),
        ("P(A) = P(B)", PAIR, "different polynomials"),
        ("P(A=0) + P(A=1) = 1", bayes("A", A=None), "any number of states"),
        ("P(A=0) = P(B=0)", markov(table("B", 1, 1), "A", A=None), "any number of states"),
        ("B _||_ C", bayes("A", "AB", "AC", A=None), "any number of states"),
        ("P(A=0) = 1", markov(table("A", P, ("*", Fraction(-1), P))), "all weights are zero"),
        # Where P(A) = 0 the left side is masked, and is 0.
        ("P(A) P(A | B=1) = 1", bayes("A", table("B", 1, 0)), "different polynomials"),
    ],
)
def test_what_is_no_identity(claim, model, complaint):
    with rejected(complaint):
        check(claim, model)


def test_tied_rows_sum_to_one_at_all_values():
    def network(*entries):
        return bayes("A", "C", table("ACB", *[P, one_minus(P)] * 3, *entries))

    assert check("A _||_ B", network(P, one_minus(P)))
    for last_row in ((P, P), (P, 0), (0, 0)):
        with rejected("does not sum to 1"):
            check("A _||_ B", network(*last_row))
    wide = table("ACB", *[P, one_minus(P)] * 6, A=TERNARY)
    assert check("A _||_ B", bayes("A", "C", wide, A=TERNARY))


def test_a_row_of_bare_symbols_sums_to_one_in_every_table():
    copied = bayes(table("A", P, Q), table("B", one_minus(Q), Q), table("C", P, one_minus(P)))
    assert check("P(B=0) = P(C=0)", copied)
    assert check("P(A=0) + P(A=1) = 1", copied)
    with rejected("different polynomials"):
        check("P(B=0) = P(C=1)", copied)
    weights = markov(table("A", P, Q), table("B", P, one_minus(P)))
    with rejected("different polynomials"):
        check("P(A=0) = P(B=0)", weights)


def test_a_dependence_is_not_read_from_symbols_that_a_row_ties():
    positive = dict.fromkeys("pq", ("positive",))
    both = ("*", Fraction(1, 2), ("+", P, Q))
    rows = table("AB", both, one_minus(both), "1/2", "1/2")
    model = bayes(table("A", "1/2", "1/2"), rows, table("C", P, Q), symbols=positive)
    assert check("A _||_ B", model)
    with rejected("may be zero"):
        check("not A _||_ B", model, cell={"A": "0", "B": "0"})


@pytest.mark.parametrize(
    ("inside", "complaint"),
    [
        ({"p": "1/3", "q": "1/3", "r": "1/3"}, "sum to 1 inside"),
        ({"p": "1/3", "q": "2/3"}, "no value"),
    ],
)
def test_the_point_inside_meets_the_rows_of_bare_symbols(inside, complaint):
    model = bayes(table("A", P, Q), "AB", table("C", P, ("symbol", "r")))
    claim = "P(A | B) P(B) = P(A, B)"
    assert check(claim, model, inside={"p": "1/3", "q": "2/3", "r": "2/3"})
    with rejected(complaint):
        check(claim, model, inside=inside)


def coupled(weight, **symbols):
    """The difference at any cell is the weight less 1, up to sign."""
    factor = table("AB", weight, 1, 1, 1)
    large = {E[1]: ("positive", "above_one")} if E[1] in factor.symbols else {}
    return markov(factor, symbols=large | symbols)


def above(entry):
    return ("+", Fraction(1), entry)


POSITIVE, E = ("positive",), ("symbol", "exp(w)")
CELL = {"A": "0", "B": "0"}


@pytest.mark.parametrize(
    "model",
    [
        coupled(2),
        coupled(above(P), p=POSITIVE),
        coupled(one_minus(P), p=POSITIVE),
        coupled(above(("+", ("*", Fraction(1, 2), E), ("*", Fraction(2), Q))), q=POSITIVE),
        coupled(E),
        coupled(("+", E, Q), q=POSITIVE),
        coupled(above(("+", P, Q, ("*", Fraction(-1), Q))), p=POSITIVE, q=()),
        markov("A", table("AB", 2, 1, 1, 1)),
    ],
)
def test_dependences(model):
    assert check("not A _||_ B", model, cell=CELL)


@pytest.mark.parametrize(
    "model",
    [
        coupled(1),
        coupled(P, p=POSITIVE),
        coupled(above(P), p=("nonnegative",)),
        coupled(above(("*", P, Q)), p=POSITIVE, q=()),
        coupled(("*", E, Q), q=POSITIVE),
        coupled(("*", Fraction(1, 2), E)),
        markov("A", "B"),
        markov("AB"),
        bayes("A", "AB"),
    ],
)
def test_differences_that_may_vanish(model):
    with rejected("may be zero"):
        check("not A _||_ B", model, cell=CELL)


def test_shifting_a_symbol_is_paid_for():
    power = ("^", ("^", P, 30), 30)
    plain = check("not A _||_ B", coupled(above(power), p=POSITIVE), cell=CELL)
    assert check("not A _||_ B", coupled(above(("^", ("^", E, 30), 30))), cell=CELL) > plain + 200


def test_a_free_conditional_table_may_hold_a_zero():
    model = bayes("C", table("A", "1/2", "1/2"), table("AB", 1, 0, 0, 1))
    assert check("not A _||_ B", model, cell=CELL)
    with rejected("may be zero"):
        check("not A _||_ B | C=0", model, cell=CELL)


# Below, `0 +` keeps a quotient one factor: the parser drops brackets round a product.
@pytest.mark.parametrize(
    "claim",
    [
        "P(A) (0 + P(A, B) / P(A)) = P(A, B)",
        "P(A) (0 + P(A, B) / 2 / P(A)) = P(A, B) / 2",
        "P(A) (0 + P(A) / P(A)) = P(A)",
        "P(A) (0 + P(A) P(A, B) / P(A) / P(B)) = P(A) P(A, B) / P(B)",
        "P(A) P(B) (0 + P(A, B) P(B) / P(A) / P(B)) = P(A, B) P(B)",
        "2 (0 + P(B) / P(A)) = 2 P(B) / P(A)",
        "P(A) P(B) / P(A) = P(B)",
    ],
)
def test_a_masked_factor_that_is_bounded(claim):
    assert check(claim, PAIR)


@pytest.mark.parametrize(
    "claim",
    [
        "P(A) (0 + P(B) / P(A)) = P(B)",
        "P(B) = 0 + P(A) (0 + 1 / P(A)) P(B)",
        "P(A) (P(B) + 1 / P(A)) = P(A) P(B) + 1",
        "P(A) (0 + P(A) / P(A) / P(A)) = 1",
        "P(A) (0 + 1 / 2 / P(A)) = 0.5",
        "P(B | A) (0 + P(B) / P(B | A)) = P(B)",
        "P(B | A) (0 + P(A, B) / P(B | A)) = P(A, B)",
        "P(A) (0 + P(A | B) / P(A)) = P(A | B)",
        "P(A, B) (0 + P(A) / P(A, B)) = P(A)",
        "(1 - P(A)) (0 + P(A) / (1 - P(A))) = P(A)",
    ],
)
def test_a_masked_factor_not_seen_to_be_bounded(claim):
    with rejected("hide a division by zero"):
        check(claim, PAIR)


def test_tied_entries_need_a_point_inside_their_range():
    claim, model = "P(A) P(B | A) = P(A, B)", bayes(COIN, "AB")
    assert check(claim, model, inside={"p": "1/2"})
    assert check(claim, markov(table("A", P, 1), "AB"), inside={"p": "2"})
    with rejected("no value inside"):
        check(claim, model)
    for value in ("0", "1", "2"):
        with rejected("not positive inside"):
            check(claim, model, inside={"p": value})


@pytest.mark.parametrize("entry", [("^", P, 2), ("^", P, -1), ("*", P, Q)])
def test_tied_entries_must_be_affine_only_if_a_factor_may_be_masked(entry):
    model = markov(table("A", entry, P), "B")
    assert check("P(A) (0 + 2 P(B)) = 2 P(A, B)", model)
    assert check("P(A) (0 + P(B) / 2) = P(A, B) / 2", model)
    with rejected("hide a division by zero"):
        check("P(A) (0 + 1 / 0) = 0", model)
    for claim in ("P(A) P(B | A) = P(A, B)", "P(A) (P(B) + P(B | A)) = 0"):
        with rejected("not affine"):
            check(claim, model, inside={"p": "1", "q": "1"})


def shown(claim, model, **evidence):
    return judge(
        claim, "proved", {"kind": "polynomial", **evidence}, model=model
    ).derivation.details


def test_it_shows_how_many_symbols_and_cells_there_were():
    numbers = bayes(FAIR, NOISY)
    assert shown("A _||_ C | B", CHAIN) == (5, 8, None)
    assert shown("P(A) = 1/2", numbers) == (0, 2, None)
    assert shown("H(A) = 1", numbers) == shown("P(A) < 1", numbers) == (0, 1, None)
    assert shown("not A _||_ B", coupled(above(P), p=POSITIVE), cell=CELL) == (1, 1, None)
    symbols, cells, sides = shown("not A _||_ B", numbers, cell=CELL)
    assert (symbols, cells, sides.left / sides.right) == (0, 1, 4 / 3)


def test_entropies_need_numbers():
    with rejected("this claim needs numbers"):
        check("H(A) = H(A)", PAIR)


def test_each_solved_symbol_has_its_value_inside():
    model = bayes(table("A", P, Q), "AB", table("C", ("symbol", "r"), ("symbol", "s")))
    with rejected("sum to 1 inside"):
        check("P(A | B) P(B) = P(A, B)", model, inside=dict.fromkeys("pqr", "1/2") | {"s": "1"})


def test_an_entry_inside_is_not_slightly_negative():
    with rejected("not positive inside"):
        check("P(A) P(B | A) = P(A, B)", bayes(COIN, "AB"), inside={"p": "-1/2"})


def test_a_symbol_of_a_table_that_is_summed_out_needs_no_value_inside():
    model = bayes(COIN, "AB", table("C", Q, one_minus(Q)))
    assert check("P(A) P(B | A) = P(A, B)", model, inside={"p": "1/2"})
