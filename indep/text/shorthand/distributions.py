"""A second distribution q, beside p.

Any two distributions are those of one, given the two states of a further variable. So q(z | x)
is read as P(z | x, law=q), and the kernel needs to know of only one.
"""

from indep.text.shorthand.draft import Draft, bare_name, call_in, free_names, nodes_of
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
    if not _is_plainly_a_distribution(draft, of_second) or _may_be_none(draft, of_second):
        return
    _check_hidden_dependence(draft, of_second)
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


def _check_hidden_dependence(draft: Draft, chances: list[tree.Chance]) -> None:
    """Books choose q(z) = p(z | x) for one x. For all x, it would make z and x independent."""
    alternatives = [node for node in draft.nodes(tree.Connected) if node.connective != "and"]
    supposed = [[node for _, node in draft.premises], alternatives]
    for chain in tree.walk(supposed, tree.ForAll):
        if not isinstance(chain, tree.Chain):
            continue
        of_second = [chance for chance in nodes_of(chain, tree.Chance) if chance in chances]
        known = {name.text.lower().rstrip("_") for name in nodes_of(of_second, tree.Name)}
        for name in free_names(chain) if of_second else ():
            if known.isdisjoint((name.text.lower(), name.stem.lower().rstrip("_"))):
                letter, value = of_second[0].letter, name.text.rstrip("_")
                raise name.at.error(
                    f"{letter} may be chosen anew for each {value}; if so, put {value} behind its "
                    f"bar in every line, and if not, end this line with `for all {value}`"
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


def _may_be_none(draft: Draft, chances: list[tree.Chance]) -> bool:
    """A proposal q(x' | x) is no conditional of any one law, and q(x) / Z has another total."""
    if any("'" in name.text or name.variant_of for name in nodes_of(chances, tree.Name)):
        return True
    pairs = {(chance.events, chance.given) for chance in chances}
    if all(given for _, given in pairs) and any(pair[::-1] in pairs for pair in pairs):
        return True
    links = nodes_of([node for _, node in draft.premises], tree.Link)
    return any(_normalises(link, chances) for link in links)


def _normalises(link: tree.Link, chances: list[tree.Chance]) -> bool:
    factors = set(nodes_of(link.right, tree.Chance))
    if not factors or not factors.issubset(chances) or link.relation not in ("=", "∝"):
        return False
    products = nodes_of(link.right, tree.Factors)
    divisors = [factor for product in products for power, factor in product.factors if power < 0]
    has_total = any(isinstance(node, tree.Over | tree.Integral) for node in tree.walk(divisors))
    return link.relation == "∝" or has_total or any(map(bare_name, tree.walk(link.right)))


def _is_plainly_a_distribution(draft: Draft, chances: list[tree.Chance]) -> bool:
    """Elsewhere q(x) may not sum to 1, as the Q(θ) of the EM algorithm does not."""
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
    means_of_logarithms = [node for node in sums if any(nodes_of(node.body, tree.Logarithm))]
    is_in_mean = any(chance in chances for chance in nodes_of(means_of_logarithms, tree.Chance))
    return is_weight or is_divisor or is_in_mean
