"""From the steps of an answer to the goal, where no step is the goal as it stands."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from indep.checker.proof_state import ProofState, Steps, Task
from indep.derived import judge
from indep.kernel.core.budget import Budget
from indep.kernel.core.question import Question, pick
from indep.kernel.judgement import Judgement
from indep.saved.records import SavedConclusion
from indep.text.proof_files.scripts import Script


class Assignment(Protocol):
    """What grading needs of an exercise, whether it was read from its text or from saved trees."""

    @property
    def text(self) -> str: ...

    @property
    def script(self) -> Script:
        """Its header lines."""

    @property
    def task(self) -> Task: ...


class Conclusion(NamedTuple):
    """The goal, proved from some lines, or refuted under all the assumptions."""

    judgement: Judgement
    uses: tuple[int, ...]  # places in the proof's lines, from 0

    def saved(self) -> SavedConclusion:
        judgement = self.judgement
        status: Any = judgement.status
        return SavedConclusion(status, self.uses, judgement.certificate, judgement.witness)


def question_of(exercise: Assignment) -> Question:
    assumptions = tuple(entry.claim for entry in exercise.script.entries)
    return Question(exercise.task.goal, assumptions, exercise.script.setting)


def proofs_in(steps: Steps) -> list[Judgement]:
    return [evidence.proof for _, _, evidence in steps if evidence.proof]


def recheck(
    saved: SavedConclusion, exercise: Assignment, proof_state: ProofState, clock: Budget
) -> Conclusion:
    goal = goal_from(saved.uses, exercise, proof_state)
    evidence = saved.certificate, saved.counterexample
    return Conclusion(judge(goal, saved.status, *evidence, clock.renewed()), saved.uses)


def goal_from(uses: Sequence[int], exercise: Assignment, proof_state: ProofState) -> Question:
    premises = tuple(pick(proof_state.lines, place, "line").claim for place in uses)
    return Question(exercise.task.goal, premises, exercise.script.setting)
