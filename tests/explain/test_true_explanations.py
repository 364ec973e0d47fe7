"""What is said of a proof holds of the model that was asked about, with its numbers and symbols."""

import pytest
import sympy

from indep import BayesNet, implies
from indep.api import data_of
from indep.explain.overview import overview
from indep.render.blocks import as_text

TABLES = {"A": [0.5, 0.5], "B": {"A=0": [0.9, 0.1], "A=1": [0.4, 0.6]}}
Q = sympy.Symbol("q", positive=True)
TIED = {"A": [0.5, 0.5], "B": {"A=0": [Q, 1 - Q], "A=1": [1 - Q, Q]}}


def words(verdict):
    assert verdict.status == "proved"
    return " ".join(str(verdict).split())


@pytest.mark.parametrize("graph", ["A -> B", "A -> B -> C"], ids=["numbers", "a free table"])
@pytest.mark.parametrize(
    ("claim", "value"),
    [
        ("P(A=1 | B=1) > 0.5", "P(A=1 | B=1) = 6/7"),
        ("0.5 != P(A=1 | B=1)", "P(A=1 | B=1) = 6/7"),
        ("P(A=1 | B=1) ≈ 0.86", "P(A=1 | B=1) = 6/7"),
        ("not P(A=1 | B=1) < 0.5", "P(A=1 | B=1) = 6/7"),
        ("P(A=1 | B=1) > 0.5 or P(A=1) > 0.9", "P(A=1 | B=1) = 6/7"),
        ("P(B=1 | A=1) > P(B=1)", "P(B=1) = 0.35"),
        ("P(B | A) > 0", "P(B | A) = 0.4 at B=0, A=1"),
        ("H(A) >= H(B)", "H(B) ~ 0.934"),
    ],
)
def test_a_claim_about_numbers_shows_its_value_once(graph, claim, value):
    text = words(BayesNet(graph).with_cpts(TABLES).check(claim))
    assert text.count(value) == 1 and "whatever" not in text


def test_tied_entries_are_not_said_to_be_free():
    net = BayesNet("A -> B").with_cpts(TIED)
    text = words(net.check("P(B=0) > 0.4"))
    assert "P(B=0) = 0.5 by additivity, with the model's tables > 0.4" in text
    assert "each symbol is in its range" in words(net.check("P(B=0 | A=0) > 0"))


def test_a_law_that_needs_no_table_cites_none():
    text = words(BayesNet("A -> B").check("P(A=0) + P(A=1) >= 1"))
    assert text.endswith("The two sides are equal by the complement rule.")


def test_a_premise_that_cannot_hold_is_named_as_the_cause():
    text = words(implies(["binary A", "P(A=0) + P(A=1) = 2"], "P(A=0) > 0.5"))
    assert "P(A=0) + P(A=1) = 2 cannot hold" in text and "whatever" not in text


def test_a_proof_that_needs_no_zeros_says_so():
    assert "every outcome has a positive" in words(implies(["positive"], "P(A=0) > 0"))


def test_an_overview_says_what_is_of_the_graph_alone():
    idle = BayesNet("A -> B").with_cpts({"B": {"A=0": [Q, 1 - Q], "A=1": [Q, 1 - Q]}})
    assert idle.check("A _||_ B").status == "proved"
    text = as_text(overview(data_of(idle), idle.parameter_count(), "all", [], False))
    assert "Its graph implies no independences" in text and "untied it has 3 free" in text
