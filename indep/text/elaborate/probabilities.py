"""Probabilities, with or without a `do`, and entropies."""

import re
from fractions import Fraction

from indep.kernel.core.language import Event, Expression, Information, Probability, Product
from indep.text.conventions import is_lower_case
from indep.text.elaborate.building import kept_apart, plus, under
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.continuous import is_continuous
from indep.text.elaborate.events import EMPTY, Cube, cases
from indep.text.elaborate.logarithms import information_at
from indep.text.elaborate.sets import Member, free_event, members, plain_events, variables
from indep.text.names import in_quotes, printable, quote
from indep.text.syntax import tree
from indep.text.syntax.source import Place

_WRITTEN = re.compile(r"\w{1,4}\s*\((?:[^()]|\([^()]{0,60}\)){1,80}\)")  # as P(A ∪ (B ∩ C))


def read_chance(context: Context, node: tree.Chance, scope: Scope) -> Expression:
    # Only as a whole condition is ∅ plainly a set of variables.
    conditions = node.given.entries if node.given else ()
    joined = [entry for entry in conditions if not isinstance(entry, tree.Group)]
    for entry in tree.walk([node.events, joined], tree.Name):
        if isinstance(entry, tree.Group) and not entry.entries:
            raise entry.at.error(EMPTY)
    cubes = cases(context, node.events, scope)
    value = probability(context, node.at, cubes, node.given, scope)
    has_cases = len(cubes) > 1 or isinstance(value, Product)
    if has_cases and (written := _WRITTEN.match(node.at.source.plain, node.at.offset)):
        shown = printable(" ".join(written[0].split()))
        context.resolver.notes[f"Wrote {shown} out in disjoint cases."] = None
    return value


def probability(
    context: Context, at: Place, cubes: list[Cube], given: tree.Group | None, scope: Scope
) -> Expression:
    """That of the union of the cubes."""
    if given is not None and any(isinstance(entry, tree.Do) for entry in given.entries):
        return _intervention(context, at, cubes, given, scope)
    conditions = [()] if given is None else cases(context, given, scope)
    if len(conditions) == 1:
        condition = conditions[0]
        if cubes == [()]:  # an empty range: the sure event
            return Probability(condition, condition) if condition else Fraction(1)
        return plus(Probability(cube, condition) for cube in cubes)
    context.expansion.grow(at, len(cubes) * len(conditions))
    joint = (tuple(dict.fromkeys(cube + condition)) for cube in cubes for condition in conditions)
    return kept_apart(
        Product((plus(map(Probability, joint)),), (plus(map(Probability, conditions)),))
    )


def _intervention(
    context: Context, at: Place, cubes: list[Cube], given: tree.Group, scope: Scope
) -> Expression:
    context.is_causal = True
    done = tuple(entry.actions for entry in given.entries if isinstance(entry, tree.Do))
    seen = tuple(entry for entry in given.entries if not isinstance(entry, tree.Do))
    action, *others = cases(context, tree.Group(given.at, done), scope)
    if others or not action:
        raise at.error("do(...) sets each of one or more variables to one state")
    rest = tree.Group(given.at, seen) if seen else None
    return under(action, probability(context, at, cubes, rest, scope))


def infinite_information(name: str) -> str:
    cause = f"{name} is continuous and on both sides of I(...), which is then infinite"
    return f"{cause}; write it on one side"


def infinite_entropy(name: str) -> str:
    cause = f"{name} is continuous and on both sides of the bar of H(...), which is then infinite"
    return f"{cause}; write it on one side"


def read_information(context: Context, node: tree.Information, scope: Scope) -> Expression:
    listed = [member for side in node.sides for member in members(context, side, scope)]
    for member in listed:
        variable = free_event(context, member, Scope())[0]
        if variable != member.name:
            raise member.at.error(
                f"{member.name} is one state, and an entropy is of whole variables; "
                f"write {quote(variable)} for the average over its states"
            )
    has_capital = not all(is_lower_case(member.name) for member in listed)
    given: list[str] = []
    states: list[Event] = []
    for entry in node.given.entries:
        if isinstance(entry, tree.Marked) or (
            isinstance(entry, tree.Stated) and entry.relation == "="
        ):
            states += plain_events(context, entry, scope)
            continue
        for member in members(context, entry, scope):
            is_value = free_event(context, member, Scope())[0] != member.name
            if is_value or (has_capital and looks_like_state(context, member)):
                states.append(free_event(context, member, scope))
            else:
                given.append(member.name)
    sides, whole = (
        [variables(context, side, scope) for side in node.sides],
        tuple(dict.fromkeys(given)),
    )
    if not all(sides):
        return Fraction(0)
    if len(sides) > 1:
        shared = (name for name in sides[0] if name in sides[1] and name not in whole)
        if real := next((name for name in shared if is_continuous(context, name)), None):
            raise node.at.error(infinite_information(quote(real)))
    elif real := next((n for n in sides[0] if n in whole and is_continuous(context, n)), None):
        raise node.at.error(infinite_entropy(quote(real)))
    if not states:
        return Information(sides[0], sides[-1], whole)
    if twice := set(dict(states)).intersection([*whole, *sides[0], *sides[-1]]):
        raise node.at.error(f"{quote(min(twice))} is both at one state here, and averaged over")
    return information_at(context, sides, whole, tuple(states))


def looks_like_state(context: Context, member: Member) -> bool:
    name = member.name
    if member.is_variable or context.resolver.is_variable(name) or name in context.usage.with_state:
        return False
    return is_lower_case(name) and (len(name) == 1 or name[1] in "_'0123456789")


def refuse_if_perhaps_state(context: Context, member: Member) -> None:
    """Beside capitals a small letter is a state, even if its variable is named nowhere."""
    name = member.name
    if looks_like_state(context, member):
        raise member.at.error(
            f"beside a capital, {name} looks like one state; for the average over its states "
            f"write {name[0].upper()}{name[1:]}, or {in_quotes(name)}"
        )
