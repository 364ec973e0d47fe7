"""The objects that users hold, and the verbs that ask about them.

These classes return each other: a network gives a verdict, whose counterexample is a network. So a
file that is imported by the class it returns writes `api.BayesNet`, which is looked up at the call.
"""

from typing import TYPE_CHECKING

from indep.lazy import lazy_names

if TYPE_CHECKING:
    from indep.api.bayes import BayesNet
    from indep.api.classes import EssentialGraph, GraphClass, from_drawing
    from indep.api.conditions import vanishing_polynomials
    from indep.api.covariance import Covariance
    from indep.api.distribution import Distribution
    from indep.api.markov import MarkovNet
    from indep.api.wrapping import data_of, drawing_of, from_data, from_graph

__all__ = [
    "BayesNet",
    "Covariance",
    "Distribution",
    "EssentialGraph",
    "GraphClass",
    "MarkovNet",
    "data_of",
    "drawing_of",
    "from_data",
    "from_drawing",
    "from_graph",
    "vanishing_polynomials",
]

__getattr__ = lazy_names(
    __name__,
    {
        "bayes": ["BayesNet"],
        "classes": ["EssentialGraph", "GraphClass", "from_drawing"],
        "conditions": ["vanishing_polynomials"],
        "covariance": ["Covariance"],
        "distribution": ["Distribution"],
        "markov": ["MarkovNet"],
        "wrapping": ["data_of", "drawing_of", "from_data", "from_graph"],
    },
)
