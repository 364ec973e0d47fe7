"""What follows `by`: a reason, in any of its usual words, and the labels that it cites."""

import re
from collections.abc import Collection, Mapping

from indep.checker.proof_state import MODEL
from indep.checker.reasons import FACT, REASONS
from indep.kernel.core.errors import InputError
from indep.kernel.independence.axioms import AXIOMS
from indep.text.names import printable, unknown_name

NAMED = tuple(name for name in REASONS if name != FACT)

_OF_PROBABILITY = (
    r"(?: (?:of|for) (?:(?:conditional|joint|marginal) )?"
    r"(?:probabilit(?:y|ies)|independence|conditionals?))?"
)
_WORDS = {name: name.replace("_", " ?") for name in NAMED} | {
    "symmetry": r"symmetr(?:y|ic|i[sz](?:e|ing))",
    "decomposition": r"decompos(?:ition|e|ing)",
    "contraction": r"contract(?:ion|ing)?",
    "intersection": r"intersect(?:ion|ing)?",
    "definition": r"def(?:inition|n|ine|ining)?\.?|conditional probability",
    "product_rule": r"(?:product|chain|multiplication) ?(?:rule|law)",
    "bayes": r"bayes(?:['’]s?)?",
    "marginalize": r"marginali[sz](?:e|ing|ation)(?: out| over)?|sum ?rule"
    r"|sum(?:ming)? (?:out|over)|total probability|normali[sz]ation|complement",
    "factorization": r"(?:model(?:['’]s)? )?factori[sz](?:ation|e|ing)",
    "algebra": r"algebra|arithmetic|rearrang(?:e|ing|ement)|cancel(?:l?ing|lation)?"
    r"|simplif(?:y|ying|ication)|inclusion exclusion|distributi(?:ve|vity)",
    **{f"rule_{n}": rf"(?:do calculus )?rule ?{n}(?: of (?:the )?do calculus)?" for n in "123"},
    "d_separation": r"d ?sep(?:aration|arating|arate)?|(?:graph )?separation"
    r"|(?:local |global )?markov",
}
_PATTERNS = {
    name: re.compile(
        rf"\s*(?:(?:applying|using) )?(?:the )?(?:(?:axiom|rule|law|property) of )?(?:{words})"
        rf"(?: (?:rule|theorem|axiom|property|law|formula))?{_OF_PROBABILITY}"
        rf"(?: (?:of|in|from) the (?:model|graph|network|joint))?(?![\w'])".replace(" ", r"[\s_-]"),
        re.IGNORECASE,
    )
    for name, words in _WORDS.items()
}
_WORD = re.compile(r"[^\s,()]+")
_FILLERS = re.compile(
    r"and|&|from|on|of|to|with|using|applied|the|(?:assumption|premise|step|line|fact)s?|hypothesis"
    r"|conditional|independence|given|substitut(?:ion|ing)|above|previous|equation|eq",
    re.IGNORECASE,
)


class CircleError(InputError):
    """A step cites itself, or a later one."""


def reason_in(text: str, labels: Collection[str] = ()) -> tuple[str | None, str]:
    """The reason with which the text begins, and the rest. A label goes before a reason."""
    text = " ".join(text.split())
    ends = [(match.end(), name) for name, p in _PATTERNS.items() if (match := p.match(text))]
    end, name = max(ends, default=(0, None))
    words = [word[0] for word in _WORD.finditer(text) if word.start() < end]
    is_cited = all(word in labels for word in words) and not (name in AXIOMS and len(words) > 1)
    return (None, text) if is_cited else (name, text[end:])


def read_allowed(text: str) -> list[str]:
    allowed: list[str] = []
    for part in filter(str.strip, re.split(r"[,;]|\band\b", text.strip(" :."))):
        while part.strip():
            name, rest = reason_in(part)
            if name is None:
                raise unknown_name("reason", part.strip(), NAMED)
            allowed, part = [*allowed, name], rest
    return allowed


def read_citation(
    text: str, labels: Mapping[str, int], label: str, line: int, has_model: bool
) -> tuple[str | None, tuple[str, ...] | None]:
    """`labels` has the line of each, and `label` and `line` are those of the citing step."""
    rule, rest = reason_in(text, labels)
    if rule == "marginalize":  # "by summing out Z" names variables
        rest = " ".join(
            word for word in _WORD.findall(rest) if word in labels and not word.isupper()
        )
    rest = re.sub(r"\blines? (\d+)", lambda m: f"#{m[1]}" if f"#{m[1]}" in labels else m[0], rest)
    words = [w if w in labels else w.rstrip(".") for w in _WORD.findall(rest)]
    words = [w for w in words if w in labels or (w and not _FILLERS.fullmatch(w))]
    words = [MODEL if w.lower() in (MODEL, "graph") and w not in labels else w for w in words]
    if not text.strip():
        raise InputError("`by` needs a reason, or the labels of the facts that it uses")
    if not has_model and (MODEL in words or (rule and REASONS[rule].of_model)):
        raise InputError("the step cites the model, but there is no `model` line")
    for place, word in enumerate(words):
        if word != MODEL and word not in labels:
            if named := reason_in(" ".join(words[place:]))[0]:
                cause = "a step has one reason" if rule else "the rule comes first"
                raise InputError(f"{cause}, as in `by {named} a`")
            known = [name for name, number in labels.items() if number < line and name[0] != "#"]
            if has_model:
                known.append(MODEL)
            if place == 0 and rule is None:
                raise unknown_name("rule or label", word, [*NAMED, *known])
            raise unknown_name("label", word, known)
        if word == label:
            raise CircleError(f"the citation is circular: step {word} cites itself")
        if labels.get(word, 0) > line:
            raise CircleError(
                f"{printable(word)} comes later, on line {labels[word]}; cite earlier lines"
            )
    return rule, tuple(dict.fromkeys(words)) or None
