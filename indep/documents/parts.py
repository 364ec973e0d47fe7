"""What a document is made of."""

from dataclasses import dataclass, field
from typing import NamedTuple

from indep.kernel.core.errors import InputError
from indep.text.names import printable


class Place(NamedTuple):
    file: str  # empty for a text
    line: int  # in a notebook, counted from the top of the cell
    cell: int | None = None

    def below(self, lines: int) -> "Place":
        return self._replace(line=self.line + lines)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self}: {printable(cause)}")

    def __str__(self) -> str:
        if not self.file:
            return f"line {self.line}" if self.cell is None else f"cell {self.cell}:{self.line}"
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{printable(self.file)}:{cell}{self.line}"


class Prose(NamedTuple):
    """The text between two formulas, with its markup and line ends, and without comments."""

    place: Place
    text: str


class Directive(NamedTuple):
    """What follows `indep:` in a comment."""

    place: Place
    text: str


class Mathematics(NamedTuple):
    """One inline formula or one display, without its delimiters."""

    place: Place
    source: str  # as it was typed
    latex: str  # with macros expanded and no comments; its line ends are those of the source
    environment: str  # such as "align"; "$" if it is inline, and "$$" for a plain display
    problem: str = ""  # why it cannot be read


Part = Prose | Directive | Mathematics


@dataclass
class Section:
    title: str
    parts: list[Part] = field(default_factory=list)


@dataclass
class Document:
    sections: list[Section] = field(default_factory=lambda: [Section("")])
    warnings: list[str] = field(default_factory=list)  # such as a file that was not read

    def add(self, part: Part) -> None:
        if not isinstance(part, Prose) or part.text.strip():
            self.sections[-1].parts.append(part)

    def begin_section(self, title: str) -> None:
        self.sections.append(Section(" ".join(title.split())))

    def warn(self, place: Place, cause: str) -> None:
        self.warnings.append(str(place.error(cause)))
