"""A covariance matrix for each independence structure that Gaussians have on four variables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import permutations

from indep.search.gaussian.problem import pairs
from indep.search.gaussian.solving import minor_of, value
from indep.search.independence.triples import Triple, elementary

# Lower triangles, row by row, up to the order of the variables. They were found by listing the
# integer matrices with a diagonal of at most 4, and stand smallest first.
_TRIANGLES = (
    (1, 0, 1, 0, 0, 1, 0, 0, 0, 1),
    (1, 0, 1, 0, 0, 1, 0, 0, 1, 2),
    (1, 0, 1, 0, 0, 1, 0, 1, 1, 3),
    (1, 0, 1, 0, 1, 2, 1, 0, 0, 2),
    (1, 0, 1, 0, 1, 2, 0, 1, 1, 2),
    (1, 0, 2, 0, 1, 2, 0, 1, 1, 2),
    (1, 0, 1, 0, 0, 1, 1, 1, 1, 4),
    (1, 0, 1, 0, 1, 2, 1, 0, 1, 3),
    (1, 0, 1, 0, 1, 2, 1, 1, 1, 3),
    (1, 0, 2, 0, 1, 2, 1, 1, 1, 2),
    (1, 0, 2, 0, 1, 2, 1, 1, 1, 3),
    (1, 0, 1, 1, 1, 3, 1, -1, 0, 3),
    (1, 0, 2, 1, 1, 2, 1, -1, 0, 3),
    (1, 1, 2, 1, 0, 3, 1, 1, 0, 3),
    (2, 0, 2, 1, 1, 2, 1, 1, 0, 3),
    (1, 0, 1, 1, 1, 3, 1, -1, 0, 4),
    (1, 0, 2, 1, 1, 2, 1, 1, 1, 3),
    (1, 1, 2, 1, 1, 2, 1, 0, 1, 3),
    (2, 0, 2, 1, 1, 2, 1, 1, 1, 2),
    (1, 0, 2, 1, 1, 2, 1, -1, 1, 3),
    (1, 1, 2, 1, 1, 2, 0, 1, -1, 3),
    (1, 0, 1, 1, 1, 3, 1, 1, 1, 4),
    (1, 1, 2, 1, 1, 2, 1, 1, 1, 2),
    (2, 1, 2, 1, 1, 2, 0, 1, 1, 3),
    (2, 0, 2, 1, 1, 2, 1, -1, 1, 3),
    (2, 1, 2, 1, 1, 2, 0, 1, -1, 3),
    (2, 1, 2, 1, 1, 2, 1, 1, 1, 2),
    (1, 1, 2, 1, 0, 3, 1, 1, 2, 3),
    (1, 1, 2, 1, 1, 2, 1, 0, 2, 4),
    (1, 1, 2, 1, 0, 3, 1, 2, 1, 4),
    (1, 1, 2, 1, 1, 3, 1, 0, 2, 4),
    (1, 1, 2, 1, 1, 2, 1, 1, 2, 3),
    (1, 1, 2, 1, 1, 3, 1, 2, 0, 4),
    (1, 1, 2, 1, 1, 3, 1, 1, -1, 4),
    (2, 1, 2, 1, 1, 3, 1, 1, -1, 3),
    (1, 1, 2, 0, 1, 3, 1, 2, 2, 3),
    (2, 0, 2, 1, 1, 2, 1, 2, 2, 3),
    (2, 1, 2, 1, -1, 3, 2, 2, 0, 3),
    (1, 1, 2, 1, 1, 2, 1, 2, 2, 4),
    (1, 1, 2, 1, 1, 3, 1, 2, 2, 3),
    (2, 1, 2, 1, 1, 2, 1, 2, 2, 3),
    (1, 1, 2, 1, 1, 4, 1, 2, -1, 4),
    (1, 1, 3, 1, 1, 3, 1, -1, 2, 4),
    (1, 1, 2, 1, 1, 3, 1, 2, 2, 4),
    (1, 1, 2, 1, 2, 3, 1, 2, 1, 4),
    (1, 1, 3, 1, 1, 3, 1, 2, 2, 3),
    (1, 1, 3, 1, 1, 4, 1, 2, -1, 4),
    (1, 1, 3, 1, 1, 3, 1, 2, 2, 4),
    (3, 0, 3, 1, 2, 3, 2, 1, 2, 3),
    (1, 1, 3, 1, 2, 3, 1, 1, 3, 4),
    (2, 1, 2, 1, 2, 3, 2, 2, 1, 4),
    (1, 1, 3, 1, 2, 4, 1, 3, 1, 4),
    (2, 1, 3, 1, -2, 4, 2, 3, -1, 4),
)
_BIT = {statement: 1 << place for place, statement in enumerate(elementary(0b1111))}


@cache
def structures() -> dict[int, list[list[int]]]:
    """Each matrix, by the set of the statements that hold in it."""
    matrices: dict[int, list[list[int]]] = {}
    for triangle in _TRIANGLES:
        lower = [triangle[i * (i + 1) // 2 :] for i in range(4)]
        whole = [[lower[max(i, j)][min(i, j)] for j in range(4)] for i in range(4)]
        holding = [minor_of(pair) for pair in _BIT if not value(whole, minor_of(pair))]
        for order in permutations(range(4)):
            bit = [1 << order.index(old) for old in range(4)]
            moved = ((bit[i], bit[j], sum(bit[k] for k in given)) for i, j, given in holding)
            matrices.setdefault(_mask(moved), [[whole[i][j] for j in order] for i in order])
    return matrices


def _mask(statements: Iterable[Triple]) -> int:
    return sum({_BIT[pair] for statement in statements for pair in pairs(statement)})


def look_up(holding: Sequence[Triple], failing: Sequence[Triple]) -> Iterator[list[list[int]]]:
    needed, barred = _mask(holding), [_mask([statement]) for statement in failing]
    for true, matrix in structures().items():
        if not needed & ~true and all(statement & ~true for statement in barred):
            yield matrix
