"""Statements as three bit sets, and the way back to names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from indep.kernel.core.language import Independence

Triple = tuple[int, int, int]  # x _||_ y | z, with one bit a variable


def bits(mask: int) -> Iterator[int]:
    """The members of a set, each as a set of one, lowest first."""
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


def places(mask: int) -> list[int]:
    return [bit.bit_length() - 1 for bit in bits(mask)]


def subsets(mask: int) -> Iterator[int]:
    """In increasing order, from the empty set."""
    subset = 0
    yield subset
    while subset := (subset - mask) & mask:
        yield subset


def union(masks: Iterable[int]) -> int:
    whole = 0
    for mask in masks:
        whole |= mask
    return whole


def support(triple: Triple) -> int:
    return triple[0] | triple[1] | triple[2]


def ordered(x: int, y: int, z: int) -> Triple:
    """The one spelling of a statement and its mirror image."""
    return (x, y, z) if x < y else (y, x, z)


def readings(triple: Triple) -> tuple[Triple, Triple]:
    return triple, (triple[1], triple[0], triple[2])


def dominates(strong: Triple, weak: Triple) -> bool:
    """Whether symmetry, decomposition and weak union alone lead from one to the other."""
    (a, b, c), (x, y, z) = strong, weak
    if c & ~z or z & ~(a | b | c):
        return False
    return not (x & ~a or y & ~b) or not (x & ~b or y & ~a)


def restricted(triples: Iterable[Triple], kept: int) -> list[Triple]:
    """What the statements still say when every variable outside `kept` is a constant."""
    cut = (ordered(x & kept, y & kept, z & kept) for x, y, z in triples if x & kept and y & kept)
    return list(dict.fromkeys(cut))


def chain_rule(triple: Triple) -> Iterator[Triple]:
    """Statements about two single variables that are together equivalent to the triple."""
    x, y, z = triple
    for a in bits(x):
        for b in bits(y):
            yield ordered(a, b, z | x & (a - 1) | y & (b - 1))


def elementary(everything: int) -> list[Triple]:
    """Every statement about two single variables."""
    pairs = [(a, b) for b in bits(everything) for a in bits(everything & (b - 1))]
    return [(a, b, z) for a, b in pairs for z in subsets(everything ^ a ^ b)]


@dataclass(frozen=True)
class Frame:
    """A few letters that stand for disjoint sets of variables, under a common condition."""

    blocks: tuple[int, ...]
    common: int = 0

    def lift(self, letters: int) -> int:
        return sum(self.blocks[place] for place in places(letters))

    def lift_triple(self, triple: Triple) -> Triple:
        x, y, z = map(self.lift, triple)
        return x, y, z | self.common

    def lower(self, mask: int) -> int:
        """The letters whose sets meet the mask."""
        if mask.bit_count() * 4 < len(self.blocks):
            return union(self._letters.get(place, 0) for place in places(mask))
        return sum(1 << place for place, block in enumerate(self.blocks) if block & mask)

    @cached_property
    def _letters(self) -> dict[int, int]:
        return {place: 1 << n for n, block in enumerate(self.blocks) for place in places(block)}

    def lower_triple(self, triple: Triple) -> Triple:
        return ordered(*map(self.lower, triple))


class Variables:
    """A bit for each name, in the order of first mention."""

    def __init__(self, statements: Iterable[Independence], more: Iterable[str] = ()) -> None:
        names = [name for s in statements for part in (s.x, s.y, s.given) for name in part]
        self.names: Sequence[str] = list(dict.fromkeys([*names, *more]))
        self.bit = {name: 1 << place for place, name in enumerate(self.names)}

    def encode(self, statement: Independence) -> Triple:
        """Variables that a context fixes count as given."""
        bit = self.bit.__getitem__
        return (
            sum(map(bit, statement.x)),
            sum(map(bit, statement.y)),
            sum(map(bit, statement.given)),
        )

    def spell(self, mask: int) -> list[str]:
        return [self.names[place] for place in places(mask)]

    def decode(self, triple: Triple) -> Independence:
        x, y, z = (tuple(self.spell(part)) for part in triple)
        return Independence(x, y, z)
