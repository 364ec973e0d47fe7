import pytest
from kernel.building import NOISY, PREMISE, ask, instance, judge, parse_claim

from indep.kernel.core.question import Question
from indep.kernel.entailment import entails

AB, OTHER = "A _||_ B", "A _||_ C"


def restated(claim, given, **setting):
    return judge(claim, "proved", PREMISE, given=given, **setting)


def decomposed(claim, given, **setting):
    stated = ask(claim).claim
    step = {"rule": "decomposition", "from": [0], "claim": [list(stated.x), list(stated.y), []]}
    return judge(claim, "proved", {"kind": "axioms", "steps": [step]}, given=given, **setting)


def test_each_step_rests_on_the_premises_or_on_earlier_steps():
    question = ask(AB, "A _||_ B, C, D")
    first, second = decomposed("A _||_ B, C", "A _||_ B, C, D"), decomposed(AB, "A _||_ B, C")
    assert entails(question, [first, second])
    assert not any(entails(question, steps) for steps in ([], [first], [second], [second, first]))


def test_each_part_of_the_claim_is_needed():
    whole = "A _||_ B, C"
    question, steps = ask(f"{AB} and {OTHER}", whole), [decomposed(c, whole) for c in (AB, OTHER)]
    assert entails(question, steps) and not entails(question, steps[:1])


def test_only_a_proved_step_counts():
    refuted = judge(AB, "refuted", {"kind": "counterexample"}, instance(NOISY))
    assert not entails(ask(AB), [refuted, judge(AB, "unknown")])


@pytest.mark.parametrize("setting", [{"positive": True}, {"model": "A; B; C"}])
def test_a_step_from_a_narrower_setting_does_not_count(setting):
    step = decomposed(AB, "A _||_ B, C", **setting)
    assert entails(ask(AB, "A _||_ B, C", **setting), [step])
    assert not entails(ask(AB, "A _||_ B, C"), [step])
    assert not entails(ask(AB, "A _||_ B, C", model="A -> B; C"), [step])


def test_a_step_may_do_without_the_model():
    assert entails(ask(AB, "A _||_ B, C", model="A -> B; C"), [decomposed(AB, "A _||_ B, C")])


def test_a_step_that_names_a_new_state_does_not_count():
    named = "P(A=0) = P(A=0)"
    steps = [restated(named, ""), decomposed(AB, f"A _||_ B, C; {named}")]
    assert not entails(ask(AB, "A _||_ B, C"), steps)
    assert entails(ask(AB, "A _||_ B, C; P(A=0) < 1"), steps)


@pytest.mark.parametrize(
    ("premise", "claim", "same"),
    [
        ("P(A, B | C, D) = P(A) P(B)", "P(B) P(A) = P(B, A | D, C)", True),
        ("P(A) - P(B) <= 1", "1 >= -P(B) + P(A)", True),
        ("sum_{A, B} P(A) P(B, C) = 1", "sum_{B, A} P(C, B) P(A) = 1", True),
        ("I(A; B | C) = H(A, D)", "I(B; A | C) = H(D, A)", True),
        ("P(A) <= P(B)", "P(B) <= P(A)", False),
        ("P(A) <= P(B)", "P(A) < P(B)", False),
        ("P(A | B) = 1", "P(B | A) = 1", False),
        ("P(A) - P(B) = 1", "P(B) - P(A) = 1", False),
        ("P(A) / P(B) = 2", "P(B) / P(A) = 2", False),
        ("P(A) P(A) = P(B)", "P(A) P(A) P(A) = P(B)", False),
        ("sum_A P(A, B) = P(C)", "sum_B P(A, B) = P(C)", False),
        ("I(A; B | C) = 1", "I(A; C | B) = 1", False),
        ("P(A) P(C) / P(C) = P(B)", "P(A) = P(B)", False),
        ("P(A) + P(A | C) - P(A | C) = P(B)", "P(A) = P(B)", False),
        ("P(A | B) ∝ P(A, B)", "P(A, B) ∝ P(A | B)", False),
    ],
)
def test_order_changes_no_claim_but_cancelling_does(premise, claim, same):
    assert entails(Question(parse_claim(claim), (parse_claim(premise),)), []) == same
