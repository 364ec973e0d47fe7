"""GeNIe's XDSL."""

import re
from collections.abc import Iterator
from functools import partial

from indep.formats.declared import DeclaredNetwork, DeclaredTable, ListedRow
from indep.formats.gates import deterministic_rows, noisy_max_rows
from indep.formats.markup import Element, parse_xml
from indep.formats.syntax import at_line
from indep.kernel.core.model import Model
from indep.text.names import quote

# A noisy adder has a place in the graph, though its table is not read.
_CHANCE = ("CPT", "DETERMINISTIC", "NOISYMAX", "NOISYADDER")
_GRAPH_ONLY = ("EQUATION", "DECISION", "UTILITY", "MAU")

_AGRUM_COMMENT = re.compile(r"<!--\s*+This network was created by (?:py)?aGrUM ([\d.]*)", re.I)
_AGRUM_APP = re.compile(r"(?:py)?aGrUM\s*+([\d.]*)", re.I)
_NEWEST_KNOWN_AGRUM = (3, 3, 1)


def read_xdsl(data: bytes, symbolic: bool) -> Model:
    root = parse_xml(data, "SMILE", "XDSL")
    if plates := root.all("DYNAMIC"):
        raise at_line(plates[0].line, "a dynamic network is not modelled; unroll it in GeNIe")
    network, agrum = DeclaredNetwork(), _agrum_version(data, root)
    for node in root.one("NODES").children:
        name = node.attributes.get("ID", "")
        states = [state.attributes.get("ID", "") for state in node.all("STATE")]
        cause = (
            f"{quote(name)} is a node of type {node.tag.lower()}, which is not modelled; "
            "only discrete chance nodes are"
        )
        if node.tag in _CHANCE:
            network.declare(name, states, node.line)
        elif node.tag in _GRAPH_ONLY:
            network.declare_unmodelled(name, states, node.line, cause)
        else:
            raise at_line(node.line, cause)
        rows = partial(_rows, network, node, agrum)
        network.tables.append(DeclaredTable(name, node.words("PARENTS"), node.line, rows))
    return network.model(symbolic)


def _agrum_version(data: bytes, root: Element) -> tuple[int, ...] | None:
    """aGrUM signs a file twice: in an opening comment, and as the app of its layout."""
    opening = data[:2000].replace(b"\0", b"").decode("ascii", "replace")  # UTF-16 included
    layouts = [layout for part in root.all("EXTENSIONS") for layout in part.all("GENIE")]
    apps = [_AGRUM_APP.match(layout.attributes.get("APP", "")) for layout in layouts]
    signature = next(filter(None, [*apps, _AGRUM_COMMENT.search(opening)]), None)
    if signature is None:
        return None
    return tuple(map(int, re.findall("[0-9]{1,9}", signature[1])[:3]))


def _rows(
    network: DeclaredNetwork, node: Element, agrum: tuple[int, ...] | None, table: DeclaredTable
) -> Iterator[ListedRow]:
    if node.tag == "CPT":
        words, line = node.words("PROBABILITIES"), node.one("PROBABILITIES").line
        if agrum and agrum > _NEWEST_KNOWN_AGRUM and len(table.parents) > 1:
            raise at_line(
                line,
                f"the order of {quote(table.child)}'s table is in doubt: pyAgrum 3.3.1 departs "
                "from GeNIe's order, and this file is from a later pyAgrum; save it there as BIF",
            )
        return network.flat_rows(
            table, words, line, child_slowest=False, first_parent_fastest=agrum is not None
        )
    if node.tag == "DETERMINISTIC":
        return deterministic_rows(network, table, node.words("RESULTINGSTATES"), node.line)
    if node.tag == "NOISYMAX":
        return _noisy_max(network, node, table)
    raise at_line(node.line, f"{quote(table.child)} is a noisy adder, which is not modelled")


def _noisy_max(
    network: DeclaredNetwork, node: Element, table: DeclaredTable
) -> Iterator[ListedRow]:
    """Each parent has a row for each state, in the order of `strengths`. The leak comes last."""
    child, line = quote(table.child), node.one("PARAMETERS").line
    strengths, words = node.words("STRENGTHS"), node.words("PARAMETERS")
    width = len(network.states[table.child])
    height = sum(len(network.states[parent]) for parent in table.parents)
    if (len(strengths), len(words)) != (height, (height + 1) * width):
        wanted = f"{height:,} strengths and {(height + 1) * width:,} parameters"
        raise at_line(line, f"the noisy-max {child} needs {wanted}")
    rows = [
        network.distribution(words[start : start + width], f"the noisy-max {child}", line)
        for start in range(0, len(words), width)
    ]
    causes, start = [], 0
    for parent in table.parents:
        states = network.states[parent]
        order, effects = strengths[start : start + len(states)], rows[start : start + len(states)]
        if set(order) != set(map(str, range(len(states)))):
            raise at_line(line, f"the strengths of {child} do not order {quote(parent)}'s states")
        if effects[-1][-1] != 1:
            raise at_line(line, f"the weakest state of {quote(parent)} must not affect {child}")
        causes.append(
            (parent, {states[int(i)]: row for i, row in zip(order, effects, strict=True)})
        )
        start += len(states)
    return noisy_max_rows(network, table, causes, rows[-1], line)
