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
from indep.proofreading.line import USUAL, Line
from indep.proofreading.notation import Notation
from indep.text.syntax import tree

# A line is held against these many of the latest that bear on it, so the work grows as the text.
MOST_FACTS = 8
_MOST_RECALLED = 60
_MOST_ATTEMPTS = 5
_WORK_ON_NUMBERS = 3 * WORK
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
        if line.letter not in (None, USUAL):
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
        pending = [same[-1:], independences, facts, declared]
        settled: list[list[Fact]] = []  # it does not follow from these, nor from fewer
        for _ in range(_MOST_ATTEMPTS):
            pending = [p for p in pending if p and not any(_is_within(p, s) for s in settled)]
            if not pending:
                break
            chosen = pending.pop(0)
            if (following := self._from(line, chosen)) is None:
                settled.append(chosen)
            elif self._hold_together(fewer := self._fewer(line, following)):
                return fewer
            else:  # they contradict each other, so one belongs to another example
                ends = fewer.facts[0], fewer.facts[-1]
                pending[:0] = [[fact for fact in chosen if fact is not end] for end in ends]
        return None

    def _from(self, line: Line, facts: list[Fact]) -> Following | None:
        with suppress(InputError, LimitError):
            proofs = []
            for question in self.notation.questions(line, [fact.line for fact in facts]):
                if not _may_follow(question):
                    return None
                work = _WORK_ON_NUMBERS if _is_worked_example(facts) else WORK // 3
                proofs.append(ask(presupposed(question), self.clock, work=work))
                if proofs[-1].status != "proved":
                    return None
            return Following(proofs[0], facts)
        return None

    def value_from(self, line: Line, facts: list[Fact]) -> Question | None:
        """A number that did not follow, with the other numbers that may fix its left side."""
        others = [fact for fact in facts if fact.subject != line.first_side]
        if _is_worked_example(others):
            with suppress(InputError):
                return self.notation.questions(line, [fact.line for fact in others])[0]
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
            if is_plain and all(isinstance(premise, Independence) for premise in question.premises):
                return True  # make all the variables independent
            question = finite(question, self.clock)
            generic = trials.independent(trials.states_in(question))
            if is_plain and trials.meets_premises(question, generic, self.clock):
                return True
            return (
                refutation_of(question.about(opposite_of(question.claim)), self.clock) is not None
            )
        return False


def _is_within(facts: list[Fact], others: list[Fact]) -> bool:
    return all(fact in others for fact in facts)


def _is_worked_example(facts: list[Fact]) -> bool:
    """Single probabilities are given their numbers, and beside them stand only independences."""
    numbers = [fact for fact in facts if not fact.is_independence and not fact.is_declared]
    return (
        bool(facts)
        and all(isinstance(fact.subject, tree.Chance) for fact in numbers)
        and not all(f.is_independence for f in facts)
    )


def worth_trying(wanted: Fact, facts: list[Fact]) -> list[Fact]:
    """A search that fails is the costly one, so what can hardly help is left out."""
    if not wanted.is_independence and not wanted.line.functions <= set().union(
        *(fact.line.functions for fact in facts)
    ):
        return [fact for fact in facts if fact.is_declared]
    numbered = set().union(*(fact.variables for fact in facts if fact.subject is not None))

    def may_help(fact: Fact) -> bool:
        if fact.subject is not None:
            return wanted.subject is not None or wanted.variables <= numbered
        is_factorization = isinstance(fact.line.first_side, tree.Chance)
        is_shared = not fact.line.functions or not fact.line.functions.isdisjoint(
            wanted.line.functions
        )
        return is_shared or (wanted.is_independence and is_factorization)

    kept = [fact for fact in facts if fact.is_declared or may_help(fact)]
    has_numbers = any(fact.subject is not None or fact.is_declared for fact in kept)
    is_hopeless = wanted.subject is not None and not has_numbers
    if is_hopeless or (not wanted.is_independence and all(fact.is_independence for fact in kept)):
        # Such as P(A ∪ B) = 1, after P(A) = 1 - P(B).
        return [fact for fact in kept if not fact.is_independence and not fact.line.headers]
    return kept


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
