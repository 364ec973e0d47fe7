"""Run a file format's grammar, and say where a file is at fault."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from indep.kernel.core.errors import InputError
from indep.kernel.core.schema import MAX_NESTING
from indep.text.names import printable
from indep.text.syntax.source import point_at


def at_line(line: int | None, cause: object) -> InputError:
    return InputError(f"line {line}: {cause}")


def excerpt(text: str) -> str:
    """A piece of a file, short and safe enough for a message."""
    text = " ".join(text[:200].split())
    return "'" + printable(text if len(text) <= 40 else text[:40] + "...") + "'"


def blank_comments(text: str, pattern: re.Pattern[str]) -> str:
    """Spaces in place of the pattern's group `comment`, so that lines and columns stay put."""

    def blank(match: re.Match[str]) -> str:
        comment = match["comment"]
        if comment is None:
            return match[0]
        if comment.startswith("/*") and not comment[2:].endswith("*/"):
            raise point_at(text, match.start(), "this comment is never closed")
        return "\n".join(" " * len(line) for line in comment.split("\n"))

    return pattern.sub(blank, text)


class _Lists(Transformer[Token, Any]):
    """Builds `[rule, *children]`, which suits `match` and is lighter than lark's trees."""

    def __default__(self, data: Any, children: list[Any], meta: Any) -> Any:
        if data.startswith("_"):  # lark splices these into their parents, and wants trees
            return super().__default__(data, children, meta)  # type: ignore[no-untyped-call]
        return [str(data), *children]


@cache
def _parser(grammar: str) -> Lark:
    source = files("indep.formats").joinpath(f"grammars/{grammar}.lark")
    return Lark(source.read_text(encoding="utf-8"), parser="lalr", transformer=_Lists())


def parse(text: str, grammar: str, words: dict[str, str]) -> list[Any]:
    """The children of the start rule. `words` names terminals for the error message."""
    try:
        start: Any = _parser(grammar).parse(text)
    except UnexpectedInput as error:
        stopped: Any = error.interactive_parser
        accepted = stopped.accepts()
        terminals = {t.name: t.pattern for t in _parser(grammar).terminals if t.name in accepted}
        wanted = {p.value for p in terminals.values() if p.type == "str"}
        wanted |= {words[name] for name in terminals if name in words}
        cause = f"expected {' or '.join(sorted(wanted)) or 'the end of the file'}"
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise point_at(text, len(text.rstrip()), f"the file ends too soon; {cause}") from None
        raise point_at(text, error.pos_in_stream or 0, cause) from None
    return list(start[1:])


def check_depth(depth: int, line: int | None) -> None:
    if depth > MAX_NESTING:
        raise at_line(line, f"brackets nest deeper than the limit of {MAX_NESTING}")
