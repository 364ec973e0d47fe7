"""Tell what a sheet holds: a graph, a two-way table or a list of outcomes."""

import re
import warnings
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from indep.formats import graph_tables
from indep.formats.margins import TOTAL
from indep.formats.outcomes import Declared, read_outcomes
from indep.formats.sheets import Sheet, is_numeral, pass_format, run_on
from indep.formats.syntax import excerpt
from indep.formats.weights import AS_LISTED, DOUBTFUL, names_weights, read_weights
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.text.graph_text import Graph
from indep.text.names import quote

_MOST_LEVELS = 20  # more rows than this are observations
_CORNER = re.compile(r"([^\\/]+)[\\/]([^\\/]+)")
_ANSWERS = re.compile(r"yes|no|true|false|male|female|low|high|positive|negative", re.I)
_WRITTEN_INDEX = re.compile(r"row[ ._]?names|unnamed: \d+|\.\.\.\d+|#", re.I)
_COUNTING = re.compile(r"id|index|idx|row[ ._]?(?:id|no|num|number)|no\.|nr\.?", re.I)
_NAME_THEM = "write both variables' names in the corner, as A\\B"


def read_sheet(
    sheet: Sheet,
    decimal_mark: str | None,
    weight: int | None = None,
    declared: Declared | None = None,
) -> Graph | Model:
    """With a `weight` column chosen, the rows are known to be outcomes."""
    as_listed = any(name.lower().endswith(AS_LISTED) for name in sheet.header)
    # A frame's categorical column beside weights is a variable, whatever its name.
    categorical = sheet.header[0] in (declared or ()) and _has_weights(sheet)
    if weight is not None or as_listed or categorical or not sheet.rows:
        return read_outcomes(sheet, decimal_mark, weight, declared)
    while _WRITTEN_INDEX.fullmatch(sheet.header[0]) and _has_labels(sheet):
        sheet = replace(sheet.labelled(), corner="")
    if not _has_weights(sheet):
        if graph_tables.is_adjacency(sheet) and not _names_two_variables(sheet.header[0]):
            return graph_tables.read_adjacency(sheet)
        if graph_tables.is_edge_list(sheet):
            return graph_tables.read_edges(sheet)
        if not _is_numbered(sheet) and _is_two_way(sheet, decimal_mark):
            return read_two_way(sheet, decimal_mark)
        graph_tables.refuse_possible_graph(sheet)
    if _is_numbered(sheet):
        sheet = sheet.labelled()
    return read_outcomes(sheet, decimal_mark, None, declared)


def could_label_rows(name: str) -> bool:
    """Whether a first column of this name may be left out, as the labels of the rows."""
    return bool(_WRITTEN_INDEX.fullmatch(name) or _COUNTING.fullmatch(name))


def _has_weights(sheet: Sheet) -> bool:
    """A column p of fractions counts, though p could as well be a state."""
    if "\\" in sheet.header[0] or graph_tables.is_named_square(sheet):
        return any(map(names_weights, sheet.header)) and not graph_tables.is_adjacency(sheet)
    shares = (i for i, name in enumerate(sheet.header) if name.lower() in ("p", "pr"))
    fractions = any(not cell.isdecimal() for index in shares for cell in sheet.column(index))
    return fractions or any(map(names_weights, sheet.header))


def _names_two_variables(corner: str) -> bool:
    names = _CORNER.fullmatch(corner)
    return names is not None and graph_tables.named_ends(names.groups()) is None


def _has_labels(sheet: Sheet) -> bool:
    return len(sheet.header) > 1 and len(set(sheet.column(0))) == len(sheet.rows)


def _is_numbered(sheet: Sheet) -> bool:
    """Does the first column's heading, with its values, show that it only counts the rows?"""
    variables = [name for name in sheet.header if not names_weights(name)]
    counting = len(variables) > 1 and len(sheet.rows) > 2 and _COUNTING.fullmatch(sheet.header[0])
    return bool(counting) and run_on(sheet.column(0))


def _is_two_way(sheet: Sheet, decimal_mark: str | None) -> bool:
    """Raises if it is shaped like one, and nothing in it says whether it is."""
    if not sheet.labels and len(sheet.rows) == len(sheet.header) > 1:
        _refuse_covariances(replace(sheet, labels=sheet.header), decimal_mark)
    table = sheet if sheet.labels else sheet.labelled()
    labels, header = table.labels or (), table.header
    if header and "\\" in table.corner and _CORNER.fullmatch(table.corner):
        return True  # a cell that is no number is then a fault
    cells = {cell for row in table.rows for cell in row}
    distinct = len(set(labels)) == len(labels)
    if min(len(header), len(labels)) < 2 or not distinct or not all(map(is_numeral, cells)):
        return False
    _refuse_covariances(table, decimal_mark)
    inner = [name for name in header if not TOTAL.fullmatch(name)]
    if (
        _CORNER.fullmatch(table.corner)
        or (table.spanning and table.corner)
        or all(map(is_numeral, inner))
        or all(map(_ANSWERS.fullmatch, inner))
        or (TOTAL.fullmatch(header[-1]) and TOTAL.fullmatch(labels[-1]))
    ):
        return True
    indexed = run_on(labels) and (len(labels) > 3 or not table.corner)
    weighted = DOUBTFUL.fullmatch(header[-1])
    if len(labels) > _MOST_LEVELS or indexed or weighted or cells <= {"0", "1"}:
        return False
    numbered = all(map(is_numeral, labels))
    if numbered and all(len(cell) == 1 for cell in cells):
        return False
    if table.corner:
        cause = f"{quote(header[0])} and {quote(header[1])} could be variables, or states of one"
        raise sheet.ambiguous(cause, "crosstab", "observations", "counts")
    return not numbered  # as R writes a table


def _refuse_covariances(table: Sheet, decimal_mark: str | None) -> None:
    """A square table of counts or of joint probabilities may be symmetric too, and is let pass."""
    if list(table.labels or ()) != list(table.header) or _CORNER.fullmatch(table.corner):
        return
    cells, width = [cell for row in table.rows for cell in row], len(table.header)
    unsigned = Sheet(("count",), [(cell.lstrip("-"),) for cell in cells], [0] * len(cells))
    try:
        sizes = read_weights(unsigned, 0, decimal_mark)
    except InputError:
        return  # reading the table itself names the place
    values = [-size if cell[0] == "-" else size for cell, size in zip(cells, sizes, strict=True)]
    counts = all(value.denominator == 1 for value in values)
    weights = min(values) >= 0 and (counts or _are_wholes([sum(values, Fraction())]))
    mirrored = zip(values, (v for start in range(width) for v in values[start::width]), strict=True)
    if not weights and all(abs(a - b) * 10**9 <= abs(a) for a, b in mirrored):
        way = pass_format("covariance") if table.unit == "line" else "pass gaussian=True"
        cause = f"this looks like a matrix of covariances or correlations.\nIf it is, {way}"
        raise table.ambiguous(cause, "crosstab", "observations")


def read_two_way(sheet: Sheet, decimal_mark: str | None) -> Model:
    table = sheet if sheet.labels else sheet.labelled()
    corner = _CORNER.fullmatch(table.corner)
    down, across = map(str.strip, corner.groups()) if corner else (table.corner, table.spanning)
    if len(set(table.header)) < len(table.header):
        raise InputError("two columns of this two-way table have the same heading")
    rows, places = [], []
    for number, (label, row) in enumerate(zip(table.labels or (), table.rows, strict=True)):
        for state, cell in zip(table.header, row, strict=True):
            if not cell:
                raise table.fault(number, f"{quote(state)} has no value; write 0 for none")
            if not is_numeral(cell):
                raise table.fault(number, f"under {quote(state)}, {excerpt(cell)} is not a number")
        rows += [(label, state, cell) for state, cell in zip(table.header, row, strict=True)]
        places += [table.places[number]] * len(row)
    names = down or "row", across or "column"
    listed = Sheet((*names, "count"), rows, places, table.unit, crossed=True)
    _refuse_conditional(listed, decimal_mark)
    model = read_outcomes(listed, decimal_mark, 2)
    if not (down and across):
        read = f"this was read as a two-way table of {quote(names[0])} by {quote(names[1])}"
        warnings.warn(f"{read}. To name them, {_NAME_THEM}", stacklevel=2)
    return model


def _are_wholes(sums: Collection[Fraction]) -> bool:
    """Whether all are 1, or all 100, but for rounding."""
    return any(all(abs(total - one) * 50 <= one for total in sums) for one in (1, 100))


def _refuse_conditional(listed: Sheet, decimal_mark: str | None) -> None:
    """Shares within each row, or each column, do not say how likely that row or column is."""
    weights = read_weights(listed, 2, decimal_mark)
    if all(weight.denominator == 1 for weight in weights):
        return
    for axis, noun in enumerate(("row", "column")):
        sums: dict[str, Fraction] = {}
        for row, weight in zip(listed.rows, weights, strict=True):
            if not any(map(TOTAL.fullmatch, row[:2])):
                sums[row[axis]] = sums.get(row[axis], 0) + weight
        if len(sums) > 1 and _are_wholes(sums.values()):
            cause = f"each {noun} sums to the whole, so this table is conditional"
            raise InputError(f"{cause}; give counts or joint probabilities")
