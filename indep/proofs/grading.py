"""Grade a submission against an exercise."""

import os
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path

from indep.api.follow_ups import contradict, status_of
from indep.checker.circular import answer_of
from indep.checker.proof_state import Line, ProofState, Steps
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, LimitError
from indep.kernel.core.language import Claim, events_in
from indep.proofs.answerable import require_answerable
from indep.proofs.checking import model_file
from indep.proofs.concluding import conclude
from indep.proofs.conclusions import question_of
from indep.proofs.examiner import Examiner
from indep.proofs.grades import Grade
from indep.proofs.homework.notation import variables_of
from indep.proofs.homework.rounding import conditions_on_rounding
from indep.proofs.readings import check_one_reading
from indep.proofs.submissions import Findings, read_submission, unreadable, with_asides
from indep.text.names import listing, printable
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.scripts import Script

Source = str | os.PathLike[str]


class UnanswerableError(InputError):
    """The exercise can be read, but no answer could pass it."""


def grade(exercise: Source, submission: Source, *, timeout: float | None = None) -> Grade:
    """Check that each step is one use of an allowed reason, and that the goal is reached.

    Each is a text or a `Path`. The submission may be plain text, LaTeX, Markdown or a notebook. One
    that cannot be read is "unknown". An exercise that cannot, whose assumptions contradict each
    other, or that no answer could pass, raises InputError.

    >>> grade("assume a: X _||_ Y, W\\ngoal X _||_ Y", "X _||_ Y  by decomposition").accepted
    True
    """
    return grade_one(read_exercise(exercise), submission, timeout)


def _name_and_text(source: Source, what: str) -> tuple[str, str]:
    if isinstance(source, os.PathLike):
        from indep.formats.files import read_text

        return printable(os.fspath(source)), read_text(source)
    if not isinstance(source, str):
        raise InputError(f"{what} is text or a Path, not {type(source).__name__}")
    return "", source


def read_exercise(source: Source) -> Exercise:
    name, text = _name_and_text(source, "an exercise")
    folder, place = Path(source).parent if name else Path(), name or "the exercise"
    try:
        exercise = Exercise(text, partial(model_file, folder))
        check_one_reading(exercise)
    except InputError as error:
        raise InputError(f"{place}, {error}") from None
    script = exercise.script
    if contradict(tuple(entry.claim for entry in script.entries), script.setting, None):
        raise InputError(
            f"{place}: its assumptions contradict each other, so they imply everything"
        )
    try:
        require_answerable(exercise)
    except InputError as error:
        raise UnanswerableError(f"{place}: no answer could pass: {error}") from None
    return exercise


def grade_one(exercise: Exercise, submission: Source, timeout: float | None) -> Grade:
    clock = Budget(timeout)
    try:
        name, text = _name_and_text(submission, "a submission")
    except InputError as error:
        if not isinstance(submission, os.PathLike):
            raise
        name = printable(os.fspath(submission))
        return unreadable(exercise, name, "", str(error).removeprefix(f"{name}: "))

    def is_goal_false() -> bool:
        return status_of(question_of(exercise), clock.timeout) == "refuted"

    findings = Findings(
        partial(_is_rounded, exercise, clock), is_goal_false, partial(_is_true, exercise, clock)
    )
    script = read_submission(exercise, name, text, clock, findings)
    if isinstance(script, Grade):  # it has no steps to examine
        return script
    graded, steps = _examined(exercise, name, text, script, clock)
    if graded.status != "invalid":
        return graded
    faults = [(line, status) for line, status, _ in steps if status != "proved"]
    if faults and (strangers := set(dict(events_in(faults[0][0].claim))) - variables_of(exercise)):
        cause = f"line {faults[0][0].line}: the exercise has no {listing(sorted(strangers), 6)}"
        return unreadable(exercise, name, text, cause)
    # A line may only say where the proof is going. Then the rest passes without it.
    unargued = [
        line.label
        for line, status in faults
        if (line.role, line.rule, status) == ("step", None, "unjustified")
        and not _is_circular(exercise, line, steps, clock)
    ]
    if exercise.task.steps and 0 < len(unargued) == len(faults) < len(steps):
        again, _ = _examined(exercise, name, text, with_asides(script, unargued), clock)
        return again if again.accepted else graded
    return graded


def _is_circular(exercise: Exercise, line: Line, steps: Steps, clock: Budget) -> bool:
    """A line that computes with the goal's number is the student's argument, and no remark."""
    granted = {entry.label: entry.claim for entry in exercise.script.entries}
    before = takewhile(lambda step: step[0] is not line, steps)
    shown = {step.label: step.claim for step, status, _ in before if status == "proved"}
    answer = answer_of(exercise.task.goal, granted, exercise.script.setting, clock.renewed())
    with suppress(LimitError):
        return answer is not None and answer.is_put_in(line.claim, granted | shown)
    return True


def _examined(
    exercise: Exercise, name: str, text: str, script: Script, clock: Budget
) -> tuple[Grade, Steps]:
    proof_state = ProofState(script.entries, script.setting, exercise.task, clock)
    examiner = Examiner(proof_state, clock)
    steps = examiner.walk()
    checked, conclusion = (script, proof_state, steps), conclude(exercise, proof_state, steps)
    return Grade(name, text, exercise, checked, examiner.reasons, conclusion=conclusion), steps


def _is_true(exercise: Exercise, clock: Budget, claim: Claim) -> bool:
    clock.renewed().spend()  # each search has the timeout anew, so none begins after it
    return status_of(question_of(exercise).about(claim), clock.timeout) == "proved"


def _is_rounded(exercise: Exercise, clock: Budget, exact: Claim, rounded: Claim) -> bool:
    needed = [rounded, *conditions_on_rounding(exact, rounded, exercise.task.goal)]
    is_true = partial(_is_true, exercise, clock)
    return not is_true(exact) and all(map(is_true, needed))
