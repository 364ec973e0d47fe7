"""What premises such as P(Y, Z) > 0 say about zeros, and when that is enough for intersection."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.definedness import Atom, is_defined, required
from indep.kernel.core.language import (
    Applied,
    Claim,
    Equation,
    Expression,
    Independence,
    Inequality,
    Probability,
    Product,
    Sum,
    conjuncts,
    is_constant,
    nodes_in,
)

# The first is not zero at any state where both are defined.
Nonzero = tuple[Expression, Expression]


def nonzero_in(premises: Iterable[Claim]) -> Iterator[Nonzero]:
    """The sides that the premises keep away from zero, each with the other side."""
    for part in (part for premise in premises for part in conjuncts(premise)):
        if isinstance(part, Equation | Inequality):
            sign = part.sign if isinstance(part, Inequality) else "="
            if _keeps_from_zero(sign, part.right):
                yield part.left, part.right
            if _keeps_from_zero(sign.translate(str.maketrans("<>", "><")), part.left):
                yield part.right, part.left


def _keeps_from_zero(sign: str, bound: Expression) -> bool:
    """Whether `value sign bound` fails at the value 0."""
    if sign == "!=":
        return bound == 0
    if sign == ">":
        kinds = Probability | Applied | Product | Sum
        return all(
            node >= 0 if isinstance(node, Fraction) else isinstance(node, kinds)
            for node in nodes_in(bound)
        )
    positive = all(isinstance(node, Product) or is_constant(node) for node in nodes_in(bound))
    return sign in ("=", ">=") and positive


def can_intersect(
    first: Independence, second: Independence, nonzero: Sequence[Nonzero], budget: Budget
) -> bool:
    """For x _||_ y | z, w and x _||_ z | y, w: whether x _||_ y, z | w follows in spite of zeros.

    At a possible w, P(x | y, z, w) is a function of z alone, and also of y alone. If one state of
    y is possible together with each possible state of z, that function is constant.
    """
    y, z = set(second.z).difference(first.z), set(first.z).difference(second.z)
    given = set(first.given).intersection(second.given)
    return any(
        _goes_with_each(one, other, given, first.context, nonzero, budget)
        for one, other in ((y, z), (z, y))
    )


def _goes_with_each(
    y: set[str],
    z: set[str],
    given: set[str],
    context: tuple[tuple[str, str], ...],
    nonzero: Sequence[Nonzero],
    budget: Budget,
) -> bool:
    """Take y from one possible outcome and all else from any other, the two agreeing on `given`.

    Each premise holds at that mixture of states. Where it is surely defined, it makes more events
    possible. In the end y may also be at named states, as those do not depend on z either.
    """
    named = {
        name
        for sides in nonzero
        for side in sides
        for node in nodes_in(side)
        if isinstance(node, Probability)
        for name, _ in node.events + node.given
    }
    known: list[Atom] = [
        frozenset([*((name, None) for name in names), *context])
        for names in (y | given, (named | z | given) - y)
    ]
    pending = list(nonzero)
    while pending:
        waiting = []
        for sides in pending:
            budget.spend(sum(20 for side in sides for _ in nodes_in(side)))
            if all(is_defined(side, known, False, budget) for side in sides):
                known += required(sides[0], nonzero=True)
            else:
                waiting.append(sides)
        pending = waiting if len(waiting) < len(pending) else []

    def is_enough(atom: Atom) -> bool:
        mixed = {name for name, state in atom if state is None or (name, state) in context}
        fixed = {name for name, state in atom if isinstance(state, str)}
        return z | given <= mixed and y <= mixed | fixed

    return any(map(is_enough, known))
