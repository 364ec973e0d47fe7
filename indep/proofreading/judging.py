"""The status of each formula of a section: the first of proved, assumed and refuted that fits."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from indep.api.vacuity import why_vacuous
from indep.api.verdict import Verdict
from indep.documents.parts import Directive
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, LimitError
from indep.kernel.core.language import (
    Equation,
    Independence,
    Inequality,
    Not,
    conjuncts,
    events_in,
    nodes_in,
)
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.tables.counterexample import Counterexample
from indep.proofreading import arithmetic, remarks, trials
from indep.proofreading.asking import WORK, ask, finite_versions, proof_of, refutation_of
from indep.proofreading.claims import Claimed
from indep.proofreading.customs import (
    Custom,
    custom_for,
    doubt_about,
    is_impossible_number,
    is_number,
)
from indep.proofreading.facts import Fact, Facts, worth_trying
from indep.proofreading.formula import DENIED_IN_MODEL, Formula, Remark, Status
from indep.proofreading.notation import Line, Notation
from indep.proofreading.unread import laid_down_unread
from indep.text.syntax.claims import parse_claim_text

LONGEST_FORMULA = 5_000

_ASSUME = re.compile(r"assume\b\s*(?:\w+\s*:(?!=))?(.*)", re.IGNORECASE | re.DOTALL)
_COUNTED_SUM = re.compile(
    r"\\sum(?:\\limits)?_\{\s*(?P<index>\w)\s*=\s*1\s*\}\^(?:\{\s*(?=\w\s*\})|)(?P<end>[A-Za-z])(?:(?<=\{\w)\s*\})?"
)
_MIXED_NUMBER = re.compile(r"[0-9]\s*\\[dt]?frac\s*\{?\s*[0-9]")
_DENSITY = re.compile(r"(?<![A-Za-z\\])(?:[pqf]|\\pi)\b|[pqfP]_|P\s*\(\s*[a-z\\]")
_FOR_ALL = re.compile(r"(?:\\forall|∀|\\\w+\{\s*\(?for (?:all|every|each|any)\b)[^=<>]*")


class Outcome(NamedTuple):
    status: Status
    remark: str | Callable[[], Remark]
    judgement: Judgement | None = None
    fact: Fact | None = None  # for later lines
    is_about_events: bool = False  # it assumes that they are disjoint
    cited: Sequence[Fact] = ()


class SectionJudge:
    """Takes the directives and the claims of one section, in their order."""

    def __init__(self, clock: Budget) -> None:
        self.clock = clock
        self.notation = Notation(clock)
        self.facts = Facts(self.notation, clock)
        self._rounded: set[Fraction] = set()  # decimals that were seen to be rounded ones

    def obey(self, directive: Directive) -> None:
        try:
            if assumption := _ASSUME.match(directive.text):
                line = self.notation.line_of(parse_claim_text(assumption[1]))
                variables = _variables(self.notation.questions(line)[0])
                self.facts.add(Fact(directive.place, line, variables, False, is_declared=True))
            else:
                self.notation.declare(directive)
        except InputError as error:
            raise InputError(f"{directive.place}: in `indep: {directive.text}`: {error}") from None

    def judge(self, claimed: Claimed) -> Formula:
        outcome = self.outcome_of(claimed)
        if outcome.fact is not None:
            self.facts.add(outcome.fact)
        verdict = outcome.judgement and partial(_verdict, outcome.judgement)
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
            return self._arithmetic(claimed)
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
        outcomes = [self._of_reading(claimed, line, question) for question in questions]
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

    def _of_reading(self, claimed: Claimed, line: Line, question: Question) -> Outcome:
        clock, claim = self.clock, question.claim
        if (
            _has_model(question)
            and isinstance(claim, Not)
            and isinstance(claim.denied, Independence)
        ):
            return self._denial(question.about(claim.denied))
        if question.setting.causal or question.gaussian:
            return self._in_model(claimed, line, question, self._declared_facts(line, question))
        small, is_saved = _likeliest_size(question, clock)
        failure = None if small.model else _failure(small, is_saved, clock)
        if failure is None and (proof := proof_of(question, clock)):
            return self._proved(claimed, line, proof)
        facts = self.facts.bearing_on(line, _variables(question))
        fact = Fact(claimed.place, line, _variables(question), is_saved, _subject(line, small))
        helpful = worth_trying(fact, facts)
        if outcome := self._from_earlier_lines(claimed, line, helpful, is_saved):
            return outcome
        custom = None if is_saved else custom_for(small, claimed.prose, clock)
        if isinstance(claim, Inequality) and (claim.sign == "!=" or is_number(claim)):
            custom = custom or (Custom("It lays down a side condition.") if is_saved else None)
        is_a_number = custom is not None and custom.is_number and failure is not None
        if is_a_number and is_impossible_number(small, bool(_DENSITY.search(claimed.text)), clock):
            return Outcome("refuted", "No distribution has that value.", failure)
        if small.model and (custom is None or small.model.fixed):
            return self._in_model(claimed, line, question, facts)
        if not is_saved and custom is None:
            return self._slip(line, small, facts)
        failure = failure or refutation_of(question, clock)
        if failure is None and is_saved:
            return Outcome("unknown", "No proof and no counterexample was found in a short search.")
        if line.has_other_letters and isinstance(claim, Inequality):
            raise InputError("it compares two distributions, and a question is about one")
        is_fact = not line.is_in_chain and (custom is None or custom.is_fact)
        remark: str | Callable[[], Remark]
        if custom is None:
            remark = partial(remarks.on_needs, question, small, clock.timeout)
        elif custom.is_number and (numbers := self.facts.value_from(line, helpful)):
            remark = partial(remarks.on_number, custom.why, numbers, clock.timeout)
        else:
            remark = custom.why
        return Outcome(
            "assumed",
            remark,
            failure,
            fact if is_fact else None,
            bool(custom and custom.is_about_events),
        )

    def _declared_facts(self, line: Line, question: Question) -> list[Fact]:
        return [f for f in self.facts.bearing_on(line, _variables(question)) if f.is_declared]

    def _proved(
        self,
        claimed: Claimed,
        line: Line,
        proof: Judgement,
        facts: Sequence[Fact] = (),
        ending: str = "",
    ) -> Outcome:
        question = proof.question
        if cause := why_vacuous(question, self.clock.renewed(WORK)):
            raise InputError(cause)
        is_free = any(header.startswith(("function", "constant")) for header in line.headers)
        if is_free and any(isinstance(node, Inequality) for node in nodes_in(question.claim)):
            return Outcome("unknown", "It holds if none of its functions is ever negative.")
        if places := [*line.definitions, *(fact.place for fact in facts)]:
            model = " and the model" if _has_model(question) else ""
            why = f"It follows from {remarks.lines_of(places, claimed.place)}{model}{ending}."
        else:
            why = "It holds in the model." if _has_model(question) else "It always holds."
        return Outcome("proved", why, proof, cited=facts)

    def _from_earlier_lines(
        self, claimed: Claimed, line: Line, facts: list[Fact], is_saved: bool
    ) -> Outcome | None:
        following, ending = self.facts.following(line, facts, is_saved), ""
        may_be_rounded = claimed.relation == "=" and arithmetic.is_decimal(claimed.right)
        if following is None and may_be_rounded and facts:
            with suppress(InputError):
                rounded = self.notation.parse(replace(claimed, relation="≈"))
                numbers = [fact for fact in facts if fact.subject != _subject(line, None)]
                following, ending = (
                    self.facts.following(rounded, numbers, False),
                    ", when it is rounded",
                )
                if following:
                    self._rounded.update(arithmetic.decimals_in(claimed.right))
        if following is None:
            return None
        return self._proved(claimed, line, following.proof, following.facts, ending)

    def _denial(self, statement: Question) -> Outcome:
        """On a model, to deny an independence is to say that it does not hold in general."""
        judgement = ask(statement, self.clock)
        if judgement.status == "refuted":
            return Outcome("proved", DENIED_IN_MODEL, judgement)
        if judgement.status == "unknown":
            return Outcome("unknown", "The independence was not decided in the model.")
        refutation = refutation_of(statement.about(Not(statement.claim)), self.clock)
        why = "The model implies the independence that it denies."
        return Outcome("refuted" if refutation else "unknown", why, refutation)

    def _in_model(
        self, claimed: Claimed, line: Line, question: Question, facts: list[Fact]
    ) -> Outcome:
        if facts:
            question = self.notation.questions(line, [fact.line for fact in facts])[0]
        if refutation := refutation_of(question, self.clock):
            lead = "It is false in the declared model." if _has_model(question) else "It is false."
            remark = partial(remarks.on_slip, lead, refutation, None, self.clock.timeout)
            return Outcome("refuted", remark, refutation)
        if not facts and (proof := proof_of(question, self.clock)):
            return self._proved(claimed, line, proof)
        return Outcome("unknown", "No proof and no counterexample was found in a short search.")

    def _slip(self, line: Line, small: Question, facts: list[Fact]) -> Outcome:
        declared = [fact for fact in facts if fact.is_declared]
        if doubt := doubt_about(small.claim) or line.doubt:
            raise InputError(f"it has two readings: {doubt}")
        if declared and not refutation_of(
            self.notation.questions(line, [fact.line for fact in declared])[0], self.clock
        ):
            return Outcome("unknown", "It was not decided under what the comments assume.")
        in_context = None
        if earlier := [fact.line for fact in facts if fact.is_independence or fact.is_declared]:
            with suppress(InputError):
                in_context = self.notation.questions(line, earlier)[0]
        states = trials.states_in(small)
        question = replace(small, premises=trials.mutual_independence(states))
        for instance in (trials.independent_and_round(states), trials.independent(states)):
            if refutation := _refuted_by(question, instance, self.clock):
                lead = "It is false even where all its variables are independent."
                general = _failure(small, True, self.clock)
                remark = partial(remarks.on_slip, lead, general, in_context, self.clock.timeout)
                return Outcome("refuted", remark, refutation)
        if refutation := refutation_of(question, self.clock):
            return Outcome(
                "refuted", "It is false even where its variables are independent.", refutation
            )
        return Outcome("unknown", "No proof and no counterexample was found in a short search.")

    def _arithmetic(self, claimed: Claimed) -> Outcome:
        if claimed.relation in ("≈", "\\approx", "\\simeq"):
            claimed = replace(claimed, relation="=")
            is_approximate = True
        else:
            is_approximate = False
        exact = self._decided(claimed)
        claim = exact.question.claim
        if exact.status == "proved":
            return Outcome("proved", "The arithmetic is right.", exact)
        if _MIXED_NUMBER.search(claimed.text):
            raise InputError("a number beside a fraction may be a product, or a mixed number")
        if not isinstance(claim, Equation):
            return Outcome(exact.status, "The arithmetic is wrong.", exact)
        for side, number in ((claimed.left, claimed.right), (claimed.right, claimed.left)):
            if arithmetic.is_decimal(number) or (is_approximate and number.isdecimal()):
                rounded = self._decided(Claimed(claimed.place, side, "≈", number))
                if rounded.status == "proved":
                    self._rounded.update(arithmetic.decimals_in(number))
                    return Outcome(
                        "proved", "The arithmetic is right, when it is rounded.", rounded
                    )
                break
        before, after = (arithmetic.decimals_in(side) for side in (claimed.left, claimed.right))
        known = {number: slack for number, slack in before.items() if number in self._rounded}
        fresh = {n: slack for n, slack in after.items() if n not in before or n in known}
        left, right = (
            arithmetic.range_of(claim.left, known),
            arithmetic.range_of(claim.right, fresh),
        )
        if left is None or right is None:
            raise InputError("it divides by zero")
        size = max(map(abs, left + right)) / 20 if is_approximate and not after else 0
        if left[0] <= right[1] + size and right[0] <= left[1] + size:
            self._rounded.update(fresh)
            return Outcome("assumed", "It is right if its numbers are rounded ones.", exact)
        return Outcome(exact.status, remarks.on_arithmetic(claim), exact)

    def _decided(self, claimed: Claimed) -> Judgement:
        notation = Notation(self.clock)
        line = notation.parse(replace(claimed, qualifier="", first=""))
        return ask(notation.questions(line)[0], self.clock)


def _has_model(question: Question) -> bool:
    sizes = question.setting.sizes
    return question.model is not None or (sizes is not None and sizes.template is not None)


def _verdict(judgement: Judgement) -> Verdict:
    return Verdict(judgement, Budget())


def _variables(question: Question) -> frozenset[str]:
    """Of a family, the stem: a line about every x_i bears on one about x_2."""
    names = (name.lower() for name, _ in events_in(question.claim))
    if question.setting.sizes is None:
        return frozenset(names)
    return frozenset(part for name in names for part in (name, name.partition("_")[0] + "_"))


def _subject(line: Line, small: Question | None) -> object:
    is_given = small is None or any(map(is_number, conjuncts(small.claim)))
    return getattr(line.node, "first", None) if is_given else None


def _likeliest_size(question: Question, clock: Budget) -> tuple[Question, bool]:
    """The question at one size, and whether it holds there of independent variables."""
    failing = []
    for small in finite_versions(question, clock):
        if trials.holds_in(small, trials.independent(trials.states_in(small)), clock):
            return small, True
        failing.append(small)
    return failing[0], False


def _failure(question: Question, is_saved: bool, clock: Budget) -> Judgement | None:
    """A quick counterexample, which spares the search for a proof."""
    states = trials.states_in(question)
    instance = trials.dependent(states) if is_saved else trials.independent(states)
    return instance and _refuted_by(question, instance, clock)


def _refuted_by(question: Question, instance: Instance, clock: Budget) -> Judgement | None:
    with suppress(CertificateError, LimitError):
        instance = trials.with_functions(question, instance)
        return Judgement(question, "refuted", Counterexample(), instance, clock.renewed(WORK * 4))
    return None
