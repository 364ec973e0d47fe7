"""Expectations, variances and covariances, written out as sums over declared states."""

from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    Expression,
    Product,
    event_of,
    free_names,
    is_constant,
    nodes_in,
)
from indep.kernel.tables.evaluate import evaluate
from indep.kernel.tables.joint import Joint
from indep.text.elaborate.averaging import numbers_in, roles_in_mean
from indep.text.elaborate.building import kept_apart, plus, times
from indep.text.elaborate.context import Context, ExpressionReader, Scope
from indep.text.elaborate.continuous import over
from indep.text.elaborate.events import Cube, cases, number_of
from indep.text.elaborate.probabilities import (
    probability,
)
from indep.text.elaborate.reals import check_is_variable, check_none_looks_fixed
from indep.text.names import lowered, quote
from indep.text.syntax import tree


def read_moment(
    context: Context, node: tree.Moment, scope: Scope, read: ExpressionReader
) -> Expression:
    if context.declarations.gaussian:
        raise node.at.error(
            "of Gaussians only independences are asked; write X _||_ Y | Z, or Cov(X, Y | Z) = 0"
        )
    if node.kind == "E":
        return _mean(context, node, node.parts[0], scope, read)
    first, second = node.parts[0], node.parts[-1]
    both = _mean(context, node, tree.Factors(node.at, ((1, first), (1, second))), scope, read)
    apart = times(_mean(context, node, part, scope, read) for part in (first, second))
    return Addition(((1, both), (-1, apart)))


def _mean(
    context: Context, node: tree.Moment, body: tree.Expression, scope: Scope, read: ExpressionReader
) -> Expression:
    """The body's value at each outcome of its variables, times that outcome's chance, summed."""
    written = list(dict.fromkeys(numbers_in(context, body, scope)))
    names = [name for name in written if context.declared.get(name)]
    reals = {name: name for name in written if name not in names}
    for name in reals:
        check_is_variable(context, name, node.at)
    states = [context.declared[name] or () for name in names]
    context.expansion.grow(node.at, prod(map(len, states)))
    entries = node.given.entries if node.given else ()
    seen = tuple(entry.actions if isinstance(entry, tree.Do) else entry for entry in entries)
    conditions = cases(context, tree.Group(node.at, seen), scope)
    averaged, held = roles_in_mean(context, body, scope)
    if both := averaged & held:
        name = min(both)
        raise node.at.error(
            f"{quote(name)} is averaged over here, so {lowered(name)} beside it is ambiguous; "
            f"write {lowered(name)}' for a state that stays fixed"
        )
    given = {name for cube in conditions for name, state in cube if state is None}
    _check_something_varies(node, body, averaged, held - given)
    check_none_looks_fixed(context, [name for name in written if name not in given], node.at)
    held |= given
    # Whatever binds them outside, these variables start afresh.
    outer = {old: new for old, new in scope.put.items() if old[1] or old[0] not in averaged}
    ranged = scope.ranged - averaged - set(map(lowered, averaged))
    terms = []
    for cell in product(*states):
        cube = tuple(zip(names, cell, strict=True))
        numbers = {name: number_of(name, state, node.at) for name, state in cube}
        put = dict(outer)
        put.update(((e[0], None), e) for e in cube if e[0] not in context.resolver.occurs)
        inner = replace(
            scope,
            numbers=numbers,
            put=put,
            ranged=ranged,
            averaging=True,
            reals={**scope.reals, **reals},
        )
        value = _multiplied(read(context, body, inner))
        is_excluded = all(_excludes(condition, cube) for condition in conditions)
        if value == 0 or (is_excluded and _divides_by_zero(value)):
            continue
        value = _weightless_where_undefined(context, value)
        random = [slot for slot in free_names(value) if isinstance(slot, str) and slot not in held]
        chance = probability(context, node.at, [(*cube, *map(event_of, random))], node.given, scope)
        term = chance if value == 1 else times([value, chance])
        terms.append(over(context, random, term))
    return plus(terms)


def _check_something_varies(
    node: tree.Moment, body: tree.Expression, averaged: set[str], held: set[str]
) -> None:
    """Nobody takes the mean of a constant, so the y of E[H(X | Y=y)] is not meant to stay fixed."""
    parts = list(tree.walk(body, tree.Information, tree.Chance, tree.Moment))
    has_entropy = any(isinstance(part, tree.Information) for part in parts)
    has_chance = any(isinstance(part, tree.Chance) for part in parts)
    if held and node.kind == "E" and (has_entropy or (has_chance and not averaged)):
        state = lowered(min(held))
        raise node.at.error(
            f"{state} may stay fixed in this mean, or be averaged over; name the weight, as in "
            f"E_{{p({state})}}[...]"
        )


def _excludes(condition: Cube, outcome: Cube) -> bool:
    states = dict(outcome)
    return any(isinstance(s, str) and states.get(name, s) != s for name, s in condition)


def _divides_by_zero(value: Expression) -> bool:
    """As 1/X does at the state 0."""
    divisors = value.divisors if isinstance(value, Product) else ()
    numbers = [divisor for divisor in divisors if _is_arithmetic(divisor)]
    return any(not evaluate(Joint({}, (), False, Budget()), number, {}, {}) for number in numbers)


def _is_arithmetic(value: Expression) -> bool:
    return all(isinstance(node, Fraction | Addition | Product) for node in nodes_in(value))


def _weightless_where_undefined(context: Context, value: Expression) -> Expression:
    """A mean ignores impossible outcomes. A zero factor rescues a sum, but not a divisor."""
    if not isinstance(value, Product):
        return value
    varying = not all(is_constant(d) or _is_arithmetic(d) for d in value.divisors)
    if _divides_by_zero(value) or (varying and not context.declarations.positive):
        return kept_apart(value)
    return value


def _multiplied(value: Expression) -> Expression:
    """1 * 0 is 0, so that E[X Y] has no idle terms."""
    if isinstance(value, Product) and not value.divisors:
        numbers = [factor for factor in value.factors if isinstance(factor, Fraction)]
        if len(numbers) == len(value.factors):
            return prod(numbers, start=Fraction(1))
    return value
