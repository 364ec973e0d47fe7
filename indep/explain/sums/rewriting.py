"""Steps that put a claim or a premise in another form, and leave the rest to a further proof."""

from fractions import Fraction

from indep.explain.calculus.chains import cited_premises, through_premise
from indep.explain.core.logic import parts
from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Claim, Equation, Expression, Probability, Product, rebuilt
from indep.kernel.core.logic import is_given
from indep.kernel.core.question import Question
from indep.render.blocks import Text, formulas
from indep.text.printing.notation import Math
from indep.text.printing.printer import events_of, printed, slots_of

_MOST_GAINED = 9


def _left_to_show(step: Derivation, *how: str | Math) -> Outline:
    """The claim in its new form, unless that reads as the old one, or as a truism."""
    (rest,) = step.parts
    claim = _without_ones(rest.goal.claim)
    if printed(claim) == printed(_without_ones(step.goal.claim)):
        return [rest]
    if isinstance(claim, Equation) and claim.left == claim.right:
        return [Text(*how, ", both sides are"), formulas([printed(claim.left)])]
    return [Text(*how, ", the claim becomes:"), formulas([printed(claim)]), rest]


def _gained(step: Derivation, *how: str | Math) -> Outline:
    """The statements that a premise gives, except those that a chain of equalities never cites."""
    (rest,) = step.parts
    added = rest.goal.premises[len(step.goal.premises) :]
    gained = [premise for premise in added if not is_given(Question(premise))]
    last = rest
    while last.rule.name == "ordering":
        (last,) = last.parts
    if last.rule.name == "equation":
        cited = cited_premises(last)
        gained = [premise for premise in gained if premise in cited]
    if not gained:
        return [rest]
    ending = Text("So the claim holds.") if rest.rule.name == "premise" else rest
    return [Text(*how), formulas(map(printed, gained), _MOST_GAINED), ending]


def _without_ones(claim: Claim) -> Claim:
    """Without the factors of 1 that a rule has put in."""

    def tidied(expression: Expression) -> Expression:
        expression = rebuilt(expression, tidied)
        if not isinstance(expression, Product):
            return expression
        factors = tuple(factor for factor in expression.factors if factor != 1) or (Fraction(1),)
        if len(factors) == 1 and not expression.divisors:
            return factors[0]
        return Product(factors, expression.divisors)

    if not isinstance(claim, Equation):
        return claim
    return Equation(tidied(claim.left), tidied(claim.right))


def _premise(step: Derivation) -> Math:
    return printed(step.goal.premises[step.rule.premise])


def multiple(step: Derivation) -> Outline:
    rule = step.rule
    if chain := through_premise(step, step.goal.premises[rule.premise]):
        return chain
    action = "Subtracting a multiple of"
    if abs(rule.times) == 1 and not rule.above and not rule.below:
        action = "Subtracting" if rule.times > 0 else "Adding"
    return _left_to_show(step, f"{action} the equation ", _premise(step))


def summed(step: Derivation) -> Outline:
    rule, actions = step.rule, []
    if rule.at:
        actions.append(("take ", events_of(event for _, event in rule.at)))
    if rule.times:
        actions.append(("multiply by ", printed(Probability(rule.times))))
    if rule.over:
        actions.append(("sum over ", slots_of(rule.over)))
    how = [part for action in actions for part in (" and ", *action)][1:]
    return _gained(step, "In the premise ", _premise(step), ", ", *how, ":")


WRITERS: dict[str, Writer] = {
    "ordering": lambda step: _gained(
        step, "The premise ", _premise(step), " is a factorization, so it gives:"
    ),
    "substitution": lambda step: _left_to_show(step, "By the equation ", _premise(step)),
    "multiple": multiple,
    "crossing": lambda step: _left_to_show(step, "Multiplied through by the denominators"),
    "summed": summed,
    "unfolding": lambda step: _left_to_show(step, "By the definition of independence"),
    "order": parts,
}
