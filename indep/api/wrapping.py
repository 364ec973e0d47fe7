"""Between the objects that users hold and the plain data inside them."""

from indep.api.base import BaseModel
from indep.api.bayes import BayesNet
from indep.api.classes import GraphClass
from indep.api.distribution import Distribution
from indep.api.markov import MarkovNet
from indep.kernel.core.model import Model
from indep.models.states import StateChoices
from indep.text.graph_text import Graph


def data_of(model: BaseModel) -> Model:
    return model._data


def drawing_of(graphs: GraphClass) -> Graph:
    return graphs._drawn


def from_data(model: Model) -> BayesNet | MarkovNet | Distribution:
    if model.kind == "bayes":
        return BayesNet._wrap(model)
    if model.kind == "markov":
        return MarkovNet._wrap(model)
    return Distribution._wrap(model)


def from_graph(graph: Graph, states: StateChoices | None = None) -> BayesNet | MarkovNet:
    """The symbolic network of whichever kind the edges are."""
    return (MarkovNet if graph.lines else BayesNet)(graph, states=states)
