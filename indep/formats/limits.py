"""Limits that keep a short file from asking for all the memory."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice
from math import log10, prod

from indep.formats.syntax import at_line
from indep.kernel.core.budget import MAX_TABLE
from indep.kernel.core.errors import InputError
from indep.kernel.core.numbers import read_number

MAX_WORDS = 5_000_000
MAX_ENTRIES = 4_000_000  # in all the tables of a file
MAX_SCOPE = 64  # variables in one table of numbers
MAX_FILE_DIGITS = 100_000_000  # in a file's distinct numbers, with their exponents written out

_WORD_OR_SIGN = r'[\w.]+|""|[^\w\s,"]'
_DIGITS_A_BIT = log10(2)


def check_length(text: str, by_line: bool) -> None:
    """Parsing costs memory by the word, or in a table of outcomes by the line."""
    pattern, unit = (r"\n", "lines") if by_line else (_WORD_OR_SIGN, "words and signs")
    if len(text) > MAX_WORDS and any(islice(re.finditer(pattern, text), MAX_WORDS, None)):
        raise InputError(f"the file is past the limit of {MAX_WORDS:,} {unit}")


def check_sizes(tables: Iterable[tuple[Sequence[int], int]]) -> None:
    """Refuse tables that are too large, from their shapes and lines, before any is built."""
    total = 0
    for shape, line in tables:
        if len(shape) > MAX_SCOPE:
            raise at_line(line, f"this table has more than the limit of {MAX_SCOPE} variables")
        if prod(shape) > MAX_TABLE:
            raise at_line(line, f"this table has more than the limit of {MAX_TABLE:,} entries")
        total += prod(shape)
        if total > MAX_ENTRIES:
            raise at_line(line, f"the tables pass the limit of {MAX_ENTRIES:,} entries in all")


class Numbers(dict[str, Fraction]):
    """The value of each word of one file, read once. None may be negative."""

    digits = 0.0

    def __missing__(self, word: str) -> Fraction:
        value = read_number(word)
        if value.numerator < 0:
            raise InputError(f"{word[:40]!r} is negative")
        self.digits += max(value.numerator, value.denominator).bit_length() * _DIGITS_A_BIT
        if self.digits > MAX_FILE_DIGITS:
            raise InputError(f"the numbers pass the limit of {MAX_FILE_DIGITS:,} digits in all")
        self[word] = value
        return value
