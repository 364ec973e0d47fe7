"""The rule `formula`, which stands only in expansions and so is built here as a typed rule."""

from fractions import Fraction

import pytest
from kernel.building import ask, effect, parse_expression, prove, rejected

from indep.kernel.causal.truncation import Formula
from indep.kernel.core.errors import IllFormedError
from indep.kernel.core.language import Addition, Probability, Product, Sum
from indep.kernel.judgement import Judgement

FORK, TOTAL = "Z -> X -> Y; Z -> Y", "P(Y | do(X))"
ADJUSTED = "sum_Z P(Y | X, Z) P(Z)"


def identified(model, formula, query=TOTAL, status="proved"):
    formula = parse_expression(formula) if isinstance(formula, str) else formula
    return Judgement(ask(effect(query), model=model), status, Formula(formula)).derivation


@pytest.mark.parametrize(
    ("model", "formula"),
    [
        (FORK, ADJUSTED),
        (FORK, "sum_Z P(X, Y, Z) / P(X | Z)"),
        ("X -> Z -> Y; X <-> Y", "sum_Z P(Z | X) sum_X P(Y | X, Z) P(X)"),
    ],
)
def test_a_formula_is_shown_and_its_equation_left_to_truncation(model, formula):
    step = identified(model, formula)
    assert step.details == parse_expression(formula) and step.rules() == {"formula", "truncation"}


@pytest.mark.parametrize(
    ("model", "formula", "complaint"),
    [
        (FORK, "P(Y | X)", "the two sides differ"),
        ("X -> Y; X <-> Y", TOTAL, "probabilities with no do"),
        ("X -> Y; X <-> Y", f"{TOTAL} P(X) / P(X)", "probabilities with no do"),
        (f"{FORK}; Z [hidden]", ADJUSTED, "has a hidden variable"),
        ("X -> Y; Z", "P(Y | X) P(Z=7) / P(Z=7)", "names a state"),
        ("X -> Y; Z", "P(Y | X) (P(Z) - P(X)) / (P(Z) - P(X))", "may be undefined"),
    ],
)
def test_what_is_no_formula_for_the_effect(model, formula, complaint):
    with rejected(complaint):
        identified(model, formula)


def test_a_formula_may_not_count_the_states_of_a_hidden_variable():
    count = Sum(("U",), Fraction(1))
    with rejected("has a hidden variable"):
        identified("X -> Y; U [hidden]", Product((parse_expression("P(Y | X)"), count), (count,)))


def test_a_formula_may_name_the_states_of_its_query():
    assert identified("X -> Y", "P(Y=1 | X=0)", "P(Y=1 | do(X=0))")


@pytest.mark.parametrize("formula", [Probability((("Q", None),), ()), Addition(())])
def test_a_formula_is_well_formed(formula):
    with pytest.raises(IllFormedError):
        identified("X -> Y", formula)


def test_a_formula_refutes_nothing():
    with rejected("proves identification"):
        identified("X -> Y", "P(Y | X)", status="refuted")


@pytest.mark.parametrize("kind", ["formula", "circuits"])
def test_a_rule_for_expansions_is_no_kind_of_certificate(kind):
    with rejected("expected a known kind"):
        prove(effect(TOTAL), {"kind": kind}, model="X -> Y")
