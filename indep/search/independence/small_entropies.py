"""The entropies of the smallest distributions, tried in floats against linear bounds.

To test a candidate takes a few additions, so hundreds cost less than one exact evaluation.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import log2
from operator import mul
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.search.independence.catalogue import LETTERS, stored
from indep.search.independence.four_variables import RELABELLINGS
from indep.search.independence.triples import Frame, bits, subsets
from indep.search.independence.weights import WeightTable

_ROUNDING = 1e-9
_SETS_OF_LETTERS = range(16)


class RoughBound(NamedTuple):
    """The weighted entropies of some sets, plus a constant, compared with zero."""

    weights: Mapping[int, float]
    constant: float
    sign: str

    def allows(self, weighted_sum: float) -> bool:
        total = weighted_sum + self.constant
        if self.sign == "=":
            return abs(total) < _ROUNDING
        return total < (-_ROUNDING if self.sign == "<" else _ROUNDING)

    def holds_of_coin(self, holders: int) -> bool:
        """Where these variables are one fair coin, and the others are constant."""
        return self.allows(sum([w for names, w in self.weights.items() if names & holders]))

    def on_letters(self, quartet: Frame) -> Callable[[Sequence[float]], bool]:
        """A test of the 16 entropies of four variables, beside which the others are constant."""
        weights = [0.0 for _ in _SETS_OF_LETTERS]
        for names, weight in self.weights.items():
            weights[quartet.lower(names)] += weight
        return lambda entropies: self.allows(sum(map(mul, weights, entropies)))


def breaking_tables(
    claim: RoughBound, premises: Sequence[RoughBound], everything: int, budget: Budget
) -> Iterator[WeightTable]:
    """Those that seem to meet the premises and break the claim: coins, then stored tables."""
    terms = sum(len(bound.weights) for bound in (claim, *premises))
    budget.spend(terms << everything.bit_length())
    for holders in sorted(subsets(everything), key=int.bit_count):
        if not claim.holds_of_coin(holders) and all(p.holds_of_coin(holders) for p in premises):
            scope = list(bits(holders))
            yield WeightTable.of(scope, [([side] * len(scope), 1) for side in (0, 1)])

    # With fewer than four variables, a letter that stands for none is summed out.
    quartets = [Frame(four) for four in combinations(bits(everything | sum(LETTERS)), 4)]
    budget.spend(len(quartets) * (4 * terms + 500))
    tests = [
        (quartet, claim.on_letters(quartet), [premise.on_letters(quartet) for premise in premises])
        for quartet in quartets
    ]
    for entropies, (table, order) in _stored_by_entropies().items():
        for quartet, meets_claim, meets_premises in tests:
            if not meets_claim(entropies) and all(meets(entropies) for meets in meets_premises):
                placed, scope = table.lifted(order).lifted(quartet), list(bits(everything))
                yield WeightTable.of(scope, placed.spread(scope))


@cache
def _stored_by_entropies() -> dict[tuple[float, ...], tuple[WeightTable, Frame]]:
    """The stored tables but the coins, under each relabelling that changes their entropies."""
    relabelled = [(order, list(map(order.lower, _SETS_OF_LETTERS))) for order in RELABELLINGS]
    tables: dict[tuple[float, ...], tuple[WeightTable, Frame]] = {}
    for table in stored(False):
        if len(table.rows) > 2:
            entropies = [_entropy(table, letters) for letters in _SETS_OF_LETTERS]
            for order, sources in relabelled:
                tables.setdefault(tuple([entropies[s] for s in sources]), (table, order))
    return tables


def _entropy(table: WeightTable, letters: int) -> float:
    scope = list(bits(letters))
    weights = sorted(WeightTable.of(scope, table.spread(scope)).rows.values())
    total = sum(weights)
    return sum(weight / total * log2(total / weight) for weight in weights)
