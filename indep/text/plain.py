"""The commonest texts, read at once where they use no notation at all.

Each function gives None for any other text, and else just what the two passes would.
"""

import re
from collections.abc import Collection, Iterable, Mapping

from indep.kernel.core.language import Event, Independence, Names, Probability
from indep.text.conventions import LIKE_NOTHING

_LONGEST = 2000
_NAME = r"(?!(?:not|or|by|and|iff|implies|for|do)\b)[A-Za-z0-9]\w*+"
_NAMES = rf"({_NAME}(?:, ?{_NAME})*)"
_STATEMENT = re.compile(rf"{_NAMES}(?: _\|\|_ | ?⊥ ?){_NAMES}(?: ?\| ?{_NAMES})?", re.ASCII)
_WORD = rf'(?:{_NAME}|"\w+")'
_EVENT = rf"{_WORD}(?:=(?![0-9]\w*, ?[0-9]){_WORD})?"
_EVENTS = rf"({_EVENT}(?:, ?{_EVENT})*)"
_PROBABILITY = re.compile(rf"P\({_EVENTS}(?: ?\| ?{_EVENTS})?\)", re.ASCII)
_NAME_AND_STATE = re.compile(r'(\w+)"?(?:="?(\w+))?')
_SIMPLE = re.compile(r"(?P<letter>[A-Za-z])(?:(?P<joint>_?)[0-9]+)?|[A-Z]?[a-z]{4,}|[A-Z][a-z]+")
_BARE = re.compile(r"\w+")
_PATH = rf"{_NAME}(?:(?: -> | -- | <- | <-> ){_NAME})*+"
_GRAPH = re.compile(rf"{_PATH}(?:(?:; ?|\n){_PATH})*+", re.ASCII)


def plain_statements(
    texts: Iterable[object], declared: Mapping[str, Names | None]
) -> list[Independence] | None:
    """Such as `A _||_ B, C | D`, each with no name twice."""
    statements, every_name = [], set[str]()
    for text in texts:
        if not (match := whole_match(_STATEMENT, text)):
            return None
        x, y, z = [tuple(_BARE.findall(part)) for part in match.groups("")]
        if len(names := {*x, *y, *z}) < len(x + y + z):
            return None
        statements.append(Independence(x, y, z))
        every_name |= names
    are_plain = all(map(declared.__contains__, every_name)) if declared else are_simple(every_name)
    return statements if are_plain else None


def are_simple(names: Collection[str]) -> bool:
    """Whether no habit could take one of them for others, as it may XY, or X beside X_1."""
    for name in names:
        if not (parts := _SIMPLE.fullmatch(name)) or name in LIKE_NOTHING:
            return False
        letter = parts["letter"]
        if parts["joint"] and any(
            n in names for n in (letter, letter.swapcase(), letter + name[2:])
        ):
            return False
    return True


def plain_probability(text: object, declared: Mapping[str, Names | None]) -> Probability | None:
    """Such as `P(A | B=yes)`, with declared states that look like none of the variables."""
    if not (match := whole_match(_PROBABILITY, text)):
        return None
    events, given = map(_events, match.groups(""))
    names = {name.lower() for name, _ in events + given}
    for name, state in events + given:
        if name not in declared:
            return None
        if isinstance(state, str) and (
            state not in (declared[name] or ()) or state.lower() in names
        ):
            return None
    return Probability(events, given) if len(names) == len(events + given) else None


def _events(text: str) -> tuple[Event, ...]:
    return tuple([(name, state or None) for name, state in _NAME_AND_STATE.findall(text)])


def plain_paths(text: object) -> Iterable[list[str]] | None:
    """Of a graph such as `A -> B; C`: each path, as names with the signs between them."""
    if not (isinstance(text, str) and _GRAPH.fullmatch(text)):
        return None
    return (path.split() for path in re.split("[;\n]", text))


def whole_match(pattern: re.Pattern[str], text: object) -> re.Match[str] | None:
    return pattern.fullmatch(text) if isinstance(text, str) and len(text) < _LONGEST else None
