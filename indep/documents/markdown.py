"""Markdown, and the Markdown cells of a notebook."""

import json
import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from indep.documents.latex import DISPLAYS, directive_in
from indep.documents.macros import Macros, Stream
from indep.documents.parts import Directive, Document, Mathematics, Place, Prose
from indep.documents.tokens import tokens_of, written_out
from indep.kernel.core.errors import InputError
from indep.text.names import printable

_SAME_PARAGRAPH = r"(?!\n[ \t>]*\n)"
# The plugins' inline rules keep no places, and each knows only some of these delimiters.
_SPANS = {
    "comment": r"<!--(?P<comment>.*?)-->",
    "code": r"<(?P<tag>pre|code|script|style)\b(?P<code>.*?)</(?P=tag)>",
    "dollars": r"\$\$(?P<dollars>(?:[^$\\]|\\.|\$(?!\$))++)\$\$",
    "github": r"\$`(?P<github>[^`]++)`\$",
    # A price is no formula, as in "$5 or $6".
    "dollar": rf"\$(?![\d.,]+\s[^$\\=]*\s\$)(?P<dollar>(?:{_SAME_PARAGRAPH}[^$\\]|\\.)++)\$(?!\d)",
    "round": rf"\\\\?\((?P<round>(?:{_SAME_PARAGRAPH}(?!\\\().)+?)\\\\?\)",
    "square": rf"\\\\?\[(?P<square>(?:{_SAME_PARAGRAPH}(?!(?<!\\)\\\[).)+?)\\\\?\]",
    "display": rf"\\begin\{{(?P<name>(?:{DISPLAYS}|aligned)\*?)\}}"
    r"(?P<display>.*?)\\end\{(?P=name)\}",
    "definition": r"(?P<definition>\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b[^\n$]*)",
    "unclosed": rf"(?P<unclosed>\$\$|\\begin\{{(?:{DISPLAYS})\*?\}})",
    "backtick": rf"(?P<backtick>`++)(?=(?:{_SAME_PARAGRAPH}[^`])*+(?!`))",
}
_SPAN = re.compile("|".join(_SPANS.values()), re.DOTALL)
_DIRECTIVE = re.compile(r"\s*indep\s*:(.*)", re.IGNORECASE | re.DOTALL)
_QUOTE_MARKS = re.compile(r"^(?:[ \t]*>)+", re.MULTILINE)
_PERCENT = re.compile(r"(?<=[0-9])%")
_MATH_FENCES = ("math", "{math}")
_FENCE_OPTION = re.compile(r"^[ \t]*:\w+:.*", re.MULTILINE)


def _note_span(state: StateInline, silent: bool) -> bool:
    match = _SPAN.match(state.src, state.pos)
    if match is None:
        return False
    if not silent:
        state.env["spans"].append(match)
    state.pos = match.end()
    return True


_BLOCKS = (
    MarkdownIt("commonmark")
    .use(front_matter_plugin)
    .use(dollarmath_plugin)
    .use(amsmath_plugin)
    .disable(["inline", "text_join"])
)
_INLINE = MarkdownIt("zero").enable(["backticks", "escape"])
_INLINE.inline.ruler.before("escape", "span", _note_span)


def read_markdown(text: str, file: str) -> Document:
    reader = _Reader()
    reader.read(text, Place(file, 1))
    return reader.document


def read_notebook(text: str, file: str) -> Document:
    reader = _Reader()
    for number, cell in enumerate(_cells(text, file), 1):
        place = Place(file, 1, number)
        if not isinstance(cell, dict):
            raise _broken(file, f"cell {number} is not an object")
        if cell.get("cell_type") == "markdown":
            source = cell.get("source", "")
            lines = source if isinstance(source, list) else [source]
            if not all(isinstance(line, str) for line in lines):
                raise _broken(file, f"the source of cell {number} is not text")
            reader.read(re.sub(r"\r\n?", "\n", "".join(lines)), place)
    return reader.document


def _cells(text: str, file: str) -> list[Any]:
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _broken(file, f"it is not JSON ({error})") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise _broken(file, 'it has no list of "cells", as notebooks of format 4 do')
    return cells


def _broken(file: str, cause: str) -> InputError:
    message = f"the notebook is broken: {cause}"
    return InputError(printable(f"{file}: {message}" if file else message))


class _Reader:
    def __init__(self) -> None:
        self.document = Document()
        self.macros: Macros = {}

    def read(self, text: str, place: Place) -> None:
        lines, done = text.replace("\0", " ").split("\n"), 0
        for block in _BLOCKS.parse(text):
            is_apart = block.type in ("front_matter", "fence", "code_block", "heading_open")
            if not (is_apart and block.map):
                continue
            first, end = block.map
            before = "\n".join(lines[done:first])
            # In a display that began within a paragraph, a lone = underlines no heading.
            if block.markup in ("=", "-") and "\n".join(lines[done:end]).count("$$") % 2:
                continue
            self._read_text(before, place.below(done))
            done = end
            if block.type == "heading_open":
                self.document.begin_section(lines[first].strip("# \t"))
            elif block.info.strip() in _MATH_FENCES:
                self._add(_FENCE_OPTION.sub("", block.content), place.below(first + 1), "$$")
        self._read_text("\n".join(lines[done:]), place.below(done))

    def _read_text(self, text: str, place: Place) -> None:
        spans: list[re.Match[str]] = []
        _INLINE.parseInline(text, {"spans": spans})
        done = 0
        for span in spans:
            if span["backtick"]:  # it has no partner in its paragraph, and so begins no code
                continue
            self.document.add(Prose(place, text[done : span.start()]))
            place = place.below(text.count("\n", done, span.start()))
            self._read_span(span, place)
            place, done = place.below(span[0].count("\n")), span.end()
        self.document.add(Prose(place, text[done:]))

    def _read_span(self, span: re.Match[str], place: Place) -> None:
        kind = next(kind for kind in _SPANS if span[kind] is not None)
        content = span[kind]
        if _QUOTE_MARKS.match(span.string, span.string.rfind("\n", 0, span.start()) + 1):
            content = _QUOTE_MARKS.sub("", content)
        if kind == "comment" and (directive := _DIRECTIVE.match(content)):
            for below, line in enumerate(directive[1].split("\n")):
                if line.strip():
                    self.document.add(Directive(place.below(below), line.strip()))
        elif kind == "unclosed" and content == "$$":
            self.document.warn(place, "$$ is never closed")
        elif kind == "unclosed":
            closing = content.replace("begin", "end")
            raise place.error(f"{content} is never closed; add {closing}")
        elif kind == "display":
            self._add(content, place, span["name"].rstrip("*"))
        elif kind in ("dollars", "square"):
            self._add(content, place, "$$")
        elif kind in ("dollar", "github", "round", "definition"):
            self._add(content, place, "$")

    def _add(self, source: str, place: Place, environment: str) -> None:
        tokens = list(Stream(tokens_of(_PERCENT.sub(r"\\%", source), place), self.macros))
        for directive in filter(None, map(directive_in, tokens)):
            self.document.add(directive)
        if (latex := written_out(tokens, place.line)).strip():
            self.document.add(Mathematics(place, source, latex, environment))
