"""Tables for the tests of elimination, and their sums by enumeration."""

from collections import Counter
from itertools import product
from math import prod

from indep.kernel.tables.elimination import Weights


def by_enumeration(tables, names):
    every = sorted({name for table in tables for name in table.scope})
    sums = Counter()
    for cell in product("012", repeat=len(every)):
        at = dict(zip(every, cell, strict=True))
        weight = prod(t.rows.get(tuple(at[name] for name in t.scope), 0) for t in tables)
        sums[tuple(at[name] for name in names)] += weight
    return Weights(tuple(names), {cell: weight for cell, weight in sums.items() if weight})


def full(scope, states="01", weight=1):
    return Weights(tuple(scope), dict.fromkeys(product(states, repeat=len(scope)), weight))


def random_tables(random):
    """Up to seven, over variables with one to three states. Weights may cancel, and zeros prune."""
    states = {name: "012"[: random.choice((1, 2, 3, 3))] for name in "ABCDEFG"}
    tables = []
    for _ in range(random.randint(1, 7)):
        scope = tuple(random.sample("ABCDEFG", random.randint(0, 4)))
        cells = product(*map(states.get, scope))
        listed = [cell for cell in cells if "1" not in cell or random.random() < 0.7]
        tables.append(Weights(scope, {cell: random.choice([-2, 2, 3, 5]) for cell in listed}))
    every = sorted({name for table in tables for name in table.scope})
    return tables, random.sample(every, random.randint(0, min(3, len(every))))
