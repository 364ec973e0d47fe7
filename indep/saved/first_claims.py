"""The claims and graphs of format 1, which saved them as text alone.

This reader is frozen: each name is what it looks like, and nothing is ever added to it.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeVar

from indep.kernel.core.budget import MAX_TABLE
from indep.kernel.core.errors import InputError, OversizeError
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Names,
    Not,
    Or,
    Probability,
    Product,
    Sum,
    negation,
)
from indep.kernel.core.numbers import read_number
from indep.kernel.core.schema import MAX_NESTING

Part = TypeVar("Part")

_MARKS = (
    "\u0300-\u0337\u0339-\u036f\u0483-\u0489\u0591-\u05bd\u0610-\u061a\u064b-\u065f"
    "\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e"
    "\u17b4-\u17d3\u200c\u200d\u3099\u309a"
)
_LETTER = r"(?:[^\W_]|_(?!\|\|?_))"
BARE = rf"{_LETTER}(?:{_LETTER}|[.'{_MARKS}])*"
QUOTED = r'"(?:[^"\\\n]|\\.)*"|“[^”\n]*”'
QUOTED_OR_UNCLOSED = re.compile(r'"(?:[^"\\\n]|\\.)*"?|“[^”\n]*”?')

_ESCAPE = re.compile(r'\\(["\\]|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})')
_BLANKS = re.compile(r"(?:[\s\u200b\ufeff]+|#[^\n]*)*+")
_BLANKS_IN_LINE = re.compile(r"(?:[^\S\n]+|[\u200b\ufeff]|#[^\n]*)*+")
_PERP = r"[⊥⟂]\s?[⊥⟂]|[⊥⫫⟂⟘]"
_INDEPENDENT = rf"_\|\|?_|{_PERP}|\\perp(?:(?:\\!|\s)*\\perp)?(?![a-zA-Z])"
_DEPENDENT = rf"(?:{_PERP})\u0338|\\not\s*\\perp(?![a-zA-Z])"
_BAR = r"[|∣]|\\mid(?![a-zA-Z])"
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![.0-9])"
_PROBABILITY, _SUM = r"(?:Pr|P|p|ℙ)\s*\(", r"(?:\\?sum|[∑Σ])_"
_ARROW = r"<-+>|-+>|<-+|--+|[→←↔⟶⟵⟷—–]"
_EDGES = {(False, False): "--", (False, True): "->", (True, False): "<-", (True, True): "<->"}
_CLOSING = {"(": r"\)", "[": r"\]", "{": r"\}"}


class Drawing(NamedTuple):
    nodes: list[str]
    hidden: list[str]
    edges: list[tuple[str, str, str]]  # each with its sign in the middle


def unquoted(name: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return escape[1] if len(escape[1]) == 1 else chr(int(escape[1][1:], 16))

    return _ESCAPE.sub(character, name[1:-1]) if name[0] in '"“' else name


def has_independence(text: str) -> bool:
    return bool(re.search(_INDEPENDENT, QUOTED_OR_UNCLOSED.sub("q", text)))


def read_claim(text: str) -> Claim:
    reader = _Reader(text)
    if has_independence(text):
        parts = [reader.statement()]
        while reader.take(r"or(?![\w.'])|∨"):
            parts.append(reader.statement())
        return reader.finished(parts[0] if len(parts) == 1 else Or(tuple(parts)))
    left = reader.expression()
    reader.expect("=")
    return reader.finished(Equation(left, reader.expression()))


def read_expression(text: str) -> Expression:
    reader = _Reader(text)
    return reader.finished(reader.expression())


def read_graph(text: str) -> Drawing:
    reader, drawing = _Reader(text), Drawing([], [], [])
    while reader.take(r"[,;\s]*") and not reader.take(r"\Z"):
        before = reader.nodes(drawing)
        while arrow := reader.take(_ARROW, _BLANKS_IN_LINE):
            sign = _EDGES[arrow[0][0] in "<←↔⟵⟷", arrow[0][-1] in ">→↔⟶⟷"]
            after = reader.nodes(drawing)
            if len(before) * len(after) + len(drawing.edges) > MAX_TABLE:
                raise OversizeError(f"the graph has more than the limit of {MAX_TABLE:,} edges")
            drawing.edges.extend((first, sign, last) for first, last in product(before, after))
            before = after
        if not reader.take(r"[,;\n]|\Z", _BLANKS_IN_LINE):
            raise reader.error()
    return drawing


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.offset, self.depth = text, 0, 0

    def sees(self, pattern: str, blanks: re.Pattern[str] = _BLANKS) -> re.Match[str] | None:
        gap = blanks.match(self.text, self.offset)
        return re.compile(pattern).match(self.text, gap.end() if gap else self.offset)

    def take(self, pattern: str, blanks: re.Pattern[str] = _BLANKS) -> re.Match[str] | None:
        if match := self.sees(pattern, blanks):
            self.offset = match.end()
        return match

    def expect(self, pattern: str) -> str:
        if match := self.take(pattern):
            return match[0]
        raise self.error()

    def error(self) -> InputError:
        return InputError(f"column {self.offset + 1}: format 1 has no such notation")

    def finished(self, whole: Part) -> Part:
        self.expect(r"\Z")
        return whole

    def inside(self, opening: str | None, read: Callable[[], Part]) -> Part:
        self.depth += 1
        if self.depth > MAX_NESTING + 1:
            raise InputError(f"brackets and sums nest deeper than the limit of {MAX_NESTING}")
        part = read()
        if opening:
            self.expect(_CLOSING[opening[-1]])
        self.depth -= 1
        return part

    def name(self) -> str:
        return unquoted(self.expect(f"{QUOTED}|{BARE}"))

    def events(self) -> tuple[Event, ...]:
        events: list[Event] = []
        while not events or self.take(","):
            name = self.name()
            state = self.take("=") and unquoted(self.expect(rf"-[0-9][\w.]*|{QUOTED}|{BARE}"))
            events.append((name, state))
        return tuple(events)

    def side(self) -> tuple[Event, ...]:
        if self.take(r"∅|\{\s*\}"):
            return ()
        bracket = self.take("[({]")
        return self.inside(bracket and bracket[0], self.events)

    def names(self) -> Names:
        events = self.side()
        if any(state is not None for _, state in events):
            raise self.error()
        return tuple(dict.fromkeys(name for name, _ in events))

    def statement(self) -> Claim:
        """Brackets and `not`s may stand to any depth."""
        opened, is_denied = [], False
        side_in_brackets = rf"\((?:{QUOTED}|[^()\"“⊥⫫⟂⟘|\\])*\)"
        while not self.sees(side_in_brackets) and (mark := self.take(r"not(?![\w.'])|[¬(\[]")):
            if mark[0] in _CLOSING:
                opened.append(mark[0])
            else:
                is_denied = not is_denied
        x = self.names()
        is_dependence = bool(self.take(_DEPENDENT)) or not self.expect(_INDEPENDENT)
        y = self.names()
        given = dict(self.side()) if self.take(_BAR) else {}
        for bracket in reversed(opened):
            self.expect(_CLOSING[bracket])
        x, y = (tuple(name for name in side if name not in given) for side in (x, y))
        free = tuple(name for name, state in given.items() if state is None)
        fixed = tuple((name, state) for name, state in given.items() if isinstance(state, str))
        statement: Claim = Independence(x, y, free, fixed)
        statement = Not(statement) if is_dependence else statement
        return negation(statement) if is_denied else statement

    def expression(self) -> Expression:
        terms: list[tuple[int, Expression]] = []
        while (sign := self.take("[-−–+]")) or not terms:
            terms.append((-1 if sign and sign[0] != "+" else 1, self.product()))
        return terms[0][1] if len(terms) == 1 and terms[0][0] > 0 else Addition(tuple(terms))

    def product(self) -> Expression:
        factors: list[Expression] = []
        divisors: list[Expression] = []
        sign, has_slash = None, False
        while True:
            part = self.atom()
            if sign and sign[0] in "/÷∕":
                divisors.append(part)
                has_slash = True
            elif has_slash and not sign:
                raise self.error()
            elif isinstance(part, Product):  # brackets round a product change nothing
                factors += part.factors
                divisors += part.divisors
            else:
                factors.append(part)
            sign = self.take("[*×·⋅∗/÷∕]")
            if not (sign or self.sees(rf"{_PROBABILITY}|{_NUMBER}|{_SUM}|[(\[]")):
                is_single = len(factors) == 1 and not divisors
                return factors[0] if is_single else Product(tuple(factors), tuple(divisors))

    def atom(self) -> Expression | Fraction:
        if self.take(_PROBABILITY):
            events = self.events()
            given = self.events() if self.take(_BAR) else ()
            self.expect(r"\)")
            return Probability(events, given)
        if self.take(_SUM):
            names = self.names() if self.sees(r"\{") else (self.name(),)
            return Sum(names, self.inside(None, self.product))
        if bracket := self.take(r"[(\[]"):
            return self.inside(bracket[0], self.expression)
        return read_number(self.expect(_NUMBER))

    def nodes(self, drawing: Drawing) -> list[str]:
        names: list[str] = []
        has_braces = self.take(r"\{")
        while not names or (has_braces and not self.take(r"\}")):
            if names:
                self.take(",")
            names.append(self.name())
            if self.take(r"\[\s*(?i:hidden|latent)\s*\]", _BLANKS_IN_LINE):
                drawing.hidden.append(names[-1])
        drawing.nodes.extend(names)
        return names
