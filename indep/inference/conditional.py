"""A conditional table, read off a joint distribution."""

from fractions import Fraction
from itertools import product

from indep.kernel.core.model import Cell, Entry, Factor
from indep.kernel.tables.joint import Joint


def conditional_table(joint: Joint, scope: tuple[str, ...]) -> Factor:
    """Of the last variable given the others. Where they are impossible it takes its first state."""
    *parents, child = scope
    rows: dict[Cell, Entry] = {}
    for row in product(*(joint.states[name] for name in parents)):
        cells = [(*row, state) for state in joint.states[child]]
        weights = {
            cell: joint.probability(dict(zip(scope, cell, strict=True)), {}) for cell in cells
        }
        total = sum(weights.values())
        if total:
            rows |= {cell: weight / total for cell, weight in weights.items() if weight}
        else:
            rows[cells[0]] = Fraction(1)
    return Factor(scope, rows)
