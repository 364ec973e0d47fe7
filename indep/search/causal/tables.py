"""Random positive tables, as counterexamples to claims with `do`."""

from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import count, islice, product
from math import prod
from random import Random

from indep.graphs.adjustment import attempted_adjustment
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Primed
from indep.kernel.core.model import Factor, Instance, Model, ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.rule import model_of
from indep.kernel.tables.instances import complete
from indep.search.instances.parameters import Parameters

_TRIES = 24
_MOST_ROWS = 256
_FEW_VARIABLES = 12


def _states(question: Question, name: str, least: int) -> tuple[str, ...]:
    if declared := question.setting.declared[name]:
        return declared
    mentioned = [state for other, state in question.events if other == name]
    named = [state for state in mentioned if isinstance(state, str)]
    primed = [state for state in mentioned if isinstance(state, Primed)]
    size = max(least, len(named) + 1, len(primed) + 1)
    spare = (state for state in map(str, count()) if state not in named)
    return (*named, *islice(spare, size - len(named)))


def _row(size: int, rng: Random, sharp: bool) -> list[Fraction]:
    """Positive probabilities. A `sharp` row puts nearly all on one state."""
    total = max(100 if sharp else 10, 2 * size)
    if sharp:
        weights = [1] * size
        weights[rng.randrange(size)] += total - size
    else:
        cuts = sorted(rng.sample(range(1, total), size - 1))
        weights = [b - a for a, b in zip([0, *cuts], [*cuts, total], strict=True)]
    return [Fraction(weight, total) for weight in weights]


def _tables(
    model: Model,
    states: dict[str, tuple[str, ...]],
    live: Collection[str],
    rng: Random,
    sharp: bool,
    budget: Budget,
) -> Iterator[Factor]:
    """For the live variables, each with as many live parents as fit. The others stay uniform."""
    for name in (name for name in live if model.tables[name].rows is None):
        parents = [parent for parent in model.parents[name] if parent in live]
        while prod(len(states[parent]) for parent in parents) > _MOST_ROWS:
            parents.pop(rng.randrange(len(parents)))
        rows: dict[tuple[str, ...], Fraction] = {}
        for given in product(*(states[parent] for parent in parents)):
            budget.spend(20 * len(states[name]))
            cells = ((*given, state) for state in states[name])
            rows.update(zip(cells, _row(len(states[name]), rng, sharp), strict=True))
        yield Factor((*parents, name), rows)


def instances(question: Question, budget: Budget) -> Iterator[Instance]:
    model, rng = model_of(question), Random(0)
    if model.numeric:
        yield complete(model, (), {}, {}, budget)
        return
    relevant = list(ancestors(model.parents, dict(question.events)))
    pools, symbols = [relevant], Parameters(model, budget, rng)
    if len(relevant) > _FEW_VARIABLES:
        adjustment = attempted_adjustment(model, question.claim)
        if adjustment:
            pools.insert(0, adjustment.culprits())
    for attempt in range(_TRIES):
        point = symbols.next_point(inside=True)
        if point is None:
            return
        least = 3 if attempt % 6 > 3 else 2
        live = pools[attempt // 2 % len(pools)]
        states = {name: _states(question, name, least) for name in relevant}
        free = list(_tables(model, states, dict.fromkeys(live), rng, attempt % 4 == 3, budget))
        yield complete(model, free, states, point, budget)
