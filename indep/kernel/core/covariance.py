"""One Gaussian distribution as plain data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import well_formed
from indep.kernel.core.language import Names
from indep.kernel.core.model import OPTIONAL

Rows = dict[str, dict[str, Fraction]]  # a symmetric matrix, without its zeros


@dataclass(frozen=True)
class Gaussian:
    """The covariance matrix of these variables. Any other is independent of all, with variance 1.

    A large one lists instead the nonzero entries of the inverse, each pair of variables once.
    """

    variables: Names
    covariance: tuple[tuple[Fraction, ...], ...] | None = field(default=None, metadata=OPTIONAL)
    precision: tuple[tuple[str, str, Fraction], ...] | None = field(default=None, metadata=OPTIONAL)

    def rows(self, budget: Budget) -> Rows:
        """A fresh copy of whichever matrix is given."""
        names = self.variables
        well_formed(len(set(names)) == len(names), "the matrix names a variable twice")
        single = (self.covariance is None) != (self.precision is None)
        well_formed(single, "a Gaussian has either a covariance or a precision")
        budget.spend(len(names) + len(self.precision or ()) + len(self.covariance or ()) ** 2)
        if self.covariance is not None:
            return _from_table(names, self.covariance)
        return _from_entries(names, self.precision or ())


def _from_entries(names: Names, entries: Iterable[tuple[str, str, Fraction]]) -> Rows:
    rows: Rows = {name: {} for name in names}
    for a, b, value in entries:
        fits = a in rows and b in rows and b not in rows[a] and value
        well_formed(fits, "an entry of the precision is zero, repeated or out of place")
        rows[a][b] = rows[b][a] = value
    return rows


def _from_table(names: Names, table: Sequence[Sequence[Fraction]]) -> Rows:
    sizes = {len(table), *map(len, table)}
    well_formed(sizes == {len(names)}, "the matrix needs a row and a column for each name")
    rows = {
        a: {b: value for b, value in zip(names, row, strict=True) if value}
        for a, row in zip(names, table, strict=True)
    }
    unequal = (f"{a!r} and {b!r}" for a in names for b in rows[a] if rows[a][b] != rows[b].get(a))
    pair = next(unequal, None)
    well_formed(not pair, f"the matrix is not symmetric: its entries for {pair} differ")
    return rows
