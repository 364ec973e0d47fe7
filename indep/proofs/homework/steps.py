"""The steps, asides and header lines of a submission. All else in it is prose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from indep.checker.proof_state import MODEL
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, events_in
from indep.proofs.homework import phrases
from indep.proofs.homework.formulas import is_claim, is_link, labels_on_braces, spans_in
from indep.proofs.homework.passages import INDEPENDENCE, MARK, RELATION, Passages, check_length
from indep.proofs.homework.phrases import Role
from indep.text.names import BARE_NAME, KEYWORDS
from indep.text.proof_files.citations import CircleError, reason_in
from indep.text.proof_files.exercises import Exercise, RejectedError
from indep.text.proof_files.lines import LineError, Source, grouped, without_comment

_END_MARK = re.compile(
    r"(?:[∎□■]|\\(?:qed|(?:black)?square|Box)|\bq\.?e\.?d\b\.?)\s*$", re.IGNORECASE
)
_BULLET = re.compile(r"\s*(?:[-–*•]\s+|have\s+(?!been|shown))")
_LABEL = re.compile(
    rf"\s*(?:(?:step\s*)?\(?(\d+)[.):]\s+(?![-+*/=])|\(?([a-z]|[ivx]+)\)\s+(?![-+*/=])"
    rf"|({BARE_NAME})\s*[:：](?!=))",
    re.IGNORECASE,
)
_EQUATION_NUMBER = re.compile(r"(?:\s{2,}|\t|\s*\.{3,}\s*)\((\d{1,2}|[a-z*]|[ivx]+)\)\s*$")
_UNFINISHED = re.compile(r"(?:(?<![<>!])=|[+×·/]|(?<!\*)\*|\s-)$")
_NAMES_A_VALUE = re.compile(
    r"\b(?!(?:so|and|which|this|that|it|is|get|gives|have|then|thus|hence)\b)[^\W\d]{2,} *$", re.I
)
_FURTHER_TERM = re.compile(r"\s*[-+*×·/]\s*(?:[Pp]r?\s*[(\[]|[\d(]|sum_)")
_KEYWORD = re.compile(r"\s*([a-zA-Z]+)(?![\w.'(])\s*:?(.*)")
_MODEL = re.compile(r"[^,.]*(?:->|<-|--|[→←]).*|\s*(?:\"+|\S+\.\w+)\s*")
_POSITIVE = re.compile(r"(?:\\?[Pp]r?\s*\([^()]*\)[\s,]*)+(?:>|!=|≠|\\neq?|\\gt)\s*0\s*")
_QUOTED_LAW = re.compile(r"\\(?:mid|frac|perp|sum|cdot|cap|Pr)|\bsum|_\|\|_|\bPr?\b|\bp\b")


@dataclass(eq=False)
class Draft:
    role: Role
    sources: list[Source]
    is_remark: bool = False  # on the step that stands before it in its sentence
    is_bare: bool = False  # no words stand before it


@dataclass
class Written:
    """`groups` are as `lines.grouped` gives them."""

    groups: list[list[Source]] = field(default_factory=list)
    asides: set[str] = field(default_factory=set)  # their labels


def _variables_of(exercise: Exercise) -> set[str]:
    claims = [exercise.task.goal, *(entry.claim for entry in exercise.script.entries)]
    names = {name for claim in claims for name, _ in events_in(claim)}
    return names | set(exercise.script.setting.declared)


def names_in(exercise: Exercise) -> set[str]:
    """Its variables and functions, in lower case."""
    names = *_variables_of(exercise), *exercise.script.setting.functions
    return {name.casefold() for name in names}


def headers_in(passages: Passages, exercise: Exercise) -> list[list[Source]]:
    """For an answer that is a table, whose other mathematics is taken for remarks."""
    names = names_in(exercise)
    lines = (_header(number, line, passages, names) for number, line in passages.lines)
    return [[line] for line in lines if line]


def steps_in(passages: Passages, exercise: Exercise, clock: Budget) -> Written:
    if passages.problem:
        raise passages.problem
    reader = _Reader(passages, exercise)
    for number, line in _with_broken_lines_joined(passages.lines):
        clock.renewed().spend()  # which watches the time
        reader.read(number, line)
    return reader.written()


def _with_broken_lines_joined(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A line may end in a sign, or the next may begin with one."""
    joined: list[tuple[int, str]] = []
    sign = ""
    for number, line in lines:
        check_length(number, line)
        masked = without_comment(line)
        if not masked.strip() and sign:
            continue
        before = joined[-1][1] if joined else ""
        check_length(joined[-1][0] if joined else number, before)
        is_open = RELATION.search(before) and not RELATION.search(masked) and "#" not in before
        if is_open and (_UNFINISHED.search(before.rstrip()) or _FURTHER_TERM.match(masked)):
            joined[-1] = joined[-1][0], f"{before} {line}"
        elif re.search(r"[)\]\d]\s*=$", masked):
            joined.append((number, sign + line[: len(masked) - 1]))
            sign = "="
        else:
            joined.append((number, line if is_link(masked) else sign + line))
            sign = ""
    if sign:
        raise LineError(joined[-1][0], "nothing follows the =")
    return iter(joined)


def _header(number: int, line: str, passages: Passages, names: set[str]) -> Source | None:
    """A line such as "Model answer" only begins like one."""
    line = MARK.sub(lambda mark: passages.formula(mark[0]), line)
    match = _KEYWORD.fullmatch(without_comment(line))
    if match is None:
        return None
    word, rest = match[1].lower(), match[2]
    is_keyword = word in KEYWORDS or word.removesuffix("s") in KEYWORDS
    if not is_keyword and word not in ("allow", "steps", "assume", "goal"):
        return None
    check_length(number, line)
    in_formulas = "".join(rest[start:end] for start, end in spans_in(rest, names))
    is_bare = not re.search(r"[^\W\d]{2}", rest) or len(in_formulas) >= len(rest.strip(" .")) - 1
    if word == MODEL:
        is_header = bool(_MODEL.fullmatch(rest)) and not passages.is_document
    elif word in ("positive", "gaussian"):
        is_header = not rest.strip()
    elif word == "allow":
        is_header = reason_in(rest)[0] is not None
    elif word == "steps":
        is_header = rest.strip().isdecimal()
    elif word in ("assume", "goal"):
        is_labelled = (
            word == "assume" and _LABEL.match(rest) and not rest.strip().startswith("that")
        )
        is_header = is_claim(rest) and bool(is_labelled or (is_bare and match[1] == "goal"))
    else:
        is_definition = word == "let" and re.match(r"\s*[^\WPp]\w*(?:\(.*?\))?\s*:?=.*[(\[]", rest)
        is_declared = word != "let" and is_bare and bool(rest.strip())
        is_header = match[1] == word and bool(is_definition or is_declared)
    if not is_header:
        return None
    ((source,),) = grouped("\n" * (number - 1) + line, "exercise")
    return source


class _Reader:
    def __init__(self, passages: Passages, exercise: Exercise) -> None:
        self.passages, self.exercise, self.names = passages, exercise, names_in(exercise)
        self.variables = _variables_of(exercise)
        self.drafts: list[Draft] = []
        self.labels = dict.fromkeys(exercise.labels, 0)
        self.words = ""  # since the last formula
        self.last: Draft | None = None
        self.opening: Source | None = None  # an expression that a chain may go on from

    def read(self, number: int, whole: str) -> None:
        if header := _header(number, whole, self.passages, self.names):
            self.drafts.append(Draft("step", [header]))
            if header.label:
                self.labels.setdefault(header.label, number)
            return
        line = "" if whole.lstrip().startswith("%") else without_comment(whole)
        line = _END_MARK.sub("", line).rstrip()
        if not line.strip():
            self.words += "\n\n" if not whole else ""
            return
        line, label = self._without_label(number, line)
        if label and not label.isdecimal() and re.match(rf"\s*{label}\s*:", whole):
            self.words += f"{label}: "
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
            self._add(Source(number, "have", label, text, None), line[end:following])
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
        if match := _LABEL.match(line):
            return " " * match.end() + line[match.end() :], match[1] or match[2] or match[3]
        if match := _EQUATION_NUMBER.search(line):
            return line[: match.start()], match[1]
        return line, ""

    def _text(self, whole: str, line: str, start: int, end: int) -> str:
        if MARK.fullmatch(line[start:end]):
            return self._in_exercise_case(
                _END_MARK.sub("", self.passages.formula(line[start:end])).rstrip(" .")
            )
        formula = re.sub(r"(?<=\d )x(?= [\d(])", "*", whole[start:end])
        if formula.startswith("=") and _NAMES_A_VALUE.search(line[:start]):
            formula = f" {formula[1:]}"  # as in "Numerator = ...", which continues no chain
        return " " * start + self._in_exercise_case(formula)

    def _in_exercise_case(self, formula: str) -> str:
        """Who writes p(x, y) for P(X, Y) also writes x ⊥ y."""
        if not INDEPENDENCE.search(formula) or RELATION.search(formula):
            return formula

        def spelled(name: re.Match[str]) -> str:
            is_other_case = name[0] not in self.variables and name[0].upper() in self.variables
            return name[0].upper() if is_other_case else name[0]

        return re.sub(r"(?<![\\\w])[a-z](?:_\d+)?(?![\w(])", spelled, formula)

    def _read_without_claim(
        self, number: int, line: str, label: str, formulas: list[tuple[int, int, str]]
    ) -> None:
        reason = phrases.reason_after(line) if line.lstrip().startswith("by ") else None
        if reason and self.last and not self.words.strip(". \n") and not self.passages.is_document:
            self.last.sources[-1].by = self.last.sources[-1].by or reason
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
            self.drafts.append(Draft("aside", [self._labelled(number, "", claim)]))

    def _labelled(self, number: int, label: str, body: str) -> Source:
        if not label or label in self.labels or label == MODEL or reason_in(label)[0]:
            label, count = f"#{number}", 1
            while label in self.labels:
                count += 1
                label = f"#{number}.{count}"
        self.labels[label] = number
        return Source(number, "have", label, body, None)

    def _add(self, source: Source, after: str) -> None:
        if is_link(source.body):
            draft = self._continued(source)
            source.keyword = "="
            draft.sources.append(source)
        else:
            source = self._labelled(source.number, source.label, source.body)
            draft = self._begin(source, after)
        source.by = phrases.reason_after(after)
        self.last, self.words, self.opening = draft, "", None
        for claim in labels_on_braces(source.body):
            self.drafts.append(Draft("aside", [self._labelled(source.number, "", claim)], True))

    def _begin(self, source: Source, after: str) -> Draft:
        last, lead = self.last, phrases.last_sentence(self.words)
        role = phrases.role_of(self.words, after, last.role if last else None)
        if role != "step" and _POSITIVE.fullmatch(source.body.strip()):
            # An equation is only about the states at which it is defined, so this adds nothing.
            self.drafts.append(Draft("announced", [source]))
            return Draft("aside", [source], is_remark=True)
        is_first = all(draft.role != "step" or not draft.is_bare for draft in self.drafts)
        if lead and self._is_quoted_law(source.body):
            role = "supposed"
        elif role == "step" and is_first and re.search(r"\b(?:problem|exercise|question)\b", lead):
            role = "aside"
        elif role in ("announced", "aside") and _is_chain(source.body):
            role = "step"
        draft = Draft(role, [source], is_bare=not lead)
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
        return bool(letters) and is_foreign and self.exercise.script.setting.sizes is None

    def _continued(self, link: Source) -> Draft:
        if self.opening is not None:
            opening = self._labelled(self.opening.number, self.opening.label, self.opening.body)
            self.drafts.append(Draft("step", [opening], is_bare=True))
            return self.drafts[-1]
        last = self.last
        if last and not last.is_remark and not re.search(r"\w", self.words):
            last.role = "step"
            return last
        for draft in reversed(self.drafts):
            if draft.role == "step" and draft.sources[0].keyword == "have":
                return draft
        raise LineError(
            link.number, "a line that begins with = continues a step, and there is none"
        )

    def written(self) -> Written:
        written = Written()
        for draft in self.drafts:
            first = draft.sources[0]
            if draft.role in ("announced", "supposed"):
                del self.labels[first.label]
                continue
            if draft.role == "assumed":
                first.keyword, first.by = "assume", None
            elif draft.role == "aside":
                written.asides.add(first.label)
            written.groups.append(draft.sources)
        for group in written.groups:
            for source in group:
                if source.by is not None and not self._understands(source, group[0]):
                    source.by = None
        return written

    def _understands(self, source: Source, first: Source) -> bool:
        has_model = self.exercise.script.setting.has_model
        try:
            return phrases.is_understood(
                source.by or "", self.labels, first.label, first.number, has_model
            )
        except CircleError as error:
            raise RejectedError(f"line {source.number}: {error}") from None


def _is_chain(formula: str) -> bool:
    """Whether it has several relations outside its brackets."""
    inner = re.compile(r"\([^()]*\)|\{[^{}]*\}")
    while inner.search(formula):
        formula = inner.sub("", formula)
    return len(RELATION.findall(formula)) > 1 and not INDEPENDENCE.search(formula)
