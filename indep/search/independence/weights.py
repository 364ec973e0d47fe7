"""Small distributions with integer weights, on which the searches try their candidates."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import gcd, prod
from typing import Any

from indep.kernel.core.budget import Budget
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.triples import Frame, Triple, bits, restricted

MAX_OUTCOMES = 70_000


@dataclass(frozen=True, eq=False)
class WeightTable:
    """States are numbered from 0. A variable outside the scope is a constant."""

    scope: tuple[int, ...]
    rows: dict[tuple[int, ...], int]

    @classmethod
    def of(cls, scope: Sequence[int], rows: Iterable[tuple[Sequence[Any], int]]) -> WeightTable:
        """From outcomes with any sortable states, perhaps repeated, and their weights."""
        outcomes, weights = zip(*rows, strict=True)
        columns = {}
        for variable, column in zip(scope, zip(*outcomes, strict=True), strict=True):
            number = {state: n for n, state in enumerate(sorted(set(column)))}
            if len(number) > 1:
                columns[variable] = [number[state] for state in column]
        varying = tuple(sorted(columns))
        totals: Counter[tuple[int, ...]] = Counter()
        for weight, *outcome in zip(weights, *(columns[v] for v in varying), strict=True):
            totals[tuple(outcome)] += weight
        common = gcd(*totals.values())
        return cls(varying, {outcome: totals[outcome] // common for outcome in sorted(totals)})

    @cached_property
    def counts(self) -> list[int]:
        return [max(column) + 1 for column in zip(*self.rows, strict=True)]

    @property
    def is_positive(self) -> bool:
        return len(self.rows) == prod(self.counts)

    @cached_property
    def _packed(self) -> tuple[dict[int, int], dict[int, int]]:
        """Each outcome as one integer, and the field of it that holds each variable."""
        width = max(self.counts, default=1).bit_length()
        fields = {v: (1 << width) - 1 << width * n for n, v in enumerate(self.scope)}
        rows = self.rows.items()
        return {sum(s << width * n for n, s in enumerate(o)): w for o, w in rows}, fields

    def holds(self, triple: Triple) -> bool:
        """If the identity holds where P(x,y,z) > 0, those cells use up all the probability."""
        rows, fields = self._packed
        varying = sum(self.scope)
        x, y, z = (sum(fields[v] for v in bits(part & varying)) for part in triple)
        if not (x and y):
            return True
        whole = _marginal(rows, x | y | z)
        with_x, with_y = _marginal(whole, x | z), _marginal(whole, y | z)
        given = _marginal(with_x, z)
        return all(
            weight * given[o & z] == with_x[o & ~y] * with_y[o & ~x] for o, weight in whole.items()
        )

    def refutes(
        self, premises: Sequence[Triple], goals: Sequence[Triple], quota: StepQuota
    ) -> bool:
        def holds(triple: Triple) -> bool:
            quota.spend(10 + len(self.rows))
            return self.holds(triple)

        return not any(map(holds, goals)) and all(map(holds, restricted(premises, sum(self.scope))))

    def lifted(self, frame: Frame) -> WeightTable:
        """Each letter's value goes to the first variable of its set."""
        scope = [next(bits(frame.lift(letter))) for letter in self.scope]
        return WeightTable.of(scope, self.rows.items())

    def __mul__(self, other: WeightTable) -> WeightTable:
        """Two independent draws, paired. A statement holds exactly if it holds in both."""
        scope = sorted({*self.scope, *other.scope})
        first, second = self.spread(scope), other.spread(scope)
        pairs = ((list(zip(a, b, strict=True)), v * w) for a, v in first for b, w in second)
        return WeightTable.of(scope, pairs)

    def spread(self, scope: Sequence[int]) -> list[tuple[tuple[int, ...], int]]:
        """The rows over a larger scope."""
        place = {variable: n for n, variable in enumerate(self.scope)}
        picked = [place.get(variable) for variable in scope]
        return [(tuple(0 if n is None else o[n] for n in picked), w) for o, w in self.rows.items()]


def _marginal(rows: dict[int, int], fields: int) -> dict[int, int]:
    totals: defaultdict[int, int] = defaultdict(int)
    for outcome, weight in rows.items():
        totals[outcome & fields] += weight
    return totals


def simpler(table: WeightTable, positive: bool) -> Iterator[WeightTable]:
    """Tables with a state dropped or merged into another, an outcome dropped, or equal weights."""
    scope, rows = table.scope, table.rows.items()
    for place, count in enumerate(table.counts):
        for state in range(count):
            yield WeightTable.of(scope, ((o, w) for o, w in rows if o[place] != state))
        for kept, merged in combinations(range(count), 2):
            renamed = [kept if state == merged else state for state in range(count)]
            yield WeightTable.of(
                scope, (((*o[:place], renamed[o[place]], *o[place + 1 :]), w) for o, w in rows)
            )
    if not positive and len(rows) <= 32:
        for dropped in table.rows:
            yield WeightTable.of(scope, ((o, w) for o, w in rows if o != dropped))
        if max(table.rows.values()) > 1:
            yield WeightTable(scope, dict.fromkeys(table.rows, 1))


def shrink(
    table: WeightTable,
    premises: Sequence[Triple],
    goals: Sequence[Triple],
    positive: bool,
    budget: Budget,
) -> WeightTable:
    """Simplify a counterexample for as long as it stays one, within a fixed effort."""
    quota = StepQuota(budget, 300_000)
    with suppress(QuotaError):
        while len(table.rows) > 2:
            for candidate in simpler(table, positive):
                quota.spend(len(table.rows) * len(table.scope))
                if candidate.refutes(premises, goals, quota):
                    table = candidate
                    break
            else:
                break
    return table
