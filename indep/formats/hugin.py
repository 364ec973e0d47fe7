"""Hugin's NET language."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise
from operator import mul
from typing import Any

from indep.formats.declared import DeclaredNetwork, DeclaredTable, ListedRow, Words, split_words
from indep.formats.syntax import at_line, blank_comments, excerpt, parse
from indep.kernel.core.model import Model
from indep.text.names import quote

_STRING = r'"((?:[^"\\]|\\.)*+)(?:"|\\?\Z)'
_COMMENT = re.compile(rf"{_STRING}|(?P<comment>%[^\n]*)", re.S)
_LABEL = re.compile(rf'{_STRING}|([^\s,()"]+)', re.S)
_GRAPH_ONLY = re.compile(r"(?:continuous\s++node|decision|utility|function)\s++(\S++)\s*+", re.I)
_WORDS = {"KEY": "an attribute", "NAME": "a name", "SCOPE": "( node | parents )"}

Attributes = dict[str, Any]  # lark's tokens, which know their lines


def read_net(text: str, symbolic: bool) -> Model:
    network = DeclaredNetwork(proportional=True)  # Hugin itself divides each row by its sum
    for kind, *parts in parse(blank_comments(text, _COMMENT), "net", _WORDS):
        if kind == "unmodelled":
            cause = f"{excerpt(parts[0])} is not modelled; only discrete chance nodes are"
            node = _GRAPH_ONLY.fullmatch(parts[0])
            if node is None:
                raise at_line(parts[0].line, cause)
            states = _states(_attributes(parts[1:]))
            network.declare_unmodelled(node[1], states, parts[0].line, cause)
        elif kind == "node":
            network.declare(str(parts[0]), _states(_attributes(parts[1:])), parts[0].line)
        elif kind == "potential":
            heads, _, parents = map(split_words, parts[0][1:-1].partition("|"))
            if len(heads) != 1:
                raise at_line(parts[0].line, "a potential needs exactly one node before its bar")
            rows = partial(_rows, network, _attributes(parts[1:]))
            network.tables.append(DeclaredTable(heads[0], parents, parts[0].line, rows))
    return network.model(symbolic)


def _attributes(items: list[Any]) -> Attributes:
    attributes: Attributes = {}
    for _, key, value in items:
        name = key.lower()
        if name in attributes and name in ("data", "states"):
            raise at_line(key.line, f"{name} is given twice")
        if value is not None:
            if name != "model_data" and any("=" in bare for _, bare in _LABEL.findall(value)):
                raise at_line(key.line, f"expected ; after the value of {excerpt(key)}")
            attributes[name] = value
    return attributes


def _labels(value: str) -> list[str]:
    return [bare or re.sub(r'\\(["\\])', r"\1", text) for text, bare in _LABEL.findall(value)]


def _states(attributes: Attributes) -> list[str]:
    """Numbered and interval nodes leave their labels blank, and give `state_values`."""
    labels = _labels(attributes.get("states", ""))
    values = _labels(attributes.get("state_values", ""))
    subtype = attributes.get("subtype", "").strip().lower()
    if subtype == "interval":
        values = [f"{low} - {high}" for low, high in pairwise(values)]
    elif subtype == "boolean":
        values = ["false", "true"]
    if len(values) != len(labels):
        values = [str(index) for index in range(len(labels))]
    return [label or value for label, value in zip(labels, values, strict=True)]


def _rows(
    network: DeclaredNetwork, attributes: Attributes, table: DeclaredTable
) -> Iterator[ListedRow]:
    child = quote(table.child)
    if _labels(attributes.get("model_data", "")):
        cause = f"the table of {child} is an expression (model_data), which is not modelled"
        raise at_line(attributes["model_data"].line, cause)
    if "data" not in attributes:
        raise at_line(table.line, f"the potential of {child} has no data")
    data = attributes["data"]
    words, groups = _flatten(data)
    yield from network.flat_rows(table, words, data.line, child_slowest=False)
    # Brackets may be left out, but those that are there must agree with the parents' order.
    sizes = set(accumulate((len(network.states[name]) for name in reversed(table.scope)), mul))
    if any(size not in sizes or start % size for start, size in groups):
        cause = f"the brackets in the data of {child} do not follow its parents"
        raise at_line(data.line, f"{cause}, of which the first is outermost")


def _flatten(data: Any) -> tuple[Words, list[tuple[int, int]]]:
    """The numbers, and the start and size of each bracketed group."""
    words: list[str] = []
    groups, starts = [], []
    for piece in re.split(r"([()])", data):
        if piece == "(":
            starts.append(len(words))
        elif piece != ")":
            words += split_words(piece)
        elif starts:
            start = starts.pop()
            groups.append((start, len(words) - start))
        else:
            raise at_line(data.line, "this data closes a bracket that it never opened")
    if starts:
        raise at_line(data.line, "this data leaves a bracket open")
    return tuple(words), groups
