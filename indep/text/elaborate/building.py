"""Claims and expressions put together in their flattest form."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import filterfalse
from typing import Any

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import (
    Addition,
    And,
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Information,
    Intervention,
    Names,
    Or,
    Probability,
    Product,
    rebuilt,
)
from indep.text.names import quote


def independence(x: Names, y: Names, given: Sequence[Event]) -> Independence:
    """A statement, with repeats removed and the given names dropped from both sides."""
    states: dict[str, Any] = {}
    for name, state in given:
        if states.setdefault(name, state) != state:
            raise InputError(f"{quote(name)} is given twice, in different ways")
    x, y = [tuple(filterfalse(states.__contains__, dict.fromkeys(side))) for side in (x, y)]
    if shared := set(x) & set(y):
        raise InputError(f"{quote(min(shared))} stands on both sides of _||_; remove it from one")
    z = tuple([name for name, state in states.items() if state is None])
    context = tuple([(name, state) for name, state in states.items() if state is not None])
    return Independence(x, y, z, context)


def equation(left: Expression, right: Expression) -> Claim:
    """I(X; Y | Z) = 0 is independence."""
    for side, other in ((left, right), (right, left)):
        if isinstance(side, Information) and other == 0 and set(side.x).isdisjoint(side.y):
            return independence(side.x, side.y, [(name, None) for name in side.z])
    return Equation(left, right)


def any_of(claims: Iterable[Claim]) -> Claim:
    parts: list[Claim] = []
    for claim in claims:
        parts += claim.parts if isinstance(claim, Or) else [claim]
    return parts[0] if len(parts) == 1 else Or(tuple(parts))


def all_of(claims: Iterable[Claim]) -> Claim:
    parts: list[Claim] = []
    for claim in claims:
        parts += claim.parts if isinstance(claim, And) else [claim]
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def times(factors: Iterable[Expression], divisors: Iterable[Expression] = ()) -> Expression:
    """Brackets round a product inside a product change nothing."""
    above, below = list[Expression](), list[Expression]()
    for factor in factors:
        above += factor.factors if isinstance(factor, Product) else [factor]
        below += factor.divisors if isinstance(factor, Product) else []
    below += divisors
    above = above or [Fraction(1)]
    return Product(tuple(above), tuple(below)) if len(above) > 1 or below else above[0]


def plus(terms: Iterable[Expression]) -> Expression:
    added = list(terms) or [Fraction(0)]
    return added[0] if len(added) == 1 else Addition(tuple((1, term) for term in added))


def kept_apart(value: Expression) -> Expression:
    """It does not merge with a product round it, so that a zero factor there rescues it."""
    return Addition(((1, value), (1, Fraction(0))))


def signed(number: Fraction) -> Expression:
    return number if number >= 0 else Addition(((-1, -number),))


def under(do: tuple[Event, ...], node: Expression) -> Expression:
    """The expression, with each probability taken after this intervention."""
    if isinstance(node, Probability):
        return Intervention(node.events, do, node.given)
    return rebuilt(node, lambda operand: under(do, operand))
