"""Admissible values for the user's symbols: no entry negative, no assumption broken."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.model import ASSUMPTIONS, Entry, Model, symbols_in, value_of

Point = dict[str, Fraction]

# The values to try, plainest first. The first eight are probabilities.
_INSIDE = [Fraction(1, 2), Fraction(1, 3), Fraction(1, 4), Fraction(2, 3), Fraction(3, 4)]
_INSIDE += [Fraction(1, 5), Fraction(1, 10), Fraction(1, 100)]
_INSIDE += [Fraction(2), Fraction(3), Fraction(-1, 2), Fraction(-1), Fraction(-2), Fraction(10)]
_PLAINEST, _PROBABILITIES = _INSIDE[:5], _INSIDE[:8]
_EDGE = [Fraction(0), Fraction(1)]
_TRIES_FOR_EACH_SYMBOL = 40


def with_solved(model: Model, point: Point, budget: Budget) -> Point:
    """With the values that make each row of bare symbols sum to 1."""
    return point | {name: value_of(entry, point, budget) for name, entry in model.solved.items()}


def _put_in(entry: Any, solved: Mapping[str, Entry]) -> Any:
    if not isinstance(entry, tuple):
        return entry
    if entry[0] == "symbol":
        return solved.get(entry[1], entry)
    return entry[0], *(_put_in(part, solved) for part in entry[1:])


class _Fault(NamedTuple):
    entries: int  # how many of a symbol's entries are inadmissible
    depth: Fraction  # how far they are below zero in all


class Parameters:
    """A random walk that changes one symbol at a time and never breaks more entries."""

    def __init__(self, model: Model, budget: Budget, rng: Random) -> None:
        self.model, self.budget, self.rng = model, budget, rng
        self.steps = 0
        self.entries: dict[str, list[Entry]] = {
            name: [] for name in model.symbols if name not in model.solved
        }
        tied = (f for f in model.fixed if not f.numeric)
        entries = [entry for factor in tied for entry in (factor.rows or {}).values()]
        for entry in dict.fromkeys([*entries, *model.bounds]):
            entry = _put_in(entry, model.solved) if model.solved else entry
            for name in dict.fromkeys(symbols_in(entry)):
                self.entries[name].append(entry)
        self.point = {name: self._first_allowed(name, _INSIDE + _EDGE) for name in self.entries}

    def _allowed(self, name: str, value: Fraction) -> bool:
        return all(ASSUMPTIONS[assumption](value) for assumption in self.model.symbols[name])

    def _first_allowed(self, name: str, values: list[Fraction]) -> Fraction:
        return next((value for value in values if self._allowed(name, value)), values[0])

    def _value(self, entry: Entry) -> Fraction | None:
        self.budget.spend(10)
        try:
            return Fraction(value_of(entry, self.point, self.budget))
        except ZeroDivisionError:
            return None

    def _fault(self, name: str, inside: bool) -> _Fault:
        values = [self._value(entry) for entry in self.entries[name]]
        bad = [value for value in values if value is None or value < 0 or (inside and not value)]
        return _Fault(len(bad), -sum(filter(None, bad), Fraction(0)))

    def _aimed(self, name: str, inside: bool) -> Fraction:
        """A value that would give some entry a nice size, were the entry affine in this symbol."""
        entry, start = self.rng.choice(self.entries[name]), self.point[name]
        before = self._value(entry)
        self.point[name] = start + 1
        after = self._value(entry)
        self.point[name] = start
        if before is None or after is None or before == after:
            return start
        target = self.rng.choice(_PROBABILITIES if inside else _PROBABILITIES + _EDGE * 4)
        return (start + (target - before) / (after - before)).limit_denominator(10**12)

    def _step(self, name: str, inside: bool) -> bool:
        """Try another value; say whether this symbol's entries are now admissible."""
        start, fault = self.point[name], self._fault(name, inside)
        self.steps += 1
        # The plainest fractions come first, for a counterexample that is easy to check.
        if fault.entries:
            palette, chance_to_aim = _INSIDE, 0.5
        elif self.steps < 12 * len(self.entries):
            palette, chance_to_aim = _PLAINEST, 0.0
        else:
            palette, chance_to_aim = _INSIDE, 0.1
        value = self.rng.choice(palette if inside else palette + _EDGE * (len(palette) // 2))
        if self.entries[name] and self.rng.random() < chance_to_aim:
            value = self._aimed(name, inside)
        if self._allowed(name, value):
            self.point[name] = value
            new_fault = self._fault(name, inside)
            if new_fault <= fault:
                return not new_fault.entries
            self.point[name] = start
        return not fault.entries

    def next_point(self, *, inside: bool, move: bool = True) -> Point | None:
        """An admissible point, with `inside` one where no entry vanishes; None if none is found."""
        if move:
            for name in self.entries:
                self._step(name, inside)
                self._step(name, inside)
        for _ in range(_TRIES_FOR_EACH_SYMBOL):
            broken = [name for name in self.entries if self._fault(name, inside).entries]
            if not broken:
                point = with_solved(self.model, self.point, self.budget)
                return point if all(self._allowed(n, point[n]) for n in self.model.solved) else None
            for name in broken:
                for _ in range(4):
                    if self._step(name, inside):
                        break
        return None
