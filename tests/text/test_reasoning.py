"""Entropies, potentials, fractions and connectives: each true claim has a false neighbour."""

import json

import pytest
from sympy import Rational, expand_log, log

from indep import BayesNet, InputError, check_proof, implies, verify

INGLETON = "I(C;D) <= I(C;D|A) + I(C;D|B) + I(A;B)"
LONG_CHAIN = "model X_i -> X_{i+1} for i = 1..19"
DAWID = ["X _||_ Y | Z", "H(U | X) = 0"]
POTENTIALS = [
    "function f(A, B), g(B, C), h(C, D)",
    "constant Z",
    "P(A, B, C, D) = f(A, B) g(B, C) h(C, D) / Z",
    "let m1(B) = sum_A f(A, B)",
    "let m2(C) = sum_B m1(B) g(B, C)",
    "let m3(C) = sum_D h(C, D)",
]
MIXTURE = "P(X, Y) = sum_Z P(X | Z) P(Y | Z) P(Z)"
HMM = "model X_t <- Z_t -> Z_{t+1} -> X_{t+1} for t = 1..30"
FORWARD = (
    "P(Z_{t+1}, X_{1:t+1}) = P(X_{t+1} | Z_{t+1}) sum_{Z_t} P(Z_{t+1} | Z_t) P(Z_t, X_{1:t})"
    " for t = 1..30"
)
HAN = r"%d H(X_{1:12}) <= \sum_{i=1}^{12} H(X_{1:i-1}, X_{i+1:12})"

PAIRS = [
    ([], "H(X, Y) / 2 <= (H(X) + H(Y)) / 2", "H(X) > 0"),
    (["binary X", "states Y: 3"], "H(X) <= 1", "H(Y) <= 1"),
    ([LONG_CHAIN], "I(X_1; X_20) <= I(X_5; X_6)", "I(X_1; X_20) <= 0.5 I(X_5; X_6)"),
    (["model X -> Z <- Y"], "I(X; Y | Z) >= I(X; Y)", "I(X; Y | Z) <= I(X; Y)"),
    (DAWID, "U _||_ Y | Z", "U _||_ Y"),
    (DAWID, "X _||_ Y | Z, U", "X _||_ Y | U"),
    (DAWID, "P(U, Y | Z) = P(U | Z) P(Y | Z)", "H(X | U) = 0"),
    (["not X _||_ Y"], "I(X; Y) > 0", "I(X; Y | Z) > 0"),
    (POTENTIALS, "A _||_ D | C", "A _||_ D"),
    (POTENTIALS, "Z = sum_C m2(C) m3(C)", "Z = sum_C m2(C)"),
    (POTENTIALS, "P(C) = m2(C) m3(C) / Z", "P(C) = m2(C) / Z"),
    (POTENTIALS, "P(D | C) = h(C, D) / m3(C)", "P(D | C) = h(C, D)"),
    (["function f(A, B)", "P(A | B, C) ∝ f(A, B)"], "A _||_ C | B", "A _||_ B | C"),
    (
        [],
        "1 / (P(A) + P(B)) + 1 / (P(A) + P(C)) = "
        "(2 P(A) + P(B) + P(C)) / ((P(A) + P(B)) (P(A) + P(C)))",
        "1 / (P(A) + P(B)) + 1 / (P(A) + P(C)) = 2 / (2 P(A) + P(B) + P(C))",
    ),
    (
        [],
        "P(A, B) / (sum_A P(A, B)) + P(A, C) / (sum_A P(C | A) P(A)) = P(A | B) + P(A | C)",
        "P(A, B) / (sum_A P(A, B)) + P(A, C) / (sum_C P(C | A) P(A)) = P(A | B) + P(A | C)",
    ),
    ([MIXTURE], "P(Y | X) = sum_Z P(Y | Z) P(Z | X)", "X _||_ Y | Z"),
    (["P(Y | X) = sum_Z P(Y | Z) P(Z | X)"], "P(X, Y) = sum_Z P(Y | Z) P(Z, X)", "X _||_ Y"),
    (
        [],
        "X _||_ Y, W | Z <=> X _||_ Y | Z and X _||_ W | Y, Z",
        "X _||_ Y, W <=> X _||_ Y and X _||_ W",
    ),
    ([], "P(X | Y) = P(X) => P(Y | X) = P(Y)", "P(X | Y, Z) = P(X | Z) => P(X | Y) = P(X)"),
    (["model X -> Z -> Y"], "X _||_ Z => X _||_ Y", "X _||_ Y => X _||_ Z"),
    (["X _||_ Y <=> X _||_ Z", "not X _||_ Z"], "not X _||_ Y", "not Y _||_ Z"),
    ([HMM], FORWARD, FORWARD.replace("Z_t, X", "Z_t | X")),
]


def verified(verdict):
    assert verify(json.loads(json.dumps(verdict.to_dict()))).status == verdict.status
    return verdict.status


@pytest.mark.parametrize(("premises", "true", "false"), PAIRS)
def test_a_true_claim_and_its_false_neighbour(premises, true, false):
    assert verified(implies(premises, true)) == "proved"
    assert verified(implies(premises, false)) == "refuted"


@pytest.mark.parametrize(
    ("premises", "claim"),
    [
        ([], "2 I(C;D) <= I(A;B) + I(A;C,D) + 3 I(C;D|A) + I(C;D|B)"),
        ([], f"{INGLETON} + I(C;D|E) + I(C;E|D) + I(D;E|C)"),
        (["A _||_ B", "A _||_ B | C"], INGLETON),
        (["I(A;B|C) = 0", "I(B;D|C) = 0"], INGLETON),
        (["I(A;C|D) = 0", "I(A;D|C) = 0"], INGLETON),
    ],
)
def test_inequalities_past_shannons_take_the_copy_step(premises, claim):
    verdict = implies(premises, claim)
    assert verified(verdict) == "proved"
    assert "copy" in verdict.rules


def test_ingletons_inequality_fails_without_premises():
    assert verified(implies([], INGLETON)) == "refuted"


def test_hans_inequality_on_more_variables_than_a_full_programme_has():
    assert verified(implies([], HAN % 11)) == "proved"
    assert verified(implies([], HAN % 12)) == "refuted"


def test_an_entropy_is_an_exact_value():
    rows = {"X=0": ["1/2", "1/2"], "X=1": ["1/4", "3/4"]}
    net = BayesNet("X -> Y").with_cpts({"X": ["1/3", "2/3"], "Y": rows})
    third = log(3) / log(2) - Rational(2, 3)
    given = Rational(5, 3) - log(3) / log(2) / 2
    for text, value in {"H(X)": third, "H(Y | X)": given, "I(X; Y)": third - given}.items():
        assert expand_log(net.prob(text) - value).expand() == 0
    assert net.prob("H(X, Y) - H(X) - H(Y | X)") == 0
    assert net.check("H(X) ≈ 0.918")
    assert not net.check("H(X) ≈ 0.919")


@pytest.mark.parametrize(
    ("premises", "claim", "divisor"),
    [
        ([], "P(A) / 0 = 7", "0"),
        ([], "1 + P(A) / (1 - sum_B P(B)) = 7", "1 - sum_B P(B)"),
        (["X _||_ Z"], "1 / (P(X, Z) - P(X) P(Z)) = 7", "P(X, Z) - P(X) P(Z)"),
        (["P(A=1) = 0"], "P(B | A=1) = 7", "P(A=1)"),
    ],
)
def test_dividing_by_what_is_always_zero_says_so(premises, claim, divisor):
    lines = [*(f"assume a: {premise}" for premise in premises), f"have c: {claim}"]
    with pytest.raises(InputError) as refusal:
        implies(premises, claim)
    report = check_proof("\n".join(lines))
    assert report.status != "valid"
    for shown in (refusal.value, report):
        assert f"divides by {divisor}, which is always zero" in " ".join(str(shown).split())


def test_a_premise_that_always_divides_by_zero_says_so():
    with pytest.raises(InputError, match=r"the premise .* is nowhere defined"):
        implies(["P(A) / (P(B) - P(B)) = 1"], "A _||_ B")


def test_a_divisor_that_is_only_sometimes_zero_gets_no_remark():
    assert implies([], "P(A) / (1 - P(A)) + 1 = 1 / (1 - P(A))").notes == ()
