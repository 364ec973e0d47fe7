"""Symbols whose names are formulas, such as P(X_2=0|X_1=1), in LaTeX."""

import re
from typing import Any

import sympy

from indep.render import latex
from indep.text.names import QUOTED_NAME

_ENTRY = re.compile(r"(P|phi)\((.*=.*)\)", re.DOTALL)
_PIECE = re.compile(rf"{QUOTED_NAME}|[^=,|]+|.")
_FIT_FOR_SYMPY = re.compile(r"P\((?:[A-Za-z0-9][=,|])+[A-Za-z0-9]\)")
_SIGNS = {"=": "{=}", ",": ", ", "|": r" \mid "}


def name_latex(name: str) -> str:
    entry = _ENTRY.fullmatch(name)
    if entry is None:
        return latex.symbol(name)
    pieces = (match[0] for match in _PIECE.finditer(entry[2]))
    inside = "".join(_SIGNS.get(piece) or _word(piece) for piece in pieces)
    return f"{latex.symbol(entry[1])}({inside})"


def _word(piece: str) -> str:
    return latex.verbatim(piece) if piece.startswith('"') else latex.name(piece)


class Symbol(sympy.Symbol):  # type: ignore[misc]
    """sympy would set all that follows an underscore as a subscript, brackets included.

    Apart from that it is the plain symbol of its name. sympy sorts by the names of classes, so
    this one has its parent's.
    """

    __slots__ = ()

    def _latex(self, printer: object) -> str:
        return name_latex(self.name)

    def __eq__(self, other: object) -> bool:
        if type(other) in (Symbol, sympy.Symbol):
            plain: Any = other
            return bool(self._hashable_content() == plain._hashable_content())
        return False

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = sympy.Symbol.__hash__


def symbol_class(name: str) -> Any:
    needs_help = _ENTRY.fullmatch(name) and not _FIT_FOR_SYMPY.fullmatch(name)
    return Symbol if needs_help else sympy.Symbol
