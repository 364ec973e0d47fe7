"""Tell a format from its content, for files whose suffix does not say."""

import re

from indep.formats.dagitty import MARKS
from indep.formats.old_dagitty import is_old_dagitty

_SAMPLE = 1_000_000
_STRINGS = r'"(?:[^"\\\n]|\\.)*+"?'
_SKIPPED = re.compile(r"(?:\s++|(?://|[#%]|c[ \t](?![^\n]*[-<>→←↔]))[^\n]*+|c\n|/\*[\s\S]*?\*/)*+")
_OPENINGS = {
    "xdsl": r"(?=<)[\s\S]{0,4000}?<smile[\s>]",
    "graphml": r"(?=<)[\s\S]{0,4000}?<graphml[\s>]",
    "dne": r"bnet\s++\w++\s*+\{",
    "dsc": r'belief\s++network\s*+["{]',
    # The size of the sample, the names, and a row with the first variance alone.
    "covariance": r"/covariance\s|\d++[ \t,;]*+\n\s*+[^\W\d][^\s,;]*+[ \t,;]++[^\s,;][^\n]*+\n"
    r"\s*+[\d.]++(?:e[-+]?\d++)?[ \t,;]*+\n",
    "tetrad": r"(?:[^\n]*+\n){0,10}?[ \t]*+graph nodes:",
    "gml": r"(?:(?:creator|version)\s[^\n]*+\s*+)*+graph\s*+\[\s*+\w++[\s\[]++[^\s=]",
    "formulas": r"(?:[\w.]++|`[^`\n]*`)\s*+=?~|[^\n]{0,80}?\bdagify\s*+\(",
    "xmlbif": r"<[?!a-z]",
    "json": r'\{\s*+"[^"\n]*"\s*+:',
    "uai": r"(?:bayes|markov)\s++[0-9#c]",
    "bif": r'(?:network|variable)\b\s*+(?:"[^"\n]*"|\w[^\n{}<>;,]*+)?\s*+\{',
    "net": r"net\s*+\{|(?:class|(?:discrete\s++)?node)\s++\w++\s*+\{",
    "bnlearn": r'"?\[',
    "dagitty": r'(?:strict\s++)?(?:dag|mag|pdag|pag)\b\s*+(?:[\w.]++|"[^"\n]*")?\s*+\{',
    "dot": r'(?:strict\s++)?(?:di)?graph\b\s*+(?:[\w.]++|"[^"\n]*")?\s*+\{',
}
# Formats that we do not read, so that a refusal can name them.
_FOREIGN = {
    "Mermaid": r"(?:```|---\n[\s\S]{0,400}?\n---\s++)?(?:mermaid\s++)?"
    r"(?:graph|flowchart)[ \t]++(?:LR|RL|TD|TB|BT)\b(?!\s*+\{)",
    "PlantUML": r"@startuml\b",
    "ARFF": r"@relation\s",
    "Pajek": r"\*(?:vertices|network)\s",
    "GEXF": r"(?=<)[\s\S]{0,4000}?<gexf[\s>]",
    "ProbModelXML": r"(?=<)[\s\S]{0,4000}?<ProbModelXML[\s>]",
    "SVG": r"(?:<[?!][^>]*+>\s*+)*+<svg[\s>]",
    "HTML": r"<!doctype html|<html[\s>]",
    "LaTeX or TikZ": r"\\(?:documentclass|usetikzlibrary|begin\{tikz)",
    "BUGS, JAGS or Stan": r"(?:model|data|parameters)\s*+\{",
}
_NUMBERS_ALONE = re.compile(r"(?:[-+]?\d[\d.]*+(?:e[-+]?\d++)?[ \t,;]*+\n*+ *+)++", re.I)
_MARK = rf"\[(?:[^][]{{0,200}}[,;\s])?(?:{'|'.join(MARKS)})\s*+[],;]"
_NOT_DOT = re.compile(rf"<->|<-|@-|-@|{_MARK}", re.I)
_ONLY_DAGITTY = re.compile(rf"\b(?:bb|pos)\s*+=|@-|-@|(?!\[\s*+latent\s*+\]){_MARK}", re.I)
_SIGN_CELL = re.compile(r"[,;] ?<?-+>? ?[,;]")
_EDGE = re.compile(r"->|<-|--|[→←↔⟶⟵⟷—–]")


def foreign_format(text: str) -> str | None:
    """The name of a well-known format that the text is in, and that we do not read."""
    text = text[:_SAMPLE]
    start = _start(text)
    matches = (
        name for name, first in _FOREIGN.items() if re.compile(first, re.I).match(text, start)
    )
    return next(matches, None)


def _start(text: str) -> int:
    skipped = _SKIPPED.match(text)
    return skipped.end() if skipped else 0


def announced_format(text: str) -> str | None:
    """The format that the first words belong to, if any."""
    text = text[:_SAMPLE]
    start = _start(text)
    for name, opening in _OPENINGS.items():
        if re.compile(opening, re.I).match(text, start):
            bare = re.sub(_STRINGS, '""', text) if name == "dot" else ""
            return "dagitty" if _NOT_DOT.search(bare) else name
    return "dagitty" if is_old_dagitty(text) and not _NUMBERS_ALONE.fullmatch(text, start) else None


def _without_words(string_or_comment: re.Match[str]) -> str:
    return '""' if string_or_comment[0].startswith('"') else ""


def detect_format(text: str) -> str:
    text = text[:_SAMPLE]
    announced = announced_format(text)
    if announced:
        return announced
    bare = re.sub(rf"{_STRINGS}|#[^\n]*", _without_words, text).strip()
    if _SIGN_CELL.search(bare):
        return "csv"
    if _ONLY_DAGITTY.search(bare):
        return "dagitty"
    # With no edge, several lines of several names are a table: as a graph they would say nothing.
    if not _EDGE.search(bare) and "\n" in bare and re.search(r"[,;\t|]|\w \w", bare):
        return "csv"
    return "graph"
