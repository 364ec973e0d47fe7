"""Whether a table is a product of factors on given cliques (Geiger, Meek and Sturmfels)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm, prod
from typing import Any

from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.language import Names
from indep.kernel.core.numbers import write_number
from indep.kernel.graphs.potentials import supported
from indep.kernel.tables.elimination import Weights, picker
from indep.search.core.linear import echelon
from indep.search.core.scheduler import Proof


def factorization(table: Weights, cliques: Sequence[Names], budget: Budget) -> Proof:
    """A certificate of kind "potentials" or "unfactorable".

    On the possible outcomes, the logarithm of the weight must be a sum of one term for each
    clique's cell. That is linear algebra: reduce the matrix of clique cells by outcomes.
    """
    failure: Proof = {"kind": "unfactorable", "variables": list(table.scope)}
    for outcome in supported(table, cliques, budget).rows:
        if outcome not in table.rows:
            return failure | {"outcome": list(outcome)}
    outcomes, weights = list(table.rows), list(table.rows.values())
    picks = [picker(table.scope, clique) for clique in cliques]
    cells = [[(index, pick(outcome)) for index, pick in enumerate(picks)] for outcome in outcomes]
    number = {cell: i for i, cell in enumerate(dict.fromkeys(c for own in cells for c in own))}
    check_size(len(number) * len(outcomes))
    budget.spend(len(number) ** 2 * len(outcomes) // 50)
    design = [[0] * len(outcomes) for _ in number]
    for column, own in enumerate(cells):
        for cell in own:
            design[number[cell]][column] = 1
    reduced = echelon(design)
    for column in range(len(outcomes)):
        # This outcome's cells are a combination of the pivots' cells, so its weight must be too.
        shares = {pivot: row[column] for pivot, row in reduced.items() if row[column]}
        scale = lcm(*(share.denominator for share in shares.values()))
        powers = {pivot: int(share * scale) for pivot, share in shares.items()}
        budget.spend(10 * sum(map(abs, powers.values())))
        if prod(Fraction(weights[i]) ** p for i, p in powers.items()) != weights[column] ** scale:
            terms = [[list(outcomes[i]), p] for i, p in (powers | {column: -scale}).items()]
            return failure | {"binomial": terms}
    bases = _coprime(dict.fromkeys(weights), budget) or [2]
    system = [
        [row[pivot] for row in design] + [_multiplicity(base, weights[pivot]) for base in bases]
        for pivot in reduced
    ]
    solution = {unknown: row[len(number) :] for unknown, row in echelon(system).items()}
    potentials: list[list[Any]] = [[] for _ in cliques]
    for (index, states), unknown in number.items():
        exponents = solution.get(unknown, [Fraction(0)] * len(bases))
        potentials[index].append([list(states), list(map(write_number, exponents))])
    return {
        "kind": "potentials",
        "cliques": list(map(list, cliques)),
        "bases": list(map(write_number, bases)),
        "powers": potentials,
    }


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
