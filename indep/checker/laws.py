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


def _parts(own: Probability) -> tuple[Events, Events]:
    return frozenset(own.events), frozenset(own.given)


def _pairs(
    present: Sequence[Probability], budget: Budget
) -> Iterator[tuple[Probability, Events, Events, Events, Events]]:
    budget.spend(5 * len(present) ** 2)
    return (
        (own, *_parts(own), *_parts(other)) for own in present for other in present if own != other
    )


def definition(present: Sequence[Probability], _: Setting, budget: Budget) -> Iterator[Rewrite]:
    for own, x, given, y, rest in _pairs(present, budget):
        if rest < given and y | rest in (given, x | given):
            below = given - rest
            yield Rewrite(
                own,
                Product(
                    (canonical_probability(x | below, rest),), (canonical_probability(below, rest),)
                ),
            )


def bayes(present: Sequence[Probability], _: Setting, budget: Budget) -> Iterator[Rewrite]:
    for own, x, given, y, turned in _pairs(present, budget):
        if y <= given and turned == x | (rest := given - y):
            yield Rewrite(
                own,
                Product(
                    (canonical_probability(y, turned), canonical_probability(x, rest)),
                    (canonical_probability(y, rest),),
                ),
            )


def product_rule(present: Sequence[Probability], _: Setting, budget: Budget) -> Iterator[Rewrite]:
    def chains(left: Events, given: Events) -> Iterator[tuple[Probability, ...]]:
        budget.spend(5 * len(present))
        for own in present if left else ():
            if frozenset(own.given) == given and left.issuperset(own.events):
                rests = chains(left.difference(own.events), given.union(own.events))
                yield from ((own, *rest) for rest in rests)
        if not left:
            yield ()

    for own in present:
        yield from (Rewrite(own, Product(chain)) for chain in chains(*_parts(own)) if chain[1:])


def marginalize(
    present: Sequence[Probability], setting: Setting, budget: Budget
) -> Iterator[Rewrite]:
    for own, x, given, wider, same in _pairs(present, budget):
        if x < wider and given == same and not any(isinstance(s, str) for _, s in wider - x):
            yield Rewrite(
                own,
                Sum(
                    tuple(map(slot_of, sorted(wider - x, key=str))),
                    canonical_probability(wider, given),
                ),
            )
    for own in present:  # a sum written out over declared states
        for name, state in (event for event in own.events if isinstance(event[1], str)):
            rest, states = set(own.events) - {(name, state)}, setting.declared.get(name) or ()
            budget.spend(10 * len(states))
            others = [
                (-1, canonical_probability([*rest, (name, s)], own.given))
                for s in states
                if s != state
            ]
            whole = canonical_probability(rest, own.given) if rest else Fraction(1)
            if states:
                yield Rewrite(own, Addition(((1, whole), *others)))


def bounds(present: Sequence[Probability], budget: Budget) -> Iterator[Rewrite]:
    """Terms dropped from a sum, for inequalities. The old probability stands for those terms."""
    for own in present:
        yield Rewrite(own, Addition(((1, Fraction(1)), (-1, own))))
    for own, x, given, wider, same in _pairs(present, budget):
        if x < wider and given == same:
            yield Rewrite(own, Addition(((1, canonical_probability(wider, given)), (1, own))))


def factorization(present: Sequence[Probability], setting: Setting, _: Budget) -> Iterator[Rewrite]:
    model = setting.model
    if model is None or not model.directed:
        return
    for own in present:
        at = {event[0]: event for event in own.events}
        if not own.given and len(own.events) == len(at) and at.keys() == model.states.keys():
            tables = (
                canonical_probability([at[n]], map(at.__getitem__, model.parents[n])) for n in at
            )
            yield Rewrite(own, Product(tuple(tables)))


def of_independence(statement: Independence, present: Sequence[Probability]) -> Iterator[Rewrite]:
    """Its equation in the usual three forms, at the states that a probability has."""
    for own in present:
        at = {event[0]: event for event in own.events + own.given}
        names = statement.x + statement.y + statement.given
        if at.keys() != set(names) or not all(at[n] == (n, s) for n, s in statement.context):
            continue
        x, y, z = ([at[n] for n in part] for part in (statement.x, statement.y, statement.given))
        forms: dict[Expression, Expression] = {
            canonical_probability(x, y + z): canonical_probability(x, z),
            canonical_probability(y, x + z): canonical_probability(y, z),
            canonical_probability(x + y + z): Product(
                (canonical_probability(x + z), canonical_probability(y + z)),
                (canonical_probability(z),) * bool(z),
            ),
            canonical_probability(x + y, z): Product(
                (canonical_probability(x, z), canonical_probability(y, z))
            ),
        }
        if own in forms:
            yield Rewrite(own, forms[own])


def suspected(present: Sequence[Probability], budget: Budget) -> Iterator[Independence]:
    """The independences whose equations could relate two of these probabilities."""
    found: dict[Independence, None] = {}
    for _, x, given, part, rest in _pairs(present, budget):
        splits = [(x, given - rest, rest)] if x == part and rest < given else []
        splits += [(part, x - part, given)] if part < x and rest == given else []
        for split in splits:
            names = [tuple(sorted(name for name, _ in own)) for own in split]
            if len({name for own in names for name in own}) == sum(map(len, split)):
                found[Independence(names[0], names[1], names[2])] = None
    return iter(found)


def d_separation(
    present: Sequence[Probability], setting: Setting, budget: Budget
) -> Iterator[Rewrite]:
    if (model := setting.model) is None:
        return
    for statement in suspected(present, budget):
        if MARK not in statement.y + statement.z and is_blocked(model, statement, budget):
            yield from of_independence(statement, present)


def _renamed(node: Expression, new: Mapping[Event, Event]) -> Expression:
    if isinstance(node, Probability):
        return canonical_probability(
            *([new.get(e, e) for e in own] for own in (node.events, node.given))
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
            for own in present:
                at = {event[0]: event for event in own.events + own.given}
                new = {e: at.get(e[0], e) for e in events_in(factor) if not isinstance(e[1], str)}
                if _renamed(factor, new) == own:
                    yield Rewrite(own, _renamed(value, new))


LAWS: Mapping[str, Law] = {
    "definition": definition,
    "product_rule": product_rule,
    "bayes": bayes,
    "marginalize": marginalize,
    "factorization": factorization,
    "d_separation": d_separation,
}
