"""A model of numbers with symbols in a few entries, at nearly the cost of numbers alone.

A sum of products is linear in each table. So the sums are taken in integers, with one more
variable that says which formula of that table a term has, and the formulas are put in last.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any

from indep.inference.packed import eliminate_packed, with_packing
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Node, events_in, parameters_in
from indep.kernel.core.model import Cell, Factor, Model
from indep.kernel.polynomials.rational import RationalFunction, SymbolicJoint, joint_for
from indep.kernel.tables.elimination import Weights
from indep.kernel.tables.joint import Joint

_MOST_PRODUCTS_OF_FORMULAS = 256


def fastest_joint(model: Model, node: Node, budget: Budget) -> Joint:
    joint = with_packing(joint_for(model, node, budget))
    if not isinstance(joint, SymbolicJoint) or not any(factor.numeric for factor in joint.used):
        return joint
    formulas = [_formulas(factor, model) for factor in joint.used if not factor.numeric]
    if prod(1 + count for count in formulas) > _MOST_PRODUCTS_OF_FORMULAS:
        return joint
    names = [name for name, _ in events_in(node)]
    few = FewSymbols(model, names, budget, symbols=parameters_in(node))
    few.eliminate = _eliminate
    return few


def _formulas(factor: Factor, model: Model) -> int:
    if factor.rows is None:
        return prod(len(model.states[name] or ()) for name in factor.scope)
    return sum(isinstance(entry, tuple) for entry in factor.rows.values())


class FewSymbols(SymbolicJoint):
    """An entry that is a number is an integer, over the denominator of its table."""

    def entries(self, factor: Factor) -> tuple[Mapping[Cell, Any], int]:
        if factor.numeric:
            return factor.integers
        if factor.rows is None:
            return super().entries(factor)
        numbers = {cell: v for cell, v in factor.rows.items() if isinstance(v, Fraction)}
        scale = lcm(*(number.denominator for number in numbers.values()))
        if factor not in self._entries:
            formulas = {cell: entry for cell, entry in factor.rows.items() if cell not in numbers}
            values = self._fixed_rows(formulas)
            self._entries[factor] = {
                **{cell: n.numerator * (scale // n.denominator) for cell, n in numbers.items()},
                **{cell: self.ring.lift(value) * scale for cell, value in values.items() if value},
            }
        return self._entries[factor], scale


def _eliminate(tables: Sequence[Weights], names: Sequence[str], budget: Budget) -> Weights:
    numeric, selectors, formulas = [], list[str](), list[list[Any]]()
    for table in tables:
        if RationalFunction not in set(map(type, table.rows.values())):
            numeric.append(table)
            continue
        choices: list[Any] = [1]
        rows: dict[Cell, Any] = {}
        for cell, value in table.rows.items():
            if isinstance(value, RationalFunction):
                rows[*cell, str(len(choices))] = 1
                choices.append(value)
            else:
                rows[*cell, "0"] = value
        taken = {*names, *selectors, *(name for other in tables for name in other.scope)}
        selector = max(taken, key=len, default="") + "'"  # longer than any name in use
        numeric.append(Weights((*table.scope, selector), rows))
        selectors.append(selector)
        formulas.append(choices)
    sums: dict[Cell, Any] = {}
    for cell, weight in eliminate_packed(numeric, [*names, *selectors], budget).rows.items():
        kept, chosen = cell[: len(names)], cell[len(names) :]
        term = prod((f[int(c)] for f, c in zip(formulas, chosen, strict=True)), start=weight)
        sums[kept] = sums[kept] + term if kept in sums else term
    return Weights(tuple(names), {cell: value for cell, value in sums.items() if value})
