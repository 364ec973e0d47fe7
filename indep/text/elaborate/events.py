"""An event with unions, complements or comparisons, as disjoint conjunctions of states."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, Literal, NamedTuple

from indep.kernel.core.errors import InputError, OversizeError
from indep.kernel.core.language import Event, Names
from indep.kernel.core.numbers import read_number
from indep.kernel.tables.evaluate import SIGNS
from indep.text.conventions import is_lower_case, looks_like_variable
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.entries import is_union_of_sets
from indep.text.elaborate.indices import MAX_EXPANSION
from indep.text.elaborate.sets import plain_events, stated_pairs
from indep.text.names import in_quotes, lowered, quote, unknown_name
from indep.text.syntax import tree
from indep.text.syntax.source import Place

EMPTY = "∅ could be the impossible event or no variables at all; write 0 or 1 for its probability"

Cube = tuple[Event, ...]

_MOST_CASES = 4096


class _Among(NamedTuple):
    variable: str
    states: frozenset[str]


class _Joined(NamedTuple):
    connective: Literal["all", "any", "none"]
    parts: tuple[_Among | _Joined, ...]


_Test = _Among | _Joined


def cases(context: Context, formula: tree.Entry, scope: Scope) -> list[Cube]:
    """Disjoint conjunctions whose union is the event."""
    plain: list[Event] = []
    tests: list[_Test] = []
    pending = [formula]
    while pending:
        entry = _as_difference(context, pending.pop(), scope)
        if isinstance(entry, tree.Group):
            pending += reversed(entry.entries)
        elif isinstance(entry, tree.Intersection):
            pending += reversed(entry.parts)
        elif _needs_cases(context, entry, scope):
            tests.append(_test(context, entry, scope))
        else:
            plain += plain_events(context, entry, scope)
    if any(isinstance(node, tree.Relatives) for node in tree.walk(formula, tree.Name)):
        plain = list(dict.fromkeys(plain))
    if not tests:
        return [tuple(plain)]
    whole = _Joined("all", tuple(tests))
    names = list(dict.fromkeys(_still_open(whole, {})))
    if not names and _outcome(whole, {}):
        return [tuple(plain)]
    if not names:
        raise formula.at.error("this event is impossible; write 0 for its probability")
    cubes = list(islice(_split(context, whole, len(names), ()), _MOST_CASES + 1))
    if len(cubes) > _MOST_CASES:
        cause = f"the event has more than the limit of {_MOST_CASES:,} cases"
        raise formula.at.error(cause, OversizeError)
    context.expansion.grow(formula.at, len(cubes) * len(names))
    if not cubes:  # no variable is in two states at once
        states = context.declared[names[0]] or ()
        if len(states) < 2:
            raise formula.at.error("this event is impossible")
        cubes = [((names[0], states[0]), (names[0], states[1]))]
    return [(*plain, *cube) for cube in cubes]


def _needs_cases(context: Context, entry: tree.Entry, scope: Scope) -> bool:
    if isinstance(entry, tree.Stated):
        return entry.relation != "=" or _other_variable(context, entry, scope) is not None
    if isinstance(entry, tree.Union):
        return not is_union_of_sets(entry)
    return isinstance(entry, tree.Complement)


def _as_difference(context: Context, entry: tree.Entry, scope: Scope) -> tree.Entry:
    """A ∖ B, where A is an event, is A and not B. So is AB^c."""
    if isinstance(entry, tree.Complement):
        return context.naming.distributed(entry, scope.indices) or entry
    if not isinstance(entry, tree.Without) or not is_event(context, entry.whole, scope):
        return entry
    return tree.Intersection(entry.at, (entry.whole, tree.Complement(entry.at, entry.removed)))


def is_event(context: Context, entry: tree.Entry, scope: Scope) -> bool:
    match entry:
        case tree.Name():
            names = context.naming.variables(entry, scope.indices)
            resolver = context.resolver
            return len(names) == 1 and (
                names[0] in resolver.occurs or names[0] in resolver.stands_for
            )
        case tree.Group(entries=(only,)):
            return is_event(context, only, scope)
        case tree.Union(parts=parts):
            return all(is_event(context, part, scope) for part in parts)
    return isinstance(entry, tree.Stated | tree.Marked | tree.Intersection | tree.Complement)


def _other_variable(context: Context, entry: tree.Stated, scope: Scope) -> tuple[str, str] | None:
    """The two variables of X = Y."""
    if entry.state.quoted or entry.state.text[:1].isdecimal():
        return None
    pairs = stated_pairs(context, entry, scope)
    if len(pairs) != 1:
        return None
    name, text = pairs[0]
    resolver, usage = context.resolver, context.usage
    if text == name or text in (context.declared.get(name) or ()) or text in resolver.stands_for:
        return None
    is_value = text in usage.bound or text == lowered(name) or text in usage.literal
    if is_value and is_lower_case(text):
        return None
    if text in context.declared or (text in usage.mentions and not resolver.variable(text)):
        return name, text
    is_only_state = resolver.written_states(name) == {text} and not context.declared.get(name)
    return (name, text) if is_only_state and looks_like_variable(text, name) else None


def _test(context: Context, entry: tree.Entry, scope: Scope) -> _Test:
    entry = _as_difference(context, entry, scope)
    match entry:
        case tree.Group(entries=()):
            raise entry.at.error(EMPTY)
        case tree.Group(entries=parts) | tree.Intersection(parts=parts):
            return _Joined("all", tuple(_test(context, part, scope) for part in parts))
        case tree.Union(parts=parts):
            return _Joined("any", tuple(_test(context, part, scope) for part in parts))
        case tree.Complement(part=part):
            return _Joined("none", (_test(context, part, scope),))
        case tree.Stated() if pair := _other_variable(context, entry, scope):
            return _between_variables(context, *pair, entry)
    relation = entry.relation if isinstance(entry, tree.Stated) else "="
    events = plain_events(context, entry, scope)
    if isinstance(entry, tree.Row | tree.Relatives | tree.Without) and len(events) > 1:
        raise entry.at.error("a set of names is no event; join events with ∩ or ∪")
    return _Joined("all", tuple(_among(context, event, relation, entry.at) for event in events))


def _among(context: Context, event: Event, relation: str, at: Place) -> _Among:
    name, state = event
    if not isinstance(state, str):
        shown, states = quote(name), context.declared.get(name)
        if states:
            raise at.error(
                f"{shown} takes each of its states here, so it has no complement or union; "
                f"name a state, as in {shown}={quote(states[-1])}"
            )
        raise at.error(
            f"{shown} is no event, so it has no complement or union; "
            f"declare `event {shown}`, or name a state"
        )
    states = _declared_states(context, name, at)
    if relation in ("=", "!=") and state not in states:
        raise at.error(str(unknown_name("state", state, states, f" of {quote(name)}")))
    chosen = (other for other in states if _holds((name, other), relation, (name, state), at))
    return _Among(name, frozenset(chosen))


def _declared_states(context: Context, name: str, at: Place) -> Names:
    if states := context.declared.get(name):
        return states
    raise at.error(
        f"this needs the states of {quote(name)}; declare them, as in `states {quote(name)}: 3`"
    )


def _holds(left: tuple[str, str], relation: str, right: tuple[str, str], at: Place) -> bool:
    if relation in ("=", "!="):
        return (left[1] == right[1]) == (relation == "=")
    if relation not in SIGNS:
        raise at.error(f"{relation} cannot stand in an event")
    difference = number_of(*left, at) - number_of(*right, at)
    return (difference > 0) - (difference < 0) in SIGNS[relation]


def _between_variables(context: Context, first: str, second: str, entry: tree.Stated) -> _Test:
    at, states, others = entry.state.at, context.declared.get(first), context.declared.get(second)
    if not (states and others):
        raise at.error(
            f"to compare the variables {quote(first)} and {quote(second)}, declare their states, "
            f"as in `states {quote(first)}, {quote(second)}: 3`; "
            f"for a state of that name, write {in_quotes(second)}"
        )
    context.expansion.grow(at, len(states) * len(others))
    tests = []
    for state in states:
        chosen = (o for o in others if _holds((first, state), entry.relation, (second, o), at))
        both = _Among(first, frozenset([state])), _Among(second, frozenset(chosen))
        tests.append(_Joined("all", both))
    return _Joined("any", tuple(tests))


def _split(context: Context, test: _Test, width: int, cube: Cube) -> Iterator[Cube]:
    chosen = dict(cube)
    outcome = _outcome(test, chosen)
    context.expansion.size += width
    context.expansion.pay(width)
    if outcome is None and context.expansion.size <= MAX_EXPANSION:
        name = next(_still_open(test, chosen))
        for state in context.declared[name] or ():
            yield from _split(context, test, width, (*cube, (name, state)))
    elif outcome is not False:
        yield cube


def _still_open(test: _Test, chosen: Mapping[str, Any]) -> Iterator[str]:
    """The variables of those parts that the chosen states do not decide."""
    if isinstance(test, _Among):
        yield test.variable
        return
    for part in test.parts:
        if _outcome(part, chosen) is None:
            yield from _still_open(part, chosen)


def _outcome(test: _Test, chosen: Mapping[str, Any]) -> bool | None:
    if isinstance(test, _Among):
        return chosen[test.variable] in test.states if test.variable in chosen else None
    outcomes = {_outcome(part, chosen) for part in test.parts}
    deciding = test.connective != "all"
    if deciding in outcomes:
        return test.connective == "any"
    return None if None in outcomes else test.connective != "any"


def number_of(name: str, state: str, at: Place) -> Fraction:
    try:
        return read_number(state)
    except InputError:
        fix = f"declare numbers as its states, as in `states {quote(name)}: 0, 1, 2`"
        raise at.error(f"the state {quote(state)} of {quote(name)} is no number; {fix}") from None
