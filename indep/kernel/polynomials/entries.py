"""The formulas in a model's tables: that they are within the limits, and whether one is zero."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from math import prod
from random import Random
from typing import Any

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError, OversizeError, well_formed
from indep.kernel.core.model import Entry, Factor, Model, ReadOnly, is_bare, symbols_in, value_of
from indep.kernel.polynomials.rational import Ring

MAX_POWER = 10_000
WORK_ON_ENTRIES = 20_000_000
_UNSOLVED: Mapping[str, Entry] = ReadOnly()


def check_formulas(factor: Factor, model: Model, budget: Budget) -> None:
    """Each formula of a table is well formed, and a conditional table's rows sum to 1."""
    for entry in {entry for entry in (factor.rows or {}).values() if isinstance(entry, tuple)}:
        named = set(symbols_in(entry))
        well_formed(named, "a formula has no symbol; write it as a number")
        well_formed(named <= model.symbols.keys(), "a table entry has an undeclared symbol")
        check_formula(entry, budget, model.solved)
    for row in factor.by_parents().values() if model.directed else ():
        summing = is_bare(row) or is_zero(("+", Fraction(-1), *row), budget)
        well_formed(summing, "a row does not sum to 1")


def check_formula(entry: Entry, budget: Budget, solved: Mapping[str, Entry] = _UNSOLVED) -> None:
    """No power in it is past the limit, and no divisor is zero at all values of the symbols."""
    if isinstance(entry, Fraction) or entry[0] == "symbol":
        return
    operator, *parts = entry
    if operator != "^":
        for part in parts:
            check_formula(part, budget, solved)
        return
    base, power = parts
    check_formula(base, budget, solved)
    if abs(power) > MAX_POWER:
        raise OversizeError(f"a power is past the limit of {MAX_POWER:,}")
    if power < 0:
        well_formed(not is_zero(base, budget, solved), "the entry divides by zero")


def _summands(entry: Entry, times: Fraction) -> Iterator[tuple[Entry, Fraction]]:
    """A multiple of the entry, as formulas with their coefficients. Nothing is multiplied out."""
    if isinstance(entry, Fraction):
        yield Fraction(1), times * entry
        return
    operator, *parts = entry
    numbers = [part for part in parts if isinstance(part, Fraction)]
    if operator == "+":
        for part in parts:
            yield from _summands(part, times)
    elif operator == "*" and any(numbers):
        rest = [part for part in parts if not isinstance(part, Fraction)] or [Fraction(1)]
        yield from _summands(("*", *rest) if len(rest) > 1 else rest[0], times * prod(numbers))
    else:
        yield entry, times


def is_zero(entry: Entry, budget: Budget, solved: Mapping[str, Entry] = _UNSOLVED) -> bool:
    """Whatever its symbols are. Like terms cancel unexpanded, and one nonzero value settles it."""
    totals: Any = Counter()
    for summand, times in _summands(entry, Fraction(1)):
        totals[summand] += times
    rest = ("+", Fraction(0), *(("*", times, term) for term, times in totals.items() if times))
    forms = {name: solved.get(name, ("symbol", name)) for name in symbols_in(rest)}
    unsolved = sorted({name for form in forms.values() for name in symbols_in(form)})

    def value_at(point: Mapping[str, Any]) -> Any:
        values = {name: value_of(form, point, budget) for name, form in forms.items()}
        return value_of(rest, values, budget)

    random = Random(0)
    try:
        with suppress(ZeroDivisionError):
            sample = value_at({name: Fraction(random.randrange(2, 1000)) for name in unsolved})
            if sample or not unsolved:
                return not sample
        return not value_at(Ring(unsolved, budget).generators)
    except LimitError as limit:
        raise OversizeError(f"computing an entry stopped at {limit}") from None
