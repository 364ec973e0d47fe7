""" "For some f, g" after an equation, and "there are f, g such that" before one."""

import re

from indep.text.syntax import tree
from indep.text.syntax.cursor import Cursor
from indep.text.syntax.indexed import read_name

_KIND = r"(?:(?:non-?negative\s+)?(?:functions?|potentials?|factors?|constants?)\s+)?"
_FOR_SOME = re.compile(rf",?\s*for\s+some\b\s*{_KIND}")
_THERE_ARE = re.compile(rf"(?:∃|[Tt]here\s+(?:exists?|are|is)\s+(?:an?\s+)?)\s*{_KIND}")
_SUCH_THAT = re.compile(r"[,:.]?\s*(?:such\s+that|s\.t\.|with\b)?\s*:?")
_FURTHER = re.compile(rf"(?:,\s*and\b|,|and\b)\s*(?:some\s+)?{_KIND}")
_NO_FUNCTION = re.compile(r"(?:[Pp]r?\s*[(\[]|(?:for|such|with|not|s\.t)\b)")


def read_there_are(cursor: Cursor) -> tuple[tree.Name, ...]:
    if not cursor.take_pattern(_THERE_ARE):
        return ()
    names = _functions(cursor)
    cursor.take_pattern(_SUCH_THAT)
    return names


def read_for_some(cursor: Cursor) -> tuple[tree.Name, ...]:
    return _functions(cursor) if cursor.take_pattern(_FOR_SOME) else ()


def _functions(cursor: Cursor) -> tuple[tree.Name, ...]:
    """Each may come with its arguments, which the equation shows anyway."""
    names = []
    while True:
        names.append(read_name(cursor))
        if cursor.sees("(") and not cursor.token.gap:
            cursor.token = cursor.past_bracket(cursor.token)
        end = cursor.token
        is_listed = cursor.take_pattern(_FURTHER) and cursor.token.is_name
        if not is_listed or cursor.sees_pattern(_NO_FUNCTION) or _sees_statement(cursor):
            cursor.token = end
            return tuple(names)


def _sees_statement(cursor: Cursor) -> bool:
    return cursor.following.text.endswith("_||_")
