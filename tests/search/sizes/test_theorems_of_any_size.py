"""What books state for every N, as they write it."""

import json
import pickle
from pathlib import Path

import pytest

from indep import check_proof, construct, implies, verify

CASES = json.loads((Path(__file__).parents[2] / "cases" / "every_size.json").read_text())

CHAIN = ["model X_{i-1} -> X_i for i = 2..N"]
SECOND_ORDER = ["model X_{t-1} -> X_t; X_{t-2} -> X_t"]
LONG_LAG = [*CHAIN, "model X_{i-40} -> X_i for i = 41..N"]
HMM = ["model Z_t -> Z_{t+1}; Z_t -> Y_t"]
NAIVE = ["model C -> F_i for i = 1..N"]
DECISIONS = ["model S_t -> A_t -> S_{t+1} <- S_t; {S_t A_t} -> R_t"]
LADDER = ["model X_t -- X_{t+1}; Y_t -- Y_{t+1}; X_t -- Y_t"]
IMAP = "X_i _||_ nd(X_i) | pa(X_i) for i = 1..N"
FACTORIZES = "P(X_{1:N}) = prod_i P(X_i | pa(X_i))"
MARKOV = "P(X_{1:N}) = P(X_1) prod_{i=2}^N P(X_i | X_{i-1})"

TRUE = [
    ([], "p(x_{1:N}) = prod_{i=1}^N p(x_i | x_{i+1:N})"),
    ([], "H(X_{1:N}) >= sum_i H(X_i | X_{-i})"),
    ([], "P(X_{1:N}, Y_{1:M}) = prod_i P(X_i | X_{<i}) prod_j P(Y_j | Y_{<j}, X_{1:N})"),
    ([], "P(X_{1:N}) = P(X_{1:t}) prod_{i=t+1}^N P(X_i | X_{1:i-1})"),
    (CHAIN, "P(X_{1:N}) = P(X_N) prod_{i=1}^{N-1} P(X_i | X_{i+1})"),
    (CHAIN, "P(X_{2:N} | X_1) = prod_{i=2}^N P(X_i | X_{i-1})"),
    (CHAIN, "P(X_{1:N}) = (prod_{i=2}^N P(X_{i-1}, X_i)) / (prod_{i=2}^{N-1} P(X_i)) for N >= 2"),
    (CHAIN, "H(X_{1:N}) = H(X_1) + sum_{i=2}^N H(X_i | X_{i-1})"),
    (CHAIN, "I(X_1; X_N) <= I(X_1; X_2)"),
    (SECOND_ORDER, "X_{t+1:N} _||_ X_{1:t-2} | X_{t-1}, X_t"),
    (HMM, "P(Y_{1:T} | Z_{1:T}) = prod_{t=1}^T P(Y_t | Z_t)"),
    (HMM, "p(z_{0:T}, y_{1:T}) = p(z_0) prod_{t=1}^T p(z_t | z_{t-1}) p(y_t | z_t)"),
    (HMM, "p(z_{1:T} | y_{1:T}) = p(z_T | y_{1:T}) prod_{t=1}^{T-1} p(z_t | z_{t+1}, y_{1:t})"),
    (HMM, "p(y_{T+1} | y_{1:T}) = sum_{z_{T+1}} p(y_{T+1} | z_{T+1}) p(z_{T+1} | y_{1:T})"),
    (NAIVE, "P(C | F_{1:N}) = (P(C) prod_i P(F_i | C)) / (sum_{c'} P(c') prod_i P(F_i | c'))"),
    (
        [*NAIVE, "binary C"],
        "P(C=1 | F) / P(C=0 | F) = P(C=1) / P(C=0) * prod_i P(F_i | C=1) / P(F_i | C=0)",
    ),
    (DECISIONS, "S_{t+1} _||_ S_{1:t-1}, A_{1:t-1}, R_{1:t} | S_t, A_t"),
    (LADDER, "X_{1:t-1}, Y_{1:t-1} _||_ X_{t+1:N}, Y_{t+1:N} | X_t, Y_t"),
    ([MARKOV], "X_{1:t-1} _||_ X_{t+1:N} | X_t"),
    (["P(X_{1:N} | W) = prod_i P(X_i | W)"], "P(W | X_{1:N}) ∝ P(X_N | W) P(W | X_{1:N-1})"),
    (["P(X_{t+1} | X_{1:t}) = P(X_{t+1} | X_t)"], MARKOV),
    (["X_i _||_ W | X_{1:i-1} for i = 1..N"], "X_{1:N} _||_ W"),
    (["X_i _||_ X_{i+1:N} for i = 1..N-1"], "X_t _||_ X_{-t}"),
    (["H(X_i) <= H(X_{i+1}) for i = 1..N-1"], "H(X_1) <= H(X_N)"),
    (["dag X_{1:N}", IMAP], "X_i _||_ X_{-i} | mb(X_i) for i = 1..N"),
    (["dag X_{1:N}", "X_i _||_ X_{1:i-1} | pa(X_i) for i = 1..N"], IMAP),
    (["dag X_{1:N}", FACTORIZES], "P(X_{1:t}) = prod_{i=1}^t P(X_i | pa(X_i)) for t = 1..N"),
    (["dag X_{1:N}"], "H(X_{1:N}) <= sum_i H(X_i | pa(X_i))"),
]
FALSE = [
    (SECOND_ORDER, "X_{t+1} _||_ X_{1:t-1} | X_t", 3),
    (LONG_LAG, "X_{1:t-1} _||_ X_{t+1:N} | X_t for t = 2..N-1", 41),
    (LONG_LAG, MARKOV, 41),
    (CHAIN, "X_1 _||_ X_N for N >= 3", 3),  # at N = 1 the two sides would be one variable
    ([], "X_1 _||_ X_N for N >= 3", 3),
    (LADDER, "X_{t-1} _||_ X_{t+1} | X_t", 3),
    (["model X_{i-1} -- X_i for i = 2..N; X_1 -- X_N"], "X_{t-1} _||_ X_{t+1} | X_t", 3),
    (["X_i _||_ W for i = 1..N"], "X_{1:N} _||_ W", 2),
    (["X_i _||_ X_{1:i-2} | X_{i-1} for i = 4..N"], MARKOV, 3),
    (["dag X_{1:N}", FACTORIZES], "X_i _||_ de(X_i) | ch(X_i)", 4),
    # True wherever there is no zero.
    (["X_i _||_ W | X_{-i} for i = 1..N"], "X_{1:N} _||_ W", 2),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_written_line_is_proved_or_refuted(case):
    report = verify(check_proof(case["proof"]).to_dict())
    failing = [(step.line, step.status) for step in report.steps if step.status != "proved"]
    assert report.status == case["expect"]
    assert failing == ([(case["bad_line"], "refuted")] if case["bad_line"] else [])


@pytest.mark.parametrize(("premises", "claim"), TRUE)
def test_a_theorem_is_proved_and_its_text_reads_back(premises, claim):
    verdict = implies(premises, claim)
    assert (verdict.status, verdict.sizes) == ("proved", {})
    assert implies(verdict.premises, verdict.claim, timeout=0).claim == verdict.claim


@pytest.mark.parametrize(("premises", "claim", "size"), FALSE)
def test_a_false_claim_is_refuted_at_its_smallest_size(premises, claim, size):
    verdict = implies(premises, claim)
    assert (verdict.status, verdict.sizes) == ("refuted", {"N": size})
    assert verdict.counterexample is not None


@pytest.mark.parametrize("claim", [MARKOV, "X_{t+1} _||_ X_{t-1}"])
def test_a_verdict_is_saved_and_shown_in_every_way(claim):
    verdict = implies(CHAIN, claim)
    for again in (
        verify(json.loads(json.dumps(verdict.to_dict()))),
        pickle.loads(pickle.dumps(verdict)),
    ):
        assert (again.status, again.sizes, again.claim) == (
            verdict.status,
            verdict.sizes,
            verdict.claim,
        )
    assert "X_{i-1}" in verdict.to_latex() and "<sub>i-1</sub>" in verdict._repr_html_()
    assert '"' not in str(verdict)
    assert implies(CHAIN, claim, timeout=0).status == "unknown"


def test_a_proof_names_the_past_and_shows_the_base_and_the_step():
    text = " ".join(str(implies(CHAIN, MARKOV)).split())
    assert "X_{1:i-2} the past X_{i-1} the step before X_i the present X_{i+1:N} the future" in text
    assert (
        "Base case, i = 1: both sides are P(X_1). Inductive step: "
        "P(X_{1:i}) = P(X_{1:i-1}) P(X_i | X_{i-1}) for i = 2..N" in text
    )


def test_a_refutation_shows_the_size_the_graph_and_the_tables():
    text = " ".join(str(implies(["dag X_{1:N}", FACTORIZES], "X_i _||_ nd(X_i)")).split())
    assert "It fails at N = 3" in text and "X_1 -> X_2; X_1 -> X_3" in text
    assert "Counterexample" in text


def test_checking_some_sizes_is_no_proof():
    verdict = implies(["model X_{t-2} -> X_t"], "X_t _||_ X_{t+1}")
    assert verdict.status == "unknown"
    assert any("at each size up to N = 7" in note for note in verdict.notes)


def test_a_counterexample_does_not_rest_on_what_has_no_value():
    premises = ["event A, B", "P(A | B) = 0.9", "X_i _||_ A for i = 1..N"]
    assert implies(premises, "P(B) > 0", timeout=5).status != "refuted"


def test_construct_finds_a_size_or_shows_that_there_is_none():
    product = "P(X_{1:N}) = prod_i P(X_i)"
    pairwise = construct(["X_i _||_ X_j for i = 2..N, j = 1..i-1"], [product])
    assert (pairwise.status, pairwise.verdict.sizes) == ("found", {"N": 3})
    assert construct(["X_i _||_ X_{1:i-1} for i = 2..N"], [product]).status == "impossible"
