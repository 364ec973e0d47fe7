"""The formulas of one section in their order, each read in the light of those before it."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from indep.api.counterexamples import simplified
from indep.api.verdict import Verdict
from indep.documents.parts import Directive
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, LimitError
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.proofreading import remarks
from indep.proofreading.calculations import calculation
from indep.proofreading.claims import Claimed
from indep.proofreading.deciding import Decision, variables_of
from indep.proofreading.facts import Fact, Facts
from indep.proofreading.formula import Formula
from indep.proofreading.line import Line
from indep.proofreading.notation import Notation
from indep.proofreading.outcome import Outcome
from indep.proofreading.unread import laid_down_unread
from indep.text.syntax.claims import parse_claim_text

LONGEST_FORMULA = 5_000

_ASSUME = re.compile(r"assume\b\s*(?:\w+\s*:(?!=))?(.*)", re.IGNORECASE | re.DOTALL)
_COUNTED_SUM = re.compile(
    r"\\sum(?:\\limits)?_\{\s*(?P<index>\w)\s*=\s*1\s*\}\^(?P<end>[A-Za-z]|\{\s*[A-Za-z]\s*\})"
)
_FOR_ALL = re.compile(r"(?:\\forall|∀|\\\w+\{\s*\(?for (?:all|every|each|any)\b)[^=<>]*")


class SectionJudge:
    """Takes the directives and the claims of one section, in their order."""

    def __init__(self, clock: Budget) -> None:
        self.clock = clock
        self.notation = Notation(clock)
        self.facts = Facts(self.notation, clock)

    def obey(self, directive: Directive) -> None:
        try:
            if assumption := _ASSUME.match(directive.text):
                line = self.notation.line_of(parse_claim_text(assumption[1]))
                variables = variables_of(self.notation.questions(line)[0])
                self.facts.add(Fact(directive.place, line, variables, False, is_declared=True))
            else:
                self.notation.declare(directive)
        except InputError as error:
            raise InputError(f"{directive.place}: in `indep: {directive.text}`: {error}") from None

    def judge(self, claimed: Claimed) -> Formula:
        outcome = self.outcome_of(claimed)
        if outcome.fact is not None:
            self.facts.add(outcome.fact)
        verdict = partial(_verdict, outcome.judgement) if outcome.judgement else None
        text = f"{claimed.text} {claimed.qualifier}".strip()
        return Formula(claimed.place, text, outcome.status, outcome.remark, verdict, claimed.source)

    def outcome_of(self, claimed: Claimed) -> Outcome:
        """One formula that cannot be read or decided never stops the rest."""
        try:
            self.clock.spend(0)
            return self._outcome(claimed)
        except InputError as error:
            return Outcome("skipped", remarks.cause_of(error))
        except LimitError as limit:
            return Outcome("unknown", f"It stopped at {limit}.")
        except CertificateError as error:
            return Outcome("unknown", f"It could not be tried: {error}.")

    def _outcome(self, claimed: Claimed) -> Outcome:
        if claimed.problem:
            return Outcome("skipped", f"It was passed over: {claimed.problem}.")
        if len(claimed.text) > LONGEST_FORMULA:
            raise InputError(f"it is past the limit of {LONGEST_FORMULA:,} characters")
        if claimed.is_arithmetic:
            return calculation(claimed, self.notation.rounded, self.clock)
        head = None if claimed.first else self.notation.defined_by(claimed)
        try:
            outcome = self._with_or_without_qualifier(claimed)
        except InputError:
            if not (why := laid_down_unread(claimed, head is not None, self.notation.has_model)):
                raise
            outcome = Outcome("assumed", why)
        if head is None or outcome.status == "proved":
            return outcome
        is_written_out = self.notation.define(head, claimed)
        fact = None if is_written_out else outcome.fact
        return Outcome("assumed", f"It defines {claimed.left}.", None, fact)

    def _with_or_without_qualifier(self, claimed: Claimed) -> Outcome:
        """What holds with no condition holds under any. What fails may hold under this one."""
        try:
            return self._of_text(claimed)
        except InputError:
            if _COUNTED_SUM.search(claimed.text):
                with suppress(InputError):
                    return self._over_all_states(claimed)
            if not claimed.qualifier:
                raise
        outcome = self._of_text(replace(claimed, qualifier=""))
        if outcome.status == "proved" or _FOR_ALL.fullmatch(claimed.qualifier):
            return outcome
        if outcome.status == "refuted":
            return Outcome("unknown", "It is false in general, and its condition was not read.")
        return outcome._replace(fact=None)

    def _over_all_states(self, claimed: Claimed) -> Outcome:
        """A sum from 1 to K may count states, where it counts no variables."""
        ends = {match["end"] for match in _COUNTED_SUM.finditer(claimed.text)}
        left, right = (
            _COUNTED_SUM.sub(r"\\sum_{\g<index>} ", s) for s in (claimed.left, claimed.right)
        )
        outcome = self._of_text(replace(claimed, left=left, right=right))
        if outcome.status == "proved":
            return Outcome("assumed", "It holds if each sum runs over all the states there are.")
        if outcome.status == "refuted" and not all(map(str.isupper, ends)):
            raise InputError("the sum may be over some states, or over all")
        return outcome._replace(fact=None)

    def _read(self, claimed: Claimed) -> tuple[Line, list[Question]]:
        line = self.notation.parse(claimed)
        try:
            return line, self.notation.questions(line)
        except InputError:
            if not any(header.startswith("let") for header in line.headers):
                raise
        line = self.notation.parse(claimed, abbreviate=False)
        return line, self.notation.questions(line)

    def _of_text(self, claimed: Claimed) -> Outcome:
        line, questions = self._read(claimed)
        has_end = _COUNTED_SUM.search(f"{claimed.left} {claimed.right}")
        if has_end and all(question.setting.sizes is None for question in questions):
            raise InputError("the sum may be over some states, or over all")
        outcomes = [Decision(claimed, line, each, self.facts).outcome() for each in questions]
        if outcomes[0].status == "refuted" and line.has_defined_constant:
            line = self.notation.parse(claimed, abbreviate=False)  # Z may be another normaliser
            questions = self.notation.questions(line)
            outcomes = [Decision(claimed, line, each, self.facts).outcome() for each in questions]
        unproved = [outcome for outcome in outcomes if outcome.status != "proved"]
        if unproved and all(outcome.is_about_events for outcome in unproved):
            return unproved[0]  # the other reading only declares what this one assumes
        if len({outcome.status for outcome in outcomes}) > 1:
            statuses = " or ".join(dict.fromkeys(outcome.status for outcome in outcomes))
            raise InputError(
                f"it has several readings, by which it is {statuses}; "
                "say what its names are in a comment, such as `indep: event A`"
            )
        return outcomes[0]


def _verdict(judgement: Judgement) -> Verdict:
    return Verdict(simplified(judgement, Budget()), Budget())
