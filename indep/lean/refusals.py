"""What can be stated in Lean. All else is refused, so that no part of a question is dropped."""

from dataclasses import MISSING, fields
from typing import Any

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import (
    And,
    Claim,
    Equation,
    GraphClaim,
    Identifiable,
    Independence,
    Names,
    Not,
    Or,
    Probability,
    Product,
    events_in,
    nodes_in,
)
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.settings import Ancestral

# The fields that a statement takes account of. Any other must have its default.
_STATED_FIELDS: dict[type, set[str]] = {
    Question: {"claim", "premises", "setting"},
    Setting: {"family", "model", "states"},
    Model: {"kind", "states", "factors", "hidden", "symbols"},
    Ancestral: {"kind", "states", "factors", "hidden", "symbols"},
    Factor: {"scope", "rows"},
    Independence: {"x", "y", "z", "context"},
    Not: {"denied"},
    And: {"parts"},
    Or: {"parts"},
    Equation: {"left", "right"},
    Product: {"factors"},
    Probability: {"events", "given"},
}
_IN_WORDS = {
    "functions": "declared functions or constants",
    "causal": "interventions",
    "sizes": "a size that is left open",
    "continuous": "continuous variables",
    "nats": "natural logarithms",
    "matrix": "a covariance matrix",
    "admissible": "symbols that are bounded by the tables of another model",
}


class NotExportableError(InputError):
    """The message is the cause alone. `theorems` says what it is the cause of."""


def require_stateable(question: Question) -> None:
    setting, model = question.setting, question.model
    if setting.family not in ("any", "positive"):
        family = "Gaussians" if question.gaussian else f"the family {setting.family!r}"
        raise NotExportableError(f"it is about {family}, and only discrete variables are defined")
    for part in (question, setting, *([model, *model.factors] if model else ())):
        _require_stated_fields(part)
    for claim in (question.claim, *question.premises):
        _require_stateable_claim(claim)
        for node in nodes_in(claim):
            _require_stated_fields(node)
    if model is not None and model.kind not in ("bayes", "markov", "table"):
        raise NotExportableError(f"its model is of the kind {model.kind!r}")


def _require_stated_fields(part: Any) -> None:
    if type(part) not in _STATED_FIELDS:
        raise NotExportableError(f"its question has a part of the type {type(part).__name__}")
    for field in fields(part):
        if field.name in _STATED_FIELDS[type(part)]:
            continue
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if getattr(part, field.name) != default:
            what = _IN_WORDS.get(field.name, f"the setting {field.name!r}")
            raise NotExportableError(f"its question has {what}")


def _require_stateable_claim(claim: Claim) -> None:
    if isinstance(claim, Not):
        _require_stateable_claim(claim.denied)
    elif isinstance(claim, And | Or):
        for part in claim.parts:
            _require_stateable_claim(part)
    elif isinstance(claim, GraphClaim | Identifiable):
        raise NotExportableError("it is about a graph as a whole, and not about independences")
    elif not isinstance(claim, Independence):
        conditionals_of(claim)


def conditionals_of(claim: Claim) -> dict[str, Names]:
    """For P(S) = a product of one P(v | parents) for each v in S, the parents of each."""
    match claim:
        case Equation(Probability(events, ()), Product(factors, ())) | Equation(
            Product(factors, ()), Probability(events, ())
        ):
            parents = {
                factor.events[0][0]: tuple(name for name, _ in factor.given)
                for factor in factors
                if type(factor) is Probability and len(factor.events) == 1
            }
            one_each = len(parents) == len(factors) and parents.keys() == dict(events).keys()
            if one_each and all(state is None for _, state in events_in(claim)):
                return parents
    raise NotExportableError("its question has a claim that is no independence or factorization")
