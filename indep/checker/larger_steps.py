"""The uses of a step that is more than one instance of one law."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from indep.checker import compound
from indep.checker.circular import Answer, answer_of
from indep.checker.given_numbers import on_each_side
from indep.checker.goals import (
    ends_in_answer,
    is_calculated,
    is_goal_in_disguise,
    leaps_to,
    shows_factorization,
    value_in,
)
from indep.checker.moves import with_sums_done
from indep.checker.powers import powers_of
from indep.checker.reasons import FACT, REASONS, is_its_equation, is_rearranging, restates
from indep.checker.several import Several, Uses
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Claim, Equation, Independence, conjuncts, nodes_in
from indep.kernel.core.question import Question, Setting
from indep.kernel.independence.axioms import AXIOMS

_WORK = 20_000_000
_MOST_FACTS = 12
# Books give these names to one another's formulas.
_ALSO_CALLED = {
    "definition": ("product_rule", "bayes"),
    "product_rule": ("definition", "bayes", "factorization"),
    "bayes": ("definition", "product_rule"),
}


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

    def several_uses(
        self, claim: Claim, most: int, named: str | None = None, cited: Collection[str] = ()
    ) -> Uses | None:
        """A way that has the `named` reason and the `cited` facts, and is no longer than need be.

        None where only the exercise's own facts would take it to the goal.
        """
        if self.is_a_leap(claim):
            return None
        ways, fewest = self._ways_to(claim, most), None
        if self._leaps(claim) or self._is_disguised(claim):
            working = self._working_for(claim)
            ways = (way for way in ways if not working.isdisjoint(way.labels))
        if self._ends_in_answer(claim):
            ways = filter(self._shows_a_calculation, ways)
        for way in ways:
            fewest = len(way.rules) if fewest is None else fewest
            if len(way.rules) > fewest:
                return None
            if _has_reason(way, named) and set(cited) <= set(way.labels):
                return way
        return None if fewest is not None else self._above_and_below(claim, most, named, cited)

    def _shows_a_calculation(self, way: Uses) -> bool:
        """The answer is in the exercise, so to quote a law and then the answer shows nothing."""
        used = (self.facts[label] for label in self._worked_out.intersection(way.labels))
        has_number = any(isinstance(node, Fraction) for fact in used for node in nodes_in(fact))
        return has_number or set(way.rules) <= {FACT, "algebra"}

    def _ways_to(self, claim: Claim, most: int) -> Iterator[Uses]:
        latest = list(self.facts.items())[-_MOST_FACTS:]
        if "marginalize" in self.rules:
            for label, fact in latest:
                is_shown = compound.shows_independence(fact, claim, self.budget)
                if is_shown and not self._is_factorization(fact):
                    yield Uses(("marginalize", "definition"), (label,))
        step = Question(claim, (), self.setting)
        if "marginalize" in self.rules and compound.is_total_probability(step, self.budget):
            yield Uses(("marginalize", "product_rule"))
        if "definition" in self.rules and compound.defines_each(step, self.budget):
            yield Uses(("definition", "definition"))
        for label, fact in latest:
            if "marginalize" in self.rules and compound.normalises(claim, fact, self.budget):
                yield Uses(("marginalize", "algebra"), (label,))
            if compound.solves(claim, fact, self.setting, self.budget):
                yield Uses((FACT, "algebra"), (label, *self.granted))
        search = Several(self.facts, self.rules, self.setting, self.budget, self._last_use)
        yield from search.ways_to(claim, most)
        if most < 3:
            return
        by_tables = ("definition", "marginalize", "factorization")
        if set(by_tables) <= set(self.rules) and compound.sums_tables(step, self.budget):
            yield Uses(by_tables)
        if self._may_divide and (
            labels := compound.ratio_of_facts(step, dict(latest), self.budget)
        ):
            yield Uses(("definition", FACT, FACT), labels)
        for label, fact in reversed(latest[-2:]):
            for links in compound.side_by_side(claim, fact):
                first, second = (self._last_use(link) for link in links)
                if first and second:
                    yield Uses((FACT,), (label,)).then(first).then(second)
        for labels in compound.equations_put_in(step, dict(latest), self.budget):
            # The student's own equations are one use together, and each of the exercise's is one.
            count = 1 + len(set(labels) - self._worked_out)
            if count <= min(most, len(labels)):
                yield Uses((FACT,) * count, labels)

    def _is_factorization(self, fact: Claim) -> bool:
        return REASONS["factorization"].fits(Question(fact, (), self.setting), self.budget)

    def _above_and_below(
        self, claim: Claim, most: int, named: str | None, cited: Collection[str]
    ) -> Uses | None:
        """A numerator and a denominator are worked on side by side, as two lines would be."""
        if most < 3 or self._leaps(claim) or self._is_disguised(claim) or not self._may_divide:
            return None
        uses = Uses()
        for part in compound.above_and_below(claim):
            way = self._last_use(part) or self.several_uses(part, most)
            if way is None:
                return None
            uses = uses.then(way)
        fits = uses.rules and _has_reason(uses.then(Uses(("definition",))), named)
        return uses if fits and set(cited) <= set(uses.labels) else None

    @property
    def _may_divide(self) -> bool:
        return not {"definition", "product_rule"}.isdisjoint(self.rules)

    @cached_property
    def _answer(self) -> Answer | None:
        if self.goal is None:
            return None
        return answer_of(self.goal, self.granted, self.setting, self.budget)

    def is_a_leap(self, claim: Claim) -> bool:
        if self._answer and self._answer.is_put_in(claim, self.facts):
            return True
        return (self._leaps(claim) or self._is_disguised(claim)) and not self._working_for(claim)

    def _is_disguised(self, claim: Claim) -> bool:
        """Where the graph may be read, a step need not show the tables."""
        if self.goal is None or "d_separation" in self.rules:
            return False
        return is_goal_in_disguise(self.goal, claim, self.granted.values(), self.setting)

    def _working_for(self, claim: Claim) -> set[str]:
        """To spell out what is given, and then name the goal, is no working either."""
        working = self._worked_out
        if self._is_disguised(claim):  # a law alone leaves the whole use of the model unshown
            working = {label for label in working if not self._is_bare_law(self.facts[label])}
        if not isinstance(claim, Independence):
            return working
        return {label for label in working if not self._spells_out(self.facts[label])}

    def _is_bare_law(self, fact: Claim) -> bool:
        has_tables = self.goal is not None and shows_factorization(self.goal, fact, self.setting)
        return powers_of(on_each_side(fact, with_sums_done)) == {} and not has_tables

    def _spells_out(self, fact: Claim) -> bool:
        granted = (part for assumption in self.granted.values() for part in conjuncts(assumption))
        is_defining = any(is_its_equation(part, fact, self.budget) for part in granted)
        return is_defining or self._is_factorization(fact)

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
        may_divide = dividing and self._may_divide
        equations = [(n, fact) for n, fact in self.facts.items() if isinstance(fact, Equation)]
        for label, fact in reversed(equations[-_MOST_FACTS:]):
            if self._may_be("marginalize") and compound.sums_both_sides(claim, fact, self.budget):
                yield Uses(("marginalize",), (label,))
            if may_divide and compound.scales_both_sides(claim, fact, self.setting, self.budget):
                yield Uses((dividing or FACT,), (label,))

    def _leaps(self, claim: Claim) -> bool:
        if self.goal is None or self._is_calculated(claim):
            return False
        return leaps_to(self.goal, claim, self.granted.values(), self.setting, self.budget)

    def _ends_in_answer(self, claim: Claim) -> bool:
        if self.goal is None or self._is_calculated(claim):
            return False
        is_padded = self._answer is not None and self._answer.is_given_by(claim)
        return is_padded or ends_in_answer(self.goal, claim, self.granted.values())

    def _is_calculated(self, claim: Claim) -> bool:
        return is_calculated(claim, self.facts.values(), self.granted.values())

    def _is_given(self, fact: Claim) -> bool:
        """Whether it only repeats assumptions, or takes the complement of one, or says nothing."""
        granted = [part for assumption in self.granted.values() for part in conjuncts(assumption)]
        return all(
            is_rearranging(Question(part, (), self.setting), self.budget)
            or any(restates(part, other, self.budget) for other in granted)
            or self._is_complement(part)
            for part in conjuncts(fact)
        )

    def _is_complement(self, fact: Claim) -> bool:
        numbers = compound.numbers_used(fact, self.granted, self.setting, self.budget)
        return value_in(fact) is not None and numbers is not None


def _has_reason(way: Uses, named: str | None) -> bool:
    if named in (None, FACT):
        return True
    if named == "algebra":  # as "simplifying" is, but it is no name for an appeal to the model
        return not any(REASONS[rule].of_model or rule in AXIOMS for rule in way.rules)
    return not {named, *_ALSO_CALLED.get(named or "", ())}.isdisjoint(way.rules)
