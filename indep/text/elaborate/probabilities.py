"""Probabilities, with or without a `do`, and entropies."""

from fractions import Fraction

from indep.kernel.core.language import Expression, Information, Probability, Product
from indep.text.conventions import is_lower_case
from indep.text.elaborate.building import kept_apart, plus, under
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.events import EMPTY, Cube, cases
from indep.text.elaborate.sets import Member, free_event, members, variables
from indep.text.names import in_quotes, quote
from indep.text.syntax import tree
from indep.text.syntax.source import Place


def read_chance(context: Context, node: tree.Chance, scope: Scope) -> Expression:
    # Only as a whole condition is ∅ plainly a set of variables.
    conditions = node.given.entries if node.given else ()
    joined = [entry for entry in conditions if not isinstance(entry, tree.Group)]
    for entry in tree.walk([node.events, joined], tree.Name):
        if isinstance(entry, tree.Group) and not entry.entries:
            raise entry.at.error(EMPTY)
    return probability(context, node.at, cases(context, node.events, scope), node.given, scope)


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


def read_information(context: Context, node: tree.Information, scope: Scope) -> Expression:
    listed = [member for side in node.sides for member in members(context, side, scope)]
    given = list(members(context, node.given, scope))
    for member in listed + given:
        variable = free_event(context, member, Scope())[0]
        if variable != member.name:  # H(Y | x) is often the entropy at one state
            raise member.at.error(
                f"{member.name} is one state, and an entropy is of whole variables; "
                f"write {quote(variable)} for the average over its states"
            )
    if not all(is_lower_case(member.name) for member in listed):
        for member in given:
            refuse_if_perhaps_state(context, member)
    sides = [variables(context, side, scope) for side in node.sides]
    if not all(sides):
        return Fraction(0)
    return Information(sides[0], sides[-1], variables(context, node.given, scope))


def refuse_if_perhaps_state(context: Context, member: Member) -> None:
    """Beside capitals a small letter is a state, even if its variable is named nowhere."""
    name = member.name
    if member.is_variable or context.resolver.is_variable(name) or name in context.usage.with_state:
        return
    if is_lower_case(name) and (len(name) == 1 or name[1] in "_'0123456789"):
        raise member.at.error(
            f"beside a capital, {name} looks like one state; for the average over its states "
            f"write {name[0].upper()}{name[1:]}, or {in_quotes(name)}"
        )
