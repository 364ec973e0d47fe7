"""Whole claims: connectives, quantifiers, side conditions, and several claims in one text."""

import re
from typing import NamedTuple, TypeGuard

from indep.kernel.core.budget import Budget
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.entries import PROVISOS
from indep.text.syntax.existence import read_for_some, read_there_are
from indep.text.syntax.expressions import read_bound_names, read_expression, read_links
from indep.text.syntax.extremes import read_bounds
from indep.text.syntax.indexed import (
    read_further_spans,
    read_span,
    sees_quantifier,
    take_quantifier,
)
from indep.text.syntax.sequences import read_markov_chain
from indep.text.syntax.source import WIDE_GAP, Place
from indep.text.syntax.statements import (
    CONNECTIVES,
    read_event_relation,
    read_same_set,
    read_statement,
    sees_statement,
)
from indep.text.syntax.tokens import CLOSING

_BINDING = {"(": 0, "[": 0, "<=>": 1, "=>": 2, "<=": 2, "or": 3, "and": 4, ",": 4, "not": 5}
_SATISFIES = re.compile(r"[Pp]\s*[⊨⊧]")
_FOR_DIFFERENT = re.compile(
    r",?\s*(?:∀|for(?:\s+(?:all|each|every))?\s)\s*"
    r"(?P<first>[ijkl])\s*(?P<sign>≠|!=|<)\s*(?P<second>[ijkl])\b(?!\s*[-+<≤≠])"
)
_INDEPENDENCES = re.compile(r"[Iℐ]\s*\(\s*[Pp]\s*\)")


def parse_claim_text(
    text: str, clock: Budget | None = None, is_premise: bool = False
) -> tree.Claim:
    cursor = Cursor(text, clock)
    if chain := read_markov_chain(cursor, is_premise):
        return chain
    cursor.take("=>", "∴")  # it follows from what the text said before
    at, claims = cursor.place, [_line(cursor)]
    while True:
        punctuation = cursor.token
        cursor.take(".", ",", ";")
        if cursor.at_end and punctuation.text != ";":
            return claims[0] if len(claims) == 1 else tree.Lines(at, tuple(claims))
        if not cursor.token.begins_line or cursor.at_end:
            cursor.token = punctuation
            raise cursor.unexpected("the end")
        claims.append(_line(cursor))


def parse_expression_text(text: str, clock: Budget | None = None) -> tree.Expression:
    cursor = Cursor(text, clock)
    expression = read_expression(cursor)
    cursor.finish()
    return expression


def _line(cursor: Cursor) -> tree.Claim:
    spans: list[tree.Span] = []
    names: list[tree.Entry] = []
    while cursor.sees("∀") or (cursor.sees("for") and cursor.following.text == "all"):
        _quantifier(cursor, spans, names, leading=True)
        cursor.take(":", ",", ".")
    claim = _Connectives(cursor).read()
    while True:
        if apart := cursor.take_pattern(_FOR_DIFFERENT):
            claim = _for_different(claim, apart)
        elif sees_quantifier(cursor) and not _begins_next_line(cursor):
            _quantifier(cursor, spans, names)
        elif _take_proviso(cursor):
            claim = _with_conditions(cursor, claim)
        else:
            break
    if names:
        claim = tree.ForAll(claim.at, claim, tree.Group(names[0].at, tuple(names)))
    return tree.Repeated(claim.at, claim, tuple(spans)) if spans else claim


def _for_different(claim: tree.Claim, written: re.Match[str]) -> tree.Claim:
    """For all i ≠ j is for i < j, and for j < i."""
    at = claim.at
    first, second = (tree.Label(at, written[name]) for name in ("first", "second"))
    orders = [(first, second)] if written["sign"] == "<" else [(first, second), (second, first)]
    one = tree.Label(at, "1")
    cases = (
        tree.Repeated(
            at, claim, (tree.Span(at, "", tree.IndexSum(at, ((1, low), (1, one))), high),)
        )
        for low, high in orders
    )
    return tree.Connected(at, "and", tuple(cases))


def _begins_next_line(cursor: Cursor) -> bool:
    """Whether the quantifier here stands in front of a claim of its own."""
    token = cursor.token
    return token.begins_line and any(later.text == ":" for later in cursor.ahead(token))


def _quantifier(
    cursor: Cursor, spans: list[tree.Span], names: list[tree.Entry], leading: bool = False
) -> None:
    says_all = take_quantifier(cursor)
    if span := read_span(cursor):
        spans += read_further_spans(cursor, span)
    elif not says_all:
        raise cursor.place.error(
            "`for` needs a range such as i = 1..5; a claim is about all states without it"
        )
    elif leading:
        names += _leading_names(cursor)
    else:
        names += read_bound_names(cursor).entries


def _leading_names(cursor: Cursor) -> list[tree.Entry]:
    """In `∀ x, y, p(x, y) = ...`, the last comma ends the list."""
    start, entries = cursor.token, list(read_bound_names(cursor).entries)
    if cursor.sees("(") and len(entries) > 1:
        last = entries.pop()
        cursor.token = next(t for t in cursor.ahead(start) if t.start == last.at.offset)
    return entries


def _take_proviso(cursor: Cursor) -> bool:
    word = cursor.following if cursor.sees(",") else cursor.token
    is_joined = word.text in ("with", "such", "s.t.")
    if word.text not in PROVISOS and not is_joined:
        return False
    cursor.token = cursor.after(word)
    cursor.take("that")
    return True


def _with_conditions(cursor: Cursor, claim: tree.Claim) -> tree.Claim:
    while True:
        at = cursor.place
        cursor.past_relation = False
        condition = None if sees_statement(cursor) else _comparison(cursor)
        if not is_positivity(condition):
            raise at.error(
                "a claim is only about states where it is defined; "
                "give any other condition as a premise"
            )
        claim = tree.Provided(at, claim, condition, worded=True)
        if not (cursor.sees("and", ",") and cursor.begins_claim(cursor.following)):
            return claim
        cursor.advance()


def is_positivity(claim: tree.Claim | None) -> TypeGuard[tree.Chain]:
    match claim:
        case tree.Chain(
            first=tree.Chance(),
            links=(tree.Link(relation=">" | "!=", right=tree.Number(digits="0")),),
        ):
            return True
    return False


def _comparison(cursor: Cursor) -> tree.Chain:
    first = read_expression(cursor)
    return tree.Chain(first.at, first, read_links(cursor))


class _Waiting(NamedTuple):
    sign: str  # a connective, a comma that serves as `and`, `not` or an opening bracket
    at: Place


class _Connectives:
    """They are kept on a stack, so that any number of brackets and `not`s may stand."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.claims: list[tree.Claim] = []
        self.waiting: list[_Waiting] = []

    def read(self) -> tree.Claim:
        cursor = self.cursor
        while True:
            at = cursor.place
            cursor.past_relation = False
            if cursor.take_pattern(_SATISFIES):
                continue
            if cursor.take("not", "¬"):
                self.waiting.append(_Waiting("not", at))
            elif self._sees_bracketed_claim():
                self.waiting.append(_Waiting(cursor.advance().text, at))
            else:
                self.claims.append(self._simple_claim())
                while (connective := self._take_connective()) is None:
                    self._combine(above=0)
                    if not self.waiting:
                        return self.claims[0]
                    cursor.expect(CLOSING[self.waiting.pop().sign])
                    self._take_membership()
                self._wait(connective)

    def _simple_claim(self) -> tree.Claim:
        cursor = self.cursor
        if between_sets := read_same_set(cursor) or read_event_relation(cursor):
            return between_sets
        at, functions = cursor.place, read_there_are(cursor)
        if not functions and sees_statement(cursor):
            return read_statement(cursor)
        if not functions and (bounds := read_bounds(cursor)):
            return bounds
        chain = _comparison(cursor)
        functions = functions or read_for_some(cursor)
        return tree.ForSome(at, chain, functions) if functions else chain

    def _sees_bracketed_claim(self) -> bool:
        """Whether a bracket holds a whole claim, and not just the start of one."""
        cursor = self.cursor
        if not cursor.sees("(", "["):
            return False
        token = cursor.past_bracket(cursor.token)
        if token.text in (".", ","):
            token = cursor.after(token)
            if token.text == "(":  # a list of claims, or of sets
                return cursor.begins_claim(cursor.following)
        if token.follows_break and token.text == "(":
            return cursor.begins_claim(cursor.following)
        ends = (")", "]", "for", "∀", "∈", "∉")
        return token.kind == "end" or token.text in ends or token.text in CONNECTIVES

    def _take_membership(self) -> None:
        """(X ⊥ Y) ∈ I(P) says no more than X ⊥ Y."""
        cursor, at = self.cursor, self.cursor.place
        if sign := cursor.take("∈", "∉"):
            if not cursor.take_pattern(_INDEPENDENCES):
                raise cursor.unexpected("I(P), the independences of the distribution")
            if sign.text == "∉":
                self.claims.append(tree.Denial(at, self.claims.pop()))

    def _take_connective(self) -> _Waiting | None:
        cursor, at = self.cursor, self.cursor.place
        if cursor.sees(",") and cursor.following.text in CONNECTIVES:
            cursor.advance()
        if cursor.token.text in CONNECTIVES:
            return _Waiting(CONNECTIVES[cursor.advance().text], at)
        has_comma = cursor.sees(",", ";")
        first = cursor.following if has_comma else cursor.token
        if first.begins_line or first.text in ("for", "∀", "with", "such", *PROVISOS):
            return None
        is_decimal_comma = has_comma and not first.gap and first.text[:1].isdecimal()
        if not (has_comma or WIDE_GAP in first.gap) or is_decimal_comma:
            return None
        inner = cursor.after(first) if first.text == "(" else first
        if not (cursor.begins_claim(first) or cursor.begins_claim(inner)):
            return None
        cursor.token = first
        return _Waiting(",", at)

    def _wait(self, connective: _Waiting) -> None:
        binding = _BINDING[connective.sign]
        if connective.sign in ("and", "or", ","):
            self._combine(above=binding - 1)
        else:
            self._combine(above=binding)
            if self.waiting and _BINDING[self.waiting[-1].sign] == binding:
                raise connective.at.error("two of these in a row are ambiguous; add brackets")
        self.waiting.append(connective)

    def _combine(self, above: int) -> None:
        """Apply the waiting signs that bind more tightly than that."""
        while self.waiting and _BINDING[self.waiting[-1].sign] > above:
            (sign, at), last = self.waiting.pop(), self.claims.pop()
            if sign == "not":
                denied = last.denied if isinstance(last, tree.Denial) else tree.Denial(at, last)
                self.claims.append(denied)
                continue
            first = self.claims.pop()
            if sign == "," and is_positivity(last):
                self.claims.append(tree.Provided(last.at, first, last, worded=False))
                continue
            connective = "<=" if sign == "<=" else CONNECTIVES.get(sign, "and")
            parts: tuple[tree.Claim, ...] = (first, last)
            is_flat = connective in ("and", "or")
            if is_flat and isinstance(first, tree.Connected) and first.connective == connective:
                at, parts = first.at, (*first.parts, last)
            self.claims.append(tree.Connected(at, connective, parts))
