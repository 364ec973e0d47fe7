"""Probability expressions as sums of products of marginals.

Every rewriting here is a refinement: wherever the old expression is defined, the new one is
defined and has the same value. Unlike equality where both are defined, that is transitive.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import count, product
from math import prod
from typing import NamedTuple, assert_never

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import SURE, Atom, Value
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.language import (
    Addition,
    Applied,
    Event,
    Expression,
    Indexed,
    Information,
    Intervention,
    Logarithm,
    Numeric,
    Parameter,
    Probability,
    Product,
    Sum,
    event_of,
)
from indep.kernel.core.numbers import bit_length


class Piece(NamedTuple):
    """Undefined if `needs` is impossible; else zero if `top` is; else P(up) / P(down)."""

    needs: Atom
    top: Atom
    up: Atom
    down: Atom


class Term(NamedTuple):
    """A number times the sum, over its bound indices, of a product. One zero piece makes the
    product zero, whatever the others are.
    """

    coefficient: Fraction
    bound: Atom
    pieces: tuple[Piece, ...]


def conditional(events: Atom, given: Atom = SURE) -> Piece:
    return Piece(given, events | given, events | given, given)


def exponents(pieces: Iterable[Piece], inverted: Iterable[Piece] = ()) -> dict[Atom, Fraction]:
    """The power of each marginal in a quotient of two products."""
    powers: Counter[Atom] = Counter()
    for sign, part in ((1, pieces), (-1, inverted)):
        for piece in part:
            powers[piece.up] += sign
            powers[piece.down] -= sign
    return {atom: Fraction(power) for atom, power in powers.items() if power and atom}


class Expander:
    """Multiplies out. `simplify` must refine a divisor that holds a sum into one product."""

    def __init__(self, simplify: Callable[[list[Term]], list[Term]], budget: Budget) -> None:
        self.simplify, self.budget, self.indices = simplify, budget, count()

    def terms(self, expression: Expression, values: Mapping[Event, Value]) -> list[Term]:
        match expression:
            case Fraction():
                return [Term(expression, SURE, ())] if expression else []
            case Probability():
                given, events = (
                    frozenset((event[0], values.get(event, event[1])) for event in part)
                    for part in (expression.given, expression.events)
                )
                return [Term(Fraction(1), SURE, (conditional(events, given),))]
            case Applied() | Parameter() | Information():
                raise CertificateError(
                    "the laws of probability know no function or entropy, and no symbol"
                )
            case Logarithm() | Numeric():
                raise CertificateError("the laws of probability know no logarithm or mean")
            case Intervention():
                raise CertificateError("the laws of probability know no intervention")
            case Sum(names, body):
                fresh = {event: next(self.indices) for event in map(event_of, names)}
                bound = {(name, index) for (name, _), index in fresh.items()}
                inner = self.terms(body, {**values, **fresh})
                return [term._replace(bound=term.bound | bound) for term in inner]
            case Addition(parts):
                signed = ((sign, t) for sign, part in parts for t in self.terms(part, values))
                return [t._replace(coefficient=sign * t.coefficient) for sign, t in signed]
            case Product(factors, divisors):
                each = [self.terms(factor, values) for factor in factors]
                each += [[self._inverse(self.terms(divisor, values))] for divisor in divisors]
                return list(self._multiply(each))
            case Indexed():
                raise CertificateError("a range of any length has no one value")
        assert_never(expression)

    def _inverse(self, divisor: list[Term]) -> Term:
        if len(divisor) != 1 or divisor[0].bound:
            divisor = [term for term in self.simplify(divisor) if term.coefficient]
        require(len(divisor) == 1 and not divisor[0].bound, "a divisor is not one product")
        pieces = tuple(Piece(p.top, p.top, p.down, p.up) for p in divisor[0].pieces)
        return Term(1 / divisor[0].coefficient, SURE, pieces)

    def _multiply(self, parts: list[list[Term]]) -> Iterator[Term]:
        longest = sum(max((len(term.pieces) for term in part), default=0) for part in parts)
        self.budget.spend(prod(map(len, parts)) * (100 * len(parts) + 10 * longest))
        # A difference can be zero, and so mask an undefined piece, though none of its terms is.
        # So the pieces beside one are made defined everywhere.
        mixed = {i for i, part in enumerate(parts) if len({t.coefficient > 0 for t in part}) > 1}
        for chosen in product(*parts):
            self.budget.spend_on_number(sum(bit_length(term.coefficient) for term in chosen))
            pieces = (
                (piece, mixed - {i}) for i, term in enumerate(chosen) for piece in term.pieces
            )
            yield Term(
                prod((term.coefficient for term in chosen), start=Fraction(1)),
                SURE.union(*(term.bound for term in chosen)),
                tuple(piece._replace(needs=SURE) if beside else piece for piece, beside in pieces),
            )
