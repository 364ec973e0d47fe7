"""What is known of the order of some indices. Only bounds on their differences are needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import inf

from indep.kernel.core.sizes import AtMost, Index, Sizes, Span


class Order:
    """All whole values of the letters that meet some conditions. A letter in none is free.

    It keeps the least upper bound of each difference, which is a shortest path among the
    conditions. Over whole numbers each such bound is attained, so every answer is exact.
    """

    def __init__(
        self, bounds: Mapping[tuple[str, str], float] | None = None, possible: bool = True
    ) -> None:
        self._bounds, self.possible = bounds or {}, possible

    def _bound(self, first: str, second: str) -> float:
        return 0 if first == second else self._bounds.get((first, second), inf)

    def most(self, high: Index, low: Index) -> float:
        """The largest that high - low can be."""
        return self._bound(high.letter, low.letter) + high.offset - low.offset

    def least(self, letter: str) -> int:
        """Of a letter that has a least value, as each size and each position has."""
        return -int(self._bound("", letter))

    def shows(self, low: Index, high: Index) -> bool:
        """Whether low <= high at all the values."""
        return not self.possible or self.most(low, high) <= 0

    def decides(self, low: Index, high: Index) -> bool:
        """Whether low <= high is the same at all the values."""
        return self.shows(low, high) or self.shows(high.plus(1), low)

    def difference(self, high: Index, low: Index) -> int | None:
        """high - low, if that is the same at all the values."""
        most = self.most(high, low)
        return int(most) if most == -self.most(low, high) else None

    def given(self, *conditions: AtMost) -> Order:
        order = self
        for low, high in conditions:
            order = order._narrowed(low, high)
        return order

    def _narrowed(self, low: Index, high: Index) -> Order:
        if self.shows(low, high):
            return self
        if self.most(high, low) < 0:
            return Order(possible=False)
        letters = {low.letter, high.letter}.union(*self._bounds)
        slack, bounds = high.offset - low.offset, dict(self._bounds)
        for first in letters:
            for second in letters - {first}:
                through = self._bound(first, low.letter) + slack + self._bound(high.letter, second)
                if through < self._bound(first, second):
                    bounds[first, second] = through
        return Order(bounds)


def order_of(sizes: Sizes) -> Order:
    from_one = [(Index("", 1), Index(letter)) for letter in sizes.letters]
    return Order().given(*from_one, *sizes.conditions)


def between(first: Index, index: Index, last: Index) -> list[AtMost]:
    return [(first, index), (index, last)]


def within(span: Span) -> list[AtMost]:
    """That its counter is inside it; with no counter, that it is not empty."""
    if not span.counter:
        return [(span.first, span.last)]
    return between(span.first, Index(span.counter), span.last)


def undecided_pair(order: Order, indices: Sequence[Index]) -> AtMost | None:
    """Two indices of which neither is always at most the other."""
    for place, first in enumerate(indices):
        for second in indices[:place]:
            if not (order.shows(first, second) or order.shows(second, first)):
                return first, second
    return None


def ascending(order: Order, indices: Iterable[Index]) -> list[Index]:
    """Indices with no undecided pair, in order. Of those that are always equal, the first stays."""
    distinct: list[Index] = []
    for index in indices:
        if all(order.difference(index, other) != 0 for other in distinct):
            distinct.append(index)
    return sorted(distinct, key=lambda index: sum(order.shows(other, index) for other in distinct))
