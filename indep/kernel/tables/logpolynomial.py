"""Exact values of expressions with logarithms, to base 2 and to base e."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from decimal import MAX_EMAX, Context
from fractions import Fraction
from math import gcd, prod

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.tables.logsum import LogSum

Powers = frozenset[tuple[int, int]]  # whole numbers above 1, each with the power of its ln
MAX_DIGITS = 2000


def _powers(pairs: Iterable[tuple[int, int]]) -> Powers:
    totals: Counter[int] = Counter()
    for number, power in pairs:
        totals[number] += power
    return frozenset((number, power) for number, power in totals.items() if power)


class LogPolynomial:
    """A rational combination of products of natural logarithms. Only ln 2 may be a divisor."""

    def __init__(self, terms: Iterable[tuple[Powers, Fraction]]) -> None:
        totals: defaultdict[Powers, Fraction] = defaultdict(Fraction)
        for powers, weight in terms:
            totals[powers] += weight
        self.terms: Mapping[Powers, Fraction] = {p: w for p, w in totals.items() if w}

    @staticmethod
    def log(value: Fraction, natural: bool) -> LogPolynomial:
        unit = [] if natural else [(2, -1)]
        parts = (value.numerator, Fraction(1)), (value.denominator, Fraction(-1))
        return LogPolynomial((_powers([(n, 1), *unit]), sign) for n, sign in parts if n > 1)

    @staticmethod
    def of(value: Exact) -> LogPolynomial:
        if isinstance(value, LogPolynomial):
            return value
        if isinstance(value, LogSum):
            return LogPolynomial((_powers([(n, 1), (2, -1)]), w) for n, w in value.terms.items())
        return LogPolynomial([(frozenset(), Fraction(value))])

    def __add__(self, other: Exact) -> LogPolynomial:
        return LogPolynomial([*self.terms.items(), *self.of(other).terms.items()])

    def __mul__(self, other: Exact) -> LogPolynomial:
        return LogPolynomial(
            (_powers([*first, *second]), weight * other_weight)
            for second, other_weight in self.of(other).terms.items()
            for first, weight in self.terms.items()
        )

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: Fraction | int) -> LogPolynomial:
        return self * (1 / Fraction(divisor))

    def __sub__(self, other: Exact) -> LogPolynomial:
        return self + self.of(other) * -1

    def __rsub__(self, other: Exact) -> LogPolynomial:
        return self * -1 + other

    def in_lowest_terms(self, budget: Budget) -> LogPolynomial:
        """The same value over pairwise coprime numbers, of which 2 is one."""
        numbers = {number for powers in self.terms for number, _ in powers}
        base = _coprime_base([2, *numbers], budget)
        split = {number: _ln_over(base, number, budget) for number in numbers}
        terms: list[tuple[Powers, Fraction]] = []
        for powers, weight in self.terms.items():
            term = LogPolynomial([(frozenset(p for p in powers if p[0] == 2), weight)])
            for number, power in powers:
                for _ in range(0 if number == 2 else power):
                    budget.spend(8 * len(term.terms) * len(split[number].terms))
                    term *= split[number]
            terms += term.terms.items()
        return LogPolynomial(terms)

    def estimate(self, digits: int, budget: Budget) -> tuple[Fraction, Fraction]:
        """Its value, and a bound on the error.

        Each `ln` has a relative error below 10^(1 - digits), and all else is exact. So a product of
        d of them, for d far below 10^digits, has one below ten times d times that.
        """
        numbers = {number for powers in self.terms for number, _ in powers}
        budget.spend(sum(digits**2 // 4 + n.bit_length() ** 2 // 10_000 for n in numbers))
        context = Context(prec=digits, Emax=MAX_EMAX)
        ln = {number: Fraction(context.ln(number)) for number in numbers}
        value = error = Fraction(0)
        for powers, weight in self.terms.items():
            degree = sum(abs(power) for _, power in powers)
            budget.spend(digits * (1 + degree) ** 2 // 4)
            part = weight * prod(ln[number] ** power for number, power in powers)
            value, error = value + part, error + abs(part) * degree / 10 ** (digits - 2)
        return value, error

    def sign(self, budget: Budget) -> int:
        """Exactly -1, 0 or 1. It is 0 only if all terms cancel, and else only digits decide."""
        reduced, digits = self.in_lowest_terms(budget), 20
        while reduced.terms:
            if digits > MAX_DIGITS:
                raise LimitError(f"the limit of {MAX_DIGITS:,} digits of a logarithm")
            value, error = reduced.estimate(digits, budget)
            if abs(value) > error:
                return 1 if value > 0 else -1
            digits *= 2
        return 0


Exact = LogPolynomial | LogSum | Fraction | int


def _coprime_base(numbers: list[int], budget: Budget) -> set[int]:
    """Pairwise coprime numbers, of which each given one is a product."""
    base: set[int] = set()
    pending = list(numbers)
    while pending:
        number = pending.pop()
        budget.spend((1 + len(base)) * (1 + number.bit_length() ** 2 // 100_000))
        other = next((other for other in base if gcd(other, number) > 1), None)
        if other is not None:
            common = gcd(other, number)
            base.remove(other)
            pending += other // common, number // common, common
        elif number > 1:
            base.add(number)
    return base


def _ln_over(base: set[int], number: int, budget: Budget) -> LogPolynomial:
    terms = []
    for factor in base:
        budget.spend(1)
        while number % factor == 0:
            budget.spend(1 + number.bit_length() // 100)
            number //= factor
            terms.append((frozenset([(factor, 1)]), Fraction(1)))
    return LogPolynomial(terms)
