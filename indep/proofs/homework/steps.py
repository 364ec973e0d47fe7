"""The steps, asides and header lines of a submission. All else in it is prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, pairwise

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, Inequality
from indep.proofs.homework import phrases
from indep.proofs.homework.abbreviations import Abbreviations
from indep.proofs.homework.drafts import Doubt, Draft, Labels, Written, to_be_marked
from indep.proofs.homework.formulas import (
    CHANCE,
    is_claim,
    is_link,
    labels_on_braces,
    names_on_braces,
    parted,
    spans_in,
)
from indep.proofs.homework.headers import LABEL, header_in
from indep.proofs.homework.notation import (
    Notation,
    names_in,
    variables_of,
)
from indep.proofs.homework.passages import INDEPENDENCE, MARK, RELATION, Passages
from indep.proofs.homework.typed_lines import (
    EQUATION_NUMBER,
    with_broken_lines_joined,
    with_remarks_apart,
)
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.lines import LineError, Source, without_comment

_MOST_CANDIDATES = 4
_LEADING_REMARK = re.compile(r"\A[ ,.]*(?:\[[^\n]*\]|\([^\n]*\))")
_END_MARK = re.compile(
    r"(?:[∎□■]|\\(?:qed|(?:black)?square|Box)|\bq\.?e\.?d\b\.?)\s*$", re.IGNORECASE
)
_BULLET = re.compile(r"\s*(?:[-–*•]\s+|have\s+(?!been|shown))")
_NAMES_A_VALUE = re.compile(
    r"\b(?!(?:so|and|which|this|that|it|is|get|gives|have|then|thus|hence)\b)[^\W\d]{2,} *$", re.I
)
_IS_ZERO_OR_ONE = re.compile(r"\s*=\s*[01]\s*")
_IN_REMARK = re.compile(r"[(\[][^()\[\]]*$")
_NOT_ZERO = re.compile(r"\s*(?:>|!=|≠|\\neq?|\\gt)\s*0\s*")
_POSITIVE = re.compile(
    rf"(0\s*<\s*)?(?:{CHANCE.pattern}[\s,]*)+(?(1)(?:<\s*1)?|(?:{_NOT_ZERO.pattern}|<\s*1))"
)
_NULL = re.compile(rf"\s*{CHANCE.pattern}\s*=\s*0\s*")
_DEPENDENCE = re.compile(
    r"\\not\b|\\n(?:perp|indep|ci)|\\notindep|\u0338|\)\s*(?:!=|≠|\\neq?\b)\s*[^\s\d]"
)
_OF_ANY_NETWORK = re.compile(r"\^\{?[nNdDK]\b|_\{?[nN]\b")
_GOES_BACK = re.compile(r"\b(?:this is|above|continu|substitut|plug)", re.IGNORECASE)
_IFF = re.compile(r"<=>|[⇔⟺]|\\(?:iff|(?:long)?leftrightarrow)\b", re.IGNORECASE)
_ARROW = re.compile(rf"{_IFF.pattern}|=>|[⇒⟹]|\\(?:implies|(?:long)?rightarrow)\b", re.IGNORECASE)
_AND = re.compile(r"\\text\{,? ?and ?\}|\\(?:land|wedge)\b|∧")
_QUOTED_LAW = re.compile(r"\\(?:mid|frac|perp|sum|cdot|cap|Pr)|\bsum|_\|\|_|\bPr?\b|\bp\b")


def steps_in(
    passages: Passages, exercise: Exercise, clock: Budget, choices: Sequence[int] = ()
) -> Written:
    """`choices` say which candidate to take at each doubt. Past them it is the likeliest."""
    if passages.problem:
        raise passages.problem
    functions = exercise.script.setting.functions
    abbreviations = Abbreviations([*variables_of(exercise), *functions], functions)

    def read() -> _Reader:
        reader = _Reader(passages, exercise, abbreviations, choices)
        for number, line in with_broken_lines_joined(passages.lines):
            clock.renewed().spend()  # which watches the time
            reader.read(number, line)
        return reader

    reader = read()
    # A name may be used before it is given, as in "... = g(b), where g(b) = ...".
    reader = read() if abbreviations.meanings else reader
    return replace(to_be_marked(reader.drafts, reader.labels, exercise), doubts=reader.doubts)


class _Reader:
    def __init__(
        self,
        passages: Passages,
        exercise: Exercise,
        abbreviations: Abbreviations,
        choices: Sequence[int],
    ) -> None:
        self.passages, self.exercise, self.names = passages, exercise, names_in(exercise)
        self.notation, self.abbreviations = Notation(exercise, passages.verbatim), abbreviations
        chances = CHANCE.finditer(passages.verbatim)
        self.may_quote_bare = bool(exercise.task.steps or passages.is_document) and not all(
            self._is_quoted_law(chance[0]) for chance in chances
        )
        self.after_names: set[str] = set()  # as b = c is in "let a = b = c", which assumes nothing
        self.perhaps_links: set[str] = set()  # as after "this is"
        self.drafts: list[Draft] = []
        self.labels, self.choices = Labels(exercise), choices
        self.doubts: list[Doubt] = []
        self.words = ""  # since the last formula
        self.last: Draft | None = None
        self.opening: Source | None = None  # an expression that a chain may go on from

    def read(self, number: int, whole: str) -> None:
        if header := header_in(number, whole, self.passages, self.names):
            self.drafts.append(Draft("step", [header]))
            if header.label:
                self.labels.lines.setdefault(header.label, number)
            return
        whole = with_remarks_apart(self.notation.respelled(whole))
        line = "" if whole.lstrip().startswith("%") else without_comment(whole)
        line = _END_MARK.sub("", line).rstrip()
        if not line.strip():
            self.words += "\n\n" if not whole else ""
            return
        line, label = self._without_label(number, line)
        if (heading := LABEL.match(whole)) and heading[3]:
            self.words += f"{heading[3]}: "
        formulas = [
            (start, end, self._text(whole, line, start, end))
            for start, end in spans_in(line, self.names)
        ]
        claims = [formula for formula in formulas if is_claim(formula[2])]
        if not claims:
            self._read_without_claim(number, line, label, formulas)
            return
        self._note_words(number, line[: claims[0][0]])
        for (_, end, text), (following, *_) in pairwise([*claims, (len(line), 0, "")]):
            self._add_each(Source(number, "have", label, text, None), line[end:following])
            self._note_words(number, line[end:following])
            label = ""
        self._end_line()

    def _end_line(self) -> None:
        """In plain text a line is a sentence, unless it plainly leads on to the next."""
        leads_on = re.search(r"(?i)(?::|\b(?:that|show|prove|since|because))\s*$", self.words)
        self.words += "\n" if self.passages.is_document or leads_on else ".\n"

    def _without_label(self, number: int, line: str) -> tuple[str, str]:
        """Blanks take its place, so that columns stay true."""
        if bullet := _BULLET.match(line):
            if "-" in bullet[0] and re.search(r"=\s*-", line):
                cause = "the dash could be a bullet or a minus; remove it, or the space after it"
                raise LineError(number, cause)
            line = " " * bullet.end() + line[bullet.end() :]
        label = ""
        if match := LABEL.match(line):
            line, label = " " * match.end() + line[match.end() :], match[1] or match[2] or match[3]
        if match := EQUATION_NUMBER.search(line):
            line, label = line[: match.start()], label if label.isdecimal() else match[1]
        return line, label

    def _text(self, whole: str, line: str, start: int, end: int) -> str:
        if MARK.fullmatch(line[start:end]):
            formula = _END_MARK.sub("", self.passages.formula(line[start:end])).rstrip(" .")
            formula = self.notation.respelled(formula)
        else:
            formula = whole[start:end]
            if formula.startswith("=") and (word := _NAMES_A_VALUE.search(line[:start])):
                formula = f" {formula[1:]}"  # as in "Numerator = ...", which continues no chain
                self.abbreviations.name_in_words(word[0], formula)
            formula = " " * start + formula
        lead = (self.words + line[:start])[-100:]
        is_expression = not is_claim(formula) and bool(CHANCE.search(formula))
        is_perhaps_link = is_expression and phrases.may_say_equal(lead, line[end:])
        if is_perhaps_link or (is_expression and phrases.says_equal(lead)):
            formula = f"= {formula}"
        elif _IS_ZERO_OR_ONE.fullmatch(formula) and _NAMES_A_VALUE.search(line[:start]):
            is_perhaps_link = True  # "the last sum $= 1$" is about a part
        elif _NOT_ZERO.fullmatch(formula) and line[:start].strip():  # as in "which is > 0"
            return ""
        if INDEPENDENCE.search(formula) and not re.search(r"\|(?!\|?_)|∣|\\mid", formula):
            formula += phrases.condition_in(line[end:], self.names)
        formula = self.notation.with_events(self.notation.with_whole_names(formula))
        if INDEPENDENCE.search(formula) and not RELATION.search(formula):
            return self.notation.with_variables(formula)
        for content, name in names_on_braces(formula):
            self.abbreviations.define(name, content)
        rest = self.abbreviations.without_definition(formula)
        claim = self.abbreviations.written_out(rest)
        if rest != formula:
            self.after_names.add(claim)
        if is_perhaps_link:
            self.perhaps_links.add(claim)
        return claim

    def _read_without_claim(
        self, number: int, line: str, label: str, formulas: list[tuple[int, int, str]]
    ) -> None:
        is_reason = line.lstrip().startswith("by ") and phrases.reason_after(line)
        is_next = not self.words.strip(". \n") and not self.passages.is_document
        if is_reason and is_next and self.last:
            if not self.last.sources[-1].by:
                _give_reason(self.last.sources[-1], line)
        elif formulas and not line[formulas[-1][1] :].strip() and "(" in formulas[-1][2]:
            self._note_words(number, line[: formulas[-1][0]])
            self.opening = Source(number, "have", label, formulas[-1][2], None)
            self._end_line()
        else:
            self._note_words(number, line)
            self._end_line()

    def _note_words(self, number: int, words: str) -> None:
        """A sentence may state an independence."""
        begun = len(self.words)
        self.words = (self.words + words)[-1000:]
        if re.search(r"\w", words):
            self.opening = None
        ends = [
            end.start() for end in re.finditer(r"\.(?=\s|$)", self.words) if end.start() >= begun
        ]
        if self.passages.is_document and not ends:
            return
        goal = self.exercise.task.goal
        needs_condition = isinstance(goal, Independence) and bool(goal.z)
        start = max(self.words.rfind(".", 0, begun), self.words.rfind("\n\n", 0, begun)) + 1
        sentences = self.words[start : ends[-1] if self.passages.is_document else None]
        for claim in phrases.independences_in(sentences, self.names, needs_condition):
            self.drafts.append(Draft("aside", [self.labels.source(number, "", claim)]))

    def _add_each(self, source: Source, after: str) -> None:
        """In a step, ⇒ is "so". In a remark it may quote a law, whose premise is not claimed."""
        parts = parted(source.body, _ARROW)
        role = phrases.role_of(self.words, after, self.last.role if self.last else None)
        is_law = phrases.quotes_law(self.words) or self._is_quoted_law(source.body)
        if len(parts) == 1 or role != "step" or is_law:
            self._add(source, after)
            return
        arrows = ["", *_ARROW.findall(source.body)]
        for place, (arrow, part) in enumerate(zip(arrows, parts, strict=False), 1):
            self.words += f" {arrow}"
            is_last = place == len(parts)
            claims = [part] if is_last else map(_without_brackets, parted(part, _AND))
            for claim in filter(is_claim, claims):
                body = self.notation.with_variables(claim) if INDEPENDENCE.search(claim) else claim
                self._add(replace(source, body=body), after if is_last else "")

    def _add(self, source: Source, after: str) -> None:
        if is_link(source.body):
            if (draft := self._continued(source)) is None:
                return
            draft.role, draft.is_beside, source.keyword = "step", False, "="
            draft.sources.append(source)
            before = draft.sources[-2]
            if links := self.notation.fraction_first(
                f"{before.body.strip()} {source.body.strip()}"
            ):
                before.body, source.body = links
        else:
            source = self.labels.source(source.number, source.label, source.body)
            draft = self._begin(source, after)
        _give_reason(source, after)
        self.last, self.words, self.opening = draft, "", None
        for claim in filterfalse(_POSITIVE.fullmatch, labels_on_braces(source.body)):
            self.drafts.append(Draft("aside", [self.labels.source(source.number, "", claim)], True))

    def _begin(self, source: Source, after: str) -> Draft:
        last, lead = self.last, phrases.last_sentence(self.words)
        role = phrases.role_of(self.words, after, last.role if last else None)
        is_to_be_shown = role == "step" and isinstance(self.exercise.task.goal, Inequality)
        if not is_to_be_shown and _POSITIVE.fullmatch(source.body.strip()):
            # An equation is only about the states at which it is defined, so this adds nothing.
            self.drafts.append(Draft("announced", [source]))
            return Draft("aside", [source], is_remark=True)
        if last and last.sources[-1].number == source.number and _IN_REMARK.search(self.words):
            role = "aside" if role == "step" else role
        is_first = all(draft.role != "step" or not draft.is_bare for draft in self.drafts)
        is_law = (lead or self.may_quote_bare) and self._is_quoted_law(source.body)
        if is_law or (lead and _is_beside_the_point(lead, source.body)):
            role = "supposed"
        elif role == "step" and is_first and re.search(r"\b(?:problem|exercise|question)\b", lead):
            role = "aside"
        elif role in ("announced", "aside") and _is_chain(source.body):
            role = "step"
        if role == "assumed" and source.body in self.after_names:
            role = "step"
        draft = Draft(role, [source], is_bare=not lead, is_equivalent=bool(_IFF.fullmatch(lead)))
        draft.is_beside = role == "aside" or lead in ("but", "and", "now", "also")
        if (
            role == "aside"
            and last in self.drafts
            and last
            and last.sources[-1].number == source.number
        ):
            draft.is_remark = last.role == "step" or last.is_remark
        # What a step relies on must be known before it.
        relying = next((d for d in reversed(self.drafts) if d.role == "step"), None)
        place = self.drafts.index(relying) if draft.is_remark and relying else len(self.drafts)
        self.drafts.insert(place, draft)
        return draft

    def _is_quoted_law(self, formula: str) -> bool:
        """As a book states it, in letters that are not the exercise's."""
        letters = re.findall(r"\\?[^\W\d_]+", _QUOTED_LAW.sub(" ", formula))
        initials = {name[:1] for name in self.names}
        is_foreign = all(len(name) == 1 and name.casefold() not in initials for name in letters)
        is_general = (letters and is_foreign) or _OF_ANY_NETWORK.search(formula)
        return bool(is_general) and self.exercise.script.setting.sizes is None

    def _continued(self, link: Source) -> Draft | None:
        """None where it is taken for no link after all."""
        if self.opening is not None:
            opening = self.labels.source(self.opening.number, self.opening.label, self.opening.body)
            self.drafts.append(Draft("step", [opening], is_bare=True))
            return self.drafts[-1]
        steps = [d for d in self.drafts if d.role == "step" and d.sources[0].keyword == "have"]
        is_next = not re.search(r"\w", _LEADING_REMARK.sub("", self.words))
        if self.last and not self.last.is_remark and is_next:
            steps = [*(step for step in steps if step is not self.last), self.last]
        candidates: list[Draft | None] = [*steps[::-1][:_MOST_CANDIDATES]]
        if link.body in self.perhaps_links:
            candidates.append(None)
        elif not steps:
            cause = "a line that begins with = continues a step, and there is none"
            raise LineError(link.number, cause)
        elif len(steps) == 1 or steps[-1].is_bare or (is_next and not steps[-1].is_beside):
            return steps[-1]
        return self._chosen(link, candidates, is_next)

    def _chosen(self, link: Source, candidates: list[Draft | None], is_next: bool) -> Draft | None:
        """The words may have brought in a fact, which the link uses and does not continue."""
        if _GOES_BACK.search(self.words):
            candidates.sort(key=lambda draft: not (draft and (draft.is_bare or draft.sources[1:])))
        place = len(self.doubts)
        draft = candidates[self.choices[place] if place < len(self.choices) else 0]
        label = draft.sources[0].label if draft else ""
        self.doubts.append(Doubt(link.number, label, len(candidates), is_next))
        if draft:
            self.drafts.remove(draft)
            self.drafts.append(draft)
        return draft


def _give_reason(source: Source, words: str) -> None:
    source.by = phrases.reason_after(words)
    source.in_words = None if phrases.cites_keyword(words) else True


def _without_brackets(claim: str) -> str:
    enclosed = re.fullmatch(r"\s*\(((?:[^()]|\([^()]*\))*)\)\s*", claim)
    return enclosed[1] if enclosed else claim


def _is_beside_the_point(lead: str, formula: str) -> bool:
    """A case with no probability, or a dependence, which is meant to hold only in general."""
    is_case = re.search(r"\b(?:case|either|for|suppose|assume)\b", lead)
    return bool(_DEPENDENCE.search(formula) or (is_case and _NULL.fullmatch(formula)))


def _is_chain(formula: str) -> bool:
    """Whether it has several relations outside its brackets."""
    inner = re.compile(r"\([^()]*\)|\{[^{}]*\}")
    while inner.search(formula):
        formula = inner.sub("", formula)
    return len(RELATION.findall(formula)) > 1 and not INDEPENDENCE.search(formula)
