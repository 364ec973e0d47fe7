"""Factorizations as books write them: of events, with undeclared factors, or in logarithms."""

import re
from dataclasses import replace

from indep.kernel.core.errors import InputError
from indep.text.conventions import ADDED_CONSTANTS
from indep.text.elaborate.families import bare_binder, indexed_by
from indep.text.elaborate.witnesses import factors_of
from indep.text.names import spelled_out
from indep.text.shorthand.draft import Draft, bare_name, call_in, nodes_of
from indep.text.syntax import tree
from indep.text.syntax.macros import FAMILIES

_PARAMETER = re.compile(r"(?i:(?:var)?(?:theta|phi)|alpha|beta|eta|lambda|mu|sigma|w)(?![a-z])")
_KRONECKER = ("delta", "δ")  # one function, and not just some
_BEYOND_INTERSECTIONS = (
    *(tree.Union, tree.Complement, tree.Without, tree.Stated, tree.Marked),
    *(tree.Over, tree.Information, tree.Moment, tree.Statement, tree.Denial),
)


def read_long_intersections(draft: Draft) -> None:
    """A_1 ∩ ... ∩ A_n as A_1, ..., A_n, where that asks the same.

    A lone comparison of such probabilities holds of all events just if it holds at all states.
    """
    meets = draft.nodes(tree.Intersection)
    if not any(isinstance(node, tree.Row | tree.IndexRange) for node in tree.walk(meets)):
        return
    is_lone = not draft.premises and not draft.headers and len(draft.nodes(tree.Chain)) == 1
    if not is_lone or any(map(draft.nodes, _BEYOND_INTERSECTIONS)):
        return

    def listed(node: tree.Node) -> tree.Group | None:
        if not isinstance(node, tree.Intersection):
            return None
        return tree.Group(node.at, tree.replaced(node.parts, listed))

    draft.rewrite(listed)


def read_factorizations(draft: Draft) -> None:
    """The premise p(x, y, z) = g(x, z) h(y, z) says that there are such functions."""
    premises = [(place, _for_some(draft, node) or node) for place, node in draft.premises]
    if any(isinstance(node, tree.ForSome) for _, node in premises):
        draft.set_premises(premises)


def _for_some(draft: Draft, node: object) -> tree.ForSome | None:
    if not isinstance(node, tree.Chain):
        return None
    parts = tree.walk(node, tree.Chance, tree.Call)
    calls = [call for part in parts if (call := call_in(part))]
    names = [call.name for call in calls]
    if sum(call.arguments is not None for call in calls) < 2:
        return None
    if any(FAMILIES.fullmatch(name.text) or not draft.is_free(name.text) for name in names):
        return None
    if any(name.text in _KRONECKER for name in names):
        return None
    if sum(call.name in names for call in draft.nodes(tree.Call)) > len(calls):
        return None  # another line may know more of them
    claim = tree.ForSome(node.at, node, tuple(names))
    try:
        factors_of(claim)
    except InputError:
        return None
    return claim


def read_added_constants(draft: Draft) -> None:
    """log p(a | b) = log x + log y + const is p(a | b) ∝ x y."""
    names = {bare_name(call) for call in draft.nodes(tree.Call)}.intersection(ADDED_CONSTANTS)
    if names and all(name and draft.is_free(name) for name in names):
        draft.rewrite(_as_proportion)


def _as_proportion(node: tree.Node) -> tree.Chain | None:
    match node:
        case tree.Chain(
            first=tree.Logarithm(argument=left),
            links=(tree.Link(relation="=", right=tree.Terms(terms=(*terms, (1, last)))) as link,),
        ) if bare_name(last) in ADDED_CONSTANTS:
            left = left.inner if isinstance(left, tree.Bracketed) else left
            right = _exponential(tree.Terms(link.at, tuple(terms)))
            has_one_base = len({log.natural for log in nodes_of(node, tree.Logarithm)}) == 1
            if right and has_one_base and isinstance(left, tree.Chance) and _is_posterior(left):
                return tree.Chain(node.at, left, (tree.Link(link.at, "∝", right),))
    return None


def _is_posterior(chance: tree.Chance) -> bool:
    """Only a bar shows what the constant is free of. That of a likelihood may be free of θ."""
    front, back = (
        any(_PARAMETER.match(spelled_out(name.stem)) for name in nodes_of(side, tree.Name))
        for side in (chance.events, chance.given)
    )
    return chance.given is not None and (front or not back)


def _exponential(node: tree.Expression) -> tree.Expression | None:
    """The product of which this is the logarithm, if it is a sum of logarithms."""
    match node:
        case tree.Logarithm(may_end_early=False):
            return tree.Bracketed(node.at, node.argument)
        case tree.Bracketed():
            return _exponential(node.inner)
        case tree.Terms():
            factors = [(sign, part) for sign, term in node.terms if (part := _exponential(term))]
            if len(factors) == len(node.terms):
                return tree.Bracketed(node.at, tree.Factors(node.at, tuple(factors)))
        case tree.Ranged(operator="sum") if body := _exponential(node.body):
            return tree.Bracketed(node.at, replace(node, operator="product", body=body))
        case tree.Over(operator="sum") if body := _exponential(node.body):
            letter = bare_binder(node.binders)
            if letter and indexed_by(body, letter):
                return tree.Bracketed(node.at, replace(node, operator="product", body=body))
    return None
