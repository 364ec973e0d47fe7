"""The little of FLINT's polynomials that a check needs, for where FLINT is not installed.

A polynomial over the rationals maps each monomial to its nonzero coefficient. A monomial is one
integer with a field of bits for each exponent, the first variable's highest. So adding two such
integers multiplies the monomials, and comparing them is the lexicographic order. The methods have
FLINT's names.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from operator import lt

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import FaultError, LimitError

_WIDTH = 64  # bits for each exponent of a monomial; no budget pays for a degree that fills them
_WORK_TO_CANCEL = 200_000


class Polynomials:
    """The ring in `count` variables. `shifts` says where the field of each one begins."""

    def __init__(self, count: int, budget: Budget) -> None:
        self.shifts, self.budget = range(_WIDTH * (count - 1), -1, -_WIDTH), budget
        self.patient = False  # whether to cancel at any cost

    def constant(self, value: Fraction | int) -> Polynomial:
        return Polynomial(self, [(0, Fraction(value))])

    def gens(self) -> list[Polynomial]:
        return [Polynomial(self, [(1 << shift, Fraction(1))]) for shift in self.shifts]


class Polynomial:
    """The sum of some terms, each a monomial with a coefficient."""

    def __init__(self, context: Polynomials, terms: Iterable[tuple[int, Fraction]]) -> None:
        sums: dict[int, Fraction] = {}
        for count, (monomial, value) in enumerate(terms):
            if count % 1024 == 1023:
                context.budget.spend(0)  # to look at the clock
            sums[monomial] = sums[monomial] + value if monomial in sums else value
        self.context = context
        self.terms = {monomial: value for monomial, value in sums.items() if value}

    def __len__(self) -> int:
        return len(self.terms)

    def __str__(self) -> str:
        return " ".join(
            f"{monomial:x}:{value.numerator:x}/{value.denominator:x}"
            for monomial, value in sorted(self.terms.items())
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.terms == other.terms

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial(self.context, [*self.terms.items(), *other.terms.items()])

    def __mul__(self, other: Polynomial | Fraction | int) -> Polynomial:
        other_terms = other.terms if isinstance(other, Polynomial) else {0: other}
        terms = (
            (monomial + other_monomial, value * other_value)
            for monomial, value in self.terms.items()
            for other_monomial, other_value in other_terms.items()
        )
        return Polynomial(self.context, terms)

    def __pow__(self, power: int) -> Polynomial:
        """For a power of at least 1."""
        return reduce(Polynomial.__mul__, [self] * power)

    def __truediv__(self, other: Polynomial) -> Polynomial:
        """Exact division. Since it leaves no remainder, nothing rests on `gcd` being right."""
        divisor_lead = max(other.terms)
        if divisor_lead == 0:  # a constant
            return self * (1 / other.terms[0])
        quotient, remainder = [], self
        while remainder.terms:
            self.context.budget.spend(len(remainder) // 4)
            lead = max(remainder.terms)
            if any(map(lt, self._powers(lead), self._powers(divisor_lead))):
                raise FaultError("a common factor does not divide")
            term = lead - divisor_lead, remainder.terms[lead] / other.terms[divisor_lead]
            quotient.append(term)
            remainder += other * Polynomial(self.context, [term]) * -1
        return Polynomial(self.context, quotient)

    def _powers(self, monomial: int) -> list[int]:
        """Each variable's exponent."""
        return [(monomial >> shift) & ((1 << _WIDTH) - 1) for shift in self.context.shifts]

    def degrees(self) -> list[int]:
        return list(map(max, zip(*map(self._powers, (0, *self.terms)), strict=True)))

    def total_degree(self) -> int:
        return max(map(sum, map(self._powers, self.terms)), default=0)

    def monoms(self) -> list[list[int]]:
        return list(map(self._powers, self.terms))

    def coeffs(self) -> list[Fraction]:
        return list(self.terms.values())

    def coefficient(self, place: int) -> Fraction:
        """Counting from the leading term."""
        return self.terms[sorted(self.terms, reverse=True)[place]]

    def leading_coefficient(self) -> Fraction:
        return self.terms[max(self.terms)]

    def is_zero(self) -> bool:
        return not self.terms

    def is_one(self) -> bool:
        return self.terms == {0: 1}

    def is_constant(self) -> bool:
        return not any(self.terms)

    def gcd(self, other: Polynomial) -> Polynomial:
        """The monic greatest common factor; or 1, which cancels nothing, if that is too dear."""
        if self.context.patient:
            return _gcd(self, other)
        budget = self.context.budget
        self.context.budget = trial = budget.renewed(_WORK_TO_CANCEL)
        try:
            return _gcd(self, other)
        except LimitError:
            return self.context.constant(1)
        finally:
            self.context.budget = budget
            budget.spend(trial.spent // 8)


def _monic(polynomial: Polynomial) -> Polynomial:
    return polynomial * (1 / polynomial.leading_coefficient())


def _degree(polynomial: Polynomial, shift: int) -> int:
    """In its first variable, whose field begins at `shift`."""
    return max(polynomial.terms) >> shift


def _coefficients(polynomial: Polynomial, shift: int) -> dict[int, Polynomial]:
    """The coefficient of each power of its first variable, as a polynomial in the others."""
    polynomial.context.budget.spend(10 * len(polynomial))
    by_power = defaultdict(list)
    for monomial, value in polynomial.terms.items():
        power, rest = divmod(monomial, 1 << shift)
        by_power[power].append((rest, value))
    return {power: Polynomial(polynomial.context, terms) for power, terms in by_power.items()}


def _content(polynomial: Polynomial, shift: int) -> Polynomial:
    """The greatest common factor of those coefficients."""
    return reduce(_gcd, sorted(_coefficients(polynomial, shift).values(), key=len))


def _pseudo_remainder(dividend: Polynomial, divisor: Polynomial, shift: int) -> Polynomial:
    """The remainder in the first variable, times a power of the divisor's leading coefficient."""
    context, divisor_degree = dividend.context, _degree(divisor, shift)
    divisor_lead = _coefficients(divisor, shift)[divisor_degree]
    while dividend.terms and (degree := _degree(dividend, shift)) >= divisor_degree:
        context.budget.spend(5 * len(dividend) * len(divisor))
        minus_power = Polynomial(context, [((degree - divisor_degree) << shift, Fraction(-1))])
        lead = _coefficients(dividend, shift)[degree]
        dividend = dividend * divisor_lead + divisor * minus_power * lead
    return dividend


def _gcd(first: Polynomial, second: Polynomial) -> Polynomial:
    """Euclid's algorithm in the first variable that occurs, with contents taken out at each step.

    By Gauss's lemma, the answer is that of the two contents times that of the primitive parts.
    """
    if not first.terms or first == second:
        return _monic(second)
    if first.is_constant() or second.is_constant():
        return first.context.constant(1)
    highest_bit = max(*first.terms, *second.terms).bit_length() - 1
    shift = highest_bit // _WIDTH * _WIDTH
    first_content, second_content = _content(first, shift), _content(second, shift)
    first, second = first / first_content, second / second_content
    while _degree(second, shift) > 0:
        remainder = _pseudo_remainder(first, second, shift)
        if not remainder.terms:
            return _monic(second * _gcd(first_content, second_content))
        first, second = second, _monic(remainder / _content(remainder, shift))
    return _gcd(first_content, second_content)
