"""What a format or a library has no place for, kept in one line that other programs pass over.

The line may name states and hidden variables, say that the graph is a MAG, and give the fractions
behind rounded numbers. People and programs edit what stands above it, so each part is put back
only where it still fits.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from indep.kernel.core.errors import CertificateError, InputError
from indep.kernel.core.model import OPTIONAL, Cell, Factor, Model, States
from indep.kernel.core.schema import read, write
from indep.kernel.core.settings import Ancestral
from indep.models.states import BINARY

KEY = "indep"

# By the states of all its variables but the last, the rows of one table.
Rows = Mapping[Cell, tuple[Fraction, ...]]

_LINE = re.compile(rf'^[ \t]*+(?://|#)?[ \t]*+{KEY}="(\{{.*)$', re.M)
_ROUNDING_ERROR = Fraction(1, 10**14)  # relative; a little more than a double's
_QUOTES = {'\\"': "\\u0022", "'": "\\u0027", '"': "'"}
_ZERO = Fraction(0)


@dataclass(frozen=True)
class Remainder:
    states: States | None = field(default=None, metadata=OPTIONAL)
    hidden: frozenset[str] | None = field(default=None, metadata=OPTIONAL)
    mag: bool | None = field(default=None, metadata=OPTIONAL)
    # For each scope, the rows that were rounded.
    exact: tuple[tuple[tuple[str, ...], Rows], ...] | None = field(default=None, metadata=OPTIONAL)
    # In order, the variables and states that the format only numbers.
    names: States | None = field(default=None, metadata=OPTIONAL)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __str__(self) -> str:
        """JSON with apostrophes for its quotation marks, so that it can stand inside a string."""
        return re.sub(r"""\\.|["']""", lambda m: _QUOTES.get(m[0], m[0]), json.dumps(write(self)))

    def line(self) -> str:
        return f'{KEY}="{self}"'


def of_graph(model: Model) -> Remainder:
    """For what holds nodes, edges and marks on hidden nodes, and so implies the usual states."""
    states = {
        name: states
        for name, states in model.states.items()
        if states is not None and states != _usual_states(model, name)
    }
    return Remainder(states=states or None, mag=isinstance(model, Ancestral) or None)


def of_tables(model: Model, is_rounded: Callable[[Fraction], bool]) -> Remainder:
    """For what holds states and tables of numbers."""
    exact = []
    for factor in model.fixed:
        entries: Any = factor.rows
        last = model.states[factor.scope[-1]] or ()
        rounded = dict.fromkeys(cell[:-1] for cell, value in entries.items() if is_rounded(value))
        if rounded and model.kind == "table":  # it may be divided by its sum, which moves them all
            rounded = dict.fromkeys(cell[:-1] for cell in entries)
        rows = {row: tuple(entries.get((*row, state), _ZERO) for state in last) for row in rounded}
        if rows:
            exact.append((factor.scope, rows))
    return Remainder(
        hidden=model.hidden or None,
        mag=isinstance(model, Ancestral) or None,
        exact=tuple(exact) or None,
    )


def _usual_states(model: Model, name: str) -> tuple[str, ...] | None:
    return None if name in model.hidden else BINARY


def parse(text: object) -> Remainder:
    try:
        remainder: Remainder = read(Remainder, json.loads(str(text).replace("'", '"')))
    except (ValueError, RecursionError, CertificateError):
        raise InputError(
            f'the note {KEY}="..." that was saved with this model is damaged; '
            "save the model again, or delete the note"
        ) from None
    return remainder


def split_off(text: str) -> tuple[str, Remainder]:
    """A file's text with the line left blank, and what the line says."""
    line = _LINE.search(text) if f'{KEY}="' in text else None
    if line is None:
        return text, Remainder()
    return text[: line.start()] + text[line.end() :], parse(line[1].rstrip().removesuffix('"'))


def restore(model: Model, remainder: Remainder) -> Model:
    """The model as it was saved, from the one that the format or the library gave."""
    hidden = model.hidden | (model.states.keys() & (remainder.hidden or ()))
    states = dict(model.states)
    for name, saved in (remainder.states or {}).items():
        is_free = all(factor.rows is None for factor in model.factors_of.get(name, ()))
        if name in states and is_free:
            given = states[name]
            if given == _usual_states(model, name) or len(given or ()) == len(saved):
                states[name] = saved
    rounded = defaultdict(list)
    for scope, rows in remainder.exact or ():
        rounded[tuple(sorted(scope))].append((scope, rows))
    factors = []
    for factor in model.factors:
        for scope, rows in rounded[tuple(sorted(factor.scope))] if factor.numeric else ():
            factor = _unrounded(factor, scope, rows, states[scope[-1]] or ())
        factors.append(factor)
    model = replace(model, states=states, factors=tuple(factors), hidden=frozenset(hidden))
    if remainder.mag and model.directed:
        model = Ancestral(model.kind, model.states, model.factors, model.hidden, model.symbols)
    return _named(model, remainder.names) if remainder.names else model


def _unrounded(factor: Factor, scope: tuple[str, ...], rows: Rows, last: tuple[str, ...]) -> Factor:
    """A row whose numbers were changed since stays as it is now."""
    entries: dict[Cell, Any] = dict(factor.rows or {})
    places = [scope.index(name) for name in factor.scope]
    for given, values in rows.items():
        if (len(given), len(values)) != (len(scope) - 1, len(last)):
            continue
        cells = (tuple((*given, state)[place] for place in places) for state in last)
        row = dict(zip(cells, values, strict=True))
        if all(abs(entries.get(c, 0) - v) <= v * _ROUNDING_ERROR for c, v in row.items()):
            entries.update((cell, value) for cell, value in row.items() if value)
    return Factor(factor.scope, entries)


def _named(numbered: Model, names: States) -> Model:
    sizes = [len(states or ()) for states in numbered.states.values()]
    if sizes != list(map(len, names.values())):
        raise InputError(
            f'the note {KEY}="..." names other variables than the file has; delete the note'
        )
    return renamed(numbered, dict(zip(numbered.states, names, strict=True)), names)


def renamed(model: Model, names: Mapping[str, str], states: States) -> Model:
    """`states` has the new states, in the order of the old ones, under the new names."""
    labels = {
        old: dict(zip(model.states[old] or (), states[new], strict=True))
        for old, new in names.items()
    }

    def table(factor: Factor) -> Factor:
        rows = factor.rows and {
            tuple(labels[name][state] for name, state in zip(factor.scope, cell, strict=True)): v
            for cell, v in factor.rows.items()
        }
        return Factor(tuple(names[name] for name in factor.scope), rows)

    hidden = frozenset(names[name] for name in model.hidden)
    return replace(model, states=states, factors=tuple(map(table, model.factors)), hidden=hidden)
