"""A formula of a proofread document, as --json printed it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from indep.api.verdict import Verdict
from indep.documents.parts import Place
from indep.kernel.core.errors import require
from indep.kernel.core.language import Independence
from indep.kernel.core.schema import read
from indep.proofreading.formula import DENIED_IN_MODEL, Formula, Remark, Status


@dataclass(frozen=True)
class _SavedFormula:
    file: str
    line: int
    cell: int | None
    text: str
    status: Status
    why: str
    needs: tuple[str, ...]


def is_formula(data: Any) -> bool:
    return "verdict" in data and "needs" in data


def open_formula(data: dict[str, Any], open_verdict: Callable[[object], Verdict]) -> Formula:
    """Its verdict is checked, and its status against that. Its text and remarks are not."""
    saved: _SavedFormula = read(_SavedFormula, {k: v for k, v in data.items() if k != "verdict"})
    verdict = None if data["verdict"] is None else open_verdict(data["verdict"])
    if saved.status in ("proved", "refuted"):
        fits = verdict is not None and (verdict.status == saved.status or _denies(saved, verdict))
        require(fits, f"the formula is marked {saved.status}, and its verdict does not show that")
    place = Place(saved.file, saved.line, saved.cell)
    return Formula(place, saved.text, saved.status, Remark(saved.why, saved.needs), verdict)


def _denies(saved: _SavedFormula, verdict: Verdict) -> bool:
    """That a model lacks an independence is proved by a counterexample to it."""
    question = verdict._question
    is_statement = isinstance(question.claim, Independence) and question.model is not None
    return is_statement and verdict.status == "refuted" and saved.why == DENIED_IN_MODEL
