"""Verdicts, reports and grades as JSON, format 2. Claims are trees, so no parser is trusted."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from indep.checker.proof_state import Evidence, Line, ProofState, Steps, StepStatus, Task
from indep.derived import judge
from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import CertificateError, require
from indep.kernel.core.kinship import check_sets_have_a_model
from indep.kernel.core.language import Claim, Names, intervenes
from indep.kernel.core.model import OPTIONAL, Instance, Model, States
from indep.kernel.core.question import Family, Question, Setting, Witness, family_of
from indep.kernel.core.sizes import Sizes
from indep.kernel.judgement import Judgement, Status
from indep.kernel.wellformed import check_question

FORMAT = 2

# The version of the reader and the printer. Raise it in a release that changes what some text
# means, how some tree prints, or which steps an exercise accepts. Only in a file of this version
# must the text give the trees, and a rejected submission be rejected again.
READING = 3
# The first two versions were saved as words. "released" is that of format 1.
Reading = int | Literal["current", "released"]


@dataclass(frozen=True)
class Trees:
    """The question of a verdict, apart from its model."""

    claim: Claim
    premises: tuple[Claim, ...]
    states: States
    functions: Mapping[str, Names]
    sizes: Sizes | None = field(default=None, metadata=OPTIONAL)
    continuous: frozenset[str] | None = field(default=None, metadata=OPTIONAL)
    nats: bool | None = field(default=None, metadata=OPTIONAL)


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
        matrix = self.model if isinstance(self.model, Gaussian) else None
        model = self.model if isinstance(self.model, Model) else None
        setting = Setting(
            family,
            model,
            trees.states,
            trees.functions,
            causal=causal,
            matrix=matrix,
            sizes=trees.sizes,
            continuous=trees.continuous or frozenset(),
            nats=bool(trees.nats),
        )
        check_sets_have_a_model((trees.claim, *trees.premises), model)
        question = Question(trees.claim, trees.premises, setting)
        return judge(question, self.status, self.certificate, self.counterexample, budget)


@dataclass(frozen=True)
class SavedGap:
    """A counterexample to a step that meets all that the step cites."""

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
    sizes: Sizes | None = field(default=None, metadata=OPTIONAL, kw_only=True)
    continuous: frozenset[str] | None = field(default=None, metadata=OPTIONAL, kw_only=True)
    nats: bool | None = field(default=None, metadata=OPTIONAL, kw_only=True)
    model: Model | None
    states: States
    functions: Mapping[str, Names]
    lines: tuple[Line, ...]
    steps: tuple[SavedStep, ...]
    unused: tuple[str, ...]

    def check_format(self) -> None:
        require(self.format == FORMAT, f"the format is not {FORMAT}")

    @property
    def assumptions(self) -> list[Line]:
        return [line for line in self.lines if line.role == "assume"]

    def setting(self, task: Task | None) -> Setting:
        claims = [line.claim for line in self.lines]
        causal = intervenes(*claims, task.goal) if task else intervenes(*claims)
        return Setting(
            _family(self),
            self.model,
            self.states,
            self.functions,
            causal=causal,
            sizes=self.sizes,
            continuous=self.continuous or frozenset(),
            nats=bool(self.nats),
        )

    def judge(self, clock: Budget, task: Task | None = None) -> tuple[ProofState, Steps]:
        """Check the evidence and the reason of each step, and that they give its saved status."""
        self.check_format()
        # A step that an earlier report calls unjustified may be one use today.
        plain = task is None and self.reading != READING
        proof_state = ProofState(self.lines, self.setting(task), task, clock, plain=plain)
        require(self.steps, "the steps are not those of the proof")
        saved_steps = self._steps_by_line(proof_state.setting, clock)

        def evidence_for(line: Line) -> Evidence:
            step = saved_steps[id(line)]
            if step.status in ("proved", "refuted"):
                return _decided(line, step, proof_state)
            is_open = step.status == "unknown" and not proof_state.is_read_off(line)
            return Evidence(gap=_gap(line, step, proof_state), open=is_open)

        steps = proof_state.walk(evidence_for)
        same = all(saved_steps[id(line)].status == status for line, status, _ in steps)
        require(same, "a step has another status")
        if task is None:  # the status of a grade also turns on whether the steps give the goal
            require(self.status == proof_state.status, "the steps give the proof another status")
        return proof_state, steps

    def _steps_by_line(self, setting: Setting, clock: Budget) -> dict[int, SavedStep]:
        """Keyed by the identity of a line. It also checks that each line is well formed."""
        asked = sorted((line for line in self.lines if line.role != "assume"), key=place_in_text)
        require(len(asked) == len(self.steps), "the steps are not those of the proof")
        check_sets_have_a_model((line.claim for line in self.lines), setting.model)
        for line in self.lines:
            check_question(Question(line.claim, (), setting), clock)
        return dict(zip(map(id, asked), self.steps, strict=True))


@dataclass(frozen=True)
class SavedConclusion:
    status: Literal["proved", "refuted"]
    uses: tuple[int, ...]
    certificate: Any
    counterexample: Witness | None


@dataclass(frozen=True)
class SavedGrade(SavedReport):
    """`exercise` is its text, and `task` its goal and its reasons as trees. `why` is not checked.

    `counterexample` is the table of an accepted answer that is one. The first release to grade
    saved none of the last three fields.
    """

    accepted: bool
    why: str
    exercise: str
    task: Task | None = field(default=None, metadata=OPTIONAL)
    conclusion: SavedConclusion | None = field(default=None, metadata=OPTIONAL)
    counterexample: Witness | None = field(default=None, metadata=OPTIONAL)

    def judge_without_reasons(self, clock: Budget) -> tuple[ProofState, Steps]:
        """Check the steps that are proved or refuted. Ask neither for reasons nor for the goal."""
        setting = self.setting(self.task)
        try:
            return self._judge_truth(setting, clock)
        except CertificateError:
            if self.task is not None or setting.causal or self.model is None:
                raise
        # The goal was not saved, and it may have been the only claim with a `do`.
        return self._judge_truth(replace(setting, causal=True), clock)

    def _judge_truth(self, setting: Setting, clock: Budget) -> tuple[ProofState, Steps]:
        saved_steps = self._steps_by_line(setting, clock)
        proof_state = _WithSavedStatuses(self.lines, setting, saved_steps, clock)

        def evidence_for(line: Line) -> Evidence:
            step = saved_steps[id(line)]
            if step.status in ("proved", "refuted"):
                return _decided(line, step, proof_state)
            with suppress(CertificateError):  # which facts a gap had to meet turned on the reason
                return Evidence(gap=_gap(line, step, proof_state))
            return Evidence()

        steps = proof_state.walk(evidence_for)
        require(self.status in ("valid", "invalid", "unknown"), "there is no such status")
        if self.accepted:
            require(proof_state.status == "valid", "the steps give the proof another status")
        return proof_state, steps


class _WithSavedStatuses(ProofState):
    """It takes each step's status as saved. A step can still use only what was proved before it."""

    def __init__(
        self, lines: Sequence[Line], setting: Setting, steps: Mapping[int, SavedStep], clock: Budget
    ) -> None:
        super().__init__(lines, setting, None, clock)
        self._saved_steps = steps

    def needs_reason(self, line: Line) -> bool:
        return False

    def _status(self, line: Line, evidence: Evidence) -> StepStatus:
        return self._saved_steps[id(line)].status


def _decided(line: Line, step: SavedStep, proof_state: ProofState) -> Evidence:
    """The kernel's judgement of a step that was saved as proved or as refuted."""
    if step.status == "proved":
        question = proof_state.question(line, step.uses)
        return Evidence(_judged(question, "proved", step, proof_state.clock), step.uses)
    question = proof_state.header_question(line)
    return Evidence(refutation=_judged(question, "refuted", step, proof_state.clock))


def _gap(line: Line, step: SavedStep, proof_state: ProofState) -> Judgement | None:
    if step.gap is None:
        return None
    question = proof_state.question(line, proof_state.cited_facts(line))
    return _judged(question, "refuted", step.gap, proof_state.clock)


def _judged(
    question: Question, status: Status, saved: SavedStep | SavedGap, clock: Budget
) -> Judgement:
    return judge(question, status, saved.certificate, saved.counterexample, clock.renewed())


def _family(saved: SavedVerdict | SavedReport) -> Family:
    require(not (saved.positive and saved.gaussian), "there are two families of distributions")
    return family_of(saved.positive, saved.gaussian)


def place_in_text(line: Line) -> tuple[int, bool]:
    """A sort key. The two ends of a chain come before a link on the same line."""
    return line.line, line.role != "ends"
