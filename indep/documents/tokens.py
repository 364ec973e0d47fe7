"""pylatexenc's tokens, each with its place."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream

from indep.documents.parts import Place

Kind = Literal["text", "command", "begin", "end", "open", "close", "shift", "comment", "paragraph"]

_KINDS: dict[str, Kind] = {
    "macro": "command",
    "begin_environment": "begin",
    "end_environment": "end",
    "brace_open": "open",
    "brace_close": "close",
    "comment": "comment",
}
_PARAGRAPH = re.compile(r"\n(?:[ \t]*\n)+")
# pylatexenc gives one character at a time, which is slow on a long text.
_PLAIN = re.compile(r"[^\\{}$%#\[\]\n]+|#+[1-9]?|[\[\]\n]")
_LITERAL = re.compile(
    r"\\(?:verb\*?|lstinline)([^\w\s{\[]).*?\1|\\(?:url|href|lstinline)\{[^{}\n]*\}"
)
_CODE = re.compile(
    r"(?:[vV]erbatim|lstlisting|minted|comment|alltt|filecontents|pycode|tikzpicture)\*?"
)
_CONTROL_WORD = re.compile(r"\\[a-zA-Z]+")


class Token(NamedTuple):
    kind: Kind
    text: str  # as it is written, but for an environment its name
    place: Place
    start: int = -1  # in the file; a token that a macro gave has none

    @property
    def is_blank(self) -> bool:
        return self.kind == "comment" or (self.kind == "text" and self.text.isspace())

    @property
    def latex(self) -> str:
        return f"\\{self.kind}{{{self.text}}}" if self.kind in ("begin", "end") else self.text


def tokens_of(text: str, place: Place) -> Iterator[Token]:
    """Code and pictures are left out."""
    walker = LatexWalker(text, tolerant_parsing=True)
    state, start = walker.make_parsing_state(), 0
    while start < len(text):
        if match := _PARAGRAPH.match(text, start):
            yield Token("paragraph", match[0], place, start)
            end = match.end()
        elif match := _PLAIN.match(text, start):
            yield Token("text", match[0], place, start)
            end = match.end()
        elif match := _LITERAL.match(text, start):
            end = match.end()
        elif text[start] == "$":  # whether two make a display depends on what is open
            yield Token("shift", "$", place, start)
            end = start + 1
        else:
            try:
                token = walker.get_token(start, parsing_state=state)
            except LatexWalkerEndOfStream:
                return
            end = token.pos + token.len - len(getattr(token, "post_space", ""))
            kind = "shift" if token.tok.startswith("mathmode") else _KINDS.get(token.tok, "text")
            if kind == "begin" and _CODE.fullmatch(token.arg):
                end = _end_of_code(text, end, token.arg, place)
            else:
                written = token.arg if kind in ("begin", "end") else text[start:end]
                yield Token(kind, written, place, start)
        if lines := text.count("\n", start, end):
            place = place.below(lines)
        start = end


def _end_of_code(text: str, start: int, environment: str, place: Place) -> int:
    closing = f"\\end{{{environment}}}"
    if (end := text.find(closing, start)) < 0:
        raise place.error(f"\\begin{{{environment}}} is never closed; add {closing}")
    return end + len(closing)


def written_out(tokens: Iterable[Token], line: int | None = None) -> str:
    """From that line on, each token stands on the line that it came from. Else all are on one."""
    pieces = [""]
    for token in tokens:
        if token.kind == "comment":
            continue
        if line is not None and token.place.line > line:
            pieces.append("\n" * (token.place.line - line))
            line = token.place.line
        if (
            token.text[:1].isalpha()
            and token.kind == "text"
            and _CONTROL_WORD.fullmatch(pieces[-1])
        ):
            pieces.append(" ")
        pieces.append(token.latex.replace("\n", " "))
    return "".join(pieces)
