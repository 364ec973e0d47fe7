"""A second distribution q, beside p.

Any two distributions are those of one, given the two states of a further variable. So q(z | x)
is read as P(z | x, law=q), and the kernel needs to know of only one.
"""

from indep.text.shorthand.draft import Draft, call_in, nodes_of
from indep.text.syntax import tree

_SWITCH = "law"


def read_second_distribution(draft: Draft) -> None:
    chances = draft.probabilities()
    letters = {(chance.letter, chance.parameter) for chance in chances}
    others = {letter for letter, _ in letters} - {"P"}
    if len(letters) != 2 or others not in ({"q"}, {"Q"}) or all(c.letter != "P" for c in chances):
        return
    (second,) = others
    if draft.is_declared(second) or not draft.is_free(_SWITCH) or not _has_room(draft):
        return
    of_second = [chance for chance in chances if chance.letter == second]
    if not _is_plainly_a_distribution(draft, of_second):
        return
    _check_support(draft)
    at = chances[0].at

    def switch(state: str) -> tree.Stated:
        return tree.Stated(at, tree.Name(at, _SWITCH), "=", tree.Name(at, state, quoted=True))

    def conditioned(node: tree.Node) -> tree.Chance | None:
        if not isinstance(node, tree.Chance) or call_in(node):
            return None
        given = (*(node.given.entries if node.given else ()), switch(node.letter.lower()))
        return tree.Chance(node.at, "P", node.events, tree.Group(node.at, given))

    draft.rewrite(conditioned)
    if draft.premises:  # which would otherwise say nothing where one of the states is impossible
        is_possible = tree.Link(at, ">", tree.Number(at, "0"))
        laws = (tree.Chance(at, "P", tree.Group(at, (switch(state),))) for state in "pq")
        stated = [("", tree.Chain(at, law, (is_possible,))) for law in laws]
        draft.set_premises(draft.premises + stated)
    draft.notes.append(
        f"Read p and {second} as two distributions: p is that given {_SWITCH}=p, "
        f"and {second} that given {_SWITCH}=q."
    )


def _check_support(draft: Draft) -> None:
    """E_q[p / q] misses what lies where q is 0. Books mostly suppose that nothing does."""
    if draft.declarations.positive or draft.has_header("positive"):
        return
    for mean in (node for node in draft.nodes(tree.Weighted) if not node.is_divergence):
        products = (n for n in tree.walk(mean.body, tree.Logarithm) if isinstance(n, tree.Factors))
        for power, factor in (part for product in products for part in product.factors):
            if power < 0 and any(nodes_of(factor, tree.Chance)):
                raise factor.at.error(
                    "the answer may turn on whether this can be 0; add the line `positive`"
                )


def _has_room(draft: Draft) -> bool:
    """Whether all that is said is plainly said of one of the two."""
    declarations = draft.declarations
    if declarations.model or declarations.default or declarations.gaussian:
        return False
    if not all(isinstance(node, tree.Node) for _, node in (*draft.premises, *draft.claims)):
        return False
    kinds = tree.Statement, tree.Moment, tree.Information, tree.ForSome, tree.Do
    return not any(map(draft.nodes, kinds)) and not draft.has_header("model", "dag", "let")


def _is_plainly_a_distribution(draft: Draft, chances: list[tree.Chance]) -> bool:
    """Elsewhere q(x) may not sum to 1. A proposal q(x' | x) is no conditional of any one law."""
    if any("'" in name.text or name.variant_of for name in nodes_of(chances, tree.Name)):
        return False
    is_weight = any(weighted.weight in chances for weighted in draft.nodes(tree.Weighted))
    is_divisor = any(
        chance in chances
        for weighted in draft.nodes(tree.Weighted)
        if weighted.is_divergence
        for chance in nodes_of(weighted.body, tree.Chance)
    )
    is_divisor |= any(
        (-1, chance) in product.factors
        for product in draft.nodes(tree.Factors)
        for chance in chances
    )
    sums: list[tree.Over | tree.Integral | tree.Weighted]
    sums = [*draft.nodes(tree.Over), *draft.nodes(tree.Integral), *draft.nodes(tree.Weighted)]
    has_mean_logarithm = any(nodes_of([node.body for node in sums], tree.Logarithm))
    return is_weight or is_divisor or has_mean_logarithm
