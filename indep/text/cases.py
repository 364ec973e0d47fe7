"""An event with unions, complements or comparisons, as disjoint conjunctions of states."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

from indep.kernel.core.errors import InputError, OversizeError
from indep.kernel.core.language import Event
from indep.kernel.core.numbers import read_number
from indep.kernel.tables.evaluate import SIGNS
from indep.text.events import EventReader, Scope, is_one_name
from indep.text.indices import MAX_EXPANSION
from indep.text.names import quote, unknown_name
from indep.text.scanner import Place, Syntax

_MOST_CASES = 4096
EMPTY = "∅ could be the impossible event or no variables at all; write 0 or 1 for its probability"

Cube = tuple[Event, ...]
Test = tuple[str, Any]  # a connective with a list of tests, or a variable with a set of states


class CaseReader(EventReader):
    def cases(self, formula: Syntax, scope: Scope) -> list[Cube]:
        """Disjoint conjunctions whose union is the event."""
        plain: list[Event] = []
        tests, pending = [], [formula]
        while pending:
            part = self._as_difference(pending.pop(), scope)
            if part.kind == "all":
                pending += part.parts[::-1]
            elif part.kind in ("any", "none") or (part.kind == "event" and part.parts[1] != "="):
                tests.append(self._test(part, scope))
            else:
                plain += self.events(part, scope)
        if not tests or self.values is None:
            return [tuple(plain)]
        names = list(dict.fromkeys(_tested(("all", tests))))
        found = list(islice(self._split(("all", tests), names, ()), _MOST_CASES + 1))
        if len(found) > _MOST_CASES:
            raise formula.at.error(
                f"the event has more than the limit of {_MOST_CASES:,} cases", OversizeError
            )
        self.expansion.grow(formula.at, len(found) * len(names))
        states = self.declared[names[0]] or ()
        if not found and not states[1:]:
            raise formula.at.error("this event is impossible")
        return [(*plain, *cube) for cube in found or [tuple((names[0], s) for s in states[:2])]]

    def _as_difference(self, part: Syntax, scope: Scope) -> Syntax:
        """A ∖ B, where A is an event, is A and not B."""
        if part.kind == "without":
            first, second = self._as_difference(part.parts[0], scope), part.parts[1]
            name = is_one_name(first) and self.expansion.name(first.parts[0], scope.indices)
            if first.kind == "all" or name in self.declarations.events:
                return Syntax("all", part.at, (first, Syntax("none", second.at, (second,))))
        return part

    def _test(self, part: Syntax, scope: Scope) -> Test:
        part = self._as_difference(part, scope)
        if part.kind == "set" and not part.parts:
            raise part.at.error(EMPTY)
        if part.kind in ("all", "any", "none"):
            return part.kind, [self._test(own, scope) for own in part.parts]
        sign = part.parts[1] if part.kind == "event" else "="
        tests: list[Test] = []
        listed = self.events(part, scope)
        if part.kind in ("set", "dots") and listed[1:]:
            raise part.at.error("a set of names is no event; join events with ∩ or ∪")
        for name, state in listed:
            states = self.declared.get(name)
            if self.values is None:
                continue
            if not isinstance(state, str) and name in self.declarations.events:
                raise part.at.error(
                    f"{quote(name)} takes each of its states here, so it has no complement or "
                    f"union; name a state, as in {quote(name)}={self.declarations.events[name][1]}"
                )
            if not isinstance(state, str):
                fix = f"declare `event {quote(name)}`, or name a state"
                raise part.at.error(
                    f"{quote(name)} is no event, so it has no complement or union; {fix}"
                )
            if not states:
                raise part.at.error(
                    f"this needs the states of {quote(name)}; "
                    f"declare them, as in `states {quote(name)}: 3`"
                )
            if sign in ("=", "!="):
                if state not in states:
                    raise part.at.error(
                        str(unknown_name("state", state, states, f" of {quote(name)}"))
                    )
                chosen = {own for own in states if (own == state) == (sign == "=")}
            elif sign in SIGNS:
                limit, numbers = (
                    number_of(name, state, part.at),
                    {s: number_of(name, s, part.at) for s in states},
                )
                chosen = {s for s, n in numbers.items() if (n > limit) - (n < limit) in SIGNS[sign]}
            else:
                raise part.at.error(f"{sign} cannot stand in an event")
            tests.append((name, chosen))
        return "all", tests

    def _split(self, test: Test, names: list[str], cube: Cube) -> Iterator[Cube]:
        outcome = _outcome(test, dict(cube)) if cube else None
        self.expansion.size += len(names)
        self.expansion.pay(len(names))
        if outcome is None and self.expansion.size <= MAX_EXPANSION:
            name = next(own for own in _tested(test, dict(cube)) if own not in dict(cube))
            for state in self.declared[name] or ():
                yield from self._split(test, names, (*cube, (name, state)))
        elif outcome is not False:
            yield cube


def _tested(test: Test, at: Mapping[str, Any] | None = None) -> Iterator[str]:
    """The variables of those parts that are still open."""
    head, parts = test
    if isinstance(parts, set):
        yield head
        return
    for part in (part for part in parts if not at or _outcome(part, at) is None):
        yield from _tested(part, at)


def _outcome(test: Test, at: Mapping[str, Any]) -> bool | None:
    head, parts = test
    if isinstance(parts, set):
        return at[head] in parts if head in at else None
    found = {_outcome(part, at) for part in parts}
    if (head != "all") in found:
        return head == "any"
    return None if None in found else head != "any"


def number_of(name: str, state: str, at: Place) -> Fraction:
    try:
        return read_number(state)
    except InputError:
        fix = f"declare numbers as its states, as in `states {quote(name)}: 0, 1, 2`"
        raise at.error(f"the state {quote(state)} of {quote(name)} is no number; {fix}") from None
