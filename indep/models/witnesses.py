"""A counterexample as a model."""

from fractions import Fraction
from math import prod

from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.model import Factor, Instance, Model
from indep.kernel.core.question import Question
from indep.kernel.gaussian.matrices import inverse
from indep.kernel.tables.joint import Joint
from indep.models.states import BINARY

_MOST_OUTCOMES_TO_SPELL_OUT = 1 << 16


def on_all_variables(question: Question, gaussian: Gaussian) -> Gaussian:
    """With those of the question that the counterexample leaves independent."""
    covered = set(gaussian.variables)
    asked = question.model.states if question.model else dict(question.events)
    rest = tuple(name for name in asked if name not in covered)
    if not rest:
        return gaussian
    budget = Budget()
    rows = gaussian.rows(budget)
    if gaussian.precision is None:
        rows = inverse(rows, budget)
    entries = [(a, b, value) for a, row in rows.items() for b, value in row.items() if a <= b]
    entries += [(name, name, Fraction(1)) for name in rest]
    return Gaussian(tuple(dict.fromkeys((*asked, *gaussian.variables))), precision=tuple(entries))


def instance_model(question: Question, instance: Instance) -> Model:
    """A counterexample as a numeric model on all the question's variables."""
    model = question.model
    declared = (
        model.states
        if model
        else dict.fromkeys(dict(question.events)) | dict(question.setting.states)
    )
    states = {name: labels or BINARY for name, labels in declared.items()} | dict(instance.states)
    directed = model is not None and model.directed
    scopes = (factor.scope[-1:] if directed else factor.scope for factor in instance.factors)
    covered = {name for scope in scopes for name in scope}
    uniform = [
        Factor((name,), {(state,): Fraction(1, len(labels) if directed else 1) for state in labels})
        for name, labels in states.items()
        if name not in covered
    ]
    factors = (*instance.factors, *uniform)
    if model is not None and model.kind != "table":
        return Model(model.kind, states, factors, model.hidden)
    if len(factors) > 1 and prod(len(f.rows or ()) for f in factors) > _MOST_OUTCOMES_TO_SPELL_OUT:
        return Model("markov", states, factors)
    table = Joint(states, factors, False, Budget()).weights(tuple(states), {})
    total = sum(table.rows.values())
    rows = {cell: Fraction(weight, total) for cell, weight in table.rows.items()}
    return Model("table", states, (Factor(table.scope, rows),))
