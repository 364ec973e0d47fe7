from fractions import Fraction
from itertools import combinations, permutations
from random import Random

import pytest
from kernel.sparse_tables import by_enumeration, full, random_tables

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import FaultError, LimitError
from indep.kernel.tables.elimination import (
    Weights,
    _multiply,
    eliminate,
    observe,
    picker,
    project,
    prune,
    weight_cost,
)


@pytest.mark.parametrize("seed", range(40))
def test_sums_of_products_agree_with_enumeration_in_any_order(monkeypatch, seed):
    random = Random(seed)
    tables, names = random_tables(random)
    expected = by_enumeration(tables, names)
    assert eliminate(tables, names, Budget()) == expected

    def shuffled(scopes, sizes, kept, budget):
        summed = sorted(sizes.keys() - kept)
        sizes.clear()  # what it is given is its to spoil
        return random.sample(summed, len(summed))

    for hint in (None, shuffled, shuffled):
        monkeypatch.setattr("indep.kernel.tables.elimination._order_hint", hint)
        assert eliminate(tables, names, Budget()) == expected


@pytest.mark.parametrize("order", ["", "B", "BB", "BCC", "ABC", "AB", "BCD", "BD"])
def test_an_order_must_name_each_summed_variable_once(monkeypatch, order):
    monkeypatch.setattr("indep.kernel.tables.elimination._order_hint", lambda *_: list(order))
    with pytest.raises(FaultError, match="exactly once"):
        eliminate([full("AB"), full("BC")], "A", Budget())


def test_a_state_that_one_table_rules_out_leaves_all_the_others():
    def equal(scope):
        return Weights(tuple(scope), {("0", "0"): 2, ("1", "1"): 3})

    tables = [equal("AB"), equal("BC"), full("C", "1"), full("D")]
    assert prune(tables, Budget()) == {"A": {"1"}, "B": {"1"}, "C": {"1"}, "D": {"0", "1"}}
    assert tables[0].rows == tables[1].rows == {("1", "1"): 3}
    assert prune([*tables, full("A", "0")], Budget()) is None


def test_empty_products_and_empty_tables():
    assert eliminate([], (), Budget()) == ((), {(): 1})
    assert eliminate([full("AB"), Weights(("B",), {})], "A", Budget()) == (("A",), {})
    disjoint = [Weights(("A",), {("0",): 1}), Weights(("A", "B"), {("1", "0"): 1}), full("BC")]
    assert eliminate(disjoint, "C", Budget()) == (("C",), {})


def test_pickers_always_give_tuples():
    for size in range(4):
        for names in permutations("ABC", size):
            assert picker("ABC", names)(("a", "b", "c")) == tuple(map(str.lower, names))


def test_weights_that_cancel_are_not_listed():
    table = Weights(("A", "B"), {("0", "0"): 2, ("0", "1"): -2, ("1", "0"): 3, ("1", "1"): 4})
    assert project(table, "A") == (("A",), {("1",): 7})


def test_a_product_may_be_summed_over_variables_of_either_table():
    tables = full("AB", "012", 2), full("BCD", "012", 5)
    assert eliminate(tables, "AC", Budget()) == by_enumeration(tables, "AC")
    assert eliminate(tables, "ABC", Budget()) == by_enumeration(tables, "ABC")


def test_a_star_is_summed_from_its_leaves():
    star = [full(("hub", f"leaf{n}")) for n in range(40)]
    assert eliminate(star, (), Budget(work=5000)).rows == {(): 2**41}


def test_a_ladder_is_summed_along_its_length():
    rungs = [(f"a{n}", f"b{n}") for n in range(30)]
    rails = [(f"{side}{n}", f"{side}{n + 1}") for side in "ab" for n in range(29)]
    tables = list(map(full, rungs + rails))
    assert eliminate(tables, (), Budget(work=10_000)).rows == {(): 2**60}


def test_choosing_an_order_is_paid_for():
    single = [full(pair, "0") for pair in combinations("ABCDEFGHIJKLMNOPQRST", 2)]
    with pytest.raises(LimitError):
        eliminate(single, (), Budget(work=1000))


def test_products_are_paid_for_and_long_integers_cost_more():
    eliminate([full("ABC"), full("DEF")], "ABCDEF", Budget(work=250))
    for weight, work in ((1, 150), (2**5000, 1000)):
        with pytest.raises(LimitError, match="work limit"):
            eliminate([full(s, weight=weight) for s in ("ABC", "DEF")], "ABCDEF", Budget(work=work))


@pytest.mark.parametrize(("work", "complaint"), [(5000, "work limit"), (10**6, "table limit")])
def test_a_large_product_stops_midway(monkeypatch, work, complaint):
    monkeypatch.setattr("indep.kernel.core.budget.MAX_TABLE", 5000)
    with pytest.raises(LimitError, match=complaint):
        eliminate([full("ABCDEFG"), full("HIJKLMN")], "ABCDEFGHIJKLMN", Budget(work=work))


def test_a_weight_costs_one_step_unless_it_is_a_long_integer():
    assert [weight_cost({(): weight}) for weight in (3, Fraction(1, 3), 2**5000)] == [1, 1, 6]


def test_a_product_of_wide_tables_costs_more():
    def spent(width):
        budget, names = Budget(), [f"v{n}" for n in range(width)]
        rows = {(str(n),) * width: 1 for n in range(100)}
        _multiply(Weights(tuple(names), rows), full(()), None, budget)
        return budget.spent

    assert spent(200) > 3 * spent(2)


def test_an_observed_variable_leaves_its_table():
    assert observe(full("AB"), {"A": "0"}) == full("B")
