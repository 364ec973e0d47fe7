"""Faults that random questions and forgeries brought to light."""

import pytest

from indep import InputError, check_proof, implies, verify


def test_a_bare_value_is_any_state_beside_a_named_one():
    premises = ["A _||_ C", "p(a, b) = p(a) p(b)"]
    assert implies(premises, "P(A=1, B) = P(A=1) P(B)").status == "proved"
    assert implies([], "P(A=a) + P(A=b) <= 1").claim == 'P(A="a") + P(A=b) <= 1'


@pytest.mark.parametrize("action", ["¬C", "C^c", "not C", "C != 1"])
def test_an_event_is_set_not_to_occur(action):
    verdict = implies(["model C -> A", "event C"], f"P(A | do({action})) = P(A | ¬C)")
    assert (verdict.status, verdict.claim) == ("proved", "P(A | do(C=0)) = P(A | C=0)")
    with pytest.raises(InputError, match="to one state"):
        implies(["model C -> A; B", "event B, C"], "P(A | do(B ∪ C)) = P(A)")


def test_states_as_an_argument_reach_a_model_among_the_premises():
    claim = "P(A=lo) + P(A=hi) = 1"
    assert implies(["model A -> B"], claim, states={"A": ["lo", "hi"]}).status == "proved"
    with pytest.raises(InputError, match="unknown variable C"):
        implies(["model A -> B"], "A _||_ B", states={"C": 2})


@pytest.mark.parametrize("header", ["let m(A) = P(A, B)", "function m(A)"])
def test_a_bare_event_is_ambiguous_as_an_argument(header):
    with pytest.raises(InputError, match="could occur here, or be at any state; write A=1 or A=a"):
        implies(["event A, B", header], "m(A) = P(A, B)")
    for clear in ("m(A=1) >= 0", "m(a) >= 0", "m(A=a) >= 0", "sum_A m(A) >= 0", "E[m(A)] >= 0"):
        assert implies(["event A, B", header], clear).status == "proved"


def test_a_summed_event_is_not_said_to_be_no_event():
    with pytest.raises(InputError, match="A takes each of its states here"):
        implies(["event A"], "sum_A P(¬A) = 1")


@pytest.mark.parametrize(
    ("model", "step", "status"),
    [
        ("U [hidden] -> {A, B}", "A _||_ B | U", "proved"),
        ("U [hidden] -> {A, B}", "P(A | B, U) = P(A | U)", "proved"),
        ("A -> B -> C", "A _||_ C | B=1", "proved"),
        ("A -> B <- C\nassume a: A _||_ C | B=1", "A _||_ C | B=1", "unjustified"),
    ],
)
def test_separation_as_a_reason_knows_hidden_variables_and_contexts(model, step, status):
    report = check_proof(f"model {model}\nhave s: {step}  by d_separation")
    assert [step.status for step in verify(report.to_dict()).steps] == [status]


def test_a_bare_event_is_ambiguous_in_a_sum_over_its_lower_case_value():
    with pytest.raises(InputError, match="or be at the summed state; write B=1 or b"):
        implies(["event A, B"], "P(A) = sum_b P(A | b) P(B)")
    for clear in ("sum_B P(A | B) P(B)", "sum_b P(A | b) P(B=b)", "sum_b P(b) sum_B P(A, B)"):
        assert implies(["event A, B"], f"P(A) = {clear}").status == "proved"


@pytest.mark.parametrize(
    "lines",
    [
        [r"E[Y \sum_x x p(x | Y)] = E[X Y]"],
        ["binary X, Y", r"E[\sum_x x P(x | Y)] = E[X]"],
        ["continuous X, Y", r"E[\int x p(x | Y) dx] = E[X]"],
        ["E[E_{p(x | Y)}[x]] = E[X]"],
    ],
)
def test_a_state_that_is_summed_inside_a_mean_is_no_new_variable(lines):
    assert implies(lines[:-1], lines[-1]).status == "proved"


@pytest.mark.parametrize("edge", ["->", "--"])
def test_a_graph_may_have_no_variables_at_the_least_size(edge):
    verdict = implies([f"model X_{{i-1}} {edge} X_i"], "X_{t+1} _||_ X_t for t = 1..N-2")
    assert (verdict.status, verdict.sizes) == ("refuted", {"N": 3})


@pytest.mark.parametrize(
    "lines",
    [
        ["P(x) = E[E[P(x | Y, Z) | Y]]"],
        ["model Y -> Z -> X", "P(x) = E[E[P(x | Y, Z) | Y]]"],
        ["P(x) = E[sum_z P(x | Y, z) P(z | Y)]"],
        ["P(x) = E[E_{p(z | Y)}[P(x | Y, z)]]"],
        ["binary Y_1, Y_2", r"2 P(x) = E[\sum_{i=1}^2 P(x | Y_i)]"],
        ["let m(Y) = P(x | Y)", "E[m(Y)] = P(x)"],
        ["let m(y) = P(X=x | Y=y)", "E[m(Y)] = P(X=x)"],
        ["binary X", "let m = E[P(x | Y, Z) | Y]", "E[m] = P(x)"],
        ["binary X, Y", "let m(Y) = sum_x x P(x | Y)", "E[X m(Y)] = E[m(Y) m(Y)]"],
        ["let r = log P(X)", "E[r] = -H(X)"],
    ],
)
def test_a_state_stays_fixed_however_deep_in_a_mean_it_stands(lines):
    assert implies(lines[:-1], lines[-1]).status == "proved"


def test_a_small_letter_beside_a_capital_may_be_fixed_in_a_mean():
    with pytest.raises(InputError, match="x could stay fixed in this mean"):
        implies(["E[Y | x] = E[Y]"], "E[x Y] = x E[Y]")
    assert implies([], "E[x Y | x] = x E[Y | x]").status == "proved"
    assert implies(['"x" _||_ Y'], 'E["x" Y] = E["x"] E[Y]').status == "proved"
