"""h(X) for the entropy of a density, and g(X) for a variable that X determines."""

import re
from collections import Counter

from indep.text.names import listing
from indep.text.shorthand.draft import Draft, Line, bare_name, call_in, nodes_of
from indep.text.syntax import tree

_CHANCE_OF_ERROR = re.compile(r"[DPQ](?:_.*)?")  # h(P_e) and h(D) are binary entropies of numbers


def read_differential_entropies(draft: Draft) -> None:
    """With no bar, h(X, Y) looks like a function. As a whole term, of capitals, it is none."""
    calls = [call for call in draft.nodes(tree.Call) if call.name.text == "h"]
    if not calls or draft.is_declared("h"):
        return
    listed = [[name.text for name in nodes_of(call.arguments, tree.Name)] for call in calls]
    if any(len(names) == 1 and _CHANCE_OF_ERROR.fullmatch(names[0]) for names in listed):
        return
    terms = [term for chain in draft.nodes(tree.Chain) for term in _terms_beside_entropies(chain)]
    if all(call in terms and _is_of_capitals(call) for call in calls):
        draft.rewrite(lambda node: _entropy(node) if node in calls else None)


def _terms_beside_entropies(chain: tree.Chain) -> list[tree.Expression]:
    """Its terms without their numbers; none if one of them is a probability or a variable."""
    pending = [chain.first, *(link.right for link in chain.links)]
    terms: list[tree.Expression] = []
    for node in pending:
        match node:
            case tree.Terms(terms=parts):
                pending += (part for _, part in parts)
            case tree.Bracketed(inner=inner) | tree.Ranged(operator="sum", body=inner):
                pending.append(inner)
            case tree.Factors(factors=((1, tree.Number()), (1, inner))):
                pending.append(inner)
            case _:
                terms.append(node)
    return [] if any(isinstance(t, tree.Chance) or bare_name(t) for t in terms) else terms


def _is_of_capitals(call: tree.Call) -> bool:
    names = list(nodes_of(call.arguments, tree.Name))
    return bool(names) and all(name.stem[:1].isupper() for name in names)


def _entropy(call: tree.Node) -> tree.Information:
    assert isinstance(call, tree.Call) and call.arguments is not None
    return tree.Information(call.at, (call.arguments,), tree.Group(call.at), is_differential=True)


def read_functions_of_variables(draft: Draft) -> None:
    """The premise Y = g(X) is H(Y | X) = 0. So is g(X) itself a variable, with that premise."""
    given = draft.declarations
    if draft.nodes(tree.Integral) or given.gaussian or draft.has_header("continuous", "gaussian"):
        return  # where an entropy of 0 says something else
    if given.positive or draft.has_header("positive"):
        return  # which would leave only constant functions
    if any(entropy.is_differential for entropy in draft.nodes(tree.Information)):
        return
    images = list(dict.fromkeys(draft.nodes(tree.Image)))
    calls = [call for call in draft.nodes(tree.Call) if call.arguments is not None]
    uses = Counter([*(image.stem for image in images), *(call.name.text for call in calls)])
    # One function in two places says more than that each is some function.
    letters = {name for name in "fgh" if uses[name] == 1 and not draft.is_declared(name)}
    if not letters:
        return
    draft.set_premises([_as_entropy(draft, line, letters) for line in draft.premises])
    for image in images:
        if image.stem in letters:
            _name_image(draft, image)


def _as_entropy(draft: Draft, line: Line, letters: set[str]) -> Line:
    match line[1]:
        case tree.Chain(
            first=tree.Call(name=name, arguments=None), links=(tree.Link(relation="=") as link,)
        ) if (call := call_in(link.right)) and call.arguments and call.name.text in letters:
            if name.text in draft.variables() and _is_of_capitals(call):
                return line[0], _determined(name, call.arguments)
    return line


def _name_image(draft: Draft, image: tree.Image) -> None:
    text = f"{image.stem}({listing(name.text for name in image.arguments)})"
    variable = tree.Name(image.at, text, quoted=True)
    draft.rewrite(lambda node: variable if node == image else None)
    premise = _determined(variable, tree.Group(image.at, image.arguments))
    draft.set_premises([*draft.premises, ("", premise)])


def _determined(variable: tree.Name, by: tree.Group) -> tree.Chain:
    at = variable.at
    entropy = tree.Information(at, (tree.Group(at, (variable,)),), by)
    return tree.Chain(at, entropy, (tree.Link(at, "=", tree.Number(at, "0")),))
