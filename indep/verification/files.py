"""A file of what --json printed, and what to say of each object in it that is verified."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from indep.api.verdict import Verdict
from indep.formats.files import in_file
from indep.kernel.core.model import Model
from indep.proofreading.formula import Formula
from indep.proofs.grades import Grade
from indep.proofs.report import GOAL_NOT_COMPARED, NOT_COMPARED, NOT_REGRADED, ProofReport
from indep.text.graph_text import graph_of
from indep.text.names import printable
from indep.text.printing.graphs import write_graph
from indep.text.printing.printer import write_claim

_MOST_VARIABLES_SHOWN = 12
_CAVEATS = NOT_COMPARED, GOAL_NOT_COMPARED, NOT_REGRADED


def saved_objects(text: str, file: str) -> Iterator[Any]:
    """The JSON objects of a file: one a line as printed, or in any layout, or in a list."""
    text, decoder, offset = text.strip(), json.JSONDecoder(), 0
    if not text:
        raise in_file(file, "it is empty; save what --json prints in it")
    while offset < len(text):
        try:
            decoded, offset = decoder.raw_decode(text, offset)
        except (ValueError, RecursionError) as error:
            raise in_file(file, f"this is not what --json prints ({error})") from None
        for record in decoded if isinstance(decoded, list) and decoded else [decoded]:
            if not isinstance(record, dict) or "status" not in record:
                raise in_file(file, 'this is not what --json prints: it has no "status"')
            yield record
        while text[offset : offset + 1].isspace():
            offset += 1


def sentence_on(answer: Verdict | ProofReport | Formula) -> str:
    """What was checked. Of a file from another release, also what was not."""
    if isinstance(answer, Formula):
        checked = "no certificate" if answer.verdict is None else sentence_on(answer.verdict)
        return f"{answer._place}: {answer.status}: {checked}"
    sentence = _what_was_checked(answer)
    if not any(note.startswith(_CAVEATS) for note in answer.notes):
        return sentence
    if isinstance(answer, ProofReport):
        return f"{sentence}\n{answer}"
    return f"{sentence}. {NOT_COMPARED}"


def has_unchecked_mark(answer: object) -> bool:
    """Whether it is a grade that could not be held against its exercise and its submission."""
    return isinstance(answer, Grade) and any(note in _CAVEATS for note in answer.notes)


def _what_was_checked(answer: Verdict | ProofReport) -> str:
    if isinstance(answer, ProofReport):
        assumed = (line.claim for line in answer._script.entries if line.role == "assume")
        given = [*map(str, answer._headers), *map(write_claim, assumed)]
        asked = _asked(answer._scope, answer._setting.model, given)
        if has_unchecked_mark(answer):
            return f"the mark is as saved, and was not checked: {asked}: {answer._summary()}"
        return f"the report is right: {asked}: {answer._summary()}"
    if answer.status == "unknown":
        return f"unknown, so there is no certificate: {answer.claim}"
    asked = _asked(answer._scope, answer._question.model, answer.premises)
    return f"valid certificate: {asked}: {answer.claim} is {answer.status}"


def _asked(scope: str, model: Model | None, given: Sequence[str]) -> str:
    """Whoever checks a file has not seen the question, so nothing that narrows it is left out."""
    parts = [f"asked of {scope}"]
    if model is not None and model.kind != "table":
        graph = graph_of(model)
        is_small = len(graph.nodes) <= _MOST_VARIABLES_SHOWN
        described = write_graph(graph) if is_small else f"{len(graph.nodes):,} variables"
        parts.append(f"on the graph ({described})")
    if given:
        parts.append(f"given ({'; '.join(given)})")
    return printable(", ".join(parts))
