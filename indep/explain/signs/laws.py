"""The name that a textbook gives to an identity between probabilities."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random

from indep.explain.signs.terms import Quantity, Term
from indep.explain.signs.vocabulary import Vocabulary
from indep.kernel.core.language import Expression, Probability, rebuilt
from indep.render.blocks import Prose
from indep.text.printing.notation import joined
from indep.text.printing.printer import printed

BAYES, TOTAL = "Bayes' rule", "the law of total probability"


def reason_for(left: Quantity, right: Sequence[Term], vocabulary: Vocabulary) -> Prose:
    """A verified identity holds by the laws, with what is known of the tables."""
    if _is_algebra(left, right, vocabulary):
        return ("algebra",)
    return with_assumptions(_law(left, right, vocabulary), vocabulary)


def with_assumptions(law: str, vocabulary: Vocabulary) -> Prose:
    if len(vocabulary.names) < 2 and (
        vocabulary.blocks is not None or not vocabulary.space.model.fixed
    ):
        return (law,)
    if vocabulary.blocks is None:
        return (
            law,
            f", with the model's {'tables' if vocabulary.space.model.fixed else 'factorization'}",
        )
    statements = joined("; ", map(printed, vocabulary.independences), 4)
    return (law, ", with ", statements) if statements else (law,)


def _is_algebra(left: Quantity, right: Sequence[Term], vocabulary: Vocabulary) -> bool:
    """Whether it still holds with unrelated numbers in the place of the probabilities."""
    random = Random(0)
    numbers: dict[object, Fraction] = defaultdict(lambda: Fraction(random.getrandbits(60)))

    def put_in(node: Expression) -> Expression:
        if isinstance(node, Probability):
            return numbers[frozenset(node.events), frozenset(node.given)]
        return rebuilt(node, put_in)

    def unrelated(factors: Sequence[Quantity]) -> tuple[Quantity, ...]:
        return tuple(
            q if q.expression is None else vocabulary.quantity(put_in(q.expression))
            for q in factors
        )

    terms = [*right, Term(Fraction(-1), (left,))]
    return not vocabulary.value(
        Term(t.times, unrelated(t.above), unrelated(t.below)) for t in terms
    )


def _law(left: Quantity, right: Sequence[Term], vocabulary: Vocabulary) -> str:
    if left.is_probability and (law := expansion(left.probabilities[0], right)):
        return law
    factors = [left, *(quantity for term in right for quantity in term.above + term.below)]
    leaves = [leaf for quantity in factors for leaf in quantity.probabilities]
    if len({frozenset(leaf.given) for leaf in leaves}) > 1 or any(
        quantity.expression is None for quantity in factors
    ):
        return "the product rule and additivity"
    events = {frozenset(leaf.events) for leaf in leaves}
    names = {name for event in events for name, _ in event}
    if len(names) == 1 and len(events) == len(vocabulary.space.model.states[min(names)] or ()) == 2:
        return "the complement rule"
    is_linear = all(sum(bool(q.probabilities) for q in term.above) < 2 for term in right)
    is_linear &= all(abs(term.times) == 1 for term in right)
    is_linear &= not any(") P(" in str(quantity.shown) for quantity in factors)
    pairs = [
        first | second
        for first, second in combinations(events, 2)
        if len(first) == len(second) == 1
    ]
    has_overlaps = len(pairs) == comb(len(names), 2) > 0 and events.issuperset(pairs)
    return "inclusion-exclusion" if is_linear and has_overlaps else "additivity"


def expansion(asked: Probability, right: Sequence[Term]) -> str | None:
    """The law by which one probability is a sum of products of others, if it is a plain one."""
    factors = (quantity for term in right for quantity in term.above)
    if {term.times for term in right} != {1} or not all(q.is_probability for q in factors):
        return None
    for term in right:
        leaves = [quantity.probabilities[0] for quantity in term.above]
        events = {event for leaf in leaves for event in leaf.events}
        given = {event for leaf in leaves for event in leaf.given}
        if not events >= {*asked.events} or len(dict(events | given)) < len(events | given):
            return None
    if any(term.below for term in right):
        return BAYES if events & {*asked.given} and given & {*asked.events} else None
    if len(right) > 1:
        return TOTAL
    return "the product rule" if len(leaves) > 1 else None
