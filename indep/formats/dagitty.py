"""dagitty's graph text."""

import re
import warnings
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from indep.formats.edges import Drawing, signed_edges
from indep.formats.old_dagitty import is_old_dagitty, read_old_dagitty, read_old_roles
from indep.formats.syntax import at_line, check_depth, parse
from indep.formats.writing import cannot_hold, require_graph
from indep.kernel.core.model import Model
from indep.kernel.core.settings import Ancestral
from indep.text.graph_text import Graph
from indep.text.names import quote

_LATENT = ("latent", "l", "unobserved", "u")
_SELECTED = ("selected", "s")
_EXPOSURE, _OUTCOME = ("exposure", "source", "e"), ("outcome", "target", "o")
_ROLES = (*_EXPOSURE, *_OUTCOME, "adjusted", "a")
MARKS = (*_LATENT, *_SELECTED, *_ROLES)
_CHANGE_VERDICTS = ("latent", "unobserved", "hidden", "selected", "exposure", "outcome")

_CLASSES = {"pdag": "cpdag", "mag": "mag", "pag": "pag"}
_WORDS = {"BARE": "a name (in double quotes if it holds other signs)", "EDGEOP": "an edge"}


class _Reader:
    """Walks the parsed statements, and draws the graph that they describe."""

    def __init__(self, kind: str | None) -> None:
        self.kind = kind
        self.drawing = Drawing()
        self.drawing.graph.kind = _CLASSES.get(kind or "")
        self.marked: dict[tuple[str, str], None] = {}

    def statements(self, statements: list[Any], depth: int) -> dict[str, None]:
        """Add what they say, and return the nodes that they mention."""
        mentioned: dict[str, None] = {}
        for rule, *parts, attributes in statements:
            if rule == "option" or (attributes and parts == [["name", "graph"]]):
                continue
            ends = [self.end(part, depth) for part in parts[::2]]
            for sign, (before, after) in zip(parts[1::2], pairwise(ends), strict=True):
                self.check_sign(sign)
                self.drawing.reserve(len(before) * len(after), sign.line)
                self.drawing.join(before, str(sign), after, sign.line)
            for end in ends:
                mentioned.update(end)
            for _, key, value in (attributes or ())[1:]:
                if len(parts) == 1:
                    self.mark(ends[0], _text(key).lower(), value and _text(value), key[1].line)
                elif (mark := _text(key).lower()) in (*_LATENT, "hidden", *_SELECTED):
                    cause = f"this {mark} mark is on an edge; give the node a statement of its own"
                    raise at_line(key[1].line, cause)
        return mentioned

    def end(self, part: list[Any], depth: int) -> dict[str, None]:
        if part[0] == "group":
            check_depth(depth + 1, part[1].line)
            return self.statements(part[2:], depth + 1)
        self.drawing.add_node(_text(part), part[1].line)
        return {_text(part): None}

    def check_sign(self, sign: Any) -> None:
        if "@" in sign and self.kind != "pag":
            raise at_line(sign.line, f"circle marks ({sign}) belong in pag {{ ... }}")
        if sign == "--" and self.kind == "dag":
            cause = f"an undirected edge in a {self.kind} is not modelled; orient it"
            raise at_line(sign.line, f"{cause}, or write graph {{ ... }} for a Markov network")

    def mark(self, names: dict[str, None], key: str, value: str | None, line: int) -> None:
        hides, selects = key in (*_LATENT, "hidden"), key in _SELECTED
        if (hides or selects) and (value or "").lower() in ("false", "no", "0"):
            cause = f"dagitty ignores the value in {key}={value}, and takes the mark as true"
            raise at_line(line, f"{cause}; write [{key}], or remove the mark")
        if value is None and not hides and key not in MARKS:
            if meant := get_close_matches(key[:40], _CHANGE_VERDICTS, 1, 0.75):
                raise at_line(line, f"unknown mark {quote(key)}; did you mean {meant[0]}?")
            warnings.warn(f"line {line}: the unknown mark {quote(key)} was ignored", stacklevel=2)
        for name in names:
            self.marked[name, key] = None
        if hides:
            self.drawing.graph.hidden.update(names)
        if selects:
            self.drawing.graph.selected.update(names)


def _read(text: str) -> _Reader:
    statements = parse(text, "dagitty", _WORDS)
    kind = None
    if statements and isinstance(statements[0], str):
        kind = re.findall(r"\w+", statements.pop(0).lower().removeprefix("strict"))[0]
    reader = _Reader(kind)
    reader.statements(statements, 0)
    return reader


def read_dagitty(text: str, symbolic: bool) -> Graph | Model:
    if is_old_dagitty(text, named=True):
        return read_old_dagitty(text)
    reader = _read(text)
    return reader.drawing.finish(undirected=reader.kind == "graph")


def read_roles(text: str) -> tuple[list[str], list[str]]:
    """The exposures and the outcomes."""
    if is_old_dagitty(text, named=True):
        return read_old_roles(text)
    marked = _read(text).marked
    x, y = ({name: None for name, key in marked if key in role} for role in (_EXPOSURE, _OUTCOME))
    return list(x), list(y)


def _text(name: list[Any]) -> str:
    token = name[1]
    return str(token[1:-1].replace('\\"', '"') if token.type == "QUOTED" else token)


def write_dagitty(model: Model) -> str:
    graph = require_graph(model, "dagitty")
    if isinstance(model, Ancestral):
        return _written(graph, "mag")
    return _written(graph, "dag" if model.directed else "graph")


def write_class(graph: Graph, kind: str) -> str:
    """What a GraphClass of this kind holds."""
    if kind == "graph":
        return _written(graph, "graph" if graph.lines else "dag")
    return _written(graph, "pdag" if kind == "cpdag" else kind)


def _written(graph: Graph, kind: str) -> str:
    marks = dict.fromkeys(graph.hidden, " [latent]") | dict.fromkeys(graph.selected, " [selected]")
    edges = [*signed_edges(graph), *((a, sign, b) for (a, b), sign in graph.circled)]
    lines = [kind + " {"]
    lines += [_spell(name) + marks.get(name, "") for name in graph.nodes]
    lines += [f"{_spell(a)} {sign} {_spell(b)}" for a, sign, b in edges]
    return "\n".join([*lines, "}\n"])


def _spell(name: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_.]+", name) and name != "graph":
        return name
    if not name or not name.isprintable() or name.endswith("\\"):
        raise cannot_hold("dagitty", name)
    return '"' + name.replace('"', '\\"') + '"'
