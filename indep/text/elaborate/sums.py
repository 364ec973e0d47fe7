"""Sums over states, and sums and products over a range."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import count, product
from math import prod

from indep.kernel.core.language import Event, Expression, Primed, Slot, slot_of
from indep.text.elaborate.building import plus, times
from indep.text.elaborate.choices import Choices, Option
from indep.text.elaborate.context import Context, ExpressionReader, Scope
from indep.text.elaborate.continuous import check_kind, over
from indep.text.elaborate.events import number_of
from indep.text.elaborate.families import uses_letter, with_ends
from indep.text.elaborate.logarithms import as_summand
from indep.text.elaborate.numbers import arithmetic_value
from indep.text.elaborate.sets import Member, free_event, members, variable_of
from indep.text.names import listing, lowered
from indep.text.syntax import tree


def read_over(
    context: Context, node: tree.Over | tree.Integral, scope: Scope, read: ExpressionReader
) -> Expression:
    families, model = context.expansion.families, context.declarations.model
    if (
        isinstance(node, tree.Over)
        and families is not None
        and (ranged := with_ends(node, families, model))
    ):
        return read(context, ranged, scope)
    listed = list(members(context, node.binders, scope))
    events = {_key(member): _bound_event(context, member) for member in listed}
    inner = _inside(context, scope, listed, events)
    counted = _counted(context, events, node.body) if isinstance(node, tree.Over) else {}
    outer_spelled = set(context.spelled)
    summand = _for_each_state(context, node, counted, inner, read)
    context.spelled |= outer_spelled
    slots = [
        _slot(context, member, events[_key(member)], inner, summand)
        for member in listed
        if member.name not in counted
    ]
    check_kind(context, node, slots)
    return over(context, slots, summand)


def _key(member: Member) -> str:
    return member.name + "'" * member.primes


def is_loose(context: Context, member: Member) -> bool:
    """A name that is no variable and no value may yet stand for a state, as k does in P(X=k)."""
    name = member.name
    if member.is_variable or lowered(name) != name or name in context.resolver.indexed:
        return False
    is_known = name in context.usage.mentions or name in context.declared
    is_known = is_known or any(
        name == variable for variable, _ in context.resolver.indexed.values()
    )
    return not is_known and variable_of(context, member) is None


def _bound_event(context: Context, member: Member) -> Event:
    if member.name in context.resolver.indexed and not member.is_variable:
        return context.resolver.indexed[member.name]
    event = free_event(context, member, Scope())
    context.spelled.discard(event)
    if isinstance(event[1], str):
        raise member.at.error(f"{member.name} is one state, so there is nothing to sum over")
    return event


def _inside(
    context: Context, scope: Scope, listed: list[Member], events: Mapping[str, Event]
) -> Scope:
    put = dict(scope.put)
    for event in events.values():
        taken = {new for old, new in put.items() if old != event}
        spare = ((event[0], Primed(n)) for n in count(context.resolver.most_primes + 1))
        put[event] = event if event not in taken else next(e for e in spare if e not in taken)
    summed = {variable for variable, _ in events.values()}
    by_value = {v for name, (v, state) in events.items() if name != v and state is None}
    loose: dict[str, dict[str, Event]] = {m.name: {} for m in listed if is_loose(context, m)}
    reals = {
        name: slot_of(put[event])
        for name, event in events.items()
        if name not in loose and not context.declared.get(event[0])
    }
    return replace(
        scope,
        put=put,
        reals={**scope.reals, **reals},
        binders={**scope.binders, **loose},
        ranged=scope.ranged - {*summed, *map(lowered, summed), *events},
        by_value=scope.by_value.difference(events) | by_value,
    )


def _slot(
    context: Context, member: Member, event: Event, inner: Scope, summand: Expression
) -> Slot:
    name = member.name
    if not is_loose(context, member):
        return slot_of(inner.put[event])
    states_of = inner.binders[name]
    if len(states_of) > 1:
        raise member.at.error(
            f"{name} stands for states of both {listing(states_of)}; use a name for each"
        )
    if not states_of and not isinstance(summand, Fraction) and name in context.usage.integrated:
        raise member.at.error(f"the integral is over {name}, which is not in it")
    if not states_of and not isinstance(summand, Fraction):
        raise member.at.error(
            f"the sum is over {name}, which is no variable or state in it; "
            f"sum over a variable, or give a range as in sum_{{{name}=1}}^{{5}}"
        )
    return slot_of(next(iter(states_of.values()), inner.put[event]))


def _counted(
    context: Context, events: Mapping[str, Event], body: tree.Expression
) -> dict[str, Event]:
    """The summed states that also stand as numbers, as x does in sum_x x p(x)."""
    numeric = {
        name: event
        for name, event in events.items()
        if context.declared.get(event[0]) and name not in context.declarations.definitions
    }
    calls = (n for n in tree.walk(body if numeric else (), tree.Moment) if isinstance(n, tree.Call))
    words = {call.name.text for call in calls if call.arguments is None}
    return {name: event for name, event in numeric.items() if name in words}


def _for_each_state(
    context: Context,
    node: tree.Over | tree.Integral,
    counted: Mapping[str, Event],
    scope: Scope,
    read: ExpressionReader,
) -> Expression:
    states = [context.declared[variable] or () for variable, _ in counted.values()]
    context.expansion.grow(node.at, prod(map(len, states)) - 1)
    terms = []
    for cell in product(*states):
        put, numbers = dict(scope.put), dict(scope.numbers)
        for (name, event), state in zip(counted.items(), cell, strict=True):
            put[event], numbers[name] = (event[0], state), number_of(event[0], state, node.at)
        terms.append(read(context, as_summand(node.body), replace(scope, put=put, numbers=numbers)))
    return plus(terms)


def read_ranged(
    context: Context, node: tree.Ranged, scope: Scope, read: ExpressionReader
) -> Expression:
    index, is_sum = node.span.counter, node.operator == "sum"
    if is_sum:
        _check_one_role(index, node.body)
    elif shorter := without_trailing_factors(context.choices, node):
        return read(context, shorter, scope)
    inner = replace(
        scope,
        ranged=scope.ranged | {index} if is_sum else scope.ranged - {index},
        numbers={name: value for name, value in scope.numbers.items() if name != index},
    )
    each = context.expansion.instances([node.span], scope.indices)
    parts = [read(context, node.body, replace(inner, indices=indices)) for indices in each]
    is_constant = len(parts) > 1 and parts[0] == parts[1] and not uses_letter(node.body, index)
    if is_constant and arithmetic_value(node.body) is None:
        raise node.span.at.error(f"the index {index} is not used; write it as in X_{index}")
    return plus(parts) if is_sum else times(parts)


def without_trailing_factors(choices: Choices, node: tree.Ranged) -> tree.Factors | None:
    """Last factors that ignore the index are seldom meant to be repeated."""
    if not isinstance(node.body, tree.Factors) or node.body.is_fraction:
        return None
    factors, index = node.body.factors, node.span.counter
    uses = [uses_letter(factor, index) for _, factor in factors]
    if uses[-1] or not any(uses):
        return None
    end = len(uses) - uses[::-1].index(True)
    following = factors[end][1]
    is_next_product = (
        isinstance(following, tree.Ranged | tree.Over) and following.operator == "product"
    )
    once = Option(
        f"what ignores {index} comes once, after the product", "put it before the product"
    )
    each = Option(f"it comes once for each {index}", "put brackets round all that is repeated")
    if not is_next_product and choices.pick(each, once) == 0:
        return None
    shorter = replace(node, body=replace(node.body, factors=factors[:end]))
    return tree.Factors(node.at, ((1, shorter), *factors[end:]))


def _check_one_role(index: str, body: tree.Expression) -> None:
    """In a sum over t = 1..3 of P(X_t | T), is T at the state t?"""
    nodes = list(tree.walk(body, tree.Moment))
    counts = any(
        (isinstance(node, tree.Name) and uses_letter(node.subscripts, index))
        or (
            isinstance(node, tree.Stated)
            and node.state.text == index
            and lowered(node.name.text) != index
        )
        for node in nodes
    )
    if not counts:
        return
    holders = [node for node in nodes if isinstance(node, tree.Chance)]
    arguments = [node.arguments for node in nodes if isinstance(node, tree.Call)]
    for entry in tree.walk([holders, arguments], tree.Stated):
        if isinstance(entry, tree.Name) and lowered(entry.text) == index != entry.text:
            raise entry.at.error(
                f"{entry.text} could be at the state {index}, or free; write {entry.text}={index}, "
                "or give the index another letter"
            )
