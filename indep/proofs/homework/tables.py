"""The tables in a submission, whether in CSV, Markdown, `tabular` or plain columns."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from indep.proofs.homework.conditionals import multiplied_out
from indep.proofs.homework.layouts import WEIGHTS, Rows, listed_in, one_row_each
from indep.text.proof_files.lines import without_comment

_TABULAR = re.compile(
    r"\\begin\{(?P<name>tabular[x*]?|array|longtable|[pb]?matrix)\}(?:(?<=[x*]\})\{[^{}]*\})?"
    r"\s*(?:\[\w\])?\s*(?:\{(?:[^{}]|\{[^{}]*\})*\})?"
    r"(?P<rows>(?:(?!\\begin\{(?P=name)\}).)*?)\\end\{(?P=name)\}",
    re.DOTALL,
)
_ROW_END = re.compile(r"\\\\(?:\[[^\]]*\])?|\\tabularnewline")
_FRACTION = re.compile(r"\\(?:[dts]|nice)?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))")
_MARKUP = re.compile(
    r"\\(?:hline|(?:top|mid|bottom)rule|c(?:line|midrule)\{[^{}]*\}"
    r"|text[a-z]*|math[a-z]+|operatorname|left|right|[bB]igg?[lr]?|bf|[,;! ()])"
    r"|[$`{}*\\]"
)
_MID = re.compile(r"\\(?:mid|vert|middle\s*\|)(?![a-z])")
_RULE = re.compile(r"[-|:+=`_ ]*")
_SENTENCE = re.compile(r"[^\W\d]{2,},? [^\W\d]{2,}")
_BOX = str.maketrans("│┃║─━═┌┬┐├┼┤└┴┘", "|||---+++++++++")
_HTML_CELL = re.compile(r"</t[dh]> *<t[dh]>|</?t[dh]>")
_HTML_ROW = re.compile(r"</?t(?:r|able|head|body)>")
_NUMBER_SIGN = re.compile(r"(?<=\| )#(?= +\|)")
_COMMENT = re.compile(r"(?<=\d )\s*(?:<-|←|//|\([a-zA-Z]{2}|  [a-zA-Z]{2,} [a-zA-Z]{2}).*")
_LONGEST_ROW = 1000
_DELIMITERS = (r"\|", "\t", ";", ",", r"\s+")


class Table(NamedTuple):
    """The first row is the header."""

    rows: Rows

    @property
    def header(self) -> list[str]:
        return self.rows[0][1]

    def as_csv(self) -> str:
        """Each row stands on its line of the submission."""
        has_comma = any("," in cell for _, cells in self.rows[1:] for cell in cells)
        text, height = io.StringIO(), 1
        writer = csv.writer(text, delimiter=";" if has_comma else ",", lineterminator="\n")
        for number, cells in self.rows:
            text.write("\n" * (number - height))
            writer.writerow(cells)
            height = max(number, height) + 1
        return text.getvalue()


def tables_in(text: str, names: Collection[str], with_conditionals: bool = True) -> list[Table]:
    """Those whose header has one of these names, which are in lower case. The widest are first."""
    plain = _HTML_ROW.sub("", _HTML_CELL.sub("|", text.translate(_BOX)))
    lines = _NUMBER_SIGN.sub("no", plain).split("\n")
    laid_out = (*_tabulars(text), *_in_lines(lines, names))
    tables = [Table(one_row_each(table.rows, names)) for table in laid_out]
    equations = as_equations(lines)
    listed = listed_in(equations, names)
    tables.append(Table(listed or (multiplied_out(equations, names) if with_conditionals else [])))
    named = [table for table in tables if len(table.rows) > 1 and _is_header(table.header, names)]
    headed = (_with_weights_named(table, names) for table in named)
    return sorted(headed, key=lambda table: -len(table.header))


def as_equations(lines: list[str]) -> list[str]:
    return [_plain(_MID.sub("|", line).replace("&", "")) for line in lines]


def rows_in(text: str) -> Iterator[list[str]]:
    """The cells of each row of a `tabular`, and then of each line as Markdown has them."""
    text = _MID.sub("|", text)
    for table in _tabulars(text):
        yield from (cells for _, cells in table.rows)
        yield []
    for line in text.split("\n"):
        if not (line and _RULE.fullmatch(line)):
            yield _cells(line, r"\|") if len(line) < _LONGEST_ROW else []


def _with_weights_named(table: Table, names: Collection[str]) -> Table:
    header = [
        "probability" if WEIGHTS.fullmatch(cell) and not _is_variable(cell, table, names) else cell
        for cell in table.header
    ]
    return Table([(table.rows[0][0], header), *table.rows[1:]])


def _is_variable(cell: str, table: Table, names: Collection[str]) -> bool:
    """A variable may be called P. The weights are then under another heading."""
    others = (other for other in table.header if other != cell)
    return cell.casefold() in names and any(map(WEIGHTS.fullmatch, others))


def _begins_table(cells: list[str], names: Collection[str]) -> bool:
    """The first row of a table on its side, or of a grid, is no header."""
    first, *rest = (re.findall(r"\w+", cell.casefold()) for cell in cells)
    is_on_side = first and set(first) <= set(names) and all(len(r) == len(first) for r in rest)
    is_grid = all(re.fullmatch(r"(?:\w+ ?= ?\w+,? ?)+", cell) for cell in cells[1:])
    return _is_header(cells, names) or (len(rest) > 1 and bool(is_on_side or is_grid))


def _is_header(cells: list[str], names: Collection[str]) -> bool:
    cells = [cell for cell in cells if "|" not in cell]  # a conditional's column says nothing
    stems = [re.sub(r"_?\d+$", "", cell.casefold()) for cell in cells]
    known = sum(
        cell.casefold() in names or stem in names for cell, stem in zip(cells, stems, strict=True)
    )
    is_weighed = any(map(WEIGHTS.fullmatch, cells)) and all(
        " " not in cell.replace(", ", ",") for cell in cells[:-1]
    )
    return len(cells) > 1 and (2 * known >= len(cells) or is_weighed)


def _plain(cell: str) -> str:
    cell = _FRACTION.sub(lambda m: f"{m[1] or m[2]}/{m[3] or m[4]}", cell)
    return " ".join(_MARKUP.sub("", cell).split()).strip('"')


def _tabulars(text: str) -> Iterator[Table]:
    for match in _TABULAR.finditer(text):
        number, rows = 1 + text.count("\n", 0, match.start("rows")), []
        for row in _ROW_END.split(match["rows"]):
            number += row.count("\n")
            cells = [_plain(cell) for cell in row.split("&")]
            if any(cells) and "\\multicolumn" not in row:  # which is a title, or a total
                rows.append((number, cells))
        yield Table(rows)


def _cells(line: str, delimiter: str) -> list[str]:
    """A delimiter within brackets, as in P(X, Y), parts nothing."""
    line = line[: len(without_comment(line))].strip().removeprefix("|").removesuffix("|")
    return [_plain(cell) for cell in re.split(rf"{delimiter}(?![^()]*\))", line)]


def _in_lines(lines: list[str], names: Collection[str]) -> Iterator[Table]:
    place = 0
    while place < len(lines):
        line, place = lines[place], place + 1
        fitting = (
            d
            for d in _DELIMITERS
            if 2 < len(line) < _LONGEST_ROW and _begins_table(_cells(line, d), names)
        )
        if (delimiter := next(fitting, None)) is None:
            continue
        rows, after_gap = [(place, _cells(line, delimiter))], False
        for number in range(place, len(lines)):
            if _RULE.fullmatch(without_comment(lines[number])):
                after_gap = len(rows) > 1
                continue
            cells = _cells(_COMMENT.sub("", lines[number]), delimiter)
            fits = len(cells) == len(rows[0][1])
            is_row = fits and bool(re.search(r"\d", "".join(cells))) and ")" not in cells[0][:-1]
            # A damaged row is kept, to be reported: without it the table would be another.
            is_damaged = len(cells) > 1 and not (after_gap or delimiter == r"\s+")
            is_equation = "=" in "".join(cells) and not (fits and delimiter == r"\|")
            is_prose = _SENTENCE.search(cells[0] if fits else " ".join(cells)) or is_equation
            if is_prose or not (is_row or is_damaged):
                break
            rows.append((number + 1, cells))
            place, after_gap = number + 1, False
        yield Table(rows)
