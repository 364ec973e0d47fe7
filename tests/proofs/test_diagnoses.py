"""The cause that a false step is given must be a real one."""

import pytest

from indep import BayesNet, check_proof, save

ALARM = """event F, A
assume a: P(F) = 0.002
assume b: P(A | F) = 0.95
assume c: P(A | not F) = 0.03
"""


def reason(text):
    step = check_proof(text).steps[-1]
    assert step.status == "refuted"
    return step.reason


@pytest.mark.parametrize(
    "step", ["P(A) = P(A | F) + P(A | not F)", "P(A) = 0.98", "P(A) > 0.99", "P(F | A) = 0.5"]
)
def test_an_independence_that_would_give_anything_is_not_blamed(step):
    assert "silently uses" not in reason(f"{ALARM}have s: {step}")


@pytest.mark.parametrize("step", ["P(A, F) = P(A) P(F)", "P(F | A) = 0.002"])
def test_one_that_gives_the_step_is_blamed_though_the_numbers_deny_it(step):
    assert "silently uses A _||_ F" in reason(f"{ALARM}have s: {step}").replace(
        "F _||_ A", "A _||_ F"
    )


def test_one_that_can_hold_beside_the_numbers_is_blamed():
    text = "event A, B\nassume a: P(A) = 0.2\nassume b: P(B) = 0.5\nhave s: P(A, B) = 0.1"
    assert "silently uses" in reason(text)


def test_the_numbers_of_a_model_make_no_independence_the_cause_of_everything(tmp_path, monkeypatch):
    tables = {"A": [0.5, 0.5], "B": {"A=0": [0.9, 0.1], "A=1": [0.4, 0.6]}}
    save(BayesNet("A -> B").with_cpts(tables), tmp_path / "net.json")
    monkeypatch.chdir(tmp_path)
    header = 'model "net.json"\nhave s: '
    assert "silently uses" not in reason(f"{header}P(B=1) = P(B=1 | A=0) + P(B=1 | A=1)")
    assert "silently uses" in reason(f"{header}P(A, B) = P(A) P(B)")


def test_zeros_are_blamed_only_for_a_real_use_of_intersection():
    header = "assume a: X _||_ Y | Z\nassume b: X _||_ Z | Y\nhave s: "
    for cited in ("", " a, b"):
        assert "zeros" in reason(f"{header}X _||_ Y, Z by intersection{cited}")
        assert "zeros" not in reason(f"{header}Y _||_ Z by intersection{cited}")


def test_the_ends_of_a_chain_of_inequalities_are_not_called_unequal():
    ends = check_proof("have s: P(X) <= P(X) + P(Y) <= P(Y)").steps[0]
    assert ends.status == "refuted" and "not equal" not in ends.reason
