"""The report on one submission."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from indep.api.verdict import Verdict
from indep.checker.proof_state import ProofState, Steps
from indep.kernel.entailment import entails
from indep.kernel.judgement import Judgement
from indep.proofs.conclusions import Assignment, Conclusion, proofs_in, question_of
from indep.proofs.report import ProofReport, Step
from indep.render.blocks import Block, Text, as_text
from indep.saved.records import SavedGrade
from indep.text.names import printable
from indep.text.printing.printer import write_claim
from indep.text.proof_files.scripts import Script


class Grade(ProofReport):
    """A proof report that also says whether the submission is `accepted`, and if not, `why`."""

    def __init__(
        self,
        file: str,
        text: str,
        exercise: Assignment,
        checked: tuple[Script, ProofState, Steps] | None = None,
        reasons: Mapping[int, str] | None = None,
        *,
        problem: str = "",
        status: str = "invalid",
        answer: Verdict | None = None,
        conclusion: Conclusion | None = None,
    ) -> None:
        """With no steps `checked`, it has the `status` of its `problem`, or of its `answer`."""
        header = replace(exercise.script, notes=())
        no_steps = header, ProofState(header.entries, header.setting), ()
        script, proof_state, steps = checked or no_steps
        super().__init__(file, text, script, proof_state, steps, proof_state.clock, reasons)
        self._exercise, self._problem, self._answer = exercise, problem, answer
        self._status, self._reached = proof_state.status if checked else status, proof_state.reached
        self._conclusion, question = conclusion, question_of(exercise)
        last = [conclusion.judgement] if conclusion else []
        self._goal_is_false = any((j.question, j.status) == (question, "refuted") for j in last)
        # The checker judges the form of the steps. Only the kernel says that they give the goal.
        self._goal_is_open = bool(
            checked and self._status == "valid" and not entails(question, proofs_in(steps) + last)
        )
        if self._goal_is_false:
            self._status = "invalid"
        elif self._goal_is_open:
            self._status = "unknown"

    @property
    def accepted(self) -> bool:
        """Whether every step is justified and the goal is reached, or rightly refuted."""
        return self.status == "valid"

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._in_reading_order()

    @property
    def why(self) -> str:
        """The first thing that is wrong, in one line."""
        if self._problem:
            return self._problem.partition("\n")[0]
        goal = write_claim(self._exercise.task.goal)
        if not self._reached:
            return f"The goal is not reached: no step says {goal}. End with it, on its own line."
        if self._goal_is_false:
            return (
                f"The goal {goal} is false in some distribution that the exercise allows, so no "
                "steps give it. Hand in the line `counterexample` and then a table."
            )
        if self._goal_is_open:
            return (
                f"Each step is proved, but they were not shown to give the goal {goal}. "
                "End with it as it stands, and name only the exercise's states."
            )
        bad = [step for step in self.steps if step.status != "proved"]
        if bad:
            first = min(bad, key=lambda step: step.status == "unknown")
            return f"line {first.line}: {first.reason or first.status}"
        return "The test of the goal was stopped by a limit." if self.status == "unknown" else ""

    @property
    def _word(self) -> str:
        return {"valid": "accepted", "invalid": "not accepted"}.get(self.status, "unknown")

    def _summary(self) -> str:
        return f"{self._file or 'submission'}: {self._word}"

    def __repr__(self) -> str:
        return f"<Grade {self._summary()}>"

    def _remarks(self) -> list[Block]:
        if self._problem or not self._reached or self._goal_is_false or self._goal_is_open:
            return [Text(f"{self._file}: {self.why}" if self._file else self.why)]
        return [] if self._answer is None else self._answer._argument()

    def _as_text(self, with_proved: bool) -> str:
        *lines, last = super()._as_text(with_proved).split("\n")
        pointer = map(printable, self._problem.split("\n")[1:])
        return "\n".join([*lines, *filter(None, [as_text(self._remarks())]), *pointer, last])

    def _blocks(self) -> list[Block]:
        if self._steps:
            return [*super()._blocks(), *self._remarks()]
        return [*map(Text, (self._summary(), *self._opening)), *self._remarks()]

    def _judgements(self) -> Iterator[Judgement]:
        yield from super()._judgements()
        if self._conclusion:
            yield self._conclusion.judgement

    def _saved(self) -> SavedGrade:
        return SavedGrade(
            **vars(super()._saved()),
            accepted=self.accepted,
            why=self.why,
            exercise=self._exercise.text,
            task=self._exercise.task,
            conclusion=self._conclusion.saved() if self._conclusion else None,
            counterexample=None if self._answer is None else self._answer._judgement.witness,
        )


class EarlierGrade(Grade):
    """A grade that another release saved, and that is not graded again: its mark is as saved."""

    def __init__(
        self,
        saved: SavedGrade,
        checked: tuple[Script, ProofState, Steps],
        answer: Verdict | None = None,
    ) -> None:
        script, proof_state, steps = checked
        file, clock = printable(saved.file), proof_state.clock
        ProofReport.__init__(self, file, saved.text, script, proof_state, steps, clock)
        self._record, self._status, self._answer = saved, saved.status, answer
        self._problem, self._conclusion = "", None

    @property
    def why(self) -> str:
        return printable(self._record.why)

    def _remarks(self) -> list[Block]:
        if self._answer is not None:
            return self._answer._argument()
        return [Text(f"As saved: {self.why}")] if self.why else []

    def _blocks(self) -> list[Block]:
        notes = () if self._steps else self.notes  # with steps, they stand among the header lines
        return [*super()._blocks(), *map(Text, notes)]

    def _saved(self) -> SavedGrade:
        return self._record
