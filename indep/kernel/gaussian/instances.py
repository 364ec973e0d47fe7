"""What can be asked of Gaussians, what it means in one, and which are instances of a setting."""

from graphlib import TopologicalSorter

from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import require, well_formed
from indep.kernel.core.language import And, Claim, Independence, Not, Or
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.rule import expect_type
from indep.kernel.core.settings import NO_STATES
from indep.kernel.gaussian.matrices import check_definite, dependent_pair, eliminate, inverse


def check_gaussian_setting(setting: Setting, budget: Budget) -> None:
    if setting.family != "gaussian":
        well_formed(setting.matrix is None, "only a Gaussian question is about a matrix")
        return
    well_formed(not setting.causal, "interventions cannot be asked of Gaussians")
    well_formed(not setting.states and not setting.functions, f"{NO_STATES}; declare none")
    model = setting.model
    if model is not None:
        bare = not model.symbols and not any(model.states.values())  # a fixed table has states
        well_formed(bare and setting.matrix is None, "a Gaussian model is a graph alone")
    if setting.matrix is not None:
        check_definite(setting.matrix, budget)


def holds(gaussian: Gaussian, claim: Claim, budget: Budget) -> bool:
    if isinstance(claim, Not):
        return not holds(gaussian, claim.denied, budget)
    if isinstance(claim, Or | And):
        parts = (holds(gaussian, part, budget) for part in claim.parts)
        return any(parts) if isinstance(claim, Or) else all(parts)
    statement = expect_type(claim, Independence, "only independences have a meaning in a Gaussian")
    return dependent_pair(gaussian, statement, budget) is None


def admit(question: Question, gaussian: Gaussian, budget: Budget) -> None:
    """Raise CertificateError unless the matrix fits the setting and meets the premises."""
    require(question.gaussian, "a matrix is no counterexample among discrete distributions")
    require(question.setting.matrix in (None, gaussian), "the counterexample is another matrix")
    check_definite(gaussian, budget)
    if question.model is not None:
        _check_linear_model(question.model, gaussian, budget)
    met = all(holds(gaussian, premise, budget) for premise in question.premises)
    require(met, "the counterexample fails a premise")


def _check_linear_model(model: Model, gaussian: Gaussian, budget: Budget) -> None:
    """A variable's row of the precision names those on which its regression on the rest depends.

    These must be its neighbours; or its parents, once all that come after it are integrated out.
    """
    require(model.states.keys() >= set(gaussian.variables), "the matrix has an unknown variable")
    rows = gaussian.rows(budget)
    if gaussian.precision is None:
        rows = inverse(rows, budget)
    budget.spend(sum(len(factor.scope) for factor in model.factors))
    order = TopologicalSorter(model.parents).static_order() if model.directed else model.states
    for name in reversed([name for name in order if name in rows]):
        if model.directed:
            fits = eliminate(rows, name, budget)[1].keys() <= set(model.parents[name])
        else:
            scopes = [factor.scope for factor in model.factors_of[name]]
            budget.spend(sum(map(len, scopes)))
            fits = rows[name].keys() <= set().union(*scopes)
        require(fits, "the matrix is no linear model on the graph")
