"""Inequalities between means of any numbers, such as Var(X) >= 0."""

from collections import Counter
from dataclasses import dataclass

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_defined, is_unsigned, required
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Addition,
    Equation,
    Expression,
    Inequality,
    Product,
    Sum,
    events_in,
    numeric_variables,
)
from indep.kernel.core.question import Question
from indep.kernel.core.rule import DISCRETE, Outcome, Rule, expect_type
from indep.kernel.core.wellformed import check_node


@dataclass(frozen=True)
class Squares(Rule):
    """a >= b holds if a = b + `excess`, where that is a sum of squares with weights of no sign.

    The excess is shown to have a value wherever the claim has, so the equation speaks there, and
    that value is not negative. Of densities it might diverge, and leave the equation silent. It
    cannot be derived, since `signs` knows no variable whose states are any numbers.
    """

    name, allows = "squares", DISCRETE
    excess: Expression
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Inequality, "the claim is no inequality")
        require(claim.sign in ("<=", ">="), "a square may be zero")
        low, high = (claim.left, claim.right) if claim.sign == "<=" else (claim.right, claim.left)
        excess = self.excess
        equation = Equation(high, excess if low == 0 else Addition(((1, low), (1, excess))))
        check_node(equation, goal.setting)
        require(set(events_in(claim)).issuperset(events_in(excess)), "the excess has new events")
        numbers = set(numeric_variables(claim))
        require(numbers.issuperset(numeric_variables(excess)), "the excess has new numbers")
        require(_is_never_negative(excess), "the excess may be negative")
        known = required(low) + required(high)
        require(is_defined(excess, known, goal.positive, budget), "the excess may be undefined")
        return Outcome([(goal.about(equation), self.proof)])


def _is_never_negative(node: Expression) -> bool:
    if isinstance(node, Sum):
        return _is_never_negative(node.body)
    if isinstance(node, Product):
        unpaired = (factor for factor, count in Counter(node.factors).items() if count % 2)
        return all(map(is_unsigned, (*unpaired, *node.divisors)))
    return is_unsigned(node)
