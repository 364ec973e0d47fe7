"""Changes that may make a counterexample smaller. Whether it still is one is tested elsewhere."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, count, product
from math import gcd, prod
from typing import cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Names
from indep.kernel.core.model import Cell, Factor, Instance, States
from indep.kernel.core.question import Question
from indep.kernel.tables.instances import joint_of
from indep.search.instances import gates
from indep.search.instances.fillings import parity_table
from indep.search.instances.functions import meeting_premises

Numbers = Mapping[Cell, Fraction]
Stage = Callable[[Instance], Iterator[Instance]]
TableEdit = Callable[[Factor, States], Iterable[Factor]]  # a table with no scope is dropped

_MOST_CELLS_IN_ONE_TABLE = 256
_MOST_VARIABLES_TO_LIST = 4
_DENOMINATORS = 1, 2, 4, 3, 5, 10
_HEAVIEST_WEIGHTS = 1, 2, 3, 4, 5


def numbers_in(table: Factor) -> Numbers:
    return cast(Numbers, table.rows or {})


class Changes:
    """The boldest come first. The model's own tables, and the states that are named, stay."""

    def __init__(self, question: Question, subjects: Sequence[str], budget: Budget) -> None:
        self.question, self.subjects, self.budget = question, subjects, budget
        self.model = model = question.model
        self.fixed = len(model.fixed) if model else 0
        self.is_directed = model is not None and model.directed
        self.named = set(question.events)

    def stages(self) -> list[Stage]:
        """Weights are rounded early too, so that they are small wherever the work runs out."""
        edits: list[TableEdit] = [_dropped, self._without_an_input, self._with_rounded_rows]
        if not self.is_directed:
            edits[1:] = self._with_smaller_weights, self._with_fewer_outcomes
        stages: list[Stage] = [self._afresh, self._with_fewer_states, self._with_smaller_functions]
        stages += [partial(self._in_each_table, edit) for edit in edits]
        return [partial(self._as_printed, stage) for stage in stages]

    def _as_printed(self, stage: Stage, instance: Instance) -> Iterator[Instance]:
        return map(
            self._normalised, stage(instance if self.model else self._in_one_table(instance))
        )

    def _afresh(self, instance: Instance) -> Iterator[Instance]:
        yield instance
        yield self._with_numbered_states(instance)
        yield replace(instance, factors=instance.factors[: self.fixed])
        if self.model is None:
            yield from self._parities(instance)

    def _in_each_table(self, edit: TableEdit, instance: Instance) -> Iterator[Instance]:
        for place in range(self.fixed, len(instance.factors)):
            before, after = instance.factors[:place], instance.factors[place + 1 :]
            for table in edit(instance.factors[place], instance.states):
                kept = [table] if table.scope else []
                yield replace(instance, factors=(*before, *kept, *after))

    def _with_smaller_functions(self, instance: Instance) -> Iterator[Instance]:
        """A premise may tie the distribution to them, and then it follows."""
        functions = instance.functions or {}
        for name, values in functions.items():
            for table in self._with_smaller_weights(values, instance.states):
                if table.rows != values.rows:
                    changed = replace(instance, functions={**functions, name: table})
                    with suppress(CertificateError):
                        changed = meeting_premises(self.question, changed, self.budget)
                    yield changed

    def _in_one_table(self, instance: Instance) -> Instance:
        names = tuple(dict.fromkeys(name for table in instance.factors for name in table.scope))
        cells = prod(len(instance.states[name]) for name in names)
        if len(instance.factors) < 2 or cells > _MOST_CELLS_IN_ONE_TABLE:
            return instance
        weights = joint_of(self.question.setting, instance, self.budget).weights(names, {}).rows
        rows = {cell: Fraction(weight) for cell, weight in sorted(weights.items()) if weight}
        return replace(instance, factors=(Factor(names, rows),))

    def _normalised(self, instance: Instance) -> Instance:
        """As it is printed: probabilities with no model, and whole weights as potentials."""
        if self.is_directed:
            return instance
        tables = list(instance.factors[: self.fixed])
        for table in instance.factors[self.fixed :]:
            weights = table.integers[0]
            unit = gcd(*weights.values()) if self.model else sum(weights.values())
            rows = {cell: Fraction(weight, unit) for cell, weight in sorted(weights.items())}
            tables.append(Factor(table.scope, rows))
        return replace(instance, factors=tuple(tables))

    def _spare_states(self, name: str, states: Names) -> list[str]:
        if self.question.setting.declared.get(name):
            return []
        return [state for state in states if (name, state) not in self.named]

    def _two_states(self, name: str, states: Names) -> Names:
        """Or more, if more must stay."""
        spare = self._spare_states(name, states)
        lost = spare[max(2 - (len(states) - len(spare)), 0) :]
        return tuple(state for state in states if state not in lost)

    def _with_numbered_states(self, instance: Instance) -> Instance:
        for name, states in instance.states.items():
            unused = (number for number in map(str, count()) if number not in states)
            odd = [state for state in self._spare_states(name, states) if state[:1].isalpha()]
            if new := dict(zip(odd, unused, strict=False)):
                instance = self._relabelled(instance, name, new)
        return instance

    def _with_fewer_states(self, instance: Instance) -> Iterator[Instance]:
        """All spare states go at once; or one is merged into another, or left out."""
        fewest = instance
        for name, states in instance.states.items():
            kept = self._two_states(name, states)
            if lost := [state for state in states if state not in kept]:
                fewest = self._relabelled(fewest, name, dict.fromkeys(lost, kept[-1]))
        yield fewest
        for name, states in instance.states.items():
            # Only the last can go, so that numbered states keep their numbers.
            for last in self._spare_states(name, states)[-1:] if len(states) > 2 else ():
                for other in (*states, *([] if self.is_directed else [None])):
                    if other != last:
                        yield self._relabelled(instance, name, {last: other})

    def _relabelled(self, instance: Instance, name: str, new: Mapping[str, str | None]) -> Instance:
        """A state that goes to None is left out, and one that goes to another is added to it."""
        old = instance.states[name]

        def changed(table: Factor, adds: bool) -> Factor:
            if name not in table.scope:
                return table
            place = table.scope.index(name)

            def moved(cell: Cell) -> Cell | None:
                state = new.get(cell[place], cell[place])
                if state is None or (not adds and state != cell[place] and state in old):
                    return None
                return *cell[:place], state, *cell[place + 1 :]

            return Factor(table.scope, _gathered(table, moved))

        factors = (
            changed(t, not self.is_directed or t.scope[-1] == name) for t in instance.factors
        )
        functions = instance.functions and {
            function: changed(table, adds=False) for function, table in instance.functions.items()
        }
        states = tuple(sorted({state for s in old if (state := new.get(s, s)) is not None}))
        return replace(
            instance,
            states={**instance.states, name: states},
            factors=tuple(factors),
            functions=functions,
        )

    def _parities(self, instance: Instance) -> Iterator[Instance]:
        """Copies and parities of one or two fair coins.

        A premise that is an equation seldom survives a small change, and these meet many such.
        """
        if len(instance.states) > _MOST_VARIABLES_TO_LIST or instance.functions:
            return
        states = {name: self._two_states(name, old) for name, old in instance.states.items()}

        def cell(bits: int) -> Cell:
            return tuple(both[-(bits >> place & 1)] for place, both in enumerate(states.values()))

        flips = range(1, 2 ** len(states))
        supports: list[tuple[int, ...]] = [(0, flip) for flip in flips]
        supports += [(0, a, b, a ^ b) for a, b in combinations(flips, 2) if a ^ b > b]
        everywhere = product(*states.values()) if self.question.positive else ()
        background = dict.fromkeys(everywhere, Fraction(1))
        for support in supports:
            rows = background | dict.fromkeys(map(cell, support), Fraction(2))
            yield replace(instance, states=states, factors=(Factor(tuple(states), rows),))

    def _with_fewer_outcomes(self, table: Factor, states: States) -> Iterator[Factor]:
        """Of a table of weights. It may also gain an outcome, if a constant then varies."""
        rows, scope = numbers_in(table), table.scope
        varying = [name for name in scope if len(states[name]) > 1]
        for pair in combinations(varying, 2) if self.model else ():
            yield parity_table(pair, states.__getitem__, None, True, self.budget)
        for place in range(len(scope)):
            yield Factor(_without(scope, place), _gathered(table, partial(_without, place=place)))
        if self.model is not None or self.question.positive:
            return
        for place, name in enumerate(scope):
            if name in self.subjects and len({cell[place] for cell in rows}) == 1:
                for cell, state in product(rows, states[name]):
                    other = (*cell[:place], state, *cell[place + 1 :])
                    yield Factor(scope, {**rows, other: rows[cell]})
                    yield Factor(scope, {**rows, other: 2 * rows[cell]})
        by_weight = sorted(rows, key=rows.__getitem__)
        for half in (by_weight[len(rows) // 2 :], by_weight[::2]) if len(rows) > 3 else ():
            yield Factor(scope, {cell: rows[cell] for cell in half})
        for lost in reversed(list(rows)) if len(rows) > 1 else ():
            yield Factor(scope, {cell: weight for cell, weight in rows.items() if cell != lost})

    def _with_smaller_weights(self, table: Factor, states: States) -> Iterator[Factor]:
        rows = numbers_in(table)
        heaviest = max(rows.values(), default=Fraction(1))
        for top in _HEAVIEST_WEIGHTS:
            scaled = {cell: Fraction(max(round(w * top / heaviest), 1)) for cell, w in rows.items()}
            yield Factor(table.scope, scaled)
        if all(weight.denominator == 1 for weight in rows.values()):
            lightest = Fraction(1)
        else:
            lightest = min(rows.values())
        for cell in (cell for cell, weight in rows.items() if weight != lightest):
            yield Factor(table.scope, {**rows, cell: lightest})

    def _without_an_input(self, table: Factor, states: States) -> Iterator[Factor]:
        """Of a conditional table: a gate in its place, or its rows at one state of a parent."""
        *parents, name = table.scope
        choices = [gates.Gate((), quarters) for quarters in gates.BIASED]
        for inputs in (*combinations(parents, 1), *combinations(parents, 2)):
            parity = gates.parity_of(len(inputs))
            choices += [gates.Gate(inputs, parity), gates.Gate(inputs, gates.negated(parity))]
        choices += [gates.Gate(inputs, gates.AND) for inputs in combinations(parents, 2)]
        needs_noise = gates.must_be_positive(self.question, name)
        for noisy, gate in product((True,) if needs_noise else (False, True), choices):
            yield gate.table(name, states.__getitem__, noisy, self.budget)
        for place, parent in enumerate(parents):
            for state in states[parent][:2]:
                rows = numbers_in(table).items()
                kept = {_without(cell, place): p for cell, p in rows if cell[place] == state}
                yield Factor(_without(table.scope, place), kept)

    def _with_rounded_rows(self, table: Factor, states: States) -> Iterator[Factor]:
        """All rows at once, and then each alone. None leaves a constant, which teaches little."""
        least = int(gates.must_be_positive(self.question, table.scope[-1]))
        rows: dict[Cell, dict[Cell, Fraction]] = defaultdict(dict)
        for cell, chance in numbers_in(table).items():
            rows[cell[:-1]][cell] = chance
        for chosen in (list(rows), *([above] for above in rows if len(rows) > 1)):
            for denominator in _DENOMINATORS if len(chosen) == len(rows) else _DENOMINATORS[1:]:
                self.budget.spend(2 * denominator * len(chosen))
                entries: dict[Cell, Fraction] = {}
                for above, row in rows.items():
                    entries |= _rounded(row, denominator, least) if above in chosen else row
                if len({cell[-1] for cell in entries}) > 1:
                    yield Factor(table.scope, entries)


def _dropped(table: Factor, states: States) -> Iterable[Factor]:
    return [Factor(())]


def _without(items: Cell, place: int) -> Cell:
    return items[:place] + items[place + 1 :]


def _gathered(table: Factor, moved: Callable[[Cell], Cell | None]) -> dict[Cell, Fraction]:
    """The entries that come to one cell are added up."""
    totals: dict[Cell, Fraction] = defaultdict(Fraction)
    for cell, number in numbers_in(table).items():
        if (target := moved(cell)) is not None:
            totals[target] += number
    return dict(sorted(totals.items()))


def _rounded(row: Numbers, denominator: int, least: int) -> Numbers:
    """Each gets the `least` share, and the other shares go one by one to whichever lacks most."""
    if least * len(row) > denominator:
        return row
    shares = dict.fromkeys(row, least)
    for _ in range(denominator - least * len(row)):
        shares[max(row, key=lambda cell: row[cell] * denominator - shares[cell])] += 1
    return {cell: Fraction(share, denominator) for cell, share in shares.items() if share}
