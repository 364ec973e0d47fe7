"""networkx graphs."""

from typing import Any

from indep.api import BayesNet, MarkovNet, from_data
from indep.formats.writing import require_graph
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.models.sources import graph_from_networkx
from indep.models.states import StateChoices


def from_networkx(source: Any, states: StateChoices | None) -> BayesNet | MarkovNet:
    if not hasattr(source, "is_directed"):
        raise InputError(f"expected a networkx graph, not {type(source).__name__}")
    graph = graph_from_networkx(source)
    directed = graph.arrows or graph.bidirected or (source.is_directed() and not graph.lines)
    return (BayesNet if directed else MarkovNet)(graph, states=states)


def to_networkx(networkx: Any, model: Model, exact: bool) -> Any:
    require_graph(model, "networkx")
    network: Any = from_data(model)
    return network.graph.copy()
