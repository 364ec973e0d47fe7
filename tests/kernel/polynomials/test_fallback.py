import sys
from fractions import Fraction
from random import Random

import flint
import pytest
from kernel.building import CHAIN, prove, rejected

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import FaultError
from indep.kernel.polynomials.fallback import Polynomials
from indep.kernel.polynomials.rational import Ring

THEIRS = flint.fmpq_mpoly_ctx.get(("s", 3), "lex")


def both(rng, ours):
    """One random polynomial, as ours and as FLINT's."""
    plain, in_flint = ours.constant(0), THEIRS.constant(0)
    for _ in range(rng.randint(1, 3)):
        top, bottom = rng.choice((-3, -1, 1, 2)), rng.randint(1, 3)
        term, same = ours.constant(Fraction(top, bottom)), THEIRS.constant(flint.fmpq(top, bottom))
        for place in rng.choices(range(3), k=rng.randrange(4)):
            term, same = term * ours.gens()[place], same * THEIRS.gens()[place]
        plain, in_flint = plain + term, in_flint + same
    return plain, in_flint


def agree(plain, in_flint):
    terms = {tuple(plain._powers(monomial)): value for monomial, value in plain.terms.items()}
    return terms == {tuple(map(int, m)): Fraction(str(v)) for m, v in in_flint.to_dict().items()}


@pytest.mark.parametrize("seed", range(8))
def test_arithmetic_agrees_with_flint(seed):
    rng, ours = Random(seed), Polynomials(3, Budget())
    for _ in range(15):
        (a, x), (b, y), (c, z) = (both(rng, ours) for _ in range(3))
        assert agree(a * b + c * -2, x * y - 2 * z) and (a == b) == (x == y)
        for name in ("is_zero", "is_one", "is_constant", "__len__"):
            assert getattr(a, name)() == getattr(x, name)()
        if x and y and z:
            assert (a.degrees(), a.total_degree()) == (list(x.degrees()), x.total_degree())
            assert str(a.leading_coefficient()) == str(x.leading_coefficient())
            assert sorted(map(str, a.coeffs())) == sorted(map(str, x.coeffs()))
            assert agree(a * b / b, x) and agree((a * c).gcd(b * c), (x * z).gcd(y * z))


def test_a_division_that_is_not_exact_is_a_fault():
    p, q = Polynomials(2, Budget()).gens()
    with pytest.raises(FaultError):
        (p * q + p) / q


def test_a_common_factor_that_is_too_dear_is_left_in(monkeypatch):
    p, q = Polynomials(2, Budget()).gens()
    monkeypatch.setattr("indep.kernel.polynomials.fallback._WORK_TO_CANCEL", 5)
    assert (p * (p + q)).gcd(q * (p + q)).is_one()


def test_proofs_are_checked_without_flint(monkeypatch):
    monkeypatch.setitem(sys.modules, "flint", None)
    assert isinstance(Ring(["p"], Budget()).context, Polynomials)
    assert prove("P(C | A, B) = P(C | B)", {"kind": "polynomial"}, model=CHAIN)
    with rejected("different polynomials"):
        prove("P(C | A) = P(C | B)", {"kind": "polynomial"}, model=CHAIN)


def test_a_power_and_its_coefficients_from_the_leading_one():
    ours = Polynomials(1, Budget())
    square = (ours.gens()[0] * 3 + ours.constant(1)) ** 2
    assert [square.coefficient(place) for place in range(3)] == [9, 6, 1]
