"""What the readers of networks with numbers share: from declarations to a checked model."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from indep.formats.limits import MAX_ENTRIES, Numbers, check_sizes
from indep.formats.syntax import at_line
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Factor, Model, States
from indep.kernel.core.wellformed import MAX_STATES
from indep.models.rows import RowSums
from indep.models.states import BINARY
from indep.text.graph_text import Graph
from indep.text.names import listing, quote, unknown_name

Words = tuple[str, ...]
# The parents' states (None for the default row), the numbers as written, and the line.
ListedRow = tuple[Cell | None, Words, int]

# Published tables are rounded or cut to two or three places, as in 0.33, 0.33, 0.33.
_TOLERANCE = Fraction(1, 100)


@contextmanager
def tables_at_fault() -> Iterator[None]:
    """Add the way out to an error that is met after the graph has been read."""
    try:
        yield
    except InputError as error:
        raise InputError(
            f"{error}\nOnly the tables are at fault: "
            "symbolic=True (--symbolic on the command line) reads the graph."
        ) from None


@dataclass(frozen=True)
class DeclaredTable:
    """A conditional table as a file declares it. Its rows are read only if they are wanted."""

    child: str
    parents: tuple[str, ...]
    line: int
    rows: Callable[["DeclaredTable"], Iterable[ListedRow]]

    @property
    def scope(self) -> tuple[str, ...]:
        return *self.parents, self.child

    def row_name(self, cell: Cell) -> str:
        given = ", ".join(f"{quote(p)}={quote(s)}" for p, s in zip(self.parents, cell, strict=True))
        return f"P({quote(self.child)} | {given})" if given else f"P({quote(self.child)})"


class DeclaredNetwork:
    """A Bayesian network's variables and tables, in any order."""

    def __init__(self, proportional: bool = False) -> None:
        """With `proportional`, the format lets a row be weights with any positive sum."""
        self.reader = _RowReader(proportional)
        self.states: dict[str, tuple[str, ...]] = {}
        self.lines: dict[str, int] = {}
        self.tables: list[DeclaredTable] = []
        self.state_count = 0
        self.unmodelled: list[InputError] = []

    def declare(self, name: str, states: Sequence[str], line: int) -> None:
        if not name:
            raise at_line(line, "a variable has no name")
        if name in self.states:
            raise at_line(line, f"{quote(name)} was already declared on line {self.lines[name]}")
        self.check_state_count(name, len(states), line)
        if "" in states:
            raise at_line(line, f"a state of {quote(name)} has no name")
        if len(set(states)) < len(states):
            raise at_line(line, f"{quote(name)} has the state {quote(commonest(states))} twice")
        self.states[name], self.lines[name] = tuple(states), line
        self.state_count += len(states)

    def declare_unmodelled(self, name: str, states: Sequence[str], line: int, cause: str) -> None:
        """A node such as a decision or an equation. It has a place in the graph, but no table."""
        self.declare(name, states if len(states) > 1 else BINARY, line)
        self.unmodelled.append(at_line(line, cause))

    def check_state_count(self, name: str, count: int, line: int) -> None:
        if not count:
            raise at_line(line, f"{quote(name)} has no states")
        if count > MAX_STATES:
            raise at_line(line, f"{quote(name)} has more than the limit of {MAX_STATES:,} states")
        if self.state_count + count > MAX_ENTRIES:
            raise at_line(line, f"the variables pass the limit of {MAX_ENTRIES:,} states in all")

    def flat_rows(
        self,
        table: DeclaredTable,
        words: Words,
        line: int,
        child_slowest: bool,
        first_parent_fastest: bool = False,
    ) -> Iterator[ListedRow]:
        """Cut a list of numbers into rows. By default the last parent changes fastest."""
        width = len(self.states[table.child])
        height = prod(len(self.states[parent]) for parent in table.parents)
        if len(words) != width * height:
            mismatch = f"has {len(words):,} numbers, not {width * height:,}"
            raise at_line(line, f"the table of {quote(table.child)} {mismatch}")
        for i, cell in enumerate(self.cells(table.parents, first_parent_fastest)):
            row = words[i::height] if child_slowest else words[i * width : (i + 1) * width]
            yield cell, row, line

    def distribution(self, words: Words, what: str, line: int) -> Sequence[Fraction]:
        """Numbers that should sum to 1, and from which a table is to be computed."""
        try:
            return self.reader.sums.normalise([*map(self.reader.weight, words)], what)
        except InputError as error:
            raise at_line(line, error) from None

    def cells(self, names: Sequence[str], first_fastest: bool = False) -> Iterator[Cell]:
        if first_fastest:
            return (cell[::-1] for cell in self.cells(names[::-1]))
        return product(*(self.states[name] for name in names))

    def model(self, symbolic: bool) -> Model:
        tables = self._first_tables()
        untabled = [name for name in self.states if name not in tables]
        if symbolic:
            if untabled:
                lack = f"the file has no table for {listing(untabled, 5)}"
                warnings.warn(f"{lack}, so no parents were read there", stacklevel=2)
            scopes = (tables[name].scope if name in tables else (name,) for name in self.states)
            return Model("bayes", self.states, tuple(map(Factor, scopes)))
        reader = self.reader
        with tables_at_fault():
            if self.unmodelled:
                raise self.unmodelled[0]
            factors = self._factors(tables, reader)
            if untabled:
                raise at_line(self.lines[untabled[0]], f"{quote(untabled[0])} has no table")
        reader.sums.warn()
        return Model("bayes", self.states, tuple(factors[name] for name in self.states))

    def _first_tables(self) -> dict[str, DeclaredTable]:
        """Each variable's table, once it is sure that they make one acyclic graph."""
        if not self.states:
            raise InputError("the file declares no variables")
        graph = Graph(dict.fromkeys(self.states))
        tables: dict[str, DeclaredTable] = {}
        for table in self.tables:
            for name in table.scope:
                if name not in self.states:
                    raise at_line(table.line, unknown_name("variable", name, self.states))
            if len(set(table.scope)) < len(table.scope):
                twice = f"names {quote(commonest(table.scope))} twice"
                raise at_line(table.line, f"the table of {quote(table.child)} {twice}")
            first = tables.setdefault(table.child, table)
            if set(first.parents) != set(table.parents):
                raise at_line(table.line, f"{_second_table(first)}, with other parents")
            graph.arrows.update({(parent, table.child): None for parent in table.parents})
        graph.parents()
        return tables

    def _factors(self, tables: dict[str, DeclaredTable], reader: "_RowReader") -> dict[str, Factor]:
        for table in self.tables:
            if table is not tables[table.child]:
                raise at_line(table.line, _second_table(tables[table.child]))
        check_sizes(([len(self.states[n]) for n in t.scope], t.line) for t in self.tables)
        return {table.child: self._factor(table, reader) for table in self.tables}

    def _factor(self, table: DeclaredTable, reader: "_RowReader") -> Factor:
        states = self.states[table.child]
        # Looking a row up gives back the declared names, so the file's copies can be freed.
        missing = {cell: cell for cell in self.cells(table.parents)}
        entries: dict[Cell, Fraction] = {}
        for written, words, line in _with_default(table, missing):
            cell = missing.pop(written, None)
            if cell is None:
                raise at_line(line, self._stray_row(table, written))
            if len(words) != len(states):
                mismatch = f"has {len(words):,} numbers for {len(states):,} states"
                raise at_line(line, f"the row {table.row_name(cell)} {mismatch}")
            for index, value in reader.read(table, cell, words, line):
                entries[*cell, states[index]] = value
        if missing:
            cell = next(iter(missing))
            others = f" (and {len(missing) - 1:,} more)" if len(missing) > 1 else ""
            raise at_line(table.line, f"the row {table.row_name(cell)} is missing{others}")
        return Factor(table.scope, entries)

    def _stray_row(self, table: DeclaredTable, cell: Cell) -> object:
        if len(cell) != len(table.parents):
            mismatch = f"names {len(cell)} states for {len(table.parents)} parents"
            return f"a row of {quote(table.child)} {mismatch}"
        for parent, state in zip(table.parents, cell, strict=True):
            if state not in self.states[parent]:
                return unknown_name("state", state, self.states[parent], f" of {quote(parent)}")
        return f"the row {table.row_name(cell)} is given twice"


def _with_default(
    table: DeclaredTable, missing: Iterable[Cell]
) -> Iterator[tuple[Cell, Words, int]]:
    """The listed rows, and then the default row, if any, for each that is still missing."""
    default = None
    for cell, words, line in table.rows(table):
        if cell is not None:
            yield cell, words, line
        elif default is None:
            default = words, line
        else:
            raise at_line(line, f"{quote(table.child)} has a second default row")
    if default is not None:
        yield from ((cell, *default) for cell in list(missing))


class _RowReader:
    """Reads each distinct row once: large networks repeat a few rows many times."""

    def __init__(self, proportional: bool) -> None:
        self.sums = RowSums(proportional, _TOLERANCE)
        self.weight = Numbers().__getitem__
        self.exact: dict[Words, list[tuple[int, Fraction]]] = {}

    def read(
        self, table: DeclaredTable, cell: Cell, words: Words, line: int
    ) -> list[tuple[int, Fraction]]:
        """The row's nonzero entries, with their positions."""
        nonzero = self.exact.get(words)
        if nonzero is not None:
            return nonzero
        try:
            nonzero = [(i, value) for i, value in enumerate(map(self.weight, words)) if value]
        except InputError as error:
            raise at_line(line, f"in the row {table.row_name(cell)}, {error}") from None
        values = [value for _, value in nonzero]
        if sum(values) == 1:
            self.exact[words] = nonzero
            return nonzero
        scaled = self.sums.normalise(values, f"line {line}: {table.row_name(cell)}")
        return [(index, value) for (index, _), value in zip(nonzero, scaled, strict=True)]


def ones(scope: tuple[str, ...], states: States) -> Factor:
    """A factor that changes no probability, to keep a variable or an edge in a Markov network."""
    return Factor(scope, dict.fromkeys(product(*(states[name] for name in scope)), Fraction(1)))


def split_words(text: str) -> Words:
    return tuple(text.replace(",", " ").split())


def commonest(names: Iterable[str]) -> str:
    return Counter(names).most_common(1)[0][0]


def _second_table(first: DeclaredTable) -> str:
    return f"{quote(first.child)} already has a table on line {first.line}"
