"""One reading of a formula: the first of proved, assumed and refuted that fits."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from indep.api.vacuity import why_vacuous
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
    writes_logarithm,
)
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.tables.counterexample import Counterexample
from indep.proofreading import remarks, trials
from indep.proofreading.arithmetic import decimals_in, is_decimal
from indep.proofreading.asking import WORK, ask, finite_versions, proof_of, refutation_of
from indep.proofreading.claims import Claimed
from indep.proofreading.customs import (
    PUTS_IN_NUMBERS,
    Custom,
    constrains_functions,
    custom_for,
    doubt_about,
    is_impossible_number,
    is_number,
)
from indep.proofreading.facts import Fact, Facts, worth_trying
from indep.proofreading.formula import DENIED_IN_MODEL
from indep.proofreading.line import Line, is_weighted_by_q
from indep.proofreading.outcome import UNDECIDED, Outcome

MOST_VARIABLES = 40

_DENSITY = re.compile(r"(?<![A-Za-z\\])(?:[pqf]|\\pi)\b|[pqfP]_|P\s*\(\s*[a-z\\]")
_FALSE_ANYWAY = "It is false even where all its variables are independent."


class Decision:
    def __init__(self, claimed: Claimed, line: Line, question: Question, earlier: Facts) -> None:
        self.claimed, self.line, self.question, self.earlier = claimed, line, question, earlier
        self.notation, self.clock = earlier.notation, earlier.clock
        self.facts = earlier.bearing_on(line, variables_of(question))
        self.declared = [fact for fact in self.facts if fact.is_declared]

    def outcome(self) -> Outcome:
        question, claim, clock = self.question, self.question.claim, self.clock
        if (
            _has_model(question)
            and isinstance(claim, Not)
            and isinstance(claim.denied, Independence)
        ):
            return self._denial(question.about(claim.denied))
        if self.line.has_other_letters and is_weighted_by_q(self.line.node):
            if proof := proof_of(question, clock):
                return self._proved(proof)
            raise InputError("it may turn on how the text has chosen q, which is not read")
        if question.setting.causal or question.gaussian:
            return self._as_declared(self.declared)
        if len(dict(question.events)) > MOST_VARIABLES and question.model is None:
            proof = proof_of(question, clock)
            too_many = f"It has over {MOST_VARIABLES} variables, and no proof was found."
            return self._proved(proof) if proof else Outcome("unknown", too_many)
        small, is_saved = _likeliest_size(question, clock)
        failure = None if small.model else _failure(small, is_saved, clock)
        if failure is None and (proof := proof_of(question, clock)):
            return self._proved(proof)
        if failure is None and _seems_a_law(small, clock):
            return UNDECIDED
        subject = self.line.first_side if any(map(is_number, conjuncts(small.claim))) else None
        fact = Fact(self.claimed.place, self.line, variables_of(question), is_saved, subject)
        if outcome := self._from_earlier_lines(fact):
            return outcome
        custom = self._custom(small, is_saved)
        may_be_density = bool(_DENSITY.search(self.claimed.text))
        if (
            custom
            and custom.is_number
            and failure
            and is_impossible_number(small, may_be_density, clock)
        ):
            return Outcome("refuted", "No distribution has that value.", failure)
        if small.model and (custom is None or small.model.fixed):
            return self._as_declared(self.facts)
        if not is_saved and custom is None:
            return self._slip(small)
        return self._assumed(small, fact, custom, failure or refutation_of(question, clock))

    def _given(self, facts: Sequence[Fact]) -> Question:
        lines = [fact.line for fact in facts]
        return self.notation.questions(self.line, lines)[0] if facts else self.question

    def _proved(self, proof: Judgement, facts: Sequence[Fact] = (), ending: str = "") -> Outcome:
        question = proof.question
        if cause := why_vacuous(question, self.clock.renewed(WORK)):
            raise InputError(cause)
        if self.line.functions and any(isinstance(n, Inequality) for n in nodes_in(question.claim)):
            return Outcome("unknown", "It holds if none of its functions is ever negative.")
        if places := [*self.line.definitions, *(fact.place for fact in facts)]:
            model = " and the model" if _has_model(question) else ""
            why = f"It follows from {remarks.lines_of(places, self.claimed.place)}{model}{ending}."
        else:
            why = "It holds in the model." if _has_model(question) else "It always holds."
        return Outcome("proved", why, proof, cited=facts)

    def _from_earlier_lines(self, itself: Fact) -> Outcome | None:
        claimed, facts = self.claimed, worth_trying(itself, self.facts)
        if following := self.earlier.following(self.line, facts, itself.is_independence):
            return self._proved(following.proof, following.facts)
        if facts and claimed.relation == "=" and is_decimal(claimed.right):
            with suppress(InputError):
                rounded = self.notation.parse(replace(claimed, relation="≈"))
                others = [fact for fact in facts if fact.subject != self.line.first_side]
                if following := self.earlier.following(rounded, others, False):
                    self.notation.rounded.update(decimals_in(claimed.right))
                    return self._proved(following.proof, following.facts, ", when it is rounded")
        return None

    def _custom(self, small: Question, is_saved: bool) -> Custom | None:
        """Why a text may lay it down, if that is not for an independence."""
        claim = small.claim
        if is_saved:
            is_condition = isinstance(claim, Inequality) and (
                claim.sign == "!=" or is_number(claim)
            )
            return Custom("It lays down a side condition.") if is_condition else None
        if custom := custom_for(small, self.claimed.prose, self.clock):
            return custom
        if self.line.compares_two_moments:
            return Custom("It lays down how two means compare.")
        return PUTS_IN_NUMBERS if self.line.puts_in_numbers else None

    def _assumed(
        self, small: Question, fact: Fact, custom: Custom | None, failure: Judgement | None
    ) -> Outcome:
        line, claim, timeout = self.line, small.claim, self.clock.timeout
        if line.has_other_letters and (isinstance(claim, Inequality) or writes_logarithm(claim)):
            raise InputError("it compares two distributions, and a question is about one")
        if failure is None and (fact.is_independence or constrains_functions(claim)):
            return UNDECIDED
        kept = None if line.is_in_chain or (custom and not custom.is_fact) else fact
        if custom is None:
            needs = partial(remarks.on_needs, self.question, small, timeout)
            return Outcome("assumed", needs, failure, kept)
        if custom.is_number and (
            numbers := self.earlier.value_from(line, worth_trying(fact, self.facts))
        ):
            value = partial(remarks.on_number, custom.why, numbers, timeout)
            return Outcome("assumed", value, failure, kept)
        return Outcome("assumed", custom.why, failure, kept, custom.is_about_events)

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

    def _as_declared(self, facts: Sequence[Fact]) -> Outcome:
        question = self._given(facts)
        if refutation := refutation_of(question, self.clock):
            lead = "It is false in the declared model." if _has_model(question) else "It is false."
            remark = partial(remarks.on_slip, lead, refutation, None, self.clock.timeout)
            return Outcome("refuted", remark, refutation)
        proof = proof_of(self.question, self.clock)
        return self._proved(proof) if proof else UNDECIDED

    def _slip(self, small: Question) -> Outcome:
        clock = self.clock
        if doubt := doubt_about(small.claim) or self.line.doubt:
            raise InputError(f"it has two readings: {doubt}")
        if self.declared and not refutation_of(self._given(self.declared), clock):
            return Outcome("unknown", "It was not decided under what the comments assume.")
        states = trials.states_in(small)
        question = replace(small, premises=trials.mutual_independence(states))
        refutation = (
            _refuted_by(question, trials.independent_and_round(states), clock)
            or _refuted_by(question, trials.independent(states), clock)
            or refutation_of(question, clock)
        )
        if refutation is None:
            return UNDECIDED
        in_context = None
        if earlier := [fact for fact in self.facts if fact.is_independence or fact.is_declared]:
            with suppress(InputError):
                in_context = self._given(earlier)
        general = _failure(small, True, clock)
        remark = partial(remarks.on_slip, _FALSE_ANYWAY, general, in_context, clock.timeout)
        return Outcome("refuted", remark, refutation)


def _has_model(question: Question) -> bool:
    sizes = question.setting.sizes
    return question.model is not None or (sizes is not None and sizes.template is not None)


def variables_of(question: Question) -> frozenset[str]:
    """Of a family, the stem: a line about every x_i bears on one about x_2."""
    names = (name.lower() for name, _ in events_in(question.claim))
    if question.setting.sizes is None:
        return frozenset(names)
    return frozenset(part for name in names for part in (name, name.partition("_")[0] + "_"))


def _likeliest_size(question: Question, clock: Budget) -> tuple[Question, bool]:
    """The question at one size, and whether it holds there of independent variables."""
    failing = []
    for small in finite_versions(question, clock):
        if constrains_functions(small.claim):
            return small, False
        if trials.holds_in(small, trials.independent(trials.states_in(small)), clock):
            return small, True
        failing.append(small)
    return failing[0], False


def _seems_a_law(question: Question, clock: Budget) -> bool:
    """Then earlier lines are no help, and a search for a counterexample would be in vain."""
    instance = trials.dependent(trials.states_in(question))
    is_equation = isinstance(question.claim, Equation) and question.model is None
    return is_equation and instance is not None and trials.holds_in(question, instance, clock)


def _failure(question: Question, is_saved: bool, clock: Budget) -> Judgement | None:
    """A quick counterexample, which spares the search for a proof."""
    states = trials.states_in(question)
    instance = trials.dependent(states) if is_saved else trials.independent(states)
    return _refuted_by(question, instance, clock) if instance else None


def _refuted_by(question: Question, instance: Instance, clock: Budget) -> Judgement | None:
    with suppress(CertificateError, LimitError):
        instance = trials.with_functions(question, instance)
        return Judgement(question, "refuted", Counterexample(), instance, clock.renewed(WORK * 4))
    return None
