"""Pearl's hat: in a model that has X, P(y | x̂) is P(y | do(x))."""

from dataclasses import replace

from indep.text.shorthand.draft import Draft
from indep.text.syntax import tree

_HAT = "\u0302"


def read_hats(draft: Draft) -> None:
    if not (draft.declarations.model or draft.has_header("model")):
        return

    def action(entry: tree.Entry) -> tree.Entry:
        if not (isinstance(entry, tree.Name) and entry.stem == entry.variant_of + _HAT):
            return entry
        value = tree.Name(entry.at, entry.variant_of)
        has_own_name = draft.is_declared(entry.stem) or draft.is_declared(entry.stem.upper())
        return entry if has_own_name else tree.Do(entry.at, tree.Group(entry.at, (value,)))

    def with_actions(node: tree.Node) -> tree.Node | None:
        if not isinstance(node, tree.Chance) or node.given is None:
            return None
        return replace(node, given=tree.Group(node.at, tuple(map(action, node.given.entries))))

    if any(name.variant_of for name in draft.nodes(tree.Name)):
        draft.rewrite(with_actions)
