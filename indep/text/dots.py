"""What dots leave out between two terms that differ only in their numbered names."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from indep.kernel.core.errors import OversizeError
from indep.text.scanner import Place, Span, Syntax, Word, walk

MAX_FILLED = 200_000  # nodes that dots may stand for, in one line

_NUMBERED = re.compile(r"(.*[^\W\d])(0|[1-9][0-9]{0,8})")


def _numbered(word: Word) -> tuple[str, int] | None:
    found = _NUMBERED.fullmatch(word.text + (word.subscript or "") + word.primes)
    return (found[1], int(found[2])) if found and not word.quoted else None


def _shifts(first: Any, last: Any) -> Iterator[int | None]:
    """How far each name has moved; None where the two differ in any other way."""
    if isinstance(first, Word) and isinstance(last, Word):
        start, end = _numbered(first), _numbered(last)
        if start and end and start[0] == end[0]:
            yield end[1] - start[1]
        elif first[1:] != last[1:]:
            yield None
    elif isinstance(first, tuple | list) and type(first) is type(last) and len(first) == len(last):
        if not isinstance(first, Place):
            for pair in zip(first, last, strict=True):
                yield from _shifts(*pair)
    elif first != last:
        yield None


def _distance(first: Syntax, last: Syntax) -> int | None:
    shifts = set(_shifts(first, last)) - {0}
    return shifts.pop() if len(shifts) == 1 else None


def _moved(first: Any, last: Any, by: int) -> Any:
    if isinstance(first, Word):
        start = _numbered(first)
        moves = start != _numbered(last)
        return Word(first.at, f"{start[0]}{start[1] + by}") if start and moves else first
    if isinstance(first, Place | Span) or not isinstance(first, tuple | list):
        return first
    parts = [_moved(*pair, by) for pair in zip(first, last, strict=True)]
    return Syntax(*parts) if isinstance(first, Syntax) else type(first)(parts)


class Filler:
    def __init__(self) -> None:
        self.size = 0

    def between(self, before: Sequence[Syntax], last: Syntax, at: Place) -> list[Syntax]:
        """The terms after those `before` the dots, and short of the `last`."""
        distance = _distance(before[-1], last) if before else None
        if distance is None or any(_is_range(node) for node in walk(last)):
            raise at.error(
                "the terms beside the dots must differ only in their numbers, each by as much; "
                r"write them out, or use a range as in \prod_{i=1}^{5} or X_{1:5}"
            )
        step = 1 if distance > 0 else -1
        if before[1:] and _distance(before[-2], before[-1]) not in (None, step):
            raise at.error("the terms before the dots do not go in steps of one; write them out")
        self.size += abs(distance) * sum(1 for _ in walk(last))
        if self.size > MAX_FILLED:
            cause = f"the dots stand for more than the limit of {MAX_FILLED:,} pieces"
            raise at.error(cause, OversizeError)
        return [_moved(before[-1], last, by) for by in range(step, distance, step)]


def _is_range(node: Syntax) -> bool:
    return node.kind in ("range", "prod")
