"""Which variables a mean averages over, and which stay fixed: the Y and the x of E[p(x | Y)]."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from indep.text.conventions import is_lower_case
from indep.text.elaborate.calls import defined_name
from indep.text.elaborate.choices import Option
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.probabilities import looks_like_state, refuse_if_perhaps_state
from indep.text.elaborate.reals import factors_in_name
from indep.text.elaborate.sets import free_event, members, plain_events
from indep.text.names import quote
from indep.text.syntax import tree


class Roles(NamedTuple):
    averaged: set[str]  # the variables that the body writes as such
    held: set[str]  # those of which it writes a value


class _Term(NamedTuple):
    """A probability, a function or a mean, with what the sums and abbreviations round it bind."""

    node: tree.Chance | tree.Call | tree.Moment
    scope: Scope
    bound: frozenset[str]  # in lower case
    is_whole: bool  # it is all of the body

    def is_free(self, name: str) -> bool:
        return name.lower() not in self.bound


def roles_in_mean(context: Context, body: tree.Expression, scope: Scope) -> Roles:
    """A name that looks like a state stays fixed, and a variable that stands as a number varies."""
    numbers = set(numbers_in(context, body, scope))
    averaged, held = _roles(context, body, scope)
    terms = list(_terms(context, body, scope, frozenset(), True, set()))
    for term in terms:  # this adds those that stand in abbreviations
        roles = _roles(context, term.node, term.scope)
        averaged.update(filter(term.is_free, roles.averaged))
        held.update(filter(term.is_free, roles.held))
    fixed = set(_at_one_state(context, terms, averaged - numbers))
    return Roles(averaged - fixed | numbers, held | fixed)


def _terms(
    context: Context,
    body: object,
    scope: Scope,
    bound: frozenset[str],
    is_whole: bool,
    opened: set[str],
) -> Iterator[_Term]:
    """Each abbreviation is `opened` once, since some double at each step, or run in a circle."""
    closed = tree.Chance, tree.Moment, tree.Ranged, tree.Over, tree.Integral, tree.Weighted
    for node in tree.walk(body, *closed):
        is_all = is_whole and node is body
        match node:
            case tree.Chance() | tree.Moment():
                yield _Term(node, scope, bound, is_all)
            case tree.Ranged():
                for indices in context.expansion.instances([node.span], scope.indices):
                    inner = replace(scope, indices=indices)
                    yield from _terms(context, node.body, inner, bound, False, opened)
            case tree.Over() | tree.Integral():
                wider = bound | _names(node.binders)
                yield from _terms(context, node.body, scope, wider, False, opened)
            case tree.Weighted():
                weights = (n for n in tree.walk(node.weight) if isinstance(n, tree.Chance))
                wider = bound | _names([weight.events for weight in weights])
                yield from _terms(context, (node.weight, node.body), scope, wider, False, opened)
            case tree.Call():
                yield _Term(node, scope, bound, is_all)
                name = defined_name(context, context.naming.single(node.name, scope.indices))
                definition = context.declarations.definitions[name] if name else None
                if name and definition and definition.body is not None and name not in opened:
                    opened.add(name)
                    inner, wider = Scope(definition.indices), bound | _names(definition.parameters)
                    yield from _terms(context, definition.body, inner, wider, is_all, opened)


def _names(root: object) -> set[str]:
    return {node.text.lower() for node in tree.walk(root) if isinstance(node, tree.Name)}


def _at_one_state(context: Context, terms: list[_Term], names: set[str]) -> Iterator[str]:
    """Those of the names that are not averaged: the y of E[p(y | X)], or the A of E[P(A | X)]."""
    has_capital = not all(map(is_lower_case, names))
    for term in terms:
        chance = term.node
        if not isinstance(chance, tree.Chance):
            continue
        is_conditional = term.is_whole and chance.given is not None
        for entry in (*chance.events.entries, *(chance.given.entries if chance.given else ())):
            listed = members(context, entry, term.scope) if isinstance(entry, tree.Name) else ()
            for member in listed:
                if member.name not in names or not term.is_free(member.name):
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


def _roles(context: Context, body: object, scope: Scope) -> Roles:
    roles = Roles(set(), set())
    closed = tree.Moment, tree.Ranged, tree.Call, tree.Stated, tree.Marked, tree.Name, tree.Row
    for node in tree.walk(body, *closed):
        inner: list[Roles] = []
        match node:
            case tree.Ranged():
                for indices in context.expansion.instances([node.span], scope.indices):
                    inner.append(_roles(context, node.body, replace(scope, indices=indices)))
            case tree.Moment():
                _check_conditions(context, node, scope)
                inner.append(_roles(context, node.given, scope))
                for part in node.parts:  # what stays fixed in an inner mean does in this one too
                    roles.held.update(roles_in_mean(context, part, scope).held)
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
    numbers = [name for part in inner.parts for name in numbers_in(context, part, scope)]
    if inner.given is None or all(map(is_lower_case, numbers)):
        return
    for entry in inner.given.entries:
        for member in members(context, entry, scope) if isinstance(entry, tree.Name) else ():
            if free_event(context, member, Scope())[0] == member.name:
                refuse_if_perhaps_state(context, member)


def numbers_in(context: Context, node: tree.Expression, scope: Scope) -> Iterator[str]:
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
                yield from numbers_in(context, node.body, replace(scope, indices=indices))
        case tree.Terms(terms=parts) | tree.Factors(factors=parts):
            for _, part in parts:
                yield from numbers_in(context, part, scope)
        case tree.Power(base=inner) | tree.Bracketed(inner=inner) | tree.Logarithm(argument=inner):
            yield from numbers_in(context, inner, scope)
