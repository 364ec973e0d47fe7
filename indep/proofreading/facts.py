"""What a section has laid down, and whether a later line follows from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from indep.api.presuppositions import presupposed
from indep.documents.parts import Place
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, LimitError
from indep.kernel.core.language import (
    Claim,
    Equation,
    Independence,
    Inequality,
    Sign,
    conjuncts,
    events_in,
)
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.proofreading import trials
from indep.proofreading.asking import WORK, ask, finite, refutation_of
from indep.proofreading.customs import is_number
from indep.proofreading.notation import Line, Notation

# A line is held against these many of the latest that bear on it, so the work grows as the text.
MOST_FACTS = 8
_MOST_RECALLED = 60
_OPPOSITE: dict[str, Sign] = {"=": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Fact(NamedTuple):
    place: Place
    line: Line
    variables: frozenset[str]
    is_independence: bool  # independences would give it
    subject: object = None  # what it gives a number to; a later number for that replaces it
    is_declared: bool = False  # in a comment


class Following(NamedTuple):
    proof: Judgement
    facts: Sequence[Fact]


class Facts:
    def __init__(self, notation: Notation, clock: Budget) -> None:
        self.notation, self.clock = notation, clock
        self._declared: list[Fact] = []
        self._stated: list[Fact] = []

    def add(self, fact: Fact) -> None:
        if fact.is_declared:
            self._declared.append(fact)
            return
        kept = (f for f in self._stated if fact.subject is None or f.subject != fact.subject)
        self._stated = [*kept, fact][-_MOST_RECALLED:]

    def bearing_on(self, line: Line, variables: frozenset[str]) -> list[Fact]:
        """Those that share a variable with it, and then those that share one with these."""
        usable = [
            fact
            for fact in (*self._declared, *reversed(self._stated))
            if None in (fact.line.letter, line.letter) or fact.line.letter == line.letter
        ]
        if line.letter not in (None, ("P", "")):
            usable = [fact for fact in usable if fact.line.letter or fact.is_declared]
        near = [fact for fact in usable if fact.variables & variables]
        reach = variables.union(*(fact.variables for fact in near))
        near += [fact for fact in usable if fact.variables & reach and fact not in near]
        return near[: MOST_FACTS + len(self._declared)][::-1]

    def following(self, line: Line, facts: list[Fact], is_saved: bool) -> Following | None:
        """From as few of them as was found, which are seen to hold together.

        If it fails of independent variables, independences alone cannot give it.
        """
        same = [fact for fact in facts if fact.line.node == line.node]
        independences = [fact for fact in facts if fact.is_independence and is_saved]
        declared = [fact for fact in facts if fact.is_declared]
        settled: list[list[Fact]] = []  # it does not follow from these, nor from fewer
        for chosen in (same[-1:], independences, facts, declared):
            if not chosen or any(all(fact in tried for fact in chosen) for tried in settled):
                continue
            following = self._from(line, chosen)
            if following is None:
                settled.append(chosen)
            elif self._hold_together(fewer := self._fewer(line, following)):
                return fewer
        return None

    def _from(self, line: Line, facts: list[Fact]) -> Following | None:
        with suppress(InputError, LimitError):
            proofs = []
            for question in self.notation.questions(line, [fact.line for fact in facts]):
                if not _may_follow(question):
                    return None
                proofs.append(ask(presupposed(question), self.clock, work=WORK // 2))
                if proofs[-1].status != "proved":
                    return None
            return Following(proofs[0], facts)
        return None

    def _fewer(self, line: Line, following: Following) -> Following:
        """The kernel tells which premises the proof can do without."""
        facts, question = following.facts, following.proof.question
        if len(facts) == 1 or len(question.premises) < len(facts):
            return following
        blank, premises, needed = Independence((), ()), list(question.premises), []
        for position, fact in enumerate(facts):
            premises[position] = blank
            try:
                shorter = replace(question, premises=tuple(premises))
                Judgement(shorter, "proved", following.proof.rule, budget=self.clock.renewed())
            except (CertificateError, InputError):
                premises[position] = question.premises[position]
                needed.append(fact)
        is_fewer = 0 < len(needed) < len(facts)
        return (is_fewer and self._from(line, needed)) or following

    def _hold_together(self, following: Following) -> bool:
        """In some distribution in which the claim has a value."""
        question = following.proof.question
        with suppress(CertificateError, LimitError):
            is_plain = question.model is None or not question.model.fixed
            if is_plain and all(fact.is_independence for fact in following.facts):
                return True  # each was seen to hold in the same distribution, which has no zero
            question = finite(question, self.clock)
            generic = trials.independent(trials.states_in(question))
            if is_plain and trials.holds_in(question, generic, self.clock, *question.premises):
                return True
            return (
                refutation_of(question.about(opposite_of(question.claim)), self.clock) is not None
            )
        return False


def _may_follow(question: Question) -> bool:
    """Premises give no independence, and no number, of a variable that they never name."""
    claim, premises = question.claim, question.premises
    if question.setting.sizes is not None or question.model is not None:
        return True
    named = {name for premise in premises for name, _ in events_in(premise)}
    if isinstance(claim, Independence) or all(map(is_number, conjuncts(claim))):
        return named.issuperset(name for name, _ in events_in(claim))
    return True


def opposite_of(claim: Claim) -> Claim:
    """Whatever refutes it has a state at which the claim has a value."""
    first = next(iter(conjuncts(claim)), claim)
    if isinstance(first, Equation):
        return Inequality(first.left, first.right, "!=")
    if isinstance(first, Inequality) and first.sign in _OPPOSITE:
        return replace(first, sign=_OPPOSITE[first.sign])
    return Equation(Fraction(0), Fraction(1))
