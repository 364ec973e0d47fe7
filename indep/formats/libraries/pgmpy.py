"""pgmpy's networks, graphs and factors."""

from typing import Any

from indep.api import BayesNet, MarkovNet, data_of, from_data
from indep.formats.declared import ones
from indep.formats.libraries.arrays import (
    factor_arrays,
    is_rounded,
    read_factor,
    state_names,
    to_numpy,
)
from indep.formats.storage import AnyModel
from indep.formats.writing import joint_table
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model
from indep.models import remainder
from indep.models.rows import RowSums
from indep.models.states import refuse_repeats
from indep.text.graph_text import graph_of
from indep.text.names import listing, quote

States = dict[str, tuple[str, ...]]


def from_pgmpy(source: Any) -> AnyModel:
    from pgmpy.base import DAG, UndirectedGraph
    from pgmpy.factors.discrete import DiscreteFactor, TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork, DiscreteMarkovNetwork

    if isinstance(source, DiscreteBayesianNetwork) or type(source) is DAG:
        cpds = getattr(source, "cpds", [])
        if all(isinstance(cpd, TabularCPD) for cpd in cpds):
            return _bayes(source, cpds)
    elif isinstance(source, DiscreteMarkovNetwork) or type(source) is UndirectedGraph:
        return _markov(source, getattr(source, "factors", []))
    elif isinstance(source, DiscreteFactor) and not isinstance(source, TabularCPD):
        states = _states([source])
        return from_data(Model("table", states, (_factor(source, None),)))
    raise InputError(
        f"this {type(source).__name__} is not modelled; convert a DiscreteBayesianNetwork with "
        "tables, a DiscreteMarkovNetwork, a DAG or a DiscreteFactor"
    )


def _states(factors: list[Any]) -> States:
    """In the order first met. Tables may list the same states in different orders."""
    states: States = {}
    for factor in factors:
        if not factor.variables:
            raise InputError("a factor has no variables")
        refuse_repeats(map(str, factor.variables), "the variables of a table")
        for variable in factor.variables:
            labels = state_names(str(variable), factor.state_names[variable])
            first = states.setdefault(str(variable), labels)
            if set(first) != set(labels):
                both = f"{listing(first, 6)} in one table and {listing(labels, 6)} in another"
                raise InputError(f"{quote(str(variable))} has the states {both}")
    return states


def _factor(factor: Any, sums: RowSums | None) -> Factor:
    import numpy

    scope, values = tuple(map(str, factor.variables)), numpy.asarray(factor.values)
    if sums:  # pgmpy puts the child first
        scope, values = (*scope[1:], scope[0]), numpy.moveaxis(values, 0, -1)
    return read_factor(scope, _states([factor]), values, sums)


def _bayes(source: Any, cpds: list[Any]) -> AnyModel:
    # A variable's states come in the order of its own table.
    states = _states(cpds) | {
        str(cpd.variable): state_names(str(cpd.variable), cpd.state_names[cpd.variable])
        for cpd in cpds
    }
    free = data_of(BayesNet(source, states=states, hidden=list(source.latents)))
    sums = RowSums()
    fixed = {str(cpd.variable): _factor(cpd, sums) for cpd in cpds}
    for name, factor in fixed.items():
        if set(factor.scope[:-1]) != set(free.parents[name]):
            raise InputError(f"the table of {quote(name)} is not over its parents in the graph")
    sums.warn()
    factors = tuple(fixed.get(factor.scope[-1], factor) for factor in free.factors)
    return from_data(Model("bayes", free.states, factors, free.hidden))


def _markov(source: Any, given: list[Any]) -> AnyModel:
    states = _states(given)
    free = MarkovNet(source, states=states, hidden=list(getattr(source, "latents", ())))
    if not given:
        return free
    data = data_of(free)
    if uncovered := [name for name in data.states if name not in states]:
        raise InputError(f"{quote(uncovered[0])} is in no factor, so its states are unknown")
    factors = [_factor(factor, None) for factor in given]
    joined = graph_of(Model("markov", states, tuple(factors))).lines
    # A factor of ones keeps an edge that no other factor covers.
    for pair in graph_of(data).lines:
        if pair not in joined and pair[::-1] not in joined:
            factors.append(ones(pair, states))
    model = Model("markov", data.states, tuple(factors), data.hidden)
    return from_data(model)


def to_pgmpy(pgmpy: Any, model: Model, fractions: bool) -> Any:
    """A model whose tables are all free becomes a network with no tables."""
    import numpy
    from pgmpy.factors.discrete import DiscreteFactor, TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork, DiscreteMarkovNetwork

    def labels(scope: tuple[str, ...]) -> dict[str, list[str]]:
        return {name: list(model.states[name] or ()) for name in scope}

    if model.kind == "table":
        array = to_numpy(numpy, model, False)
        table = DiscreteFactor(model.observed, array.shape, array, labels(model.observed))
        if note := remainder.of_tables(joint_table(model, "pgmpy"), is_rounded):
            setattr(table, remainder.KEY, str(note))
        return table
    arrays = factor_arrays(model, "pgmpy") if model.fixed else {}
    network = DiscreteBayesianNetwork() if model.directed else DiscreteMarkovNetwork()
    network.add_nodes_from(model.states)
    network.latents = set(model.hidden)
    note = remainder.of_tables(model, is_rounded) if arrays else remainder.of_graph(model)
    if note:
        network.graph[remainder.KEY] = str(note)
    if not model.directed:
        network.add_edges_from(graph_of(model).lines)
        for factor, array in arrays.items():
            network.add_factors(
                DiscreteFactor(factor.scope, array.shape, array, labels(factor.scope))
            )
        return network
    network.add_edges_from(
        [(parent, child) for child in model.parents for parent in model.parents[child]]
    )
    for factor, array in arrays.items():
        (*parents, child), (*sizes, size) = factor.scope, array.shape
        columns = array.reshape(-1, size).T
        network.add_cpds(TabularCPD(child, size, columns, parents, sizes, labels(factor.scope)))
    return network
