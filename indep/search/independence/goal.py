"""One statement against plain premises, and the methods that take any number of variables."""

from collections.abc import Callable, Sequence
from functools import cached_property

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Claim, Independence
from indep.search.core.quota import StepQuota
from indep.search.independence.coins import MAX_PARITY, parity, parity_network, shared_coin
from indep.search.independence.derivation import Derivation
from indep.search.independence.premise_graph import PremiseGraph, derive_undirected
from indep.search.independence.reduced_goal import ReducedGoal
from indep.search.independence.reduction import lower, reduce
from indep.search.independence.saturation import saturate, weakening
from indep.search.independence.triples import Frame, Triple, Variables, ordered
from indep.search.independence.weights import WeightTable, shrink

Found = Derivation | WeightTable | None


def number_premises(premises: Sequence[Claim], variables: Variables) -> dict[Triple, int]:
    """The independences without a context that say something, each with its place."""
    numbers: dict[Triple, int] = {}
    for number, premise in enumerate(premises):
        if isinstance(premise, Independence) and premise.x and premise.y and not premise.context:
            numbers.setdefault(ordered(*variables.encode(premise)), number)
    return numbers


class Goal:
    """It ends once it has `found` a derivation, or a table that refutes."""

    def __init__(
        self, premises: Sequence[Triple], goal: Triple, positive: bool, budget: Budget
    ) -> None:
        self.premises, self.goal, self.positive, self.budget = premises, goal, positive, budget
        self.found: Found = None if goal[0] and goal[1] else Derivation(premises)
        self._network: PremiseGraph | None = None

    @cached_property
    def _frame(self) -> Frame:
        return reduce(self.premises, [self.goal], StepQuota(self.budget, 10**12))

    @cached_property
    def core(self) -> ReducedGoal:
        premises, goal = lower(self.premises, self._frame), self._frame.lower_triple(self.goal)
        return ReducedGoal(premises, goal, self.positive, self.budget)

    def in_core(self, method: Callable[[ReducedGoal, StepQuota], Found], quota: StepQuota) -> Found:
        found = method(self.core, quota)
        if isinstance(found, Derivation):
            return found.lifted(self.core.goal, self._frame, self.premises)
        return found and found.lifted(self._frame)

    def weaken(self, _: StepQuota) -> Found:
        return weakening(self.premises, self.goal)

    def saturate(self, quota: StepQuota) -> Found:
        return saturate(self.premises, self.goal, self.positive, quota)

    def coin(self, quota: StepQuota) -> Found:
        return shared_coin(self.premises, self.goal, quota)

    def small_parity(self, quota: StepQuota) -> Found:
        """With zeros allowed, a longer one waits for the searches that may find fewer outcomes."""
        longest = MAX_PARITY if self.positive else 3
        return parity(self.premises, self.goal, self.positive, quota, longest)

    def separate(self, quota: StepQuota) -> Found:
        self._network = PremiseGraph(self.premises, self.goal, quota)
        found = self._network.derive()
        if found is None and self.positive:
            return derive_undirected(self.premises, self.goal, quota)
        return found

    def path(self, quota: StepQuota) -> Found:
        edges = self._network and self._network.active_edges()
        table = parity_network(edges, self.positive) if edges else None
        if table is None or not table.refutes(self.premises, [self.goal], quota):
            return None
        return shrink(table, self.premises, [self.goal], self.positive, self.budget)
