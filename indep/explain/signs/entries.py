"""A polynomial in the entries of tables, written in the probabilities that these entries are."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from indep.explain.signs.terms import as_fraction, sum_of
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Applied, Parameter
from indep.kernel.core.model import Cell, Factor
from indep.kernel.signs.sign_conditions import Translation
from indep.text.printing.notation import Math, abridged, applied
from indep.text.printing.printer import events_of, printed

LONGEST = 160  # pieces
_MOST_TERMS_TO_SUBSTITUTE = 60

# A monomial lists its generators; ~g stands for the last entry in the row of the generator g.
Terms = dict[tuple[int, ...], Fraction]


class Entries:
    def __init__(self, step: Derivation, space: Translation) -> None:
        self.step, self.model, self.labels = step, space.model, space.ring.labels
        self.rows = defaultdict(list)
        for number, label in enumerate(self.labels if self.model.directed else ()):
            if isinstance(label[0], Factor):
                self.rows[label[0], label[1][:-1]].append(number)

    def _entry(self, table: Factor, cell: Cell) -> Math:
        model, events = self.model, list(zip(table.scope, cell, strict=True))
        if not model.directed:
            return applied("phi", events_of(events))
        child = events[-1:]
        if self.step.rule.blocks is not None:  # the child stands for the members of a block
            members = (t for t in model.factors_of[table.scope[-1]] if t is not table)
            child = [(t.scope[1], c[1]) for t in members for c in t.rows or () if c[0] == cell[-1]]
        return applied("P", events_of(child), events_of(events[:-1]))

    def _generator(self, number: int) -> Math:
        label = self.labels[max(number, ~number)]
        if isinstance(label, str):
            return printed(Parameter(label))
        if isinstance(label[0], str):
            scope = self.step.goal.setting.functions[label[0]]
            return printed(Applied(label[0], tuple(zip(scope, label[1], strict=True))))
        table, cell = label
        last = (self.model.states[table.scope[-1]] or ())[-1]
        return self._entry(table, cell if number >= 0 else (*cell[:-1], last))

    def _terms(self, polynomial: Any) -> Terms:
        """With the last entry of a row in place of another, wherever that is shorter."""
        terms = {
            tuple(g for g, power in enumerate(powers) for _ in range(power)): as_fraction(times)
            for powers, times in zip(polynomial.monoms(), polynomial.coeffs(), strict=True)
        }
        for row in self.rows.values() if len(terms) <= _MOST_TERMS_TO_SUBSTITUTE else ():
            if used := [g for g in row if any(g in monomial for monomial in terms)]:
                others = [~used[0], *(g for g in row if g != used[0])]
                rewritten = _substituted(terms, used[0], others)
                if len(rewritten) < len(terms) or (len(row) == 1 and len(rewritten) == len(terms)):
                    terms = rewritten
        return terms

    def products(self, polynomial: Any) -> list[tuple[Fraction, list[Math]]]:
        """Its terms, with the constant last."""
        ordered = sorted(self._terms(polynomial).items(), key=lambda term: not term[0])
        return [(times, list(map(self._generator, monomial))) for monomial, times in ordered]

    def written(self, polynomial: Any) -> tuple[int, Math, bool]:
        """A sign, the polynomial times that sign, and whether it is a sum."""
        terms = self.products(polynomial)
        sign = -1 if 2 * sum(times < 0 for times, _ in terms) > len(terms) else 1
        formula = sum_of((sign * times, factors) for times, factors in terms)
        return sign, abridged(formula, LONGEST), len(terms) > 1


def _substituted(terms: Terms, old: int, others: list[int]) -> Terms:
    """Put 1 minus the others in place of a generator."""
    collected: defaultdict[tuple[int, ...], Fraction] = defaultdict(Fraction)
    pending = list(terms.items())
    while pending and len(pending) < 5_000:
        monomial, times = pending.pop()
        if old not in monomial:
            collected[tuple(sorted(monomial, key=lambda g: max(g, ~g)))] += times
            continue
        rest = list(monomial)
        rest.remove(old)
        pending += [(tuple(rest), times), *(((*rest, other), -times) for other in others)]
    return terms if pending else {monomial: times for monomial, times in collected.items() if times}
