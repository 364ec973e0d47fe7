"""Means as books write them: EX, and the a and g of E[a g(X)]."""

import re
from collections.abc import Sequence
from typing import Any

from indep.text.shorthand.draft import Draft, bare_name, call_in, nodes_of
from indep.text.shorthand.quantities import letters_apart
from indep.text.syntax import tree

# As EX, EXY and EXEY, but not ELBO.
_RUN_INTO_E = re.compile(r"(?:E(?:[U-Z]+|[A-DF-T])(?:_[0-9a-z])?)+")
_CONSTANT = re.compile(r"(?P<letter>[a-d]|alpha|beta)(?:[A-Z](?:_?[0-9a-z])?)*")
_FUNCTIONS = ("f", "g", "h")


def bracket_means(draft: Draft) -> None:
    """EX^2 is E[X^2], and E log p(X) is E[log p(X)]."""
    names = {name for call in draft.nodes(tree.Call) if (name := bare_name(call))}
    means = {name for name in names if name == "E" or _RUN_INTO_E.fullmatch(name)}
    means = set(filter(draft.is_free, means))
    if not means or not draft.is_free("E"):
        return

    def bracketed(node: tree.Node) -> tree.Node | None:
        if not isinstance(node, tree.Expression):
            return None
        factors = node.factors if isinstance(node, tree.Factors) else ((1, node),)
        if isinstance(node, tree.Factors) and node.is_fraction:
            return None
        parts = [part for factor in factors for part in letters_apart(*factor, means - {"E"})]
        starts = [place for place, (_, part) in enumerate(parts) if bare_name(part) == "E"]
        ends = [*starts[1:], len(parts)]
        if not starts or any(power < 0 for power, _ in parts[starts[0] :]):
            return None
        opened = list(tree.replaced(tuple(parts[: starts[0]]), bracketed))
        for start, end in zip(starts, ends, strict=True):
            body = parts[start + 1 : end]
            if len(body) != 1 and not (body and all(_is_capital(part) for _, part in body)):
                return None
            inner = tree.replaced(_product(node, body), bracketed)
            opened.append((1, tree.Moment(node.at, "E", (inner,), None)))
        return _product(node, opened)

    draft.rewrite(bracketed)


def _is_capital(factor: tree.Node) -> bool:
    name = bare_name(factor.base if isinstance(factor, tree.Power) else factor)
    return name is not None and name[0].isupper()


def _product(beside: tree.Node, factors: Sequence[tuple[int, Any]]) -> tree.Expression:
    only: tree.Expression = factors[0][1]
    return only if len(factors) == 1 else tree.Factors(beside.at, tuple(factors))


def declare_constants_and_functions(draft: Draft) -> None:
    """Those that stand in a mean, if only the equations of the claim have them.

    A declared one is never negative, but an identity that holds for all such holds for any.
    """
    bodies = [*(m.parts for m in draft.nodes(tree.Moment)), *(w.body for w in _weighted(draft))]
    links = nodes_of([node for _, node in draft.claims], tree.Link)
    if not bodies or any(link.relation != "=" for link in links):
        return
    if draft.nodes(tree.Denial) or any(c.connective != "and" for c in draft.nodes(tree.Connected)):
        return
    divisors = [f for node in draft.nodes(tree.Factors) for power, f in node.factors if power < 0]
    elsewhere = _scalars([[node for _, node in draft.premises], draft.nodes(tree.Logarithm)])
    in_means = _scalars(bodies)
    for name in sorted(in_means - elsewhere):
        if draft.is_declared(name):
            continue
        if name in _FUNCTIONS and name not in _scalars(divisors) and _is_function(draft, name):
            draft.add_header("", "function", name)
            draft.notes.append(f"Read {name} as any function.")
        elif name not in _FUNCTIONS and _is_constant(draft, name, bodies):
            draft.add_header("", "constant", name)
            draft.notes.append(f"Read {name} as any constant.")


def _weighted(draft: Draft) -> list[tree.Weighted]:
    return [node for node in draft.nodes(tree.Weighted) if not node.is_divergence]


def _scalars(root: object) -> set[str]:
    """The letters there that books use for functions and constants."""
    letters = set()
    for call in nodes_of(root, tree.Call):
        name = call.name.text
        if call.arguments is not None and name in _FUNCTIONS:
            letters.add(name)
        elif bare_name(call) and (constant := _CONSTANT.fullmatch(name)):
            letters.add(constant["letter"])
        elif bare_name(call) and re.fullmatch("[a-d]{2}", name):
            letters.update(name)
    return letters


def _is_function(draft: Draft, name: str) -> bool:
    """Beside an integral or a sum with no other weight, f is the density."""
    if any(bare_name(call) == name for call in draft.nodes(tree.Call)):
        return False
    chances = draft.nodes(tree.Chance)
    if name != "f":
        return True
    has_other_weight = any(call_in(chance) is None for chance in chances)
    is_conditional = any(c.letter == "f" and c.given and not c.names_variables for c in chances)
    has_sum = any(map(draft.nodes, (tree.Integral, tree.Over)))
    return not is_conditional and (has_other_weight or not has_sum)


def _is_constant(draft: Draft, name: str, bodies: object) -> bool:
    """Among small letters alone, as in E[a b] = E[a] E[b], it may be a variable."""
    numbers = [text for call in nodes_of(bodies, tree.Call) if (text := bare_name(call))]
    variables = draft.variables()
    if name in variables or name.capitalize() in (*variables, *numbers):
        return False
    lines = [node for _, node in draft.claims]
    outside = (bare_name(node) for node in tree.walk(lines, tree.Moment, tree.Weighted))
    return name in outside or any(text != text.lower() for text in numbers)
