"""The lines of a proof file or an exercise, cut into their parts."""

import re
from dataclasses import dataclass
from typing import Literal

from indep.checker.proof_state import MODEL
from indep.kernel.core.errors import InputError
from indep.kernel.independence.axioms import AXIOMS
from indep.text.names import BARE_NAME, KEYWORDS, QUOTED_NAME, QUOTED_OR_UNCLOSED, unknown_name
from indep.text.proof_files.citations import reason_in

Kind = Literal["proof", "exercise"]

QUOTED = re.compile(QUOTED_NAME)
_QUOTATION = re.compile(QUOTED_OR_UNCLOSED)
_KEYWORD = re.compile(
    rf"\s*((?:assume|have|by|qed|goal|allow|{'|'.join(KEYWORDS)}|functions|constants|events)(?![\w.']))",
    re.IGNORECASE,
)
_STEPS = re.compile(r"\s*steps\b(?=\s*(?::\s*)?(?:[-\d.]+|\w*)\s*$)", re.IGNORECASE)
_RELATION = r"(?!<=>|=>|<-+>)(?:!=|\u0338\s*=|[=<>≤≥≠≈∝⩽⩾])"
_CONTINUES = re.compile(rf"[\s$&]*(?:{_RELATION}|\\(?:[lg]eq?|neq?|approx|propto)\b)")
_REMARK = re.compile(
    r"(?:\\q?quad\s*|&+\s*)?\\text\{(?P<words>[^{}]{4,200})\}(?!\s*[(_])"
    r"(?:[\w\s.,]|\\text\{[^{}]{0,200}\}){0,200}+(?=\\\\|\\end\b|\$|$)"
)
_COLON = re.compile(r"\s*:")
_LABEL = re.compile(rf"\s*({BARE_NAME})\s*[:：]")
_BY = re.compile(r"(?<![\w.'])(?:by(?![\w.'])|(?i:by)(?=\s+\w[\w\s,.'()\]-]{0,200}$))")
_NUMBERED = re.compile(r"\s*(?:step\s*)?\(?(\d+)[.):]\s+(?![-+*/=])", re.IGNORECASE)
_LETTERED = re.compile(r"\s*([a-z]|[ivx]+)\)\s+(?![-+*/=])")
_SO = re.compile(r"\s*(?:so|then|hence|thus|therefore)\b,?\s+(?=[\w$\\(])", re.IGNORECASE)
_FILE_NAME = re.compile(
    r"[^\n#]*\.(?:proof|exercise)|[^\s#]*\.(?:answer|txt|tex|md|ipynb)", re.IGNORECASE
)
_MEANT = dict.fromkeys(("prove", "show", "claim"), "goal") | {
    "given": "assume",
    "suppose": "assume",
}
_MATHEMATICS = re.compile(r"[=<>≤≥≠≈∝⊥⫫⟂\\]|_\|\|_|\b(?:[Pp]|Pr)\s*[(\[]")


class LineError(InputError):
    def __init__(self, line: int, cause: object) -> None:
        super().__init__(line, str(cause))

    def __str__(self) -> str:
        return f"line {self.args[0]}: {self.args[1]}"


@dataclass
class Source:
    number: int
    keyword: str
    label: str
    body: str  # blanks stand where the keyword and label were, so that columns stay true
    by: str | None
    in_words: bool | None = None  # as in `Line`

    @property
    def after_colon(self) -> str:
        """The body of a header line, whose keyword a colon may follow."""
        return self.body.replace(":", " ", 1) if self.body.lstrip().startswith(":") else self.body


def grouped(text: str, kind: Kind) -> list[list[Source]]:
    """Each header line or step, with the lines that continue it."""
    groups: list[list[Source]] = []
    for line in _lines(text, kind):
        if line.keyword not in ("=", "by"):
            groups.append([line])
        elif not groups or groups[-1][0].keyword != "have":
            cause = f"a line that begins with {line.keyword} continues a step, and there is none"
            fix = "; a reason goes after its claim" if line.keyword == "by" else ""
            raise LineError(line.number, cause + fix)
        elif line.keyword == "=":
            groups[-1].append(line)
        elif groups[-1][-1].by is None:
            groups[-1][-1].by = line.by
        else:
            raise LineError(line.number, "the step has two `by`s")
    return groups


def _lines(text: str, kind: Kind) -> list[Source]:
    lines: list[Source] = []
    refuse_file_name(text)
    for number, whole in enumerate(re.split(r"\r\n?|\n", text), 1):
        whole = whole.replace("\ufeff", "").replace("\u200b", "")
        whole = _REMARK.sub(_blanked, whole) if kind == "proof" else whole
        if not (masked := without_comment(whole)):
            continue
        if lines or kind == "proof" or not _is_title(masked):
            lines.append(_cut(whole, masked, number, kind))
    return lines


def _blanked(remark: re.Match[str]) -> str:
    r"""A row may end in \text{chain rule} or \text{since ...}. A condition is no such remark."""
    words = remark["words"].strip(" (),.").removeprefix("by ")
    is_reason = words.startswith(("since", "because")) or reason_in(words)[0] is not None
    return " " * len(remark[0]) if is_reason else remark[0]


def refuse_file_name(text: str) -> None:
    if _FILE_NAME.fullmatch(text):
        raise LineError(1, "this is a file name, not the file's text; pass it as a pathlib.Path")


def without_comment(whole: str) -> str:
    """Quoted names are blotted out too, so that no word in them counts."""

    def blotted(match: re.Match[str]) -> str:
        return '"' * len(match[0]) if QUOTED.fullmatch(match[0]) else match[0]

    return _QUOTATION.sub(blotted, whole).split("#")[0].rstrip()


def _is_title(masked: str) -> bool:
    """Or a remark, such as may stand above an exercise."""
    if _STEPS.match(masked) and re.search(r"\d", masked):
        return False
    start = _KEYWORD.match(masked)
    return (start is None or start[1].lower() == "by") and not _MATHEMATICS.search(masked)


def _keyword(masked: str, number: int, kind: Kind) -> tuple[str, int]:
    """The kind of line, and where its keyword ends."""
    if start := _STEPS.match(masked):
        if kind == "proof":
            raise LineError(number, "`steps` is a line of an exercise; see `indep grade`")
        return "steps", start.end()
    if start := _KEYWORD.match(masked):
        word = start[1].lower()
        if word in ("goal", "allow") and kind == "proof":
            raise LineError(number, f"`{word}` is a line of an exercise; see `indep grade`")
        return word if word in KEYWORDS else word.removesuffix("s"), start.end()
    if _CONTINUES.match(masked):
        return "=", 0
    if _MATHEMATICS.search(masked.split()[0]) or masked.split()[1:2] in (["_||_"], ["⊥"]):
        starts = "`goal` or `assume`" if kind == "exercise" else "`have a:` or `assume a:`"
        raise LineError(number, f"a line with a claim begins with {starts}")
    if meant := _MEANT.get(masked.split()[0].lower().rstrip(":")):
        meant = "have" if meant == "goal" and kind == "proof" else meant
        raise LineError(number, f"unknown word {masked.split()[0]}; write `{meant}`")
    words = ("goal", "allow", "steps") if kind == "exercise" else ("have",)
    hint = unknown_name("word", masked.split()[0], (*KEYWORDS, "assume", *words))
    raise LineError(
        number, f"{hint} (a comment or a title begins with #, and a link of a chain with =)"
    )


def _cut(whole: str, masked: str, number: int, kind: Kind) -> Source:
    keyword, begin = _keyword(masked, number, kind)
    label, end, by = "", len(masked), None
    if keyword in ("assume", "have"):
        label, begin = _label(masked, begin, keyword, number, kind)
    elif keyword == "goal" and (colon := _COLON.match(masked, begin)):
        begin = colon.end()
    if masked.endswith("="):
        raise LineError(number, "in a chain, the = begins the next line")
    if keyword == "by":
        by, end = masked[begin:], begin
    elif keyword != MODEL and (match := _BY.search(masked, begin)):
        by, end = masked[match.end() :], match.start()
        if masked[end - 1 : end] + by.rstrip(".")[-1:] in ("()", "[]"):  # as in (by symmetry)
            by, end = by.rstrip(".")[:-1], end - 1
    return Source(number, keyword, label, " " * begin + whole[begin:end], by)


def _label(masked: str, begin: int, keyword: str, number: int, kind: Kind) -> tuple[str, int]:
    """The label, and where the claim begins. With none, a line goes by its number."""
    named = _LABEL.match(masked, begin)
    if named is None and kind == "proof":
        raise LineError(number, f"expected a label and a colon, as in `{keyword} a: X _||_ Y`")
    if (named := named or _NUMBERED.match(masked, begin) or _LETTERED.match(masked, begin)) is None:
        return f"#{number}", _after_lead(masked, begin, kind)
    if named[1] == MODEL or named[1].lower() in (*AXIOMS, "by"):
        raise LineError(number, f"{named[1]} cannot be a label, as it has a meaning after `by`")
    return named[1], _after_lead(masked, named.end(), kind)


def _after_lead(masked: str, begin: int, kind: Kind) -> int:
    lead = kind != "proof" and (_SO.match(masked, begin) or _COLON.match(masked, begin))
    return lead.end() if lead else begin
