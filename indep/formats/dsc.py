"""Microsoft's DSC, as bnlearn writes it."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from indep.formats.declared import DeclaredNetwork, DeclaredTable, ListedRow, split_words
from indep.formats.syntax import at_line, blank_comments, excerpt, parse
from indep.kernel.core.model import Model
from indep.text.names import quote

_COMMENT = re.compile(r'"[^"\n]*"|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))', re.S)
_TYPE = re.compile(
    r"type\s*+[:=]\s*+discrete\s*+\[\s*+([0-9]{1,9})\s*+\]\s*+=?\s*+\{(.*)\}\s*;", re.I | re.S
)
_STATE = re.compile(r'"([^"]*)"|([^\s,"]+)')
_ROW = re.compile(r"(?:(?:\(([^()]*)\)|(default))\s*+[:=])?([^:=()]*);", re.I)
_WORDS = {"NAME": "a name", "SCOPE": "( node | parents )", "ENTRY": "an entry that ends in ;"}


def read_dsc(text: str, symbolic: bool) -> Model:
    network = DeclaredNetwork()
    for kind, *parts in parse(blank_comments(text, _COMMENT), "dsc", _WORDS):
        if kind == "node":
            _declare(network, parts[0].strip().strip('"'), parts[1:], parts[0].line)
        elif kind == "probability":
            child, _, given = parts[0][1:-1].partition("|")
            names = [name.strip().strip('"') for name in (child, *given.split(","))]
            rows = partial(_rows, network, parts[1:])
            parents = tuple(filter(None, names[1:]))
            network.tables.append(DeclaredTable(names[0], parents, parts[0].line, rows))
    return network.model(symbolic)


def _declare(network: DeclaredNetwork, name: str, entries: list[Any], line: int) -> None:
    types = list(filter(None, map(_TYPE.fullmatch, entries)))
    if len(types) != 1:
        raise at_line(line, f"{quote(name)} needs one type : discrete [ count ] = {{ states }};")
    states = [quoted or bare for quoted, bare in _STATE.findall(types[0][2])]
    if len(states) != int(types[0][1]):
        raise at_line(line, f"{quote(name)} lists {len(states):,} states, not {types[0][1]}")
    network.declare(name, states, line)


def _rows(
    network: DeclaredNetwork, entries: list[Any], table: DeclaredTable
) -> Iterator[ListedRow]:
    """A row names its parents' states by their positions, from 0."""
    numbered = [{str(i): s for i, s in enumerate(network.states[p])} for p in table.parents]
    for entry in entries:
        row = _ROW.fullmatch(entry)
        if row is None:
            cause = f"{excerpt(entry)} is not modelled; expected a row such as (0, 1) : 0.1, 0.9;"
            raise at_line(entry.line, cause)
        places = split_words(row[1] or "")
        pairs = list(zip(numbered, places, strict=False))
        if row[2]:
            yield None, split_words(row[3]), entry.line
        elif len(places) == len(numbered) and all(place in states for states, place in pairs):
            yield tuple(states[place] for states, place in pairs), split_words(row[3]), entry.line
        else:
            cause = (
                f"a row of {quote(table.child)} needs a state's position, from 0, for each parent"
            )
            raise at_line(entry.line, cause)
