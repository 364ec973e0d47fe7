"""Each guard of the rules on densities and logarithms, tripped by a step that would be unsound."""

from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import pytest

from indep import CertificateError, implies, verify
from indep.kernel.core.budget import Budget
from indep.kernel.core.integrals import converges
from indep.kernel.core.language import Primed, Probability
from indep.kernel.core.logic import Premise
from indep.kernel.densities.rules import Discrete, Dominated, Exhaustion, discrete_part
from indep.kernel.independence.inequality import Shannon
from indep.kernel.judgement import Judgement
from indep.kernel.logarithms.rules import Entropy, Exponential, Gathering, Gibbs, Group, Surprisal
from indep.kernel.sums.rewriting import Multiple, Substitution, Summed
from indep.kernel.sums.tables import Tables
from indep.kernel.tables.logpolynomial import LogPolynomial

ONE, GIVEN = Fraction(1), Premise()
X, Y = ("x", None), ("y", None)
XY = "continuous x, y ;; "


def question(text):
    *premises, claim = text.split(" ;; ")
    return implies(premises, claim, timeout=0)._question


def group(*numbers, bits=0):
    return Group(tuple((number, ONE) for number in numbers), Fraction(bits))


def gathering(*numbers, ordered=False, bits=0):
    return Gathering(group(*numbers, bits=bits), ordered, ())


IMPROPER = XY + r"p(y) = \int p(y|x) dx ;; p(y) = 2 p(y)"
KL = r"\sum_x p(x) \log \frac{p(x)}{p(x|y)}"
UNSOUND = [
    (IMPROPER, Substitution(0, 0, False, GIVEN), "may be infinite"),
    (IMPROPER, Multiple(0, ONE, (), (), GIVEN), "may be infinite"),
    (IMPROPER, Summed(0, (), (), ("y",), GIVEN), "may be infinite"),
    (XY + r"p(x) = 1 - p(y) ;; \int p(x) dx = 1", Substitution(0, 0, False, GIVEN), "diverge"),
    (
        XY + "p(x) p(x') = 0 ;; p(x) = 0",
        Summed(0, ((("x", Primed(1)), X),), (), (), GIVEN),
        "may meet",
    ),
    (
        XY + "p(x) = p(x') ;; p(x) = p(y)",
        Multiple(0, ONE, ((X, ("x", Primed(1))),), (), GIVEN),
        "two values",
    ),
    (XY + "E[E[x | y]] = E[x]", Tables(blocks=((("x", "y"), ()),), proofs=(GIVEN,)), "a zero"),
    (XY + "H(x) >= 0", Shannon((), ((ONE, (("x",), ("x",), ())),)), "may be negative"),
    (XY + "H(x, y) = H(x) + H(y) ;; x _||_ y", Shannon((), (), ((-ONE, 0),)), "may be infinite"),
    (XY + "p(x) <= 1", Dominated(), "larger than its integral"),
    (XY + "p(x, c) < p(x)", Dominated(), "strict"),
    (XY + "p(x, c | y) <= p(x)", Dominated(), "no term"),
    (XY + "p(x, c) / p(y) <= p(x)", Dominated(), "divisors"),
    (XY + "p(x, c) p(y) <= p(x)", Dominated(), "one factor"),
    (XY + "(1 - p(y)) p(c) <= 1 - p(y)", Dominated(), "negative"),
    (XY + "p(x) <= 1", Discrete(GIVEN), "has a continuous"),
    (XY + "p(x) >= 0 ;; not H(A) < 0", Discrete(GIVEN), "for want of a value"),
    (r"p(x) = \log 1 ;; p(x) p(y|x) = 1", Substitution(0, 0, False, GIVEN), "masks nothing"),
    (r"\log p(x) = \log p(y) + 1 ;; p(x) = p(y)", Exponential(0, GIVEN), "more than"),
    (r"\log p(x) = \ln p(y) ;; p(x) = p(y)", Exponential(0, GIVEN), "bases differ"),
    (r"2 \log p(x) = \log p(y) ;; p(x) = p(y)", Exponential(0, GIVEN), "has a weight"),
    (r"\log(p(x) - 1) = \log p(y) ;; p(x) = p(y)", Exponential(0, GIVEN), "negative"),
    (XY + "P(C=0|x) + P(C=1|x) = 1", Exhaustion("C", GIVEN), "no declared states"),
    (r"\ln p(x) = \log p(x)", gathering(0, 1), "bases differ"),
    (r"\ln p(x) = 1", gathering(0, bits=-1), "bases differ"),
    (r"\log p(x) = 0", gathering(0, 0), "repeated"),
    (r"(p(y) - 1) \log p(x) <= 0", gathering(0, ordered=True), "may be negative"),
    (r"p(y) \log(p(x)/2) < 0", gathering(0, ordered=True), "may be zero"),
    (r"\log p(y) = \sum_x p(x) \log p(x)", gathering(0, 1), "summed over more"),
    (r"\log p(x) \log p(y) = 0", gathering(0), "multiplied by another"),
    (r"\log p(x) = \log p(y)", Gathering(Group(((0, ONE), (1, -ONE))), False, ()), "multiple"),
    (XY + r"\int p(y|x) \log p(y) dx = \log p(y)", gathering(0, 1), "may diverge"),
    (rf"{KL} > 0", Gibbs(group(0), Probability((X,), (Y,)), ()), "not strict"),
    (rf"{KL} >= 0", Gibbs(group(0), Fraction(-1), ()), "may be negative"),
    (rf"{KL} >= 0", Gibbs(group(0), Probability((("w", None),)), ()), "new events"),
    (rf"{KL} >= 0", Gibbs(group(0), Probability((Y,), (X,)), ()), "undefined"),
    (r"H(x) = -\sum_x p(x) \log p(x) + \ln 1", Entropy(0, ONE, ()), "unit"),
    (r"\sum_x p(x) \log p(x|y) = 0", Entropy(0, ONE, ()), "not averaged"),
    (r"\sum_x p(x) \log(2 p(x)) = 0", Entropy(0, ONE, ()), "no product"),
    (r"\sum_x p(x) \log p(x) = 0", Entropy(0, -ONE, ()), "not positive"),
    (r"p(x) \log p(x) = 0", Entropy(0, ONE, ()), "no outcomes"),
    (r"H(x) = \log 2", Surprisal(True, ()), "states are open"),
    (r"\log p(x) = \log p(y)", gathering(0, 1), "needs one proof"),
]


@pytest.mark.parametrize(("text", "rule", "cause"), UNSOUND)
def test_an_unsound_step_is_refused(text, rule, cause):
    with pytest.raises(CertificateError, match=cause):
        Judgement(question(text), "proved", rule)


@pytest.mark.parametrize(
    ("text", "finite"),
    [
        (r"\int p(x|y) p(y) dy", True),
        (r"\iint p(x|y) p(y) dx dy", True),
        (r"p(x) \int p(x) dx", True),
        (r"\int p(x|y) dy", False),
        (r"\int p(x)^2 dx", False),
        (r"\int p(x|y) p(y|x) dx", False),
        (r"\int p(x, y) / p(x) dx", False),
        (r"\int (1 + p(x)) dx", False),
        (r"\int x p(x) dx", False),
        ("H(x)", False),
    ],
)
def test_only_products_of_conditionals_surely_converge(text, finite):
    goal = question(f"{XY}{text} = 0")
    assert converges(goal.claim.left, goal.setting.continuous) is finite


@pytest.mark.parametrize(
    "text",
    [
        "P(X) <= 1",
        "H(X) >= 0",
        "P(X, Y) <= P(Y)",
        "P(X) >= P(X)^2",
        r"\log P(X) <= 0",
        "sum_X P(X, X=x') = P(X=x')",
        "P(Y) > 0 ;; P(X, Y) > 0 ;; P(X, Y) <= 1",
    ],
)
def test_a_proof_for_tables_does_not_pass_for_densities(text):
    *premises, claim = text.split(" ;; ")
    data = implies(premises, claim).to_dict()
    assert data["status"] == "proved"
    data["question"]["continuous"] = ["X"]
    del data["scope"]
    with pytest.raises(CertificateError):
        verify(data)


def test_an_entropy_that_may_be_void_for_densities_is_no_premise_among_tables():
    goal = question("continuous X ;; H(A) = 0 ;; A _||_ B")
    assert discrete_part(goal).premises != goal.premises


@pytest.mark.parametrize(
    ("widths", "cause"),
    [({"x": 0}, "no width"), ({"x": Fraction(1, 4), "c": 2}, "discrete"), ({}, "does not fail")],
)
def test_the_widths_of_a_counterexample_are_checked(widths, cause):
    judgement = implies(["continuous x"], "p(x) <= 1")._judgement
    with pytest.raises(CertificateError, match=cause):
        forged = replace(judgement.instance, widths=widths)
        Judgement(judgement.question, "refuted", judgement.rule, forged)


def test_means_on_boxes_are_integrals_and_not_sums():
    """One box of width w has the variance w^2 / 12, and one state has none."""
    refutation = implies([], "Var(X) > 0")._judgement
    for claim, status in (("Var(X) != 1/12", "refuted"), ("Var(X) > 0", "rejected")):
        goal = question(f"continuous X ;; {claim}")
        with nullcontext() if status == "refuted" else pytest.raises(CertificateError):
            Judgement(goal, "refuted", refutation.rule, refutation.instance)


def test_logarithms_are_compared_exactly():
    def ln(number):
        return LogPolynomial.log(Fraction(number), natural=True)

    budget, bits = Budget(), LogPolynomial.log(Fraction(6), natural=False)
    assert (ln(6) * ln(10) - (ln(2) + ln(3)) * (ln(20) - ln(2))).sign(budget) == 0
    assert (bits * ln(2) - ln(6)).sign(budget) == 0
    assert (ln(10**40 + 1) - 40 * ln(10)).sign(budget) == 1
    assert (ln(2) - Fraction("0.69314718055994530941723212146")).sign(budget) == -1
