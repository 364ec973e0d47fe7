"""Entropies as exact sums of logarithms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import MAX_EMAX, Context
from fractions import Fraction
from math import gcd

from indep.kernel.core.budget import Budget


class LogSum:
    """A real number of the form w1 log2(n1) + w2 log2(n2) + ..., with rational weights w.

    `terms` gives the nonzero weight of each whole number n above 1. A rational r is r log2(2).
    """

    def __init__(self, terms: Iterable[tuple[int, Fraction]]) -> None:
        totals: dict[int, Fraction] = {}
        for number, weight in terms:
            totals[number] = totals[number] + weight if number in totals else weight
        self.terms: Mapping[int, Fraction] = {
            number: weight for number, weight in totals.items() if weight and number > 1
        }

    @staticmethod
    def entropy(weights: Iterable[int]) -> LogSum:
        """For probabilities w / T, where T is the total: log2(T) - sum of (w / T) log2(w)."""
        counts = Counter(weights)
        total = sum(weight * count for weight, count in counts.items())
        terms = [(weight, Fraction(-weight * count, total)) for weight, count in counts.items()]
        return LogSum([(total, Fraction(1)), *terms])

    def __add__(self, other: LogSum | Fraction | int) -> LogSum:
        if not isinstance(other, LogSum | Fraction | int):
            return NotImplemented
        other_terms = other.terms if isinstance(other, LogSum) else {2: Fraction(other)}
        return LogSum([*self.terms.items(), *other_terms.items()])

    def __mul__(self, times: Fraction | int) -> LogSum:
        if not isinstance(times, Fraction | int):
            return NotImplemented
        return LogSum((number, weight * times) for number, weight in self.terms.items())

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: Fraction | int) -> LogSum:
        return self * (1 / Fraction(divisor))

    def __sub__(self, other: LogSum | Fraction | int) -> LogSum:
        return self + other * -1

    def __rsub__(self, other: Fraction | int) -> LogSum:
        return self * -1 + other

    def in_lowest_terms(self, budget: Budget) -> LogSum:
        """The same value over pairwise coprime numbers, so that it is zero only if it has no term.

        By unique factorisation, the logarithms of such numbers are linearly independent over the
        rationals. Two numbers with a common factor g are replaced by three, using
        u log(ag) + v log(bg) = u log(a) + v log(b) + (u + v) log(g).
        This ends, since each such step divides the product of all the numbers by g.
        """
        coprime: dict[int, Fraction] = {}
        pending = list(self.terms.items())
        while pending:
            number, weight = pending.pop()
            budget.spend((1 + len(coprime)) * (1 + number.bit_length() ** 2 // 100_000))
            other = next((other for other in coprime if gcd(other, number) > 1), None)
            if other is not None:
                common, other_weight = gcd(other, number), coprime.pop(other)
                pending.append((other // common, other_weight))
                pending.append((number // common, weight))
                pending.append((common, weight + other_weight))
            elif number > 1 and weight:
                coprime[number] = weight
        return LogSum(coprime.items())

    def estimate(self, digits: int, budget: Budget) -> tuple[Fraction, Fraction]:
        """Its value in nats, and a bound on the error.

        `ln` rounds correctly to that many digits, so its relative error is below 10^(1 - digits).
        All else is exact, and the bound is ten times what that gives.
        """
        budget.spend(sum(digits**2 // 4 + n.bit_length() ** 2 // 10_000 for n in self.terms))
        context = Context(prec=digits, Emax=MAX_EMAX)
        parts = [weight * Fraction(context.ln(number)) for number, weight in self.terms.items()]
        value = sum(parts, Fraction(0))
        error = sum(map(abs, parts), Fraction(0)) / 10 ** (digits - 2)
        return value, error

    def sign(self, budget: Budget) -> int:
        """Exactly -1, 0 or 1. Zero has no term in lowest terms; enough digits settle any other."""
        remaining, digits = self, 20
        while remaining.terms:
            value, error = remaining.estimate(digits, budget)
            if abs(value) > error:
                return 1 if value > 0 else -1
            remaining, digits = remaining.in_lowest_terms(budget), 2 * digits
        return 0
