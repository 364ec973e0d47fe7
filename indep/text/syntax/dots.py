"""What dots leave out between two terms that differ only in their numbered names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from indep.kernel.core.errors import OversizeError
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.indexed import name_from_text
from indep.text.syntax.source import Place

MAX_FILLED = 200_000  # nodes that dots may stand for, in one line

Term = TypeVar("Term", bound=tree.Node)

_NUMBERED = re.compile(r"(.*(?:[^\W\d]|\^))(0|[1-9][0-9]{0,8})")


def has_letter_index(root: object) -> bool:
    names = (node for node in tree.walk(root) if isinstance(node, tree.Name))
    below = tree.walk([name.subscripts for name in names])
    return any(isinstance(node, tree.Label) and node.text.isalpha() for node in below)


def is_numbered_apart(first: tree.Node, last: tree.Node) -> bool:
    return _distance(first, last) is not None


def expressions_between(
    cursor: Cursor, before: Sequence[tree.Expression], last: tree.Expression, at: Place
) -> list[tree.Expression]:
    """Dots that run to a letter stay, until it is known what that letter is."""
    if before and not is_numbered_apart(before[-1], last) and has_letter_index([before[-1], last]):
        return [tree.Dots(at)]
    return terms_between(cursor, before, last, at)


def terms_between(cursor: Cursor, before: Sequence[Term], last: Term, at: Place) -> list[Term]:
    """The terms after those `before` the dots, and short of the `last`."""
    distance = _distance(before[-1], last) if before else None
    if distance is None or any(isinstance(node, tree.Ranged) for node in tree.walk(last)):
        raise at.error(
            "the terms beside the dots must differ only in their numbers, each by as much; "
            r"write them out, or use a range as in \prod_{i=1}^{5} or X_{1:5}"
        )
    step = 1 if distance > 0 else -1
    if len(before) > 1 and _distance(before[-2], before[-1]) not in (None, step):
        raise at.error("the terms before the dots do not go in steps of one; write them out")
    cursor.filled += abs(distance) * sum(1 for _ in tree.walk(last, tree.Name))
    if cursor.filled > MAX_FILLED:
        cause = f"the dots stand for more than the limit of {MAX_FILLED:,} pieces"
        raise at.error(cause, OversizeError)
    return [_moved(before[-1], last, by) for by in range(step, distance, step)]


def _numbered(name: tree.Name) -> tuple[str, int] | None:
    parts = None if name.quoted else _NUMBERED.fullmatch(name.text)
    return (parts[1], int(parts[2])) if parts else None


def _fields(node: tree.Node) -> dict[str, Any]:
    return {name: part for name, part in vars(node).items() if name != "at"}


def _shifts(first: Any, last: Any) -> Iterator[int | None]:
    """How far each name has moved; None where the two differ in any other way."""
    if type(first) is not type(last):
        yield None
    elif isinstance(first, tree.Name):
        start, end = _numbered(first), _numbered(last)
        if start and end and start[0] == end[0]:
            yield end[1] - start[1]
        elif first != last:
            yield None
    elif isinstance(first, tree.Node):
        yield from _shifts(tuple(_fields(first).values()), tuple(_fields(last).values()))
    elif isinstance(first, tuple) and len(first) == len(last):
        for pair in zip(first, last, strict=True):
            yield from _shifts(*pair)
    elif first != last:
        yield None


def _distance(first: tree.Node, last: tree.Node) -> int | None:
    shifts = set(_shifts(first, last)) - {0}
    return shifts.pop() if len(shifts) == 1 else None


def _moved(first: Any, last: Any, by: int) -> Any:
    if isinstance(first, tree.Name):
        start = _numbered(first)
        if start is None or start == _numbered(last):
            return first
        return name_from_text(first.at, f"{start[0]}{start[1] + by}")
    if isinstance(first, tree.Node):
        ends = _fields(last)
        moved = {name: _moved(part, ends[name], by) for name, part in _fields(first).items()}
        return replace(first, **moved)
    if isinstance(first, tuple):
        return tuple(_moved(*pair, by) for pair in zip(first, last, strict=True))
    return first
