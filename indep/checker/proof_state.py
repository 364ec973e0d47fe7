"""The rules of a written proof: what is a fact, what a step may use, and what its status then is.

Checking a proof and rechecking its saved report both pass through here.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product
from typing import Literal, NamedTuple

from indep.checker.compound import link_from
from indep.checker.do_calculus import with_marks
from indep.checker.every_size import fits_in_general
from indep.checker.goals import Goal, has_same_form
from indep.checker.larger_steps import LargerStep
from indep.checker.reasons import FACT, REASONS
from indep.checker.several import MOST_USES, Uses
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError, require
from indep.kernel.core.kinship import is_about_sets, with_sets_counted
from indep.kernel.core.language import (
    Claim,
    Equation,
    Proportional,
    events_in,
    intervenes,
)
from indep.kernel.core.model import OPTIONAL
from indep.kernel.core.question import Question, Setting
from indep.kernel.independence.axioms import AXIOMS
from indep.kernel.judgement import Judgement

MODEL = "model"  # the label under which a step cites the model
_WORK_ON_A_REASON = 5_000_000

StepStatus = Literal["proved", "refuted", "unjustified", "unknown"]


@dataclass(frozen=True)
class Line:
    """An assumption, a step, one link of a chain, or a chain's two ends, which follow its links.

    An aside, such as what follows "since", need only be true. It is a step if it has a reason too.
    """

    role: Literal["assume", "step", "link", "ends", "aside"]
    line: int
    label: str
    claim: Claim
    rule: str | None = None
    cites: tuple[str, ...] | None = None  # None where there is no `by`
    # The reason is in a student's own words, as "(Bayes' rule)" is, and may be one use of several.
    in_words: bool | None = field(default=None, metadata=OPTIONAL)


@dataclass(frozen=True)
class Evidence:
    proof: Judgement | None = None  # from the facts in `uses`
    uses: tuple[str, ...] = ()
    refutation: Judgement | None = None  # under all the header lines
    gap: Judgement | None = None  # a counterexample that meets all that the step cites
    open: bool = False  # a limit stopped the test of its reason


@dataclass(frozen=True)
class Task:
    """What an exercise asks. Each step must then be one use of an allowed reason, or of a fact."""

    goal: Claim
    allow: tuple[str, ...]
    # How many uses a line with no named reason may stand for, if more than one.
    steps: int | None = field(default=None, metadata=OPTIONAL)


Steps = Sequence[tuple[Line, StepStatus, Evidence]]


class Use(NamedTuple):
    """A reason, with the facts to which it is applied."""

    rule: str
    labels: tuple[str, ...]


class ProofState:
    """The facts so far, and the status so far, as `walk` goes down the lines of a proof."""

    def __init__(
        self,
        lines: Sequence[Line],
        setting: Setting,
        task: Task | None = None,
        clock: Budget | None = None,
        *,
        plain: bool = False,
    ) -> None:
        """With `plain`, one use is one instance of one law, as it was in earlier releases."""
        self._plain = plain
        self.task, self.clock = task, clock or Budget()
        self._uses: dict[int, Use | None] = {}
        self.lines, self.setting, self.positive = lines, setting, setting.family != "any"
        self.last_step: Line | None = None  # the line before, if it is a step and now a fact
        self.assumptions = {line.label: line.claim for line in lines if line.role == "assume"}
        self.facts: dict[str, Claim] = {}
        self.links: dict[str, Claim] = {}  # the proved links of the current chain
        self.status, self.reached = "valid", True  # `reached` is false if only the goal is lacking
        self._undecided: set[str] = set()  # labels that are no facts, but might have been
        labels = [line.label for line in lines if line.role != "link"]
        require(all(line.rule in (None, *REASONS) for line in lines), "a reason is unknown")
        require(len({*labels, MODEL}) == len(labels) + 1, "a label is used twice")
        require(task is None or 1 <= (task.steps or 1) <= MOST_USES, "`steps` is out of range")
        if task is not None and setting.causal:  # or a step could rule out the exercise's zeros
            require(intervenes(task.goal, *self.assumptions.values()), "the exercise has no do")

    def question(self, line: Line, uses: Sequence[str]) -> Question:
        """What the step claims to follow from these facts."""
        known = all(key in self.links or self.is_fact(key) for key in uses)
        require(known, f"line {line.line} uses what it may not")
        premises = tuple(self.links.get(key) or self.facts[key] for key in uses if key != MODEL)
        if MODEL in uses or is_about_sets(line.claim):  # pa(C) means nothing without its graph
            return Question(line.claim, premises, self.setting)
        counted = tuple(map(with_sets_counted, premises))
        return Question(with_sets_counted(line.claim), counted, self.setting.without_model())

    def header_question(self, line: Line) -> Question:
        return Question(line.claim, tuple(self.assumptions.values()), self.setting)

    def is_fact(self, label: str) -> bool:
        return label in self.facts or (label == MODEL and self.setting.has_model)

    def cited_facts(self, line: Line) -> list[str]:
        """All that the step may use, links aside. With a reason, that is what the reason takes."""
        if self.needs_reason(line) and (use := self.use_of(line)):
            return list(use.labels)
        return list(
            filter(self.is_fact, [*self.facts, MODEL] if line.cites is None else line.cites)
        )

    def may_lean_on_all(self, line: Line) -> bool:
        """Whether the step, which has the form of its reason, may be proved from any facts.

        An equation says nothing where it is undefined, so putting one in may be true only because
        of the model. No teacher asks a student to argue that.
        """
        if self.task is None or not self.needs_reason(line) or self.use_of(line) is None:
            return False
        cited = map(self.facts.get, self.cited_facts(line))
        return any(isinstance(fact, Equation | Proportional) for fact in cited)

    def unproved_citations(self, line: Line) -> list[str]:
        """The ends of a chain cite nothing themselves; they may use what the links may."""
        cites = () if line.role == "ends" else line.cites or ()
        return [label for label in cites if not self.is_fact(label)]

    def fits_rule(
        self, line: Line, rule: str, labels: Sequence[str], budget: Budget | None = None
    ) -> bool:
        reason = REASONS[rule]
        facts = [label for label in labels if label != MODEL or not reason.of_model]
        if len(facts) not in reason.facts or not all(label in self.facts for label in facts):
            return False
        claims = [line.claim, *(self.facts[label] for label in facts)]
        claim, *premises = map(with_marks, claims) if self.setting.causal else claims
        step = Question(claim, tuple(premises), self.setting)
        budget = budget or self.clock.renewed(_WORK_ON_A_REASON)
        if self.setting.sizes is not None:
            return fits_in_general(reason.fits, REASONS["algebra"].fits, step, budget)
        return reason.fits(step, budget)

    def find_use(self, line: Line, rules: Iterable[str], cites: Sequence[str] | None) -> Use | None:
        """One of these rules, on what is cited or else on any facts, that gives the step."""
        clock = Budget() if self.is_read_off(line) else self.clock
        budget = clock.renewed(_WORK_ON_A_REASON)
        budget.spend(10 * len(self.facts) if cites is None else 0)
        related = self._facts_about(line.claim) if cites is None else []
        for count, rule in product(range(3), rules):
            if count not in REASONS[rule].facts or not self._setting_allows(rule):
                continue
            for labels in combinations(related, count) if cites is None else [tuple(cites)]:
                if self.fits_rule(line, rule, labels, budget):
                    used = (*labels, MODEL) if REASONS[rule].of_model else labels
                    return Use(rule, tuple(dict.fromkeys(used)))
        return None

    def _facts_about(self, claim: Claim) -> list[str]:
        """The labels of the facts that share a variable with the claim, the latest first."""
        names = set(dict(events_in(claim)))
        facts = reversed(self.facts.items())
        if self.setting.sizes is not None:  # where different names may overlap
            return [label for label, _ in facts]
        return [label for label, fact in facts if not names.isdisjoint(dict(events_in(fact)))]

    def _setting_allows(self, rule: str) -> bool:
        reason = REASONS[rule]
        return (
            (self.setting.has_model or not reason.of_model)
            and (self.positive or rule != "intersection")
            and (self.setting.family == "gaussian" or not reason.gaussian)
        )

    def is_read_off(self, line: Line) -> bool:
        """Whether it names an axiom and its facts, so that no timeout can leave its fit open."""
        return self.task is None and line.cites is not None and line.rule in AXIOMS

    def needs_reason(self, line: Line) -> bool:
        if line.role == "aside" and not self._names_forbidden_reason(line):
            try:
                return self.use_of(line) is not None
            except LimitError:
                self._uses[id(line)] = None
                return False
        return line.role != "ends" and (line.rule is not None or self.task is not None)

    def _names_forbidden_reason(self, line: Line) -> bool:
        return self.task is not None and line.rule not in (None, FACT, *self.task.allow)

    def use_of(self, line: Line) -> Use | None:
        """For a step that needs a reason, the one that it has. May raise LimitError."""
        if id(line) not in self._uses:
            allowed = [FACT, *self.task.allow] if self.task else list(REASONS)
            rules = [rule for rule in REASONS if rule in allowed and line.rule in (None, rule)]
            self._uses[id(line)] = self.use_among(line, rules)
        return self._uses[id(line)]

    def use_among(self, line: Line, rules: Sequence[str]) -> Use | None:
        """The smallest way in which these rules give the step, or the link that it continues."""
        ways = [self._plain_use, self._compound_use, self._several_uses]
        is_plain = self._plain or self.setting.sizes is not None
        for way in ways[:1] if is_plain else ways:
            if use := way(line, rules):
                return use
            if self.last_step and (link := self._as_link(line)) and (use := way(link, rules)):
                return Use(use.rule, tuple(dict.fromkeys((self.last_step.label, *use.labels))))
        return None

    def _as_link(self, line: Line) -> Line | None:
        """In an exercise, a step `a = c` straight after `a = b` counts as the link `b = c`."""
        last = self.last_step
        if not (self.task and last and isinstance(last.claim, Equation)):
            return None
        link = link_from(last.claim, line.claim)
        cites = tuple(label for label in line.cites or () if label != last.label) or None
        return None if link is None else replace(line, claim=link, cites=cites)

    def _plain_use(self, line: Line, rules: Sequence[str]) -> Use | None:
        return self.find_use(line, rules, line.cites)

    def _compound_use(self, line: Line, _: Sequence[str]) -> Use | None:
        if line.rule in AXIOMS:
            return None
        step, claim = self._larger_step(line, line.rule), self._marked(line.claim)
        uses = step.one_use(claim)
        if uses is None and line.rule == "bayes" and self.task and self.task.steps:
            uses = step.bayes_in_full(claim)
        return _as_use(uses)

    def _several_uses(self, line: Line, _: Sequence[str]) -> Use | None:
        """A reason in words must be among them, and so must a fact that the line cites."""
        if self.task is None or self.task.steps is None or self._names_forbidden_reason(line):
            return None
        # A law that takes no fact, named together with one, is two uses.
        if line.rule and not (line.in_words or (line.cites and REASONS[line.rule].facts == (0,))):
            return None
        claim, most = self._marked(line.claim), self.task.steps
        cited = [label for label in line.cites or () if label != MODEL]
        uses = self._larger_step(line, None).several_uses(claim, most, line.rule)
        if uses is None and cited:
            step = self._larger_step(replace(line, cites=None), None)
            uses = step.several_uses(claim, most, line.rule, cited)
        return _as_use(uses)

    def _larger_step(self, line: Line, rule: str | None) -> LargerStep:
        allowed = [FACT, *self.task.allow] if self.task else list(REASONS)
        rules = [name for name in REASONS if name in allowed and self._setting_allows(name)]
        cited = [label for label in line.cites or () if label != MODEL]
        facts = {n: self._marked(f) for n, f in self.facts.items() if n in cited or not cited}

        def plain_use(claim: Claim) -> Uses | None:
            use = self.find_use(replace(line, claim=claim), rules, None)
            return use and Uses((use.rule,), use.labels)

        granted = {label: self._marked(claim) for label, claim in self.assumptions.items()}
        goal = self._marked(self.task.goal) if self.task else None
        return LargerStep(rule, rules, facts, granted, goal, self.setting, self.clock, plain_use)

    def leaps_to_goal(self, line: Line) -> bool:
        """Whether it is the goal, and nothing has been worked out that it could rest on."""
        return self.setting.sizes is None and self._larger_step(line, None).is_a_leap(
            self._marked(line.claim)
        )

    def _marked(self, claim: Claim) -> Claim:
        return with_marks(claim) if self.setting.causal else claim

    def is_miscited(self, line: Line) -> bool:
        """Whether the step cites what is no fact, or is not one use of its reason."""
        return bool(self.unproved_citations(line)) or (
            self.needs_reason(line) and self.use_of(line) is None
        )

    def is_step(self, line: Line) -> bool:
        """Of a line that has been walked."""
        if line.role == "aside":
            return self._uses.get(id(line)) is not None
        return line.role != "assume"

    def reaches_goal(self, claims: Sequence[Claim]) -> bool:
        """A test of form. Whether they give the goal is for `entailment.entails` to say."""
        if self.task is None:
            return True
        # To join equations up is a use of each, for which only `steps` leaves room.
        return self._goal(self.task).is_among(claims, may_join=self.task.steps is not None)

    def resembles_goal(self, claim: Claim) -> bool:
        return self.task is not None and self._goal(self.task).resembles(claim)

    def _goal(self, task: Task) -> Goal:
        return Goal(task.goal, self.setting, self.clock)

    def is_stated(self, claim: Claim) -> bool:
        """Whether it is a fact, rearranged at most within its sides."""
        return any(has_same_form(claim, fact, self.clock) for fact in self.facts.values())

    def _status(self, line: Line, evidence: Evidence) -> StepStatus:
        """Raises CertificateError if the evidence is about another question than the step's."""

        def answers(judgement: Judgement, question: Question, status: str) -> None:
            same = (judgement.question, judgement.status) == (question, status)
            require(same, f"line {line.line} is not {status}")

        if evidence.open and (line.role == "aside" or self.needs_reason(line)):
            return "unknown"
        if evidence.proof is not None:
            is_free = line.cites is None and not self.needs_reason(line)
            is_free = is_free or self.may_lean_on_all(line)
            usable = evidence.uses if is_free else self.cited_facts(line)
            allowed = all(
                line.role == "ends" if key in self.links else key in usable for key in evidence.uses
            )
            require(
                allowed and not self.is_miscited(line), f"line {line.line} uses what it may not"
            )
            answers(evidence.proof, self.question(line, evidence.uses), "proved")
            return "proved"
        if evidence.refutation is not None:
            answers(evidence.refutation, self.header_question(line), "refuted")
            return "refuted"
        if evidence.gap is not None:
            answers(evidence.gap, self.question(line, self.cited_facts(line)), "refuted")
        return "unjustified" if evidence.gap is not None or self.is_miscited(line) else "unknown"

    def _update_status(self, line: Line, status: StepStatus) -> None:
        """A step that only waits on an undecided one does not make the proof invalid."""
        sources = self._undecided if line.cites is None and self.needs_reason(line) else line.cites
        waits = status == "unjustified" and not self._undecided.isdisjoint(sources or ())
        if status == "unknown" or waits:
            self._undecided.add(line.label)
            self.status = "invalid" if self.status == "invalid" else "unknown"
        elif status != "proved":
            self.status = "invalid"
        elif line.role != "link":
            self._undecided.discard(line.label)

    def walk(self, examine: Callable[[Line], Evidence]) -> list[tuple[Line, StepStatus, Evidence]]:
        """Each step with its status, in the order of checking."""
        steps = []
        for line in self.lines:
            status: StepStatus = "proved"
            if line.role != "assume":
                evidence = examine(line)
                status = self._status(line, evidence)
                steps.append((line, status, evidence))
                self._update_status(line, status)
            self._record(line, status)
        if self.task is not None and self.status != "invalid":
            try:
                self.reached = self.reaches_goal(
                    [line.claim for line, *_ in steps if self.is_step(line)]
                )
                self.status = self.status if self.reached else "invalid"
            except LimitError:
                self.status = "unknown"
        return steps

    def _record(self, line: Line, status: StepStatus) -> None:
        """What is proved becomes a fact; or, if it is a link, serves the rest of its chain."""
        if line.role == "aside":
            if status == "proved" and self.is_step(line):
                self.facts[line.label] = line.claim
            return
        if line.role != "link":
            self.links.clear()
        if status == "proved" and line.role == "link":
            key = f"{line.label}:{line.line}"  # no label has a colon
            self.links[f"{key}:{len(self.links)}" if key in self.links else key] = line.claim
        elif status == "proved":
            self.facts[line.label] = line.claim
        is_step = line.role in ("step", "ends") and status == "proved"
        self.last_step = line if is_step else None


def _as_use(uses: Uses | None) -> Use | None:
    """Several uses go by the name of the first."""
    if uses is None:
        return None
    model = [MODEL] if any(REASONS[rule].of_model for rule in uses.rules) else []
    return Use(next(iter(uses.rules), "algebra"), tuple(dict.fromkeys([*uses.labels, *model])))
