"""A proof as a lecturer would write it, from the steps that the kernel took.

Each rule has a writer, in the folder of the rule's subject.
"""

from indep.explain.calculus import chains
from indep.explain.causal import effects
from indep.explain.core import logic
from indep.explain.core.outline import Writer
from indep.explain.densities import boxes, integrals, squares
from indep.explain.factor import products, structure
from indep.explain.gaussian import minors
from indep.explain.graphs import graph_claims, sets
from indep.explain.independence import entropies
from indep.explain.logarithms import proofs as logarithms
from indep.explain.polynomials import identities
from indep.explain.signs import posteriors, proofs
from indep.explain.sizes import proofs as sizes
from indep.explain.sums import normal_forms, rewriting
from indep.explain.tables import values
from indep.kernel.core.check import Derivation
from indep.render.blocks import Block, as_text, with_formulas

WRITERS: dict[str, Writer] = {
    **boxes.WRITERS,
    **logarithms.WRITERS,
    **chains.WRITERS,
    **effects.WRITERS,
    **entropies.WRITERS,
    **graph_claims.WRITERS,
    **identities.WRITERS,
    **logic.WRITERS,
    **minors.WRITERS,
    **normal_forms.WRITERS,
    **products.WRITERS,
    **proofs.WRITERS,
    **rewriting.WRITERS,
    **sizes.WRITERS,
    **squares.WRITERS,
    **structure.WRITERS,
    **values.WRITERS,
}


def explain_proof(step: Derivation) -> list[Block]:
    if step.rule.name in ("parts", "order") and (calculation := _shared_calculation(step)):
        return calculation
    if read_off := sets.true_set(step.goal.claim, step.goal.model):
        return read_off
    blocks: list[Block] = []
    continuous = integrals.continuous_in(step)
    for entry in entropies.equality(step) or WRITERS[step.rule.name](step):
        if isinstance(entry, Derivation):
            blocks += explain_proof(entry)
        elif continuous:
            blocks.append(with_formulas(entry, lambda f: integrals.with_integrals(f, continuous)))
        else:
            blocks.append(entry)
    return blocks


def _shared_calculation(step: Derivation) -> list[Block]:
    """A rounded value is two bounds on one number, which is then worked out only once."""
    if len(step.parts) != 2:
        return []
    first, second = map(_calculation, step.parts)
    return first if as_text(first) == as_text(second) else []


def _calculation(step: Derivation) -> list[Block]:
    if step.goal.premises:  # the proof may rest on them, and not on the model's numbers
        return posteriors.posterior(step)
    return posteriors.posterior(step) or values.computed_values(step.goal)
