"""The header lines that a submission repeats or adds."""

import re

from indep.checker.proof_state import MODEL
from indep.proofs.homework.formulas import is_claim, spans_in
from indep.proofs.homework.notation import names_in
from indep.proofs.homework.passages import MARK, Passages, check_length
from indep.text.names import BARE_NAME, KEYWORDS
from indep.text.proof_files.citations import reason_in
from indep.text.proof_files.exercises import Exercise
from indep.text.proof_files.lines import Source, grouped, without_comment

LABEL = re.compile(
    rf"\s*(?:(?:step\s*)?\(?(\d+)(?:[.):]|(?<=step \d) [-–—])\s+(?![-+*/=])"
    rf"|\(?([a-z]|[ivx]+)\)\s+(?![-+*/=])"
    rf"|({BARE_NAME})\s*[:：](?!=))",
    re.IGNORECASE,
)
_KEYWORD = re.compile(r"\s*([a-zA-Z]+)(?![\w.'(])\s*:?(.*)")
_MODEL = re.compile(r"[^,.]*(?:->|<-|--|[→←]).*|\s*(?:\"+|\S+\.\w+)\s*")


def headers_in(passages: Passages, exercise: Exercise) -> list[list[Source]]:
    """For an answer that is a table, whose other mathematics is taken for remarks."""
    names = names_in(exercise)
    lines = (header_in(number, line, passages, names) for number, line in passages.lines)
    return [[line] for line in lines if line]


def header_in(number: int, line: str, passages: Passages, names: set[str]) -> Source | None:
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
        is_labelled = word == "assume" and LABEL.match(rest) and not rest.strip().startswith("that")
        is_header = is_claim(rest) and bool(is_labelled or (is_bare and match[1] == "goal"))
    else:
        is_header = match[1] == word != "let" and is_bare and bool(rest.strip())
    if not is_header:
        return None
    ((source,),) = grouped("\n" * (number - 1) + line, "exercise")
    return source
