"""The symbols of a model's tables, and the entries that users name in text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Probability
from indep.kernel.core.model import Cell, Entry, Factor, Model
from indep.kernel.core.wellformed import check_node
from indep.models.symbols import Symbols, cells, spell_out, to_symbol, to_sympy
from indep.text.elaborate.declarations import Declarations
from indep.text.names import listing, printable, quote
from indep.text.printing.printer import write_events
from indep.text.reading import read_question, with_hints

_POTENTIAL = re.compile(r"\s*(?:\\?phi|φ|ϕ)(?=\s*\()")


class Place(NamedTuple):
    """An entry of a table; or with `is_row`, all entries at these states of the parents."""

    factor: Factor
    cell: Cell
    is_row: bool


def all_symbols(model: Model) -> tuple[Any, ...]:
    """In the order of the tables. Of `exp(J)`, the symbol is J."""
    named: Symbols = {}
    for factor in model.factors:
        named |= spell_out(model, factor)[1]
        named |= {name: model.symbols[name] for name in factor.symbols}
    return tuple(plain_symbol(*symbol) for symbol in (named | dict(model.symbols)).items())


def plain_symbol(name: str, assumptions: tuple[str, ...]) -> Any:
    atom = to_symbol(name, assumptions)
    return atom.exp if "exp" in assumptions else atom


def with_spelled(model: Model, factors: Iterable[Factor]) -> Model:
    """The same distributions, with a named symbol in each entry of these tables that is free."""
    spelled = {factor: spell_out(model, factor) for factor in factors if factor.rows is None}
    if not spelled:
        return model
    symbols = dict(model.symbols)
    for _, new in spelled.values():
        symbols |= new
    tables = (spelled[factor][0] if factor in spelled else factor for factor in model.factors)
    return replace(model, factors=tuple(tables), symbols=symbols)


def tables_holding(model: Model, names: Iterable[str]) -> list[Factor]:
    """The free tables that have a symbol of one of these names."""
    wanted = {name for name in names if name not in model.symbols}

    def holds(factor: Factor) -> bool:
        start = (
            f"P({quote(factor.scope[-1])}=" if model.directed else f"phi({quote(factor.scope[0])}="
        )
        has_states = all(model.states[name] for name in factor.scope)
        if not has_states or not any(name.startswith(start) for name in wanted):
            return False
        return not wanted.isdisjoint(spell_out(model, factor)[1])

    return [factor for factor in model.factors if wanted and factor.rows is None and holds(factor)]


def require_known(model: Model, symbols: Mapping[str, tuple[str, ...]]) -> None:
    """Each is the very symbol that the model has. To sympy, a name alone does not make it so."""
    for name, assumptions in symbols.items():
        label = printable(name)
        if name in model.symbols:
            if to_symbol(name, assumptions) != to_symbol(name, model.symbols[name]):
                raise InputError(
                    f"the model's {label} has other assumptions than this {label}, so to sympy "
                    "they are two symbols; take it from .symbols or .symbol(...)"
                )
        elif f"exp({name})" in model.symbols:
            raise InputError(f"the model has {label} only inside exp(); write exp({label})")
        else:
            raise InputError(f"{label} is no symbol of this model; see .symbols")


def solved_form(entry: Entry, model: Model) -> Entry:
    """In a row of bare symbols such as [p, q], q is 1 - p."""
    return with_values(entry, model.solved) if model.solved else entry


def with_values(entry: Any, values: Mapping[str, Entry]) -> Any:
    """The entry with all these symbols replaced at once."""
    if not isinstance(entry, tuple):
        return entry
    if entry[0] == "symbol":
        return values.get(entry[1], entry)
    return entry[0], *(with_values(part, values) for part in entry[1:])


def read_place(model: Model, text: object) -> Place:
    """From text such as "P(S=1 | C=0)", "P(S | C=0)" or "phi(A=0, B=1)"."""
    if not isinstance(text, str):
        raise InputError(f"an entry is text such as 'P(S=1 | C=0)', not {type(text).__name__}")
    potential, shown = _POTENTIAL.match(text), printable(text.strip())
    if bool(potential) != (model.kind == "markov"):
        example = "phi(A=0, B=1)" if model.kind == "markov" else "P(A=0 | B=1)"
        raise InputError(f"{shown} is no entry of this model's tables; write one as {example}")
    asked = "P".rjust(potential.end()) + text[potential.end() :] if potential else text
    _, (node,), reading = read_question([], [("", asked)], Declarations(model), True)
    if not isinstance(node, Probability):
        raise InputError(f"{shown} is not one entry of a table; use prob() for its value")
    states: dict[str, Any] = dict(node.events + node.given)
    with with_hints(reading.setting):
        check_node(node, reading.setting)
    if len(states) < len(node.events + node.given):
        raise InputError(f"{shown} names a variable twice")
    factor = _table_named(model, node, shown)
    if factor.rows is None:
        cells(model, factor.scope)  # refuses a table that is too large, or has no fixed states
    is_row = model.directed and states[factor.scope[-1]] is None
    stated = factor.scope[:-1] if is_row else factor.scope
    if unstated := [name for name in stated if not isinstance(states[name], str)]:
        example = write_events([(unstated[0], (model.states[unstated[0]] or "?")[0])])
        raise InputError(f"{shown} needs a state for {listing(unstated)}, as in {example}")
    return Place(factor, tuple(states[name] for name in stated), is_row)


def _table_named(model: Model, node: Probability, shown: str) -> Factor:
    heads, given = ([name for name, _ in events] for events in (node.events, node.given))
    if model.directed:
        table = model.tables[heads[0]]
        if len(heads) == 1 and set(given) == set(table.scope[:-1]):
            return table
        parents = f" | {listing(table.scope[:-1])}" if table.scope[:-1] else ""
        cause = f"the table of {quote(heads[0])} is P({quote(heads[0])}{parents})"
    else:
        tables = [factor for factor in model.factors if set(factor.scope) == set(heads)]
        if len(tables) == 1 and not given:
            return tables[0]
        cause = "name a state of each variable of one table, with no condition"
    raise InputError(f"{shown} is no entry of a table: {cause}. Use prob() for other probabilities")


def entry_at(model: Model, text: object) -> Any:
    """In sympy. An entry of a joint table is its probability, and not its weight."""
    factor, cell, is_row = read_place(model, text)
    if is_row:
        raise InputError(f"that is a row; give {quote(factor.scope[-1])} a state, or use cpt()")
    spelled, symbols = spell_out(model, factor)
    rows = spelled.rows or {}
    entry = rows.get(cell, Fraction(0))
    if model.kind == "table":
        entry = ("*", entry, ("^", ("+", *rows.values()), -1))
    return to_sympy(solved_form(entry, model), symbols or model.symbols)


def with_free_tables(model: Model) -> Model:
    factors = tuple(Factor(factor.scope) for factor in model.factors)
    return replace(model, factors=factors, symbols={}, admissible=None)
