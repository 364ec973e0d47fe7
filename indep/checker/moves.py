"""All that one use of a law can make of an expression, where no other side says what is wanted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import prod

from indep.checker.laws import Rewrite
from indep.checker.uninterpreted import MARK, canonical_probability, chances_in
from indep.kernel.core.language import (
    Addition,
    Event,
    Expression,
    Names,
    Probability,
    Product,
    Slot,
    Sum,
    events_in,
    rebuilt,
    slot_of,
)

Declared = Mapping[str, Names | None]

_MOST_EVENTS = 5
_MOST_CASES = 64


def tidy(node: Expression) -> Expression:
    """With products flattened and cancelled, and the sums within a product's sum joined to it."""
    node = rebuilt(node, tidy)
    if (
        isinstance(node, Sum)
        and isinstance(node.body, Sum)
        and set(node.names).isdisjoint(node.body.names)
    ):
        return Sum(node.names + node.body.names, node.body.body)
    if not isinstance(node, Product):
        return node
    above: list[Expression] = []
    below: list[Expression] = []
    for operands, same_side, other_side in (
        (node.factors, above, below),
        (node.divisors, below, above),
    ):
        for operand in operands:
            product = operand if isinstance(operand, Product) else Product((operand,))
            same_side.extend(factor for factor in product.factors if factor != 1)
            other_side.extend(product.divisors)
    for divisor in list(below):
        same = [factor for factor in above if factor == divisor or _same_chance(factor, divisor)]
        if same:
            above.remove(same[0])
            below.remove(divisor)
    if not below and len(above) < 2:
        return above[0] if above else Fraction(1)
    return Product(tuple(above) or (Fraction(1),), tuple(below))


def _same_chance(first: Expression, second: Expression) -> bool:
    both = isinstance(first, Probability) and isinstance(second, Probability)
    return both and chances_in(first) == chances_in(second)


def splits(events: Iterable[Event]) -> Iterator[tuple[list[Event], list[Event]]]:
    """Each part that is not empty, with the rest."""
    listed = list(events)
    sizes = range(1, len(listed) + 1) if len(listed) <= _MOST_EVENTS else (1, len(listed))
    for part in (chosen for size in sizes for chosen in combinations(listed, size)):
        yield list(part), [event for event in listed if event not in part]


def expansions(term: Probability, names: Sequence[str]) -> Iterator[tuple[str, Expression]]:
    """Each with its law. `names` are the variables that may be summed over."""
    p = canonical_probability
    x, given = list(term.events), list(term.given)
    done = {state for name, state in given if name == MARK}
    fixed = [event for event in given if event[0] == MARK or event[0] in done]
    for y, rest in splits(event for event in given if event not in fixed):
        z = rest + fixed
        yield "definition", Product((p(x + y, z),), (p(y, z),))
        yield "bayes", Product((p(y, x + z), p(x, z)), (p(y, z),))
    for y, rest in splits(x):
        if rest:
            yield "product_rule", Product((p(y, given), p(rest, y + given)))
    for y, _ in splits(absent_from(term, names)):
        yield "marginalize", Sum(tuple(map(slot_of, y)), p(x + y, given))


def absent_from(term: Probability, names: Sequence[str]) -> list[Event]:
    return [(name, None) for name in names if name not in dict(term.events + term.given)]


def total_probability(term: Probability, over: Sequence[Event]) -> Sum:
    """P(x | z) is the sum over y of P(x | y, z) P(y | z)."""
    factors = (
        canonical_probability(term.events, [*term.given, *over]),
        canonical_probability(over, term.given),
    )
    return Sum(tuple(map(slot_of, over)), Product(factors))


def bayes_in_full(term: Probability, declared: Declared) -> Iterator[Rewrite]:
    """Bayes' rule, with its denominator given by total probability."""
    over = [(name, None) for name, _ in term.events]
    for rule, turned in expansions(term, []):
        if rule == "bayes" and isinstance(turned, Product):
            total = total_probability(chances_in(*turned.divisors)[0], over)
            for divisor in dict.fromkeys((total, written_out(total, declared))):
                yield Rewrite(term, Product(turned.factors, (divisor,)))


def totals(present: Sequence[Probability], declared: Declared) -> Iterator[Rewrite]:
    """Total probability and the sum rule, over what another term of the step has in addition."""
    for term, other in product(present, repeat=2):
        known = {*term.events, *term.given}
        extra = [event for event in other.events + other.given if event not in known]
        if not extra or not dict(known).keys().isdisjoint(dict(extra)):
            continue
        over = [(name, None if isinstance(state, str) else state) for name, state in extra]
        if term.events == other.events:
            summed = total_probability(term, over)
        elif term.given == other.given and set(term.events) < set(other.events):
            joint = canonical_probability([*term.events, *over], term.given)
            summed = Sum(tuple(map(slot_of, over)), joint)
        else:
            continue
        yield Rewrite(term, summed if over == extra else written_out(summed, declared))


def written_out(node: Expression, declared: Declared) -> Expression:
    """With a term for each state in the place of a summation sign, where the states are known."""
    node = rebuilt(node, lambda operand: written_out(operand, declared))
    if not isinstance(node, Sum):
        return node
    names = [slot if isinstance(slot, str) else slot[0] for slot in node.names]
    states = [declared.get(name) or () for name in names]
    if not 0 < prod(map(len, states)) <= _MOST_CASES:
        return node
    cases = (
        dict(zip(node.names, zip(names, case, strict=True), strict=True))
        for case in product(*states)
    )
    return Addition(tuple((1, _at_states(node.body, case)) for case in cases))


def _at_states(node: Expression, case: Mapping[Slot, Event]) -> Expression:
    def placed(event: Event) -> Event:
        return event if isinstance(event[1], str) else case.get(slot_of(event), event)

    if isinstance(node, Probability):
        return canonical_probability(map(placed, node.events), map(placed, node.given))
    if isinstance(node, Sum):
        case = {slot: event for slot, event in case.items() if slot not in node.names}
    return rebuilt(node, lambda operand: _at_states(operand, case))


def with_sums_done(node: Expression) -> Expression:
    """With each variable summed out that can be, from the innermost sum on."""
    node = tidy(rebuilt(node, with_sums_done))
    smaller = next(summed_out(node), None) if isinstance(node, Sum) else None
    return node if smaller is None else with_sums_done(smaller)


def summed_out(summation: Sum) -> Iterator[Expression]:
    """A variable that stands in one factor only, and there before the bar."""
    body = summation.body if isinstance(summation.body, Product) else Product((summation.body,))
    for slot in summation.names:
        holders = [part for part in body.factors + body.divisors if slot in _open_slots(part)]
        term = holders[0] if len(holders) == 1 and holders[0] in body.factors else None
        if isinstance(term, Probability) and slot not in map(slot_of, term.given):
            kept = [event for event in term.events if slot_of(event) != slot]
            smaller = canonical_probability(kept, term.given) if kept else Fraction(1)
            inner = Product(tuple(smaller if f is term else f for f in body.factors), body.divisors)
            names = tuple(name for name in summation.names if name != slot)
            yield Sum(names, inner) if names else inner


def _open_slots(node: Expression) -> list[object]:
    """What a sum round it could bind."""
    return [slot_of(e) for e in events_in(node, free=True) if not isinstance(e[1], str)]
