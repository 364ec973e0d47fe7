"""`do` in claims, in `prob` and in proof files."""

import json
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
import sympy
from oracle.interventions import World, random_graph, random_query, written
from sympy import Symbol

from indep import (
    BayesNet,
    CertificateError,
    Distribution,
    InputError,
    MarkovNet,
    check_proof,
    implies,
    verify,
)

CASES = json.loads((Path(__file__).parents[2] / "cases/do_equations.json").read_text())
COPY = BayesNet("Z -> X -> Y; Z -> Y").with_cpts({"X": {"Z=0": [1, 0], "Z=1": [0, 1]}})
ZEROS = COPY.with_cpts(
    {"Z": [0.5, 0.5], "Y": {f"Z={z}, X={x}": [1 - (z ^ x), z ^ x] for z in (0, 1) for x in (0, 1)}}
)


def test_the_cases_come_out_right():
    for case in CASES:
        assert bool(BayesNet(case["graph"]).check(case["claim"])) == case["holds"], case


def test_random_equations_agree_with_enumeration():
    rng, tally = Random(2), Counter()
    for _ in range(60):
        text, observed = random_graph(rng, 4, rng.choice((0, 1)), 0.4, 0.15)
        y, x, w = random_query(rng, observed)
        kept, seen = x[1:], w + x[:1] * rng.choice((0, 1))
        right = written(y, kept, seen) if kept else f"P({', '.join(y)} | {', '.join(seen) or '{}'})"
        verdict = BayesNet(text).check(f"{written(y, x, w)} = {right}")
        data = verdict.to_dict()
        model = data["model"]
        world = World.random(model, rng) if verdict else World.saved(data["counterexample"], model)
        assert world.meets(data["question"]["claim"], observed) == bool(verdict), text
        tally[verdict.status] += 1
    assert min(tally["proved"], tally["refuted"]) > 15


def test_numbers_alone_are_taken_as_they_are():
    assert ZEROS.prob("P(Y=1 | do(X=1))") == ZEROS.prob("E[Y | do(X=1)]") == Fraction(1, 2)
    assert ZEROS.check("P(Y=1 | do(X=1)) > P(Y=1 | X=1)")
    # The back-door formula has a term that is undefined here, and a product that hides it.
    claim = "P(Y | do(X)) = sum_Z P(Y | X, Z) P(Z)"
    with pytest.raises(InputError, match="nowhere defined"):
        ZEROS.check(claim)
    data = ZEROS.symbolic().check(claim).to_dict() | {
        "model": ZEROS.check("1 = 1").to_dict()["model"]
    }
    with pytest.raises(CertificateError, match="may have a zero"):
        verify(data)


def test_an_effect_is_a_formula_in_the_symbols():
    p = sympy.Symbol("p")
    net = BayesNet("X -> Y").with_cpts({"Y": {"X=0": [p, 1 - p], "X=1": [1 - p, p]}})
    assert net.prob("P(Y=1 | do(X=1))") == p
    assert net.check("P(Y=1 | do(X=1)) = P(Y=0 | do(X=0))")
    assert not net.check("P(Y=1 | do(X=1)) = P(Y=1 | do(X=0))")


def test_a_do_makes_the_whole_question_positive():
    net = BayesNet("X -> Y; X -> Z; Y -> Z; W -> {X Y Z}")
    premises, claim = ["X _||_ Y | Z", "X _||_ Z | Y"], "X _||_ Y, Z"
    verdict = net.check(claim, assume=[*premises, "P(Y | do(Z)) = P(Y)"])
    assert verdict and "no zero" in str(verdict) and verify(verdict.to_dict())
    assert not implies(premises, claim)


def test_a_counterexample_with_an_observed_zero_is_rejected():
    data = BayesNet("X -> Y").check("P(Y | do(X)) = P(Y)").to_dict()
    data["counterexample"]["factors"].append({"scope": ["X"], "rows": [[["0"], "1"]]})
    with pytest.raises(CertificateError, match="has a zero"):
        verify(data)


def test_a_hidden_table_may_have_zeros():
    net = BayesNet("Z -> U [hidden, 2 states] -> Y; X -> Y")
    assert net.with_cpts({"U": {"Z=0": [1, 0], "Z=1": [0, 1]}}).check("P(Y | do(X)) = P(Y | X)")


def test_a_premise_with_do_is_used():
    net, same = BayesNet("X -> Y; X <-> Y"), "P(Y | do(X)) = P(Y | X)"
    assert net.check("P(Y | X) - P(Y | do(X)) = 0", assume=[same]).rules == ("truncation",)
    assert not net.check(same)


@pytest.mark.parametrize(
    ("claim", "premise", "complaint"),
    [
        ("P(Y | do(X)) = P(Y | do(X)) P(U) * (0 + 1 / P(U))", "1 = 1", "zero factor"),
        ("P(Y | do(X)) = P(Y | X, U)", "P(Y | do(X)) = P(Y | X, U)", "may be undefined"),
        ("P(Y | do(X)) = P(Y | X)", "1 = 1", "differ in the tables"),
    ],
)
def test_the_truncation_rule_minds_hidden_zeros(claim, premise, complaint):
    net = BayesNet("U [hidden] -> {X Y}; X -> Y")
    data = net.check(claim, assume=[premise], timeout=0).to_dict()
    data |= {"status": "proved", "certificate": {"kind": "truncation", "added": [[0, 1]]}}
    with pytest.raises(CertificateError, match=complaint):
        verify(data)


@pytest.mark.parametrize(
    ("claim", "positive", "complaint"),
    [("P(U) > 0", True, "what is observed"), ("P(Y | do(X)) > 0", False, "what is observed")],
)
def test_only_what_is_observed_is_positive(claim, positive, complaint):
    net = BayesNet("U [hidden] -> {X Y}; X -> Y")
    data = net.check(claim, assume=["P(X | do(Y)) = P(X)"], timeout=0).to_dict()
    proof = {"kind": "observational", "positive": positive, "proof": {"kind": "premise"}}
    with pytest.raises(CertificateError, match=complaint):
        verify(data | {"status": "proved", "certificate": proof})


DERIVATION = """model X -> M -> Y; X <-> Y
have apart: M _||_ X or not M _||_ X
have effect: P(Y | do(X))
  = sum_M P(Y | do(X), M) P(M | do(X))
  = sum_M P(Y | do(M)) P(M | X)
  = sum_M P(M | X) sum_X P(Y | X, M) P(X)
"""


def test_a_proof_file_with_do_is_checked_and_saved():
    report = check_proof(DERIVATION)
    assert report.status == verify(report.to_dict()).status == "valid"
    assert all(verify(step.verdict.to_dict()) for step in report.steps)
    assert check_proof(DERIVATION.replace("P(Y | do(M))", "P(Y | M)")).status == "invalid"


CLAIM = "P(Y | do(X)) = P(Y)"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: implies([], CLAIM), "needs a model"),
        (lambda: check_proof(f"have a: {CLAIM}"), "needs a model"),
        (lambda: MarkovNet("X -- Y").check(CLAIM), "undirected"),
        (lambda: MarkovNet("X -- Y").prob("P(Y | do(X))"), "undirected"),
        (lambda: Distribution(["X", "Y"], {("0", "0"): 1}).check(CLAIM), "joint table"),
        (lambda: BayesNet("X [hidden] -> Y").check(CLAIM), "hidden"),
        (lambda: COPY.check(CLAIM), "force"),
        (lambda: BayesNet("X -> Y").check("P(Y | do(X=0 or X=1)) = P(Y)"), "one state"),
    ],
)
def test_bad_input_is_refused_with_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_do_is_still_a_name():
    assert BayesNet("do -> Y").check("P(Y | do(do)) = P(Y | do)")


def test_a_premise_about_a_symbol_may_stand_beside_one_with_do():
    p = Symbol("p")
    net = BayesNet("A -> B <- C").with_cpts({"A": [p, 1 - p]})
    premises = ["p > 1/4", "P(B | do(A, C)) = P(B | do(A))"]
    assert net.check("A _||_ B", assume=premises).status == "refuted"
