"""An exact claim that fails only because a number in it is rounded."""

from collections.abc import Callable
from fractions import Fraction

from indep.kernel.core.language import And, Claim, Equation, Expression, Inequality, conjuncts
from indep.kernel.core.question import Question
from indep.render.blocks import Block, Text
from indep.text.elaborate.building import all_of
from indep.text.printing.notation import abridged
from indep.text.printing.printer import printed

_MOST_PLACES = 30


def remark_on_rounding(refuted: Question, is_proved: Callable[[Question], bool]) -> list[Block]:
    """If the claim is true once ≈ stands before its decimals."""
    parts = conjuncts(refuted.claim)
    rounded = {part: sides for part in parts if (sides := _value_and_decimal(part))}
    if not rounded:
        return []
    loosened = (_rounds_to(*rounded[part]) if part in rounded else part for part in parts)
    if not is_proved(refuted.about(all_of(loosened))):
        return []
    inexact = (part for part in rounded if len(rounded) == 1 or not is_proved(refuted.about(part)))
    value, decimal = rounded[next(inexact, next(iter(rounded)))]
    return [
        Text(
            "It fails only by rounding. Write ",
            abridged(printed(value), 100),
            " ≈ ",
            printed(decimal),
            ", which is true.",
        )
    ]


def _value_and_decimal(claim: Claim) -> tuple[Expression, Fraction] | None:
    if isinstance(claim, Equation):
        for value, number in ((claim.left, claim.right), (claim.right, claim.left)):
            if isinstance(number, Fraction) and number > 0 and _places(number):
                return value, number
    return None


def _places(number: Fraction) -> int:
    """Those after its decimal point; 0 if it is whole, or has too many."""
    return next((n for n in range(_MOST_PLACES) if (number * 10**n).denominator == 1), 0)


def _rounds_to(value: Expression, decimal: Fraction) -> Claim:
    half = Fraction(1, 2 * 10 ** _places(decimal))
    return And((Inequality(value, decimal - half, ">="), Inequality(value, decimal + half, "<")))
