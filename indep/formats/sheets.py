"""Cells of text under a header, from a CSV file or a data frame."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell

_NUMERAL = re.compile(r"[-+]?[.,]?\d[\d.,'’\s]*+(?:[eE][-+]?\d+|/\s*\d+)?\s*%?")
# By format: what a table may be, and how to say so in the table itself.
_READINGS = {
    "observations": ("each row is one observation", 'add a column "count" of ones'),
    "counts": ("each row is an outcome with its weight", 'head the weights "count (as listed)"'),
    "crosstab": ("it is a two-way table", "write both variables' names in the corner, as A\\B"),
    "adjacency": ("it is an adjacency matrix", "name its rows like its columns"),
    "edges": ("it is a list of edges", 'put a column of "->" between the ends'),
}


@dataclass
class Sheet:
    """`places` has a line number or a label for each row."""

    header: Sequence[str]
    rows: Sequence[Cell]
    places: Sequence[object]
    unit: str = "line"  # or "row", in a data frame
    labels: Sequence[str] | None = None  # of the rows, from a column that holds no data
    corner: str = ""  # the heading of the labels
    spanning: str = ""  # a heading over all the columns
    crossed: bool = False  # the rows list the cells of a two-way table, margins and all

    def labelled(self) -> "Sheet":
        """With the first column as the labels of the rows."""
        rows, labels = [row[1:] for row in self.rows], self.column(0)
        return replace(
            self, header=self.header[1:], rows=rows, labels=labels, corner=self.header[0]
        )

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def outcomes(self, without: int | None) -> Sequence[Cell]:
        if without is None:
            return self.rows
        return [row[:without] + row[without + 1 :] for row in self.rows]

    def fault(self, row: int, cause: object) -> InputError:
        return InputError(f"{self.unit} {self.places[row]}: {cause}")

    def ambiguous(self, cause: str, *formats: str) -> InputError:
        """A refusal with a line for each reading, which says how to choose it."""
        lines = [f"{cause}."]
        for format in formats:
            meaning, edit = _READINGS[format]
            lines.append(f"If {meaning}, {self.way_to(format, edit)}.")
        return InputError("\n".join(lines))

    def way_to(self, format: str, edit: str) -> str:
        return f"{pass_format(format)}, or {edit}" if self.unit == "line" else edit


def pass_format(format: str) -> str:
    return f'pass format="{format}" (--format {format})'


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text) is not None


def plain_spelling(text: str) -> str:
    return normalize("NFKC", text).casefold()


def run_on(labels: Sequence[str]) -> bool:
    """Are they 1, 2, 3 or 0, 1, 2, perhaps behind one prefix?"""
    prefix = "" if is_numeral(labels[0]) else labels[0].rstrip("0123456789")
    numbers = [label.removeprefix(prefix).lstrip("0") or "0" for label in labels]
    return any(numbers == [str(n + start) for n in range(len(labels))] for start in (0, 1))
