"""The kernel's entry. Nothing is proved or refuted unless a `Judgement` can be made of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

from indep.kernel.core import schema
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Checker, Derivation
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import require
from indep.kernel.core.language import GraphClaim, Identifiable, negation
from indep.kernel.core.model import Instance
from indep.kernel.core.question import Question, Witness
from indep.kernel.core.rule import Rule, expect_type
from indep.kernel.gaussian.instances import admit as admit_matrix
from indep.kernel.rules import RULES
from indep.kernel.sizes.written_out import AtSize, written_out
from indep.kernel.tables.instances import admit as admit_tables
from indep.kernel.wellformed import check_question

Status = Literal["proved", "refuted", "unknown"]


def _admit(goal: Question, instance: Witness, budget: Budget) -> None:
    if isinstance(instance, Gaussian):
        admit_matrix(goal, instance, budget)
    else:
        require(not goal.gaussian, "a table is no counterexample among Gaussians")
        admit_tables(goal, instance, budget)


_CHECKER = Checker(frozenset(RULES), _admit)


@dataclass(frozen=True, eq=False, init=False)
class Judgement:
    """A question with its status, which exists only if the proof establishes it.

    To refute is to prove the claim's negation in one instance of the setting that meets the
    premises. Two graphs can differ, and an edge be needless, with no instance. A claim about every
    size is refuted by refuting the question that is written out at one.

    The proof's fields must have their declared types. `schema.read` ensures that of plain data.
    """

    question: Question
    status: Status
    witness: Witness | None
    derivation: Derivation | None
    effort: int
    at_size: Judgement | None  # of a claim about every size, the refutation at one

    def __init__(
        self,
        question: Question,
        status: Status,
        proof: Rule | None = None,
        instance: Witness | None = None,
        budget: Budget | None = None,
    ) -> None:
        budget = budget or Budget()
        effort_before = budget.effort
        check_question(question, budget)
        require(instance is None or status == "refuted", "only a refutation has a counterexample")
        at_size, derivation = None, None
        if status == "refuted" and question.setting.sizes is not None:
            size = expect_type(proof, AtSize, "a refutation must say at which size")
            finite = written_out(question, size.values, size.parents, budget)
            at_size = Judgement(finite, status, size.proof, instance, budget)
            checked = expect_type(at_size.derivation, Derivation, "the size has no refutation")
            derivation = Derivation(question, size, None, (checked,))
        elif status in ("proved", "refuted"):
            goal = question if status == "proved" else _denial(question, instance)
            rule = expect_type(proof, Rule, "the proof is no rule")  # type: ignore[type-abstract]
            derivation = _CHECKER.derive(goal, rule, budget)
        else:
            require(status == "unknown" and proof is None, "the status has no certificate")
        vars(self).update(question=question, status=status, witness=instance, derivation=derivation)
        vars(self).update(effort=budget.effort - effort_before, at_size=at_size)

    @property
    def instance(self) -> Instance | None:
        """The counterexample, if it is discrete."""
        return self.witness if isinstance(self.witness, Instance) else None

    @property
    def rule(self) -> Rule | None:
        """The proof that was checked: of the claim, or for a refutation of its negation."""
        return self.derivation.rule if self.derivation else None

    @property
    def certificate(self) -> Any:
        """That proof as plain data."""
        return schema.write(self.rule)

    def __reduce__(self) -> tuple[Any, ...]:
        """What is unpickled or copied is checked again."""
        return Judgement, (self.question, self.status, self.rule, self.witness)


def _denial(question: Question, instance: Witness | None) -> Question:
    """What must be proved in order to refute."""
    about_a_graph = isinstance(question.claim, GraphClaim | Identifiable)
    require(instance is not None or about_a_graph, "a refutation needs a counterexample")
    narrowed = replace(question.setting, instance=instance)
    return Question(negation(question.claim), question.premises, narrowed)
