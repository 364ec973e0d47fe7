"""A saved grade outlives the reader and the policy on steps that it was made with."""

import json

import pytest
from support.command import run

from indep import BayesNet, CertificateError, grade, verify
from indep.checker.proof_state import ProofState
from indep.proofs.report import GOAL_NOT_COMPARED, NOT_COMPARED, NOT_REGRADED
from indep.saved.records import READING
from indep.verification.files import sentence_on

EXERCISE = "assume a: X _||_ Y, W\ngoal X _||_ Y | W"
FALSE_GOAL = "assume a: X _||_ Y\ngoal X _||_ W"
ANSWER = "X _||_ Y | W  by weak_union"
TABLE = "counterexample\nX,Y,W,p\n0,0,0,1/2\n1,0,1,1/2"
GRADED = {
    "accepted": (EXERCISE, ANSWER),
    "a false step": (EXERCISE, f"{ANSWER}\nY _||_ W"),
    "a wrong reason": (EXERCISE, "X _||_ Y | W  by decomposition"),
    "the goal not reached": (EXERCISE, "X _||_ Y  by decomposition"),
    "a table": (FALSE_GOAL, TABLE),
    "unreadable": (EXERCISE, "X _||_ ("),
    "do in the goal alone": (
        "model X -> Y\ngoal P(Y | do(X)) = P(Y | X)",
        "P(X, Y) = P(X) P(Y | X)\nP(Y | X) = P(Y)",
    ),
}


def saved(exercise, submission):
    return json.loads(json.dumps(grade(exercise, submission).to_dict()))


def as_released(data):
    """The first release to grade saved no trees of the task, nor of a table."""
    newer = ("task", "counterexample", "scope")
    return {key: data[key] for key in data if key not in newer} | {"reading": "current"}


def steps_of(data):
    keys = ("claim", "status", "certificate", "counterexample")
    return [[step[key] for key in keys] for step in data["steps"]]


def test_a_grade_saves_its_task_as_trees():
    task = saved(f"{EXERCISE}\nallow weak_union", ANSWER)["task"]
    goal = BayesNet("X; Y; W").check("X _||_ Y | W").to_dict()["question"]["claim"]
    assert task == {"goal": goal, "allow": ["weak_union"]}


@pytest.mark.parametrize("title", GRADED)
@pytest.mark.parametrize("exercise", ["no longer readable (", "assume a: Q _||_ R\ngoal R _||_ Q"])
def test_a_released_grade_opens_whole_when_its_exercise_reads_in_another_way(title, exercise):
    data = saved(*GRADED[title]) | {"exercise": exercise}
    with pytest.raises(CertificateError):
        verify(data)
    opened = verify(as_released(data))
    assert (opened.accepted, opened.why) == (data["accepted"], data["why"])
    assert opened.notes == (GOAL_NOT_COMPARED,) and GOAL_NOT_COMPARED in str(opened)
    assert "not compared" in opened.to_latex()
    assert sentence_on(opened).startswith("the mark is as saved, and was not checked")
    assert opened.to_dict() == as_released(data)


@pytest.mark.parametrize("text", ["no longer readable (", "X _||_ W  by decomposition"])
def test_a_released_grade_opens_when_its_submission_reads_in_another_way(text):
    data = saved(EXERCISE, ANSWER) | {"text": text}
    with pytest.raises(CertificateError):
        verify(data)
    opened = verify(as_released(data))
    assert opened.accepted and opened.notes == (GOAL_NOT_COMPARED,)
    assert [step.claim for step in opened.steps] == ["X _||_ Y | W"]
    assert opened.to_dict()["text"] == text


@pytest.mark.parametrize("title", ["accepted", "a false step"])
def test_the_kernel_still_checks_the_steps_of_such_a_grade(title):
    data = as_released(saved(*GRADED[title])) | {"exercise": "("}
    *others, last = data["steps"]
    forged = last | {"certificate": {"kind": "premise"}}
    with pytest.raises(CertificateError):
        verify(data | {"steps": [*others, forged]})


@pytest.mark.parametrize("title", ["a false step", "a wrong reason"])
def test_such_a_grade_is_not_accepted_with_a_step_that_is_not_proved(title):
    data = as_released(saved(*GRADED[title])) | {"exercise": "("}
    with pytest.raises(CertificateError):
        verify(data | {"status": "valid", "accepted": True})


@pytest.mark.parametrize("title", ["the goal not reached", "unreadable"])
def test_a_released_grade_whose_text_gives_its_trees_cannot_be_marked_up(title):
    with pytest.raises(CertificateError):
        verify(as_released(saved(*GRADED[title])) | {"status": "valid", "accepted": True})


def test_an_edited_goal_is_refused_where_the_text_gives_the_trees():
    data = saved(EXERCISE, ANSWER) | {"exercise": "assume a: X _||_ Y, W\ngoal Y _||_ W"}
    for edited in (data, as_released(data)):
        with pytest.raises(CertificateError):
            verify(edited)


@pytest.mark.parametrize("title", GRADED)
def test_with_its_task_saved_a_grade_needs_no_text(title):
    data = saved(*GRADED[title]) | {"exercise": "(", "reading": READING - 1}
    opened = verify(data)
    assert opened.status == data["status"] and NOT_COMPARED in opened.notes
    again = opened.to_dict()
    assert (steps_of(again), again["text"]) == (steps_of(data), data["text"])
    assert verify(again).status == data["status"]


@pytest.mark.parametrize("title", ["accepted", "a table"])
def test_the_saved_goal_is_then_checked(title):
    data = saved(*GRADED[title]) | {"exercise": "(", "reading": READING - 1}
    goal = data["task"]["goal"] | {"x": ["Y"], "y": ["W"], "z": []}
    with pytest.raises(CertificateError):
        verify(data | {"task": data["task"] | {"goal": goal}})


@pytest.mark.parametrize("learnt", [ANSWER, TABLE])
def test_a_rejected_grade_opens_when_the_reader_has_learnt_to_read_it(learnt):
    exercise = FALSE_GOAL if learnt == TABLE else EXERCISE
    data = saved(exercise, "No idea.") | {"text": learnt}
    with pytest.raises(CertificateError):
        verify(data)
    opened = verify(as_released(data))
    assert (opened.status, opened.why) == ("invalid", data["why"])
    assert opened.notes == (NOT_REGRADED,)


def test_a_rejected_grade_opens_when_the_policy_has_become_lenient(monkeypatch):
    data = saved(*GRADED["a wrong reason"])
    monkeypatch.setattr(ProofState, "fits_rule", lambda *_: True)
    with pytest.raises(CertificateError):
        verify(data)
    opened = verify(as_released(data))
    assert (opened.status, opened.steps[0].status) == ("invalid", "unjustified")
    assert opened.notes == (NOT_REGRADED,)


MARKED_UP = {"status": "valid", "accepted": True, "why": ""}


@pytest.mark.parametrize("text", ["no longer readable = (", "X _||_ W  by decomposition", ""])
def test_steps_that_miss_the_goal_are_refused_however_the_text_reads(text):
    data = saved(*GRADED["the goal not reached"]) | MARKED_UP | {"text": text}
    with pytest.raises(CertificateError, match="do not give the goal"):
        verify(as_released(data))


def test_a_saved_goal_does_not_stand_in_for_the_exercises():
    easier = saved("assume a: X _||_ Y, W\ngoal X _||_ Y", "X _||_ Y  by decomposition")
    with pytest.raises(CertificateError, match="do not give the goal"):
        verify(easier | {"exercise": EXERCISE, "reading": READING - 1})


def test_a_table_must_still_refute_the_exercises_goal():
    data = saved(FALSE_GOAL, TABLE) | {"exercise": "assume a: X _||_ Y\ngoal W _||_ Y"}
    with pytest.raises(CertificateError):
        verify(data | {"reading": READING - 1})


@pytest.mark.parametrize(
    ("change", "code"),
    [({}, 0), ({"exercise": "("}, 3), ({"text": "X _||_ ("}, 3)],
    ids=["as it was", "another exercise", "another submission"],
)
def test_a_mark_that_was_not_checked_exits_as_unknown(change, code, tmp_path):
    (file := tmp_path / "grade.json").write_text(
        json.dumps(as_released(saved(EXERCISE, ANSWER)) | change)
    )
    assert run("verify", file).exit_code == code
