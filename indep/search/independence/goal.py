"""One statement against plain premises, and the methods that take any number of variables."""

from collections.abc import Sequence
from functools import cached_property

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Claim, Independence
from indep.search.core.quota import QuotaError, StepQuota
from indep.search.independence.coins import parity_network
from indep.search.independence.derivation import Derivation
from indep.search.independence.premise_graph import PremiseGraph, derive_undirected
from indep.search.independence.reduced_goal import ReducedGoal
from indep.search.independence.reduction import lower, reduce
from indep.search.independence.triples import Frame, Triple, Variables, ordered
from indep.search.independence.weights import WeightTable, shrink

Settlement = Derivation | WeightTable  # a proof of a goal, or a table that refutes it

_STEPS_TO_READ_A_GRAPH = 3_000_000
_UNLIMITED = 10**12


def number_premises(premises: Sequence[Claim], variables: Variables) -> dict[Triple, int]:
    """The independences without a context that say something, each with its place."""
    numbers: dict[Triple, int] = {}
    for number, premise in enumerate(premises):
        if isinstance(premise, Independence) and premise.x and premise.y and not premise.context:
            numbers.setdefault(ordered(*variables.encode(premise)), number)
    return numbers


class Goal:
    """It is open until some search gives it a `settlement`."""

    def __init__(
        self, premises: Sequence[Triple], triple: Triple, positive: bool, budget: Budget
    ) -> None:
        self.premises, self.triple, self.positive, self.budget = premises, triple, positive, budget
        has_empty_side = not (triple[0] and triple[1])
        self.settlement: Settlement | None = Derivation(premises) if has_empty_side else None

    @cached_property
    def _frame(self) -> Frame:
        return reduce(self.premises, [self.triple], StepQuota(self.budget, _UNLIMITED))

    @cached_property
    def reduced(self) -> ReducedGoal:
        """The same goal on as few variables as will do."""
        premises, triple = lower(self.premises, self._frame), self._frame.lower_triple(self.triple)
        return ReducedGoal(premises, triple, self.positive, self.budget)

    def lifted(self, settlement: Settlement | None) -> Settlement | None:
        """What settles the reduced goal, made to settle this one."""
        if isinstance(settlement, Derivation):
            return settlement.lifted(self.reduced.triple, self._frame, self.premises)
        return settlement.lifted(self._frame) if settlement else None

    @cached_property
    def _graph(self) -> PremiseGraph | None:
        """None if the premises are too many to read one from."""
        try:
            quota = StepQuota(self.budget, _STEPS_TO_READ_A_GRAPH)
            return PremiseGraph(self.premises, self.triple, quota)
        except QuotaError:
            return None

    def by_separation(self, quota: StepQuota) -> Derivation | None:
        if self._graph is None:
            raise QuotaError
        derivation = self._graph.derive()
        if derivation is None and self.positive:
            return derive_undirected(self.premises, self.triple, quota)
        return derivation

    def along_a_path(self, quota: StepQuota) -> WeightTable | None:
        edges = self._graph.active_edges() if self._graph else None
        table = parity_network(edges, self.positive) if edges else None
        if table is None or not table.refutes(self.premises, [self.triple], quota):
            return None
        return shrink(table, self.premises, [self.triple], self.positive, self.budget)
