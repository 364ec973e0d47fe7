"""The exact probabilities of a product of factors."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import IllFormedError, LimitError, require
from indep.kernel.core.model import MAX_LISTED_ROWS, Cell, Factor, Model, ReadOnly, ancestors
from indep.kernel.tables.elimination import Weights, eliminate, observe
from indep.kernel.tables.logsum import LogSum


class NoOutcomeError(IllFormedError):
    def __str__(self) -> str:
        return "all weights are zero: together the factors rule out every outcome"


class Joint:
    """The distribution that is proportional to a product of numeric factors.

    If `directed`, each factor is the conditional table of the last variable in its scope, and a
    variable that has no table is uniform. Otherwise a variable that is in no factor is uniform.

    A joint remembers what it has computed. Each rule makes a joint for itself and none is handed
    to the kernel, so a check never reads what a search computed.
    """

    everywhere = True  # speak of all admissible values of any symbols, not only of typical ones
    functions: Mapping[str, Factor] = ReadOnly()  # the values of those that are declared
    parameters: Mapping[str, Any] = ReadOnly()  # and those of the model's symbols
    widths: Mapping[str, Fraction] = ReadOnly()  # of the boxes of each continuous variable
    nats = False  # the unit of entropies
    eliminate: Callable[[Sequence[Weights], Sequence[str], Budget], Weights]

    def __init__(
        self, states: Mapping[str, Any], factors: Sequence[Factor], directed: bool, budget: Budget
    ) -> None:
        self.states, self.factors, self.directed, self.budget = states, factors, directed, budget
        budget.spend(2 * len(factors))
        self.eliminate = eliminate  # a search may give its joint a faster one
        self._marginals: dict[object, tuple[Weights, Any]] = {}  # each with its divisor
        self._partition: Any = None
        self._entropies: dict[frozenset[str], LogSum] = {}
        self._cut: dict[frozenset[str], Joint] = {}

    @classmethod
    def of(cls, model: Model, budget: Budget) -> "Joint":
        """It shares the model's indexes, so that a small question need not visit every table."""
        joint = cls(model.states, model.factors, model.directed, budget)
        if model.directed:
            joint.table_of, joint.parents = model.tables, model.parents
        return joint

    def without(self, names: frozenset[str]) -> "Joint":
        """The network in which these variables have lost their tables, and so are uniform."""
        require(self.directed, "only a directed network has tables to cut out")
        if names not in self._cut:
            kept = [factor for factor in self.factors if factor.scope[-1] not in names]
            if any(map(self._leaves_out_rows, kept)):
                raise LimitError(f"the limit of {MAX_LISTED_ROWS:,} rows in a table under do")
            cut = copy(self)
            for index in ("table_of", "parents", "mentioned"):  # these were of the whole network
                vars(cut).pop(index, None)
            Joint.__init__(cut, self.states, kept, True, self.budget)
            cut.eliminate = self.eliminate
            self._cut[names] = cut
        return self._cut[names]

    def _leaves_out_rows(self, factor: Factor) -> bool:
        """A long table may lack the rows of impossible parents, which `do` can make possible."""
        if factor.rows is None:
            return False
        row_count = prod(len(self.states[name]) for name in factor.scope[:-1])
        return row_count > MAX_LISTED_ROWS and len(factor.by_parents()) < row_count

    @cached_property
    def table_of(self) -> Mapping[str, Factor]:
        """Each variable's conditional table. An undirected product has none."""
        return {factor.scope[-1]: factor for factor in self.factors} if self.directed else {}

    @cached_property
    def parents(self) -> Mapping[str, Cell]:
        return {name: factor.scope[:-1] for name, factor in self.table_of.items()}

    @cached_property
    def mentioned(self) -> set[str]:
        """The variables that some factor holds."""
        return {name for factor in self.factors for name in factor.scope}

    def entries(self, factor: Factor) -> tuple[Mapping[Cell, Any], int]:
        """A factor's nonzero entries, and what they have been multiplied by."""
        return factor.integers

    def divide(self, weight: Any, total: Any) -> Any:
        if not total:
            raise NoOutcomeError
        return Fraction(weight, total)

    def may_vanish(self, value: Any) -> bool:
        """Whether a value can be zero. For a number, that is whether it is."""
        return not value

    def needed(self, names: Iterable[str]) -> list[Factor]:
        """The factors that a marginal depends on: below the ancestors, each table sums to 1."""
        if not self.directed:
            return list(self.factors)
        return list(filter(None, map(self.table_of.get, ancestors(self.parents, names))))

    def weights(self, names: Sequence[str], evidence: Mapping[str, str]) -> Weights:
        """A table over `names`, proportional to their probability together with the evidence."""
        factors = self.needed([*names, *evidence])
        tables = [Weights(factor.scope, self.entries(factor)[0]) for factor in factors]
        involved = dict.fromkeys([*names, *[name for factor in factors for name in factor.scope]])
        covered = self.table_of if self.directed else self.mentioned
        for name in involved:
            if name not in covered:
                tables.append(Weights((name,), {(state,): 1 for state in self.states[name]}))
        self.budget.spend(sum([len(table.rows) for table in tables]) // 8)
        return self.eliminate([observe(table, evidence) for table in tables], names, self.budget)

    def probability(self, cell: Mapping[str, str], pinned: Mapping[str, str]) -> Any:
        """P(cell). States that are `pinned` are evidence; the others share one cached table."""
        evidence = {name: state for name, state in cell.items() if pinned.get(name) == state}
        names = sorted(cell.keys() - evidence.keys())
        key = (tuple(names), frozenset(evidence.items()))
        if key not in self._marginals:
            self._marginals[key] = self.weights(names, evidence), self._total(cell.keys())
        table, total = self._marginals[key]
        return self.divide(table.rows.get(tuple(cell[name] for name in names), 0), total)

    def _total(self, names: Iterable[str]) -> Any:
        """The sum of `weights` over all states of these variables, which makes them probabilities.

        A uniform variable has weight 1 at each state. In a network nothing need be summed, since
        each row of a table adds up to what its entries were multiplied by.
        """
        asked = set(names)
        if self.directed:
            factors = self.needed(asked)
            uniform = asked.union(*(factor.scope for factor in factors)) - self.table_of.keys()
            total = prod(self.entries(factor)[1] for factor in factors)
        else:
            uniform, total = asked - self.mentioned, self.partition()
        return total * prod(len(self.states[name]) for name in uniform)

    def entropy(self, names: Iterable[str]) -> LogSum:
        """The Shannon entropy of these variables together."""
        require(type(self) is Joint, "an entropy needs numbers")
        key = frozenset(names)
        if key not in self._entropies:
            marginal = self.weights(sorted(key), {})
            if not marginal.rows:
                raise NoOutcomeError
            self._entropies[key] = LogSum.entropy(marginal.rows.values())
        self.budget.spend(40 * len(self._entropies[key].terms))
        return self._entropies[key]

    def partition(self) -> Any:
        """For undirected factors, the product of their `entries` summed over their variables."""
        if self._partition is None:
            self._partition = self.weights((), {}).rows.get((), 0)
        return self._partition
