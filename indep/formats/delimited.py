"""CSV files of outcomes, as programs and spreadsheets write them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import lcm, prod

from indep.formats.graph_tables import bare_matrix, read_adjacency, read_edges
from indep.formats.headers import Record, to_sheet
from indep.formats.layouts import could_label_rows, read_sheet, read_two_way
from indep.formats.outcomes import leaves_no_doubt, read_counts, read_observations, read_outcomes
from indep.formats.sheets import Sheet
from indep.formats.syntax import at_line
from indep.formats.weights import AS_LISTED, names_weights
from indep.formats.writing import cannot_hold, exact_decimal, joint, repeating_part
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Model
from indep.kernel.core.numbers import write_number
from indep.text.graph_text import Graph

_DELIMITERS = "\t;,|"  # a tie goes to the one least likely to stand inside a cell
_SAMPLE = 1000
_LARGEST_FULL_GRID = 10_000
_HINT = re.compile(r'(\n*)"?sep=([^\w\s"]|\t)"?[,;\t]*$', re.I | re.M)
# A spreadsheet would run such a cell as a formula. An apostrophe before it makes it text.
_FORMULA = re.compile(r"'*(?![-+]\d+(?:\.\d+)?$)[-+=@]")


def read_any_csv(text: str, symbolic: bool) -> Graph | Model:
    records, delimiter = split_records(text)
    if matrix := bare_matrix(records, layout_named=False):
        return read_adjacency(matrix)
    return read_sheet(to_sheet(records, delimiter, layout_named=False), _decimal_mark(delimiter))


def read_csv(text: str, symbolic: bool) -> Model:
    """For text that is known to list outcomes, and so can be no graph or two-way table."""
    return read_outcomes(*_sheet(text, layout_named=False))


def read_observations_csv(text: str, symbolic: bool) -> Model:
    return read_observations(_sheet(text)[0])


def read_counts_csv(text: str, symbolic: bool) -> Model:
    return read_counts(*_sheet(text))


def read_crosstab_csv(text: str, symbolic: bool) -> Model:
    return read_two_way(*_sheet(text))


def read_adjacency_csv(text: str, symbolic: bool) -> Graph | Model:
    records, delimiter = split_records(text)
    matrix = bare_matrix(records, layout_named=True)
    return read_adjacency(matrix or to_sheet(records, delimiter, layout_named=True))


def read_edges_csv(text: str, symbolic: bool) -> Graph | Model:
    return read_edges(_sheet(text)[0])


def _sheet(text: str, layout_named: bool = True) -> tuple[Sheet, str | None]:
    records, delimiter = split_records(text)
    return to_sheet(records, delimiter, layout_named), _decimal_mark(delimiter)


def _decimal_mark(delimiter: str) -> str | None:
    return "." if delimiter == "," else None


def split_records(text: str, delimiter: str | None = None) -> tuple[list[Record], str]:
    if hint := _HINT.match(text):
        delimiter, text = hint[2], hint[1] + text[hint.end() :]
    elif delimiter is None:
        delimiter = find_delimiter(text)
    records = list(_records(text, delimiter))
    if not records:
        raise InputError("the file has no rows")
    return records, delimiter


def _records(text: str, delimiter: str) -> Iterator[Record]:
    """The rows that hold anything, without the empty cells at their ends."""
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    known: dict[str, str] = {}
    line = 1
    try:
        for row in reader:
            cells = [known.get(c) or known.setdefault(c, _unguard(c.strip())) for c in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (len(cells) == 1 and cells[0].startswith("```")):  # as pasted
                yield line, tuple(cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise at_line(line, f"malformed CSV: {error}; check its quotation marks") from None


def find_delimiter(text: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def agreement(delimiter: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(InputError):
            widths.update(len(cells) for _, cells in islice(_records(text, delimiter), _SAMPLE))
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_DELIMITERS, key=agreement)
    if agreement(best) > 1:
        return best
    return " " if agreement(" ") > max(1, min(text.strip().count("\n"), _SAMPLE) // 2) else ","


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guard(name: str) -> str:
    if not name or name != name.strip() or not name.replace("\n", "").isprintable():
        raise cannot_hold("CSV", name)
    return "'" + name if _FORMULA.match(name) else name


def write_csv(model: Model) -> str:
    """The joint table: decimals where they all end, and otherwise whole counts. Never rounded."""
    probabilities = joint(model, "CSV")
    if reserved := list(filter(names_weights, model.observed)):
        raise cannot_hold("CSV", reserved[0])
    decimal = all(repeating_part(value) == 1 for value in probabilities.values())
    scale = 1 if decimal else lcm(*{value.denominator for value in probabilities.values()})
    spelled = {state: _guard(state) for n in model.observed for state in model.states[n] or ()}
    heading = "probability" if decimal else "count"
    plainly = all(leaves_no_doubt(name, model.states[name] or ()) for name in model.observed)
    if not plainly or any(map(could_label_rows, model.observed)):
        heading += AS_LISTED
    header = [*map(_guard, model.observed), heading]
    # Quoting everything keeps a name that holds another separator from looking like one.
    plain = all(re.fullmatch(r"[\w.() -]+", text) for text in [*header, *spelled.values()])
    out = io.StringIO()
    writer = csv.writer(
        out, lineterminator="\n", quoting=csv.QUOTE_MINIMAL if plain else csv.QUOTE_ALL
    )
    writer.writerow(header)
    for cell in listed_outcomes(model, probabilities):
        value = probabilities.get(cell, Fraction(0))
        number = exact_decimal(value) if decimal else write_number(value * scale)
        writer.writerow([*(spelled[state] for state in cell), number])
    # Without a byte order mark, Excel takes UTF-8 for the local code page.
    return out.getvalue() if out.getvalue().isascii() else "\ufeff" + out.getvalue()


def listed_outcomes(model: Model, possible: dict[Cell, Fraction]) -> list[Cell]:
    """All outcomes if they are few; else the possible ones, and enough to show every state."""
    states = [model.states[name] or () for name in model.observed]
    if prod(map(len, states)) <= _LARGEST_FULL_GRID:
        return list(product(*states))
    rank = [{state: index for index, state in enumerate(column)} for column in states]
    longest = max(map(len, states))
    every_state = (
        tuple(column[min(i, len(column) - 1)] for column in states) for i in range(longest)
    )
    cells = dict.fromkeys(every_state)
    rest = (cell for cell in possible if cell not in cells)
    return [*cells, *sorted(rest, key=lambda c: [r[s] for r, s in zip(rank, c, strict=True)])]
