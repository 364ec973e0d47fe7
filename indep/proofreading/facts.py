"""What a section has laid down, and whether a later line follows from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from indep.documents.parts import Place
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, InputError, LimitError
from indep.kernel.core.language import Claim, Equation, Independence, Inequality, Sign, conjuncts
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.proofreading import trials
from indep.proofreading.asking import finite, proof_of, refutation_of
from indep.proofreading.notation import Line, Notation
from indep.search.core.scheduler import Cost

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

    def following(self, line: Line, facts: list[Fact]) -> Following | None:
        """From as few of them as was found, which are seen to hold together."""
        tried: list[list[Fact]] = []
        independences = [fact for fact in facts if fact.is_independence]
        declared = [fact for fact in facts if fact.is_declared]
        same = [fact for fact in facts if fact.line.node == line.node]
        for chosen in (same[-1:], independences, facts, declared):
            if chosen and chosen not in tried:
                tried.append(chosen)
                if following := self._from(line, chosen):
                    fewer = self._fewer(line, following)
                    if self._hold_together(fewer.proof.question):
                        return fewer
        return None

    def _from(self, line: Line, facts: list[Fact], most: Cost = Cost.MODERATE) -> Following | None:
        with suppress(InputError, LimitError):
            proofs = []
            for question in self.notation.questions(line, [fact.line for fact in facts]):
                if (proof := proof_of(question, self.clock, most)) is None:
                    return None
                proofs.append(proof)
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

    def _hold_together(self, question: Question) -> bool:
        """In some distribution in which the claim has a value."""
        with suppress(CertificateError, LimitError):
            question = finite(question, self.clock)
            model, generic = question.model, trials.independent(trials.states_in(question))
            is_free = model is None or not model.fixed
            if is_free and trials.holds_in(question, generic, self.clock, *question.premises):
                return True
            return (
                refutation_of(question.about(opposite_of(question.claim)), self.clock) is not None
            )
        return False


def opposite_of(claim: Claim) -> Claim:
    """Whatever refutes it has a state at which the claim has a value."""
    first = next(iter(conjuncts(claim)), claim)
    if isinstance(first, Equation):
        return Inequality(first.left, first.right, "!=")
    if isinstance(first, Inequality) and first.sign in _OPPOSITE:
        return replace(first, sign=_OPPOSITE[first.sign])
    return Equation(Fraction(0), Fraction(1))
