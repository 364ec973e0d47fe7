"""One distribution in which several statements fail, from one for each."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from math import prod
from operator import mul

from indep.kernel.core.budget import Budget
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.assignment import Assignment
from indep.search.independence.generic import MAX_GENERIC, generic_tables
from indep.search.independence.spaces import linear_space
from indep.search.independence.triples import Triple, support, union
from indep.search.independence.weights import MAX_OUTCOMES, WeightTable, shrink

MAX_SINGLE = 4096  # outcomes up to which independent parts are still put in one table


def combine(
    counterexamples: Sequence[WeightTable],
    premises: Sequence[Triple],
    goals: Sequence[Triple],
    positive: bool,
    budget: Budget,
) -> list[WeightTable] | None:
    """Independent tables, one if that is small; or None if they would be too large."""
    if len(goals) < 2:
        return list(counterexamples) or [WeightTable((), {(): 1})]
    chosen = list(dict.fromkeys(counterexamples))
    if len(chosen) > 1:
        chosen = _cover(chosen, goals, budget)
    if len(chosen) > 1:
        chosen = _fewer(chosen, premises, goals, positive, budget)
    groups = [chosen] if _size(chosen) <= MAX_SINGLE else _overlapping(chosen)
    if any(_size(group) > MAX_OUTCOMES for group in groups):
        return None
    tables = [reduce(mul, group) for group in groups]
    if len(tables) == 1:
        return [shrink(tables[0], premises, goals, positive, budget)]
    return tables


def _size(tables: Sequence[WeightTable]) -> int:
    return prod(len(table.rows) for table in tables)


def _cover(
    tables: Sequence[WeightTable], goals: Sequence[Triple], budget: Budget
) -> list[WeightTable]:
    """Greedily, the tables that break the most goals for their size."""
    breaks = {}
    for table in tables:
        budget.spend(0)
        breaks[table] = {goal for goal in goals if not table.holds(goal)}
    chosen, unbroken = [], set(goals)
    while unbroken:
        chosen.append(
            max(tables, key=lambda t: len(breaks[t] & unbroken) / len(t.rows).bit_length())
        )
        unbroken -= breaks[chosen[-1]]
    return chosen


def _fewer(
    tables: list[WeightTable],
    premises: Sequence[Triple],
    goals: Sequence[Triple],
    positive: bool,
    budget: Budget,
) -> list[WeightTable]:
    """Look for a smaller product, with tables that are made to break many goals at once."""
    search = Assignment(premises, premises, goals)
    for dimension in () if positive else range(1, min(_size(tables).bit_length() - 1, 5)):
        with suppress(QuotaError):
            if table := search.search(linear_space(2, dimension, 2), StepQuota(budget, 100_000)):
                tables = [table]
                break
    everything = union(map(support, (*premises, *goals)))
    if everything.bit_count() > MAX_GENERIC or _size(tables) <= 1 << everything.bit_count():
        return tables
    pool = list(tables)
    with suppress(QuotaError):
        for table in generic_tables(premises, everything, StepQuota(budget, 500_000)):
            pool.append(table)
            if not any(map(table.holds, goals)):
                break
    return min(tables, _cover(pool, goals, budget), key=_size)


def _overlapping(tables: Sequence[WeightTable]) -> list[list[WeightTable]]:
    groups: dict[int, list[WeightTable]] = {}
    for table in tables:
        met = [scope for scope in groups if scope & sum(table.scope)]
        joined = [other for scope in met for other in groups.pop(scope)]
        groups[union([*met, *table.scope])] = [*joined, table]
    return list(groups.values())
