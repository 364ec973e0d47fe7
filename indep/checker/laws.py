"""The instances of each law of probability that one step could be a use of.

An instance puts an expression in the place of one probability. It can only matter if the
probabilities in that expression stand in the step too, so they are sought among those.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from indep.checker.uninterpreted import MARK, canonical_probability
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Probability,
    Product,
    Sum,
    events_in,
    rebuilt,
    slot_of,
)
from indep.kernel.core.question import Setting
from indep.kernel.graphs.separation import is_blocked

Events = frozenset[Event]


class Rewrite(NamedTuple):
    old: Expression
    new: Expression


Law = Callable[[Sequence[Probability], Setting, Budget], Iterator[Rewrite]]


def _parts(term: Probability) -> tuple[Events, Events]:
    return frozenset(term.events), frozenset(term.given)


def _pairs(
    present: Sequence[Probability], budget: Budget
) -> Iterator[tuple[Probability, Events, Events, Events, Events]]:
    """Each term with its events and its conditions, and then those of each other term."""
    budget.spend(5 * len(present) ** 2)
    return (
        (term, *_parts(term), *_parts(other))
        for term in present
        for other in present
        if term != other
    )


def definition(present: Sequence[Probability], _: Setting, budget: Budget) -> Iterator[Rewrite]:
    """P(x | y, z) = P(x, y | z) / P(y | z)."""
    for term, x, given, events, z in _pairs(present, budget):
        if z < given and events | z in (given, x | given):
            y = given - z
            above, below = canonical_probability(x | y, z), canonical_probability(y, z)
            yield Rewrite(term, Product((above,), (below,)))


def bayes(present: Sequence[Probability], _: Setting, budget: Budget) -> Iterator[Rewrite]:
    """P(x | y, z) = P(y | x, z) P(x | z) / P(y | z)."""
    for term, x, given, y, turned in _pairs(present, budget):
        z = given - y
        if y <= given and turned == x | z:
            above = canonical_probability(y, turned), canonical_probability(x, z)
            yield Rewrite(term, Product(above, (canonical_probability(y, z),)))


def product_rule(present: Sequence[Probability], _: Setting, budget: Budget) -> Iterator[Rewrite]:
    """P(x, y | z) = P(x | z) P(y | x, z), with any number of factors."""

    def chains(remaining: Events, given: Events) -> Iterator[tuple[Probability, ...]]:
        budget.spend(5 * len(present))
        for term in present if remaining else ():
            if frozenset(term.given) == given and remaining.issuperset(term.events):
                rests = chains(remaining.difference(term.events), given.union(term.events))
                yield from ((term, *rest) for rest in rests)
        if not remaining:
            yield ()

    for term in present:
        yield from (
            Rewrite(term, Product(chain)) for chain in chains(*_parts(term)) if len(chain) > 1
        )


def marginalize(
    present: Sequence[Probability], setting: Setting, budget: Budget
) -> Iterator[Rewrite]:
    """P(x | z) is the sum over y of P(x, y | z), with a summation sign or written out."""
    for term, x, given, wider, same in _pairs(present, budget):
        if x < wider and given == same and not any(isinstance(s, str) for _, s in wider - x):
            summed = tuple(map(slot_of, sorted(wider - x, key=str)))
            yield Rewrite(term, Sum(summed, canonical_probability(wider, given)))
    for term in present:
        yield from _written_out(term, setting, budget)


def _written_out(term: Probability, setting: Setting, budget: Budget) -> Iterator[Rewrite]:
    """A term with a named state, as the whole less the terms at the other declared states."""
    for name, state in (event for event in term.events if isinstance(event[1], str)):
        rest, states = set(term.events) - {(name, state)}, setting.declared.get(name) or ()
        budget.spend(10 * len(states))
        others = [
            (-1, canonical_probability([*rest, (name, other)], term.given))
            for other in states
            if other != state
        ]
        whole = canonical_probability(rest, term.given) if rest else Fraction(1)
        if states:
            yield Rewrite(term, Addition(((1, whole), *others)))


def bounds(present: Sequence[Probability], budget: Budget) -> Iterator[Rewrite]:
    """Terms dropped from a sum, for inequalities. The old probability stands for those terms."""
    for term in present:
        yield Rewrite(term, Addition(((1, Fraction(1)), (-1, term))))
    for term, x, given, wider, same in _pairs(present, budget):
        if x < wider and given == same:
            yield Rewrite(term, Addition(((1, canonical_probability(wider, given)), (1, term))))


def factorization(present: Sequence[Probability], setting: Setting, _: Budget) -> Iterator[Rewrite]:
    """The joint probability of all the variables is the product of the network's tables."""
    model = setting.model
    if model is None or not model.directed:
        return
    for term in present:
        at = {event[0]: event for event in term.events}
        if not term.given and len(term.events) == len(at) and at.keys() == model.states.keys():
            tables = (
                canonical_probability([at[n]], map(at.__getitem__, model.parents[n])) for n in at
            )
            yield Rewrite(term, Product(tuple(tables)))


def of_independence(statement: Independence, present: Sequence[Probability]) -> Iterator[Rewrite]:
    """Its equation in the usual three forms, at the states that a probability has."""
    for term in present:
        at = {event[0]: event for event in term.events + term.given}
        names = statement.x + statement.y + statement.given
        if at.keys() != set(names) or not all(at[n] == (n, s) for n, s in statement.context):
            continue
        x, y, z = ([at[n] for n in part] for part in (statement.x, statement.y, statement.given))
        forms: dict[Expression, Expression] = {
            canonical_probability(x, y + z): canonical_probability(x, z),
            canonical_probability(y, x + z): canonical_probability(y, z),
            canonical_probability(x + y + z): Product(
                (canonical_probability(x + z), canonical_probability(y + z)),
                (canonical_probability(z),) if z else (),
            ),
            canonical_probability(x + y, z): Product(
                (canonical_probability(x, z), canonical_probability(y, z))
            ),
        }
        if term in forms:
            yield Rewrite(term, forms[term])


def suspected(present: Sequence[Probability], budget: Budget) -> Iterator[Independence]:
    """The independences whose equations could relate two of these probabilities."""
    statements: dict[Independence, None] = {}
    for _, x, given, part, rest in _pairs(present, budget):
        splits = [(x, given - rest, rest)] if x == part and rest < given else []
        splits += [(part, x - part, given)] if part < x and rest == given else []
        for split in splits:
            names = [tuple(sorted(name for name, _ in side)) for side in split]
            if len({name for side in names for name in side}) == sum(map(len, split)):
                statements[Independence(names[0], names[1], names[2])] = None
    return iter(statements)


def d_separation(
    present: Sequence[Probability], setting: Setting, budget: Budget
) -> Iterator[Rewrite]:
    """The equation of an independence that the graph shows."""
    model = setting.model
    if model is None:
        return
    for statement in suspected(present, budget):
        if MARK not in statement.y + statement.z and is_blocked(model, statement, budget):
            yield from of_independence(statement, present)


def _renamed(node: Expression, new: Mapping[Event, Event]) -> Expression:
    if isinstance(node, Probability):
        return canonical_probability(
            *([new.get(event, event) for event in part] for part in (node.events, node.given))
        )
    if isinstance(node, Sum):
        new = {old: event for old, event in new.items() if slot_of(old) not in node.names}
    return rebuilt(node, lambda operand: _renamed(operand, new))


def of_fact(fact: Claim, present: Sequence[Probability], budget: Budget) -> Iterator[Rewrite]:
    """An equation is solved for one factor of a side, and taken at the states that one has here."""
    if isinstance(fact, Independence):
        yield from of_independence(fact, present)
    if not isinstance(fact, Equation):
        return
    for side, other in ((fact.left, fact.right), (fact.right, fact.left)):
        whole = side if isinstance(side, Product) else Product((side,))
        for place, factor in enumerate(whole.factors):
            budget.spend(20 + 10 * len(present))
            rest = whole.factors[:place] + whole.factors[place + 1 :]
            value = Product((other, *whole.divisors), rest) if rest or whole.divisors else other
            if not isinstance(factor, Probability):
                if any(events_in(factor)):
                    yield Rewrite(factor, value)
                continue
            for term in present:
                at = {event[0]: event for event in term.events + term.given}
                new = {e: at.get(e[0], e) for e in events_in(factor) if not isinstance(e[1], str)}
                if _renamed(factor, new) == term:
                    yield Rewrite(term, _renamed(value, new))


LAWS: Mapping[str, Law] = {
    "definition": definition,
    "product_rule": product_rule,
    "bayes": bayes,
    "marginalize": marginalize,
    "factorization": factorization,
    "d_separation": d_separation,
}
