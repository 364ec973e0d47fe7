"""A table as a density that is constant on boxes, and its states as numbers.

The state k of a continuous variable of width w is the interval from k w to (k + 1) w, over which
its probability is spread evenly. The variable ranges over the union of those intervals.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import Any

from indep.kernel.core.errors import SettingError, require, require_of_setting
from indep.kernel.core.language import (
    Addition,
    Expression,
    Numeric,
    Product,
    Slot,
    Sum,
    event_of,
    free_names,
    nodes_in,
    numeric_variables,
)
from indep.kernel.core.model import Instance
from indep.kernel.core.numbers import number_of_state
from indep.kernel.core.question import Question
from indep.kernel.tables.joint import Joint

MAX_DEGREE = 12


def check_numbers(question: Question, instance: Instance, joint: Joint) -> None:
    """Boxes have a volume and do not overlap, and states that are numbers differ."""
    widths = instance.widths or {}
    require(widths.keys() <= joint.widths.keys(), "a discrete variable has a width")
    require(all(width > 0 for width in widths.values()), "a box has no width")
    for name in {*joint.widths, *numeric_variables(question.claim, *question.premises)}:
        numbers = {_number(state) for state in joint.states[name]}
        require_of_setting(len(numbers) == len(joint.states[name]), "two states are one number")
        whole = name not in joint.widths or all(number.denominator == 1 for number in numbers)
        require_of_setting(whole, "the boxes are not numbered by whole numbers")


def _number(state: str) -> Fraction:
    number = number_of_state(state)
    if number is None:
        raise SettingError("a state is no number")
    return number


def volume(joint: Joint, names: Iterable[str]) -> Fraction:
    return prod((joint.widths.get(name, Fraction(1)) for name in names), start=Fraction(1))


def number_at(joint: Joint, slot: Slot, at: Mapping[Any, Any]) -> Fraction:
    """A continuous variable is at a point only inside an integral."""
    if event_of(slot)[0] not in joint.widths:
        return _number(at[slot])
    require_of_setting(Numeric(slot) in at, "the claim is not constant on boxes")
    point: Fraction = at[Numeric(slot)]
    return point


def points_in_box(
    joint: Joint, integral: Sum, cell: Mapping[Slot, str]
) -> Iterator[tuple[Fraction, dict[Any, Any]]]:
    """Weighted points whose sum is exactly the integral over this box, of a polynomial."""
    axes = []
    for slot, state in cell.items():
        if (width := joint.widths.get(event_of(slot)[0])) is not None:
            degree = _degree(integral.body, slot)
            require_of_setting(degree <= MAX_DEGREE, "a power is too high to integrate")
            places = _quadrature(degree)
            axes.append([(slot, width * w, width * (_number(state) + at)) for at, w in places])
    joint.budget.spend(20 * prod(map(len, axes)))
    for chosen in product(*axes):
        weight = prod((weight for _, weight, _ in chosen), start=Fraction(1))
        yield weight, {Numeric(slot): point for slot, _, point in chosen}


def _degree(node: Expression, slot: Slot) -> int:
    """At least the degree of the expression, as a polynomial in that number."""
    if Numeric(slot) not in nodes_in(node) or slot not in free_names(node):
        return 0
    if isinstance(node, Numeric):
        return 1
    if isinstance(node, Sum):
        return _degree(node.body, slot)
    if isinstance(node, Addition):
        return max(_degree(term, slot) for _, term in node.terms)
    if isinstance(node, Product) and not any(_degree(divisor, slot) for divisor in node.divisors):
        return sum(_degree(factor, slot) for factor in node.factors)
    raise SettingError("the integrand is no polynomial")


@cache
def _quadrature(degree: int) -> list[tuple[Fraction, Fraction]]:
    """Points inside the unit interval, each with the integral of its Lagrange polynomial."""
    points = [Fraction(2 * place + 1, 2 * degree + 2) for place in range(degree + 1)]
    rule, zero = [], Fraction(0)
    for point in points:
        coefficients = [Fraction(1)]  # from the constant term up
        for other in points:
            if other != point:
                pairs = zip([zero, *coefficients], [*coefficients, zero], strict=True)
                coefficients = [(low - other * same) / (point - other) for low, same in pairs]
        area = sum((c / (power + 1) for power, c in enumerate(coefficients)), zero)
        rule.append((point, area))
    return rule
