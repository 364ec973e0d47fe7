"""XMLBIF 0.2 and 0.3."""

from collections.abc import Iterator
from functools import partial

from indep.formats.declared import DeclaredNetwork, DeclaredTable, ListedRow, split_words
from indep.formats.markup import Element, parse_xml
from indep.formats.syntax import at_line, excerpt
from indep.kernel.core.model import Model
from indep.text.names import quote


def read_xmlbif(data: bytes, symbolic: bool) -> Model:
    root = parse_xml(data, "BIF", "XMLBIF")
    body = root.one("NETWORK")
    network = DeclaredNetwork()
    for variable in body.all("VARIABLE"):
        name = variable.one("NAME").text
        kinds = [variable.attributes.get("TYPE", "nature"), *(t.text for t in variable.all("TYPE"))]
        others = [kind for kind in kinds if kind.lower() not in ("nature", "chance", "discrete")]
        states = [state.text for state in variable.all("OUTCOME", "VALUE")]
        if others:
            cause = f"{quote(name)} is of type {excerpt(others[0])}, which is not modelled"
            network.declare_unmodelled(name, states, variable.line, cause)
        else:
            network.declare(name, states, variable.line)
    for element in body.all("DEFINITION", "PROBABILITY"):
        for child in element.children:
            if child.tag not in ("FOR", "GIVEN", "TABLE", "ENTRY", "DEFAULT", "PROPERTY"):
                raise at_line(child.line, f"<{child.tag}> does not belong in <{element.tag}>")
        parents = tuple(given.text for given in element.all("GIVEN"))
        rows = partial(_rows, network, element, root.attributes.get("VERSION"))
        network.tables.append(DeclaredTable(element.one("FOR").text, parents, element.line, rows))
    return network.model(symbolic)


def _rows(
    network: DeclaredNetwork, element: Element, version: str | None, table: DeclaredTable
) -> Iterator[ListedRow]:
    old = element.tag == "PROBABILITY"
    for entry in element.all("TABLE", "ENTRY", "DEFAULT"):
        if entry.tag == "TABLE":
            if table.parents and version == ("0.3" if old else "0.2"):
                cause = f"<{element.tag}> is not of version {version}"
                raise at_line(element.line, f"{cause}, so the order of its table is in doubt")
            yield from network.flat_rows(table, split_words(entry.text), entry.line, old)
        else:
            cell = tuple(v.text for v in entry.all("VALUE")) if entry.tag == "ENTRY" else None
            yield cell, split_words(entry.one("TABLE").text), entry.line
