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
_SIMPLE = re.compile(r"[A-Za-z]|[A-Z][0-9]+|[A-Z][a-z]+")  # which no habit takes for other names
_BARE = re.compile(r"\w+")


def plain_statement(text: object, declared: Mapping[str, Names | None]) -> Independence | None:
    """Such as `A _||_ B, C | D`, of declared or simple variables, with no name twice."""
    if not (match := _whole_match(_STATEMENT, text)):
        return None
    x, y, z = [tuple(_BARE.findall(part)) for part in match.groups("")]
    names = {*x, *y, *z}
    is_plain = len(names) == len(x + y + z) and (
        all(map(declared.__contains__, names)) if declared else all(map(_SIMPLE.fullmatch, names))
    )
    return Independence(x, y, z) if is_plain else None


def _whole_match(pattern: re.Pattern[str], text: object) -> re.Match[str] | None:
    return pattern.fullmatch(text) if isinstance(text, str) and len(text) < _LONGEST else None


def plain_probability(text: object, declared: Mapping[str, Names | None]) -> Probability | None:
    """Such as `P(A=1 | B=yes)`, with declared states that look like none of the variables."""
    if not (match := _whole_match(_PROBABILITY, text)):
        return None
    sides = map(_BARE.findall, match.groups(""))
    events, given = [tuple(zip(words[::2], words[1::2], strict=True)) for words in sides]
    names = {name.lower() for name, _ in events + given}
    for name, state in events + given:
        if state not in (declared.get(name) or ()) or state.lower() in names:
            return None
    return Probability(events, given) if len(names) == len(events + given) else None
