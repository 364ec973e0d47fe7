from fractions import Fraction
from itertools import pairwise, product
from random import Random

import pytest
from kernel.sparse_tables import by_enumeration, full

from indep import BayesNet
from indep.inference.dense import eliminate_dense
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.tables.elimination import Weights


def normalised(table):
    total = sum(table.rows.values())
    return table.scope, {cell: Fraction(weight, total) for cell, weight in table.rows.items()}


def random_table(random):
    """It has zeros and a common factor, and may not depend on some of its variables."""
    scope = tuple(random.sample("ABCDE", random.randint(0, 4)))
    places = [place for place in range(len(scope)) if random.random() < 0.7]
    values = {c: random.choice((0, 2, 2, 2, 4, 6)) for c in product("012", repeat=len(places))}
    rows = {c: values[tuple(c[p] for p in places)] for c in product("012", repeat=len(scope))}
    return Weights(scope, {cell: weight for cell, weight in rows.items() if weight})


def test_sums_of_products_are_proportional_to_those_by_enumeration():
    random, nonzero = Random(0), 0
    for _ in range(200):
        tables = [random_table(random) for _ in range(random.randint(1, 5))]
        every = sorted({name for table in tables for name in table.scope})
        states = {name: random.sample("012", random.choice((1, 2, 3, 3))) for name in every}
        names = random.sample(every, random.randint(0, min(2, len(every))))
        wanted = by_enumeration([*tables, *(full(name, states[name]) for name in every)], names)
        assert normalised(eliminate_dense(tables, states, names, Budget())) == normalised(wanted)
        nonzero += len(wanted.rows) > 1
    assert nonzero > 50


def copy_of(scope, states):
    return Weights(scope, {(state, state): 1 for state in states})


def test_it_refuses_a_large_table_of_mostly_zeros():
    states = dict.fromkeys("AB", tuple(map(str, range(100))))
    with pytest.raises(LimitError, match="cells for each weight"):
        eliminate_dense([copy_of(("A", "B"), states["A"])], states, ["A"], Budget())


def test_it_refuses_a_large_sum_of_mostly_zeros():
    states = dict.fromkeys("ABCDEFGHIJKLMN", "01")
    copies = [copy_of(("A", name), "01") for name in "BCDEFGHIJKLMN"]
    with pytest.raises(LimitError, match="cells for each weight"):
        eliminate_dense(copies, states, list("BCDEFGHIJKLMN"), Budget())


def test_it_pays_before_it_multiplies():
    states, halves = dict.fromkeys("ABCDEFGHIJKLMN", "01"), [full("ABCDEFG"), full("HIJKLMN")]
    with pytest.raises(LimitError, match="work limit"):
        eliminate_dense(halves, states, list(states), Budget(work=5000))


def test_a_posterior_over_tables_too_sparse_to_list_is_still_computed():
    size, names = 70, "ABC"
    copies = {
        child: {f"{parent}={s}": [int(s == t) for t in range(size)] for s in range(size)}
        for parent, child in pairwise(names)
    }
    halves = {f"C={s}": [1, 0] if s % 2 else ["1/2", "1/2"] for s in range(size)}
    net = BayesNet("A -> B -> C -> D", states=dict.fromkeys(names, size)).with_cpts(
        {"A": [Fraction(1, size)] * size, **copies, "D": halves}
    )
    assert net.prob("P(A=1 | D=0)") == Fraction(4, 3 * size)
