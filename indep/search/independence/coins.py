"""The two simplest counterexamples: one shared coin, and one parity check."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product

from indep.search.core.quota import StepQuota
from indep.search.independence.triples import Triple, bits, support
from indep.search.independence.weights import MAX_OUTCOMES, WeightTable

MAX_PARITY = MAX_OUTCOMES.bit_length()


def _breaking_set(
    premises: Sequence[Triple], goal: Triple, escapes: Callable[[Triple], int], quota: StepQuota
) -> int:
    """A set that breaks the goal and no premise, or 0.

    A set breaks a statement if it meets both sides and none of the statement's `escapes`.
    """
    clauses = [(premise[0], premise[1], escapes(premise)) for premise in premises]
    pending = [(0, escapes(goal))]  # the variables taken, and those ruled out
    while pending:
        taken, banned = pending.pop()
        quota.spend(len(clauses) + 1)
        choices = [side & ~banned for side in goal[:2] if not side & taken]
        choices += [z & ~banned for x, y, z in clauses if x & taken and y & taken and not z & taken]
        if not choices:
            return taken
        choice = min(choices, key=int.bit_count)
        pending += reversed([(taken | v, banned | choice & (v - 1)) for v in bits(choice)])
    return 0


def shared_coin(premises: Sequence[Triple], goal: Triple, quota: StepQuota) -> WeightTable | None:
    """Some variables show one coin and the rest are constant (Niepert, Van Gucht and Gyssens)."""
    scope = tuple(bits(_breaking_set(premises, goal, lambda triple: triple[2], quota)))
    return WeightTable(scope, {(0,) * len(scope): 1, (1,) * len(scope): 1}) if scope else None


def parity(
    premises: Sequence[Triple],
    goal: Triple,
    positive: bool,
    quota: StepQuota,
    longest: int = MAX_PARITY,
) -> WeightTable | None:
    """Fair coins whose sum is even: always, or without zeros two times in three."""
    wanted = support(goal)
    taken = _breaking_set(premises, goal, lambda triple: wanted & ~support(triple), quota)
    if not 0 < taken.bit_count() <= longest:
        return None
    *others, last = bits(taken)
    return parity_network({**dict.fromkeys(others, 0), last: sum(others)}, positive)


def parity_network(parents: Mapping[int, int], positive: bool) -> WeightTable | None:
    """Each variable is the sum of its parents, which come before it, or else a fair coin."""
    drawn = [v for v in parents if positive or not parents[v]]
    if 1 << len(drawn) > MAX_OUTCOMES:
        return None
    rows = []
    for coins in product((0, 1), repeat=len(drawn)):
        flip = dict(zip(drawn, coins, strict=True))
        ones, weight = 0, 1
        for v, summands in parents.items():
            if ((ones & summands).bit_count() + flip.get(v, 0)) % 2:
                ones |= v
            if summands and not flip.get(v):
                weight *= 2
        rows.append(([bool(ones & v) for v in parents], weight))
    return WeightTable.of(list(parents), rows)
