"""What a question and a counterexample must make of states, functions and the newer claims."""

from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import (
    BINARY,
    COIN,
    COPY,
    FAIR,
    NOISY,
    PAIR,
    TERNARY,
    ask,
    bayes,
    instance,
    parse_expression,
    prove,
    refute,
    rejected,
    table,
)

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import IllFormedError
from indep.kernel.core.language import (
    And,
    Applied,
    Equation,
    Information,
    Primed,
    Probability,
    Product,
    Proportional,
    Sum,
)
from indep.kernel.core.model import Factor
from indep.kernel.core.question import Question, Setting
from indep.kernel.wellformed import check_question

A, H, ONE = parse_expression("P(A)"), parse_expression("H(A)"), Fraction(1)


@pytest.mark.parametrize(
    ("node", "complaint"),
    [
        (Applied("g"), "cannot be written"),
        (Applied("f"), "cannot be written"),
        (Applied("f", (("A", None), ("B", None))), "cannot be written"),
        (Information((), ("A",)), "cannot be written"),
        (Information(("A", "A"), ("B",)), "cannot be written"),
        (Proportional(A, ONE, ("B",)), "cannot be written"),
        (Proportional(A, ONE, ("A", "A")), "cannot be written"),
        (And((Equation(A, A),)), "cannot be written"),
        (Probability((("A", Primed(0)),)), "too many primes"),
        (Probability((("A", Primed(100)),)), "too many primes"),
        (Probability((("A", "2"),)), "unknown state"),
        (Product((H, H)), "entropies may only"),
        (Product((A, H)), "entropies may only"),
        (Product((ONE,), (H,)), "entropies may only"),
        (Product((H,), (Fraction(0),)), "entropies may only"),
        (Sum(("A",), H), "entropies may only"),
        (Equation(H, A), "entropies may only"),
        (Proportional(H, H, ()), "entropies may only"),
    ],
)
def test_what_cannot_be_asked(node, complaint):
    claim = node if isinstance(node, Proportional | And | Equation) else Equation(node, ONE)
    setting = Setting(states={"A": BINARY}, functions={"f": ("A",)})
    with pytest.raises(IllFormedError, match=complaint):
        check_question(Question(claim, (), setting), Budget())


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        (Setting(states={"A": ()}), "missing or repeated"),
        (Setting(states={"A": ("0", "0")}), "missing or repeated"),
        (Setting(model=PAIR, states={"A": TERNARY}), "other states"),
        (Setting(functions={"f": ("A", "A")}), "twice"),
        (Setting(model=PAIR, functions={"f": ("Q",)}), "unknown variable"),
    ],
)
def test_what_cannot_be_declared(setting, complaint):
    with pytest.raises(IllFormedError, match=complaint):
        check_question(replace(ask("1 = 1"), setting=setting), Budget())


def with_functions(*factors, **functions):
    return replace(instance(*factors), functions=functions)


@pytest.mark.parametrize(
    ("declared", "values", "complaint"),
    [
        ("constant f", None, "not those that are declared"),
        ("function f(A)", table("B", 1, 1), "not those that are declared"),
        ("constant f", table("", 0), "has no value"),
        ("function f(A)", Factor(("A",)), "has no value"),
        ("function f(A)", COIN, "has no value"),
        ("constant f", table("", -1), "bad row"),
        ("function f(A)", table("A", 1, -1), "bad row"),
        ("function f(A)", table("A", 1, 1, 1, A=TERNARY), "bad row"),
        ("function f(A)", Factor(("A",), {("0", "0"): ONE}), "bad row"),
    ],
)
def test_the_functions_of_a_counterexample(declared, values, complaint):
    with rejected(complaint):
        refute("A _||_ B", with_functions(COPY, **({"f": values} if values else {})), declared)


def test_declared_states_hold_for_a_variable_that_a_counterexample_leaves_out():
    assert refute("P(C) = 1/2", instance(COPY), "states C: 3")
    with rejected("does not fail"):
        refute("P(C) = 1/3", instance(COPY), "states C: 3")


@pytest.mark.parametrize(
    ("claim", "values", "holds"),
    [
        ("P(A | B) ∝ f(A, B)", (2, 5, 1, 10), True),
        ("P(A, B) ∝ f(A, B)", (2, 5, 1, 10), False),
        ("P(A | B) ∝ f(A, B)", (2, 0, 1, 0), False),
        ("P(A | B) ∝ 0 - f(A, B)", (2, 1, 1, 2), False),
        ("P(A | B) ∝ 1 / f(A, B)", (1, 0, 2, 7), True),
        ("0 P(A) ∝ f(A, B)", (0, 0, 0, 0), True),
    ],
)
def test_a_proportion_has_one_positive_factor(claim, values, holds):
    witness = with_functions(NOISY, f=table("AB", *values))
    assert refute("not " * holds + claim, witness, "function f(A, B)")
    with rejected("does not fail"):
        refute("not " * (not holds) + claim, witness, "function f(A, B)")


def test_a_proportion_has_no_cell():
    with rejected("does not fail at one cell"):
        refute("P(A) ∝ 1", instance(FAIR), proof={"kind": "counterexample", "cells": [{"A": "0"}]})


def test_any_claim_is_computed_on_numbers_and_none_on_symbols():
    computed, numbers = {"kind": "polynomial"}, bayes(FAIR, COPY)
    assert prove("I(A; B) = 1 and P(A | B) <= 1", computed, model=numbers)
    with rejected("fails in the model's numbers"):
        prove("P(A | B) > 0", computed, model=numbers)
    with rejected("function has no values"):
        prove("K > 0", computed, "constant K", model=numbers)
    for claim in ("H(A) = H(A)", "P(A) >= 0", "P(A) ∝ P(A)"):
        with rejected("needs numbers"):
            prove(claim, computed, model=bayes(COIN))


def test_the_laws_of_probability_know_no_function():
    with rejected("know no function"):
        prove("K = K", {"kind": "equation", "divisors": [], "moves": []}, "constant K")


def test_a_lemma_names_only_declared_functions_and_states():
    def lemma(side):
        stated = {"kind": "equation", "left": side, "right": side}
        lemmas = [{"claim": stated, "proof": {"kind": "premise"}, "sees": None}]
        return {"kind": "lemmas", "lemmas": lemmas, "proof": {"kind": "premise"}}

    third = {"kind": "probability", "events": [["A", "2"]], "given": []}
    assert prove("1 = 1", lemma(third), "states A: 3")
    with rejected("unknown state"):
        prove("1 = 1", lemma(third), "binary A")
    with rejected("cannot be written"):
        prove("1 = 1", lemma({"kind": "applied", "name": "K", "arguments": []}))
