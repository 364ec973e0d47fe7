"""The tables that a lecturer tries first: constants, coins, copies, parities, `and` and `or`."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.language import Names
from indep.kernel.core.model import Factor
from indep.kernel.core.question import Question
from indep.search.instances.fillings import StatesOf

# The chance of a variable's second state in quarters, at 00, 01, 10 and 11 of its inputs.
Quarters = tuple[int, ...]

FAIR: Quarters = (2,)
BIASED: tuple[Quarters, ...] = (1,), (3,)
CONSTANTS: tuple[Quarters, ...] = (0,), (4,)
AND: Quarters = (0, 0, 0, 4)
OR: Quarters = (0, 4, 4, 4)


def parity_of(inputs: int) -> Quarters:
    """Of one input, that is its copy."""
    return tuple(4 * (bits.bit_count() % 2) for bits in range(2**inputs))


def negated(quarters: Quarters) -> Quarters:
    return tuple(4 - chance for chance in quarters)


def with_noise(quarters: Quarters) -> Quarters:
    return tuple(min(max(chance, 1), 3) for chance in quarters)


def must_be_positive(question: Question, name: str) -> bool:
    """Whether a free table of this variable may have no zero."""
    model = question.model
    if model is None or question.positive:
        return question.positive
    return not model.directed or (question.setting.causal and name not in model.hidden)


class Gate(NamedTuple):
    """How one variable depends on others. An input counts as 1 in its second state."""

    inputs: Names = ()
    quarters: Quarters = FAIR

    def table(self, name: str, states: StatesOf, positive: bool, budget: Budget) -> Factor:
        """Its conditional table. States past the second get a share only if it must be positive."""
        columns = list(map(states, self.inputs))
        size = prod(map(len, columns)) * len(states(name))
        check_size(size)
        budget.spend(8 * size)
        quarters = with_noise(self.quarters) if positive else self.quarters
        rows = {chance: _row(chance, states(name), positive) for chance in set(quarters)}
        entries = {}
        for cell in product(*columns):
            place = 0
            for state, column in zip(cell, columns, strict=True):
                place = 2 * place + (state in column[1:2])
            entries.update({(*cell, state): p for state, p in rows[quarters[place]].items()})
        return Factor((*self.inputs, name), entries)


def _row(chance: int, states: Sequence[str], positive: bool) -> dict[str, Fraction]:
    if len(states) == 1:
        return {states[0]: Fraction(1)}
    weights = dict.fromkeys(states, int(positive))
    weights.update({states[0]: 4 - chance, states[1]: chance})
    total = sum(weights.values())
    return {state: Fraction(weight, total) for state, weight in weights.items() if weight}
