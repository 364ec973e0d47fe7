"""The reverse question: one distribution in which some statements hold and others fail."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from indep.api import Distribution
from indep.api.arguments import Claims, numbered, text_without_model
from indep.api.asking import seek_counterexample
from indep.api.follow_ups import falsehood
from indep.api.readings import verdict_on
from indep.api.verdict import Verdict
from indep.explain.refutations import tables_of
from indep.explain.sizes.members import with_members_set
from indep.explain.sizes.refutations import graph_at_size
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, Each, Independence, alternatives
from indep.kernel.core.question import Question
from indep.models.states import StateChoices
from indep.render.blocks import Block, Formulas, Heading, Row, Text, as_text
from indep.search.core.connectives import CONTRADICTORY
from indep.text.elaborate.building import any_of
from indep.text.elaborate.passes import Reading
from indep.text.printing.notation import words
from indep.text.printing.printer import printed
from indep.text.reading import Asked

if TYPE_CHECKING:
    from indep.api import BayesNet, Covariance, MarkovNet

Outcome = Literal["found", "impossible", "unknown"]
_OUTCOMES: dict[str, tuple[Outcome, str]] = {
    "refuted": ("found", "the distribution below meets every requirement"),
    "proved": ("impossible", "no distribution meets every requirement"),
    "unknown": ("unknown", "neither a distribution nor a proof that there is none was found"),
}


@dataclass(frozen=True, repr=False)
class Construction:
    """True if a distribution was found and false if there is none; an unknown one is neither.

    `verdict` is the evidence, which `verify` checks. It answers whether the statements that hold
    imply one of those that should fail, so it is refuted when the distribution is found.
    """

    verdict: Verdict

    @property
    def status(self) -> Outcome:
        return _OUTCOMES[self.verdict.status][0]

    @property
    def distribution(self) -> BayesNet | MarkovNet | Distribution | Covariance | None:
        return self.verdict.counterexample

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise ValueError("the construction is unknown, so neither true nor false; test .status")
        return self.status == "found"

    def __str__(self) -> str:
        status, meaning = _OUTCOMES[self.verdict.status]
        question = self.verdict._question
        rows = [Row(printed(premise), ("is to hold",)) for premise in question.premises]
        if question.claim != falsehood(question.setting):
            rows += [Row(printed(part), ("is to fail",)) for part in alternatives(question.claim)]
        blocks: list[Block] = [Heading(status, words(meaning)), Formulas(rows)]
        if sizes := self.verdict.sizes:
            blocks.append(Text(f"It is at {', '.join(f'{n} = {k}' for n, k in sizes.items())}."))
        blocks = with_members_set(blocks, question.setting.sizes)
        distribution = self.distribution
        has_dag = question.setting.sizes is not None and question.setting.sizes.dag is not None
        if isinstance(distribution, Distribution) and not (
            question.setting.functions or question.setting.continuous or has_dag
        ):
            return f"{as_text(blocks)}\n\n{distribution.table()}"
        notes = [Text(note) for note in self.verdict.notes if note != CONTRADICTORY]
        return as_text([*blocks, *self._evidence(), *notes])

    def _evidence(self) -> list[Block]:
        """Where nothing is to fail, there is only the distribution to show."""
        judgement, question = self.verdict._judgement, self.verdict._question
        if judgement.instance is None or question.claim != falsehood(question.setting):
            return self.verdict._argument()
        graph = graph_at_size(judgement, judgement.at_size) if judgement.at_size else []
        return with_members_set(graph + tables_of(self.verdict._finite), question.setting.sizes)

    def __repr__(self) -> str:
        return f"<Construction {self.status}>"


def construct(
    holds: Claims,
    fails: Claims = (),
    *,
    positive: bool = False,
    gaussian: bool = False,
    states: StateChoices | None = None,
    timeout: float | None = None,
) -> Construction:
    """One distribution in which all of `holds` hold and each of `fails` fails, or proof of none.

    >>> construct(["A _||_ B", "A _||_ C"], ["A _||_ B, C"]).status
    'found'
    >>> construct(["A _||_ B, C"], ["A _||_ B | C"]).status
    'impossible'
    >>> construct(["event A, B", "P(A | B) = 0.9", "P(A) = 0"]).status
    'impossible'
    """
    budget = Budget(timeout)
    wanted = numbered(holds, "holding statement"), numbered(fails, "failing statement")
    text = text_without_model(*wanted, positive, states, gaussian, budget, parts_claims=True)

    def answer(question: Question, budget: Budget, notes: tuple[str, ...]) -> Verdict:
        return seek_counterexample(question, budget, None, *notes)

    verdict = verdict_on(text, answer, budget, _question, lambda v: _OUTCOMES[v.status][0])
    return Construction(verdict)


def _is_independence(claim: Claim) -> bool:
    return (
        _is_independence(claim.claim)
        if isinstance(claim, Each)
        else isinstance(claim, Independence)
    )


def _question(reading: Reading[Asked]) -> Question:
    """Whether what is to hold implies one of the statements that are to fail."""
    premises, parts = reading.content
    if not parts and all(map(_is_independence, premises)):
        raise InputError(
            "nothing is to fail, and constants meet every independence; "
            "list in fails at least one statement such as 'A _||_ B'"
        )
    claim = any_of(parts) if parts else falsehood(reading.setting)
    return Question(claim, tuple(premises), reading.setting)
