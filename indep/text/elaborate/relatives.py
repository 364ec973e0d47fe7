"""The sets that a model gives: parents, descendants, the Markov blanket and their kin."""

from collections.abc import Collection, Iterable

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Names
from indep.kernel.core.model import Model, ancestors
from indep.text.names import unknown_name
from indep.text.syntax import tree

_NEEDS_ARROWS = ("pa", "ch", "nd", "nondescendants", "an", "de")


def relatives(model: Model | None, kinship: tree.Kinship, names: Names) -> list[str]:
    needs_arrows = kinship in _NEEDS_ARROWS
    if kinship == "pred":
        raise InputError("only a `dag` numbers its variables; list the predecessors instead")
    if model is None or model.kind == "table" or (needs_arrows and not model.directed):
        kind = "a directed model" if needs_arrows else "a model"
        raise InputError(f"{kinship}(...) needs {kind}; list the variables instead")
    for name in names:
        if name not in model.states:
            raise unknown_name("variable", name, model.states)
    related = [name for name in _related(model, kinship, names) if name not in names]
    visible = [name for name in related if not (name in model.hidden and "<->" in name)]
    if len(visible) < len(related) and kinship in ("pa", "mb", "ne"):
        raise InputError(
            f"{kinship}(...) would hold the unnamed parent of a <-> edge; give it a name"
        )
    return visible


def _related(model: Model, kinship: tree.Kinship, names: Names) -> Iterable[str]:
    holding = [factor for name in names for factor in model.factors_of[name]]
    if kinship == "mb" or not model.directed:
        return dict.fromkeys(name for factor in holding for name in factor.scope)
    parents = dict.fromkeys(parent for name in names for parent in model.parents[name])
    children = dict.fromkeys(factor.scope[-1] for factor in holding)
    match kinship:
        case "pa":
            return parents
        case "ch":
            return children
        case "ne":
            return parents | children
        case "an":
            return _in_order(model, ancestors(model.parents, names))
    below = {name: [f.scope[-1] for f in factors] for name, factors in model.factors_of.items()}
    descendants = ancestors(below, names)
    if kinship == "de":
        return _in_order(model, descendants)
    others = (name for name in model.states if name not in descendants)
    return [name for name in others if kinship != "nd" or name not in parents]


def _in_order(model: Model, names: Collection[str]) -> list[str]:
    return [name for name in model.states if name in names]
