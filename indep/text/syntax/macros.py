"""The LaTeX commands that are known, each with what it stands for."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from indep.text.syntax.source import NEW_ROW, WIDE_GAP


class Macro(NamedTuple):
    """As in \\newcommand: the body is LaTeX, in which #1 is the first argument."""

    body: str
    arguments: int = 0
    begins_name: bool = False  # it does not run on from the name before it
    bold: bool = False


Macros = Mapping[str, Macro]

_SIGNS = {
    "⊥": "perp bot indep independent bigci ci CI Perp upmodels Vbar amalg dsep",
    "\u0338⊥": "nindep notindep nperp nci dep nupmodels",
    "\u0338": "not",
    "|": "mid vert given",
    "∑": "sum",
    "∏": "prod",
    "∫": "int",
    "∬": "iint",
    "∭": "iiint",
    "∞": "infty",
    "∃": "exists",
    "‖": "Vert parallel lVert rVert",
    "*": "cdot times ast star",
    "/": "div",
    "∅": "emptyset varnothing",
    "->": "to rightarrow longrightarrow",
    "<-": "gets leftarrow longleftarrow",
    "<->": "leftrightarrow longleftrightarrow",
    "⇒": "Rightarrow Longrightarrow implies",
    "⇐": "Leftarrow Longleftarrow impliedby",
    "⇔": "Leftrightarrow Longleftrightarrow iff",
    "≤": "le leq leqslant",
    "≥": "ge geq geqslant",
    "≠": "ne neq",
    "<": "lt",
    ">": "gt",
    "≈": "approx",
    "∝": "propto varpropto",
    "≔": "coloneqq coloneq triangleq doteq defeq",
    "≡": "equiv",
    "∧": "land wedge",
    "∨": "lor vee",
    "¬": "neg lnot",
    "‾": "bar overline",
    "∩": "cap",
    "∪": "cup",
    "⋂": "bigcap",
    "⋃": "bigcup",
    "∖": "setminus backslash smallsetminus",
    "⊆": "subset subseteq",
    "⊇": "supset supseteq",
    "∴": "therefore",
    "∈": "in",
    "∉": "notin",
    "⊨": "models vDash",
    "∀": "forall",
    "…": "dots ldots cdots dotsc dotsb dotsm",
    "'": "prime",
    "c": "complement",
    ":": "colon",
    "[": "lbrack",
    "]": "rbrack",
    r"\{": "lbrace",
    r"\}": "rbrace",
    r"\frac": "dfrac tfrac cfrac",
    "": "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr bigm Bigm "
    "limits nolimits",
    " ": "displaystyle textstyle scriptstyle nonumber notag enspace thinspace small footnotesize",
    WIDE_GAP: "quad qquad",
    NEW_ROW: "newline",
}
_GREEK = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi
    Psi Omega ell
"""
_WORDS = {
    "log": "log",
    "ln": "ln",
    "d": "dd diff dif",
    "KL": "KL",
    "P": "Pr P prob Prob",
    "E": "E",
    "Var": "Var var",
    "Cov": "Cov cov",
}
_FONTS = """
    mathbb mathrm mathit mathsf mathcal mathtt mathscr mathfrak text textrm textit texttt textsf
    textnormal textsc emph mbox operatorname mathrel mathop mathbin ensuremath boxed
"""
_BOLD_FONTS = "mathbf boldsymbol bm pmb vec textbf"
_UNSEEN = "label tag color hspace vspace mspace phantom hphantom vphantom"

MACROS: Macros = {
    **{name: Macro(sign) for sign, names in _SIGNS.items() for name in names.split()},
    **{name: Macro(name, begins_name=True) for name in _GREEK.split()},
    **{
        name: Macro(word, begins_name=True)
        for word, names in _WORDS.items()
        for name in names.split()
    },
    **dict.fromkeys(_FONTS.split(), Macro("#1", 1, begins_name=True)),
    **dict.fromkeys(_BOLD_FONTS.split(), Macro("#1", 1, begins_name=True, bold=True)),
    **dict.fromkeys(_UNSEEN.split(), Macro(" ", 1)),
    "textcolor": Macro("#2", 2, begins_name=True),
    "centernot": Macro("\u0338#1", 1),
    "nicefrac": Macro(r"\frac"),
}

NO_FAMILIES = "a named family, such as the normal density, cannot be asked; write p(x | ...)"
NO_INDICATORS = "an event is its own indicator: add the line `event A`, and write E[A] or E[X A]"
NAME_THE_WEIGHT = "name the distribution of this mean, as in E_{p(x | y)}[...], or write E[X | Y]"
FAMILIES = re.compile(
    r"[N𝒩]|(?i:norm(?:al)?|gauss(?:ian)?|ber(?:n(?:oulli)?)?|bin(?:om(?:ial)?)?|poi(?:ss?(?:on)?)?"
    r"|dir(?:ichlet)?|cat(?:egorical)?|mult(?:inomial)?|unif(?:orm)?|laplace)|Beta|Gam(?:ma)?"
)

# What to write in the place of a command that has no meaning here.
INSTEAD = {
    "sim": f"write ≈ for a rounded number, or ∝ for a proportion; {NO_FAMILIES}",
    **dict.fromkeys(
        ("exp", "sqrt"), "the language has only sums, products, whole powers and logarithms"
    ),
    **dict.fromkeys(
        ("max", "min", "arg", "argmax", "argmin", "sup", "inf"),
        "a maximum or a minimum cannot be asked; compare two states, as in p(x) <= p(x')",
    ),
}
