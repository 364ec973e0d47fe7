"""Values for declared functions, and the distribution that a premise makes of them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, product
from math import prod
from random import Random
from typing import Any

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.language import (
    Applied,
    Equation,
    Names,
    Probability,
    Product,
    Proportional,
    conjuncts,
    free_names,
    nodes_in,
    slot_of,
)
from indep.kernel.core.model import Cell, Factor, Instance
from indep.kernel.core.question import Question, Setting
from indep.kernel.tables.evaluate import assignments, compare_all, evaluate, holds
from indep.kernel.tables.instances import joint_of
from indep.kernel.tables.joint import NoOutcomeError

_MOST_CELLS = 4096


def with_functions(question: Question, instance: Instance, rng: Random, budget: Budget) -> Instance:
    """Random tables; then each premise in turn is made to hold, where its form shows how."""
    setting, zeros = question.setting, rng.random() < 0.25
    if not setting.functions:
        return instance
    palette = (0, 0, 1, 1, 2) if zeros else (1, 1, 2, 3)

    def value(scope: Names) -> int:
        return rng.choice(palette if scope else (1, 2, 3))

    return meeting_premises(question, _with_values(setting, instance, value, budget), budget)


def with_fitted_functions(question: Question, instance: Instance, budget: Budget) -> Instance:
    """The distribution stays. Each function is 1, but for one that is solved for in a premise."""
    instance = _with_values(question.setting, instance, lambda _: 1, budget)
    for premise in _equations(question):
        instance = _solved(premise, question.setting, instance, budget)
    return instance


def meeting_premises(question: Question, instance: Instance, budget: Budget) -> Instance:
    """The distribution is made to follow the functions, or else one function to follow it."""
    setting = question.setting
    for premise in _equations(question):
        with suppress(NoOutcomeError):
            instance = _distribution(premise, setting, instance, budget)
            instance = _solved(premise, setting, instance, budget)
    return instance


def _equations(question: Question) -> list[Equation | Proportional]:
    parts = chain.from_iterable(map(conjuncts, question.premises))
    return [part for part in parts if isinstance(part, Equation | Proportional)]


def _with_values(
    setting: Setting, instance: Instance, value: Callable[[Names], int], budget: Budget
) -> Instance:
    """`value` is asked for each entry, and is told the function's variables."""
    states = joint_of(setting, instance, budget).states
    tables = {}
    for name, scope in setting.functions.items():
        size = prod(len(states[variable]) for variable in scope)
        check_size(size)
        budget.spend(10 * size)
        values = ((cell, value(scope)) for cell in product(*map(states.__getitem__, scope)))
        tables[name] = Factor(scope, {cell: Fraction(entry) for cell, entry in values if entry})
    named = {name: states[name] for scope in setting.functions.values() for name in scope}
    return replace(instance, states={**named, **instance.states}, functions=tables)


def _distribution(
    premise: Equation | Proportional, setting: Setting, instance: Instance, budget: Budget
) -> Instance:
    """If the premise gives a probability in terms of functions, their product gives the weights."""
    for side, other in ((premise.left, premise.right), (premise.right, premise.left)):
        used = [node for node in nodes_in(other) if isinstance(node, Applied) and node.arguments]
        names = [slot for slot in free_names(premise) if isinstance(slot, str)]
        if not isinstance(side, Probability) or not used or len(names) < len(free_names(premise)):
            continue
        joint = joint_of(setting, instance, budget)
        if setting.model or prod(len(joint.states[name]) for name in names) > _MOST_CELLS:
            continue
        cells = (
            (tuple(at.values()), evaluate(joint, other, at, {})) for at in assignments(joint, names)
        )
        if rows := {cell: Fraction(value) for cell, value in cells if value and value > 0}:
            apart = [factor for factor in instance.factors if set(names).isdisjoint(factor.scope)]
            states = {name: joint.states[name] for name in names}
            return replace(
                instance,
                states={**states, **instance.states},
                factors=(*apart, Factor(tuple(names), rows)),
            )
    return instance


def _solved(
    premise: Equation | Proportional, setting: Setting, instance: Instance, budget: Budget
) -> Instance:
    """Scale one factor's table so that the two sides agree, if one can be."""
    joint = joint_of(setting, instance, budget)
    if holds(joint, premise):
        return instance
    cells = list(compare_all(joint, premise))
    factors = sorted(_factors(premise), key=lambda factor: len(factor[1].arguments))
    for place, function, power in factors:
        table: Any = joint.functions[function.name]
        rows: dict[Cell, Fraction] = {}
        for at, *sides, _ in cells:
            cell = tuple(
                e[1] if isinstance(e[1], str) else at[slot_of(e)] for e in function.arguments
            )
            entry, actual, wanted = (table.rows or {}).get(cell), sides[place], sides[1 - place]
            if entry and actual and (wanted or power > 0):
                rows[cell] = entry * Fraction(wanted / actual) ** power
            elif function == (premise.left, premise.right)[place]:
                rows[cell] = Fraction(wanted)
        rows = {cell: value for cell, value in {**(table.rows or {}), **rows}.items() if value > 0}
        changed = replace(
            instance, functions={**joint.functions, function.name: Factor(table.scope, rows)}
        )
        if holds(joint_of(setting, changed, budget), premise):
            return changed
    return instance


def _factors(premise: Equation | Proportional) -> Iterator[tuple[int, Applied, int]]:
    """Each function that multiplies or divides a whole side: the side, and the power."""
    for place, side in enumerate((premise.left, premise.right)):
        whole = side if isinstance(side, Product) else Product((side,))
        for power, part in ((1, whole.factors), (-1, whole.divisors)):
            yield from ((place, factor, power) for factor in part if isinstance(factor, Applied))
