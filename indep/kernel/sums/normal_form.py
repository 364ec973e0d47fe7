"""Expressions as rational functions of sums of products of tables, for any number of states.

The laws are those of a field, with one more: a conditional table sums to 1 over its children. So
two expressions with one normal form are equal wherever no table has a zero and both are defined.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import count, groupby, product
from math import prod
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import require
from indep.kernel.core.language import Names
from indep.kernel.core.numbers import bit_length

# A variable at a state: named, free, summed over (an int), or sealed in a sum.
Label = tuple[str, Any]
Monomial = frozenset[tuple[int, int]]  # atoms by number, with their powers
Laurent = dict[Monomial, Fraction]  # a polynomial whose powers may be negative

ONE: Monomial = frozenset()


class TableEntry(NamedTuple):
    """Non-negative, but for a state as a number. If it has `children`, which end its scope, it
    sums to 1 over them.
    """

    name: object
    scope: Names
    children: int = 0

    @property
    def first_child(self) -> int:
        """The place in the scope at which the children begin."""
        return len(self.scope) - self.children


class Irreducible(NamedTuple):
    """An entry of a table, a sum that does not split, or a divisor of several terms."""

    kind: Literal["entry", "sum", "divisor"]
    head: Any  # the table; the labels that are summed over; nothing
    body: Any  # the labels of the entry; a monomial; the terms of a polynomial


def product_of(powers: Iterable[tuple[int, int]]) -> Monomial:
    totals: dict[int, int] = {}
    for atom, power in powers:
        totals[atom] = totals.get(atom, 0) + power
    return frozenset([(atom, power) for atom, power in totals.items() if power])


def raised(monomial: Monomial, exponent: int) -> Monomial:
    return frozenset((atom, power * exponent) for atom, power in monomial)


class Algebra:
    """Numbers the atoms that it meets, so that equal atoms have equal numbers."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self._fresh = budget, count()
        self.atoms: list[Irreducible] = []
        self.labels: list[frozenset[Label]] = []  # on which each atom depends
        self._heights: list[int] = []  # how many sums stand one inside another in each atom
        self._numbers: dict[Irreducible, int] = {}

    def fresh(self, name: str) -> Label:
        """A label to sum over, which differs from all others."""
        return name, next(self._fresh)

    def _number(self, atom: Irreducible) -> int:
        if (number := self._numbers.get(atom)) is not None:
            return number
        kind, head, body = atom
        if kind == "entry":
            labels, height = frozenset(body), 0
            self.budget.spend(20 + 2 * len(labels))
        else:
            monomials = [body] if kind == "sum" else [monomial for monomial, _ in body]
            inner = [factor for monomial in monomials for factor, _ in monomial]
            labels = frozenset().union(*(self.labels[factor] for factor in inner))
            self.budget.spend(20 + 2 * len(labels) + 5 * len(inner))
            height = max((self._heights[factor] for factor in inner), default=0)
            if kind == "sum":
                labels, height = labels - head, height + 1
        number = self._numbers[atom] = len(self.atoms)
        self.atoms.append(atom)
        self.labels.append(labels)
        self._heights.append(height)
        return number

    def entry(self, table: TableEntry, at: Mapping[str, Label]) -> int:
        return self._number(Irreducible("entry", table, tuple([at[name] for name in table.scope])))

    def _renamed(self, monomial: Monomial, new: Mapping[Label, Label]) -> Monomial:
        def renamed(number: int) -> int:
            if new.keys().isdisjoint(self.labels[number]):
                return number
            kind, head, body = self.atoms[number]
            if kind == "entry":
                body = tuple([new.get(label, label) for label in body])
            elif kind == "sum":
                body = self._renamed(body, new)
            else:
                body = frozenset((self._renamed(term, new), times) for term, times in body)
            return self._number(Irreducible(kind, head, body))

        self.budget.spend(10 * len(monomial))
        return product_of([(renamed(number), power) for number, power in monomial])

    def _sealed(self, labels: Iterable[Label], monomial: Monomial) -> int:
        """One sum. Its labels are named by its height, so they capture none of those within."""
        height = max((self._heights[atom] for atom, _ in monomial), default=0)
        new: dict[Label, Label] = {}
        for name, repeated in groupby(sorted(labels), key=itemgetter(0)):
            for place, label in enumerate(repeated):
                new[label] = name, ("sealed", height, place)
        body = self._renamed(monomial, new)
        return self._number(Irreducible("sum", frozenset(new.values()), body))

    def _split(self, summed: set[Label], monomial: Monomial) -> Monomial:
        """Sum out the tables that sum to 1, and then each connected group of the rest."""
        labels, powers = set(summed), dict(monomial)
        holders: defaultdict[Label, set[int]] = defaultdict(set)  # the atoms that have each label
        for atom in powers:
            self.budget.spend(10 + len(self.labels[atom]))
            for label in self.labels[atom] & labels:
                holders[label].add(atom)

        # A table sums to 1 if each of its children is summed over, and stands nowhere else.
        pending = list(powers)
        for atom in pending:
            kind, table, at = self.atoms[atom]
            if kind != "entry" or not table.children or powers.get(atom) != 1:
                continue
            children = at[table.first_child :]
            if all(holders.get(child) == {atom} for child in children):
                del powers[atom]
                labels -= set(children)
                for label in self.labels[atom] & labels:
                    holders[label].remove(atom)
                    if len(holders[label]) == 1:
                        pending += holders[label]

        sums = []
        for first in sorted(labels):  # in one order, so that the form is the same on every run
            if first not in labels:
                continue
            labels.remove(first)
            group, members = [first], {}
            for label in group:
                for atom in holders[label]:
                    if atom in powers:
                        members[atom] = powers.pop(atom)
                        joined = self.labels[atom] & labels
                        group += sorted(joined)
                        labels -= joined
            sums.append((self._sealed(group, frozenset(members.items())), 1))
        return product_of([*powers.items(), *sums])

    def total(self, over: Iterable[Label], monomial: Monomial) -> Monomial:
        """The sum of a product over some labels.

        Each factor that is itself a sum, and depends on them, is first opened: its labels are
        made fresh and summed over with the others.
        """
        outer = frozenset(over)
        labels = set(outer)
        opened: list[tuple[int, int]] = []
        for atom, power in sorted(monomial):  # in one order, so that one sum gets one form
            kind, bound, body = self.atoms[atom]
            if kind != "sum" or power < 0 or outer.isdisjoint(self.labels[atom]):
                opened.append((atom, power))
                continue
            for _ in range(power):
                new = {label: self.fresh(label[0]) for label in sorted(bound)}
                labels.update(new.values())
                opened += self._renamed(body, new)
        whole = product_of(opened)

        # The sums over labels that are in no divisor, taken first, may cancel a divisor.
        divisors = {atom: power for atom, power in whole if power < 0}
        in_divisors = labels.intersection(label for atom in divisors for label in self.labels[atom])
        if in_divisors and in_divisors != labels:
            partly = self._split(labels - in_divisors, whole)
            powers = dict(partly)
            if any(
                powers.get(atom, 0) > power and not in_divisors.isdisjoint(self.labels[atom])
                for atom, power in divisors.items()
            ):
                return self.total(in_divisors, partly)
        return self._split(labels, whole)

    def add(self, terms: Iterable[tuple[Monomial, Fraction]]) -> Laurent:
        totals: defaultdict[Monomial, Fraction] = defaultdict(Fraction)
        for monomial, times in terms:
            self.budget.spend(20 + len(monomial))
            self.budget.spend_on_number(bit_length(times))
            totals[monomial] += times
        return {monomial: times for monomial, times in totals.items() if times}

    def combination(self, parts: Iterable[tuple[int, Laurent]]) -> Laurent:
        """The sum of polynomials, each times a whole number."""
        return self.add(
            (monomial, multiple * times)
            for multiple, polynomial in parts
            for monomial, times in polynomial.items()
        )

    def multiply(self, factors: Sequence[Laurent]) -> Laurent:
        """Those of one term are multiplied at once, so that a long product takes linear time."""
        single = [term for factor in factors if len(factor) == 1 for term in factor.items()]
        numbers = [times for _, times in single if times != 1]
        self.budget.spend_on_number(sum(map(bit_length, numbers)))
        start = product_of(power for monomial, _ in single for power in monomial)
        whole = {start: prod(numbers, start=Fraction(1))}
        for factor in factors:
            if len(factor) != 1:
                pairs = product(whole.items(), factor.items())
                whole = self.add((product_of([*m, *n]), a * b) for (m, a), (n, b) in pairs)
        return whole

    def inverse(self, divisor: Laurent) -> Laurent:
        """What the terms share is inverted. The rest, scaled to lead with 1, becomes an atom."""
        require(divisor, "a divisor is always zero")
        terms = [dict(monomial) for monomial in divisor]
        self.budget.spend(len(divisor) * sum(map(len, terms)))
        inverted = product_of(
            (atom, -min(term.get(atom, 0) for term in terms)) for atom in set().union(*terms)
        )
        rest = self.multiply([divisor, {inverted: Fraction(1)}])
        lead = rest[min(rest, key=sorted)]
        if len(rest) > 1:
            scaled = frozenset((monomial, times / lead) for monomial, times in rest.items())
            atom = self._number(Irreducible("divisor", None, scaled))
            inverted = product_of([*inverted, (atom, -1)])
        return {inverted: 1 / lead}

    def _divisors_in(self, polynomial: Laurent) -> set[int]:
        atoms = (atom for monomial in polynomial for atom, _ in monomial)
        return {atom for atom in atoms if self.atoms[atom].kind == "divisor"}

    def cleared(self, polynomial: Laurent) -> Laurent:
        """Multiplied by each divisor of several terms, the outermost first."""
        while divisors := self._divisors_in(polynomial):
            atom = max(divisors)  # an atom is numbered after those within it
            least = min(dict(monomial).get(atom, 0) for monomial in polynomial)
            expanded = dict(self.atoms[atom].body)
            terms: list[tuple[Monomial, Fraction]] = []
            for monomial, times in polynomial.items():
                rest = dict(monomial)
                copies = [expanded] * (rest.pop(atom, 0) - least)
                terms += self.multiply([{frozenset(rest.items()): times}, *copies]).items()
            polynomial = self.add(terms)
        return polynomial
