"""Links between plain numbers, in which a decimal may be a rounded one."""

import re
from decimal import Decimal
from fractions import Fraction
from itertools import product

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Expression, rebuilt
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Setting
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.instances import joint_of

_DECIMAL = re.compile(r"(?<![\w.])[0-9]*\.[0-9]{1,30}(?![0-9])")
_ROUNDABLE = re.compile(r"-?\s*(?:[0-9]*\.[0-9]+|[0-9]+(?:\.[0-9]+)?\s*\\?%)")
_MOST_ROUNDED = 8


def is_decimal(text: str) -> bool:
    """Or a percentage."""
    return bool(_ROUNDABLE.fullmatch(text))


def decimals_in(text: str) -> dict[Fraction, Fraction]:
    """Each, with the most by which rounding can have changed it."""
    decimals = map(Decimal, _DECIMAL.findall(text))
    return {Fraction(d): Fraction(10) ** int(d.as_tuple().exponent) / 2 for d in decimals}


def value_of(expression: Expression) -> Fraction | None:
    joint = joint_of(Setting(), Instance({}, ()), Budget())
    value = evaluate(joint, expression, {}, {})
    return Fraction(value) if isinstance(value, Fraction | int) else None


def range_of(
    expression: Expression, slack: dict[Fraction, Fraction]
) -> tuple[Fraction, Fraction] | None:
    """The least and the greatest value, with each of those decimals at either end of its slack."""
    rounded = list(slack)[:_MOST_ROUNDED]

    def moved(node: Expression, shifts: dict[Fraction, Fraction]) -> Expression:
        if isinstance(node, Fraction):
            return node + shifts.get(node, 0)
        return rebuilt(node, lambda operand: moved(operand, shifts))

    corners = product(*((-slack[number], slack[number]) for number in rounded))
    shifted = (moved(expression, dict(zip(rounded, corner, strict=True))) for corner in corners)
    values = [value for value in map(value_of, (expression, *shifted)) if value is not None]
    return (min(values), max(values)) if values else None


def shown(value: Fraction) -> str:
    rounded = Decimal(value.numerator) / Decimal(value.denominator)
    text = f"{rounded:.6g}"
    return text if Fraction(Decimal(text)) == value else f"about {text}"
