"""Tables laid out as a textbook would."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from indep.kernel.core.model import Cell
from indep.render.blocks import Grid
from indep.text.printing.notation import Math, applied, math
from indep.text.printing.printer import events_of


def grid(
    scope: tuple[str, ...],
    values: Mapping[Cell, Any],
    *,
    conditional: bool,
    label: str = "value",
    most: int = 200,
    show: Callable[[Any], str | Math] = str,
) -> Grid:
    """A conditional table has a column for each state of its child; any other, one of values."""
    if conditional:
        *parents, child = scope
        states = list(dict.fromkeys(cell[-1] for cell in values))
        first_row = {cell[-1] for cell in values if cell[:-1] == next(iter(values))[:-1]}
        if len(first_row) < len(states) and all(map(str.isdecimal, states)):
            states.sort(key=lambda state: (len(state), state))  # zeros have hidden their order
        header: list[str | Math] = [
            *parents,
            *(applied("P", events_of([(child, s)])) for s in states),
        ]
        keys = list(dict.fromkeys(cell[:-1] for cell in values))
        rows: list[list[str | Math]] = [
            [*k, *(show(values.get((*k, s), Fraction(0))) for s in states)] for k in keys[:most]
        ]
    else:
        header, keys = [*scope, label], list(values)
        rows = [[*cell, show(values[cell])] for cell in keys[:most]]
    if len(keys) > most:
        rows.append([*[math("...")] * (len(header) - 1), f"({len(keys) - most:,} more rows)"])
    return Grid(header, rows)
