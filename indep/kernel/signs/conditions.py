"""Conditions on the signs of numbered polynomials, and what they leave possible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from indep.kernel.core.errors import FaultError

Signs = frozenset[int]
Known = Mapping[int, Signs]  # a polynomial that is left out may have any sign
Term = tuple[Fraction, tuple[int, ...]]  # a number times a product of polynomials

ANY, POSITIVE, ZERO = Signs({-1, 0, 1}), Signs({1}), Signs({0})
NONZERO, NONNEGATIVE = ANY - ZERO, POSITIVE | ZERO


class Signed(NamedTuple):
    """The product of these polynomials has one of these signs."""

    factors: tuple[int, ...]
    allowed: Signs


class Junction(NamedTuple):
    every: bool  # all of the parts hold, or else at least one
    parts: tuple[Condition, ...]


class Vanishing(NamedTuple):
    """The terms add up to zero."""

    terms: tuple[Term, ...]


Condition = Signed | Junction | Vanishing
TRUE, FALSE = Junction(True, ()), Junction(False, ())


def junction(every: bool, parts: Iterable[Condition]) -> Condition:
    """All of the parts, or at least one; flattened, and without repeats."""
    kept: dict[Condition, None] = {}
    for part in parts:
        if part == Junction(not every, ()):
            return part
        flattened = part.parts if isinstance(part, Junction) and part.every == every else [part]
        kept.update(dict.fromkeys(flattened))
    return next(iter(kept)) if len(kept) == 1 else Junction(every, tuple(kept))


def opposite(condition: Condition) -> Condition:
    if isinstance(condition, Junction):
        return Junction(not condition.every, tuple(map(opposite, condition.parts)))
    if isinstance(condition, Vanishing):
        raise FaultError("an identity has no opposite")
    return Signed(condition.factors, ANY - condition.allowed)


def members(condition: Condition) -> Iterator[int]:
    """The numbers of the polynomials that it speaks of."""
    if isinstance(condition, Junction):
        return (number for part in condition.parts for number in members(part))
    if isinstance(condition, Signed):
        return iter(condition.factors)
    return (number for _, factors in condition.terms for number in factors)


def size(condition: Condition) -> int:
    """How much there is to read. A term with no factor counts too."""
    if isinstance(condition, Junction):
        return sum(map(size, condition.parts))
    if isinstance(condition, Signed):
        return len(condition.factors)
    return sum(len(factors) or 1 for _, factors in condition.terms)


@cache
def _times(first: Signs, second: Signs, power: int) -> Signs:
    return Signs(a * b**power for a in first for b in second)


@cache
def _plus(first: Signs, second: Signs) -> Signs:
    sums = (ANY if a * b < 0 else {a or b} for a in first for b in second)
    return Signs().union(*sums)


def of_product(factors: tuple[int, ...], known: Known, sign: int = 1) -> Signs:
    """The signs that a product of polynomials, times a number of this sign, may have."""
    signs = Signs({sign})
    if len(factors) == 1:  # the common case, which needs no counting
        return _times(signs, known.get(factors[0], ANY), 1)
    for number, power in Counter(factors).items():
        signs = _times(signs, known.get(number, ANY), 1 if power % 2 else 2)
    return signs


def may_hold(condition: Condition, known: Known) -> bool:
    """False only if it fails wherever the polynomials have the known signs."""
    if isinstance(condition, Signed):
        return not condition.allowed.isdisjoint(of_product(condition.factors, known))
    if isinstance(condition, Junction):
        return (all if condition.every else any)(may_hold(p, known) for p in condition.parts)
    total = ZERO
    for times, factors in condition.terms:
        sign = (times.numerator > 0) - (times.numerator < 0)
        total = _plus(total, of_product(factors, known, sign))
    return 0 in total


def narrowed(condition: Condition, number: int, known: dict[int, Signs]) -> Signs:
    """The signs of one polynomial with which the condition may hold."""
    before, kept = known.get(number, ANY), []
    for sign in before:
        known[number] = Signs({sign})
        if may_hold(condition, known):
            kept.append(sign)
    known[number] = before
    return Signs(kept)
