"""Formulas in a positive observed distribution, kept small by the laws of probability alone.

A `Network` gives each variable a positive formula that sums to 1 over it, and that names no later
variable of the network. Its product is then a distribution, for any states of the other variables.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import Event, Expression, Probability, Product, Sum
from indep.kernel.core.wellformed import MAX_DEPTH


class Term(NamedTuple):
    """P(head | the rest of `free`); or with a body, its sum over `head`."""

    head: frozenset[str]
    free: frozenset[str]
    body: frozenset[tuple[Term, int]] | None = None


Quotient = dict[Term, int]  # each term with its power
Network = Callable[[str], Quotient]


def quotient(above: Iterable[Quotient], below: Iterable[Quotient] = ()) -> Quotient:
    """The product of those above, over the product of those below."""
    powers: Quotient = {}
    for sign, parts in ((1, above), (-1, below)):
        for part in parts:
            for term, power in part.items():
                powers[term] = powers.get(term, 0) + sign * power
    return {term: power for term, power in powers.items() if power}


class Estimands:
    """Sums, merges and writes quotients. `rank` gives each variable's place, parents first."""

    def __init__(self, rank: Mapping[str, int], exposures: Iterable[str], budget: Budget) -> None:
        self.rank, self.budget = rank, budget
        self._written_order = {**rank, **{name: len(rank) + n for n, name in enumerate(exposures)}}

    def total(self, network: Network, kept: Iterable[str], summed: Collection[str]) -> Quotient:
        """The product over `kept` and `summed`, summed over the latter. A summed variable that the
        kept ones do not lead to drops out: taken latest first, the formula of each sums to 1.
        """
        parts, needed, pending = [], set[str](), list(kept)
        for name in pending:
            part = network(name)
            parts.append(part)
            for term in part:
                self.budget.spend(5 + len(term.free))
                new = [other for other in term.free - needed if other in summed]
                pending += new
                needed.update(new)
        return self._sum(needed, quotient(parts))

    def _sum(self, names: set[str], body: Quotient) -> Quotient:
        """Each connected group of terms gets a sum, and the others stand outside.

        A long chain may shed one variable after another, so this is a loop and no recursion.
        """
        outside, groups = self._grouped(names, body)
        factors, pending = [outside], groups[::-1]
        while pending:
            summed, members = pending.pop()
            members = self.merged(members)
            if smaller := self._with_a_marginal(summed, members):
                outside, groups = self._grouped(*smaller)
                factors.append(outside)
                pending += groups[::-1]
            else:
                free = frozenset[str]().union(*(term.free for term in members)) - summed
                factors.append({Term(summed, free, frozenset(members.items())): 1})
        return quotient(factors)

    def _grouped(
        self, names: set[str], body: Quotient
    ) -> tuple[Quotient, list[tuple[frozenset[str], Quotient]]]:
        """The terms that have none of the names, and the groups that the names join."""
        holding: dict[str, list[Term]] = {name: [] for name in names}
        for term in body:
            for name in term.free & names:
                holding[name].append(term)
        groups = []
        while names:
            group, members = [names.pop()], {}
            for name in group:
                for term in holding[name]:
                    if term in body:
                        members[term] = body.pop(term)
                        near = term.free & names
                        group += near
                        names -= near
            groups.append((frozenset(group), members))
        return body, groups

    def _with_a_marginal(
        self, names: frozenset[str], body: Quotient
    ) -> tuple[set[str], Quotient] | None:
        """A sum over what stands only before the bar of one probability is a marginal."""
        counts = Counter(name for term in body for name in term.free & names)
        for term, power in body.items():
            gone = {name for name in term.head if counts[name] == 1}
            if gone and term.body is None and power == 1:
                rest = {Term(term.head - gone, term.free - gone): 1} if term.head - gone else {}
                return set(names - gone), quotient([body, rest], [{term: 1}])
        return None

    def merged(self, body: Quotient) -> Quotient:
        """P(A | C) P(B | A, C) is P(A, B | C), and so P(A, B | C) / P(A | C) is P(B | A, C)."""
        self.budget.spend(sum(5 + len(term.free) for term in body))
        plain = [term for term, power in body.items() if term.body is None and abs(power) == 1]
        rest, by_scope = dict(body), dict[tuple[frozenset[str], int], Term]()
        for term in sorted(plain, key=lambda term: (len(term.free), self._place(term.head))):
            sign = rest.pop(term)
            if earlier := by_scope.pop((term.free - term.head, sign), None):
                term = Term(term.head | earlier.head, term.free)
            if (term.free, sign) in by_scope:
                rest[term] = rest.get(term, 0) + sign
            else:
                by_scope[term.free, sign] = term
        below = [term for (_, sign), term in by_scope.items() if sign < 0]
        above = [rest]
        for (_, sign), term in by_scope.items():
            if sign > 0:
                self.budget.spend(len(below))
                given = term.free - term.head
                for divisor in below:
                    if divisor.head < term.head and divisor.free - divisor.head == given:
                        below.remove(divisor)
                        term = Term(term.head - divisor.head, term.free)
                        break
                above.append({term: 1})
        return quotient(above, [{term: 1} for term in below])

    def _place(self, names: Iterable[str]) -> list[int]:
        return sorted(map(self.rank.__getitem__, names))

    def _key(self, term: Term) -> tuple[object, ...]:
        """Sums come last, and outcomes before their causes. The order is the same on every run."""
        inner = sorted((self._key(factor), power) for factor, power in term.body or ())
        self.budget.spend(5 + len(term.free))
        latest = max(map(self.rank.__getitem__, term.head))
        return bool(inner), -latest, self._place(term.head), self._place(term.free), inner

    def written(self, body: Quotient, at: Mapping[str, Event], depth: int = 0) -> Expression:
        """`at` has the states that the query gives to its variables, where they are free."""
        if depth > MAX_DEPTH // 8:
            raise LimitError(f"the limit of {MAX_DEPTH // 8} sums one inside another in a formula")

        def events(names: Iterable[str]) -> tuple[Event, ...]:
            last = sorted(names, key=self._written_order.__getitem__, reverse=True)
            return tuple([at.get(name) or (name, None) for name in last])

        above: list[Expression] = []
        below: list[Expression] = []
        for term in sorted(body, key=self._key):
            factor: Expression
            if term.body is None:
                factor = Probability(events(term.head), events(term.free - term.head))
            else:
                outer = {name: event for name, event in at.items() if name not in term.head}
                bound = tuple(sorted(term.head, key=self.rank.__getitem__))
                factor = Sum(bound, self.written(dict(term.body), outer, depth + 1))
            side = above if body[term] > 0 else below
            side += [factor] * abs(body[term])
        if len(above) == 1 and not below:
            return above[0]
        return Product(tuple(above) or (Fraction(1),), tuple(below)) if body else Fraction(1)
