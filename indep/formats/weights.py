"""A sheet's column of weights: which one it is, and the numbers in it."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import prod

from indep.formats.limits import Numbers
from indep.formats.sheets import Sheet, is_numeral
from indep.formats.syntax import excerpt
from indep.kernel.core.errors import InputError
from indep.text.names import quote

AS_LISTED = " (as listed)"  # after a heading: nothing in the table is other than it seems
PROBABILITY = re.compile(
    r"(?:joint[ _])?prob(?:s|ability|abilities)?(?: \(as listed\))?|proportion|pr? ?\(.*\)", re.I
)
_COUNT = re.compile(r"(?:counts?|freq|frequency|frequencies)(?: \(as listed\))?", re.I)
# These may as well name a variable.
DOUBTFUL = re.compile(r"pr?|n|weights?", re.I)
# These are never taken for weights, but numbers under them are not taken for states unasked.
_TALLY = re.compile(r"cases|cnt|tally|occurrences|anzahl", re.I)
# Nor under these, if no outcome repeats.
_COUNT_LIKE = re.compile(
    rf"{_TALLY.pattern}|total|num(?:ber)?|observed|wt|(?:n|num|no)[ _.]+\w.*"
    r"|number of .*|.*[ _.](?:counts?|freq|frequency|prob|probability|weight)",
    re.I,
)
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+") for mark in ".,"}
_SPACED = re.compile(r"[1-9]\d{0,2}(?:[\s'’]\d{3})+(?:[.,]\d+)?")
_SMALL_GRID = 64


def names_weights(name: str) -> bool:
    return bool(PROBABILITY.fullmatch(name) or _COUNT.fullmatch(name))


def names_shares(name: str) -> bool:
    return bool(PROBABILITY.fullmatch(name)) or name.lower() in ("p", "pr")


def weight_column(sheet: Sheet) -> int | None:
    """Weights taken for a variable, or the reverse, would change verdicts: never guess."""
    named = [
        index
        for index, name in enumerate(sheet.header)
        if (names_weights(name) or DOUBTFUL.fullmatch(name))
        and any(map(is_numeral, sheet.column(index)))
    ]
    sure = [index for index in named if names_weights(sheet.header[index])]
    if len(sure or named) > 1:
        first, second = (quote(sheet.header[index]) for index in (sure or named)[:2])
        cause = f"both {first} and {second} could be the weights"
        if sure:
            raise InputError(f"{cause}; remove or rename one")
        raise sheet.ambiguous(f'{cause}; name the one that is "count"', "observations")
    if sure:
        return sure[0]
    if named and _lists_once(sheet, named[0]) and not _holds_bits(set(sheet.column(named[0]))):
        return named[0]
    suspect = named[0] if named else _unnamed_weights(sheet)
    if suspect is None:
        return None
    cause = f"the column {quote(sheet.header[suspect])} could be weights or a variable"
    if suspect == len(sheet.header) - 1:
        raise sheet.ambiguous(cause, "counts", "observations")
    raise sheet.ambiguous(f'{cause}.\nIf it holds weights, name it "count"', "observations")


def _unnamed_weights(sheet: Sheet) -> int | None:
    """A table read as observations would be uniform, and most independences would hold in it."""
    values = [set(sheet.column(index)) for index in range(len(sheet.header))]
    grid, rows, last = prod(map(len, values)), len(sheet.rows), len(values) - 1
    if last == 0:
        return None
    for index in range(last, -1, -1):
        column = values[index]
        if not all(map(is_numeral, column)):
            continue
        others = grid // len(column)  # how many outcomes the other columns could have
        placed = index == last or (others <= 2 * rows and len(column) > 1)
        if all(cell.isdecimal() and len(cell) < 9 and int(cell) <= rows for cell in column):
            # Small numbers are states in a truth table, where a column of like name has them too,
            # or where there are so many outcomes that observations would not repeat either.
            shared = _holds_bits(column) or any(
                other != index and column <= values[other] and _alike(name, sheet.header[index])
                for other, name in enumerate(sheet.header)
            )
            placed &= not shared and others <= max(rows**2, _SMALL_GRID)
        if _TALLY.fullmatch(sheet.header[index]) and not _holds_bits(column):
            return index
        if (placed or _COUNT_LIKE.fullmatch(sheet.header[index])) and _lists_once(sheet, index):
            return index
    return None


def _alike(first: str, second: str) -> bool:
    """As X and Y are, or die1 and die2."""
    first, second = (name.rstrip("0123456789_ ") for name in (first, second))
    return first == second or (
        len(first) == len(second) == 1 and first.isupper() == second.isupper()
    )


def _lists_once(sheet: Sheet, index: int) -> bool:
    return len(set(sheet.outcomes(index))) == len(sheet.rows)


def _holds_bits(values: set[str]) -> bool:
    return values <= {"0", "1"}


def read_weights(sheet: Sheet, index: int, likely_mark: str | None) -> Sequence[Fraction]:
    name, cells = sheet.header[index], sheet.column(index)
    mark = _decimal_mark(sheet, cells, likely_mark, names_shares(name))
    numbers = Numbers()
    read = cache(lambda cell: _number(cell, mark, numbers))
    values = []
    for number, cell in enumerate(cells):
        try:
            values.append(read(cell))
        except InputError as error:
            raise sheet.fault(number, f"in the column {quote(name)}, {error}") from None
    return values


def _decimal_mark(sheet: Sheet, cells: list[str], likely: str | None, shares: bool) -> str:
    """The column's own evidence first: 0,5 and 1.234,5 show a comma, and 1,234 shows nothing."""
    doubtful = None
    for number, cell in enumerate(cells):
        marks = [sign for sign in cell if sign in ".,"]
        if len(marks) > 1 and len(set(marks)) == 1:
            return "." if marks[0] == "," else ","
        if marks and not _GROUPED[marks[-1]].fullmatch(cell):
            return marks[-1]
        if marks and doubtful is None:
            doubtful = number, marks[0]
    if doubtful is None:
        return "."
    number, mark = doubtful
    if shares or mark == likely:
        return mark
    cause = f"the mark in {excerpt(cells[number])} could set off decimals or thousands"
    raise sheet.fault(number, f"{cause}; write thousands with no mark, or add a decimal place")


def _number(cell: str, mark: str, numbers: Numbers) -> Fraction:
    text = cell.removesuffix("%").strip()
    if _SPACED.fullmatch(text):
        text = re.sub(r"[\s'’]", "", text)
    other = "," if mark == "." else "."
    whole, point, decimals = text.partition(mark)
    if _GROUPED[other].fullmatch(whole):
        whole = whole.replace(other, "")
    if other in whole + decimals and is_numeral(cell):
        raise InputError(f"{excerpt(cell)} has another decimal mark than the rest of the column")
    value = numbers[f"{whole}.{decimals}" if point else whole]
    return value / 100 if cell.endswith("%") else value
