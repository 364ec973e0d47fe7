"""The identities that a search finds: factorizations, remainders and sums."""

from collections import defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

from indep.kernel.signs.conditions import Condition, Term, Vanishing, members
from indep.kernel.signs.sign_conditions import Translation
from indep.models.foreign_numbers import as_fraction


def sign_of(number: Any) -> int:
    if not number:
        return 0
    return 1 if number > 0 else -1


class Factored(NamedTuple):
    sign: int
    primes: tuple[int, ...]  # irreducible, each as often as it divides


class Solved(NamedTuple):
    """An equation that is linear in a generator: `slope` times the generator, plus `rest`."""

    equation: int
    generator: int
    slope: Any
    rest: Any


class Identities:
    """All that holds in every case, each under the polynomials that it speaks of."""

    def __init__(self, space: Translation) -> None:
        self.space, self.budget, self.polynomials = space, space.budget, space.polynomials
        self.generators = space.ring.context.gens()
        self.holding: defaultdict[int, list[Condition]] = defaultdict(list)
        self.members: dict[int, tuple[int, ...]] = {}  # by the `id` of a condition
        self._factored: dict[int, tuple[Factored, Condition | None]] = {}
        self._remainders: dict[tuple[int, int, int], tuple[int, int, Condition]] = {}
        self._degrees: dict[int, tuple[int, ...]] = {}
        self._kept: list[Condition] = []  # alive, so that no `id` is used twice

    def add(self, condition: Condition) -> Condition:
        self._kept.append(condition)
        self.members[id(condition)] = numbers = tuple(dict.fromkeys(members(condition)))
        for number in numbers:
            self.holding[number].append(condition)
        return condition

    def identity(self, *terms: Term) -> Condition:
        return self.add(Vanishing(terms))

    def degrees(self, number: int) -> tuple[int, ...]:
        if number not in self._degrees:
            self._degrees[number] = tuple(map(int, self.polynomials[number].degrees()))
        return self._degrees[number]

    def factored(self, number: int) -> tuple[Factored, Condition | None]:
        """With the identity that says so, unless the polynomial is a prime."""
        if number not in self._factored:
            polynomial = self.polynomials[number]
            self.budget.spend(300 + len(polynomial) * (60 + len(polynomial) // 8))
            scale, factors = polynomial.factor()
            primes: tuple[int, ...] = ()
            for factor, power in factors:
                primes += (self.space.number(factor),) * int(power)
            identity = None
            if primes != (number,):
                identity = self.identity((Fraction(1), (number,)), (-as_fraction(scale), primes))
            self._factored[number] = Factored(sign_of(scale), primes), identity
            for part in primes:
                self._factored.setdefault(part, (Factored(1, (part,)), None))
        return self._factored[number]

    def solved(self, equation: int, generator: int) -> Solved:
        polynomial = self.polynomials[equation]
        self.budget.spend(50 + 4 * len(polynomial))
        slope = polynomial.derivative(generator)
        return Solved(equation, generator, slope, polynomial - slope * self.generators[generator])

    def remainder(self, number: int, solved: Solved) -> tuple[int, int, Condition]:
        """What is left of the polynomial, times a power of the slope, where the equation holds."""
        key = number, solved.equation, solved.generator
        if key not in self._remainders:
            power = 0 if solved.slope.is_constant() else self.degrees(number)[solved.generator]
            self.budget.spend(4 * len(self.polynomials[number]) * len(solved.slope) ** power)
            whole = self.polynomials[number] * solved.slope**power
            equation = self.polynomials[solved.equation]
            variable = self.generators[solved.generator]
            rest, multiple = whole, whole * 0
            while (degree := int(rest.degrees()[solved.generator])) > 0:
                self.budget.spend(100 + 4 * len(rest) * len(equation))
                step = (rest // variable**degree) / solved.slope * variable ** (degree - 1)
                rest, multiple = rest - step * equation, multiple + step
            remainder, times = self.space.number(rest), self.space.number(multiple)
            slopes = (self.space.number(solved.slope),) * power if power else ()
            identity = self.identity(
                (Fraction(1), (number, *slopes)),
                (Fraction(-1), (times, solved.equation)),
                (Fraction(-1), (remainder,)),
            )
            self._remainders[key] = remainder, power, identity
        return self._remainders[key]
