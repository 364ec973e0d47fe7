"""The logarithms of a comparison, each with what multiplies it and what it is summed over."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.language import (
    Addition,
    Equation,
    Event,
    Expression,
    Indexed,
    Inequality,
    Logarithm,
    Primed,
    Product,
    Slot,
    Sum,
    event_of,
    events_in,
    is_constant,
    slot_of,
    writes_logarithm,
)
from indep.kernel.core.rule import expect_type
from indep.kernel.sums.rewriting import at_states

Comparison = Equation | Inequality
ZERO, ONE = Fraction(0), Fraction(1)


class LogTerm(NamedTuple):
    """A term of the left side minus the right: sign * the sum over `bound` of weight * logarithm.

    Where the claim is defined, so is the weight at each of the bound states. Where the weight is
    not zero, the logarithm is defined too, since no factor that holds one masks another.
    """

    sign: int
    bound: tuple[Slot, ...]
    weight: Expression
    logarithm: Logarithm


def product_of(factors: Iterable[Expression], divisors: Iterable[Expression] = ()) -> Expression:
    """The flat product of factors that are all defined."""
    above: list[Expression] = []
    below = list(divisors)
    for factor in factors:
        above += factor.factors if isinstance(factor, Product) else [factor]
        below += factor.divisors if isinstance(factor, Product) else []
    above = [factor for factor in above if factor != 1] or [ONE]
    return Product(tuple(above), tuple(below)) if len(above) > 1 or below else above[0]


def _maskable(inner: Expression) -> Expression:
    """So that a zero factor beside it still masks its divisors."""
    return Addition(((1, inner), (1, ZERO))) if _may_divide(inner) else inner


def _may_divide(node: Expression) -> bool:
    """Whether it brings a divisor to a product round it, as a range does once it is written out."""
    if isinstance(node, Indexed):
        return _may_divide(node.body)
    if isinstance(node, Product):
        return not all(map(is_constant, node.divisors)) or any(map(_may_divide, node.factors))
    return False


def summed(slots: Iterable[Slot], body: Expression) -> Expression:
    names = tuple(slots)
    return Sum(names, body) if names else body


def logarithms_of(claim: Comparison, budget: Budget) -> list[LogTerm]:
    """In reading order. A bound state is the first of its variable that is not in use."""
    free = frozenset(events_in(claim, free=True))
    difference = Addition(((1, claim.left), (-1, claim.right)))
    return list(_terms(difference, free, budget))


def _terms(node: Expression, in_use: frozenset[Event], budget: Budget) -> Iterator[LogTerm]:
    budget.spend(40)
    if not writes_logarithm(node):
        return
    if isinstance(node, Logarithm):
        yield LogTerm(1, (), ONE, node)
    elif isinstance(node, Addition):
        for sign, part in node.terms:
            yield from (t._replace(sign=sign * t.sign) for t in _terms(part, in_use, budget))
    elif isinstance(node, Sum):
        new: dict[Event, Event] = {}
        for event in map(event_of, node.names):
            states = ((event[0], Primed(primes) if primes else None) for primes in count())
            new[event] = next(s for s in states if s not in in_use and s not in new.values())
        body = at_states(node.body, new, budget)
        for term in _terms(body, in_use.union(new.values()), budget):
            yield term._replace(bound=(*map(slot_of, new.values()), *term.bound))
    elif isinstance(node, Product):
        inner, *others = filter(writes_logarithm, node.factors)
        require(not others, "a logarithm is multiplied by another")
        beside = [factor for factor in node.factors if factor is not inner]
        may_be_zero = not all(map(is_constant, beside))
        for term in _terms(inner, in_use, budget):
            weight = _maskable(term.weight) if may_be_zero else term.weight
            yield term._replace(weight=product_of([*beside, weight], node.divisors))
    else:
        raise CertificateError("a logarithm stands under an index")


def without(
    claim: Comparison, chosen: Collection[int], added: Sequence[tuple[int, Expression]] = ()
) -> Comparison:
    """The claim less those terms, with others added on its left. It is defined wherever it was."""
    numbers = count()

    def pruned(node: Expression) -> Expression | None:
        if not writes_logarithm(node):
            return node
        if isinstance(node, Logarithm):
            return None if next(numbers) in chosen else node
        if isinstance(node, Sum):
            body = pruned(node.body)
            return None if body is None else replace(node, body=body)
        if isinstance(node, Addition):
            parts = [(sign, pruned(term)) for sign, term in node.terms]
            kept = [(sign, term) for sign, term in parts if term is not None]
            return _total(kept) if kept else None
        product = expect_type(node, Product, "a logarithm stands under an index")
        factors = []
        for factor in product.factors:
            if (rest := pruned(factor)) is None:
                return None
            factors.append(_maskable(rest))
        return product_of(factors, product.divisors)

    left, right = pruned(claim.left), pruned(claim.right)
    kept = [] if left is None else list(left.terms if isinstance(left, Addition) else [(1, left)])
    return replace(claim, left=_total([*kept, *added]), right=ZERO if right is None else right)


def _total(terms: Sequence[tuple[int, Expression]]) -> Expression:
    match terms:
        case []:
            return ZERO
        case [(1, only)]:
            return only
    return Addition(tuple(terms))
