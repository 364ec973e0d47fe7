"""What a premise says about marginals: which are positive, and which products are equal."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from indep.kernel.calculus.terms import Expander, conditional, exponents
from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import Atom, Entailment, Value
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.language import (
    Claim,
    Equation,
    Event,
    Independence,
    Node,
    Primed,
    Probability,
    Product,
    nodes_in,
)


class Relation(NamedTuple):
    rules: list[Entailment]
    atoms: list[Atom]  # where these are all possible,
    powers: dict[Atom, Fraction]  # this product is 1


def is_product(node: Node) -> bool:
    kinds = Equation | Product | Probability | Fraction
    return all(isinstance(own, kinds) and own != 0 for own in nodes_in(node))


def relation(premise: Claim, at: Sequence[Atom], budget: Budget) -> Relation:
    """An independence at events x, y, z, or an equation of products with k primes at `at[k]`."""
    if isinstance(premise, Independence):
        require(len(at) == 3, "an independence is used at three events")
        x, y, z = at
        first, second = ({name for name, _ in atom} for atom in (x, y))
        within = first <= set(premise.x) and second <= set(premise.y)
        # Dropping part of a side is decomposition, and moving it behind the bar is weak union.
        extra = {name for name, _ in z.difference(premise.context)} - {*premise.x, *premise.y}
        require(within and extra == set(premise.z), "the relation is not the premise's")
        require(z.issuperset(premise.context), "the relation leaves the premise's context")
        powers = exponents([conditional(x, y | z)], [conditional(x, z)])
        return Relation([((x | z, y | z), x | y | z)], [x | y | z], powers)
    if not isinstance(premise, Equation) or not is_product(premise):
        raise CertificateError("this premise gives no relation between marginals")
    values: dict[Event, Value] = {
        (n, Primed(k) if k else None): value for k, own in enumerate(at) for n, value in own
    }
    expander = Expander(list, budget)
    (left,), (right,) = (expander.terms(side, values) for side in (premise.left, premise.right))
    require(left.coefficient == right.coefficient, "the premise has a constant factor")
    rules: list[Entailment] = []
    for one, other in ((left.pieces, right.pieces), (right.pieces, left.pieces)):
        # With one side nonzero and no division by zero, the other cannot have a zero piece.
        sure = [piece.top for piece in one] + [p.top for p in other if p.needs == p.top]
        budget.spend(len(sure) * len(other))
        rules += [([piece.needs, *sure], piece.top) for piece in other]
    atoms = [piece.top for piece in left.pieces + right.pieces]
    return Relation(rules, atoms, exponents(left.pieces, right.pieces))
