"""What books write for emphasis, put as the reader has it. No rewriting here changes a meaning."""

import re

_P = r"(?:\\(?:mathbb|mathrm|operatorname)\{(?:P|Pr)\}|\\Pr|(?<![\w\\])P)\s*"
_IN_LAW = r"\s*I\s*\(\s*[pP]\s*\)$"
_STAR = r"(?:\*|\\ast\b|\\star\b)"
_ENDS_ENTRY = r"(?=\s*(?:[,|)]|\\mid))"
_NO_CONNECTIVE = r"(?![^{}]*\b(?:not?|and|or|given)\b)"
_REWRITINGS = {
    rf"{_P}\(\s*(?:\\Omega|Ω)\s*\)": "(1)",
    rf"{_P}\(\s*(?:\\emptyset|\\varnothing|∅)\s*\)": "(0)",
    rf"({_P}\()\s*\\Omega\s*(?:-|\\setminus)\s*(\w+)\s*\)": r"\1\2^c)",
    r"\\(?:centernot|not|cancel)\s*\{((?:\\perp\s*)+)\}": r"\\not\1",
    rf"^(?!\()(.*?)(?<!not )(?<!not)\\in{_IN_LAW}": r"\1",
    rf"^(?!\()(.*?)\\not\s*\\?in{_IN_LAW}": r"not (\1)",
    r"^\\\{([^{}]*\\perp(?:[^{}]|\{\w*\})*)\\\}\s*$": r"\1",
    # A sum over all of its states.
    r"(?<=\\sum_\{)\s*(\w+)\s*\\in\s*(?:\\\w+\{)?Val\}?\(\w+\)\s*(?=\})": r"\1",
    r"(?<=\\sum_\{)\s*([a-z])('?)\s*\\in\s*\\mathcal\s*\{?(?i:\1)\}?\s*(?=\})": r"\1\2",
    # Marks on a variable, and events in words or signs.
    rf"(?<=[A-Za-z}}])[_^](?:{_STAR}|\{{\s*{_STAR}\s*\}}){_ENDS_ENTRY}": "_{star}",
    rf"\\(hat|tilde)\s*(?:\{{([a-z])\}}|([a-z])\b){_ENDS_ENTRY}": r"\2\3_{\1}",
    rf"\\text(?:rm|it)?\{{{_NO_CONNECTIVE}(\w+(?: \w+)+)\}}{_ENDS_ENTRY}": r'"\1"',
    rf"([(|,]|\\mid)\s*([-+])\s*{_ENDS_ENTRY}": r'\1 "\2"',
    # A kernel such as k(z | x) is a function like any other.
    r"(?<![\\\w{}])([gkKT]\([^()|]*?)(?:\||\\mid\b)(?=[^()|]*\))": r"\1,",
    # A constant that is run together with what it multiplies.
    r"(?<![\\\w{])([a-c])(?=(?:E|Var|Cov)\s*[(\[]|[fgh]\()": r"\1 ",
    # A mean under the one distribution that there is.
    r"_\{[^{}]*(?:\{\w\})?\s*\\sim\s*[pP]\s*\}(?=\s*\[)": "",
}
_PATTERNS = [(re.compile(pattern), plain) for pattern, plain in _REWRITINGS.items()]


def plainer(latex: str) -> str:
    latex = latex.strip()
    for pattern, plain in _PATTERNS:
        latex = pattern.sub(plain, latex)
    return latex
