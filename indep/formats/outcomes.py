"""From rows of outcomes, in a CSV file or a data frame, to a joint table."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from indep.formats.declared import commonest
from indep.formats.margins import TOTAL, Totals, possible_margin, without_margins
from indep.formats.sheets import Sheet, is_numeral, plain_spelling
from indep.formats.weights import (
    AS_LISTED,
    PROBABILITY,
    names_shares,
    names_weights,
    read_weights,
    weight_column,
)
from indep.kernel.core.budget import MAX_TABLE
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Entry, Factor, Model
from indep.kernel.core.wellformed import MAX_STATES
from indep.models.rows import TOLERANCE, RowSums
from indep.text.names import quote

Declared = Mapping[str, tuple[str, ...]]

MISSING = re.compile(r"#?n/?a|nan|null|\?|#[\w/]+[!?]", re.I)
_SHARE = re.compile(
    r"%|pct|perc|per ?cent(?:age)?|prop|share|frac(?:tion)?|rel\w*[ ._]freq\w*", re.I
)


def read_outcomes(
    sheet: Sheet,
    decimal_mark: str | None,
    weight: int | None = None,
    declared: Declared | None = None,
) -> Model:
    """`decimal_mark` is what the source makes likely, and `weight` a column the user chose."""
    _check_cells(sheet)
    if weight is None and _starts_with_state_counts(sheet):
        cause = f"{sheet.unit} {sheet.places[0]} could be an observation, or give the number of"
        cause += " states of each variable.\nIf it counts the states, remove it"
        raise sheet.ambiguous(cause, "observations")
    if weight is None:
        weight = weight_column(sheet)
    if weight is None:
        _refuse_total_row(sheet)
        return read_observations(sheet, declared)
    heading = sheet.header[weight]
    names, totals = _weighted(sheet, weight, decimal_mark)
    if heading.lower().endswith(AS_LISTED):
        return _table(names, _checked_shares(totals, heading), declared, as_listed=True)
    if sheet.crossed:
        totals = without_margins(totals)
    elif not (names_shares(heading) and abs(sum(totals.values(), Fraction()) - 1) <= TOLERANCE):
        _refuse_restatements(sheet, weight, totals)  # shares that sum to 1 leave no room for any
    return _table(names, _checked_shares(totals, heading), declared)


def read_observations(sheet: Sheet, declared: Declared | None = None) -> Model:
    """Every column is a variable, and every row counts once."""
    _check_cells(sheet)
    totals = {cell: Fraction(count) for cell, count in Counter(sheet.rows).items()}
    return _table(tuple(sheet.header), totals, declared)


def read_counts(sheet: Sheet, decimal_mark: str | None) -> Model:
    """The column that is named for weights holds them, or else the last. Nothing is a margin."""
    _check_cells(sheet)
    named = weight_column(sheet) if any(map(names_weights, sheet.header)) else None
    weight = len(sheet.header) - 1 if named is None else named
    names, totals = _weighted(sheet, weight, decimal_mark)
    return _table(names, _checked_shares(totals, sheet.header[weight]), None, as_listed=True)


def _check_cells(sheet: Sheet) -> None:
    if len(set(sheet.header)) < len(sheet.header):
        raise InputError(f"two columns are named {quote(commonest(sheet.header))}")
    if not sheet.rows:
        raise InputError("there is a header but no outcome under it")
    for number, row in enumerate(sheet.rows):
        if "" in row:
            cause = f"{quote(sheet.header[row.index('')])} has no value; fill it, or remove the row"
            raise sheet.fault(number, cause)


def _weighted(sheet: Sheet, weight: int, decimal_mark: str | None) -> tuple[Cell, Totals]:
    heading = sheet.header[weight]
    names = tuple(name for index, name in enumerate(sheet.header) if index != weight)
    if not names:
        raise InputError("there are weights but no column of states")
    # Read as weights, P(B | A) would make A uniform. A condition with no column does no harm.
    given = re.findall(r"[^\s,()]+", heading.partition("|")[2].casefold())
    if PROBABILITY.fullmatch(heading) and any(name.casefold() in given for name in names):
        raise InputError(
            f"the column {quote(heading)} is a conditional table, and a joint one is needed; "
            "multiply it by the probability of its condition"
        )
    totals: Totals = {}
    weights = read_weights(sheet, weight, decimal_mark)
    for cell, value in zip(sheet.outcomes(weight), weights, strict=True):
        totals[cell] = totals[cell] + value if cell in totals else value
    return names, totals


def _starts_with_state_counts(sheet: Sheet) -> bool:
    """benchpress and others write such a row under the header."""
    if not all(cell.isdecimal() and len(cell) < 7 for cell in sheet.rows[0]):
        return False
    for index, count in enumerate(sheet.rows[0]):
        states = set(sheet.column(index)[1:])
        below = all(s.isdecimal() and len(s) < 7 and int(s) < int(count) for s in states)
        if count in states or int(count) < 2 or not (below or len(states) == int(count)):
            return False
    return len(set(sheet.column(0))) < len(sheet.rows) and not any(map(names_weights, sheet.header))


def _refuse_total_row(sheet: Sheet) -> None:
    label, *rest = sheet.rows[-1]
    lone = len(sheet.rows) > 2 and TOTAL.fullmatch(label) and sheet.column(0).count(label) == 1
    if lone and rest and all(map(is_numeral, rest)):
        cause = (
            f"{sheet.unit} {sheet.places[-1]}: this row looks like a total.\nIf it is, remove it"
        )
        raise sheet.ambiguous(cause, "observations")


def _refuse_restatements(sheet: Sheet, weight: int, totals: Totals) -> None:
    """Weights often come with their totals, or their percentages."""
    if margin := possible_margin(totals):
        cause = f"{quote(margin)} could be a state, or a total of the others"
        raise sheet.ambiguous(f"{cause}.\nIf it is a total, remove its rows", "counts")
    for index, name in enumerate(sheet.header):
        values = set(sheet.column(index)) if index != weight and _SHARE.fullmatch(name) else set()
        if values - {"0", "1"} and all(map(is_numeral, values)):
            cause = f"the column {quote(name)} could be a variable, or restate the weights"
            raise sheet.ambiguous(f"{cause}.\nIf it restates them, remove it", "counts")


def _checked_shares(totals: Totals, name: str) -> Totals:
    """A sum short of 1 is how a missing row shows."""
    if not names_shares(name) or all(value.denominator == 1 for value in totals.values()):
        return totals
    sums = RowSums()
    try:
        values = sums.normalise(list(totals.values()), f"the column {quote(name)}")
    except InputError as error:
        cause = str(error).replace(": the row sums", " sums")
        raise InputError(f'{cause}; for weights in any proportion, name it "count"') from None
    sums.warn()
    return dict(zip(totals, values, strict=True))


def _table(
    names: Cell, totals: Totals, declared: Declared | None, as_listed: bool = False
) -> Model:
    if len(totals) > MAX_TABLE:
        raise InputError(f"there are more than the limit of {MAX_TABLE:,} distinct outcomes")
    rows: dict[Cell, Entry] = {cell: value for cell, value in totals.items() if value}
    if not rows:
        raise InputError("all weights are zero; some outcome must be possible")
    states = {
        name: (declared or {}).get(name) or _states(name, column, as_listed)
        for name, column in zip(names, zip(*totals, strict=True), strict=True)
    }
    return Model("table", states, (Factor(names, rows),))


def _states(name: str, column: Sequence[str], as_listed: bool) -> tuple[str, ...]:
    states = tuple(dict.fromkeys(column))
    if len(states) > MAX_STATES:
        raise InputError(f"{quote(name)} has more than the limit of {MAX_STATES:,} states")
    if as_listed:
        return states
    if doubt := next(_doubts(states), None):
        warnings.warn(f"in the column {quote(name)}, {doubt}", stacklevel=2)
    return _in_order(states)


def _in_order(states: tuple[str, ...]) -> tuple[str, ...]:
    if all(map(str.isdecimal, states)):
        return tuple(sorted(states, key=lambda state: (len(state), state)))
    return states


def leaves_no_doubt(name: str, states: tuple[str, ...]) -> bool:
    """Whether a column is read as it stands, and in silence, under a plain heading of weights."""
    marked = _SHARE.fullmatch(name) or any(map(TOTAL.fullmatch, states))
    return not (marked or any(_doubts(states))) and _in_order(states) == states


def _doubts(states: Sequence[str]) -> Iterator[str]:
    """States are text, exactly as written. These are the signs that one was not meant so."""
    words = [state for state in states if not is_numeral(state)]
    spellings: dict[object, str] = {}
    for state in states:
        plain = plain_spelling(state)
        key: object = plain
        with suppress(ValueError):
            key = float(plain.replace(",", ".")) if is_numeral(plain) and len(plain) < 16 else key
        if spellings.setdefault(key, state) != state:
            yield f"{quote(state)} was read as a state, apart from {quote(spellings[key])}"
        elif MISSING.fullmatch(state):
            yield f"{quote(state)} was read as a state, not as a missing value"
        elif words == [state] and len(states) > 2:
            yield f"{quote(state)} was read as a state, though all the others are numbers"
