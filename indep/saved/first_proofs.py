"""The proof files of format 1, which saved them as text alone. This reader is frozen too."""

import re
from dataclasses import dataclass, field

from indep.checker.proof_state import MODEL, Line
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Claim, Equation
from indep.saved.first_claims import (
    BARE,
    QUOTED,
    QUOTED_OR_UNCLOSED,
    Drawing,
    read_claim,
    read_expression,
    read_graph,
    unquoted,
)

_AXIOMS = ("symmetry", "decomposition", "weak_union", "contraction", "intersection")
_KEYWORD = re.compile(r"\s*(=|(?:model|positive|assume|have|by|qed)(?![\w.']))", re.IGNORECASE)
_LABEL = re.compile(rf"\s*({BARE})\s*[:：]")
_BY = re.compile(r"(?<![\w.'])(?:by(?![\w.'])|(?i:by)(?=\s++\w[\w\s,.'-]*+$))")
_WEAK_UNION = re.compile(r"weak[\s_-]*union", re.IGNORECASE)


@dataclass
class FirstProof:
    positive: bool = False
    model: Drawing | str | None = None  # a graph, or the name of a file
    entries: list[Line] = field(default_factory=list)


@dataclass
class _Cut:
    number: int
    keyword: str
    label: str
    body: str
    by: str | None


def read_proof(text: str, clock: Budget) -> FirstProof:
    groups, proof = _grouped(text), FirstProof()
    labels = {first.label: first.number for first, *_ in groups if first.label}
    _require(len(labels) == sum(bool(first.label) for first, *_ in groups), "a label is repeated")
    if any(first.keyword == MODEL for first, *_ in groups):
        labels[MODEL] = 0
    for first, *rest in groups:
        clock.spend(0)
        _require(first.keyword == "have" or first.by is None, "only a step has a `by`")
        if first.keyword == MODEL:
            _require(proof.model is None, "there are two models")
            body = first.body.strip().removeprefix(":").strip()
            proof.model = unquoted(body) if re.fullmatch(QUOTED, body) else read_graph(body)
        elif first.keyword in ("positive", "qed"):
            _require(not first.body.strip(), f"nothing follows the word {first.keyword}")
            proof.positive |= first.keyword == "positive"
        elif rest:
            proof.entries += _chain(first, rest, labels)
        elif first.keyword == "assume":
            proof.entries.append(Line("assume", first.number, first.label, read_claim(first.body)))
        else:
            cited = _citation(first, first, labels)
            claim = read_claim(first.body)
            proof.entries.append(Line("step", first.number, first.label, claim, *cited))
    _require(any(entry.role != "assume" for entry in proof.entries), "the proof has no steps")
    return proof


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise InputError(complaint)


def _grouped(text: str) -> list[list[_Cut]]:
    groups: list[list[_Cut]] = []
    for number, whole in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = _cut(number, whole.replace("\ufeff", "").replace("\u200b", ""))
        if line is None:
            continue
        if line.keyword not in ("=", "by"):
            groups.append([line])
            continue
        _require(groups and groups[-1][0].keyword == "have", f"line {number} continues no step")
        if line.keyword == "=":
            groups[-1].append(line)
        else:
            _require(groups[-1][-1].by is None, "a step has two `by`s")
            groups[-1][-1].by = line.by
    return groups


def _cut(number: int, whole: str) -> _Cut | None:
    masked = QUOTED_OR_UNCLOSED.sub(lambda name: '"' * len(name[0]), whole).split("#")[0].rstrip()
    if not masked:
        return None
    start = _KEYWORD.match(masked)
    if start is None:
        raise InputError(f"line {number}: format 1 has no such line")
    keyword, label, begin = start[1].lower(), "", start.end()
    if keyword in ("assume", "have"):
        if (named := _LABEL.match(masked, begin)) is None or named[1] == MODEL:
            raise InputError(f"line {number}: expected a label and a colon")
        label, begin = named[1], named.end()
    if keyword == "by":
        return _Cut(number, keyword, label, "", masked[begin:])
    if keyword != MODEL and (by := _BY.search(masked, begin)):
        return _Cut(number, keyword, label, whole[begin : by.start()], masked[by.end() :])
    return _Cut(number, keyword, label, whole[begin : len(masked)], None)


def _chain(first: _Cut, rest: list[_Cut], labels: dict[str, int]) -> list[Line]:
    sides: list[tuple[_Cut, Claim]] = []
    try:
        start = left = read_expression(first.body)
        _require(first.by is None, "a side alone has no `by`")
    except InputError:
        opening = read_claim(first.body)
        if not isinstance(opening, Equation):
            raise
        start, left = opening.left, opening.right
        sides.append((first, opening))
    for line in rest:
        right = read_expression(line.body)
        sides.append((line, Equation(left, right)))
        left = right
    links = [
        Line("link", line.number, first.label, claim, *_citation(first, line, labels))
        for line, claim in sides
    ]
    cites = None
    if all(link.cites is not None for link in links):
        cites = tuple(dict.fromkeys(label for link in links for label in link.cites or ()))
    return [*links, Line("ends", first.number, first.label, Equation(start, left), None, cites)]


def _citation(
    first: _Cut, line: _Cut, labels: dict[str, int]
) -> tuple[str | None, tuple[str, ...] | None]:
    if line.by is None:
        return None, None
    words = re.findall(r"[^\s,()]+", _WEAK_UNION.sub("weak_union", line.by))
    words = [word for word in words if word in labels or word not in ("and", "from")]
    rule = words.pop(0).lower() if words and words[0].lower() in _AXIOMS else None
    words = [MODEL if word.lower() == MODEL and word not in labels else word for word in words]
    is_earlier = (labels.get(word, first.number) < first.number for word in words)
    _require(words and all(is_earlier), f"line {line.number}: format 1 has no such reason")
    return rule, tuple(dict.fromkeys(words))
