"""A second distribution q, and a bare letter for a distribution, as in KL(q ‖ p) or E_q[...].

Any two distributions are those of one, given the two states of a further variable. So q(z | x)
is read as P(z | x, law=q), and the kernel needs to know of only one.
"""

from indep.text.names import spelled_out
from indep.text.shorthand.draft import Draft, call_in, nodes_of
from indep.text.syntax import tree

_SWITCH = "law"
_LETTERS = {"p": "P", "P": "P", "q": "q", "Q": "Q"}  # as a probability has them


def _chances(draft: Draft) -> list[tree.Chance]:
    """Beside p or q, the letter f is a function."""
    return [chance for chance in draft.nodes(tree.Chance) if call_in(chance) is None]


def give_letters_their_variables(draft: Draft) -> None:
    """A bare letter is the one probability that the question writes with it."""
    weighted = draft.nodes(tree.Weighted)
    if not weighted and not draft.nodes(tree.Information):
        return
    slots = [w.weight for w in weighted] + [w.body for w in weighted if w.is_divergence]
    calls = [s for s in slots if isinstance(s, tree.Call) and _is_letter(draft, s.name)]
    chances = _chances(draft)
    has_bare_p = chances and "p" in draft.variables()  # as in H(p) beside p(x)
    if not (calls or has_bare_p or any(chance.letter in "qQ" for chance in chances)):
        return
    has_variables = bool(chances) or any(call.arguments for call in calls)
    outcomes = {chance.events for chance in chances} | {c.arguments for c in calls if c.arguments}

    def written_out(name: tree.Name, drawn: tree.Group | None = None) -> tree.Chance | None:
        letter, _, below = name.text.partition("_")
        letter, parameter = _LETTERS[letter], spelled_out(below)
        forms = {c for c in chances if c.letter == letter and drawn in (None, c.events)}
        if len(forms) == 1 and parameter in ("", (form := next(iter(forms))).parameter):
            # The p of KL(q ‖ p) beside p(x, z) may be the posterior, though that is not written.
            if letter != "P" or (form.given is None and (drawn or len(outcomes) == 1)):
                return form
        elif not forms and (drawn or (not has_variables and not draft.variables() - {*_LETTERS})):
            events = drawn or tree.Group(name.at, (tree.Name(name.at, "x"),))
            return tree.Chance(name.at, letter, events, None, parameter)
        return None

    def changed(node: tree.Node) -> tree.Node | None:
        if isinstance(node, tree.Call) and any(node is call for call in calls):
            return written_out(node.name, node.arguments)
        if not isinstance(node, tree.Information) or len(node.sides) > 1 or node.given.entries:
            return None
        names = [e for e in node.sides[0].entries if isinstance(e, tree.Name)]
        if len(node.sides[0].entries) == len(names) in (1, 2):
            laws = [written_out(name) for name in names if _is_letter(draft, name)]
            if len(laws) == len(names) and laws[0] and laws[-1]:
                logarithm = tree.Logarithm(node.at, laws[-1], natural=has_ln)
                return tree.Terms(
                    node.at, ((-1, tree.Weighted(node.at, laws[0], logarithm, False)),)
                )
        return None

    has_ln = any(logarithm.natural for logarithm in draft.nodes(tree.Logarithm))
    draft.rewrite(changed)


def _is_letter(draft: Draft, name: tree.Name) -> bool:
    letter = name.text.partition("_")[0]
    if name.quoted or letter not in _LETTERS or draft.is_declared(letter):
        return False
    listed = [(chance.events, chance.given) for chance in _chances(draft)]
    if name in nodes_of([listed, draft.nodes(tree.Statement)], tree.Name):
        return False  # it is a variable
    # The subscript of P_X is its variable, and no parameter.
    return not (name.label or "")[:1].isupper()


def read_second_distribution(draft: Draft) -> None:
    chances = _chances(draft)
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
    is_divisor = any(w.is_divergence and w.body in chances for w in draft.nodes(tree.Weighted))
    is_divisor |= any(
        (-1, chance) in product.factors
        for product in draft.nodes(tree.Factors)
        for chance in chances
    )
    sums: list[tree.Over | tree.Integral | tree.Weighted]
    sums = [*draft.nodes(tree.Over), *draft.nodes(tree.Integral), *draft.nodes(tree.Weighted)]
    has_mean_logarithm = any(nodes_of([node.body for node in sums], tree.Logarithm))
    return is_weight or is_divisor or has_mean_logarithm
