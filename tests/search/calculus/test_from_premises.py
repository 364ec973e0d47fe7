"""Equations under premises alone, for any number of states."""

import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import definitions

from indep import BayesNet, implies, strategies, verify

CROSSED = ["X _||_ Y | Z", "X _||_ Z | Y"]

TRUE = [
    ([], "P(A | B) = P(A, B) / P(B)"),
    ([], "P(A, B, C) = P(A) P(B | A) P(C | A, B)"),
    ([], "P(A | B) = P(B | A) P(A) / P(B)"),
    ([], "P(A | B) = P(B | A) P(A) / sum_A P(B | A) P(A)"),
    ([], "P(A) = sum_{B, C} P(A | B, C) P(B, C)"),
    ([], "sum_X P(X | Y) = 1"),
    ([], "sum_B P(A) P(B | C) P(D | B) = P(A) sum_B P(D | B) P(B | C)"),
    ([], "sum_X sum_Y P(X | Y) P(Y | X) = sum_Y sum_X P(Y | X) P(X | Y)"),
    ([], "P(A) P(B | C) / P(A) = P(B | C)"),
    ([], "P(A) (1 - P(B | A)) = P(A) - P(A, B)"),
    ([], "P(X) = P(X) sum_X P(X)"),
    ([], "P(A) P(B | C) / (sum_B P(A) P(B | C) P(D | B)) = P(B | C) / sum_B P(B | C) P(D | B)"),
    (["X _||_ Y | Z"], "P(X | Y) = sum_Z P(X | Z) P(Z | Y)"),
    (["X _||_ Y | Z"], "sum_Z P(X | Y, Z) P(Z) = P(X)"),
    (["X _||_ Y | Z"], "P(X=a | Y=b, Z) = P(X=a | Y=c, Z)"),
    (["X _||_ Y | Z=1"], "P(X | Y, Z=1) = P(X | Z=1)"),
    (["X _||_ Y | Z", "X _||_ Z"], "P(X, Y) = P(X) P(Y)"),
    (["A _||_ B | C", "A _||_ C | D", "A _||_ D | B"], "P(A, C | B) = P(A | B) P(C | B)"),
    (["P(X, Y, Z) = P(X) P(Y) P(Z | X, Y)"], "X _||_ Y"),
    (["P(X, Y, W, Z) = P(X) P(Y) P(W) P(Z | X, Y, W)"], "X _||_ Y | W"),
    (["P(A, B, C, D) = P(A) P(B) P(C | A, B) P(D | C)"], "A _||_ B"),
    (["P(A, B, C, D) = P(A, B) P(B, C) P(C, D) / (P(B) P(C))"], "A _||_ D | C"),
    (["P(X, Y, Z) P(Z) = P(X, Z) P(Y, Z)"], "X _||_ Y | Z"),
    (["P(X | Z) = P(X | Y, Z)"], "Y _||_ X | Z"),
    (["P(X | Y, Z=1) = P(X | Z=1)"], "X _||_ Y | Z=1"),
    (["P(X, Y) = sum_Z P(X, Z) P(Y)"], "X _||_ Y"),
    (["P(A, B, C) = P(A) P(B | A) P(C | B)"], "P(A, B, C) = P(C) P(B | C) P(A | B)"),
    (["P(X, Y) = sum_Z P(X | Z) P(Y, Z)"], "P(X | Y) = sum_Z P(X | Z) P(Z | Y)"),
    (["P(X, Y) - P(X) P(Y) = 0"], "X _||_ Y"),
    (["P(X) (1 - P(Y)) = P(X) - P(X, Y)"], "X _||_ Y"),
    (["P(X | Y) = P(X | Z)"], "X _||_ Y"),
    (["P(X | Y) = P(X | Z)"], "P(X | Y) = P(X)"),
    (["X _||_ Y", "not X _||_ Y"], "P(A) = 2"),
    (["P(A=1) = 0.5"], "P(A=1) P(B) = P(B) / 2"),
]

FALSE = [
    ([], "P(A | B) = P(B | A)"),
    ([], "sum_Y P(X | Y) = 1"),
    ([], "sum_X P(Y) = P(Y)"),
    ([], "P(X=0) + P(X=1) = 1"),
    ([], "P(A | B) = sum_C P(A | B, C) P(C)"),
    (["X _||_ Y", "X _||_ Z"], "P(X | Y, Z) = P(X)"),
    (["X _||_ Y | Z=1"], "P(X | Y, Z) = P(X | Z)"),
    (["P(X, Y, Z) = P(X) P(Y) P(Z | X, Y)"], "X _||_ Y | Z"),
    (["P(D=1) = 0.01", "P(T=1 | D=1) = 0.9", "P(T=1 | D=0) = 0.05"], "P(D=1 | T=1) = 0.9"),
    (["P(X | Y=0) = P(X | Y=1)"], "X _||_ Y"),
]

# Each holds without zeros, and so is what a careless argument would prove.
ZERO_TRAPS = [
    (CROSSED, "P(X | Y) = P(X | Z)"),
    (CROSSED, "P(X, Y) P(Z) = P(X, Z) P(Y)"),
    (CROSSED, "P(X | Y) = P(X)"),
    # Cancelling a factor that may be zero.
    (["P(X | Y) P(Y, Z=1) = P(X) P(Y, Z=1)"], "P(X | Y) = P(X)"),
    (["P(X | Y) P(Y, Z) = P(X | Z) P(Y, Z)"], "P(X | Y) = P(X | Z)"),
    # Summing over states at which a conditional is undefined.
    ([], "P(X) (P(X | Y) + 1) (1 / P(X) + 1) = (P(X | Y) + 1) (1 + P(X))"),
    (["P(X | Y, Z) = P(X | Z)", "P(X | Y, Z) = P(X | Y)"], "sum_Z P(X | Z) P(Z) = P(X | Y)"),
    ([], "P(Z) sum_X P(X, Z) / (P(Z) P(Z)) = 1"),
]


def rechecked(premises, claim, **options):
    """The status, once the JSON is verified and any counterexample is recomputed."""
    verdict = implies(premises, claim, **options)
    saved = json.loads(json.dumps(verdict.to_dict()))
    assert verify(saved).status == verdict.status
    assert str(verdict).startswith(verdict.status)
    if verdict.status == "refuted":
        joint = definitions.counterexample(saved)
        assert all(map(joint.holds, premises)) and not joint.holds(claim)
    return verdict.status


@pytest.mark.parametrize(("premises", "claim"), TRUE)
def test_true_equations_are_proved(premises, claim):
    assert rechecked(premises, claim) == "proved"


@pytest.mark.parametrize(("premises", "claim"), FALSE + ZERO_TRAPS)
def test_false_equations_are_refuted(premises, claim):
    assert rechecked(premises, claim) == "refuted"


@pytest.mark.parametrize(("premises", "claim"), ZERO_TRAPS)
def test_the_zero_traps_are_proved_without_zeros(premises, claim):
    assert rechecked(premises, claim, positive=True) == "proved"


@settings(max_examples=80)
@given(st.data())
def test_what_follows_from_a_distributions_independences_holds_in_it(data):
    table = data.draw(strategies.distributions(min_variables=3, max_variables=4))
    joint = definitions.joint(table.check("A _||_ B").to_dict()["model"])
    premises = [str(statement) for statement in table.independencies()]
    claim = data.draw(strategies.equations(table))
    if rechecked(premises, claim, timeout=5) == "proved":
        assert joint.holds(claim)


def test_the_verma_constraint_holds_for_any_number_of_hidden_states():
    claim = "sum_B P(B | A=0) P(D | A=0, B, C) = sum_B P(B | A=1) P(D | A=1, B, C)"
    net = BayesNet("A -> B -> C -> D; B <-> D")
    assert net.minimum_separator("A", "D") is None
    assert verify(net.check(claim).to_dict()).status == "proved"
    assert BayesNet("A -> B -> C -> D; B <-> D; A -> D").check(claim).status == "refuted"
    fixed = BayesNet("A -> B -> C -> D; B <- U -> D", hidden=["U"], states={"U": 3})
    assert fixed.check(claim, method="polynomial").status == "proved"


def test_a_long_factorization_other_than_the_networks_own():
    names = [f"X{index}" for index in range(60)]
    net = BayesNet(" -> ".join(names))
    backwards = " ".join(f"P({a} | {b})" for a, b in pairwise(names))
    claim = f"P({', '.join(names)}) = P(X59) {backwards}"
    assert net.check(claim, method="factor").status == "proved"
    wrong = net.check(claim.replace("P(X7 | X8)", "P(X7 | X9)")).to_dict()
    assert wrong["status"] == "refuted" and len(wrong["counterexample"]["factors"]) == 2
