"""What constants, coins, copies or a parity refute is refuted, in every setting."""

import pytest

from indep import BayesNet, check_proof, implies, verify
from indep.api.presuppositions import presupposed
from indep.api.verdict import Verdict
from indep.kernel.core.budget import Budget
from indep.search.core.scheduler import Job, Plan
from indep.search.tables.simplest import SIMPLEST

FORK = "X <- Z -> Y; Z -> U"

# A premise that random tables do not meet, and a claim that a lecturer would refute at once.
FALSE = {
    "a constant": ([f"model {FORK}", "H(U|Z) = 0"], "I(X;Y|U) = 0"),
    "copies": (["model Y -> X -> Z", "I(Z;X) = H(Z)", "I(Y;X) = H(Y)"], "Z _||_ X | Y"),
    "a negation": (
        ["model W -> X -> Z; X -> Y", "P(X=1|Y=1) = 1", "P(W=1,Y=1) = 0"],
        "X _||_ W | Z",
    ),
    "a hidden cause": (
        ["model Z -> X -> Y; Z -> Y; W -> X; X <-> Z", "H(X) > 0", "not Y _||_ X | Z"],
        "X _||_ W | Z",
    ),
    "one state, undirected": (["model Z -- Y -- X; Z -- W", "I(W;Z) = H(W)"], "H(X|Z) = 0"),
    "one state, positive": (["model Y -> X -> Z", "positive", "Z _||_ Y"], "H(X) > 0"),
    "moments": (["model Y -> X -> Z", "Cov(Y,Z) > 0", "Var(Z) = Var(Y)"], "Cov(Z,X) = 0"),
    "do": (["model X -> Y <- W; X -> Z", "W _||_ X | Y"], "P(Z=1|do(X=1)) = P(Z=1|do(X=0))"),
    "functions": (
        ["function f(A, B), g(B)", "P(B|A) ∝ f(A, B) g(B)"],
        "P(A) ∝ sum_B f(A, B) g(B)",
    ),
    "no model": (["Y _||_ Z | X", "P(Y=1|W=1) = 1"], "P(Z|Y) = P(Z)"),
}


def walked(premises, claim):
    """By this search alone. With no time to search, `implies` only reads the question."""
    question = presupposed(implies(premises, claim, timeout=0)._question)
    return Verdict(Job(question, Budget(), Plan([SIMPLEST])).solve().judgement, Budget())


@pytest.mark.parametrize("kind", FALSE)
def test_the_walk_refutes_it(kind):
    assert verify(walked(*FALSE[kind]).to_dict()).status == "refuted"


def test_a_network_and_a_proof_file_get_the_constant_too():
    verdict = BayesNet(FORK).check("I(X;Y|U) = 0", assume=["H(U|Z) = 0"])
    assert verdict.counterexample.check("H(U) = 0").status == "proved"
    report = check_proof(f"model {FORK}\nassume a: H(U|Z) = 0\nhave s: I(X;Y|U) = 0")
    assert report.status == "invalid"
    assert report.steps[-1].counterexample.check("H(U) = 0").status == "proved"


def test_copies_are_laid_along_a_long_path():
    premises = ["model X_i -> X_{i+1} for i = 1..40; X_1 -> U", "H(X_41|X_1) = 0", "H(U|X_1) = 0"]
    assert walked(premises, "X_1 _||_ X_41 | U").status == "refuted"


def test_a_claim_about_every_size_is_refuted_by_a_constant():
    premises = ["model X_t -> X_{t+1} for t = 1..T-1; X_1 -> U", "H(U|X_1) = 0"]
    assert implies(premises, "I(X_1;X_T|U) = 0 for T >= 2").status == "refuted"
