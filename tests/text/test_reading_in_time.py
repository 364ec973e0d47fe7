"""A timeout stops the reading of a long text, and never that of a short one."""

from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from indep import BayesNet, InputError, LimitError, check_proof, closure, construct, implies
from indep.kernel.core.numbers import read_number

CHAIN = "X_i _||_ X_{i+1} for i = 1..300000"


@pytest.mark.parametrize(
    "call",
    [
        lambda: implies([], CHAIN, timeout=0),
        lambda: implies(["binary X_i for i = 1..300000"], "A _||_ B", timeout=0),
        lambda: implies(["model X_i -> X_{i+1} for i = 1..300000"], "X_1 _||_ X_2", timeout=0),
        lambda: implies(["states X: a_{1:300000}"], "A _||_ B", timeout=0),
        lambda: implies([], " and ".join(["P(A) = P(B)"] * 30_000) + " and !", timeout=0),
        lambda: implies(["A _||_ B"] * 30_000, "A _||_ C", timeout=0),
        lambda: BayesNet("A").check("P(A) + i = i for i = 1..200000", timeout=0),
        lambda: BayesNet("A").prob(r"\sum_{i=1}^{400000} P(A)", timeout=0),
        lambda: check_proof(f"have a: {CHAIN}", timeout=0),
        lambda: construct([CHAIN], ["A _||_ B"], timeout=0),
        lambda: closure([CHAIN], timeout=0),
    ],
)
def test_a_long_text_is_not_read_past_the_timeout(call):
    with pytest.raises(LimitError, match="before the text was read"):
        call()


def test_a_short_text_is_read_and_then_unknown():
    assert implies([], "X_i _||_ X_{i+1} for i = 1..100", timeout=0).status == "unknown"


def test_the_ranges_of_one_list_of_states_share_a_limit():
    with pytest.raises(InputError, match="expands past the limit"):
        implies(["states X: a_{1:1000}, b_{1:1999500}"], "A _||_ B")


def test_a_long_number_is_read_exactly():
    rng = Random(0)
    for length in (1, 640, 641, 1281, 9000):
        digits = "".join(rng.choices("0123456789", k=length))
        for text in (digits, f"-.{digits}", f"+{digits}.e-7", f"{digits}.{digits}E+03"):
            assert read_number(text) == Fraction(Decimal(text))
        assert read_number(f"-2.5/1{digits}") == Fraction(-5, 2) / Fraction(Decimal(f"1{digits}"))


@pytest.mark.parametrize("claim", ["X _||_ {A, B}%s", "P(B%s) = 1"])
def test_a_long_run_of_differences_is_refused(claim):
    with pytest.raises(InputError, match="nest deeper"):
        implies([], claim % (" ∖ A" * 5000))
