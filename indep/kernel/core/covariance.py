"""One Gaussian distribution as plain data."""

from __future__ import annotations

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
        rows: Rows = {name: {} for name in names}
        well_formed(len(rows) == len(names), "the matrix names a variable twice")
        single = (self.covariance is None) != (self.precision is None)
        well_formed(single, "a Gaussian has either a covariance or a precision")
        budget.spend(len(names) + len(self.precision or ()) + len(self.covariance or ()) ** 2)
        for a, b, value in self.precision or ():
            fits = a in rows and b in rows and b not in rows[a] and value
            well_formed(fits, "an entry of the precision is zero, repeated or out of place")
            rows[a][b] = rows[b][a] = value
        if self.covariance is not None:
            sizes = {len(self.covariance), *map(len, self.covariance)}
            well_formed(sizes == {len(names)}, "the matrix needs a row and a column for each name")
            for a, row in zip(names, self.covariance, strict=True):
                rows[a] = {b: value for b, value in zip(names, row, strict=True) if value}
            odd = (
                f"{a!r} and {b!r}" for a in names for b in rows[a] if rows[a][b] != rows[b].get(a)
            )
            place = next(odd, None)
            well_formed(not place, f"the matrix is not symmetric: its entries for {place} differ")
        return rows
