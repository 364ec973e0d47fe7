"""Models as plain data: a product of tables, each fixed or free.

Searches and checks share these values, with their cached properties. That is safe because each
property is computed here, from frozen fields alone, and is read-only: a search can cause one to be
computed, but cannot supply it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import lcm, prod
from typing import Any, Literal, NoReturn, TypeVar

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import IllFormedError, LimitError, well_formed
from indep.kernel.core.numbers import bit_length

MAX_TABLE_BITS = 3_000_000_000
MAX_LISTED_ROWS = 100_000  # a longer conditional table may leave out impossible parents

WORK_ON_BARE_ROWS = 20_000_000

OPTIONAL = {"optional": True}  # marks a field that JSON leaves out when it is None

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
Cell = tuple[str, ...]  # one state for each variable of a scope
States = Mapping[str, tuple[str, ...]]
# A number, ("symbol", name), ("+", *entries), ("*", *entries) or ("^", entry, integer).
Entry = Fraction | tuple[Any, ...]
_Affine = dict[str | None, Fraction]  # each symbol's coefficient, and under None the constant

ASSUMPTIONS: Mapping[str, Callable[[Fraction], bool]] = {
    "positive": lambda value: value > 0,
    "negative": lambda value: value < 0,
    "nonnegative": lambda value: value >= 0,
    "nonpositive": lambda value: value <= 0,
    "nonzero": lambda value: value != 0,
    "integer": lambda value: value.denominator == 1,
    "above_one": lambda value: value > 1,
    "exp": lambda value: value > 0,  # the symbol stands for the exponential of a real one
    **dict.fromkeys(("complex", "finite", "real", "rational"), lambda value: True),
}


class ReadOnly(dict[_Key, _Value]):
    """The kernel's tables are shared with the searches, which must not be able to change them."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("this table is read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return ReadOnly, (dict(self),)


class _Sealed:
    """Replaces each field that is a dict by a read-only copy."""

    def __post_init__(self) -> None:
        attributes = vars(self)
        for key, value in attributes.items():
            if isinstance(value, dict):
                attributes[key] = ReadOnly(value)


@dataclass(frozen=True, eq=False)
class Factor(_Sealed):
    """A table that lists its nonzero entries, or with `rows=None` a table of free symbols."""

    scope: tuple[str, ...]
    rows: Mapping[Cell, Entry] | None = None

    @cached_property
    def numeric(self) -> bool:
        return self.rows is not None and set(map(type, self.rows.values())) <= {Fraction}

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        entries = (self.rows or {}).values()
        return tuple(dict.fromkeys(symbol for entry in entries for symbol in symbols_in(entry)))

    @cached_property
    def integers(self) -> tuple[Mapping[Cell, int], int]:
        """A numeric table's entries over their common denominator, and that denominator."""
        rows: Any = self.rows
        numerators, scale = _over_one_denominator(rows.values())
        return ReadOnly(zip(rows, numerators, strict=True)), scale

    def is_full(self, states: Mapping[str, Any]) -> bool:
        """Whether it lists every cell, and so has no fixed zero."""
        return len(self.rows or ()) == prod([len(states[name]) for name in self.scope])

    def by_parents(self) -> dict[Cell, list[Any]]:
        """The listed entries of each row of a conditional table."""
        rows = defaultdict(list)
        for cell, entry in (self.rows or {}).items():
            rows[cell[:-1]].append(entry)
        return rows

    def validate(self, states: Mapping[str, Any], tables: Mapping[str, Factor] | None) -> None:
        """`tables` has each variable's own table, if these are conditional."""
        scope = self.scope
        well_formed(len(set(scope)) == len(scope), "a scope has a repeat")
        well_formed(all(map(states.__contains__, scope)), "a table names an unknown variable")
        if self.rows is None:
            return
        allowed = [states[name] for name in scope]
        well_formed(all(allowed), "a fixed table needs fixed states")
        known = map(frozenset.issubset, self._columns, allowed)
        well_formed(all(known), "a table names an unknown state")
        if tables is not None:
            self._validate_rows(states, tables)

    @cached_property
    def _columns(self) -> tuple[frozenset[str], ...]:
        """The states that it lists of each variable. Models that share it need not look again."""
        rows = self.rows or {}
        well_formed(set(map(len, rows)) == {len(self.scope)}, "a table is empty or misshapen")
        signs = [v.numerator > 0 for v in rows.values() if not isinstance(v, tuple)]
        well_formed(all(signs), "a listed entry is not positive")
        return tuple(map(frozenset, zip(*rows, strict=True)))

    @cached_property
    def _row_count(self) -> int:
        """Of a conditional table, whose rows must each sum to 1 if they are numbers."""
        rows = self.by_parents()
        summing = not self.numeric or all(map(_sums_to_one, rows.values()))
        well_formed(summing, "a row does not sum to 1")
        return len(rows)

    def _validate_rows(self, states: Mapping[str, Any], tables: Mapping[str, Factor]) -> None:
        """A conditional table has a row for all states of its parents, and each row sums to 1."""
        parents = self.scope[:-1]
        listed, wanted = self._row_count, prod([len(states[name]) for name in parents])
        if listed < wanted and wanted > MAX_LISTED_ROWS:
            possible = [_possible_states(tables.get(name), states[name]) for name in parents]
            listed = sum(all(map(set.__contains__, possible, row)) for row in self.by_parents())
            wanted = prod(map(len, possible))
        well_formed(listed == wanted, "a row does not sum to 1")


def _possible_states(table: Factor | None, states: Iterable[str]) -> set[str]:
    """Those of a variable's states that its conditional table does not rule out."""
    if table is None or table.rows is None:
        return set(states)
    return {cell[-1] for cell in table.rows if cell}


def is_bare(row: Collection[Entry]) -> bool:
    """Whether it is two or more distinct symbols, and nothing else but zeros."""
    symbols = [entry for entry in row if entry]
    bare = all(isinstance(entry, tuple) and entry[0] == "symbol" for entry in symbols)
    return bare and len(set(symbols)) == len(symbols) > 1


def _substituted(form: _Affine, solutions: Mapping[Any, _Affine], budget: Budget) -> _Affine:
    total: defaultdict[str | None, Fraction] = defaultdict(Fraction)
    for name, times in form.items():
        for other, value in solutions.get(name, {name: Fraction(1)}).items():
            budget.spend(20 + (bit_length(times) + bit_length(value)) ** 2 // 100_000)
            total[other] += times * value
    return {name: value for name, value in total.items() if value}


def _solve_bare_rows(rows: Iterable[Any]) -> dict[str, _Affine]:
    """Gauss-Jordan elimination on the equations that each row of symbols sums to 1."""
    solutions: dict[str, _Affine] = {}
    occurring: set[str | None] = set()  # each symbol that some solution may hold
    budget = Budget(work=WORK_ON_BARE_ROWS)
    for row in rows:
        ones = {name: Fraction(1) for _, name in row}
        excess = _substituted({None: Fraction(-1), **ones}, solutions, budget)  # this must be 0
        pivot = next((name for name in reversed(excess) if name is not None), None)
        if pivot is None:
            well_formed(not excess, "the rows of symbols cannot all sum to 1")
            continue
        solution = {name: -times / excess[pivot] for name, times in excess.items() if name != pivot}
        if pivot in occurring:
            budget.spend(len(solutions))
            solutions |= {
                name: _substituted(form, {pivot: solution}, budget)
                for name, form in solutions.items()
                if pivot in form
            }
        solutions[pivot] = solution
        occurring.update(excess)
    return solutions


def _as_entry(form: _Affine) -> Entry:
    terms = (
        times if name is None else ("*", times, ("symbol", name)) for name, times in form.items()
    )
    return "+", Fraction(0), *terms


def _over_one_denominator(values: Collection[Fraction]) -> tuple[list[int], int]:
    ratios, scale = [value.as_integer_ratio() for value in values], 1
    for denominator in {denominator for _, denominator in ratios}:
        scale = lcm(scale, denominator)
        if scale.bit_length() * max(len(values), 2000) > MAX_TABLE_BITS:
            raise LimitError(
                f"the limit of {MAX_TABLE_BITS:,} bits in a table over one denominator"
            )
    return [numerator * (scale // denominator) for numerator, denominator in ratios], scale


def _sums_to_one(row: Sequence[Fraction]) -> bool:
    if len(row) == 1:
        return row[0] == 1
    numerators, scale = _over_one_denominator(row)
    return sum(numerators) == scale


@dataclass(frozen=True, eq=False)
class Model(_Sealed):
    """The normalised products of the factors, over all admissible values of their symbols.

    Kind "bayes" has a conditional table for each variable, child last. Kinds "markov" and
    "table" have weights, and a free one is positive. States of `None` are any finite number.

    `admissible` keeps rows of the model that this one was made from, for their hold on the symbols:
    no entry is negative or undefined, and a row of bare symbols sums to 1.
    """

    kind: Literal["bayes", "markov", "table"]
    states: Mapping[str, tuple[str, ...] | None]
    factors: tuple[Factor, ...]
    hidden: frozenset[str] = frozenset()
    symbols: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # with their assumptions
    admissible: tuple[tuple[Entry, ...], ...] | None = field(default=None, metadata=OPTIONAL)

    def __post_init__(self) -> None:
        super().__post_init__()
        well_formed(self.hidden <= self.states.keys(), "an unknown variable is hidden")
        # Many variables may share one long tuple of states, which is then read only once.
        distinct = {id(states): states for states in self.states.values() if states is not None}
        for states in distinct.values():
            well_formed(0 < len(set(states)) == len(states), "states are missing or repeated")
        well_formed(all(factor.scope for factor in self.factors), "a scope is empty")
        for factor in self.factors:
            try:
                factor.validate(self.states, self.tables if self.directed else None)
            except IllFormedError as error:
                raise IllFormedError(f"{error}, in the table of {factor.scope}"[:300]) from None
        if self.directed:
            counts = {len(self.states), len(self.parents), len(self.factors)}
            well_formed(len(counts) == 1, "each variable needs exactly one table")
            well_formed(len(self.depths) == len(self.states), "the graph has a cycle")

    @property
    def directed(self) -> bool:
        return self.kind == "bayes"

    @cached_property
    def numeric(self) -> bool:
        """Whether no table is free or has a symbol, so that the model is one distribution."""
        return all(factor.numeric for factor in self.factors)

    @cached_property
    def observed(self) -> tuple[str, ...]:
        return tuple(name for name in self.states if name not in self.hidden)

    @cached_property
    def parents(self) -> Mapping[str, tuple[str, ...]]:
        return ReadOnly({factor.scope[-1]: factor.scope[:-1] for factor in self.factors})

    @cached_property
    def depths(self) -> Mapping[str, int]:
        """The longest path down to each variable, parents first. Those on a cycle are left out."""
        waiting = {name: len(above) for name, above in self.parents.items()}
        children = defaultdict(list)
        for name, above in self.parents.items():
            for parent in above:
                children[parent].append(name)
        placed = [(name, 0) for name, count in waiting.items() if not count]
        for name, depth in placed:  # breadth first, so the last parent to come is the deepest
            for child in children.get(name, ()):
                waiting[child] -= 1
                if not waiting[child]:
                    placed.append((child, depth + 1))
        return ReadOnly(placed)

    @cached_property
    def tables(self) -> Mapping[str, Factor]:
        """In a Bayesian network, each variable's own factor."""
        return ReadOnly({factor.scope[-1]: factor for factor in self.factors})

    @cached_property
    def fixed(self) -> tuple[Factor, ...]:
        """The factors that list their entries."""
        return tuple(factor for factor in self.factors if factor.rows is not None)

    @cached_property
    def bounds(self) -> tuple[Entry, ...]:
        """The entries of `admissible`."""
        return tuple(chain.from_iterable(self.admissible or ()))

    @cached_property
    def solved(self) -> Mapping[str, Entry]:
        """A row of distinct bare symbols sums to 1. That fixes these symbols in terms of others."""
        symbolic = (factor for factor in self.fixed if self.directed and not factor.numeric)
        rows = (row for factor in symbolic for row in factor.by_parents().values())
        solutions = _solve_bare_rows(filter(is_bare, chain[Any](rows, self.admissible or ())))
        return ReadOnly((name, _as_entry(form)) for name, form in solutions.items())

    @cached_property
    def factors_of(self) -> Mapping[str, tuple[Factor, ...]]:
        """The factors that hold each variable."""
        holding: dict[str, list[Factor]] = {name: [] for name in self.states}
        for factor in self.factors:
            for name in factor.scope:
                holding[name].append(factor)
        return ReadOnly(zip(holding, map(tuple, holding.values()), strict=True))


@dataclass(frozen=True)
class Instance(_Sealed):
    """One distribution: the normalised product of numeric factors, uniform on other variables."""

    states: States
    factors: tuple[Factor, ...]
    parameters: Mapping[str, Fraction] = field(default_factory=dict)
    functions: Mapping[str, Factor] | None = field(default=None, metadata=OPTIONAL)
    # The state k of a continuous variable runs from k to k + 1 times its width, by default 1.
    widths: Mapping[str, Fraction] | None = field(default=None, metadata=OPTIONAL)


def ancestors(parents: Mapping[str, Iterable[str]], names: Iterable[str]) -> dict[str, None]:
    """The names and their ancestors, as an ordered set."""
    reached = dict.fromkeys(names)
    pending = list(reached)
    for name in pending:
        for parent in parents.get(name, ()):
            if parent not in reached:
                reached[parent] = None
                pending.append(parent)
    return reached


def symbols_in(entry: object) -> Iterator[str]:
    if not isinstance(entry, tuple):
        return
    if entry[0] == "symbol":
        yield entry[1]
    else:
        for part in entry[1:]:
            yield from symbols_in(part)


def value_of(entry: Entry, symbols: Mapping[str, Any], budget: Budget) -> Any:
    """An entry at the given values of its symbols. May raise ZeroDivisionError."""
    if isinstance(entry, Fraction):
        return entry
    operator, *parts = entry
    if operator == "symbol":
        return symbols[parts[0]]
    if operator == "^":
        base, power = value_of(parts[0], symbols, budget), parts[1]
        if isinstance(base, Fraction):
            budget.spend_on_number(power * bit_length(base))
        return base**power
    budget.spend(len(parts))
    values = [value_of(part, symbols, budget) for part in parts]
    budget.spend_on_number(sum(bit_length(v) for v in values if isinstance(v, Fraction)))
    return sum(values) if operator == "+" else prod(values)
