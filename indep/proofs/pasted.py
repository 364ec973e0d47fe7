"""Displays that are pasted from LaTeX, as the steps of a proof file with the same line numbers."""

import re

from indep.documents.parts import Directive, Mathematics, Prose
from indep.text.names import KEYWORDS
from indep.text.proof_files.lines import LineError

_DISPLAY = re.compile(r"^[ \t]*(?:\\begin\{|\\\[|\$\$)", re.MULTILINE)
_ROW = re.compile(r"^[^#\n]*(?:&\s*(?:=|\\propto)|=\s*&)", re.MULTILINE)
_STEP = re.compile(r"^\s*have\b", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(rf"\s*(?:#|(?:assume|qed|{'|'.join(KEYWORDS)})s?\b)", re.IGNORECASE)
_MAKES_CLAIM = re.compile(r"[=≤≥≠∝⊥⫫⟂]|_\|\|_|\\(?:perp|propto|[lg]eq?)\b")
_FOR_ALL_STATES = re.compile(r"(?:\\forall|∀|\\text\{\s*for all\s*\})[\w\s,]*")


def with_steps(text: str) -> str:
    """A text with a `have` is left as it is. Header lines and assumptions stay where they are."""
    if _STEP.search(text) or not (_DISPLAY.search(text) or _ROW.search(text)):
        return text
    from indep.documents.latex import read_latex

    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    headers = {number: line for number, line in enumerate(lines, 1) if _HEADER.match(line)}
    latex = "\n".join("%" if number in headers else line for number, line in enumerate(lines, 1))
    if not _DISPLAY.search(latex):
        latex = f"\\begin{{align}}{latex}\n\\end{{align}}"
    document, proof = read_latex(latex, None), _Proof(headers)
    for part in (part for section in document.sections for part in section.parts):
        proof.add(part)
    return "\n".join(proof.lines.get(n, "") for n in range(1, max(proof.lines, default=0) + 1))


class _Proof:
    def __init__(self, lines: dict[int, str]) -> None:
        self.lines = lines
        self._last = 0  # the line that the latest step ends on

    def add(self, part: Prose | Directive | Mathematics) -> None:
        if isinstance(part, Directive):
            self._put(part.place.line, part.text)
        elif isinstance(part, Mathematics) and part.problem:
            raise LineError(part.place.line, part.problem)
        elif isinstance(part, Mathematics) and part.environment != "$":
            self._add_display(part)
        elif claim := _MAKES_CLAIM.search(
            words := part.text if isinstance(part, Prose) else part.latex
        ):
            raise LineError(
                part.place.line + words.count("\n", 0, claim.start()),
                "this claim is in no display; if it is granted, write `assume a: CLAIM` on a line "
                "of its own; for a whole document, use `indep proofread`",
            )

    def _add_display(self, display: Mathematics) -> None:
        from indep.documents.statements import statements_in

        for statement in statements_in(display):
            if statement.first:
                line = self._free(statement.place.line)
                self._put(line, f"have line{line}: {statement.first}")
            for link in statement.links:
                if self._last >= link.place.line:
                    self.lines[self._last] += f" {link.relation} {link.right}"
                else:
                    self._put(link.place.line, f"{link.relation} {link.right}")
            if self._last and not _FOR_ALL_STATES.fullmatch(statement.qualifier):
                self.lines[self._last] += f" {statement.qualifier}".rstrip()

    def _free(self, line: int) -> int:
        line = max(line, self._last + 1)
        while line in self.lines:
            line += 1
        return line

    def _put(self, line: int, text: str) -> None:
        self._last = self._free(line)
        self.lines[self._last] = text
