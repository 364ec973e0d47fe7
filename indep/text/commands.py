"""LaTeX as the plain signs that the parser reads, with the place in the source of each."""

import re
from difflib import get_close_matches

from indep.text.names import QUOTED_OR_UNCLOSED

_GREEK = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi
    rho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi
    Psi Omega
"""
_SIGNS = {
    "⊥": "perp bot indep independent bigci ci CI Perp upmodels Vbar amalg dsep",
    "\u0338⊥": "nindep notindep nperp nci dep nupmodels",
    "\u0338": "not centernot",
    "|": "mid vert given",
    "P": "Pr P prob Prob",
    "E": "E",
    "Var": "Var var",
    "Cov": "Cov cov",
    "∑": "sum",
    "∏": "prod",
    "\\frac": "frac dfrac tfrac cfrac",
    "*": "cdot times ast",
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
    "∝": "propto",
    "∧": "land wedge",
    "∨": "lor vee",
    "¬": "neg lnot",
    "‾": "bar overline",
    "∩": "cap",
    "∪": "cup",
    "∖": "setminus backslash smallsetminus",
    "∈": "in",
    "…": "dots ldots cdots dotsc",
    "'": "prime",
    "c": "complement",
    ":": "colon",
    "{": "lbrace",
    "}": "rbrace",
    "for ": "forall",
    "": "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr bigm limits nolimits",
    " ": "quad qquad displaystyle textstyle nonumber notag enspace thinspace",
}
_COMMANDS = {word: sign for sign, words in _SIGNS.items() for word in words.split()}
_COMMANDS |= {word: word for word in _GREEK.split()}
_FONTS = """
    mathbf mathbb mathrm mathit mathsf mathcal mathtt mathscr boldsymbol bm pmb vec text textrm
    textit textbf texttt textsf mbox operatorname mathrel mathop mathbin ensuremath boxed
"""
_WRAPPERS = _FONTS.split()
_RELATION = r"(?:[=<>≤≥≠≈∝]|\\(?:[lg]eq?|neq?|approx|propto)\b)"
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_LABEL = re.compile(rf"\s*[_^]\s*(?:{_GROUP}|\\[a-zA-Z]+(?:{_GROUP})?|\w)")
_SET_AS_TEXT = re.compile(r'\\text\{([^{}\\"]*)\}')
_LONGEST_LITERAL = 60
_ACCENTS = {"tilde": "\u0303", "hat": "\u0302"}
_INSTEAD = {
    "int": r"variables are discrete, so write \sum_y",
    "over": r"write \frac{a}{b}",
}
_PIECE = re.compile(
    rf"(?P<kept>{QUOTED_OR_UNCLOSED}|#[^\n]*)"
    r'|(?P<verbatim>\\mathord\{|\\texttt\{"\})|(?P<line>\\mathrel\{-\})'
    rf"|(?P<labelled>\\(?:under|over)brace\s*\{{)"
    rf"|(?P<stacked>\\(?:stackrel|overset|underset)\s*{_GROUP}\s*\{{(?=\s*{_RELATION}))"
    r"|\\(?:wide)?(?P<accent>tilde|hat)(?:\s*\{\s*(?:[A-Z]\s*\}|[a-z]\s*\}(?=\s*\())"
    r"|\s+(?:[A-Z]|[a-z](?=\s*\()))"
    r"|(?P<space>(?:\\begin\{[^{}]*\}|\\\\)\s*&|\{\}(?=\\cdot)"
    rf"|\\(?:begin|end|label|tag|color|hspace)\*?\{{[^{{}}]*\}}|\\tag\s*[0-9]+"
    rf"|\\\\|\\[,;:! ()\[\]]|\$"
    rf"|&(?=\s*{_RELATION})|(?<==)\s*&|(?<=[)}}])~(?=[\\A-Za-z]))"
    r"|~(?P<tied>[|=]|\\(?:mid|perp|indep|ci|cdot|times|propto|leq?|geq?))~|(?P<tilde>~)"
    rf"|(?P<wrapper>\\(?:{'|'.join(_WRAPPERS)})(?:\s*\{{|\s+(?=\w))|\{{\\(?:bf|rm|it|cal)\s+|\{{(?=\\?[=<>|]\}}))"
    r"|(?P<primes>\^\\prime|\^\{(?:\\prime\s*)+\}|[′’])"
    r"|\\(?P<command>[a-zA-Z]+)|\\(?P<escaped>[{}_%&])|(?P<brace>[{}])"
)
NEEDS_TRANSLATING = re.compile(r"[\\$&~′’]|\{=\}")


class UnknownCommandError(Exception):
    """Its arguments are the cause and the offset."""


def translate(text: str) -> tuple[str, list[int]]:
    """The plain text, and for each of its characters and its end the offset in the source."""
    pieces, offsets, braces, done = [" "], [0], list[str | None](), 0
    while found := _PIECE.search(text, done):
        pieces.append(text[done : found.start()] or pieces.pop())
        offsets += range(done, found.start())
        kind, done, plain = found.lastgroup, found.end(), found[0]
        if kind == "wrapper":
            braces += [kind] * ("{" in plain)
            plain = "" if pieces[-1][-1:] in ("_", "^", "{") or plain == "{" else " "
        elif kind in ("labelled", "stacked"):
            braces.append(kind)
            plain = " "
        elif kind == "brace" and plain == "{":
            braces.append(None)
        elif kind == "brace":
            opening = braces.pop() if braces else None
            plain = "}" if opening is None else "" if opening == "wrapper" else " "
            if opening == "labelled" and (label := _LABEL.match(text, done)):
                done = label.end()
        elif kind == "verbatim":
            plain, done = _verbatim(found)
        elif kind == "line":
            plain = "--"
        elif kind == "accent":
            plain = f" {plain.rstrip('} ')[-1]}{_ACCENTS[found['accent']]}"
        elif kind == "command":
            plain = _command(found, pieces[-1][-1:])
        elif kind == "tied":
            plain = f" {_COMMANDS.get(found['tied'][1:], found['tied'])} "
        elif kind == "tilde":
            cause = "~ could be a space, a complement or `about`; write a space, ¬, ≈ or ∝"
            raise UnknownCommandError(cause, found.start())
        elif kind != "kept":
            primes = "'" * max(1, plain.count("prime"))
            plain = " " if kind == "space" else primes if kind == "primes" else found["escaped"]
        pieces += [plain] if plain else []
        offsets += [found.start()] * len(plain)
    return "".join(pieces) + text[done:], [*offsets, *range(done, len(text) + 1)]


def _command(found: re.Match[str], before: str) -> str:
    word = found["command"]
    if word not in _COMMANDS:
        nearest = get_close_matches(word[:40], [*_COMMANDS, *_WRAPPERS], n=1, cutoff=0.75)
        fix = f"did you mean \\{nearest[0]}?" if nearest else "write out what it stands for"
        fix = _INSTEAD.get(word, fix)
        if word in _ACCENTS:
            fix = "it may stand on a capital or a function; for a second state, write x'"
        raise UnknownCommandError(
            f"the LaTeX command \\{word[:40]} is not known; {fix}", found.start()
        )
    sign = _COMMANDS[word]
    return " " + sign if sign[:1].isalpha() and before not in "_^" else sign


def _verbatim(opening: re.Match[str]) -> tuple[str, int]:
    """A name as our own LaTeX sets it, and where it ends."""
    from indep.text.letters import CHARACTERS

    text, at, quoted = opening.string, opening.end(), opening[0].endswith("}")
    pieces, escaped = ['"'] * quoted, False
    while quoted or not text.startswith("}", at):
        run = _SET_AS_TEXT.match(text, at)
        starts = (text[at : at + length] for length in range(2, _LONGEST_LITERAL))
        latex = run[0] if run else next((own for own in starts if own in CHARACTERS), None)
        if latex is None:
            raise UnknownCommandError("write this name as plain text, in quotes", opening.start())
        pieces.append(run[1] if run else CHARACTERS[latex])
        at += len(latex)
        if quoted and pieces[-1] == '"' and not escaped:
            return "".join(pieces), at
        escaped = pieces[-1] == "\\" and not escaped
    return "".join(pieces), at + 1
