"""The walk over a proof, in which each step is checked against its goal.

It knows no subject. It is given the primitive rules, and the test that admits an instance.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError, SettingError
from indep.kernel.core.language import Comparing, Node, Not, operands
from indep.kernel.core.question import Question, Trait, Witness
from indep.kernel.core.rule import DerivedRule, Rule, expect_type
from indep.kernel.core.wellformed import MAX_DEPTH, check_linear

MAX_NESTED_PROOFS = 200


class Derivation(NamedTuple):
    """A checked step: its goal, what its rule computed, and the steps for the goals that it left.

    A derived rule leaves no goal. It has a checked `expansion`, and shows what that computed.
    """

    goal: Question
    rule: Any
    details: Any
    parts: tuple[Derivation, ...]
    expansion: Derivation | None = None

    def rules(self) -> set[str]:
        """The names of the rules in the proof as it was given, without its expansions."""
        return {self.rule.name}.union(*(part.rules() for part in self.parts))


@dataclass(frozen=True)
class Checker:
    """Only `primitives` are trusted to say that a goal follows from others.

    `admit` raises CertificateError unless the instance is one of those that the goal ranges over.
    """

    primitives: Collection[type[Rule]]
    admit: Callable[[Question, Witness, Budget], None]

    def derive(self, goal: Question, proof: Rule, budget: Budget) -> Derivation:
        """Raise CertificateError unless the proof establishes the goal."""
        return self._step(goal, proof, None, budget, depth=0)

    def _step(
        self, goal: Question, rule: Rule, admitted: Witness | None, budget: Budget, depth: int
    ) -> Derivation:
        if depth >= MAX_NESTED_PROOFS:
            raise LimitError(f"the limit of {MAX_NESTED_PROOFS} proofs one inside another")
        _pay_for_claim(goal.claim, budget, 0)
        if isinstance(goal.claim, Comparing):
            check_linear(goal.claim)  # restating may have multiplied one entropy by another
        traits, instance = goal.traits, goal.setting.instance
        _check_setting(rule, traits)
        if Trait.GRAPH in traits:
            budget.spend(_cost_of_edges(goal))
        if instance is not None and instance is not admitted:
            self.admit(goal, instance, budget)

        # The test is of the exact class, since a subclass of a primitive could do anything.
        if type(rule) not in self.primitives:
            derived = expect_type(rule, DerivedRule, f"the rule {rule.name} is not the kernel's")  # type: ignore[type-abstract]
            expansion = self._step(goal, derived.expand(goal, budget), instance, budget, depth + 1)
            return Derivation(goal, rule, expansion.details, (), expansion)

        subgoals, details = rule.apply(goal, budget)
        parts = [
            self._step(subgoal, proof, instance, budget, depth + 1) for subgoal, proof in subgoals
        ]
        return Derivation(goal, rule, details, tuple(parts))


def _check_setting(rule: Rule, traits: Trait) -> None:
    permitted = rule.needs | rule.allows
    if rule.needs not in traits or traits not in permitted:
        lacking, barred = rule.needs & ~traits, traits & ~permitted
        cause = f"needs {lacking.name}" if lacking else f"does not allow {barred.name}"
        raise SettingError(f"the rule {rule.name} is not sound in this setting: it {cause.lower()}")


def _pay_for_claim(node: Node, budget: Budget, depth: int) -> None:
    """Each rule walks its claim, and restating one can make it ever larger and deeper."""
    budget.spend(1 if depth == 0 else 40)
    if depth > MAX_DEPTH:
        raise LimitError(f"the limit of {MAX_DEPTH} on the depth of a restated claim")
    for operand in operands(node):
        _pay_for_claim(operand, budget, depth + 1)


def _cost_of_edges(goal: Question) -> int:
    """A rule about a graph lists its edges, and a wide undirected factor has very many."""
    claim = goal.claim.denied if isinstance(goal.claim, Not) else goal.claim
    graphs = (goal.model, getattr(claim, "graph", None))
    undirected = [graph for graph in graphs if graph and not graph.directed]
    return sum(5 * len(factor.scope) ** 2 for graph in undirected for factor in graph.factors)
