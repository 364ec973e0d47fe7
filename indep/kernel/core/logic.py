"""`and`, `or`, `not`, lemmas and cases. No other rule looks inside a connective."""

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
    events_in,
    negation,
)
from indep.kernel.core.question import Question, Trait, pick
from indep.kernel.core.rule import ANY_FAMILY, Outcome, Rule
from indep.kernel.core.wellformed import check_node


def is_given(goal: Question) -> bool:
    """Whether the claim is a premise or a conjunct of one, has an empty side, or is E = E."""
    wanted: list[Claim] = [claim := goal.claim]
    if isinstance(claim, Equation):
        wanted.append(Equation(claim.right, claim.left))
    empty = isinstance(claim, Independence) and not (claim.x and claim.y)
    if empty or wanted[1:] == [claim] or any(own in goal.premises for own in wanted):
        return True
    return any(part in wanted for premise in goal.premises for part in conjuncts(premise))


@dataclass(frozen=True)
class Premise(Rule):
    name, allows = "premise", ANY_FAMILY | Trait.CAUSAL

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
    """Each lemma, once proved, is appended to the premises."""

    name, allows = "lemmas", ANY_FAMILY | Trait.CAUSAL
    lemmas: tuple[Lemma, ...]
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        return Outcome(self._goals(goal, budget))

    def _goals(self, goal: Question, budget: Budget) -> Iterator[tuple[Question, Rule]]:
        premises, fixed = goal.premises, goal.setting.declared
        for lemma in self.lemmas:
            budget.spend(1 + len(premises) // 16)
            check_node(lemma.claim, goal.setting)
            # To name a state is to say that it exists.
            named = {
                e for e in events_in(lemma.claim) if isinstance(e[1], str) and not fixed.get(e[0])
            }
            require(not named or named.issubset(goal.events), "a lemma names a new state")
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
    """If the `supposed` alternatives of the claim fail, then the one at `index` holds."""

    name, allows = "alternative", ANY_FAMILY | Trait.CAUSAL
    supposed: tuple[int, ...]
    index: int
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        chosen = pick(alternatives(goal.claim), self.index, "alternative")
        return Outcome([(supposing(goal, self.supposed, budget).about(chosen), self.proof)])


@dataclass(frozen=True)
class Contradiction(Rule):
    """If the `supposed` alternatives of the claim fail, then so does a premise, or one of those."""

    name, allows = "contradiction", ANY_FAMILY | Trait.CAUSAL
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
    name, allows = "cases", ANY_FAMILY | Trait.CAUSAL
    premise: int
    proofs: tuple[Rule, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        count = len(alternatives(pick(goal.premises, self.premise)))
        require(count == len(self.proofs), "each case needs one proof")
        budget.spend(count * len(goal.premises))
        return Outcome(zip(cases(goal, self.premise), self.proofs, strict=True))


@dataclass(frozen=True)
class Parts(Rule):
    """Each conjunct of the claim holds."""

    name, allows = "parts", ANY_FAMILY | Trait.CAUSAL
    proofs: tuple[Rule, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        parts = conjuncts(goal.claim)
        require(len(parts) == len(self.proofs), "each part needs one proof")
        return Outcome(zip(map(goal.about, parts), self.proofs, strict=True))
