"""Premises that give a number, such as P(B=1 | A=0) = 0.3, put into conditional tables."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from indep.kernel.core.language import Claim, Equation, Event, Expression, Probability, Product
from indep.kernel.core.model import Factor
from indep.search.instances.fillings import StatesOf


class Stated(NamedTuple):
    """P(name = state | given) = value."""

    name: str
    state: str
    given: tuple[Event, ...]
    value: Fraction


def _number(expression: Expression) -> Fraction | None:
    match expression:
        case Product([Fraction() as above], [Fraction() as below]) if below:
            return above / below
    return expression if isinstance(expression, Fraction) else None


def stated_numbers(premises: Iterable[Claim]) -> list[Stated]:
    numbers = []
    for premise in (premise for premise in premises if isinstance(premise, Equation)):
        for side, other in ((premise.left, premise.right), (premise.right, premise.left)):
            match side, _number(other):
                case Probability([(name, str(state))], given), Fraction() as value:
                    numbers.append(Stated(name, state, given, value))
    return numbers


def with_numbers(table: Factor, numbers: list[Stated], states: StatesOf) -> Factor:
    """Each row that agrees with a premise takes its number, and the other states share the rest."""
    *parents, child = table.scope
    rows = dict(table.rows or {})
    of_child = [stated for stated in numbers if stated.name == child]
    for above in product(*map(states, parents)) if of_child else ():
        at = dict(zip(parents, above, strict=True))
        agreeing = (
            s
            for s in of_child
            if all(not isinstance(v, str) or v == at.get(n, v) for n, v in s.given)
        )
        fixed = {stated.state: stated.value for stated in agreeing}
        others = [state for state in states(child) if state not in fixed]
        rest = (1 - sum(fixed.values(), Fraction(0))) / max(1, len(others))
        if fixed:
            rows.update({(*above, state): fixed.get(state, rest) for state in states(child)})
    return Factor(table.scope, {cell: value for cell, value in rows.items() if value})
