"""Tables that a file gives as a rule: deterministic nodes and noisy gates, expanded exactly."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import prod

from indep.formats.declared import DeclaredNetwork, DeclaredTable, ListedRow
from indep.formats.syntax import at_line
from indep.kernel.core.numbers import write_number
from indep.text.names import quote, unknown_name

Row = Sequence[Fraction]


def deterministic_rows(
    network: DeclaredNetwork, table: DeclaredTable, results: Sequence[str], line: int
) -> Iterator[ListedRow]:
    """`results` has the child's state for each row. The last parent changes fastest."""
    states, cells = network.states[table.child], list(network.cells(table.parents))
    if len(results) != len(cells):
        mismatch = f"has {len(results):,} results, not {len(cells):,}"
        raise at_line(line, f"the function of {quote(table.child)} {mismatch}")
    for cell, result in zip(cells, results, strict=True):
        if result not in states:
            raise at_line(line, unknown_name("state", result, states, f" of {quote(table.child)}"))
        yield cell, tuple("1" if state == result else "0" for state in states), line


def noisy_max_rows(
    network: DeclaredNetwork,
    table: DeclaredTable,
    causes: Sequence[tuple[str, Mapping[str, Row]]],
    leak: Row,
    line: int,
) -> Iterator[ListedRow]:
    """Each cause, and the leak, draws a state by its row. The child takes the earliest drawn."""

    def tails(row: Row) -> Row:
        return [*accumulate(reversed(row), initial=Fraction(0))][::-1]

    effects = [
        (table.parents.index(parent), {state: tails(row) for state, row in rows.items()})
        for parent, rows in causes
    ]
    for cell in network.cells(table.parents):
        drawn = [tails(leak), *(by_state[cell[place]] for place, by_state in effects)]
        none_earlier = (prod(column, start=Fraction(1)) for column in zip(*drawn, strict=True))
        yield cell, tuple(write_number(a - b) for a, b in pairwise(none_earlier)), line
