"""The later searches, on questions that the earlier ones leave, and their exact arithmetic."""

from fractions import Fraction

import pytest
from search.independence.auditing import audited

from indep import implies
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Independence, Not
from indep.search.core.linear import combination

FIVE = "AE|B BD|AE AB|CE BD|E BE|CD AE|CD CD|A BE|D CE DE BE|ACD AC|BE"


def statement(text):
    """`AB|CD` is A _||_ B | C, D."""
    return Independence((text[0],), (text[1],), tuple(text[3:]))


def ask(premises, claim, positive=False):
    return implies(map(statement, premises.split()), statement(claim), positive=positive)


def test_a_function_of_a_distribution_that_is_no_linear_code():
    premises = "AC|BDE BC|AE AE|D AD|BC BE|AC BC|A AD|B AC|D AE|BCD"
    assert audited(ask(premises, "AC|B")) == "refuted"


def test_a_planned_code_over_three_symbols():
    premises = (
        "AC|B CF|BE DE|A DE|BCF CD|ABEF AC|E BC|AF AD|BE AC|D BD|ACE DF|ABE BE|C EF|BCD AB|F "
        "AB|CDE AE|BD BC|DEF AB|CF BE|ADF BD|CEF CD|EF BF|D"
    )
    assert audited(ask(premises, "BF|AD")) == "refuted"


def test_a_copy_step_on_five_variables():
    verdict = ask(FIVE, "DE|AB")
    assert audited(verdict) == "proved"
    assert "be a copy of" in str(verdict)


def test_a_contradiction_that_takes_a_long_search_is_still_reported():
    premises = [*map(statement, FIVE.split()), Not(statement("DE|AB"))]
    assert "contradict each other" in implies(premises, "A _||_ B").notes[0]


def test_a_positive_table_on_six_variables():
    assert audited(ask("AB|C AC|D AD|E AE|F", "AC|B", positive=True)) == "refuted"


def test_a_copy_avoids_names_in_use():
    premises = ["A _||_ B", "A _||_ B | C", "C _||_ D | A", "C _||_ D | B", "not A' _||_ A''"]
    verdict = implies(premises, "C _||_ D")
    assert audited(verdict) == "proved"
    assert verdict.certificate["copy"] == {"A": "A'''"}


@pytest.mark.parametrize("size", [7, 100_003])
def test_weights_are_exact_even_when_rounding_cannot_find_them(size):
    forms = [{"a": size, "b": 1}, {"b": -1}]
    assert combination({"a": 1}, [], forms, Budget()) == [Fraction(1, size)] * 2
    assert combination({"a": -1}, [], forms, Budget()) is None
    assert combination({"a": -1}, forms, [], Budget()) == [Fraction(-1, size)] * 2
