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
    """One narrowing of a polynomial's signs, with the earlier steps that it uses."""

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
        """A case within this one, and the step by which it supposes these signs."""
        self.budget.spend(100 + len(self.known))
        case = copy(self)
        case.known, case.why, case.live = dict(self.known), dict(self.why), dict(self.live)
        case.solved, case.wanted, case.steps = list(self.solved), list(self.wanted), []
        case._reduced, case._pending = dict(self._reduced), deque(self._pending)
        step = SignStep(number, None, [self.why[number]] if number in self.why else [])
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
            batch, self._pending = (
                {id(condition): condition for condition in self._pending},
                deque(),
            )
            for key, condition in batch.items():
                numbers = self.identities.members[key]
                self.budget.spend(20 + 15 * len(numbers) ** 2)
                for number in numbers:
                    signs = narrowed(condition, number, known)
                    if signs != known[number]:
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
            remainder, power, identity = identities.remainder(number, solved)
            self._reduced[number] = (remainder, *[slope] * power)
            self.admit(remainder)
            self.use(identity)

    def in_live(self, factors: Iterable[int]) -> Factored:
        """A product of live primes with the sign of this product."""
        sign, primes, pending = 1, [], list(factors)
        while pending:
            self.budget.spend(5)
            number = pending.pop()
            if number in self.live:
                primes.append(number)
            elif number in self._reduced:
                pending += self._reduced[number]
            else:
                factored, _ = self.identities.factored(number)
                sign *= factored.sign
                pending += factored.primes
        return Factored(sign, tuple(primes))

    def undecided(self) -> int | None:
        """A live prime whose sign must be narrowed for the live ones to say all that is wanted."""
        each = [(condition, self._open(condition)) for condition in self.wanted]
        unmet = [(condition, primes) for condition, primes in each if primes]
        self.wanted = [condition for condition, _ in unmet]
        if not unmet:
            return None
        return min((primes for _, primes in unmet), key=len)[0]

    def _open(self, condition: Condition) -> list[int]:
        """The primes on whose signs the condition still depends; none if it is ensured."""
        if isinstance(condition, Junction):
            each = [self._open(p) for p in condition.parts if may_hold(p, self.known)]
            if not condition.every and not all(each):
                return []  # one of the alternatives is ensured
            return [prime for primes in each for prime in primes]
        assert isinstance(condition, Signed)
        sign, primes = self.in_live(condition.factors)
        if of_product(primes, self.known, sign) <= condition.allowed:
            return []
        free = [prime for prime in dict.fromkeys(primes) if len(self.known.get(prime, ANY)) > 1]
        return sorted(free, key=lambda prime: len(self.identities.polynomials[prime]))

    def ensure(self, condition: Signed) -> None:
        self.wanted.append(condition)
