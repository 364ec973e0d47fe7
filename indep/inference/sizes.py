"""The sizes and the DAGs at which a question about every size is asked, the smallest first."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.sizes import Index, Sizes
from indep.kernel.sizes.members import index_at
from indep.kernel.sizes.order import order_of
from indep.kernel.sizes.written_out import Parents, is_allowed

_EACH_STEP_UP_TO = 6  # beside a size that has grown by more, another stays small or keeps up


class Case(NamedTuple):
    values: Mapping[str, int]
    parents: Parents | None


def cases(sizes: Sizes, growth: int, budget: Budget) -> Iterator[Case]:
    """Those in which some size is that far past its least value, and none is further."""
    order = order_of(sizes)
    least = {size: order.least(size) for size in sizes.letters}
    steps = range(growth + 1) if growth <= _EACH_STEP_UP_TO else (0, 1, 2, growth)
    budget.spend(len(steps) ** len(least))
    each = [more for more in product(steps, repeat=len(least)) if max(more, default=0) == growth]
    for more in sorted(each, key=sum):
        values = {size: least[size] + step for size, step in zip(least, more, strict=True)}
        for with_positions in _with_positions(sizes, values, budget):
            yield from (Case(with_positions, parents) for parents in _dags(sizes, values))


def members_at(sizes: Sizes, stem: str, values: Mapping[str, int]) -> list[str]:
    numbers = {letter: Index("", value) for letter, value in values.items()}
    first, last = (index_at(end, numbers).offset for end in sizes.families[stem])
    return [f"{stem}{number}" for number in range(first, last + 1)]


def _with_positions(
    sizes: Sizes, values: Mapping[str, int], budget: Budget
) -> Iterator[Mapping[str, int]]:
    """Each value of the positions that the claim and the premises share."""
    order, longest = order_of(sizes), max(len(members_at(sizes, s, values)) for s in sizes.families)
    starts = map(order.least, sizes.positions)
    for positions in product(*(range(start, start + longest + 1) for start in starts)):
        budget.spend(200)
        all_values = {**values, **dict(zip(sizes.positions, positions, strict=True))}
        if is_allowed(sizes, all_values):
            yield all_values


def _dags(sizes: Sizes, values: Mapping[str, int]) -> Iterator[Parents | None]:
    """Those with the fewest edges first."""
    if sizes.dag is None:
        yield None
        return
    names = members_at(sizes, sizes.dag, values)
    pairs = list(combinations(names, 2))
    for count in range(len(pairs) + 1):
        for edges in combinations(pairs, count):
            yield {name: tuple(tail for tail, head in edges if head == name) for name in names}
