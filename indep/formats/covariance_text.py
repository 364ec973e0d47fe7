"""A covariance matrix in a file: Tetrad's text, or a square table with the names on top."""

import re
from collections.abc import Sequence
from fractions import Fraction

from indep.formats.delimited import split_records
from indep.formats.headers import Record
from indep.formats.limits import Numbers
from indep.formats.sheets import is_numeral
from indep.formats.syntax import at_line
from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import IllFormedError, InputError, LimitError
from indep.kernel.gaussian.matrices import check_definite
from indep.models.states import refuse_repeats
from indep.text.names import quote

_SKIPPED = re.compile(r"/covariance|//.*|#.*", re.I)


def read_covariance(text: str, symbolic: bool) -> Gaussian:
    """Tetrad writes the size of the sample, the names, and then the lower triangle."""
    if symbolic:
        raise InputError("a covariance matrix has no graph to read symbolically")
    records, _ = split_records(text)
    if all(len(cells) == 1 for _, cells in records):  # a triangle's rows agree on no separator
        records, _ = split_records(text, next((d for d in "\t;" if d in text), " "))
    records = [record for record in records if not _SKIPPED.fullmatch(record[1][0])]
    # Above the names are the sample's size or a title, of one cell each.
    start = next((i for i, (_, cells) in enumerate(records) if len(cells) > 1), None)
    if start is None:
        raise InputError("a covariance matrix needs a row with two or more names")
    (line, header), *body = records[start:]
    names = header[1:] if len(header) == len(body) + 1 else header
    if len(names) != len(body) or not all(names):
        cause = f"this row should name each of the {len(body):,} rows of the matrix below it"
        raise at_line(line, cause)
    refuse_repeats(names, "the variables")
    try:
        check_size(len(names) ** 2)
        matrix = Gaussian(names, _entries(names, body))
        check_definite(matrix, Budget())
    except LimitError as limit:
        raise InputError(f"checking the covariance matrix met {limit}") from None
    except IllFormedError as error:
        raise InputError(f"{error}; check the covariances, which may be rounded too far") from None
    return matrix


def _entries(names: Sequence[str], body: list[Record]) -> tuple[tuple[Fraction, ...], ...]:
    numbers, rows = Numbers(), []
    labelled = body[0][1][0] == names[0] and len(body[-1][1]) > len(names)
    triangular = len(body[0][1]) < len(body[-1][1])
    for position, (name, (line, cells)) in enumerate(zip(names, body, strict=True)):
        if labelled and cells[0] != name:
            raise at_line(line, f"this row should be that of {quote(name)}, as in the columns")
        cells = cells[1:] if labelled else cells
        wanted = position + 1 if triangular else len(names)
        if len(cells) != wanted or not all(map(is_numeral, cells)):
            raise at_line(line, f"the covariances of {quote(name)} should be {wanted} numbers")
        try:
            rows.append([_signed(cell, numbers) for cell in cells])
        except InputError as error:
            raise at_line(line, error) from None
    span = range(len(names))
    return tuple(tuple(rows[i][j] if j < len(rows[i]) else rows[j][i] for j in span) for i in span)


def _signed(cell: str, numbers: Numbers) -> Fraction:
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell):
        raise InputError(f"the comma in {cell} could set off decimals or thousands; use a point")
    size = numbers[cell.removeprefix("-").replace(",", ".")]
    return -size if cell.startswith("-") else size
