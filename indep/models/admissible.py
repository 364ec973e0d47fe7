"""The range of a model's symbols, which must outlast the tables that fixed it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from indep.kernel.core.model import Entry, Factor, Model, is_bare, symbols_in

Row = tuple[Entry, ...]


def with_range(model: Model, symbols: Mapping[str, tuple[str, ...]], rows: Iterable[Row]) -> Model:
    """The model with those of the symbols, and of the rows, that bear on its tables."""
    used, kept = _bearing_on(model.factors, symbols, rows)
    return replace(model, symbols=used, admissible=kept)


def _bearing_on(
    factors: Iterable[Factor], symbols: Mapping[str, tuple[str, ...]], rows: Iterable[Row]
) -> tuple[dict[str, tuple[str, ...]], tuple[Row, ...] | None]:
    waiting = {row: [s for entry in row for s in symbols_in(entry)] for row in rows}
    holding: dict[str, list[Row]] = {}
    for row, names in waiting.items():
        for name in names:
            holding.setdefault(name, []).append(row)
    used: dict[str, tuple[str, ...]] = {}
    kept: dict[Row, None] = {}
    pending = [name for factor in factors for name in factor.symbols]
    for name in pending:  # a row brings its other symbols, and those bring their rows
        if name not in used:
            used[name] = symbols[name]
            for row in (row for row in holding.get(name, ()) if row not in kept):
                kept[row] = None
                pending += waiting[row]
    return used, tuple(kept) or None


def keeping_range(
    model: Model, factors: Sequence[Factor], symbols: Mapping[str, tuple[str, ...]], rows: list[Row]
) -> Model:
    """The model with these tables, whose symbols also stay within these rows."""
    tied = [factor for factor in factors if factor.symbols]
    said = {(entry,) for factor in tied for entry in (factor.rows or {}).values()}
    if model.directed:
        said.update(tuple(row) for factor in tied for row in factor.by_parents().values())
    bounds: list[Row] = []
    for row in rows:
        parts = [tuple(filter(None, row))] if is_bare(row) else [(entry,) for entry in row]
        bounds += (part for part in parts if part not in said and isinstance(part[0], tuple))
    used, kept = _bearing_on(factors, symbols, bounds)
    return replace(model, factors=tuple(factors), symbols=used, admissible=kept)
