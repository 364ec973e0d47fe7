"""The graphical condition of the back-door criterion and of the rules of the do-calculus."""

from collections.abc import Collection, Iterable

from indep.kernel.core.budget import Budget
from indep.kernel.core.model import Model, ancestors


def splits(
    model: Model,
    first: Collection[str],
    second: Collection[str],
    given: Collection[str],
    budget: Budget,
    cut: Iterable[str] = (),
    muted: Collection[str] = (),
) -> bool:
    """Whether the tables above three disjoint sets fall into two groups that share only `given`.

    The variables in `cut` have lost their parents, and those in `muted` their children.
    """
    budget.spend(5 * len(model.states))
    parents, childless = {**model.parents, **dict.fromkeys(cut, ())}, set(muted)
    for name in childless:
        for child in (factor.scope[-1] for factor in model.factors_of[name]):
            if not childless.isdisjoint(parents[child]):
                parents[child] = tuple(p for p in parents[child] if p not in childless)
    unused = set(ancestors(parents, [*first, *second, *given]))  # each stands for its table
    reached, pending = {*first, *given}, list(first)
    for name in pending:
        for factor in model.factors_of[name]:
            child = factor.scope[-1]
            if child in unused and (child == name or name in parents[child]):
                unused.remove(child)
                joined = [other for other in (child, *parents[child]) if other not in reached]
                pending += joined
                reached.update(joined)
    return reached.isdisjoint(second)
