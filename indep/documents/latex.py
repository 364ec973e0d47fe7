"""A LaTeX document, with the files that it inputs."""

import re
from collections.abc import Iterator
from pathlib import Path

from indep.documents.macros import Macros, Stream
from indep.documents.parts import Directive, Document, Mathematics, Place, Prose
from indep.documents.tokens import Token, tokens_of, written_out
from indep.formats.files import read_text

MOST_INPUTS = 1000
MOST_NESTED_INPUTS = 30

DISPLAYS = r"equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath"

_MATHEMATICS = re.compile(rf"(?:{DISPLAYS}|math)\*?")
_DIRECTIVE = re.compile(r"%+\s*indep\s*:(.*)", re.IGNORECASE)
_HEADING = re.compile(r"\\(?:part|chapter|(?:sub)*section|lecture|ex|exercise|problem|question)")
_EXERCISE = re.compile(r"(?:exercise|problem|question)\*?")
_INPUT = ("\\input", "\\include", "\\subfile")
_CLOSING = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}


def directive_in(comment: Token) -> Directive | None:
    match = _DIRECTIVE.match(comment.text) if comment.kind == "comment" else None
    return Directive(comment.place, match[1].strip()) if match else None


def read_latex(text: str, path: Path | None) -> Document:
    """A text with no path has no folder, and so can input nothing."""
    reader = _Reader(path)
    reader.read(text, str(path or ""), (path.resolve(),) if path else ())
    for opening in reader.environments:
        reader.document.warn(opening.place, f"{opening.latex} is never closed")
    return reader.document


class _Reader:
    def __init__(self, path: Path | None) -> None:
        self.folder = path and path.parent
        self.document = Document()
        self.macros: Macros = {}
        self.environments: list[Token] = []
        self.prose: list[Token] = []
        self.inputs = 0

    def read(self, text: str, file: str, open_files: tuple[Path, ...]) -> None:
        stream = Stream(tokens_of(text, Place(file, 1)), self.macros)
        tokens = iter(stream)
        for token in tokens:
            is_display = token.kind == "begin" and _MATHEMATICS.fullmatch(token.text)
            if is_display or (token.kind == "shift" and token.text in _CLOSING):
                self._end_prose()
                self._read_mathematics(token, stream, tokens, text)
            elif directive := directive_in(token):
                self._end_prose()
                self.document.add(directive)
            elif token.kind in ("begin", "end"):
                self._environment(token)
                if token.latex == "\\end{document}":
                    break
            elif token.kind == "command":
                self._command(token, stream, open_files)
            else:
                self.prose.append(token)
        self._end_prose()

    def _end_prose(self) -> None:
        if self.prose:
            place = self.prose[0].place
            self.document.add(Prose(place, written_out(self.prose, place.line)))
        self.prose = []

    def _environment(self, token: Token) -> None:
        names = [opening.text for opening in self.environments]
        if token.kind == "begin":
            self.environments.append(token)
            if _EXERCISE.fullmatch(token.text):
                self._end_prose()
                self.document.begin_section(token.text)
        elif token.text in names:
            while (opening := self.environments.pop()).text != token.text:
                self.document.warn(opening.place, f"{opening.latex} is never closed")
        if token.latex == "\\begin{document}":  # the preamble is no prose
            self.prose = []
            section = self.document.sections[-1]
            section.parts = [part for part in section.parts if isinstance(part, Directive)]
        elif token.text != "document":
            self.prose.append(token)

    def _command(self, command: Token, stream: Stream, open_files: tuple[Path, ...]) -> None:
        if _HEADING.fullmatch(command.text):
            self._end_prose()
            stream.take_sign("*")
            stream.optional()
            title = stream.argument() if stream.sees_group() else []
            self.document.begin_section(written_out(title))
        elif command.text in _INPUT:
            self._end_prose()
            self._input(stream.file_name(), command.place, open_files)
        elif command.text == "\\usepackage":
            stream.optional()
            for name in written_out(stream.argument()).split(","):
                self._use_package(f"{name.strip()}.sty")
        else:
            self.prose.append(command)

    def _inside(self, name: str) -> Path | None:
        """The file, if it lies in the document's folder or below, wherever its links lead."""
        if self.folder is None:
            return None
        path = self.folder / name
        try:
            is_inside = path.resolve().is_relative_to(self.folder.resolve())
            return path if is_inside and path.is_file() else None
        except (OSError, RuntimeError, ValueError):
            return None

    def _input(self, name: str, place: Place, open_files: tuple[Path, ...]) -> None:
        path = self._inside(f"{name}.tex") or self._inside(name)
        if path is None:
            cause = "there is no such file in the document's folder or below, and no other is read"
            if self.folder is None:
                cause = "a text has no folder; give the path of the file"
            self.document.warn(place, f"\\input{{{name}}} is left out: {cause}")
            return
        if (resolved := path.resolve()) in open_files:
            circle = [file.name for file in (*open_files[open_files.index(resolved) :], resolved)]
            raise place.error(f"\\input goes in a circle: {' -> '.join(circle)}")
        self.inputs += 1
        if self.inputs > MOST_INPUTS or len(open_files) > MOST_NESTED_INPUTS:
            raise place.error(
                f"\\input is past the limit of {MOST_INPUTS:,} files, {MOST_NESTED_INPUTS} deep"
            )
        self.read(read_text(path), str(path), (*open_files, resolved))

    def _use_package(self, name: str) -> None:
        """Authors keep their macros in a style file beside the document."""
        if path := self._inside(name):
            for _ in Stream(tokens_of(read_text(path), Place(str(path), 1)), self.macros):
                pass

    def _read_mathematics(
        self, opening: Token, stream: Stream, tokens: Iterator[Token], text: str
    ) -> None:
        delimiter = "$$" if opening.text == "$" and stream.take_adjacent("$") else opening.latex
        closing = _CLOSING.get(delimiter, f"\\end{{{opening.text}}}")
        inside, last = _until(closing, stream, tokens)
        if last is None and opening.kind == "begin":
            raise opening.place.error(f"{delimiter} is never closed; add {closing}")
        latex = written_out(inside, opening.place.line)
        source, problem = latex, ""
        if last is None:
            problem = f"{delimiter} is never closed"
            self.document.warn(opening.place, problem)
        elif 0 <= opening.start < last.start:
            source = text[opening.start + len(delimiter) : last.start]
        for directive in filter(None, map(directive_in, inside)):
            self.document.add(directive)
        kind = {"\\(": "$", "math": "$", "\\[": "$$"}.get(opening.text, opening.text.rstrip("*"))
        environment = "$$" if delimiter == "$$" else kind
        self.document.add(Mathematics(opening.place, source, latex, environment, problem))


def _until(
    closing: str, stream: Stream, tokens: Iterator[Token]
) -> tuple[list[Token], Token | None]:
    """What a formula holds, and the token that closes it, if one does."""
    inside: list[Token] = []
    in_text: list[bool] = []  # for each open brace, whether a $ in it begins an inner formula
    for token in tokens:
        if token.kind == "open":
            in_text.append(bool(inside) and _takes_text(inside[-1]))
        elif token.kind == "close" and in_text:
            in_text.pop()
        elif token.text == "$" and closing in ("$", "$$"):
            if not any(in_text) and (closing == "$" or stream.take_adjacent("$")):
                return inside, token
        elif token.latex == closing:
            return inside, token
        elif token.kind == "paragraph" and closing in _CLOSING.values():
            break
        elif _HEADING.fullmatch(token.text) or _begins_display(token, closing):
            stream.put_back([token])
            break
        inside.append(token)
    return inside, None


def _takes_text(command: Token) -> bool:
    return command.text.startswith("\\text") or command.text.endswith(("box", "\\tag"))


def _begins_display(token: Token, closing: str) -> bool:
    """Between dollars, as Markdown has it, an `align` is let pass."""
    return token.kind == "begin" and closing != "$$" and bool(_MATHEMATICS.fullmatch(token.text))
