"""Rearranging alone: each probability is an unknown of its own, and no law relates two of them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Comparing,
    Event,
    Expression,
    Inequality,
    Information,
    Intervention,
    Logarithm,
    Node,
    Probability,
    Proportional,
    event_of,
    nodes_in,
    rebuilt,
)
from indep.kernel.sums.normal_form import Irreducible, Label, Laurent, Monomial, TableEntry
from indep.kernel.sums.tables import Factored

MARK = ""  # no variable's name. Among conditions, (MARK, X) says that X is set; see do_calculus.py


def marked(node: Expression) -> Expression:
    if isinstance(node, Intervention):
        marks = tuple((MARK, name) for name, _ in node.do)
        return Probability(node.events, node.do + node.given + marks)
    return rebuilt(node, marked)


def canonical_probability(events: Iterable[Event], given: Iterable[Event] = ()) -> Probability:
    """In one order, so that two which differ only in order are equal."""
    return Probability(*(tuple(sorted(set(part), key=str)) for part in (events, given)))


def chances_in(*roots: Node) -> list[Probability]:
    """Each once, in its canonical order."""
    nodes = (node for root in roots for node in nodes_in(root) if isinstance(node, Probability))
    return list(dict.fromkeys(canonical_probability(node.events, node.given) for node in nodes))


def put(node: Expression, old: Expression, new: Expression) -> Expression:
    """With `new` wherever `old` stands."""
    same = canonical_probability(node.events, node.given) if isinstance(node, Probability) else node
    return new if same == old else rebuilt(node, lambda operand: put(operand, old, new))


class Uninterpreted(Factored):
    """Only the conditional `whole`, if one is given, is known to sum to 1."""

    def __init__(self, budget: Budget, whole: Probability | None = None) -> None:
        super().__init__((), budget)
        self.whole = whole

    def value(self, node: Expression, bound: Mapping[Event, Label]) -> Laurent:
        node = marked(node) if isinstance(node, Intervention) else node
        if isinstance(node, Probability):
            term = canonical_probability(node.events, node.given)
            labels = tuple(bound.get(event, event) for event in term.given + term.events)
            sums_to_one = self.whole is not None and _names(term) == _names(self.whole)
            children = len(term.events) if sums_to_one else 0
            table = TableEntry(len(term.given), tuple(name for name, _ in labels), children)
        elif isinstance(node, Information):
            sides = frozenset((frozenset(node.x), frozenset(node.y)))
            table, labels = TableEntry((sides, frozenset(node.z)), ()), ()
        elif isinstance(node, Logarithm):
            return self._logarithm(node, bound)
        else:
            return super().value(node, bound)
        atom = self._number(Irreducible("entry", table, labels))
        return {frozenset([(atom, 1)]): Fraction(1)}

    def _logarithm(self, node: Logarithm, bound: Mapping[Event, Label]) -> Laurent:
        """That of a product is the sum of those of its factors, each an unknown of its own."""

        def unknown(argument: object, atoms: Iterable[int]) -> Monomial:
            free = sorted({label for atom in atoms for label in self.labels[atom]}, key=str)
            labels = tuple(bound.get(event, event) for event in free)
            table = TableEntry((node.natural, argument), tuple(name for name, _ in labels))
            return frozenset([(self._number(Irreducible("entry", table, labels)), 1)])

        argument = self.value(node.argument, {})
        if len(argument) != 1:
            atoms = (atom for monomial in argument for atom, _ in monomial)
            return {unknown(frozenset(argument.items()), atoms): Fraction(1)}
        ((monomial, times),) = argument.items()
        terms = [(unknown(atom, [atom]), Fraction(power)) for atom, power in monomial]
        numbers = (times.numerator, Fraction(1)), (times.denominator, Fraction(-1))
        return self.add(terms + [(unknown(str(n), ()), sign) for n, sign in numbers if n != 1])

    def difference(self, left: Expression, right: Expression) -> Laurent:
        first, second = self.value(left, {}), self.value(right, {})
        return self.add([*first.items(), *((m, -times) for m, times in second.items())])

    def same(self, left: Expression, right: Expression) -> bool:
        return not self.cleared(self.difference(left, right))

    def shows(self, claim: Comparing, positive: bool) -> bool:
        """Whether the claim is plain from its form. That it is true is for the rules to say."""
        if isinstance(claim, Proportional):
            below = self.inverse(self.value(claim.left, {}))
            ratio = self.multiply([self.value(claim.right, {}), below])
            fixed = set(map(event_of, claim.names))
            return all(
                fixed.isdisjoint(self.labels[atom]) for monomial in ratio for atom, _ in monomial
            )
        if isinstance(claim, Inequality):
            terms = self.difference(claim.left, claim.right)
            signs = {">" if times > 0 else "<" for times in terms.values()}
            one_way = len(signs) == 1 if claim.sign == "!=" else signs <= {claim.sign[0]}
            never_zero = bool(terms) if positive else frozenset() in terms
            return one_way and (claim.sign in ("<=", ">=") or never_zero)
        return self.same(claim.left, claim.right)


def _names(probability: Probability) -> tuple[list[str], list[str]]:
    return [name for name, _ in probability.events], [name for name, _ in probability.given]
