"""Guesses at what a product or a sum over an index comes to, up to each step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import cast

from indep.kernel.core.language import (
    Comparing,
    Event,
    Expression,
    Indexed,
    Node,
    Probability,
    Product,
    operands,
)
from indep.kernel.core.sizes import Index, Sizes, Span
from indep.kernel.sizes.members import Stretch, indices_of, members_of
from indep.kernel.sizes.order import Order
from indep.kernel.sizes.rewriting import (
    has_range,
    length_of,
    names_in,
    plus,
    renamed,
    substituted,
    variable_or_stem,
)
from indep.kernel.sizes.telescoping import Run, Telescoping, factors_of, quotients_apart, terms_of


def fresh_letter(taken: Sequence[str]) -> str:
    letters = (letter * count for count in range(1, len(taken) + 2) for letter in "ijklrs")
    return next(letter for letter in letters if letter not in taken)


def open_ranges(node: Node, order: Order) -> list[Indexed]:
    """The outermost sums and products over an index whose length is not fixed."""
    if isinstance(node, Indexed):
        return [node] if length_of(node.span, order) is None else []
    return [inner for operand in operands(node) for inner in open_ranges(operand, order)]


def runs(ranges: Sequence[Indexed], sizes: Sizes) -> Iterator[Run]:
    """Upward and then downward, as long as the shortest of the ranges, if those can be aligned."""
    spans = [indexed.span for indexed in ranges]
    if len({(span.first.letter, span.last.letter) for span in spans}) != 1:
        return
    counter = spans[0].counter if spans[0].counter not in sizes.free else fresh_letter(sizes.free)
    steps = min(span.last.offset - span.first.offset for span in spans)
    first, last = min(span.first for span in spans), max(span.last for span in spans)
    yield Run(Span(counter, Index(first.letter, last.offset - steps), last))
    yield Run(Span(counter, first, Index(last.letter, first.offset + steps)), downward=True)


def _has_letter(node: Node, letter: str, sizes: Sizes) -> bool:
    named = (members_of(name, sizes) for name in names_in(node))
    return any(index.letter == letter for m in named if m for index in indices_of(m))


def _up_to_counter(value: Expression, run: Run, sizes: Sizes) -> Expression:
    """What it would be if the run ended at its counter."""
    end, counter = run.end, run.span.counter
    if end.letter:
        return substituted(value, {end.letter: Index(counter, -end.offset)}, sizes)

    def shortened(name: str) -> list[str]:
        part = members_of(name, sizes)
        if isinstance(part, Stretch) and run.downward and not part.first.letter:
            return [
                str(Stretch(part.stem, Index(counter, part.first.offset - end.offset), part.last))
            ]
        return [name]

    return renamed(value, shortened)


def partial_sums(claim: Comparing, run: Run, sizes: Sizes) -> Iterator[Expression]:
    """The terms that grow with the range, moved to the left; or none."""
    terms = terms_of(claim.left) + terms_of(claim.right, -1)
    moved = [(s, t, _up_to_counter(t, run, sizes)) for s, t in terms if not has_range(t)]
    growing = [(sign, new) for sign, old, new in moved if new != old]
    if growing:
        yield plus(growing)
    yield Fraction(0)


def telescopings(claim: Comparing, sizes: Sizes, order: Order) -> list[Telescoping]:
    """The likeliest first."""
    sides = [side for side in (claim.left, claim.right) if isinstance(side, Probability)]
    guesses = [
        *_of_conditionals(claim, sides, sizes, order),
        *_of_a_side(claim, sides, sizes, order),
    ]
    apart = replace(claim, left=quotients_apart(claim.left), right=quotients_apart(claim.right))
    if apart != claim:
        guesses += (
            replace(how, apart=True) for how in _of_conditionals(apart, sides, sizes, order)
        )
    return list(dict.fromkeys(guesses))


def _of_a_side(
    claim: Comparing, sides: Sequence[Probability], sizes: Sizes, order: Order
) -> Iterator[Telescoping]:
    """One side is what all the other's products come to, whatever their terms are."""
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        product = factors_of(other)
        above, below = (
            tuple(f for f in part if isinstance(f, Indexed) and open_ranges(f, order))
            for part in (product.factors, product.divisors)
        )
        start = tuple(factor for factor in product.factors if factor not in above)
        for run in runs(above + below, sizes) if above and side in sides else ():
            if isinstance(partial := _up_to_counter(side, run, sizes), Probability):
                yield Telescoping(run, above, start, partial, below)


def _of_conditionals(
    claim: Comparing, sides: Sequence[Probability], sizes: Sizes, order: Order
) -> Iterator[Telescoping]:
    for factors in _factors_beside_a_range(claim, order):
        ranges = [f for f in factors if isinstance(f, Indexed) and open_ranges(f, order)]
        plain = [factor for factor in factors if isinstance(factor, Probability)]
        for ends in dict.fromkeys(_letters(indexed) for indexed in ranges):
            group = tuple(r for r in ranges if _letters(r) == ends and r.operator == "product")
            for run in runs(group, sizes):
                early = [f for f in plain if not _has_letter(f, run.end.letter or "#", sizes)]
                for start in dict.fromkeys((tuple(early), tuple(plain), ())):
                    for partial in _partials(run, group, start, sides, sizes):
                        yield Telescoping(run, group, start, partial)


def _letters(indexed: Indexed) -> tuple[str, str]:
    return indexed.span.first.letter, indexed.span.last.letter


def _factors_beside_a_range(node: Node, order: Order) -> Iterator[tuple[Expression, ...]]:
    if isinstance(node, Indexed):
        yield (node,)
        return
    for group in (node.factors, node.divisors) if isinstance(node, Product) else [operands(node)]:
        if isinstance(node, Product) and any(f in group for f in open_ranges(node, order)):
            yield cast(tuple[Expression, ...], group)
        else:
            for operand in group:
                yield from _factors_beside_a_range(operand, order)


def _partials(
    run: Run,
    products: Sequence[Indexed],
    start: Sequence[Probability],
    sides: Sequence[Probability],
    sizes: Sizes,
) -> Iterator[Probability]:
    """The probability of all that stands before a bar so far, given what a side is given."""
    events = [event for factor in start for event in factor.events]
    tables = list(start)
    for indexed in products:
        for factor in factors_of(indexed.body).factors:
            if not isinstance(factor, Probability) or factors_of(indexed.body).divisors:
                return
            tables.append(factor)
            events += (_so_far(event, indexed.span, run, sizes) for event in factor.events)
    outcome = _merged(events, sizes)
    conditioning = {variable_or_stem(name, sizes) for table in tables for name, _ in table.given}
    explained = {variable_or_stem(name, sizes) for name, _ in outcome}
    for side in sides:
        given = [e for e in side.given if variable_or_stem(e[0], sizes) in conditioning - explained]
        # A condition in a family that the product covers is its start, as X_1 is for X_{2:N}.
        for condition in (
            (side.given, tuple(given)) if _is_start(side, outcome, sizes) else [tuple(given)]
        ):
            if condition:
                shorter = _up_to_counter(Probability(condition), run, sizes)
                assert isinstance(shorter, Probability)
                yield Probability(outcome, shorter.events)
                yield Probability(outcome, condition)
    if conditioning <= explained:
        yield Probability(outcome)


def _is_start(side: Probability, outcome: Sequence[Event], sizes: Sizes) -> bool:
    stems = [{variable_or_stem(name, sizes) for name, _ in e} for e in (side.events, outcome)]
    return stems[0] == stems[1]


def _so_far(event: Event, span: Span, run: Run, sizes: Sizes) -> Event:
    """All that an event of a product's term has been, when the run has come to its counter."""
    name, state = event
    child = members_of(name, sizes)
    if not isinstance(child, Stretch) or child.first.letter != span.counter:
        return event
    end = span.first if run.downward else span.last
    now = Index(run.span.counter, end.offset - run.end.offset + child.first.offset)
    first, last = (index.plus(child.first.offset) for index in (span.first, span.last))
    so_far = Stretch(child.stem, now, last) if run.downward else Stretch(child.stem, first, now)
    return str(so_far), state


def _merged(events: Sequence[Event], sizes: Sizes) -> tuple[Event, ...]:
    """X_1 and X_{2:i} are X_{1:i}."""
    merged = list(dict.fromkeys(events))
    for left in merged:
        for right in merged:
            low, high = members_of(left[0], sizes), members_of(right[0], sizes)
            if not (isinstance(low, Stretch) and isinstance(high, Stretch)) or left == right:
                continue
            if (low.stem, low.last.plus(1), left[1]) == (high.stem, high.first, right[1]):
                both = str(Stretch(low.stem, low.first, high.last)), left[1]
                return _merged([both if e == left else e for e in merged if e != right], sizes)
    return tuple(merged)
