"""Joint tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from indep.api.base import BaseModel
from indep.api.statement import Statement, as_statement
from indep.api.table import Table
from indep.explain.overview import summary
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Entry, Factor, Model
from indep.kernel.graphs.separation import elementary
from indep.kernel.tables.elimination import picker
from indep.models.admissible import with_range
from indep.models.entries import check_cell, read_cell, read_entry
from indep.models.states import StateChoices, read_names, read_states, refuse_repeats
from indep.models.symbols import Symbols, to_sympy
from indep.render.blocks import Block
from indep.render.display import Displayed
from indep.render.figures import counted
from indep.search.oracle import Oracle
from indep.text.names import listing, quote
from indep.text.reading import parse_events


class Distribution(BaseModel, Displayed):
    """A joint table: weights for the outcomes, in any proportion. An unlisted outcome has none.

    A weight is a number or a sympy expression. The states are those in the keys unless `states`
    lists them.

    >>> Distribution(["X", "Y"], {(0, 0): 8, (0, 1): 32, (1, 0): 12, (1, 1): 48}).prob("P(X=1)")
    3/5
    """

    def __init__(
        self,
        variables: Iterable[Any],
        weights: Mapping[Any, Any],
        *,
        states: StateChoices | None = None,
    ) -> None:
        names = read_names(variables)
        listed = isinstance(variables, str) and "," in variables
        if not names or listed or isinstance(variables, set | frozenset):
            raise InputError('the variables are a list such as ["X", "Y"]')
        refuse_repeats(names, "the variables")
        if not isinstance(weights, Mapping):
            raise InputError("the weights are a dict such as {(0, 0): 1, (1, 1): 3}")
        symbols: Symbols = {}
        rows: dict[Cell, Entry] = {}
        for key, value in weights.items():
            cell = read_cell(key, names, "the weights")
            if cell in rows:
                raise InputError(f"the outcome {key!r} is listed twice")
            rows[cell] = read_entry(value, symbols, f"the weight of {key!r}")
        if not any(rows.values()):
            raise InputError("all weights are zero; some outcome must be possible")
        seen = {
            n: _states_in(column) for n, column in zip(names, zip(*rows, strict=True), strict=True)
        }
        chosen = read_states(states, names)
        for name in chosen:
            for state in seen[name]:
                check_cell((state,), (name,), chosen, "the weights")
        table = Factor(names, {cell: entry for cell, entry in rows.items() if entry})
        used = {name: symbols[name] for name in table.symbols}
        self._hold(Model("table", seen | chosen, (table,), symbols=used))

    def __repr__(self) -> str:
        outcomes = counted(len(self._rows), "outcome")
        return f"<Distribution: {outcomes} of {listing(self.variables, 12)}>"

    def _blocks(self) -> list[Block]:
        return [*summary(self._data, None), self.table()._grid("probability", most=32)]

    @property
    def _rows(self) -> Mapping[Cell, Entry]:
        return self._data.factors[0].rows or {}

    def table(self) -> Table:
        """The probability of each outcome that has a weight."""
        rows, symbols = self._rows, self._data.symbols
        total = _add(list(rows.values()))
        values = {cell: to_sympy(_divide(entry, total), symbols) for cell, entry in rows.items()}
        return Table(self._data.factors[0].scope, values, states=self._data.states)

    def marginal(self, *variables: Any) -> Distribution:
        """The distribution of some of the variables."""
        names = read_names(variables[0] if len(variables) == 1 else variables, self._data.states)
        refuse_repeats(names, "the variables")
        return self._collapse(names, self._rows)

    def condition(self, evidence: str | Mapping[Any, Any]) -> Distribution:
        """The distribution of the other variables, given states such as "Z=1, W=0"."""
        if isinstance(evidence, Mapping):
            events = [(str(name), str(state)) for name, state in evidence.items()]
        else:
            events = [(name, state) for name, state in parse_events(evidence) if state is not None]
            if len(events) < len(parse_events(evidence)):
                raise InputError('each condition needs a state, as in "Z=1"')
        names = read_names([name for name, _ in events], self._data.states)
        refuse_repeats(names, "the conditions")
        wanted = tuple(state for _, state in events)
        check_cell(wanted, names, self._data.states, "the condition")
        pick = picker(self._data.factors[0].scope, names)
        rows = {cell: entry for cell, entry in self._rows.items() if pick(cell) == wanted}
        if not rows:
            raise InputError(
                f"the condition on {', '.join(map(quote, names))} has probability zero"
            )
        return self._collapse(tuple(n for n in self.variables if n not in names), rows)

    def _collapse(self, names: tuple[str, ...], rows: Mapping[Cell, Entry]) -> Distribution:
        if not names:
            raise InputError("no variable would be left")
        data = self._data
        pick = picker(data.factors[0].scope, names)
        groups: dict[Cell, list[Entry]] = {}
        for cell, entry in rows.items():
            groups.setdefault(pick(cell), []).append(entry)
        table = Factor(names, {cell: _add(entries) for cell, entries in groups.items()})
        states = {name: data.states[name] for name in names}
        # A weight that is summed or left out still must not be negative.
        remaining = set((table.rows or {}).values())
        gone = [(entry,) for entry in self._rows.values() if entry not in remaining]
        collapsed = Model("table", states, (table,))
        return self._wrap(with_range(collapsed, data.symbols, [*(data.admissible or ()), *gone]))

    def independencies(self, *, timeout: float | None = None) -> Iterator[Statement]:
        """Each statement about two single variables that holds. They determine all the others."""
        budget = Budget(timeout)
        oracle = Oracle(self._graph, budget)
        return map(as_statement, filter(oracle.holds, elementary(self.variables, budget)))


def _add(entries: list[Entry]) -> Entry:
    numbers = [entry for entry in entries if isinstance(entry, Fraction)]
    if len(numbers) == len(entries):
        return sum(numbers, Fraction(0))
    return ("+", *entries) if len(entries) > 1 else entries[0]


def _divide(entry: Entry, total: Entry) -> Entry:
    if isinstance(entry, Fraction) and isinstance(total, Fraction):
        return entry / total
    return ("*", entry, ("^", total, -1))


def _states_in(column: Iterable[str]) -> tuple[str, ...]:
    """States in the order first met, unless they are all whole numbers."""
    states = tuple(dict.fromkeys(column))
    return (
        tuple(sorted(states, key=lambda s: (len(s), s)))
        if all(map(str.isdecimal, states))
        else states
    )
