from fractions import Fraction
from random import Random

import mpmath
import pytest

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.tables.logsum import LogSum


def test_equal_entropies_are_exactly_equal():
    both = LogSum.entropy([2 * 5, 2 * 7, 3 * 5, 3 * 7])
    assert (both - LogSum.entropy([2, 3]) - LogSum.entropy([5, 7])).sign(Budget()) == 0
    assert (3 - LogSum.entropy([6] * 8)).sign(Budget()) == 0


def test_a_sign_is_that_of_the_product_of_powers():
    rng, seen = Random(0), set()
    for _ in range(400):
        terms = [(rng.choice((2, 3, 4, 6, 9, 12)), rng.randint(-2, 2)) for _ in range(4)]
        whole = Fraction(1)
        for number, power in terms:
            whole *= Fraction(number) ** power
        seen.add(sign := (LogSum((n, Fraction(p)) for n, p in terms) / 7).sign(Budget()))
        assert sign == (whole > 1) - (whole < 1)
    assert seen == {-1, 0, 1}


@pytest.mark.parametrize("digits", [17, 19, 20, 21, 39, 41, 200])
def test_a_near_miss_is_not_rounded(digits):
    with mpmath.workdps(300):
        below = int(mpmath.floor(mpmath.log(3, 2) * 10**digits))
    for above, sign in ((0, 1), (1, -1)):
        difference = LogSum.entropy([1, 1, 1]) - Fraction(below + above, 10**digits)
        assert difference.sign(Budget()) == sign


def test_digits_are_paid_for():
    with pytest.raises(LimitError):
        LogSum([(10**500 + 1, Fraction(1)), (10**500, Fraction(-1))]).sign(Budget(work=50_000))


def test_terms_are_whole_numbers_above_one_with_weights():
    one = Fraction(1)
    assert (LogSum([(1, one), (0, one), (3, one), (3, -one), (5, one)]) / 4).terms == {5: one / 4}
    assert LogSum([(6, one), (2, -one)]).in_lowest_terms(Budget()).terms == {3: 1}


def test_an_estimate_is_within_its_error():
    value, error = LogSum([(3, Fraction(1))]).estimate(5, Budget())
    assert (value, error) == (Fraction("1.0986"), Fraction("0.0010986"))
