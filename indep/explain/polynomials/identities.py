"""A claim decided entry by entry, as an identity between polynomials in the tables."""

from indep.explain.core.outline import Writer
from indep.explain.tables.differences import two_numbers
from indep.explain.tables.values import computed_values
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import (
    Equation,
    Event,
    Independence,
    Not,
    Probability,
    Product,
    has_logarithm,
    negation,
)
from indep.render.blocks import Block, Text, formulas
from indep.text.printing.printer import events_of, printed


def polynomial(step: Derivation) -> list[Block]:
    claim, (count, _, difference) = step.goal.claim, step.details
    if difference is not None:
        return two_numbers(step.goal, negation(claim), difference, "changes a probability:")
    if values := computed_values(step.goal):
        return values
    is_identity = isinstance(claim, Independence | Equation) and not has_logarithm(claim)
    if step.rule.cell is None and not is_identity:
        return [
            Text(
                "It is computed exactly from the model's numbers, wherever both sides are defined."
            )
        ]
    if isinstance(claim, Not):
        ending = (
            " the two sides of the independence differ by a polynomial that no admissible values"
            " can make zero."
        )
        return [Text("At ", events_of(step.rule.cell.items()), ending)]
    how = "Computed exactly from the tables, the two sides are the same number at every state"
    if count:
        how = "Written in terms of the model's tables, the two sides are identical at every state"
    if not isinstance(claim, Independence):
        return [Text(f"{how} at which both are defined.")]
    return [Text(f"{how}:"), formulas([printed(_as_equation(claim))])]


def _as_equation(claim: Independence) -> Equation:
    """P(x, y, z) P(z) = P(x, z) P(y, z), without P(z) if nothing is given."""
    x, y, z = (tuple((name, None) for name in part) for part in (claim.x, claim.y, claim.z))
    given = z + claim.context

    def product(*margins: tuple[Event, ...]) -> Product:
        return Product(tuple(Probability(events) for events in margins if events))

    return Equation(product(x + y + given, given), product(x + given, y + given))


WRITERS: dict[str, Writer] = {"polynomial": polynomial}
