"""Answers as students write them: documents, prose, steps of a natural size, and tables."""

import json
import re
from pathlib import Path

import pytest
from support.classroom import SEMINAR

from indep import BayesNet, CertificateError, InputError, grade, implies, verify, write_proof
from indep.proofs import examiner, hints

HOMEWORK = json.loads((Path(__file__).parents[1] / "cases" / "homework.json").read_text("utf-8"))
LAWS = "definition, factorization, product_rule, bayes, marginalize, algebra"
CHAIN = f"model X -> Z -> Y\ngoal X _||_ Y | Z\nallow {LAWS}\n"
PROOF = "P(X,Y|Z) = P(X,Y,Z)/P(Z)\n= P(X)P(Z|X)P(Y|Z)/P(Z)\n= P(X|Z)P(Y|Z)\n"
ALARM = HOMEWORK[2]["exercise"]


@pytest.fixture
def without_advice(monkeypatch):
    """No mark depends on the searches for a hint or a repair, which take most of the time."""
    monkeypatch.setattr(hints, "single_steps", lambda *_: None)
    monkeypatch.setattr(examiner, "repairs", lambda *_: [])


def saved(graded):
    return json.loads(json.dumps(graded.to_dict()))


@pytest.mark.parametrize(
    ("exercise", "text", "accept"),
    [
        *(
            pytest.param(case["exercise"], answer["text"], answer["accept"], id=answer["file"])
            for case in HOMEWORK
            for answer in case["submissions"]
        ),
        *(
            pytest.param(exercise, text, title.startswith("accept"), id=title)
            for exercise, title, text in SEMINAR
        ),
    ],
)
def test_a_class_is_marked_as_labelled(exercise, text, accept, without_advice):
    graded = grade(exercise, text)
    assert graded.status == ("valid" if accept else "invalid"), graded.why


@pytest.mark.parametrize(
    "words",
    [
        "Let us start from the definition.",
        "Assume that Z has positive probability.",
        "Assume P(Z) > 0.",
        "Model answer",
        "Student ID = 12345",
        "The graph is X -> Z -> Y.",
        "Recall that X _||_ Y | Z means P(X,Y|Z) = P(X|Z)P(Y|Z).",
        "If $P(Z) = 0$ there is nothing to prove.",
        "Since we may not use d-separation, we write $P(X,Y,Z) = P(X)P(Z|X)P(Y|Z)$.",
    ],
)
def test_prose_fails_nobody(words):
    assert grade(CHAIN, f"{words}\n{PROOF}-----\nSo they are conditionally independent.").why == ""


@pytest.mark.parametrize("words", ["Let $P(X,Y) = P(X)P(Y)$.", "Assume that X _||_ Y | Z."])
def test_an_assumption_in_a_sentence_must_be_the_exercises(words):
    assert "adds or changes an assumption" in grade(CHAIN, f"{words}\n{PROOF}").why


@pytest.mark.parametrize("lead", ["We want to show", "Claim:", "If"])
def test_what_is_only_announced_does_not_reach_the_goal(lead):
    exercise = "assume a: X _||_ Y, W\ngoal X _||_ Y"
    assert grade(exercise, "So $X \\perp Y$.").accepted
    assert grade(exercise, f"{lead} $X \\perp Y$.").status == "invalid"


@pytest.mark.parametrize(
    "text",
    [
        PROOF + "So $\\foo{X} = P(Y)$.",
        "\\includegraphics{scan.png}",
        "\\input{/nowhere/answer}",
        "\\begin{align} P(X) = P(X)",
        '{"cells": 7}',
        "As a counterexample, take two coins and their sum.",
        "#" * 200_001,
        "P(X) = P(X), " * 9000,
    ],
    ids=lambda text: text[-20:],
)
def test_what_cannot_be_read_goes_to_a_person(text):
    graded = grade(CHAIN, text)
    assert graded.status == "unknown" and "a person must mark it" in graded.why


@pytest.mark.parametrize(
    ("uses", "step"),
    [
        (2, "P(X,Y|Z) = P(X)P(Z|X)P(Y|Z)/P(Z)"),
        (3, "P(X|Y,Z) = P(X)P(Z|X)P(Y|Z) / (P(Y|Z)P(Z))"),
    ],
)
def test_a_line_may_stand_for_as_many_uses_as_steps_says(uses, step, without_advice):
    exercise = CHAIN.replace("X _||_ Y | Z", "P(X) = P(X)")
    statuses = [grade(f"{exercise}steps {n}", step).steps[0].status for n in (uses - 1, uses)]
    assert statuses == ["unjustified", "proved"]
    for reason in ("by definition", "(sum rule)"):
        assert grade(f"{exercise}steps 9", f"{step}  {reason}").steps[0].status == "unjustified"


@pytest.mark.parametrize(
    "text",
    [
        "P(X,Y|Z) = P(X|Z)P(Y|Z)",
        "P(X|Y,Z) = P(X|Z)",
        "P(X) = P(X)\nP(X,Y|Z) = P(X|Z)P(Y|Z)",
        "P(X,Y|Z) P(Z) = P(X|Z)P(Y|Z)P(Z)\nX _||_ Y | Z",
        "Note that X _||_ Y | Z.",
    ],
)
def test_no_size_of_step_reaches_the_goal_with_no_working(text, without_advice):
    assert grade(f"{CHAIN}steps 10", text).status == "invalid"


def test_a_saved_grade_cannot_take_larger_steps_than_its_exercise():
    data = saved(grade(f"{CHAIN}steps 3", "P(X,Y|Z) = P(X)P(Z|X)P(Y|Z)/P(Z) = P(X|Z)P(Y|Z)"))
    task = {key: value for key, value in data["task"].items() if key != "steps"}
    assert verify(data).accepted
    for forged in ({"exercise": CHAIN}, {"exercise": CHAIN, "task": task}):
        with pytest.raises(CertificateError):
            verify(data | forged)


@pytest.mark.parametrize(
    ("exercise", "text"),
    [
        (CHAIN, "P(X,Y,Z) = P(X)P(Z|X)P(Y|Z) = P(X,Z)P(Y|Z)\nP(X,Y|Z) = P(X|Z)P(Y|Z)"),
        ("goal P(A) = sum_{B,C} P(A|B,C) P(B,C)", "P(A) = sum_{B,C} P(A|B,C) P(B,C)"),
        ("goal sum_{A,B} P(A) P(B|A) = 1", "sum_{A,B} P(A) P(B|A) = 1"),
        (
            ALARM.replace("steps 3", ""),
            "P(A) = P(A|F)P(F) + P(A|not F)P(not F) = 0.03184\nP(F|A) = P(A|F)P(F)/P(A) = 0.0597",
        ),
    ],
)
def test_some_things_are_one_use_whatever_steps_says(exercise, text):
    graded = grade(exercise, text)
    assert graded.why == "" and verify(saved(graded)).accepted


def test_a_rounded_number_is_no_exact_fact():
    working = "P(A) = 0.95*0.002 + 0.03*0.998 = 0.032\nP(F|A) = 0.0019/0.032"
    assert verify(saved(grade(ALARM, f"{working} ≈ 0.06"))).accepted
    graded = grade(ALARM, f"{working} ≈ 0.0594")  # the true value is 0.0597
    assert graded.status == "unknown" and "the rounded 0.032" in graded.why


@pytest.mark.parametrize(
    ("exercise", "words"),
    [
        ("model X -> Z -> Y\ngoal X _||_ Y | Z\nallow definition", "needs the model"),
        ("model A -- B -- C\ngoal A _||_ C | B\nallow factorization", "allow d_separation"),
        ("assume a: X _||_ Y, W\ngoal X _||_ Y\nallow symmetry, bayes", "gets rid of a variable"),
        ("gaussian\ngoal X _||_ Y", "no counterexample for Gaussians"),
        ("goal I(X; Y) = H(X) - H(X | Y)", "entropies"),
        ("goal P(A | B) = P(A, B) / P(B)\nallow algebra", "needs a law"),
        (
            "positive\nassume A _||_ C | B\nassume A _||_ B | C\n"
            "goal A _||_ B\nallow decomposition",
            "allow intersection",
        ),
        ("goal P(A) = P(A)\nsteps 0", "whole number"),
        ("goal P(A) = P(A)\nsteps 2\nsteps 3", "one `steps` line"),
    ],
)
def test_an_exercise_that_no_answer_could_pass_is_refused(exercise, words):
    with pytest.raises(InputError, match=words):
        grade(exercise, "")


@pytest.mark.parametrize(
    "exercise", [CHAIN, HOMEWORK[1]["exercise"], ALARM, CHAIN.replace("-> Y", "<- Y")[:-1]]
)
def test_following_the_hints_leads_to_an_accepted_answer(exercise):
    exercise = exercise.replace("Y | Z", "Y") if "<-" in exercise else exercise
    lines = [re.search(r"goal (.*)", exercise)[1]]
    while not (graded := grade(exercise, "\n".join(lines))).accepted:
        hint = re.search(r"before it: `(.*?)`, `(.*?)`", graded.why)
        assert hint and graded.why.startswith(f"line {len(lines)}:") and len(lines) < 9, graded.why
        lines.insert(-1, " ".join(hint.groups()))
    assert len(lines) > 1


def test_a_hint_for_a_link_goes_on_from_its_chain():
    first, last = "P(X,Y|Z) = P(X,Y,Z)/P(Z)", "= P(X|Z)P(Y|Z)"
    hint = re.search(r"before it: `(= .*?)`, `(.*?)`", grade(CHAIN, f"{first}\n{last}").why)
    assert grade(CHAIN, "\n".join([first, " ".join(hint.groups()), last])).accepted
    hint = re.search(r"between its two sides: `(.*?)`", grade(CHAIN, f"{first} {last}").why)
    assert grade(CHAIN, f"{first} {hint[1]} {last}").accepted


@pytest.mark.parametrize(
    ("case", "ask"),
    [
        (0, lambda: BayesNet("R -> M <- K -> T; M -> V").check("M _||_ T | R, K")),
        (1, lambda: implies(["U _||_ V, W | S"], "U _||_ V | S")),
        (
            2,
            lambda: implies(
                ["event F, A", "P(F) = 0.002", "P(A | F) = 0.95", "P(A | not F) = 0.03"],
                "P(F | A) ≈ 0.06",
            ),
        ),
        (3, lambda: implies(["U _||_ V"], "U _||_ V | S")),
    ],
)
def test_a_model_answer_is_found_for_each_exercise(case, ask):
    graded = grade(HOMEWORK[case]["exercise"], write_proof(ask(), allow=LAWS))
    assert graded.why == "" and verify(saved(graded)).accepted


@pytest.mark.parametrize("place", [0, 3, 13, 17], ids=str)
def test_the_grade_of_a_document_is_verified(place, without_advice):
    exercise, _, text = SEMINAR[place]
    graded = grade(exercise, text)
    assert verify(saved(graded)).status == graded.status


def test_a_model_answer_is_built_for_an_independence_with_no_condition():
    graph, reasons = "A -> B -> C; D -> C; C -> E", "factorization, marginalize"
    answer = write_proof(BayesNet(graph).check("A _||_ D"), allow=reasons)
    assert grade(f"model {graph}\ngoal A _||_ D\nallow {reasons}", answer).why == ""
