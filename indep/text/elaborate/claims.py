"""Surface claims in the kernel's language: connectives, quantifiers and side conditions."""

from dataclasses import replace
from typing import assert_never

from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import (
    Claim,
    Each,
    Event,
    Inequality,
    Intervention,
    Probability,
    Product,
    conjuncts,
    negation,
    nodes_in,
)
from indep.kernel.core.schema import MAX_NESTING
from indep.text.elaborate.building import all_of, any_of, independence
from indep.text.elaborate.chains import ChainReader
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.existence import read_factorization
from indep.text.elaborate.families import split_for_all
from indep.text.elaborate.sets import members, variables
from indep.text.elaborate.statements import read_same_set, read_statement
from indep.text.elaborate.sums import is_loose
from indep.text.names import listing, lowered, quote
from indep.text.syntax import tree


def read_claim(context: Context, node: tree.Claim, scope: Scope) -> Claim:
    if scope.depth > MAX_NESTING:
        raise node.at.error(
            f"the claim nests deeper than the limit of {MAX_NESTING}", OversizeError
        )
    match node:
        case tree.Statement():
            return read_statement(context, node, scope)
        case tree.Chain():
            if uncorrelated := _zero_covariance(context, node, scope):
                return uncorrelated
            chain = ChainReader(context, node.first, scope)
            return all_of([chain.read(link) for link in node.links])
        case tree.ForSome() if node in context.plain_equations:
            return read_claim(context, node.claim, scope)
        case tree.ForSome():
            return read_factorization(context, node, scope)
        case tree.SameSet():
            return read_same_set(context, node, scope)
        case tree.Repeated():
            each = context.expansion.repetitions(node.spans)
            return all_of([read_claim(context, node.claim, Scope(indices)) for indices in each])
        case tree.ForAll():
            return _for_all(context, node, scope)
    inner = replace(scope, depth=scope.depth + 1)
    match node:
        case tree.EachOf():
            return Each(node.span, read_claim(context, node.claim, inner))
        case tree.Denial():
            return negation(read_claim(context, node.denied, inner))
        case tree.Lines(claims=parts) | tree.Connected(connective="and", parts=parts):
            return all_of([read_claim(context, part, inner) for part in parts])
        case tree.Connected():
            return _connected(context, node, inner)
        case tree.Provided():
            return _provided(context, node, inner)
    assert_never(node)


def _zero_covariance(context: Context, node: tree.Chain, scope: Scope) -> Claim | None:
    """Between Gaussians, that is independence."""
    match node:
        case tree.Chain(
            first=tree.Moment(
                kind="Cov",
                parts=(tree.Call(arguments=None) as x, tree.Call(arguments=None) as y),
                given=given,
            ),
            links=(tree.Link(relation="=" | "!=" as relation, right=tree.Number(digits="0")),),
        ) if context.declarations.gaussian:
            first, second = (variables(context, call.name, scope) for call in (x, y))
            conditions = variables(context, given, scope) if given else ()
            claim = independence(first, second, [(name, None) for name in conditions])
            return claim if relation == "=" else negation(claim)
    return None


def _connected(context: Context, node: tree.Connected, scope: Scope) -> Claim:
    """Each side ranges over its own states, so a value that is free on two is refused."""
    outer, size = context.spelled, context.expansion.size
    sides: list[Claim] = []
    seen: set[Event] = set()
    for part in node.parts:
        context.spelled = set()
        sides.append(read_claim(context, part, scope))
        if shared := context.spelled & seen:
            name = min(name for name, _ in shared)
            fix = f"write {quote(name)} if each side has all states on its own, or name a state"
            raise node.at.error(f"{lowered(name)} is free on both sides, which is ambiguous; {fix}")
        seen |= context.spelled
    context.spelled = outer | seen
    if node.connective == "or":
        return any_of(sides)
    ways = {"=>": [sides], "<=": [sides[::-1]], "<=>": [sides, sides[::-1]]}[node.connective]
    context.expansion.grow(node.at, (context.expansion.size - size) * (len(ways) - 1))
    return all_of(any_of([*map(negation, conjuncts(given)), then]) for given, then in ways)


def _for_all(context: Context, node: tree.ForAll, scope: Scope) -> Claim:
    """A claim is about all states anyway. But a letter such as k, in P(X=k), becomes free by it."""
    spans, names = split_for_all(node, context.expansion.families or {})
    claims = []
    for indices in context.expansion.instances(spans, scope.indices):
        inner = replace(scope, indices=indices)
        listed = members(context, names, inner)
        loose = {member.name: member for member in listed if is_loose(context, member)}
        binders: dict[str, dict[str, Event]] = {name: {} for name in loose}
        claims.append(read_claim(context, node.claim, replace(inner, binders=binders)))
        for name, states_of in binders.items():
            if len(states_of) > 1:
                cause = f"{name} stands for states of both {listing(states_of)}"
                raise loose[name].at.error(f"{cause}; use a name for each")
    return all_of(claims)


def _provided(context: Context, node: tree.Provided, scope: Scope) -> Claim:
    claim, condition = (read_claim(context, part, scope) for part in (node.claim, node.condition))
    is_listed = isinstance(claim, Inequality) and claim.right == 0
    if not node.worded and (context.is_assuming or is_listed):
        return all_of([claim, condition])
    if isinstance(condition, Inequality) and isinstance(condition.left, Probability):
        needed = {*condition.left.events, *condition.left.given}
        if any(needed <= events for events in _divided_by(claim)):
            return claim
    raise node.at.error(
        "a claim is only about states where it is defined; give any other condition as a premise"
    )


def _divided_by(claim: Claim) -> list[set[Event]]:
    """The events that must be possible wherever the claim says anything."""
    events = []
    for node in nodes_in(claim):
        if isinstance(node, Probability | Intervention):
            events.append(set(node.given))
        elif isinstance(node, Product):
            divisors = (d for d in node.divisors if isinstance(d, Probability))
            events += ({*divisor.events, *divisor.given} for divisor in divisors)
    return events
