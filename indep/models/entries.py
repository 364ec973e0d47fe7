"""Table entries as users give them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Entry, Factor, Model, symbols_in, value_of
from indep.kernel.core.numbers import read_number
from indep.kernel.polynomials.entries import WORK_ON_ENTRIES, check_formula, is_zero
from indep.models.admissible import with_range
from indep.models.foreign_numbers import as_fraction
from indep.models.states import as_encoded_in
from indep.models.symbols import Symbols, from_sympy, spell_out
from indep.render.figures import approximate
from indep.text.names import in_quotes, listing, printable, quote, unknown_name
from indep.text.reading import parse_events


def exact(value: Any) -> Fraction:
    """A number as a fraction. A float is read as the decimal that it prints as."""
    if isinstance(value, Rational):
        return as_fraction(value)
    if isinstance(value, str | Real | Decimal):
        return read_number(str(value))
    raise InputError(f"an entry is a number or a sympy expression, not {type(value).__name__}")


def read_entry(value: Any, symbols: Symbols, where: str) -> Entry:
    """A number or a sympy expression, which must not be plainly negative."""
    try:
        symbolic = hasattr(value, "free_symbols") and hasattr(value, "is_negative")
        entry = (
            simplified(from_sympy(value, symbols), Budget(work=WORK_ON_ENTRIES))
            if symbolic
            else exact(value)
        )
    except InputError as error:
        fix = ", or make symbols with sympy.symbols" if "is not a number" in str(error) else ""
        raise InputError(f"{where}: {error}{fix}") from None
    if isinstance(entry, Fraction):
        if entry < 0:
            raise InputError(f"{where}: the entry {approximate(entry)} is negative")
    elif value.is_negative:
        raise InputError(f"{where}: the entry {printable(str(value))} is negative")
    return entry


def simplified(entry: Entry, budget: Budget) -> Entry:
    """A formula with no symbol, or that is zero whatever its symbols are, is a number."""
    check_formula(entry, budget)
    if is_zero(entry, budget):
        return Fraction(0)
    return entry if list(symbols_in(entry)) else value_of(entry, {}, Budget())


def read_cell(key: Any, scope: Sequence[str], where: str) -> Cell:
    """States in the order of `scope`, from text such as "A=0, B=1" or from a tuple of states."""
    if (
        isinstance(key, str)
        and "=" in key
        and key.lstrip().startswith((*map(quote, scope), *map(in_quotes, scope)))
    ):
        return named_cell(key, scope, where)
    cell = tuple(map(str, key)) if isinstance(key, tuple) else (str(key),)
    if len(cell) != len(scope):
        raise InputError(
            f"{where}: the key {key!r} needs one state for each of {listing(scope, 8)}"
        )
    return cell


def named_cell(key: Any, scope: Sequence[str], where: str) -> Cell:
    example = ", ".join(f"{quote(name)}=..." for name in scope)
    if not isinstance(key, str):
        raise InputError(f"{where}: the key {key!r} does not name its variables; write '{example}'")
    try:
        events = parse_events(key) if key.strip() else ()
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    cell = {as_encoded_in(scope, name): state for name, state in events if state is not None}
    if len(cell) != len(events) or cell.keys() != set(scope):
        raise InputError(f"{where}: the key {key!r} should have the form '{example}'")
    return tuple(cell[name] for name in scope)


def check_cell(cell: Cell, scope: Sequence[str], states: Any, where: str) -> None:
    for name, state in zip(scope, cell, strict=True):
        if state not in states[name]:
            raise unknown_name("state", state, states[name], f" of {quote(name)} in {where}")


def by_cell(
    table: Mapping[Any, Any],
    read: Callable[[Any, Sequence[str], str], Cell],
    scope: Sequence[str],
    model: Model,
    where: str,
    values: str,
) -> dict[Cell, Any]:
    """The `values` of a table, under keys that are each a different cell of the model."""
    cells = {}
    for key, value in table.items():
        cell = read(key, scope, where)
        check_cell(cell, scope, model.states, where)
        if cell in cells:
            raise InputError(f"{where} has two {values} for {key!r}")
        cells[cell] = value
    return cells


def with_tables(model: Model, factors: Sequence[Factor], symbols: Symbols) -> Model:
    """The model with new factors.

    A new entry may use a symbol of a table that is still free. That ties the two together, so
    the free table is spelled out.
    """
    symbols, factors = dict(symbols), list(factors)
    borrowed = [name for name in symbols if name.startswith(("P(", "phi("))]
    for index, factor in enumerate(factors if borrowed else ()):
        prefixes = (f"P({quote(factor.scope[-1])}=", f"phi({quote(factor.scope[0])}=")
        if factor.rows is None and any(name.startswith(prefixes) for name in borrowed):
            spelled, table_symbols = spell_out(model, factor)
            if not table_symbols.keys().isdisjoint(borrowed):
                factors[index] = spelled
                symbols = table_symbols | symbols
    changed = replace(model, factors=tuple(factors))
    return with_range(changed, {**model.symbols, **symbols}, model.admissible or ())
