"""Surface claims in the kernel's language: statements, chains and connectives."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import cast

from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import (
    And,
    Applied,
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Inequality,
    Information,
    Intervention,
    Probability,
    Proportional,
    Sign,
    conjuncts,
    events_in,
    free_names,
    negation,
    nodes_in,
    slot_of,
)
from indep.kernel.core.numbers import read_number
from indep.kernel.core.schema import MAX_NESTING
from indep.text.building import all_of, any_of, independence, signed
from indep.text.events import ONE_STATE, Further, Scope
from indep.text.expressions import ExpressionReader
from indep.text.names import lowered, quote
from indep.text.printer import proportional_in
from indep.text.scanner import Syntax


class Elaborator(ExpressionReader):
    def claim(self, node: Syntax, scope: Scope) -> Claim:
        if scope.depth > MAX_NESTING:
            raise node.at.error(
                f"the claim nests deeper than the limit of {MAX_NESTING}", OversizeError
            )
        inner = replace(scope, depth=scope.depth + 1) if node.kind != "independence" else scope
        match node.kind:
            case "independence":
                return self._independence(node, scope)
            case "chain":
                return all_of(self.links(node, scope))
            case "for":
                return all_of(
                    [
                        self.claim(node.parts[0], Scope(own))
                        for own in self.expansion.repetitions(node.parts[1])
                    ]
                )
            case "not":
                return negation(self.claim(node.parts[0], inner))
            case "and":
                return all_of([self.claim(part, inner) for part in node.parts[0]])
        sides, shared, size = [], self.spelled, self.expansion.size
        seen: set[Event] = set()
        for part in node.parts[0]:
            self.spelled = set()
            sides.append(self.claim(part, inner))
            for name, _ in sorted(self.spelled & seen, key=str):
                fix = f"write {quote(name)} if each side has all states on its own, or name a state"
                raise node.at.error(
                    f"{lowered(name)} is free on both sides, which is ambiguous; {fix}"
                )
            seen |= self.spelled
        self.spelled = shared | seen
        if node.kind == "or":
            return any_of(sides)
        self.expansion.expanded = True
        self.expansion.grow(node.at, (self.expansion.size - size) * (node.kind == "<=>"))
        ways = {"=>": [sides], "<=": [sides[::-1]], "<=>": [sides, sides[::-1]]}[node.kind]
        return all_of(any_of([*map(negation, conjuncts(a)), b]) for a, b in ways)

    def _independence(self, node: Syntax, scope: Scope) -> Independence:
        x, y, given = [list(self.members(part, scope)) for part in node.parts]
        for name, _, member in x + y + given:
            if isinstance(name, Further):
                raise member.at.error(ONE_STATE)
        if self.values is None:
            self.survey.fix([name for name, _, _ in x + y + given])
        events: list[Event] = []
        for name, _, member in given:
            word, state = member.parts[2] if member.kind == "event" else None, None
            if word is not None:
                bound = word.text in scope.indices and not word.quoted
                self.expansion.used.add(word.text)
                state = (
                    str(scope.indices[word.text])
                    if bound
                    else self.expansion.name(word, scope.indices)
                )
                self.survey.plain.add(state)
                self.survey.states[name].add(state)
            events.append((name, state))
        return independence(tuple([n for n, _, _ in x]), tuple([n for n, _, _ in y]), events)

    def links(self, chain: Syntax, scope: Scope) -> list[Claim]:
        head = left = self.expression(chain.parts[0], scope)
        found = []
        for link in chain.parts[1:]:
            right = self.expression(link.parts[0], scope)
            found.append(self.link(head, left, link, right, scope))
            left = right
        return found

    def link(
        self, head: Expression, left: Expression, link: Syntax, right: Expression, scope: Scope
    ) -> Claim:
        """One relation of a chain. The `head` sets what a proportion's factor may depend on."""
        for side, other in ((left, right), (right, left)) if self.values is None else ():
            if not any(
                isinstance(n, Probability | Intervention | Applied) for n in nodes_in(other)
            ):
                self.survey.measured.update(events_in(side))
        match link.kind:
            case "=":
                return _equation(left, right)
            case "≈":
                return self._rounding(left, link)
            case "∝":
                return self._proportion(head, left, link, right, scope)
        return Inequality(left, right, cast(Sign, link.kind))

    def _rounding(self, left: Expression, link: Syntax) -> Claim:
        number, sign = link.parts[0], 1
        if number.kind == "+" and len(number.parts) == 1:
            sign, number = number.parts[0]
        if number.kind != "number":
            raise link.at.error("≈ is followed by a decimal, to whose digits the left side rounds")
        self.expansion.expanded = True
        scale, value = 100 if number.parts[1] else 1, read_number(number.parts[0])
        half = Fraction(10) ** int(Decimal(number.parts[0]).as_tuple().exponent) / 2
        low, high = ((value + step) / scale for step in (-half, half))
        if sign < 0:
            return And(
                (
                    Inequality(left, signed(-low), "<=" if value else "<"),
                    Inequality(left, signed(-high), ">"),
                )
            )
        return And(
            (Inequality(left, signed(low), ">=" if value else ">"), Inequality(left, high, "<"))
        )

    def _proportion(
        self, head: Expression, left: Expression, link: Syntax, right: Expression, scope: Scope
    ) -> Claim:
        free = free_names(Equation(left, right))
        wanted = proportional_in(head, free)
        if link.parts[1] is not None:
            wanted = [slot_of(e) for own in link.parts[1] for e in self.events(own, scope, False)]
        if wanted is None:
            raise link.at.error(
                "it is not plain what the factor may depend on; "
                "put one P(...) on the left, or write ∝_{A}"
            )
        if self.values and link.parts[1] is None and not wanted:
            raise link.at.error(
                "each state before the bar is fixed, so the factor could be anything; "
                "leave one free, as in P(C | x), or write ∝_{x}"
            )
        return Proportional(
            left, right, tuple(slot for slot in dict.fromkeys(wanted) if slot in free)
        )


def _equation(left: Expression, right: Expression) -> Claim:
    """I(X; Y | Z) = 0 is independence."""
    for side, other in ((left, right), (right, left)):
        if isinstance(side, Information) and other == 0 and set(side.x).isdisjoint(side.y):
            return independence(side.x, side.y, [(name, None) for name in side.z])
    return Equation(left, right)
