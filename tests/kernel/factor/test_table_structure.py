from fractions import Fraction

from kernel.building import TERNARY, P, Q, table

from indep.kernel.core.budget import Budget
from indep.kernel.factor.table_structure import exact_entries, ignores, is_product


def entries(*listed):
    return exact_entries(table("AB", *listed, B=TERNARY), Budget())


def test_equal_entries_need_not_be_written_alike():
    double = ("*", Fraction(2), P)
    assert ignores(entries(double, Q, 1, ("+", P, P), Q, 1), "A", 2, Budget())
    assert not ignores(entries(double, Q, 1, P, Q, 1), "A", 2, Budget())


def test_a_product_fills_a_rectangle():
    assert is_product(entries(1, 2, 3, 2, 4, 6), "A", "", Budget())
    assert not is_product(entries(1, 2, 3, 2, 4, 0), "A", "", Budget())
