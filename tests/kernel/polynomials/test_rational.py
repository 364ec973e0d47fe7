import sys
from fractions import Fraction

import pytest
from kernel.building import (
    CHAIN,
    COIN,
    PAIR,
    TERNARY,
    P,
    Q,
    ask,
    bayes,
    enumerated,
    markov,
    parse_claim,
    parse_expression,
    prove,
    rejected,
    table,
)
from oracle import definitions

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Addition, Equation, Parameter
from indep.kernel.core.model import Model
from indep.kernel.polynomials.rational import Ring, SymbolicJoint, joint_for
from indep.kernel.signs.parametrizations import of_model
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.joint import Joint


def check(claim, model, **evidence):
    return prove(claim, {"kind": "polynomial", **evidence}, model=model)


def value_at(function, *point):
    numbers = [function.ring.lift(Fraction(v)).top.leading_coefficient() for v in point]
    return Fraction(str(function.top(*numbers) / function.bottom(*numbers)))


@pytest.fixture
def ring():
    return Ring(["p", "q"], Budget())


@pytest.mark.parametrize(
    "formula",
    [
        lambda p, q: p + q * Fraction(2, 3) - 1,
        lambda p, q: p / q + (3 + p) / q,
        lambda p, q: p / (2 * q + 1) - q / (p + 1),
        lambda p, q: 5 / (p - q) ** 2 * (p / q) ** -3,
        lambda p, q: (p * p - q * q) / (3 * p + 3 * q) + (p - p) ** 0 + (p - p) ** 1,
    ],
)
def test_functions_calculate_like_numbers(ring, formula):
    point = Fraction(2, 7), Fraction(5, 3)
    assert value_at(formula(*ring.generators.values()), *point) == formula(*point)


def test_functions_are_in_lowest_terms(ring):
    p, q = ring.generators.values()
    reduced = (p * p - q * q) / (3 * p + 3 * q)
    assert reduced.bottom.is_one()
    assert not reduced * 3 - p + q
    with pytest.raises(ZeroDivisionError):
        (p - p) ** -1


@pytest.mark.parametrize(
    ("degrees", "cancelled"),
    [((25, 4), True), ((100, 2), True), ((34, 3), False), ((101, 1), False)],
)
def test_a_quotient_whose_lowest_terms_are_long_is_left_alone(ring, degrees, cancelled):
    (p, q), (m, n) = ring.generators.values(), degrees
    quotient = (p**m - 1) * (q**n - 1) / ((p - 1) * (q - 1))
    assert quotient.bottom.is_one() == cancelled
    assert value_at(quotient, 2, 2) == (2**m - 1) * (2**n - 1)


def test_a_symbol_on_one_side_only_does_not_hinder_cancelling(ring):
    p, q = ring.generators.values()
    assert (p**200 * q / q).bottom.is_one()


def test_the_limit_on_degrees(ring):
    p, _ = ring.generators.values()
    highest = ((p**100) ** 100) ** 10
    for base in (highest, 1 / highest, p**11 + 1):
        with pytest.raises(LimitError, match="limit of 100,000 on the degree"):
            base ** (2 if base is highest else -9091)


def test_long_coefficients_are_paid_for(ring):
    ring.budget = Budget(work=1000)
    with pytest.raises(LimitError):
        (ring.generators["p"] * 2**10_000) ** 2


@pytest.mark.parametrize(
    "formula",
    [lambda big: big + big, lambda big: big * 2, lambda big: type(big)(big.ring, big.top, big.top)],
)
def test_arithmetic_is_paid_for(ring, formula):
    big = (sum(ring.generators.values()) + 1) ** 10
    ring.budget = Budget(work=30)
    with pytest.raises(LimitError):
        formula(big)


@pytest.mark.parametrize(
    ("model", "point", "numbers"),
    [
        (
            bayes(COIN, "AB", B=TERNARY),
            "1/3 1/2 1/5 1/7 2/7",
            [table("A", 1, 2), table("AB", "1/2", "1/5", "3/10", "1/7", "2/7", "4/7", B=TERNARY)],
        ),
        (
            markov(table("A", P, 2), "AB"),
            "3 5 7 11 13",
            [table("A", 3, 2), table("AB", 5, 7, 11, 13)],
        ),
    ],
)
def test_probabilities_agree_with_enumeration_at_a_point(model, point, numbers):
    joint, expected = SymbolicJoint(model, "AB", Budget()), enumerated(model.states, numbers)
    for names in definitions.subsets("AB"):
        for cell in expected.cells(names):
            computed = value_at(joint.probability(cell, {}), *point.split())
            assert computed == expected.probability(cell)


def test_symbols_are_used_only_if_the_claim_depends_on_some():
    model = bayes(table("A", "1/3", "2/3"), "AB")
    assert type(joint_for(model, parse_claim("P(A) = 1"), Budget())) is Joint
    assert type(joint_for(model, parse_claim("P(A) = P(B)"), Budget())) is SymbolicJoint


def test_the_limits_on_symbols(monkeypatch):
    with pytest.raises(LimitError, match="limit of 5,000 symbols"):
        check("A _||_ B", markov("ABCDEFGHIJKLM"))
    with pytest.raises(LimitError, match="table limit"):
        check("A _||_ B", markov("ABCDEFGHIJKLMNOPQRSTU"))
    monkeypatch.setattr("indep.kernel.polynomials.rational.MAX_SYMBOLS", 5)
    assert check("A _||_ C | B", CHAIN)
    monkeypatch.setattr("indep.kernel.core.budget.MAX_TABLE", 10)
    assert check("A _||_ C | B", CHAIN)


def test_polynomials_of_one_ring_are_not_kept_for_another():
    model, budget = markov("AB", "BC", "CD"), Budget()
    for joint in (SymbolicJoint(model, "A", budget) for _ in range(2)):
        assert joint.partition().ring is joint.ring


def test_what_masks_an_undefined_factor():
    model = bayes("A", table("B", 1, 0))

    def value(factor, everywhere):
        joint = SymbolicJoint(model, "AB", Budget())
        joint.everywhere = everywhere
        return evaluate(joint, parse_expression(f"{factor} P(A=0 | B=1)"), {}, {})

    factors = "P(B=1)", "P(A=0)", "P(B=0)"
    assert [value(factor, True) for factor in factors] == [0, 0, None]
    assert [value(factor, False) for factor in factors] == [0, None, None]


def test_a_number_less_a_function(ring):
    assert value_at(3 - ring.generators["p"], 5, 0) == -2


def test_a_division_by_zero_without_flint(monkeypatch):
    monkeypatch.setitem(sys.modules, "flint", None)
    p = Ring("p", Budget()).generators["p"]
    with pytest.raises(ZeroDivisionError):
        (p - p) ** -1


def test_a_symbol_of_a_claim_is_solved_for_with_its_row():
    model, r = bayes(table("A", P, Q), "B"), Fraction(1)
    for name, other in ("pq", "qp"):
        rest = Addition(((1, r), (-1, Parameter(other))))
        assert check(Equation(Parameter(name), rest), model)
    assert SymbolicJoint(model, [], Budget(), symbols=["q"]).ring.labels == ["p"]


def test_only_a_shifted_symbol_is_one_more_than_its_generator():
    model = markov(table("A", P, 1), symbols={"p": ("above_one",)})
    for shifted in (False, True):
        assert (
            value_at(SymbolicJoint(model, "A", Budget(), shifted).parameters["p"], 2) == 2 + shifted
        )


def test_a_variable_with_no_table_needs_states():
    with rejected("any number of states"):
        joint_for(Model("markov", {"A": None}, ()), parse_claim("P(A) = 1"), Budget())


def test_without_flint_a_dear_fraction_is_cancelled_only_on_demand(monkeypatch):
    monkeypatch.setitem(sys.modules, "flint", None)
    monkeypatch.setattr("indep.kernel.polynomials.fallback._WORK_TO_CANCEL", 0)
    claim = parse_claim("P(A=0 | B=0) >= 0")
    space = of_model(ask(claim, model=PAIR), [claim], Budget())
    for tested, cancelled in ((Ring("pq", Budget()), False), (space.ring, True)):
        p, q, *_ = tested.generators.values()
        assert (p * q / q).bottom.is_one() == cancelled
