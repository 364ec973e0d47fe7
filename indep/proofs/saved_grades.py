"""A saved grade, checked by the kernel and then held against its exercise and its submission.

A grade of the current reading is checked in full. One of an earlier reading is too, as far as its
text still gives its trees. Beyond that the trees decide, and a note says what was not compared.
If the exercise still gives the saved assumptions, an accepted answer must still meet its goal.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from indep.api.verdict import Verdict
from indep.checker.proof_state import ProofState, Steps, Task
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, OversizeError, require
from indep.kernel.core.language import Claim
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question, Witness
from indep.kernel.core.schema import read, write
from indep.kernel.entailment import entails
from indep.kernel.judgement import Judgement
from indep.kernel.tables.counterexample import Counterexample
from indep.proofs.conclusions import Assignment, proofs_in, question_of, recheck
from indep.proofs.grades import EarlierGrade, Grade
from indep.proofs.refuting_tables import at_some_size
from indep.proofs.report import GOAL_NOT_COMPARED, NOT_COMPARED, NOT_REGRADED
from indep.proofs.saving import require_same_printing, saved_model, script_of_trees
from indep.proofs.submissions import HEADING, Findings, read_submission, with_asides
from indep.saved.records import READING, SavedGrade
from indep.text.names import printable
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.scripts import Script


class _OtherTextError(CertificateError):
    """The text does not give the trees that were saved with it."""


@dataclass(frozen=True)
class _SavedExercise:
    text: str
    script: Script
    task: Task


def open_grade(data: dict[str, Any], clock: Budget) -> Grade:
    saved: SavedGrade = read(SavedGrade, data)
    saved.check_format()
    require(saved.accepted == (saved.status == "valid"), "the submission gets another grade")
    is_earlier = saved.reading != READING
    try:
        grade = _from_text(saved, clock)
    except _OtherTextError:
        if not is_earlier:
            raise
        grade = _from_trees(saved, clock)
    except CertificateError:
        if not is_earlier or saved.accepted:
            raise
        grade = _as_saved(saved, clock, NOT_REGRADED)  # today's rules may let more through
    grade._reading = saved.reading
    return grade


def _from_text(saved: SavedGrade, clock: Budget) -> Grade:
    exercise, name = _reread_exercise(saved, clock), printable(saved.file)
    if saved.task is not None:
        _require_same_text(exercise.task, saved.task)
    if saved.status == "unknown" and not saved.steps:  # which claims nothing
        return Grade(name, saved.text, exercise, problem="It was not decided.", status="unknown")
    submission = _reread_submission(saved, exercise, clock)
    if not saved.steps:
        return _regraded_without_steps(saved, submission)
    if isinstance(submission, Grade):
        raise _OtherTextError("the submission gets another grade")
    _require_same_text(submission.entries, saved.lines)
    grade = _graded_steps(saved, exercise, submission, clock)
    try:
        require_same_printing(saved, grade)
    except CertificateError as error:
        raise _OtherTextError(str(error)) from None
    return grade


def _reread_submission(saved: SavedGrade, exercise: Exercise, clock: Budget) -> Script | Grade:
    """A search chose which decimals are rounded, and what links go on from. Each is the text's."""
    claims = {line.claim for line in saved.lines}

    def is_rounded(exact: Claim, rounded: Claim) -> bool:
        return rounded in claims and exact not in claims

    findings = Findings(is_rounded, is_goal_false=lambda: False, is_true=claims.__contains__)
    submission = read_submission(exercise, printable(saved.file), saved.text, clock, findings)
    if isinstance(submission, Grade) or exercise.task.steps is None:
        return submission
    return with_asides(submission, {line.label for line in saved.lines if line.role == "aside"})


def _reread_exercise(saved: SavedGrade, clock: Budget) -> Exercise:
    """It must grant what the saved trees assume."""
    try:
        exercise = Exercise(saved.exercise, partial(saved_model, saved.model), clock)
    except OversizeError:
        raise
    except InputError as error:
        raise _OtherTextError(f"the exercise cannot be read: {error}") from None
    _require_same_text(exercise.script.setting, saved.setting(exercise.task))
    granted = exercise.script.entries
    _require_same_text(granted, saved.assumptions[: len(granted)])
    for repeated in saved.assumptions[len(granted) :]:
        _require_same_text(repeated.claim in (line.claim for line in granted), True)
    return exercise


def _require_same_text(from_text: object, from_file: object) -> None:
    if write(from_text) != write(from_file):
        raise _OtherTextError("the text of the proof is not what its trees say")


def _regraded_without_steps(saved: SavedGrade, submission: Script | Grade) -> Grade:
    """The submission was a table, or could not be read. Grading it again takes no search."""
    if isinstance(submission, Grade) and _is_saved_as(submission, saved):
        return submission
    is_unread = isinstance(submission, Grade) and submission.status == "unknown"
    was_table = saved.accepted and is_unread and HEADING.search(saved.text)
    if saved.counterexample is not None or was_table:
        raise _OtherTextError("the submission gets another grade")
    raise CertificateError("the submission gets another grade")


def _is_saved_as(grade: Grade, saved: SavedGrade) -> bool:
    again = grade._saved()
    return (
        (again.status, again.unused, saved.conclusion) == (saved.status, saved.unused, None)
        and write(again.lines) == write(saved.lines)
        and saved.scope in (None, again.scope)
        and write(saved.counterexample) in (None, write(again.counterexample))
    )


def _graded_steps(saved: SavedGrade, exercise: Assignment, script: Script, clock: Budget) -> Grade:
    """With each step's truth and reason checked, and that the steps give the goal."""
    require(saved.counterexample is None, "an answer is a proof or a counterexample, and not both")
    proof_state, steps = saved.judge(clock, exercise.task)
    conclusion = None
    if saved.conclusion is not None:
        conclusion = recheck(saved.conclusion, exercise, proof_state, clock)
    elif saved.accepted and saved.reading == "current" and not _gives_goal(steps, exercise):
        # It was saved before grades had a conclusion. This is the one search that `verify` runs.
        from indep.proofs.concluding import conclude

        conclusion = conclude(exercise, proof_state, steps)
    checked = script, proof_state, steps
    grade = Grade(printable(saved.file), saved.text, exercise, checked, conclusion=conclusion)
    overruled = saved.accepted and proof_state.status == "valid" and not grade.accepted
    require(not overruled, "it was accepted, but its steps do not give the goal")
    require(saved.status == grade.status, "the steps give the proof another status")
    return grade


def _gives_goal(steps: Steps, exercise: Assignment) -> bool:
    return entails(question_of(exercise), proofs_in(steps))


def _from_trees(saved: SavedGrade, clock: Budget) -> Grade:
    """For a grade whose text today's reader takes in another way."""
    with suppress(_OtherTextError):
        _require_goal_of(_reread_exercise(saved, clock), saved, clock)
    if saved.task is None:
        return _as_saved(saved, clock, GOAL_NOT_COMPARED)
    script = script_of_trees(saved, saved.setting(saved.task), NOT_COMPARED)
    exercise = _SavedExercise(
        saved.exercise, replace(script, entries=saved.assumptions), saved.task
    )
    if not saved.accepted:
        with suppress(CertificateError):
            return _graded_steps(saved, exercise, script, clock)
        return _as_saved(saved, clock, NOT_COMPARED, NOT_REGRADED)
    if saved.steps:
        return _graded_steps(saved, exercise, script, clock)
    refutation = _refutation_by(saved.counterexample, question_of(exercise), clock)
    checked = exercise.script, ProofState(saved.assumptions, script.setting), ()
    return EarlierGrade(saved, checked, Verdict(refutation, clock))


def _require_goal_of(exercise: Exercise, saved: SavedGrade, clock: Budget) -> None:
    """However the submission reads today, an accepted one must answer the exercise's own goal."""
    if not saved.accepted:
        return
    question = question_of(exercise)
    if saved.steps:
        proof_state, steps = saved.judge_without_reasons(clock)
        gives_goal = _gives_goal(steps, exercise) or _follows(exercise, proof_state, steps)
        require(gives_goal, "it was accepted, but its steps do not give the goal")
    elif saved.counterexample is not None:
        _refutation_by(saved.counterexample, question, clock)
    else:  # the first release to grade kept a table only as text
        require(HEADING.search(saved.text), "it was accepted, but has no steps and no table")


def _follows(exercise: Exercise, checked: ProofState, steps: Steps) -> bool:
    """Whether the kernel passes from the steps that have the goal's form to the goal itself."""
    from indep.proofs.concluding import conclude

    proof_state = ProofState(checked.lines, checked.setting, exercise.task, checked.clock)
    if not proof_state.reaches_goal([line.claim for line, _, _ in steps]):
        return False
    conclusion = conclude(exercise, proof_state, steps)
    return conclusion is not None and conclusion.judgement.status == "proved"


def _refutation_by(table: Witness | None, question: Question, clock: Budget) -> Judgement:
    return at_some_size(
        question,
        table.states if isinstance(table, Instance) else (),
        lambda finite: Judgement(finite, "refuted", Counterexample(), table, clock),
        clock,
    )


def _as_saved(saved: SavedGrade, clock: Budget, *notes: str) -> Grade:
    """The kernel checks the steps that are proved or refuted. The mark itself is not checked."""
    proof_state, steps = saved.judge_without_reasons(clock)
    script = script_of_trees(saved, proof_state.setting, *notes)
    return EarlierGrade(saved, (script, proof_state, steps))
