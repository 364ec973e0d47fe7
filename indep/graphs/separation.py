"""Separation and d-separation, in time linear in the part of the graph that matters."""

from collections.abc import Collection, Container, Iterable
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple
from weakref import WeakValueDictionary

from indep.graphs.structure import Structure
from indep.kernel.core.model import Model, ancestors

# Ancestor bit sets take quadratic memory, so larger graphs are searched edge by edge.
_MOST_NODES_FOR_BIT_SETS = 4096


class ActivePath(NamedTuple):
    """A path that nothing blocks, with a route from each collider down to a given variable."""

    nodes: tuple[str, ...]
    routes: tuple[tuple[str, ...], ...] = ()


class Separation(Structure):
    """A graph that answers questions of separation, directed or not."""

    @cached_property
    def _bits(self) -> dict[str, tuple[int, int]]:
        """Each variable's own bit, and the bits of it and its ancestors."""
        bits: dict[str, tuple[int, int]] = {}
        for index, name in enumerate(self.topological):
            bit = above = 1 << index
            for parent in self.parents[name]:
                above |= bits[parent][1]
            bits[name] = bit, above
        return bits

    def separated(self, x: Collection[str], y: Collection[str], given: Collection[str]) -> bool:
        """Whether `given` blocks each path from x to y. The three sets are disjoint.

        An active path is a row of collider-free pieces that meet at given variables. Each piece
        climbs from both its ends to a common ancestor, so it is enough to see which climbs meet.
        """
        if not self.directed or len(self.parents) > _MOST_NODES_FOR_BIT_SETS:
            return self.active_path(x, y, given) is None
        bits = self._bits
        stops = 0
        for name in given:
            stops |= bits[name][0]
        reached, goal = self._climb(x, stops), self._climb(y, stops)
        if reached & goal:
            return False
        # The collider rule: a given variable joins all the climbs that start at its parents.
        waiting = [self._climb(self.parents[name], stops) for name in given]
        while met := [climb for climb in waiting if climb & reached]:
            waiting = [climb for climb in waiting if not climb & reached]
            for climb in met:
                reached |= climb
        return not reached & goal

    def _climb(self, starts: Collection[str], stops: int) -> int:
        """The starts and their ancestors, by routes that avoid the stops."""
        bits, parents = self._bits, self.parents
        reached = 0
        pending = list(starts)
        for name in pending:
            bit, above = bits[name]
            if not above & stops:
                reached |= above
            elif not bit & (stops | reached):
                reached |= bit
                pending += parents[name]
        return reached

    def active_path(
        self,
        x: Collection[str],
        y: Collection[str],
        given: Collection[str],
        avoid: Container[str] = (),
    ) -> ActivePath | None:
        """A shortest active path, counting each collider's route twice; None if there is none.

        The search follows a ball that passes through variables that are not given, never turns
        from falling to rising at one, and bounces back up from those that are given.
        """
        goal, stops = set(y), set(given)
        if self.directed and len(x) == 1:  # an edge is found without a walk over the ancestors
            for edge in ((name, parent) for name in x for parent in self.parents[name]):
                if edge[1] in goal and edge[0] not in avoid and edge[1] not in avoid:
                    return ActivePath(edge)
        relevant = ancestors(self.parents, [*x, *y, *given])
        # A state is a variable and whether the ball fell into it from a parent.
        previous: dict[tuple[str, bool], tuple[str, bool] | None] = {
            (name, False): None for name in x if name not in avoid
        }
        queue = list(previous)
        for state in queue:
            name, falling = state
            if name in goal:
                return _simple_path(previous, state)
            above: Iterable[str] = ()
            below: Iterable[str] = ()
            if not self.directed:
                above = filterfalse(stops.__contains__, self.neighbours[name])
            else:
                if falling == (name in stops):
                    above = self.parents[name]
                if name not in stops:
                    below = self.children[name]
            for other in above:
                if (move := (other, False)) not in previous and other not in avoid:
                    previous[move] = state
                    queue.append(move)
            for other in below:
                if (
                    other in relevant
                    and (move := (other, True)) not in previous
                    and other not in avoid
                ):
                    previous[move] = state
                    queue.append(move)
        return None


# A network keeps its own, with all that has been indexed, for as long as it lives.
_known: WeakValueDictionary[int, Separation] = WeakValueDictionary()


def separation_of(model: Model) -> Separation:
    return _known.get(id(model)) or _known.setdefault(id(model), Separation(model))


def _simple_path(
    previous: dict[tuple[str, bool], tuple[str, bool] | None], end: tuple[str, bool]
) -> ActivePath:
    """Cut out each fall and bounce of the ball's walk, and keep the fall as a route."""
    walk = [end]
    while (before := previous[walk[-1]]) is not None:
        walk.append(before)
    walk.reverse()
    last_visit = {name: index for index, (name, _) in enumerate(walk)}
    nodes, routes = [], []
    index = 0
    while index < len(walk):
        nodes.append(walk[index][0])
        back = last_visit[nodes[-1]]
        if back > index:
            routes.append((nodes[-1], *(n for n, falling in walk[index + 1 : back] if falling)))
        index = back + 1
    return ActivePath(tuple(nodes), tuple(routes))
