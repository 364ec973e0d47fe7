"""A document from a text or a file."""

import os
import re

from indep.documents.parts import Document
from indep.formats.files import as_path, read_text
from indep.kernel.core.errors import InputError
from indep.text.names import printable

FORMATS = ("latex", "markdown", "notebook")
SUFFIXES = {
    **dict.fromkeys((".tex", ".ltx", ".latex", ".rnw"), "latex"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    ".ipynb": "notebook",
}

_NOTEBOOK = re.compile(r'\s*\{\s*"')
_WHOLE_LATEX = re.compile(r"^[ \t]*\\(?:documentclass|begin\{document\})", re.MULTILINE)
_MARKDOWN = re.compile(r"^(?:#{1,6} |```|~~~)|<!--|\A---\n", re.MULTILINE)
_LATEX = re.compile(
    r"^[ \t]*%|(?<!\\)%\s*indep|\\(?:(?:sub)*section|chapter|input|include|begin|item|verb|iffalse"
    r"|(?:re)?newcommand|def|DeclareMathOperator)\b",
    re.MULTILINE,
)


def format_of(text: str) -> str:
    if _NOTEBOOK.match(text):
        return "notebook"
    if _WHOLE_LATEX.search(text) and "```" not in text:
        return "latex"
    return "latex" if _LATEX.search(text) and not _MARKDOWN.search(text) else "markdown"


def read_document(source: str | os.PathLike[str], format: str | None = None) -> Document:
    """With no `format`, a file's suffix decides, and otherwise the content."""
    if format is not None and format not in FORMATS:
        raise InputError(f"format={printable(repr(format))} is not one of {', '.join(FORMATS)}")
    if isinstance(source, os.PathLike):
        path = as_path(source)
        text, format = read_text(path), format or SUFFIXES.get(path.suffix.lower())
    elif isinstance(source, str):
        path, text = None, re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
        if re.fullmatch(r"[^\n$]*\.\w+", text) and os.path.splitext(text)[1].lower() in SUFFIXES:
            raise InputError("this is a file name, not the file's text; pass it as a pathlib.Path")
    else:
        raise InputError(f"a document is text or a Path, not {type(source).__name__}")
    # Each parser is loaded only for its format.
    if (format := format or format_of(text)) == "latex":
        from indep.documents.latex import read_latex

        return read_latex(text, path)
    from indep.documents.markdown import read_markdown, read_notebook

    return (read_markdown if format == "markdown" else read_notebook)(text, str(path or ""))
