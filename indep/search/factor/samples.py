"""What the search for structure sees in one fixed table. The kernel looks again, exactly."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Names
from indep.kernel.core.model import Factor, Model
from indep.kernel.factor.table_structure import ignores, is_product, restrict, states_left
from indep.kernel.tables.elimination import Weights, project
from indep.kernel.tables.instances import instantiate

_MOST_VIEWS = 64  # remembered for one table

Possible = Mapping[str, frozenset[str]]


class Change(NamedTuple):
    """What a table's zeros say of one of its variables."""

    name: str
    states: frozenset[str]  # those that are still possible
    determined: bool  # whether it is a function of the known variables


class View:
    """A table at the states that are possible, with some of its variables known."""

    def __init__(self, table: Weights, counts: list[int], known: Names) -> None:
        self.table, self.counts, self.known = table, counts, known
        self._changes: list[Change] | None = None
        self._ignored: Names | None = None
        self._blocks: list[Names] | None = None

    def changes(self, budget: Budget) -> list[Change]:
        """The variables that lose a state here, or turn out to be functions of the known ones."""
        if self._changes is None:
            scope, known = self.table.scope, self.known
            budget.spend(len(self.table.rows) * len(scope) // 8)
            columns = list(map(frozenset, zip(*self.table.rows, strict=True)))
            self._changes = []
            for place, (name, count) in enumerate(zip(scope, self.counts, strict=True)):
                states = columns[place] if columns else frozenset()
                determined = name in known or len(states) < 2
                if known and not determined:
                    _, determined = states_left(self.table, name, known, budget)
                if len(states) < count or (determined and name not in known):
                    self._changes.append(Change(name, states, determined))
        return self._changes

    def ignored(self, budget: Budget) -> Names:
        """The parents on which the entries do not depend."""
        if self._ignored is None:
            parents = zip(self.table.scope[:-1], self.counts, strict=False)
            self._ignored = tuple(
                n for n, count in parents if ignores(self.table, n, count, budget)
            )
        return self._ignored

    def blocks(self, budget: Budget) -> list[Names]:
        """The finest product. Bringing in one more variable can only merge blocks with it."""
        if self._blocks is None:
            names, table = [n for n in self.table.scope if n not in self.known], self.table
            marginals = []
            for count in range(len(names), 0, -1):
                budget.spend(len(table.rows))
                marginals.append(table := project(table, [*self.known, *names[:count]]))
            blocks: list[Names] = []
            for name, table in zip(names, reversed(marginals), strict=True):
                apart = [block for block in blocks if is_product(table, block, self.known, budget)]
                merged = (member for block in blocks if block not in apart for member in block)
                blocks = [*apart, (*merged, name)]
            self._blocks = blocks
        return self._blocks


class Sample:
    """A table in integers, with any symbols at a random point."""

    def __init__(self, model: Model, factor: Factor, budget: Budget) -> None:
        self.counts = [len(model.states[name] or ()) for name in factor.scope]
        self.table = Weights(factor.scope, _at_a_point(factor, budget).integers[0])
        self.whole = View(self.table, self.counts, ())
        self._views: dict[object, View] = {}

    def view(self, possible: Possible, known: set[str], budget: Budget) -> View:
        scope = self.table.scope
        if known.isdisjoint(scope) and possible.keys().isdisjoint(scope):
            return self.whole
        allowed, known_here = tuple(map(possible.get, scope)), tuple(n for n in scope if n in known)
        key = allowed, known_here
        if key not in self._views:
            if len(self._views) >= _MOST_VIEWS:
                self._views.clear()
            pairs = zip(allowed, self.counts, strict=True)
            counts = [count if states is None else len(states) for states, count in pairs]
            self._views[key] = View(restrict(self.table, possible, budget), counts, known_here)
        return self._views[key]


def plainly_needs_each_parent(model: Model, factor: Factor) -> bool:
    """Whether the first entry is a number that changes with each. Most tables need no more."""
    rows = factor.rows or {}
    cell, entry = next(iter(rows.items()))
    for place, name in enumerate(factor.scope[:-1]):
        states = model.states[name] or ()
        other = states[-1] if cell[place] == states[0] else states[0]
        changed = rows.get((*cell[:place], other, *cell[place + 1 :]))
        if isinstance(entry, tuple) or isinstance(changed, tuple) or changed == entry:
            return False
    return True


def _at_a_point(factor: Factor, budget: Budget) -> Factor:
    if factor.numeric:
        return factor
    random = Random(0)
    while True:
        budget.spend(len(factor.rows or ()))
        point = {name: Fraction(random.randrange(1, 1 << 16), 65537) for name in factor.symbols}
        with suppress(CertificateError):  # an entry divides by zero there
            return instantiate(factor, point, budget)


_samples: WeakKeyDictionary[Model, dict[Factor, Sample]] = WeakKeyDictionary()


def samples_of(model: Model) -> dict[Factor, Sample]:
    """Filled in as tables are met, and shared by all questions about the model."""
    return _samples.setdefault(model, {})
