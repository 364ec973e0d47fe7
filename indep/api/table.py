"""A table of sympy values, as users see one."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from indep.kernel.core.budget import check_size
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Factor, Model
from indep.models.entries import read_cell
from indep.models.foreign_numbers import as_fraction
from indep.models.symbols import cells, spell_out, to_sympy
from indep.render.blocks import Block, Grid, Text, Typeset, as_text
from indep.render.display import Displayed
from indep.render.figures import approximate, number_style
from indep.render.grids import grid

_MOST_TABLES = 8
_MOST_ROWS = 16
_MOST_COLUMNS = 12


class Table(Mapping[Cell, Any], Displayed):
    """A value for each tuple of states of `variables`; also indexed by text, as "S=0, W=1".

    In a conditional table the child comes last, and the parents alone index its row.
    """

    def __init__(
        self,
        variables: tuple[str, ...],
        values: Mapping[Cell, Any],
        conditional: bool = False,
        states: Mapping[str, Any] | None = None,
    ) -> None:
        """`states` is for a table that leaves out cells, whose values are then zero."""
        self._states = states and [states[name] for name in variables]
        self.variables = variables
        self._values = dict(values)
        self._conditional = conditional

    def __getitem__(self, key: Any) -> Any:
        scopes = [self.variables, self.variables[:-1]] if self._conditional else [self.variables]
        for scope in scopes:
            try:
                cell = read_cell(key, scope, "the table")
            except InputError:
                continue
            if cell in self._values:
                return self._values[cell]
            if row := [value for whole, value in self._values.items() if whole[:-1] == cell]:
                return row
        raise KeyError(key)

    def __iter__(self) -> Iterator[Cell]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """With an axis for each variable. The values stay exact unless `dtype` says otherwise."""
        import numpy
        import sympy

        columns = zip(*self._values, strict=True)
        axes = self._states or [tuple(dict.fromkeys(column)) for column in columns]
        check_size(prod(map(len, axes)))
        values = [self._values.get(cell, sympy.Integer(0)) for cell in product(*axes)]
        return numpy.array(values, dtype=dtype or object).reshape(*map(len, axes))

    def _blocks(self) -> list[Block]:
        return [self._grid("value", most=200)]

    def _grid(self, label: str, most: int) -> Grid:
        values, conditional = self._values, self._conditional
        return grid(
            self.variables,
            values,
            conditional=conditional,
            label=label,
            most=most,
            show=_typeset,
        )

    def __repr__(self) -> str:
        table = grid(self.variables, self._values, conditional=self._conditional, show=_readable)
        return as_text([table])


def _readable(value: Any) -> str:
    """A long fraction is led by its decimal."""
    from indep.models.rationals import value_text

    if getattr(value, "is_Rational", False) and value.q >= 10**6:
        return f"~{approximate(as_fraction(value))}, exactly {value_text(value)}"
    return value_text(value)


def _typeset(value: Any) -> Typeset:
    import sympy

    from indep.models.rationals import value_latex, value_text
    from indep.models.typesetting import name_latex

    value = sympy.Integer(0) if isinstance(value, Fraction) and not value else value
    cell = Typeset(value_text(value))
    # Left to itself, sympy would copy a symbol's name into the LaTeX as it is.
    names = {symbol: name_latex(symbol.name) for symbol in value.free_symbols}
    cell.latex = value_latex(value, symbol_names=names, fold_short_frac=value.is_Rational)
    return cell


def fixed_tables(model: Model) -> list[Block]:
    """The first few of the tables that have numbers or the user's symbols, if they are small."""
    grids = [_fixed(model, f) for f in model.fixed[:_MOST_TABLES] if _small(model, f)]
    if not grids:
        return []
    count = len(model.fixed)
    some = "" if len(grids) == count else f" ({len(grids)} of {count:,})"
    return [Text(f"Its given tables{some}:"), *grids]


def _small(model: Model, factor: Factor) -> bool:
    *others, last = (len(model.states[name] or ()) for name in factor.scope)
    if not model.directed:
        return prod(others) * last <= _MOST_ROWS
    return prod(others) <= _MOST_ROWS and last <= _MOST_COLUMNS


def _fixed(model: Model, factor: Factor) -> Grid:
    if not factor.numeric:
        return table_of(model, factor)._grid("weight", _MOST_ROWS)
    rows: Any = factor.rows or {}
    values = {cell: rows.get(cell, Fraction(0)) for cell in cells(model, factor.scope)}
    show = number_style(rows)
    return grid(factor.scope, values, conditional=model.directed, label="weight", show=show)


def table_of(model: Model, factor: Factor) -> Table:
    spelled, symbols = spell_out(model, factor)
    rows, known = spelled.rows or {}, symbols or model.symbols
    every = rows if model.kind == "table" else cells(model, factor.scope)
    values = {cell: to_sympy(rows.get(cell, Fraction(0)), known) for cell in every}
    return Table(factor.scope, values, model.directed)
