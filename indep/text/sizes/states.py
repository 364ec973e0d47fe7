"""A sum from 1 to a letter, as one over the states of a variable: the C_k of K classes."""

from indep.kernel.core.sizes import Index
from indep.text.elaborate.families import indexed_by
from indep.text.sizes.surface import Tree, index_of, with_parts
from indep.text.syntax import tree

_ONE = Index("", 1)


def over_states(root: Tree) -> Tree:
    """Each sum that may be meant so loses its ends."""

    def changed(node: tree.Node) -> tree.Node:
        node = with_parts(node, changed)
        if not (isinstance(node, tree.Ranged) and _may_be_over_states(node)):
            return node
        binders = tree.Group(node.at, (tree.Name(node.span.at, node.span.counter),))
        return tree.Over(node.at, "sum", binders, node.body)

    return changed(root)  # type: ignore[return-value]


def _may_be_over_states(node: tree.Ranged) -> bool:
    """Its index must stand in a probability, outside any logarithm."""
    first, last = index_of(node.span.first), index_of(node.span.last)
    if node.operator != "sum" or first != _ONE or not last or not last.letter or last.offset:
        return False
    parts = tree.walk(node.body, tree.Logarithm)
    return bool(indexed_by([p for p in parts if isinstance(p, tree.Chance)], node.span.counter))
