"""Events, fixed states, numbers and inequalities, as users ask about them."""

import json
from itertools import product
from pathlib import Path

import pytest
import sympy

from indep import BayesNet, Distribution, InputError, check_proof, construct, implies, verify

CASES = json.loads((Path(__file__).parents[2] / "cases" / "fixed_states.json").read_text("utf-8"))
TEST = ["event D, T", "P(D) = 0.01", "P(T | D) = 0.9", "P(T | ¬D) = 0.05"]
BELL = "X -> A; Y -> B; A <-> B"
p, q, r = sympy.symbols("p q r")


def rechecked(answer):
    answer.to_latex(), answer._repr_html_()
    return verify(json.loads(json.dumps(answer.to_dict())))


def words(answer):
    return " ".join(str(answer).split())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_case(case):
    report = check_proof(case["proof"])
    statuses = [step.status for step in report.steps]
    assert report.status == case["expect"] and "unknown" not in statuses
    assert next((s.line for s in report.steps if s.status != "proved"), None) == case["bad_line"]
    assert [step.status for step in rechecked(report).steps] == statuses
    assert all(step.status in str(step.verdict) for step in report.steps)


def test_a_posterior_prints_as_bayes_rule():
    text = words(implies(TEST, "P(D | T) ≈ 0.154"))
    assert "= 0.9 * 0.01 / (0.9 * 0.01 + 0.05 * 0.99) = 2/13" in text
    assert text.count("Bayes' rule") == 1


def test_a_false_number_is_told_the_true_one_or_that_there_is_none():
    assert "fix the value: P(D=1 | T=1) = 2/13" in words(implies(TEST, "P(D | T) > 1/2"))
    text = words(implies(TEST[:-1], "P(D | T) = 2/13"))
    assert "leave the value open" in text and text.count("probability") == 2


def test_a_counterexample_has_few_outcomes_and_small_numbers():
    premises = ["event A, B, C", "P(B | A) > P(B)", "P(C | B) > P(C)"]
    values = list(implies(premises, "P(C | A) > P(C)").counterexample.table().values())
    assert sum(map(bool, values)) == 3
    assert max(value.q for value in values) <= 4


def test_with_only_an_irrational_counterexample_it_is_unknown_and_hints_at_nothing():
    verdict = implies(["binary A"], "P(A=1) P(A=1) != 1/2")
    assert verdict.status == "unknown" and "counterexample in floating" not in words(verdict)


@pytest.mark.parametrize(
    ("premises", "claim", "status"),
    [
        ([], "P(A, B | C) <= P(A | C)", "proved"),
        ([], "P(A=a) + P(A=b) <= 1", "proved"),
        ([], "P(A=a) + P(A=b) >= 1", "refuted"),
        ([], "P(a) + P(a') <= 1", "refuted"),  # the two states may be one
        (["positive"], "P(A) < 1", "refuted"),  # A may have one state
        (["positive"], "P(A=a) > 0", "proved"),
        (["states X: 1000", "states Y: 1000"], "P(X, Y) <= P(X)", "proved"),
        (["states X: 5", "positive"], "P(X=0) + P(X=1) < 1", "proved"),
        (["states X: 5"], "P(X=0) + P(X=1) < 1", "refuted"),
        (["states X: 3"], "Var(X) <= 1", "proved"),
        (["states X: 3"], "Var(X) < 1", "refuted"),
        (["binary X, Y", "Cov(X, Y) = 0"], "X _||_ Y", "proved"),
        (["states X: 3", "binary Y", "Cov(X, Y) = 0"], "X _||_ Y", "refuted"),
        (["constant c", "event A", "P(A) = c"], "c <= 1", "proved"),
    ],
)
def test_a_claim_about_order(premises, claim, status):
    verdict = implies(premises, claim)
    assert verdict.status == rechecked(verdict).status == status


def test_contradictory_premises_are_reported():
    assert "contradict each other" in implies([*TEST, "P(T) < 0.01"], "D _||_ T").notes[0]
    assert "contradict" not in words(implies(TEST, "P(T) > 0.01"))
    report = check_proof("event A\nassume a: P(A) = 0.3\nassume b: P(A) > 0.5\nhave c: P(A) <= 1")
    assert report.status == "valid" and "contradict each other" in report.notes[0]
    assert "contradict each other" in str(report) and "contradict" in report.to_latex()


def test_construct_meets_inequalities():
    built = construct(["event A, B", "P(A | B) > 2 P(A)"], ["P(B) >= 1/4"])
    table = built.distribution
    assert table.prob("P(A=1 | B=1)") > 2 * table.prob("P(A=1)") and table.prob("P(B=1)") < 0.25


def noisy_or():
    rows = {"A=0, B=0": 1, "A=1, B=0": p, "A=0, B=1": q, "A=1, B=1": p * q}
    return BayesNet("A -> E <- B").with_cpts({"E": {k: [v, 1 - v] for k, v in rows.items()}})


def test_claims_about_a_models_own_symbols():
    net, inside = noisy_or(), ["0 < P(A=1) < 1", "0 < P(B=1) < 1", "q < 1"]
    assert rechecked(net.check("P(A=1 | E=1, B=1) <= P(A=1 | E=1)"))
    assert rechecked(net.check("not A _||_ B | E=1", assume=[*inside, "p <= 0.9"]))
    verdict = net.check("not A _||_ B | E=1", assume=[*inside, "p >= 0.9"])
    assert rechecked(verdict).status == "refuted" and verdict.parameters["p"] == 1
    assert net.check("P(E=0 | A=1, B=1) = p * q") and net.prob("p + 1") == p + 1
    with pytest.raises(InputError, match="symbol of the model; do not declare it"):
        net.check("p > 0", assume=["constant p"])
    chain = BayesNet("A -> B -> C")
    assert rechecked(chain.check("A _||_ B or B _||_ C", assume=["A _||_ C"]))


def test_a_row_of_bare_symbols_sums_to_one():
    net = BayesNet("A -> B").with_cpts({"A": [p, q], "B": {"A=0": [p, q], "A=1": [r, 1 - r]}})
    assert net.check("p + q = 1") and net.check("P(A=1) = 1 - p")
    assert net.check("A _||_ B", assume=["r + q = 1"]) and net.check("0 <= r <= 1")
    assert "contradict each other" in net.check("A _||_ B", assume=["p > 2"]).notes[0]
    values = rechecked(net.check("A _||_ B")).parameters
    assert values["p"] + values["q"] == 1 and values["p"] != values["r"]
    with pytest.raises(InputError, match="sums to"):
        BayesNet("A").with_cpts({"A": [p, p]})


def box(wins):
    """Weights by whether the outputs win the game of Clauser, Horne, Shimony and Holt."""
    cells = product((0, 1), repeat=4)
    weights = {(x, y, a, b): wins if a ^ b == x & y else 100 - wins for x, y, a, b in cells}
    return Distribution(["X", "Y", "A", "B"], weights)


@pytest.mark.parametrize(("wins", "status"), [(100, "refuted"), (76, "refuted"), (75, "proved")])
def test_a_box_factorizes_just_if_it_keeps_bells_inequality(wins, status):
    verdict = box(wins).check(f"factorizes: {BELL}")
    assert verdict.status == rechecked(verdict).status == status
    assert ("<= 3" in str(verdict)) == (status == "refuted")


def test_factorizations_through_one_hidden_variable():
    bits = Distribution(["A", "B"], {(0, 0): 1, (1, 1): 1})
    assert rechecked(bits.check("factorizes: A <-> B"))
    assert bits.check("factorizes: U [hidden, 2 states] -> {A, B}")
    assert bits.check("factorizes: U [hidden, 1 state] -> {A, B}").status != "proved"
    direct = Distribution(["Z", "X", "Y"], {(0, 0, 0): 1, (1, 0, 1): 1, (0, 1, 0): 0})
    verdict = direct.check("factorizes: Z -> X -> Y; X <-> Y")
    assert rechecked(verdict).status == "refuted" and "<= 1" in str(verdict)


def test_bells_inequality_for_a_hidden_variable_of_any_size():
    terms = (f"P(A={a}, B={a ^ (x & y)} | X={x}, Y={y})" for x, y, a in product((0, 1), repeat=3))
    score = " + ".join(terms)
    assert "responses" in BayesNet(BELL).check(f"{score} <= 3").rules
    assert BayesNet(BELL).check(f"{score} < 3").status == "refuted"


@pytest.mark.parametrize(
    ("premises", "claim", "fix"),
    [
        (["binary X"], "P(X=2) = 0", "choose from 0, 1"),
        (["states A: 3"], "P(¬A) = 0", "name a state"),
        (["states X: a, b"], "E[X] = 1", "declare numbers as its states"),
    ],
)
def test_bad_input_names_the_fix(premises, claim, fix):
    with pytest.raises(InputError, match=fix):
        implies(premises, claim)
