"""The result of checking a proof, laid out like a compiler's."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from indep.api.verdict import FollowUps, Verdict
from indep.checker.proof_state import Evidence, Line, ProofState, Steps, StepStatus
from indep.explain.core.scope import scope_of, unwritten_limits
from indep.explain.sizes.members import with_members_set
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Comparing
from indep.kernel.core.schema import write
from indep.kernel.judgement import Judgement
from indep.render.blocks import Block, Formulas, Heading, Row, Text, as_text, formulas
from indep.render.display import Displayed
from indep.saved.records import (
    FORMAT,
    READING,
    Reading,
    SavedGap,
    SavedReport,
    SavedStep,
    place_in_text,
)
from indep.saved.size_limit import padded
from indep.text.printing.graphs import printed_graph
from indep.text.printing.notation import Math, math, named
from indep.text.printing.printer import printed
from indep.text.printing.spelling import headers_of, spelling_in
from indep.text.proof_files.scripts import Script

if TYPE_CHECKING:
    from indep.api import BayesNet, Covariance, Distribution, MarkovNet

NOT_COMPARED = (
    "Another release saved this, and read or printed some text in another way. What is shown comes "
    "from the saved trees, which were checked; the saved text was not compared with them."
)
GOAL_NOT_COMPARED = (
    "Another release saved this grade, and read some text in another way. Its proved and refuted "
    "steps were checked from the saved trees. The text was not compared with them, and the mark "
    "was not checked; grade the submission again to confirm it."
)
NOT_REGRADED = (
    "Another release saved this grade, and today's would grade it in another way. Its proved and "
    "refuted steps were checked from the saved trees; the rest is as it was saved."
)


@dataclass(frozen=True)
class Step:
    """One step: "proved", "refuted", "unjustified" or "unknown"."""

    line: int
    label: str
    claim: str
    status: StepStatus
    reason: str
    verdict: Verdict | None  # its proof, or its refutation under all the header lines
    _entry: Line = field(repr=False)
    _evidence: Evidence = field(repr=False)

    @property
    def counterexample(self) -> BayesNet | MarkovNet | Distribution | Covariance | None:
        return None if self.verdict is None else self.verdict.counterexample

    def _saved(self) -> SavedStep:
        judgement, gap = self._evidence.proof or self._evidence.refutation, self._evidence.gap
        return SavedStep(
            self.line,
            self.label,
            self._entry.role,
            self.claim,
            self.status,
            self.reason,
            self._evidence.uses,
            judgement.certificate if judgement else None,
            judgement.witness if judgement else None,
            SavedGap(gap.certificate, gap.witness) if gap else None,
        )

    def _details(self) -> list[Block]:
        blocks: list[Block] = [Text(self.reason)] if self.reason else []
        if self.verdict is not None:
            if self._evidence.refutation:
                blocks += self.verdict._argument()
            blocks += map(Text, self.verdict.notes)
        return blocks


class ProofReport(Displayed):
    """`status` is "valid", "invalid" or "unknown", and `steps` are in the order of their lines."""

    _reading: Reading = READING  # a report that was opened from a file keeps that file's

    def __init__(
        self,
        file: str,
        text: str,
        script: Script,
        proof_state: ProofState,
        steps: Steps,
        clock: Budget,
        reasons: Mapping[int, str] | None = None,
        unused: Sequence[Line] = (),
        follow_ups: FollowUps | None = None,
    ) -> None:
        """`reasons` are keyed by the identity of a line. `follow_ups` are as for a `Verdict`."""
        self._file, self._text, self._unused = file, text, tuple(unused)
        self._follow_ups = follow_ups
        self._script, self._setting, self._status = script, proof_state.setting, proof_state.status
        claims = [line.claim for line in script.entries]
        spelled = spelling_in(proof_state.setting, claims)
        self._headers = headers_of(proof_state.setting, spelled)
        self._steps = tuple(
            Step(
                entry.line,
                entry.label,
                str(spelled(entry.claim)),
                status,
                (reasons or {}).get(id(entry), ""),
                self._verdict_on(evidence, clock),
                entry,
                evidence,
            )
            for entry, status, evidence in sorted(steps, key=lambda step: place_in_text(step[0]))
        )

    def _verdict_on(self, evidence: Evidence, clock: Budget) -> Verdict | None:
        if evidence.proof:
            return Verdict(evidence.proof, clock)
        if evidence.refutation:
            return Verdict(evidence.refutation, clock, follow_ups=self._follow_ups)
        return None

    @property
    def rules(self) -> tuple[str, ...]:
        """The names of the kernel's rules that its steps use."""
        derivations = filter(None, (judgement.derivation for judgement in self._judgements()))
        return tuple(sorted({name for derivation in derivations for name in derivation.rules()}))

    def _judgements(self) -> Iterator[Judgement]:
        for evidence in (step._evidence for step in self._steps):
            yield from filter(None, (evidence.proof, evidence.refutation, evidence.gap))

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._steps

    @property
    def status(self) -> str:
        return self._status

    @property
    def _scope(self) -> str:
        return scope_of(self._setting)

    @property
    def _opening(self) -> tuple[str, ...]:
        """The scope, where the header lines do not say all of it."""
        is_unsaid = self._setting.sizes or unwritten_limits(self._setting)
        return (f"Asked of {self._scope}.",) if is_unsaid else ()

    @cached_property
    def _warnings(self) -> tuple[str, ...]:
        if self._follow_ups is None or self.status == "invalid":
            return ()
        assumed = tuple(entry.claim for entry in self._script.entries if entry.role == "assume")
        if self._follow_ups.contradict(assumed, self._setting):
            return ("The assumptions contradict each other, so they imply everything.",)
        return ()

    @property
    def notes(self) -> tuple[str, ...]:
        """How the text was read, and whether its assumptions contradict each other."""
        return self._script.notes + self._warnings

    @property
    def unused(self) -> tuple[str, ...]:
        """The labels of the assumptions that no step needs."""
        return tuple(entry.label for entry in self._unused)

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise ValueError(
                "the proof is neither valid nor invalid as far as is known; test .status"
            )
        return self.status == "valid"

    def to_dict(self) -> dict[str, Any]:
        """Self-contained JSON data, which `verify` checks again."""
        effort = sum(judgement.effort for judgement in self._judgements())
        return padded(write(self._saved()), effort)

    def _saved(self) -> SavedReport:
        return SavedReport(
            FORMAT,
            self.status,
            self._file,
            self._text,
            self._reading,
            self._setting.family == "positive",
            self._setting.model,
            self._setting.states,
            self._setting.functions,
            tuple(self._script.entries),
            tuple(step._saved() for step in self._steps),
            self.unused,
            gaussian=self._setting.family == "gaussian" or None,
            scope=self._scope,
            sizes=self._setting.sizes,
            continuous=self._setting.continuous or None,
            nats=self._setting.nats or None,
        )

    @cached_property
    def _broken_chains(self) -> dict[str, int]:
        """Each chain that has a bad link, with the place of its last link."""
        links = [(n, step) for n, step in enumerate(self._steps) if step._entry.role == "link"]
        broken = {step.label for _, step in links if step.status != "proved"}
        return {step.label: place for place, step in links if step.label in broken}

    def _in_reading_order(self) -> tuple[Step, ...]:
        """A bad link comes before the two ends of its chain."""

        def position(numbered: tuple[int, Step]) -> tuple[int, bool]:
            number, step = numbered
            if self._ends_broken_chain(step):
                return self._broken_chains[step.label], True
            return number, False

        return tuple(step for _, step in sorted(enumerate(self._steps), key=position))

    def _ends_broken_chain(self, step: Step) -> bool:
        return step._entry.role == "ends" and step.label in self._broken_chains

    def _details(self, step: Step) -> list[Block]:
        """The ends of a broken chain need no counterexample, as its bad link has shown one."""
        return step._details()[:1] if self._ends_broken_chain(step) else step._details()

    def _summary(self) -> str:
        counts = Counter[str](step.status for step in self.steps)
        order = ("proved", "refuted", "unjustified", "unknown")
        tally = ", ".join(f"{counts[status]} {status}" for status in order if counts[status])
        return f"{self._file or 'proof'}: {self.status} ({tally})"

    def __repr__(self) -> str:
        return f"<ProofReport {self._summary()}>"

    def __str__(self) -> str:
        return self._as_text(with_proved=True)

    def _as_text(self, with_proved: bool) -> str:
        place = f"{self._file}:" if self._file else "line "
        lines = [
            f"{self._file or 'proof'}: note: {note}"
            for note in self._opening + (self.notes if with_proved else self._warnings)
        ]
        for step in self._in_reading_order():
            details = self._details(step)
            if with_proved or details or step.status != "proved":
                why = "   (the two ends)" if step._entry.role == "ends" else _by(step._entry, "   ")
                lines.append(f"{place}{step.line}: {step.status}: {step.claim}{why}")
            if details:
                lines.append(textwrap.indent(as_text(details), "    "))
            if len(details) > 1:
                lines.append("")
        lines += [
            f"{place}{entry.line}: note: assumption {entry.label} is not used"
            for entry in self._unused
        ]
        return "\n".join([*lines, self._summary()])

    def _granted(self) -> list[Block]:
        """What its header lines say."""
        script, blocks = self._script, list[Block]()
        if script.model is not None:
            model = (
                named(script.model)
                if isinstance(script.model, str)
                else printed_graph(script.model)
            )
            blocks += [Text("Take the model"), formulas([model])]
        if self._headers:
            blocks += [Text("Declare"), formulas(self._headers)]
        blocks += map(Text, self._opening + script.notes)
        if self._setting.family == "positive":
            blocks.append(Text("Let the distribution have no zero."))
        if self._setting.family == "gaussian":
            blocks.append(Text("Let the distribution be a regular Gaussian."))
        if assumed := [entry for entry in script.entries if entry.role == "assume"]:
            blocks += [
                Text("Assume"),
                Formulas(
                    [
                        Row(printed(entry.claim), (entry.label.partition("#")[0],))
                        for entry in assumed
                    ]
                ),
            ]
        return blocks

    def _blocks(self) -> list[Block]:
        """The proof as it would stand in a paper, and then what is wrong with it."""
        blocks: list[Block] = [] if self.status == "valid" else [Text(self._summary())]
        blocks += self._granted()
        blocks += [Text("Then"), Formulas([self._line(step) for step in self._steps])]
        for step in self._in_reading_order():
            if step.status != "proved":
                blocks += [
                    Heading(f"line {step.line}, {step.status}", printed(step._entry.claim)),
                    *self._details(step),
                ]
        blocks += [Text(f"Assumption {label} is not used.") for label in self.unused]
        blocks += map(Text, self._warnings)
        if self.status == "valid":
            blocks.append(Text("Each step is proved."))
        return with_members_set(blocks, self._setting.sizes)

    @staticmethod
    def _line(step: Step) -> Row:
        entry, mark = step._entry, "" if step.status == "proved" else f" [{step.status}]"
        if isinstance(entry.claim, Comparing) and entry.role == "ends":
            return Row(printed(entry.claim.left), (f"{entry.label}{mark}",))
        if isinstance(entry.claim, Comparing) and entry.role == "link":
            right = Math(printed(entry.claim)[len(printed(entry.claim.left)) :])
            return Row(math(" ", right), ((_by(entry, "") + mark).strip(),))
        return Row(printed(entry.claim), (f"{entry.label}{_by(entry, ', ')}{mark}",))


def _by(entry: Line, before: str) -> str:
    """The step's `by` clause after the separator `before`, or nothing if it has none."""
    if (entry.cites is None and entry.rule is None) or entry.role == "ends":
        return ""
    cites = ", ".join(label.replace("#", "line ") for label in entry.cites or ())
    return f"{before}by {' '.join(filter(None, (entry.rule, cites)))}"
