"""Products of marginals, as vectors of exponents."""

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import TypeVar

from indep.kernel.core.definedness import Atom

Key = TypeVar("Key", bound=Hashable)
Vector = dict[Atom, Fraction]


def subtract(vector: dict[Key, Fraction], times: Fraction, other: Mapping[Key, Fraction]) -> None:
    for key, value in other.items():
        if rest := vector.get(key, 0) - times * value:
            vector[key] = rest
        else:
            vector.pop(key, None)


def size_then_text(atom: Atom) -> tuple[int, list[str]]:
    """An order on events that is the same in every run."""
    return len(atom), sorted(map(repr, atom))
