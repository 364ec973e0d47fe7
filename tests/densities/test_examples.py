"""Formulas as books write them, through the public interface."""

import json
import pickle
from pathlib import Path

import pytest
import sympy
from densities.examples import EXAMPLES, REFUSALS

from indep import BayesNet, Distribution, InputError, check_proof, construct, grade, implies, verify

CASES = Path(__file__).parents[1] / "cases"
FORMULAS, ERRATA = (
    json.loads((CASES / f"{name}.json").read_text("utf-8")) for name in ("formulas", "errata")
)


def ask(text):
    *premises, claim = text.split(" ;; ")
    return implies(premises, claim)


@pytest.mark.parametrize(("text", "expected"), EXAMPLES)
def test_a_formula_gets_its_verdict_which_saves_and_prints(text, expected):
    verdict = ask(text)
    assert verdict.status == expected
    assert verify(json.loads(json.dumps(verdict.to_dict()))).status == expected
    assert str(verdict).startswith(expected) and expected in verdict._repr_html_()


@pytest.mark.parametrize(("text", "cause"), REFUSALS)
def test_what_cannot_be_asked_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        ask(text)


@pytest.mark.parametrize("case", FORMULAS, ids=lambda case: case["id"])
def test_a_written_proof_is_judged_at_its_line(case):
    report = check_proof(case["proof"])
    bad_lines = [step.line for step in report.steps if step.status != "proved"]
    assert (report.status, min(bad_lines, default=None)) == (case["expect"], case["bad_line"])
    assert verify(report.to_dict()).status == case["expect"]


@pytest.mark.parametrize("case", ERRATA, ids=lambda case: case["id"])
def test_a_slip_is_refuted_and_its_correction_proved(case):
    statuses = [implies(case["premises"], case[key]).status for key in ("wrong", "right")]
    assert statuses == ["refuted", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"p(x) = \sum_c \int p(x|z,c) p(z,c) dz",
        r"p(z|x) = \frac{p(x|z) p(z)}{\int p(x|z') p(z') dz'}",
        r"H(X) = -\sum_x p(x) \ln p(x)",
        "continuous X ;; Var(X) = E[Var(X | Y)] + Var(E[X | Y])",
        "E[X Y | Y] = Y E[X | Y]",
        r"I(X;Y) = \sum_y p(y) D(p(x|y) \| p(x))",
    ],
)
def test_a_verdict_reads_back_as_itself_and_pickles(text):
    verdict = ask(text)
    continuous = verdict.to_dict()["question"].get("continuous", [])
    again = implies([f"continuous {name}" for name in continuous], verdict.claim)
    assert (again.status, again.claim) == (verdict.status, verdict.claim)
    assert pickle.loads(pickle.dumps(verdict)).to_dict()["scope"] == verdict.to_dict()["scope"]


def test_each_reading_beside_an_integral_names_the_line_that_chooses_it():
    claim = r"p(y) \int p(x) dx <= \int p(x) dx"
    with pytest.raises(InputError, match=r"(?s)`continuous y`.*`discrete y`"):
        implies([], claim)
    assert implies(["continuous y"], claim).status == "refuted"
    assert implies(["discrete y"], claim).status == "proved"


def test_in_a_model_s_numbers_the_unit_follows_the_logarithm():
    coin = Distribution(["X"], {(0,): 1, (1,): 1})
    assert coin.check(r"H(X) = \ln 2").status == coin.check(r"H(X) = \log 2").status == "proved"
    assert coin.check(r"H(X) + \ln 1 = 1").status == "refuted"
    assert coin.prob(r"H(X) + \ln P(X=0)") == 0
    assert coin.prob(r"\ln P(X=0)") == -sympy.log(2)
    assert coin.prob(r"\log P(X=0)") == -1


def test_the_logarithm_of_zero_has_no_value_unless_its_weight_is_zero():
    sure = Distribution(["X", "Y"], {(0, 0): 1, (1, 1): 1})
    assert sure.prob(r"-\sum_{x,y} p(x,y) \log p(x,y)") == 1
    with pytest.raises(InputError, match="undefined"):
        sure.prob(r"\log P(X=0, Y=1)")
    with pytest.raises(InputError):
        sure.check(r"\log P(X=0, Y=1) = 7")
    with pytest.raises(InputError):
        implies([], r"\log 0 = 7")


def test_a_constructed_density_shows_its_boxes():
    text = " ".join(str(construct(["continuous X", "p(x) > 1"])).split())
    assert "uniform" in text and "[0, 1/4), [1/4, 1/2)" in text and "differ" not in text


def test_a_submission_may_have_integrals_and_logarithms():
    exercise = "model a -> b\ngoal p(b) = ∫ p(b|a) p(a) da"
    assert grade(exercise, "p(b) = ∫ p(a,b) da = ∫ p(b|a) p(a) da").accepted
    exercise = "goal log p(a,b) = log p(a) + log p(b|a)"
    assert grade(exercise, "log p(a,b) = log(p(a) p(b|a)) = log p(a) + log p(b|a)").accepted


def test_a_network_with_symbols_has_log_likelihoods():
    net = BayesNet("A -> B")
    assert net.check(r"\log P(A, B) = \log P(A) + \log P(B | A)").status == "proved"
    assert net.check(r"\log P(A, B) = \log P(A) + \log P(B)").status == "refuted"
    with pytest.raises(InputError, match="needs numbers"):
        net.prob(r"\log P(A=1)")
