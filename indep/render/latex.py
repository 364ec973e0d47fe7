r"""Explanations as LaTeX that needs only amsmath.

Math mode keeps to what LaTeX, MathJax and KaTeX all read alike. They differ on escapes inside
`\text`, so special characters are set outside it.
"""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import accumulate, takewhile
from typing import assert_never, get_args
from unicodedata import normalize

from indep.kernel.core.language import Kinship
from indep.render.blocks import Block, Formulas, Grid, Heading, Prose, Row, Text, Typeset, plain
from indep.render.fitting import fitted
from indep.text.letters import GREEK_NAMES, LITERALS
from indep.text.names import in_quotes, printable, quote, with_subscript
from indep.text.printing.notation import Math, Token

_LINE = 62  # characters of a formula that fit across an article's page
_ROWS_A_PAGE = 40

_INDEPENDENT = r"\mathrel{\perp\!\!\!\perp}"
_SIGNS = {
    "_||_": _INDEPENDENT,
    "|": r"\mid",
    "->": r"\rightarrow",
    "<-": r"\leftarrow",
    "<->": r"\leftrightarrow",
    "--": r"\mathrel{-}",
    "=>": r"\Rightarrow",
    "<=": r"\leq",
    ">=": r"\geq",
    "!=": r"\neq",
    "~": r"\approx",
    "∝": r"\propto",
    "*": r"\cdot",
    "...": r"\ldots",
    "..": "..",
    "{}": r"\emptyset",
    ";": r";\,",
    "phi": r"\phi",
    "∫": r"\int",
    "{": r"\{",
    "}": r"\}",
    **{kinship: rf"\mathrm{{{kinship}}}" for kinship in get_args(Kinship)},
    "log": r"\log",
    "ln": r"\ln",
    "d": r"\mathrm{d}",
    **{sign: sign for sign in "()[],=+-/<>:'"},
}
_PIECE_OF_MEMBERS = re.compile(
    r"(?P<kinship>[a-z]+)(?=\()|∖|(?P<stem>[\w']+)(?P<joint>[_^])(?P<below>\{[^}]*\}|[^\W_]+)"
)
_LITERAL = re.compile(f"([{re.escape(''.join(LITERALS))}])")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")
_OPERANDS = ("members", "name", "quoted", "number", "function")


def formula(tokens: Sequence[Token]) -> str:
    """Math-mode LaTeX."""
    return "".join(_token(tokens, index) for index in range(len(tokens))).strip(" ")


def _token(tokens: Sequence[Token], index: int) -> str:
    kind, text, under = tokens[index]
    before = tokens[index - 1] if index else None
    after = tokens[index + 1] if index + 1 < len(tokens) else None
    match kind:
        case "space":
            return _gap(before, after) if before and after else ""
        case "words":
            return verbatim(text)
        case "quoted":
            return verbatim(in_quotes(text))
        case "name":
            return name(text) if quote(text) == text else verbatim(quote(text))
        case "members":
            return _members(text)
        case "sum":
            beside = r"\nolimits" if len(under) > 16 else ""  # a long list below leaves a gap
            return (rf"\{text}{beside}" if text else "") + f"_{{{formula(under)}}}"
        case "power":
            return f"^{{{text}}}"
        case "number":
            digits, _, exponent = text.partition("e")
            return rf"{digits}{{\times}}10^{{{int(exponent)}}}" if exponent else digits
        case "function":
            return _SIGNS.get(text, text)
        case "sign":
            if text == "=" and before and before.kind != "space":
                return "{=}"
            sign = _SIGNS.get(text) or verbatim(text)
            return f"{sign} " if sign[-1].isalpha() and after and after.kind != "space" else sign
    assert_never(kind)


def _gap(before: Token, after: Token) -> str:
    """Math mode drops spaces, so those between words and between factors must be asked for."""
    if "words" in (before.kind, after.kind):
        return r"\ "
    return r"\, " if _are_factors(before, after) and after.kind != "sum" else " "


def _are_factors(before: Token, after: Token) -> bool:
    ends = before.kind in (*_OPERANDS, "power") or before[:2] == ("sign", ")")
    return ends and (after.kind in (*_OPERANDS, "sum") or after[:2] == ("sign", "("))


def name(text: str) -> str:
    """Math-mode LaTeX for a name, whatever it holds."""
    stem, subscript = with_subscript(text)
    if stem in GREEK_NAMES and subscript:
        letters = rf"\{stem}"
    elif not re.fullmatch(r"\w+'?", stem, re.ASCII):
        letters = verbatim(stem)
        if letters != rf"\text{{{stem}}}":  # so that it reads back as one name, letter for letter
            letters = rf"\mathord{{{letters}}}"
    else:
        letters = stem if len(stem) == 1 and stem != "_" else rf"\mathit{{{stem}}}"
        letters = letters.replace("_", r"\_")
    return f"{letters}_{{{subscript}}}" if subscript else letters


def _members(text: str) -> str:
    """Such as X_{1:t-1} or pa(X_i). Their spelling is close to LaTeX's own."""

    def piece(match: re.Match[str]) -> str:
        if match["kinship"]:
            return rf"\mathrm{{{match['kinship']}}}"
        if not match["stem"]:
            return r"\setminus"
        stem = rf"\{match['stem']}" if match["stem"] in GREEK_NAMES else name(match["stem"])
        below = "".join(c if c.isascii() else verbatim(c) for c in match["below"].strip("{}"))
        return (
            f"{{{stem}}}{match['joint']}{{{below}}}"
            if "_" in stem
            else f"{stem}{match['joint']}{{{below}}}"
        )

    return _PIECE_OF_MEMBERS.sub(piece, text)


def symbol(text: str) -> str:
    """Math-mode LaTeX for a user's sympy symbol."""
    return rf"\{text}" if text in GREEK_NAMES else name(text)


def verbatim(text: str) -> str:
    """Math-mode LaTeX that shows the text as it is."""
    return "".join(
        LITERALS.get(run) or "".join(rf"\text{{{part}}}" for part in _LIGATURE.split(run))
        for run in _LITERAL.split(_composed(text))
        if run
    )


def _composed(text: str) -> str:
    """pdfLaTeX knows é, but not an e with an accent after it."""
    return printable(normalize("NFC", text))


def _inline(tokens: Math) -> str:
    """TeX breaks a formula only after a relation or an operator, so a long list needs leave."""
    latex = formula(tokens)
    return (
        latex.replace(",\\, ", ", ").replace(", ", r",\allowbreak ")
        if _width(tokens) > _LINE // 2
        else latex
    )


def prose(parts: Prose) -> str:
    """Text-mode LaTeX for a sentence."""
    return "".join(
        rf"\({_inline(part)}\)"
        if isinstance(part, Math)
        else _LITERAL.sub(_in_text, _LIGATURE.sub("\0", _composed(part))).replace("\0", "{}")
        for part in parts
    )


def _in_text(character: re.Match[str]) -> str:
    literal = LITERALS[character[0]]
    return rf"\({literal}\)" if literal[0] == "{" else literal


def _words(parts: Prose) -> str:
    """Math-mode LaTeX for a sentence."""
    return "".join(formula(p) if isinstance(p, Math) else verbatim(p) for p in parts)


def as_latex(blocks: Iterable[Block]) -> str:
    """A fragment for the body of a paper."""
    pieces = []
    for block in blocks:
        match block:
            case Heading(status, claim):
                lead = f"\n\\noindent\\textbf{{{prose((status.capitalize(),))}:}}"
                if _width(claim) > _LINE - 10:
                    pieces += [lead, _environment("align*", _rows([Row(claim)]))]
                else:
                    pieces.append(f"{lead} \\({formula(claim)}\\)" if claim else lead)
            case Text():
                lines = textwrap.wrap(
                    rf"\noindent {prose(block.parts)}",
                    96,
                    break_long_words=False,
                    break_on_hyphens=False,
                )
                pieces += ["", *lines]
            case Formulas(formulas):
                pieces += [_environment("align*", page) for page in _pages(_rows(formulas))]
            case Grid():
                pieces += [f"\\[\n{array}\n\\]" for array in _arrays(block)]
            case _:
                assert_never(block)
    return "\n".join(pieces).strip()


def as_math(blocks: Iterable[Block]) -> str:
    """One formula, since that is all the LaTeX that a notebook can show."""
    rows = []
    for block in blocks:
        match block:
            case Heading(status, claim):
                rows.append(rf"{verbatim(status.capitalize() + ':')}\ {formula(claim)}")
            case Text():
                rows += _sentences(block.parts, _LINE + 6)
            case Formulas(lines):
                rows += [rf"\quad {_environment('aligned', p)}" for p in _pages(_rows(lines))]
            case Grid():
                rows += [rf"\quad {array}" for array in _arrays(block)]
            case _:
                assert_never(block)
    return "$\\displaystyle " + _environment("array", rows, "{l}") + "$"


def _environment(kind: str, rows: Iterable[str], columns: str = "") -> str:
    rows = list(rows)
    apart = "[1ex]" if any(r"\frac" in row for row in rows) else ""
    body = f" \\\\{apart}\n".join(f"  {row}" for row in rows)
    return f"\\begin{{{kind}}}{columns}\n{body}\n\\end{{{kind}}}"


def _pages(rows: list[str]) -> list[list[str]]:
    """LaTeX never breaks a display across pages."""
    return [rows[start : start + _ROWS_A_PAGE] for start in range(0, len(rows), _ROWS_A_PAGE)]


def _rows(lines: Sequence[Row]) -> list[str]:
    """Rows of an alignment: equals signs in a column, and reasons beside or below."""
    lines = [part for row in lines for part in _unstacked(row)]
    room = max(_LINE // 2, _LINE - max((_width(row.left) for row in lines), default=0))
    widest = max((_width(row.right) for row in lines), default=0)
    beside = all(widest + len(plain(row.reason)) <= room + 4 for row in lines)
    rows = []
    for right, reason, left in lines:
        first, *rest = _wrapped(right, room)
        # A row that opened with [ or * would be read as an option of the line break before it.
        lead = re.sub(r"^(?=[\[*])", "{}", formula(left) + " ").lstrip()
        indented = right and right[0].kind == "space"
        rows.append(rf"{lead}&\quad {first}" if indented else f"{lead}&{first}")
        rows += [rf"&\qquad {piece}" for piece in rest]
        if reason and beside:
            rows[-1] += f" && {_words(reason)}"
        elif reason:
            rows += [rf"&\qquad {part}" for part in _sentences(("(", *reason, ")"), room)]
    return rows


def _unstacked(row: Row) -> list[Row]:
    """A left side that would leave no room for the right gets lines of its own."""
    if _width(row.left) <= _LINE // 2:
        return [row]
    return [Row(row.left), Row(row.right, row.reason)]


def _width(tokens: Iterable[Token]) -> int:
    """In lower-case letters; a capital takes half as much again."""
    text = "".join(map(str, tokens))
    return len(text) + sum(map(str.isupper, text)) // 2


def _sentences(parts: Prose, width: int) -> list[str]:
    """A sentence in lines, each in math mode."""
    lines: list[list[str | Math]] = [[]]
    for part in parts:
        for word in [part] if isinstance(part, Math) else re.split("(?<= )", part):
            if lines[-1] and len(plain((*lines[-1], word))) > width:
                lines.append([])
            joins = lines[-1] and isinstance(word, str) and isinstance(lines[-1][-1], str)
            lines[-1].append(f"{lines[-1].pop()}{word}" if joins else word)
    return [_words(tuple(line)) for line in lines]


def _change_of_depth(token: Token) -> int:
    if token.kind != "sign":
        return 0
    return {"(": 1, "[": 1, ")": -1, "]": -1}.get(token.text, 0)


def _wrapped(tokens: Math, width: int) -> list[str]:
    """A formula in lines, broken outside brackets where it can be."""
    depths = list(accumulate(map(_change_of_depth, tokens)))
    lines, start = [], 0
    while start < len(tokens):
        end, used = start, 0
        gaps: list[int] = []
        while end < len(tokens) and (used <= width or not gaps):
            follows_operator = (
                end > 1 and tokens[end - 2].kind == "sum" and tokens[end - 1].kind == "power"
            )
            if tokens[end].kind == "space" and end and not follows_operator:
                gaps.append(end)
            used += _width(tokens[end : end + 1])
            end += 1
        if used > width and gaps:
            end = min(reversed(gaps[len(gaps) // 3 :]), key=depths.__getitem__)
        line = formula(tokens[start:end])
        breaks_a_product = start > 0 and _are_factors(tokens[start - 2], tokens[start])
        lines.append(r"{}\cdot " + line if breaks_a_product else line)
        start = end + 1
    return lines or [""]


def _arrays(grid: Grid) -> list[str]:
    table = [[*map(_cell, row)] for row in (grid.header, *grid.rows)]
    keys = sum(1 for _ in takewhile(lambda cell: isinstance(cell, str), grid.header[:-1]))
    arrays = []
    for header, lines in fitted(table, keys, _LINE + 2):
        for page in _pages([" & ".join(line) for line in lines]) or [[]]:
            rows = [" & ".join(header), *(rf"\hline {row}" for row in page[:1]), *page[1:]]
            arrays.append(_environment("array", rows, f"{{{'l' * len(header)}}}"))
    return arrays


def _cell(cell: str | Math) -> str:
    return cell.latex if isinstance(cell, Typeset) else _words((cell,))
