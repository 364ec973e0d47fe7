"""What to put into a finite question: which premises, at which positions, and which model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Claim, Each, Node
from indep.kernel.core.question import Question
from indep.kernel.core.sizes import AtMost, Index, Sizes, Span
from indep.kernel.sizes.blocks import Division, Use, facts_of, lines_to_cut, names_to_cut
from indep.kernel.sizes.cutting import cuts_for
from indep.kernel.sizes.factorizations import factorized
from indep.kernel.sizes.members import Relatives, Stretch, index_at, members_of, simple_parts
from indep.kernel.sizes.order import Order, between, order_of, undecided_pair
from indep.kernel.sizes.rewriting import has_range, length_of, names_in, unrolled
from indep.kernel.sizes.written_out import sizes_of

_MOST_USES_OF_A_FACT = 12


class Attempt(NamedTuple):
    """A `wide` one also looks one position to each side of those that the claim names.

    A `sparing` one takes only the facts that are about those very positions, so it has few cases.
    """

    factorization: int | None = None
    around: bool = False
    repeated_facts: bool = True
    wide: bool = False
    sparing: bool = False


def parts_in(node: Node, sizes: Sizes) -> list[Stretch | Relatives]:
    named = (members_of(name, sizes) for name in dict.fromkeys(names_in(node)))
    return [part for members in named if members for part in simple_parts(members)]


def attempts(goal: Question, wide: bool, budget: Budget) -> list[Attempt]:
    sizes, facts = sizes_of(goal), facts_of(goal)
    models = [Attempt()] if sizes.template else []
    for number, fact in enumerate(facts):
        with suppress(CertificateError):
            if has_range(fact):
                is_of_dag = factorized(fact, sizes, order_of(sizes), budget).edges is None
                models.append(Attempt(number))
                if is_of_dag:
                    models.append(Attempt(number, around=True))
    has_repeated = any(isinstance(fact, Each) for fact in facts)
    if wide:
        on_positions = [attempt for attempt in models if sizes.dag is None]
        chosen = on_positions or ([Attempt()] if has_repeated else [])
        return [attempt._replace(wide=True) for attempt in chosen]
    alone = [attempt._replace(repeated_facts=False) for attempt in models]
    full = [*alone, *(models if has_repeated else ()), *([] if sizes.template else [Attempt()])]
    return [*(attempt._replace(sparing=True) for attempt in full if facts), *full]


def division_for(goal: Question, attempt: Attempt, budget: Budget) -> Division | AtMost:
    """Or two indices whose order must be known first. Raises CertificateError if it cannot be."""
    sizes = sizes_of(goal)
    order = order_of(sizes)
    named = parts_in(unrolled(goal.claim, order, sizes, budget), sizes)
    points = _points(named, order)
    centre = next((part.centre for part in named if isinstance(part, Relatives)), None)
    centre = centre or next(iter(points), None)
    if attempt.sparing:
        points = _points([part for part in named if _is_single(part)] or named, order)
    if attempt.wide:
        points = list(dict.fromkeys([*points, *(point.plus(-1) for point in points)]))
    uses, claimed = [], cuts_for(map(str, named), sizes, order)
    for number, fact in enumerate(facts_of(goal)):
        if not _is_long(fact, order) and not has_range(unrolled(fact, order, sizes, budget)):
            needed = cuts_for(names_in(unrolled(fact, order, sizes, budget)), sizes, order)
            if not attempt.sparing or undecided_pair(order, [*claimed, *needed]) is None:
                uses.append(Use(number))
        elif attempt.repeated_facts and isinstance(fact, Each):
            positions = _positions(fact, points, centre, attempt.wide, sizes, order)
            for at, conditions in islice(positions, _MOST_USES_OF_A_FACT):
                budget.spend(200)
                if not order.given(*conditions).possible:
                    continue
                if doubt := next((c for c in conditions if not order.shows(*c)), None):
                    return doubt
                uses.append(Use(number, at))
    moving = [point for point in points if point.letter] if attempt.wide else []
    has_model = sizes.template is not None or attempt.factorization is not None
    more = [point.plus(steps) for point in moving for steps in (0, 2)] if has_model else []
    around = centre if attempt.around else None
    division = Division(tuple(uses), tuple(dict.fromkeys(more)), attempt.factorization, around)
    names = names_to_cut(lines_to_cut(goal, division, budget), division, sizes)
    return undecided_pair(order, [*cuts_for(names, sizes, order), *more]) or division


def _is_long(fact: Claim, order: Order) -> bool:
    return isinstance(fact, Each) and (length_of(fact.span, order) or 0) > _MOST_USES_OF_A_FACT


def _points(named: Sequence[Stretch | Relatives], order: Order) -> list[Index]:
    """The members that are named singly, and then the last of each range."""
    singles = [p.centre if isinstance(p, Relatives) else p.first for p in named if _is_single(p)]
    ranges = [p for p in named if isinstance(p, Stretch) and not p.is_single]
    ends = [p.last for p in ranges if not order.shows(p.last.plus(1), p.first)]
    return list(dict.fromkeys(singles + ends))


def _is_single(part: Stretch | Relatives) -> bool:
    return isinstance(part, Relatives) or part.is_single


def _positions(
    fact: Each,
    points: Sequence[Index],
    centre: Index | None,
    wide: bool,
    sizes: Sizes,
    order: Order,
) -> Iterator[tuple[tuple[Index, ...], list[AtMost]]]:
    """Values of its counters that bring its variables to the points, and when those are allowed."""
    spans: list[Span] = []
    body: Claim = fact
    while isinstance(body, Each):
        spans.append(body.span)
        body = body.claim
    if has_range(body):
        return
    parts = parts_in(body, sizes)
    choices = [_values(span, parts, points, centre, wide, order) for span in spans]
    for values in product(*choices):
        known: dict[str, Index] = {}
        conditions: list[AtMost] = []
        for (counter, first, last), value in zip(spans, values, strict=True):
            conditions += between(index_at(first, known), value, index_at(last, known))
            if counter:
                known[counter] = value
        if order.given(*conditions).possible:
            yield values, conditions


def _values(
    span: Span,
    parts: Sequence[Stretch | Relatives],
    points: Sequence[Index],
    centre: Index | None,
    wide: bool,
    order: Order,
) -> list[Index]:
    counter = span.counter
    for part in parts:
        if isinstance(part, Relatives) and part.centre.letter == counter:
            return [centre.plus(-part.centre.offset)] if centre else []
    stretches = [part for part in parts if isinstance(part, Stretch)]
    anchors = [part.first for part in stretches if part.is_single and part.first.letter == counter]
    anchors = anchors or [part.last for part in stretches if part.last.letter == counter]
    anchors = anchors or [part.first.plus(-1) for part in stretches if part.first.letter == counter]
    if not (counter and anchors):
        return [span.first]

    def lands(index: Index) -> bool:
        return any(order.difference(index, point) == 0 for point in points)

    values = dict.fromkeys(point.plus(-anchor.offset) for point in points for anchor in anchors)
    return [v for v in values if wide or all(lands(v.plus(anchor.offset)) for anchor in anchors)]
