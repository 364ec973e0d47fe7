"""Names and states as users give them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import islice
from numbers import Integral
from typing import Any
from unicodedata import normalize

from indep.kernel.core.errors import InputError
from indep.kernel.core.wellformed import MAX_STATES
from indep.text.names import quote, unknown_name

BINARY = ("0", "1")

# A count or the state names for some variables, or one count for all.
StateChoices = Mapping[Any, int | Iterable[Any]] | int


def read_names(names: Any, known: Collection[str] | None = None) -> tuple[str, ...]:
    """One name, or a collection of them. Sets are sorted, so that each run sees one order."""
    if type(names) is list:  # first, as the test for any iterable is slow
        texts = list(map(str, names))
    elif isinstance(names, str) or not isinstance(names, Iterable):
        texts = [str(names)]
    elif isinstance(names, tuple) and known is not None and str(names) in known:
        texts = [str(names)]  # a networkx grid names its nodes by tuples
    else:
        texts = [str(name) for name in names]
        if isinstance(names, set | frozenset):
            texts.sort()
    for place, name in enumerate(texts):
        if known is not None and name not in known:
            texts[place] = as_encoded_in(known, name)
            if texts[place] in known:
                continue
            if "," in name and all(part.strip() in known for part in name.split(",")):
                raise InputError(f"unknown variable {quote(name)}; pass several names as a list")
            raise unknown_name("variable", name, known)
    return tuple(texts)


def as_encoded_in(known: Collection[str], name: str) -> str:
    """The known name that differs from it only in how an accent is encoded, if there is one."""
    if name.isascii() or name in known:
        return name
    composed = normalize("NFC", name)
    return next((other for other in known if normalize("NFC", other) == composed), name)


def refuse_repeats(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{quote(name)} stands more than once among {what}")


def read_states(choices: StateChoices | None, names: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The states of those variables that the user chose them for."""
    if choices is None:
        return {}
    if isinstance(choices, Integral):
        return dict.fromkeys(names, _states("each variable", choices))
    if not isinstance(choices, Mapping):
        raise InputError('states= is a dict such as {"A": 3, "B": ["low", "high"]}')
    chosen = read_names(list(choices), names)
    return {
        name: _states(quote(name), choice)
        for name, choice in zip(chosen, choices.values(), strict=True)
    }


def _states(whose: str, choice: Any) -> tuple[str, ...]:
    if isinstance(choice, bool | str) or not isinstance(choice, Integral | Iterable):
        raise InputError(f"the states of {whose} are a count or a list of names, not {choice!r}")
    if isinstance(choice, Integral):
        states = _numbered(min(int(choice), MAX_STATES + 1))
    else:
        states = read_names(
            choice if isinstance(choice, set | frozenset) else islice(choice, MAX_STATES + 1)
        )
    if not states:
        raise InputError(f"{whose} needs at least one state")
    if len(states) > MAX_STATES:
        raise InputError(f"{whose} has more than the limit of {MAX_STATES:,} states")
    if not isinstance(choice, Integral):
        refuse_repeats(states, f"the states of {whose}")
    return states


@lru_cache(maxsize=8)
def _numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))
