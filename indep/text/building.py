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
    Event,
    Expression,
    Independence,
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
    for name in sorted(set(x) & set(y)):
        raise InputError(f"{quote(name)} stands on both sides of _||_; remove it from one")
    z = tuple([name for name, state in states.items() if state is None])
    return Independence(x, y, z, tuple([(n, s) for n, s in states.items() if s is not None]))


def any_of(parts: Iterable[Claim]) -> Claim:
    flat = tuple(own for part in parts for own in (part.parts if isinstance(part, Or) else [part]))
    return Or(flat) if flat[1:] else flat[0]


def all_of(parts: Iterable[Claim]) -> Claim:
    flat = tuple(own for part in parts for own in (part.parts if isinstance(part, And) else [part]))
    return And(flat) if flat[1:] else flat[0]


def times(factors: Iterable[Expression], divisors: Iterable[Expression] = ()) -> Expression:
    """Brackets round a product inside a product change nothing."""
    above, below = list[Expression](), list[Expression]()
    for factor in factors:
        above += factor.factors if isinstance(factor, Product) else [factor]
        below += factor.divisors if isinstance(factor, Product) else []
    below += divisors
    above = above or [Fraction(1)]
    return Product(tuple(above), tuple(below)) if above[1:] or below else above[0]


def plus(terms: Iterable[Expression]) -> Expression:
    own = tuple((1, term) for term in terms)
    return Addition(own) if own[1:] else own[0][1] if own else Fraction(0)


def signed(number: Fraction) -> Expression:
    return number if number >= 0 else Addition(((-1, -number),))


def under(do: tuple[Event, ...], node: Expression) -> Expression:
    """The expression, with each probability taken after this intervention."""
    if isinstance(node, Probability):
        return Intervention(node.events, do, node.given)
    return rebuilt(node, lambda own: under(do, own))
