"""The UAI competition format, BAYES and MARKOV. Variables and states are named by index."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, partial
from math import prod

from indep.formats.declared import (
    DeclaredNetwork,
    DeclaredTable,
    ListedRow,
    Words,
    commonest,
    ones,
    split_words,
    tables_at_fault,
)
from indep.formats.limits import Numbers, check_sizes
from indep.formats.syntax import at_line, excerpt
from indep.formats.writing import decimal_tables, require_numbers
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model

Scope = tuple[tuple[str, ...], int]  # the variables, and the line

_COMMENT = re.compile(r"#.*|^[^\S\n]*+c(?:[^\S\n].*)?$", re.M | re.I)

# pyAgrum departs from the specified order of a table, and its comments give it away. In BAYES it
# names each scope's child, and sets the tables off and indents them in a way of its own.
_NAMED_SCOPE = re.compile(r"^[ \t]*+[1-9][0-9 \t]*+#[ \t]*+(\S[^\n]*+)", re.M)
_AGRUM_LAYOUT = re.compile(r"^\d++(?: \d++)*+ {2,3}# [^\n]*+\n\n\n\d++ *+\n  \d", re.M)
_SAYS_AGRUM = re.compile(r"^[ \t]*+#[ \t]*+pyagrum[ \t]*+$", re.M | re.I)
# In MARKOV it counts the "nbr Factors", and lists each table's variables again, fastest first.
_AGRUM_MARKOV = re.compile(r"#[ \t]*+nbr (?:Nodes|Factors)", re.I)
_AGRUM_ORDER = re.compile(r"^[ \t]*+[0-9]++[ \t]*+#[ \t]*+\{([0-9, \t]*+)\}", re.M)


class _Reader:
    """The file as a stream of words."""

    def __init__(self, text: str) -> None:
        self.words: list[str] = []
        self.line_starts: list[int] = []
        for line in _COMMENT.sub("", text).split("\n"):
            self.line_starts.append(len(self.words))
            self.words += line.split()
        self.position = 0

    @property
    def line(self) -> int:
        """Where the last word read stands."""
        return bisect_right(self.line_starts, max(self.position - 1, 0))

    def take(self, count: int, what: str) -> Words:
        start, self.position = self.position, min(self.position + count, len(self.words))
        if self.position - start < count:
            raise at_line(self.line, f"the file ends too soon; expected {what}")
        return tuple(self.words[start : self.position])

    def count(self, what: str) -> int:
        [word] = self.take(1, what)
        if not (word.isascii() and word.isdigit() and len(word) < 19):
            raise at_line(self.line, f"expected {what}, not {excerpt(word)}")
        return int(word)


def read_uai(text: str, symbolic: bool) -> Model:
    reader = _Reader(text)
    kind = reader.take(1, "BAYES or MARKOV")[0].upper()
    if kind not in ("BAYES", "MARKOV"):
        raise at_line(reader.line, f"expected BAYES or MARKOV, not {excerpt(kind)}")
    network = DeclaredNetwork()
    numbered = cache(lambda count: tuple(map(str, range(count))))
    for name in map(str, range(reader.count("the number of variables"))):
        count = reader.count(f"the number of states of variable {name}")
        network.check_state_count(name, count, reader.line)
        network.declare(name, numbered(count), reader.line)
    if not network.states:
        raise at_line(reader.line, "the file declares no variables")
    scopes = [_scope(reader, network) for _ in range(reader.count("the number of tables"))]
    if kind == "MARKOV":
        by_agrum = not symbolic and bool(_AGRUM_MARKOV.search(text))
        orders = _agrum_orders(text, scopes) if by_agrum else scopes
        return _markov(reader, network, orders, symbolic, by_agrum)
    rows = partial(_rows, reader, network, not symbolic and _is_agrum_bayes(text, scopes))
    for scope, line in scopes:
        if not scope:
            raise at_line(line, "a conditional table needs a variable")
        network.tables.append(DeclaredTable(scope[-1], scope[:-1], line, rows))
    model = network.model(symbolic)
    if not symbolic:
        with tables_at_fault():
            _check_end(reader)
    return model


def _is_agrum_bayes(text: str, scopes: list[Scope]) -> bool:
    if _SAYS_AGRUM.search(text):
        return True
    lines = text.split("\n")
    names = [_NAMED_SCOPE.match(lines[line - 1]) for line in {line for _, line in scopes}]
    order_matters = [line for scope, line in scopes if len(scope) > 2]
    if not (order_matters and all(names) and len(names) == len(scopes)):
        return False
    if _AGRUM_LAYOUT.search(text):
        return True
    if any(name and re.search(r"[|(]", name[1]) for name in names):  # such as P(C | A, B)
        return False
    with tables_at_fault():
        raise at_line(
            order_matters[0],
            "the order of this table is in doubt. The scopes are named as pyAgrum names them, and "
            "it runs the first parent fastest, where UAI specifies the last. If pyAgrum wrote "
            "the file, add the line # pyAgrum; if not, remove these comments",
        )


def _agrum_orders(text: str, scopes: list[Scope]) -> list[Scope]:
    """The scope lines of pyAgrum's MARKOV are in no order; only the comments fit the tables."""
    orders = [split_words(listed) for listed in _AGRUM_ORDER.findall(text)]
    if list(map(sorted, orders)) != [sorted(scope) for scope, _ in scopes]:
        with tables_at_fault():
            raise InputError(
                "pyAgrum wrote this file, and only its comments such as # {0, 1} give the order of "
                "each table, but they are missing or do not match the scopes; save it again"
            )
    return [(order, line) for order, (_, line) in zip(orders, scopes, strict=True)]


def _scope(reader: _Reader, network: DeclaredNetwork) -> Scope:
    size = reader.count("the size of a scope")
    scope = tuple(str(reader.count("the index of a variable")) for _ in range(size))
    for name in scope:
        if name not in network.states:
            known = f"they run from 0 to {len(network.states) - 1}"
            raise at_line(reader.line, f"there is no variable {name}; {known}")
    if len(set(scope)) < size:
        raise at_line(reader.line, f"this scope names variable {commonest(scope)} twice")
    return scope, reader.line


def _table(reader: _Reader, network: DeclaredNetwork, scope: tuple[str, ...]) -> tuple[Words, int]:
    """The next table's numbers, and the line that it starts on."""
    name = f"the table over ({' '.join(scope)})"
    size = prod(len(network.states[variable]) for variable in scope)
    count, line = reader.count(f"the size of {name}"), reader.line
    if count != size:
        raise at_line(line, f"{name} has {size:,} entries, but the file says {count:,}")
    return reader.take(size, f"{size:,} numbers for {name}"), line


def _rows(
    reader: _Reader, network: DeclaredNetwork, by_agrum: bool, table: DeclaredTable
) -> Iterator[ListedRow]:
    words, line = _table(reader, network, table.scope)
    return network.flat_rows(table, words, line, child_slowest=False, first_parent_fastest=by_agrum)


def _check_end(reader: _Reader) -> None:
    if reader.position < len(reader.words):
        [word] = reader.take(1, "a word")
        raise at_line(reader.line, f"{excerpt(word)} stands after the last table")


def _markov(
    reader: _Reader, network: DeclaredNetwork, scopes: list[Scope], symbolic: bool, by_agrum: bool
) -> Model:
    states = network.states
    covered = {name for scope, _ in scopes for name in scope}
    lone = [((name,), network.lines[name]) for name in states if name not in covered]
    if symbolic:
        return Model("markov", states, tuple(Factor(s) for s, _ in scopes + lone if s))
    factors = []
    weight = Numbers().__getitem__
    with tables_at_fault():
        check_sizes(([len(states[name]) for name in s], line) for s, line in scopes + lone)
        for scope, _ in scopes:
            words, line = _table(reader, network, scope)
            try:
                entries = zip(network.cells(scope, by_agrum), map(weight, words), strict=True)
                rows = {cell: value for cell, value in entries if value}
            except InputError as error:
                raise at_line(line, f"in this table, {error}") from None
            if not rows:
                raise at_line(line, "this table is all zeros, so there is no distribution")
            if scope:  # a constant factor cancels
                factors.append(Factor(scope, rows))
        _check_end(reader)
    factors += [ones(scope, states) for scope, _ in lone]
    return Model("markov", states, tuple(factors))


def uai_numbers(model: Model) -> dict[str, str]:
    """Each variable's number, in order. If they are all named so already, they keep their names."""
    positions = list(map(str, range(len(model.states))))
    names = positions if model.states.keys() == set(positions) else list(model.states)
    return dict(zip(names, positions, strict=True))


def write_uai(model: Model) -> str:
    require_numbers(model, "UAI")
    index = uai_numbers(model)
    names = list(index)
    counts = " ".join(str(len(model.states[name] or ())) for name in names)
    lines = ["BAYES" if model.directed else "MARKOV", str(len(index)), counts]
    tables = decimal_tables(model, "UAI")
    lines.append(str(len(tables)))
    lines += [" ".join([str(len(f.scope)), *(index[name] for name in f.scope)]) for f, _ in tables]
    for _, rows in tables:
        lines += ["", str(sum(map(len, rows))), *(" ".join(row) for row in rows)]
    return "\n".join(lines) + "\n"
