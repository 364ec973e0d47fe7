"""numpy arrays, which are also how pgmpy and pyAgrum hand over their tables."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from indep.api import Distribution
from indep.formats.limits import MAX_SCOPE
from indep.formats.writing import dense, joint, require_numbers, shape_of, warn_of_rounding
from indep.kernel.core.budget import MAX_TABLE
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Factor, Model, States
from indep.models.entries import exact
from indep.models.rows import RowSums
from indep.models.states import StateChoices, read_names, read_states, refuse_repeats
from indep.text.names import listing, quote


def from_numpy(
    array: Any, variables: Iterable[Any] | None, states: StateChoices | None
) -> Distribution:
    shape = getattr(array, "shape", ())
    if variables is None or not shape or isinstance(variables, set | frozenset):
        raise InputError('an array of weights needs a name for each axis: variables=["X", "Y"]')
    names = read_names(variables)
    if len(names) != len(shape):
        raise InputError(f"the array has {len(shape)} axes, but variables= has {len(names)} names")
    refuse_repeats(names, "the variables")
    chosen = read_states(dict(zip(names, shape, strict=True)), names) | read_states(states, names)
    return Distribution(names, dict(_cells(names, chosen, array)), states=chosen)


def _cells(scope: Sequence[str], states: States, array: Any) -> Iterable[tuple[Cell, Any]]:
    """`flat` gives numpy's own scalars, so a float32 prints, and is read, as the user sees it."""
    for name, size in zip(scope, array.shape, strict=True):
        if size != len(states[name]):
            raise InputError(
                f"{quote(name)} has {len(states[name])} states, but its axis has {size}"
            )
    if array.size > MAX_TABLE:
        raise InputError(f"the array has more than the limit of {MAX_TABLE:,} entries")
    values = array.astype(int) if array.dtype == bool else array
    return zip(product(*(states[name] for name in scope)), values.flat, strict=True)


def read_factor(scope: tuple[str, ...], states: States, array: Any, sums: RowSums | None) -> Factor:
    """A table with one axis for each variable of the scope. With `sums` it is conditional."""
    where = f"the table of {quote(scope[-1])}" if sums else f"the factor on {listing(scope)}"
    try:
        entries = {cell: exact(value) for cell, value in _cells(scope, states, array)}
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    if min(entries.values()) < 0:
        raise InputError(f"{where}: an entry is negative")
    if sums:
        for given in product(*(states[name] for name in scope[:-1])):
            cells = [(*given, state) for state in states[scope[-1]]]
            label = "".join(f", {quote(n)}={quote(s)}" for n, s in zip(scope, given, strict=False))
            row = sums.normalise([entries[cell] for cell in cells], where + label)
            entries.update(zip(cells, row, strict=True))
    rows = {cell: value for cell, value in entries.items() if value}
    if not rows:
        raise InputError(f"all weights of {where} are zero")
    return Factor(scope, rows)


def state_names(name: str, labels: Iterable[Any]) -> tuple[str, ...]:
    return read_states({name: list(labels)}, [name])[name]


def is_rounded(value: Fraction) -> bool:
    """Whether it would come back from a float as another number."""
    return exact(float(value)) != value


def to_floats(tables: Sequence[Sequence[Fraction]], library: str) -> list[list[float]]:
    """With one warning for the entries that would not convert back as they are."""
    try:
        floats = {value: float(value) for table in tables for value in table}
    except OverflowError:
        raise InputError(f"an entry is too large for the floats of {library}") from None
    rounded = set(filter(is_rounded, floats))
    warn_of_rounding(sum(value in rounded for table in tables for value in table), library)
    return [[floats[value] for value in table] for table in tables]


def factor_arrays(model: Model, library: str) -> Mapping[Factor, Any]:
    """Each table as floats, with one axis for each variable of its scope."""
    import numpy

    require_numbers(model, library)
    tables = to_floats([dense(model, factor) for factor in model.factors], library)
    return {
        factor: _shaped(numpy.array(table), model, factor.scope)
        for factor, table in zip(model.factors, tables, strict=True)
    }


def to_numpy(numpy: Any, model: Model, fractions: bool) -> Any:
    shape_of(model, model.observed)
    rows: Any = joint(model, "numpy")
    entries = dense(model, Factor(model.observed, rows))
    flat = numpy.array(entries if fractions else to_floats([entries], "numpy")[0])
    return _shaped(flat, model, model.observed)


def _shaped(flat: Any, model: Model, names: tuple[str, ...]) -> Any:
    if len(names) > MAX_SCOPE:
        raise InputError(f"an array would have more than the limit of {MAX_SCOPE} axes")
    return flat.reshape(shape_of(model, names))
