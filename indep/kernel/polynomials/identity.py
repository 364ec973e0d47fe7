"""Proofs by computing the claim in the entries of the model's tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_bounded, masked_by_zero
from indep.kernel.core.errors import require
from indep.kernel.core.language import Equation, Independence, Not, has_logarithm, negation
from indep.kernel.core.model import Factor, Model, value_of
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import DISCRETE, Outcome, Rule, expect_type, model_of
from indep.kernel.polynomials.rational import RationalFunction, SymbolicJoint, joint_for
from indep.kernel.tables.evaluate import Comparison, compare_all, compare_at, holds
from indep.kernel.tables.instances import instantiate


class Computed(NamedTuple):
    """The size of what the rule `polynomial` computed, for explanations."""

    symbols: int  # how many the computation had
    cells: int  # at how many both sides were defined
    difference: Comparison | None = None  # for a dependence between numbers


@dataclass(frozen=True)
class Identity(Rule):
    """The claim holds if it does when computed in the entries of the model's tables.

    With fixed states, each probability is a rational function of the symbols and free entries.

    - An independence or an equation holds if at each cell its two sides are the same function,
      since they then agree wherever both are defined. See `_check_boundary` for masked factors.
    - A dependence holds if at `cell` the two sides differ by something that cannot vanish.
    - Where the tables that matter are numbers there is one distribution, and any claim is computed.

    Under `do` the same is done in the network without the tables that are cut out.
    """

    name, needs, allows = "polynomial", Trait.MODEL, DISCRETE | Trait.CAUSAL
    cell: Mapping[str, str] | None = None
    inside: Mapping[str, Fraction] | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim, model = goal.claim, model_of(goal)
        joint = joint_for(model, claim, budget, shifted=isinstance(claim, Not))
        joint.nats = goal.setting.nats
        symbols = len(joint.ring.labels) if isinstance(joint, SymbolicJoint) else 0
        numeric = not isinstance(joint, SymbolicJoint)
        if self.cell is not None:
            denied = expect_type(
                negation(claim), Independence, "a polynomial proof is of one claim"
            )
            (sides,) = compare_at(joint, denied, self.cell)
            require(never_zero(model, sides.left - sides.right), "the difference may be zero")
            return Outcome(details=Computed(symbols, 1, sides if numeric else None))
        if not isinstance(claim, Independence | Equation) or has_logarithm(claim):
            require(numeric, "this claim needs numbers")
            require(holds(joint, claim), "the claim fails in the model's numbers")
            return Outcome(details=Computed(0, 1))
        if isinstance(claim, Equation) and isinstance(joint, SymbolicJoint):
            self._check_boundary(claim, model, joint)
        cells = 0
        for sides in compare_all(joint, claim):
            require(not sides.left - sides.right, "the two sides are different polynomials")
            cells += 1
        return Outcome(details=Computed(symbols, cells))

    def _check_boundary(self, claim: Equation, model: Model, joint: SymbolicJoint) -> None:
        """Make the identity hold also where a zero factor masks an undefined one.

        There a side is the limit of its values nearby, provided that the masked factor is bounded
        and that admissible values with no new zeros come arbitrarily close. Free tables have such
        values. Those with symbols do if they are affine, hence convex, and `inside` makes each
        entry positive.
        """
        masked = masked_by_zero(claim, joint.budget)
        if not masked:
            return
        require(all(map(is_bounded, masked)), "a zero factor may hide a division by zero")
        for table in joint.used:
            if table.symbols:
                _check_inside(table, self.inside or {}, model, joint)


def _check_inside(
    table: Factor, point: Mapping[str, Fraction], model: Model, joint: SymbolicJoint
) -> None:
    """The table is affine in its symbols, and at the point its rows are positive and sum to 1."""
    require(point.keys() >= set(table.symbols), "a symbol has no value inside")
    functions = joint.entries(table)[0].values()
    affine = all(f.bottom.is_one() and f.top.total_degree() <= 1 for f in functions)
    require(affine, "with entries that are not affine, the edge of their range is unchecked")
    rows: Any = instantiate(table, point, joint.budget).rows
    positive = len(rows) == len(table.rows or ()) and min(rows.values()) > 0
    require(positive, "an entry is not positive inside")
    if model.solved:
        require(point.keys() >= model.symbols.keys(), "a symbol has no value inside")
        summing = all(
            point.get(name) == value_of(entry, point, joint.budget)
            for name, entry in model.solved.items()
        )
        require(summing, "a row does not sum to 1 inside")


def never_zero(model: Model, difference: RationalFunction | Fraction) -> bool:
    """Nonzero, with coefficients of one sign and positive symbols only."""
    if not isinstance(difference, RationalFunction):
        return bool(difference)

    def is_positive(label: object) -> bool:
        if isinstance(label, str):
            return "positive" in model.symbols[label]
        return not model.directed  # it is a cell of a free table, and free weights are positive

    top = difference.top
    if len({coefficient > 0 for coefficient in top.coeffs()}) != 1:
        return False
    degrees = zip(difference.ring.labels, top.degrees(), strict=False)
    return all(is_positive(label) for label, degree in degrees if degree > 0)
