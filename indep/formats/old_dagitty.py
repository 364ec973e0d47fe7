"""dagitty's old text: a line for each variable, a blank line, and then each one's children."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from indep.formats.edges import Drawing
from indep.formats.syntax import at_line
from indep.kernel.core.model import Model
from indep.text.graph_text import Graph
from indep.text.names import unknown_name

Line = tuple[int, list[str]]

_STATUS = re.compile(r"[0-9]*+[EOAUS]++|[0-9]++")
_POSITION = re.compile(r"@[-+\d.e]++,[-+\d.e]++")
_NEW_FORM = re.compile(r'[{}<>\[\]";]|--|@-@')
_MOST_WORDS_A_NAME = 20


def _parts(text: str) -> tuple[list[Line], list[Line]]:
    """The declarations and the rest. Of many blank lines, none tells where they meet."""
    lines = [(n, raw.split()) for n, raw in enumerate(text.split("\n"), 1) if raw.strip()]
    gaps = [i for i in range(1, len(lines)) if lines[i][0] > lines[i - 1][0] + 1]
    if len(gaps) != 1:
        first: dict[str, int] = {}
        gaps = [i for i, (_, words) in enumerate(lines) if first.setdefault(words[0], i) != i]
    split = gaps[0] if gaps else len(lines)
    return lines[:split], lines[split:]


def is_old_dagitty(text: str, named: bool = False) -> bool:
    """If the file is `named` as dagitty's, the only other reading is a list of lone nodes."""
    if _NEW_FORM.search(text):
        return False
    declared, rest = _parts(text)
    if not declared:
        return False
    statuses = [_declaration(words)[1] for _, words in declared]
    if any(_POSITION.fullmatch(words[-1]) for _, words in declared):
        return True
    if named:
        return any(len(words) > 1 for _, words in rest) or (len(declared) > 1 and any(statuses))
    starts = {words[0] for _, words in declared} | {"0", "1"}
    if len(declared) < 2 or not rest or rest[0][1][0] not in starts:
        return False
    # A table may have a blank row too, but not one word a line above it and several below.
    plain = all(_declaration(words)[1] or len(words) == 1 for _, words in declared)
    return plain and (any(statuses) or all(len(words) > 1 for _, words in rest))


def _declaration(words: list[str]) -> tuple[str, str]:
    """A variable's name and its status, which may be missing. A position is dropped."""
    if len(words) > 1 and words[-1].startswith("@"):
        words = words[:-1]
    if len(words) > 1 and _STATUS.fullmatch(words[-1]):
        return unquote(" ".join(words[:-1])), words[-1]
    return unquote(" ".join(words)), ""


def read_old_roles(text: str) -> tuple[list[str], list[str]]:
    """The exposures and the outcomes."""
    declared = [_declaration(words) for _, words in _parts(text)[0]]
    exposures = [name for name, status in declared if "E" in status]
    return exposures, [name for name, status in declared if "O" in status]


def read_old_dagitty(text: str) -> Graph | Model:
    declared, rest = _parts(text)
    drawing = Drawing()
    for line, words in declared:
        name, status = _declaration(words)
        drawing.add_node(name, line)
        if "U" in status:
            drawing.graph.hidden.add(name)
        if "S" in status:
            drawing.graph.selected[name] = None
    names = list(drawing.graph.nodes)
    edges: dict[tuple[str, str], int] = {}
    matrix = rest and all(w in ("0", "1") for _, words in rest for w in words)
    if matrix:
        if len(rest) != len(names) or any(len(words) != len(names) for _, words in rest):
            raise at_line(rest[0][0], "dagitty's matrix needs a row and a column for each variable")
        for parent, (line, words) in zip(names, rest, strict=True):
            edges |= {(parent, c): line for c, w in zip(names, words, strict=True) if w == "1"}
    else:
        for line, words in rest:
            listed = list(_names(words, drawing.graph.nodes, line))
            edges |= {(listed[0], child): line for child in listed[1:]}
    for (parent, child), line in edges.items():
        both = (child, parent) in edges and not matrix  # how this form writes <->
        drawing.reserve(1, line)
        drawing.join([parent], "<->" if both else "->", [child], line)
    return drawing.finish()


def _names(words: list[str], known: Collection[str], line: int) -> Iterator[str]:
    """As dagitty does, join words until they spell a variable. Positions are skipped."""
    pending: list[str] = []
    for word in (word for word in words if not word.startswith("@")):
        pending.append(unquote(word))
        if " ".join(pending) in known:
            yield " ".join(pending)
            pending = []
        elif len(pending) > _MOST_WORDS_A_NAME:
            break
    if pending:
        raise at_line(line, f"in dagitty's old form, {unknown_name('variable', pending[0], known)}")
