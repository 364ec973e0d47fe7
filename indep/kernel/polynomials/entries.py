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
    for entry in {entry for entry in (factor.rows or {}).values() if isinstance(entry, tuple)}:
        named = set(symbols_in(entry))
        well_formed(named, "a formula has no symbol; write it as a number")
        well_formed(named <= model.symbols.keys(), "a table entry has an undeclared symbol")
        check_formula(entry, budget, model.solved)
    for row in factor.by_parents().values() if model.directed else ():
        summing = is_bare(row) or is_zero(("+", Fraction(-1), *row), budget)
        well_formed(summing, "a row does not sum to 1")


def check_formula(entry: Entry, budget: Budget, solved: Mapping[str, Entry] = _UNSOLVED) -> None:
    if isinstance(entry, Fraction) or entry[0] == "symbol":
        return
    for part in entry[1:2] if entry[0] == "^" else entry[1:]:
        check_formula(part, budget, solved)
    if entry[0] == "^" and abs(entry[2]) > MAX_POWER:
        raise OversizeError(f"a power is past the limit of {MAX_POWER:,}")
    if entry[0] == "^" and entry[2] < 0:
        well_formed(not is_zero(entry[1], budget, solved), "the entry divides by zero")


def _summands(entry: Entry, times: Fraction) -> Iterator[tuple[Entry, Fraction]]:
    if isinstance(entry, Fraction):
        yield Fraction(1), times * entry
    elif entry[0] == "+":
        yield from (summand for part in entry[1:] for summand in _summands(part, times))
    elif entry[0] == "*" and any(numbers := [p for p in entry[1:] if isinstance(p, Fraction)]):
        rest = [part for part in entry[1:] if not isinstance(part, Fraction)] or [Fraction(1)]
        yield from _summands(("*", *rest) if rest[1:] else rest[0], times * prod(numbers))
    else:
        yield entry, times


def is_zero(entry: Entry, budget: Budget, solved: Mapping[str, Entry] = _UNSOLVED) -> bool:
    """Whatever its symbols are. Like terms cancel unexpanded, and one nonzero value settles it."""
    totals: Any = Counter()
    for summand, times in _summands(entry, Fraction(1)):
        totals[summand] += times
    rest = ("+", Fraction(0), *(("*", times, own) for own, times in totals.items() if times))
    own = {name: solved.get(name, ("symbol", name)) for name in symbols_in(rest)}
    names, random = sorted({name for form in own.values() for name in symbols_in(form)}), Random(0)

    def at(point: Mapping[str, Any]) -> Any:
        return value_of(rest, {n: value_of(form, point, budget) for n, form in own.items()}, budget)

    try:
        with suppress(ZeroDivisionError):
            point = {name: Fraction(random.randrange(2, 1000)) for name in names}
            if (value := at(point)) or not names:
                return not value
        return not at(Ring(names, budget).generators)
    except LimitError as limit:
        raise OversizeError(f"computing an entry stopped at {limit}") from None
