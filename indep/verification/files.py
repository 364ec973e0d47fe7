"""A file of what --json printed, and what to say of each object in it that is verified."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from indep.api.verdict import Verdict
from indep.formats.files import in_file
from indep.kernel.core.model import Model
from indep.proofs import ProofReport
from indep.proofs.report import NOT_COMPARED
from indep.text.graph_text import graph_of, write_graph
from indep.text.names import printable
from indep.text.printer import write_claim

_MOST_VARIABLES_SHOWN = 12


def saved_objects(text: str, file: str) -> Iterator[Any]:
    """The JSON objects of a file: one a line as printed, or in any layout, or in a list."""
    text, decoder, offset = text.strip(), json.JSONDecoder(), 0
    if not text:
        raise in_file(file, "it is empty; save what --json prints in it")
    while offset < len(text):
        try:
            saved, offset = decoder.raw_decode(text, offset)
        except (ValueError, RecursionError) as error:
            raise in_file(file, f"this is not what --json prints ({error})") from None
        for own in saved if isinstance(saved, list) and saved else [saved]:
            if not isinstance(own, dict) or "status" not in own:
                raise in_file(file, 'this is not what --json prints: it has no "status"')
            yield own
        while text[offset : offset + 1].isspace():
            offset += 1


def sentence_on(answer: Verdict | ProofReport) -> str:
    sentence = _what_was_checked(answer)
    if any(note.startswith(NOT_COMPARED) for note in answer.notes):
        shown = f"\n{answer}" if isinstance(answer, ProofReport) else f". {NOT_COMPARED}"
        return sentence + shown
    return sentence


def _what_was_checked(answer: Verdict | ProofReport) -> str:
    if isinstance(answer, ProofReport):
        assumed = (line.claim for line in answer._script.entries if line.role == "assume")
        given = [*map(str, answer._headers), *map(write_claim, assumed)]
        asked = _asked(answer._scope, answer._setting.model, given)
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
        shown = write_graph(graph) if is_small else f"{len(graph.nodes):,} variables"
        parts.append(f"on the graph ({shown})")
    if given:
        parts.append(f"given ({'; '.join(given)})")
    return printable(", ".join(parts))
