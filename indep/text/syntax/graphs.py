"""Graph text, such as `A -> B <- C; Lone; U [hidden] -> {A B}; X_i -> X_{i+1} for i = 1..5`."""

import re
from collections.abc import Iterator

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.text.names import quote
from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.dots import has_letter_index, terms_between
from indep.text.syntax.indexed import read_name, read_spans, sees_quantifier
from indep.text.syntax.states import with_upper_index

_ARROW = re.compile(r"@-+[>@]?|<?-+@|<-+>|-+>|<-+|--+|[→←↔⟶⟵⟷—–]")
_HIDDEN = re.compile(r"\[\s*(?i:hidden|latent)\s*(?:,\s*([1-9][0-9]{0,8})\s*(?i:states?)\s*)?\]")
DOTTED = "..."  # before the sign of a step, where dots run up to a letter
_SIGNS = {(False, False): "--", (False, True): "->", (True, False): "<-", (True, True): "<->"}


def graph_lines(text: str, clock: Budget | None) -> Iterator[tree.GraphLine]:
    """A `for` repeats all that stands before it on its line, back to the last `for`."""
    cursor = Cursor(text, clock)
    at, paths = cursor.place, list[tree.Path]()
    while not cursor.at_end:
        paths += _paths(cursor)
        spans = read_spans(cursor)
        if not _ends_line(cursor):
            cursor.expect(";", "an edge such as -> or a semicolon")
        if spans or _ends_line(cursor):
            yield tree.GraphLine(at, tuple(paths), spans)
            at, paths = cursor.place, []


def _ends_line(cursor: Cursor) -> bool:
    return cursor.at_end or "\n" in cursor.token.gap


def _paths(cursor: Cursor) -> list[tree.Path]:
    """Up to the next semicolon or end of a line."""
    paths = []
    while True:
        if not cursor.sees(",", ";"):
            paths.append(_path(cursor))
            if _ends_line(cursor):
                break
        if _sees_range(cursor) or not cursor.take(",") or _ends_line(cursor):
            break
    lone = [path.steps[0][1][0] for path in paths if len(path.steps) == 1]
    if len(lone) < len(paths):
        for vertex in lone:
            if not vertex.hidden and isinstance(vertex.name, tree.Name):
                raise InputError(
                    f"the comma beside {quote(vertex.name.text)} is ambiguous; write a set in "
                    "braces, as in {A, B} -> C, or set a lone variable apart with ;"
                )
    return paths


def _sees_range(cursor: Cursor) -> bool:
    return sees_quantifier(cursor) and not cursor.after(cursor.following).begins_line


def _path(cursor: Cursor) -> tree.Path:
    at, steps = cursor.place, [("", _vertices(cursor))]
    while sign := _take_edge(cursor):
        dots = cursor.place
        if not cursor.take("..."):
            steps.append((sign, _vertices(cursor)))
            continue
        if _take_edge(cursor) != sign:
            raise dots.error("dots stand between two edges of one kind, as in X_1 -> ... -> X_5")
        last = _vertices(cursor)
        before = [vertices[0] for _, vertices in steps[-2:] if len(vertices) == 1]
        if len(last) > 1 or len(steps[-1][1]) > 1:
            raise dots.error("dots stand between two single variables, as in X_1 -> ... -> X_5")
        if has_letter_index(last):
            steps.append((DOTTED + sign, last))
            continue
        steps += [(sign, (vertex,)) for vertex in terms_between(cursor, before, last[0], dots)]
        steps.append((sign, last))
    return tree.Path(at, tuple(steps))


def _take_edge(cursor: Cursor) -> str | None:
    if _ends_line(cursor) or not (match := cursor.take_pattern(_ARROW)):
        return None
    first, last = match[0][0], match[0][-1]
    if "@" in match[0]:
        return f"{first}-{last}"
    return _SIGNS[first in "<←↔⟵⟷", last in ">→↔⟶⟷"]


def _vertices(cursor: Cursor) -> tuple[tree.Vertex, ...]:
    if not cursor.take("{"):
        return (_vertex(cursor),)
    vertices = [_vertex(cursor)]
    while not cursor.take("}"):
        cursor.take(",")
        start = vertices[-1].name
        if isinstance(start, tree.Name) and cursor.take("..."):
            cursor.take(",")
            vertices[-1] = tree.Vertex(start.at, tree.Row(start.at, None, start, read_name(cursor)))
        else:
            vertices.append(_vertex(cursor))
    return tuple(vertices)


def _vertex(cursor: Cursor) -> tree.Vertex:
    name = with_upper_index(cursor, read_name(cursor))
    if cursor.sees("[") and (mark := cursor.take_pattern(_HIDDEN)):
        return tree.Vertex(name.at, name, hidden=True, size=int(mark[1] or 0))
    return tree.Vertex(name.at, name)
