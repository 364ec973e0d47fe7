"""Where an expression surely has a value, and what its having one shows.

P(a | b) is undefined where b is impossible, and a quotient where a divisor is zero or undefined.
Otherwise a product with a zero factor is zero, even if another factor is undefined. So 0 log 0 is
zero. But a factor that holds a logarithm never masks another. The definition is
`tables.evaluate.evaluate`; each test here errs only towards "not sure". Whether an integral
converges is a further matter, for integrals.py.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import assert_never

from indep.kernel.core.budget import Budget
from indep.kernel.core.language import (
    Addition,
    Applied,
    Event,
    Expression,
    Indexed,
    Information,
    Intervention,
    Logarithm,
    Node,
    Numeric,
    Parameter,
    Primed,
    Probability,
    Product,
    Slot,
    Sum,
    event_of,
    events_in,
    has_logarithm,
    is_constant,
    nodes_in,
    operands,
    writes_logarithm,
)

Value = str | int | Primed | None  # a named state, the number of a summation index, or a free one
Atom = frozenset[tuple[str, Value]]  # an event; it stands for its probability
Entailment = tuple[Sequence[Atom], Atom]  # if all of those are possible, so is this
SURE: Atom = frozenset()


class Possible:
    """The events that must have positive probability, if some given ones do."""

    def __init__(
        self, atoms: Sequence[Atom], rules: Sequence[Entailment], positive: bool, budget: Budget
    ) -> None:
        self.atoms, self.positive, self.budget = [SURE, *atoms], positive, budget
        pending = list(rules)
        while pending:
            waiting = []
            for rule in pending:
                conditions, consequence = rule
                if not all(map(self.has, conditions)):
                    waiting.append(rule)
                elif not self.has(consequence):
                    self.atoms.append(consequence)
            pending = waiting[::-1] if len(waiting) < len(pending) else []

    def has(self, atom: Atom) -> bool:
        """Positivity says nothing of an event that gives one variable two values."""
        self.budget.spend(1 + len(self.atoms) // 8)
        if self.positive and len(dict(atom)) == len(atom):
            return True
        return any(map(atom.issubset, reversed(self.atoms)))


def top(probability: Probability) -> Atom:
    """The event whose probability is the numerator."""
    return frozenset(probability.events + probability.given)


def unbound(atoms: Iterable[Atom], names: Iterable[Slot]) -> list[Atom]:
    """The events without their mention of the states that a sum binds."""
    bound = set(map(event_of, names))
    return [atom - bound for atom in atoms]


def required(expression: Expression, nonzero: bool = False) -> list[Atom]:
    """Events that are possible wherever the expression is defined (and nonzero, if so asked)."""
    match expression:
        case Fraction() | Applied() | Parameter() | Information() | Intervention() | Indexed():
            return []
        case Numeric():
            return []
        case Logarithm(argument):
            return required(argument, nonzero=True)
        case Probability(_, given):
            return [top(expression) if nonzero else frozenset(given)]
        case Sum(names, body):
            return unbound(required(body, nonzero), names)
        case Addition(terms):
            return [atom for _, term in terms for atom in required(term)]
        case Product(factors, divisors):
            atoms = [atom for divisor in divisors for atom in required(divisor, nonzero=True)]
            varying = [factor for factor in factors if not is_constant(factor)]
            masking = varying if nonzero else [f for f in varying if not has_logarithm(f)]
            by_factor = [required(factor, nonzero) for factor in masking or varying]
            if nonzero or len(by_factor) == 1:
                return atoms + [atom for needs in by_factor for atom in needs]
            if by_factor and all(by_factor):
                # At least one factor is defined, so what all of them need is possible.
                atoms.append(frozenset.intersection(*(needs[0] for needs in by_factor)))
            return atoms
    assert_never(expression)


def is_defined(expression: Expression, known: list[Atom], positive: bool, budget: Budget) -> bool:
    """Whether it is surely defined wherever the known events are possible."""
    possible = Possible(known, (), positive, budget)
    match expression:
        case Fraction() | Applied() | Parameter() | Information():
            return True
        case Numeric():
            return True
        case Logarithm(argument):
            return _is_positive(argument, possible)
        case Intervention(given=given):  # what is possible when seen says nothing about it
            return not given
        case Indexed():
            return False
        case Probability(_, given):
            return possible.has(frozenset(given))
        case Sum(names, body):
            return is_defined(body, unbound(known, names), positive, budget)
        case Addition(terms):
            return all(is_defined(term, known, positive, budget) for _, term in terms)
        case Product(factors, divisors):
            # If some factor is zero the product is defined, so suppose that none is.
            rules = [([frozenset(f.given)], top(f)) for f in factors if isinstance(f, Probability)]
            supposed = Possible(known, rules, positive, budget).atoms
            return all(is_defined(f, supposed, positive, budget) for f in factors) and all(
                possible.has(top(d)) if isinstance(d, Probability) else is_constant(d)
                for d in divisors
            )
    assert_never(expression)


def _is_positive(expression: Expression, possible: Possible) -> bool:
    if isinstance(expression, Product):
        parts = expression.factors + expression.divisors
        return all(_is_positive(part, possible) for part in parts)
    if isinstance(expression, Probability):
        return possible.has(top(expression))
    return is_constant(expression)


def is_unsigned(root: Expression) -> bool:
    """Whether it is built without anything that could be negative."""
    for node in nodes_in(root):
        if isinstance(node, Numeric | Logarithm | Information | Parameter):
            return False
        if isinstance(node, Addition) and any(sign < 0 for sign, _ in node.terms):
            return False
        if isinstance(node, Fraction) and node < 0:
            return False
    return True


def masked_by_zero(root: Node, budget: Budget, positive: bool = False) -> list[Expression]:
    """The factors that may be undefined where another is zero, so that their product is not."""
    products = (node for node in nodes_in(root) if isinstance(node, Product))
    several = (p for p in products if sum(not isinstance(f, Fraction) for f in p.factors) > 1)
    return [f for p in several for f in p.factors if not is_defined(f, [], positive, budget)]


def is_bounded(expression: Expression) -> bool:
    """Whether each divisor in it is a number, or a marginal that is at least a factor beside it."""
    for node in (node for node in nodes_in(expression) if isinstance(node, Product)):
        above = [top(f) for f in node.factors if isinstance(f, Probability) and not f.given]
        for divisor in (d for d in node.divisors if not is_constant(d)):
            plain = isinstance(divisor, Probability) and not divisor.given
            smaller = [events for events in above if plain and events >= set(events_in(divisor))]
            if not smaller:
                return False
            above.remove(smaller[0])
    return True


@dataclass(frozen=True)
class Positivity:
    """What is surely positive or defined, if it `holds` that no observed outcome is impossible.

    None is then impossible after an intervention: the same hidden states serve, with fewer tables
    to pass.
    """

    holds: bool
    hidden: frozenset[str]

    def _possible(self, events: tuple[Event, ...]) -> bool:
        if not events:
            return True
        one_value_each = len(dict(events)) == len(set(events))
        return self.holds and one_value_each and self.hidden.isdisjoint(dict(events))

    def positive(self, node: Node) -> bool:
        if isinstance(node, Probability | Intervention):
            return self._possible(node.events + node.given)
        if isinstance(node, Addition) and any(sign < 0 for sign, _ in node.terms):
            return False
        if isinstance(node, Addition | Product | Sum):
            return all(map(self.positive, operands(node)))
        return is_constant(node)

    def bounded(self, root: Node) -> bool:
        """Whether each divisor in it is positive."""
        products = (node for node in nodes_in(root) if isinstance(node, Product))
        return all(self.positive(divisor) for node in products for divisor in node.divisors)

    def defined(self, root: Node) -> bool:
        """Whether each divisor in it is positive, and each condition possible."""
        conditionals = (n for n in nodes_in(root) if isinstance(n, Probability | Intervention))
        if writes_logarithm(root):
            return False
        return self.bounded(root) and all(self._possible(node.given) for node in conditionals)
