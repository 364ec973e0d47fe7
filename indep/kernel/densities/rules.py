"""Inequalities and fixed states beside densities. `signs` is refused, as one may exceed 1."""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_unsigned
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.language import (
    Addition,
    Claim,
    Comparing,
    Equation,
    Event,
    Expression,
    Inequality,
    Not,
    Probability,
    Product,
    events_in,
    has_logarithm,
    nodes_in,
    rebuilt,
)
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import DISCRETE, Outcome, Rule, expect_type
from indep.kernel.core.wellformed import has_information


def denies_logarithm(claim: Claim) -> bool:
    """Whether it denies a comparison that may hold merely because some entropy is infinite."""
    return any(isinstance(node, Not) and has_logarithm(node) for node in nodes_in(claim))


def discrete_part(goal: Question) -> Question:
    """Without the model. A premise with a continuous variable gives way to a truism."""
    continuous = goal.setting.continuous

    def is_discrete(claim: Claim) -> bool:
        return continuous.isdisjoint(name for name, _ in events_in(claim))

    require(is_discrete(goal.claim), "the claim has a continuous variable")
    require(not denies_logarithm(goal.claim), "what is denied may hold for want of a value")
    is_silent_too = isinstance(goal.claim, Comparing) and has_information(goal.claim)
    truism = Equation(Fraction(1), Fraction(1))
    premises = tuple(
        premise
        if is_discrete(premise) and (is_silent_too or not has_logarithm(premise))
        else truism
        for premise in goal.premises
    )
    functions = {f: s for f, s in goal.setting.functions.items() if continuous.isdisjoint(s)}
    states = {name: states for name, states in goal.setting.declared.items() if states}
    setting = replace(
        goal.setting.without_model(), states=states, functions=functions, continuous=frozenset()
    )
    return Question(goal.claim, premises, setting)


@dataclass(frozen=True)
class Discrete(Rule):
    """A claim about the discrete variables holds if it follows from the premises about them.

    Their marginal is a distribution on finitely many states that meets those premises, and it has
    no zero if the density has none. A premise with an entropy or a logarithm in it may hold of
    densities merely because some other entropy is infinite, so it is kept only if the claim is then
    silent too. For the same reason the claim may deny no such comparison. No other rule
    leaves the setting of densities.
    """

    name, needs, allows = "discrete", Trait.DENSITIES, DISCRETE & ~Trait.INSTANCE
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        budget.spend(10 * len(goal.premises))
        return Outcome([(discrete_part(goal), self.proof)])


@dataclass(frozen=True)
class Exhaustion(Rule):
    """A comparison holds if it does with each marginal summed over the states of one variable.

    Those are declared, and so are all that it has. Each probability keeps its value, and is
    undefined at the same states. No other rule on densities knows that some named states are all
    there are.
    """

    name, needs, allows = "exhaustion", Trait.DENSITIES, DISCRETE
    variable: str
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim, states = goal.claim, goal.setting.declared.get(self.variable) or ()
        if not isinstance(claim, Comparing):
            raise CertificateError("the claim compares nothing")
        require(len(states) > 1, "the variable has no declared states")

        def marginal(events: tuple[Event, ...]) -> Expression:
            if self.variable in dict(events):
                return Probability(events)
            budget.spend(20 * len(states))
            return Addition(tuple((1, Probability((*events, (self.variable, s)))) for s in states))

        def change(node: Expression) -> Expression:
            if not isinstance(node, Probability) or self.variable in dict(node.given):
                return rebuilt(node, change)
            if not node.given:
                return marginal(node.events)
            ratio = Product((marginal(node.events + node.given),), (marginal(node.given),))
            return Addition(((1, ratio), (1, Fraction(0))))  # a zero beside it still masks it

        changed = replace(claim, left=change(claim.left), right=change(claim.right))
        return Outcome([(goal.about(changed), self.proof)])


@dataclass(frozen=True)
class Dominated(Rule):
    """One product of densities is at most another if they differ in just one factor, as follows.

    P(a, d | g) <= P(a | g) if d is discrete, since the left side is one term of a sum that is the
    right. With no a, that is 1. And 0 is at most anything that has no minus in it. To multiply both
    sides by the same such factors, or to divide by them, keeps the order. It cannot be derived, as
    no other rule on densities proves an inequality from nothing.
    """

    name, needs, allows = "dominated", Trait.DENSITIES, DISCRETE

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Inequality, "the claim is no inequality")
        require(claim.sign in ("<=", ">="), "the inequality is strict")
        low, high = (claim.left, claim.right) if claim.sign == "<=" else (claim.right, claim.left)
        require(is_unsigned(low) and is_unsigned(high), "a side may be negative")
        if low == 0:
            return Outcome()
        lower, higher = (s if isinstance(s, Product) else Product((s,)) for s in (low, high))
        require(Counter(lower.divisors) == Counter(higher.divisors), "the divisors differ")
        ours, theirs = (Counter(f for f in side.factors if f != 1) for side in (lower, higher))
        smaller, larger = list((ours - theirs).elements()), list((theirs - ours).elements())
        require(len(smaller) == 1 and len(larger) <= 1, "the sides do not differ in one factor")
        _check_term(smaller[0], larger[0] if larger else None, goal.setting.continuous)
        return Outcome()


def _check_term(term: Expression, total: Expression | None, continuous: frozenset[str]) -> None:
    part = expect_type(term, Probability, "a factor is no probability")
    whole = Probability((), part.given) if total is None else total
    whole = expect_type(whole, Probability, "a factor is no probability")
    within = set(part.given) == set(whole.given) and set(whole.events) <= set(part.events)
    require(within, "one probability is no term of the other")
    further = (name for name, _ in set(part.events) - set(whole.events))
    require(continuous.isdisjoint(further), "a density may be larger than its integral")
