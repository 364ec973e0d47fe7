"""Graphs held as tables: an adjacency matrix, or a list of edges."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace

from indep.formats.edges import Drawing
from indep.formats.sheets import Sheet, is_numeral, plain_spelling, run_on
from indep.formats.syntax import excerpt
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Model
from indep.models.marks import CIRCLED, SIGNS
from indep.models.states import refuse_repeats
from indep.text.graph_text import Graph
from indep.text.names import listing, quote

_ZERO = re.compile(r"-?0(?:[.,]0*)?(?:e[-+]?0+)?|false|-?", re.I)
_ONE = re.compile(r"1(?:[.,]0*)?(?:e[-+]?0+)?|true", re.I)
_ARROW = re.compile(r"[<o@]-+[>o@]?|-+[>o@]|-{2,3}")
_SIGNS = {**SIGNS, "-": "--"}  # as Bayesys writes a line
# Under such a heading, a row may say that its edge is absent, or is not the arrow that it seems.
_QUALIFIER = re.compile(
    r"strength|direct(?:ion|ed)|.*type|kind|dependency|prob.*|p[ ._-]?val.*", re.I
)
_ENDS = [
    ("from", "to"),
    ("source", "target"),
    ("parent", "child"),
    ("cause", "effect"),
    ("src", "dst"),
    ("tail", "head"),
    ("node1", "node2"),
]
# Only in what is known to list edges, since these are as good names for data.
_ENDS_OF_SIGNS = [*_ENDS, ("variable1", "variable2"), ("var1", "var2")]


def _square(sheet: Sheet) -> tuple[Sheet, bool]:
    """The cells of a matrix, and whether its rows bear the names of its columns."""
    if len(sheet.header) == len(sheet.rows) + 1:
        sheet = sheet.labelled()
    spelled = {plain_spelling(name): name for name in sheet.header}
    if sheet.labels and len(spelled) == len(sheet.header):
        labels = [spelled.get(plain_spelling(label), label) for label in sheet.labels]
        sheet = replace(sheet, labels=labels)
    return sheet, sorted(sheet.labels or ()) == sorted(sheet.header)


def _diagonal_is_empty(sheet: Sheet, named: bool) -> bool:
    place = {name: index for index, name in enumerate(sheet.header)}
    names = sheet.labels if named and sheet.labels else sheet.header
    return len(sheet.rows) == len(place) == len(sheet.header) > 1 and all(
        _ZERO.fullmatch(row[place[name]]) for name, row in zip(names, sheet.rows, strict=True)
    )


def is_named_square(sheet: Sheet) -> bool:
    return _square(sheet)[1]


def is_adjacency(sheet: Sheet) -> bool:
    """Rows named like the columns, with nothing on the diagonal, are no observations."""
    square, named = _square(sheet)
    return named and _diagonal_is_empty(square, named) and _holds_numbers(square)


def bare_matrix(records: Sequence[tuple[int, Cell]], layout_named: bool) -> Sheet | None:
    """A square of zeros and ones with no names, or under a row that only numbers its columns.

    Unless the user says that it is a matrix, it takes three nodes and an empty diagonal to show it.
    """
    size = len(records[-1][1])
    above, body = records[:-size], records[-size:]
    rows = [cells for _, cells in body]
    if len(rows) != size or any(len(row) != size or "" in row for row in rows):
        return None
    top = above[-1][1] if above else ()
    numbered = len(top) == size and all(map(str.isdecimal, top)) and run_on(top)
    titles = above[:-1] if numbered else above
    if any(len(cells) > 1 or is_numeral(cells[0]) for _, cells in titles):
        return None
    names = top if numbered else [f"X{number + 1}" for number in range(size)]
    sheet = Sheet(names, rows, [line for line, _ in body])
    if not _holds_numbers(sheet) or not (
        layout_named or (size > 2 and _diagonal_is_empty(sheet, False))
    ):
        return None
    if not numbered:
        warnings.warn(
            f"this adjacency matrix has no names: its nodes are X1 to X{size}", stacklevel=2
        )
    return sheet


def _holds_numbers(sheet: Sheet) -> bool:
    cells = (cell for row in sheet.rows for cell in row)
    return all(is_numeral(c) or _ZERO.fullmatch(c) or _ONE.fullmatch(c) for c in cells)


def is_edge_list(sheet: Sheet) -> bool:
    """A column of arrows whose ends are headed as such or draw on the same names."""
    sign = _sign_column(sheet)
    if sign is None or not any(map(_ARROW.fullmatch, sheet.column(sign))):
        return False
    if not all(cell.lower() in (*_SIGNS, *CIRCLED, "") for cell in sheet.column(sign)):
        return False
    ends = _ends(sheet, sign)
    if ends is None:
        return False
    first, second = ([sheet.header[end], *sheet.column(end)] for end in ends)
    headed = named_ends(sheet.header, _ENDS_OF_SIGNS)
    chained = not set(first).isdisjoint(second) or _ARROW.fullmatch(sheet.header[sign])
    return bool(headed or chained) and _are_edges(list(zip(first, second, strict=True)))


def refuse_possible_graph(sheet: Sheet) -> None:
    """A table that is as good a graph as it is data."""
    square, named = _square(sheet)
    bits = all(_ZERO.fullmatch(c) or _ONE.fullmatch(c) for row in square.rows for c in row)
    if (named and len(square.rows) > 1) or (bits and _diagonal_is_empty(square, named)):
        cause = "this square table could be data or a graph"
        raise sheet.ambiguous(cause, "adjacency", "observations")
    ends = named_ends(sheet.header)
    pairs = [(row[ends[0]], row[ends[1]]) for row in sheet.rows] if ends else []
    if len(sheet.header) == 2 and any(name in row for row in sheet.rows for name in sheet.header):
        pairs = [(row[0], row[1]) for row in (sheet.header, *sheet.rows)]  # it has no header
    if pairs and _are_edges(pairs):
        raise sheet.ambiguous("these rows could be data or edges", "edges", "observations")


def _are_edges(pairs: list[tuple[str, str]]) -> bool:
    return len(set(pairs)) == len(pairs) and all(first != second for first, second in pairs)


def read_adjacency(sheet: Sheet) -> Graph | Model:
    """A 1 in row A and column B is A -> B."""
    sheet, named = _square(sheet)
    names = sheet.labels if named and sheet.labels else sheet.header
    refuse_repeats(sheet.header, "the columns")
    if len(sheet.rows) != len(sheet.header):
        shape = f"{len(sheet.rows):,} rows and {len(sheet.header):,} columns"
        raise InputError(f"an adjacency matrix is square, but this has {shape}")
    if not named and not all(map(str.isdecimal, sheet.labels or ())):
        raise InputError("the rows of an adjacency matrix must have the names of its columns")
    edges = {}
    for number, (parent, row) in enumerate(zip(names, sheet.rows, strict=True)):
        for child, cell in zip(sheet.header, row, strict=True):
            if _ONE.fullmatch(cell):
                edges[parent, child, ""] = number
            elif not _ZERO.fullmatch(cell):
                raise sheet.fault(
                    number,
                    f"an adjacency matrix holds 0 and 1, not {excerpt(cell)}: tools differ on what "
                    "weights and codes mean. If these are counts, write two variables' names in "
                    "the corner, as A\\B",
                )
    return _graph(sheet, dict.fromkeys(sheet.header), edges)


def named_ends(
    header: Sequence[str], known: Sequence[tuple[str, str]] = _ENDS
) -> tuple[int, int] | None:
    names = [re.sub(r"[\s_.]", "", name.lower()) for name in header]
    pairs = (pair for pair in known if set(pair) <= set(names))
    return next(((names.index(first), names.index(second)) for first, second in pairs), None)


def _sign_column(sheet: Sheet) -> int | None:
    for index, name in enumerate(sheet.header):
        cells = {cell.lower() for cell in sheet.column(index)}
        if cells & {*SIGNS, *CIRCLED} or (cells == {"-"} and _QUALIFIER.fullmatch(name)):
            return index
    return None


def _ends(sheet: Sheet, sign: int | None) -> tuple[int, int] | None:
    """Those that the header names, or else those on the two sides of the signs."""
    between = sign is not None and 0 < sign < len(sheet.header) - 1
    named = named_ends(sheet.header, _ENDS_OF_SIGNS)
    return named or ((sign - 1, sign + 1) if sign and between else None)


def read_edges(sheet: Sheet) -> Graph | Model:
    """A row is an edge, or with one end empty a lone node. A column of signs gives its kind."""
    sign = _sign_column(sheet)
    ends = _ends(sheet, sign)
    others = [index for index in range(len(sheet.header)) if index != sign]
    headless = sign is not None and sheet.header[sign].lower() in (*_SIGNS, *CIRCLED)
    if not named_ends(sheet.header, _ENDS_OF_SIGNS) and len(others) == 2:
        headless |= any(row[index] in sheet.header for row in sheet.rows for index in others)
        ends = (others[0], others[1]) if headless else ends
    if ends is None:
        raise InputError("the first row may be a header or an edge; head the ends from,to")
    if headless:
        sheet = Sheet(sheet.header, [tuple(sheet.header), *sheet.rows], [1, *sheet.places])
    _refuse_qualifiers(sheet, [index for index in others if index not in ends])
    for number, row in enumerate(sheet.rows):
        if sign is not None and row[sign] and not (row[ends[0]] and row[ends[1]]):
            raise sheet.fault(number, "this edge lacks an end; for a lone node, leave out its sign")
    edges = {
        (row[ends[0]], row[ends[1]], "" if sign is None else row[sign].lower()): number
        for number, row in enumerate(sheet.rows)
        if row[ends[0]] and row[ends[1]]
    }
    nodes = dict.fromkeys(row[end] for row in sheet.rows for end in ends if row[end])
    spellings: dict[str, str] = {}
    joined = {name for edge in edges for name in edge[:2]}
    for name in nodes:
        other = spellings.setdefault(plain_spelling(name), name)
        if other != name:
            cause = f"{quote(name)} and {quote(other)} could be one node or two"
            raise InputError(f"{cause}; spell them alike, or rename one")
    if lone := [name for name in nodes if name not in joined]:
        warnings.warn(
            f"a row with one end is a node with no edge: {listing(lone, 5)}", stacklevel=2
        )
    return _graph(sheet, nodes, edges)


def _refuse_qualifiers(sheet: Sheet, unused: list[int]) -> None:
    """bnlearn's strengths list every pair of nodes, and a weight of 0 is no edge."""
    for index in unused if sheet.rows else ():
        name, cells = sheet.header[index], sheet.column(index)
        zeros = any(cell and _ZERO.fullmatch(cell) for cell in cells) and not run_on(cells)
        if zeros or _QUALIFIER.fullmatch(name):
            cause = f"the column {quote(name)} may say that a row is no edge, or no arrow"
            raise InputError(f"{cause}; keep only the rows that are edges, and remove the column")


def _graph(
    sheet: Sheet, nodes: dict[str, None], edges: Mapping[tuple[str, str, str], int]
) -> Graph | Model:
    """An edge of no stated kind that is listed both ways is undirected, as bnlearn has it."""
    drawing = Drawing()
    drawing.graph.nodes = nodes
    for (first, second, stated), row in edges.items():
        if stated and stated not in _SIGNS:
            edge = f"{quote(first)} {excerpt(stated)} {quote(second)}"
            raise sheet.fault(row, f"the edge {edge} is not modelled; write ->, <-> or --")
        unstated = "--" if (second, first, "") in edges else "->"
        sign = _SIGNS[stated] if stated else unstated
        try:
            drawing.graph.add_edge(first, sign, second)
            drawing.graph.check_unmixed()
        except InputError as error:
            raise sheet.fault(row, error) from None
    return drawing.finish()
