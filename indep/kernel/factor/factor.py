"""Proofs on whole tables, which hold for any entries and any number of states."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import filterfalse
from typing import Literal

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import ANY_FAMILY, Outcome, Rule, expect_type, model_of


def kept_by_depth(model: Model, claim: Independence) -> Callable[[Factor], bool]:
    """A test for tables that lets through the claim's own, and with each those of its parents."""
    if not model.directed:
        return lambda table: True
    names, depths = {*claim.x, *claim.y, *claim.given}, model.depths
    deepest = max((depths.get(name, 0) for name in names), default=0)
    return lambda table: table.scope[-1] in names or depths[table.scope[-1]] < deepest


@dataclass(frozen=True)
class Factorization(Rule):
    """x _||_ y | z holds if the model's tables fall into two groups that share only z.

    One group is the tables that touch `left`, which holds x and nothing of y or z; they may have
    only `left` and z in their scopes. Summing each group over its other variables gives P(x,y,z) =
    f(x,z) g(y,z), which is the independence. In a Bayesian network the tables outside `kept` are
    first summed to 1, children first, which works because no kept variable has a parent there. The
    densities of a linear Gaussian model split in the same way, and so do any others, almost
    everywhere: no table is negative, so the integrals may be taken in any order (Tonelli).

    With `around`, only the tables that touch `left` are read, and it holds that side of the claim.
    The variables of the claim are then kept, and all that lie less deep than one of them.
    """

    name, needs, allows = "factor", Trait.MODEL, ANY_FAMILY | Trait.DENSITIES
    left: Names
    kept: Names | None = None
    around: Literal["x", "y"] | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Independence, "a factor proof is of an independence")
        model, left = model_of(goal), set(self.left)
        inside, outside = (claim.y, claim.x) if self.around == "y" else (claim.x, claim.y)
        require(left.issuperset(inside), "the left group misses part of the first set")
        require(left.isdisjoint(outside + claim.given), "the left group is too large")
        require(model.directed or self.kept is None, "only conditional tables sum to 1")
        if self.around:
            require(self.kept is None, "a proof around one side lists nothing as kept")
            require(model.states.keys() >= left, "the left group has an unknown variable")
            budget.spend(sum(len(model.factors_of[name]) for name in left))
            near = {table for name in left for table in model.factors_of[name]}
            scopes = [table.scope for table in filter(kept_by_depth(model, claim), near)]
        elif model.directed:
            kept = set(self.kept or ())
            require(model.states.keys() >= kept, "an unknown variable is kept")
            require(kept.issuperset(claim.x + claim.y + claim.given), "the claim is summed out")
            tables = model.tables
            scopes = [tables[name].scope for name in self.kept or ()]
            require(all(map(kept.issuperset, scopes)), "a variable is summed out before its child")
        else:
            scopes = [factor.scope for factor in model.factors]
        budget.spend(len(scopes))
        allowed = left.union(claim.given)
        touching = filterfalse(left.isdisjoint, scopes)
        require(all(map(allowed.issuperset, touching)), "a table joins the two groups")
        return Outcome()
