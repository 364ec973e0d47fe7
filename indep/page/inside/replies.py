"""What replies share: errors with their places, and results as files."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from indep.api.verdict import Verdict
from indep.proofreading.formula import Formula
from indep.proofs import ProofReport
from indep.render.display import draw
from indep.render.picture.svg import text_as_svg
from indep.text.names import QUOTED_NAME

_PLACE = re.compile(r"(?:line (\d+)[:,] )?(?:column (\d+): )?")
_UNKNOWN = re.compile(rf"unknown (?:rule or label|\w+) ({QUOTED_NAME}|[^\s;]+)")


class Reply(NamedTuple):
    """What the page is sent, and how to write its result as a file of some format."""

    response: dict[str, Any]  # its "html" and "picture" are markup, and all else is text
    export: Callable[[str], str] = lambda format: ""


def located_error(message: str, field: str = "", text: str = "") -> dict[str, Any]:
    """The message, with the line and the columns of the field's text that it is about."""
    place: Any = _PLACE.match(message)
    line, column, length = int(place[1] or 0), int(place[2] or 0), 1
    lines = text.split("\n")
    if column and not line:  # a text of one line, which may have blank ones before it
        line = next((number for number, content in enumerate(lines, 1) if content.strip()), 1)
    if not column and (unknown := _UNKNOWN.search(message)):
        word = re.compile(rf"(?<![^\W_]){re.escape(unknown[1])}(?![^\W_])")
        for number, content in enumerate(lines, 1):
            if line in (0, number) and (occurrence := word.search(content)):
                line, column, length = number, occurrence.start() + 1, len(occurrence[0])
                break
    return {"message": message, "field": field, "line": line, "column": column, "length": length}


def exported(results: Sequence[Verdict | ProofReport | Formula], format: str) -> str:
    """The SVG is a verdict's picture over its question; with no graph, it is the result's text."""
    if format == "json":
        return "".join(f"{json.dumps(result.to_dict())}\n" for result in results)
    if format == "tex":
        argued = (result.verdict if isinstance(result, Formula) else result for result in results)
        return "\n".join(f"{result.to_latex()}\n" for result in argued if result is not None)
    match results:
        case [Verdict() as verdict] if scene := verdict._scene():
            given = f", given {'; '.join(verdict.premises)}" if verdict.premises else ""
            question = f"{verdict.status}: {verdict.claim}", f"Asked of {verdict._scope}{given}."
            return draw(replace(scene, captions=(*question, *scene.captions)))
    return text_as_svg("\n\n".join(map(str, results)))
