"""The words and signs of the language. Each knows its place, and each sign has one spelling."""

import re
from typing import Literal, NamedTuple

from indep.text.names import BARE_NAME, QUOTED_NAME, QUOTED_OR_UNCLOSED
from indep.text.syntax.source import NEW_ROW, WIDE_GAP

INDEPENDENT, DEPENDENT = "_||_", "not _||_"
RELATIONS = ("=", "!=", "<", "<=", ">", ">=", "≈", "∝", ":=", "≡")
CLOSING = {"(": ")", "[": "]", "{": "}"}

_PERP = r"(?:[⊥⟂]\s*+[⊥⟂]|[⊥⫫⟂⟘])"
_STROKE = "\u0338"
# The first that matches is taken. Any other character is a sign that stands for itself.
_SPELLINGS = {
    DEPENDENT: rf"{_STROKE}\s*+{_PERP}|{_STROKE}\{{\s*+{_PERP}\s*+\}}|{_PERP}{_STROKE}\s*[⊥⟂]?",
    INDEPENDENT: rf"_\|\|?_|{_PERP}",
    "<=>": "<=>|[⇔⟺]",
    "<->": "<-+>|[↔⟷]",
    "=>": "=>|[⇒⟹]",
    "->": "->|[→⟶]",
    "⇐": "[⇐⟸]",
    "<=": "<=|[≤⩽]",
    ">=": ">=|[≥⩾]",
    "!=": rf"!=|≠|{_STROKE}\s*=|={_STROKE}",
    "∉": rf"∉|{_STROKE}\s*∈",
    ":=": ":=|[≔≜]",
    "⊆": "[⊆⊂]",
    "⊇": "[⊇⊃]",
    "⊨": r"⊨|⊧",
    "|": "[|∣]",
    "*": "[*×·⋅∗]",
    "/": "[/÷∕]",
    "-": "[-−–]",
    "...": r"\.\.\.|[…⋯]",
    "..": r"\.\.",
    "\\frac": r"\\frac",
    "\\over": r"\\over",
}
_SIGNS = {f"sign{number}": sign for number, sign in enumerate(_SPELLINGS)}
_TOKEN = re.compile(
    r"(?P<gap>(?:[\s\u200b\ufeff]+|#[^\n]*)*+)"
    rf"(?:(?P<word>{BARE_NAME})|(?P<quoted>(?:{QUOTED_NAME})'*)|(?P<unclosed>{QUOTED_OR_UNCLOSED})|"
    + "|".join(f"(?P<{group}>{_SPELLINGS[sign]})" for group, sign in _SIGNS.items())
    + r"|(?P<other>.)|(?P<end>\Z))"
)
# A name may hold dots, but those of 1..6, X_1...X_3 and X_1... leave something out.
_BEFORE_DOTS = re.compile(
    r"[0-9]+(?=\.\.)"
    r"|(?P<stem>[^\W\d_]+)(?:_?[0-9]+|_[^\W\d_])'*(?=\.\.+(?P=stem)[_0-9]|\.\.\.\Z)"
)


class Token(NamedTuple):
    kind: Literal["word", "quoted", "sign", "end"]
    text: str  # a quoted name has its quotation marks, and so is never taken for a keyword
    start: int  # in the plain text
    end: int
    gap: str  # the blanks and comments before it

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")

    @property
    def begins_line(self) -> bool:
        return "\n" in self.gap or NEW_ROW in self.gap

    @property
    def follows_break(self) -> bool:
        return self.begins_line or WIDE_GAP in self.gap


def token_at(plain: str, offset: int) -> Token:
    match = _TOKEN.match(plain, offset)
    assert match is not None and match.lastgroup is not None
    group, gap, start = match.lastgroup, match["gap"], match.end("gap")
    text = match[group]
    if group == "word":
        if ".." in text and (before := _BEFORE_DOTS.match(text)):
            text = before[0]
        return Token("word", text, start, start + len(text), gap)
    if group == "quoted":
        return Token("quoted", text, start, match.end(), gap)
    if group == "end":
        return Token("end", "", start, start, gap)
    return Token("sign", _SIGNS.get(group, text), start, match.end(), gap)
