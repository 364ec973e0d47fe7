"""Math-mode LaTeX for characters that pdfLaTeX cannot set as text, and the way back."""

from unicodedata import normalize

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK_NAMES = _GREEK.split()
_OTHERS = (
    "varsigma epsilon vartheta phi varpi varrho leq geq leq geq neq approx equiv pm mp times cdot "
    "infty in notin cap cup subset subseteq emptyset neg wedge vee perp rightarrow leftarrow "
    "leftrightarrow uparrow downarrow Rightarrow sim propto partial nabla ell surd Delta sum ll gg"
)
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0342",
        [
            "grave",
            "acute",
            "hat",
            "tilde",
            "bar",
            "breve",
            "dot",
            "ddot",
            "mathring",
            "check",
            "tilde",
        ],
        strict=True,
    )
)
_ACCENTS["\u0323"] = "underset{.}"


def _commands(characters: str, names: list[str]) -> dict[str, str]:
    return {sign: f"{{\\{name}}}" for sign, name in zip(characters, names, strict=True)}


_LETTERS = {
    **_commands("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", GREEK_NAMES),
    **_commands("ςϵϑϕϖϱ≤≥⩽⩾≠≈≡±∓×⋅∞∈∉∩∪⊂⊆∅¬∧∨⊥→←↔↑↓⇒∼∝∂∇ℓ√∆∑≪≫", _OTHERS.split()),
    # TeX has no commands for the Greek letters that look like Latin ones.
    **{g: rf"{{\mathrm{{{a}}}}}" for g, a in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    **{sign: f"{{{{}}_{{{digit}}}}}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{
        sign: f"{{{{}}^{{{raised}}}}}"
        for sign, raised in zip("⁰⁴⁵⁶⁷⁸⁹⁺⁻", "0456789+-", strict=True)
    },
    "ο": "{o}",
    "−": "{-}",
    "′": "{{}'}",
}


def _accented(character: str) -> str | None:
    base, *marks = list(normalize("NFD", character))
    if not (marks and set(marks) <= _ACCENTS.keys() and (base.isascii() or base in _LETTERS)):
        return None
    latex = _LETTERS.get(base) or rf"{{\text{{{base}}}}}"
    for mark in marks:
        latex = f"{{\\{_ACCENTS[mark]}{latex}}}"
    return latex


# Greek, and the Latin letters past those that LaTeX itself knows.
_LETTERS |= {
    chr(code): latex
    for code in (*range(0x1CD, 0x234), *range(0x386, 0x3CF), *range(0x1E00, 0x1FFD))
    if (latex := _accented(chr(code)))
}


def _distinct(spellings: dict[str, str]) -> dict[str, str]:
    """Characters that are set alike, such as ≤ and ⩽, differ by braces that do not show."""
    characters: dict[str, str] = {}
    for character, latex in spellings.items():
        while characters.setdefault(latex, character) != character:
            latex = f"{{{latex}}}"
    return characters


_SPECIAL = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "<>|"},
    "\\": r"{\backslash}",
    "^": r"{\hat{\ }}",
    "~": r"{\sim}",
    '"': r'\texttt{"}',
    "`": r"{\grave{\ }}",
}
CHARACTERS = _distinct(_SPECIAL | _LETTERS)
LITERALS = {character: latex for latex, character in CHARACTERS.items()}
