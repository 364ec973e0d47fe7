"""Textbook exercises, and formulas retyped from public lecture notes."""

import json
from pathlib import Path

import pytest

from indep import InputError, check_proof, implies, verify

CASES = Path(__file__).parents[1] / "cases"
EXERCISES = json.loads((CASES / "notation.json").read_text(encoding="utf-8"))
FORMULAS = json.loads((CASES / "lecture_formulas.json").read_text(encoding="utf-8"))

# By their place in the file: formulas that get no verdict as they stand, and the fix that is named.
REFUSED = {
    8: "give one of them another name",  # Z is both a constant and a function
}


@pytest.mark.parametrize("case", EXERCISES, ids=lambda case: case["id"])
def test_an_exercise(case):
    report = check_proof(case["proof"])
    statuses = [step.status for step in report.steps]
    assert report.status == case["expect"]
    assert next((s.line for s in report.steps if s.status != "proved"), None) == case["bad_line"]
    assert "unknown" not in statuses
    again = verify(json.loads(json.dumps(report.to_dict())))
    assert [step.status for step in again.steps] == statuses


@pytest.mark.parametrize("number", [n for n in range(len(FORMULAS)) if n not in REFUSED])
def test_a_formula_from_lecture_notes(number):
    case = FORMULAS[number]
    verdict = implies(case["premises"], case["claim"])
    assert verdict.status == case["expect"]
    assert verify(json.loads(json.dumps(verdict.to_dict()))).status == case["expect"]


@pytest.mark.parametrize(("number", "fix"), REFUSED.items())
def test_a_formula_that_is_not_read_is_refused_with_the_fix(number, fix):
    with pytest.raises(InputError, match=fix):
        implies(FORMULAS[number]["premises"], FORMULAS[number]["claim"])


@pytest.mark.parametrize(
    ("premises", "claim", "cause"),
    [
        ([], "P(X=x) = P(Y=x)", "any state of X, and cannot be one of Y"),
        ([], r"P(C=1 | x) \propto P(x | C=1)", "the factor could be anything"),
        (["event A, B"], "P(A | B) ∝ P(B | A)", "the factor could be anything"),
        ([], r"P(A) = P(A) \quad P(B)", "after this break"),
        ([], r"P(A, B) = P(A | B) P(B) \qquad (2)", "equation's number"),
        ([], "P(A, B) = P(A | B) P(B)    (8.28)", "equation's number"),
        (["S' _||_ A | S"], "P(s' | s, a) = P(s' | s)", "could be a state of S'"),
    ],
)
def test_what_could_be_misread_is_refused(premises, claim, cause):
    with pytest.raises(InputError, match=cause):
        implies(premises, claim)


def test_sums_in_premises_and_divisors():
    adjusted = "sum_Z P(Y | X, Z) P(Z)"
    assert implies([f"P(Y | X) = {adjusted}"], f"P(X, Y) = P(X) {adjusted}")
    assert not implies([f"P(Y | X) = {adjusted}"], f"P(X, Y) = P(Y) {adjusted}")
    sums = ["let S = sum_B P(A, B) P(B)", "let T = sum_C P(A, C) P(C)"]
    assert implies(sums, "P(A) / S + P(A) / T = P(A) (S + T) / (S T)")


def test_a_premise_that_hides_an_independence_is_met_by_a_counterexample():
    joint = "P({0}) P({1} | {0}) P(Z | {0})"
    posterior = "P({0} | {1}, Z) = " + joint + " / (sum_{0} " + joint + ")"
    verdict = implies([posterior.format("X", "Y")], posterior.format("Y", "X"), positive=True)
    assert verdict.status == "refuted"
