"""Potentials for a Markov network whose product is a given table, if it has such a form."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.model import Cell, Factor, Instance, Model, States
from indep.kernel.tables.evaluate import holds
from indep.kernel.tables.joint import Joint


def _weights(joint: Joint, names: Names) -> dict[Cell, Fraction]:
    rows = joint.weights(list(names), {}).rows
    total = sum(rows.values())
    return {cell: Fraction(weight) / total for cell, weight in rows.items() if weight}


def is_same_distribution(joint: Joint, instance: Instance, directed: bool, budget: Budget) -> bool:
    names = tuple(instance.states)
    other = Joint(instance.states, instance.factors, directed, budget)
    return _weights(joint, names) == _weights(other, names)


def has_zero(joint: Joint) -> bool:
    return len(_weights(joint, tuple(joint.states))) < prod(map(len, joint.states.values()))


def potentials_of(model: Model, joint: Joint, budget: Budget) -> list[Factor]:
    """One for each free factor. Whether their product is the table is still to be checked."""
    scopes = [factor.scope for factor in model.factors if factor.rows is None]
    if has_zero(joint):
        return list(_conditionals(scopes, joint))
    names = tuple(joint.states)
    rest, potentials = _weights(joint, names), []

    def divide_by(factor: Factor) -> None:
        budget.spend(len(rest) * len(names))
        places = [names.index(name) for name in factor.scope]
        for cell in rest:
            entry = (factor.rows or {}).get(tuple(cell[place] for place in places))
            rest[cell] /= entry if isinstance(entry, Fraction | int) and entry else 1

    for factor in model.fixed:
        divide_by(factor)
    # As in the proof of Hammersley and Clifford: hold all other variables at their first states.
    first = {name: joint.states[name][0] for name in names}
    for scope in scopes:
        rows = {
            cell: rest[tuple((first | dict(zip(scope, cell, strict=True))).values())]
            for cell in product(*(joint.states[name] for name in scope))
        }
        potentials.append(Factor(scope, rows))
        divide_by(potentials[-1])
    return potentials


def _conditionals(scopes: list[Names], joint: Joint) -> Iterator[Factor]:
    """Each clique given what it shares with those before it, which fits if the graph is chordal."""
    remaining, seen = list(scopes), set[str]()
    while remaining:
        scope = max(remaining, key=lambda clique: len(seen.intersection(clique)))
        remaining.remove(scope)
        places = [place for place, name in enumerate(scope) if name in seen]
        shared = _weights(joint, tuple(scope[place] for place in places))
        rows = {
            cell: weight / shared[tuple(cell[place] for place in places)]
            for cell, weight in _weights(joint, scope).items()
        }
        seen.update(scope)
        yield Factor(scope, rows)


def without_zeros(potential: Factor, states: States, small: Fraction) -> Factor:
    lists = [states[name] or () for name in potential.scope]
    check_size(prod(map(len, lists)))
    rows = potential.rows or {}
    return Factor(potential.scope, {cell: rows.get(cell, small) for cell in product(*lists)})


def failing_separation(model: Model, joint: Joint) -> Independence | None:
    """The first variable that depends on the rest, given its neighbours."""
    for name in model.states:
        near = {other for factor in model.factors_of[name] for other in factor.scope}
        neighbours = tuple(other for other in model.states if other in near and other != name)
        rest = tuple(other for other in model.states if other not in near and other != name)
        if rest and not holds(joint, needed := Independence((name,), rest, neighbours)):
            return needed
    return None
