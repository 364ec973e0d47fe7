"""Two networks that data cannot tell apart, with the hedge that explains them."""

from dataclasses import dataclass

from indep.kernel.causal.districts import Projection
from indep.kernel.causal.interventions import sets_of
from indep.kernel.causal.parities import Circuits, Gate, denied_query
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Names
from indep.kernel.core.question import Question
from indep.kernel.core.rule import DerivedRule, Rule, model_of


@dataclass(frozen=True)
class Hedge(DerivedRule):
    """A query is not identifiable, as the circuits `first` and `second` show.

    The kernel checks them by `circuits`. The `hedge` and its `roots` only explain where they came
    from, and their shape is tested here: each is one district, the roots are a proper part of the
    hedge to which the rest leads, that rest has a variable that is set or given, and the roots
    lead to an outcome or a given variable once the variables that are set are deleted.
    """

    name, needs, allows = "parities", Circuits.needs, Circuits.allows
    first: tuple[Gate, ...]
    second: tuple[Gate, ...]
    hedge: Names
    roots: Names

    def expand(self, goal: Question, budget: Budget) -> Rule:
        y, x, w = sets_of(denied_query(goal))
        graph = Projection(model_of(goal), y + w, budget)
        observed, hedge, roots = graph.rank.keys(), set(self.hedge), set(self.roots)
        require(roots < hedge <= observed and not (hedge - roots).isdisjoint(x + w), "no hedge")
        require(roots <= graph.above(y + w, observed - set(x)), "no hedge")
        require(len(graph.districts(hedge)) == len(graph.districts(roots)) == 1, "no hedge")
        require(graph.above(roots, hedge) == hedge, "no hedge")
        return Circuits(self.first, self.second)
