"""The lines that the reading of sizes takes, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple

from indep.text.elaborate.choices import Option
from indep.text.elaborate.declarations import Declarations
from indep.text.syntax import tree

Role = Literal["premise", "claim", "step"]
Located = Callable[[], AbstractContextManager[None]]  # puts a line's place before an error


class Header(NamedTuple):
    keyword: str
    text: str  # with blanks in the place of its keyword
    located: Located


class Stated(NamedTuple):
    """What a step of a proof needs of the sizes is its own affair, and narrows no other line."""

    node: tree.Claim
    role: Role
    located: Located


class General(NamedTuple):
    """One reading, before the two passes."""

    nodes: list[tree.Claim]
    declarations: Declarations
    options: tuple[Option, ...]
    notes: tuple[str, ...]
