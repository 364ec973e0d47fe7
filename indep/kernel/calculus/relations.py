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
    """What a premise says at some events. `rules` say which events are possible if others are."""

    rules: list[Entailment]
    atoms: list[Atom]  # where these are all possible,
    powers: dict[Atom, Fraction]  # this product is 1


def is_product(node: Node) -> bool:
    """Whether it only multiplies and divides probabilities and nonzero numbers."""
    kinds = Equation | Product | Probability | Fraction
    return all(isinstance(part, kinds) and part != 0 for part in nodes_in(node))


def relation(premise: Claim, at: Sequence[Atom], budget: Budget) -> Relation:
    """An independence at events x, y, z, or an equation of products with k primes at `at[k]`."""
    if isinstance(premise, Independence):
        return _of_independence(premise, at)
    if isinstance(premise, Equation) and is_product(premise):
        return _of_equation(premise, at, budget)
    raise CertificateError("this premise gives no relation between marginals")


def _of_independence(premise: Independence, at: Sequence[Atom]) -> Relation:
    """P(x | y, z) = P(x | z), and x, y, z is possible if both x, z and y, z are."""
    require(len(at) == 3, "an independence is used at three events")
    x, y, z = at
    first, second = ({name for name, _ in atom} for atom in (x, y))
    within = first <= set(premise.x) and second <= set(premise.y)
    # Dropping part of a side is decomposition, and moving it behind the bar is weak union.
    given = {name for name, _ in z.difference(premise.context)} - {*premise.x, *premise.y}
    require(within and given == set(premise.z), "the relation is not the premise's")
    require(z.issuperset(premise.context), "the relation leaves the premise's context")
    powers = exponents([conditional(x, y | z)], [conditional(x, z)])
    return Relation([((x | z, y | z), x | y | z)], [x | y | z], powers)


def _of_equation(premise: Equation, at: Sequence[Atom], budget: Budget) -> Relation:
    values: dict[Event, Value] = {
        (name, Primed(primes) if primes else None): value
        for primes, atom in enumerate(at)
        for name, value in atom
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
