"""One Gaussian distribution, given by its covariance matrix."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from indep.api.arguments import Claims, numbered
from indep.api.asking import ask
from indep.api.frozen import Frozen
from indep.api.verdict import Verdict
from indep.explain.gaussian.minors import matrix
from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.covariance import Gaussian, Rows
from indep.kernel.core.language import Claim
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.question import Question
from indep.kernel.core.wellformed import check_node
from indep.kernel.gaussian.matrices import check_definite, inverse
from indep.render.blocks import Block, as_text
from indep.render.display import Displayed
from indep.text.elaborate.declarations import Declarations
from indep.text.names import listing
from indep.text.reading import read_question, with_hints


class Covariance(Frozen, Displayed):
    """A positive definite matrix of fractions: a counterexample, or what `convert` made."""

    _data: Gaussian

    def __init__(self, data: Gaussian) -> None:
        check_definite(data, Budget())
        self.__dict__.update(_data=data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Covariance, (self._data,)

    @property
    def variables(self) -> tuple[str, ...]:
        return self._data.variables

    @cached_property
    def _rows(self) -> Rows:
        budget = Budget()
        rows = self._data.rows(budget)
        return rows if self._data.precision is None else inverse(rows, budget)

    def covariance(self) -> Any:
        """The sympy matrix, in the order of `variables`. Their names index it too."""
        from indep.models.named_matrix import NamedMatrix
        from indep.models.rationals import rational

        names, rows = self.variables, self._rows
        check_size(len(names) ** 2)
        return NamedMatrix.of(
            names, [[rational(rows[a].get(b, Fraction(0))) for b in names] for a in names]
        )

    def check(
        self, claim: str | Claim, *, assume: Claims = (), timeout: float | None = None
    ) -> Verdict:
        """Prove or refute independences, joined by and, or and not, from the exact minors."""
        budget, names = Budget(timeout), self.variables
        # The reader learns the names from a model, and one without edges says nothing else.
        known = Model("bayes", dict.fromkeys(names), tuple(Factor((name,)) for name in names))
        stated, (parsed,), reading = read_question(
            numbered(assume, "assumption"),
            [("", claim)],
            Declarations(known, gaussian=True),
            budget=budget,
        )
        setting, notes = reading.setting, reading.notes
        with with_hints(setting):
            for statement in (parsed, *stated):
                check_node(statement, setting)
        setting = replace(setting, model=None, matrix=self._data)
        return ask(Question(parsed, tuple(stated), setting), budget, None, *notes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Covariance) and self._rows == other._rows

    def __hash__(self) -> int:
        return hash(frozenset(self.variables))

    def _blocks(self) -> list[Block]:
        return matrix(self._data, "A covariance matrix")

    def __str__(self) -> str:
        return as_text(self._blocks())

    def __repr__(self) -> str:
        return f"<Covariance of {listing(self.variables, 12)}>"
