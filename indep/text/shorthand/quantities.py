"""Premises that name a quantity beside means: μ = E[X], or Z = X + Y."""

import re
from collections.abc import Collection
from dataclasses import replace

from indep.text.shorthand.draft import Draft, bare_name, nodes_of
from indep.text.syntax import tree
from indep.text.syntax.dots import has_letter_index
from indep.text.syntax.indexed import name_from_text

_LETTER = re.compile(r"[a-zA-Z](?:_?[0-9]+|_.)?")
_RUN_TOGETHER = re.compile(rf"{_LETTER.pattern}(?:(?=[A-Z]){_LETTER.pattern})+|[a-d]{{2}}")
_ALWAYS_RANDOM = re.compile(r"(?:[U-Zeuε]|(?:var)?epsilon)(?:_?[0-9]+)?")
_ARITHMETIC = tree.Terms, tree.Factors, tree.Power, tree.Bracketed, tree.Number, tree.Moment
_MOST_PUT_IN = 10_000  # nodes


def put_in_definitions(draft: Draft) -> None:
    for place in reversed(range(len(draft.premises))):
        match draft.premises[place][1]:
            case tree.Chain(first=left, links=(tree.Link(relation="=", right=right),)):
                if _is_name_for(draft, left, right, is_first=True):
                    _put_in(draft, place, left, right)
                elif _is_name_for(draft, right, left, is_first=False):
                    _put_in(draft, place, right, left)


def _name_in(head: tree.Expression) -> str:
    """Also that of σ^2."""
    return bare_name(head.base if isinstance(head, tree.Power) else head) or ""


def _is_name_for(
    draft: Draft, head: tree.Expression, body: tree.Expression, is_first: bool
) -> bool:
    name = _name_in(head)
    if not name or not draft.is_free(name) or _is_hidden_variable(draft, name):
        return False
    if has_letter_index(body):
        return False  # E[X_i] = μ says that all the means are equal
    parts = [n for n in tree.walk(body, tree.Moment, tree.Call) if isinstance(n, tree.Expression)]
    if not all(isinstance(part, _ARITHMETIC) or bare_name(part) for part in parts):
        return False
    if any(map(_may_vary, parts)):  # E[Y | X] = c says that it does not
        is_random = _ALWAYS_RANDOM.fullmatch(name) or (is_first and name[0].isupper())
        return bool(is_random and bare_name(head) and draft.nodes(tree.Moment))
    is_variable = name[0].isupper() and bare_name(head) and draft.nodes(tree.Moment)
    return bool(is_variable) or any(isinstance(part, tree.Moment) for part in parts)


def _is_hidden_variable(draft: Draft, name: str) -> bool:
    """Y is a variable of its own beside p(y), and beside H(XY)."""
    if not name[0].isupper():
        return False
    return any(text == name.lower() or name in _parts(text) for text in draft.variables())


def _may_vary(part: tree.Expression) -> bool:
    if not isinstance(part, tree.Moment):
        return (text := bare_name(part)) is not None and text != text.lower()
    conditions = part.given.entries if part.given else ()
    return not all(isinstance(c, tree.Stated) and c.state.text.isdecimal() for c in conditions)


def _put_in(draft: Draft, place: int, head: tree.Expression, body: tree.Expression) -> None:
    name = _name_in(head)
    names = filter(None, map(bare_name, draft.nodes(tree.Call)))
    products = {text for text in names if name in _parts(text) and draft.is_free(text)}

    def parted(node: tree.Node) -> tree.Factors | None:
        factors = letters_apart(1, node, products) if isinstance(node, tree.Expression) else []
        return tree.Factors(node.at, tuple(factors)) if len(factors) > 1 else None

    others = draft.premises[:place] + draft.premises[place + 1 :]
    elsewhere = tree.replaced(tuple(node for _, node in (*others, *draft.claims)), parted)
    uses = [call for call in nodes_of(elsewhere, tree.Call) if call.name.text == name]
    heads = [node for node in tree.walk(elsewhere) if node == head]
    inside = list(tree.walk(tree.replaced(body, parted)))
    if not len(uses) == len(heads) > 0 or len(inside) * len(uses) > _MOST_PUT_IN:
        return
    if name not in map(bare_name, inside):
        draft.set_premises(others)
        draft.rewrite(parted)
        draft.put_in(head, body)


def _parts(name: str) -> list[str]:
    return _LETTER.findall(name) if _RUN_TOGETHER.fullmatch(name) else []


def letters_apart(
    power: int, factor: tree.Expression, names: Collection[str]
) -> list[tuple[int, tree.Expression]]:
    """The letters of aXY^2, if it is among the names. The last keeps the exponent."""
    if (name := _name_in(factor)) not in names:
        return [(power, factor)]
    at, letters = factor.at, _LETTER.findall(name)
    parts: list[tree.Expression] = [tree.Call(at, name_from_text(at, text)) for text in letters]
    if isinstance(factor, tree.Power):
        parts[-1] = replace(factor, base=parts[-1])
    return [(power, part) for part in parts]
