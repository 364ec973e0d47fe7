"""Proofs by computing the claim in the entries of the model's tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_bounded, masked_by_zero
from indep.kernel.core.errors import require
from indep.kernel.core.language import Equation, Independence, Not, negation
from indep.kernel.core.model import Model, value_of
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import DISCRETE, Outcome, Rule, expect_type, model_of
from indep.kernel.core.wellformed import has_information
from indep.kernel.polynomials.rational import RationalFunction, SymbolicJoint, joint_for
from indep.kernel.tables.evaluate import Comparison, compare_all, compare_at, holds
from indep.kernel.tables.instances import instantiate


class Computed(NamedTuple):
    symbols: int  # how many the computation had
    cells: int  # at how many both sides were defined
    difference: Comparison | None = None  # for a dependence between numbers


@dataclass(frozen=True)
class Identity(Rule):
    """An identity at every cell; for a dependence, a difference at `cell` that cannot vanish.

    Where the tables that matter are numbers, any claim can be computed.
    """

    name, needs, allows = "polynomial", Trait.MODEL, DISCRETE | Trait.CAUSAL
    cell: Mapping[str, str] | None = None
    inside: Mapping[str, Fraction] | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim, model = goal.claim, model_of(goal)
        joint = joint_for(model, claim, budget, shifted=isinstance(claim, Not))
        symbols = len(joint.ring.labels) if isinstance(joint, SymbolicJoint) else 0
        numbers = not isinstance(joint, SymbolicJoint)
        if self.cell is not None:
            denied = expect_type(
                negation(claim), Independence, "a polynomial proof is of one claim"
            )
            (found,) = compare_at(joint, denied, self.cell)
            require(never_zero(model, found.left - found.right), "the difference may be zero")
            return Outcome(details=Computed(symbols, 1, found if numbers else None))
        if not isinstance(claim, Independence | Equation) or has_information(claim):
            require(numbers, "this claim needs numbers")
            require(holds(joint, claim), "the claim fails in the model's numbers")
            return Outcome(details=Computed(0, 1))
        if isinstance(claim, Equation) and isinstance(joint, SymbolicJoint):
            self._check_boundary(claim, model, joint)
        cells = 0
        for found in compare_all(joint, claim):
            require(not found.left - found.right, "the two sides are different polynomials")
            cells += 1
        return Outcome(details=Computed(symbols, cells))

    def _check_boundary(self, claim: Equation, model: Model, joint: SymbolicJoint) -> None:
        """Make the identity hold also where a zero factor rescues an undefined one.

        There a side is the limit of its values nearby, provided that the rescued factor is bounded
        and that admissible values with no new zeros come arbitrarily close. Free tables have such
        values. Tied ones do if they are affine, hence convex, and `inside` makes each positive.
        """
        factors, inside = masked_by_zero(claim, joint.budget), self.inside or {}
        require(all(map(is_bounded, factors)), "a zero factor may hide a division by zero")
        for table in (table for table in joint.used if factors and table.symbols):
            require(inside.keys() >= set(table.symbols), "a symbol has no value inside")
            functions = joint.entries(table)[0].values()
            affine = all(f.bottom.is_one() and f.top.total_degree() <= 1 for f in functions)
            require(
                affine, "with entries that are not affine, the edge of their range is unchecked"
            )
            own: Any = instantiate(table, inside, joint.budget).rows
            positive = len(own) == len(table.rows or ()) and min(own.values()) > 0
            require(positive, "an entry is not positive inside")
            if model.solved:
                values = ((inside.get(name), entry) for name, entry in model.solved.items())
                require(inside.keys() >= model.symbols.keys(), "a symbol has no value inside")
                summing = all(v == value_of(entry, inside, joint.budget) for v, entry in values)
                require(summing, "a row does not sum to 1 inside")


def never_zero(model: Model, difference: RationalFunction | Fraction) -> bool:
    """Nonzero, with coefficients of one sign and positive symbols only."""
    if not isinstance(difference, RationalFunction):
        return bool(difference)
    top = difference.top
    return len({coefficient > 0 for coefficient in top.coeffs()}) == 1 and all(
        "positive" in model.symbols[label] if isinstance(label, str) else not model.directed
        for label, degree in zip(difference.ring.labels, top.degrees(), strict=False)
        if degree > 0
    )
