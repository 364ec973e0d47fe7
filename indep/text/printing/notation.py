"""Mathematics as a row of typed pieces, which text, LaTeX and HTML each set in their own way."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple

from indep.kernel.core.numbers import write_number
from indep.text.names import in_quotes, quote

Kind = Literal[
    "name", "quoted", "number", "sign", "space", "function", "words", "power", "sum", "members"
]

_OUR_SIGNS = re.compile(
    r"(?P<space> +)|(?P<number>\d+)|(?P<function>[A-Za-z]+'?)"
    r"|(?P<sign>_\|\|_|<->|->|<-|--|\.\.\.|<=>|[<>!]=|=>|\{\}|.)"
)


class Token(NamedTuple):
    kind: Kind
    text: str
    under: Sequence[Token] = ()  # below a sum or the sign before; for a value, its variable

    def __str__(self) -> str:
        if self.kind == "sum":
            bound = "".join(map(str, self.under))
            return (
                f"{self.text}_{{{bound}}}"
                if len(self.under) > 1 or "{" in bound
                else f"{self.text}_{bound}"
            )
        if self.kind == "quoted":
            return in_quotes(self.text)
        if self.kind == "power":
            return f"^{self.text}" if self.text.lstrip("-").isalnum() else f"^{{{self.text}}}"
        return quote(self.text) if self.kind == "name" else self.text


class Math(tuple[Token, ...]):
    def __str__(self) -> str:
        return "".join(map(str, self))


@cache
def _signs(literal: str) -> Math:
    return Math(Token(match.lastgroup, match[0]) for match in _OUR_SIGNS.finditer(literal))  # type: ignore[arg-type]


def math(*parts: str | Math) -> Math:
    """Pieces side by side. A string is signs from our own source, and never a user's text."""
    return Math(t for part in parts for t in (_signs(part) if isinstance(part, str) else part))


def one(kind: Kind, text: str, under: Sequence[Token] = ()) -> Math:
    return Math([Token(kind, text, under)])


def named(name: str) -> Math:
    return one("name", name)


def words(text: str) -> Math:
    return one("words", text)


def joined(sign: str | Math, items: Iterable[Math], most: int | None = None) -> Math:
    """With `most`, the middle of a longer row is left out."""
    row = list(items)
    if most is not None and len(row) > most:
        row[most - 2 : -1] = [math("... ", words(f"({len(row) - most + 1:,} more)"), " ...")]
    return math(*[part for item in row for part in (sign, item)][1:])


def listed(names: Iterable[str], most: int | None = None) -> Math:
    """Names with commas between, cut short after `most`."""
    row = list(names)
    if most is None or len(row) <= most:
        return joined(", ", map(named, row))
    return math(listed(row[: most - 1]), " ", words(f"and {len(row) - most + 1:,} more"))


def summed(bound: Math, body: Math) -> Math:
    return math(one("sum", "sum", bound), " ", body) if bound else body


def applied(function: str, arguments: Math, given: Math | None = None) -> Math:
    """As in P(A | B)."""
    return math(function, "(", arguments, *((" | ", given) if given else ()), ")")


def exactly(value: Fraction | int) -> Math:
    return one("number", write_number(value))


def abridged(whole: Math, most: int) -> Math:
    return (
        whole
        if len(whole) <= most
        else math(Math(whole[: most * 3 // 4]), " ... ", Math(whole[-most // 5 :]))
    )
