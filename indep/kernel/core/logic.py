"""`and`, `or`, `not`, lemmas and cases.

Each rule here is a step of classical logic about one distribution, and so is sound in any family,
and at each size. None allows a claim about a graph, which is about all of a model's distributions.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Claim,
    Equation,
    Independence,
    alternatives,
    conjuncts,
    negation,
)
from indep.kernel.core.question import Question, Trait, names_new_state, pick
from indep.kernel.core.rule import ANY_FAMILY, Outcome, Rule
from indep.kernel.core.wellformed import check_node

_ANYWHERE = ANY_FAMILY | Trait.CAUSAL | Trait.SIZES | Trait.DENSITIES


def is_given(goal: Question) -> bool:
    """Whether the claim is a premise or a conjunct of one, has an empty side, or is E = E."""
    claim = goal.claim
    if isinstance(claim, Independence) and not (claim.x and claim.y):
        return True
    wordings: list[Claim] = [claim]
    if isinstance(claim, Equation):
        if claim.left == claim.right:
            return True
        wordings.append(Equation(claim.right, claim.left))
    if any(wording in goal.premises for wording in wordings):
        return True
    return any(part in wordings for premise in goal.premises for part in conjuncts(premise))


@dataclass(frozen=True)
class Premise(Rule):
    """The claim holds if it is a premise or a conjunct of one, with an equation read either way.

    It also holds if it says nothing: E = E, or that the empty set is independent of another.
    """

    name, allows = "premise", _ANYWHERE

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        budget.spend(len(goal.premises) // 4)
        require(is_given(goal), "the claim is not a premise")
        return Outcome()


@dataclass(frozen=True)
class Lemma:
    claim: Claim
    proof: Rule
    sees: int | None = None  # its proof is numbered as if there were only this many premises


@dataclass(frozen=True)
class Lemmas(Rule):
    """The claim holds if it follows once each lemma, proved in turn, is appended to the premises.

    A lemma is proved in the same setting from the premises and earlier lemmas, so each distribution
    that meets the premises meets it too. It may name no new state, since as a premise it would then
    rule out the distributions that lack the state.
    """

    name, allows = "lemmas", _ANYWHERE
    lemmas: tuple[Lemma, ...]
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return Outcome(self._goals(goal, budget))

    def _goals(self, goal: Question, budget: Budget) -> Iterator[tuple[Question, Rule]]:
        premises = goal.premises
        for lemma in self.lemmas:
            budget.spend(1 + len(premises) // 16)
            check_node(lemma.claim, goal.setting)
            require(not names_new_state(lemma.claim, goal), "a lemma names a new state")
            require(0 <= (lemma.sees or 0) <= len(premises), "a lemma sees too many premises")
            yield Question(lemma.claim, premises[: lemma.sees], goal.setting), lemma.proof
            premises += (lemma.claim,)
        yield replace(goal, premises=premises), self.proof


def supposing(goal: Question, failing: tuple[int, ...], budget: Budget) -> Question:
    """The goal, with the negations of some alternatives of its claim as further premises."""
    parts = alternatives(goal.claim)
    budget.spend(len(parts) + len(failing) + len(goal.premises) // 16)
    return goal.about(goal.claim, (negation(pick(parts, n, "alternative")) for n in failing))


@dataclass(frozen=True)
class Alternative(Rule):
    """The claim holds if, when its `supposed` alternatives fail, the one at `index` holds.

    In each distribution either a supposed alternative holds, or they all fail and that one holds.
    """

    name, allows = "alternative", _ANYWHERE
    supposed: tuple[int, ...]
    index: int
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        chosen = pick(alternatives(goal.claim), self.index, "alternative")
        return Outcome([(supposing(goal, self.supposed, budget).about(chosen), self.proof)])


@dataclass(frozen=True)
class Contradiction(Rule):
    """The claim holds if, when its `supposed` alternatives fail, some premise fails too.

    The negations of those alternatives count among the premises. No distribution meets a premise
    and its negation, so in each that meets the goal's own premises a supposed alternative holds.
    """

    name, allows = "contradiction", _ANYWHERE
    supposed: tuple[int, ...]
    premise: int
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        goal = supposing(goal, self.supposed, budget)
        return Outcome([(goal.about(negation(pick(goal.premises, self.premise))), self.proof)])


def cases(goal: Question, premise: int) -> Iterator[Question]:
    """The goal with each alternative of a premise in its place."""
    before, after = goal.premises[:premise], goal.premises[premise + 1 :]
    for part in alternatives(pick(goal.premises, premise)):
        yield replace(goal, premises=(*before, part, *after))


@dataclass(frozen=True)
class Cases(Rule):
    """The claim holds if it does with each alternative of a premise in that premise's place.

    A distribution that meets the premise meets one of its alternatives.
    """

    name, allows = "cases", _ANYWHERE
    premise: int
    proofs: tuple[Rule, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        count = len(alternatives(pick(goal.premises, self.premise)))
        require(count == len(self.proofs), "each case needs one proof")
        budget.spend(count * len(goal.premises))
        return Outcome(zip(cases(goal, self.premise), self.proofs, strict=True))


@dataclass(frozen=True)
class Parts(Rule):
    """The claim holds if each of its conjuncts does, which is what a conjunction means."""

    name, allows = "parts", _ANYWHERE
    proofs: tuple[Rule, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        parts = conjuncts(goal.claim)
        require(len(parts) == len(self.proofs), "each part needs one proof")
        return Outcome(zip(map(goal.about, parts), self.proofs, strict=True))
