"""Check a written proof."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from indep.api import data_of
from indep.api.follow_ups import SearchingFollowUps
from indep.api.readings import agreed, reasonable
from indep.checker.proof_state import ProofState
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.proofs.examiner import Examiner
from indep.proofs.pasted import with_steps
from indep.proofs.readings import assumptions_of, refuse_if_turned
from indep.proofs.report import ProofReport
from indep.text.clock import ReadingClock
from indep.text.elaborate.ambiguity import AmbiguityError
from indep.text.names import printable
from indep.text.proof_files.lines import LineError
from indep.text.proof_files.scripts import Script, proof_text


def check_proof(text: str | os.PathLike[str], *, timeout: float | None = None) -> ProofReport:
    """Check each step of a written proof, and refute those that are false.

    `text` is the proof, or a `Path` to it. A model file is looked for beside that path, or else
    in the current folder. A text with no `have` may be an `align` block, whose rows are the steps.

    >>> check_proof("assume a: X _||_ Y, W\\nhave b: X _||_ Y  by decomposition a").status
    'valid'
    """
    name, folder = "", Path()
    if isinstance(text, os.PathLike):
        from indep.formats.files import read_text

        name, folder, text = printable(os.fspath(text)), Path(text).parent, read_text(text)
    if not isinstance(text, str):
        raise InputError(f"a proof is text or a Path, not {type(text).__name__}")
    return report_on(name, text, partial(model_file, folder), Budget(timeout))


def report_on(name: str, text: str, load: Callable[[str], Model], clock: Budget) -> ProofReport:
    try:
        text = with_steps(text)
        proof = proof_text(text, load, ReadingClock(clock))
        readings = reasonable(proof.readings(), assumptions_of, clock.timeout)
        reading, report = agreed(
            readings, lambda reading: _examined(name, text, reading.content, clock), _outcome
        )
        refuse_if_turned(proof, reading, report, clock.timeout)
    except (LineError, AmbiguityError) as error:
        raise InputError(f"{name}, {error}" if name else str(error)) from None
    return report


def _examined(name: str, text: str, script: Script, clock: Budget) -> ProofReport:
    proof_state = ProofState(script.entries, script.setting, None, clock)
    examiner = Examiner(proof_state, clock)
    steps = examiner.walk()
    # A step that is not proved might have needed any of them.
    assumed = [
        entry
        for entry in script.entries
        if entry.role == "assume" and proof_state.status == "valid"
    ]
    unused = [entry for entry in assumed if entry.label not in examiner.used]
    follow_ups = SearchingFollowUps(clock.timeout)
    return ProofReport(
        name, text, script, proof_state, steps, clock, examiner.reasons, unused, follow_ups
    )


def _outcome(report: ProofReport) -> str:
    failing = [f"line {s.line} is {s.status}" for s in report.steps if s.status != "proved"]
    return f"{report.status} ({', '.join(failing)})" if failing else report.status


def model_file(folder: Path, name: str) -> Model:
    from indep.formats.storage import load_discrete

    return data_of(load_discrete(folder / name))
