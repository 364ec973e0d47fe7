"""Independences, in signs or in words, and claims about the sets of a model."""

import re
from itertools import combinations

from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.entries import (
    Within,
    read_entries,
    read_entry,
    read_relatives,
    relatives_by_subscript,
    sees_relatives,
)
from indep.text.syntax.sequences import independent_members
from indep.text.syntax.tokens import CLOSING, DEPENDENT, INDEPENDENT, RELATIONS, Token

CONNECTIVES: dict[str, tree.Connective] = {
    **dict.fromkeys(("and", "∧"), "and"),
    **dict.fromkeys(("or", "∨"), "or"),
    **dict.fromkeys(("=>", "->", "implies"), "=>"),
    "⇐": "<=",
    **dict.fromkeys(("<=>", "<->", "iff"), "<=>"),
}

_IN_WORDS = re.compile(
    r"(?:(?:is|are)\s+(?P<denied>not\s+)?)?"
    r"(?P<manner>(?:(?:conditionally|marginally|mutually|pairwise|statistically)\s+)*)"
    r"(?P<adjective>(?:in)?dependent)\b(?:\s+(?P<preposition>of|on|from)\b)?"
)
_FIRST_WORDS = ("is", "are", "independent", "conditionally", "mutually", "pairwise")
_DISJOINT = re.compile(r"are\s+(?:pairwise\s+)?(?:disjoint|mutually\s+exclusive)\b")
_MOST_DISJOINT = 12
_GIVEN = re.compile(r"(?:,\s*)?(?:given|condition(?:al|ed)\s+on)\b|[|∣]")
_IN_DISTRIBUTION = re.compile(r"_(?:[Pp]\b|\{\s*[Pp]\s*\})")


def sees_statement(cursor: Cursor) -> bool:
    """Whether an independence comes before any relation, outside brackets."""
    first, second = cursor.token, cursor.following
    if second.text == "=" and cursor.after(cursor.after(second)).text == INDEPENDENT:
        return True  # and wrong, which it is for the statement to say
    has_bracket = False
    for token in cursor.ahead(first):
        if token.text in (INDEPENDENT, DEPENDENT) or _begins_words(cursor, token):
            return True
        if token.text in RELATIONS:
            return False
        has_bracket = has_bracket or token.text in CLOSING
    return not has_bracket or second.text in (",", "indep", "is")


def _begins_words(cursor: Cursor, token: Token) -> bool:
    return token.text in _FIRST_WORDS and bool(_IN_WORDS.match(cursor.source.plain, token.start))


def read_statement(cursor: Cursor) -> tree.Claim:
    at, first = cursor.place, read_entries(cursor, Within.SET)
    if cursor.sees("and", *_FIRST_WORDS):
        return _in_words(cursor, first)
    sign = cursor.take(DEPENDENT) or cursor.expect(INDEPENDENT)
    has_subscript = not cursor.token.gap and cursor.token.text.startswith("_")
    if has_subscript and not cursor.take_pattern(_IN_DISTRIBUTION):
        raise cursor.place.error("the sign is about the distribution; leave out the subscript")
    cursor.past_relation = True
    second, given = read_entries(cursor, Within.SET), tree.Group(at)
    if cursor.take("|") and not _sees_no_conditions(cursor):
        given = read_entries(cursor, Within.ARGUMENTS)
    statement = tree.Statement(at, (first, second), given)
    return tree.Denial(at, statement) if sign.text == DEPENDENT else statement


def _sees_no_conditions(cursor: Cursor) -> bool:
    """A word such as `and` may be a name, unless a claim follows it."""
    if cursor.at_end or cursor.sees(")", "]"):
        return True
    following = cursor.following
    begins_claim = following.kind == "word" or following.text == "("
    return cursor.token.text in CONNECTIVES and begins_claim and following.text not in CONNECTIVES


def _in_words(cursor: Cursor, first: tree.Group) -> tree.Claim:
    """X is independent of Y given Z; X, Y and Z are independent."""
    at = first.at
    last = read_entries(cursor, Within.SET) if cursor.take("and") else None
    words = cursor.take_pattern(_IN_WORDS)
    if words is None:
        raise cursor.unexpected("_||_")
    cursor.past_relation = True
    if words["preposition"]:
        sides: tuple[tree.Group, ...] = (first, read_entries(cursor, Within.SET))
        if last is not None or _sees_further_name(cursor):
            raise at.error(
                "`and` could mean together or each alone; "
                "write X _||_ Y, Z for the first, or X _||_ Y and X _||_ Z"
            )
    else:
        entries = first.entries + (last.entries if last else ())
        sides = tuple(tree.Group(entry.at, (entry,)) for entry in entries)
    given = _conditions_in_words(cursor)
    if given is None and "conditionally" in words["manner"]:
        raise cursor.unexpected("`given` and the conditions")
    given = given or tree.Group(at)
    if words["preposition"]:
        claim: tree.Claim = tree.Statement(at, sides, given)
    else:
        claim = _among(sides, given, in_pairs="pairwise" in words["manner"])
    is_denied = bool(words["denied"]) == (words["adjective"] == "independent")
    return tree.Denial(at, claim) if is_denied else claim


def _among(sides: tuple[tree.Group, ...], given: tree.Group, in_pairs: bool) -> tree.Claim:
    """Each side has one entry."""
    at, entries = sides[0].at, [side.entries[0] for side in sides]
    match entries:
        case [tree.Row() as row] if claim := independent_members(row, given, in_pairs):
            return claim
    if len(sides) < 2 or any(map(_is_several, entries)):
        raise at.error("list the variables that are independent, or write X _||_ Y | Z")
    if not in_pairs:
        return tree.Statement(at, sides, given)
    pairs = (tree.Statement(at, pair, given) for pair in combinations(sides, 2))
    return tree.Connected(at, "and", tuple(pairs))


def _is_several(entry: tree.Entry) -> bool:
    """A range, which as one of several independent things could be one of them, or many."""
    if isinstance(entry, tree.Name):
        return any(isinstance(below, tree.IndexRange) for below in entry.subscripts)
    return isinstance(entry, tree.Row)


def _conditions_in_words(cursor: Cursor) -> tree.Group | None:
    if not cursor.take_pattern(_GIVEN):
        return None
    given = read_entries(cursor, Within.ARGUMENTS)
    while _sees_further_name(cursor):
        cursor.advance()
        given = tree.Group(given.at, given.entries + read_entries(cursor, Within.ARGUMENTS).entries)
    return given


def _sees_further_name(cursor: Cursor) -> bool:
    """Whether `and` is followed by a name, and not by a claim."""
    if not cursor.sees("and") or not cursor.following.is_name:
        return False
    for token in cursor.ahead(cursor.following):
        if token.text in (INDEPENDENT, DEPENDENT, "(") or _begins_words(cursor, token):
            return False
        if token.text in CONNECTIVES and token.text != "and":
            break
    return True


def read_same_set(cursor: Cursor) -> tree.SameSet | None:
    """MB(X) = {A, B}, or pa_X = ∅. If something else stands here, nothing is taken."""
    start = cursor.token
    if not (sees_relatives(cursor) or relatives_by_subscript(start.text)):
        return None
    equals = next((token for token in cursor.ahead(start) if token.text in RELATIONS), start)
    if equals.text != "=" or cursor.after(equals).text not in ("{", "∅"):
        return None
    at = cursor.place
    if named := relatives_by_subscript(start.text):
        cursor.advance()
        relatives = tree.Relatives(at, named[0], tree.Group(at, (tree.Name(at, named[1]),)))
    else:
        relatives = read_relatives(cursor)
    cursor.expect("=")
    cursor.past_relation = True
    return tree.SameSet(at, relatives, tree.Group(at, (read_entry(cursor, Within.SET),)))


def read_event_relation(cursor: Cursor) -> tree.Chain | None:
    """A ⊆ B, A ∩ B = ∅, or "A and B are disjoint": each says that some event is impossible."""
    at, start = cursor.place, cursor.token
    signs = (*RELATIONS, "⊆", "⊇", "are", INDEPENDENT, DEPENDENT)
    sign = next((token for token in cursor.ahead(start) if token.text in signs), start)
    impossible: tree.Entry
    if sign.text in ("⊆", "⊇"):
        first = read_entry(cursor, Within.SET)
        cursor.expect(sign.text)
        second = read_entry(cursor, Within.SET)
        inner, outer = (first, second) if sign.text == "⊆" else (second, first)
        impossible = tree.Intersection(at, (inner, tree.Complement(at, outer)))
    elif sign.text == "=" and cursor.after(sign).text == "∅" and _has_cap(cursor, sign):
        impossible = read_entry(cursor, Within.SET)
        cursor.expect("=")
        cursor.expect("∅")
    elif sign.text == "are" and _DISJOINT.match(cursor.source.plain, sign.start):
        events = read_entries(cursor, Within.SET).entries
        if cursor.take("and"):
            events += read_entries(cursor, Within.SET).entries
        if not 1 < len(events) <= _MOST_DISJOINT or not cursor.take_pattern(_DISJOINT):
            raise at.error("list the events, as in `A, B and C are disjoint`")
        pairs = (tree.Intersection(at, pair) for pair in combinations(events, 2))
        impossible = tree.Union(at, tuple(pairs))
    else:
        return None
    cursor.past_relation = True
    chance = tree.Chance(at, "P", tree.Group(at, (impossible,)), is_inclusion=sign.text in "⊆⊇")
    return tree.Chain(at, chance, (tree.Link(at, "=", tree.Number(at, "0")),))


def _has_cap(cursor: Cursor, end: Token) -> bool:
    return "∩" in cursor.source.plain[cursor.token.start : end.start]
