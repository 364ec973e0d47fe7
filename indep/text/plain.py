"""The two commonest questions, read at once where they use no notation at all.

Each gives None for any other text, and else just what the parser and the elaborator would.
"""

import re
from collections.abc import Mapping

from indep.kernel.core.language import Independence, Names, Probability

_LONGEST = 2000
_NAME = r"(?!(?:not|or|by|and|iff|implies|for|do)\b)[A-Za-z0-9]\w*"
_NAMES = rf"({_NAME}(?:, ?{_NAME})*)"
_STATEMENT = re.compile(rf"{_NAMES} _\|\|_ {_NAMES}(?: \| {_NAMES})?", re.ASCII)
_WORD = rf'(?:{_NAME}|"\w+")'
_EVENTS = rf"({_WORD}={_WORD}(?:, ?{_WORD}={_WORD})*)"
_PROBABILITY = re.compile(rf"P\({_EVENTS}(?: ?\| ?{_EVENTS})?\)", re.ASCII)
_BARE = re.compile(r"\w+")


def plain_statement(text: object) -> Independence | None:
    """Such as `A _||_ B, C | D`, with no name twice."""
    if not (
        isinstance(text, str) and len(text) < _LONGEST and (found := _STATEMENT.fullmatch(text))
    ):
        return None
    x, y, z = [tuple(_BARE.findall(part)) for part in found.groups("")]
    return Independence(x, y, z) if len({*x, *y, *z}) == len(x + y + z) else None


def plain_probability(text: object, declared: Mapping[str, Names | None]) -> Probability | None:
    """Such as `P(A=1 | B=yes)`, with declared states that look like none of the variables."""
    if not (
        isinstance(text, str) and len(text) < _LONGEST and (found := _PROBABILITY.fullmatch(text))
    ):
        return None
    words = map(_BARE.findall, found.groups(""))
    events, given = [tuple(zip(own[::2], own[1::2], strict=True)) for own in words]
    names = {name.lower() for name, _ in events + given}
    for name, state in events + given:
        if state not in (declared.get(name) or ()) or state.lower() in names:
            return None
    return Probability(events, given) if len(names) == len(events + given) else None
