"""An identity in the tables of a factorization."""

from fractions import Fraction
from typing import Any

from indep.explain.core.outline import Writer
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import Event, Numeric, Primed, Proportional, operands, slot_of
from indep.kernel.sums.normal_form import Algebra, Label, Laurent, Monomial
from indep.kernel.sums.rewriting import ordered_statements
from indep.render.blocks import Block, Prose, Text, formulas
from indep.text.printing.notation import (
    Math,
    abridged,
    applied,
    exactly,
    joined,
    listed,
    math,
    named,
    one,
    summed,
)
from indep.text.printing.printer import events_of, printed, slots_of

_LONGEST_FORM = 400  # pieces


def tables(step: Derivation) -> list[Block]:
    (algebra, left, right, ratio), rule, claim = step.details, step.rule, step.goal.claim
    if rule.premise is not None:
        source: Prose = ("the factors of the premise ", printed(step.goal.premises[rule.premise]))
    elif rule.blocks is None:
        source = ("the model's tables",)
    elif len(rule.blocks) > 1:
        factors = (applied("P", listed(names), listed(parents)) for names, parents in rule.blocks)
        source = ("the factorization ", joined(" ", factors, 12))
        if step.goal.model is None and any(s.y for s in ordered_statements(rule.blocks)):
            source += (", which the premises give",)
    else:
        source = ("the joint distribution",)
    lead = "Write each probability in terms of ", *source, ". Then "
    everywhere = "This holds for any number of states, and by continuity where an entry is 0."
    if step.goal.setting.continuous:
        everywhere = "This holds wherever both sides are defined."
    numbers = [side for side in operands(claim) if isinstance(side, Fraction)]
    if numbers and not isinstance(claim, Proportional):
        return [Text(*lead, "both sides come to ", printed(numbers[0]), f". {everywhere}")]
    left_side = formulas([normal_form(algebra, left)])
    if not isinstance(claim, Proportional):
        return [Text(*lead, "both sides come to"), left_side, Text(everywhere)]
    free_of = (" and does not depend on ", slots_of(claim.names)) if claim.names else ()
    factor = "So the right side is the left times ", normal_form(algebra, ratio)
    return [
        Text(*lead, "the left side comes to"),
        left_side,
        Text("and the right side to"),
        formulas([normal_form(algebra, right)]),
        Text(*factor, ", which is positive", *free_of, f". {everywhere}"),
    ]


def normal_form(algebra: Algebra, form: Laurent) -> Math:
    return abridged(_Writer(algebra).polynomial(form.items()), _LONGEST_FORM)


class _Writer:
    """Writes a normal form until its room is used up. Bound variables get primes as needed."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra, self.room = algebra, _LONGEST_FORM
        self.primes: dict[Label, int] = {}

    def polynomial(self, terms: Any) -> Math:
        pieces: list[str | Math] = []
        for monomial, times in sorted(terms, key=lambda term: sorted(term[0]))[:20]:
            number = math(exactly(abs(times)), " ") if abs(times) != 1 else ""
            plus = " + " if pieces else ""
            pieces += " - " if times < 0 else plus, number, self.product(monomial)
        return math(*pieces) or math("0")

    def product(self, monomial: Monomial) -> Math:
        above, below = (
            [
                self.atom(a, abs(p), len(monomial) > 1 or p < 0)
                for a, p in sorted(monomial, key=self._values_first)
                if p * sign > 0
            ]
            for sign in (1, -1)
        )
        whole, divisor = joined(" ", above) or math("1"), joined(" ", below)
        if len(below) > 1:
            return math(whole, " / (", divisor, ")")
        return joined(" / ", [whole, *below])

    def _values_first(self, factor: tuple[int, int]) -> tuple[bool, int]:
        """A book writes x P(x)."""
        kind, head, _ = self.algebra.atoms[factor[0]]
        return kind != "entry" or head.name is not Numeric, factor[0]

    def atom(self, number: int, power: int, beside: bool) -> Math:
        kind, head, body = self.algebra.atoms[number]
        self.room -= 1
        if self.room < 0:
            return math("...")
        if kind == "entry":
            events = [events_of([self._event(label)]) for label in body]
            cut = len(events) - head.children
            formula = applied("P", joined(", ", events[cut:]), joined(", ", events[:cut]))
            if head.name is Numeric:
                formula = self._slot(body[0])
            elif not head.children:
                name = named(head.name) if isinstance(head.name, str) else math("phi")
                formula = math(name, "(", joined(", ", events), ")") if events else name
        elif kind == "sum":
            outer = dict(self.primes)
            taken = [
                label for label in self.algebra.labels[number] if not isinstance(label[1], str)
            ]
            for label in sorted(head):
                used = {self._count(other) for other in taken if other[0] == label[0]}
                self.primes[label] = min(set(range(len(used) + 1)) - used)
                taken.append(label)
            formula = summed(joined(", ", map(self._slot, sorted(head)), 8), self.product(body))
            self.primes = outer
            if beside or power > 1:
                formula = math("(", formula, ")")
        else:
            formula = math("(", self.polynomial(body), ")")
        return math(formula, one("power", str(power))) if power > 1 else formula

    def _count(self, label: Label) -> int:
        return label[1].primes if isinstance(label[1], Primed) else self.primes.get(label, 0)

    def _event(self, label: Label) -> Event:
        name, value = label
        if isinstance(value, str):
            return name, value
        return name, Primed(primes) if (primes := self._count(label)) else None

    def _slot(self, label: Label) -> Math:
        return slots_of([slot_of(self._event(label))])


WRITERS: dict[str, Writer] = {"tables": tables}
