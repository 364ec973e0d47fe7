"""A saved report, checked by the kernel and then held against its own text."""

from functools import partial

from indep.checker.proof_state import ProofState
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, OversizeError, require
from indep.kernel.core.model import Model
from indep.kernel.core.question import Setting
from indep.kernel.core.rule import expect_type
from indep.kernel.core.schema import write
from indep.proofs.report import NOT_COMPARED, ProofReport
from indep.saved.records import READING, SavedReport
from indep.text.graph_text import graph_of
from indep.text.names import printable
from indep.text.scripts import Script, parse_proof


def saved_model(model: Model | None, _file_name: str) -> Model:
    """In place of opening the file that a `model` line names: the copy that was saved."""
    return expect_type(model, Model, "the report lacks the model that its text names")


def reread(text: str, from_file: Model | None, released: bool, clock: Budget) -> Script:
    try:
        return parse_proof(text, partial(saved_model, from_file), released, clock)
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
        script = reread(saved.text, saved.model, saved.reading == "released", clock)
        _require_same_trees(saved, script, proof_state)
        report = report_on(script)
        require_same_printing(saved, report)
        return report
    except CertificateError:
        if saved.reading in (READING, "released"):  # the reader of format 1 is frozen
            raise
    return report_on(script_of_trees(saved, proof_state.setting, NOT_COMPARED))


def script_of_trees(saved: SavedReport, setting: Setting, *notes: str) -> Script:
    """For a file whose text today's reader takes in another way."""
    graph = graph_of(saved.model) if saved.model else None
    return Script(False, graph, list(saved.lines), setting, notes)


def _require_same_trees(saved: SavedReport, script: Script, proof_state: ProofState) -> None:
    same_setting = write(script.setting) == write(proof_state.setting)
    same_lines = write(script.entries) == write(saved.lines)
    require(same_setting and same_lines, "the text of the proof is not what its trees say")


def require_same_printing(saved: SavedReport, report: ProofReport) -> None:
    require(saved.scope in (None, report._scope), "the scope is not the one that the proof has")
    printed = [(step.line, step.label, step.claim) for step in report._steps]
    saved_text = [(step.line, step.label, step.claim) for step in saved.steps]
    require(printed == saved_text, "a step has another claim")
