"""Netica's DNET text."""

import re
import warnings
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise, zip_longest
from typing import Any

from indep.formats.declared import DeclaredNetwork, DeclaredTable, ListedRow, Words
from indep.formats.gates import deterministic_rows, noisy_max_rows
from indep.formats.syntax import at_line, blank_comments, excerpt, parse
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Model
from indep.kernel.core.numbers import read_number, write_number
from indep.text.names import quote

_STRING = r'"((?:[^"\\]|\\.)*+)(?:"|\\?\Z)'
_COMMENT = re.compile(rf"{_STRING}|(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z))", re.S)
_ITEM = re.compile(rf'{_STRING}|([^\s,()"]+)', re.S)
# Nothing before a comma is an empty entry, which keeps the later ones in their places.
_ENTRY = re.compile(rf"{_ITEM.pattern}|[(,](?=\s*+,)|,(?=\s*+\))", re.S)
_NOISY_OR = re.compile(r"[Pp]\((\w+)(?:\|[\w,]*)?\)=NoisyOrDist\(\1,([^()]*)\);?")
_MOST_DISCONNECTED = 100
_TRUTHS = [("true", "false"), ("yes", "no"), ("present", "absent"), ("on", "off")]

Fields = dict[str, Any]  # lark's tokens, which know their lines


def read_dne(text: str, symbolic: bool) -> Model:
    ((_, kind, _, *items),) = parse(blank_comments(text, _COMMENT), "dne", {"NAME": "a name"})
    if kind.lower() != "bnet":
        raise at_line(kind.line, f"expected bnet, not {excerpt(kind)}")
    nodes, stubs = [], {}
    for rule, kind, name, *inner in items:
        if rule == "heir":
            raise at_line(kind.line, "inheritance is not modelled; save the net again from Netica")
        if rule == "block" and kind.lower() in ("node", "param"):
            fields = _fields(inner)
            if kind.lower() == "param" or _kind(fields) == "disconnected":
                stubs[str(name)] = fields
            else:
                nodes.append((str(name), fields, name.line))
    network, outside = DeclaredNetwork(), list[str]()
    for name, fields, line in nodes:
        if _kind(fields) == "constant":  # a title or a parameter
            continue
        _declare(network, name, fields, line)
        parents = [
            _outside_parent(network, outside, link, stubs[parent], line)
            if parent in stubs
            else parent
            for link, parent in _links(fields, line)
        ]
        network.tables.append(
            DeclaredTable(name, tuple(parents), line, partial(_rows, network, fields))
        )
    return network.model(symbolic)


def _fields(items: list[Any]) -> Fields:
    fields: Fields = {}
    for rule, key, value, *_ in items:
        if rule == "field" and value is not None and fields.setdefault(key.lower(), value) != value:
            raise at_line(key.line, f"{excerpt(key)} is given twice")
    return fields


def _entries(fields: Fields, key: str) -> Words:
    """A list in which an entry may be empty."""
    items = _ENTRY.findall(fields.get(key, ""))
    return tuple(bare or re.sub(r'\\(["\\])', r"\1", _unfolded(text)) for text, bare in items)


def _list(fields: Fields, key: str) -> Words:
    """A list that needs every entry, though it may end in a comma."""
    entries = _entries(fields, key)
    if "" in entries[:-1]:
        raise at_line(fields[key].line, f"an entry of {key} is empty; fill it in")
    return tuple(filter(None, entries))


def _unfolded(text: str) -> str:
    r"""A backslash carries a string on to the next line, where \| marks the end of the indent."""
    return re.sub(r"\\\n\s*+(?:\\\|)?", "", text)


def _kind(fields: Fields) -> str:
    return str(fields.get("kind", "nature").strip().lower())


def _links(fields: Fields, line: int) -> list[tuple[str, str]]:
    """Each link's name and its parent. A link with no name of its own takes the parent's."""
    names, parents = _entries(fields, "inputs"), _list(fields, "parents")
    if any(names[len(parents) :]):
        raise at_line(line, "this node has a disconnected link: it lists more inputs than parents")
    pairs = zip_longest(names[: len(parents)], parents, fillvalue="")
    return [(name or parent, parent) for name, parent in pairs]


def _outside_parent(
    network: DeclaredNetwork, outside: list[str], link: str, stub: Fields, line: int
) -> str:
    """A disconnected link leads to a variable outside the file, which takes the link's name.

    The file does not say that two such variables are independent, so each is joined to the others.
    """
    states = _states(network, link, stub, line)
    if link not in outside:
        cause = f"the link {quote(link)} is disconnected, so its parent has no table; connect it"
        if link in network.states:
            raise at_line(line, cause)
        if len(outside) == _MOST_DISCONNECTED:
            raise at_line(
                line, f"more than the limit of {_MOST_DISCONNECTED} links are disconnected"
            )
        network.declare_unmodelled(link, states, line, cause)
        network.tables.append(DeclaredTable(link, tuple(outside), line, lambda table: ()))
        outside.append(link)
    return link


def _declare(network: DeclaredNetwork, name: str, fields: Fields, line: int) -> None:
    if set(_list(fields, "delays")) - {"0"}:
        raise at_line(line, f"{quote(name)} has time delays, which are not modelled; expand them")
    if fields.keys() & {"evidence", "likelihood"}:
        cause = f"line {line}: the finding on {quote(name)} was ignored"
        warnings.warn(f"{cause}; to condition on it, put it after |", stacklevel=2)
    states = _states(network, name, fields, line)
    if _kind(fields) != "nature":
        cause = f"{quote(name)} is of kind {excerpt(_kind(fields))}, which is not modelled"
        network.declare_unmodelled(name, states, line, f"{cause}; only nature nodes are")
    elif _is_continuous(fields) and not _list(fields, "levels"):
        cause = f"{quote(name)} is continuous, which is not modelled; discretize it"
        network.declare_unmodelled(name, (), line, cause)
    else:
        network.declare(name, states, line)


def _is_continuous(fields: Fields) -> bool:
    return bool(fields.get("discrete", "").strip().lower() == "false")


def _states(network: DeclaredNetwork, name: str, fields: Fields, line: int) -> Words:
    levels = _list(fields, "levels")
    if _is_continuous(fields):
        levels = tuple(f"{low} to {high}" for low, high in pairwise(levels))
    count = fields.get("numstates", "").strip()
    if re.fullmatch("[0-9]{1,9}", count) and not levels:
        network.check_state_count(name, int(count), line)
        levels = tuple(map(str, range(int(count))))
    names, titles = _entries(fields, "states"), _entries(fields, "statetitles")
    if names and all(names[:-1]) and len(levels) < len(names) > len(titles):
        names = _list(fields, "states")  # it may end in a comma
    if names and all(names):
        return names
    # Each state takes the first that it has of a name, a title, a level and its position.
    choices = zip_longest(names, titles, levels, fillvalue="")
    return tuple(next(filter(None, choice), str(place)) for place, choice in enumerate(choices))


def _rows(network: DeclaredNetwork, fields: Fields, table: DeclaredTable) -> Iterator[ListedRow]:
    """Netica infers from a table, whatever equation it was made from."""
    key = "probs" if "probs" in fields else "functable"
    if gaps := [word for word in _list(fields, key) if word in ("@imposs", "@undef", "*")]:
        cause = f"the table of {quote(table.child)} has {gaps[0]} in place of an entry; fill it in"
        raise at_line(fields[key].line, cause)
    if "probs" in fields:
        line = fields["probs"].line
        return network.flat_rows(table, _list(fields, "probs"), line, child_slowest=False)
    if "functable" in fields:
        states, line = network.states[table.child], fields["functable"].line
        words, levels = _list(fields, "functable"), _list(fields, "levels")
        meant = {word: _result(word, states, levels, _is_continuous(fields)) for word in set(words)}
        return deterministic_rows(network, table, [meant[word] for word in words], line)
    if "equation" in fields:
        return _noisy_or(network, fields, table)
    raise at_line(table.line, f"{quote(table.child)} has no table")


def _result(word: str, states: Words, levels: Words, continuous: bool) -> str:
    """A state is given by its name, by # and its index, or by a value at its level."""
    if re.fullmatch("#[0-9]{1,9}", word) and int(word[1:]) < len(states):
        return states[int(word[1:])]
    try:
        value, bounds = read_number(word), [*map(_level, levels)]
    except InputError:
        return word
    if continuous:  # an interval holds its lower end, and the highest holds both
        top = max(bounds)
        hits = [min(p) <= value < max(p) or value == max(p) == top for p in pairwise(bounds)]
    else:
        hits = [value == bound for bound in bounds]
    if len(hits) == len(states) and sum(hits) == 1:
        return states[hits.index(True)]
    return word


def _level(word: str) -> Fraction | float:
    return float(word) if re.fullmatch("-?INFINITY", word, re.A | re.I) else read_number(word)


def _noisy_or(
    network: DeclaredNetwork, fields: Fields, table: DeclaredTable
) -> Iterator[ListedRow]:
    """NoisyOrDist(child, leak, cause, chance, ...), where a cause is Parent or Parent == state."""
    line, child = fields["equation"].line, quote(table.child)
    refusal = at_line(
        line,
        f"the equation of {child} is not modelled unless it is a NoisyOrDist of true-or-false "
        "causes and numbers; use Equation to Table in Netica",
    )
    call = _NOISY_OR.fullmatch(re.sub(r"\\[nt]|\s", "", "".join(_list(fields, "equation"))))
    true = _true_state(network.states[table.child])
    inputs = [link for link, _ in _links(fields, line)]
    if not (call and call[1] == table.child and true):
        raise refusal
    leak, *arguments = call[2].split(",")
    if len(arguments) % 2:
        raise refusal

    def row(word: str) -> list[Fraction]:
        try:
            probability = read_number(word)
        except InputError:
            raise refusal from None
        if not 0 <= probability <= 1:
            raise at_line(
                line, f"{write_number(probability)} is no probability, in the gate of {child}"
            )
        return [probability, 1 - probability]

    causes = []
    for cause, probability in zip(arguments[::2], arguments[1::2], strict=True):
        link, _, state = cause.partition("==")
        if link not in inputs:
            raise refusal
        parent = table.parents[inputs.index(link)]
        states = network.states[parent]
        active = state or _true_state(states)
        if active not in states:
            raise refusal
        causes.append(
            (parent, {label: row(probability if label == active else "0") for label in states})
        )
    for cell, words, _ in noisy_max_rows(network, table, causes, row(leak), line):
        yield cell, words if true == network.states[table.child][0] else words[::-1], line


def _true_state(states: Words) -> str | None:
    lower = {state.lower(): state for state in states}
    return next(
        (lower[pair[0]] for pair in _TRUTHS if sorted(map(str.lower, states)) == sorted(pair)), None
    )
