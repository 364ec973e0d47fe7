"""Independences, and claims about the sets of a model."""

from indep.kernel.core.kinship import same_set
from indep.kernel.core.language import Claim, Equation, Event, Names, Not
from indep.text.elaborate.building import all_of, independence, times
from indep.text.elaborate.choices import Option
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.events import cases, is_event
from indep.text.elaborate.probabilities import probability
from indep.text.elaborate.sets import (
    FURTHER_STATE,
    members,
    plain_events,
    stated_pairs,
    variable_of,
    variables,
)
from indep.text.names import listing, lowered
from indep.text.syntax import tree


def read_statement(context: Context, node: tree.Statement, scope: Scope) -> Claim:
    if any(_is_compound(context, entry, scope) for g in node.sides for entry in g.entries):
        return _between_events(context, node, scope)
    if any(_is_compound(context, entry, scope, True) for entry in node.given.entries):
        return _between_events(context, node, scope)
    sides = [_names(context, side, scope) for side in node.sides]
    given = _conditions(context, node.given, scope)
    later = (
        tuple(n for side in sides[place + 1 :] for n in side) for place in range(len(sides) - 1)
    )
    return all_of(
        independence(first, rest, given) for first, rest in zip(sides, later, strict=False)
    )


def _is_compound(context: Context, entry: tree.Entry, scope: Scope, is_given: bool = False) -> bool:
    """Whether it is an event that is not just one variable."""
    match entry:
        case tree.Group(entries=parts):
            return any(_is_compound(context, part, scope, is_given) for part in parts)
        case tree.Name():
            return context.resolver.stands_for.get(entry.text) is not None
        case tree.Stated() | tree.Marked():
            return False
    return is_event(context, entry, scope)


def _between_events(context: Context, node: tree.Statement, scope: Scope) -> Claim:
    """An event is independent of another if their probabilities multiply."""
    if len(node.sides) > 2:
        raise node.at.error("write the independence of events two at a time, as in A _||_ B ∩ C")
    given = node.given if node.given.entries else None
    both, first, second = (
        probability(context, node.at, cases(context, events, scope), given, scope)
        for events in (tree.Group(node.at, node.sides), *node.sides)
    )
    return Equation(both, times([first, second]))


def _names(context: Context, entry: tree.Entry, scope: Scope) -> Names:
    names = []
    for member in members(context, entry, scope):
        if member.primes:
            raise member.at.error(FURTHER_STATE)
        names.append(variable_of(context, member) or member.name)
    return tuple(names)


def _conditions(context: Context, entry: tree.Entry, scope: Scope) -> list[Event]:
    match entry:
        case tree.Group(entries=parts) | tree.Union(parts=parts):
            return [event for part in parts for event in _conditions(context, part, scope)]
        case tree.Marked():
            return plain_events(context, entry, scope)
        case tree.Stated():
            events: list[Event] = []
            for name, text in stated_pairs(context, entry, scope):
                if text in scope.indices and not entry.state.quoted:
                    context.expansion.used.add(text)
                    text = str(scope.indices[text])
                is_any_state = not entry.state.quoted and (
                    text in context.usage.general
                    or (text == lowered(name) and context.resolver.state(name, text) is None)
                )
                events.append((name, None if is_any_state else text))
            return events
    return [_as_condition(context, name) for name in _names(context, entry, scope)]


def _as_condition(context: Context, name: str) -> Event:
    """Given an event that nothing declares, books mean given that it occurs."""
    occurs = context.resolver.occurs.get(name)
    if occurs is None or name in context.declarations.events:
        return name, None
    resolver, declared = context.resolver, context.declarations.events
    events = listing(dict.fromkeys(v for v, _ in resolver.occurs.values() if v not in declared))
    only = Option("an event behind the bar of _||_ occurs", "give it its state there, as in `C=1`")
    either = Option("an event behind the bar of _||_ may fail", f"add the line `event {events}`")
    return (name, None) if context.choices.pick(only, either) else occurs


def read_same_set(context: Context, node: tree.SameSet, scope: Scope) -> Claim:
    related, listed = (variables(context, part, scope) for part in (node.relatives, node.listed))
    centre, model = variables(context, node.relatives.of, scope), context.declarations.model
    kinship = node.relatives.kinship
    assert model is not None and kinship != "pred"  # or there would be no relatives
    for name in listed:
        if name not in model.states:
            return independence((name,), (), [])  # for the error that names the nearest
    if kinship != "mb" or set(centre) & set(listed) or model.fixed:
        return same_set(model, kinship, tuple(centre), tuple(listed))
    blanket = f"mb({listing(centre)}) is {{{listing(related, 20)}}}"
    context.resolver.notes[f"In the model, {blanket}."] = None
    # A blanket shields its variable from the rest, and has no member that could be left out.
    rest = tuple(name for name in model.observed if name not in (*centre, *listed))
    claims: list[Claim] = [independence(centre, rest, [(name, None) for name in listed])]
    for idle in listed:
        if idle not in related:
            others = [(name, None) for name in listed if name != idle]
            claims.append(Not(independence(centre, (idle,), others)))
    return all_of(claims)
