"""Variable elimination as library/Elimination.lean does it, to find an order and count the work."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from math import prod

from indep.kernel.core.language import Independence
from indep.lean.refusals import NotExportableError
from indep.lean.tables import Cell, Table

MAX_WORK = 1_500_000  # comparisons of two rows
_WORK_ON_A_SCOPE = 5  # to see whether a table holds a variable


def _picked(table: Table, cell: Cell, names: Sequence[str]) -> Cell:
    return tuple(cell[table.scope.index(name)] for name in names)


def _summed(table: Table, names: Sequence[str]) -> Counter[Cell]:
    weights: Counter[Cell] = Counter()
    for cell, weight in table.rows.items():
        weights[_picked(table, cell, names)] += weight
    return weights


class Elimination:
    """`work` counts what Lean will do. `sizes` has the number of states of each variable."""

    def __init__(self, sizes: Mapping[str, int]) -> None:
        self.sizes, self.work = sizes, 0

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise NotExportableError(
                f"its counterexample would take Lean more than the limit of {MAX_WORK:,} "
                "comparisons of rows"
            )

    def _join(self, first: Table, second: Table) -> Table:
        self._spend(len(first.rows) * len(second.rows))
        shared = [name for name in second.scope if name in first.scope]
        further = tuple(name for name in second.scope if name not in first.scope)
        matching = defaultdict(list)
        for cell, weight in second.rows.items():
            matching[_picked(second, cell, shared)].append((_picked(second, cell, further), weight))
        rows = {
            cell + rest: weight * times
            for cell, weight in first.rows.items()
            for rest, times in matching[_picked(first, cell, shared)]
        }
        return Table(first.scope + further, rows)

    def _join_all(self, tables: Sequence[Table]) -> Table:
        return reduce(self._join, reversed(tables), Table((), {(): 1}))

    def _most_rows(self, tables: Sequence[Table]) -> int:
        scope = {name for table in tables for name in table.scope}
        return min(prod(len(table.rows) for table in tables), prod(self.sizes[n] for n in scope))

    def _sum_out(
        self, tables: list[Table], names: Sequence[str]
    ) -> tuple[dict[str, Table], list[Table]]:
        """The product from which each variable was summed, in order; and the tables that remain."""
        products: dict[str, Table] = {}
        held = {name for table in tables for name in table.scope}
        waiting = {name for name in names if name in held}
        while waiting:
            buckets = defaultdict(list)
            for table in tables:
                for name in table.scope:
                    buckets[name].append(table)
            name = min(sorted(waiting), key=lambda name: self._most_rows(buckets[name]))
            waiting.remove(name)
            products[name] = product = self._join_all(buckets[name])
            scope = tuple(other for other in product.scope if other != name)
            summed = Table(scope, _summed(product, scope))
            self._spend(
                len(product.rows) * len(summed.rows) // 2 + 2 * _WORK_ON_A_SCOPE * len(tables)
            )
            tables = [summed, *(table for table in tables if name not in table.scope)]
        return products, tables

    def failure(
        self, tables: list[Table], variables: Sequence[str], claim: Independence, context: Cell
    ) -> tuple[list[str], dict[str, int] | None]:
        """An order in which to sum out the other variables, and an outcome where the claim fails.

        If there is such an outcome, there is one of positive probability.
        """
        asked = claim.x + claim.y + claim.given
        others = [name for name in variables if name not in asked]
        products, tables = self._sum_out(tables, others)
        unheld = [name for name in others if name not in products]
        self._spend(_WORK_ON_A_SCOPE * len(unheld) * len(tables))
        ones = [Table((name,), {(n,): 1 for n in range(self.sizes[name])}) for name in asked]
        joint, order = self._join_all([*ones, *tables]), [*products, *unheld]
        sets = asked, claim.given, claim.x + claim.given, claim.y + claim.given
        marginals = [_summed(joint, names) for names in sets]
        for cell in joint.rows:
            xyz, z, xz, yz = (
                m[_picked(joint, cell, s)] for m, s in zip(marginals, sets, strict=True)
            )
            is_asked = _picked(joint, cell, list(dict(claim.context))) == context
            if is_asked and xyz * z != xz * yz:
                return order, dict(zip(joint.scope, cell, strict=True))
        self._spend(len(joint.rows) * sum(map(len, marginals)))
        return order, None

    def possible_outcome(self, tables: list[Table]) -> dict[str, int]:
        """States, for the variables of the tables, at which none of them is zero."""
        products, _ = self._sum_out(tables, list(self.sizes))
        outcome: dict[str, int] = {}
        for product in reversed(products.values()):
            cells = (dict(zip(product.scope, cell, strict=True)) for cell in product.rows)
            fitting = (c for c in cells if all(outcome.get(n, i) == i for n, i in c.items()))
            outcome |= next(fitting, {})
        return outcome
