"""Verdicts and reports as JSON, format 2. Claims are trees, so checking trusts no parser."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from indep.checker.proof_state import Evidence, Line, ProofState, StepStatus, Task
from indep.derived import judge
from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import require
from indep.kernel.core.language import Claim, Names, intervenes
from indep.kernel.core.model import OPTIONAL, Instance, Model, States
from indep.kernel.core.question import Family, Question, Setting, Witness, family_of
from indep.kernel.judgement import Judgement, Status
from indep.kernel.wellformed import check_question

FORMAT = 2

# The version of the reader and the printer. Raise it in a release that changes what some text
# means or how some tree prints: a file's text must give its trees only if its version is this one.
READING = 3
# The first two versions were saved as words. "released" is that of format 1.
Reading = int | Literal["current", "released"]


@dataclass(frozen=True)
class Trees:
    claim: Claim
    premises: tuple[Claim, ...]
    states: States
    functions: Mapping[str, Names]


@dataclass(frozen=True)
class SavedVerdict:
    """`claim`, `premises` and `scope` are for people to read, and `notes` are not checked."""

    format: int
    status: Status
    claim: str
    premises: tuple[str, ...]
    positive: bool
    gaussian: bool | None = field(default=None, metadata=OPTIONAL, kw_only=True)
    scope: str | None = field(default=None, metadata=OPTIONAL, kw_only=True)
    model: Model | Gaussian | None
    question: Trees
    certificate: Any
    counterexample: Witness | None
    notes: tuple[str, ...]
    # For a step with no `do` of its own, from a proof file that has one.
    observed_positive: bool | None = field(default=None, metadata=OPTIONAL)
    # Of `identify`. They repeat what the certificate gives, and `verify` compares them with it.
    formula: str | None = field(default=None, metadata=OPTIONAL)
    witnesses: tuple[Instance, ...] | None = field(default=None, metadata=OPTIONAL)
    reading: int | None = field(default=None, metadata=OPTIONAL)

    def judge(self, budget: Budget) -> Judgement:
        require(self.format == FORMAT, f"the format is not {FORMAT}")
        trees, family = self.question, _family(self)
        causal = self.observed_positive or intervenes(trees.claim, *trees.premises)
        model, matrix = (None, own) if isinstance(own := self.model, Gaussian) else (own, None)
        setting = Setting(
            family, model, trees.states, trees.functions, causal=causal, matrix=matrix
        )
        question = Question(trees.claim, trees.premises, setting)
        return judge(question, self.status, self.certificate, self.counterexample, budget)


@dataclass(frozen=True)
class SavedGap:
    certificate: Any
    counterexample: Witness | None


@dataclass(frozen=True)
class SavedStep:
    line: int
    label: str
    role: str
    claim: str
    status: StepStatus
    reason: str
    uses: tuple[str, ...]
    certificate: Any
    counterexample: Witness | None
    gap: SavedGap | None


@dataclass(frozen=True)
class SavedReport:
    """`lines` is the proof as trees, and `steps` has the evidence for them, in the text's order."""

    format: int
    status: str
    file: str
    text: str
    reading: Reading
    positive: bool
    gaussian: bool | None = field(default=None, metadata=OPTIONAL, kw_only=True)
    scope: str | None = field(default=None, metadata=OPTIONAL, kw_only=True)
    model: Model | None
    states: States
    functions: Mapping[str, Names]
    lines: tuple[Line, ...]
    steps: tuple[SavedStep, ...]
    unused: tuple[str, ...]

    def judge(
        self, clock: Budget, task: Task | None = None
    ) -> tuple[ProofState, list[tuple[Line, StepStatus, Evidence]]]:
        require(self.format == FORMAT, f"the format is not {FORMAT}")
        setting = Setting(_family(self), self.model, self.states, self.functions)
        claims = [*(line.claim for line in self.lines), *([task.goal] if task else ())]
        setting = replace(setting, causal=intervenes(*claims))
        proof_state = ProofState(self.lines, setting, task, clock)
        asked = sorted((line for line in self.lines if line.role != "assume"), key=place_in_text)
        require(asked and len(asked) == len(self.steps), "the steps are not those of the proof")
        saved = dict(zip(map(id, asked), self.steps, strict=True))
        for line in self.lines:
            check_question(Question(line.claim, (), proof_state.setting), clock)

        def judged(question: Question, status: Status, own: SavedStep | SavedGap) -> Judgement:
            return judge(question, status, own.certificate, own.counterexample, clock.renewed())

        def evidence(line: Line) -> Evidence:
            step = saved[id(line)]
            if step.status == "proved":
                return Evidence(
                    judged(proof_state.question(line, step.uses), "proved", step), step.uses
                )
            if step.status == "refuted":
                return Evidence(
                    refutation=judged(proof_state.header_question(line), "refuted", step)
                )
            gap = None
            if step.gap:
                gap = judged(
                    proof_state.question(line, proof_state.cited_facts(line)), "refuted", step.gap
                )
            return Evidence(
                gap=gap, open=step.status == "unknown" and not proof_state.is_read_off(line)
            )

        steps = proof_state.walk(evidence)
        same = all(saved[id(line)].status == status for line, status, _ in steps)
        require(same, "a step has another status")
        if task is None:  # the status of a grade also turns on whether the steps give the goal
            require(self.status == proof_state.status, "the steps give the proof another status")
        return proof_state, steps


def _family(saved: SavedVerdict | SavedReport) -> Family:
    require(not (saved.positive and saved.gaussian), "there are two families of distributions")
    return family_of(saved.positive, saved.gaussian)


def place_in_text(line: Line) -> tuple[int, bool]:
    return line.line, line.role != "ends"
