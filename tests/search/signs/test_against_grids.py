"""Random questions on two events, against every table of small whole weights."""

import operator
from fractions import Fraction
from itertools import product
from random import Random

from indep import InputError, implies

SIGNS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne}
CELLS = list(product((0, 1), repeat=2))
GRID = [
    dict(zip(CELLS, weights, strict=True))
    for weights in product(range(4), repeat=4)
    if any(weights)
]


def chance(rng):
    """Its text, and its value in a table, which is None where it is undefined."""
    first, state, other = rng.randrange(2), rng.randrange(2), rng.choice([None, 0, 1])
    given = "" if other is None else f" | {'AB'[1 - first]}={other}"

    def value(table):
        kept = {cell: w for cell, w in table.items() if other in (None, cell[1 - first])}
        above = sum(w for cell, w in kept.items() if cell[first] == state)
        return Fraction(above) / sum(kept.values()) if any(kept.values()) else None

    return f"P({'AB'[first]}={state}{given})", value


def side(rng):
    kind, number = rng.random(), Fraction(rng.randrange(5), 4)
    if kind < 0.25:
        return f"({number})", lambda _: number
    if kind < 0.7:
        return chance(rng)
    (left, first), (right, second), sign = chance(rng), chance(rng), rng.choice("*/-")

    def value(table):
        a, b = first(table), second(table)
        if sign == "*" and 0 in (a, b):
            return 0
        if a is None or b is None or (sign == "/" and not b):
            return None
        return a * b if sign == "*" else a / b if sign == "/" else a - b

    return f"{left} {sign} {right}", value


def comparison(rng):
    (left, first), (right, second), sign = side(rng), side(rng), rng.choice(list(SIGNS))

    def holds(table):
        """None where it is undefined."""
        values = first(table), second(table)
        return None if None in values else SIGNS[sign](*values)

    return f"{left} {sign} {right}", holds


def weight(table, cell):
    """A variable that the counterexample leaves out is uniform."""
    events = [f"{n}={s}" for n, s in zip("AB", cell, strict=True) if n in table.variables]
    return Fraction(str(table.prob(f"P({', '.join(events)})"))) if events else 1


def test_each_answer_agrees_with_brute_force():
    rng, tested, refuted = Random(12), 0, 0
    for _ in range(120):
        *premises, (text, holds) = (comparison(rng) for _ in range(rng.randint(1, 3)))
        tables = [table for table in GRID if all(meets(table) for _, meets in premises)]
        try:
            verdict = implies(["binary A, B", *(premise for premise, _ in premises)], text)
        except InputError as refusal:
            assert "nowhere defined" in str(refusal)
            assert all(holds(table) is None for table in tables), refusal
            continue
        if verdict.status == "proved":
            values = set(map(holds, tables))
            assert False not in values and values != {None}, verdict
            tested += bool(tables)
        elif verdict.status == "refuted":
            table = {cell: weight(verdict.counterexample, cell) for cell in CELLS}
            assert all(meets(table) for _, meets in premises) and holds(table) is False, verdict
            refuted += 1
    assert tested >= 15 and refuted >= 40 and tested + refuted >= 95
