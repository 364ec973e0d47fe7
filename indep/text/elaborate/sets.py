"""The names in a claim: sets of variables, and each at its state."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Event, Names, Primed
from indep.text.conventions import numbered
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.relatives import relatives
from indep.text.elaborate.states import primes_of
from indep.text.elaborate.usage import unprimed
from indep.text.names import in_quotes, listing, lowered, quote
from indep.text.syntax import tree
from indep.text.syntax.source import Place

FURTHER_STATE = "this is a further state; for a variable, put the prime inside the quotation marks"


class Member(NamedTuple):
    name: str
    at: Place
    is_variable: bool = False  # and so no lower-case value
    primes: int = 0  # "X"' is a further state of X, whatever else the question names


def members(context: Context, entry: tree.Entry, scope: Scope) -> Iterator[Member]:
    """Each name in a set."""
    match entry:
        case tree.Name(quoted=True):
            name = context.expansion.name(tree.Name(entry.at, entry.stem), {})
            yield Member(name, entry.at, True, len(entry.primes))
        case tree.Name() | tree.Row():
            names = context.naming.variables(entry, scope.indices)
            _check_indices(context, entry, names, scope)
            yield from (Member(name, entry.at) for name in names)
        case tree.Group(entries=parts) | tree.Union(parts=parts):
            for part in parts:
                yield from members(context, part, scope)
        case tree.Without():
            yield from (Member(name, entry.at, True) for name in _without(context, entry, scope))
        case tree.Relatives():
            centre = variables(context, entry.of, scope)
            try:
                related = relatives(context.declarations.model, entry.kinship, centre)
            except InputError as error:
                raise entry.at.error(str(error)) from None
            context.expansion.grow(entry.at, len(related))
            yield from (Member(name, entry.at, True) for name in related)
        case tree.Stated() | tree.Marked():
            raise entry.at.error("a state cannot be fixed here")
        case _:
            raise entry.at.error("only variables can stand here, and no event")


def variables(context: Context, entry: tree.Entry, scope: Scope) -> Names:
    """A set in which a lower-case value stands for its variable."""
    listed = members(context, entry, scope)
    return tuple(dict.fromkeys(free_event(context, member, Scope())[0] for member in listed))


def _without(context: Context, entry: tree.Without, scope: Scope) -> list[str]:
    whole = variables(context, entry.whole, scope)
    is_range = any(isinstance(node, tree.IndexRange) for node in tree.walk(entry.whole))
    is_one = isinstance(entry.whole, tree.Name) and entry.whole.text not in context.naming.regrouped
    if is_one and len(whole) == 1 and not is_range:
        raise entry.at.error(
            f"{listing(whole)} is one variable, and no set to take from; list what is left, "
            "or for a difference of events write A ∩ ¬B"
        )
    removed = set(variables(context, entry.removed, scope))
    return [name for name in whole if name not in removed]


def _check_indices(
    context: Context, entry: tree.Name | tree.Row, names: list[str], scope: Scope
) -> None:
    if isinstance(entry, tree.Name):
        if not entry.subscripts or names == [entry.text]:
            return
        if len(entry.subscripts) > 1 and len(names) == 1:
            _check_single(context, entry, names[0], scope)
    if context.declarations.model is None:
        return
    for name in names:
        stem = unprimed(name)
        if name in context.declared or stem in context.declared:
            continue
        if not context.declared.keys().isdisjoint(context.resolver.capitals.get(stem, ())):
            continue
        start = name.rpartition("_")[0].lower() + "_"
        family = [other for other in context.declared if other.lower().startswith(start)]
        if family and name not in context.resolver.stands_for:
            where = "".join(f", at {index} = {value}" for index, value in scope.indices.items())
            cause = f"the model has {listing(family, 6)}, but no {quote(name)}"
            at = entry.end.at if isinstance(entry, tree.Row) else entry.at
            raise at.error(f"the index is out of range{where}: {cause}; shorten the range")


def _check_single(context: Context, written: tree.Name, name: str, scope: Scope) -> None:
    """Beside X_1 and X_2, books write X_{1,2} for both."""

    def is_known(other: str) -> bool:
        spellings = (other, other.swapcase())
        return any(n in context.usage.mentions or n in context.declared for n in spellings)

    if name in context.declared or name.swapcase() in context.declared:
        return
    singles = (tree.Name(written.at, written.stem, (below,)) for below in written.subscripts)
    if all(
        is_known(n) for single in singles for n in context.expansion.names(single, scope.indices)
    ):
        raise written.at.error(
            "this could be one variable or several of the numbered ones; list them, "
            f"as in {written.stem}{{1:3}}, or write {in_quotes(name)} for one of its own"
        )


def variable_of(context: Context, member: Member) -> str | None:
    try:
        return None if member.is_variable else context.resolver.variable(member.name)
    except InputError as error:
        raise member.at.error(str(error)) from None


def free_event(context: Context, member: Member, scope: Scope) -> Event:
    """A variable at its free state, or a lower-case value."""
    name, resolver = member.name, context.resolver
    if member.primes:
        return placed(context, (name, Primed(member.primes)), scope)
    if name in resolver.stands_for:
        return placed(context, resolver.stands_for[name], scope)
    variable = variable_of(context, member)
    if name in scope.ranged:
        context.expansion.used.add(name)
        return variable or name, str(scope.indices[name])
    if variable is None:
        return placed(context, (name, None), scope)
    if name in resolver.occurs:
        return placed(context, (variable, None), scope)
    return placed(context, (variable, resolver.state(variable, name)), scope, is_spelled=True)


def placed(context: Context, event: Event, scope: Scope, is_spelled: bool = False) -> Event:
    """The event, or what an enclosing sum or abbreviation has put for it."""
    name, state = event
    if isinstance(state, str):
        return event
    if state is None and scope.ranged:
        for index in (name, lowered(name)):
            if index in scope.ranged:
                return name, str(scope.indices[index])
    if is_spelled and event not in scope.put:
        context.spelled.add(event)
    return scope.put.get(event, event)


def stated_pairs(context: Context, entry: tree.Stated, scope: Scope) -> list[tuple[str, str]]:
    """Each variable with the text of its state. Beside S, the s of s=1 is S."""
    written = entry.name
    if written.quoted and written.primes:
        raise entry.at.error(FURTHER_STATE)
    pairs = context.naming.pairs(entry, scope.indices)
    _check_indices(context, written, [name for name, _ in pairs], scope)
    return [
        (variable_of(context, Member(name, entry.at, written.quoted)) or name, text)
        for name, text in pairs
    ]


def stated_event(context: Context, name: str, text: str, state: tree.Name, scope: Scope) -> Event:
    """X=text, where `state` is how that was written."""
    resolver, declared = context.resolver, context.declared.get(name) or ()
    if state.quoted and state.primes:
        if state.stem != name:
            raise state.at.error(f"write a further state as {in_quotes(name)}{state.primes}")
        return placed(context, (name, Primed(len(state.primes))), scope)
    if state.quoted:
        return name, text
    if text in scope.indices:
        context.expansion.used.add(text)
        return name, str(scope.indices[text])
    if text in declared:
        return name, text
    if resolver.stands_for.get(text, [None])[0] == name:
        return placed(context, resolver.stands_for[text], scope)
    binder = next((b for b in (text, text.rpartition("_")[2]) if b in scope.binders), None)
    if binder is not None and not text.isdecimal():
        return _bound_state(context, name, binder, scope)
    _check_not_summed(context, name, text, state.at, scope)
    if (number := _as_number(name, text)) in declared:
        return name, number
    return placed(context, (name, resolver.state(name, text)), scope, is_spelled=True)


def _as_number(name: str, text: str) -> str | None:
    """The 1 of X=x_1 or X=x^1."""
    parts = numbered(text)
    return str(parts[1]) if parts and parts[0][:-1] == lowered(name) else None


def _bound_state(context: Context, name: str, binder: str, scope: Scope) -> Event:
    taken = {state for other, state in scope.put.values() if other == name}
    taken |= {events[name][1] for events in scope.binders.values() if name in events}
    spare = map(Primed, count(context.resolver.most_primes + 1))
    primes = next(primes for primes in spare if primes not in taken)
    return scope.binders[binder].setdefault(name, (name, primes))


def _check_not_summed(context: Context, name: str, text: str, at: Place, scope: Scope) -> None:
    """In sum_y P(X=y, Y), the state of X would move with the sum."""
    if text not in context.usage.bound or text.isdecimal():
        return
    for other, state in scope.put:
        if other != name and state == primes_of(text) and unprimed(text) == lowered(other):
            raise at.error(
                f"{text} is summed as a state of {quote(other)}, and cannot be one of "
                f"{quote(name)} too; sum over a range, as in sum_{{k=0}}^{{1}}, "
                f'or write "{text}" for a named state'
            )


def plain_events(
    context: Context, entry: tree.Entry, scope: Scope, occurring: bool = True
) -> list[Event]:
    """Those of an entry with no connective. With `occurring`, an event that is named occurs."""
    match entry:
        case tree.Stated():
            pairs = stated_pairs(context, entry, scope)
            return [stated_event(context, *pair, entry.state, scope) for pair in pairs]
        case tree.Marked():
            names = context.naming.variables(entry.name, scope.indices)
            return [context.resolver.marked[name, entry.mark] for name in names]
        case tree.Group(entries=parts) | tree.Union(parts=parts):
            return [e for part in parts for e in plain_events(context, part, scope, occurring)]
    events = []
    for member in members(context, entry, scope):
        event = free_event(context, member, scope)
        occurs = context.resolver.occurs.get(member.name) if occurring else None
        if occurs is not None and member.name in scope.by_value:
            raise member.at.error(
                f"the event {quote(member.name)} could occur here, or be at the summed state; "
                f"write {quote(member.name)}={occurs[1]} or {lowered(member.name)}"
            )
        is_free = occurs is not None and event == (occurs[0], None) and event not in scope.put
        events.append(occurs if occurs and is_free else event)
    return events
