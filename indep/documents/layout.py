"""Mathematics as rows of pieces, without what only lays it out on the page."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from indep.documents.macros import Stream
from indep.documents.parts import Mathematics, Place
from indep.documents.tokens import Token, tokens_of, written_out

Kind = Literal["relation", "connective", "gap", "comma", "words", "blank", "other"]

_ROWS = re.compile(
    r"(?:align(?:ed)?(?:at)?|flalign|split|gather(?:ed)?|multlined?|equation|eqnarray|array)\*?"
)
_WITH_COLUMNS = ("array", "alignat", "alignedat", "IEEEeqnarray")
_UNSEEN = re.compile(
    r"\\(?:nonumber|notag|displaystyle|textstyle|qedhere|allowbreak|displaybreak|protect|pause"
    r"|xspace|hfill|mathstrut|bullet|left|right|middle|[bB]igg?[lrm]?|[,;:!>\s])"
)
_UNSEEN_WITH_ARGUMENT = re.compile(r"\\(?:[hvm]space|[hv]?phantom|color|footnote)")
_WRAPPER = re.compile(
    r"\\(?:boxed|lefteqn|ensuremath|shoveleft|shoveright|mathrel|mathbin|mathclap|smash|textcolor"
    r"|cancelto|Aboxed)"
)
_WORDS = re.compile(r"\\(?:text(?:rm|it|bf|sf|normal)?|[mh]box)")
_RELATION = re.compile(
    r":=|<=|>=|!=|[=<>≤≥≠≈∝≡≔≜]"
    r"|\\(?:[lg]eq?(?:slant)?|neq?|[lg]t|approx|propto|equiv|triangleq|coloneqq?|doteq|defeq|simeq)"
)
_CONNECTIVE = re.compile(
    r"<=>|=>|[⇒⟹⇔⟺⇐∴]|\\(?:implies|impliedby|iff|therefore"
    r"|(?:Long(?:right|left|leftright)|Right|Left|Leftright)arrow)"
)
_IN_TEXT = re.compile(r"<=>|<->|=>|->|<-|[:<>!]=|\s+|[\w.']+|.")
_REFERENCE = re.compile(r"\\(?:eq|c|auto)?ref\{([^{}]*)\}")
_FONTS = ("\\mathrm", "\\emph", "\\tiny", "\\scriptsize", "\\footnotesize", "\\small")
_PLAIN_BRACES = re.compile(r"(?<![_^\w\\])\{((?:[^{}]|\{[^{}]*\})*)\}")
_NEEDLESS_SPACE = re.compile(r"(\\[a-zA-Z]+) (?=[)}\],'])")
_OPENING = ("(", "[", "\\{", "\\lbrace", "\\langle", "\\lbrack")
_CLOSING = (")", "]", "\\}", "\\rbrace", "\\rangle", "\\rbrack")


class Piece(NamedTuple):
    """What is inside brackets or braces is of the kind "other"."""

    kind: Kind
    text: str
    place: Place
    remark: str = ""  # over a relation


@dataclass
class Row:
    pieces: list[Piece] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # of \label, and of a \tag that is no remark
    remark: str = ""
    is_in_brackets: bool = False  # that an earlier row opened


def rows_of(mathematics: Mathematics) -> list[Row]:
    layout = _Layout(mathematics)
    for token in layout.stream:
        layout.add(token)
    return [_without_inner_remarks(_without_left_remark(row)) for row in layout.rows if row.pieces]


def _without_left_remark(row: Row) -> Row:
    """A reason may stand in the first column, in brackets."""
    first = next((piece for piece in row.pieces if piece.kind not in ("blank", "gap")), None)
    if first and first.kind == "words" and re.fullmatch(r"\(.*\)", first.remark):
        row.remark, row.pieces = first.remark[1:-1], row.pieces[row.pieces.index(first) + 1 :]
    return row


def _without_inner_remarks(row: Row) -> Row:
    """Or between two links, as in a = b (by definition) = c."""
    seen = [piece for piece in row.pieces if piece.kind not in ("blank", "gap")]
    for piece, following in pairwise(seen[1:]):
        is_remark = piece.kind == "words" and re.fullmatch(r"\(.*\)|by .*", piece.remark)
        if is_remark and following.kind == "relation":
            row.pieces.remove(piece)
    return row


def joined(pieces: list[Piece]) -> str:
    """A gap within an expression is a space."""
    texts = (" " if piece.kind == "gap" else piece.text for piece in pieces)
    return _NEEDLESS_SPACE.sub(r"\1", " ".join("".join(texts).split()))


class _Layout:
    def __init__(self, mathematics: Mathematics) -> None:
        self.stream = Stream(tokens_of(mathematics.latex, mathematics.place), {})
        self.rows = [Row()]
        self.braces = self.brackets = 0
        if mathematics.environment in _WITH_COLUMNS:
            self.stream.argument()

    def add(self, token: Token) -> None:
        if token.kind == "command":
            self._command(token)
        elif token.kind in ("begin", "end"):
            self._environment(token)
        elif token.kind == "open" and self.braces == 0:
            self._group(token)
        elif token.kind in ("open", "close"):
            self.braces = max(0, self.braces + (1 if token.kind == "open" else -1))
            self._put("other", token.text, token)
        elif token.kind != "shift":
            for text in _IN_TEXT.findall(token.text):
                self._sign(text, token)

    def _put(self, kind: Kind, text: str, token: Token, remark: str = "") -> None:
        if self.braces or self.brackets:
            kind, text = ("blank", text and " ") if kind in ("blank", "gap") else ("other", text)
        self.rows[-1].pieces.append(Piece(kind, text, token.place, remark))

    def _sign(self, text: str, token: Token) -> None:
        written = f"{text} " if token.kind == "command" and text[-1].isalpha() else text
        if token.kind == "command" and self.stream.is_followed_by("{", "_", "^", "("):
            written = text
        if text.isspace() or text == "~":
            self._put("blank", " ", token)
        elif text in ("&", "\\quad", "\\qquad"):
            self._put("gap", text, token)
        elif text in (",", ";"):
            self._put("comma", text, token)
        elif _CONNECTIVE.fullmatch(text):
            self._put("connective", written, token)
        elif _RELATION.fullmatch(text):
            self._relation(written, token)
        else:
            if text in _OPENING + _CLOSING and not self.braces:
                self.brackets = max(0, self.brackets + (1 if text in _OPENING else -1))
            self._put("other", written, token)

    def _relation(self, text: str, token: Token, remark: str = "") -> None:
        pieces = self.rows[-1].pieces
        if pieces and pieces[-1].text.strip() == "\\not":
            text = pieces.pop().text + text
        self._put("relation", text, token, remark)

    def _group(self, opening: Token) -> None:
        """{} and {=} are there for the spacing."""
        pieces = self.rows[-1].pieces
        is_argument = bool(pieces) and pieces[-1].text.endswith(("_", "^"))
        if not is_argument and self.stream.take_adjacent("}"):
            return
        if not is_argument and (sign := self.stream.take_adjacent("=")):
            if self.stream.take_adjacent("}"):
                self._relation("=", sign)
                return
            self.stream.put_back([sign])
        self.braces += 1
        self._put("other", "{", opening)

    def _environment(self, token: Token) -> None:
        if self.braces == 0 and _ROWS.fullmatch(token.text):
            if token.kind == "begin" and token.text.rstrip("*") in _WITH_COLUMNS:
                self.stream.argument()
        else:
            self.braces = max(0, self.braces + (1 if token.kind == "begin" else -1))
            self._put("other", token.latex, token)

    def _command(self, token: Token) -> None:
        name, stream, row = token.text, self.stream, self.rows[-1]
        if name in ("\\\\", "\\newline", "\\cr", "\\intertext", "\\shortintertext"):
            self._end_row(token)
        elif name in ("\\label", "\\tag"):
            stream.take_sign("*")
            text = written_out(stream.argument()).strip()
            if name == "\\tag" and re.search("[a-zA-Z]{4}", text):
                row.remark = plain_words(text)
            else:
                row.labels.append(text)
        elif _UNSEEN.fullmatch(name):
            if name in ("\\left", "\\right"):
                stream.take_sign(".")
            is_bracket = re.fullmatch(r"\\(?:left|right|[bB]igg?[lr]?)", name)
            self._put("blank", "" if is_bracket else " ", token)
        elif _UNSEEN_WITH_ARGUMENT.fullmatch(name):
            stream.take_sign("*")
            stream.argument()
            self._put("gap" if name in ("\\hspace", "\\phantom") else "blank", " ", token)
        elif _WRAPPER.fullmatch(name):
            if name in ("\\textcolor", "\\cancelto"):
                stream.argument()
            stream.put_back(stream.argument())
        elif name in ("\\cancel", "\\bcancel", "\\xcancel"):
            self._struck_out(token)
        elif name in ("\\stackrel", "\\overset", "\\underset"):
            self._stacked(token)
        elif _WORDS.fullmatch(name) and not (self.braces or self.brackets):
            is_subscript = bool(row.pieces) and row.pieces[-1].text.endswith(("_", "^"))
            text = written_out(stream.argument())
            is_name = is_subscript or (text.isalpha() and stream.is_followed_by("(", "_", "["))
            self._put(
                "other" if is_name else "words", f"{name}{{{text}}}", token, plain_words(text)
            )
        else:
            self._sign(name, token)

    def _end_row(self, token: Token) -> None:
        if token.text.endswith("text"):
            self.stream.argument()
        elif self.stream.is_followed_by("["):
            self.stream.optional()
        if self.braces:
            self._put("other", "\\\\ ", token)
        else:
            self.rows.append(Row(is_in_brackets=self.brackets > 0))

    def _struck_out(self, token: Token) -> None:
        """A factor that cancels still stands there. A stroke through a sign denies it."""
        content = self.stream.argument()
        if re.search(r"\(|^[\w.]+$", written_out(content)):
            self.stream.put_back(content)
        else:
            self._put("other", f"{token.text}{{{written_out(content)}}}", token)

    def _stacked(self, token: Token) -> None:
        remark, below = (written_out(self.stream.argument()).strip() for _ in range(2))
        if _RELATION.fullmatch(below):
            words = plain_words(remark)
            is_definition = below == "=" and re.fullmatch(r"def\.?|\\(?:triangle|Delta)", words)
            self._relation(":=" if is_definition else f"{below} ", token, words)
        elif _CONNECTIVE.fullmatch(below):
            self._put("connective", f"{below} ", token)
        else:
            self._put("other", f"{token.text}{{{remark}}}{{{below}}}", token)


def plain_words(latex: str) -> str:
    """Without fonts. A reference to a label is that label in brackets."""
    words = []
    for token in tokens_of(_REFERENCE.sub(r"(\1)", latex), Place("", 1)):
        if _UNSEEN.fullmatch(token.text):
            words.append(token._replace(kind="text", text=" "))
        elif not (token.kind == "shift" or _WORDS.fullmatch(token.text) or token.text in _FONTS):
            words.append(token)
        elif token.kind == "command":
            words.append(token._replace(kind="text", text=" "))
    return " ".join(_PLAIN_BRACES.sub(r"\1", written_out(words)).split())
