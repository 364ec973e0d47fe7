"""Whether a table is a product of factors on given cliques (Geiger, Meek and Sturmfels)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import gcd, lcm, prod

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.language import Names
from indep.kernel.core.model import Cell
from indep.kernel.graphs.potentials import Potentials, Unfactorable, supported
from indep.kernel.tables.elimination import Weights, picker
from indep.search.core.linear import echelon


def factorization(
    table: Weights, cliques: Sequence[Names], budget: Budget
) -> Potentials | Unfactorable:
    """Potentials whose product is the table, or the reason why there are none.

    On the possible outcomes, the logarithm of the weight must be a sum of one term for each
    clique's cell. That is linear algebra: reduce the matrix of clique cells by outcomes.
    """
    for outcome in supported(table, cliques, budget).rows:
        if outcome not in table.rows:
            return Unfactorable(table.scope, outcome=outcome)
    picks = [picker(table.scope, clique) for clique in cliques]
    cells_of = [
        [(index, pick(outcome)) for index, pick in enumerate(picks)] for outcome in table.rows
    ]
    row_of = {cell: row for row, cell in enumerate(dict.fromkeys(chain.from_iterable(cells_of)))}
    check_size(len(row_of) * len(cells_of))
    budget.spend(len(row_of) ** 2 * len(cells_of) // 50)
    design = [[0] * len(cells_of) for _ in row_of]
    for column, cells in enumerate(cells_of):
        for cell in cells:
            design[row_of[cell]][column] = 1
    reduced = echelon(design)
    if binomial := _failing_binomial(table, reduced, budget):
        return Unfactorable(table.scope, binomial=binomial)
    weights = list(table.rows.values())
    bases = _coprime(dict.fromkeys(weights), budget) or [2]
    system = [
        [row[pivot] for row in design] + [_multiplicity(base, weights[pivot]) for base in bases]
        for pivot in reduced
    ]
    solution = {unknown: row[len(row_of) :] for unknown, row in echelon(system).items()}
    powers: list[list[tuple[Cell, tuple[Fraction, ...]]]] = [[] for _ in cliques]
    for (index, states), unknown in row_of.items():
        powers[index].append((states, tuple(solution.get(unknown, [Fraction(0)] * len(bases)))))
    return Potentials(tuple(cliques), tuple(map(Fraction, bases)), tuple(map(tuple, powers)))


def _failing_binomial(
    table: Weights, reduced: dict[int, list[Fraction]], budget: Budget
) -> tuple[tuple[Cell, int], ...] | None:
    """Powers of outcomes whose clique cells cancel, though their weights do not."""
    outcomes, weights = list(table.rows), list(table.rows.values())
    for column in range(len(outcomes)):
        # This outcome's cells are a combination of the pivots' cells, so its weight must be too.
        shares = {pivot: row[column] for pivot, row in reduced.items() if row[column]}
        scale = lcm(*(share.denominator for share in shares.values()))
        powers = {pivot: int(share * scale) for pivot, share in shares.items()}
        budget.spend(10 * sum(map(abs, powers.values())))
        if prod(Fraction(weights[i]) ** p for i, p in powers.items()) != weights[column] ** scale:
            return tuple((outcomes[i], p) for i, p in (powers | {column: -scale}).items())
    return None


def _coprime(numbers: Iterable[int], budget: Budget) -> list[int]:
    """Pairwise coprime bases of which each number is a product; no factoring is needed."""
    bases: list[int] = []
    pending = [number for number in numbers if number > 1]
    while pending:
        number = pending.pop()
        budget.spend(len(bases) + 1)
        shared = next((base for base in bases if gcd(base, number) > 1), None)
        if shared is None:
            bases.append(number)
        else:
            common = gcd(shared, number)
            bases.remove(shared)
            pending += [part for part in (common, shared // common, number // common) if part > 1]
    return bases


def _multiplicity(base: int, number: int) -> int:
    count = 0
    while number % base == 0:
        number, count = number // base, count + 1
    return count
