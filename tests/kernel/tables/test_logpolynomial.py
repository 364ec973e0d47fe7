from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.tables.logpolynomial import LogPolynomial


def test_logarithms_are_compared_exactly():
    def ln(number):
        return LogPolynomial.log(Fraction(number), natural=True)

    budget, bits = Budget(), LogPolynomial.log(Fraction(6), natural=False)
    assert (ln(6) * ln(10) - (ln(2) + ln(3)) * (ln(20) - ln(2))).sign(budget) == 0
    assert (bits * ln(2) - ln(6)).sign(budget) == 0
    assert (ln(10**40 + 1) - 40 * ln(10)).sign(budget) == 1
    assert (ln(2) - Fraction("0.69314718055994530941723212146")).sign(budget) == -1
