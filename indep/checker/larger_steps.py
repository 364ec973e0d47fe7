"""The uses of a step that is more than one instance of one law."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from indep.checker import compound
from indep.checker.goals import leaps_to
from indep.checker.reasons import FACT, is_rearranging, restates
from indep.checker.several import Several, Uses
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Claim, Equation, conjuncts
from indep.kernel.core.question import Question, Setting

_WORK = 20_000_000
_MOST_FACTS = 12


@dataclass
class LargerStep:
    """What one line may draw on. `rule` is the reason that it names, and `rules` are allowed.

    `plain_use` finds the one instance of a law or of a fact that a claim is.
    """

    rule: str | None
    rules: Collection[str]
    facts: Mapping[str, Claim]
    granted: Mapping[str, Claim]
    goal: Claim | None
    setting: Setting
    clock: Budget
    plain_use: Callable[[Claim], Uses | None]

    def __post_init__(self) -> None:
        self.budget = self.clock.renewed(_WORK)

    def one_use(self, claim: Claim) -> Uses | None:
        """One of the things that a teacher counts as one use."""
        if use := self._summing_or_numbers(claim):
            return use
        for use in self._on_both_sides(claim):
            # With no word of what was done to the assumption, it is only the goal stated again.
            if self.rule or use.labels[0] not in self.granted or not self._leaps(claim):
                return use
        return None

    def several_uses(self, claim: Claim, most: int) -> Uses | None:
        """None where only the exercise's own facts would take it to the goal."""
        if self.is_a_leap(claim):
            return None
        search = Several(self.facts, self.rules, self.setting, self.budget, self._last_use)
        ways = search.ways_to(claim, most)
        if self._leaps(claim):
            ways = (way for way in ways if not self._worked_out.isdisjoint(way.labels))
        return next(ways, None)

    def is_a_leap(self, claim: Claim) -> bool:
        return self._leaps(claim) and not self._worked_out

    @cached_property
    def _worked_out(self) -> set[str]:
        return {label for label, fact in self.facts.items() if not self._is_given(fact)}

    def bayes_in_full(self, claim: Claim) -> Uses | None:
        fits = "marginalize" in self.rules and self._may_be("bayes") and not self._leaps(claim)
        step = Question(claim, (), self.setting)
        return Uses(("bayes",)) if fits and compound.is_bayes_in_full(step, self.budget) else None

    def _may_be(self, rule: str) -> bool:
        return rule in self.rules and self.rule in (None, rule)

    def _last_use(self, claim: Claim) -> Uses | None:
        return self.plain_use(claim) or self._summing_or_numbers(claim)

    def _summing_or_numbers(self, claim: Claim) -> Uses | None:
        step = Question(claim, (), self.setting)
        if self._may_be("marginalize") and compound.is_summing(step, self.budget):
            return Uses(("marginalize",))
        if self.rule is None or self._may_be("algebra") or self._may_be("marginalize"):
            labels = compound.numbers_used(claim, self.facts, self.setting, self.budget)
            if labels is not None and not (labels and self.rule and self._leaps(claim)):
                return Uses((FACT if labels else "algebra",), labels)
        return None

    def _on_both_sides(self, claim: Claim) -> Iterator[Uses]:
        dividing = next(filter(self._may_be, ("definition", "product_rule", "algebra")), None)
        may_divide = dividing and not {"definition", "product_rule"}.isdisjoint(self.rules)
        equations = [(n, fact) for n, fact in self.facts.items() if isinstance(fact, Equation)]
        for label, fact in reversed(equations[-_MOST_FACTS:]):
            if self._may_be("marginalize") and compound.sums_both_sides(claim, fact, self.budget):
                yield Uses(("marginalize",), (label,))
            if may_divide and compound.scales_both_sides(claim, fact, self.setting, self.budget):
                yield Uses((dividing or FACT,), (label,))

    def _leaps(self, claim: Claim) -> bool:
        return self.goal is not None and leaps_to(
            self.goal, claim, self.granted.values(), self.setting, self.budget
        )

    def _is_given(self, fact: Claim) -> bool:
        """Whether it only repeats assumptions, or says nothing."""
        granted = [part for assumption in self.granted.values() for part in conjuncts(assumption)]
        return all(
            is_rearranging(Question(part, (), self.setting), self.budget)
            or any(restates(part, other, self.budget) for other in granted)
            for part in conjuncts(fact)
        )
