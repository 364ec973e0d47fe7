"""Variable elimination on integers, in lists that have a place for every cell.

A product is then one `map` over two lists, which costs less for each cell than a join of dicts.
The result is wanted only up to a constant, so common factors are dropped on the way.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count, cycle, islice, product, repeat
from math import gcd, prod
from operator import add, itemgetter, mul

from indep.inference.order import good_order
from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.errors import LimitError
from indep.kernel.tables.elimination import Weights

_FEW_CELLS = 4096  # so small a table is worth listing, however many zeros it has
_MOST_CELLS_FOR_EACH_WEIGHT = 16
_CELLS_IN_A_STEP = 3
_CELLS_IN_AN_ENTRY = 4  # they take about the memory of one entry of a dict
_MOST_BITS_TO_SIMPLIFY = 100  # longer weights come from tables with no pattern to find
_MOST_CELLS_TO_REDUCE = 256  # past this, dividing takes longer than the shorter integers save
_FIXED = -1  # in the place of an axis, for a variable that has one state


@dataclass(slots=True)
class _Array:
    """A table whose variables are numbered by their turn to be summed out, in increasing order.

    The last axis varies fastest, so each state of the first has one stretch of the weights.
    """

    axes: list[int]
    weights: list[int]


def eliminate_dense(
    tables: Sequence[Weights],
    states: Mapping[str, Sequence[str]],
    names: Sequence[str],
    budget: Budget,
) -> Weights:
    """A positive multiple of the product of the tables, summed over every variable but `names`.

    Each variable ranges over its `states` alone, so one that has a single state is evidence.
    It raises LimitError at a large table that is nearly all zeros, for which dicts are better.
    """
    sizes = {name: len(left) for name, left in states.items() if len(left) > 1}
    scopes = [[name for name in table.scope if name in sizes] for table in tables]
    kept = [name for name in names if name in sizes]
    order = good_order(scopes, sizes, frozenset(kept), budget)
    axis_of = dict.fromkeys(states, _FIXED) | dict(zip(order + kept, count()))
    lengths = [sizes[name] for name in order + kept]

    # A table waits in the bucket of its first axis. The last is for those with nothing to sum.
    last = len(order)
    buckets: list[list[_Array]] = [[] for _ in range(last + 1)]

    def put_in_bucket(array: _Array) -> None:
        buckets[array.axes[0] if array.axes and array.axes[0] < last else last].append(array)

    for table, scope in zip(tables, scopes, strict=True):
        cells = prod(map(sizes.__getitem__, scope))
        if cells > _FEW_CELLS:
            _check_density(cells, len(table.rows))
        budget.spend(1 + cells * len(table.scope) // 8)
        put_in_bucket(_listed(table, states, axis_of))
    for bucket in islice(buckets, last):
        if bucket:  # or else nothing depends on this variable any more
            put_in_bucket(_simplified(_sum_out(bucket, lengths, budget), lengths))
            bucket.clear()

    ones = _Array(list(range(last, len(lengths))), [1] * _cells(lengths[last:], budget))
    _, weights = _product([ones, *buckets[last]], lengths, budget)
    outcomes = zip(product(*map(states.__getitem__, names)), weights, strict=True)
    return Weights(tuple(names), {cell: weight for cell, weight in outcomes if weight})


def _cells(lengths: Iterable[int], budget: Budget, cost: int = 1) -> int:
    """The size of a table, which is paid for."""
    cells = prod(lengths)
    check_size(cells // _CELLS_IN_AN_ENTRY)
    budget.spend(1 + cells * cost // _CELLS_IN_A_STEP)
    return cells


def _check_density(cells: int, nonzero: int) -> None:
    if cells > nonzero * _MOST_CELLS_FOR_EACH_WEIGHT:
        raise LimitError(f"the limit of {_MOST_CELLS_FOR_EACH_WEIGHT} cells for each weight")


def _listed(
    table: Weights, states: Mapping[str, Sequence[str]], axis_of: Mapping[str, int]
) -> _Array:
    scope = tuple(sorted(table.scope, key=axis_of.__getitem__))
    cells: Iterator[tuple[str, ...]] = product(*map(states.__getitem__, scope))
    if scope != table.scope:
        cells = map(itemgetter(*map(scope.index, table.scope)), cells)
    axes = [axis for name in scope if (axis := axis_of[name]) != _FIXED]
    return _Array(axes, list(map(table.rows.get, cells, repeat(0))))


def _sum_out(bucket: list[_Array], lengths: Sequence[int], budget: Budget) -> _Array:
    """The product of tables that have the same first axis, summed over it."""
    (summed, *axes), terms = _product(bucket, lengths, budget)
    cells = prod(map(lengths.__getitem__, axes))
    sums = list(islice(terms, cells))
    for _ in range(lengths[summed] - 1):
        sums = list(map(add, sums, terms))  # which takes just the next stretch of the terms
    if cells > _FEW_CELLS:
        _check_density(cells, cells - sums.count(0))
    return _Array(axes, sums)


def _product(
    arrays: list[_Array], lengths: Sequence[int], budget: Budget
) -> tuple[list[int], Iterator[int]]:
    """Its axes and its weights. The largest table comes last, and that product is never stored."""
    if len(arrays) == 1:
        return arrays[0].axes, iter(arrays[0].weights)
    if len(arrays) > 2:
        arrays = sorted(arrays, key=lambda array: len(array.weights))
    first, *others, last = arrays
    for other in others:
        axes, weights = _product([first, other], lengths, budget)
        first = _Array(axes, list(weights))
    axes = sorted({*first.axes, *last.axes})
    _cells(map(lengths.__getitem__, axes), budget, _cost(first) * _cost(last))
    return axes, map(mul, _widened(first, axes, lengths), _widened(last, axes, lengths))


def _cost(array: _Array) -> int:
    """Long integers cost more than one step. The first that is not zero stands for them all."""
    return 1 + next(filter(None, array.weights), 0).bit_length() // 1000


def _simplified(array: _Array, lengths: Sequence[int]) -> _Array:
    """Without a common factor, and without the axes on which it does not depend."""
    if array.weights[0].bit_length() > _MOST_BITS_TO_SIMPLIFY:
        return array
    weights, block, axes = array.weights, 1, list[int]()
    for axis in reversed(array.axes):
        length = lengths[axis]
        if weights[0] == weights[block] and weights[-1] == weights[-1 - block]:  # a quick sign
            at_first_state = _first_blocks(weights, block, length)
            if _with_blocks_repeated(at_first_state, block, length) == weights:
                weights = at_first_state
                continue
        axes.insert(0, axis)
        block *= length
    if len(weights) <= _MOST_CELLS_TO_REDUCE and (common := gcd(*weights)) > 1:
        weights = [weight // common for weight in weights]
    return _Array(axes, weights)


def _widened(array: _Array, axes: Sequence[int], lengths: Sequence[int]) -> list[int]:
    """Its weights over more axes, on which they do not depend."""
    weights, block = array.weights, 1
    if len(axes) > len(array.axes):
        for axis in reversed(axes):
            if axis not in array.axes:
                weights = _with_blocks_repeated(weights, block, lengths[axis])
            block *= lengths[axis]
    return weights


def _with_blocks_repeated(weights: list[int], block: int, times: int) -> list[int]:
    """In blocks of two, abcd twice is ababcdcd. It is copied in as few slices as can be."""
    if block == len(weights):
        return weights * times
    period = block * times
    if len(weights) // block <= period:
        repeated = []
        for start in range(0, len(weights), block):
            repeated += weights[start : start + block] * times
    else:
        repeated = [0] * (len(weights) * times)
        for place in range(period):
            repeated[place::period] = weights[place % block :: block]
    return repeated


def _first_blocks(weights: list[int], block: int, times: int) -> list[int]:
    """The first of each so many blocks, which undoes their repetition."""
    return list(compress(weights, cycle([True] * block + [False] * (block * (times - 1)))))
