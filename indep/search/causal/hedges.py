"""From a hedge to two circuits that data cannot tell apart.

In the hedge's larger set, coins shared along a tree of confounding cancel in the parity of the
roots. In the first circuit that takes the exposure's coins too, so setting it makes the parity
fair. In the second the roots ignore the rest, and their parity stays biased. That parity is then
carried down to the outcomes.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, product
from typing import Literal, NamedTuple

from indep.derived.hedge import Hedge
from indep.graphs.separation import separation_of
from indep.kernel.causal.districts import Projection, parents_first
from indep.kernel.causal.interventions import sets_of
from indep.kernel.causal.parities import Gate
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import FaultError
from indep.kernel.core.language import Intervention, Names
from indep.kernel.core.model import Model, ancestors
from indep.search.causal.formulas import Stall, by_districts
from indep.search.core.walk import walk

Bit = tuple[str, object]  # a variable, and which of its bits
Coin = Literal["none", "fair", "noisy"]
Visit = tuple[str, bool]  # a variable, and whether it was entered from a parent

_MAIN = "main"  # the bit by which a variable takes part in the hedge


class Forest(NamedTuple):
    """The larger set of a hedge, with the edges that the circuits use."""

    roots: Names
    child: dict[str, str]  # of each other member, on its way to a root
    tree: dict[str, tuple[str, str]]  # each member but one: a confounded member, and their cause


def _towards(graph: Projection, ends: Iterable[str], within: Collection[str]) -> dict[str, str]:
    """For each ancestor of the ends, nearest first, its child on a shortest way to them."""
    return walk(ends, lambda name: [p for p in graph.parents[name] if p in within]).previous


def _confounding_tree(graph: Projection, stall: Stall, first: str) -> dict[str, tuple[str, str]]:
    """A tree of hidden causes that spans the smaller set, and from there the larger."""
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
    return tree


def _forest(graph: Projection, stall: Stall, x: Collection[str]) -> Forest:
    """Only as much of the two sets as one exposure draws in, so that the tables stay small."""
    child = _towards(graph, stall.district, set(stall.whole))
    exposure = root = next(name for name in child if name in x)
    while root in child:
        root = child[root]
    tree = _confounding_tree(graph, stall, root)

    def drawn_in(name: str) -> Iterator[str]:
        if name in child:
            yield child[name]
        if name in tree:
            yield tree[name][0]

    members = walk([exposure], drawn_in).nodes
    return Forest(
        graph.in_order(set(members).intersection(stall.district)),
        {name: child[name] for name in members if name in child},
        {name: tree[name] for name in members if name in tree},
    )


def _back_door_walk(model: Model, start: str, y: Names, x: Names, w: Names) -> list[Visit] | None:
    """A shortest walk to an outcome that leaves `start` by a parent, and is active given W."""
    children, given, barred = separation_of(model).children, set(w), {*x, start}
    relevant = ancestors({**model.parents, **dict.fromkeys(x, ())}, y + w)

    def moves(visit: Visit) -> list[Visit]:
        name, from_parent = visit
        onward = []
        if from_parent == (name in given):  # a collider must be given, and no other may be
            onward += [(parent, False) for parent in model.parents[name]]
        if name not in given:
            onward += [(child, True) for child in children[name] if child in relevant]
        return [move for move in onward if move[0] not in barred]

    walked = walk([(start, True)], moves, goals=set(product(y, (False, True))))
    return None if walked.goal is None else walked.path_to(walked.goal)


class _Circuit:
    """Bits of the model's variables, each the parity of its inputs and of a coin."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.inputs: dict[Bit, list[Bit]] = {}
        self.coins: dict[Bit, Coin] = {}

    def add(self, bit: Bit, coin: Coin) -> Bit:
        self.inputs.setdefault(bit, [])
        self.coins.setdefault(bit, coin)
        return bit

    def feed(self, source: Bit, target: Bit) -> None:
        """XOR one bit into another, with a copy in each hidden variable on the way."""
        parents, hidden, origin = self.model.parents, self.model.hidden, source[0]
        upwards = walk(
            [target[0]],
            lambda name: [p for p in parents[name] if p in hidden or p == origin],
            goals={origin},
        )
        last = source
        for name in reversed(upwards.path_to(origin)[1:-1]):
            copy = self.add((name, source), "none")
            self.inputs[copy] = self.inputs[copy] or [last]
            last = copy
        self.inputs[target].append(last)

    def gates(self, rank: dict[str, int]) -> tuple[Gate, ...]:
        order = sorted(self.inputs, key=lambda bit: rank[bit[0]])
        place = {bit: number for number, bit in enumerate(order)}
        return tuple(
            Gate(bit[0], tuple(place[source] for source in self.inputs[bit]), self.coins[bit])
            for bit in order
        )


def _in_forest(model: Model, forest: Forest, connected: bool) -> _Circuit:
    """The first circuit if `connected`. In the second the members but the roots are fair coins."""
    circuit = _Circuit(model)
    members = (*forest.roots, *forest.child)
    with_inputs = set(members if connected else forest.roots)
    circuit.add((forest.roots[0], _MAIN), "noisy")
    for name in members:
        circuit.add((name, _MAIN), "none" if name in with_inputs else "fair")
    for name, (other, cause) in forest.tree.items():
        coin = circuit.add((cause, ("shared", name)), "fair")
        if name in with_inputs:
            circuit.feed(coin, (name, _MAIN))
            circuit.feed(coin, (other, _MAIN))
    if connected:
        for name, child in forest.child.items():
            circuit.feed((name, _MAIN), (child, _MAIN))
    return circuit


def _carry(circuit: _Circuit, forest: Forest, down: dict[str, str]) -> list[Bit]:
    """Down from each root. It gives the bits at which the parity arrives."""
    bits: dict[str, Bit] = {name: (name, _MAIN) for name in forest.roots}
    for name in walk(forest.roots, lambda name: [down[name]] if name in down else []).nodes:
        if name in down:
            child = down[name]
            if child not in bits:
                bits[child] = circuit.add((child, "carried"), "noisy")
            circuit.feed(bits[name], bits[child])
    return [bit for name, bit in bits.items() if name not in down]


def _along(circuit: _Circuit, start: Bit, visits: list[Visit]) -> None:
    """Tie a bit of a given variable to the outcome, through fresh bits."""
    bits = [start]
    for place, (name, from_parent) in enumerate(visits[1:], 1):
        to_parent = place + 1 < len(visits) and not visits[place + 1][1]
        coin: Coin = "fair"
        if from_parent or to_parent:  # it has an input
            coin = "none" if name in circuit.model.hidden else "noisy"
        bits.append(circuit.add((name, ("walk", place)), coin))
    for (before, after), (_, from_parent) in zip(pairwise(bits), visits[1:], strict=True):
        if from_parent:
            circuit.feed(before, after)
        else:
            circuit.feed(after, before)


def hedge_proof(
    model: Model, graph: Projection, query: Intervention, stall: Stall, budget: Budget
) -> Hedge:
    """The proof that a query is not identifiable, from where the search for a formula stalled."""
    y, x, w = sets_of(query)
    # By rule 2, a given variable with no back door to the outcomes may as well be set.
    for name in w:
        budget.spend(20 * len(model.states))
        if _back_door_walk(model, name, y, x, w) is None:
            x, w = (*x, name), tuple(other for other in w if other != name)
    if len(x) > len(query.do):
        events = (tuple((name, None) for name in names) for names in (y, x, w))
        new_stall = by_districts(graph, Intervention(*events))
        if not isinstance(new_stall, Stall):
            raise FaultError("rule 2 has changed whether a query is identifiable")
        stall = new_stall
    budget.spend(40 * len(model.states))
    forest = _forest(graph, stall, set(x))
    down = _towards(graph, y + w, graph.rank.keys() - set(x))
    first, second = (_in_forest(model, forest, connected) for connected in (True, False))
    for circuit in (first, second):
        ends = _carry(circuit, forest, down)
        if all(name not in y for name, _ in ends):
            _along(circuit, ends[0], _back_door_walk(model, ends[0][0], y, x, w) or [])
    used = [name for name, _ in (*first.inputs, *second.inputs)]
    rank = {name: place for place, name in enumerate(parents_first(model.parents, used))}
    members = graph.in_order([*forest.roots, *forest.child])
    return Hedge(first.gates(rank), second.gates(rank), members, forest.roots)
