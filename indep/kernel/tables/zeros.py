"""Which outcomes the zeros of some tables leave possible, whatever their other entries are."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Cell, Factor
from indep.kernel.tables.joint import Joint


def possible_cells(
    states: Mapping[str, Any], tables: Sequence[Factor], names: Sequence[str], budget: Budget
) -> Collection[Cell]:
    """The states of `names` that extend to an outcome at which none of the fixed tables is zero."""
    supports = [
        Factor(table.scope, dict.fromkeys(table.rows or (), Fraction(1))) for table in tables
    ]
    return Joint(states, supports, False, budget).weights(names, {}).rows.keys()


def observed_positive(
    states: Mapping[str, Any], tables: Sequence[Factor], hidden: Collection[str], budget: Budget
) -> bool:
    """Whether the zeros of these tables leave each observed outcome possible."""
    with_zeros = [table for table in tables if not table.is_full(states)]
    if any(set(table.scope).isdisjoint(hidden) for table in with_zeros):
        return False
    observed = sorted({name for table in with_zeros for name in table.scope if name not in hidden})
    possible = possible_cells(states, with_zeros, observed, budget)
    return len(possible) == prod(len(states[name]) for name in observed)
