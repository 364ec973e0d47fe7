"""Short ways to write the relatives of a member of a DAG: pa_i, pa(i) and x_{pa_i}."""

from indep.text.sizes.surface import Tree, with_parts
from indep.text.syntax import tree
from indep.text.syntax.entries import KINSHIP_OF, relatives_by_subscript


def with_relatives(root: Tree, stem: str | None) -> Tree:
    """With no DAG only pa_i is read so, in order to be refused; an_t may be a family."""

    def of(node: tree.Node, kinship: tree.Kinship, below: tuple[tree.Subscript, ...]) -> tree.Node:
        member = tree.Name(node.at, stem or "X_", below)
        return tree.Relatives(node.at, kinship, tree.Group(node.at, (member,)))

    def changed(node: tree.Node) -> tree.Node:
        match node:
            case tree.Relatives(of=tree.Group(entries=(tree.Name(subscripts=()) as index,))):
                return of(node, node.kinship, (tree.Label(index.at, index.stem),)) if stem else node
            case tree.Name(quoted=False, subscripts=(_,)):
                kinship = KINSHIP_OF.get(node.stem[:-1].lower())
                if kinship and (stem or kinship == "pa"):
                    return of(node, kinship, node.subscripts)
                if stem and (short := relatives_by_subscript(node.label or "")):
                    return of(node, short[0], (tree.Label(node.at, short[1]),))
                return node
        return with_parts(node, changed)

    return changed(root)  # type: ignore[return-value]
