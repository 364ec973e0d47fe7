"""Many independence questions about one model, for lists and maps."""

import textwrap
from contextlib import suppress
from math import prod

from indep.graphs.separation import Separation
from indep.inference.numeric_independence import holds_on_numbers
from indep.inference.packed import with_packing
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Independence
from indep.kernel.core.question import Question, Setting
from indep.kernel.tables.elimination import Weights, picker, project
from indep.kernel.tables.joint import Joint
from indep.search.registry import decide
from indep.text.printing.printer import write_claim

_MOST_OUTCOMES_TO_TABULATE = 1 << 14
_MOST_NAMES_TO_SHARE_MARGINALS = 14
_WORK_ON_NUMBERS = 10_000_000


class Oracle:
    """Questions on a small numeric model share their marginals. Symbols need full verdicts."""

    def __init__(self, graph: Separation, budget: Budget) -> None:
        self.graph, self.budget = graph, budget
        model = graph.model
        self.names = model.observed
        self.marginals: dict[frozenset[str], Weights] = {}
        small = model.kind == "table" or (
            prod(len(model.states[name] or ()) for name in self.names) <= _MOST_OUTCOMES_TO_TABULATE
        )
        self.numeric = all(factor.numeric for factor in model.factors)
        self.answers: dict[Independence, bool] = {}
        if small and self.numeric:
            joint = with_packing(Joint.of(model, budget))
            self.marginals[frozenset(self.names)] = joint.weights(self.names, {})

    def _marginal(self, names: frozenset[str]) -> Weights:
        if names not in self.marginals:
            larger = frozenset(self.names)
            if len(self.names) <= _MOST_NAMES_TO_SHARE_MARGINALS:
                larger = names | {next(name for name in self.names if name not in names)}
            table = self._marginal(larger)
            self.budget.spend(len(table.rows) * (1 + len(names) // 4))
            self.marginals[names] = project(table, self.graph.in_order(names))
        return self.marginals[names]

    def _on_numbers(self, statement: Independence) -> bool | None:
        """None if the tables between its sets are too many; a full verdict may still find a way."""
        if statement not in self.answers:
            trial = self.budget.renewed(min(_WORK_ON_NUMBERS, self.budget.work - self.budget.spent))
            with suppress(LimitError):
                self.answers[statement] = holds_on_numbers(self.graph.model, statement, trial)
            self.budget.spend(trial.spent)
        return self.answers.get(statement)

    def holds(self, statement: Independence) -> bool:
        """Raises LimitError if it cannot be decided."""
        if self.marginals:
            return self._on_marginals(statement)
        if self.graph.separated(statement.x, statement.y, statement.z):
            self.budget.spend(20 + len(statement.z))
            return True
        known = self._on_numbers(statement) if self.numeric else None
        if known is not None:
            return known
        self.budget.spend(1000)
        answer = decide(Question(statement, (), Setting(model=self.graph.model)), self.budget)
        if answer.status == "unknown":
            written = textwrap.shorten(write_claim(statement), 80, placeholder=" ...")
            raise LimitError(f"{written}, which is undecided. {' '.join(answer.notes)}")
        return answer.status == "proved"

    def _on_marginals(self, statement: Independence) -> bool:
        x, y, z = statement.x, statement.y, statement.z
        whole, *parts = (self._marginal(frozenset(p)) for p in (x + y + z, x + z, y + z, z))
        (xz, at_xz), (yz, at_yz), (given, at_z) = (
            (part.rows, picker(whole.scope, part.scope)) for part in parts
        )
        # Equality on the listed cells uses up all the probability, so the others agree too.
        for count, (cell, weight) in enumerate(whole.rows.items()):
            if weight * given[at_z(cell)] != xz[at_xz(cell)] * yz[at_yz(cell)]:
                self.budget.spend(count)
                return False
        self.budget.spend(len(whole.rows))
        return True
