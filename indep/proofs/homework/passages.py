"""A submission as numbered lines of words and mathematics, whatever it was written in."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from indep.documents.parts import Mathematics, Place, Prose
from indep.documents.reading import format_of, read_document
from indep.text.proof_files.lines import LineError

if TYPE_CHECKING:
    from indep.documents.statements import Statement

MAX_LINE = 10_000

# In a line, each formula that stood between delimiters is one character of a private-use plane.
_FIRST_MARK = 0xF0000
MARK = re.compile("[\U000f0000-\U0010ffff]")
RELATION = re.compile(
    r"(?<![-<=])(?:[<>!:]?=(?!>)|<(?![-=])|>)|[≤≥≠≈∝⩽⩾]"
    r"|\\(?:[lg]eq?(?:slant)?|neq?|[lg]t|approx|propto|equiv|simeq)(?![a-zA-Z])"
)
INDEPENDENCE = re.compile(
    r"[⊥⫫⟂]|_\|\|?_|\\(?:n?perp|bot|(?:not|n)?indep(?:endent)?|(?:big|n)?ci|CI|Perp|upmodels)"
    r"(?![a-zA-Z])"
)

_DELIMITER = re.compile(r"\$|\\[\[(]|\\(?:begin|documentclass|section|item|newcommand|input)\b")
_UNREAD = re.compile(r"\\include(?:graphics|pdf)|!\[[^\]\n]*\]\(|<img\b|```")
_STATEMENT = re.compile(r"\\begin\{(?:theorem|claim|lemma|proposition)\*?\}")
_BREAK = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\item\b(?:\[[^\]\n]*\])?|\\par\b")
_REFERENCE = re.compile(r"\\(?:eq|c|auto)?ref\{[^{}]*\}")
_MARKUP = re.compile(
    r"\\(?:label|[hv]space\*?|cite|title|author|date)\{[^{}]*\}"
    r"|\\(?:text(?:bf|it|tt|sc|rm)?|emph|underline|paragraph\*?)\{(?P<kept>[^{}]*)\}"
    r"|\\(?:noindent|maketitle|(?:small|med|big)skip|newline|hfill|q?quad|centering)\b"
    r"|\\[\\#, ]|\*\*|(?<!\S)#(?=\S)|`|^[ \t]*>(?!=)|~",
    re.MULTILINE,
)
_RANGE = re.compile(r"\\text\{\s*for\s*\}\s*\w+\s*(?:[<>]?=|[≤≥]|\\[lg]eq?\b)[^()]*")


@dataclass
class Passages:
    lines: list[tuple[int, str]] = field(default_factory=list)  # several may have one number
    formulas: list[str] = field(default_factory=list)  # for which the marks stand
    verbatim: str = ""  # with macros expanded and no comments, to look for a table in
    is_document: bool = False
    is_incomplete: bool = False  # it has a picture or code, or names a file: none is read
    problem: LineError | None = None

    def mark(self, formula: str) -> str:
        self.formulas.append(formula)
        return chr(_FIRST_MARK + len(self.formulas) - 1)

    def formula(self, mark: str) -> str:
        return self.formulas[ord(mark) - _FIRST_MARK]

    def write(self, number: int, text: str, *, anew: bool = False) -> None:
        if anew or not self.lines or self.lines[-1][0] != number:
            self.lines.append((number, text))
        else:
            self.lines[-1] = number, self.lines[-1][1] + text


def check_length(number: int, line: str) -> None:
    if len(line) > MAX_LINE:
        raise LineError(number, f"it is longer than the limit of {MAX_LINE:,} characters a line")


def passages_of(text: str) -> Passages:
    """The lines of a notebook are counted through its Markdown cells."""
    text = MARK.sub("", re.sub(r"\r\n?", "\n", re.sub("[\ufeff\u200b]", "", text)))
    if not text.lstrip().startswith("{"):  # a notebook may be all on one line
        for number, line in enumerate(text.split("\n"), 1):
            check_length(number, line)
    format, has_unread = format_of(text), bool(_UNREAD.search(text))
    if format != "notebook" and not _DELIMITER.search(text):
        lines = list(enumerate(text.split("\n"), 1))
        return Passages(lines, verbatim=text, is_incomplete=has_unread)
    if format == "markdown":  # or a rule under a proof would make a heading of it
        text = re.sub(r"(?m)^(?:-{3,}|={3,})[ \t]*$", "", text)
        text = _with_plain_blocks_as_prose(text)
    document = read_document(text, format)
    passages = Passages(is_document=True, is_incomplete=has_unread or bool(document.warnings))
    cell, above, verbatim, height = None, 0, [], 1
    for section in document.sections:
        passages.write(passages.lines[-1][0] if passages.lines else 1, "", anew=True)
        for part in section.parts:
            if part.place.cell != cell:
                cell, above = part.place.cell, passages.lines[-1][0] if cell else 0
                passages.write(above, "", anew=True)
            written = f"${part.latex}$" if isinstance(part, Mathematics) else part.text
            gap = max(0, above + part.place.line - height)
            verbatim.append("\n" * gap + written)
            height += gap + written.count("\n")
            if isinstance(part, Prose):
                _add_prose(passages, part.text, above + part.place.line)
            elif isinstance(part, Mathematics):
                _add_mathematics(passages, part, above)
    # Markdown's code, which is no part of the document, may hold a table.
    passages.verbatim = text if format == "markdown" else "".join(verbatim)
    return passages


def _with_plain_blocks_as_prose(markdown: str) -> str:
    """Formulas are often typed in a fence with no language, or indented, to keep them in line."""
    lines, language = [], None
    for line in markdown.split("\n"):
        fence = re.fullmatch(r"\s*```\s*(\S*)\s*", line)
        closes = fence is not None and language is not None
        if fence and not closes:
            language = fence[1]
        is_plain = language in (None, "", "text", "txt", "plain")
        lines.append(line if not is_plain else "" if fence else line.lstrip())
        if closes:
            language = None
    return "\n".join(lines)


def _add_prose(passages: Passages, text: str, number: int) -> None:
    text = _BREAK.sub(" . ", _STATEMENT.sub(" . Claim: ", _REFERENCE.sub("there", text)))
    text = _MARKUP.sub(lambda match: f" {match['kept'] or ''} " + "\n" * match[0].count("\n"), text)
    for below, line in enumerate(text.replace("\\%", "%").split("\n")):
        passages.write(number + below, line)


def _add_mathematics(passages: Passages, mathematics: Mathematics, above: int) -> None:
    from indep.documents.statements import statements_in

    number = above + mathematics.place.line
    if mathematics.problem:
        passages.problem = passages.problem or LineError(number, mathematics.problem)
    is_inline = mathematics.environment == "$"
    for statement in statements_in(mathematics):
        if is_inline:
            is_claim = RELATION.search(statement.text) or INDEPENDENCE.search(statement.text)
            text = passages.mark(statement.text + _range(statement)) if is_claim else statement.text
            passages.write(number, f" {statement.lead} {text}{_bracketed(statement.reason)} ")
        else:
            _add_display(passages, statement, above)
    if is_inline and re.search(r"\.\s*$", mathematics.latex):
        passages.write(number, ". ")
    if not is_inline:
        passages.write(max(number, passages.lines[-1][0]), " ", anew=True)


def _add_display(passages: Passages, statement: Statement, above: int) -> None:
    """Each link has a line, so that it has its own reason and its own number."""

    def write(place: Place, lead: str, formula: str, reason: str) -> None:
        line = f"{lead} {passages.mark(formula)}{_bracketed(reason)}"
        passages.write(above + place.line, line, anew=True)

    if not statement.links or _range(statement):
        write(statement.place, statement.lead, statement.text + _range(statement), statement.reason)
        return
    first, *rest = statement.links
    opening = f"{statement.first} {first.relation} {first.right}".strip()
    write(statement.place, statement.lead, opening, first.reason)
    for link in rest:
        write(link.place, "", f"{link.relation} {link.right}", link.reason)


def _bracketed(reason: str) -> str:
    return f" [ {reason} ]" if reason else ""


def _range(statement: Statement) -> str:
    """A qualifier such as "for i = 1..3". Any other, such as "for all x", says nothing more."""
    return f" {statement.qualifier}" if _RANGE.fullmatch(statement.qualifier) else ""
