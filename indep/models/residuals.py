"""Probabilities as sympy's sums of products of entries, and claims as what must then be zero.

Nothing here is expanded, and nothing is computed by the kernel or read off the graph's paths. So
sympy can confirm a verdict from outside.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import (
    Addition,
    Equation,
    Event,
    Expression,
    Independence,
    Intervention,
    Parameter,
    Probability,
    Product,
    Slot,
    Sum,
    event_of,
    free_names,
    slot_of,
)
from indep.kernel.core.model import Cell, Factor, Model, ancestors
from indep.models.symbols import cells, spell_out, to_sympy
from indep.models.table_symbols import solved_form

_COST_OF_A_FACTOR = 40  # sympy takes about this many of our steps to multiply one in


class _Table(NamedTuple):
    scope: tuple[str, ...]
    values: Mapping[Cell, Any]


class _Value(NamedTuple):
    """An expression, which has no value where one of its divisors is zero."""

    expression: Any
    conditions: frozenset[Any] = frozenset()  # the probabilities of what is given
    divisors: frozenset[Any] = frozenset()  # the others


class SympyJoint:
    def __init__(self, model: Model, budget: Budget | None = None) -> None:
        self.model, self.budget = model, budget or Budget()
        self.divides = False  # whether an entry that was used is a quotient
        self._tables: dict[Factor, _Table] = {}
        self._marginals: dict[tuple[frozenset[str], frozenset[str]], _Table] = {}

    def _entries(self, factor: Factor) -> _Table:
        if factor not in self._tables:
            spelled, symbols = spell_out(self.model, factor)
            self.budget.spend(_COST_OF_A_FACTOR * len(spelled.rows or ()))
            values = {
                cell: to_sympy(solved_form(entry, self.model), symbols or self.model.symbols)
                for cell, entry in (spelled.rows or {}).items()
            }
            if factor.symbols:
                self.divides |= any(v.as_numer_denom()[1].free_symbols for v in values.values())
            self._tables[factor] = _Table(factor.scope, values)
        return self._tables[factor]

    def _cells(self, scope: tuple[str, ...]) -> Iterator[dict[str, str]]:
        return (dict(zip(scope, cell, strict=True)) for cell in cells(self.model, scope))

    def _summed(
        self, tables: Sequence[_Table], kept: tuple[str, ...], over: tuple[str, ...]
    ) -> _Table:
        """The product of the tables, summed over some variables."""
        import sympy

        cells(self.model, kept + over)  # refuses what is too large, or has no fixed states
        size = prod(len(self.model.states[name] or ()) for name in kept + over)
        self.budget.spend(_COST_OF_A_FACTOR * size * (1 + len(tables)))

        def term(at: Mapping[str, str]) -> Any:
            return sympy.Mul(*(t.values.get(tuple(at[n] for n in t.scope), 0) for t in tables))

        values = {}
        for at in self._cells(kept):
            self.budget.spend()
            values[tuple(at.values())] = sympy.Add(*(term(at | rest) for rest in self._cells(over)))
        return _Table(kept, values)

    def _marginal(self, names: Collection[str], cut: frozenset[str]) -> _Table:
        """Of a network, only the tables of ancestors count, since the others sum to 1."""
        model = self.model
        factors: Sequence[Factor] = model.factors
        if model.directed:
            above = ancestors({**model.parents, **dict.fromkeys(cut, ())}, names)
            factors = [model.tables[name] for name in above if name not in cut]
        tables = [self._entries(factor) for factor in factors]
        summed = [n for n in dict.fromkeys(n for t in tables for n in t.scope) if n not in names]

        def around(name: str) -> tuple[str, ...]:
            near = (n for table in tables if name in table.scope for n in table.scope)
            return tuple(other for other in dict.fromkeys(near) if other != name)

        while summed:
            self.budget.spend(len(summed) * len(tables))
            name = min(summed, key=lambda name: len(around(name)))
            summed.remove(name)
            total = self._summed([t for t in tables if name in t.scope], around(name), (name,))
            tables = [total, *(table for table in tables if name not in table.scope)]
        return self._summed(tables, tuple(names), ())

    def weight(self, cell: Mapping[str, str], cut: frozenset[str] = frozenset()) -> Any:
        """The probability of the cell; in an undirected model, before it is normalised."""
        key = frozenset(cell), cut
        if key not in self._marginals:
            self._marginals[key] = self._marginal(list(cell), cut)
        scope, values = self._marginals[key]
        return values[tuple(cell[name] for name in scope)]

    def table(self, names: tuple[str, ...]) -> dict[Cell, Any]:
        weights = self._marginal(names, frozenset()).values
        total = self.weight({})
        return {cell: weight / total for cell, weight in weights.items()}

    def value(self, node: Expression, at: Mapping[Slot, str]) -> _Value | None:
        """None if it has no value whatever the symbols are."""
        import sympy

        self.budget.spend(_COST_OF_A_FACTOR)
        match node:
            case Fraction():
                return _Value(to_sympy(node, {}))
            case Parameter(name):
                entry = solved_form(("symbol", name), self.model)
                return _Value(to_sympy(entry, self.model.symbols))
            case Probability(events, given):
                return self._conditional(events, given, (), at)
            case Intervention(events, do, given):
                return self._conditional(events, given, do, at)
            case Product():
                return self._product(node, at)
            case Sum(names, body):
                terms = [(1, self.value(body, {**at, **c})) for c in self.assignments(names)]
            case Addition(signed):
                terms = [(sign, self.value(term, at)) for sign, term in signed]
            case _:
                raise InputError("residuals are of probabilities, numbers and the model's symbols")
        defined = [(sign, term) for sign, term in terms if term is not None]
        if len(defined) < len(terms):
            return None
        total = sympy.Add(*(sign * term.expression for sign, term in defined))
        return _combined(total, [term for _, term in defined])

    def assignments(self, slots: Sequence[Slot]) -> Iterator[dict[Slot, str]]:
        names = tuple(event_of(slot)[0] for slot in slots)
        return (dict(zip(slots, cell, strict=True)) for cell in cells(self.model, names))

    def _conditional(
        self,
        events: tuple[Event, ...],
        given: tuple[Event, ...],
        do: tuple[Event, ...],
        at: Mapping[Slot, str],
    ) -> _Value | None:
        import sympy

        def weight(part: tuple[Event, ...]) -> Any:
            pairs = [(e[0], e[1] if isinstance(e[1], str) else at[slot_of(e)]) for e in part]
            if len(dict(pairs)) < len(set(pairs)):  # one variable at two states
                return sympy.Integer(0)
            return self.weight(dict(pairs), frozenset(name for name, _ in do))

        condition = weight(do + given)
        if condition == 0:
            return None
        conditions = frozenset([condition] if given else ())
        return _Value(weight(do + given + events) / condition, conditions)

    def _product(self, node: Product, at: Mapping[Slot, str]) -> _Value | None:
        """A factor that is zero makes the product zero, even if another has no value."""
        import sympy

        divisors = [
            v for part in node.divisors if (v := self.value(part, at)) and v.expression != 0
        ]
        if len(divisors) < len(node.divisors):
            return None
        factors = [value for part in node.factors if (value := self.value(part, at))]
        zeros = [factor for factor in factors if factor.expression == 0]
        if len(factors) < len(node.factors) and not zeros:
            return None
        above = _combined(
            sympy.Mul(*(factor.expression for factor in factors)), zeros[:1] or factors
        )
        # In P(A | B) P(B), the second factor is zero wherever the first has no value.
        plain = [factor.expression for factor in factors if not factor.conditions]
        if not self.model.directed:
            plain = [expression * self.weight({}) for expression in plain]
        above = above._replace(conditions=above.conditions.difference(plain))
        below = sympy.Mul(*(divisor.expression for divisor in divisors))
        tops = frozenset(divisor.expression.as_numer_denom()[0] for divisor in divisors)
        return _combined(above.expression / below, [above, *divisors, _Value(1, divisors=tops)])


def _combined(expression: Any, parts: Sequence[_Value]) -> _Value:
    conditions = frozenset[Any]().union(*(part.conditions for part in parts))
    return _Value(expression, conditions, frozenset[Any]().union(*(p.divisors for p in parts)))


def residuals_of(
    model: Model, claim: Independence | Equation, budget: Budget
) -> tuple[tuple[Slot, ...], dict[Cell, Any]]:
    """The variables over which the claim ranges, and a residual for each of their cells."""
    joint, slots = SympyJoint(model, budget), free_names(claim)
    residuals = {}
    for at in joint.assignments(slots):
        if isinstance(claim, Independence):
            residuals[tuple(at.values())] = _of_independence(joint, claim, at)
        else:
            residuals[tuple(at.values())] = _of_equation(joint, claim, at)
    return slots, residuals


def _of_independence(joint: SympyJoint, claim: Independence, at: Mapping[Slot, str]) -> Any:
    """P(x, y, z) P(z) - P(x, z) P(y, z)."""
    x, y, z = ({name: at[name] for name in part} for part in (claim.x, claim.y, claim.z))
    z |= dict(claim.context)
    weight = joint.weight
    residual = weight(x | y | z) * weight(z) - weight(x | z) * weight(y | z)
    return residual.as_numer_denom()[0] if joint.divides else residual


def _of_equation(joint: SympyJoint, claim: Equation, at: Mapping[Slot, str]) -> Any:
    """The numerator of the difference. An equation also holds where a side has no value."""
    import sympy

    difference = joint.value(Addition(((1, claim.left), (-1, claim.right))), at)
    if difference is None:
        return sympy.Integer(0)
    top, bottom = difference.expression.as_numer_denom()
    guards = (guard.as_numer_denom()[0] for guard in difference.conditions | difference.divisors)
    # A conditional's numerator is zero along with its denominator, and then so is `top`.
    cleared = set() if difference.divisors else set(sympy.Mul.make_args(bottom))
    vanishing = {
        factor.as_base_exp()[0]
        for guard in guards
        for factor in sympy.Mul.make_args(guard)
        if not factor.is_number and not factor.is_positive and factor not in cleared
    }
    return sympy.Mul(top if bottom.free_symbols else difference.expression, *vanishing)
