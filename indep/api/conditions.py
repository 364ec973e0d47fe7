"""Where a claim holds: the polynomials in the table symbols that must all vanish."""

from collections.abc import Iterator
from typing import Any, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import is_defined
from indep.kernel.core.language import (
    Equation,
    Expression,
    Independence,
    Probability,
    Product,
    Sum,
    operands,
)
from indep.kernel.core.model import Model
from indep.kernel.polynomials.rational import RationalFunction, joint_for
from indep.kernel.tables.evaluate import Assignment, assignments, compare_all, evaluate
from indep.kernel.tables.joint import Joint
from indep.models.values import polynomial_to_sympy
from indep.search.factor.structured import without_idle_parents


def vanishing_polynomials(
    model: Model, claim: Independence | Equation, budget: Budget
) -> list[Any]:
    """The distinct differences, without constant factors or factors that are always positive."""
    import sympy

    polynomials: dict[Any, None] = {}
    needed = (
        without_idle_parents(model, claim, budget) if isinstance(claim, Independence) else model
    )
    joint = joint_for(needed, claim, budget)
    for cell, left, right, _ in compare_all(joint, claim):
        if not (difference := left - right):
            continue
        if not isinstance(difference, RationalFunction):
            return [sympy.Integer(1)]
        vanishing = [difference]
        if isinstance(claim, Equation):  # it holds too where a side ceases to be defined
            vanishing += [
                g for side in (claim.left, claim.right) for g in _guards(joint, side, cell)
            ]
        polynomials[_vanishing_part(vanishing, model)] = None
    return list(polynomials)


def _vanishing_part(values: list[Any], model: Model) -> Any:
    """The product of the distinct factors of their numerators that can be zero."""
    import sympy

    factors: dict[Any, Any] = {}
    for value in values:
        if isinstance(value, RationalFunction) and value:
            monic = value.top / value.top.leading_coefficient()
            for factor in sympy.Mul.make_args(polynomial_to_sympy(monic, value, model)):
                factors.setdefault(factor.as_base_exp()[0], factor)
    return sympy.Mul(*(f for f in factors.values() if not f.is_number and not f.is_positive))


def _guards(joint: Joint, node: Expression, at: Assignment) -> Iterator[Any]:
    """Values of which one is zero wherever the expression is undefined."""
    if is_defined(node, [], False, joint.budget):
        return
    if isinstance(node, Probability):
        yield evaluate(joint, Probability(node.given), at, {})
    if isinstance(node, Product):
        yield from (evaluate(joint, divisor, at, {}) for divisor in node.divisors)
    for cell in assignments(joint, node.names if isinstance(node, Sum) else ()):
        for operand in operands(node):
            yield from _guards(joint, cast(Expression, operand), {**at, **cell})
