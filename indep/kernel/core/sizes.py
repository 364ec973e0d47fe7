"""What a question about every size ranges over, as plain data.

Such a question stands for one ordinary question at each value of its letters, and for each DAG.
In it, a name such as X_{1:t-1} or pa(X_i) stands for members of a family; see `sizes.members`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Index(NamedTuple):
    """A letter plus a whole number. With no letter it is that number."""

    letter: str
    offset: int = 0

    def plus(self, steps: int) -> Index:
        return Index(self.letter, self.offset + steps)

    def __str__(self) -> str:
        if not self.letter:
            return str(self.offset)
        return f"{self.letter}{self.offset:+}" if self.offset else self.letter


class Span(NamedTuple):
    """A counter that runs between two ends, both included. It is empty if they are out of order."""

    counter: str
    first: Index
    last: Index


AtMost = tuple[Index, Index]  # the first is at most the second


@dataclass(frozen=True)
class Edges:
    """At each value of the counters, an edge from each variable of `tail` to each of `head`."""

    tail: str
    head: str
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Template:
    """A graph for each size, with free tables. It has all of each family, and the `others`."""

    directed: bool
    others: tuple[str, ...]
    edges: tuple[Edges, ...]


@dataclass(frozen=True)
class Sizes:
    """A size is any number from 1 up, and a position any whole number, within the `conditions`."""

    letters: tuple[str, ...]  # the sizes
    families: Mapping[str, tuple[Index, Index]]  # by stem, such as X_: the first and last member
    conditions: tuple[AtMost, ...] = ()
    positions: tuple[str, ...] = ()  # those that the claim and the premises share
    template: Template | None = None
    dag: str | None = None  # the stem of a family that has any DAG, numbered with parents first

    @property
    def free(self) -> tuple[str, ...]:
        return self.letters + self.positions
