"""What the words round a formula make of it."""

import re
from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import Literal

from indep.kernel.core.errors import InputError
from indep.text.proof_files.citations import NAMED, CircleError, read_citation, reason_in

# A step needs a reason. An aside need only be true. What is announced or supposed is not claimed.
Role = Literal["step", "aside", "assumed", "announced", "supposed"]

_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)(?<!\beq)[.!?](?=\s|$)|\n\s*\n", re.IGNORECASE)
_SHOW = r"(?:show|prove|verify|establish|demonstrate|showing|proving|wts|rtp)"
_HEADING = re.compile(
    r"(?:^|[.\n])[\s*_]*(?:Claim|Goal|Aim|Theorem|Lemma|Proposition|Task)[\s\d.:*_()]*$"
)
_ANNOUNCES = re.compile(
    rf"\b(?:{_SHOW}|(?:to|will|must) check|want|(?:we|i) (?:need|claim)|(?:goal|aim|claim) is)"
    r"(?: is)?(?: that)?(?: the following)?[ :,]*$"
)
_DONE = re.compile(
    rf"\b(?:can|could|easy to|easily|these|they|which|equations|steps|us(?: to)?) {_SHOW}"
)
_ASSUMES = re.compile(
    r"\b(?:assum(?:e|ing)|suppos(?:e|ing)|let)(?: also| further)?(?: that)?[ :]*$"
)
_CONDITION = re.compile(
    r"(?<!and only )\b(?:if|when(?:ever)?|provided|unless|whether|as long as|such that"
    r"|for (?:all|any|every|each)\b.*\b(?:with|where))(?: that)?[ :]*$"
)
_EXAMPLE = re.compile(
    r"\b(?:sanity check|numerical example|compare (?:the|with)|contrast|unlike)\b"
)
_DEFINING = re.compile(r"\b(?:recall|reminder|remember|definition|in general|we (?:say|write))\b")
_DENIES = re.compile(
    r"\b(?:not(?! hard| difficult)|cannot|never|false|wrong|would|might|tempting)\b|n['’]t\b"
)
_NEW_CLAUSE = re.compile(r"[,;]|\b(?:so|but|hence|thus|therefore|instead|we (?:get|have|obtain))\b")
_REMARKS = re.compile(
    r"(?:\b(?:since|because|as|where|with|given|from|by|us(?:e|ed|ing)|recall(?:ing)?"
    r"|not(?:e|ing)|know|means|iff|and only if|equivalent to|substituting|assumption|fact)"
    r"|∵|<=>|[⇔⟺]|\\(?:because|iff|(?:Longl|L)eftrightarrow))(?: that)?[ :]*$"
)
_EXPLAINED = re.compile(
    r"[ ,]*(?:means|iff|if\b|holds if|is (?:equivalent|defined)|<=>|[⇔⟺]|\\iff)"
)
_SAME_AGAIN = re.compile(
    r"[ ,(]*(?:i\.e\.?|that is|or|and|which means|equivalently|or equivalently|namely"
    r"|in other words|meaning)?(?: that)?[ ,:]*"
)
_REASON = re.compile(
    r"[\s,]*(?:[(\[]\s*(?:by\b|from\b|using\b)?(?P<bracketed>.*?)\s*[)\]]"
    r"|(?:by|from|using|//)(?![\w'])(?P<plain>.*?))[\s.,;]*(?:(?<=\.)\s.*|\b(?:since|because|as)\s*)?",
    re.IGNORECASE,
)
_EQUALS = re.compile(
    r"(?i)\b(?:this|which|it|that|expression|sum) (?:then |in turn )?"
    r"(?:equals|is equal to|(?:simplifies|reduces) to|becomes)[\s:]*$"
)
_MAY_EQUAL = re.compile(
    r"(?i)\b(?:this|which|it|above|expression|side|[lr]hs) (?:then |now )?"
    r"(?:is|gives)(?: (?:just|exactly|precisely|simply))?[\s:]*$"
)
_ENDS_CLAUSE = re.compile(r"\s*(?:$|[.,;(\[]|(?:by|as|since|because|from)\b)")
_QUOTES_LAW = re.compile(r"\b(?:says|states|reads|axiom|property|rule|is)(?: that)?[ :]*$")
_AND_A_FACT = re.compile(
    r"(?:\band|\bthen|[,+]) (?:the |our )?(?:assumption|independence|given|hypothesis|model)", re.I
)


def last_sentence(words: str) -> str:
    return " ".join(_SENTENCE_END.split(words)[-1].lower().split())


def role_of(before: str, after: str, previous: Role | None) -> Role:
    """`before` are the words since the last formula, whose role was `previous`."""
    lead = last_sentence(before)
    same_sentence = previous is not None and not _SENTENCE_END.search(before)
    if same_sentence and previous == "supposed":
        return "supposed"
    goes_on = previous in ("announced", "aside") or (previous == "assumed" and "and" in lead)
    if previous and goes_on and same_sentence and lead and _SAME_AGAIN.fullmatch(lead):
        return previous
    if _HEADING.search(before) or (_ANNOUNCES.search(lead) and not _DONE.search(lead)):
        return "announced"
    is_denied = _DENIES.search(_NEW_CLAUSE.split(lead)[-1]) and not before.rstrip(" ").endswith(
        "\n"
    )
    defines = _DEFINING.search(lead) and _EXPLAINED.match(after.lower())
    if _CONDITION.search(lead) or is_denied or defines or _EXAMPLE.search(lead):
        return "supposed"
    if _ASSUMES.search(lead):
        return "assumed"
    if _REMARKS.search(lead) or _EXPLAINED.match(after.lower()) or re.search(rf"\b{_SHOW}\b", lead):
        return "aside"
    return "step"


def condition_in(after: str, names: Collection[str]) -> str:
    """The bar and what stands behind it, for X ⊥ Y that is followed by "given Z"."""
    words = re.match(r"\s*(?:given|condition(?:al|ed) on)\s+(\w+(?:\s*(?:,|and)\s*\w+)*)", after)
    listed = re.findall(r"\b(?!and\b)\w+", words[1]) if words else []
    given = list(takewhile(lambda name: name.casefold() in names, listed))
    return f" | {', '.join(given)}" if given else ""


def says_equal(before: str) -> bool:
    """Whether the expression after these words goes on from the last equation."""
    return bool(_EQUALS.search(before))


def may_say_equal(before: str, after: str) -> bool:
    """The words "this is" may be said of the last expression, or only of a part of it."""
    return bool(_MAY_EQUAL.search(before) and _ENDS_CLAUSE.match(after))


def quotes_law(before: str) -> bool:
    """As in "weak union says" or "Contraction:"."""
    lead = last_sentence(before)
    return bool(_QUOTES_LAW.search(lead) or (lead.endswith(":") and reason_in(lead)[0]))


def reason_after(words: str) -> str | None:
    """As in "by Bayes' rule", "(definition)" or "from (1) and (2)"."""
    match = _REASON.fullmatch(" ".join(words.split())[:500])
    if match is None:
        return None
    reason = (match["bracketed"] or match["plain"] or "").strip()
    is_cited = match["plain"] or re.search(r"(?i)\b(?:by|from|using)\b", words)
    return reason if reason and (is_cited or (reason_in(reason)[0] and len(reason) > 3)) else None


def cites_keyword(words: str) -> bool:
    """Whether the words after a formula are as a proof file has them: `by bayes`."""
    cited = re.fullmatch(r"\s*by\s+(\w+)(?:[\s,]+[\w#]+)*\s*", words)
    return cited is not None and cited[1] in NAMED


def is_understood(
    reason: str, labels: Mapping[str, int], label: str, line: int, has_model: bool
) -> bool:
    """Whether it names one rule or some facts. Any other reason is prose, and one is sought."""
    try:
        rule, _ = read_citation(reason, labels, label, line, has_model)
    except CircleError:
        raise
    except InputError:
        return False
    return rule in (None, "definition", "contraction") or not _AND_A_FACT.search(reason)


def independences_in(words: str, names: Collection[str], needs_condition: bool) -> list[str]:
    """Those that its sentences conclude, as in "so X and Y are independent given Z"."""
    words = re.sub(r"\bcond\. (?=independent)", "", words)
    words = re.sub(r"\bd-separated( from [\w, ]+?)? (?:by|given)", r"independent\1 given", words)
    if "independent" not in words or not names:
        return []
    name = rf"(?i:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})\b"
    several = rf"[({{]?{name}(?:(?:, ?|,? and ){name})*[)}}]?"
    pattern = re.compile(
        r"(?:(?:.*[ ,])?(?P<lead>(?i:so|hence|thus|therefore|then|means|shows|proves|conclude"
        r"|follows|shown|proved|by [\w '’-]+,))(?: that)?,? )?"
        rf"(?:(?P<x>{several}) (?:is|are) (?:conditionally )?independent "
        rf"(?:of|from) (?P<y>{several})"
        rf"|(?P<first>{name}) and (?P<second>{name}) are (?:conditionally )?independent)"
        rf"(?:,? (?:given|condition(?:al|ed) on) (?P<z>{several}))?(?:,? (?:by|as) .*)?"
    )
    claims = []
    for sentence in _SENTENCE_END.split(words):
        sentence = " ".join(sentence.replace(" ,", ",").split())
        match = pattern.fullmatch(sentence) if len(sentence) < 300 else None
        if match is None or re.search(rf"(?i)\b(?:if|not|{_SHOW}|assume|suppose)\b", sentence):
            continue
        if not match["z"] and ("condition" in sentence or (match["lead"] and needs_condition)):
            continue  # it leaves the condition to be understood
        sets = match["x"] or match["first"], match["y"] or match["second"], match["z"] or ""
        x, y, z = (", ".join(re.findall(rf"\b{name}", part)) for part in sets)
        claims.append(f"{x} _||_ {y} | {z}" if z else f"{x} _||_ {y}")
    return claims
