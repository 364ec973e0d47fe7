"""A bound by a minimum or a maximum, as a bound by each of its parts."""

from itertools import pairwise
from typing import NamedTuple

from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.expressions import read_expression
from indep.text.syntax.tokens import CLOSING, RELATIONS, Token

# By the sign: the extreme that may stand on its left, and on its right.
_ALLOWED = {
    **dict.fromkeys(("<", "<="), ("max", "min")),
    **dict.fromkeys((">", ">="), ("min", "max")),
}
_ENDS = ("and", "or", "∧", "∨", "=>", "<=>", ",", "for", "∀")


class _Side(NamedTuple):
    extreme: str | None
    parts: list[tree.Expression]


def read_bounds(cursor: Cursor) -> tree.Claim | None:
    """A chain in which a whole side is min(...) or max(...). If there is none, nothing is taken."""
    if not _sees_extreme_side(cursor):
        return None
    at, sides, signs = cursor.place, [_side(cursor)], []
    cursor.past_relation = True
    while cursor.sees(*RELATIONS):
        signs.append((cursor.place, cursor.advance().text))
        sides.append(_side(cursor))
    if not signs:
        raise cursor.unexpected("<= or >=")
    claims = []
    for (place, sign), (left, right) in zip(signs, pairwise(sides), strict=True):
        on_left, on_right = _ALLOWED.get(sign, (None, None))
        if left.extreme not in (None, on_left) or right.extreme not in (None, on_right):
            raise place.error(
                "a maximum or a minimum cannot be asked, but for a bound by each of its parts, "
                "as in a <= min(b, c)"
            )
        claims += [
            tree.Chain(first.at, first, (tree.Link(place, sign, second),))
            for first in left.parts
            for second in right.parts
        ]
    return tree.Connected(at, "and", tuple(claims))


def _is_extreme(cursor: Cursor, token: Token) -> bool:
    return token.text in ("min", "max") and cursor.after(token).text in CLOSING


def _sees_extreme_side(cursor: Cursor) -> bool:
    begins_side = True
    for token in cursor.ahead(cursor.token):
        if token.text in _ENDS or (token.follows_break and token is not cursor.token):
            break
        if begins_side and _is_extreme(cursor, token):
            return True
        begins_side = token.text in RELATIONS
    return False


def _side(cursor: Cursor) -> _Side:
    if not _is_extreme(cursor, cursor.token):
        return _Side(None, [read_expression(cursor)])
    extreme = cursor.advance().text
    with cursor.nested(cursor.advance()):
        parts = [read_expression(cursor)]
        while cursor.take(","):
            parts.append(read_expression(cursor))
    if len(parts) == 1:
        raise parts[0].at.error(f"{extreme} over states cannot be asked; for a bound, leave it out")
    return _Side(extreme, parts)
