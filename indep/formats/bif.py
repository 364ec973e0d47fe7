"""The Bayesian Interchange Format, in the bnlearn and JavaBayes dialects."""

import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain, product
from typing import Any

from indep.formats.declared import DeclaredNetwork, DeclaredTable, ListedRow, Words, split_words
from indep.formats.syntax import at_line, blank_comments, excerpt, parse
from indep.formats.writing import cannot_hold, decimal_tables, require_numbers
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.text.names import quote

# The // of an address in a property begins no comment.
_COMMENT = re.compile(
    r'"[^"\n]*"|\b(?:https?|ftp|file)://[^\s;]*|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))', re.S
)
_NAME = re.compile(r'"([^"]*)"|([^\s,"]+)')
_BAR = re.compile(r'((?:"[^"]*"|[^|"])*+)\|(.*)', re.S)
_FUNCTION = re.compile(r'property[\s"]+function[\s="]+(\w+)', re.I)
_TWO_ROWS = re.compile(r"\d[^\S\n]*+\n\s*+\(")
_BARE = re.compile(r"(?:[\w.<>=+-]|/(?!/))+")
_WORDS = {
    "NAME": "a name",
    "KIND": "discrete",
    "COUNT": "the number of states",
    "STATES": "{ states }",
    "SCOPE": "( variable | parents )",
    "ROW": "a row such as (yes) 0.1, 0.9;",
    "TABLE": "table ...;",
}


def read_bif(text: str, symbolic: bool) -> Model:
    network = DeclaredNetwork()
    commented = "//" in text or "/*" in text
    blocks = parse(blank_comments(text, _COMMENT) if commented else text, "bif", _WORDS)
    for _, name, *entries in (block for block in blocks if block[0] == "variable"):
        _declare(network, name, [entry for entry in entries if isinstance(entry, list)])
    for _, scope, *entries in (block for block in blocks if block[0] == "probability"):
        child, *parents = _scope(scope, network)
        rows = partial(_rows, network, entries)
        network.tables.append(DeclaredTable(child, tuple(parents), scope.line, rows))
    networks = [block for block in blocks if block[0] == "network"]
    if len(networks) > 1:
        raise at_line(networks[1][1].line, "the file holds a second network")
    return network.model(symbolic)


def _declare(network: DeclaredNetwork, token: Any, types: list[Any]) -> None:
    name = token.strip('"') if token[0] == '"' else token.strip()
    if len(types) != 1:
        example = "type discrete [ 2 ] { yes, no };"
        raise at_line(token.line, f"{quote(name)} needs exactly one line like {example}")
    _, kind, count, listed = types[0]
    if kind.lower() != "discrete":
        cause = f"{quote(name)} is of type {excerpt(kind)}; only discrete variables are modelled"
        network.declare_unmodelled(name, (), kind.line, cause)
        return
    if count is None or listed is None:
        raise at_line(kind.line, f"{quote(name)} needs a count and states: [ 2 ] {{ yes, no }}")
    expected = int(count) if len(count) < 20 else -1
    states = _names(listed[1:-1], expected)
    if len(states) != expected:
        cause = f"{quote(name)} lists {len(states):,} states, but its count is {excerpt(count)}"
        raise at_line(kind.line, cause)
    network.declare(name, states, token.line)


def _names(text: str, count: int) -> Words:
    """Names with commas or spaces between. The count tells if a space is inside a name."""
    if '"' in text:
        return tuple(quoted or bare for quoted, bare in _NAME.findall(text))
    names = tuple(map(str.strip, text.split(",")))
    return names if len(names) == count and "" not in names else split_words(text)


def _scope(token: Any, network: DeclaredNetwork) -> Words:
    """The child and then its parents, from `( C | A, B )` or `( "C" "A" "B" )`."""
    text = token.rstrip()
    if not text.endswith(")"):
        raise at_line(token.line, f"expected ) at the end of {excerpt(text)}")
    barred = _BAR.fullmatch(text[1:-1])
    sides = []
    for side in barred.groups() if barred else [text[1:-1]]:
        spaced = _names(side, side.count(",") + 1)
        sides.append(spaced if all(n in network.states for n in spaced) else _names(side, -1))
    if not sides[0] or (barred and len(sides[0]) > 1):
        raise at_line(token.line, f"{excerpt(text)} must begin with exactly one variable")
    return tuple(name for side in sides for name in side)


def _rows(
    network: DeclaredNetwork, entries: list[Any], table: DeclaredTable
) -> Iterator[ListedRow]:
    for entry in entries:
        if entry.type == "ROW":
            labels, closed, numbers = entry[1:-1].rpartition(")")
            if not closed:
                raise at_line(entry.line, f"expected ) in the row {excerpt(entry)}")
            if "\n" in labels and _TWO_ROWS.search(labels):
                raise at_line(entry.line, "expected ; at the end of this row")
            yield _names(labels, len(table.parents)), split_words(numbers), entry.line
        elif entry.type == "TABLE":
            words = split_words(entry[len("table") : -1])
            yield from network.flat_rows(table, words, entry.line, child_slowest=True)
        elif entry.type == "DEFAULT":
            yield None, split_words(entry[len("default") : -1]), entry.line
        elif function := _FUNCTION.match(entry):
            cause = f"the table of {quote(table.child)} is a noisy-{function[1][:20]} function"
            raise at_line(entry.line, f"{cause}, which is not modelled; write out all its rows")


def write_bif(model: Model) -> str:
    """The bnlearn dialect, whose labelled rows leave no doubt about order."""
    if not model.directed:
        raise InputError("BIF holds only Bayesian networks; save it as .json or .uai")
    require_numbers(model, "BIF")
    states = {name: labels or () for name, labels in model.states.items()}
    spelled = {name: [_spell(state) for state in labels] for name, labels in states.items()}
    if awkward := [name for name in chain(states, *states.values()) if " " in name or "/" in name]:
        cause = f"pyAgrum cannot read a name such as {quote(awkward[0])} from BIF"
        warnings.warn(f'{cause}; for it, use export(model, "pyagrum")', stacklevel=2)
    lines = ["network unknown {", "}"]
    for name, labels in spelled.items():
        kind = f"  type discrete [ {len(labels)} ] {{ {', '.join(labels)} }};"
        lines += [f"variable {_spell(name)} {{", kind, "}"]
    for factor, rows in decimal_tables(model, "BIF"):
        *parents, child = factor.scope
        given = f" | {', '.join(map(_spell, parents))}" if parents else ""
        lines.append(f"probability ( {_spell(child)}{given} ) {{")
        for cell, row in zip(product(*(spelled[p] for p in parents)), rows, strict=True):
            label = f"({', '.join(cell)})" if parents else "table"
            lines.append(f"  {label} {', '.join(row)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _spell(name: str) -> str:
    if _BARE.fullmatch(name):
        return name
    if '"' in name or not name or not name.isprintable():
        raise cannot_hold("BIF", name)
    return f'"{name}"'
