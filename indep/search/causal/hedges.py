"""From a hedge to two circuits that data cannot tell apart.

In the hedge's larger set, coins shared along a tree of confounding cancel in the parity of the
roots. In the first circuit that takes the exposure's coins too, so setting it makes the parity
fair. In the second the roots ignore the rest, and their parity stays biased. That parity is then
carried down to the outcomes.
"""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from indep.graphs.separation import separation_of
from indep.kernel.causal.districts import Projection, parents_first
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import FaultError
from indep.kernel.core.language import Intervention, Names
from indep.kernel.core.model import Model, ancestors
from indep.search.causal.formulas import Stall, by_districts
from indep.search.core.scheduler import Proof

Bit = tuple[str, object]  # a variable, and which of its bits
Walk = list[tuple[str, bool]]  # each variable, and whether it was entered from a parent


class Hedge(NamedTuple):
    roots: Names
    child: dict[str, str]  # of each other member, on its way to a root
    tree: dict[str, tuple[str, str]]  # each member but one: a confounded member, and their cause


def _towards(graph: Projection, ends: Iterable[str], within: Collection[str]) -> dict[str, str]:
    """For each ancestor of the ends, nearest first, its child on a shortest way to them."""
    seen, child = set(pending := list(ends)), {}
    for name in pending:
        for parent in graph.parents[name]:
            if parent in within and parent not in seen:
                seen.add(parent)
                child[parent] = name
                pending.append(parent)
    return child


def _hedge(graph: Projection, stall: Stall, x: Collection[str]) -> Hedge:
    """Only as much of the two sets as one exposure draws in, so that the tables stay small."""
    inner, whole = set(stall.district), set(stall.whole)
    child = _towards(graph, stall.district, whole)
    exposure = first = next(name for name in child if name in x)
    while first in child:
        first = child[first]
    tree, joined = dict[str, tuple[str, str]](), [first]
    for pool in (stall.district, stall.whole):
        sharing: dict[str, list[str]] = {}
        for name in pool:
            for cause in graph.causes[name]:
                sharing.setdefault(cause, []).append(name)
        for name in joined:
            for cause in graph.causes[name]:
                for other in sharing.pop(cause, ()):
                    if other != first and other not in tree:
                        tree[other] = name, cause
                        joined.append(other)
    members = set(pending := [exposure])
    for name in pending:
        for drawn in (child.get(name), tree[name][0] if name in tree else None):
            if drawn is not None and drawn not in members:
                members.add(drawn)
                pending.append(drawn)
    return Hedge(
        graph.in_order(members & inner),
        {name: child[name] for name in pending if name in child},
        {name: tree[name] for name in pending if name in tree},
    )


def _back_door_walk(model: Model, start: str, y: Names, x: Names, w: Names) -> Walk | None:
    """A shortest walk to an outcome that leaves `start` by a parent, and is active given W."""
    children, given, barred = separation_of(model).children, set(w), {*x, start}
    relevant = ancestors({**model.parents, **dict.fromkeys(x, ())}, y + w)
    previous: dict[tuple[str, bool], tuple[str, bool] | None] = {(start, True): None}
    for state in (pending := list(previous)):
        name, falling = state
        if name in y:
            walk = [state]
            while before := previous[walk[-1]]:
                walk.append(before)
            return walk[::-1]
        moves = [(own, False) for own in model.parents[name] if falling == (name in given)]
        moves += [(own, True) for own in children[name] if name not in given and own in relevant]
        for move in moves:
            if move not in previous and move[0] not in barred:
                previous[move] = state
                pending.append(move)
    return None


class _Circuit:
    def __init__(self, model: Model) -> None:
        self.model, self.inputs, self.coins = model, dict[Bit, list[Bit]](), dict[Bit, str]()

    def add(self, bit: Bit, coin: str) -> Bit:
        self.inputs.setdefault(bit, [])
        self.coins.setdefault(bit, coin)
        return bit

    def feed(self, source: Bit, target: Bit) -> None:
        """XOR one bit into another, with a copy in each hidden variable on the way."""
        parents, below = self.model.parents, dict[str, str]()
        for name in (pending := [target[0]]):
            if source[0] in parents[name]:
                break
            new = [own for own in parents[name] if own in self.model.hidden and own not in below]
            below |= dict.fromkeys(new, name)
            pending += new
        last = source
        while name != target[0]:
            copy = self.add((name, source), "none")
            self.inputs[copy] = self.inputs[copy] or [last]
            last, name = copy, below[name]
        self.inputs[target].append(last)

    def gates(self, rank: dict[str, int]) -> list[list[object]]:
        order = sorted(self.inputs, key=lambda bit: rank[bit[0]])
        place = {bit: number for number, bit in enumerate(order)}
        return [
            [bit[0], [place[own] for own in self.inputs[bit]], self.coins[bit]] for bit in order
        ]


def _in_hedge(model: Model, hedge: Hedge, listening: bool) -> _Circuit:
    circuit, roots = _Circuit(model), set(hedge.roots)
    circuit.add((hedge.roots[0], "own"), "noisy")
    for name in (*hedge.roots, *hedge.child):
        circuit.add((name, "own"), "none" if listening or name in roots else "fair")
    for name, (other, cause) in hedge.tree.items():
        coin = circuit.add((cause, ("shared", name)), "fair")
        for end in (name, other) if listening or name in roots else ():
            circuit.feed(coin, (end, "own"))
    for name, child in hedge.child.items() if listening else ():
        circuit.feed((name, "own"), (child, "own"))
    return circuit


def _carry(circuit: _Circuit, hedge: Hedge, down: dict[str, str]) -> list[Bit]:
    """Down from each root. It gives the bits at which the parity arrives."""
    bits: dict[str, Bit] = {name: (name, "own") for name in hedge.roots}
    for name in (pending := list(bits)):
        if name in down:
            if down[name] not in bits:
                bits[down[name]] = circuit.add((down[name], "carried"), "noisy")
                pending.append(down[name])
            circuit.feed(bits[name], bits[down[name]])
    return [bit for name, bit in bits.items() if name not in down]


def _along(circuit: _Circuit, start: Bit, walk: Walk) -> None:
    """Tie a bit of a given variable to the outcome, through fresh bits."""
    bits = [start]
    for place, (name, falling) in enumerate(walk[1:], 1):
        source = not falling and (place + 1 == len(walk) or walk[place + 1][1])
        quiet = "none" if name in circuit.model.hidden else "noisy"
        bits.append(circuit.add((name, ("walk", place)), "fair" if source else quiet))
    for (before, after), (_, falling) in zip(pairwise(bits), walk[1:], strict=True):
        circuit.feed(*((before, after) if falling else (after, before)))


def witnesses(
    model: Model, graph: Projection, query: Intervention, stall: Stall, budget: Budget
) -> Proof:
    y, x, w = sets_of(query)
    # By rule 2, a given variable with no back door to the outcomes may as well be set.
    for name in w:
        budget.spend(20 * len(model.states))
        if _back_door_walk(model, name, y, x, w) is None:
            x, w = (*x, name), tuple(own for own in w if own != name)
    if len(x) > len(query.do):
        events = (tuple((name, None) for name in names) for names in (y, x, w))
        found = by_districts(graph, Intervention(*events))
        if not isinstance(found, Stall):
            raise FaultError("rule 2 has changed whether a query is identifiable")
        stall = found
    budget.spend(40 * len(model.states))
    hedge, down = _hedge(graph, stall, set(x)), _towards(graph, y + w, graph.rank.keys() - set(x))
    circuits = [_in_hedge(model, hedge, listening) for listening in (True, False)]
    for circuit in circuits:
        ends = _carry(circuit, hedge, down)
        if all(name not in y for name, _ in ends):
            _along(circuit, ends[0], _back_door_walk(model, ends[0][0], y, x, w) or [])
    used = [name for circuit in circuits for name, _ in circuit.inputs]
    rank = {name: place for place, name in enumerate(parents_first(model.parents, used))}
    return {
        "kind": "parities",
        "first": circuits[0].gates(rank),
        "second": circuits[1].gates(rank),
        "hedge": list(graph.in_order([*hedge.roots, *hedge.child])),
        "roots": list(hedge.roots),
    }
