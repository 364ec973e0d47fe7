"""Some text, and places in it that errors can point at."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from indep.kernel.core.errors import InputError
from indep.text.names import printable

# What LaTeX's own breaks become in the plain text. Both count as blanks.
WIDE_GAP = "\u2003"  # \quad
NEW_ROW = "\u2028"  # \\


@dataclass(frozen=True, eq=False)
class Source:
    original: str
    plain: str  # with each macro expanded
    offsets: Sequence[int] | None = None  # in the original, of each plain character and of the end
    bold: Set[int] = frozenset()  # where something that is set as a vector begins
    accented: Set[int] = frozenset()  # where a small letter with a tilde or a hat begins

    @property
    def is_latex(self) -> bool:
        return self.offsets is not None


class Place(NamedTuple):
    source: Source
    offset: int  # in the plain text

    def error(self, cause: str, kind: type[InputError] = InputError) -> InputError:
        source = self.source
        offset = self.offset if source.offsets is None else source.offsets[self.offset]
        return kind(str(point_at(source.original, offset, cause)))


def point_at(text: str, offset: int, cause: str) -> InputError:
    """An error that shows the line, with a caret under the place."""
    start = text.rfind("\n", 0, offset) + 1
    before = printable(text[max(start, offset - 60) : offset].replace("\t", " "))
    after = printable(text[offset : offset + 40].split("\n")[0].rstrip().replace("\t", " "))
    place = f"column {offset - start + 1}"
    if "\n" in text.strip():
        line = text.count("\n", 0, offset) + 1
        place = f"line {line}, {place}"
    return InputError(f"{place}: {printable(cause)}\n  {before}{after}\n  {' ' * len(before)}^")
