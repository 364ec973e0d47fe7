"""A conditional table as users give it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Entry, Factor, Model, is_bare
from indep.kernel.polynomials.entries import WORK_ON_ENTRIES, is_zero
from indep.models.entries import by_cell, named_cell, read_entry
from indep.models.rows import RowSums
from indep.models.states import as_encoded_in
from indep.models.symbols import Symbols, cells, to_sympy
from indep.render.figures import counted
from indep.text.names import printable, quote, unknown_name
from indep.text.printing.printer import write_events


def read_table(data: Model, name: str, table: Any, symbols: Symbols, sums: RowSums) -> Factor:
    parents, where = data.parents[name], f"the table of {quote(name)}"
    cells(data, (*parents, name))  # refuses a table that is too large, or has no fixed states
    states = data.states[name] or ()
    given = _rows_by_cell(data, parents, table, where)
    entries: dict[Cell, Entry] = {}
    for cell in cells(data, parents):
        label = write_events(zip(parents, cell, strict=True))
        if cell not in given:
            raise InputError(f"{where} has no row for {label}")
        place = f"{where}, row {label}" if parents else where
        row = read_row(in_order(given[cell], states, place), symbols, sums, place)
        entries.update(((*cell, s), entry) for s, entry in zip(states, row, strict=True) if entry)
    return Factor((*parents, name), entries)


def read_row(values: Iterable[Any], symbols: Symbols, sums: RowSums, where: str) -> list[Entry]:
    row = [read_entry(value, symbols, where) for value in values]
    numbers = [entry for entry in row if isinstance(entry, Fraction)]
    if len(numbers) == len(row):
        return list(sums.normalise(numbers, where))
    _check_symbolic_sum(row, symbols, where)
    return row


def _rows_by_cell(data: Model, parents: tuple[str, ...], table: Any, where: str) -> dict[Cell, Any]:
    if hasattr(table, "variables") and hasattr(table, "items"):  # a Table
        if set(table.variables[:-1]) != set(parents):
            raise InputError(f"{where} has other parents than the Table given for it")
        places = [table.variables.index(parent) for parent in parents]
        rows: dict[Cell, Any] = {}
        for cell, value in table.items():
            rows.setdefault(tuple(cell[place] for place in places), {})[cell[-1]] = value
        return rows
    if not parents and not (isinstance(table, Mapping) and list(table) == [""]):
        return {(): table}
    if not isinstance(table, Mapping):
        key = write_events((parent, (data.states[parent] or "?")[0]) for parent in parents)
        raise InputError(f"{where} needs its rows keyed by name, as in {{'{key}': [...], ...}}")
    return by_cell(table, named_cell, parents, data, where, "rows")


def in_order(row: Any, states: tuple[str, ...], where: str) -> list[Any]:
    if isinstance(row, Mapping):
        by_state = {as_encoded_in(states, str(state)): value for state, value in row.items()}
        for state in by_state:
            if state not in states:
                raise unknown_name("state", state, states, f" in {where}")
        row = [by_state[state] for state in states if state in by_state]
    if isinstance(row, str | set | frozenset) or not isinstance(row, Iterable):
        raise InputError(f"{where}: a row is a list with one entry for each state")
    values = list(row)
    if len(values) != len(states):
        raise InputError(
            f"{where}: the row has length {len(values)}, for {counted(len(states), 'state')}"
        )
    return values


def _check_symbolic_sum(row: list[Entry], symbols: Symbols, where: str) -> None:
    if not is_bare(row) and not is_zero(("+", Fraction(-1), *row), Budget(work=WORK_ON_ENTRIES)):
        total, fix = to_sympy(("+", *row), symbols), "write its last entry as 1 minus the others"
        misses = (total - 1).as_coefficients_dict().values()
        if all(abs(miss) < 1e-9 for miss in misses):
            fix = "floats are rounded as sympy adds them, so use sympy.Rational in expressions"
        raise InputError(f"{where}: the row sums to {printable(str(total))}, not 1; {fix}")
