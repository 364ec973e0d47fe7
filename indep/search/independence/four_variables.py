"""Four letters: their 24 elementary statements, and sets of those as bit patterns."""

from collections.abc import Iterable
from functools import cache
from itertools import permutations

from indep.search.independence.triples import Frame, Triple, dominates, elementary, ordered

STATEMENTS = elementary(0b1111)
RELABELLINGS = [Frame(order) for order in permutations((1, 2, 4, 8))]


def pattern(statements: Iterable[Triple]) -> int:
    """The elementary statements that these dominate."""
    dominated = 0
    for statement in statements:
        dominated |= _pattern(statement)
    return dominated


@cache
def _pattern(statement: Triple) -> int:
    return sum(1 << place for place, weak in enumerate(STATEMENTS) if dominates(statement, weak))


@cache
def relabel(statement: Triple, relabelling: Frame) -> Triple:
    return ordered(*relabelling.lift_triple(statement))


def letters(text: str) -> int:
    return sum(1 << "ABCD".index(letter) for letter in text if letter != "|")


def read(text: str) -> Triple:
    """`AB|CD` is A _||_ B | C, D."""
    return letters(text[0]), letters(text[1]), letters(text[2:])
