"""A claim such as pa(C) = {A}, which is read off the graph."""

from indep.kernel.core.kinship import named_relatives
from indep.kernel.core.language import Claim, Not, SameSet
from indep.kernel.core.model import Model
from indep.render.blocks import Block, Text
from indep.text.printing.notation import applied, listed, math

_MOST_NAMES = 20


def true_set(claim: Claim, model: Model | None) -> list[Block]:
    """Nothing, unless the claim is about a set of relatives, or denies one that is."""
    stated = claim.denied if isinstance(claim, Not) else claim
    if not isinstance(stated, SameSet):
        return []
    if model is None:
        return [Text("It is read off the graph.")]
    related = listed(named_relatives(model, stated.kinship, stated.of), _MOST_NAMES)
    asked = applied(stated.kinship, listed(stated.of))
    return [Text("In the model's graph, ", math(asked, " = {", related, "}"), ".")]
