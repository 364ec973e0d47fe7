"""Header lines, which say what a question ranges over."""

import re
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.wellformed import MAX_STATES
from indep.text.names import BARE_NAME, BEFORE_WORD, BUILT_IN, KEYWORDS
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.entries import Within, read_entries
from indep.text.syntax.expressions import read_expression
from indep.text.syntax.indexed import read_name, read_spans, sees_quantifier
from indep.text.syntax.states import read_numbered_states, read_state

_PLURALS = {"functions": "function", "constants": "constant", "events": "event"}
# A keyword is followed by a name, which nothing else that begins with a name is.
_HEADER = re.compile(
    rf"{BEFORE_WORD}(?:(positive|gaussian)\s*(?:#.*)?$"
    rf"|({'|'.join((*_PLURALS, *KEYWORDS))})(?:\s*:\s*|\s+|\}}\\ \s*)"
    r"(?=[^\W_]|[\"“$]|\\(?!perp|not|bot|indep|ci\b)|[{])(?!(?:or|and)\s|is\s+(?:\w+\s+)*independent))",
    re.IGNORECASE,
)
_MAY_DEFINE = re.compile(r":=|[≔≜]|\\(?:coloneqq?|triangleq|doteq|defeq)\b")
_HEAD = re.compile(rf"\s*({BARE_NAME})(?:\{{[^=]*?\}})?\s*(\([^()=|]*\))?\s*(?::=|[≔≜])")


def header_word(text: object) -> tuple[str, int] | None:
    """The keyword of a header line, and where the rest begins."""
    if not isinstance(text, str) or not (match := _HEADER.match(text)):
        return None
    word = (match[1] or match[2]).lower()
    return _PLURALS.get(word, word), match.end()


def is_definition(text: object) -> bool:
    """m(b) := ..., which is a `let` without the word. With P on its left, := is an equation."""
    if not isinstance(text, str) or not _MAY_DEFINE.search(text):
        return False
    head = _HEAD.match(Cursor(text).source.plain)
    return head is not None and not (head[2] and head[1].partition("_")[0] in BUILT_IN)


def parse_functions_line(keyword: str, text: str, clock: Budget | None) -> tree.FunctionsLine:
    """What follows `function`, `constant` or `let`."""
    cursor = Cursor(text, clock)
    at, heads = cursor.place, [_head(cursor, keyword)]
    body: tree.Expression | tree.Group | None = None
    if keyword == "let":
        if not cursor.take("=", ":=", "≡"):
            raise cursor.unexpected("=")
        body = read_entries(cursor, Within.SET) if _sees_set(cursor) else read_expression(cursor)
    else:
        while not sees_quantifier(cursor) and cursor.take(","):
            heads.append(_head(cursor, keyword))
    spans = read_spans(cursor)
    cursor.take(".", ",")
    cursor.finish()
    return tree.FunctionsLine(at, tuple(heads), body, spans)


def _sees_set(cursor: Cursor) -> bool:
    """Names in braces, and nothing after them but a `for`."""
    if not cursor.sees("{"):
        return cursor.sees("∅")
    inside = list(cursor.ahead(cursor.following))
    is_listing = all(token.is_name or token.text in (",", "...", "{") for token in inside)
    return is_listing and cursor.past_bracket(cursor.token).text in ("", ".", ",", "for", "∀")


def _head(cursor: Cursor, keyword: str) -> tree.Call:
    name = read_name(cursor)
    if name.closing:
        raise name.at.error("leave out the full stop, or put this name in quotes")
    if keyword == "constant" or not cursor.sees("("):
        return tree.Call(name.at, name)
    with cursor.nested(cursor.advance()):
        return tree.Call(name.at, name, read_entries(cursor, Within.SET))


def parse_states_line(keyword: Any, text: str, clock: Budget | None) -> tree.StatesLine:
    """What follows `binary`, `event`, `states` or `partition`."""
    cursor = Cursor(text, clock)
    at, names = cursor.place, read_entries(cursor, Within.SET)
    states = _states(cursor) if keyword == "states" else None
    spans = read_spans(cursor)
    cursor.finish()
    return tree.StatesLine(at, keyword, names, states, spans)


def _states(cursor: Cursor) -> tuple[tree.Name | tree.Row, ...]:
    if not cursor.take(":", "=", "∈", ":="):
        raise cursor.unexpected("a colon, as in `states X: 3` or `states X: low, high`")
    at = cursor.place
    if numbers := read_numbered_states(cursor, MAX_STATES):
        return tuple(tree.Name(at, number) for number in numbers)
    brace = cursor.take("{")
    listed: list[tree.Name | tree.Row] = [read_state(cursor)]
    while cursor.sees("...") or (not sees_quantifier(cursor) and cursor.take(",")):
        start = listed[-1]
        if isinstance(start, tree.Name) and cursor.take("..."):
            cursor.take(",")
            listed[-1] = tree.Row(start.at, None, start, read_state(cursor))
        else:
            listed.append(read_state(cursor))
    if brace:
        cursor.expect("}")
    match listed:
        case [tree.Name(quoted=False, subscripts=() | (tree.Label(),)) as only] if not brace:
            return tuple(tree.Name(at, str(number)) for number in range(_count(only)))
    return tuple(listed)


def _count(written: tree.Name) -> int:
    text = written.text
    if written.closing:
        raise written.at.error("leave out the full stop, or put this name in quotes")
    if not text.isdecimal():
        raise written.at.error(
            "give a count as in 3, a range as in 1..6, or a list as in low, high; "
            f"one state alone goes in braces, as in {{{text}}}"
        )
    if len(text) > 9 or not 0 < int(text) <= MAX_STATES:
        raise written.at.error(f"a variable has from 1 state up to the limit of {MAX_STATES:,}")
    return int(text)
