"""The goals that each rule on logarithms leaves, and the unsound steps that it refuses."""

from fractions import Fraction

import pytest
from kernel.building import rejected
from kernel.goals import claims_of, expression, left_by, printed, question

from indep.kernel.core.logic import Premise
from indep.kernel.logarithms.rules import Entropy, Exponential, Gathering, Gibbs, Group, Surprisal

GIVEN, ONE, XY = Premise(), Fraction(1), "continuous X, Y ;; "
KL = "sum_X P(X) log(P(X) / P(X | Y))"


def group(*multiples, bits=0):
    """The first terms, in order."""
    return Group(tuple(enumerate(map(Fraction, multiples))), Fraction(bits))


def gathering(*multiples, ordered=False, bits=0):
    return Gathering(
        group(*multiples, bits=bits), ordered, (GIVEN,) * (len(multiples) + 2 + bool(bits))
    )


def gibbs(other, *multiples):
    other = expression(other) if isinstance(other, str) else other
    return Gibbs(group(1, *multiples), other, (GIVEN,) * (len(multiples) + 4))


def entropy(times=1):
    return Entropy(0, Fraction(times), (GIVEN, GIVEN))


def step(rule, text):
    return claims_of(left_by(rule, question(text)))


@pytest.mark.parametrize(
    ("claim", "rule", "left"),
    [
        (
            "log(P(A)) + log(P(B)) = log(P(C)) + P(D)",
            gathering(1, 1, 1),
            ["1 = 1", "1 = 1", "1 = 1", "P(A) P(B) = P(C)", "0 = P(D)"],
        ),
        (
            "ln(P(A)) <= ln(P(B)) / 2",
            gathering(1, "1/2"),
            ["1 = 1", "1 / 2 = 0.5", "P(A) P(A) = P(B)", "0 <= 0"],
        ),
        ("log(P(A)) = 2", gathering(1, bits=-2), ["1 = 1", "2 = 2", "P(A) = 2 * 2", "2 = 2"]),
        (
            "log(P(A)) + 1/2 = 0",
            gathering(1, bits="1/2"),
            ["1 = 1", "0.5 = 0.5", "P(A) P(A) * 2 = 1", "1 / 2 - 0.5 = 0"],
        ),
        (
            "sum_A P(A, B) log(P(B | A)) = P(B) log(P(B))",
            gathering(1, 1),
            ["P(A, B) = P(A, B)", "P(B) = sum_A P(A, B)", "P(B | A) = P(B)", "0 = 0"],
        ),
        (
            XY + r"\int P(X) log(P(Y)) dX = log(P(Y))",
            gathering(1, 1),
            ["P(X) = P(X)", "1 = sum_X P(X)", "P(Y) = P(Y)", "0 = 0"],
        ),
        (
            XY + r"\int P(Y | X) log(P(X)) dX = 0",
            gathering(1),
            ["P(Y | X) = P(Y | X)", "P(X) = 1", "0 = 0"],
        ),
        (
            "P(B) log(P(A)) <= P(C)",
            gathering(1, ordered=True),
            ["P(B) = P(B)", "P(A) <= 1", "0 = P(C)"],
        ),
        (
            "sum_A P(A) log(P(A)) >= 0",
            gathering(1, ordered=True),
            ["P(A) = P(A)", "P(A) >= 1", "0 = 0"],
        ),
        ("2 log(P(A)) < 0", gathering(1, ordered=True), ["2 = 2", "P(A) < 1", "0 = 0"]),
        (
            "log(P(A)) = 0.5",
            gathering(1, bits="-1/2"),
            ["1 = 1", "0.5 = 0.5", "P(A) P(A) = 2", "0.5 = 0.5"],
        ),
        (
            XY + r"(\int P(Y | X) dX) log(P(Y)) = 0",
            gathering(1),
            ["∫ P(Y | X) dX = ∫ P(Y | X) dX", "P(Y) = 1", "0 = 0"],
        ),
        ("log(P(X_{1:N})) = 0", gathering(1), ["1 = 1", 'P("X_{1:N}") = 1', "0 = 0"]),
    ],
)
def test_logarithms_with_one_weight_are_gathered(claim, rule, left):
    assert step(rule, claim) == left


def test_a_power_may_be_as_large_as_the_limit():
    assert step(gathering(1, 64), "log(2) = 64 log(P(A))")[2].count("P(A)") == 64


@pytest.mark.parametrize(
    ("claim", "rule", "cause"),
    [
        ("A _||_ B", gathering(1), "compares nothing"),
        ("log(P(A)) = 0", gathering(), "missing"),
        ("log(P(A)) = 0", Gathering(Group(((0, ONE), (0, ONE))), False, ()), "repeated"),
        ("log(P(A)) = 0", gathering(1, 1), "no such logarithm"),
        ("log(P(A)) = 0", Gathering(group(1), False, ()), "needs one proof"),
        ("ln(P(A)) = log(P(A))", gathering(1, 1), "bases differ"),
        ("ln(P(A)) = 1", gathering(1, bits=-1), "bases differ"),
        ("log(P(A)) = log(P(B))", gathering(1, -1), "not positive"),
        ("log(P(A)) = log(P(B))", gathering(1, 0), "not positive"),
        ("log(P(A)) = log(P(B))", gathering(1, 65), "too large"),
        ("log(P(A)) = log(P(B))", gathering(1, "1/65"), "too large"),
        ("(P(B) - 1) log(P(A)) <= 0", gathering(1, ordered=True), "may be negative"),
        ("P(B) log(P(A) / 2) < 0", gathering(1, ordered=True), "may be zero"),
        ("P(B) log(P(A)) = 0", gathering(1, ordered=True), "may be zero"),
        ("sum_A log(P(A)) != 0", gathering(1, ordered=True), "may be zero"),
        ("log(P(B)) = sum_A P(A) log(P(A))", gathering(1, 1), "summed over more"),
        ("sum_{X_{1:N}} P(X_1) log(P(X_1)) = 0", gathering(1), "with sizes"),
        (XY + r"\int P(Y | X) log(P(Y)) dX = log(P(Y))", gathering(1, 1), "may diverge"),
        (f"{KL} = 0", gibbs("P(X | Y)"), "no inequality"),
        (f"{KL} > 0", gibbs("P(X | Y)"), "not strict"),
        (f"{KL} >= 0", gibbs(Fraction(-1)), "may be negative"),
        (f"{KL} >= 0", gibbs("P(W)"), "new events"),
        (f"{KL} >= sum_W P(W)", gibbs("P(W)"), "new events"),
        (f"{KL} >= 0", gibbs("P(Y | X)"), "undefined"),
        (f"{KL} >= 0", gibbs("function f(X) ;; f(X)"), "cannot be written"),
        (XY + r"\int P(X) log(P(X) / P(Y)) dX >= 0", gibbs("P(Y)"), "may diverge"),
        (XY + r"\int P(Y | X) log(P(X)) dX >= 0", gibbs("P(X)"), "may diverge"),
        ("H(A) = -sum_A P(A) log(P(A)) + ln(1)", entropy(), "unit"),
        ("sum_A P(A) log(P(A | B)) = 0", entropy(), "not averaged"),
        ("sum_A P(A) log(2 P(A)) = 0", entropy(), "no product"),
        ("sum_A P(A) log(P(A)) = 0", entropy(-1), "not positive"),
        ("sum_A P(A) log(P(A)) = 0", entropy(0), "not positive"),
        ("P(A) log(P(A)) = 0", entropy(), "no outcomes"),
        ("sum_{a, a'} P(A=a) log(P(A=a')) = 0", entropy(), "no outcomes"),
        ("H(A) = 1", Surprisal(False, (GIVEN,)), "no logarithm"),
        ("H(A) = log(2)", Surprisal(True, (GIVEN,)), "states are open"),
        ("states A: 2 ;; H(A, B) = log(2)", Surprisal(True, (GIVEN,)), "states are open"),
        ("states A: 17 ;; H(A) = log(2)", Surprisal(True, (GIVEN,)), "too many"),
    ],
)
def test_an_unsound_step_is_refused(claim, rule, cause):
    with rejected(cause):
        step(rule, claim)


def supposed(premise):
    goal = question(premise, "A _||_ B")
    (subgoal,) = left_by(Exponential(0, GIVEN), goal)
    assert subgoal.claim == goal.claim and subgoal.premises[:-1] == goal.premises
    return printed(subgoal.premises[-1])


def test_a_premise_about_logarithms_gives_one_with_no_value_where_it_has_none():
    assert (
        supposed("log(P(A)) - log(P(B)) = log(P(C)) - log(P(D))")
        == "P(A) P(D) / (P(B) P(C)) = P(A) P(D) / (P(A) P(D))"
    )


@pytest.mark.parametrize(
    ("premise", "cause"),
    [
        ("log(P(A)) <= log(P(B))", "no equation"),
        ("0 = 0", "more than"),
        ("log(P(A)) = log(P(B)) + 1", "more than"),
        ("log(P(A)) + P(C | D) = log(P(B)) + P(C | D)", "more than"),
        ("log(P(A)) = ln(P(B))", "bases differ"),
        ("2 log(P(A)) = log(P(B))", "has a weight"),
        ("sum_A log(P(A)) = log(P(B))", "has a weight"),
        ("log(P(A) - 1) = log(P(B))", "negative"),
    ],
)
def test_only_a_sum_of_logarithms_is_exponentiated(premise, cause):
    with rejected(cause):
        supposed(premise)


@pytest.mark.parametrize(
    ("claim", "other", "left"),
    [
        (
            "sum_X P(X) log(P(Y)) >= 0",
            "P(X | Y)",
            ["P(X) = P(X)", "P(X) = P(X | Y) P(Y)", "sum_X P(X | Y) = sum_X P(X)", "0 >= 0"],
        ),
        (
            f"{KL} >= P(C)",
            "P(X | Y)",
            [
                "P(X) = P(X)",
                "P(X) = P(X | Y) P(X) / P(X | Y)",
                "sum_X P(X | Y) = sum_X P(X)",
                "0 >= P(C)",
            ],
        ),
        (
            XY + r"\int P(X) log(P(X | Y) / P(X)) dX <= 0",
            "P(X | Y)",
            [
                "P(X) = P(X)",
                "P(X) P(X | Y) / P(X) = P(X | Y)",
                "sum_X P(X | Y) = sum_X P(X)",
                "0 <= 0",
            ],
        ),
        (
            "sum_X P(X) log(P(X) / P(Y)) >= 0",
            "P(X | Y)",
            ["P(X) = P(X)", "P(X) = P(X | Y) P(X) / P(Y)", "sum_X P(X | Y) = sum_X P(X)", "0 >= 0"],
        ),
    ],
)
def test_gibbs_inequality_leaves_a_ratio_and_two_totals(claim, other, left):
    assert step(gibbs(other), claim) == left


@pytest.mark.parametrize(
    ("claim", "times", "left"),
    [
        ("sum_A P(A) log(P(A)) = P(B)", 1, ["P(A) = P(A)", "-H(A) = P(B)"]),
        (
            "0 <= sum_{A, B} P(B) P(A | B) log(P(A | B) / P(A)) / 2",
            "1/2",
            ["P(B) P(A | B) / 2 = 0.5 P(A, B)", "0 + 0.5 H(A | B) - 0.5 H(A) <= 0"],
        ),
        ("sum_A P(A) ln(1 / P(A)) = H(B)", 1, ["P(A) = P(A)", "H(A) = H(B)"]),
        (
            "sum_{A, B} P(A, B) log(1 / (P(A) / P(B))) = 0",
            1,
            ["P(A, B) = P(A, B)", "H(A) - H(B) = 0"],
        ),
    ],
)
def test_a_mean_of_logarithms_of_probabilities_is_a_sum_of_entropies(claim, times, left):
    assert step(entropy(times), claim) == left


@pytest.mark.parametrize(
    ("claim", "by_state", "restated"),
    [
        ("H(A | B) = log(2)", False, "-sum_{A, B} P(A, B) log(P(A | B)) = log(2)"),
        (
            "ln(2) >= 2 I(A; B | C)",
            False,
            "ln(2) >= 2 sum_{A, B, C} P(A, B, C) ln(P(A, B | C) / P(A | C) / P(B | C))",
        ),
        (
            "states A: 2 ;; H(A) = log(2)",
            True,
            "0 - P(A=0) log(P(A=0)) - P(A=1) log(P(A=1)) = log(2)",
        ),
        (
            "states A: {0} ;; states B: {1} ;; I(A; B) = log(2)",
            True,
            "0 + P(A=0, B=1) log(P(A=0, B=1) / P(A=0) / P(B=1)) = log(2)",
        ),
    ],
)
def test_an_entropy_is_written_as_its_sum(claim, by_state, restated):
    assert step(Surprisal(by_state, (GIVEN,)), claim) == [restated]


def test_as_many_outcomes_as_the_limit_are_written_out():
    (restated,) = step(Surprisal(True, (GIVEN,)), "states A: 16 ;; H(A) = log(2)")
    assert restated.count("log") == 17
