"""The public class for each kind of model, for code that those classes themselves import."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.model import Model

if TYPE_CHECKING:
    from indep.api import BayesNet, Covariance, Distribution, MarkovNet

CLASSES: dict[str, Any] = {}  # each class enters itself


def from_data(model: Model) -> BayesNet | MarkovNet | Distribution:
    wrapped: BayesNet | MarkovNet | Distribution = CLASSES[model.kind]._wrap(model)
    return wrapped


def from_matrix(matrix: Gaussian) -> Covariance:
    wrapped: Covariance = CLASSES["covariance"](matrix)
    return wrapped
