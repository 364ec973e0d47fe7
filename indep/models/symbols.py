"""Between the kernel's entries and sympy. No text is ever handed to sympy's parser."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from indep.kernel.core.budget import check_size
from indep.kernel.core.errors import InputError, LimitError
from indep.kernel.core.model import ASSUMPTIONS, Cell, Entry, Factor, Model
from indep.kernel.core.numbers import read_number
from indep.kernel.core.schema import MAX_NESTING
from indep.models.foreign_numbers import as_fraction
from indep.text.names import listing, printable, quote
from indep.text.printing.notation import Math, applied, joined, math
from indep.text.printing.printer import events_of

Symbols = dict[str, tuple[str, ...]]


def entry_label(model: Model, factor: Factor, cell: Cell) -> Math:
    """What a textbook calls this entry: P(W=1|S=0,R=1), or phi(A=0,B=1)."""
    *others, last = (events_of([event]) for event in zip(factor.scope, cell, strict=True))
    if not model.directed:
        return applied("phi", joined(",", [*others, last]))
    return math("P(", last, "|" if others else "", joined(",", others), ")")


def entry_name(model: Model, factor: Factor, cell: Cell) -> str:
    return str(entry_label(model, factor, cell))


def entry_assumptions(model: Model) -> tuple[str, ...]:
    return ("nonnegative",) if model.directed else ("positive",)


def any_number_of_states(name: str) -> InputError:
    fix = f"fix them with states={{{name!r}: 2}}"
    if "<->" in name:
        fix = "name it, as in U -> A; U -> B, and fix them with states={'U': 2}"
    return InputError(f"the hidden {quote(name)} has any number of states; {fix}")


def cells(model: Model, scope: tuple[str, ...]) -> Iterator[Cell]:
    for name in scope:
        if model.states[name] is None:
            raise any_number_of_states(name)
    states = [model.states[name] or () for name in scope]
    try:
        check_size(prod(map(len, states)))
    except LimitError as limit:
        raise LimitError(f"{limit}, in the table of {listing(scope[::-1], 4)}") from None
    return product(*states)


def spell_out(model: Model, factor: Factor) -> tuple[Factor, Symbols]:
    """A free table as a fixed one with a named symbol in each free entry."""
    if factor.rows is not None:
        return factor, {}
    rows: dict[Cell, Entry] = {}
    symbols = {}
    all_cells = cells(model, factor.scope)
    *others, last = model.states[factor.scope[-1]] or ()
    for cell in all_cells:
        if model.directed and cell[-1] == last:
            rest = (("*", Fraction(-1), rows[*cell[:-1], state]) for state in others)
            rows[cell] = ("+", Fraction(1), *rest) if others else Fraction(1)
        else:
            name = entry_name(model, factor, cell)
            rows[cell], symbols[name] = ("symbol", name), entry_assumptions(model)
    return Factor(factor.scope, rows), symbols


def to_symbol(name: str, assumptions: tuple[str, ...]) -> Any:
    import sympy

    from indep.models.typesetting import symbol_class

    if "exp" not in assumptions:
        return symbol_class(name)(name, **dict.fromkeys(assumptions, True))
    signs = {"real": "real", "above_one": "positive"}
    return sympy.exp(
        sympy.Symbol(name[4:-1], **{signs[a]: True for a in assumptions if a in signs})
    )


def to_sympy(entry: Entry, symbols: Mapping[str, tuple[str, ...]]) -> Any:
    import sympy

    from indep.models.rationals import rational

    if isinstance(entry, Fraction):
        return rational(entry)
    operator, *parts = entry
    if operator == "symbol":
        return to_symbol(parts[0], symbols[parts[0]])
    if operator == "^":
        return to_sympy(parts[0], symbols) ** parts[1]
    return (sympy.Add if operator == "+" else sympy.Mul)(*(to_sympy(p, symbols) for p in parts))


def from_sympy(expression: Any, symbols: Symbols, depth: int = 0) -> Entry:
    """A sympy expression as an entry. Its symbols are added to `symbols`."""
    import sympy

    if depth >= MAX_NESTING:
        raise InputError(f"an entry nests deeper than the limit of {MAX_NESTING}")
    if expression.is_Rational:
        return as_fraction(expression)
    if expression.is_Float:
        binary = float(expression)
        return read_number(repr(binary) if sympy.Float(binary) == expression else str(expression))
    if expression.is_Symbol:
        return _declare(expression, expression.name, _assumptions(expression), symbols)
    if expression.is_Add or expression.is_Mul:
        parts = (from_sympy(part, symbols, depth + 1) for part in expression.args)
        return "+" if expression.is_Add else "*", *parts
    if expression.is_Pow and expression.exp.is_Integer:
        return "^", from_sympy(expression.base, symbols, depth + 1), int(expression.exp)
    if isinstance(expression, sympy.exp):
        terms = [term.as_coeff_Mul() for term in sympy.Add.make_args(expression.exp)]
        if all(power.is_Integer and name.is_Symbol for power, name in terms):
            return "*", *(("^", _exponential(name, symbols), int(power)) for power, name in terms)
    raise InputError(
        f"{printable(str(expression))} cannot be computed exactly; use sums, products, whole "
        "powers and exp() of symbols, or put a new symbol in its place"
    )


def _assumptions(symbol: Any) -> tuple[str, ...]:
    """The known assumptions that hold, without those that the others imply."""
    kept = [name for name in ASSUMPTIONS if symbol.assumptions0.get(name)]
    for name in kept[::-1]:
        fewer = [other for other in kept if other != name]
        if to_symbol(symbol.name, tuple(fewer)) == symbol:
            kept = fewer
    return tuple(kept)


def _exponential(symbol: Any, symbols: Symbols) -> Entry:
    import sympy

    sign: tuple[str, ...] = ()
    if symbol.is_positive:
        sign = ("above_one",)
    elif symbol.is_real:
        sign = ("real",)
    return _declare(sympy.exp(symbol), f"exp({symbol.name})", ("exp", "positive", *sign), symbols)


def _declare(atom: Any, name: str, assumptions: tuple[str, ...], symbols: Symbols) -> Entry:
    label = printable(name)
    if to_symbol(name, assumptions) != atom:
        raise InputError(
            f"the symbol {label} has an assumption that cannot be honoured; use a plain Symbol "
            "that is at most real, rational, integer, nonzero or of one sign"
        )
    if symbols.setdefault(name, assumptions) != assumptions:
        raise InputError(f"two symbols are both named {label}, with different assumptions")
    return "symbol", name
