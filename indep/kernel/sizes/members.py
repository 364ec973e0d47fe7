"""The names that stand for members of a family, in a question about every size.

They are X_3, X_{t+1}, X_{1:t-1}, pa(X_i) and differences such as X_{1:i-1} ∖ pa(X_i). Each has
one spelling, and stands for those of its members that the family has, which may be none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from indep.kernel.core.sizes import Index, Sizes

KINSHIPS = ("pa", "ch", "nd", "nondescendants", "an", "de", "ne", "mb")
LETTER = r"[^\W\d_]+"

_WITHOUT = " ∖ "
_INDEX = rf"(?:{LETTER}(?:[+-][0-9]{{1,9}})?|-?[0-9]{{1,9}})"
_STRETCH = re.compile(rf"([^\W_][\w']*[_^])\{{?({_INDEX})(?::({_INDEX}))?\}}?")
_RELATIVES = re.compile(rf"({'|'.join(KINSHIPS)})\((.*)\)")
_LETTER = re.compile(LETTER)


@dataclass(frozen=True)
class Stretch:
    """The members from one index to another."""

    stem: str
    first: Index
    last: Index

    @property
    def is_single(self) -> bool:
        return self.first == self.last

    def __str__(self) -> str:
        below = str(self.first) if self.is_single else f"{self.first}:{self.last}"
        return f"{self.stem}{below}" if below.isalnum() else f"{self.stem}{{{below}}}"


@dataclass(frozen=True)
class Relatives:
    """Those of one member, in the DAG. `nd` leaves out the parents, and none has the member."""

    kinship: str
    stem: str
    centre: Index

    def __str__(self) -> str:
        return f"{self.kinship}({single(self.stem, self.centre)})"


@dataclass(frozen=True)
class Difference:
    whole: Stretch | Relatives
    removed: tuple[Stretch | Relatives, ...]

    @property
    def stem(self) -> str:
        return self.whole.stem

    def __str__(self) -> str:
        return _WITHOUT.join(map(str, (self.whole, *self.removed)))


Members = Stretch | Relatives | Difference


def single(stem: str, index: Index) -> Stretch:
    return Stretch(stem, index, index)


@lru_cache(maxsize=4096)
def spelled_by(name: str) -> Members | None:
    """The members whose one spelling this is, whichever families there are."""
    parts = [_simple(text) for text in name.split(_WITHOUT)]
    simple = [part for part in parts if part is not None]
    if len(simple) < len(parts) or len({part.stem for part in simple}) > 1:
        return None
    whole, *removed = simple
    members = Difference(whole, tuple(removed)) if removed else whole
    return members if str(members) == name else None


def _simple(text: str) -> Stretch | Relatives | None:
    relatives = _RELATIVES.fullmatch(text)
    stretch = _STRETCH.fullmatch(relatives[2] if relatives else text)
    if stretch is None:
        return None
    if relatives:
        return Relatives(relatives[1], stretch[1], _index(stretch[2]))
    return Stretch(stretch[1], _index(stretch[2]), _index(stretch[3] or stretch[2]))


def _index(text: str) -> Index:
    leading = _LETTER.match(text)
    letter = leading[0] if leading else ""
    return Index(letter, int(text.removeprefix(letter) or 0))


def members_of(name: str, sizes: Sizes) -> Members | None:
    """None for a variable that is in no family."""
    members = spelled_by(name)
    return members if members is not None and members.stem in sizes.families else None


def simple_parts(members: Members) -> tuple[Stretch | Relatives, ...]:
    return (members.whole, *members.removed) if isinstance(members, Difference) else (members,)


def indices_of(members: Members) -> Iterator[Index]:
    for part in simple_parts(members):
        yield from (part.first, part.last) if isinstance(part, Stretch) else (part.centre,)


def index_at(index: Index, values: Mapping[str, Index]) -> Index:
    return values[index.letter].plus(index.offset) if index.letter in values else index


def name_at(name: str, values: Mapping[str, Index], sizes: Sizes) -> str:
    """The name, with these values put for its letters."""
    members = members_of(name, sizes)
    if members is None:
        return name
    return _WITHOUT.join(str(_part_at(part, values)) for part in simple_parts(members))


def _part_at(part: Stretch | Relatives, values: Mapping[str, Index]) -> Stretch | Relatives:
    if isinstance(part, Stretch):
        return Stretch(part.stem, index_at(part.first, values), index_at(part.last, values))
    return Relatives(part.kinship, part.stem, index_at(part.centre, values))
