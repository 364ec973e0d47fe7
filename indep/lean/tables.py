"""Tables with numbered states and whole weights, as Lean has them."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from indep.kernel.core.model import Factor
from indep.lean.names import Names, listed
from indep.lean.refusals import NotExportableError

MAX_ROWS = 5_000  # in all the tables of one export

Cell = tuple[int, ...]


class Table(NamedTuple):
    scope: tuple[str, ...]
    rows: Mapping[Cell, int]  # those that are not zero
    denominator: int = 1

    def written(self, names: Names) -> str:
        rows = listed(f"({listed(cell)}, {_numeral(weight)})" for cell, weight in self.rows.items())
        return f"⟨{names.group(self.scope)}, {_numeral(self.denominator)}, {rows}⟩"


def _numeral(number: int) -> str:
    """Python refuses to write a very long number in decimal."""
    return str(number) if number.bit_length() < 1000 else hex(number)


def numbered(factors: Sequence[Factor], states: Callable[[str], Sequence[str]]) -> list[Table]:
    count = sum(len(factor.rows or ()) for factor in factors)
    if count > MAX_ROWS:
        raise NotExportableError(
            f"the tables of its counterexample have {count:,} entries, "
            f"over the limit of {MAX_ROWS:,}"
        )
    tables = []
    for factor in factors:
        numbers = [{state: n for n, state in enumerate(states(name))} for name in factor.scope]
        weights, denominator = factor.integers
        rows = {tuple(map(dict.__getitem__, numbers, cell)): weights[cell] for cell in weights}
        tables.append(Table(factor.scope, rows, denominator))
    return tables
