"""Proof files and exercises that can be read in several ways."""

from indep.api.follow_ups import is_proved, status_of
from indep.api.readings import MOST_LINES_TO_LEAVE_OUT, agreed, turned_by
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim
from indep.kernel.core.question import Question
from indep.proofs.report import ProofReport
from indep.text.elaborate.ambiguity import likeliest
from indep.text.elaborate.passes import Reading
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.scripts import ProofText, Script


def assumptions_of(script: Script) -> list[Claim]:
    return [entry.claim for entry in script.entries if entry.role == "assume" and entry.label]


def refuse_if_turned(
    proof: ProofText, whole: Reading[Script], report: ProofReport, timeout: float | None
) -> None:
    """No step is called false only because another line changes how it is read."""
    refuted = {step.line for step in report.steps if step.status == "refuted"}
    if not (refuted and whole.depends_on_others) or len(proof.drafts) > MOST_LINES_TO_LEAVE_OUT:
        return
    for position, draft in enumerate(proof.drafts):
        try:
            rival = likeliest(proof.readings(without=position))[0].content
        except InputError:
            continue
        if (line := _line_that_holds(rival, whole.content, refuted, timeout)) is not None:
            raise turned_by(f"line {draft.first.number}", whole.notes, f"line {line}")


def _line_that_holds(
    rival: Script, whole: Script, refuted: set[int], timeout: float | None
) -> int | None:
    is_same = all(entry in whole.entries for entry in rival.entries)
    if is_same and rival.setting.states == whole.setting.states:
        return None
    premises = tuple(assumptions_of(rival))
    for line in sorted(refuted):
        claims = [entry.claim for entry in rival.entries if entry.line == line]
        if claims and all(is_proved(Question(c, premises, rival.setting), timeout) for c in claims):
            return line
    return None


def check_one_reading(exercise: Exercise) -> None:
    """If it has several, they agree on whether its goal is true."""

    def status(reading: Reading[Script]) -> str:
        script = reading.content
        (goal,) = (entry.claim for entry in script.entries if not entry.label)
        return status_of(Question(goal, tuple(assumptions_of(script)), script.setting), None)

    if len(exercise.readings) > 1:
        agreed(exercise.readings, status, str)
