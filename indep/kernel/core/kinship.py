"""The sets that a model's graph gives: parents, descendants, the Markov blanket and their kin."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from fractions import Fraction

from indep.kernel.core.errors import well_formed
from indep.kernel.core.language import (
    And,
    Claim,
    Equation,
    Kinship,
    Names,
    Not,
    Or,
    SameSet,
    nodes_in,
)
from indep.kernel.core.model import Model, ancestors


def has_relatives(model: Model, kinship: Kinship) -> bool:
    return model.kind != "table" and (model.directed or kinship in ("ne", "mb"))


def is_unnamed(model: Model, name: str) -> bool:
    """Whether it is the common cause that a <-> edge stands for."""
    return name in model.hidden and "<->" in name


def relatives_in(model: Model, kinship: Kinship, names: Names) -> list[str]:
    """Without the variables themselves. `nd` also leaves out their parents."""
    return [name for name in _related(model, kinship, names) if name not in names]


def _related(model: Model, kinship: Kinship, names: Names) -> Iterable[str]:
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


def named_relatives(model: Model, kinship: Kinship, names: Names) -> list[str]:
    return [name for name in relatives_in(model, kinship, names) if not is_unnamed(model, name)]


def same_set(model: Model, kinship: Kinship, of: Names, listed: Names) -> SameSet:
    """The claim that these are just the relatives. Its counts come from the graph."""
    well_formed(has_relatives(model, kinship), f"this model has no {kinship}(...)")
    well_formed(of and model.states.keys() >= {*of, *listed}, "a set has an unknown variable")
    related = set(named_relatives(model, kinship, of))
    in_either, in_both = related.union(listed), related.intersection(listed)
    return SameSet(Fraction(len(in_either)), Fraction(len(in_both)), kinship, of, listed)


def is_about_sets(claim: Claim) -> bool:
    """Whether it says nothing else."""
    if isinstance(claim, Not):
        return is_about_sets(claim.denied)
    if isinstance(claim, And | Or):
        return all(map(is_about_sets, claim.parts))
    return isinstance(claim, SameSet)


def with_sets_counted(claim: Claim) -> Claim:
    """What is left of it where the model is set aside."""
    if isinstance(claim, Not):
        return replace(claim, denied=with_sets_counted(claim.denied))
    if isinstance(claim, And | Or):
        return replace(claim, parts=tuple(map(with_sets_counted, claim.parts)))
    return Equation(claim.left, claim.right) if isinstance(claim, SameSet) else claim


def check_sets_have_a_model(claims: Iterable[Claim], model: Model | None) -> None:
    """For what a file says was asked. A step of a proof may set the model aside afterwards."""
    nodes = (node for claim in claims for node in nodes_in(claim))
    has_set = model is None and any(isinstance(node, SameSet) for node in nodes)
    well_formed(not has_set, "a claim about a set of relatives needs a model")
