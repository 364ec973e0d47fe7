"""Whether a claim is the goal in another form. That it gives the goal is for the kernel to say."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from indep.checker.given_numbers import is_arithmetic, on_each_side
from indep.checker.reasons import FACT, REASONS, is_its_equation, is_rearranging
from indep.checker.uninterpreted import chances_in, put
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Claim,
    Equation,
    Expression,
    Inequality,
    Probability,
    conjuncts,
    nodes_in,
)
from indep.kernel.core.question import Question, Setting


def says_as_much(claim: Claim, wanted: Claim, setting: Setting, budget: Budget) -> bool:
    """It is the defining equation of what is wanted, or gives its number more exactly."""
    if is_its_equation(wanted, claim, budget):
        return True
    if not (isinstance(wanted, Inequality) and is_arithmetic(wanted.right)):
        return False
    if isinstance(claim, Inequality) and is_arithmetic(claim.right):
        same = claim.sign[0] == wanted.sign[0] and chances_in(claim) == chances_in(wanted)
        bounds = Inequality(claim.right, wanted.right, wanted.sign)
        return (
            same
            and is_rearranging(Question(Equation(claim.left, wanted.left), (), setting), budget)
            and (
                (claim.right == wanted.right and claim.sign in (wanted.sign, wanted.sign[0]))
                or is_rearranging(Question(bounds, (), setting), budget)
            )
        )
    value = _value_in(claim)
    if value is None:
        return False
    filled = on_each_side(wanted, lambda side: put(side, *value))
    return filled != wanted and is_rearranging(Question(filled, (), setting), budget)


def _value_in(claim: Claim) -> tuple[Probability, Expression] | None:
    """Its two sides, if it says that a probability is a number."""
    if isinstance(claim, Equation):
        for term, number in ((claim.left, claim.right), (claim.right, claim.left)):
            if isinstance(term, Probability) and is_arithmetic(number):
                return chances_in(term)[0], number
    return None


def leaps_to(
    goal: Claim, claim: Claim, granted: Iterable[Claim], setting: Setting, budget: Budget
) -> bool:
    """Whether no more than rearranging or a definition lies between the claim and the goal.

    A formula with the given numbers in it is not yet the answer: the arithmetic is still to do.
    """
    if (value := _value_in(claim)) and _shows_working(value[1], granted):
        return False
    return any(
        says_as_much(part, wanted, setting, budget)
        or any(
            REASONS[FACT].fits(Question(first, (second,), setting), budget)
            for first, second in ((wanted, part), (part, wanted))
        )
        for wanted in conjuncts(goal)
        for part in conjuncts(claim)
    )


def _shows_working(number: Expression, granted: Iterable[Claim]) -> bool:
    given = {node for fact in granted for node in nodes_in(fact) if isinstance(node, Fraction)}
    given |= {1 - chance for chance in given}
    shown = Counter(node for node in nodes_in(number) if isinstance(node, Fraction))
    return not shown[Fraction(0)] and sum(shown[chance] for chance in given - {Fraction(1)}) > 1
