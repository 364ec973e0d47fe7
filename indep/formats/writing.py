"""What the writers and the exports share: what a format can hold, and numbers as decimals."""

import warnings
from dataclasses import replace
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from itertools import product
from math import gcd, lcm, prod
from typing import Any

from indep.formats.limits import MAX_ENTRIES
from indep.inference.packed import with_packing
from indep.kernel.core.budget import MAX_TABLE, Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Cell, Factor, Model
from indep.kernel.tables.joint import Joint
from indep.text.graph_text import Graph, graph_of
from indep.text.names import listing, quote

DIGITS = 17  # as many as a double can tell apart

_ROUNDED = Context(prec=DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
_EXACT = Context(prec=MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)
_ZERO = Fraction(0)


def cannot_hold(target: str, name: str) -> InputError:
    return InputError(f"{target} cannot hold the name {quote(name)}; rename it, or save as .json")


def require_graph(model: Model, target: str) -> Graph:
    if model.kind == "table":
        raise InputError(f"{target} holds a graph, and a Distribution has none; see minimal_imap")
    return graph_of(model)


def require_numbers(model: Model, target: str) -> None:
    for factor in model.factors:
        if not factor.numeric:
            raise InputError(
                f"{target} holds only numbers, and the table over {listing(factor.scope, 6)} has "
                "symbols; fill it in, or save as .json"
            )
    for name, states in model.states.items():
        if states is None:
            raise InputError(f"{quote(name)} has any number of states; fix them with states=")


def warn_of_rounding(count: int, target: str) -> None:
    if count:
        warnings.warn(
            f"{count:,} {'entry was' if count == 1 else 'entries were'} rounded for {target}, "
            "so other programs may see an exact independence made or broken",
            stacklevel=2,
        )


def shape_of(model: Model, names: tuple[str, ...]) -> list[int]:
    """The shape of a table with its zeros written out, if that is within the limit."""
    shape = [len(model.states[name] or ()) for name in names]
    if prod(shape) > MAX_TABLE:
        table = f"the table over {listing(names, 6)}"
        raise InputError(f"in full, {table} is past the limit of {MAX_TABLE:,} entries")
    return shape


def dense(model: Model, factor: Factor) -> list[Fraction]:
    """Every entry of a numeric table, with the last variable changing fastest."""
    shape_of(model, factor.scope)
    rows: Any = factor.rows
    cells = product(*(model.states[name] or () for name in factor.scope))
    return [rows.get(cell, _ZERO) for cell in cells]


def joint(model: Model, target: str) -> dict[Cell, Fraction]:
    """The probability of each possible outcome of the observed variables."""
    require_numbers(model, target)
    if not model.observed:
        raise InputError("every variable is hidden, so there is no outcome to list")
    if all(factor.is_full(model.states) for factor in model.factors):
        shape_of(model, model.observed)  # every outcome is possible, so their number is known
    product_of = with_packing(Joint.of(model, Budget()))
    weights = product_of.weights(model.observed, {}).rows
    total = sum(weights.values())
    if not total:
        raise InputError("all weights are zero: together the factors rule out every outcome")
    return {cell: Fraction(weight, total) for cell, weight in weights.items()}


def joint_table(model: Model, target: str) -> Model:
    states = {name: model.states[name] for name in model.observed}
    return Model("table", states, (Factor(model.observed, joint(model, target)),))


def repeating_part(value: Fraction) -> int:
    """What is left of the denominator without its twos and fives: 1 if the decimal ends."""
    below = value.denominator
    return below // gcd(below, pow(10, below.bit_length(), below))


def exact_decimal(value: Fraction) -> str:
    """For a fraction whose decimal ends."""
    places = value.denominator.bit_length()
    digits = Decimal(value.numerator * 10**places // value.denominator)
    return f"{_EXACT.normalize(_EXACT.scaleb(digits, -places)):f}"


def decimal_tables(model: Model, target: str) -> list[tuple[Factor, list[list[str]]]]:
    """Each table as rows of decimals, with one warning if any had to be rounded."""
    if sum(prod(shape_of(model, factor.scope)) for factor in model.factors) > MAX_ENTRIES:
        raise InputError(f"in full, the tables pass the limit of {MAX_ENTRIES:,} entries in all")
    tables, rounded = [], 0
    for factor in model.factors:
        entries, width = dense(model, factor), shape_of(model, factor.scope)[-1]
        if not model.directed:
            entries = _scaled_to_end(entries)
        rows = []
        for start in range(0, len(entries), width):
            row = entries[start : start + width]
            written = _round_row(row, model.directed)
            rounded += sum(a != b for a, b in zip(row, written, strict=True))
            rows.append([exact_decimal(value) if value else "0" for value in written])
        tables.append((factor, rows))
    warn_of_rounding(rounded, target)
    return tables


def as_written(model: Model) -> Model:
    """With the weights in the proportions in which `decimal_tables` takes them."""

    def scaled(factor: Factor) -> Factor:
        rows: Any = factor.rows
        weights = _scaled_to_end(list(rows.values()))
        return Factor(factor.scope, dict(zip(rows, weights, strict=True)))

    return model if model.directed else replace(model, factors=tuple(map(scaled, model.factors)))


def _scaled_to_end(weights: list[Fraction]) -> list[Fraction]:
    """Only the proportions of weights matter, so a modest multiple saves rounding them."""
    scale = 1
    for weight in weights:
        scale = lcm(scale, repeating_part(weight))
        if scale > 10**DIGITS:
            return weights
    return [weight * scale for weight in weights]


def _round_row(row: list[Fraction], sums_to_one: bool) -> list[Fraction]:
    """Zeros stay zeros, others stay positive, and the largest entry absorbs the error."""
    rounded = [
        value
        if repeating_part(value) == 1
        else Fraction(_ROUNDED.divide(value.numerator, value.denominator))
        for value in row
    ]
    if sums_to_one and rounded != row:
        rounded[row.index(max(row))] += 1 - sum(rounded)
    return rounded
