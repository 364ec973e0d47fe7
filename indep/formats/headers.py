"""From the rows of a delimited file to a sheet: which row is the header, and what is above it."""

from collections import Counter
from itertools import pairwise

from indep.formats.outcomes import MISSING
from indep.formats.sheets import Sheet, is_numeral, pass_format, run_on
from indep.formats.syntax import at_line
from indep.formats.weights import names_weights
from indep.kernel.core.model import Cell

Record = tuple[int, Cell]  # the line, and the cells

_MOST_TITLES = 10
_MANY_ROWS = 8


def to_sheet(records: list[Record], delimiter: str, layout_named: bool) -> Sheet:
    """A user who has named the layout has vouched for a header that is in doubt."""
    filled = Counter(_filled(cells) for _, cells in records[1:] or records)
    width = max(filled, key=lambda count: (filled[count], count))
    records, start = _find_header(records, width, layout_named)
    line, header = records[start]
    body = [
        (number, cells)
        for number, cells in records[start + 1 :]
        if len(cells) >= width or not cells[0].startswith("# ")
    ]
    if len(header) == width - 1 and _lacks_corner(header, [c for _, c in body], delimiter):
        header = ("", *header)
    for number, cells in body:
        if len(cells) > len(header):
            cause = f"this row has {len(cells)} cells, but the header on line {line} has"
            fix = "name each column, remove any title, and quote any cell that holds the separator"
            raise at_line(number, f"{cause} {len(header)}; {fix}")
        if cells == header and not all(map(is_numeral, header)):
            cause = "this row repeats the header; remove it"
            raise at_line(number, f"{cause}, or if line {line} is data, put names above it")
    rows = [cells + ("",) * (len(header) - len(cells)) for _, cells in body]
    kept = [index for index, name in enumerate(header) if name]
    for index in set(range(len(header))).difference(kept):
        values = {row[index] for row in rows}
        if values - {""} and not (index < kept[0] and len(values) == len(rows)):
            raise at_line(line, f"column {index + 1} has no name")
    first = next((index for index in range(kept[0]) if rows and rows[0][index]), None)
    labels = None if first is None else [row[first] for row in rows]
    above = records[start - 1][1] if start else ()
    spans = len(above) > kept[0] + (labels is None) and _filled(above) == 1
    if len(kept) < len(header):
        rows = [tuple(row[index] for index in kept) for row in rows]
    names, lines = [header[index] for index in kept], [number for number, _ in body]
    sheet = Sheet(names, rows, lines, labels=labels, spanning=above[-1] if spans else "")
    if not layout_named and rows and labels is None and _header_is_like_data(sheet):
        cause = "this row looks like data; the first row must name the columns"
        raise at_line(line, f"{cause}. If it does, {pass_format('observations')}")
    return sheet


def _find_header(records: list[Record], width: int, layout_named: bool) -> tuple[list[Record], int]:
    """The records, with a header of two rows joined into one, and the header's position."""
    start = _weights_position(records, width)
    if start is None:
        records = _with_stacked_names(records)
        start = _matrix_position(records)
    if start is None:
        start = _header_position(records, width, layout_named)
    return records, start


def _filled(cells: Cell) -> int:
    return len(cells) - cells.count("")


def _header_is_like_data(sheet: Sheet) -> bool:
    """Each heading is a number, or stands in its own column too. A two-way table's corner won't."""
    return all(is_numeral(name) or name in sheet.column(i) for i, name in enumerate(sheet.header))


def _weights_position(records: list[Record], width: int) -> int | None:
    """The row that heads a column of numbers with a name for weights."""
    for position, ((_, cells), (_, below)) in enumerate(pairwise(records[:_MOST_TITLES])):
        named = (i - len(cells) for i, name in enumerate(cells) if names_weights(name))
        wide = _filled(cells) >= width - 1 > 0 and len(below) >= len(cells) > 1
        if wide and any(is_numeral(below[from_end]) for from_end in named):
            return position
        if position and len(cells) >= width and _filled(cells) > 1 and is_numeral(cells[-1]):
            break  # the data have begun
    return None


def _header_position(records: list[Record], width: int, layout_named: bool) -> int:
    """The first row that is wide enough, unless it is a title that holds the separator."""
    wide = (
        position
        for position, (_, cells) in enumerate(records)
        if _filled(cells) >= min(width, max(width - 1, 2))
        or (len(cells) == width == 2 and not cells[0])
    )
    first = next(wide, 0)
    line, top = records[first]
    for position, (number, cells) in enumerate(records[first + 1 : -1][:_MOST_TITLES], first + 1):
        if len(cells) < width or cells[0].startswith("# "):
            continue
        if any(is_numeral(cell) or MISSING.fullmatch(cell) for cell in cells):
            break
        below = [row for _, row in records[position + 1 :]]
        if any(a == b for row in below for a, b in zip(cells, row, strict=False)):
            break
        set_apart = number - records[position - 1][0] > records[position + 1][0] - number
        if top[0].startswith("# ") or (set_apart and top[0]):
            return position
        if not top[0] or _lacks_corner(top, [cells, *below], ","):
            break
        # Prose above rows that cannot be told apart by their first cells heads no row names.
        is_prose = " " in "".join(top) and len({row[0] for row in below}) < len(below)
        if len(top) < width and (is_prose or _stands_out(below)):
            return position
        if (
            not layout_named
            and _stands_out(below)
            and (len(below) >= _MANY_ROWS or all(is_numeral(row[-1]) for row in below))
        ):
            cause = f"this row could be data, or the header under a title on line {line}"
            ways = f"If it is data, {pass_format('observations')}"
            raise at_line(number, f"{cause}.\nIf it is the header, remove the title.\n{ways}.")
        break
    return first


def _stands_out(below: list[Cell]) -> bool:
    """Whether a row of new words would be odd as data: above numbers, or above many repeats."""
    columns = list(zip(*(row for row in below if not row[0].startswith("# ")), strict=False))
    if any(all(map(is_numeral, column)) for column in columns[1:]):
        return True
    return len(below) >= _MANY_ROWS and all(2 * len(set(c)) <= len(c) for c in columns)


def _lacks_corner(header: Cell, rows: list[Cell], delimiter: str) -> bool:
    """R writes no heading over its row names. An unquoted decimal comma also adds a cell."""
    if any(len(row) != len(header) + 1 for row in rows):
        return False
    labels = [row[0] for row in rows]
    if all(map(str.isdecimal, labels)) or sorted(labels) == sorted(header):
        return True
    if len(labels) > 2 and run_on(labels):
        return True
    return delimiter != "," and all(is_numeral(cell) for row in rows for cell in row[1:])


def _with_stacked_names(records: list[Record]) -> list[Record]:
    """pandas prints the name of a crosstab's rows alone on a line, under that of its columns."""
    for position, ((line, top), (_, alone)) in enumerate(pairwise(records[:_MOST_TITLES])):
        if len(alone) != 1 or len(top) < 3 or alone[0].startswith("#"):
            continue
        below = records[position + 2 :]
        counts = all(len(row) == len(top) and all(map(is_numeral, row[1:])) for _, row in below)
        if counts and len(below) > 1 and not (is_numeral(top[0]) or is_numeral(alone[0])):
            return [(line, (f"{alone[0]}\\{top[0]}", *top[1:])), *below]
    return records


def _matrix_position(records: list[Record]) -> int | None:
    """The row that lists the names of the rows below it. A matrix may leave its zeros blank."""
    for position, (_, cells) in enumerate(records[:_MOST_TITLES]):
        names = set(cells[1:])
        if is_numeral(cells[0]) or not 1 < len(names) == len(records) - position - 1:
            continue
        below = [row for _, row in records[position + 1 :]]
        numbers = all(is_numeral(cell) for row in below for cell in row[1:] if cell)
        if numbers and names == {row[0] for row in below}:
            return position
    return None
