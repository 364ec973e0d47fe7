from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

from indep.kernel.core.errors import FaultError
from indep.kernel.signs.conditions import (
    ANY,
    FALSE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    TRUE,
    ZERO,
    Junction,
    Signed,
    Signs,
    Vanishing,
    junction,
    may_hold,
    members,
    narrowed,
    of_product,
    opposite,
    size,
)

VALUES = range(-2, 3)


def sign(value):
    return (value > 0) - (value < 0)


def is_true(condition, values):
    if isinstance(condition, Junction):
        return (all if condition.every else any)(is_true(part, values) for part in condition.parts)
    if isinstance(condition, Signed):
        return sign(prod(values[n] for n in condition.factors)) in condition.allowed
    return not sum(times * prod(values[n] for n in factors) for times, factors in condition.terms)


def _factors(rng):
    return tuple(rng.choices(range(3), k=rng.randrange(4)))


def _signs(rng):
    return Signs(rng.sample((-1, 0, 1), rng.randint(1, 3)))


def _condition(rng, depth=2):
    if not depth or rng.random() < 0.4:
        return Signed(_factors(rng), _signs(rng))
    parts = tuple(_condition(rng, depth - 1) for _ in range(rng.randrange(3)))
    return Junction(rng.random() < 0.5, parts)


def test_narrowing_keeps_the_sign_of_every_solution():
    rng, narrower = Random(0), 0
    for _ in range(400):
        terms = tuple((Fraction(rng.choice(VALUES)), _factors(rng)) for _ in range(3))
        condition = rng.choice((_condition(rng), Vanishing(terms)))
        known = {n: _signs(rng) for n in range(3)}
        before, kept = dict(known), narrowed(condition, 0, known)
        points = product(*([v for v in VALUES if sign(v) in signs] for signs in known.values()))
        assert kept >= {sign(point[0]) for point in points if is_true(condition, point)}
        assert known == before and kept <= known[0]
        narrower += kept != known[0]
    assert narrower > 50


def test_junctions_and_opposites_mean_what_they_say():
    rng = Random(0)
    for _ in range(300):
        parts, every = [_condition(rng) for _ in range(rng.randrange(4))], rng.random() < 0.5
        point, whole = rng.choices(VALUES, k=3), junction(every, parts)
        wanted = (all if every else any)(is_true(part, point) for part in parts)
        assert is_true(whole, point) == wanted != is_true(opposite(whole), point)
        assert may_hold(whole, {n: Signs({sign(v)}) for n, v in enumerate(point)}) == wanted
    assert (junction(True, [TRUE, FALSE]), junction(False, [FALSE, TRUE])) == (FALSE, TRUE)


def test_a_square_is_not_negative():
    assert of_product((0, 0), {}) == NONNEGATIVE
    assert of_product((0, 0), {0: NONZERO}) == POSITIVE
    assert of_product((0, 0, 0), {}) == of_product((0, 1), {}) == ANY


def test_an_identity_has_a_size_and_no_opposite():
    identity = Vanishing(((Fraction(1), (4, 5)), (Fraction(1), ())))
    whole = Junction(True, (identity, Signed((6,), ZERO)))
    assert (size(whole), list(members(whole))) == (4, [4, 5, 6])
    with pytest.raises(FaultError):
        opposite(identity)


def test_a_junction_is_flat():
    first, second = Signed((0,), NONZERO), Signed((1,), ZERO)
    both = Junction(True, (first, second))
    assert junction(True, [both, TRUE, first]) == both and junction(False, [first]) == first
    assert junction(True, [first, FALSE]) == FALSE and first.allowed == {-1, 1}
