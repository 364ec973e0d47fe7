"""A saved report, checked by the kernel and then held against its own text."""

from functools import partial
from typing import Any

from indep.checker.proof_state import ProofState
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, OversizeError, require
from indep.kernel.core.model import Model
from indep.kernel.core.rule import expect_type
from indep.kernel.core.schema import read, write
from indep.proofs.conclusions import SavedConclusion, conclude, recheck
from indep.proofs.grades import Grade
from indep.proofs.grading import read_submission
from indep.proofs.report import NOT_COMPARED, ProofReport
from indep.saved.records import READING, SavedReport
from indep.text.exercises import Exercise
from indep.text.graph_text import graph_of
from indep.text.names import printable
from indep.text.scripts import Script, parse_proof


def _model_of(saved: Model | None, _: str) -> Model:
    return expect_type(saved, Model, "the report lacks the model that its text names")


def reread(text: str, from_file: Model | None, released: bool, clock: Budget) -> Script:
    try:
        return parse_proof(text, partial(_model_of, from_file), released, clock)
    except OversizeError:
        raise
    except InputError as error:
        raise CertificateError(f"the text of the proof cannot be read: {error}") from None


def read_report(data: dict[str, Any], clock: Budget) -> ProofReport:
    if "exercise" in data:
        return _read_grade(data, clock)
    saved: SavedReport = read(SavedReport, data)
    proof_state, steps = saved.judge(clock)

    def report_on(script: Script) -> ProofReport:
        report = ProofReport(printable(saved.file), saved.text, script, proof_state, steps, clock)
        report._reading = saved.reading
        return report

    try:
        script = reread(saved.text, saved.model, saved.reading == "released", clock)
        return _held_against(saved, script, proof_state, report_on(script))
    except CertificateError:
        if saved.reading in (READING, "released"):  # the reader of format 1 is frozen
            raise
    return report_on(_script_of_trees(saved, proof_state))


def _script_of_trees(saved: SavedReport, proof_state: ProofState) -> Script:
    """For a file whose text today's reader takes in another way."""
    graph = graph_of(saved.model) if saved.model else None
    return Script(False, graph, list(saved.lines), proof_state.setting, (NOT_COMPARED,))


def _read_grade(data: dict[str, Any], clock: Budget) -> ProofReport:
    text, accepted = read(str, data.pop("exercise")), read(bool, data.pop("accepted", None))
    read(str, data.pop("why", None))  # like the steps' reasons, it is not checked
    concluded = data.pop("conclusion", None)
    saved: SavedReport = read(SavedReport, data)
    try:
        exercise = Exercise(text, partial(_model_of, saved.model), clock)
    except OversizeError:
        raise
    except InputError as error:
        raise CertificateError(f"the exercise cannot be read: {error}") from None
    name = printable(saved.file)
    if (saved.status, saved.steps, accepted) == ("unknown", (), False):  # which claims nothing
        return Grade(name, saved.text, exercise, problem="It was not decided.", status="unknown")
    if isinstance(script := read_submission(exercise, name, saved.text, clock), Grade):
        report: ProofReport = script
        own = script.to_dict()
        same = all(own[key] == data[key] for key in data.keys() - {"file", "reading"})
        require(same, "the submission gets another grade")
    else:
        proof_state, steps = saved.judge(clock, exercise.task)
        conclusion = None
        if concluded is not None:
            conclusion = recheck(read(SavedConclusion, concluded), exercise, proof_state, clock)
        elif accepted and saved.reading != READING:  # it was saved before grades had a conclusion
            conclusion = conclude(exercise, proof_state, steps)
        report = Grade(
            name, saved.text, exercise, (script, proof_state, steps), conclusion=conclusion
        )
        _held_against(saved, script, proof_state, report)
        overruled = accepted and proof_state.status == "valid" and report.status != "valid"
        require(not overruled, "it was accepted, but its steps do not give the goal")
        require(saved.status == report.status, "the steps give the proof another status")
    report._reading = saved.reading
    require(accepted == (report.status == "valid"), "the submission gets another grade")
    return report


def _held_against(
    saved: SavedReport, script: Script, proof_state: ProofState, report: ProofReport
) -> ProofReport:
    same = write(script.setting) == write(proof_state.setting) and write(script.entries) == write(
        saved.lines
    )
    require(same, "the text of the proof is not what its trees say")
    require(saved.scope in (None, report._scope), "the scope is not the one that the proof has")
    shown = [(step.line, step.label, step.claim) for step in report._steps]
    require(shown == [(s.line, s.label, s.claim) for s in saved.steps], "a step has another claim")
    return report
