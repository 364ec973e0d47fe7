"""From the steps of an answer to the goal, where no step is the goal as it stands."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from indep.derived import judge
from indep.kernel.budget import Budget
from indep.kernel.entailment import entails
from indep.kernel.errors import LimitError
from indep.kernel.judgement import Judgement
from indep.kernel.ledger import Evidence, Ledger, Line, StepStatus
from indep.kernel.question import Question, Witness, pick
from indep.search.presuppositions import also_refutes, presupposed
from indep.search.registry import SEARCHES
from indep.search.scheduler import PROVES, REFUTES, Cost, Job, Plan
from indep.text.exercises import Exercise

Steps = Sequence[tuple[Line, StepStatus, Evidence]]


@dataclass(frozen=True)
class SavedConclusion:
    status: Literal["proved", "refuted"]
    uses: tuple[int, ...]
    certificate: Any
    counterexample: Witness | None


class Conclusion(NamedTuple):
    """The goal, proved from some lines, or refuted under all the assumptions."""

    judgement: Judgement
    uses: tuple[int, ...]  # places in the ledger's lines, from 0

    def saved(self) -> SavedConclusion:
        judgement = self.judgement
        status: Any = judgement.status
        return SavedConclusion(status, self.uses, judgement.certificate, judgement.witness)


def question_of(exercise: Exercise) -> Question:
    assumptions = tuple(entry.claim for entry in exercise.script.entries)
    return Question(exercise.task.goal, assumptions, exercise.script.setting)


def proofs_in(steps: Steps) -> list[Judgement]:
    return [evidence.proof for _, _, evidence in steps if evidence.proof]


def conclude(exercise: Exercise, ledger: Ledger, steps: Steps) -> Conclusion | None:
    """None where the steps settle the grade by themselves, or nothing more is found."""
    question, proofs = question_of(exercise), proofs_in(steps)
    if ledger.status == "invalid" or entails(question, proofs):
        return None
    assumed = tuple(place for place, line in enumerate(ledger.lines) if line.role == "assume")
    attempts = [(assumed, REFUTES)]
    if ledger.status == "valid":
        alike = tuple(_places_like_goal(ledger))
        attempts = [(alike, PROVES), (assumed + alike, PROVES), *attempts, (assumed, PROVES)]
    most = Cost.LONG if ledger.status == "valid" else Cost.MODERATE
    for uses, wanted in attempts:
        plan = Plan(SEARCHES, wanted, most)
        answer = Job(_goal_from(uses, exercise, ledger), ledger.clock.renewed(), plan).solve()
        if answer.status == "refuted":
            # A goal is not false merely because an assumption may have no value.
            settled = also_refutes(answer.judgement, presupposed(question), ledger.clock.renewed())
        else:
            settled = entails(question, [*proofs, answer.judgement])
        if settled:
            return Conclusion(answer.judgement, uses)
    return None


def _places_like_goal(ledger: Ledger) -> Iterator[int]:
    for place, line in enumerate(ledger.lines):
        with suppress(LimitError):
            if line.role != "assume" and ledger.resembles_goal(line.claim):
                yield place


def recheck(
    saved: SavedConclusion, exercise: Exercise, ledger: Ledger, clock: Budget
) -> Conclusion:
    goal = _goal_from(saved.uses, exercise, ledger)
    evidence = saved.certificate, saved.counterexample
    return Conclusion(judge(goal, saved.status, *evidence, clock.renewed()), saved.uses)


def _goal_from(uses: Sequence[int], exercise: Exercise, ledger: Ledger) -> Question:
    premises = tuple(pick(ledger.lines, place, "line").claim for place in uses)
    return Question(exercise.task.goal, premises, exercise.script.setting)
