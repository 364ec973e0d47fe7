"""An independence on numbers, from just the tables that stand between its two sets."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from math import prod
from random import Random

from indep.inference.packed import eliminate_packed
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.model import Model
from indep.kernel.factor.table_structure import is_product
from indep.kernel.tables.elimination import Weights, observe
from indep.kernel.tables.joint import Joint

_FEW_CELLS = 500
_SAMPLES = 12


def connected(scopes: Sequence[Names], cut: Container[str] = ()) -> Iterator[list[int]]:
    """The indices of the scopes, in the smallest groups that share only variables of the cut."""
    holders = defaultdict(list)
    for index, scope in enumerate(scopes):
        for name in scope:
            if name not in cut:
                holders[name].append(index)
    placed = set()
    for start in range(len(scopes)):
        if start in placed:
            continue
        placed.add(start)
        group = [start]
        for index in group:  # which grows as we go
            for name in scopes[index]:
                for other in holders.pop(name, ()):
                    if other not in placed:
                        placed.add(other)
                        group.append(other)
        yield group


def holds_on_numbers(model: Model, claim: Independence, budget: Budget) -> bool:
    """Whether x and y are independent given z, in a model whose tables are all numbers.

    Summed over the other variables, each group of tables is a factor of P(x,y,z). A positive
    factor that lacks x or lacks y cannot change whether that is f(x,z) g(y,z). One with zeros can,
    and if it has neither x nor y it only says which z are possible.
    """
    x, y, asked = set(claim.x), set(claim.y), {*claim.x, *claim.y, *claim.z}
    factors = Joint.of(model, budget).needed(claim.x + claim.y + claim.z)
    tables: list[Weights] = []
    involved: set[str] = set()
    for indices in connected([factor.scope for factor in factors], asked):
        group = [factors[index] for index in indices]
        scope = {name for factor in group for name in factor.scope}
        has_x, has_y = not scope.isdisjoint(x), not scope.isdisjoint(y)
        if (has_x and has_y) or not all(factor.is_full(model.states) for factor in group):
            tables += [Weights(factor.scope, factor.integers[0]) for factor in group]
            if has_x or has_y:
                involved |= scope
    if involved.isdisjoint(x) or involved.isdisjoint(y):
        return True
    sides = tuple(name for name in claim.x + claim.y if name in involved)
    given = tuple(name for name in claim.z if name in involved)
    states = {name: model.states[name] or () for name in sides + given}
    if given and prod(map(len, states.values())) > _FEW_CELLS:  # one failing state is enough
        random = Random(0)
        for _ in range(_SAMPLES):
            evidence = {name: random.choice(states[name]) for name in given}
            budget.spend(sum(len(table.rows) for table in tables) // 8)
            observed = [observe(table, evidence) for table in tables]
            if not is_product(eliminate_packed(observed, sides, budget), x, (), budget):
                return False
    return is_product(eliminate_packed(tables, sides + given, budget), x, given, budget)
