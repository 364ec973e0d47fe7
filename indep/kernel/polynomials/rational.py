"""A model's probabilities as rational functions of the symbols in its tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from importlib import import_module
from itertools import product
from math import comb, prod
from typing import Any

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.errors import LimitError, require
from indep.kernel.core.language import Node, events_in, parameters_in
from indep.kernel.core.model import Cell, Entry, Factor, Model, symbols_in, value_of
from indep.kernel.core.numbers import bit_length
from indep.kernel.polynomials.fallback import Polynomials
from indep.kernel.tables.joint import Joint, NoOutcomeError

MAX_SYMBOLS = 5_000
MAX_DEGREE = 100_000
_MOST_GROWTH = 100  # past this a fraction is left uncancelled, which changes no value


def _growth(top: Any, bottom: Any) -> int:
    """How many times longer lowest terms may be: (p^1000 - 1) / (p - 1) has 1,000 terms."""
    pairs = zip(top.degrees(), bottom.degrees(), strict=True)
    return prod(int(max(pair)) for pair in pairs if min(pair) > 0 and max(pair) > 2)


class RationalFunction:
    """A quotient of two polynomials in the symbols, which pays for its arithmetic.

    `bottom` is never zero, so the function is zero, and false, exactly if `top` is. It is in
    lowest terms only where that was cheap: to compare two, subtract them.
    """

    __slots__ = ("bottom", "ring", "top")

    def __init__(self, ring: Ring, top: Any, bottom: Any) -> None:
        if not bottom.is_one() and (growth := _growth(top, bottom)) <= _MOST_GROWTH:
            ring.pay(len(top) * len(bottom) + (len(top) + len(bottom)) * growth)
            ring.pay_for_digits(top, bottom)
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.ring, self.top, self.bottom = ring, top, bottom

    def __add__(self, other: Any) -> RationalFunction:
        ring, other = self.ring, self.ring.lift(other)
        if self.bottom == other.bottom:
            ring.pay(len(self.top) + len(other.top))
            return RationalFunction(ring, self.top + other.top, self.bottom)
        top = ring.times(self.top, other.bottom) + ring.times(other.top, self.bottom)
        return RationalFunction(ring, top, ring.times(self.bottom, other.bottom))

    def __mul__(self, other: Any) -> RationalFunction:
        ring, other = self.ring, self.ring.lift(other)
        top, bottom = ring.times(self.top, other.top), ring.times(self.bottom, other.bottom)
        return RationalFunction(ring, top, bottom)

    def __pow__(self, power: int) -> RationalFunction:
        if power < 0 and not self:
            raise ZeroDivisionError
        base = self if power >= 0 else RationalFunction(self.ring, self.bottom, self.top)
        if abs(power) < 2:
            return base if power else self.ring.lift(1)
        ring = self.ring
        return RationalFunction(
            ring, ring.power(base.top, abs(power)), ring.power(base.bottom, abs(power))
        )

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> RationalFunction:
        return self * self.ring.lift(other) ** -1

    def __rtruediv__(self, other: Any) -> RationalFunction:
        return self**-1 * self.ring.lift(other)

    def __sub__(self, other: Any) -> RationalFunction:
        return self + self.ring.lift(other) * -1

    def __rsub__(self, other: Any) -> RationalFunction:
        return self.ring.lift(other) - self

    def __bool__(self) -> bool:
        return not self.top.is_zero()


class Ring:
    """The rational functions over the rationals, with a generator for each label.

    The polynomials are FLINT's if it is installed, and otherwise those of `Polynomials`.
    """

    def __init__(self, labels: Sequence[Any], budget: Budget) -> None:
        if len(labels) > MAX_SYMBOLS:
            raise LimitError(f"the limit of {MAX_SYMBOLS:,} symbols in a polynomial")
        self.labels, self.budget = labels, budget
        count = max(1, len(labels))
        try:
            flint = import_module("flint")
            self.context, self.number = flint.fmpq_mpoly_ctx.get(("s", count), "lex"), flint.fmpq
        except ImportError:
            self.context, self.number = Polynomials(count, budget), Fraction
        self.one = self.context.constant(1)
        generators = (RationalFunction(self, symbol, self.one) for symbol in self.context.gens())
        self.generators = dict(zip(labels, generators, strict=False))

    def cancel_in_full(self) -> None:
        """So that a fraction has the same two polynomials, with FLINT or without."""
        if isinstance(self.context, Polynomials):
            self.context.patient = True

    def lift(self, value: RationalFunction | Fraction | int) -> RationalFunction:
        """A number as a constant function."""
        if isinstance(value, RationalFunction):
            return value
        number = self.number(value.numerator, value.denominator)
        return RationalFunction(self, self.context.constant(number), self.one)

    def pay(self, terms: int) -> None:
        """A term holds a byte for each generator, so this bounds memory as well as time."""
        self.budget.spend(4)
        self.budget.spend_in_bulk(terms * (2 + len(self.labels) // 8) // 4)

    def times(self, first: Any, second: Any) -> Any:
        """The product of two polynomials."""
        if second is self.one:
            return first
        self.pay(len(first) * len(second))
        self.pay_for_digits(first, second)
        return first * second

    def pay_for_digits(self, first: Any, second: Any) -> None:
        """Long coefficients cost more. The middle one of a power is among its longest."""
        pairs = len(first) * len(second)
        if pairs > 100:
            middles = (factor.coefficient(len(factor) // 2) for factor in (first, second))
            self.budget.spend(pairs * prod(bit_length(middle) + 64 for middle in middles) // 2**23)

    def power(self, base: Any, power: int) -> Any:
        """A power of a polynomial, paid for by bounds on its coefficients and its terms."""
        if base.is_one() or base.is_zero():
            return base
        if power * base.total_degree() > MAX_DEGREE:
            raise LimitError(f"the limit of {MAX_DEGREE:,} on the degree of a polynomial")
        bits = power * (max(map(bit_length, base.coeffs())) + len(base).bit_length() - 1)
        self.budget.spend_on_number(bits)
        monomials = prod(power * int(degree) + 1 for degree in base.degrees())
        choices_of_terms = comb(power + len(base) - 1, power)
        self.pay(min(monomials, choices_of_terms) * len(base) * (1 + bits // 32))
        return base**power


class SymbolicJoint(Joint):
    """The part of a model that some variables depend on, with a generator for each symbol.

    Each cell of a free table is a symbol too, but for the last of a conditional row, which is 1
    minus the others. A symbol that the model has solved for is replaced by its solution.

    With `shifted`, a symbol that is above 1 is held as 1 plus a positive generator. The ring
    also has generators for the `symbols`, and for each `further` label.
    """

    def __init__(
        self,
        model: Model,
        names: Sequence[str],
        budget: Budget,
        shifted: bool = False,
        symbols: Iterable[str] = (),
        further: Sequence[Any] = (),
    ) -> None:
        super().__init__(model.states, model.factors, model.directed, budget)
        self.used = self.needed(names)
        involved = {*names, *(name for factor in self.used for name in factor.scope)}
        require(all(model.states[name] for name in involved), "a variable has any number of states")
        free = [factor for factor in self.used if factor.rows is None]
        check_size(sum(prod(len(self.states[name]) for name in table.scope) for table in free))
        held = dict.fromkeys([*(s for factor in self.used for s in factor.symbols), *symbols])
        solved = {name: model.solved[name] for name in held if name in model.solved}
        held |= dict.fromkeys(s for entry in solved.values() for s in symbols_in(entry))
        unsolved = [name for name in held if name not in solved]
        cells = [(factor, cell) for factor in free for cell in self._cells(factor)]
        self.ring = Ring([*unsolved, *cells, *further], budget)
        self._values = dict(self.ring.generators)
        for name in unsolved:
            if shifted and "above_one" in model.symbols[name]:
                self._values[name] += 1
        for name, entry in solved.items():
            self._values[name] = self.ring.lift(value_of(entry, self._values, budget))
        self.parameters = {name: self._values[name] for name in held}
        self._entries: dict[Factor, dict[Cell, Any]] = {}

    def _cells(self, factor: Factor) -> Iterator[Cell]:
        """The cells that get a symbol: in a conditional table, all but the last of each row."""
        *heads, last = (self.states[name] for name in factor.scope)
        return product(*heads, last[:-1] if self.directed else last)

    def entries(self, factor: Factor) -> tuple[Mapping[Cell, Any], int]:
        if factor not in self._entries:
            rows = self._free_rows(factor) if factor.rows is None else self._fixed_rows(factor.rows)
            self._entries[factor] = {
                cell: self.ring.lift(value) for cell, value in rows.items() if value
            }
        return self._entries[factor], 1

    def _fixed_rows(self, rows: Mapping[Cell, Entry]) -> dict[Cell, Any]:
        return {cell: value_of(entry, self._values, self.budget) for cell, entry in rows.items()}

    def _free_rows(self, factor: Factor) -> dict[Cell, Any]:
        rows = {cell: self._values[factor, cell] for cell in self._cells(factor)}
        if self.directed:
            *parent_states, (*others, last) = (self.states[name] for name in factor.scope)
            for row in product(*parent_states):
                rows[*row, last] = self.ring.lift(1) - sum(rows[*row, state] for state in others)
        return rows

    def divide(self, weight: Any, total: Any) -> Any:
        if not total:
            raise NoOutcomeError
        return self.ring.lift(weight) / total

    def may_vanish(self, value: Any) -> bool:
        """Whether it is the zero function or, if `everywhere`, its top is not a constant."""
        function = self.ring.lift(value)
        return not function or (self.everywhere and not function.top.is_constant())


def joint_for(model: Model, node: Node, budget: Budget, shifted: bool = False) -> Joint:
    """Plain integers if the claim depends on numbers only, else polynomials."""
    names = [name for name, _ in events_in(node)]
    joint = Joint.of(model, budget)
    symbols = parameters_in(node)
    has_states = all(model.states[name] for name in names)
    is_numeric = model.numeric or all(factor.numeric for factor in joint.needed(names))
    if has_states and is_numeric and not symbols:
        return joint
    return SymbolicJoint(model, names, budget, shifted, symbols)
