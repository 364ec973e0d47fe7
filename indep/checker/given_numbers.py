"""Putting in the numbers that are known."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from indep.checker import laws
from indep.checker.moves import Declared, written_out
from indep.checker.uninterpreted import canonical_probability, chances_in, put
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    And,
    Claim,
    Comparing,
    Equation,
    Expression,
    Node,
    Probability,
    Product,
    conjuncts,
    nodes_in,
)


class Value(NamedTuple):
    number: Expression
    labels: tuple[str, ...]  # of the facts that give it


def is_arithmetic(node: Node) -> bool:
    return all(isinstance(part, Fraction | Product | Addition) for part in nodes_in(node))


def values_of(
    present: Sequence[Probability], facts: Mapping[str, Claim], declared: Declared, budget: Budget
) -> dict[Expression, Value]:
    """A number for an event is one for its complement too."""
    others = {term: _at_other_states(term, declared) for term in present}
    wanted = list(dict.fromkeys([*present, *(term for rest in others.values() for term in rest)]))
    values: dict[Expression, Value] = {}
    for label, fact in facts.items():
        for part in conjuncts(fact):
            if isinstance(part, Equation) and any(map(is_arithmetic, (part.left, part.right))):
                for old, new in laws.of_fact(part, wanted, budget):
                    if is_arithmetic(new):
                        values.setdefault(old, Value(new, (label,)))
    for term, rest in others.items():
        if term not in values and rest and all(other in values for other in rest):
            number = Addition(((1, Fraction(1)), *((-1, values[other].number) for other in rest)))
            values[term] = Value(number, tuple(n for other in rest for n in values[other].labels))
    return values


def _at_other_states(term: Probability, declared: Declared) -> list[Probability]:
    if len(term.events) != 1 or not isinstance(term.events[0][1], str):
        return []
    name, state = term.events[0]
    others = (other for other in declared.get(name) or () if other != state)
    return [canonical_probability([(name, other)], term.given) for other in others]


def with_numbers(
    claim: Claim, facts: Mapping[str, Claim], declared: Declared, budget: Budget
) -> tuple[Claim, tuple[str, ...]]:
    """The claim with all known numbers put in, and the labels of the facts that gave them."""
    claim = on_each_side(claim, lambda side: written_out(side, declared))
    labels: dict[str, None] = {}
    for old, value in values_of(chances_in(claim), facts, declared, budget).items():
        changed = rewritten(claim, laws.Rewrite(old, value.number))
        if changed != claim:
            claim, labels = changed, labels | dict.fromkeys(value.labels)
    return claim, tuple(labels)


def on_each_side(claim: Claim, change: Callable[[Expression], Expression]) -> Claim:
    if isinstance(claim, And):
        return And(tuple(on_each_side(part, change) for part in claim.parts))
    if isinstance(claim, Comparing):
        return replace(claim, left=change(claim.left), right=change(claim.right))
    return claim


def rewritten(claim: Claim, rewrite: laws.Rewrite) -> Claim:
    return on_each_side(claim, lambda side: put(side, *rewrite))
