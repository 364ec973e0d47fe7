"""Lines as they are typed: broken where they are long, and with remarks in brackets."""

import re
from collections.abc import Iterator

from indep.proofs.homework.formulas import CHANCE, is_link
from indep.proofs.homework.passages import INDEPENDENCE, RELATION, check_length
from indep.text.proof_files.lines import LineError, without_comment

_UNFINISHED = re.compile(r"(?:(?<![<>!])=|[+×·/]|(?<!\*)\*|\s-)$")
_FURTHER_TERM = re.compile(r"\s*[-+*×·/]\s*(?:[Pp]r?\s*[(\[]|[\d(]|sum_)")
_IN_REMARK = re.compile(r"[(\[][^()\[\]]*$")
_BRACKETED = re.compile(
    r"(?<=[\w)\]])(?P<gap> +)[({](?P<words>(?:[^(){}]|\([^()]*\)|\{[^{}]*\}){1,300})[)}]"
)
_OPERATOR = re.compile(r"sum_\S*|\\[a-zA-Z]+|\b(?:sum|log|ln|exp|not|and|or)\b")


def with_broken_lines_joined(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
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
        is_unfinished = _UNFINISHED.search(before.rstrip()) or _FURTHER_TERM.match(masked)
        if is_open and (is_unfinished or _hangs_under(before, masked)):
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


def _hangs_under(before: str, line: str) -> bool:
    """Further factors may stand under the right side."""
    indent = len(line) - len(line.lstrip())
    is_under = 0 <= before.find("=") < indent and before.rstrip().endswith(")")
    return is_under and bool(CHANCE.match(line, indent))


def with_remarks_apart(line: str) -> str:
    """A remark in brackets after a formula is set as a document's reason is."""

    def apart(bracketed: re.Match[str]) -> str:
        rest = _OPERATOR.sub("", CHANCE.sub("", bracketed["words"]))
        is_last = len(bracketed["gap"]) > 1 and not line[bracketed.end() :].strip(". ")
        has_claim = INDEPENDENCE.search(rest) or "=" in rest
        has_words = re.search(r"\b[a-z]{2,}\b", rest) and not line[bracketed.start() - 1].isalpha()
        is_remark = has_words or (is_last and (has_claim or re.search("[a-zA-Z]{3}", rest)))
        return f"  [ {bracketed['words']} ]" if is_remark else bracketed[0]

    return _BRACKETED.sub(apart, line)
