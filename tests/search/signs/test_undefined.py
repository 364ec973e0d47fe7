"""Where a comparison has no value, it is neither true nor false."""

from fractions import Fraction
from itertools import product
from operator import eq, ge, gt, le, lt, ne
from random import Random

import pytest

from indep import (
    BayesNet,
    Distribution,
    InputError,
    check_proof,
    construct,
    grade,
    implies,
    verify,
)

EVENTS = "event A, B, C"
B_NEVER = Distribution(["A", "B"], {(0, 0): 1, (1, 0): 2, (0, 1): 0})


@pytest.mark.parametrize(
    ("premises", "claim", "status"),
    [
        ([], "P(A | B) > P(A) => P(B | A) > P(B)", "proved"),
        ([], "P(A | B) > P(A) <=> P(B | A) > P(B)", "proved"),
        ([], "P(A | B) = P(A) <=> A _||_ B", "proved"),
        ([], "P(A | B) > P(A) => P(C | B) > P(C)", "refuted"),
        ([], "not P(A | B) = 2", "proved"),
        ([], "not P(A | B) ≈ 0.9", "refuted"),
        ([], "P(A | B) ≈ 0.9 => P(A) > 0", "proved"),
        ([], "P(A | B ∪ C) = 1 => P(A) > 0", "proved"),
        (["P(A | B) = 0.9"], "P(A) > 0", "proved"),
        (["P(A | B) != P(A)"], "not A _||_ B", "proved"),
        (["P(A) / P(B) = 2"], "P(A) > 0", "proved"),
        (["P(B) = 0 or P(A | B) = 0.9"], "P(A) > 0", "refuted"),
        (["P(B) = 0", "P(B) = 1"], "P(A | B) = 7", "proved"),
        (["binary X, Y", "Cov(X, Y) / Var(X) = 1"], "not X _||_ Y", "proved"),
        (["binary X", "Var(X | B) > 0"], "P(B) > 0", "proved"),
        (["P(X | Y=1) ∝ P(X)"], "P(Y=1) > 0", "proved"),
    ],
)
def test_what_is_supposed_true_has_a_value(premises, claim, status):
    verdict = implies([EVENTS, *premises], claim)
    assert verdict.status == verify(verdict.to_dict()).status == status
    assert implies(verdict.premises, verdict.claim).status == status


def test_so_it_is_on_a_model():
    assert BayesNet("B -> A").check("P(B=1) > 0", assume=["P(A=1 | B=1) = 0.5"])


def test_premises_that_only_an_impossible_condition_meets_are_contradictory():
    verdict = implies([EVENTS, "P(A | B) = 0.9", "P(A | B) = 0.8"], "P(B) = 0")
    assert "contradict" in verdict.notes[0]


def test_an_impossible_condition_leaves_no_value_open():
    verdict = implies([EVENTS, "P(A | B) = 1", "P(A | ¬B) = 1", "P(C | B) = 1"], "P(C | A, B) = 0")
    assert "fix the value" in str(verdict)


@pytest.mark.parametrize(
    ("premises", "claim"),
    [
        ([], "1/0 = 2"),
        ([], "1/0 != 2"),
        ([], "not 1/0 = 2"),
        ([], "P(B) = 0 => P(A | B) = 7"),
        (["P(B) = 1"], "P(A | ¬B) = 7"),
        (["binary X, Y", "Var(X) = 0"], "Cov(X, Y) / Var(X) = 7"),
        (["states X: 3", "P(X=0) > 0"], "E[1/X] = 100"),
        (["1/0 = 2"], "A _||_ B"),
    ],
)
def test_what_the_premises_leave_with_no_value_is_refused(premises, claim):
    with pytest.raises(InputError, match="nowhere defined"):
        implies([EVENTS, *premises], claim)


@pytest.mark.parametrize(
    "claim",
    [
        "P(A | B=1) = 7",
        "not P(A | B=1) = 7",
        "P(A=1 | B=1) ≈ 0.3",
        "P(A | B=1) ∝ P(A)",
        "P(A | B=1) = 7 or 1 = 2",
        "1 = 1 and P(A | B=1) = 7",
        "sum_B P(A | B) = 7",
        "Var(A | B=1) = 3",
    ],
)
def test_what_a_table_leaves_with_no_value_is_refused(claim):
    with pytest.raises(InputError, match="nowhere defined"):
        B_NEVER.check(claim)


@pytest.mark.parametrize(
    "claim", ["P(B=1) > 0 => P(A | B=1) = 7", "sum_B P(A | B) P(B) = P(A)", "P(A | B) = P(A)"]
)
def test_what_needs_no_undefined_value_is_proved(claim):
    assert B_NEVER.check(claim).status == "proved"


def test_a_constructed_distribution_gives_each_requirement_a_value():
    made = construct([EVENTS, "P(A | B) = 0.9", "P(C | ¬B) = 0.1"], ["A _||_ C"])
    assert Fraction(str(made.distribution.prob("P(A=1 | B=1)"))) == Fraction(9, 10)
    assert Fraction(str(made.distribution.prob("P(C=1 | B=0)"))) == Fraction(1, 10)
    assert construct([EVENTS, "P(A | B) = 0.9", "P(A) = 0"]).status == "impossible"


def test_construct_says_whether_numbers_can_all_hold():
    holds = [EVENTS, "A _||_ B", "A _||_ C", "B _||_ C", "P(A, B) = P(A, C)", "P(A, B) > 0"]
    assert construct([*holds, "P(B, C) = 0"], []).status == "impossible"
    made = construct([*holds, "P(B, C) = 1/4"])
    assert made.distribution.check("P(B=1, C=1) = 1/4") and "to fail" not in str(made)
    assert construct(["not A _||_ B", "A _||_ B | C"], gaussian=True).status == "found"


@pytest.mark.parametrize(
    "lines",
    ["assume a: P(A | B) = 0.9\nhave b: P(A) > 0", "have b: P(A | B) > P(A) => P(B | A) > P(B)"],
)
def test_a_step_is_not_refuted_for_want_of_a_value(lines):
    report = check_proof(f"{EVENTS}\n{lines}")
    assert report.status == "unknown" and "`P(B=1) > 0`" in " ".join(str(report).split())
    assert check_proof(f"{EVENTS}\nassume c: P(B=1) > 0\n{lines}").status == "valid"


def test_a_false_step_is_refuted_where_its_assumptions_have_values():
    assert check_proof(f"{EVENTS}\nassume a: P(A | B) = 0.9\nhave b: P(B) = 1").status == "invalid"


def test_a_table_that_leaves_an_assumption_undefined_is_no_counterexample():
    exercise = "event A, B\nassume P(A | B) = 0.9\ngoal P(A) > 0"
    graded = grade(exercise, "counterexample\nA,B,p\n0,0,1")
    assert not graded.accepted and "undefined" in str(graded)


_SIGNS = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


def _drawn(rng, weights, depth):
    """A claim, and its value in Kleene's logic: 1 for true, -1 for false and 0 for neither."""
    if depth == 0:
        a, b, sign = rng.randrange(2), rng.randrange(2), rng.choice(list(_SIGNS))
        total, half = weights[0, b] + weights[1, b], Fraction(1, 2)
        value = (1 if _SIGNS[sign](Fraction(weights[a, b], total), half) else -1) if total else 0
        return f"P(A={a} | B={b}) {sign} 0.5", value
    (left, x), (right, y) = (_drawn(rng, weights, rng.randrange(depth)) for _ in range(2))
    joined = {"and": min(x, y), "or": max(x, y), "=>": max(-x, y), "and not": min(x, -y)}
    word, value = rng.choice([*joined.items(), ("<=>", x * y)])
    return f"({left} {word} {right})", value


def test_on_a_table_a_verdict_is_the_value_in_three_valued_logic():
    rng, seen = Random(0), []
    for _ in range(150):
        weights = {cell: rng.choice((0, 0, 0, 1, 2)) for cell in product((0, 1), repeat=2)}
        weights[0, 0] += 1
        claim, value = _drawn(rng, weights, 2)
        try:
            status = Distribution(["A", "B"], weights).check(claim).status
        except InputError:
            status = "refused"
        assert status == {1: "proved", -1: "refuted", 0: "refused"}[value], (weights, claim)
        seen.append(value)
    assert min(map(seen.count, (-1, 0, 1))) >= 15
