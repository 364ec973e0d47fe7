"""All that a question ranges over, in words. The opening lines, the JSON and `verify` say this."""

from collections import Counter

from indep.explain.core.sizes import every_size
from indep.kernel.core.language import Claim, GraphClaim, Identifiable, numeric_variables
from indep.kernel.core.model import Model
from indep.kernel.core.question import Setting
from indep.text.names import listing

_NUMBERS = {1: "one state", 2: "two states", 3: "three states"}
_MOST_NAMES = 6
_POSITIVE_POTENTIALS = "where the potentials are positive, so that there is no zero"
_OBSERVED_POSITIVE = "where the observed distribution has no zero"


def scope_of(setting: Setting, claim: Claim | None = None) -> str:
    """What follows "Asked of". A proof file has a setting, but no one claim."""
    if isinstance(claim, GraphClaim) and claim.relation == "equivalent":
        hidden = claim.graph.hidden or (setting.model and setting.model.hidden)
        if hidden:
            return (
                "the independences of the two graphs only; with hidden variables, graphs that "
                "share those may still allow different distributions"
            )
        return "the two graphs alone, whether they imply the same independences"
    if isinstance(claim, Identifiable):
        return f"the graph, with any numbers of states, {_OBSERVED_POSITIVE}"
    subject = _subject(setting) + (" with no zero" if setting.family == "positive" else "")
    if setting.sizes is not None:
        subject = every_size(setting.sizes) + subject
    return ", ".join(
        [
            subject,
            *unwritten_limits(setting),
            *_signs_of_functions(setting),
            *_numbers(setting, claim),
        ]
    )


def _numbers(setting: Setting, claim: Claim | None) -> list[str]:
    parts = []
    if claim is not None and (numeric := numeric_variables(claim)):
        parts.append(f"with any numbers as the values of {listing(numeric, _MOST_NAMES)}")
    if setting.continuous:
        parts.append("as a density, almost everywhere, where integrals and entropies are finite")
    return [*parts, "with entropies in nats"] if setting.nats else parts


def _subject(setting: Setting) -> str:
    model = setting.model
    if setting.matrix is not None:
        return "the Gaussian with this covariance matrix"
    if setting.family == "gaussian":
        return "every linear Gaussian model on this graph" if model else "every regular Gaussian"
    if not setting.has_model:
        return "every distribution"
    if model is None or not model.fixed:
        return "all tables that this graph can have"
    parts = ["the model's own numbers"] if any(factor.numeric for factor in model.fixed) else []
    if model.symbols:
        parts.append(f"every admissible value of {listing(model.symbols, _MOST_NAMES)}")
    if len(model.fixed) < len(model.factors):
        parts.append("every value of its free tables")
    return " and ".join(parts)


def unwritten_limits(setting: Setting) -> list[str]:
    """What narrows the question, though no line of it says so."""
    model, template = setting.model, setting.sizes and setting.sizes.template
    if template and not template.directed and setting.family != "positive":
        return [_POSITIVE_POTENTIALS]
    if model is None or setting.family == "gaussian" or model.numeric:
        return []
    limits = []
    if len(model.fixed) < len(model.factors) and (states := _states(model, setting)):
        limits.append(f"with {states}")
    if setting.family != "positive":
        if not model.directed and not model.fixed:
            limits.append(_POSITIVE_POTENTIALS)
        elif not model.directed and len(model.fixed) < len(model.factors):
            limits.append("where the free potentials are positive")
        if setting.causal:
            limits.append(_OBSERVED_POSITIVE)
    return limits


def _states(model: Model, setting: Setting) -> str:
    """Nothing, if the only fixed states are those that the question declares."""
    sizes = {name: len(states) for name, states in model.states.items() if states}
    if sizes.keys() <= setting.states.keys():
        return ""
    counts = Counter(sizes.values())
    usual, *unusual = (size for size, _ in counts.most_common())
    if len(sizes) - counts[usual] > _MOST_NAMES:
        return f"the model's own states, from {min(counts)} to {max(counts)} for a variable"

    def having(size: int) -> str:
        return listing((name for name in sizes if sizes[name] == size), _MOST_NAMES)

    parts = [f"{_counted(size)} for {having(size)}" for size in unusual]
    rest = {name for name in sizes if sizes[name] == usual}
    each = "each other" if parts else "each"
    if len(sizes) == len(model.states):
        whose = f"{each} variable"
    elif sizes.keys() >= set(model.observed) and model.hidden.isdisjoint(rest):
        whose = f"{each} observed variable"
    else:
        whose = having(usual)
    return " and ".join([*parts, f"{_counted(usual)} for {whose}"])


def _counted(size: int) -> str:
    return _NUMBERS.get(size, f"{size:,} states")


def _signs_of_functions(setting: Setting) -> list[str]:
    signs = {
        "no function is negative" if variables else "each constant is positive"
        for variables in setting.functions.values()
    }
    return [f"where {' and '.join(sorted(signs))}"] if signs else []
