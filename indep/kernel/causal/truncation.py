"""Equations with `do`, the formulas that they give, and claims without `do` beside them."""

from dataclasses import dataclass, replace
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import Positivity
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Expression,
    Identifiable,
    Probability,
    Product,
    Sum,
    events_in,
    intervenes,
    is_constant,
    nodes_in,
    parameters_in,
)
from indep.kernel.core.question import Question, Setting, Trait, pick
from indep.kernel.core.rule import DISCRETE, ON_A_NETWORK, Outcome, Rule, expect_type, model_of
from indep.kernel.core.wellformed import check_node
from indep.kernel.sums.tables import by_model


def positivity_of(goal: Question) -> Positivity:
    """A causal question ranges over observed distributions with no zero, unless it is about the
    one instance of a network with numbers alone.
    """
    model = model_of(goal)
    if goal.positive:
        return Positivity(holds=True, hidden=frozenset())
    return Positivity(holds=not model.numeric, hidden=model.hidden)


@dataclass(frozen=True)
class Truncation(Rule):
    """An equation holds if its sides differ by just the `added` premises, each with its sign, once
    each probability is written in the network's tables, without those that a `do` cuts out.

    As for the rule `tables`, the sides agree where no table has a zero, and a side that is defined
    is the limit of its values nearby, provided that each factor that a zero may mask is bounded.
    A premise must be defined everywhere, or it might say nothing. The rule shows the algebra and
    the normal form of the left side.
    """

    name, needs, allows = "truncation", ON_A_NETWORK, DISCRETE
    added: tuple[tuple[int, int], ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Equation, "the claim is no equation")
        surely = positivity_of(goal)
        for node in nodes_in(claim):
            if isinstance(node, Product) and sum(not is_constant(f) for f in node.factors) > 1:
                bounded = all(map(surely.bounded, node.factors))
                require(bounded, "a zero factor may hide a division by zero")
        sides = [(1, claim.left), (-1, claim.right)]
        for number, sign in self.added:
            premise = expect_type(pick(goal.premises, number), Equation, "a premise is no equation")
            require(surely.defined(premise), "a premise may be undefined")
            sides += [(-sign, premise.left), (sign, premise.right)]
        algebra = by_model(model_of(goal), budget, causal=True)
        values = [(sign, algebra.value(side, {})) for sign, side in sides]
        difference = algebra.combination(values)
        require(not algebra.cleared(difference), "the two sides differ in the tables")
        _, left = values[0]
        return Outcome(details=(algebra, left))


@dataclass(frozen=True)
class Formula(Rule):
    """A query is identifiable if it equals an expression in the observed distribution.

    The expression has no `do` and only observed variables, so networks with one observed
    distribution give it one value. It has a value wherever that distribution has no zero, so the
    equation says something in each of them. That is left to `truncation` and no other rule, since
    it must hold for any numbers of states. The rule shows the expression.
    """

    name, needs, allows = "formula", ON_A_NETWORK | Trait.GRAPH, Trait.ZEROS
    expression: Expression

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        query = expect_type(goal.claim, Identifiable, "a formula proves identification").query
        equation = Equation(query, self.expression)
        check_node(equation, goal.setting)
        allowed = Fraction | Probability | Addition | Product | Sum
        plain = all(isinstance(node, allowed) for node in nodes_in(self.expression))
        require(plain, "the formula has more than probabilities with no do")
        events = set(events_in(self.expression))
        observed = model_of(goal).hidden.isdisjoint(name for name, _ in events)
        require(observed, "the formula has a hidden variable")
        # To name a state is to say that it exists.
        named = {(name, state) for name, state in events if isinstance(state, str)}
        require(named.issubset(goal.events), "the formula names a state that the query does not")
        require(positivity_of(goal).defined(self.expression), "the formula may be undefined")
        return Outcome([(goal.about(equation), Truncation(added=()))], details=self.expression)


def observational(goal: Question, positive: bool) -> Question:
    """The goal over more distributions, and without the premises that mean nothing there."""
    model, setting = model_of(goal), replace(goal.setting, causal=False)
    hidden = model.hidden if positive else frozenset()

    def fits(claim: Claim) -> bool:
        if positive and parameters_in(claim):  # its symbols go with the model
            return False
        return not intervenes(claim) and hidden.isdisjoint(dict(events_in(claim)))

    require(fits(goal.claim), "the claim is not about what is observed")
    if positive:
        require(not model.numeric, "the model's numbers may have a zero")
        arguments = (name for scope in setting.functions.values() for name in scope)
        require(hidden.isdisjoint(arguments), "a function is of a hidden variable")
        states = {name: setting.states[name] for name in setting.states if name not in hidden}
        setting = Setting("positive", None, states, setting.functions)
    return Question(goal.claim, tuple(filter(fits, goal.premises)), setting)


@dataclass(frozen=True)
class Observational(Rule):
    """A claim with no `do` holds if `proof` shows it for more distributions, from fewer premises.

    Those are all of the model's, with zeros or not. With `positive` they are instead all with no
    zero, on any graph. The observed distribution is one of them, so nothing hidden may be named.
    """

    name, needs, allows = "observational", ON_A_NETWORK, DISCRETE & ~Trait.INSTANCE
    positive: bool
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        budget.spend(20 * len(goal.premises))
        return Outcome([(observational(goal, self.positive), self.proof)])
