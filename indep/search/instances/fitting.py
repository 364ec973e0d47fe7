"""A candidate from a search that knows nothing of declarations, made to fit them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice, permutations, product
from random import Random
from typing import Any, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Cell, Factor, Instance
from indep.kernel.core.question import Question
from indep.search.instances.functions import with_functions

_MOST_WAYS = 24


def fitted(
    question: Question, instance: Instance, budget: Budget, rng: Random | None = None
) -> Iterator[Instance]:
    """With the declared states and functions; not at all, if it has too many states."""
    declared = {n: s for n, s in question.setting.states.items() if instance.states.get(n, s) != s}
    if any(len(instance.states[name]) > len(states) for name, states in declared.items()):
        return
    # Which state gets which label matters only where the question names one.
    named = {name for name, state in question.events if isinstance(state, str)}
    ways = [
        islice(permutations(states, len(instance.states[name])), _MOST_WAYS if name in named else 1)
        for name, states in declared.items()
    ]
    for chosen in islice(product(*ways), _MOST_WAYS):
        factors = instance.factors
        for (name, states), labels in zip(declared.items(), chosen, strict=True):
            spare = [state for state in states if state not in labels and question.positive]
            new = dict(zip(instance.states[name], labels, strict=True))
            factors = tuple(_renamed(factor, name, new, spare, budget) for factor in factors)
        changed = replace(instance, states={**instance.states, **declared}, factors=factors)
        yield with_functions(question, changed, rng or Random(0), budget)


def _renamed(
    factor: Factor, name: str, new: Mapping[str, str], spare: list[str], budget: Budget
) -> Factor:
    """The spare states split the last one by a coin of their own, which changes no independence."""
    if name not in factor.scope:
        return factor
    place, last, rows = factor.scope.index(name), list(new)[-1], dict[Cell, Any]()
    budget.spend(5 * len(factor.rows or ()) * (1 + len(spare)))
    for cell, weight in cast(Any, factor.rows).items():
        states = [new[cell[place]], *(spare if cell[place] == last else ())]
        for state in states:
            rows[(*cell[:place], state, *cell[place + 1 :])] = weight / len(states)
    return Factor(factor.scope, rows)
