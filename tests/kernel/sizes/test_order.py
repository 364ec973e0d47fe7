"""What is known of the order of indices, against all their values in a box."""

from itertools import product
from random import Random

from kernel.sizes.indices import ONE, TWO, N, T, number

from indep.kernel.core.sizes import Index, Sizes, Span
from indep.kernel.sizes.order import Order, ascending, order_of, undecided_pair, within

BOX = [{"a": a, "b": b} for a, b in product(range(-7, 8), repeat=2)]


def test_an_order_knows_just_what_holds_at_all_whole_values():
    rng, possible = Random(0), 0
    for _ in range(150):
        *conditions, (low, high) = (
            tuple(Index(rng.choice(("", "a", "b")), rng.randint(-1, 1)) for _ in "ab")
            for _ in range(4)
        )
        met = BOX
        for first, second in conditions:
            met = [at for at in met if number(first, at) <= number(second, at)]
        gaps = {number(high, at) - number(low, at) for at in met}
        order = Order().given(*conditions)
        assert order.possible == bool(met)
        assert order.shows(low, high) == all(gap >= 0 for gap in gaps)
        assert order.decides(low, high) == (len({gap >= 0 for gap in gaps}) < 2)
        if met:
            assert order.difference(high, low) == (min(gaps) if len(gaps) == 1 else None)
            possible += 1
    assert possible > 50


def test_a_size_starts_at_one_unless_a_condition_says_more():
    order = order_of(Sizes(("M", "N"), {}, ((TWO, T), (T.plus(1), N)), ("t",)))
    assert [order.least(letter) for letter in "MNt"] == [1, 3, 2]


def test_a_span_bounds_its_counter_or_else_is_not_empty():
    assert within(Span("t", TWO, N)) == [(TWO, T), (T, N)]
    assert within(Span("", TWO, N)) == [(TWO, N)]


def test_indices_are_sorted_if_each_pair_is_in_some_order():
    same = Index("u")
    order = Order().given((ONE, T), (T, N), (T, same), (same, T))
    indices = [N, T, N.plus(1), same, ONE]
    assert undecided_pair(order, indices) is None
    assert ascending(order, indices) == [ONE, T, N, N.plus(1)]
    assert undecided_pair(order, [T.plus(1), ONE, N]) == (N, T.plus(1))
