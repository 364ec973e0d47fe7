"""Short derivations, by joining whole statements, cheapest first.

Only statements that no earlier one dominates are kept (Studený's dominant triples), so the work
does not depend on the number of variables.
"""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from indep.search.core.quota import StepQuota
from indep.search.independence.derivation import Derivation
from indep.search.independence.triples import Triple, dominates, ordered, readings, support


class _Join(NamedTuple):
    """x _||_ y, w | z, from weakenings of two statements."""

    x: int
    y: int
    w: int
    z: int
    first: Triple
    second: Triple
    by_intersection: bool


def weakening(premises: Sequence[Triple], goal: Triple) -> Derivation | None:
    """A derivation from a single premise."""
    stronger = [premise for premise in premises if dominates(premise, goal)]
    if not stronger:
        return None
    derivation = Derivation(premises)
    derivation.weaken(min(stronger, key=lambda premise: _distance(premise, goal)), goal)
    return derivation


def _distance(strong: Triple, weak: Triple) -> int:
    """The number of steps that `Derivation.weaken` takes."""
    dropped, given = ~support(weak), weak[2]
    return sum(bool(side & part) for side in strong[:2] for part in (dropped, given))


def _joins(first: Triple, second: Triple, positive: bool) -> Iterator[_Join]:
    """The strongest contractions and intersections of weakenings of the two."""
    shared = support(first) & support(second)
    for a, b, c in readings(first):
        for i, j, k in readings(second):
            if not ((x := a & i) and (y := b & shared)):
                continue
            z = c | a & k
            if w := j & ~(y | z):
                yield _Join(x, y, w, z, first, second, False)
            if positive and (w := j & shared & ~y):
                yield _Join(x, y, w, shared & ~(x | y | w), first, second, True)


def saturate(
    premises: Sequence[Triple], goal: Triple, positive: bool, quota: StepQuota
) -> Derivation | None:
    """A derivation, or None if the axioms give none."""
    if direct := weakening(premises, goal):
        return direct
    wanted = support(goal)

    def priority(triple: Triple) -> tuple[bool, int, int, Triple]:
        # No rule brings in a variable, so the last join extends a statement with all of the goal's.
        return bool(wanted & ~support(triple)), cost[triple], support(triple).bit_count(), triple

    cost = dict.fromkeys((ordered(*premise) for premise in premises), 0)
    origin: dict[Triple, _Join] = {}
    kept = {premise: support(premise) for premise in cost}
    queue = list(map(priority, cost))
    heapify(queue)
    while queue:
        current = heappop(queue)[-1]
        quota.spend(len(kept))
        if current not in kept and any(dominates(other, current) for other in kept):
            continue
        kept[current] = span = support(current)
        arrivals = []
        for other, other_span in kept.items():
            if current[2] & ~other_span or other[2] & ~span or other == current:
                continue
            quota.spend(10)
            for join in (*_joins(other, current, positive), *_joins(current, other, positive)):
                x, y, w, z, first, second, by_intersection = join
                joined = ordered(x, y | w, z)
                if joined in kept or dominates(first, joined) or dominates(second, joined):
                    continue
                steps = _distance(first, (x, y, z | w if by_intersection else z)) + cost[first]
                steps += _distance(second, (x, w, z | y)) + cost[second] + 1
                if steps < cost.get(joined, steps + 1):
                    cost[joined], origin[joined] = steps, join
                    heappush(queue, priority(joined))
                    if dominates(joined, goal):
                        arrivals.append((steps + _distance(joined, goal), joined))
        if arrivals:
            return _replay(premises, origin, min(arrivals)[1], goal)
    return None


def _replay(
    premises: Sequence[Triple], origin: dict[Triple, _Join], reached: Triple, goal: Triple
) -> Derivation:
    derivation = Derivation(premises)
    pending = [reached]
    while pending:
        join = origin[pending[-1]]
        if missing := [used for used in (join.first, join.second) if used not in derivation]:
            pending += missing
        else:
            pending.pop()
            axiom = derivation.intersect if join.by_intersection else derivation.contract
            axiom(join.x, join.y, join.w, join.z, join.first, join.second)
    derivation.weaken(reached, goal)
    return derivation
