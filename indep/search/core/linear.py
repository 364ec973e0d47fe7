"""Exact linear algebra, and linear programmes whose answers in floats are then made exact."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain
from math import gcd, lcm
from time import monotonic
from typing import Any

from indep.kernel.core.budget import Budget

Form = Mapping[Hashable, Any]  # a linear form, as its nonzero coefficients
INFINITY = float("inf")
_TINY = 1e-7
_MOST_COLUMNS_WITHOUT_PRESOLVE = 2000  # up to here, presolving takes longer than it saves
# A classroom proof stays below this, and so spares a browser the 7 MB of FLINT.
_MOST_CELLS_WITHOUT_FLINT = 1000


def form(terms: Iterable[tuple[Hashable, Any]]) -> Form:
    sums: dict[Hashable, Any] = {}
    for key, coefficient in terms:
        sums[key] = sums[key] + coefficient if key in sums else coefficient
    return {key: total for key, total in sums.items() if total}


def minimise(
    costs: Sequence[float],
    columns: Sequence[Form],
    bounds: Sequence[tuple[float, float]],
    rows: Mapping[Hashable, tuple[float, float]],
    budget: Budget,
    presolve: bool = True,
) -> list[float] | None:
    """A vertex of least cost, with each column's weight and each row's sum within its bounds."""
    budget.spend(0)
    solution = _simplex(_programme(costs, columns, bounds, rows), presolve, budget.deadline)
    budget.spend(0)
    return solution


def _programme(
    costs: Sequence[float],
    columns: Sequence[Form],
    bounds: Sequence[tuple[float, float]],
    rows: Mapping[Hashable, tuple[float, float]],
) -> Any:
    import highspy

    place = {key: number for number, key in enumerate(rows)}
    programme: Any = highspy.HighsLp()
    programme.num_col_, programme.num_row_ = len(columns), len(rows)
    programme.col_cost_ = costs
    programme.col_lower_, programme.col_upper_ = zip(*bounds, strict=True)
    programme.row_lower_, programme.row_upper_ = zip(*rows.values(), strict=True)
    matrix = programme.a_matrix_
    matrix.start_ = [0, *accumulate(map(len, columns))]
    matrix.index_ = list(map(place.__getitem__, chain.from_iterable(columns)))
    matrix.value_ = [float(value) for column in columns for value in column.values()]
    return programme


def _simplex(programme: Any, presolve: bool, deadline: float | None) -> list[float] | None:
    """The limit is on iterations, so that only a timeout makes the answer depend on the clock."""
    import highspy

    solver = highspy.Highs()
    options: dict[str, Any] = {"output_flag": False, "solver": "simplex"}
    options["threads"] = 1  # to count the cores takes longer than to solve a small programme
    options["presolve"] = "choose" if presolve else "off"
    options["simplex_iteration_limit"] = 20_000
    if deadline is not None:
        options["time_limit"] = max(deadline - monotonic(), 0.0) + 0.01
    for name, value in options.items():
        solver.setOptionValue(name, value)
    solver.passModel(programme)
    # All users of HiGHS in a process share one number of threads, unless it is reset.
    solver.resetGlobalScheduler(True)
    solver.run()
    solver.resetGlobalScheduler(True)
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return list(solver.getSolution().col_value)


def combination(
    target: Form,
    signed: Sequence[Form],
    unsigned: Sequence[Form],
    budget: Budget,
    last_costs: Sequence[float] = (),
) -> list[Fraction] | None:
    """Small exact weights that add the forms up to the target; the unsigned get none below 0.

    A unit of weight costs 1, but for the last of the unsigned forms, which have `last_costs`.
    """
    forms = [*signed, *unsigned]
    keys, weights = dict.fromkeys(chain.from_iterable(forms)), [Fraction(0)] * len(forms)
    if not target:
        return weights
    if not keys.keys() >= target.keys():
        return None
    # A signed weight is the difference of two that are not negative.
    columns = forms + [{key: -value for key, value in column.items()} for column in signed]
    rows = dict.fromkeys(keys, (0.0, 0.0))
    rows |= {key: (float(value), float(value)) for key, value in target.items()}
    size = len(columns)
    presolve = size > _MOST_COLUMNS_WITHOUT_PRESOLVE
    costs: list[float] = [1] * size
    costs[len(forms) - len(last_costs) : len(forms)] = last_costs
    vertex = minimise(costs, columns, [(0, INFINITY)] * size, rows, budget, presolve)
    if vertex is None:
        return None
    for number, negative in enumerate(vertex[len(forms) :]):
        vertex[number] -= negative
    rough = {n: weight for n, weight in enumerate(vertex[: len(forms)]) if abs(weight) > _TINY}
    exact = {n: _rounded(weight) for n, weight in rough.items()}
    terms = ((key, exact[n] * value) for n in exact for key, value in forms[n].items())
    if form(terms) != target:  # rounding has missed, so solve for the weights that are not 0
        solution = express([forms[number] for number in rough], target, budget)
        if solution is None:
            return None
        exact = {number: solution.get(place, Fraction(0)) for place, number in enumerate(rough)}
    if any(weight < 0 for number, weight in exact.items() if number >= len(signed)):
        return None
    for number, weight in exact.items():
        weights[number] = Fraction(weight)
    return weights


def _rounded(weight: float) -> Fraction | int:
    whole = round(weight)
    return whole if abs(weight - whole) < _TINY else Fraction(weight).limit_denominator(1000)


def _reduced(matrix: Any) -> Iterator[tuple[int, Callable[[int], Fraction]]]:
    """For each row of the reduced echelon form, the column of its leading 1 and its entries."""
    reduced, scale, rank = matrix.rref()
    lead = 0
    for row in range(rank):
        while not reduced[row, lead]:
            lead += 1
        yield lead, partial(lambda r, column: Fraction(int(reduced[r, column]), int(scale)), row)


def echelon(rows: Sequence[Sequence[int]]) -> dict[int, list[Fraction]]:
    """The reduced rows of an integer matrix, by the column of their leading 1."""
    import flint

    matrix = flint.fmpz_mat(list(map(list, rows)))
    return {lead: list(map(entry, range(matrix.ncols()))) for lead, entry in _reduced(matrix)}


def express(
    forms: Sequence[Mapping[Any, int | Fraction]],
    target: Mapping[Any, int | Fraction],
    budget: Budget,
) -> dict[int, Fraction] | None:
    """Each form's weight, by number, in a sum that is the target. Earlier ones are preferred."""
    if not target:
        return {}
    keys = dict.fromkeys(key for column in forms for key in column)
    if not keys.keys() >= target.keys():
        return None
    place = {key: number for number, key in enumerate(keys)}
    columns = [*forms, target]
    budget.spend(10 * sum(map(len, columns)) + len(place) * len(columns) // 8)
    scale = lcm(*(value.denominator for column in columns for value in column.values()))
    integer_columns = [
        {place[key]: v.numerator * (scale // v.denominator) for key, v in column.items() if v}
        for column in columns
    ]
    if len(place) * len(columns) <= _MOST_CELLS_WITHOUT_FLINT:
        return _express_without_flint(integer_columns)
    import flint

    matrix = flint.fmpz_mat(len(place), len(columns))
    for number, column in enumerate(integer_columns):
        for row, value in column.items():
            matrix[row, number] = value
    return _last_column_by_others(matrix)


def express_dense(columns: Sequence[Sequence[Any]]) -> dict[int, Fraction] | None:
    """Like `express`, for the last of some columns of integers or of FLINT's fractions."""
    import flint

    integers, _ = flint.fmpq_mat(columns).transpose().numer_denom()
    return _last_column_by_others(integers)


def _last_column_by_others(matrix: Any) -> dict[int, Fraction] | None:
    last = matrix.ncols() - 1
    weights = {lead: entry(last) for lead, entry in _reduced(matrix)}
    return None if last in weights else {n: weight for n, weight in weights.items() if weight}


def _express_without_flint(columns: Sequence[Mapping[int, int]]) -> dict[int, Fraction] | None:
    """The weights that FLINT would give. A vector's key ~n says how much of column n it holds."""
    basis: dict[int, dict[int, int]] = {}
    for number, column in enumerate(columns):
        vector = {**column, ~number: 1}
        while (lead := max(vector)) in basis:
            other = basis[lead]
            common = gcd(vector[lead], other[lead])
            a, b = other[lead] // common, vector[lead] // common
            sums = ((k, a * vector.get(k, 0) - b * other.get(k, 0)) for k in vector | other)
            vector = {key: value for key, value in sums if value}
            if (common := gcd(*vector.values())) > 1:
                vector = {key: value // common for key, value in vector.items()}
        if lead >= 0:
            basis[lead] = vector
    if lead >= 0:
        return None
    last_weight = vector.pop(~number)
    return {~key: Fraction(-vector[key], last_weight) for key in sorted(vector, reverse=True)}


def sweep(matrix: list[list[Any]], k: int) -> bool:
    """Pivot a symmetric matrix of fractions on (k, k), in place, unless that entry is 0.

    Sweeping some variables inverts their block, with signs that keep the matrix symmetric.
    """
    pivot, pivot_row = matrix[k][k], list(matrix[k])
    if not pivot:
        return False
    for row, factor in zip(matrix, pivot_row, strict=True):
        if factor:
            row[:] = [a - factor * b / pivot for a, b in zip(row, pivot_row, strict=True)]
    for i, entry in enumerate(pivot_row):
        matrix[i][k] = matrix[k][i] = entry / pivot
    matrix[k][k] = -1 / pivot
    return True


def is_positive_definite(matrix: Sequence[Sequence[Any]]) -> bool:
    swept = [list(row) for row in matrix]
    return all(swept[k][k] > 0 and sweep(swept, k) for k in range(len(swept)))
