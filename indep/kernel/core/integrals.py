"""What a question about densities means, and which integrals surely converge.

A continuous variable ranges over some measurable set of reals, as a discrete one has some finite
set of states. P is a density with respect to length in the first kind and counting in the second, a
sum over a continuous variable is an integral over its range, and a claim holds if it does almost
everywhere. `positive` means positive almost everywhere on the product of the ranges.

A comparison says nothing where it has no value. An expression with integrals has one only where
they converge absolutely, term by term. A comparison with an entropy, or with a logarithm inside a
sum or an integral, has one only if each set of variables has a finite entropy.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from indep.kernel.core.definedness import top
from indep.kernel.core.errors import well_formed
from indep.kernel.core.language import (
    Addition,
    Event,
    Expression,
    Information,
    Node,
    Primed,
    Probability,
    Product,
    Sum,
    event_of,
    events_in,
    nodes_in,
    writes_logarithm,
)


def check_continuous(root: Node, continuous: frozenset[str]) -> None:
    """Nothing is said of a null set: of one point, or of two values that are equal."""
    for name, state in events_in(root):
        well_formed(
            name not in continuous or not isinstance(state, str),
            f"{name!r} is continuous, so a claim holds almost everywhere, and says nothing "
            f"of the one point {state}; leave the variable free",
        )
    for node in nodes_in(root):
        if isinstance(node, Probability):
            counts = Counter(name for name, _ in top(node) if name in continuous)
            for name, count in counts.items():
                well_formed(
                    count == 1, f"{name!r} is continuous, and has two values in one density"
                )


def is_off_diagonal(events: Iterable[tuple[str, Any]], continuous: Collection[str]) -> bool:
    """Whether each continuous variable has at most one value."""
    names = [name for name, _ in set(events) if name in continuous]
    return len(set(names)) == len(names)


def has_further_state(root: Node, continuous: Collection[str]) -> bool:
    free = events_in(root, free=True)
    return any(name in continuous and isinstance(state, Primed) for name, state in free)


def has_integral(root: Node, continuous: frozenset[str]) -> bool:
    return any(_integrated(node, continuous) for node in nodes_in(root))


def _integrated(node: Node, continuous: frozenset[str]) -> set[Event]:
    slots = node.names if isinstance(node, Sum) else ()
    return {event for event in map(event_of, slots) if event[0] in continuous}


def converges(root: Expression, continuous: frozenset[str]) -> bool:
    """Whether each integral and entropy in it is surely finite, at almost all states."""
    for node in nodes_in(root) if continuous else ():
        if isinstance(node, Information) or (isinstance(node, Sum) and writes_logarithm(node)):
            return False
        if isinstance(node, Sum) and _integrated(node, continuous):
            terms = node.body.terms if isinstance(node.body, Addition) else [(1, node.body)]
            if not all(_is_proper(Sum(node.names, term), continuous) for _, term in terms):
                return False
    return True


def _is_proper(integral: Sum, continuous: frozenset[str]) -> bool:
    """Whether it is part of the integral of a product of conditional densities with no circle.

    Integrate each factor in turn over all that stands before its bar, bound or free, once no other
    factor has those values. Each gives at most 1. So the whole is finite, and by Tonelli's theorem
    the part is finite at almost all values of the rest. A finite sum changes none of this.
    """
    bound: list[Event] = []
    parts = list(_opened(integral, bound))
    if len(set(bound)) < len(bound) or set(bound) & set(events_in(integral, free=True)):
        return False  # opening the sums would confuse two values
    waiting = {event for event in bound if event[0] in continuous}
    factors = []
    for part, is_divisor in parts:
        if waiting.isdisjoint(events_in(part, free=True)):
            continue
        if is_divisor or not isinstance(part, Probability):
            return False
        factors.append(part)
    while factors:
        for place, factor in enumerate(factors):
            heads = {e for e in factor.events if e[0] in continuous}.difference(factor.given)
            others = factors[:place] + factors[place + 1 :]
            if all(heads.isdisjoint(other.events + other.given) for other in others):
                factors, waiting = others, waiting - heads
                break
        else:
            return False
    return not waiting


def _opened(node: Expression, bound: list[Event]) -> Iterator[tuple[Expression, bool]]:
    """The factors and divisors inside some nested sums, whose states are added to `bound`."""
    if isinstance(node, Sum):
        bound += map(event_of, node.names)
        yield from _opened(node.body, bound)
    elif isinstance(node, Product):
        for factor in node.factors:
            yield from _opened(factor, bound)
        yield from ((divisor, True) for divisor in node.divisors)
    else:
        yield node, False
