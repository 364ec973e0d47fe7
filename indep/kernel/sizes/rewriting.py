"""Putting values for letters, writing out ranges, and putting variables for names of members."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar, assert_never, cast

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import IllFormedError, require, well_formed
from indep.kernel.core.language import (
    Addition,
    And,
    Applied,
    Claim,
    Each,
    Equation,
    Event,
    Expression,
    GraphClaim,
    Identifiable,
    Independence,
    Indexed,
    Inequality,
    Information,
    Intervention,
    Logarithm,
    Names,
    Node,
    Not,
    Numeric,
    Or,
    Parameter,
    Probability,
    Product,
    Proportional,
    Slot,
    Sum,
    event_of,
    events_in,
    free_names,
    has_logarithm,
    negation,
    nodes_in,
    slot_of,
)
from indep.kernel.core.question import Setting
from indep.kernel.core.sizes import Index, Sizes, Span
from indep.kernel.sizes.members import index_at, members_of, name_at
from indep.kernel.sizes.order import Order

Tree = TypeVar("Tree", Claim, Expression)
Change = Callable[[Node], Node]
Variables = Callable[[str], Sequence[str]]  # those that a name stands for

TRUE = Independence((), ())
_NO_VALUES: Mapping[str, Index] = {}


def times(factors: Iterable[Expression], divisors: Iterable[Expression] = ()) -> Expression:
    """A product that is a factor of another merges with it, as it does in text."""
    above: list[Expression] = []
    below: list[Expression] = []
    for factor in factors:
        if isinstance(factor, Product):
            above += factor.factors
            below += factor.divisors
        else:
            above.append(factor)
    below += divisors
    above = [factor for factor in above if factor != 1] or [Fraction(1)]
    return Product(tuple(above), tuple(below)) if len(above) > 1 or below else above[0]


def plus(terms: Iterable[tuple[int, Expression]]) -> Expression:
    kept = [(sign, term) for sign, term in terms if term != 0] or [(1, Fraction(0))]
    return kept[0][1] if len(kept) == 1 and kept[0][0] == 1 else Addition(tuple(kept))


def all_of(claims: Iterable[Claim]) -> Claim:
    parts = [p for claim in claims for p in (claim.parts if isinstance(claim, And) else [claim])]
    parts = [part for part in parts if not says_nothing(part)] or [TRUE]
    return parts[0] if len(parts) == 1 else And(tuple(parts))


def says_nothing(claim: Claim) -> bool:
    return isinstance(claim, Independence) and not (claim.x and claim.y)


def _with_operands(node: Node, change: Change) -> Node:
    """Each operand is changed. A change turns a claim into a claim, and so for expressions."""
    claim = cast(Callable[[Claim], Claim], change)
    value = cast(Callable[[Expression], Expression], change)
    match node:
        case Equation(left, right) | Inequality(left, right) | Proportional(left, right):
            return replace(node, left=value(left), right=value(right))
        case Not(denied):
            return negation(claim(denied))
        case And(parts):
            return all_of(map(claim, parts))
        case Or(parts):
            return Or(tuple(map(claim, parts)))
        case Each(span, body):
            return Each(span, claim(body))
        case Indexed(body=term) | Sum(body=term):
            return replace(node, body=value(term))
        case Logarithm(argument, natural):
            return Logarithm(value(argument), natural)
        case Numeric():
            return node
        case Product(factors, divisors):
            return times(map(value, factors), map(value, divisors))
        case Addition(terms):
            return Addition(tuple((sign, value(term)) for sign, term in terms))
        case Independence() | Probability() | Information() | Applied() | Fraction():
            return node
        case Intervention() | Parameter() | GraphClaim() | Identifiable():
            raise IllFormedError("this cannot be said of every size")
    assert_never(node)


def _with_names(node: Node, variables: Variables) -> Node:
    """The names that the node itself holds are changed, and not those of its operands."""

    def names(written: Iterable[str]) -> Names:
        return tuple(dict.fromkeys(new for name in written for new in variables(name)))

    def events(written: Iterable[Event]) -> tuple[Event, ...]:
        return tuple(dict.fromkeys((new, s) for name, s in written for new in variables(name)))

    def slots(written: Iterable[Slot]) -> tuple[Slot, ...]:
        return tuple(map(slot_of, events(map(event_of, written))))

    match node:
        case Independence(x, y, z, context):
            given = names(z)
            x, y = (tuple(name for name in names(side) if name not in given) for side in (x, y))
            well_formed(set(x).isdisjoint(y), "a variable may stand on both sides of _||_")
            return Independence(x, y, given, context)
        case Probability(outcome, condition):
            outcome, condition = events(outcome), events(condition)
            # The sure event has probability 1, wherever the condition is possible.
            if outcome or condition:
                return Probability(outcome or condition, condition)
            return Fraction(1)
        case Information(x, y, z):
            x, y = names(x), names(y)
            return Information(x, y, names(z)) if x and y else Fraction(0)
        case Sum(bound, body):
            return replace(node, names=slots(bound)) if slots(bound) else _kept_apart(body)
        case Proportional(left, right, free_of):
            return Proportional(left, right, slots(free_of))
        case Numeric(slot):
            well_formed(slots([slot]) == (slot,), "a member of a family cannot stand as a number")
            return node
        case Equation() | Inequality() | Not() | And() | Or() | Each() | Logarithm():
            return node
        case Indexed() | Product() | Addition() | Applied() | Fraction():
            return node  # a function has no member of a family among its arguments
        case Intervention() | Parameter() | GraphClaim() | Identifiable():
            raise IllFormedError("this cannot be said of every size")
    assert_never(node)


def _kept_apart(body: Expression) -> Expression:
    """A zero beside a sum masks its divisors, and a sum with a logarithm masks nothing.

    Neither would be so of factors that merged with the product round them.
    """
    is_apart = isinstance(body, Product) and (body.divisors or has_logarithm(body))
    return Addition(((1, body), (1, Fraction(0)))) if is_apart else body


def substituted(root: Tree, values: Mapping[str, Index], sizes: Sizes) -> Tree:
    """With these values for its free letters."""

    def change(node: Node) -> Node:
        if not isinstance(node, Each | Indexed):
            inner = _with_operands(node, change)
            return _with_names(inner, lambda name: [name_at(name, values, sizes)])
        counter, first, last = node.span
        outer = {letter: value for letter, value in values.items() if letter != counter}
        captured = counter and any(value.letter == counter for value in outer.values())
        require(not captured, "a letter is put inside a range that it counts")
        span = Span(counter, index_at(first, values), index_at(last, values))
        if isinstance(node, Each):
            return Each(span, substituted(node.claim, outer, sizes))
        return Indexed(node.operator, span, substituted(node.body, outer, sizes))

    return cast(Tree, change(root))


def length_of(span: Span, order: Order) -> int | None:
    """How many values it has, if that is fixed. With no counter it has one or none."""
    if order.shows(span.last.plus(1), span.first):
        return 0
    if not span.counter:
        return 1 if order.shows(span.first, span.last) else None
    return order.difference(span.last.plus(1), span.first)


def unrolled(
    root: Tree, order: Order, sizes: Sizes, budget: Budget, values: Mapping[str, Index] = _NO_VALUES
) -> Tree:
    """Each range whose length is fixed is written out, unless it is inside one that is not.

    The `values` are put in on the way down, so nothing is made of what an empty range holds.
    """

    def change(node: Node) -> Node:
        budget.spend(20)
        if not isinstance(node, Each | Indexed):
            inner = _with_operands(node, change)
            return _with_names(inner, lambda name: [name_at(name, values, sizes)])
        counter, first, last = node.span
        first, last = index_at(first, values), index_at(last, values)
        length = length_of(Span(counter, first, last), order)
        if length is None:
            return cast(Node, substituted(cast(Claim, node), values, sizes)) if values else node
        budget.spend(20 * length)
        each = [{**values, counter: first.plus(k)} if counter else values for k in range(length)]
        if isinstance(node, Each):
            return all_of(unrolled(node.claim, order, sizes, budget, at) for at in each)
        terms = [unrolled(node.body, order, sizes, budget, at) for at in each]
        return times(terms) if node.operator == "product" else plus((1, term) for term in terms)

    return cast(Tree, change(root))


def renamed(root: Expression, variables: Variables) -> Expression:
    def change(node: Node) -> Node:
        return _with_names(_with_operands(node, change), variables)

    return cast(Expression, change(root))


def in_variables(root: Claim, variables: Variables, budget: Budget) -> Claim:
    """An ordinary claim, from one that has no range left in it."""

    def paid(name: str) -> Sequence[str]:
        names = variables(name)
        budget.spend(5 + len(names))
        return names

    def change(node: Node) -> Node:
        require(not isinstance(node, Each | Indexed), "a range has no fixed length")
        node = _with_names(_with_operands(node, change), paid)
        if isinstance(node, Proportional):  # a factor is free of whatever neither side has
            free = free_names(node)
            return replace(node, names=tuple(slot for slot in node.names if slot in free))
        return node

    return cast(Claim, change(root))


def names_in(root: Node) -> Iterator[str]:
    """Each name, with those that a proportion's factor is free of."""
    yield from (name for name, _ in events_in(root))
    for node in nodes_in(root):
        if isinstance(node, Proportional):
            yield from (event_of(slot)[0] for slot in node.names)


def has_range(root: Node) -> bool:
    return any(isinstance(node, Each | Indexed) for node in nodes_in(root))


def continuous_among(names: Iterable[str], setting: Setting) -> frozenset[str]:
    """For a finite question. With sizes, the setting lists a continuous family by its stem."""
    sizes, continuous = setting.sizes, setting.continuous
    if sizes is None:
        return continuous
    members = (name for name in names if variable_or_stem(name, sizes) in continuous)
    return continuous.difference(sizes.families).union(members)


def variable_or_stem(name: str, sizes: Sizes) -> str:
    members = members_of(name, sizes)
    return name if members is None else members.stem
