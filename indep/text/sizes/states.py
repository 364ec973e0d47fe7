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
    return bool(indexed_by(chances, counter) or _with_counted_state(chances, counter))


def _with_counted_state(root: object, counter: str) -> set[str]:
    """Z for P(Z=k), and X for P(X=x_k)."""
    return {
        part.name.stem
        for part in tree.walk(root)
        if isinstance(part, tree.Stated) and part.relation == "=" and not part.name.subscripts
        if uses_letter(part.state, counter)
    }


def shows_states(root: object) -> bool:
    """Whether each sum with ends is plainly over states: by Z=k, or by x_k beside H(X) or E[X].

    Of two sums over one variable that end at different letters, one leaves states out.
    """
    nodes = list(tree.walk(root))
    wholes = [node for node in nodes if isinstance(node, tree.Information | tree.Moment)]
    names = (name for name in tree.walk(wholes) if isinstance(name, tree.Name))
    variable_of = {f"{name.stem.lower()}_": name.stem for name in names if name.stem.isupper()}
    ends: dict[str, tree.Index] = {}
    for ranged in (node for node in nodes if isinstance(node, tree.Ranged)):
        counter, last = ranged.span.counter, ranged.span.last
        stems = {name.stem for name in indexed_by(ranged.body, counter)}
        if not stems <= variable_of.keys():
            return False
        variables = _with_counted_state(ranged.body, counter) | {variable_of[s] for s in stems}
        if not variables or any(ends.setdefault(name, last) != last for name in variables):
            return False
    return True
