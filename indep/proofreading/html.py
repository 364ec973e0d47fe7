"""A report as one page, with no script and nothing to fetch."""

from collections.abc import Sequence
from html import escape

from indep.proofreading.formula import STATUSES, Formula, tally
from indep.render.blocks import Formulas, Row
from indep.render.html import as_html
from indep.text.names import printable

GENERATOR = '<meta name="generator" content="indep proofread">'

_COLOURS = dict(zip(STATUSES, ("#1a7f37", "#0b5cad", "#c4302b", "#9a6700", "#656d76"), strict=True))
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.45 system-ui, sans-serif }
body { max-width: 60em; margin: 2em auto; padding: 0 1em }
article { border-top: 1px solid #8886; padding: 0.6em 0 }
article p { margin: 0.3em 0 }
code { display: block; opacity: 0.75; overflow-wrap: anywhere }
label { margin-right: 1em }
summary { cursor: pointer; opacity: 0.75 }
.status { color: #fff; font-weight: 600; padding: 0.1em 0.6em; border-radius: 0.3em }
""" + "".join(
    f".{status} .status {{ background: {colour} }}\n"
    f"body:has(#{status}:not(:checked)) .{status} {{ display: none }}\n"
    for status, colour in _COLOURS.items()
)


def _text(text: str) -> str:
    return escape(printable(text))


def page_of(formulas: Sequence[Formula], warnings: Sequence[str]) -> str:
    """The refuted come first, and the others in the order of the document."""
    ordered = sorted(formulas, key=lambda formula: formula.status != "refuted")
    switches = (f'<label><input type="checkbox" id="{s}" checked> {s}</label>' for s in STATUSES)
    return "\n".join(
        [
            f'<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n{GENERATOR}',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>Proofreading</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
            f"<h1>Proofreading</h1>\n<p>{tally(formulas)}</p>",
            *(f"<p>Warning: {_text(warning)}</p>" for warning in warnings),
            f"<p>{''.join(switches)}</p>",
            *map(_article, ordered),
            "</body>\n</html>\n",
        ]
    )


def _article(formula: Formula) -> str:
    status, verdict = formula.status, formula.verdict
    parts = [f'<p><span class="status">{status}</span> {_text(str(formula._place))}</p>']
    if verdict is not None and (verdict.status, status) != ("refuted", "proved"):
        parts.append(as_html([Formulas([Row(verdict._spelled(verdict._question.claim))])]))
    parts += [f"<code>{_text(formula.text)}</code>", f"<p>{_text(formula.why)}</p>"]
    if verdict is not None and status != "assumed":
        title = "Proof" if verdict.status == "proved" else "Counterexample"
        opening = "<details open>" if status == "refuted" else "<details>"
        parts.append(f"{opening}<summary>{title}</summary>{as_html(formula._evidence())}</details>")
    return f'<article class="{status}">\n{"".join(parts)}\n</article>'
