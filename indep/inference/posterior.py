"""A conditional probability from just the tables that do not cancel in it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse
from typing import Any

from indep.inference.dense import eliminate_dense
from indep.inference.few_symbols import FewSymbols
from indep.inference.numeric_independence import connected
from indep.inference.packed import eliminate_packed
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Names, Node, Probability
from indep.kernel.core.model import Cell, Factor
from indep.kernel.factor.table_structure import is_product
from indep.kernel.polynomials.rational import SymbolicJoint
from indep.kernel.tables.elimination import Weights, observe, picker, prune
from indep.kernel.tables.evaluate import Assignment, state_at
from indep.kernel.tables.joint import Joint

_GREEDY_TRIES = 30


@dataclass(slots=True)
class _Piece:
    """A factor at the evidence, or one of the tables into which it then splits."""

    factor: Factor
    scope: Names
    table: Weights | None  # None for a whole factor, whose entries may never be needed


class Posterior:
    """P(events | evidence) in a Bayesian network. One elimination gives both of its sums."""

    def __init__(self, joint: Joint, node: Probability) -> None:
        self.joint, self.node = joint, node
        self._tables: dict[Cell, tuple[Weights, Any]] = {}  # with its total, for each evidence

    @classmethod
    def of(cls, joint: Joint, node: Node) -> "Posterior | None":
        """None unless it is one conditional probability, for which this way is the cheaper."""
        if not (joint.directed and isinstance(node, Probability) and node.given):
            return None
        names = [name for name, _ in node.events + node.given]
        if len(set(names)) < len(names):
            return None
        # Numbers for all states of the condition share one table; with symbols, more must cancel.
        condition_is_stated = all(isinstance(state, str) for _, state in node.given)
        if not condition_is_stated and not isinstance(joint, SymbolicJoint):
            return None
        # Several stated events are cheaper as evidence than as a table.
        one_stated_event = len(node.events) == 1 and isinstance(node.events[0][1], str)
        if one_stated_event or all(state is None for _, state in node.events):
            return cls(joint, node)
        return None

    def value(self, at: Assignment) -> Any:
        """None if the evidence is impossible."""
        evidence = {event[0]: state_at(event, at) for event in self.node.given}
        key = tuple(evidence.values())
        if key not in self._tables:
            table = self._weights([name for name, _ in self.node.events], evidence)
            self._tables[key] = table, sum(table.rows.values())
        table, total = self._tables[key]
        cell = tuple(state_at(event, at) for event in self.node.events)
        return self.joint.divide(table.rows.get(cell, 0), total) if total else None

    def _weights(self, names: Sequence[str], evidence: Mapping[str, str]) -> Weights:
        """A table proportional to P(names | evidence), which is empty if that is undefined."""
        joint = self.joint
        numeric = isinstance(joint, FewSymbols) or not isinstance(joint, SymbolicJoint)
        eliminate = joint.eliminate if isinstance(joint, FewSymbols) else eliminate_packed
        needed = joint.needed([*names, *evidence])
        joint.budget.spend(5 * len(needed))
        pieces: list[_Piece] = []
        for factor in needed:
            if not numeric and factor.rows is not None:
                parts = _split(self._observed(factor, evidence), joint.budget)
                pieces += [_Piece(factor, part.scope, part) for part in parts]
            else:
                unobserved = tuple(filterfalse(evidence.__contains__, factor.scope))
                pieces.append(_Piece(factor, unobserved, None))
        # The asked variables count as one more scope, so that the first group holds them all.
        groups = connected([tuple(names), *(piece.scope for piece in pieces)])
        asked, *others = ([pieces[index - 1] for index in group if index > 0] for group in groups)

        def tables(group: list[_Piece]) -> list[Weights]:
            return [piece.table or self._observed(piece.factor, evidence) for piece in group]

        for group in others:  # each sums to a constant, which cancels unless it is zero
            with_zeros = [piece for piece in group if _has_zeros(piece.factor, joint)]
            if not with_zeros or (numeric and _plainly_agree(tables(with_zeros), joint.budget)):
                continue
            if not eliminate(tables(group), (), joint.budget).rows:
                return Weights(tuple(names), {})
        if not isinstance(joint, SymbolicJoint):
            with suppress(LimitError):  # tables too large to list may yet have few nonzero cells
                return self._densely([piece.factor for piece in asked], names, evidence)
        return eliminate(tables(asked), names, joint.budget)

    def _densely(
        self, factors: Sequence[Factor], names: Sequence[str], evidence: Mapping[str, str]
    ) -> Weights:
        """Over the states that the evidence and the zeros of the tables leave."""
        joint = self.joint
        with_zeros = [self._observed(f, evidence) for f in factors if _has_zeros(f, joint)]
        possible = prune(with_zeros, joint.budget)
        if possible is None:
            return Weights(tuple(names), {})
        states = {name: joint.states[name] for factor in factors for name in factor.scope}
        states |= {name: sorted(left) for name, left in possible.items()}
        states |= {name: (state,) for name, state in evidence.items()}
        tables = [Weights(factor.scope, factor.integers[0]) for factor in factors]
        return eliminate_dense(tables, states, names, joint.budget.renewed())

    def _observed(self, factor: Factor, evidence: Mapping[str, str]) -> Weights:
        rows = self.joint.entries(factor)[0]
        self.joint.budget.spend(len(rows) // 8)
        return observe(Weights(factor.scope, rows), evidence)


def _has_zeros(factor: Factor, joint: Joint) -> bool:
    return factor.rows is not None and not factor.is_full(joint.states)


def _plainly_agree(tables: list[Weights], budget: Budget) -> bool:
    """Whether a few greedy tries find one outcome of which each table lists its part."""
    if prune(tables, budget) is None:
        return False
    for _ in range(_GREEDY_TRIES):
        outcome: dict[str, str] = {}
        for place, (scope, rows) in enumerate(tables):
            budget.spend(1 + len(rows) // 8)
            seen = [name for name in scope if name in outcome]
            look, wanted = picker(scope, seen), tuple([outcome[name] for name in seen])
            cell = next((cell for cell in rows if look(cell) == wanted), None)
            if cell is None:
                tables.insert(0, tables.pop(place))  # next time it has the first choice
                break
            outcome.update(zip(scope, cell, strict=True))
        else:
            return True
    return False


def _split(table: Weights, budget: Budget) -> Iterator[Weights]:
    """A table for each variable that splits off, and one for the rest, up to a constant."""
    for name in table.scope:
        if table.rows and len(table.scope) > 1 and is_product(table, [name], (), budget):
            pivot = dict(zip(table.scope, next(iter(table.rows)), strict=True))
            state = pivot.pop(name)
            yield observe(table, pivot)
            table = observe(table, {name: state})
    yield table
