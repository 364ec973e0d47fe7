"""A reduced goal: fewer variables, and the same answer."""

from collections import defaultdict
from collections.abc import Sequence

from indep.search.core.quota import StepQuota
from indep.search.independence.triples import Frame, Triple, bits, restricted, support, union


def reduce(premises: Sequence[Triple], goals: Sequence[Triple], quota: StepQuota) -> Frame:
    """The letters of the reduced goal.

    A variable that is in no goal and is never given may as well be a constant. So may one that
    is given throughout. Variables that always stand together may as well be one.
    """
    wanted = union(map(support, goals))
    kept = None
    while True:
        needed = wanted | union(z for _, _, z in premises)
        if needed == kept:
            break
        quota.spend(len(premises))
        premises, kept = restricted(premises, needed), needed
    roles = defaultdict(list)
    statements = [*goals, *premises]
    for number, part in enumerate(part for triple in statements for part in triple):
        quota.spend(part.bit_count())
        for variable in bits(part):
            roles[variable].append(number)
    by_roles: defaultdict[tuple[int, ...], int] = defaultdict(int)
    for variable in sorted(roles):
        by_roles[tuple(roles[variable])] |= variable
    common = by_roles.pop(tuple(range(2, 3 * len(statements), 3)), 0)
    return Frame(tuple(by_roles.values()), common)


def lower(premises: Sequence[Triple], frame: Frame) -> list[Triple]:
    """The premises, in the letters of the reduced goal."""
    return list(map(frame.lower_triple, restricted(premises, union(frame.blocks))))
