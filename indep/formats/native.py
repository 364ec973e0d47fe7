"""Our own formats: JSON, which holds any model without loss, and graph text."""

import json
from dataclasses import fields
from typing import Any

from indep.formats.declared import commonest
from indep.formats.syntax import at_line
from indep.formats.writing import require_graph
from indep.kernel.core.errors import CertificateError, InputError
from indep.kernel.core.model import Model
from indep.kernel.core.schema import MAX_NESTING, read, write
from indep.kernel.core.settings import Ancestral
from indep.models.documents import without_zeros
from indep.text.graph_text import Graph, parse_graph
from indep.text.names import quote
from indep.text.printing.graphs import write_graph

MODEL_FORMAT = 1
_KEYS = ("kind", "states", "factors")


def read_json(text: str, symbolic: bool) -> Model:
    try:
        document = json.loads(text, object_pairs_hook=_object, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise at_line(
            error.lineno, f"malformed JSON at column {error.colno}: {error.msg}"
        ) from None
    except RecursionError:
        raise InputError(f"brackets nest deeper than the limit of {MAX_NESTING}") from None
    if not isinstance(document, dict) or "format" not in document:
        raise InputError('this JSON is not a saved model: it has no "format"')
    if "status" in document:
        raise InputError("this is a verdict, not a model; give it to verify")
    if type(document["format"]) is not int or document["format"] != MODEL_FORMAT:
        raise InputError(f"this release reads saved models of format {MODEL_FORMAT} only")
    for key in _KEYS:
        if key not in document:
            raise InputError(f'the saved model has no "{key}"')
    parts = {field.name: document[field.name] for field in fields(Model) if field.name in document}
    try:
        kind = Ancestral if read(bool, document.get("mag", False)) else Model
        model: Model = read(kind, without_zeros({"hidden": [], "symbols": {}} | parts))
    except CertificateError as error:
        raise InputError(str(error).replace("the certificate", "the saved model")) from None
    return model


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise InputError(f"the key {quote(commonest(key for key, _ in pairs))} is given twice")
    return members


def _integer(digits: str) -> int:
    if len(digits) > 18:
        raise InputError("a bare integer is past the limit of 18 digits; entries go in quotes")
    return int(digits)


def write_json(model: Model) -> str:
    """A line for each variable and each row, so that the file can be read and compared."""
    document = {"format": MODEL_FORMAT, **write(model)}
    if isinstance(model, Ancestral):
        document["mag"] = True
    states = [f"{_dump(name)}: {_dump(labels)}" for name, labels in document.pop("states").items()]
    factors = []
    for factor in document.pop("factors"):
        rows = factor["rows"] and "[" + _indent([_dump(row) for row in factor["rows"]], 3) + "]"
        factors.append(f'{{"scope": {_dump(factor["scope"])}, "rows": {rows or "null"}}}')
    parts = [f'"{key}": {_dump(value)}' for key, value in document.items()]
    parts += [f'"states": {{{_indent(states, 2)}}}', f'"factors": [{_indent(factors, 2)}]']
    # Half a surrogate pair has no UTF-8, but its backslash escape is JSON.
    return f"{{{_indent(parts, 1)}}}\n".encode(errors="backslashreplace").decode()


_dump = json.JSONEncoder(ensure_ascii=False).encode


def _indent(items: list[str], depth: int) -> str:
    return ",".join(f"\n{' ' * depth}{item}" for item in items) + "\n" + " " * (depth - 1)


def read_graph_text(text: str, symbolic: bool) -> Graph:
    return parse_graph(text, mixed=True)


def write_graph_text(model: Model) -> str:
    graph = require_graph(model, "graph text")
    if not model.directed and not graph.lines:
        raise InputError("graph text with no edge reads as directed; save as .json or .dot")
    return write_graph(graph) + "\n"


def write_tikz(model: Model) -> str:
    from indep.render.picture.tikz import as_tikz

    return as_tikz(require_graph(model, "TikZ"))
