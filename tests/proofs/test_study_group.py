"""One submission for each habit that the grader must follow, or must not be fooled by."""

import json
from functools import cache

import pytest
from support.classroom import STUDY_GROUP

from indep import grade, verify
from indep.proofs import examiner, hints
from indep.proofs.grading import grade_one, read_exercise

STATUS = {"accept": "valid", "reject": "invalid", "unknown": "unknown"}
exercise_of = cache(read_exercise)


@pytest.mark.parametrize(
    ("exercise", "title", "text"), STUDY_GROUP, ids=[c[1] for c in STUDY_GROUP]
)
def test_a_habit_is_marked_as_labelled(exercise, title, text, monkeypatch):
    monkeypatch.setattr(hints, "single_steps", lambda *_: None)  # no mark depends on advice
    monkeypatch.setattr(examiner, "repairs", lambda *_: [])
    graded = grade_one(exercise_of(exercise), text, None)
    assert graded.status == STATUS[title.split()[0]], graded.why


def test_a_grade_with_a_line_that_only_announces_is_verified():
    exercise = "assume X _||_ Y, W\ngoal X _||_ Y\nallow definition, marginalize\nsteps 2"
    proof = "X _||_ Y\nP(X,Y) = sum_W P(X,Y,W) = sum_W P(X) P(Y,W) = P(X) P(Y)"
    assert verify(json.loads(json.dumps(grade(exercise, proof).to_dict()))).accepted


def test_a_grade_is_verified_with_the_step_that_a_link_was_found_to_continue():
    exercise, _, text = next(case for case in STUDY_GROUP if "past a side remark" in case[1])
    assert verify(json.loads(json.dumps(grade(exercise, text).to_dict()))).accepted


def test_a_repair_restores_the_line_before():
    graded = grade("model X -> Z -> Y\ngoal X _||_ Y | Z", "P(X) P(Z | X) = P(X) P(Z)")
    assert "P(Z) should be P(Z | X)" in graded.why


@pytest.mark.parametrize("body", ["q_{N} + q_{N}", "q_{N}"])
def test_abbreviations_are_bounded(body):
    lines = [f"$q_{{{n + 1}}} = {body.replace('N', str(n))}$." for n in range(60)]
    graded = grade("goal P(A) = P(A)", "\n".join(["$q_{0} = P(A)$.", *lines]))
    assert graded.status == "unknown" and "limit" in graded.why
