"""Where the formulas stand in a line of words and mathematics."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from indep.documents.parts import Place
from indep.proofs.homework.passages import INDEPENDENCE, MARK, RELATION

Span = tuple[int, int]

_TOKEN = re.compile(rf"{MARK.pattern}|//|(?:(?!{MARK.pattern})\S)+")
_WORD = re.compile(
    r"[(\[*_]*(?P<word>i\.e|e\.g|[^\W\d_](?:[^\W\d_]|['’]|-(?=[^\W\d_]{2}))*)[)\]*_.,:;!?]*"
)
_SEPARATOR = re.compile(
    r"[.,;:!?∴∵•—–]+|//|[\[\]]|<?==?>|[⇒⟹⇔⟺→]|->"
    r"|\\(?:implies|iff|therefore|because|(?:Longright|Right|Leftright|Longleftright)arrow)"
)
_OPERATORS = ("sum", "prod", "log", "ln", "exp", "pr", "prob", "do")
_INTEGRAL = re.compile(r"[∫∬∭]|\\i+nt")
_DIFFERENTIAL = re.compile(r"(?:d[^\W\d_o]'*)+[.,;]?")
_SIGN = re.compile(r"[|∣∩∪+*/×·]|\\mid|\\cdot|\\times")
_PREPOSITIONS = (
    "on",
    "over",
    "of",
    "from",
    "to",
    "by",
    "and",
    "with",
    "given",
    "using",
    "out",
    "in",
)
_RANGE = re.compile(r"for\s+(?:all\s+)?\w+\s*(?:[=<>≤≥]|\\[lg]eq?\b)|for\s+\w+\s+in\b")
_APPLIED = re.compile(r"[\w}]\s*[(\[]|\\[a-zA-Z]+\s*\{")
_ABOUT_GRAPH = re.compile(r"[\s\\]*(?:(?:mathrm|text|operatorname)\{)?(?:pa|parents|nd)\b", re.I)
_OF_SETS = re.compile(r"[∩∪∅]|\\(?:(?:big)?c[au]p|setminus|emptyset)")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox)\s*\{[^{}]*\}")
CHANCE = re.compile(
    r"(?:\\[a-z]+\{(?:P|Pr)\}|(?<![a-zA-Z])\\?(?:Pr|[Pp])) ?[(\[](?P<events>[^()\[\]]{0,300})[)\]]"
)
PROBABILITY = re.compile(r"(?<![a-zA-Z])(?:[Pp]|Pr)\}?\s*[(\[]")


def is_claim(formula: str) -> bool:
    """A formula such as x = 1, or X -> Y, says nothing about probabilities."""
    if INDEPENDENCE.search(formula) or is_link(formula):
        return True
    if not RELATION.search(CHANCE.sub("", formula)) or _ABOUT_GRAPH.match(formula):
        return False
    if _OF_SETS.search(formula) and not PROBABILITY.search(formula):
        return False
    is_arithmetic = not re.search(r"[^\W\d_]", _COMMAND.sub("", formula))
    return is_arithmetic or bool(_APPLIED.search(formula))


def is_link(formula: str) -> bool:
    return bool(RELATION.match(formula.lstrip(" &")))


def spans_in(line: str, names: Collection[str]) -> list[Span]:
    """The stretches of mathematics. `names` are the exercise's, in lower case."""
    tokens = list(_TOKEN.finditer(line))
    is_word = _which_are_words(line, tokens, names)
    spans: list[Span] = []
    for words, group in groupby(range(len(tokens)), is_word.__getitem__):
        places = list(group)
        if not words:
            before = tokens[places[0] - 1][0].lower() if places[0] else ""
            spans += _formulas_in(line, [tokens[place] for place in places], before)
    return spans


def _which_are_words(line: str, tokens: list[re.Match[str]], names: Collection[str]) -> list[bool]:
    texts = [token[0] for token in tokens]
    is_word: list[bool] = []
    depth, has_words = 0, False
    for place, text in enumerate(texts):
        before, after = texts[place - 1] if place else "", "".join(texts[place + 1 : place + 2])
        is_apart = line.endswith("  ", 0, tokens[place].start()) and before[-1:] not in "=*/+-"
        is_reason = text == "[" and bool(MARK.match(before) or _WORD.fullmatch(after) or is_apart)
        if is_reason or (depth == 0 and text != "[" and _SEPARATOR.fullmatch(text)):
            is_word.append(True)
            continue
        word = _WORD.fullmatch(text) if depth == 0 else None
        if (
            word
            and _DIFFERENTIAL.fullmatch(text)
            and _INTEGRAL.search(line, 0, tokens[place].start())
        ):
            is_word.append(False)
        elif word and text in ("and", "or", "not", "for"):
            joins = text == "not" or (place > 0 and not has_words)
            is_joint = _RANGE.match(line, tokens[place].start()) if text == "for" else joins
            is_word.append(
                not is_joint or _is_word(after, "", "", names) or MARK.match(after) is not None
            )
        else:
            is_word.append(word is not None and _is_word(text, before, after, names))
        has_words = has_words or is_word[-1]
        if not is_word[-1]:
            depth = max(0, depth + depth_of(text))
    return is_word


def _is_word(text: str, before: str, after: str, names: Collection[str]) -> bool:
    match = _WORD.fullmatch(text)
    if match and match["word"].lower() == "sum" and (after.isalpha() and len(after) > 1):
        return before != "="  # as in "sum out C"
    if match is None or match["word"].casefold() in (*names, *_OPERATORS):
        return False
    if len(match["word"].rstrip("'’")) == 1:
        return match["word"] in "aAI" and len(text) == 1 and _is_word(after, "", "", names)
    is_operand = INDEPENDENCE.fullmatch(before) or _SIGN.fullmatch(before) or before == "="
    return not (is_operand or (text.isalpha() and INDEPENDENCE.fullmatch(after)))


def _formulas_in(line: str, tokens: list[re.Match[str]], before: str) -> Iterator[Span]:
    """A stretch with no word in it may still hold several, or begin with the end of a phrase."""
    start, depth = tokens[0].start(), 0
    for place, token in enumerate(tokens):
        text, so_far = token[0], line[start : token.end()]
        depth += depth_of(text)
        following = tokens[place + 1] if place + 1 < len(tokens) else None
        if following is not None and not (MARK.match(text) or MARK.match(following[0])):
            rest = line[following.start() : tokens[-1].end()]
            if depth > 0 or not _ends_formula(so_far, rest, before):
                continue
        if depth < 0:  # the bracket of a remark, as in (since X _||_ Y)
            so_far = so_far.rstrip(".,;:").removesuffix(")").removesuffix("]")
        yield start, start + len(re.sub(r"(?:[,;:]|(?<!\.)\.)$", "", so_far))
        start, depth, before = following.start() if following else 0, 0, ""


def _ends_formula(so_far: str, rest: str, before: str) -> bool:
    if re.search(r"(?:[;:]|(?<!\.)\.)$", so_far):
        return True
    if not so_far.endswith(",") or _RANGE.search(so_far):
        return False
    if INDEPENDENCE.search(so_far):
        return bool(PROBABILITY.match(rest))
    if RELATION.search(so_far) or PROBABILITY.match(rest) or not re.search(r"[^\W\d]", so_far):
        return True
    return before in _PREPOSITIONS


def parted(formula: str, sign: re.Pattern[str]) -> list[str]:
    """The parts between the signs that stand outside all brackets."""
    parts, start, depth, counted = [], 0, 0, 0
    for match in sign.finditer(formula):
        depth, counted = depth + depth_of(formula[counted : match.start()]), match.start()
        if depth == 0:
            parts.append(formula[start : match.start()])
            start = match.end()
    return [*parts, formula[start:]]


def depth_of(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def labels_on_braces(formula: str) -> Iterator[str]:
    """What each label claims of what it stands under. One that only names it claims nothing."""
    for content, label in _braces(formula):
        value = RELATION.sub("", label, count=1).strip() if is_link(label) else label
        is_number = re.fullmatch(r"(?:\\[dt]?frac|[\d./{}\s])+", value)
        if INDEPENDENCE.search(label):
            yield label
        elif is_number or PROBABILITY.search(value):
            yield f"{content} {'' if is_link(label) else '='} {label}"


def names_on_braces(formula: str) -> Iterator[tuple[str, str]]:
    """What stands over each brace, and its label as it would be a name."""
    for content, label in _braces(formula):
        yield content, re.sub(r"^(?::?=:?|\\equiv|\\triangleq)", "", label)


def _braces(formula: str) -> Iterator[tuple[str, str]]:
    """The content of each, and its label without words."""
    if "brace" not in formula:
        return
    from indep.documents.macros import Stream
    from indep.documents.tokens import tokens_of, written_out

    stream = Stream(tokens_of(formula, Place("", 1)), {})
    for token in stream:
        if token.text not in ("\\underbrace", "\\overbrace"):
            continue
        content = stream.argument()
        if stream.take_sign("_") or stream.take_sign("^"):
            label = written_out(stream.argument())
            label = re.sub(r"\\(?:text[a-z]*|mbox)\s*\{([\s\d.=/]*)\}", r"\1", label)
            label = re.sub(r"\(\s*\)|\\[,;: !]|\\q?quad", " ", _TEXT.sub("", label)).strip(" ,")
            yield written_out(content), label
        stream.put_back(content)
