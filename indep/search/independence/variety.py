"""More counterexamples than the first, for callers with conditions of their own to meet."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.assignment import Assignment
from indep.search.independence.generic import MAX_GENERIC, generic_tables
from indep.search.independence.implication import Implication
from indep.search.independence.spaces import all_partitions, linear_space
from indep.search.independence.weights import WeightTable

_EACH = 20


def further_tables(inquiry: Implication) -> Iterator[WeightTable]:
    """Tables that meet the plain premises, with zeros where they may and then without."""
    premises, budget = list(inquiry.numbers), inquiry.budget
    goals = [inquiry.variables.encode(goal) for goal, _ in inquiry.goals]
    search, random = Assignment(premises, premises, goals), Random(0)
    spaces = [linear_space(2, 2, 2), all_partitions(1, 1, 2), all_partitions(1, 1, 1, 1)]
    seen = set()
    for space in spaces * _EACH if goals and not inquiry.question.positive else ():
        with suppress(QuotaError):
            table = search.search(space, StepQuota(budget, 20_000), random)
            if table and (key := (table.scope, *table.rows.items())) not in seen:
                seen.add(key)
                yield table
    if 0 < (size := len(inquiry.variables.names)) <= MAX_GENERIC:
        with suppress(QuotaError):
            tables = generic_tables(premises, (1 << size) - 1, StepQuota(budget, 500_000))
            yield from islice(tables, _EACH)
