"""A distribution with no variables written: KL(q ‖ p), H(p, q), E_q[...] and E_{x ~ p}[...]."""

from indep.text.names import spelled_out
from indep.text.shorthand.draft import Draft, nodes_of
from indep.text.syntax import tree

_LETTERS = {"p": "P", "P": "P", "q": "q", "Q": "Q"}  # as a probability has them


def give_letters_their_variables(draft: Draft) -> None:
    """A bare letter is the one probability that the question writes with it."""
    if not draft.nodes(tree.Weighted) and not draft.nodes(tree.Information):
        return
    letters = _BareLetters(draft)
    has_bare_p = letters.chances and "p" in draft.variables()  # as in H(p) beside p(x)
    if letters.calls or has_bare_p or any(chance.letter in "qQ" for chance in letters.chances):
        draft.rewrite(letters.opened)


class _BareLetters:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.chances = draft, draft.probabilities()
        weighted = draft.nodes(tree.Weighted)
        places = [w.weight for w in weighted] + [w.body for w in weighted if w.is_divergence]
        self.calls = [p for p in places if isinstance(p, tree.Call) and self._is_letter(p.name)]
        self.outcomes = {chance.events for chance in self.chances}
        self.outcomes |= {call.arguments for call in self.calls if call.arguments}

    def opened(self, node: tree.Node) -> tree.Node | None:
        if isinstance(node, tree.Call) and any(node is call for call in self.calls):
            return self._probability(node.name, node.arguments)
        if isinstance(node, tree.Information) and len(node.sides) == 1 and not node.given.entries:
            return self._cross_entropy(node.sides[0])
        return None

    def _is_letter(self, name: tree.Name) -> bool:
        letter = name.text.partition("_")[0]
        if name.quoted or letter not in _LETTERS or self.draft.is_declared(letter):
            return False
        listed = [(chance.events, chance.given) for chance in self.chances]
        is_variable = name in nodes_of([listed, self.draft.nodes(tree.Statement)], tree.Name)
        # The subscript of P_X is its variable, and no parameter.
        return not is_variable and not (name.label or "")[:1].isupper()

    def _probability(self, name: tree.Name, drawn: tree.Group | None = None) -> tree.Chance | None:
        letter, _, below = name.text.partition("_")
        letter, parameter = _LETTERS[letter], spelled_out(below)
        forms = {c for c in self.chances if c.letter == letter and drawn in (None, c.events)}
        if not forms:
            has_variables = self.outcomes or self.draft.variables().difference(_LETTERS)
            if has_variables and not drawn:
                return None
            events = drawn or tree.Group(name.at, (tree.Name(name.at, "x"),))
            return tree.Chance(name.at, letter, events, None, parameter)
        form, *others = forms
        if letter == "P":
            # Beside p(x, z) a bare p may be the posterior, and beside p_θ(x) the law of the data.
            is_only_outcome = bool(drawn) or len(self.outcomes) == 1
            fits = form.given is None and is_only_outcome and parameter == form.parameter
        else:
            fits = parameter in ("", form.parameter)
        return form if fits and not others else None

    def _cross_entropy(self, letters: tree.Group) -> tree.Expression | None:
        """H(p, q), or H(p) as H(p, p)."""
        names = [e for e in letters.entries if isinstance(e, tree.Name) and self._is_letter(e)]
        if not len(names) == len(letters.entries) in (1, 2):
            return None
        weight, other = self._probability(names[0]), self._probability(names[-1])
        if weight is None or other is None:
            return None
        natural = any(logarithm.natural for logarithm in self.draft.nodes(tree.Logarithm))
        at = letters.at
        mean = tree.Weighted(at, weight, tree.Logarithm(at, other, natural), is_divergence=False)
        return tree.Terms(at, ((-1, mean),))
