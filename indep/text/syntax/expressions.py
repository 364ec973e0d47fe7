"""Arithmetic, sums and products, and chains of relations."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any, Literal

from indep.kernel.core.errors import InputError
from indep.text.syntax import tree
from indep.text.syntax.calculus import (
    LOGARITHM,
    read_integral,
    read_logarithm,
    read_weighted,
    sees_differential,
)
from indep.text.syntax.chances import read_chance
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.dots import expressions_between, has_letter_index, terms_between
from indep.text.syntax.entries import PROVISOS, Within, read_entries
from indep.text.syntax.indexed import read_index, read_index_factor, read_name, read_span
from indep.text.syntax.macros import FAMILIES, NAME_THE_WEIGHT, NO_FAMILIES, NO_INDICATORS
from indep.text.syntax.source import NEW_ROW, WIDE_GAP, Place
from indep.text.syntax.tokens import CLOSING, RELATIONS

Operator = Literal["sum", "product"]

_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\.?[0-9]|\.\.)")
_SUM = r"(?:sum(?=_)|[∑Σ]|Sigma(?=_))"
_BIG = re.compile(rf"(?:{_SUM}|(?P<product>prod(?=_)|[∏Π]|Pi(?=_\{{\w+=)))\s*(?=[_^])")
# As copied from a slide, which loses the subscript.
_FLAT_SUM = re.compile(r"[∑Σ]([a-z]'*)(?=[\s∑Σ]|[pP]\()")
_BELOW = re.compile(r"_\s*")
_SUM_AFTER_DOTS = re.compile(rf"(?:\.\.\.|[…⋯])\s*{_SUM}\s*_")
_LETTER_BEFORE_CHANCE = re.compile(r"[a-zA-Zα](?=[pP]\()")
_ALPHA = re.compile(r"α(?=[pP]\()")
_INDICATOR = re.compile(r"[1𝟙](?:_(?!\|)|[(\[{]\s*[A-Z]\w*\s*[)\]}=<>≤≥∈])")
_DIGIT = re.compile("[0-9]")
_EXPONENT = re.compile(r"[0-9]+(?!\.?[0-9])|[^\W\d]")
_SMALL_POWER = re.compile("[²³]")
_EQUATION_NUMBER = re.compile(r"\((?P<number>\d+(?:\.\d+)*[a-z]?)\)[\s.,]*$")
_DOMAIN = re.compile(r"(?i:vals?|dom|range|supp)\s*\(\s*([\w.]+)\s*\)|([\w]+)")
_NO_FACTOR = ("and", "or", "for", "by", "iff", "implies")
_MOMENTS = {"E": "E", "𝔼": "E", "Var": "Var", "var": "Var", "Cov": "Cov", "cov": "Cov"}
_LETTER_BEFORE_MEAN = re.compile(r"[a-dU-Z](?=(?:E|Var|Cov)[(\[])")  # as in aE[X]
_DIFFERENTIAL_ENTROPY = re.compile(r"h\s*\(\s*[A-Z][^()|∣]*[|∣]")


def read_links(cursor: Cursor) -> tuple[tree.Link, ...]:
    """One or more relations, each with the side that follows it."""
    if not cursor.sees(*RELATIONS):
        raise cursor.unexpected("=")
    cursor.past_relation = True
    links = []
    while cursor.sees(*RELATIONS):
        at, relation = cursor.place, cursor.advance().text
        free_of = None
        if relation == "∝" and cursor.take_pattern(_BELOW):
            free_of = _binders(cursor)
        relation = "=" if relation in (":=", "≡") else relation
        links.append(tree.Link(at, relation, read_expression(cursor), free_of))
        if _sees_continued_chain(cursor):
            cursor.advance()
    return tuple(links)


def _sees_continued_chain(cursor: Cursor) -> bool:
    """A row may end in a comma or a full stop, though the next goes on with the chain."""
    following = cursor.following
    return cursor.sees(",", ".") and following.text in RELATIONS and following.begins_line


def read_expression(cursor: Cursor) -> tree.Expression:
    at, terms = cursor.place, list[tuple[int, tree.Expression]]()
    while (sign := cursor.take("+", "-")) or not terms:
        is_added = sign is None or sign.text == "+"
        dots = cursor.place
        has_dots = is_added and sign and cursor.take("...") and cursor.expect("+")
        term = _product(cursor)
        if has_dots:
            added = takewhile(lambda signed: signed[0] > 0, reversed(terms[-2:]))
            before = [earlier for _, earlier in added][::-1]
            terms += [(1, filled) for filled in expressions_between(cursor, before, term, dots)]
        terms.append((1 if is_added else -1, term))
    match terms:
        case [(1, only)]:
            return only
    return tree.Terms(at, tuple(terms))


def _product(cursor: Cursor, in_logarithm: bool = False) -> tree.Expression:
    at, factors = cursor.place, [(1, _power(cursor))]
    slash: Place | None = None
    while True:
        place, previous = cursor.place, factors[-1][1]
        is_ended = in_logarithm and _sees_logarithm(cursor)
        sign = None if is_ended else cursor.take("*", "/")
        if sign and sign.text == "*" and sees_differential(cursor):
            sign = None
        if is_ended or (sign is None and not _sees_factor(cursor, previous)):
            return factors[0][1] if len(factors) == 1 else tree.Factors(at, tuple(factors))
        if sign and sign.text == "/":
            slash = place
            factors.append((-1, _power(cursor)))
            continue
        dots = cursor.place
        has_dots = cursor.take("...")
        if has_dots:
            cursor.take("*")
        if slash and has_dots:
            raise dots.error("dots cannot follow a division")
        if has_dots and (cursor.at_end or cursor.sees(*RELATIONS, ".", ",")):
            return tree.Factors(at, (*factors, (1, tree.Dots(dots))))
        if slash and not sign:
            raise slash.error("a / b c is ambiguous; write a / (b c) or a / b * c")
        factor = _power(cursor)
        if has_dots:
            before = [earlier for _, earlier in factors[-2:]]
            factors += [(1, filled) for filled in expressions_between(cursor, before, factor, dots)]
        elif not sign and isinstance(previous, tree.Number) and isinstance(factor, tree.Number):
            raise place.error("two numbers stand side by side; join the digits, or write * between")
        factors.append((1, factor))


def _sees_logarithm(cursor: Cursor) -> bool:
    token = cursor.following if cursor.sees("*", "/") else cursor.token
    return LOGARITHM.match(cursor.source.plain, token.start) is not None


def _sees_factor(cursor: Cursor, previous: tree.Expression) -> bool:
    """Whether one more factor follows, with no sign before it."""
    token = cursor.token
    if token.text == ".":  # as in .5, which after a bracket could be a full stop and a 5
        return bool(token.gap and cursor.sees_pattern(_NUMBER))
    if not (token.is_name or token.text in ("(", "[", "{", *"∑∏∫∬∭", "\\frac", "...")):
        return False
    if sees_differential(cursor):
        return False
    if (
        not token.gap
        and token.text in ("2", "3")
        and isinstance(previous, tree.Chance | tree.Bracketed)
    ):
        raise cursor.place.error(f"write ^{token.text} for a power, or * {token.text} for a factor")
    if token.text in _NO_FACTOR or (token.text in PROVISOS and cursor.following.is_name):
        return False
    if token.gap and (tag := cursor.sees_pattern(_EQUATION_NUMBER)):
        is_arithmetic = isinstance(previous, tree.Bracketed) and len(token.gap) == 1
        if not (is_arithmetic or tag["number"].startswith("0")) or token.follows_break:
            raise cursor.place.error(
                "this looks like an equation's number; leave it out, or write *"
            )
    if not token.follows_break:
        return True
    is_typeset = NEW_ROW in token.gap or WIDE_GAP in token.gap
    if cursor.past_relation and cursor.begins_claim(token):
        # In LaTeX the end of a line is a mere blank, so the product may well go on.
        if is_typeset or not cursor.source.is_latex or isinstance(previous, tree.Number):
            return False
    elif NEW_ROW in token.gap or WIDE_GAP not in token.gap:
        return True
    raise cursor.place.error("after this break, write * for a factor, or `and` for a new claim")


def _power(cursor: Cursor) -> tree.Expression:
    base, at = _atom(cursor), cursor.place
    if small := cursor.take_pattern(_SMALL_POWER):
        return tree.Power(at, base, tree.Label(at, "2" if small[0] == "²" else "3"))
    if not cursor.take("^"):
        return base
    if cursor.take("-"):
        return tree.Power(at, base, tree.IndexSum(at, ((-1, _superscript(cursor)),)))
    return tree.Power(at, base, _superscript(cursor))


def _superscript(cursor: Cursor) -> tree.Index:
    """With no brackets, it is one number or one letter."""
    at = cursor.place
    if bare := cursor.take_pattern(_EXPONENT):
        return tree.Label(at, bare[0])
    return read_index_factor(cursor)


def _atom(cursor: Cursor) -> tree.Expression:
    at = cursor.place
    if chance := read_chance(cursor):
        return chance
    if cursor.sees_pattern(_INDICATOR):
        raise at.error(NO_INDICATORS)
    if number := cursor.take_pattern(_NUMBER):
        return tree.Number(at, number[0], cursor.take("%") is not None)
    if bracket := cursor.take("(", "[", "{"):
        with cursor.nested(bracket):
            inner = read_expression(cursor)
            if cursor.take("\\over"):
                inner = tree.Factors(at, ((1, inner), (-1, read_expression(cursor))))
        return tree.Bracketed(at, inner)
    if cursor.take("\\frac"):
        parts = (1, _fraction_part(cursor)), (-1, _fraction_part(cursor))
        return tree.Factors(at, parts, is_fraction=True)
    if big := cursor.take_pattern(_BIG):
        with cursor.nested():
            return _big_operator(cursor, at, "product" if big["product"] else "sum")
    if flat := cursor.take_pattern(_FLAT_SUM):
        with cursor.nested():
            binders = tree.Group(at, (tree.Name(at, flat[1]),))
            return tree.Over(at, "sum", binders, _product(cursor))
    if special := _calculus(cursor):
        return special
    if cursor.take_pattern(_ALPHA):
        return tree.Call(at, tree.Name(at, "α"))
    if letter := cursor.take_pattern(_LETTER_BEFORE_MEAN):
        return tree.Call(at, tree.Name(at, letter[0]))
    if cursor.following.text in ("(", "["):
        if cursor.token.text in _MOMENTS:
            return _moment(cursor)
        if cursor.sees("H", "I") or cursor.sees_pattern(_DIFFERENTIAL_ENTROPY):
            return _information(cursor)
    if not cursor.token.is_name or cursor.sees(*_NO_FACTOR) or cursor.sees_pattern(_DIGIT):
        raise cursor.unexpected("P(...) or a number or (")
    return _call(cursor)


def _calculus(cursor: Cursor) -> tree.Expression | None:
    one = tree.Number(cursor.place, "1")
    return (
        read_integral(cursor, read_expression, _product, lambda: _sees_factor(cursor, one))
        or read_logarithm(cursor, _atom, lambda _: _product(cursor, in_logarithm=True))
        or read_weighted(cursor, read_expression, _product)
    )


def _fraction_part(cursor: Cursor) -> tree.Expression:
    at = cursor.place
    if digit := cursor.take_pattern(_DIGIT):
        return tree.Number(at, digit[0])
    if cursor.token.kind == "word" and len(cursor.token.text) == 1:
        return tree.Call(at, read_name(cursor))
    with cursor.nested(cursor.expect("{")):
        return read_expression(cursor)


def _call(cursor: Cursor) -> tree.Call:
    at, name = cursor.place, read_name(cursor)
    bracket = cursor.take("(", "[")
    if bracket is None:
        return tree.Call(at, name)
    with suppress(InputError), cursor.nested():
        arguments = read_entries(cursor, Within.ARGUMENTS)
        has_number = any(isinstance(e, tree.Name) and e.text.isdecimal() for e in arguments.entries)
        is_family = has_number and FAMILIES.fullmatch(name.text)
        if not is_family and cursor.take(CLOSING[bracket.text]):
            return tree.Call(at, name, arguments)
    if cursor.sees("|", ";", ")", "^") and FAMILIES.fullmatch(name.text):
        raise at.error(NO_FAMILIES)
    if cursor.sees("|") and name.stem == "E_":
        raise at.error(NAME_THE_WEIGHT)
    if cursor.sees("|", ";"):
        cause = f"the variables of {name.text} are separated by commas; for a probability, write P"
        raise at.error(cause)
    cursor.token = bracket  # a constant, and then a bracket
    return tree.Call(at, name)


def _moment(cursor: Cursor) -> tree.Moment:
    at = cursor.place
    kind: Any = _MOMENTS[cursor.advance().text]
    with cursor.nested(cursor.advance()):
        parts = [read_expression(cursor)]
        while cursor.take(","):
            parts.append(read_expression(cursor))
        given = read_entries(cursor, Within.CONDITIONS) if cursor.take("|") else None
    if len(parts) != (2 if kind == "Cov" else 1):
        raise at.error("write E[X Y | Z], Var(X | Z) or Cov(X, Y | Z)")
    return tree.Moment(at, kind, tuple(parts), given)


def _information(cursor: Cursor) -> tree.Information:
    at, letter = cursor.place, cursor.advance().text
    with cursor.nested(cursor.advance()):
        sides = [read_entries(cursor, Within.ARGUMENTS)]
        while cursor.take(";", ":"):
            sides.append(read_entries(cursor, Within.ARGUMENTS))
        given = read_entries(cursor, Within.ARGUMENTS) if cursor.take("|") else tree.Group(at)
    if letter == "I" and len(sides) == 1 and _is_pair_of_capitals(sides[0]):
        sides = [tree.Group(at, (entry,)) for entry in sides[0].entries]
    if len(sides) != (2 if letter == "I" else 1):
        raise at.error("write an entropy as H(X, Y | Z), and an information as I(X; Y | Z)")
    return tree.Information(at, tuple(sides), given, is_differential=letter == "h")


def _is_pair_of_capitals(group: tree.Group) -> bool:
    """I(X, Y) can only be I(X; Y)."""
    names = [entry for entry in group.entries if isinstance(entry, tree.Name)]
    return len(names) == len(group.entries) == 2 and all(n.stem[:1].isupper() for n in names)


def _big_operator(cursor: Cursor, at: Place, operator: Operator) -> tree.Expression:
    """It reaches to the end of its product."""
    last = _superscript(cursor) if cursor.take("^") else None
    if not cursor.take_pattern(_BELOW):
        raise cursor.unexpected("_ and what it runs over")
    start = cursor.token
    if cursor.take("{"):
        if (span := read_span(cursor)) and cursor.take("}"):
            return tree.Ranged(at, operator, span, _product(cursor))
        cursor.token = counter = cursor.after(start)
        if counter.kind == "word" and cursor.following.text in ("=", "!="):
            counted, relation = read_name(cursor), cursor.advance().text
            first = read_index(cursor)
            cursor.expect("}")
            if relation == "!=":
                return tree.Over(at, operator, tree.Group(at, (counted,)), _product(cursor), first)
            if last is None:
                cursor.expect("^", r"^ and the last value, as in \sum_{i=1}^{5}")
                last = _superscript(cursor)
            span = tree.Span(counted.at, counter.text, first, last)
            return tree.Ranged(at, operator, span, _product(cursor))
    cursor.token = start
    binders = _row_of_binders(cursor, at) if operator == "sum" else _binders(cursor)
    if last is not None or cursor.sees("^"):
        raise at.error(r"give both ends, as in \sum_{i=1}^{5}, or neither")
    return tree.Over(at, operator, binders, _product(cursor))


def _row_of_binders(cursor: Cursor, at: Place) -> tree.Group:
    """Those of one sum, or of a row of sums with dots in it."""
    row = [_binders(cursor)]
    start = cursor.token
    if (big := cursor.take_pattern(_BIG)) and not big["product"] and cursor.take_pattern(_BELOW):
        try:
            second = _binders(cursor)
        except InputError:
            second = None
        if second is not None and cursor.sees_pattern(_SUM_AFTER_DOTS):
            row, start = [*row, second], cursor.token
    cursor.token = start
    dots = cursor.place
    if cursor.take_pattern(_SUM_AFTER_DOTS):
        last = _binders(cursor)
        names = [entry for binders in (*row, last) for entry in binders.entries]
        ends = [name for name in names if isinstance(name, tree.Name)]
        if len(ends) == len(names) == len(row) + 1 and has_letter_index(ends):
            return tree.Group(at, (tree.Row(dots, ends[0] if row[1:] else None, *ends[-2:]),))
        row += [*terms_between(cursor, row, last, dots), last]
    return tree.Group(at, tuple(entry for binders in row for entry in binders.entries))


def _binders(cursor: Cursor) -> tree.Group:
    at = cursor.place
    if not (brace := cursor.take("{")):
        if letter := cursor.take_pattern(_LETTER_BEFORE_CHANCE):  # as in \sum_xp(x)
            return tree.Group(at, (tree.Name(at, letter[0]),))
        return tree.Group(at, (read_name(cursor),))
    with cursor.nested(brace):
        return tree.Group(at) if cursor.sees("}") else read_bound_names(cursor)


def read_bound_names(cursor: Cursor) -> tree.Group:
    """Names, each perhaps with its own set of states as in x ∈ X, which says nothing more."""
    names = read_entries(cursor, Within.SET)
    while cursor.take("∈"):
        at, last = cursor.place, names.entries[-1]
        domain = cursor.take_pattern(_DOMAIN)
        written = (domain[1] or domain[2]).lower() if domain else None
        if not isinstance(last, tree.Name) or written != last.text.rstrip("'").lower():
            raise at.error(r"this is over all states, or over a range as in \sum_{c=0}^{1}")
        if cursor.sees(",") and cursor.following.is_name and cursor.following.text != "for":
            cursor.advance()
            more = read_entries(cursor, Within.SET)
            names = replace(names, entries=names.entries + more.entries)
    return names
