"""Between the kernel's entries and sympy. No text is ever handed to sympy's parser."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, cast

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.errors import InputError, LimitError
from indep.kernel.core.language import Equation, Expression
from indep.kernel.core.model import ASSUMPTIONS, Cell, Entry, Factor, Model
from indep.kernel.core.numbers import read_number
from indep.kernel.core.schema import MAX_NESTING
from indep.kernel.independence.inequality import Bound, bound_of
from indep.kernel.polynomials.rational import RationalFunction, SymbolicJoint
from indep.kernel.tables.logsum import LogSum
from indep.models.foreign_numbers import as_fraction
from indep.text.names import listing, printable, quote
from indep.text.notation import Math, applied, joined, math
from indep.text.printer import events_of

Symbols = dict[str, tuple[str, ...]]

_MOST_TERMS_TO_FACTOR = 2_000
_HIGHEST_DEGREE_TO_FACTOR = 24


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

    if "exp" not in assumptions:
        return sympy.Symbol(name, **dict.fromkeys(assumptions, True))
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


def factors_of(polynomial: Any) -> tuple[Any, list[tuple[Any, int]]]:
    """FLINT's factoring cannot be interrupted, so a polynomial that might be slow stays whole."""
    slow = (
        len(polynomial) > _MOST_TERMS_TO_FACTOR
        or max(polynomial.degrees()) > _HIGHEST_DEGREE_TO_FACTOR
    )
    if slow:
        return 1, [(polynomial, 1)]
    constant, factors = polynomial.factor()
    return constant, factors


def polynomial_to_sympy(polynomial: Any, like: RationalFunction, model: Model) -> Any:
    """A FLINT polynomial in the ring of `like`, factored unless it is very long."""
    import sympy

    ring = like.ring
    ring.budget.spend(len(polynomial) * (500 + len(ring.labels)))

    def generator(label: Any) -> Any:
        if isinstance(label, str):
            return to_symbol(label, model.symbols[label])
        return to_symbol(entry_name(model, *label), entry_assumptions(model))

    def number(value: Any) -> Any:
        return sympy.Rational(int(value.numerator), int(value.denominator))

    used = zip(ring.labels, polynomial.degrees(), strict=False)
    generators = {
        index: generator(label) for index, (label, degree) in enumerate(used) if degree > 0
    }

    def expand(part: Any) -> Any:
        return sympy.Add(
            *(
                sympy.Mul(
                    number(c), *(g ** int(powers[i]) for i, g in generators.items() if powers[i])
                )
                for powers, c in part.terms()
            )
        )

    constant, parts = factors_of(polynomial)
    return sympy.Mul(number(constant), *(expand(part) ** int(power) for part, power in parts))


def symbolic_entropy(joint: SymbolicJoint, expression: Expression, model: Model) -> Any:
    """In the symbols of the tables, where none of the probabilities is zero."""
    import sympy

    bound, total = cast(Bound, bound_of(Equation(expression, Fraction(0)))), sympy.Integer(0)
    for weight, (x, y, z) in bound.terms:
        for names, sign in ((x + z, 1), (y + z, 1), (x + y + z, -1), (z, -1)):
            scope = tuple(dict.fromkeys(names))
            if not scope:
                continue
            for cell in joint.weights(scope, {}).rows:
                event = dict(zip(scope, cell, strict=True))
                probability = value_to_sympy(joint.probability(event, {}), model)
                total -= sign * to_sympy(weight, {}) * probability * sympy.log(probability)
    return total / sympy.log(2) + to_sympy(bound.constant, {})


def _logarithms(value: LogSum) -> Any:
    import sympy

    weights = Counter[Any]()
    for number, weight in value.in_lowest_terms(Budget()).terms.items():
        factors = (
            sympy.factorint(number, limit=1000, use_rho=False, use_pm1=False)
            if number < 10**30
            else {number: 1}
        )
        for base, power in factors.items():
            weights[base] += to_sympy(weight * power, {})
    return sympy.Add(
        *(w if n == 2 else w * sympy.log(n) / sympy.log(2) for n, w in weights.items())
    )


def value_to_sympy(value: RationalFunction | LogSum | Fraction | int, model: Model) -> Any:
    if isinstance(value, LogSum):
        return _logarithms(value)
    if not isinstance(value, RationalFunction):
        return to_sympy(Fraction(value), {})
    top, bottom = (polynomial_to_sympy(part, value, model) for part in (value.top, value.bottom))
    return top / bottom
