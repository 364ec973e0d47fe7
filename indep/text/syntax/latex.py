"""LaTeX as the plain signs that the parser reads, with the place in the source of each."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from indep.kernel.core.errors import InputError, OversizeError
from indep.text.letters import CHARACTERS
from indep.text.names import QUOTED_OR_UNCLOSED
from indep.text.syntax.macros import INSTEAD, MACROS, Macro, Macros
from indep.text.syntax.source import NEW_ROW, WIDE_GAP, Source, point_at

_MAY_BE_LATEX = re.compile(r"[\\$&~′’]|\{=\}")
_RELATION = r"(?:[=<>≤≥≠≈∝]|\\(?:[lg]eq?|neq?|approx|propto|equiv)(?![a-zA-Z]))"
_SPACING = r"(?:\s|\\[,;:! ])*"
# The first kind that matches is taken.
_KINDS = {
    "quoted": QUOTED_OR_UNCLOSED,
    "verbatim": r'\\mathord\{|\\texttt\{"\}',
    "edge": r"\\mathrel\{-\}",
    "row": r"\\\\(?:\[-?[\d.]+ ?[a-z]{2}\])?(?:\s*&)?",
    "variance": r"\\mathbb\s*(?:\{V(?:ar)?\}|V)(?=\s*(?:[(\[]|\\left))",
    "double": r"\\\|",
    "wide": r"~~+",
    "blank": r"\s+|\$|\\[,;:!>\s()\[\]]|(?<!_)\{\}(?=\s*(?:\\cdot|[-+=&](?!>)))|\\(?:left|right)\."
    r"|\\begin\{(?:array|alignat\*?)\}\{[^{}]*\}(?:\s*&)?|\\begin\{[^{}]*\}(?:\s*&)?|\\end\{[^{}]*\}"
    rf"|\\tag\s*[0-9]+|\\(?:m?kern|mskip|hskip)\s*-?[\d.]+\s*[a-z]{{2}}|&(?=\s*{_RELATION})|(?<=[)}}])~(?=[\\A-Za-z=])|(?<==)~|~(?=\\forall)",
    "column": r"&(?:\s*&)*",
    "aligned": r"=(?:\s|\{\})*&",
    "wrapped": rf"\{{{_SPACING}(?P<inner>[=<>|,]|\\(?:mid|perp|ci|indep)\b){_SPACING}\}}",
    "tied": r"~(?P<between>[|=]|\\(?:mid|perp|indep|ci|cdot|times|propto|leq?|geq?))~",
    "tilde": "~",
    "switch": r"\{\\(?:bf|rm|it|cal|sf|tt)\b\s*",
    "primes": r"\^\\prime|\^\{(?:\\prime\s*)+\}|[′’]",
    "command": r"\\[a-zA-Z]+(?:(?<=\\tag)\*|(?<=space)\*|(?<=name)\*)?",
    "escaped": r"\\[{}_%&]",
    "open": r"\{",
    "close": r"\}",
    "text": r'[^\s\\{}$&~′’^=#"“_]+|.',
}
_ALTERNATIVES = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
_IN_SOURCE = re.compile(rf"(?P<comment>#[^\n]*)|{_ALTERNATIVES}", re.DOTALL)
_IN_MACRO = re.compile(rf"(?P<parameter>#[1-9])|{_ALTERNATIVES}", re.DOTALL)
_IS_RELATION = re.compile(rf"\s*{_RELATION}\s*")
_SET_AS_TEXT = re.compile(r'\\text\{([^{}\\"]*)\}')
_LONGEST_LITERAL = 60
_ACCENTS = {"tilde": "\u0303", "widetilde": "\u0303", "hat": "\u0302", "widehat": "\u0302"}
_CONSTANT = {
    "double": "‖",
    "edge": "--",
    "row": NEW_ROW,
    "wide": WIDE_GAP,
    "aligned": "= ",
    "variance": " Var",
}
_PIECES_FOR_EACH_CHARACTER = 50
_PIECES_LOOKED_BACK = 30
_BELOW_A_MEAN = re.compile(r"[E𝔼]_\{(?:[\w\s,']|\{[^{}]*\})+$")  # as in E_{x ~ p}
_BEFORE_AN_EVENT = re.compile(r"[(|∩∪∧∨]\s*$|\([^()]*,\s*$")


class _Piece(NamedTuple):
    kind: str
    text: str
    offset: int  # in the source
    is_literal: bool = True  # its characters stand in the source one for one


def source_of(text: str, macros: Macros = MACROS) -> Source:
    if not isinstance(text, str):
        raise InputError(f"expected text, not {type(text).__name__}")
    if not _MAY_BE_LATEX.search(text):
        return Source(text, text)
    return _Expander(text, macros).run()


def _pieces(text: str, pattern: re.Pattern[str]) -> Iterator[_Piece]:
    offset = 0
    while match := pattern.match(text, offset):
        kind, start, offset = str(match.lastgroup), match.start(), match.end()
        if kind == "verbatim":
            name, offset = _verbatim(match)
            yield _Piece("quoted", name, start, is_literal=False)
        elif kind in ("wrapped", "tied"):
            sign = match["inner"] or match["between"]
            yield _Piece("command" if sign.startswith("\\") else "text", sign, start, False)
        elif kind in _CONSTANT:
            yield _Piece("text", _CONSTANT[kind], start, is_literal=False)
        elif kind == "blank" and not match[0].isspace():
            yield _Piece(kind, " ", start, is_literal=False)
        elif kind == "primes":
            yield _Piece("text", "'" * max(1, match[0].count("prime")), start, is_literal=False)
        elif kind == "escaped":
            yield _Piece(kind, match[0][1], start, is_literal=False)
        else:
            yield _Piece(kind, match[0], start)


@cache
def _body_of(macro: Macro) -> list[_Piece]:
    return list(_pieces(macro.body, _IN_MACRO))


class _Expander:
    def __init__(self, text: str, macros: Macros) -> None:
        self.text, self.macros = text, macros
        self.pending = list(_pieces(text, _IN_SOURCE))[::-1]  # the next piece is the last
        self.allowance = _PIECES_FOR_EACH_CHARACTER * len(text) + 10_000
        self.plain: list[str] = []
        self.offsets: list[int] = []
        self.bold: set[int] = set()
        self.accented: set[int] = set()
        self.open_brackets = 0

    def run(self) -> Source:
        while self.pending:
            piece = self.pending.pop()
            if piece.kind == "command":
                self._command(piece)
            elif piece.kind == "switch":
                self._begin_name(piece, bold="bf" in piece.text)
                self._push(self._rest_of_group(piece), piece)
            elif piece.kind == "column":  # but in P(A & B) it joins events
                self._write_for(piece, "&" if self.open_brackets > 0 else WIDE_GAP)
            elif piece.kind == "tilde" and self._follows(_BELOW_A_MEAN):
                self._write_for(piece, "∼")
            elif piece.kind == "tilde":
                cause = "~ could be a space, a complement or `about`; write a space, ¬, ≈ or ∝"
                raise self._error(piece, cause)
            else:
                self._write(piece)
        offsets = [*self.offsets, len(self.text)]
        return Source(self.text, "".join(self.plain), offsets, self.bold, self.accented)

    def _follows(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search("".join(self.plain[-_PIECES_LOOKED_BACK:])) is not None

    def _precedes(self, *starts: str) -> bool:
        upcoming = self._next_seen()
        return upcoming is not None and upcoming.text.startswith(starts)

    def _error(self, piece: _Piece, cause: str) -> InputError:
        return point_at(self.text, piece.offset, cause)

    def _write(self, piece: _Piece) -> None:
        self.plain.append(piece.text)
        if piece.kind == "text":
            self.open_brackets += piece.text.count("(") - piece.text.count(")")
        if piece.is_literal:
            self.offsets += range(piece.offset, piece.offset + len(piece.text))
        else:
            self.offsets += [piece.offset] * len(piece.text)

    def _write_for(self, command: _Piece, text: str) -> None:
        self._write(_Piece("text", text, command.offset, is_literal=False))

    def _push(self, pieces: list[_Piece], command: _Piece) -> None:
        self.allowance -= len(pieces) + 1
        if self.allowance < 0:
            raise OversizeError(str(self._error(command, "the macros expand past their limit")))
        self.pending += reversed(pieces)

    def _begin_name(self, command: _Piece, bold: bool = False) -> None:
        if self.plain and not self.plain[-1].endswith(("_", "^", "{", "+", "-", " ")):
            self._write_for(command, " ")
        if bold:
            self.bold.add(len(self.offsets))

    def _command(self, command: _Piece) -> None:
        name = command.text[1:].rstrip("*")
        if name in self.macros:
            self._expand(command, self.macros[name])
        elif name in ("frac", "over"):
            self._write_for(command, f"\\{name} ")
        elif name in ("underbrace", "overbrace"):
            self._labelled(command)
        elif name in ("stackrel", "overset", "underset"):
            self._stacked(command)
        elif name in _ACCENTS:
            self._accented(command, _ACCENTS[name])
        elif name == "sim" and self._follows(_BELOW_A_MEAN):
            self._write_for(command, "∼")
        elif name == "sim" and self._follows(_BEFORE_AN_EVENT):
            self._write_for(command, "¬")
        elif name in ("min", "max") and self._precedes("(", "{", "\\left", "\\big", "\\Big"):
            self._write_for(command, f" {name}")
        else:
            nearest = get_close_matches(name[:40], [*self.macros, "frac"], n=1, cutoff=0.75)
            fix = f"did you mean \\{nearest[0]}?" if nearest else "write out what it stands for"
            cause = f"the LaTeX command \\{name[:40]} is not known; {INSTEAD.get(name, fix)}"
            raise self._error(command, cause)

    def _expand(self, command: _Piece, macro: Macro) -> None:
        arguments = [self._argument(command) for _ in range(macro.arguments)]
        if macro.begins_name:
            self._begin_name(command, macro.bold)
        body: list[_Piece] = []
        for piece in _body_of(macro):
            if piece.kind == "parameter":
                body += arguments[int(piece.text[1]) - 1]
            else:
                body.append(_Piece(piece.kind, piece.text, command.offset, is_literal=False))
        self._push(body, command)

    def _next_seen(self) -> _Piece | None:
        """The next piece that is not blank, which stays pending."""
        return next((piece for piece in reversed(self.pending) if piece.kind != "blank"), None)

    def _take_seen(self) -> _Piece:
        while (piece := self.pending.pop()).kind == "blank":
            pass
        return piece

    def _argument(self, command: _Piece) -> list[_Piece]:
        """A group in braces, or else one command or one character."""
        upcoming = self._next_seen()
        if upcoming is None or upcoming.kind == "close":
            raise self._error(command, f"{command.text} needs an argument in braces")
        piece = self._take_seen()
        if piece.kind in ("open", "switch"):
            return self._rest_of_group(piece)
        inner = self.macros.get(piece.text[1:]) if piece.kind == "command" else None
        if inner and inner.arguments == 1 and command.kind != "command":  # as in ^\text{prior}
            return [piece, *self._argument(piece)]
        if piece.kind == "text" and len(piece.text) > 1:
            self.pending.append(piece._replace(text=piece.text[1:], offset=piece.offset + 1))
            return [piece._replace(text=piece.text[0])]
        return [piece]

    def _rest_of_group(self, opening: _Piece) -> list[_Piece]:
        group: list[_Piece] = []
        depth = 1
        while self.pending:
            piece = self.pending.pop()
            if piece.kind in ("open", "switch"):
                depth += 1
            elif piece.kind == "close":
                depth -= 1
            if depth == 0:
                return group
            group.append(piece)
        raise self._error(opening, "this brace is never closed")

    def _labelled(self, command: _Piece) -> None:
        """What stands under or over a brace is a remark."""
        content = self._argument(command)
        if (upcoming := self._next_seen()) and upcoming.text in ("_", "^"):
            self._argument(self._take_seen())
        space = _Piece("blank", " ", command.offset, is_literal=False)
        self._push([space, *content, space], command)

    def _stacked(self, command: _Piece) -> None:
        self._argument(command)
        relation = self._argument(command)
        if not _IS_RELATION.fullmatch("".join(piece.text for piece in relation)):
            cause = f"{command.text} may put a remark on a relation, and on nothing else"
            raise self._error(command, cause)
        self._push(relation, command)

    def _accented(self, command: _Piece, mark: str) -> None:
        letter = "".join(piece.text for piece in self._argument(command)).strip()
        if not re.fullmatch("[A-Z]" if self._precedes("_") else "[a-zA-Z]", letter):
            raise self._error(
                command,
                f"{command.text} is not known here; for a second state write x', "
                "and give another variable a name of its own",
            )
        self._begin_name(command)
        if letter.islower():
            self.accented.add(len(self.offsets))
        self._write_for(command, letter + mark)


def _verbatim(opening: re.Match[str]) -> tuple[str, int]:
    """A name as our own LaTeX sets it, and where it ends."""
    text, offset, is_quoted = opening.string, opening.end(), opening[0].endswith("}")
    characters = ['"'] if is_quoted else []
    is_escaped = False
    while is_quoted or not text.startswith("}", offset):
        if run := _SET_AS_TEXT.match(text, offset):
            latex, character = run[0], run[1]
        else:
            starts = (text[offset : offset + length] for length in range(2, _LONGEST_LITERAL))
            latex = next((start for start in starts if start in CHARACTERS), "")
            if not latex:
                raise point_at(text, opening.start(), "write this name as plain text, in quotes")
            character = CHARACTERS[latex]
        characters.append(character)
        offset += len(latex)
        if is_quoted and character == '"' and not is_escaped:
            return "".join(characters), offset
        is_escaped = character == "\\" and not is_escaped
    return "".join(characters), offset + 1
