"""Recheck what was saved."""

from collections.abc import Mapping
from typing import Any

from indep.api.arguments import switch
from indep.api.verdict import Verdict
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import (
    CertificateError,
    IllFormedError,
    InputError,
    LimitError,
    OversizeError,
    require,
)
from indep.kernel.core.schema import read, write
from indep.proofreading.formula import Formula
from indep.proofs.report import NOT_COMPARED, ProofReport
from indep.proofs.saved_grades import open_grade
from indep.proofs.saving import open_report
from indep.saved.records import READING, SavedReport, SavedVerdict
from indep.saved.size_limit import PADDING, SizeLimit, SizeLimitedBudget
from indep.text.names import printable
from indep.verification import format1
from indep.verification.formulas import is_formula, open_formula


class UncheckedError(InputError, CertificateError):
    """Bad input, such as a certificate past a limit: not accepted, nor shown to be wrong."""


def verify(
    data: Mapping[str, Any], *, timeout: float | None = None, patient: bool = False
) -> Verdict | ProofReport | Formula:
    """Check the `to_dict` of a verdict, a proof report or a formula, with no search.

    Raises CertificateError if the certificate does not establish its status. The work is limited
    by the size of the data, or with `patient` only as for any other call.
    """
    if not isinstance(data, Mapping):
        fix = "; read text with json.loads" if isinstance(data, str | bytes) else ""
        raise UncheckedError(f"expected the dict of to_dict(), not {type(data).__name__}{fix}")
    try:
        contents = dict(data)
        size_limit = SizeLimit(dict(data))
        is_patient = switch("patient", patient)
        budget = Budget(timeout) if is_patient else SizeLimitedBudget(size_limit, timeout)
        read(str, contents.pop(PADDING, ""))
        try:
            return _open(contents, budget)
        except CertificateError:
            size_limit.take(0)  # a check that was cut short may seem to have failed
            raise
    except LimitError as limit:
        raise UncheckedError(f"checking this certificate stopped at {limit}") from None
    except OversizeError as error:
        raise UncheckedError(str(error)) from None
    except IllFormedError as error:
        raise CertificateError(str(error)) from None
    except RecursionError:
        raise UncheckedError("the certificate nests deeper than Python's recursion limit") from None


def _open(data: dict[str, Any], budget: Budget) -> Verdict | ProofReport | Formula:
    if is_formula(data):
        return open_formula(data, lambda verdict: _open_verdict(_unpadded(verdict), budget))
    if type(data.get("format")) is int and data["format"] == 1:  # True equals 1, too
        data = format1.report(data, budget) if "steps" in data else format1.verdict(data)
    if "steps" not in data:
        return _open_verdict(data, budget)
    if "exercise" in data:
        return open_grade(data, budget)
    return open_report(read(SavedReport, data), budget)


def _unpadded(data: object) -> object:
    return {key: data[key] for key in data if key != PADDING} if isinstance(data, dict) else data


def _open_verdict(data: object, budget: Budget) -> Verdict:
    saved: SavedVerdict = read(SavedVerdict, data)
    judgement = saved.judge(budget)
    # Remarks are not checked, so they are kept only where nothing is claimed.
    notes = saved.notes if saved.status == "unknown" else ()
    verdict = Verdict(judgement, budget, notes)
    formula, witnesses = verdict._identification()
    require(write(saved.witnesses) == write(witnesses), "the witnesses are not the certificate's")
    same_question = (verdict.claim, verdict.premises) == (saved.claim, saved.premises)
    same_scope = saved.scope in (None, verdict._scope)  # the releases saved none
    if saved.reading == READING:
        require(same_question, "the text of the claim or of a premise is not what its tree says")
        require(same_scope, "the scope is not the one that the question has")
        require(saved.formula == formula, "the formula is not the one that the certificate gives")
    if same_question and same_scope and saved.formula == formula:
        return verdict
    text = "; ".join([*saved.premises, saved.claim, *filter(None, [saved.formula, saved.scope])])
    remark = f"{NOT_COMPARED} The text is: {printable(text)}"
    return Verdict(judgement, budget, (*notes, remark))
