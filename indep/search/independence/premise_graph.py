"""Premises that describe a graph. Separation then gives a derivation with no search.

Every parent set and missing edge is read off one premise, so a wrong guess at the graph loses a
proof but cannot make one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from indep.search.core.quota import StepQuota
from indep.search.core.walk import walk
from indep.search.independence.derivation import Derivation
from indep.search.independence.triples import Triple, bits, ordered, readings, support, union

_State = tuple[int, bool]  # a variable, and whether a walk came down an edge into it


def _reach(start: int, neighbours: Mapping[int, int], barrier: int = 0) -> int:
    reached = frontier = start
    while frontier := union(neighbours[v] for v in bits(frontier)) & ~(reached | barrier):
        reached |= frontier
    return reached


class PremiseGraph:
    """A directed graph whose ordered local statements follow from the premises."""

    def __init__(self, premises: Sequence[Triple], goal: Triple, quota: StepQuota) -> None:
        self.premises, self.goal = premises, goal
        self.parents: dict[int, int] = {}  # sinks first
        self.source: dict[int, Triple] = {}
        unplaced = union(map(support, (goal, *premises)))
        live = list(premises)
        while unplaced:
            quota.spend(len(live) + 1)
            sinks, apart, premise = _next_sinks(live, unplaced)
            for sink in bits(sinks):
                unplaced ^= sink
                self.parents[sink] = unplaced & ~apart
            if premise is not None:
                self.source[sinks] = premise
            live = [p for p in live if p[0] & unplaced and p[1] & unplaced and not p[2] & sinks]

    def derive(self) -> Derivation | None:
        """Verma and Pearl's induction: split the ancestors in two, and add them one at a time."""
        x, y, z = self.goal
        ancestors = _reach(x | y | z, self.parents)
        families = [v | self.parents[v] for v in bits(ancestors)]
        near, grown = 0, x
        while near != grown:
            near = grown
            for family in (*families, *reversed(families)):
                grown |= family & ~z if family & grown else 0
        if near & y:
            return None
        derivation = Derivation(self.premises)
        left = right = given = 0
        for v, parents in reversed(self.parents.items()):
            if not v & ancestors:
                continue
            # A given variable joins the side of its parents, until weak union takes it away.
            on_left = bool((v | parents) & near)
            side, other = (left, right) if on_left else (right, left)
            if other and side:
                derivation.contract(other, side, v, given, (other, side, given), self.source[v])
            elif other:
                derivation.weaken(self.source[v], (other, v, given))
            if v & z:
                if other and side:
                    derivation.weaken((other, side | v, given), (other, side, given | v))
                given |= v
            else:
                left, right = (left | v, right) if on_left else (left, right | v)
        derivation.weaken((left, right, given), self.goal)
        return derivation

    def active_edges(self) -> dict[int, int] | None:
        """The parents of each variable along a shortest active walk, parents first."""
        x, y, z = self.goal

        def moves(state: _State) -> Iterator[_State]:
            v, came_down = state
            if not v & z:
                children = sorted(child for child, parents in self.parents.items() if parents & v)
                yield from ((child, True) for child in children)
            if bool(v & z) == came_down:
                yield from ((parent, False) for parent in bits(self.parents[v]))

        reached = walk(
            [(v, False) for v in bits(x)],
            moves,
            avoiding=[(v, True) for v in bits(x)],
            goals={(v, came_down) for v in bits(y) for came_down in (False, True)},
        )
        if reached.goal is None:
            return None
        path = [v for v, _ in reached.path_to(reached.goal)]
        used = {v: 0 for v in reversed(self.parents) if v in path}
        for a, b in pairwise(path):
            used[a] |= b & self.parents[a]
            used[b] |= a & self.parents[b]
        return used


def _next_sinks(live: Sequence[Triple], unplaced: int) -> tuple[int, int, Triple | None]:
    """A variable to put last, those that a premise separates it from, and that premise.

    Where no premise helps there may be several variables, or the work would be quadratic.
    """
    if unmentioned := unplaced & ~union(map(support, live)):
        return unmentioned, 0, None
    conditioned = union(premise[2] for premise in live)
    options = [
        (a & unplaced, b & unplaced, premise)
        for premise in live
        if not unplaced & ~support(premise)
        for a, b, _ in readings(premise)
    ]
    options = [option for option in options if option[0] & ~conditioned] or options
    if not options:
        mentions = Counter(v for premise in live for v in bits(support(premise) & unplaced))
        excess = unplaced.bit_count() - max(
            (support(premise) & unplaced).bit_count() for premise in live
        )
        return sum(sorted(mentions, key=mentions.__getitem__)[: 1 + excess // 16]), 0, None
    fewest = min(side.bit_count() for side, _, _ in options)
    sinks = [
        (next(bits(side & ~conditioned or side)), apart, premise)
        for side, apart, premise in options
        if side.bit_count() == fewest
    ]
    if len(sinks) > 8:  # then they are the sinks of a full list of local statements
        return max(sinks, key=lambda sink: sink[1].bit_count())
    return min(sinks, key=lambda s: (-s[1].bit_count(), sum(bool(s[0] & support(p)) for p in live)))


def derive_undirected(
    premises: Sequence[Triple], goal: Triple, quota: StepQuota
) -> Derivation | None:
    """Without zeros, the pairwise Markov property gives the global one (Pearl and Paz)."""
    everything = union(map(support, (goal, *premises)))
    quota.spend(everything.bit_count())
    neighbours = dict.fromkeys(bits(everything), everything)
    saturated = [premise for premise in premises if support(premise) == everything]
    for a, b, _ in (reading for premise in saturated for reading in readings(premise)):
        for v in bits(a):
            neighbours[v] &= ~b
    x, y, z = goal
    near = _reach(x, neighbours, z)
    if near & y:
        return None
    far = everything & ~(near | z)
    derivation = Derivation(premises)

    def whole(a: int, b: int) -> Triple:
        return a, b, everything ^ a ^ b

    def pieces(v: int) -> Iterator[tuple[int, Triple]]:
        missing = far
        for premise in saturated:
            for a, b, _ in readings(premise):
                if a & v and b & missing:
                    yield b & missing, premise
                    missing &= ~b

    done = 0
    for v in bits(near):
        quota.spend(len(saturated) + far.bit_count())
        apart = 0
        for more, premise in pieces(v):
            if apart:
                given = whole(v, apart | more)[2]
                derivation.intersect(v, apart, more, given, whole(v, apart), premise)
            else:
                derivation.weaken(premise, whole(v, more))
            apart |= more
        if done:
            given = whole(far, done | v)[2]
            derivation.intersect(far, done, v, given, whole(far, done), whole(far, v))
        done |= v
    derivation.weaken(ordered(near, far, z), goal)
    return derivation
