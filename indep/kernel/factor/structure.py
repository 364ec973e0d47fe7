"""Proofs from what is inside a few tables, whatever the size of the model around them."""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, IllFormedError, require
from indep.kernel.core.language import Independence, Names
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question, Setting, Trait, pick
from indep.kernel.core.rule import DISCRETE, Outcome, Rule, expect_type, model_of
from indep.kernel.factor.table_structure import (
    exact_entries,
    ignores,
    is_product,
    restrict,
    states_left,
)
from indep.kernel.tables.elimination import Weights


class Narrowing(NamedTuple):
    """A table leaves a variable only these states."""

    table: Factor
    name: str
    states: frozenset[str]
    fixed: bool  # by the variables that were known


class Seen(NamedTuple):
    """What the rule `structure` saw in the tables, for explanations."""

    narrowings: list[Narrowing]
    known: set[str]  # the given variables, and those that are functions of them
    products: list[Factor]


@dataclass(frozen=True)
class Structure(Rule):
    """The factor rule, after a look inside some fixed tables, at the claim's context.

    Each of `narrowed` is a table's number and a variable in it. An outcome of positive
    probability lies in the table's nonzero cells. So the variable has only the states found
    there, and if known variables fix it there, it is a function of the given ones and may join
    them. Each of `ignored` is a child whose table, at the states that are left, is the same for
    all states of a parent. The tables outside `kept` then sum to 1. That sum is over all states,
    so a variable is kept if any table but its own has narrowed it. Of the remaining tables, each
    that touches both groups is a product of a part for each.
    """

    name, needs, allows = "structure", Trait.MODEL, DISCRETE
    narrowed: tuple[tuple[int, str], ...]
    ignored: tuple[tuple[str, str], ...]
    left: Names
    kept: Names | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Independence, "a proof by structure is of an independence")
        model, known = model_of(goal), set(claim.given)
        possible = {name: frozenset([state]) for name, state in claim.context}
        entries = cache(lambda factor: exact_entries(factor, budget))

        def inside(factor: Factor) -> Weights:
            require(factor.rows is not None, "a free table has no structure")
            return restrict(entries(factor), possible, budget)

        seen = Seen([], known, [])
        for number, name in self.narrowed:
            factor = pick(model.factors, number, "table")
            require(name in factor.scope, "a table cannot narrow a variable that it lacks")
            possible[name], fixed = states_left(inside(factor), name, known, budget)
            seen.narrowings.append(Narrowing(factor, name, possible[name], fixed))
            if not possible[name]:  # the context is impossible, and the claim says 0 = 0
                return Outcome(details=seen)
            if fixed:
                known.add(name)
        scopes = self._scopes(model, claim, seen, budget)
        for child, parent in self.ignored:
            count = len(possible.get(parent, model.states[parent] or ()))
            same = ignores(inside(model.tables[child]), parent, count, budget)
            require(same, "a table depends on a parent that is ignored")
        left = set(self.left)
        require(left.isdisjoint(known), "the left group has a known variable")
        allowed = left | known
        require(allowed.issuperset(claim.x), "the left group misses part of the first set")
        require(left.isdisjoint(claim.y), "the left group has part of the second set")
        for factor, scope in scopes.items():
            if not (left.isdisjoint(scope) or allowed.issuperset(scope)):
                split = is_product(inside(factor), left, known, budget)
                require(split, "a table that joins the two groups is no product")
                seen.products.append(factor)
        return Outcome(details=seen)

    def _scopes(
        self, model: Model, claim: Independence, seen: Seen, budget: Budget
    ) -> dict[Factor, Names]:
        """The tables that do not sum to 1, each without the parents that it ignores."""
        if not model.directed:
            require(self.kept is None and not self.ignored, "only conditional tables have parents")
            budget.spend(len(model.factors))
            return {factor: factor.scope for factor in model.factors}
        kept = dict.fromkeys(self.kept or ())
        budget.spend(len(kept))
        require(kept.keys() <= model.states.keys(), "an unknown variable is kept")
        require(kept.keys() >= {*claim.x, *claim.y, *claim.given}, "the claim is summed out")
        narrowed_by_child = {
            step.name for step in seen.narrowings if step.table.scope[-1] != step.name
        }
        require(kept.keys() >= narrowed_by_child, "a variable that a child narrows is summed out")
        scopes = {factor: factor.scope for factor in map(model.tables.__getitem__, kept)}
        for child, parent in self.ignored:
            require(child in kept and parent in model.parents[child], "no such edge is kept")
            factor = model.tables[child]
            scopes[factor] = tuple(name for name in scopes[factor] if name != parent)
        closed = all(map(set(kept).issuperset, scopes.values()))
        require(closed, "a variable is summed out before its child")
        return scopes


def at_state(claim: Independence, name: str, state: str) -> Independence:
    rest = tuple(other for other in claim.z if other != name)
    return replace(claim, z=rest, context=(*claim.context, (name, state)))


@dataclass(frozen=True)
class EachState(Rule):
    """x _||_ y | z, k holds if x _||_ y | z, k = s does at each of the model's states s of k.

    The independence is an equation at each state of its variables, and these are the same
    equations, grouped by the state of k.
    """

    name, needs, allows = "each_state", Trait.MODEL, DISCRETE
    variable: str
    proofs: tuple[Rule, ...]

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(
            goal.claim, Independence, "only an independence is taken state by state"
        )
        require(self.variable in claim.z, "the variable is not given")
        states = model_of(goal).states[self.variable] or ()
        require(0 < len(states) == len(self.proofs), "each of a fixed set of states needs a proof")
        budget.spend(len(states) * (10 + len(claim.x + claim.y + claim.given)))
        goals = (goal.about(at_state(claim, self.variable, state)) for state in states)
        return Outcome(zip(goals, self.proofs, strict=True))


def coarsen(model: Model, kept: Names, budget: Budget) -> Model:
    """The network on the kept variables. A table that had another parent becomes a free one."""
    names, exit_of, factors = set(kept), dict[str, str](), []
    require(model.directed, "only conditional tables can be merged")
    require(len(names) == len(kept) and names <= model.states.keys(), "no such variables to keep")
    for child in kept:
        region, parents = [child], dict[str, None]()
        for name in region:
            budget.spend(len(model.tables[name].scope))
            for parent in model.parents[name]:
                if parent in names:
                    parents[parent] = None
                elif parent not in exit_of:
                    exit_of[parent] = child
                    region.append(parent)
                else:
                    require(exit_of[parent] == child, "a variable that is summed out has two exits")
        factors.append(Factor((*parents, child)) if len(region) > 1 else model.tables[child])
        budget.spend(20 + len(factors[-1].rows or ()))
    symbols = {name: model.symbols[name] for factor in factors for name in factor.symbols}
    states = {name: model.states[name] for name in kept}
    try:
        return Model("bayes", states, tuple(factors), model.hidden & names, symbols)
    except IllFormedError:  # a long table may leave out states that a fresh parent can have
        raise CertificateError("a table lacks rows that the smaller network needs") from None


@dataclass(frozen=True)
class Coarsening(Rule):
    """An independence among the `kept` variables holds if it does in a smaller network on them.

    Each region of other variables that leads to just one kept variable is summed out, and that
    variable gets a free table. Whatever the region's tables, their sum is a conditional table, and
    what leads to no kept variable sums to 1. So the marginal on those kept is an instance of the
    smaller network. The new goal has no premise and allows zeros, so it asks no less.
    """

    name, needs, allows = "coarsening", Trait.MODEL, DISCRETE
    kept: Names
    proof: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        claim = expect_type(goal.claim, Independence, "a network is coarsened for an independence")
        require(set(self.kept) >= {*claim.x, *claim.y, *claim.given}, "the claim is summed out")
        smaller = coarsen(model_of(goal), self.kept, budget)
        return Outcome([(Question(claim, (), Setting(model=smaller)), self.proof)])
