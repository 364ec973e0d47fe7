"""Steps that put a claim or a premise in another form, and leave the rest to a further proof."""

from fractions import Fraction

from indep.explain.core.logic import parts
from indep.explain.core.outline import Outline, Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Claim, Equation, Expression, Product, rebuilt
from indep.kernel.core.logic import is_given
from indep.kernel.core.question import Question
from indep.render.blocks import Text, formulas
from indep.text.printing.printer import printed

_MOST_GAINED = 9


def _rewritten(before: str, after: str = "") -> Writer:
    """A writer of the new claim or premises. With `after`, it names the premise that is used."""

    def write(step: Derivation) -> Outline:
        (rest,), premises = step.parts, step.goal.premises
        if rest.goal.claim is step.goal.claim:
            added = rest.goal.premises[len(premises) :]
            lines = [premise for premise in added if not is_given(Question(premise))]
        else:
            lines = [_without_ones(rest.goal.claim)]
        used = printed(premises[step.rule.premise]) if after else ""
        is_reached = rest.rule.name == "premise" and rest.goal.claim is step.goal.claim
        ending = Text("So the claim holds.") if is_reached else rest
        return [Text(before, used, after), formulas(map(printed, lines), _MOST_GAINED), ending]

    return write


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


def _multiple(step: Derivation) -> Outline:
    rule = step.rule
    action = "Subtract a multiple of"
    if abs(rule.times) == 1 and not rule.above and not rule.below:
        action = "Subtract" if rule.times > 0 else "Add"
    return _rewritten(f"{action} the equation ", ", side by side. What is left to show is:")(step)


WRITERS: dict[str, Writer] = {
    "ordering": _rewritten("The premise ", " is a factorization, so it gives:"),
    "substitution": _rewritten("With the equation ", " put in, what is left to show is:"),
    "multiple": _multiple,
    "crossing": _rewritten("Multiplied through by the denominators, the claim is:"),
    "summed": _rewritten("The premise ", " gives:"),
    "unfolding": _rewritten("By definition, the claim is:"),
    "order": parts,
}
