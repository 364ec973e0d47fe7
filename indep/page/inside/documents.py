"""A document, with a mark for each formula."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

from indep.documents.reading import SUFFIXES, read_document
from indep.kernel.core.budget import Budget
from indep.page.inside.replies import Reply
from indep.proofreading.formula import Formula, tally
from indep.proofreading.report import DocumentReport
from indep.render.html import as_html
from indep.text.names import printable

_STATUSES = ("refuted", "unknown", "skipped", "assumed", "proved")  # the worst first
_NO_FOLDER = "a text has no folder; give the path of the file"
_OPEN_ALL = "open or drop all the paper's .tex files together"


def mark_document(progress: Callable[[int, int], None], text: str, file: str = "") -> Reply:
    """`file` only tells the format. It is read as a text, which can lead to no other file."""
    from indep.proofreading.running import report_on  # which the first verdict need not wait for

    document = read_document(text, SUFFIXES.get(PurePath(file).suffix.lower()))
    report = report_on(document, Budget(), progress)
    formulas = list(map(_note, report.formulas))
    # A line may hold several formulas, and is as bad as the worst of them.
    best_first = sorted(formulas, key=lambda note: _STATUSES.index(note["status"]), reverse=True)
    marks = {note["line"]: note["status"] for note in best_first}
    response = {
        **_outcome(Counter(formula.status for formula in report.formulas), report.warnings),
        "summary": f"{tally(report.formulas).capitalize()}.",
        "formulas": formulas,
        "lines": [{"line": line, "status": status} for line, status in marks.items() if line],
        "warnings": [warning.replace(_NO_FOLDER, _OPEN_ALL) for warning in report.warnings],
    }
    return Reply(response, partial(_exported, report))


def _outcome(counts: Counter[Any], warnings: Sequence[str]) -> dict[str, str]:
    """What was not read or not decided may hide a slip, so the document has not passed."""
    if slips := counts["refuted"]:
        return {"status": "refuted", "word": "1 slip" if slips == 1 else f"{slips} slips"}
    if not counts:
        return {"status": "unknown", "word": "nothing to check"}
    is_whole = not (counts["unknown"] or counts["skipped"] or warnings)
    return {"status": "valid" if is_whole else "unknown", "word": "no slip found"}


def _note(formula: Formula) -> dict[str, Any]:
    """The lines of a notebook's cell are not those of the text that is shown."""
    cell, line = formula.cell, formula.line
    evidence = formula._evidence() if formula.status == "refuted" else []
    return {
        "line": line if cell is None else 0,
        "where": f"Line {line}" if cell is None else f"Cell {cell}, line {line}",
        "status": formula.status,
        "text": printable(formula.text),
        "why": formula.why,
        "html": as_html(evidence) if evidence else "",
    }


def _exported(report: DocumentReport, format: str) -> str:
    if format == "html":
        return report.to_html()
    return "".join(f"{json.dumps(formula.to_dict())}\n" for formula in report.formulas)
