"""The states that follow a variable: X=1, X > 1, X ∈ {1, 2}, and the marks on its letter."""

import re

from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.indexed import read_ends, read_index, read_index_factor, read_name
from indep.text.syntax.tokens import RELATIONS

_UPPER_MARK = re.compile(
    r"\^\s*(?:(?P<bare>[cC](?![a-z0-9])|[0-9]+)|\{\s*(?P<braced>[cC]|[0-9]+)\s*\})|[ᶜ⁰¹]"
)
_UPPER_INDEX = re.compile(r"\^\s*(?=\{\s*\(|\()")
_UPPER_END = re.compile(r"\^(?:[nNmkijtT](?!\w)|\{\s*[nNmkijtT]\s*(?:[-+]\s*[0-9]\s*)?\}(?!_))")
_SQUARED = re.compile(r"\^(?:2(?![0-9_])|\{2\}(?!_))")
_RAISED_SIGNS = {"ᶜ": "c", "⁰": "0", "¹": "1"}
_SIGNED_STATE = re.compile(r"[-−+](?:[^\W\d_]\w*|(?=\s*[,|∣)]))")
_MOST_LISTED_STATES = 10_000


def take_upper_mark(cursor: Cursor) -> str | None:
    """The c of A^c, or the 1 of r^1."""
    if match := cursor.take_pattern(_UPPER_MARK):
        return match["bare"] or match["braced"] or _RAISED_SIGNS[match[0]]
    return None


def with_upper_index(cursor: Cursor, name: tree.Name) -> tree.Name:
    """x^{(1)} is the first of a family, like x_1 but not the same. σ^2 is one variable."""
    if name.quoted or (name.subscripts and name.label is None):
        return name
    if name.stem in ("sigma", "σ") and cursor.take_pattern(_SQUARED):
        return tree.Name(name.at, "sigma2", variant_of=name.stem)
    if not cursor.take_pattern(_UPPER_INDEX):
        return _with_upper_end(cursor, name)
    return tree.Name(name.at, f"{name.text}^", (_upper_index(cursor),), bold=name.bold)


def _with_upper_end(cursor: Cursor, name: tree.Name) -> tree.Name:
    """X^n and X_1^n are X_{1:n}, in a line in which some such X stands as X_i too."""
    if name.label not in (None, "1") or not cursor.sees_pattern(_UPPER_END):
        return name
    if not cursor.has_upper_ends:
        return name
    cursor.advance()
    at, stem = name.at, name.stem.removesuffix("_")
    members = tree.IndexRange(at, tree.Label(at, "1"), read_index_factor(cursor))
    return tree.Name(at, f"{stem}_", (members,), bold=name.bold)


def _upper_index(cursor: Cursor) -> tree.Subscript:
    """In its brackets, where it may be a range as in x^{(1:N)}."""
    at = cursor.place
    if bracket := cursor.take("{", "("):
        with cursor.nested(bracket):
            if bracket.text == "{":
                return _upper_index(cursor)
            first = read_index(cursor)
            return tree.IndexRange(at, first, read_index(cursor)) if cursor.take(":") else first
    return read_index_factor(cursor)


def with_state(cursor: Cursor, name: tree.Name, is_event: bool) -> tree.Entry:
    """In an event it may be compared in any way, and elsewhere only be set to a state."""
    if is_event and (sign := cursor.take("∈", "∉")):
        among = _among(cursor, name)
        return among if sign.text == "∈" else tree.Complement(name.at, among)
    if not cursor.sees(*(RELATIONS if is_event else "=")):
        return name
    relation = cursor.advance().text
    if name.text.isdecimal() and relation in ("<", "<=") and cursor.following.text in ("<", "<="):
        variable = read_name(cursor)  # as in 1 <= X < 3
        lower = tree.Stated(name.at, variable, relation.replace("<", ">"), name)
        upper = tree.Stated(name.at, variable, cursor.advance().text, read_state(cursor))
        return tree.Group(name.at, (lower, upper))
    stated = tree.Stated(name.at, name, relation, read_state(cursor))
    if cursor.sees(",") and relation == "=" and stated.state.text.isdecimal():
        number = cursor.following
        if number.text.replace(".", "").isdecimal() and cursor.after(number).text != "=":
            raise stated.state.at.error(
                f"a number cannot follow as a variable; for either state write {name.text} ∈ "
                f"{{{stated.state.text}, {number.text}}}, and for a decimal write a point"
            )
    return stated


def read_state(cursor: Cursor) -> tree.Name:
    at = cursor.place
    if signed := cursor.take_pattern(_SIGNED_STATE):
        return tree.Name(at, signed[0].replace("−", "-"))
    state = read_name(cursor, is_state=True)
    if mark := take_upper_mark(cursor):  # as in X = x^1
        if not mark.isdecimal():
            raise at.error("put the whole event in brackets, as in (X=1)^c")
        return tree.Name(at, f"{state.text}^{mark}")
    return with_upper_index(cursor, state)


def _among(cursor: Cursor, name: tree.Name) -> tree.Entry:
    states = read_listed_states(cursor)
    parts = tuple(tree.Stated(name.at, name, "=", state) for state in states)
    return parts[0] if len(parts) == 1 else tree.Union(name.at, parts)


def read_listed_states(cursor: Cursor) -> list[tree.Name]:
    """{low, high}, or {1, ..., 6}."""
    at = cursor.place
    if not cursor.sees("{"):
        raise at.error("list the states in braces, as in X ∈ {1, 2}")
    if numbers := read_numbered_states(cursor, _MOST_LISTED_STATES):
        return [tree.Name(at, number) for number in numbers]
    with cursor.nested(cursor.advance()):
        states = [read_state(cursor)]
        while cursor.take(","):
            states.append(read_state(cursor))
    return states


def read_numbered_states(cursor: Cursor, most: int) -> list[str] | None:
    """A range of whole numbers, such as 1..6. If none stands here, nothing is taken."""
    at = cursor.place
    token = cursor.following if cursor.sees("{") else cursor.token
    if not (token.text.isdecimal() or token.text == "-") or not (ends := read_ends(cursor)):
        return None
    first, last = map(whole_number, ends)
    if first is None or last is None or first > last:
        raise at.error("a range of states runs up from one whole number to another, as in 1..6")
    if last - first >= most:
        raise at.error(f"a range of states is past the limit of {most:,}")
    return [str(number) for number in range(first, last + 1)]


def whole_number(index: tree.Index) -> int | None:
    match index:
        case tree.Label(text=text) if text.isdecimal() and len(text) < 16:
            return int(text)
        case tree.IndexSum(terms=((-1, inner),)) if (size := whole_number(inner)) is not None:
            return -size
    return None
