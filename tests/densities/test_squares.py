"""Inequalities between means, against plain arithmetic on random distributions."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

from indep import implies, verify

OUTCOMES = list(product((-2, 0, 3), (-1, 4)))


def mean(law, value):
    return sum(chance * value(x, y) for (x, y), chance in law.items()) / sum(law.values())


def variance(law, value):
    return mean(law, lambda x, y: value(x, y) ** 2) - mean(law, value) ** 2


def mean_given_y(law, state):
    return mean({cell: chance for cell, chance in law.items() if cell[1] == state}, lambda x, _: x)


def first(x, _):
    return x


QUANTITIES = {
    "0": lambda law: 0,
    "E[X]": lambda law: mean(law, first),
    "E[X^2]": lambda law: mean(law, lambda x, _: x * x),
    "Var(X)": lambda law: variance(law, first),
    "Var(X - Y)": lambda law: variance(law, lambda x, y: x - y),
    "E[Var(X | Y)]": lambda law: mean(law, lambda x, y: (x - mean_given_y(law, y)) ** 2),
    "Var(E[X | Y])": lambda law: variance(law, lambda _, y: mean_given_y(law, y)),
}
TRUE = [
    *((larger, "0") for larger in ("E[X^2]", "Var(X)", "Var(X - Y)")),
    ("E[X^2]", "Var(X)"),
    ("Var(X)", "Var(E[X | Y])"),
    ("Var(X)", "E[Var(X | Y)]"),
]
FALSE = [("E[X]", "0"), ("0", "Var(X)"), ("Var(X)", "E[X^2]"), ("Var(X - Y)", "Var(X)")]


@pytest.mark.parametrize(("larger", "smaller"), TRUE + FALSE)
def test_what_is_proved_holds_in_numbers(larger, smaller):
    rng = Random(0)
    laws = [{cell: Fraction(rng.randint(1, 9)) ** 4 for cell in OUTCOMES} for _ in range(40)]
    holds = all(QUANTITIES[larger](law) >= QUANTITIES[smaller](law) for law in laws)
    assert holds == ((larger, smaller) in TRUE)
    verdict = implies([], f"{larger} >= {smaller}", timeout=None if holds else 0.3)
    assert (verify(verdict.to_dict()).status == "proved") == holds
