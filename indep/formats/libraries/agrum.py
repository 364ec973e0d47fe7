"""pyAgrum's Bayesian networks, Markov random fields and tensors."""

from functools import reduce
from operator import mul
from typing import Any

from indep.api import from_data
from indep.formats.declared import ones
from indep.formats.libraries.arrays import factor_arrays, is_rounded, read_factor, state_names
from indep.formats.storage import AnyModel
from indep.kernel.core.budget import MAX_TABLE
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model, States
from indep.models import remainder
from indep.models.rows import RowSums


def from_pyagrum(source: Any) -> AnyModel:
    kinds = {kind.__name__ for kind in type(source).__mro__}
    if "Tensor" in kinds and source.names:
        states = _states(source.variablesSequence())
        return from_data(Model("table", states, (_factor(source, states, None),)))
    if not kinds & {"BayesNet", "MarkovRandomField"}:
        raise InputError(
            f"this {type(source).__name__} is not modelled; convert a BayesNet, a "
            "MarkovRandomField or a Tensor"
        )
    nodes = sorted(source.nodes())
    if not nodes:
        raise InputError("the network has no variables")
    states = _states([source.variable(node) for node in nodes])
    if "BayesNet" in kinds:
        sums = RowSums()
        tables = tuple(_factor(source.cpt(node), states, sums) for node in nodes)
        sums.warn()
        return from_data(Model("bayes", states, tables))
    factors = [_factor(source.factor(scope), states, None) for scope in source.factors()]
    covered = {name for factor in factors for name in factor.scope}
    factors += [ones((name,), states) for name in states if name not in covered]
    model = Model("markov", states, tuple(factors))
    return from_data(model)


def _states(variables: list[Any]) -> States:
    return {v.name(): state_names(v.name(), v.labels()) for v in variables}


def _factor(tensor: Any, states: States, sums: RowSums | None) -> Factor:
    """A tensor's array has its axes in the reverse order of its names, the child last.

    toarray() gives arbitrary memory for a table that is computed, such as OR or noisy-or. So the
    values are first copied, one by one within pyAgrum, to a tensor that stores them.
    """
    import pyagrum

    if tensor.domainSize() > MAX_TABLE:
        raise InputError(f"a table has more than the limit of {MAX_TABLE:,} entries")
    stored = pyagrum.Tensor()
    for variable in tensor.variablesSequence():
        stored.add(variable)
    stored.fillWith(tensor)
    return read_factor(tuple(reversed(stored.names)), states, stored.toarray(), sums)


def to_pyagrum(gum: Any, model: Model, fractions: bool) -> Any:
    """A Distribution becomes a Markov random field with one factor."""
    arrays = factor_arrays(model, "pyAgrum")
    network = gum.BayesNet() if model.directed else gum.MarkovRandomField()
    if note := remainder.of_tables(model, is_rounded):
        network.setProperty(remainder.KEY, str(note))
    for name, states in model.states.items():
        variable = gum.LabelizedVariable(name, name, 0)
        for state in states or ():
            variable.addLabel(state)
        network.add(variable)
    if model.directed:
        for factor, array in arrays.items():
            *parents, child = factor.scope
            for parent in reversed(parents):
                network.addArc(parent, child)
            network.cpt(child).fillWith(array.ravel().tolist())
        return network
    # pyAgrum takes one factor for each set of variables, so those that share one are multiplied.
    groups: dict[frozenset[str], list[Any]] = {}
    for factor, array in arrays.items():
        tensor = gum.Tensor()
        for name in reversed(factor.scope):
            tensor.add(network.variable(name))
        groups.setdefault(frozenset(factor.scope), []).append(
            tensor.fillWith(array.ravel().tolist())
        )
    for tensors in groups.values():
        network.addFactor(reduce(mul, tensors))
    return network
