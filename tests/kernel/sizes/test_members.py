"""Each set of members has one spelling."""

import pytest
from kernel.sizes.indices import ONE, TWO, N, T

from indep.kernel.core.sizes import Sizes
from indep.kernel.sizes.members import (
    Difference,
    Relatives,
    Stretch,
    indices_of,
    members_of,
    name_at,
    spelled_by,
)

PAST, PARENTS = Stretch("X_", ONE, T.plus(-1)), Relatives("pa", "X_", T)
SIZES = Sizes(("N",), {"X_": (ONE, N)})


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("X_2", Stretch("X_", TWO, TWO)),
        ("X_t", Stretch("X_", T, T)),
        ("X^{t+1}", Stretch("X^", T.plus(1), T.plus(1))),
        ("X_{1:t-1}", PAST),
        ("pa(X_t)", PARENTS),
        ("X_{1:t-1} ∖ pa(X_t)", Difference(PAST, (PARENTS,))),
        *((name, None) for name in ("X", "X_{2}", "X_02", "X_{t+0}", "X_{t:t}", "pa(X_{1:2})")),
        *((name, None) for name in ("X_t ∖ Y_t", "X_t ∖ Y", "X_{1:t", "Y ∖ Z")),
    ],
)
def test_a_name_spells_members_in_one_way_or_not_at_all(name, members):
    assert spelled_by(name) == members


def test_only_a_family_has_members():
    assert members_of("pa(X_t)", SIZES) == PARENTS
    assert members_of("Y_t", SIZES) is members_of("X", SIZES) is None


def test_each_index_of_a_name_is_listed_and_is_given_its_value():
    name, values = "X_{1:t-1} ∖ pa(X_t)", {"t": N.plus(2)}
    assert list(indices_of(spelled_by(name))) == [ONE, T.plus(-1), T]
    assert name_at(name, values, SIZES) == "X_{1:N+1} ∖ pa(X_{N+2})"
    assert name_at("Y_t", values, SIZES) == "Y_t"
