"""Stored distributions on four variables, tried on each four of a question's."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from itertools import combinations, product

from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.four_variables import RELABELLINGS, STATEMENTS, pattern, relabel
from indep.search.independence.spaces import PartitionSpace, Space
from indep.search.independence.triples import Frame, Triple, bits, places, restricted
from indep.search.independence.weights import WeightTable

# With their relabellings and products, these show every set of statements that any distribution
# on four variables has (Matúš and Studený). An outcome is listed once for each unit of weight.
_EXTREME = (
    "0000 0011",
    "0000 0111",
    "0000 1111",
    "0000 0110 0101 0011",
    "0000 1110 1101 0011",
    "0000 0101 0011 1111",
    "0000 0111 1012 1103",
    "0000 0110 1001 1001 0011 0111",
    "0000 0001 0101 0011 0011 0111 1111",
    "0000 0101 0011 1011 0111 1111 1111",
    "0000 1100 1010 0110 1001 0101 0011 1111",
    "0000 0011 0103 0112 1002 1013 1101 1110",
    "0000 0112 0221 1011 1120 1202 2022 2101 2210",
)
_NONLINEAR = (5, 7, 8, 9)
LETTERS = (1, 2, 4, 8)


@cache
def stored(positive: bool) -> list[WeightTable]:
    """Smallest first. `benchmarks/positive_catalogue.py` finds those without zeros."""
    if not positive:
        return [WeightTable.of(LETTERS, ((cell, 1) for cell in text.split())) for text in _EXTREME]
    text = files("indep.search.independence").joinpath("positive.json").read_text(encoding="utf-8")
    return [
        WeightTable.of(LETTERS, zip(product(*map(range, counts)), weights, strict=True))
        for counts, weights in json.loads(text)
    ]


@cache
def _patterns(positive: bool) -> dict[int, tuple[WeightTable, Frame]]:
    """The first table to show each set of statements, with the relabelling that does it."""
    first_tables: dict[int, tuple[WeightTable, Frame]] = {}
    for table in stored(positive):
        true = list(filter(table.holds, STATEMENTS))
        for order in RELABELLINGS:
            first_tables.setdefault(pattern(relabel(s, order) for s in true), (table, order))
    return first_tables


def look_up(
    premises: Sequence[Triple], goal: Triple, everything: int, positive: bool, quota: StepQuota
) -> WeightTable | None:
    """The smallest counterexample in which all but four variables are constant."""
    patterns = _patterns(positive)
    everything |= 0b1111
    best: tuple[int, WeightTable, Frame, Frame] | None = None
    with suppress(QuotaError):
        for letters in quartets(goal, everything):
            quota.spend(10 * len(premises) + len(patterns) // 4)
            frame = Frame(letters)
            needed = pattern(map(frame.lower_triple, restricted(premises, sum(letters))))
            wanted = pattern([frame.lower_triple(goal)])
            for true, (table, order) in patterns.items():
                if true & needed == needed and wanted & ~true:
                    if best is None or len(table.rows) < best[0]:
                        best = len(table.rows), table, order, frame
                    break
    return best[1].lifted(best[2]).lifted(best[3]) if best else None


def quartets(goal: Triple, everything: int) -> Iterator[tuple[int, ...]]:
    """Each four variables that meet both sides of the goal, once."""
    for a, b in product(bits(goal[0]), bits(goal[1])):
        others = everything & ~(goal[0] & (2 * a - 1) | goal[1] & (2 * b - 1))
        yield from (tuple(sorted((a, b, *pair))) for pair in combinations(bits(others), 2))


@cache
def nonlinear_spaces() -> list[Space]:
    """The four distributions that are no linear code, with each set of their letters a variable."""
    spaces: list[Space] = []
    for table in (stored(False)[number] for number in _NONLINEAR):
        sets = [places(names) for names in range(16)]
        labellings = [[[cell[place] for place in chosen] for cell in table.rows] for chosen in sets]
        spaces.append(PartitionSpace(list(table.rows.values()), labellings))
    return spaces


@cache
def nonlinear_patterns() -> list[int]:
    """The statements of those four, under each relabelling."""
    tables = [stored(False)[number] for number in _NONLINEAR]
    return [true for true, (table, _) in _patterns(False).items() if table in tables]
