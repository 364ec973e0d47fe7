"""The pieces of an explanation, and their plain text."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, assert_never
from unicodedata import category, east_asian_width

from indep.text.names import printable
from indep.text.printing.notation import Math, math

WIDTH = 96

Prose = tuple[str | Math, ...]  # words, with mathematics among them


@dataclass(frozen=True)
class Heading:
    status: str
    formula: Math


class Text:
    """A paragraph of words and formulas."""

    def __init__(self, *parts: str | Math) -> None:
        self.parts = parts


class Row(NamedTuple):
    """A formula with its reason. In a chain, `left` is what stands before the equals sign."""

    right: Math
    reason: Prose = ()
    left: Math = Math()


@dataclass(frozen=True)
class Formulas:
    rows: Sequence[Row]


class Typeset(str):
    """A cell of a grid that brings its own math-mode LaTeX."""

    latex: str


@dataclass(frozen=True)
class Grid:
    """A table. A cell that is a string is plain text, shown as it is."""

    header: Sequence[str | Math]
    rows: Sequence[Sequence[str | Math]]


Block = Heading | Text | Formulas | Grid


def formulas(lines: Iterable[Math], most: int | None = None) -> Formulas:
    return some([Row(line) for line in lines], most)


def some(rows: Sequence[Row], most: int | None, total: int | None = None) -> Formulas:
    """The first rows, and a line that counts the others. `total` includes any not passed in."""
    total = len(rows) if total is None else total
    if most is None or total <= most:
        return Formulas(rows)
    return Formulas([*rows[:most], Row(math("..."), (f"and {total - most:,} more",))])


def with_formulas(block: Block, change: Callable[[Math], Math]) -> Block:
    """The block with each of its formulas changed. A table stays as it is."""

    def prose(parts: Prose) -> Prose:
        return tuple(change(part) if isinstance(part, Math) else part for part in parts)

    match block:
        case Heading(status, formula):
            return Heading(status, change(formula))
        case Text():
            return Text(*prose(block.parts))
        case Formulas(rows):
            return Formulas([Row(change(r.right), prose(r.reason), change(r.left)) for r in rows])
    return block


def plain(prose: Prose) -> str:
    return printable("".join(map(str, prose)))


def as_text(blocks: Iterable[Block]) -> str:
    pieces: list[str] = []
    previous: Block | None = None
    for block in blocks:
        follows = isinstance(previous, Heading) or (
            isinstance(previous, Text) and not isinstance(block, Text)
        )
        if previous is not None and not follows:
            pieces.append("")
        pieces += _lines(block)
        previous = block
    return "\n".join(printable(line).rstrip() for line in pieces)


def columns(text: str) -> int:
    """How wide it is on a terminal."""
    if text.isascii():
        return len(text)
    return sum((east_asian_width(c) in "WF") + (category(c) not in ("Mn", "Me")) for c in text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def _formula_lines(rows: Sequence[Row]) -> Iterator[str]:
    """The equals signs stand in one column, and the reasons in another."""
    lead = max((columns(str(row.left)) + 1 for row in rows if row.left), default=0)
    lines = [(_padded(str(row.left), lead) + str(row.right), plain(row.reason)) for row in rows]
    widths = [columns(text) for text, reason in lines if reason and len(text) < WIDTH - 30]
    width = max(widths, default=0)
    for text, reason in lines:
        if reason and len(text) > max(width, WIDTH - len(reason)):  # no room beside the formula
            yield f"  {text}"
            yield f"  {'':{width}}   {reason}"
        else:
            yield f"  {_padded(text, width)}   {reason}"


def _lines(block: Block) -> list[str]:
    match block:
        case Heading(status, formula):
            return [f"{status}: {formula}"]
        case Text():
            words = plain(block.parts)
            return textwrap.wrap(words, WIDTH, break_long_words=False, break_on_hyphens=False)
        case Formulas(rows):
            return list(_formula_lines(rows))
        case Grid(header, body):
            table = [[printable(str(cell)) for cell in row] for row in (header, *body)]
            widths = [max(map(columns, column)) for column in zip(*table, strict=True)]
            return ["  " + "   ".join(map(_padded, row, widths)) for row in table]
    assert_never(block)
