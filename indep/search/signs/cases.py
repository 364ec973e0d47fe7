"""What is known in one case of a proof, and what each piece of it rests on."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass

from indep.kernel.signs.conditions import (
    ANY,
    ZERO,
    Condition,
    Junction,
    Signed,
    Signs,
    may_hold,
    narrowed,
    of_product,
)
from indep.search.signs.identities import Factored, Identities, Solved


@dataclass(eq=False)
class SignStep:
    number: int
    reason: Condition | None  # None for what a case supposes
    grounds: list[SignStep]


class Case:
    """Each equation that can be solved is put into all the rest, which leaves the `live` primes."""

    def __init__(self, identities: Identities, conditions: Iterable[Condition]) -> None:
        self.identities, self.budget = identities, identities.budget
        self.known: dict[int, Signs] = {}
        self.why: dict[int, SignStep] = {}
        self.steps: list[SignStep] = []
        self.conflict: SignStep | None = None
        self.live: dict[int, None] = {}
        self.solved: list[Solved] = []
        self.wanted = list(conditions)  # those that the live primes' signs do not yet ensure
        self._reduced: dict[int, tuple[int, ...]] = {}  # a prime has the sign of this product
        self._pending = deque(map(identities.add, self.wanted))
        for condition in self.wanted:
            for number in identities.members[id(condition)]:
                self.admit(number)

    def supposing(self, number: int, signs: Signs) -> tuple[Case, SignStep]:
        self.budget.spend(100 + len(self.known))
        case = copy(self)
        vars(case).update(
            {
                name: copy(value)
                for name, value in vars(self).items()
                if isinstance(value, dict | list | deque)
            }
        )
        case.steps, step = (
            [],
            SignStep(number, None, [self.why[number]] if number in self.why else []),
        )
        case.wanted.append(Signed((number,), signs))
        case._learn(step, signs)
        return case, step

    def admit(self, number: int) -> None:
        """Keep track of a polynomial that holds no solved generator."""
        factored, identity = self.identities.factored(number)
        self.live.update(dict.fromkeys(factored.primes))
        self.use(identity)

    def use(self, identity: Condition | None) -> None:
        if identity is not None:
            self._pending.append(identity)

    def _learn(self, step: SignStep, signs: Signs) -> None:
        self.known[step.number], self.why[step.number] = signs, step
        self._pending += self.identities.holding[step.number]
        if not signs:
            self.conflict = step

    def _propagate(self) -> None:
        known, why = self.known, self.why
        while self._pending and self.conflict is None:
            batch, self._pending = {id(own): own for own in self._pending}, deque()
            for key, condition in batch.items():
                numbers = self.identities.members[key]
                self.budget.spend(20 + 15 * len(numbers) ** 2)
                for number in numbers:
                    if (signs := narrowed(condition, number, known)) != known[number]:
                        step = SignStep(number, condition, [why[n] for n in numbers if n in why])
                        self.steps.append(step)
                        self._learn(step, signs)
                        if not signs:
                            return

    def settle(self) -> None:
        """Draw the plain consequences, and solve each equation whose slope is not zero."""
        self._propagate()
        while self.conflict is None:
            solved = next((s for s, doubtful in self.solutions() if not doubtful), None)
            if solved is None:
                return
            self._eliminate(solved)
            self._propagate()

    def solutions(self) -> Iterator[tuple[Solved, list[int]]]:
        """Ways to solve an equation, simplest first, with the slope's primes that may vanish."""
        identities = self.identities
        ways = [
            identities.solved(number, generator)
            for number in self.live
            if self.known.get(number) == ZERO
            for generator, degree in enumerate(identities.degrees(number))
            if degree == 1
        ]
        ways.sort(key=lambda s: (s.slope.total_degree(), len(s.slope), len(s.rest), -s.generator))
        for way in ways:
            number = identities.space.number(way.slope)
            primes = identities.factored(number)[0].primes
            yield way, [prime for prime in primes if 0 in self.known.get(prime, ANY)]

    def _eliminate(self, solved: Solved) -> None:
        identities, slope = self.identities, self.identities.space.number(solved.slope)
        self.solved.append(solved)
        self.admit(slope)
        for number in [n for n in self.live if identities.degrees(n)[solved.generator] > 0]:
            del self.live[number]
            left, power, identity = identities.remainder(number, solved)
            self._reduced[number] = (left, *[slope] * power)
            self.admit(left)
            self.use(identity)

    def in_live(self, factors: Iterable[int]) -> Factored:
        """A product of live primes with the sign of this product."""
        sign, primes, pending = 1, [], list(factors)
        while pending:
            self.budget.spend(5)
            if (number := pending.pop()) in self.live:
                primes.append(number)
            elif number in self._reduced:
                pending += self._reduced[number]
            else:
                own = self.identities.factored(number)[0]
                sign, pending = sign * own.sign, pending + list(own.primes)
        return Factored(sign, tuple(primes))

    def undecided(self) -> int | None:
        """A live prime whose sign must be narrowed for the live ones to say all that is wanted."""
        found = [(own, self._open(own)) for own in self.wanted]
        self.wanted = [own for own, primes in found if primes]
        return min((primes for _, primes in found if primes), key=len, default=[None])[0]

    def _open(self, condition: Condition) -> list[int]:
        if isinstance(condition, Junction):
            each = [self._open(p) for p in condition.parts if may_hold(p, self.known)]
            if condition.every:
                return [prime for own in each for prime in own]
            return [prime for own in each for prime in own] if all(each) else []
        assert isinstance(condition, Signed)
        sign, primes = self.in_live(condition.factors)
        if of_product(primes, self.known, sign) <= condition.allowed:
            return []
        free = [prime for prime in dict.fromkeys(primes) if len(self.known.get(prime, ANY)) > 1]
        return sorted(free, key=lambda prime: len(self.identities.polynomials[prime]))

    def ensure(self, condition: Signed) -> None:
        self.wanted.append(condition)
