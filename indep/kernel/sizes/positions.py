"""Reasoning about indices: a general position, induction, and cases by order.

A goal with sizes says that, at each value of its letters and for each DAG, the question that is
written out there holds. Each rule of this folder is argued at one such value and DAG.
"""

from dataclasses import dataclass, replace

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Claim, Each
from indep.kernel.core.question import Question, Trait
from indep.kernel.core.rule import Outcome, Rule, expect_type
from indep.kernel.core.sizes import AtMost, Index, Span
from indep.kernel.sizes.order import within
from indep.kernel.sizes.rewriting import substituted
from indep.kernel.sizes.wellformed import check_indices, check_letters_of
from indep.kernel.sizes.written_out import sizes_of

# These rules are sound whether or not zeros are allowed. States and functions belong only to
# variables that are in no family, and no rule here touches those. What they say of
# all states holds of densities almost everywhere, and a block of continuous variables is a vector.
AT_EACH_SIZE = Trait.ZEROS | Trait.POSITIVE | Trait.STATES | Trait.FUNCTIONS | Trait.DENSITIES


def narrowed(goal: Question, *conditions: AtMost, position: str = "") -> Question:
    """The goal at fewer values of its letters, perhaps with one more position."""
    sizes = sizes_of(goal)
    positions = (*sizes.positions, position) if position else sizes.positions
    sizes = replace(sizes, conditions=sizes.conditions + conditions, positions=positions)
    return replace(goal, setting=replace(goal.setting, sizes=sizes))


def at_general_position(goal: Question, earlier: str | None = None) -> Question:
    """With `earlier`, the claim is supposed at each earlier position, which that letter counts."""
    sizes = sizes_of(goal)
    claim = expect_type(goal.claim, Each, "the claim is not about each position")
    counter, first, _ = claim.span
    require(counter not in sizes.free, "the position's letter is in use")
    supposed: list[Claim] = []
    if earlier is not None:
        require(counter and earlier not in ("", counter, *sizes.free), "the letter is in use")
        hypothesis = substituted(claim.claim, {counter: Index(earlier)}, sizes)
        supposed.append(Each(Span(earlier, first, Index(counter, -1)), hypothesis))
    return narrowed(goal.about(claim.claim, supposed), *within(claim.span), position=counter)


@dataclass(frozen=True)
class Position(Rule):
    """A claim holds at each position of a range if it holds at a general one.

    The counter becomes a letter of the question, bounded by the range and by nothing else: no
    premise has it free. With `earlier` this is induction. If the claim failed anywhere, it would
    fail at a first position, and there the hypothesis holds. At the range's start that is empty.
    """

    name, needs, allows = "position", Trait.SIZES, AT_EACH_SIZE
    proof: Rule
    earlier: str | None = None

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        check_letters_of(goal, budget)
        return Outcome([(at_general_position(goal, self.earlier), self.proof)])


def order_cases(goal: Question, low: Index, high: Index) -> tuple[Question, Question]:
    return narrowed(goal, (low, high)), narrowed(goal, (high.plus(1), low))


@dataclass(frozen=True)
class Compare(Rule):
    """The goal holds if it does where low <= high, and where low > high."""

    name, needs, allows = "compare", Trait.SIZES, AT_EACH_SIZE
    low: Index
    high: Index
    at_most: Rule
    above: Rule

    def apply(self, goal: Question, budget: Budget) -> Outcome:
        budget.spend(100)
        check_indices((self.low, self.high), sizes_of(goal).free)
        first, second = order_cases(goal, self.low, self.high)
        return Outcome([(first, self.at_most), (second, self.above)])
