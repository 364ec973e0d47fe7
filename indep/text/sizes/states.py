"""A sum from 1 to a letter, as one over the states of a variable: the C_k of K classes."""

from indep.kernel.core.sizes import Index
from indep.text.elaborate.families import indexed_by, uses_letter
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
    chances, counter = [part for part in parts if isinstance(part, tree.Chance)], node.span.counter
    return bool(indexed_by(chances, counter)) or _counts_states(chances, counter)


def _counts_states(root: object, counter: str) -> bool:
    """As k does in P(Z=k), and in P(X=x_k)."""
    stated = (part for part in tree.walk(root) if isinstance(part, tree.Stated))
    return any(
        part.relation == "=" and not part.name.subscripts and uses_letter(part.state, counter)
        for part in stated
    )


def shows_states(root: object) -> bool:
    """Whether each sum with ends is plainly over states: by Z=k, or by x_k beside H(X) or E[X]."""
    nodes = list(tree.walk(root))
    wholes = [node for node in nodes if isinstance(node, tree.Information | tree.Moment)]
    names = (name for name in tree.walk(wholes) if isinstance(name, tree.Name))
    values = {f"{name.stem.lower()}_" for name in names if name.stem.isupper()}

    def is_plain(node: tree.Ranged) -> bool:
        stems = {name.stem for name in indexed_by(node.body, node.span.counter)}
        return stems <= values and (bool(stems) or _counts_states(node.body, node.span.counter))

    return all(is_plain(node) for node in nodes if isinstance(node, tree.Ranged))
