"""The comparisons that show names to be events, as they could not hold at every state."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from indep.text.conventions import OneState, beside_number
from indep.text.elaborate.entries import Seen
from indep.text.elaborate.numbers import arithmetic_value
from indep.text.elaborate.usage import EventSign, NameUsage
from indep.text.names import run_together
from indep.text.syntax import tree
from indep.text.syntax.source import Place

_EVENT_LETTERS = "ABCDEFGH"


def note_number(
    usage: NameUsage,
    side: tree.Expression,
    relation: str,
    number: Fraction,
    probabilities: list[Seen],
    at: Place,
    is_premise: bool,
) -> None:
    """Probabilities that are compared with a number."""
    hint = beside_number(relation, number, _is_alone(side))
    if not hint or relation == "∝":
        return
    is_fixed = is_premise and relation == "=" and _is_alone(side)
    for events, given in probabilities:
        for pair in events.stated + given.stated:
            usage.measured[pair] = max(hint, usage.measured.get(pair, hint))
        if not events.bare:
            continue
        # Beside a named state, a variable may well be meant at each of its states.
        strength = min(hint, OneState.PERHAPS) if events.stated else hint
        place = at if is_fixed and strength == OneState.SURELY else None
        is_uniform = is_fixed and len(events.every) == 1 and not given.stated
        size = number.denominator if is_uniform and number.numerator == 1 else None
        sign = EventSign(strength, tuple(events.bare), tuple(given.bare), place, size)
        usage.event_signs.append(sign)


def note_comparison(
    usage: NameUsage, left: tree.Expression, link: tree.Link, seen: list[Seen], is_premise: bool
) -> None:
    """Some comparisons of probabilities cannot hold at every state, as they sum to 1."""
    right, strength = link.right, OneState.NO
    is_strict = link.relation in ("<", ">")
    are_alone = isinstance(left, tree.Chance) and isinstance(right, tree.Chance)
    if is_strict and are_alone and len(seen) == 2 and _have_same_events(*seen):
        strength = OneState.SURELY
    elif not is_premise or link.relation in ("∝", "!="):
        return
    elif link.relation == "=" and _is_plain_sum(left) and arithmetic_value(right) == 1:
        strength = OneState.PERHAPS
    elif not _is_alone(left) or arithmetic_value(right) is None:
        has_number = any(isinstance(node, tree.Number) for node in tree.walk([left, right]))
        strength = OneState.AS_A_LAST_RESORT if is_strict or has_number else OneState.NO
    for events, given in seen if strength else ():
        if events.bare:
            sign = EventSign(strength, tuple(events.bare), tuple(given.bare))
            usage.event_signs.append(sign)


def note_run_together(usage: NameUsage, regrouped: Mapping[str, tuple[str, ...]]) -> None:
    """P(ABC) is mostly of events, which as a premise says less than it would of variables."""
    for name, parts in regrouped.items() if usage.has_premise else ():
        is_early = all(part[0] in _EVENT_LETTERS for part in parts)
        if not (run_together(name) and is_early):
            continue
        as_variables = (usage.variables, usage.whole, usage.with_state)
        if all(names.isdisjoint(parts) for names in as_variables):
            usage.event_signs.append(EventSign(OneState.PERHAPS, parts))


def _is_alone(side: tree.Expression) -> bool:
    return (
        _is_alone(side.inner) if isinstance(side, tree.Bracketed) else isinstance(side, tree.Chance)
    )


def _is_plain_sum(side: tree.Expression) -> bool:
    if isinstance(side, tree.Ranged):
        return side.operator == "sum" and _is_alone(side.body)
    return isinstance(side, tree.Terms) and all(s > 0 and _is_alone(t) for s, t in side.terms)


def _have_same_events(first: Seen, second: Seen) -> bool:
    is_all_free = len(first.events.bare) == len(first.events.every)
    return is_all_free and set(first.events.bare) == set(second.events.bare)
