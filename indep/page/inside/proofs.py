"""A written proof, or an answer to an exercise, with a mark for each line."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from indep.api import data_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.page.inside.opened import opened_model
from indep.page.inside.replies import Reply, exported, located_error
from indep.proofs.checking import report_on
from indep.proofs.grades import Grade
from indep.proofs.grading import grade_one
from indep.proofs.report import ProofReport, Step
from indep.render.blocks import Block, Text
from indep.render.html import as_html
from indep.text.names import KEYWORDS
from indep.text.printing.printer import printed
from indep.text.proof_files.exercises import Exercise

_BAD = ("refuted", "unjustified", "unknown")  # the worst first
_HEADER = re.compile(rf"\s*(?:assume|{'|'.join(KEYWORDS)})", re.IGNORECASE)


class _UnopenedError(Exception):
    """The proof names a model file, which only the user can open."""


def mark_proof(text: str, exercise: str = "", file: str = "", data: str = "") -> Reply:
    """`data` is the model file of the exercise, or the one that the proof names as `file`."""
    if "\0" in text:
        raise InputError("the proof holds a null character, so it is not plain text")

    def load(name: str) -> Model:
        if name != file or not data:
            raise _UnopenedError(name)
        return data_of(opened_model(name, data)[0])

    def check(proof: str) -> ProofReport:
        if exercise:
            return grade_one(_exercise(exercise, data), proof, None)
        return report_on("", proof, load, Budget())

    try:
        report = check(text)
    except _UnopenedError as unopened:
        return Reply({"unopened": str(unopened)})
    except InputError as error:
        return Reply(_unreadable(str(error), text, check, bool(exercise)))
    if isinstance(report, Grade) and report._problem.startswith("line "):
        return Reply(_unreadable(report._problem, text, check, True))
    marks = _marks(report)
    return Reply({**_outcome(report, marks), "lines": marks}, partial(exported, [report]))


@lru_cache(maxsize=1)
def _exercise(text: str, data: str) -> Exercise:
    return Exercise(text, lambda name: data_of(opened_model(name, data)[0]))


def _unreadable(
    message: str, text: str, check: Callable[[str], ProofReport], is_answer: bool
) -> dict[str, Any]:
    """The lines above a half-typed one keep their marks, unless a header line is cut off.

    In the answer to an exercise, no header line can change what the others mean.
    """
    if "the proof has no steps" in message:
        return {"empty": True}
    error, lines = located_error(message, "proof", text), text.split("\n")
    error["forbidden"] = "it may only repeat the exercise's header lines" in message
    response, end = {"error": error, "lines": []}, error["line"] - 1
    while end > 0 and (is_answer or not any(map(_HEADER.match, lines[end:]))):
        try:
            report = check("\n".join(lines[:end]))
            message = getattr(report, "_problem", "")
            if report.steps or not message:
                return {**response, "lines": _marks(report)}
        except InputError as earlier:
            message = str(earlier)
        except _UnopenedError:
            break
        end = min(end, located_error(message)["line"]) - 1
    return response


def _outcome(report: ProofReport, marks: list[dict[str, Any]]) -> dict[str, str]:
    bad = [f"line {mark['line']} is {mark['status']}" for mark in marks if mark["status"] in _BAD]
    listed = [*bad[:3], "and more"] if len(bad) > 3 else bad
    summary = "; ".join(listed).capitalize() + "." if bad else ""
    word, blocks = report.status, list[Block](map(Text, report.notes))
    if isinstance(report, Grade):
        word = report._word
        if report.accepted and not report.steps:
            summary, blocks = "The table refutes the goal.", report._remarks()
        elif report.accepted:
            summary = "Each step is justified by the allowed reasons, and the goal is reached."
        elif not (bad and report._reached):
            summary = f"{summary} {report.why}".strip()
    elif report.status == "valid":
        *blocks, _ = report._blocks()
        summary = "Each step is proved."
    html = as_html(blocks) if blocks else ""
    return {"status": report.status, "word": word, "summary": summary, "html": html}


def _marks(report: ProofReport) -> list[dict[str, Any]]:
    """A line may hold several steps, and is as bad as the worst of them."""
    marks = []
    by_line = attrgetter("line")
    for line, group in groupby(sorted(report.steps, key=by_line), by_line):
        steps = [step for step in group if not _only_follows(report, step)]
        blocks = [block for step in steps for block in _explained(step, len(steps) > 1)]
        statuses = (step.status for step in steps)
        status = min(statuses, key=[*_BAD, "proved"].index, default="waiting")
        marks.append({"line": line, "status": status, "html": as_html(blocks) if blocks else ""})
    return marks


def _only_follows(report: ProofReport, step: Step) -> bool:
    """The two ends of a chain that has a bad link, which is where the explanation belongs."""
    return step._entry.role == "ends" and step.label in report._broken_chains


def _explained(step: Step, among_others: bool) -> list[Block]:
    details = step._details()
    named = details and (among_others or step._entry.role == "ends")
    return [Text(printed(step._entry.claim)), *details] if named else details
