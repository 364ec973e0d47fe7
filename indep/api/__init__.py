"""The objects that users hold, and the verbs that ask about them."""

from indep.api.base import BaseModel
from indep.api.bayes import BayesNet
from indep.api.classes import GraphClass, from_drawing
from indep.api.covariance import Covariance
from indep.api.distribution import Distribution
from indep.api.kinds import from_data
from indep.api.markov import MarkovNet
from indep.kernel.core.model import Model
from indep.models.states import StateChoices
from indep.text.graph_text import Graph

__all__ = [
    "BayesNet",
    "Covariance",
    "Distribution",
    "GraphClass",
    "MarkovNet",
    "data_of",
    "drawing_of",
    "from_data",
    "from_drawing",
    "from_graph",
]


def data_of(model: BaseModel) -> Model:
    return model._data


def drawing_of(graphs: GraphClass) -> Graph:
    return graphs._drawn


def from_graph(graph: Graph, states: StateChoices | None = None) -> BayesNet | MarkovNet:
    """The symbolic network of whichever kind the edges are."""
    return (MarkovNet if graph.lines else BayesNet)(graph, states=states)
