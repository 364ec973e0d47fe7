"""Text is scanned once, however many quotation marks stand in a name that is never closed."""

import re

import pytest

from indep import InputError, grade, implies
from indep.text.names import QUOTED_OR_UNCLOSED


@pytest.mark.parametrize("unclosed", ['"' + '\\"' * 1000, "“" * 1000])
def test_an_unclosed_name_is_passed_over_at_once(unclosed):
    assert re.findall(QUOTED_OR_UNCLOSED, f"X = {unclosed}") == [unclosed]
    with pytest.raises(InputError, match="never closed"):
        implies([], f"X _||_ {unclosed}")


def test_an_unclosed_quote_does_not_turn_a_step_into_prose():
    graded = grade("assume X _||_ Y\ngoal Y _||_ X", 'Y _||_ X\n"X _||_ Z')
    assert not graded.accepted and "line 2" in str(graded)
