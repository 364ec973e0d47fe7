"""Read a submission. One that has no steps is graded at once, with no search."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from indep.api.verdict import Verdict
from indep.checker.given_numbers import on_each_side
from indep.checker.proof_state import Line
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, LimitError, OversizeError
from indep.kernel.core.language import Claim, Expression, Product, Sum, free_names, rebuilt
from indep.proofs.grades import Grade
from indep.proofs.homework.described import described_table
from indep.proofs.homework.drafts import Doubt, Written
from indep.proofs.homework.headers import headers_in
from indep.proofs.homework.notation import names_in, variables_of
from indep.proofs.homework.passages import Passages, passages_of
from indep.proofs.homework.rounding import (
    IsRounded,
    as_meant,
    with_approximations,
    with_exact_signs,
)
from indep.proofs.homework.steps import steps_in
from indep.proofs.homework.tables import Table, tables_in
from indep.proofs.refuting_tables import judge_table
from indep.text.proof_files.exercises import Exercise, RejectedError
from indep.text.proof_files.lines import LineError, refuse_file_name
from indep.text.proof_files.scripts import Script

MAX_CHARACTERS = 200_000
HEADING = re.compile(
    r"^[^\w\n]{0,20}counter[- ]?example[ \t:,;*]*(?:#.*)?\r?$", re.IGNORECASE | re.MULTILINE
)

_NO_TABLE = "no table was found, with a column for each variable and a probability"
_DISPUTES = re.compile(
    r"counter[- ]?example|is (?:false|not true)|(?:does not|doesn.t) (?:hold|follow)", re.IGNORECASE
)
_DECLARE = re.compile(r"declare it, as in `[^`]*`")  # which a submission may not do
_ROW = re.compile(r"\d[./]\d|\d ?%|frac|[¼-¾⅐-⅞]")
_MAY_DISPUTE = re.compile(
    r"\b(?:false|fails?|wrong|incorrect|untrue|dispro[vo]|refut|dependent|no[.,!]"
    r"|not (?:true|in general|necessarily|always|imply|(?:conditionally )?independent))",
    re.IGNORECASE,
)


class Findings(NamedTuple):
    """What only a search can say, or else a saved grade."""

    is_rounded: IsRounded
    is_goal_false: Callable[[], bool]
    is_true: Callable[[Claim], bool]


def read_submission(
    exercise: Exercise, name: str, text: str, clock: Budget, findings: Findings
) -> Script | Grade:
    """Its steps; or the grade of a counterexample, or of text that has none or cannot be read."""
    try:
        if len(text) > MAX_CHARACTERS:
            text = text[: MAX_CHARACTERS + 1]
            raise OversizeError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters")
        refuse_file_name(text)
        answer = _answer_in(passages_of(text), exercise, clock, findings)
        if isinstance(answer, Script):
            return answer
        return Grade(name, text, exercise, status="valid", answer=answer)
    except LimitError as limit:
        return Grade(name, text, exercise, problem=f"It was stopped at {limit}.", status="unknown")
    except RejectedError as error:
        return Grade(name, text, exercise, problem=str(error))
    except InputError as error:
        return unreadable(exercise, name, text, str(error))


def with_asides(script: Script, labels: Collection[str]) -> Script:
    """These steps need only be true, and give nothing to later ones unless they would pass."""
    entries = [
        replace(line, role="aside") if line.role == "step" and line.label in labels else line
        for line in script.entries
    ]
    return replace(script, entries=entries)


def unreadable(exercise: Exercise, name: str, text: str, cause: str) -> Grade:
    first, *pointer = cause.split("\n")
    first = _DECLARE.sub("say what it stands for, as in `let q = P(A)`", first).rstrip(".")
    stop = "" if first.endswith("?") else "."
    problem = "\n".join([f"{first}{stop} It could not be read: a person must mark it.", *pointer])
    return Grade(name, text, exercise, problem=problem, status="unknown")


def _answer_in(
    passages: Passages, exercise: Exercise, clock: Budget, findings: Findings
) -> Script | Verdict:
    sizes = exercise.script.setting.sizes
    families = {stem[:-1].casefold() for stem in (sizes.families if sizes else ())}
    tables = tables_in(passages.verbatim, names_in(exercise) | families)
    may_dispute = bool(_MAY_DISPUTE.search(passages.verbatim))
    disputes = bool(_DISPUTES.search(passages.verbatim))
    fault: InputError | None = None
    if tables:
        try:
            return _refutation(tables[0], passages, exercise, clock)
        except InputError as error:
            is_misread = not isinstance(error, RejectedError) or len(tables) > 1
            if is_misread and (told := _as_described(passages, exercise, clock)) is not None:
                return told
            is_joint = len(tables[0].header) > len(variables_of(exercise))
            is_in_parts = len(tables) > 1 and not is_joint
            fault = InputError("no one table has every variable") if is_in_parts else error
            if disputes or (may_dispute and is_joint):
                raise fault from None
            # Otherwise it may be a table of the given numbers, in a proof.
    elif (told := _as_described(passages, exercise, clock)) is not None:
        return told
    if HEADING.search(passages.verbatim) or (disputes and "counter" in passages.verbatim.lower()):
        exercise.read(headers_in(passages, exercise), clock)
        is_described = len(passages.verbatim.split()) > 2 or passages.is_incomplete
        raise (InputError if is_described else RejectedError)(_NO_TABLE)
    if (disputes or may_dispute or fault) and findings.is_goal_false():
        raise fault or InputError(_NO_TABLE)
    script = _proof_in(passages, exercise, clock, findings)
    if all(line.role == "assume" for line in script.entries):
        if fault is not None:
            raise fault
        has_rows = _ROW.search(passages.verbatim) and findings.is_goal_false()
        if disputes or has_rows or passages.is_incomplete:
            raise InputError("the proof has no steps in text, and no table")
        raise RejectedError(
            "the proof has no steps; write one claim on each line, "
            "or the word `counterexample` and then a table"
        )
    return script


def _as_described(passages: Passages, exercise: Exercise, clock: Budget) -> Verdict | None:
    """A proof may quote the given numbers too, so it must say that the goal is false."""
    if not (_MAY_DISPUTE.search(passages.verbatim) or _DISPUTES.search(passages.verbatim)):
        return None
    names, declared = variables_of(exercise), exercise.script.setting.declared
    events = sorted(name for name in names if declared.get(name) == ("0", "1"))
    if table := described_table(passages.verbatim, sorted(names), events):
        with suppress(InputError, LimitError):
            return _refutation(table, passages, exercise, clock)
    return None


def _proof_in(passages: Passages, exercise: Exercise, clock: Budget, findings: Findings) -> Script:
    """A link that may go on from several steps goes on from one that makes it true."""

    def read(choices: list[int]) -> tuple[list[Doubt], Script]:
        written = steps_in(passages, exercise, clock, choices)
        return written.doubts, _script_of(written, exercise, clock, findings)

    choices: list[int] = []
    doubts, script = read(choices)
    while (place := len(choices)) < len(doubts):
        for choice in range(doubts[place].candidates):
            other_doubts, other = read([*choices, choice]) if choice else (doubts, script)
            if all(map(findings.is_true, _links_in(other, other_doubts[place]))):
                doubts, script = other_doubts, other
                choices.append(choice)
                break
        else:
            if not doubts[place].is_likely:
                raise LineError(doubts[place].line, "it is not plain what this goes on from")
            choices.append(0)
    return script


def _links_in(script: Script, doubt: Doubt) -> list[Claim]:
    wanted = "link", doubt.line, doubt.label
    return [line.claim for line in script.entries if (line.role, line.line, line.label) == wanted]


def _script_of(written: Written, exercise: Exercise, clock: Budget, findings: Findings) -> Script:
    groups, loosely_meant = with_exact_signs(written.groups)
    script, loosened = exercise.read(groups, clock), with_approximations(groups)
    loose = script if loosened == groups else exercise.read(loosened, clock)
    lines = as_meant(script.entries, loose.entries, findings.is_rounded, written.asides)
    lines = list(map(_with_divisors_outside, lines))
    last = max(loosely_meant, default=0)
    steps = (line for line in lines if line.role not in ("assume", "ends") and line.line <= last)
    first_fault = next((line.line for line in steps if not findings.is_true(line.claim)), 0)
    if first_fault in loosely_meant:
        raise LineError(first_fault, "≈ stands before no decimal, and the sides are not equal")
    return replace(script, entries=lines)


def _with_divisors_outside(line: Line) -> Line:
    """In a sum_C b / P(B), the student divides the whole, so that it has no value if P(B) is 0."""

    def moved(node: Expression) -> Expression:
        node = rebuilt(node, moved)
        match node:
            case Product((*before, Sum(names, Product(factors, divisors))), ()) if (
                before and divisors
            ):
                if set(names).isdisjoint(free_names(Product(divisors))):
                    inner = Product(factors) if len(factors) > 1 else factors[0]
                    return Product((*before, Sum(names, inner)), divisors)
        return node

    return line if line.role == "assume" else replace(line, claim=on_each_side(line.claim, moved))


def _refutation(table: Table, passages: Passages, exercise: Exercise, clock: Budget) -> Verdict:
    """The words and formulas round a table are remarks."""
    exercise.read(headers_in(passages, exercise), clock)
    is_decided = _MAY_DISPUTE.search(passages.verbatim)  # then the goal is only quoted
    for number, line in () if is_decided else passages.lines:
        if exercise.is_goal_line(line):
            raise RejectedError(
                f"line {number}: an answer is a proof or a counterexample, and not both"
            )
    return judge_table(exercise, table, clock)
