"""The quantities in which a checked proof by signs can be told directly.

The certificate supposes that the claim fails, and splits into cases on the entries of tables. A
book writes one identity in the reader's own probabilities. Each quantity here has its value in the
certificate's tables, so that such an identity is verified exactly before it is printed.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import Any

from indep.explain.signs.entries import Entries
from indep.explain.signs.terms import Quantity, Term, as_number, bracketed, written
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Derivation
from indep.kernel.core.definedness import required
from indep.kernel.core.errors import require
from indep.kernel.core.language import (
    Addition,
    Claim,
    Equation,
    Event,
    Expression,
    Independence,
    Inequality,
    Not,
    Probability,
    Product,
    Sum,
    event_of,
    events_in,
    free_names,
    nodes_in,
)
from indep.kernel.polynomials.rational import RationalFunction
from indep.kernel.signs.conditions import ANY, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signed, Signs
from indep.kernel.signs.parametrizations import of_blocks, of_model
from indep.kernel.signs.rules import with_any_states
from indep.kernel.sums.rewriting import at_states, ordered_statements
from indep.kernel.tables.evaluate import SIGNS
from indep.text.names import lowered
from indep.text.printing.notation import Math, applied, exactly, joined, math, named, one
from indep.text.printing.printer import events_of, printed

NOT_NEGATIVE = ("a probability is not negative",)
_WORK = 2_000_000
_MOST_EVENTS = 100

Comparison = tuple[Expression, Expression, Signs]  # the signs that left minus right may have


class Vocabulary:
    """Raises CertificateError or LimitError where the step cannot be put in these terms."""

    def __init__(self, step: Derivation) -> None:
        self.step, self.budget = step, Budget(work=_WORK)
        goal, rule = step.goal, step.rule
        self.states = self._state_of_each_free_variable()
        stated = [goal.premises[number] for number in rule.premises]
        freed = (*self.states, *(rule.unfixed or ()))
        asked = with_any_states(goal, freed) if freed else goal
        self._setting = asked.setting
        claim_at_states = list(self._comparisons(goal.claim))
        require(claim_at_states, "the claim is no comparison")
        self.claim = claim_at_states[0]
        self._stated = [(p, each) for p in stated for each in self._comparisons(p)]
        compared = [self.claim, *(comparison for _, comparison in self._stated)]
        claims = [Equation(left, right) for left, right, _ in compared]
        self._nodes = [node for claim in claims for node in nodes_in(claim)]
        self.names = tuple(dict(event for claim in claims for event in events_in(claim)))
        self.blocks = rule.blocks
        if self.blocks is None and self.states:
            self.blocks = ((self.names, ()),)
        if self.blocks is None:
            self.space = of_model(goal, claims, self.budget)
        else:
            self.space = of_blocks(asked, claims, self.blocks, self.budget)
        self.ring, self._facts = self.space.ring, list(self.space.facts)
        self.independences = [s for s in ordered_statements(self.blocks or ()) if s.y]
        self._in_decimals = any(isinstance(n, Fraction) and n.denominator > 1 for n in self._nodes)
        self.nonzero = list(self._known_to_be_positive())
        self.nonzero += [
            premise.value.top
            for premise in self.premises
            if 0 not in premise.signs and all(map(self.is_nonzero, premise.conditions))
        ]

    def _state_of_each_free_variable(self) -> dict[str, str]:
        """A claim about all states is shown at any one, which gets the variable's small letter."""
        goal = self.step.goal
        names = [event_of(slot)[0] for slot in free_names(goal.claim)]
        if isinstance(goal.claim, Independence | Not):
            return {}
        is_special = any(name in names and state is not None for name, state in goal.events)
        require(not is_special, "the state may be one that the question names")
        return {name: lowered(name) + ("0" if lowered(name) == name else "") for name in names}

    def _comparisons(self, claim: Claim) -> Iterator[Comparison]:
        """What it says at the claim's states, and at each state of any other variable."""
        declared, is_denied = self._setting.declared, isinstance(claim, Not)
        stated = claim.denied if isinstance(claim, Not) else claim
        if isinstance(stated, Independence) and claim is self.step.goal.claim:
            stated = _of_two_events(stated, declared) or stated
        if not isinstance(stated, Equation | Inequality) or (is_denied and free_names(stated)):
            return
        signs = Signs(SIGNS[stated.sign if isinstance(stated, Inequality) else "="])
        slots = [event_of(slot) for slot in free_names(stated)]
        ranges = [[self.states[n]] if n in self.states else declared.get(n) or () for n, _ in slots]
        for cell in product(*ranges):
            at = {slot: (slot[0], state) for slot, state in zip(slots, cell, strict=True)}
            left, right = (at_states(s, at, self.budget) for s in (stated.left, stated.right))
            yield left, right, ANY - signs if is_denied else signs

    def _known_to_be_positive(self) -> Iterator[Any]:
        """The conditions of the claim, which says nothing elsewhere, and what premises bound."""
        if not isinstance(self.step.goal.claim, Not):
            for atom in required(self.claim[0]) + required(self.claim[1]):
                if is_fixed(atom):
                    yield self.space.probability(list(atom), {}).top  # type: ignore[arg-type]
        for fact in self._facts:
            if isinstance(fact, Signed) and fact.allowed == POSITIVE:
                yield self.space.polynomials[fact.factors[0]]
        for premise in self.premises:
            first, second = premise.sides
            bound, signs = as_number(second.value), premise.signs
            if bound is not None and first.is_probability and not first.conditions:
                for value, edge in ((first.value, 0), (1 - first.value, 1)):
                    if (edge > bound) - (edge < bound) not in signs:
                        yield value.top

    def numeral(self, number: Fraction) -> Math:
        """In decimals if the question has some, and this number is one."""
        is_decimal = self._in_decimals and 10**12 % number.denominator == 0
        if number < 0:
            return math("-", self.numeral(-number))
        return printed(number) if is_decimal else exactly(number)

    def value(self, terms: Iterable[Term]) -> RationalFunction:
        total = self.ring.lift(0)
        for times, above, below in terms:
            factors = [q.value for q in above] + [q.value**-1 for q in below]
            total += self.space.product_of([self.ring.lift(times), *factors])
        return total

    def written(self, terms: Sequence[Term]) -> Math:
        return written(terms, self.numeral)

    def without(self, polynomial: Any, others: Iterable[Any]) -> Any:
        """What is left of it when each factor that it shares with one of the others is removed."""
        for other in others:
            self.ring.pay(len(polynomial) * len(other))
            while not (polynomial.is_constant() or (shared := polynomial.gcd(other)).is_constant()):
                polynomial /= shared
        return polynomial

    def is_nonzero(self, polynomial: Any, granted: Sequence[Any] = ()) -> bool:
        known = (other for other in (*self.nonzero, *granted) if not other.is_zero())
        if polynomial.is_zero():
            return False
        return bool(self.without(polynomial, known).is_constant())

    def is_defined(self, term: Term) -> bool:
        """Wherever the claim is. A conditional may be undefined where a factor beside it is 0."""
        masks = [q.value.top for q in term.above if q.is_probability and not q.conditions]
        return all(
            self.is_nonzero(condition, masks) for q in term.above for condition in q.conditions
        ) and all(q.signs == POSITIVE and not q.conditions for q in term.below)

    def quantity(self, expression: Expression) -> Quantity:
        cases = self.space.cases(expression, {})
        require(cases, "it is nowhere defined")
        leaves = (node for node in nodes_in(expression) if isinstance(node, Probability))
        conditions = [self._condition(leaf) for leaf in leaves if leaf.given]
        value = cases[0].value
        is_number = not any(events_in(expression)) and (number := as_number(value)) is not None
        shown = self.numeral(number) if is_number and number is not None else printed(expression)
        is_sum = shown[0].text == "-" or (
            not is_number and (isinstance(expression, Addition | Sum) or "/" in str(shown))
        )
        return Quantity(shown, value, ANY, (), expression, tuple(conditions), is_sum)

    def _condition(self, leaf: Probability) -> Any:
        """One that a sum binds is taken for one that may always fail."""
        return (
            self.space.probability(leaf.given, {}) if is_fixed(leaf.given) else self.ring.lift(0)
        ).top

    def difference(self, left: Quantity, right: Quantity) -> Quantity:
        is_zero = not right.value and not right.probabilities
        shown = math(left.shown, " - ", bracketed(right.shown, right.is_sum))
        return Quantity(
            left.shown if is_zero else shown,
            left.value - right.value,
            expression=Addition(
                ((1, left.expression or Fraction(0)), (-1, right.expression or Fraction(0)))
            ),
            conditions=left.conditions + right.conditions,
            is_sum=left.is_sum or not is_zero,
            sides=(left, right),
        )

    @cached_property
    def premises(self) -> list[Quantity]:
        """Each as one side minus the other: a number second, and otherwise the larger first."""
        differences = []
        for premise, (left, right, signs) in self._stated:
            if not (has_divisor(left) or has_divisor(right)):
                first, second = self.quantity(left), self.quantity(right)
                if as_number(second.value) is None and (
                    as_number(first.value) is not None or sum(signs) < 0
                ):
                    first, second, signs = second, first, Signs(-sign for sign in signs)
                difference = self.difference(first, second)
                differences.append(difference._replace(signs=signs, reason=(printed(premise),)))
        return [premise for premise in differences if as_number(premise.value) is None]

    def probability(self, events: Sequence[Event], given: Sequence[Event] = ()) -> Quantity:
        """Its `expression` may name the state in which all that are not named are lumped."""
        leaf = Probability(tuple(events), tuple(given))
        whole, below = (self.space.probability(e, {}) for e in ((*events, *given), given))
        shown = applied("P", *(joined(", ", map(self._event, part)) for part in (events, given)))
        is_positive = self.is_nonzero(whole.top) or (
            self.step.goal.positive and bool(whole) and not any(map(self._is_lump, events))
        )
        value = whole / below if below else below
        signs = POSITIVE if is_positive else NONNEGATIVE
        return Quantity(shown, value, signs, NOT_NEGATIVE, leaf, (below.top,) if given else ())

    def _is_lump(self, event: Event) -> bool:
        lumped = self.space.lumped.get(event[0])
        return lumped is not None and event[1] not in lumped.single

    def _event(self, event: Event) -> Math:
        if not self._is_lump(event):
            return events_of([event])
        name = event[0]
        states = self.space.lumped[name].single
        return joined(", ", (math(named(name), "!=", named(state)) for state in states))

    def _cells(self, names: Sequence[str]) -> Iterator[tuple[Event, ...]]:
        states = [self.space.model.states[name] or () for name in names]
        self.budget.spend(100 * prod(map(len, states)))
        for cell in product(*(listed[::-1] if len(listed) == 2 else listed for listed in states)):
            yield tuple(zip(names, cell, strict=True))

    @cached_property
    def _shapes(self) -> list[tuple[tuple[str, ...], ...]]:
        """The variables on each side of the bar, in each probability of the question."""
        leaves = (node for node in self._nodes if isinstance(node, Probability))
        shapes = (tuple(tuple(dict(part)) for part in (p.events, p.given)) for p in leaves)
        return list(dict.fromkeys(shapes))

    @cached_property
    def marginals(self) -> list[Quantity]:
        """Of each event if there are few, and otherwise of those that are like the question's."""
        states, names = self.space.model.states, self.names
        if prod(len(states[name] or ()) + 1 for name in names) <= _MOST_EVENTS:
            groups = [group for n in range(len(names)) for group in combinations(names, n + 1)]
        else:
            groups = [(name,) for name in names]
            groups += [group for x, given in self._shapes for group in (given, x + given) if group]
        if self.blocks is None:  # a hidden cause
            groups += [table.scope for table in self.space.joint.used if len(table.scope) == 1]
        unique = {frozenset(group): group for group in groups}.values()
        each = (self.probability(cell) for group in unique for cell in self._cells(group))
        return [quantity for quantity in each if as_number(quantity.value) is None]

    @cached_property
    def conditionals(self) -> list[Quantity]:
        """Those of the question, at each of their states."""
        each = (
            self.probability(events, condition)
            for names, given in self._shapes
            for events, condition in product(self._cells(names), self._cells(given))
            if given
        )
        return [quantity for quantity in each if as_number(quantity.value) is None]

    @cached_property
    def other_factors(self) -> list[Quantity]:
        """The squares in the certificate, and the bounds on a model's symbols."""
        rule, entries, factors = self.step.rule, Entries(self.step, self.space), []
        is_same_ring = not self.space.lumped and self.blocks == rule.blocks
        is_same_ring &= len(self.ring.labels) == len(self.step.details[0].ring.labels)
        squared = {n for terms in rule.identities for _, f in terms for n in f if f.count(n) > 1}
        generators = [Quantity(Math(), value) for value in self.ring.generators.values()]
        for number in sorted(squared) if is_same_ring else ():
            monomials = rule.polynomials[number]
            root = self.value(Term(t, tuple(generators[g] for g in m)) for t, m in monomials)
            _, shown, is_sum = entries.written(root.top)
            leaves = [q for q in self.conditionals if str(q.shown) in str(shown)]
            if is_sum and (self.blocks is None or str(shown).count("|") == len(leaves)):
                square = math(bracketed(shown), one("power", "2"))
                conditions = tuple(c for leaf in leaves for c in leaf.conditions)
                reason = ("a square is not negative",)
                factors.append(Quantity(square, root**2, NONNEGATIVE, reason, None, conditions))
        for fact in self._facts:
            if (
                isinstance(fact, Signed)
                and len(fact.factors) == 1
                and fact.allowed not in (ZERO, NONZERO)
            ):
                polynomial = self.space.polynomials[fact.factors[0]]
                labels = zip(self.ring.labels, polynomial.degrees(), strict=False)
                if all(isinstance(label, str) for label, degree in labels if degree > 0):
                    sign, shown, is_sum = entries.written(polynomial)
                    value = RationalFunction(self.ring, polynomial, self.ring.one) * sign
                    signs = Signs(sign * allowed for allowed in fact.allowed)
                    reason = ("each symbol is in its range",)
                    factors.append(Quantity(shown, value, signs, reason, is_sum=is_sum))
        return factors


def is_fixed(events: Iterable[tuple[str, object]]) -> bool:
    """Each variable is at a named state."""
    return all(isinstance(state, str) for _, state in events)


def has_divisor(expression: Expression) -> bool:
    """One that is no mere number."""
    products = (node for node in nodes_in(expression) if isinstance(node, Product))
    parts = (part for node in products for divisor in node.divisors for part in nodes_in(divisor))
    return not all(isinstance(part, Fraction | Product | Addition) for part in parts)


def _of_two_events(claim: Independence, declared: Any) -> Equation | None:
    """Two variables with two states each are independent if one pair of their states is."""
    names = claim.x + claim.y
    if claim.z or len(claim.x) * len(claim.y) != 1:
        return None
    if any(len(declared.get(name) or ()) != 2 for name in names):
        return None
    events = tuple((name, declared[name][1]) for name in names)
    return Equation(
        Probability(events, claim.context),
        Product(tuple(Probability((e,), claim.context) for e in events)),
    )
