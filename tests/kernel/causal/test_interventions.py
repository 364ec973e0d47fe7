from dataclasses import replace

import pytest
from kernel.building import (
    BINARY,
    COPY,
    FAIR,
    NOISY,
    PAIR,
    PATH,
    PREMISE,
    ask,
    atom,
    bayes,
    effect,
    instance,
    parse_expression,
    prove,
    refute,
    rejected,
    table,
)

from indep.kernel.calculus.terms import Expander
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_defined
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Equation, Intervention
from indep.kernel.core.model import Model
from indep.kernel.core.settings import Ancestral
from indep.kernel.judgement import Judgement
from indep.kernel.signs.parametrizations import of_model
from indep.kernel.sums.tables import Factored
from indep.kernel.tables.zeros import observed_positive

SAME, EFFECT = "P(B | do(A)) = P(B | A)", effect("P(B | do(A))")
A, B = ("A", None), ("B", None)


def about(*parts):
    return Equation(*[Intervention(*parts)] * 2)


@pytest.mark.parametrize(
    ("claim", "setting", "complaint"),
    [
        (SAME, {"model": None}, "needs a model"),
        (SAME, {"model": PATH}, "an undirected model has none"),
        (SAME, {"model": Model("table", PAIR.states, (NOISY,))}, "a joint table has none"),
        (SAME, {"model": Ancestral("bayes", PAIR.states, PAIR.factors)}, "give one DAG"),
        (SAME, {"causal": False}, "cannot be written"),
        (SAME, {"model": "A -> B", "family": "gaussian"}, "cannot be asked of Gaussians"),
        (SAME, {"model": "A -> B; A [hidden]"}, "cannot set it"),
        (SAME, {"model": bayes("A", COPY)}, "the fixed entries force one"),
        (about((), (A,)), {}, "cannot be written"),
        (about((B,), ()), {}, "cannot be written"),
        (about((B,), (A, A)), {}, "cannot stand again"),
        (about((A,), (A,)), {}, "cannot stand again"),
        (about((B,), (A,), (A,)), {}, "cannot stand again"),
        (EFFECT, {"positive": True}, "stands alone"),
        (EFFECT, {"given": "A _||_ B"}, "stands alone"),
        (EFFECT, {"model": bayes(FAIR, "AB")}, "stands alone"),
        (EFFECT, {"model": "A -> B; B [hidden]"}, "about observed variables"),
        (EFFECT, {"model": "A -> C"}, "unknown variable"),
        (replace(EFFECT, query=Intervention((B,), (A,), (B,))), {}, "a variable twice"),
    ],
)
def test_what_cannot_be_asked(claim, setting, complaint):
    with rejected(complaint):
        Judgement(ask(claim, **{"model": PAIR} | setting), "unknown")


COPIES = [table("U" + name, 1, 0, 0, 1) for name in "AB"]


def test_hidden_zeros_may_leave_each_observed_outcome_possible():
    same = "P(B | do(A)) = P(B | do(A))"
    for model in (bayes(FAIR, COPY), bayes(FAIR, "AB"), bayes("U", COPIES[0], "UB", hidden="U")):
        assert prove(same, PREMISE, model=model)
    with rejected("force one"):
        prove(same, PREMISE, model=bayes("U", *COPIES, hidden="U"))


def test_a_counterexample_has_no_observed_zero_unless_the_model_is_numbers():
    claim = "P(B | do(A)) = P(B)"
    assert refute(claim, instance(FAIR, NOISY), model=PAIR)
    assert refute(claim, instance(FAIR, COPY), model=bayes(FAIR, COPY))
    with rejected("observed distribution has a zero"):
        refute(claim, instance(FAIR, COPY), model=PAIR)


def test_to_set_is_not_to_see():
    witness = instance(FAIR, NOISY)
    (sides,) = refute("P(A=0 | do(B=0)) = P(A=0 | B=0)", witness, model=PAIR).details
    assert (str(sides.left), str(sides.right)) == ("1/2", "2/3")
    for claim in (SAME, "P(A | do(B)) = P(A)"):
        with rejected("does not fail"):
            refute(claim, witness, model=PAIR)
    chain = instance(FAIR, NOISY, table("BC", 1, 0, 0, 1))
    model = bayes(*chain.factors)
    (shown,) = refute("P(B=0 | do(A=1), C=0) = P(B=0 | do(A=1))", chain, model=model).details
    assert (str(shown.left), str(shown.right)) == ("1", "1/3")


def test_zeros_that_a_hidden_variable_cannot_fill():
    assert not observed_positive(PAIR.states, [table("A", 1, 0)], (), Budget())
    states = dict.fromkeys("UAB", BINARY)
    assert not observed_positive(states, [table("U", 1, 0), COPIES[0]], "U", Budget())
    assert observed_positive(states, [table("U", 1, 0), table("UA", 1, 1, 0, 1)], "U", Budget())


def test_a_long_table_may_lack_the_row_that_a_do_needs(monkeypatch):
    for module in ("core.model", "tables.joint"):
        monkeypatch.setattr(f"indep.kernel.{module}.MAX_LISTED_ROWS", 1)
    claim, sure = "sum_B P(B | do(A=1)) = 1", table("A", 1, 0)
    assert prove(claim, {"kind": "polynomial"}, model=bayes(sure, COPY))
    with pytest.raises(LimitError, match="in a table under do"):
        prove(claim, {"kind": "polynomial"}, model=bayes(sure, table("AB", 1, 0, 0, 0)))


@pytest.mark.parametrize(
    "use",
    [
        lambda claim: Expander(list, Budget()).terms(claim.left, {}),
        lambda claim: Factored((), Budget()).value(claim.left, {}),
        lambda claim: of_model(ask(claim, model=PAIR), [claim], Budget()).condition(claim, True),
    ],
)
def test_the_algebras_of_other_rules_know_no_intervention(use):
    with rejected("no intervention"):
        use(ask(SAME).claim)


def test_only_an_intervention_with_no_condition_is_surely_defined():
    for text, sure in (("P(B | do(A))", True), ("P(B | do(A), C)", False)):
        assert is_defined(parse_expression(text), [atom("A B C")], True, Budget()) == sure
