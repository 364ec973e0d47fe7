from itertools import product

from indep.inference.order import good_order
from indep.kernel.core.budget import Budget


def test_leaves_go_before_their_hub_and_what_is_kept_stays():
    scopes, sizes = [("hub", leaf) for leaf in "ABCD"], dict.fromkeys(["hub", *"ABCD"], 2)
    assert good_order(scopes, sizes, {"D"}, Budget()) == ["A", "B", "C", "hub"]


def test_a_grid_is_worth_the_dearer_orders():
    cells = list(product(range(6), repeat=2))
    scopes = [(f"{r}{c}", f"{r}{c + 1}") for r, c in cells if c < 5]
    scopes += [(first[::-1], second[::-1]) for first, second in scopes]
    spent = []
    for size in (1, 9):
        sizes, budget = {f"{r}{c}": size for r, c in cells}, Budget()
        assert sorted(good_order(scopes, sizes, (), budget)) == sorted(sizes)
        spent.append(budget.spent)
    assert spent[1] > 2 * spent[0]


def test_a_search_improves_the_order_of_the_large_tables(monkeypatch):
    cells = list(product(range(5), repeat=2))
    scopes = [(f"{r}{c}", f"{r}{c + 1}") for r, c in cells if c < 4]
    scopes += [(first[::-1], second[::-1]) for first, second in scopes]
    sizes = dict.fromkeys([f"{r}{c}" for r, c in cells], 9) | dict.fromkeys("AB", 2)
    monkeypatch.setattr("indep.inference.order._MOST_SEARCHES", 1)
    plain = good_order([*scopes, "AB"], sizes, {"00"}, Budget())
    monkeypatch.setattr("indep.inference.order._MOST_SEARCHES", 8)
    searched = good_order([*scopes, "AB"], sizes, {"00"}, Budget())
    assert searched != plain and sorted(searched) == sorted(plain) == sorted(sizes.keys() - {"00"})
