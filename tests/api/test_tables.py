"""Numbers go into tables exactly, and come out exactly."""

from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from support.checking import audited
from sympy import Rational

from indep import BayesNet, Distribution, MarkovNet


def test_a_free_row_prints_as_in_a_textbook_and_ends_in_one_minus_the_others():
    first, second, last = BayesNet("A -> B", states={"B": 3}).cpt("B")["A=1"]
    assert [str(first), str(second)] == ["P(B=0|A=1)", "P(B=1|A=1)"]
    assert first.is_Symbol and last == 1 - first - second


@pytest.mark.parametrize(
    "tenth", [0.1, "0.1", "1/10", "1e-1", Fraction(1, 10), Decimal("0.1"), sympy.Float(0.1)]
)
def test_each_kind_of_entry_is_read_exactly(tenth):
    assert BayesNet("A").with_cpts({"A": [tenth, "9/10"]}).prob("P(A=0)") == Rational(1, 10)


def test_rows_are_matched_by_name_not_by_position():
    rows = {
        f"B={b}, A={a}": {"yes": a * (1 - b), "no": 1 - a * (1 - b)} for a in (1, 0) for b in (0, 1)
    }
    net = BayesNet("A -> C <- B", states={"C": ["no", "yes"]}).with_cpts({"C": rows})
    assert net.prob("P(C=yes | A=1, B=0)") == 1
    assert net.prob("P(C=yes | A=0, B=1)") == 0


def test_nearly_right_rows_are_divided_by_their_sums_with_one_warning():
    third = [0.333, 0.666]
    with pytest.warns(UserWarning, match="3 rows") as caught:
        net = BayesNet("A -> B").with_cpts({"A": third, "B": {"A=0": third, "A=1": third}})
    assert len(caught) == 1
    assert net.prob("P(B=0)") == Rational(1, 3)


def test_tables_that_are_not_named_stay_and_symbolic_forgets_them():
    free = BayesNet("A -> B", states={"A": ["lo", "hi"]})
    net = free.with_cpts({"A": [0.25, 0.75]}).with_cpts({"B": {"A=lo": [1, 0], "A=hi": [0, 1]}})
    assert net.prob("P(B=1)") == Rational(3, 4)
    assert net != free and net.symbolic() == free


def test_the_partition_function_of_symbols_and_of_numbers():
    free = MarkovNet("A -- B")
    assert all(value.is_positive for value in free.factor("A", "B").values())
    assert free.partition_function() == sum(free.factor("A", "B").values())
    net = free.with_factors({("B", "A"): {(0, 0): "1/2", (0, 1): 0, (1, 0): 3, (1, 1): 1}})
    assert net.partition_function() == Rational(9, 2)
    assert net.prob("P(A=0, B=1)") == Rational(2, 3)


def test_pair_factors_replace_the_free_factor_of_a_triangle():
    pairs = [("A", "B"), ("B", "C"), ("A", "C")]
    agree = {(0, 0): 2, (0, 1): 1, (1, 0): 1, (1, 1): 2}
    net = MarkovNet(pairs, factors=dict.fromkeys(pairs, agree))
    assert net.partition_function() == 2 * 8 + 6 * 2


def test_marginals_and_conditioning():
    p = Distribution(["X", "Y", "Z"], {(0, 0, 0): 1, (0, 1, 1): 2, (1, 0, 1): 3, (1, 1, 0): 4})
    assert dict(p.marginal("Z").table()) == {("0",): Rational(1, 2), ("1",): Rational(1, 2)}
    assert p.condition("Z=1").prob("P(X=1, Y=0)") == Rational(3, 5)
    assert p.condition({"Z": 1}).variables == ("X", "Y")


def test_an_undefined_factor_spreads_unless_a_zero_stands_beside_it():
    p = Distribution(["X", "Y"], {(0, 0): 1, (0, 1): 1}, states=2)
    assert p.prob("P(X=1) P(Y=0 | X=1)") == 0
    assert p.prob("P(X) P(Y=0 | X) / P(X)")["X=1"] is sympy.nan
    assert p.prob("0 + P(Y=0 | X)")["X=1"] is sympy.nan


@pytest.mark.parametrize("digits", [40, 5000])
def test_any_difference_is_a_difference(digits):
    weights = {(0, 0): 1, (0, 1): 1, (1, 0): 1, (1, 1): 1 + Fraction(1, 10**digits)}
    p = Distribution(["X", "Y"], weights)
    verdict = p.check("X _||_ Y")
    assert verdict.status == "refuted"
    assert f"e-{digits + 1}" in str(verdict)
    assert len(repr(p.table())) > digits


def test_a_refutation_the_size_of_rounding_says_how_to_enter_exact_values():
    def table(third):
        weights = {(0, 0): third * third, (0, 1): third * (1 - third)}
        weights |= {(1, 0): (1 - third) * third, (1, 1): (1 - third) * (1 - third)}
        return Distribution(["X", "Y"], weights)

    rounded = table(1 / 3).check("X _||_ Y")
    assert audited(rounded) == "refuted"
    assert "float rounding" in str(rounded) and "Fraction(1, 3)" in " ".join(str(rounded).split())
    assert table(Fraction(1, 3)).check("X _||_ Y")
