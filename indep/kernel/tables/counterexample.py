"""In one distribution with numbers, a claim can simply be computed."""

from collections.abc import Mapping
from dataclasses import dataclass

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Comparing, Independence, Slot, conjuncts, negation
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import WITH_DENSITIES, Outcome, Rule, expect_type
from indep.kernel.tables.evaluate import Comparison, holds, mismatch
from indep.kernel.tables.instances import joint_of


@dataclass(frozen=True)
class Counterexample(Rule):
    """Each conjunct of the goal holds in the instance, by exact computation.

    The goal ranges over that one distribution, which the checker has admitted, so this is the
    meaning of the claim. For a conjunct that denies an independence or a comparison, `cells` may
    say where to look, and the two values that differ are shown. With densities a cell is a box,
    which has positive volume; so a claim holds almost everywhere just if it holds in each cell.
    """

    name, needs, allows = "counterexample", Trait.INSTANCE, WITH_DENSITIES | Trait.CAUSAL
    cells: tuple[Mapping[str, str] | Mapping[Slot, str] | None, ...] | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        instance = expect_type(goal.setting.instance, Instance, "there is no instance")
        joint, parts = joint_of(goal.setting, instance, budget), conjuncts(goal.claim)
        cells = (None,) * len(parts) if self.cells is None else self.cells
        require(len(cells) == len(parts), "each part needs one cell")
        differences: list[Comparison | None] = []
        for part, at in zip(parts, cells, strict=True):
            if isinstance(denied := negation(part), Independence | Comparing):
                differences.append(mismatch(joint, denied, at))
                require(differences[-1], "the claim does not fail in the counterexample")
            else:
                differences.append(None)
                require(at is None, "this part has no one cell")
                require(holds(joint, part), "the claim does not fail in the counterexample")
        return Outcome(details=tuple(differences))
