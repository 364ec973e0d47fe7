"""How names and states are spelled, and what to say about a wrong one."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from indep.kernel.core.errors import InputError

# `\w` leaves out the combining marks that many scripts need inside a word.
_MARKS = (
    "\u0300-\u0337\u0339-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f"
    "\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e"
    "\u17b4-\u17d3\u200c\u200d\u3099\u309a"
)
_LETTER = r"(?:[^\W_]|_(?!\|\|?_))"  # an underscore may begin the sign _||_
BARE_NAME = rf"{_LETTER}(?:{_LETTER}|[.'{_MARKS}])*"
QUOTED_NAME = r'"(?:[^"\\\n]|\\.)*"|“[^”\n]*”'
# For searching. It takes an unclosed name whole, or each mark inside would start another scan.
QUOTED_OR_UNCLOSED = r'"(?:[^"\\\n]|\\.)*"?|“[^”\n]*”?'
RESERVED = ("not", "or", "by")
KEYWORDS = (
    "model",
    "dag",
    "positive",
    "gaussian",
    "function",
    "constant",
    "let",
    "binary",
    "states",
    "event",
    "partition",
    "continuous",
    "discrete",
)
# What LaTeX may put before the word that opens a line.
BEFORE_WORD = r"\s*(?:(?:\$|\\\(|\\begin\{\w+\*?\}\s*+&?)\s*+)?(?:\\text\{)?"
BUILT_IN = ("P", "p", "Pr", "Prob", "ℙ", "E", "𝔼", "Var", "var", "Cov", "cov", "H", "I")

_BARE = re.compile(BARE_NAME)
_SUBSCRIPTED = re.compile(r"([^\W\d_]+)_([0-9]+|[a-z])")
_GREEK_NAMES = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
"""
_GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφϕχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK = dict(zip(map(ord, _GREEK_LETTERS), _GREEK_NAMES.split(), strict=True))
_CAPITAL = re.compile(r"[A-Z](?:_?[0-9]+|_[a-z])?")
_ESCAPE = re.compile(r'\\(["\\]|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})')


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() else f"\\u{ord(c):04x}" if ord(c) < 0x10000 else f"\\U{ord(c):08x}"
        for c in text
    )


def quote(name: str) -> str:
    """A name or state as the language spells it."""
    is_bare = _BARE.fullmatch(name) and name.isprintable() and name not in RESERVED
    # An underscore at the end would take a subscript, and two dots may leave something out.
    return name if is_bare and name[-1] != "_" and ".." not in name else in_quotes(name)


def in_quotes(name: str) -> str:
    return '"' + printable(name.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def unquote(token: str) -> str:
    if token[0] not in '"“':
        return token
    if "\\" not in token:
        return token[1:-1]
    return _ESCAPE.sub(lambda m: m[1] if len(m[1]) == 1 else chr(int(m[1][1:], 16)), token[1:-1])


def listing(names: Iterable[str], most: int | None = None) -> str:
    """Names with commas between, cut short after `most`."""
    names = list(names)
    if most is None or len(names) <= most:
        return ", ".join(map(quote, names))
    return f"{listing(names[: most - 1])} and {len(names) - most + 1:,} more"


def unknown_name(what: str, name: str, known: Iterable[str], where: str = "") -> InputError:
    """The error for a name that is not among the known ones, with the nearest that is."""
    folded = {other.casefold(): other for other in known}
    nearest = get_close_matches(name.casefold()[:200], folded, n=1)
    if nearest:
        hint = f"did you mean {quote(folded[nearest[0]])}?"
    else:
        hint = f"choose from {listing(folded.values(), 12)}" if folded else "there are none"
    return InputError(f"unknown {what} {quote(name)}{where}; {hint}")


def lowered(name: str) -> str:
    """How a variable's value is written. A letter keeps its subscript: x_T is not x_t."""
    return name[0].lower() + name[1:] if name[1:2] == "_" else name.lower()


def spelled_out(name: str) -> str:
    """With each Greek letter as LaTeX calls it."""
    return name if name.isascii() else name.translate(_GREEK)


def run_together(name: str) -> list[str]:
    """The names that XYZ or X_1X_2 would stand for, if it is several with no commas between."""
    parts = _CAPITAL.findall(name)
    return parts if len(parts) > 1 and "".join(parts) == name else []


def with_subscript(name: str) -> tuple[str, str]:
    """X_1 as X and 1; most names have no subscript."""
    match = _SUBSCRIPTED.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")
