"""Expectations, variances and covariances, written out as sums over declared states."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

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
from indep.text.conventions import is_lower_case
from indep.text.elaborate.building import kept_apart, plus, times
from indep.text.elaborate.choices import Option
from indep.text.elaborate.context import Context, ExpressionReader, Scope
from indep.text.elaborate.continuous import over
from indep.text.elaborate.events import Cube, cases, number_of
from indep.text.elaborate.probabilities import (
    looks_like_state,
    probability,
    refuse_if_perhaps_state,
)
from indep.text.elaborate.reals import check_is_variable, check_none_looks_fixed, factors_in_name
from indep.text.elaborate.sets import free_event, members, plain_events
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
    written = list(dict.fromkeys(_numbers_in(context, body, scope)))
    names = [name for name in written if context.declared.get(name)]
    reals = {name: name for name in written if name not in names}
    for name in reals:
        check_is_variable(context, name, node.at)
    states = [context.declared[name] or () for name in names]
    context.expansion.grow(node.at, prod(map(len, states)))
    entries = node.given.entries if node.given else ()
    seen = tuple(entry.actions if isinstance(entry, tree.Do) else entry for entry in entries)
    conditions = cases(context, tree.Group(node.at, seen), scope)
    averaged, held = _roles(context, body, scope)
    fixed = set(_at_one_state(context, body, scope, averaged.difference(written)))
    averaged -= fixed
    held |= fixed
    averaged.update(written)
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


def _at_one_state(
    context: Context, body: tree.Expression, scope: Scope, names: set[str]
) -> Iterator[str]:
    """Those of the names that are not averaged: the y of E[p(y | X)], or the A of E[P(A | X)]."""
    has_capital = not all(map(is_lower_case, names))
    is_conditional = isinstance(body, tree.Chance) and body.given is not None
    parts = tree.walk(body, tree.Moment, tree.Ranged, tree.Over, tree.Integral, tree.Weighted)
    for chance in (part for part in parts if isinstance(part, tree.Chance)):
        for entry in (*chance.events.entries, *(chance.given.entries if chance.given else ())):
            for member in members(context, entry, scope) if isinstance(entry, tree.Name) else ():
                if member.name not in names:
                    continue
                is_small = has_capital and is_lower_case(member.name)
                is_doubtful = is_small or (is_conditional and entry in chance.events.entries)
                if (is_small and looks_like_state(context, member)) or (
                    is_doubtful and _is_picked_as_fixed(context, member.name)
                ):
                    yield member.name


def _is_picked_as_fixed(context: Context, name: str) -> bool:
    shown = quote(name)
    averaged = Option(f"the mean is over {shown} too", "write the mean as a sum")
    fixed = Option(f"{shown} stays fixed in the mean", "name the weight, as in E_{p(x)}[...]")
    return bool(context.choices.pick(averaged, fixed))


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


class _Roles(NamedTuple):
    averaged: set[str]  # the variables that the body writes as such
    held: set[str]  # those of which it writes a value


def _roles(context: Context, body: object, scope: Scope) -> _Roles:
    roles = _Roles(set(), set())
    closed = tree.Moment, tree.Ranged, tree.Call, tree.Stated, tree.Marked, tree.Name, tree.Row
    for node in tree.walk(body, *closed):
        inner: list[_Roles] = []
        match node:
            case tree.Ranged():
                for indices in context.expansion.instances([node.span], scope.indices):
                    inner.append(_roles(context, node.body, replace(scope, indices=indices)))
            case tree.Moment():
                _check_conditions(context, node, scope)
                inner.append(_roles(context, node.given, scope))
            case tree.Call():
                inner.append(_roles(context, node.arguments, scope))
            case tree.Stated():
                events = plain_events(context, node, Scope(scope.indices))
                roles.held.update(name for name, state in events if state is None)
            case tree.Name() | tree.Row():
                for member in members(context, node, scope):
                    variable, state = free_event(context, member, Scope())
                    if state is None:
                        (roles.averaged if variable == member.name else roles.held).add(variable)
        for averaged, held in inner:
            roles.averaged.update(averaged)
            roles.held.update(held)
    return roles


def _check_conditions(context: Context, inner: tree.Moment, scope: Scope) -> None:
    """In E[E[X | y]], is y averaged over, or one state?"""
    numbers = [name for part in inner.parts for name in _numbers_in(context, part, scope)]
    if inner.given is None or all(map(is_lower_case, numbers)):
        return
    for entry in inner.given.entries:
        for member in members(context, entry, scope) if isinstance(entry, tree.Name) else ():
            if free_event(context, member, Scope())[0] == member.name:
                refuse_if_perhaps_state(context, member)


def _numbers_in(context: Context, node: tree.Expression, scope: Scope) -> Iterator[str]:
    """The variables that stand as numbers in the body of an expectation."""
    match node:
        case tree.Call(arguments=None):
            name = context.naming.single(node.name, scope.indices)
            if name in context.declarations.definitions or name in scope.indices:
                return
            parts = factors_in_name(context, name)
            yield from (part for part in parts if part not in context.declarations.definitions)
        case tree.Ranged():
            for indices in context.expansion.instances([node.span], scope.indices):
                yield from _numbers_in(context, node.body, replace(scope, indices=indices))
        case tree.Terms(terms=parts) | tree.Factors(factors=parts):
            for _, part in parts:
                yield from _numbers_in(context, part, scope)
        case tree.Power(base=inner) | tree.Bracketed(inner=inner) | tree.Logarithm(argument=inner):
            yield from _numbers_in(context, inner, scope)
