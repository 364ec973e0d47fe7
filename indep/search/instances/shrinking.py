"""A counterexample made small enough for a blackboard: by states, outcomes, then denominators."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from math import gcd, lcm, prod
from random import Random
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.language import Names
from indep.kernel.core.model import Cell, Factor, Instance
from indep.kernel.core.question import Question
from indep.kernel.judgement import Judgement
from indep.kernel.tables.instances import admit, joint_of
from indep.search.instances.cells import failure

_WORK = 60_000
_MOST_CELLS = 256
_MOST_VARIABLES_TO_LIST = 4
_FEW_OUTCOMES, _SMALL_DENOMINATOR = 4, 8


class _Table(NamedTuple):
    """A joint distribution with whole weights. Its cells follow the order of `states`."""

    states: dict[str, Names]
    weights: dict[Cell, int]

    def size(self) -> tuple[int, int, int]:
        beyond_two = sum(max(len(states) - 2, 0) for states in self.states.values())
        denominator = sum(self.weights.values()) // gcd(*self.weights.values())
        return beyond_two, len(self.weights), denominator

    def instance(self) -> Instance:
        total = sum(self.weights.values())
        rows = {cell: Fraction(weight, total) for cell, weight in sorted(self.weights.items())}
        return Instance(self.states, (Factor(tuple(self.states), rows),))


def shrunk(refutation: Judgement, meant: Question, clock: Budget) -> Judgement:
    """The same refutation, or one with a smaller table, which also refutes the question `meant`.

    That one says where comparisons must have a value. Without it, the smallest table would often
    meet a premise only by leaving it undefined.
    """
    question, instance, setting = refutation.question, refutation.instance, meant.setting
    is_one_table = setting.model is None and not setting.functions and not setting.continuous
    if instance is None or refutation.at_size or not is_one_table or not instance.factors:
        return refutation
    if prod(map(len, instance.states.values())) > _MOST_CELLS:
        return refutation
    budget, random = clock.renewed(_WORK), Random(0)

    def refuting(asked: Question, table: _Table) -> Judgement | None:
        candidate = table.instance()
        with suppress(CertificateError):
            if proof := failure(admit(asked, candidate, budget), asked.claim, random):
                return Judgement(asked, "refuted", proof, candidate, budget)
        return None

    with suppress(LimitError):
        best = _joint_table(question, instance, budget)
        if _is_small(best, instance):
            return refutation
        improved = True
        while improved:
            improved = False
            for table in _candidates(question, best):
                budget.spend(len(table.weights))
                if table.size() >= best.size() or not refuting(meant, table):
                    continue
                if smaller := refuting(question, table):
                    best, refutation, improved = table, smaller, True
                    break
    return refutation


def _joint_table(question: Question, instance: Instance, budget: Budget) -> _Table:
    rows = joint_of(question.setting, instance, budget).weights(tuple(instance.states), {}).rows
    return _Table(dict(instance.states), {cell: int(w) for cell, w in rows.items() if w})


def _is_small(table: _Table, instance: Instance) -> bool:
    """As it is printed, which is factor by factor and without the uniform variables."""
    rows = [factor.rows or {} for factor in instance.factors]
    denominators = (w.denominator for row in rows for w in row.values() if isinstance(w, Fraction))
    return (
        table.size()[0] == 0
        and sum(map(len, rows)) <= _FEW_OUTCOMES
        and lcm(*denominators) <= _SMALL_DENOMINATOR
    )


def _candidates(question: Question, table: _Table) -> Iterator[_Table]:
    # A declared variable keeps all its states, and any other those that the question names.
    kept = {
        name: [s for s in states if name in question.setting.states or (name, s) in question.events]
        for name, states in table.states.items()
    }
    yield from _parities(table, kept, question.positive)
    yield from _with_a_state_fewer(table, kept)
    yield from _with_an_outcome_fewer(table)
    yield from _with_smaller_weights(table)


def _parities(table: _Table, kept: dict[str, list[str]], positive: bool) -> Iterator[_Table]:
    """Copies and parities of one or two fair coins.

    An equation among the premises seldom survives a small change to a table, and these meet many.
    """
    if len(table.states) > _MOST_VARIABLES_TO_LIST:
        return
    states = {}
    for name, present in table.states.items():
        others = [state for state in present if state not in kept[name]]
        chosen = kept[name] + others[: max(2 - len(kept[name]), 0)]
        states[name] = tuple(state for state in present if state in chosen)

    def cell(bits: int) -> Cell:
        return tuple(both[-(bits >> place & 1)] for place, both in enumerate(states.values()))

    flips = range(1, 2 ** len(states))
    supports: list[tuple[int, ...]] = [(0, flip) for flip in flips]
    supports += [(0, a, b, a ^ b) for a, b in combinations(flips, 2) if a ^ b > b]
    everywhere = dict.fromkeys(product(*states.values()), 1) if positive else {}
    for support in supports:
        yield _Table(states, everywhere | dict.fromkeys(map(cell, support), 2))


def _with_a_state_fewer(table: _Table, kept: dict[str, list[str]]) -> Iterator[_Table]:
    """One state is merged into another, or its outcomes are left out."""
    for place, (name, states) in enumerate(table.states.items()):
        # Only the last can go, so that numbered states keep their numbers.
        *staying, lost = states
        if len(staying) < 2 or lost in kept[name]:
            continue
        fewer = table.states | {name: tuple(staying)}
        for other in staying:
            merged: Counter[Cell] = Counter()
            for cell, weight in table.weights.items():
                moved = (*cell[:place], other, *cell[place + 1 :])
                merged[moved if cell[place] == lost else cell] += weight
            yield _Table(fewer, merged)
        if rest := {c: weight for c, weight in table.weights.items() if c[place] != lost}:
            yield _Table(fewer, rest)


def _with_an_outcome_fewer(table: _Table) -> Iterator[_Table]:
    if len(table.weights) > 1:
        for lost in reversed(table.weights):
            yield _Table(table.states, {c: w for c, w in table.weights.items() if c != lost})


def _with_smaller_weights(table: _Table) -> Iterator[_Table]:
    heaviest = max(table.weights.values())
    for top in range(1, 6):
        scaled = {c: max(round(Fraction(w * top, heaviest)), 1) for c, w in table.weights.items()}
        yield _Table(table.states, scaled)
