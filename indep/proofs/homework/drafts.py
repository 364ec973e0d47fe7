"""The claims of a submission as they are found, and what is left of them to be marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from indep.checker.proof_state import MODEL
from indep.proofs.homework import phrases
from indep.proofs.homework.formulas import parted
from indep.proofs.homework.phrases import Role
from indep.text.proof_files.citations import CircleError, reason_in
from indep.text.proof_files.exercises import Exercise, RejectedError
from indep.text.proof_files.lines import Source

_EQUALS = re.compile(r"(?<![<>!:])=")


@dataclass(eq=False)
class Draft:
    role: Role
    sources: list[Source]
    is_remark: bool = False  # on the step that stands before it in its sentence
    is_bare: bool = False  # no words stand before it
    is_beside: bool = False  # it may interrupt a chain, as after "but" or "with"
    is_equivalent: bool = False  # to the one before it, by ⇔


@dataclass
class Doubt:
    """A link that may go on from any of several steps."""

    line: int
    label: str  # of the step that was chosen
    candidates: int
    is_likely: bool  # so much so, that the first stands if no other makes the link true


@dataclass
class Written:
    """`groups` are as `lines.grouped` gives them."""

    groups: list[list[Source]] = field(default_factory=list)
    asides: set[str] = field(default_factory=set)  # their labels
    doubts: list[Doubt] = field(default_factory=list)


class Labels:
    """Each with its line."""

    def __init__(self, exercise: Exercise) -> None:
        self.lines = dict.fromkeys(exercise.labels, 0)

    def source(self, number: int, label: str, body: str) -> Source:
        """A claim under its own label if that is free, or else under its line's number."""
        if not label or label in self.lines or label == MODEL or reason_in(label)[0]:
            label, count = f"#{number}", 1
            while label in self.lines:
                count += 1
                label = f"#{number}.{count}"
        self.lines[label] = number
        return Source(number, "have", label, body, None)


def to_be_marked(drafts: list[Draft], labels: Labels, exercise: Exercise) -> Written:
    written = Written()
    for draft in _with_equivalences_reversed(drafts, labels):
        first = draft.sources[0]
        if draft.role in ("announced", "supposed"):
            del labels.lines[first.label]
            continue
        if draft.role == "assumed":
            first.keyword, first.by = "assume", None
        elif draft.role == "aside":
            written.asides.add(first.label)
        written.groups.append(draft.sources)
    for group in written.groups:
        for source in group:
            source.by = source.by and _reason_of(source, group[0], labels, exercise)
            if not (exercise.task.steps and source.by and reason_in(source.by)[0]):
                source.in_words = None  # it makes no difference
    return written


def _with_equivalences_reversed(drafts: list[Draft], labels: Labels) -> Iterator[Draft]:
    """Who works back from the goal by ⇔ has proved it if the lines pass in the other order."""
    run: list[Source] = []
    for draft, following in pairwise([*drafts, Draft("step", [])]):
        yield draft
        is_plain = draft.role in ("step", "aside", "announced") and len(draft.sources) == 1
        if following.is_equivalent and is_plain:
            run.append(draft.sources[0])
            continue
        for link in _links_to_identity(run[-1].body, draft.sources[0].body) if run else ():
            yield Draft("aside", [labels.source(draft.sources[0].number, "", link)])
        while run:
            source = run.pop()
            yield Draft("aside", [labels.source(source.number, "", source.body)])


def _links_to_identity(equation: str, last: str) -> list[str]:
    """a = b ⇔ c = c says that a = c and that b = c."""
    sides, ends = (parted(formula, _EQUALS) for formula in (equation, last))
    letters = {"".join(sorted(re.sub(r"[\s&.]", "", end))) for end in ends}
    if not (len(sides) == len(ends) == 2 and len(letters) == 1):
        return []
    return [f"{side} = {end}" for side, end in zip(sides, ends, strict=True)]


def _reason_of(source: Source, first: Source, labels: Labels, exercise: Exercise) -> str | None:
    """None where it is prose, so that a reason is sought."""
    reason, allowed = source.by or "", exercise.task.allow
    if re.search("(?i)markov", reason) and "d_separation" not in allowed:
        return None  # the factorization goes by that name too
    has_model = exercise.script.setting.has_model
    try:
        if phrases.is_understood(reason, labels.lines, first.label, first.number, has_model):
            return reason
    except CircleError as error:
        raise RejectedError(f"line {source.number}: {error}") from None
    named, _ = reason_in(reason, labels.lines)
    return named if named and named not in allowed and not source.in_words else None
