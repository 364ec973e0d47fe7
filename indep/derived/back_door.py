"""The adjustment formula, as a derived rule."""

from collections.abc import Collection
from dataclasses import dataclass

from indep.derived.splitting import splits
from indep.kernel.causal.identification import query_of
from indep.kernel.causal.interventions import sets_of
from indep.kernel.causal.truncation import Formula, Truncation
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Equation,
    Event,
    Expression,
    Intervention,
    Names,
    Probability,
    Product,
    Sum,
)
from indep.kernel.core.model import ancestors
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import DISCRETE, ON_A_NETWORK, DerivedRule, Rule, model_of


def adjustment_formula(
    query: Intervention, exposures: Collection[str], adjusted: Names
) -> Expression:
    """Of the variables that the query sets, only `exposures` appear."""
    covariates: tuple[Event, ...] = tuple((name, None) for name in adjusted)
    do = tuple(event for event in query.do if event[0] in exposures)
    effect = Probability(query.events, do + covariates + query.given)
    if not adjusted:
        return effect
    return Sum(adjusted, Product((effect, Probability(covariates, query.given))))


@dataclass(frozen=True)
class BackDoor(DerivedRule):
    """P(y | do(x), w) is the sum over z of P(y | x, z, w) P(z | w), where Z is `adjusted`.

    A variable of X that is no ancestor of Y or W, once X's tables are cut out, changes nothing
    (rule 3). None of the others is an ancestor of Z or W, so setting them leaves P(z | w) as it
    is. Given Z and W, no path leaves them by a parent and reaches Y, so to set is to see (rule 2).

    The kernel checks the equation by `truncation`. The criterion is tested here because the
    explanation cites it, and so that a rejection names its cause.
    """

    name, needs, allows = "back_door", ON_A_NETWORK, DISCRETE | Trait.GRAPH
    adjusted: Names

    def expand(self, goal: Question, budget: Budget) -> Rule:
        query, model, z = query_of(goal), model_of(goal), self.adjusted
        y, x, w = sets_of(query)
        observed = all(name in model.states and name not in model.hidden for name in z)
        distinct = len({*y, *x, *w, *z}) == len(y + x + w + z)
        require(observed and distinct, "the adjusted variables are not further observed ones")
        budget.spend(4 * len(model.states))
        parents_after_cut = {**model.parents, **dict.fromkeys(x, ())}
        exposures = ancestors(parents_after_cut, y + w).keys() & set(x)
        unaffected = exposures.isdisjoint(ancestors(model.parents, z + w))
        require(unaffected, "a descendant is adjusted for")
        require(splits(model, exposures, y, z + w, budget, muted=exposures), "a back door is open")

        formula = adjustment_formula(query, exposures, z)
        if isinstance(goal.claim, Equation):
            require(goal.claim.right == formula, "the right side is not this formula")
            return Truncation(added=())
        return Formula(formula)
