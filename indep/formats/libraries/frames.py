"""pandas frames and series."""

from fractions import Fraction
from typing import Any

from indep.formats.delimited import listed_outcomes
from indep.formats.layouts import read_sheet
from indep.formats.libraries.arrays import is_rounded, state_names, to_floats
from indep.formats.sheets import Sheet
from indep.formats.storage import AnyModel, as_model
from indep.formats.weights import AS_LISTED
from indep.formats.writing import cannot_hold, joint_table
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.kernel.core.numbers import write_number
from indep.models import remainder
from indep.text.names import unknown_name


def from_pandas(source: Any, weight: Any) -> AnyModel:
    import pandas

    crossed = isinstance(source, pandas.DataFrame) and _is_crosstab(source)
    if crossed:
        source = source.stack(list(range(source.columns.nlevels)), future_stack=True)
    if isinstance(source, pandas.Series):
        if None in source.index.names:
            raise InputError("a Series of weights needs a named index, as value_counts() gives")
        weight = source.name if str(source.name).endswith(AS_LISTED) else ""
        source = source.rename(weight)
    elif not isinstance(source, pandas.DataFrame):
        raise InputError(f"expected a DataFrame or a Series, not {type(source).__name__}")
    named = [name for name in source.index.names if name is not None]
    frame = source.reset_index(named, allow_duplicates=True) if named else source
    header = [str(name) for name in frame.columns]
    if not header:
        raise InputError("the frame has no columns")
    if weight is not None and str(weight) not in header:
        raise unknown_name("column", str(weight), header)
    columns = [frame.iloc[:, index] for index in range(len(header))]
    declared = {
        name: state_names(name, column.cat.categories.array)
        for name, column in zip(header, columns, strict=True)
        if isinstance(column.dtype, pandas.CategoricalDtype)
    }
    rows = list(zip(*map(_texts, columns), strict=True))
    index = None if weight is None else header.index(str(weight))
    labels = None if named or not frame.index.is_unique else [*map(str, frame.index)]
    if frame.index.dtype.kind in "iuM" and sorted(labels or ()) != sorted(header):
        labels = None  # what is left of the row numbers after sorting or filtering
    sheet = Sheet(header, rows, frame.index, "row", labels, crossed=crossed)
    return as_model(read_sheet(sheet, ".", index, declared))


def _is_crosstab(frame: Any) -> bool:
    return None not in frame.columns.names and None not in frame.index.names


def _texts(column: Any) -> list[str]:
    """Missing values become empty cells, which are refused."""
    if hasattr(column, "cat"):
        labels = [*map(str, column.cat.categories.array), ""]
        return [labels[code] for code in column.cat.codes]
    cells = zip(column.array, column.isna(), strict=True)
    return ["" if missing else _text(value) for value, missing in cells]


def _text(value: object) -> str:
    return write_number(value) if isinstance(value, Fraction) else str(value)


def to_pandas(pandas: Any, model: Model, fractions: bool) -> Any:
    """A categorical column for each variable, which keeps its states in order."""
    if "probability" in model.observed:
        raise cannot_hold("a frame", "probability")
    table = joint_table(model, "pandas")
    probabilities: Any = table.factors[0].rows
    cells = listed_outcomes(model, probabilities)
    columns = {
        name: pandas.Categorical(column, categories=model.states[name])
        for name, column in zip(model.observed, zip(*cells, strict=True), strict=True)
    }
    values = [probabilities.get(cell, Fraction(0)) for cell in cells]
    columns["probability"] = values if fractions else to_floats([values], "pandas")[0]
    frame = pandas.DataFrame(columns)
    if not fractions and (note := remainder.of_tables(table, is_rounded)):
        frame.attrs[remainder.KEY] = str(note)
    return frame
