"""Lines as they are typed: broken where they are long, and with remarks in brackets."""

import re
from collections.abc import Iterator

from indep.proofs.homework.drawn_lines import without_drawing
from indep.proofs.homework.formulas import CHANCE, depth_of, is_link
from indep.proofs.homework.passages import INDEPENDENCE, MARK, RELATION, check_length
from indep.text.proof_files.lines import LineError, without_comment

_UNFINISHED = re.compile(r"(?:(?<![<>!])=|[+×·/]|(?<!\*)\*|\s-)$")
_FURTHER_TERM = re.compile(r"\s*[-+*×·/]\s*(?:[Pp]r?\s*[(\[]|[\d(]|sum_)")
EQUATION_NUMBER = re.compile(
    r"(?:(?<!\s)\s{2,}|\t|(?<![-.\s])\s*[-.]{3,}\s*)"
    r"(?:\(|(?=[eE]q))(?:[eE]qn?\.? ?)?(\d{1,2}|[a-z*]|[ivx]+)\)?\s*$"
)
_ENDS_OPEN = re.compile(r"(?:(?:sum|[Σ∑])_?(?:\{[^{}]*\}|\w*)|\b[a-z]{2,})$")
_INNER = r"\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}|\[[^\[\]]*\]"
_ENCLOSED = rf"[({{\[](?P<words>(?:[^(){{}}\[\]]|{_INNER}){{1,300}})[)}}\]]"
_BRACKETED = re.compile(rf"(?<=[\w)\]])(?P<gap> +){_ENCLOSED}")
_GAP = re.compile(r"(?<=[\w)\]}%'])[,.;]?(?P<gap> +[-–—] +| *\t\s*| {2,})(?=[\w(\[\\Σ∑|]|/\*)")
_WORD = re.compile(r"\b(?!log|exp|sum[_({\[]|sum over \w+ of)[a-zA-Z][a-z]{2,}\b(?![(_])")
_COMMAND = re.compile(r"(?:sum|[Σ∑])_\S*|\\[a-zA-Z]+")
_NO_FACTOR = re.compile(r"[|/]|[(\[]?\((?:\d{1,2}|[a-z]|[ivx]+)\)")
_HINT = re.compile(
    r"\s*=\s*(?:\{\s*[a-zA-Z]{2}[^{}]*\}|[(\[⟨]\s*[a-zA-Z][a-zA-Z'’. -]{3,}[)\]⟩])?\s*"
)
_GOES_ON = re.compile(
    r"(?i)(?:by|from|using|and|or|for|so|hence|thus|then|therefore|i\.e|which|giv(?:es|ing))\b"
)
_OPERATOR = re.compile(r"sum_\S*|\\[a-zA-Z]+|\b(?:sum|log|ln|exp|not|and|or)\b")


def with_broken_lines_joined(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A line may end in a sign, or the next may begin with one."""
    joined: list[tuple[int, str]] = []
    sign = ""
    for number, line in without_drawing(lines):
        check_length(number, line)
        masked = without_comment(line)
        if not masked.strip() and sign:
            continue
        before = joined[-1][1] if joined else ""
        check_length(joined[-1][0] if joined else number, before)
        is_open = RELATION.search(before) and not RELATION.search(masked) and "#" not in before
        is_unfinished = _UNFINISHED.search(before.rstrip()) or _FURTHER_TERM.match(masked)
        if is_open and not sign and (is_unfinished or _hangs_under(before, masked)):
            joined[-1] = joined[-1][0], f"{before} {line}"
        elif _HINT.fullmatch(masked):  # the sign has a line of its own, perhaps with a reason
            sign = "="
        elif re.search(r"[)\]\d]\s*=$", masked):
            joined.append((number, sign + line[: len(masked) - 1]))
            sign = "="
        else:
            joined.append((number, line if is_link(masked) else sign + line))
            sign = ""
    if sign:
        raise LineError((joined or lines)[-1][0], "nothing follows the =")
    return iter(joined)


def _hangs_under(before: str, line: str) -> bool:
    """Further factors may stand under the right side."""
    indent = len(line) - len(line.lstrip())
    is_under = 0 <= before.find("=") < indent and before.rstrip().endswith(")")
    return is_under and bool(CHANCE.match(line, indent))


def with_remarks_apart(line: str) -> str:
    """A remark after a formula, in brackets or after a gap, is set as a document's reason is."""

    def apart(bracketed: re.Match[str]) -> str:
        rest = _OPERATOR.sub("", CHANCE.sub("", bracketed["words"]))
        is_last = len(bracketed["gap"]) > 1 and not line[bracketed.end() :].strip(". ")
        has_claim = INDEPENDENCE.search(rest) or "=" in rest
        has_words = re.search(r"\b[a-z]{2,}\b", rest) and not line[bracketed.start() - 1].isalpha()
        is_remark = has_words or (is_last and (has_claim or re.search("[a-zA-Z]{3}", rest)))
        return f"  [ {bracketed['words']} ]" if is_remark else bracketed[0]

    return _BRACKETED.sub(apart, _with_last_words_apart(line))


def _with_last_words_apart(line: str) -> str:
    """Words after a formula that is complete are a remark, whatever signs stand among them."""
    number = EQUATION_NUMBER.search(line)
    end = number.start() if number else len(without_comment(line))
    for gap in () if MARK.search(line) else _GAP.finditer(line, 0, end):
        formula, remark = line[: gap.start()], line[gap.end() : end].rstrip(". ")
        is_condition = remark.startswith("|") and INDEPENDENCE.search(formula)
        if _is_complete(formula) and not is_condition and _is_remark(remark, gap["gap"]):
            words = enclosed["words"] if (enclosed := re.fullmatch(_ENCLOSED, remark)) else remark
            return f"{formula}  [ {words} ]{line[end:]}"
    return line


def _is_complete(formula: str) -> bool:
    has_sign = RELATION.search(CHANCE.sub("", formula)) or INDEPENDENCE.search(formula)
    return bool(has_sign) and depth_of(formula) <= 0 and not _ENDS_OPEN.search(formula)


def _is_remark(text: str, gap: str) -> bool:
    """Far from the formula, anything is one but a further factor."""
    if not text or (_GOES_ON.match(text) and not gap.strip()):
        return False
    if gap.strip():  # a dash
        return bool(_WORD.match(text))
    first = re.split(r"\s{2,}|\t", text)[0]
    rest = _COMMAND.sub("", CHANCE.sub("", first))
    if gap == "  ":
        return bool(_WORD.match(text.lstrip("[/* ")) or (text[0] == "[" and _WORD.search(rest)))
    is_claim = "=" in rest or INDEPENDENCE.search(rest)
    is_factor = "(" in first and not _NO_FACTOR.match(first)
    return bool(is_claim or _WORD.search(rest) or not is_factor)
