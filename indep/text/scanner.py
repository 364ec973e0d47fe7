"""A place in some text, and the words and indices that claims and graphs both have."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.text.advice import advice
from indep.text.commands import NEEDS_TRANSLATING, UnknownCommandError, translate
from indep.text.names import BARE_NAME, QUOTED_NAME, RESERVED, printable, unquote

_BLANK = r"[^\S\n]+|[\u200b\ufeff]|#[^\n]*"
_SPACE, _SPACE_IN_LINE = re.compile(rf"(?:{_BLANK}|\n)*"), re.compile(rf"(?:{_BLANK})*")
_NAME = re.compile(rf"(?P<quoted>{QUOTED_NAME})'*|{BARE_NAME}")
_SUBSCRIPT = re.compile(r"\{([^{}\n]*)\}('*)")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|bm|pmb|vec|textbf|bf)[\s{]*$")
WORD_END = r"(?![\w.'])"
_GAP = re.compile(r"(?:[\s&]|\\[\\,;: ]|\\(?:q?quad|nonumber|notag))*\Z")


class Place(NamedTuple):
    source: Scanner
    offset: int

    @property
    def is_bold(self) -> bool:
        """Whether LaTeX sets what begins here as a vector."""
        if self.source.offsets is None:
            return False
        offset = self.source.offsets[self.offset]
        return bool(_BOLD.search(self.source.original, max(0, offset - 20), offset))

    @property
    def gap(self) -> str:
        """The blank that stands before it in the source, LaTeX's own included."""
        source = self.source
        end = self.offset if source.offsets is None else source.offsets[self.offset]
        found: Any = _GAP.search(source.original, max(0, end - 40), end)
        return str(found[0])

    def error(self, cause: str, kind: type[InputError] = InputError) -> InputError:
        source = self.source
        offset = self.offset if source.offsets is None else source.offsets[self.offset]
        return kind(str(point_at(source.original, offset, cause)))


class Syntax(NamedTuple):
    """A node of the surface tree, which keeps the text's own abbreviations."""

    kind: str
    at: Place
    parts: tuple[Any, ...] = ()


def walk(root: object, *skip: str) -> Iterator[Syntax]:
    """Each node of a tree, but for those inside a node of a kind to skip."""
    pending = [root]
    for node in pending:
        if isinstance(node, Syntax):
            yield node
            pending += node.parts if node.kind not in skip else ()
        elif type(node) in (tuple, list):
            pending += cast(Iterable[object], node)


class Word(NamedTuple):
    """A name or a state as written. `subscript` is what stood in braces after an underscore."""

    at: Place
    text: str
    quoted: bool = False
    subscript: str | None = None
    primes: str = ""  # those after the braces or the quotation marks
    closing: bool = False  # it ends the text with a dot, which may be a full stop


class Span(NamedTuple):
    """An index with its two ends, which are integer expressions."""

    counter: Word
    first: str
    last: str


_compiled = cache(re.compile)


class Scanner:
    def __init__(self, text: str, clock: Budget | None = None) -> None:
        if not isinstance(text, str):
            raise InputError(f"expected text, not {type(text).__name__}")
        self.clock = clock
        self.original, self.text, self.at = text, text, 0
        self.offsets: list[int] | None = None
        self.closing: Word | None = None
        self._blank_from = self._blank_to = -1  # many patterns are tried at one place
        if NEEDS_TRANSLATING.search(text):
            try:
                self.text, self.offsets = translate(text)
            except UnknownCommandError as error:
                raise point_at(text, error.args[1], error.args[0]) from None

    def here(self, in_line: bool = False) -> Place:
        """The next place that is not blank. Each piece asks for one, so the time is kept here."""
        if self.clock is not None:
            self.clock.spend(0)
        return Place(self, self._start(in_line))

    def _start(self, in_line: bool = False) -> int:
        if self.at == self._blank_from and not in_line:
            return self._blank_to
        found: Any = (_SPACE_IN_LINE if in_line else _SPACE).match(self.text, self.at)
        end: int = found.end()
        if not in_line:
            self._blank_from, self._blank_to = self.at, end
        return end

    def sees(self, pattern: str, in_line: bool = False) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self._start(in_line))

    def take(self, pattern: str, in_line: bool = False) -> re.Match[str] | None:
        if found := _compiled(pattern).match(self.text, self._start(in_line)):
            self.at = found.end()
        return found

    def expect(self, pattern: str, wanted: str) -> re.Match[str]:
        if found := self.take(pattern):
            return found
        raise self.unexpected(wanted)

    def finish(self, wanted: str = "the end") -> None:
        if self._start() < len(self.text):
            raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> InputError:
        offset = min(self._start(), len(self.text.rstrip()))
        cause = f"{'the text ends too soon; ' * (self._start() == len(self.text))}expected {wanted}"
        fix = advice(self.text, offset, wanted)
        return Place(self, offset).error(f"{cause}; {fix}" if fix else cause)

    def sees_word(self) -> bool:
        return bool(_NAME.match(self.text, self._start()))

    def word(self, state: bool = False) -> Word:
        at = self.here()
        if (found := _NAME.match(self.text, at.offset)) is None:
            return Word(at, self.expect(r"-[0-9][\w.]*" if state else "(?!)", "a name")[0])
        self.at, text = found.end(), found[0]
        if found["quoted"]:
            return Word(at, unquote(found["quoted"]), True, None, text[len(found["quoted"]) :])
        if text in RESERVED and not state:
            raise at.error(f'{text} is a word of the language; write "{text}"')
        if text[-1] == "_" and (below := _SUBSCRIPT.match(self.text, self.at)):
            self.at = below.end()
            return Word(at, text, False, below[1].strip(), below[2])
        if text[-1] == "." and self._start() == len(self.text):
            self.closing = Word(at, text, closing=True)
            return self.closing
        return Word(at, text)

    def spans(self) -> tuple[Span, ...]:
        """What follows a `for`, if there is one: i = 1..5, or 1, ..., 5, and more after commas."""
        found: list[Span] = []
        end = r"(?:[-+*()\w]|[^\S\n](?=[-+*)])|(?<=[-+*(])[^\S\n])+"
        dots = r"\s*+(?:,\s*(?:\.\.\.?|…)\s*+,?|\.\.\.?|…|:|to\b)\s*+"
        while self.take(r",?\s*for\s" + ("|," if found else ""), in_line=True):
            index = self.word()
            if not self.sees(r"=|∈|in\b"):
                raise index.at.error(
                    "`for` needs a range such as i = 1..5; a claim is about all states without it"
                )
            ends = self.expect(
                rf"(?:=|∈|in\b)\s*+\{{?\s*+({end}){dots}({end})(?:\s*\}})?",
                "a range such as = 1..5",
            )
            found.append(Span(index, ends[1], ends[2]))
        return tuple(found)


def point_at(text: str, offset: int, cause: str) -> InputError:
    """An error that shows the line, with a caret under the place."""
    start = text.rfind("\n", 0, offset) + 1
    before = printable(text[max(start, offset - 60) : offset].replace("\t", " "))
    after = printable(text[offset : offset + 40].split("\n")[0].rstrip().replace("\t", " "))
    line = f"line {text.count(chr(10), 0, offset) + 1}, " if "\n" in text.strip() else ""
    place = f"{line}column {offset - start + 1}"
    return InputError(f"{place}: {printable(cause)}\n  {before}{after}\n  {' ' * len(before)}^")
