"""Surface expressions in the kernel's language, with each abbreviation written out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from itertools import chain, count, product
from math import log10, prod
from typing import Any

from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import (
    Addition,
    Applied,
    Event,
    Expression,
    Information,
    Parameter,
    Primed,
    Probability,
    Product,
    Slot,
    Sum,
    slot_of,
)
from indep.kernel.core.numbers import MAX_DIGITS, bit_length, read_number
from indep.kernel.core.schema import MAX_NESTING
from indep.text.building import plus, signed, times, under
from indep.text.cases import EMPTY, CaseReader, Cube, number_of
from indep.text.declarations import Declarations
from indep.text.events import Scope
from indep.text.moments import moment
from indep.text.names import listing, lowered, quote, run_together, spelled_out
from indep.text.scanner import Place, Span, Syntax, Word, walk
from indep.text.values import Survey, Values

_LARGEST_POWER = 1000
_LIKE_A_TAG = re.compile(r"(?<=\) )\(([1-9][0-9.]{0,9})\)[\s.,]*$")


def _spelling(name: str) -> str:
    return spelled_out(name).replace("_", "").replace("var", "")


def _check_one_role(index: str, body: Syntax) -> None:
    """In a sum over t = 1..3 of P(X_t | T), is T at the state t?"""
    words = [(own, word) for own in walk(body, "moment") for word in own.parts]
    entries = [(own, word) for own, word in words if isinstance(word, Word)]
    counts = any(
        index in re.findall(r"[^\W\d_]+", word.subscript or word.text.partition("_")[2])
        or (word.text == index and word is not own.parts[0] and lowered(own.parts[0].text) != index)
        for own, word in entries
    )
    chances = (own for own in walk(body, "moment") if own.kind == "P" or _is_function(own))
    for own in walk(list(chances) if counts else ()):
        name = own.parts[0].text if own.kind == "event" and not own.parts[2] else index
        if lowered(name) == index != name:
            raise own.at.error(
                f"{name} could be at the state {index}, or free; write {name}={index}, "
                "or give the index another letter"
            )


def _is_function(node: Syntax) -> bool:
    return node.kind == "call" and node.parts[0].text not in ("H", "I")


class ExpressionReader(CaseReader):
    def __init__(self, declarations: Declarations, survey: Survey, values: Values | None) -> None:
        super().__init__(declarations, survey, values)
        self.bits, self.causal = 0, False
        self._abbreviated: dict[object, tuple[Expression, int, set[Event]]] = {}
        self.functions = {
            name: self.variables(parameters, Scope(indices))
            for name, (parameters, indices) in declarations.functions.items()
        }

    def expression(self, node: Syntax, scope: Scope) -> Expression:
        self.expansion.grow(node.at)
        whole: Any = node.kind, *node.parts
        match whole:
            case "number", text, percent:
                value = read_number(text)
                self.bits += bit_length(value)
                if self.bits * log10(2) > 2 * MAX_DIGITS:
                    raise OversizeError(
                        f"the numbers pass the limit of {2 * MAX_DIGITS:,} digits in all"
                    )
                return value / 100 if percent else value
            case "P", events, given:
                self._check_not_empty(events, given)
                return self.probability(node, self.cases(events, scope), given, scope)
            case "()", inner:
                found = _LIKE_A_TAG.match(node.at.source.text, node.at.offset)
                if found and self.values:
                    note = (
                        f"Read the last ({found[1]}) as a factor, and not as an equation's number."
                    )
                    self.values.notes[note] = None
                return self.expression(inner, scope)
            case "+", *terms:
                return Addition(tuple((sign, self.expression(term, scope)) for sign, term in terms))
            case "*", factors, divisors:
                # Divisors keep the order in which they are written, as saved proofs rely on it.
                parts = [(own, False) for own in factors] + [(own, True) for own in divisors]
                parts.sort(key=lambda part: part[0].at.offset if divisors else 0)
                read = ((self.expression(own, scope), divides) for own, divides in parts)
                return times(Product((), (own,)) if divides else own for own, divides in read)
            case "^", base, exponent:
                power = self.expansion.integer(exponent, scope.indices, node.at)
                if abs(power) > _LARGEST_POWER:
                    raise node.at.error(
                        f"a power is past the limit of {_LARGEST_POWER:,}", OversizeError
                    )
                size = self.expansion.size
                copies = [self.expression(base, scope)] * abs(power) if power else []
                self.expansion.grow(node.at, (self.expansion.size - size) * len(copies[1:]))
                return times(copies) if power >= 0 else times([], copies)
            case "sum", binders, body:
                return self._sum(node, binders, body, scope)
            case "range" | "prod" as kind, span, body:
                return self._range(kind, span, body, scope)
            case "moment", word, parts, given:
                return moment(self, node, word, parts, given, scope)
        return self._call(node, scope)

    def _check_not_empty(self, events: Syntax, given: Syntax | None) -> None:
        """Only as a whole condition is ∅ plainly a set of variables."""
        joined = [part for part in given.parts if part.kind != "set"] if given else []
        for part in walk([events, joined]):
            if part.kind == "set" and not part.parts:
                raise part.at.error(EMPTY)

    def probability(
        self, node: Syntax, cubes: list[Cube], given: Syntax | None, scope: Scope
    ) -> Expression:
        if given is not None and any(part.kind == "do" for part in given.parts):
            return self._intervention(node, cubes, given, scope)
        conditions = [()] if given is None else self.cases(given, scope)
        if self.values is None:
            self.survey.side_by_side(name for name, _ in cubes[0] + conditions[0])
        if not conditions[1:]:
            if cubes == [()]:  # an empty range: the sure event
                return Probability(conditions[0], conditions[0]) if conditions[0] else Fraction(1)
            return plus(Probability(cube, conditions[0]) for cube in cubes)
        self.expansion.grow(node.at, len(cubes) * len(conditions))
        joint = (tuple(dict.fromkeys(cube + own)) for cube in cubes for own in conditions)
        # Kept apart from any product round it, so that a zero factor there rescues it.
        ratio = Product((plus(map(Probability, joint)),), (plus(map(Probability, conditions)),))
        return Addition(((1, ratio), (1, Fraction(0))))

    def _intervention(
        self, node: Syntax, cubes: list[Cube], given: Syntax, scope: Scope
    ) -> Expression:
        self.causal = True
        done = tuple(part.parts[0] for part in given.parts if part.kind == "do")
        seen = tuple(part for part in given.parts if part.kind != "do")
        actions = self.cases(Syntax("all", given.at, done), scope)
        if self.values and (actions[1:] or not actions[0]):
            raise node.at.error("do(...) sets each of one or more variables to one state")
        rest = Syntax("all", given.at, seen) if seen else None
        return under(actions[0], self.probability(node, cubes, rest, scope))

    def _sum(
        self, node: Syntax, binders: Sequence[Syntax], body: Syntax, scope: Scope
    ) -> Expression:
        listed = list(self.members(binders, scope))
        names = {name for name, _, _ in listed}
        if self.values is None:
            self.survey.bound.update(names)
            for name, sure, member in listed:
                if sure or lowered(name) != name:
                    self.named_event(name, sure, member.at, Scope())
        # A name that is no variable and no value may yet stand for a state, as k does in P(X=k).
        loose: dict[str, dict[str, Event]] = {}
        put, events = dict(scope.put), dict[str, Event]()
        for name, sure, member in listed:
            known = self.values and (
                self.values.released or name in self.survey.variables or self.values.variable(name)
            )
            if not known and not sure and lowered(name) == name:
                loose[name] = {}
            if self.values is not None:
                variable, state = event = self.named_event(name, sure, member.at, Scope())
                self.spelled.discard(event)
                if isinstance(state, str):
                    raise member.at.error(f"{name} is one state, so there is nothing to sum over")
                taken = {own for old, own in put.items() if old != event}
                spare = ((variable, Primed(n)) for n in count(self.values.most_primes + 1))
                put[event] = (
                    event if event not in taken else next(e for e in spare if e not in taken)
                )
                events[name] = event
        outer = set(self.spelled)
        bound = {
            *(v for v, _ in events.values()),
            *(lowered(v) for v, _ in events.values()),
            *names,
        }
        by_value = {v for name, (v, state) in events.items() if name != v and state is None}
        inner = replace(
            scope,
            put=put,
            binders={**scope.binders, **loose},
            ranged=scope.ranged - bound,
            by_value=scope.by_value - names | by_value,
        )
        counted = self._counted(events, body)
        summand = self._each_state(node, counted, body, inner)
        listed = [own for own in listed if own[0] not in counted]
        self.spelled |= outer
        slots: list[Slot] = []
        for name, _, member in listed:
            if len(own := loose.get(name, {})) > 1:
                raise member.at.error(
                    f"{name} stands for states of both {listing(own)}; use a name for each"
                )
            if self.values and name in loose and not own and not isinstance(summand, Fraction):
                cause = f"the sum is over {name}, which stands nowhere in it"
                raise member.at.error(
                    f"{cause}; sum over a variable, or give a range as in sum_{{{name}=1}}^{{5}}"
                )
            slots.append(
                slot_of(
                    next(iter(own.values()))
                    if own
                    else put.get(events.get(name, (name, None)), (name, None))
                )
            )
        return Sum(tuple(dict.fromkeys(slots)), summand) if slots else summand

    def _counted(self, events: dict[str, Event], body: Syntax) -> dict[str, Event]:
        """The summed states that also stand as numbers, as x does in sum_x x p(x)."""
        own = {
            name: event
            for name, event in events.items()
            if self.declared.get(event[0])
            and not (name in self.functions or name in self.declarations.abbreviations)
        }
        calls = (node for node in walk(body if own else (), "moment") if node.kind == "call")
        words = {call.parts[0].text for call in calls if not call.parts[1]}
        return {name: event for name, event in own.items() if name in words}

    def _each_state(
        self, node: Syntax, counted: dict[str, Event], body: Syntax, scope: Scope
    ) -> Expression:
        states = [self.declared[variable] or () for variable, _ in counted.values()]
        self.expansion.grow(node.at, prod(map(len, states)) - 1)
        terms = []
        for cell in product(*states):
            put, numbers = dict(scope.put), dict(scope.numbers)
            for (name, event), state in zip(counted.items(), cell, strict=True):
                put[event], numbers[name] = (event[0], state), number_of(event[0], state, node.at)
            terms.append(self.expression(body, replace(scope, put=put, numbers=numbers)))
        return plus(terms)

    def _range(self, kind: str, span: Span, body: Syntax, scope: Scope) -> Expression:
        index = span.counter.text
        self.survey.bound.add(index)
        ranged = scope.ranged | {index} if kind == "range" else scope.ranged - {index}
        if kind == "range":
            _check_one_role(index, body)
        scope = replace(scope, numbers={n: v for n, v in scope.numbers.items() if n != index})
        each = self.expansion.instances([span], scope.indices)
        parts = [self.expression(body, replace(scope, indices=own, ranged=ranged)) for own in each]
        return plus(parts) if kind == "range" else times(parts)

    def _call(self, node: Syntax, scope: Scope) -> Expression:
        word, groups, given = node.parts
        name, known = self.expansion.name(word, scope.indices), self.declarations
        if name in scope.numbers and not groups:
            return signed(scope.numbers[name])
        if name in scope.indices and not groups:
            self.expansion.used.add(name)
            return signed(Fraction(scope.indices[name]))
        if name in ("H", "I") and groups and not word.quoted:
            return self._information(node, name, [*groups, given], scope)
        if known.model is not None and name in known.model.symbols:
            return self._parameter(node, name)
        if name not in self.functions and name not in known.abbreviations:
            alike = [
                own
                for own in (*self.functions, *known.abbreviations)
                if _spelling(own) == _spelling(name)
            ]
            if len(alike) != 1:
                return self._undeclared(node, name, scope)
            name = alike[0]
        if groups[1:] or given:
            raise node.at.error(f"the variables of {quote(name)} are separated by commas")
        arguments = [e for group in groups for own in group for e in self._argument(own, scope)]
        short = known.abbreviations.get(name)
        wanted = (
            self.functions[name]
            if short is None
            else self.variables(short.parameters, Scope(short.indices))
        )
        if self.values and tuple(variable for variable, _ in arguments) != wanted:
            shown = f"{quote(name)}({listing(wanted)})" if wanted else quote(name)
            raise node.at.error(
                f"it is declared as {shown}; give just those variables, in that order"
            )
        if short is None:
            return Applied(name, tuple(arguments))
        if scope.depth >= MAX_NESTING:
            raise node.at.error(
                f"abbreviations nest deeper than the limit of {MAX_NESTING}, or in a circle",
                OversizeError,
            )
        self.expansion.expanded = True
        ranged: dict[Event, Event] = (
            {
                (n, None): self._placed((n, None), scope)
                for n in self.survey.variables
                if {n, lowered(n)} & scope.ranged
            }
            if scope.ranged
            else {}
        )
        put: dict[Event, Event] = {
            **scope.put,
            **ranged,
            **{(event[0], None): event for event in arguments},
        }
        return self._written_out(node, name, Scope(short.indices, put, depth=scope.depth + 1))

    def _written_out(self, call: Syntax, name: str, scope: Scope) -> Expression:
        """Each is read once, so that abbreviations that double meet the limit at once."""
        key, size = (name, frozenset(scope.put.items()), scope.depth), self.expansion.size
        if key in self._abbreviated:
            self.expansion.grow(call.at, self._abbreviated[key][1])
        else:
            outer, self.spelled = self.spelled, set()
            body = self.expression(self.declarations.abbreviations[name].body, scope)
            self._abbreviated[key] = body, self.expansion.size - size, self.spelled
            self.spelled = outer
        body, _, spelled = self._abbreviated[key]
        self.spelled |= spelled
        return body

    def _argument(self, member: Syntax, scope: Scope) -> list[Event]:
        """Inside P(...) a bare event occurs, and elsewhere a bare name is at any state."""
        found = self.events(member, scope, occurring=False)
        if self.values and self.declarations.events and not scope.averaging:
            for name, state in (e for e in self.events(member, scope) if e not in found):
                raise member.at.error(
                    f"the event {quote(name)} could occur here, or be at any state; "
                    f"write {quote(name)}={state} or {quote(name)}={lowered(name)}"
                )
        return found

    def _parameter(self, node: Syntax, name: str) -> Expression:
        if name in self.functions or name in self.declarations.abbreviations:
            raise node.at.error(f"{quote(name)} is a symbol of the model; do not declare it")
        if node.parts[1]:
            raise node.at.error(f"{quote(name)} is a symbol of the model; to multiply, write *")
        if not self.declarations.with_symbols:
            raise node.at.error("a proof file cannot name the model's symbols; use check()")
        return Parameter(name)

    def _undeclared(self, node: Syntax, name: str, scope: Scope) -> Expression:
        if scope.numbers and not node.parts[1] and all(letter in scope.numbers for letter in name):
            return times(signed(scope.numbers[letter]) for letter in name)
        if self.values is None:
            return Fraction(1)
        known = [*self.functions, *self.declarations.abbreviations]
        line = f"function {quote(name)}(...)" if node.parts[1] else f"constant {quote(name)}"
        nearest = get_close_matches(name[:200], known, n=1)
        fix = f"did you mean {quote(nearest[0])}?" if nearest else f"declare it, as in `{line}`"
        if not node.parts[1] and name in self.survey.bound and self.values.variable(name):
            fix = f"for it to be a number, add a line like `states {self.values.variable(name)}: 3`"
        elif name in self.survey.variables and not node.parts[1]:
            fix = f"a variable stands inside P(...), as in P({quote(name)}), or inside E[...]"
        elif re.match(r"(?i:sum$|sum_)|Σ", name):
            fix = "write a sum with an underscore, as in sum_Y P(X, Y)"
        elif re.match(r"[Pp]_[A-Z]", name) and node.parts[1]:
            fix = f"write a probability with no subscript, as in P(X=x), or {fix}"
        elif name == "x" and not node.parts[1]:
            fix = f"write a product with a space or *, or {fix}"
        if name.lower() in ("log", "ln", "exp", "sqrt", "max", "min", "argmax"):
            fix = "the language has only sums, products, whole powers and entropies"
        raise node.at.error(f"{quote(name)} is not declared; {fix}")

    def _check_whole_variable(self, text: str, at: Place) -> None:
        """H(Y | x) is often the entropy at one state, and H(XY) that of two variables."""
        variable = self.named_event(text, False, at, Scope())[0]
        if variable != text:
            raise at.error(
                f"{text} is one state, and an entropy is of whole variables; "
                f"write {quote(variable)} for the average over its states"
            )
        parts = run_together(text) if text not in self.survey.plain else []
        if text not in self.declared and any(part in self.survey.variables for part in parts):
            raise at.error(
                f'{text} could be one variable or several; write {", ".join(parts)} or "{text}"'
            )

    def _information(self, node: Syntax, name: str, groups: list[Any], scope: Scope) -> Expression:
        if len(groups) != (2 if name == "H" else 3):
            raise node.at.error(
                "write an entropy as H(X, Y | Z), and an information as I(X; Y | Z)"
            )
        for text, sure, member in self.members(chain(*groups), scope) if self.values else ():
            if not sure:
                self._check_whole_variable(text, member.at)
        *sides, given = (self.variables(group, scope) for group in groups)
        return Information(sides[0], sides[-1], given) if all(sides) else Fraction(0)
