"""What is sound of tables, and is refused beside densities or logarithms."""

from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.goals import question

from indep import CertificateError, implies, verify
from indep.kernel.core.language import Primed
from indep.kernel.core.logic import Premise
from indep.kernel.independence.inequality import Shannon
from indep.kernel.judgement import Judgement
from indep.kernel.sums.rewriting import Multiple, Substitution, Summed
from indep.kernel.sums.tables import Tables

ONE, GIVEN = Fraction(1), Premise()
X = ("x", None)
XY = "continuous x, y ;; "


IMPROPER = XY + r"p(y) = \int p(y|x) dx ;; p(y) = 2 p(y)"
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
    (r"p(x) = \log 1 ;; p(x) p(y|x) = 1", Substitution(0, 0, False, GIVEN), "masks nothing"),
]


@pytest.mark.parametrize(("text", "rule", "cause"), UNSOUND)
def test_an_unsound_step_is_refused(text, rule, cause):
    with pytest.raises(CertificateError, match=cause):
        Judgement(question(text), "proved", rule)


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
