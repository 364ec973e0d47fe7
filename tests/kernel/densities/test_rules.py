"""The goals that each rule on densities leaves, and the unsound steps that it refuses."""

from dataclasses import replace

import pytest
from kernel.building import rejected
from kernel.goals import claims_of, left_by, printed, question

from indep.kernel.core.logic import Premise
from indep.kernel.densities.rules import Discrete, Dominated, Exhaustion
from indep.kernel.judgement import Judgement

GIVEN, XY = Premise(), "continuous X, Y"


@pytest.mark.parametrize(
    ("premise", "claim", "is_kept"),
    [
        ("A _||_ B", "P(A) <= P(B)", True),
        ("A _||_ B", "not A _||_ C", True),
        ("A _||_ X", "H(A) = 0", False),
        ("H(A) = 0", "H(A, B) = H(B)", True),
        ("H(A) = 0", "A _||_ B", False),
        ("H(A) = 0", "P(A) <= P(B)", False),
        ("H(A) = 0", "H(B) = 0 or A _||_ B", False),
        ("sum_A P(A) log(P(A)) = 0", "log(P(A)) = 0", False),
    ],
)
def test_a_premise_is_kept_among_tables_only_if_it_means_the_same_there(premise, claim, is_kept):
    goal = question(XY, premise, claim)
    (finite,) = left_by(Discrete(GIVEN), goal)
    assert finite.claim == goal.claim and not finite.setting.continuous
    assert printed(*finite.premises) == (printed(*goal.premises) if is_kept else "1 = 1")


def test_the_discrete_part_keeps_the_states_and_functions_of_discrete_variables():
    lines = "function f(A)", "function g(A, X)", "states A: 2", "model A -> X -> B"
    (finite,) = left_by(Discrete(GIVEN), question("continuous X", *lines, "A _||_ B"))
    assert finite.model is None and finite.setting.states == {"A": ("0", "1")}
    assert finite.setting.functions == {"f": ("A",)}


@pytest.mark.parametrize(
    ("claim", "restated"),
    [
        ("P(X) = P(X, C)", "P(X, C=0) + P(X, C=1) = P(X, C)"),
        ("P(X | C) <= 2 P(C | X)", "P(X | C) <= 2 (P(C, X) / (P(X, C=0) + P(X, C=1)) + 0)"),
        (
            "P(Y) P(X | Y) = 1",
            "(P(Y, C=0) + P(Y, C=1)) "
            "((P(X, Y, C=0) + P(X, Y, C=1)) / (P(Y, C=0) + P(Y, C=1)) + 0) = 1",
        ),
    ],
)
def test_each_marginal_is_summed_over_the_declared_states(claim, restated):
    goal = question(XY, "states C: 2", claim)
    assert claims_of(left_by(Exhaustion("C", GIVEN), goal)) == [restated]


def test_one_state_is_not_summed_over():
    goal = question(XY, "P(X) = P(X, C)")
    setting = replace(goal.setting, states={"C": ("0",)})
    with rejected("no declared states"):
        left_by(Exhaustion("C", GIVEN), replace(goal, setting=setting))


@pytest.mark.parametrize(
    "claim",
    [
        "P(X, C) <= P(X)",
        "P(X) >= P(X, C)",
        "P(C | X) <= 1",
        "P(X, C | Y) P(Y) P(Y) / P(D) <= P(Y) P(X | Y) P(Y) / P(D)",
        "P(C | X) P(X) <= P(X)",
        "0 <= P(X) + P(Y) / P(X)",
        "P(X, C) <= P(C, X)",
    ],
)
def test_one_term_of_a_sum_is_at_most_the_sum(claim):
    assert Judgement(question(XY, claim), "proved", Dominated()).derivation.parts == ()


@pytest.mark.parametrize(
    ("claim", "rule", "cause"),
    [
        ("P(X, C) = P(X)", Dominated(), "no inequality"),
        ("P(X, C) < P(X)", Dominated(), "strict"),
        ("P(X) <= 1", Dominated(), "larger than its integral"),
        ("P(X, Y, C) <= P(X)", Dominated(), "larger than its integral"),
        ("P(X) <= P(X, C)", Dominated(), "no term"),
        ("P(X, C) >= P(X)", Dominated(), "no term"),
        ("P(X, C | Y) <= P(X)", Dominated(), "no term"),
        ("P(X, C) / P(Y) <= P(X)", Dominated(), "divisors"),
        ("P(X, C) P(Y) <= P(X)", Dominated(), "one factor"),
        ("P(X, C) <= P(X) P(Y)", Dominated(), "one factor"),
        ("1 <= P(X)", Dominated(), "one factor"),
        ("2 P(X) <= P(X)", Dominated(), "no probability"),
        ("P(C) <= 0.5", Dominated(), "no probability"),
        ("(1 - P(Y)) P(C) <= 1 - P(Y)", Dominated(), "negative"),
        ("0 <= 1 - P(Y)", Dominated(), "negative"),
        ("1 - P(Y) <= 1", Dominated(), "negative"),
        ("P(X) <= 1", Discrete(GIVEN), "has a continuous"),
        ("not H(A) < 0", Discrete(GIVEN), "for want of a value"),
        ("A _||_ B or not H(A) < 0", Discrete(GIVEN), "for want of a value"),
        ("P(C=0 | X) + P(C=1 | X) = 1", Exhaustion("C", GIVEN), "no declared states"),
        ("states C: 2 ;; C _||_ X", Exhaustion("C", GIVEN), "compares nothing"),
    ],
)
def test_an_unsound_step_is_refused(claim, rule, cause):
    with rejected(cause):
        left_by(rule, question(XY, claim))
