"""Counterexamples made by hiding or sharing the variables of a stored one.

Each mask turns a table into another. A statement holds afterwards exactly if a certain other
one held before, so the search rewrites the question until a stored table refutes it.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

from indep.search.core.quota import StepQuota
from indep.search.independence.catalogue import look_up, nonlinear_patterns, quartets
from indep.search.independence.four_variables import pattern
from indep.search.independence.triples import (
    Frame,
    Triple,
    bits,
    dominates,
    ordered,
    restricted,
    subsets,
)
from indep.search.independence.weights import MAX_OUTCOMES, WeightTable


class _Mask(NamedTuple):
    """The holders also show the variable; or, if it is `hidden`, a random key added to it."""

    variable: int
    holders: int
    hidden: bool

    def before(self, statement: Triple) -> Triple | None:
        """None if the mask itself makes the sides dependent."""
        (x, y, z), (v, holders, hidden) = statement, self
        knowing = holders if hidden else holders | v
        if knowing & z:
            return statement if hidden else ordered(x & ~v, y & ~v, z | v)
        if knowing & y:
            x, y = y, x
        if not knowing & x:
            return ordered(x & ~v, y & ~v, z & ~v)
        if y & (holders | v):
            return None
        return ordered(x | z & v, y, z & ~v) if hidden else ordered(x | v, y, z)

    def after(self, table: WeightTable, scope: Sequence[int]) -> WeightTable:
        place, rows = scope.index(self.variable), table.spread(scope)
        keys = 1 + max(cell[place] for cell, _ in rows) if self.hidden else 1

        def masked_states(cell: Sequence[int], key: int) -> list[object]:
            extra = key if self.hidden else cell[place]
            states: list[object] = [
                (state, extra) if v & self.holders else state
                for v, state in zip(scope, cell, strict=True)
            ]
            states[place] = (cell[place] + key) % keys if self.hidden else cell[place]
            return states

        return WeightTable.of(
            scope, ((masked_states(cell, key), w) for cell, w in rows for key in range(keys))
        )


class _Rewritten(NamedTuple):
    premises: frozenset[Triple]
    goal: Triple


def _meeting(statement: Triple, letters: tuple[int, ...]) -> int:
    """The stored tables, as a bit set, in which it holds when they are put on these letters."""
    needed = pattern(map(Frame(letters).lower_triple, restricted([statement], sum(letters))))
    return sum(1 << n for n, true in enumerate(nonlinear_patterns()) if true & needed == needed)


def _broken(
    question: _Rewritten, everything: int, meeting: Callable[[Triple, tuple[int, ...]], int]
) -> int:
    """The fewest premises, up to three, that fail in a stored table in which the goal does."""
    fewest, every = 3, (1 << len(nonlinear_patterns())) - 1
    for letters in quartets(question.goal, everything):
        # The tables in which at most so many premises fail.
        none = one = two = every & ~meeting(question.goal, letters)
        for premise in question.premises:
            met = meeting(premise, letters)
            none, one, two = none & met, one & met | none, two & met | one
            if not two:
                break
        fewest = min(fewest, [none, one, two].count(0))
    return fewest


def _masks(everything: int) -> Iterator[_Mask]:
    for hidden, most_holders in (True, 3), (False, 2):
        for holders in subsets(everything):
            if 0 < holders.bit_count() <= most_holders:
                yield from (_Mask(v, holders, hidden) for v in bits(everything ^ holders))


def _rewritings(question: _Rewritten, everything: int) -> Iterator[tuple[_Mask, _Rewritten]]:
    """Each mask, with the question that a table must refute before it is masked."""
    for mask in _masks(everything):
        goal = mask.before(question.goal)
        if goal is None or not goal[0]:
            continue
        rewritten = list(map(mask.before, question.premises))
        if None in rewritten:
            continue
        premises = frozenset(premise for premise in rewritten if premise and premise[0])
        if not any(dominates(premise, goal) for premise in premises):
            yield mask, _Rewritten(premises, goal)


def masked_table(
    premises: Sequence[Triple], goal: Triple, everything: int, quota: StepQuota
) -> WeightTable | None:
    """Those questions are rewritten first that a stored table comes nearest to refuting."""
    start, meeting = _Rewritten(frozenset(premises), goal), cache(_meeting)
    paths: dict[_Rewritten, tuple[_Mask, ...]] = {start: ()}
    pending = [(0, 0, start)]
    while pending:
        question = heappop(pending)[-1]
        quota.spend(10 * len(question.premises))
        for mask, earlier in _rewritings(question, everything):
            if earlier in paths:
                continue
            quota.spend(10 + len(earlier.premises))
            paths[earlier] = path = mask, *paths[question]
            if broken := _broken(earlier, everything, meeting):
                heappush(pending, (3 * broken + len(path), len(paths), earlier))
                continue
            table = look_up(sorted(earlier.premises), earlier.goal, everything, False, quota)
            for applied in path:
                if table and len(table.rows) ** 2 <= MAX_OUTCOMES:
                    table = applied.after(table, list(bits(everything)))
                else:
                    table = None
            if table:
                return table
    return None
