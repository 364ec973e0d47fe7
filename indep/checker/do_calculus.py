"""The instances of Pearl's three rules that one step could be a use of.

Named reasons only compare forms. For that, P(Y | do(X), W) is written as P(Y | X, W, mark), where
the mark says that X is set. No law moves a mark across the bar, so each law of probability holds
after one intervention, and only these rules relate two. Such a form is never proved or printed.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from indep.checker.laws import Rewrite
from indep.checker.uninterpreted import MARK, marked
from indep.derived.splitting import splits
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import And, Claim, Comparing, Event, Not, Or, Probability
from indep.kernel.core.model import Model, ancestors
from indep.kernel.core.question import Setting


def with_marks(claim: Claim) -> Claim:
    if isinstance(claim, Comparing):
        return replace(claim, left=marked(claim.left), right=marked(claim.right))
    if isinstance(claim, And | Or):
        return replace(claim, parts=tuple(map(with_marks, claim.parts)))
    return Not(with_marks(claim.denied)) if isinstance(claim, Not) else claim


def _conditions(term: Probability) -> tuple[set[Event], set[Event]]:
    """What is set, and what is seen."""
    done = {state for name, state in term.given if name == MARK}
    events = {event for event in term.given if event[0] != MARK}
    return {e for e in events if e[0] in done}, {e for e in events if e[0] not in done}


def _names(events: Iterable[Event]) -> list[str]:
    return [name for name, _ in events]


def _applies(rule: int, model: Model, old: Probability, new: Probability, budget: Budget) -> bool:
    """Whether `new` is `old` with Z not seen (1), seen and not set (2), or not set (3)."""
    (done, seen), (x, w) = _conditions(old), _conditions(new)
    y, names = _names(old.events), _names([*old.events, *done, *seen])
    if old.events != new.events or len(set(names)) < len(names):
        return False
    z, cut = _names(seen - w if rule == 1 else done - x), _names(x)
    if rule == 1:
        return done == x and w < seen and splits(model, y, z, _names(x | w), budget, cut)
    if not x < done or w != (seen | (done - x) if rule == 2 else seen):
        return False
    if rule == 2:
        return splits(model, y, z, _names(x | seen), budget, cut, z)
    above = ancestors({**model.parents, **dict.fromkeys(cut, ())}, _names(w))
    return splits(model, y, z, _names(x | w), budget, cut + [n for n in z if n not in above])


def uses_of(
    rule: int, present: Sequence[Probability], setting: Setting, budget: Budget
) -> Iterator[Rewrite]:
    model = setting.model
    budget.spend(10 * len(present) ** 2)
    for old, new in permutations(present, 2):
        if setting.causal and model is not None and _applies(rule, model, old, new, budget):
            yield Rewrite(old, new)
