"""A point as a distribution."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import lcm
from random import Random
from typing import Any

from indep.kernel.core.errors import CertificateError
from indep.kernel.core.model import Factor, Instance
from indep.kernel.core.question import Question
from indep.kernel.signs.sign_conditions import Translation
from indep.kernel.tables.instances import complete
from indep.kernel.tables.joint import Joint
from indep.models.foreign_numbers import as_fraction
from indep.search.instances.parameters import Parameters, with_solved
from indep.search.signs.tables import Choice

_TOTALS = (4, 6, 8, 10, 12, 16, 20, 30, 50, 100, 1000)


def instance_at(
    question: Question, choice: Choice, space: Translation, point: list[Any]
) -> Instance:
    """The distribution whose tables have the entries of this point."""
    model, budget = question.model, space.budget
    values = dict(zip(space.ring.labels, map(as_fraction, point), strict=False))

    def filled(table: Factor) -> Factor:
        entries = space.joint.entries(table)[0].items()
        rows = ((cell, as_fraction(entry.top(*point))) for cell, entry in entries)
        return Factor(table.scope, {cell: value for cell, value in rows if value})

    tables = [
        table if table.rows is not None else filled(table)
        for table in space.joint.used
        if model is None or table not in model.fixed
    ]
    all_states: Any = space.model.states
    if model is None:
        names = [name for block, _ in choice.blocks or () for name in block]
        weights = Joint(all_states, tables, True, budget).weights(names, {}).rows
        total = sum(weights.values())
        rows = {cell: Fraction(weight, total) for cell, weight in sorted(weights.items())}
        instance = Instance(
            {n: all_states[n] for n in names}, (Factor(tuple(names), rows),) if names else ()
        )
    else:
        others = Parameters(model, budget, Random(0)).next_point(inside=True, move=False) or {}
        symbols = {name: values.get(name, others.get(name, Fraction(1))) for name in model.symbols}
        symbols = with_solved(model, symbols, budget)
        states = {
            n: all_states[n] for n, fixed in model.states.items() if all_states[n] and not fixed
        }
        try:
            instance = complete(model, tables, states, symbols, budget)
        except CertificateError:  # a table that the question does not depend on divides by zero
            return Instance({}, ())
    functions = {}
    for name, scope in question.setting.functions.items():
        cells = product(
            *(all_states.get(n) or question.setting.declared.get(n) or "01" for n in scope)
        )
        entries = {cell: values.get((name, cell), Fraction(1)) for cell in cells}
        functions[name] = Factor(scope, {cell: value for cell, value in entries.items() if value})
    return replace(instance, functions=functions or None)


def rounded(instance: Instance) -> Iterator[Instance]:
    """A joint table in smaller numbers, smallest first. Products of entries are seldom small."""
    (table,) = instance.factors
    rows: Any = table.rows
    common = lcm(*(value.denominator for value in rows.values()))
    for total in (total for total in _TOTALS if len(rows) <= total < common):
        counts = {cell: max(1, round(value * total)) for cell, value in rows.items()}
        counts[max(counts, key=counts.__getitem__)] += total - sum(counts.values())
        if min(counts.values()) > 0:
            smaller = {cell: Fraction(count, total) for cell, count in counts.items()}
            yield replace(instance, factors=(Factor(table.scope, smaller),))
