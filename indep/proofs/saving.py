"""A saved report, checked by the kernel and then held against its own text."""

from functools import partial

from indep.checker.proof_state import ProofState
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, OversizeError, require
from indep.kernel.core.model import Model
from indep.kernel.core.question import Setting
from indep.kernel.core.rule import expect_type
from indep.kernel.core.schema import write
from indep.proofs.first_format import first_script
from indep.proofs.report import NOT_COMPARED, ProofReport
from indep.saved.records import READING, SavedReport
from indep.text.graph_text import graph_of
from indep.text.names import printable
from indep.text.proof_files.scripts import Script, proof_text


def saved_model(model: Model | None, _file_name: str) -> Model:
    """In place of opening the file that a `model` line names: the copy that was saved."""
    return expect_type(model, Model, "the report lacks the model that its text names")


def reread(text: str, from_file: Model | None, is_format1: bool, clock: Budget) -> list[Script]:
    """One for each way of reading it."""
    load = partial(saved_model, from_file)
    try:
        if is_format1:
            return [first_script(text, load, clock)]
        return [reading.content for reading in proof_text(text, load, clock).readings()]
    except OversizeError:
        raise
    except InputError as error:
        raise CertificateError(f"the text of the proof cannot be read: {error}") from None


def open_report(saved: SavedReport, clock: Budget) -> ProofReport:
    proof_state, steps = saved.judge(clock)

    def report_on(script: Script) -> ProofReport:
        report = ProofReport(printable(saved.file), saved.text, script, proof_state, steps, clock)
        report._reading = saved.reading
        return report

    try:
        is_format1 = saved.reading == "released"
        scripts = reread(saved.text, saved.model, is_format1, clock)
        fitting = [script for script in scripts if _has_trees(script, saved, proof_state)]
        require(fitting, "the text of the proof is not what its trees say")
        report = report_on(fitting[0])
        if not is_format1:  # whose steps may have been printed by any release
            require_same_printing(saved, report)
        return report
    except CertificateError:
        if saved.reading in (READING, "released"):  # the reader of format 1 is frozen
            raise
    return report_on(script_of_trees(saved, proof_state.setting, NOT_COMPARED))


def script_of_trees(saved: SavedReport, setting: Setting, *notes: str) -> Script:
    """For a file whose text today's reader takes in another way."""
    graph = graph_of(saved.model) if saved.model else None
    return Script(graph, list(saved.lines), setting, notes)


def _has_trees(script: Script, saved: SavedReport, proof_state: ProofState) -> bool:
    same_setting = write(script.setting) == write(proof_state.setting)
    return bool(same_setting and write(script.entries) == write(saved.lines))


def require_same_printing(saved: SavedReport, report: ProofReport) -> None:
    require(saved.scope in (None, report._scope), "the scope is not the one that the proof has")
    printed = [(step.line, step.label, step.claim) for step in report._steps]
    saved_text = [(step.line, step.label, step.claim) for step in saved.steps]
    require(printed == saved_text, "a step has another claim")
