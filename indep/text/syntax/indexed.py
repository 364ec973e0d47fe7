"""Names with their subscripts, and the ranges of indices."""

import re
from dataclasses import replace
from typing import Any

from indep.text.names import RESERVED, unquote
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.source import Place
from indep.text.syntax.tokens import Token

_SUBSCRIPTED = re.compile(r"(.*_)([^\W_]+)('*)")
_NEGATIVE = re.compile(r"[-−]([0-9][\w.]*)")
_LABEL = re.compile(r"(?:[^\W_]|(?<=\w)_(?=\w))+'*")
_PRIMES = re.compile("'+")
_FRACTIONAL = re.compile(r"[0-9]*\.[0-9]")
_DOTS = re.compile(r"(?:,\s*)?(?:\.\.\.?|[…⋯])(?:\s*,)?")
_ALL_BUT = re.compile(r"[∖¬≠]|[-−](?=\s*\w+\s*\})")
_LOWERED_STAR = re.compile(r"[*∗]|\{\s*[*∗]\s*\}")
_RAISED_MARK = re.compile(
    r"\^(\{)?\s*(?:[*∗]|(?P<word>new|old|rep|pred|test|train|obs|miss?)\b)(?(1)\s*\})(?!_)"
)
_AN_INDEX = "an index, which is an integer expression such as i+1"
_EVERY = ("all", "each", "every", "any")


def name_from_text(at: Place, text: str, bold: bool = False) -> tree.Name:
    if "_" in text and (parts := _SUBSCRIPTED.fullmatch(text)):
        return tree.Name(at, parts[1], (tree.Label(at, parts[2]),), parts[3], bold=bold)
    return tree.Name(at, text, bold=bold)


def read_name(cursor: Cursor, is_state: bool = False) -> tree.Name:
    at, token = cursor.place, cursor.token
    if is_state and (negative := cursor.take_pattern(_NEGATIVE)):
        return tree.Name(at, f"-{negative[1]}")
    if not token.is_name:
        raise cursor.unexpected("a name")
    cursor.advance()
    if token.kind == "quoted":
        quoted = token.text.rstrip("'")
        return tree.Name(at, unquote(quoted), (), token.text[len(quoted) :], quoted=True)
    text, bold = token.text, token.start in cursor.source.bold
    if text in RESERVED and not is_state:
        raise at.error(f'{text} is a word of the language; write "{text}"')
    if variant := _variant(cursor, at, token):
        return variant
    if text.endswith("_") and (brace := cursor.take_attached("{")):
        subscripts = _subscripts(cursor, brace)
        primes = None if cursor.token.gap else cursor.take_pattern(_PRIMES)
        return tree.Name(at, text, subscripts, primes[0] if primes else "", bold=bold)
    if text.endswith(".") and (cursor.at_end or cursor.token.follows_break):
        return tree.Name(at, text, closing=True)
    return name_from_text(at, text, bold)


def _variant(cursor: Cursor, at: Place, token: Token) -> tree.Name | None:
    """ỹ, y^* or y^{new}, whose first token is taken already."""
    if token.start in cursor.source.accented:
        return tree.Name(at, token.text, variant_of=token.text[0])
    letter = token.text.removesuffix("_")
    if cursor.token.gap or not letter.isalpha():
        return None
    if mark := cursor.take_pattern(_RAISED_MARK if letter == token.text else _LOWERED_STAR):
        word = mark.groupdict().get("word") or "star"
        return replace(name_from_text(at, f"{letter}_{word}"), variant_of=letter)
    return None


def _subscripts(cursor: Cursor, brace: Token) -> tuple[tree.Subscript, ...]:
    with cursor.nested(brace):
        subscripts = [_subscript(cursor)]
        while cursor.take(","):
            subscripts.append(_subscript(cursor))
    return tuple(subscripts)


def _subscript(cursor: Cursor) -> tree.Subscript:
    at = cursor.place
    if cursor.take_pattern(_ALL_BUT):
        return tree.Others(at, "!=", read_index(cursor))
    if sign := cursor.take("<", "<=", ">", ">="):
        relation: Any = sign.text
        return tree.Others(at, relation, read_index(cursor))
    first = read_index(cursor)
    if cursor.take(":") or cursor.take_pattern(_DOTS):
        return tree.IndexRange(at, first, read_index(cursor))
    return first


def read_index(cursor: Cursor) -> tree.Index:
    at = cursor.place
    sign = cursor.take("+", "-")
    terms = [(-1 if sign and sign.text == "-" else 1, _index_product(cursor))]
    while sign := cursor.take("+", "-"):
        terms.append((-1 if sign.text == "-" else 1, _index_product(cursor)))
    match terms:
        case [(1, only)]:
            return only
    return tree.IndexSum(at, tuple(terms))


def _index_product(cursor: Cursor) -> tree.Index:
    at, factors = cursor.place, [read_index_factor(cursor)]
    while cursor.take("*") or _multiplies_unsigned(cursor):
        factors.append(read_index_factor(cursor))
    return factors[0] if len(factors) == 1 else tree.IndexProduct(at, tuple(factors))


def _multiplies_unsigned(cursor: Cursor) -> bool:
    """Outside braces, a word after a blank is no longer part of the index."""
    token = cursor.token
    return (token.text == "(" or token.kind == "word") and (cursor.depth > 0 or not token.gap)


def read_index_factor(cursor: Cursor) -> tree.Index:
    at = cursor.place
    if bracket := cursor.take("(", "{"):
        with cursor.nested(bracket):
            return read_index(cursor)
    if cursor.sees_pattern(_FRACTIONAL):
        raise at.error("an index or a power is a whole number; the language has no roots")
    if label := cursor.take_pattern(_LABEL):
        return tree.Label(at, label[0])
    raise cursor.unexpected(_AN_INDEX)


def read_ends(cursor: Cursor) -> tuple[tree.Index, tree.Index] | None:
    """1..5, 1:5, 1 to 5 or {1, 2, ..., 5}. If no range stands here, nothing is taken."""
    start = cursor.token
    brace = cursor.take("{")
    if cursor.token.kind == "word" or cursor.sees("(", "-"):
        first = read_index(cursor)
        number = first.text if isinstance(first, tree.Label) else ""
        is_counted = number.isdecimal() and len(number) < 10 and cursor.sees(",")
        if is_counted and cursor.following.text == str(int(number) + 1):
            cursor.token = cursor.after(cursor.following)
        if cursor.take_pattern(_DOTS) or cursor.take(":", "to"):
            last = read_index(cursor)
            if brace:
                cursor.expect("}")
            return first, last
    cursor.token = start
    return None


def sees_quantifier(cursor: Cursor) -> bool:
    """`for` or ∀, perhaps after a comma, where no variable of that name could be meant."""
    token = cursor.following if cursor.sees(",") else cursor.token
    return token.text == "∀" or (token.text == "for" and cursor.after(token).is_name)


def take_quantifier(cursor: Cursor) -> bool:
    """Take what `sees_quantifier` saw, and tell whether it says "all"."""
    cursor.take(",")
    if cursor.advance().text == "∀":
        return True
    return cursor.following.is_name and cursor.take(*_EVERY) is not None


def read_span(cursor: Cursor) -> tree.Span | None:
    """i = 1..5, or 1 ≤ i ≤ 5. If neither stands here, nothing is taken."""
    at, start = cursor.place, cursor.token
    if start.kind == "word" and cursor.following.text in ("=", "∈", "in"):
        cursor.token = cursor.after(cursor.following)
        if ends := read_ends(cursor):
            return tree.Span(at, start.text, *ends)
    elif start.kind == "word" and start.text.isalpha() and cursor.following.text in ("<=", ">="):
        letter, is_upper = tree.Label(at, cursor.advance().text), cursor.advance().text == "<="
        bound = read_index(cursor)
        return tree.Span(at, "", *((letter, bound) if is_upper else (bound, letter)))
    elif start.text.isdecimal() and cursor.following.text == "<=":
        counter = cursor.after(cursor.following)
        if counter.kind == "word" and cursor.after(counter).text == "<=":
            cursor.token = cursor.after(cursor.after(counter))
            return tree.Span(at, counter.text, tree.Label(at, start.text), read_index(cursor))
    cursor.token = start
    return None


def read_further_spans(cursor: Cursor, first: tree.Span) -> list[tree.Span]:
    spans = [first]
    while cursor.sees(",", "and"):
        separator = cursor.advance()
        if (span := read_span(cursor)) is None:
            cursor.token = separator
            break
        spans.append(span)
    return spans


def read_spans(cursor: Cursor) -> tuple[tree.Span, ...]:
    """What follows each `for` on this line, if there is one."""
    spans: list[tree.Span] = []
    while sees_quantifier(cursor) and not cursor.token.begins_line:
        take_quantifier(cursor)
        if (span := read_span(cursor)) is None:
            raise cursor.place.error("`for` needs a range such as i = 1..5")
        spans += read_further_spans(cursor, span)
    return tuple(spans)
