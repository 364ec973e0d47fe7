"""What books write for emphasis, put as the reader has it. No rewriting here changes a meaning."""

import re

_P = r"(?:\\(?:mathbb|mathrm|operatorname)\{(?:P|Pr)\}|\\Pr|(?<![\w\\])P)\s*"
_IN_LAW = r"\s*I\s*\(\s*[pP]\s*\)$"
_REWRITINGS = {
    rf"{_P}\(\s*(?:\\Omega|Ω)\s*\)": "(1)",
    rf"{_P}\(\s*(?:\\emptyset|\\varnothing|∅)\s*\)": "(0)",
    rf"({_P}\()\s*\\Omega\s*(?:-|\\setminus)\s*(\w+)\s*\)": r"\1\2^c)",
    r"\\(?:centernot|not|cancel)\s*\{((?:\\perp\s*)+)\}": r"\\not\1",
    rf"^(?!\()(.*?)(?<!not )(?<!not)\\in{_IN_LAW}": r"\1",
    rf"^(?!\()(.*?)\\not\s*\\?in{_IN_LAW}": r"not (\1)",
    r"^\\\{([^{}]*\\perp(?:[^{}]|\{\w*\})*)\\\}\s*$": r"\1",
    # All of its states, or of the line.
    r"(?<=\\sum_\{)\s*(\w+)\s*\\in\s*(?:\\\w+\{)?Val\}?\(\w+\)\s*(?=\})": r"\1",
    r"(?<=\\sum_\{)\s*([a-z])('?)\s*\\in\s*\\mathcal\s*\{?(?i:\1)\}?\s*(?=\})": r"\1\2",
    # Marks on a variable, and events in words.
    r"(?<=[A-Za-z}])[_^](?:\*|\\(?:ast|star)\b|\{\s*(?:\*|\\ast|\\star)\s*\})(?=\s*(?:[,|)]|\\mid))": "_{star}",
    r"\\(hat|tilde)\s*(?:\{([a-z])\}|([a-z])\b)(?=\s*(?:[,|)]|\\mid))": r"\2\3_{\1}",
    r"\\text(?:rm|it)?\{(?!\s*(?:not|no) )(?![^{}]*\b(?:and|or|given)\b)(\w+(?: \w+)+)\}(?=\s*(?:[,|)]|\\mid))": r'"\1"',
    r"([(|,]|\\mid)\s*([-+])\s*(?=[|,)]|\\mid)": r'\1 "\2"',
    # A mean under the one distribution that there is.
    r"_\{[^{}]*(?:\{\w\})?\s*\\sim\s*[pP]\s*\}(?=\s*\[)": "",
}
_PATTERNS = [(re.compile(pattern), plain) for pattern, plain in _REWRITINGS.items()]


def plainer(latex: str) -> str:
    latex = latex.strip()
    for pattern, plain in _PATTERNS:
        latex = pattern.sub(plain, latex)
    return latex
