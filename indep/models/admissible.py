"""The range of a model's symbols, which must outlast the tables that fixed it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from indep.kernel.core.model import Entry, Model, symbols_in

Row = tuple[Entry, ...]


def with_range(model: Model, symbols: Mapping[str, tuple[str, ...]], rows: Iterable[Row]) -> Model:
    """The model with those of the symbols, and of the rows, that bear on its tables."""
    waiting = {row: [s for entry in row for s in symbols_in(entry)] for row in rows}
    holding: dict[str, list[Row]] = {}
    for row, names in waiting.items():
        for name in names:
            holding.setdefault(name, []).append(row)
    used: dict[str, tuple[str, ...]] = {}
    kept: dict[Row, None] = {}
    pending = [name for factor in model.factors for name in factor.symbols]
    for name in pending:  # a row brings its other symbols, and those bring their rows
        if name not in used:
            used[name] = symbols[name]
            for row in (row for row in holding.get(name, ()) if row not in kept):
                kept[row] = None
                pending += waiting[row]
    return replace(model, symbols=used, admissible=tuple(kept) or None)
