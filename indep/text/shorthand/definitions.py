"""Premises that only give a name: α_t(z_t) = p(x_{1:t}, z_t), or L(q) = E_q[log p(x, z)]."""

from indep.text.shorthand.draft import Draft, Line, free_names, nodes_of
from indep.text.syntax import tree
from indep.text.syntax.macros import FAMILIES

_BOUNDS = ("L", "ELBO", "F", "J")  # their arguments are no variables, as in L(q, θ)
# g(x) = p(x | y) may say that the right side does not depend on y.
_SOME_FUNCTION = ("f", "g", "h", "phi", "psi", "φ", "ϕ", "ψ")


def read_definitions(draft: Draft) -> None:
    for line in list(draft.premises):
        place, premise = line
        chain = premise.claim if isinstance(premise, tree.Repeated) else premise
        match chain:
            case tree.Chain(
                first=tree.Call() as head, links=(tree.Link(relation="=", right=body),)
            ) if _is_defined_by(draft, head, body):
                others = [other for other in draft.premises if other is not line]
                if head.name.text in _BOUNDS and any(nodes_of(body, tree.Logarithm)):
                    _put_in(draft, others, head, body)
                elif _is_whole_text(draft, premise) and _is_abbreviation(draft, others, head, body):
                    draft.set_premises(others)
                    draft.add_header(place, "let", premise.at.source.original)


def _is_defined_by(draft: Draft, head: tree.Call, body: tree.Expression) -> bool:
    """An undeclared name alone on the left of this premise, and of no other."""
    name = head.name
    if name.stem.rstrip("_") in _SOME_FUNCTION or FAMILIES.fullmatch(name.text):
        return False
    is_used = sum(call.name.stem == name.stem for call in draft.nodes(tree.Call)) > 1
    if not is_used or not draft.is_free(name.text):
        return False
    if draft.is_declared(name.stem) or not any(nodes_of(body, tree.Chance)):
        return False
    chains = nodes_of([premise for _, premise in draft.premises], tree.Chain)
    heads = [chain.first for chain in chains if isinstance(chain.first, tree.Call)]
    return sum(call.name.stem == name.stem for call in (*heads, *nodes_of(body, tree.Call))) == 1


def _is_abbreviation(
    draft: Draft, others: list[Line], head: tree.Call, body: tree.Expression
) -> bool:
    """Where nothing else speaks of y, k(x) = p(x | y) may say that y does not matter."""
    elsewhere = nodes_of([head, others, draft.claims], tree.Name)
    known = {name.stem.lower() for name in elsewhere}
    conditions = set(nodes_of([chance.given for chance in nodes_of(body, tree.Chance)], tree.Name))
    free = conditions.intersection(free_names(body))
    return head.arguments is not None and all(name.stem.lower() in known for name in free)


def _is_whole_text(draft: Draft, premise: tree.Node) -> bool:
    sources = [node.at.source for _, node in draft.premises if isinstance(node, tree.Node)]
    return sources.count(premise.at.source) == 1


def _put_in(draft: Draft, others: list[Line], head: tree.Call, body: tree.Expression) -> None:
    if all(call == head for call in draft.nodes(tree.Call) if call.name == head.name):
        draft.set_premises(others)
        draft.put_in(head, body)
