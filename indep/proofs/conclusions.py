"""From the steps of an answer to the goal, where no step is the goal as it stands."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from indep.checker.proof_state import Evidence, Line, ProofState, StepStatus
from indep.derived import judge
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.question import Question, Witness, pick
from indep.kernel.entailment import entails
from indep.kernel.judgement import Judgement
from indep.search.core.scheduler import PROVES, REFUTES, Cost, Job, Plan
from indep.search.presuppositions import also_refutes, presupposed
from indep.search.registry import SEARCHES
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


def conclude(exercise: Exercise, proof_state: ProofState, steps: Steps) -> Conclusion | None:
    """None where the steps settle the grade by themselves, or nothing more is found."""
    question, proofs = question_of(exercise), proofs_in(steps)
    if proof_state.status == "invalid" or entails(question, proofs):
        return None
    assumed = tuple(place for place, line in enumerate(proof_state.lines) if line.role == "assume")
    attempts = [(assumed, REFUTES)]
    if proof_state.status == "valid":
        alike = tuple(_places_like_goal(proof_state))
        attempts = [(alike, PROVES), (assumed + alike, PROVES), *attempts, (assumed, PROVES)]
    most = Cost.LONG if proof_state.status == "valid" else Cost.MODERATE
    for uses, wanted in attempts:
        plan = Plan(SEARCHES, wanted, most)
        answer = Job(
            _goal_from(uses, exercise, proof_state), proof_state.clock.renewed(), plan
        ).solve()
        if answer.status == "refuted":
            # A goal is not false merely because an assumption may have no value.
            settled = also_refutes(
                answer.judgement, presupposed(question), proof_state.clock.renewed()
            )
        else:
            settled = entails(question, [*proofs, answer.judgement])
        if settled:
            return Conclusion(answer.judgement, uses)
    return None


def _places_like_goal(proof_state: ProofState) -> Iterator[int]:
    for place, line in enumerate(proof_state.lines):
        with suppress(LimitError):
            if line.role != "assume" and proof_state.resembles_goal(line.claim):
                yield place


def recheck(
    saved: SavedConclusion, exercise: Exercise, proof_state: ProofState, clock: Budget
) -> Conclusion:
    goal = _goal_from(saved.uses, exercise, proof_state)
    evidence = saved.certificate, saved.counterexample
    return Conclusion(judge(goal, saved.status, *evidence, clock.renewed()), saved.uses)


def _goal_from(uses: Sequence[int], exercise: Exercise, proof_state: ProofState) -> Question:
    premises = tuple(pick(proof_state.lines, place, "line").claim for place in uses)
    return Question(exercise.task.goal, premises, exercise.script.setting)
