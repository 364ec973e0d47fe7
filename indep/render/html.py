"""Explanations as HTML that needs no script or style sheet, and takes the page's own colours."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import assert_never

from indep.render.blocks import Block, Formulas, Grid, Heading, Prose, Row, Text
from indep.text.names import printable, with_subscript
from indep.text.printing.notation import Math, Token

# MathJax 2 and 3 leave elements of these classes alone.
NO_MATHJAX = "tex2jax_ignore mathjax_ignore"

_BADGES = {
    "proved": "#1a7f37",
    "valid": "#1a7f37",
    "refuted": "#c4302b",
    "invalid": "#c4302b",
    "unjustified": "#9a6700",
}
_SIGNS = {
    "_||_": '<span style="letter-spacing:-0.42em">⊥</span>⊥',  # many fonts lack ⫫
    "->": "→",
    "<-": "←",
    "<->": "↔",
    "--": "—",
    "=>": "⇒",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "~": "≈",
    "*": "·",
    "-": "−",
    "...": "…",
    "{}": "∅",
}
_MATH = "font-family:'STIX Two Text',Cambria,'Times New Roman',serif;font-size:1.15em"
# Notebooks stripe tables and align them right, so each property is set again.
_TABLE = "border-collapse:collapse;border:0;table-layout:auto;font-size:1em;color:inherit"
_ROW = '<tr style="background:none;border:0">'
_CELL = "text-align:left;vertical-align:baseline;border:0"
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def as_html(blocks: Iterable[Block], picture: str | None = None) -> str:
    """One element. A picture, which is SVG, goes below the heading if there is one."""
    blocks = list(blocks)
    pieces = [_block(block) for block in blocks]
    if picture:
        place = 1 if blocks and isinstance(blocks[0], Heading) else 0
        pieces.insert(place, f'<div style="overflow-x:auto;margin:0.5em 0">{picture}</div>')
    body = "\n".join(pieces)
    return f'<div class="indep {NO_MATHJAX}" style="line-height:1.45">\n{body}\n</div>'


def _block(block: Block) -> str:
    match block:
        case Heading(status, claim):
            colour = _BADGES.get(status.rpartition(" ")[2], "#656d76")  # as in "line 3, refuted"
            badge = (
                f"background:{colour};color:#fff;font-weight:600;"
                "padding:0.15em 0.6em;border-radius:0.3em;margin-right:0.4em"
            )
            return (
                f'<p style="margin:0.4em 0"><span style="{badge}">{_text(status)}</span> '
                f'<span style="{_MATH}">{_formula(claim)}</span></p>'
            )
        case Text():
            return f'<p style="margin:0.6em 0 0.3em;max-width:56em">{_prose(block.parts)}</p>'
        case Formulas(lines):
            return _formulas(lines)
        case Grid():
            return _grid(block)
    assert_never(block)


def inert(text: str, tag: str) -> str:
    """Markup for the text. MathJax never reads a formula across the edge of an element."""
    return re.sub(r"[$\\]", rf"<{tag}>\g<0></{tag}>", escape(printable(text)))


def _text(text: str) -> str:
    markup = inert(text, "span")
    # Left alone, two Hebrew or Arabic names would trade places round an arrow.
    return f"<bdi>{markup}</bdi>" if _RIGHT_TO_LEFT.search(text) else markup


def _prose(parts: Prose) -> str:
    return "".join(_formula(p) if isinstance(p, Math) else _text(p) for p in parts)


def _formula(tokens: Iterable[Token]) -> str:
    return "".join(map(_token, tokens))


def _token(token: Token) -> str:
    match token.kind:
        case "name" | "quoted" | "function":
            stem, subscript = with_subscript(str(token))
            stem = "φ" if token[:2] == ("function", "phi") else stem
            return f"<i>{_text(stem)}</i>" + (f"<sub>{subscript}</sub>" if subscript else "")
        case "members":
            markup = _text(token.text)
            return re.sub(r"([\w']+)_\{?([\w:+-]+)\}?", r"<i>\1</i><sub>\2</sub>", markup)
        case "sum":
            sign = {"sum": "∑", "prod": "∏"}.get(token.text, "")
            return f"{sign}<sub>{_formula(token.under)}</sub>"
        case "power":
            return f"<sup>{_text(token.text)}</sup>"
        case "sign":
            return _SIGNS.get(token.text) or _text(token.text)
        case "number" | "space" | "words":
            return _text(token.text)
    assert_never(token.kind)


def _formulas(lines: Sequence[Row]) -> str:
    chain, explained = any(row.left for row in lines), any(row.reason for row in lines)
    rows = []
    for row in lines:
        indent = 1.5 if row.right and row.right[0].kind == "space" else 0
        cells = [(_formula(row.right), f"{_MATH};padding:0.1em 0 0.1em {indent}em")]
        if chain:
            style = f"{_MATH};padding:0.1em 0.3em 0.1em 0;text-align:right;white-space:nowrap"
            cells.insert(0, (_formula(row.left), style))
        if explained:
            cells.append((_prose(row.reason), "padding:0.1em 0 0.1em 2em;opacity:0.75"))
        rows.append("".join(f'<td style="{_CELL};{style}">{cell}</td>' for cell, style in cells))
    return _table(rows, "display:block")


def _grid(grid: Grid) -> str:
    style = f"{_CELL};padding:0.15em 0.7em;font-variant-numeric:tabular-nums"
    rule = "border-bottom:1px solid #888"
    rows = ["".join(f'<th style="{style};{rule}">{_prose((cell,))}</th>' for cell in grid.header)]
    rows += ["".join(f'<td style="{style}">{_prose((c,))}</td>' for c in row) for row in grid.rows]
    # Small tables sit side by side.
    return _table(rows, "display:inline-block;vertical-align:top;max-width:95%")


def _table(rows: Iterable[str], placement: str) -> str:
    body = "\n".join(f"{_ROW}{row}</tr>" for row in rows)
    return (
        f'<div style="{placement};overflow-x:auto;margin:0.2em 0 0.4em 1.5em">'
        f'<table style="{_TABLE};margin:0;width:auto">\n{body}\n</table></div>'
    )
