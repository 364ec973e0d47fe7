"""Factorizations "for some functions".

As a premise, that only declares the functions. Anywhere else it is the independences that it is
equivalent to, by the factorization criterion or, with no zeros, by Hammersley and Clifford.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from indep.kernel.core.language import Claim, Independence, Names, Probability
from indep.text.elaborate.building import all_of
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.expressions import read_expression
from indep.text.elaborate.sets import plain_events
from indep.text.elaborate.witnesses import factors_of, spelling_of
from indep.text.syntax import tree

_MOST_FACTORS = 40


def read_factorization(context: Context, node: tree.ForSome, scope: Scope) -> Claim:
    chance, factors = factors_of(node)
    joint = read_expression(context, chance, scope)
    scopes = [
        plain_events(context, factor.arguments, scope, occurring=False)
        for factor in factors
        if factor.arguments is not None
    ]
    events = joint.events + joint.given if isinstance(joint, Probability) else ()
    if not isinstance(joint, Probability) or any(state is not None for _, state in events):
        raise chance.at.error("a factorization is of whole variables, with no state fixed")
    covered = {event for part in scopes for event in part}
    if not set(joint.events) <= covered <= set(events) or len(scopes) > _MOST_FACTORS:
        raise node.at.error(
            "the functions must have the variables of the probability, and no other"
        )
    outcome, given = tuple(dict(joint.events)), tuple(dict(joint.given))
    parts = [tuple(dict(part)) for part in scopes]
    is_absorbed = any(set(given) <= set(part) for part in parts)
    if not is_absorbed and len(parts) > 1 and node.claim.links[0].relation != "∝":
        raise node.at.error(
            "no independence says this; write ∝, or give one function each condition"
        )
    statements = _statements(context, tuple(dict.fromkeys(outcome + given)), [*parts, given])
    if statements is None:
        raise node.at.error(
            "these functions form a loop, and then no independence says that they exist"
            + (
                ""
                if context.declarations.positive
                else "; without zeros one may, so add `positive`"
            )
        )
    claim = all_of(statements or [Independence((), ())])
    if statements:
        listed = ", ".join(spelling_of(name) for name in node.functions)
        context.resolver.notes[
            f"Read `for some {listed}` as the independences that say the same."
        ] = None
    return claim


def _statements(context: Context, names: Names, parts: list[Names]) -> list[Independence] | None:
    scopes = [set(part) for part in parts]
    statements = list(_along_a_tree(names, scopes))
    if len(scopes) == 1:
        return statements
    model = context.declarations.model
    has_no_zero = context.declarations.positive or bool(
        model and not model.directed and not model.fixed
    )
    if not has_no_zero or not _are_cliques(parts):
        return None
    return [
        Independence((a,), (b,), tuple(name for name in names if name not in (a, b)))
        for a, b in combinations(names, 2)
        if not any(a in part and b in part for part in parts)
    ]


def _along_a_tree(names: Names, scopes: list[set[str]]) -> Iterator[Independence]:
    """Remove in turn each scope whose overlap with the others lies in one of them."""

    def ordered(chosen: set[str]) -> Names:
        return tuple(name for name in names if name in chosen)

    while len(scopes) > 1:
        for place, scope in enumerate(scopes):
            others = scopes[:place] + scopes[place + 1 :]
            rest = set().union(*others)
            if any(scope & rest <= other for other in others):
                if scope - rest and rest - scope:
                    x, y, z = map(ordered, (scope - rest, rest - scope, scope & rest))
                    yield Independence(x, y, z)
                del scopes[place]
                break
        else:
            return


def _are_cliques(parts: Sequence[Names]) -> bool:
    """Whether variables that share a scope in pairs all share one (Gilmore's criterion)."""
    scopes = [set(part) for part in parts]
    return all(
        any((a & b) | (b & c) | (a & c) <= scope for scope in scopes)
        for a, b, c in combinations(scopes, 3)
    )
