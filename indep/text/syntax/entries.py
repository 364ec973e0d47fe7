"""Sets of variables, and events. Commas bind loosest, then unions, then intersections."""

import re
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from itertools import takewhile

from indep.kernel.core.schema import MAX_NESTING
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.dots import has_letter_index, is_numbered_apart, terms_between
from indep.text.syntax.indexed import (
    read_index,
    read_index_factor,
    read_name,
    sees_quantifier,
)
from indep.text.syntax.source import Place
from indep.text.syntax.states import take_upper_mark, whole_number, with_state, with_upper_index

PROVISOS = ("if", "when", "whenever", "where", "provided", "assuming")

_KINSHIPS: dict[tree.Kinship, str] = {
    "pa": "pa par parent parents",
    "ch": "ch child children",
    "nd": "nd",
    "nondescendants": "nondesc nondescendant nondescendants nondescendents",
    "an": "an anc ancestors",
    "de": "de desc descendants descendents",
    "ne": "ne nb nbr nbrs neighbors neighbours",
    "mb": "mb blanket markovblanket",
    "pred": "pred predecessors",
}
KINSHIP_OF = {word: kinship for kinship, words in _KINSHIPS.items() for word in words.split()}
_GRAPH_MARK = r"(?:\s*[_^]\s*(?:\{\s*[A-Z]\s*\}|[A-Z]))"
_RELATIVES = re.compile(rf"(?P<word>(?i:non-|markov_)?[A-Za-z]+){_GRAPH_MARK}?\s*(?=\()")
# As in Pa_{X_i}, where the subscript is the variable.
_RELATIVES_BELOW = re.compile(rf"(?P<word>Pa|Parents|NonDescendants){_GRAPH_MARK}??_(?=\{{)")
_BIG_JOIN = re.compile(r"([⋃⋂∪∩])\s*_\s*\{\s*(?P<index>\w+)\s*=")
_SIGNED_LETTER = re.compile(r"[-−+]\s*[^\W\d_]")
_SIGN_AFTER = re.compile(r"(?:\^\s*(\{)?)?(?P<sign>[-−+⁺⁻])(?(1)\})(?=\s*[,|∣)∩∪])")  # as in T+
_IMAGE = re.compile(r"[fgh]\(\s*[A-Z]\w*(?:\s*,\s*[A-Z]\w*)*\s*\)")
_PLAIN_SIGNS = str.maketrans("−⁺⁻", "-+-")
NO_EVENTS = (
    "of any number of events only the intersection can be asked, in a claim with no premise; "
    "give the size a number"
)
_MOST_FAMILIES = 4
_MOST_JOINED = 100


class Within(Enum):
    """What may stand among the entries."""

    SET = auto()  # variables
    ARGUMENTS = auto()  # and X=1
    EVENTS = auto()  # and X>1, `not`, `and`, `or`
    CONDITIONS = auto()  # and do(...)

    @property
    def is_probability(self) -> bool:
        return self in (Within.EVENTS, Within.CONDITIONS)


def read_entries(cursor: Cursor, within: Within) -> tree.Group:
    at, entries = cursor.place, list[tree.Entry]()
    while True:
        if entries and cursor.sees("...", ".."):
            _read_dots(cursor, entries, lambda: read_entry(cursor, within))
        elif cursor.sees("do") and cursor.following.text in ("(", "[") and within.is_probability:
            entries.append(_action(cursor, within))
        else:
            entries.append(read_entry(cursor, within))
        if cursor.sees("...", ".."):
            continue
        if not cursor.sees(",") or (cursor.depth == 0 and _ends_list(cursor)):
            return tree.Group(at, tuple(entries))
        cursor.advance()


def _ends_list(cursor: Cursor) -> bool:
    """Whether this comma parts the list from what comes after its claim."""
    token = cursor.following
    if token.kind == "end":
        return True
    if sees_quantifier(cursor) or (token.text in PROVISOS and cursor.after(token).is_name):
        return True
    return cursor.past_relation and token.follows_break and cursor.begins_claim(token)


def _read_dots(cursor: Cursor, entries: list[tree.Entry], read: Callable[[], tree.Entry]) -> None:
    """X_1, ..., X_5. The names that lead up to the dots become part of the row."""
    at = cursor.place
    cursor.advance()
    cursor.take(",")
    start = entries[-1]
    if not isinstance(start, tree.Name):
        last = read()
        if isinstance(start, tree.Stated) and (row := _row_of_values(entries, start, last, at)):
            entries.append(row)
            return
        entries += [*terms_between(cursor, entries, last, at), last]
        return
    if _read_interleaved(cursor, entries, at):
        return
    entries.pop()
    lead = entries[-1] if entries else None
    if isinstance(lead, tree.Name) and not lead.quoted:
        entries.pop()
    else:
        lead = None
    entries.append(tree.Row(at, lead, start, with_upper_index(cursor, read_name(cursor))))


def _read_interleaved(cursor: Cursor, entries: list[tree.Entry], at: Place) -> bool:
    """x_1, y_1, ..., x_4, y_4 as a row for each family. If it is not that, nothing is taken."""
    resume, end = cursor.token, read_name(cursor)
    latest = reversed(entries[-_MOST_FAMILIES:])
    stems = list(
        takewhile(
            bool, (e.stem if isinstance(e, tree.Name) and e.subscripts else "" for e in latest)
        )
    )
    width = stems.index(end.stem) + 1 if end.stem in stems else 1
    if width == 1:
        cursor.token = resume
        return False
    starts, ends = entries[-width:], [end]
    while len(ends) < width and cursor.take(","):
        ends.append(read_name(cursor))
    if [name.stem for name in ends] != stems[:width][::-1]:
        raise at.error(
            "the same families stand on both sides of the dots, as in x_1, y_1, ..., x_4, y_4"
        )
    del entries[-width:]
    for start, last in zip(starts, ends, strict=True):
        assert isinstance(start, tree.Name)
        earlier = (
            e for e in reversed(entries) if isinstance(e, tree.Name) and e.stem == start.stem
        )
        if (lead := next(earlier, None)) is not None:
            entries.remove(lead)
        entries.append(tree.Row(at, lead, start, last))
    return True


def _row_of_values(
    entries: list[tree.Entry], start: tree.Stated, last: tree.Entry, at: Place
) -> tree.Row | None:
    """X_1=x_1, ..., X_n=x_n says no more than X_1, ..., X_n. It takes its start off the entries."""

    def variable(entry: tree.Entry) -> tree.Name | None:
        if not isinstance(entry, tree.Stated) or entry.relation != "=":
            return None
        is_value = entry.state == replace(entry.name, stem=entry.name.stem.lower()) != entry.name
        return entry.name if is_value else None

    first, end = variable(start), variable(last)
    if not (first and end and has_letter_index([first, end])):
        return None
    entries.pop()
    if lead := variable(entries[-1]) if entries else None:
        entries.pop()
    return tree.Row(at, lead, first, end)


def _action(cursor: Cursor, within: Within) -> tree.Do:
    at = cursor.place
    if within is not Within.CONDITIONS:
        raise at.error("do(...) stands only behind the bar, as in P(Y | do(X), W)")
    cursor.advance()
    with cursor.nested(cursor.advance()):
        return tree.Do(at, read_entries(cursor, Within.EVENTS))


def _joined(
    cursor: Cursor, signs: tuple[str, ...], read: Callable[[], tree.Entry]
) -> list[tree.Entry]:
    parts = [read()]
    while cursor.take(*signs):
        at = cursor.place
        dots = cursor.take("...") and cursor.expect(signs[0])
        last = read()
        start = parts[-1]
        if dots and has_letter_index([start, last]) and not is_numbered_apart(start, last):
            if signs[0] != "∩" or not (isinstance(start, tree.Name) and type(last) is tree.Name):
                raise at.error(NO_EVENTS)
            lead = parts[-2] if len(parts) > 1 and isinstance(parts[-2], tree.Name) else None
            del parts[-2 if lead else -1 :]
            last = tree.Intersection(at, (tree.Row(at, lead, start, last),))
        elif dots:
            parts += terms_between(cursor, parts, last, at)
        parts.append(last)
    return parts


def read_entry(cursor: Cursor, within: Within) -> tree.Entry:
    at, signs = cursor.place, ("∪", "∨", "or") if within.is_probability else ("∪",)
    parts = _joined(cursor, signs, lambda: _intersection(cursor, within))
    return parts[0] if len(parts) == 1 else tree.Union(at, tuple(parts))


def _intersection(cursor: Cursor, within: Within) -> tree.Entry:
    at, signs = cursor.place, ("∩", "∧", "&", "and") if within.is_probability else ("∩",)
    parts = _joined(cursor, signs, lambda: _difference(cursor, within))
    while within.is_probability and _sees_juxtaposed(cursor, parts[-1]):
        parts.append(_difference(cursor, within))
    return parts[0] if len(parts) == 1 else tree.Intersection(at, tuple(parts))


def _sees_juxtaposed(cursor: Cursor, before: tree.Entry) -> bool:
    """As in A^c B or A B̄, where a complement shows that both are events."""
    token = cursor.token
    is_letter = (
        token.kind == "word" and token.text[0].isupper() and len(token.text.split("_")[0]) < 3
    )
    if isinstance(before, tree.Complement):
        return is_letter or token.text == "‾"
    has_complement = token.text == "‾" or (is_letter and cursor.following.text == "^")
    return isinstance(before, tree.Name) and has_complement


def _difference(cursor: Cursor, within: Within) -> tree.Entry:
    entry = _entry(cursor, within)
    for _ in range(MAX_NESTING):
        if not (cursor.take("∖") or _take_minus_before_set(cursor)):
            return entry
        removed = _entry(cursor, within if within.is_probability else Within.SET)
        entry = tree.Without(entry.at, entry, removed)
    raise entry.at.error(f"differences nest deeper than the limit of {MAX_NESTING}")


def _take_minus_before_set(cursor: Cursor) -> bool:
    if not cursor.sees("-"):
        return False
    minus = cursor.advance()
    if cursor.sees("{") or sees_relatives(cursor):
        return True
    cursor.token = minus
    return False


def _entry(cursor: Cursor, within: Within) -> tree.Entry:
    at = cursor.place
    if cursor.take("‾", "¬") or (within.is_probability and cursor.take("not")):
        with cursor.nested():
            return tree.Complement(at, _entry(cursor, within), of_letter="first")
    if big := cursor.take_pattern(_BIG_JOIN):
        with cursor.nested():
            return _big_join(cursor, within, big)
    if within is not Within.SET and cursor.sees_pattern(_SIGNED_LETTER):
        sign = cursor.advance().text
        return tree.Marked(at, read_name(cursor), sign)
    entry = _unmarked(cursor, within)
    if isinstance(entry, tree.Name):
        entry = with_upper_index(cursor, entry)
    if (
        within.is_probability
        and isinstance(entry, tree.Name)
        and (after := cursor.take_pattern(_SIGN_AFTER))
    ):
        return tree.Marked(at, entry, after["sign"].translate(_PLAIN_SIGNS))
    if mark := take_upper_mark(cursor):
        if mark in "cC":
            return tree.Complement(at, entry, of_letter="last")
        if not isinstance(entry, tree.Name):
            raise at.error("only a name takes a state as a superscript, as in r^1")
        return tree.Marked(at, entry, mark)
    if isinstance(entry, tree.Name) and within is not Within.SET:
        return with_state(cursor, entry, within.is_probability)
    return entry


def _big_join(cursor: Cursor, within: Within, opening: re.Match[str]) -> tree.Entry:
    """The union or the intersection of A_i, from one number to another."""
    at, start = cursor.place, read_index(cursor)
    cursor.expect("}")
    cursor.expect("^")
    end = read_index_factor(cursor)
    first, last = whole_number(start), whole_number(end)
    if last is None:
        member = _entry(cursor, within)
        if opening[1] in "⋃∪" or type(member) is not tree.Name or member.label != opening["index"]:
            raise at.error(NO_EVENTS)
        members = replace(member, subscripts=(tree.IndexRange(at, start, end),))
        return tree.Intersection(at, (members,))
    if first is None or not 0 <= first <= last < first + _MOST_JOINED:
        raise at.error(
            rf"give two numbers less than {_MOST_JOINED} apart, as in \bigcup_{{i=1}}^{{3}}"
        )
    event, index = _entry(cursor, within), tree.Label(at, opening["index"])
    if index not in tree.walk(event):
        raise at.error(f"the index {index.text} is not used; write it as in A_{index.text}")
    numbers = (tree.Label(at, str(number)) for number in range(first, last + 1))
    parts = tuple(tree.replaced(event, partial(_put, index, number)) for number in numbers)
    return tree.Union(at, parts) if opening[1] in "⋃∪" else tree.Intersection(at, parts)


def _put(index: tree.Label, number: tree.Label, node: tree.Node) -> tree.Label | None:
    return number if node == index else None


def _unmarked(cursor: Cursor, within: Within) -> tree.Entry:
    at = cursor.place
    if cursor.take("∅"):
        return tree.Group(at)
    if bracket := cursor.take("(", "{"):
        with cursor.nested(bracket):
            if bracket.text == "{" and cursor.sees("}"):
                return tree.Group(at)
            inner = Within.EVENTS if within.is_probability else within
            return replace(read_entries(cursor, inner), at=at)
    if sees_relatives(cursor):
        return read_relatives(cursor)
    if not within.is_probability and cursor.sees_pattern(_IMAGE):
        return _image(cursor)
    return read_name(cursor)


def _image(cursor: Cursor) -> tree.Image:
    at, letter = cursor.place, cursor.advance().text
    with cursor.nested(cursor.advance()):
        arguments = [read_name(cursor)]
        while cursor.take(","):
            arguments.append(read_name(cursor))
    return tree.Image(at, letter, arguments=tuple(arguments))


def _kinship(cursor: Cursor) -> tuple[tree.Kinship, re.Pattern[str]] | None:
    for pattern in (_RELATIVES, _RELATIVES_BELOW):
        if match := cursor.sees_pattern(pattern):
            word = re.sub("[-_]", "", match["word"].lower())
            if word in KINSHIP_OF:
                return KINSHIP_OF[word], pattern
    return None


def relatives_by_subscript(name: str) -> tuple[tree.Kinship, str] | None:
    """pa_y as the parents of y. Only a model can tell that from a variable of that name."""
    word, _, subscript = name.partition("_")
    kinship = KINSHIP_OF.get(word.lower())
    return (kinship, subscript) if kinship and subscript else None


def sees_relatives(cursor: Cursor) -> bool:
    return _kinship(cursor) is not None


def read_relatives(cursor: Cursor) -> tree.Relatives:
    at, seen = cursor.place, _kinship(cursor)
    assert seen is not None
    kinship, pattern = seen
    cursor.take_pattern(pattern)
    with cursor.nested(cursor.advance()):
        return tree.Relatives(at, kinship, read_entries(cursor, Within.SET))
