"""A model with symbols, entries or rows replaced. No symbol that stays gets a wider range."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import ASSUMPTIONS, Cell, Entry, Factor, Model, is_bare, symbols_in
from indep.kernel.polynomials.entries import WORK_ON_ENTRIES, check_formula, is_zero
from indep.models.admissible import Row, keeping_range
from indep.models.conditionals import in_order, read_row
from indep.models.entries import exact, read_entry, simplified
from indep.models.rows import RowSums
from indep.models.symbols import Symbols, from_sympy, to_symbol, to_sympy
from indep.models.table_symbols import (
    plain_symbol,
    read_place,
    require_known,
    tables_holding,
    with_spelled,
    with_values,
)
from indep.text.names import listing, printable, quote
from indep.text.printing.printer import write_events

_ZERO, _ONE, _MINUS = Fraction(0), Fraction(1), Fraction(-1)


def substituted(model: Model, changes: Mapping[Any, Any]) -> Model:
    """Symbols are replaced all at once, wherever they stand. Then entries and rows are set."""
    if not isinstance(changes, Mapping):
        raise InputError('subs takes a dict such as {"P(A=0)": 0.3} or {p: 0.3}')
    texts = {key: value for key, value in changes.items() if _names_a_place(key)}
    named = {key: value for key, value in changes.items() if key not in texts}
    # A value may be a symbol of a table that is still free, which ties the two together.
    mentioned = [symbol.name for symbol in _symbols_within([*named, *changes.values()])]
    places = [read_place(model, text) for text in texts]
    spelled = with_spelled(model, [*tables_holding(model, mentioned), *(p.factor for p in places)])
    substitution = _Substitution(spelled)
    substitution.replace_symbols(named)
    by_row: dict[tuple[int, Cell], dict[Cell, Any]] = {}
    for text, place in zip(texts, places, strict=True):
        entries = {place.cell: texts[text]}
        if place.is_row:
            states = model.states[place.factor.scope[-1]] or ()
            values = in_order(texts[text], states, printable(text))
            entries = {(*place.cell, s): value for s, value in zip(states, values, strict=True)}
        for cell, value in entries.items():
            number = model.factors.index(place.factor)
            row = by_row.setdefault((number, _row_of(model, cell)), {})
            if cell in row:
                raise InputError(f"{printable(text)} sets an entry that another key sets too")
            row[cell] = value
    for (number, parents), given in by_row.items():
        substitution.refuse_undoing(number, parents)
        substitution.set_entries(number, parents, given)
    return substitution.result()


def _names_a_place(key: object) -> bool:
    """Text with no bracket is the name of a symbol."""
    return isinstance(key, str) and ("(" in key or "[" in key) and not key.startswith("exp(")


def _row_of(model: Model, cell: Cell) -> Cell:
    """A joint table is one row, and each entry of a potential stands alone."""
    return {"bayes": cell[:-1], "table": (), "markov": cell}[model.kind]


def _symbols_within(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, Mapping):
            yield from _symbols_within(value.values())
        elif hasattr(value, "free_symbols"):
            yield from value.free_symbols
        elif isinstance(value, list | tuple) or getattr(value, "shape", None):
            yield from _symbols_within(value)


def _one_minus(entries: Iterable[Entry]) -> Entry:
    return "+", _ONE, *(("*", _MINUS, entry) for entry in entries)


class _Substitution:
    """The tables as they change. Each row that changed is checked at the end."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.symbols: Symbols = dict(model.symbols)
        self.tables: dict[int, dict[Cell, Entry]] = {}  # by their places among the factors
        self.changed: dict[tuple[int, Cell], None] = {}
        self.bounds: list[Row] = list(model.admissible or ())

    def _table(self, number: int) -> dict[Cell, Entry]:
        if number not in self.tables:
            self.tables[number] = dict(self.model.factors[number].rows or {})
        return self.tables[number]

    def _cells(self, number: int, row: Cell) -> list[Cell]:
        if self.model.directed:
            child = self.model.factors[number].scope[-1]
            return [(*row, state) for state in self.model.states[child] or ()]
        return list(self._table(number)) if self.model.kind == "table" else [row]

    def _where(self, number: int, row: Cell) -> str:
        scope = self.model.factors[number].scope
        label = write_events(zip(scope, row, strict=False))
        if self.model.directed:
            return f"the table of {quote(scope[-1])}" + (f", row {label}" if row else "")
        return f"the factor on {listing(scope)}, at {label}" if row else "the joint table"

    def _sympy(self, entry: Entry) -> Any:
        return to_sympy(entry, self.symbols)

    def _read(self, value: Any) -> Entry:
        if not hasattr(value, "is_negative"):
            return exact(value)
        return simplified(from_sympy(value, self.symbols), Budget(work=WORK_ON_ENTRIES))

    def replace_symbols(self, changes: Mapping[Any, Any]) -> None:
        import sympy

        equations = [(*self._solved_for(key), value) for key, value in changes.items()]
        values: dict[str, Entry] = {}
        for name, inverse, value in equations:
            if name in values:
                raise InputError(f"two keys both give a value to {printable(name)}")
            try:
                number = value if isinstance(value, sympy.Expr) else self._sympy(exact(value))
                exactly = {f: self._sympy(from_sympy(f, {})) for f in number.atoms(sympy.Float)}
                values[name] = self._read(inverse(number.xreplace(exactly)))
            except InputError as error:
                raise InputError(f"the value for {printable(name)}: {error}") from None
        if not values:
            return
        self._complete_bare_rows(values)
        self.bounds = [tuple(with_values(entry, values) for entry in row) for row in self.bounds]
        for number, factor in enumerate(self.model.factors):
            for cell, entry in factor.rows.items() if factor.rows and factor.symbols else ():
                if not values.keys().isdisjoint(symbols_in(entry)):
                    self._table(number)[cell] = with_values(entry, values)
                    self.changed[number, _row_of(self.model, cell)] = None
        for number, row in self.changed:  # a broken row says more than a broken assumption
            self._checked_row(number, row, RowSums())
        for name, value in values.items():
            self._keep_assumptions(name, value)

    def _solved_for(self, key: Any) -> tuple[str, Any]:
        """The name of the key's symbol, and the function from the key's value to the symbol's."""
        import sympy

        known = self.model.symbols
        if isinstance(key, str):
            name = f"exp({key})" if f"exp({key})" in known else key
            if name not in known:
                raise InputError(
                    f"{printable(key)} is no symbol of this model, nor an entry such as P(A=0)"
                )
            key = (to_symbol if name == key else plain_symbol)(name, known[name])
        if not isinstance(key, sympy.Expr):
            raise InputError(f"a key is a symbol, or text such as 'P(A=0 | B=1)', not {key!r}")
        if key.is_Symbol and f"exp({key.name})" in known:
            return self._solved_for(sympy.exp(key))[0], sympy.exp
        used: Symbols = {}
        from_sympy(key, used)
        require_known(self.model, used)
        if len(used) == 1:  # such as 1 - p, which `symbol` gives for the last entry of a row
            (name,) = used
            constant, rest = key.as_coeff_Add()
            times, atom = rest.as_coeff_Mul()
            if atom == to_symbol(name, known[name]) and not key.has(sympy.Float):
                return name, lambda value: (value - constant) / times
        raise InputError(
            f"the key {printable(str(key))} is not one symbol; name the entry in text, as in "
            "'P(A=0 | B=1)'"
        )

    def _complete_bare_rows(self, values: dict[str, Entry]) -> None:
        """Nothing but their row says that p and q sum to 1, so a value for p gives one to q."""
        model = self.model
        tied = (factor for factor in model.fixed if model.directed and not factor.numeric)
        rows = [*(row for factor in tied for row in factor.by_parents().values()), *self.bounds]
        pending = list(filter(is_bare, rows)) if model.solved else []
        while touched := [r for r in pending if any(name in values for _, name in r)]:
            # A row with the fewest symbols left leaves the least choice.
            row: Any = min(touched, key=lambda r: sum(name not in values for _, name in r))
            pending.remove(row)
            left = [entry for entry in row if entry[1] not in values]
            entries = [with_values(entry, values) for entry in row]
            if is_bare(entries) or is_zero(_one_minus(entries), Budget(work=WORK_ON_ENTRIES)):
                continue
            rest = _one_minus(with_values(entry, values) for entry in row if entry not in left[-1:])
            if left and left[-1][1] not in symbols_in(rest):
                last = {left[-1][1]: rest}
                values.update({name: with_values(v, last) for name, v in values.items()} | last)
            elif row in self.bounds:
                names = listing([name for _, name in row])
                raise InputError(f"{names} are a row of probabilities, and must sum to 1")

    def _keep_assumptions(self, name: str, value: Entry) -> None:
        """What was assumed of a symbol must hold of its value. No bound may be undefined."""
        expression = self._sympy(value)
        above_one = ("+", value, _MINUS)
        opposite = ("*", _MINUS, value)
        bounds: dict[str, list[Entry]] = {
            "nonnegative": [value],
            "nonpositive": [opposite],
            "positive": [value, ("^", value, -1)],
            "negative": [opposite, ("^", opposite, -1)],
            "above_one": [above_one, ("^", above_one, -1)],
            "nonzero": [("^", value, -2)],
        }
        for assumption in self.model.symbols[name]:
            if expression.is_Rational:
                holds = ASSUMPTIONS[assumption](exact(expression))
            elif assumption == "above_one":
                holds = (expression - 1).is_positive
            elif assumption == "integer":
                holds = bool(expression.is_integer)
            else:
                holds = assumption not in bounds or getattr(expression, f"is_{assumption}")
            if holds is False:
                word = "above 1" if assumption == "above_one" else assumption
                word = "positive" if assumption == "exp" else word
                raise InputError(
                    f"{printable(name)} is {word}, so it cannot be {printable(str(expression))}; "
                    "to change an entry all the same, name it in text"
                )
            if not holds:
                self.bounds += [(bound,) for bound in bounds[assumption]]

    def refuse_undoing(self, number: int, row: Cell) -> None:
        """An entry must not change a number that the value of a symbol has just put in its row."""
        before, table = self.model.factors[number].rows or {}, self._table(number)
        for cell in self._cells(number, row) if (number, row) in self.changed else ():
            is_settled = table.get(cell) != before.get(cell) and not any(symbols_in(table[cell]))
            if is_settled:
                raise InputError(
                    f"{self._where(number, row)}: a symbol sets an entry, and another key would "
                    "change it; name all of them in text, or all by symbols"
                )

    def set_entries(self, number: int, row: Cell, given: Mapping[Cell, Any]) -> None:
        table, where = self._table(number), self._where(number, row)
        new = {cell: read_entry(value, self.symbols, where) for cell, value in given.items()}
        cells = self._cells(number, row)
        old = {cell: self._sympy(table.get(cell, _ZERO)) for cell in cells}
        before = tuple(table[cell] for cell in cells if cell in table)
        self.changed[number, row] = None
        if self.model.kind != "markov":
            others = {cell: value for cell, value in old.items() if cell not in new}
            if self.model.kind == "table":
                total = sum(old.values())
                others = {cell: weight / total for cell, weight in others.items()}
            rest = self._sympy(_one_minus(new.values()))
            if rest.is_negative and others:
                total = printable(str(1 - rest))
                raise InputError(f"{where}: what is given sums to {total}, which is more than 1")
            if rest != 0 and not others and not self.model.directed:
                raise InputError(f"{where}: the probabilities would not sum to 1")
            for cell, value in _sharing(rest, others, where).items():
                new[cell] = from_sympy(value, self.symbols)
        table.update(new)
        if self._still_bounds(before, number, {*cells, *new}):
            self.bounds += [before] if self.model.directed else [(entry,) for entry in before]

    def _still_bounds(self, before: Row, number: int, cells: set[Cell]) -> bool:
        """Whether the old row has a hold on symbols that stay.

        If [a, b, 1 - a - b] becomes [1/2, b, 1/2 - b], then a is gone and b has its new range.
        """
        old = {name for entry in before for name in symbols_in(entry)}
        table = self._table(number)
        staying = {name for cell in cells for name in symbols_in(table.get(cell))}
        if old <= staying:
            return bool(old)
        for place, factor in enumerate(self.model.factors):
            if place in self.tables or not old.isdisjoint(factor.symbols):
                entries = self.tables.get(place, factor.rows or {}).values()
                if any(name in old - staying for entry in entries for name in symbols_in(entry)):
                    return True
        return old.isdisjoint(staying)

    def _checked_row(self, number: int, row: Cell, sums: RowSums) -> dict[Cell, Entry]:
        table, cells, where = (
            self._table(number),
            self._cells(number, row),
            self._where(number, row),
        )
        values = [self._defined(table.get(cell, _ZERO), where) for cell in cells]
        if self.model.directed:
            entries = read_row(values, self.symbols, sums, where)
        else:
            entries = [read_entry(value, self.symbols, where) for value in values]
        return dict(zip(cells, entries, strict=True))

    def _defined(self, entry: Entry, where: str) -> Any:
        """For `read_entry`. sympy must not meet a division by zero, which it might cancel."""
        try:
            check_formula(entry, Budget(work=WORK_ON_ENTRIES))
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        return entry if isinstance(entry, Fraction) else self._sympy(entry)

    def result(self) -> Model:
        sums = RowSums()
        for number, row in self.changed:
            self._table(number).update(self._checked_row(number, row, sums))
        sums.warn()
        factors = list(self.model.factors)
        for number, table in self.tables.items():
            rows = {cell: entry for cell, entry in table.items() if entry}
            if not rows:
                raise InputError(f"all weights on {listing(factors[number].scope)} would be zero")
            factors[number] = Factor(factors[number].scope, rows)
        where = "the range that the symbols have from an earlier table"
        bounds = [
            tuple(read_entry(self._defined(entry, where), self.symbols, where) for entry in row)
            for row in self.bounds
        ]
        return keeping_range(self.model, factors, self.symbols, bounds)


def _sharing(rest: Any, others: Mapping[Cell, Any], where: str) -> dict[Cell, Any]:
    """What is left of a row, among its other entries: in their proportions if those are numbers,
    and else the last that has a symbol takes up the difference.
    """
    import sympy

    if len(others) < 2 or rest == 0:
        return dict.fromkeys(others, rest)
    total = sympy.Add(*others.values())
    if total == 0:
        raise InputError(
            f"{where}: the other entries are all zero, so nothing says how they share the rest; "
            "give the whole row"
        )
    shares = {cell: value / total for cell, value in others.items()}
    if not total.is_Rational:
        shares = {cell: sympy.cancel(share) for cell, share in shares.items()}
    if all(share.is_Rational for share in shares.values()):
        return {cell: share * rest for cell, share in shares.items()}
    last = [cell for cell, value in others.items() if value.free_symbols][-1]
    return {**others, last: others[last] + rest - total}
