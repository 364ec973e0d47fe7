"""The names in a claim: sets of variables, their states, and events made of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from unicodedata import normalize

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Event, Names, Primed
from indep.kernel.core.model import ancestors
from indep.text.declarations import Declarations
from indep.text.indices import Indices
from indep.text.names import in_quotes, listing, lowered, quote, run_together, unknown_name
from indep.text.scanner import Place, Syntax, Word
from indep.text.values import Survey, Values, unprimed

ONE_STATE = "this is a further state; for a variable, put the prime inside the quotation marks"


class Further(str):
    """`"X"'`, which is a further state of X whatever else the question names."""

    event: Event

    def __new__(cls, word: Word) -> Further:
        found = super().__new__(cls, in_quotes(word.text) + word.primes)
        found.event = word.text, Primed(len(word.primes))
        return found


@dataclass(frozen=True)
class Scope:
    """What the enclosing sums, ranges and abbreviations have bound."""

    indices: Indices = field(default_factory=dict)
    put: Mapping[Event, Event] = field(default_factory=dict)  # for a free state
    binders: Mapping[str, dict[str, Event]] = field(default_factory=dict)  # as k, in sum_k P(X=k)
    ranged: frozenset[str] = frozenset()  # indices that are states too
    numbers: Mapping[str, Fraction] = field(default_factory=dict)  # of variables, inside E[...]
    by_value: frozenset[str] = frozenset()  # variables summed in lower case, as in sum_x
    averaging: bool = False  # inside E[...]
    depth: int = 0


class EventReader:
    """With no `values`, it takes each name at face value and fills in the survey."""

    def __init__(self, declarations: Declarations, survey: Survey, values: Values | None) -> None:
        self.declarations, self.survey, self.values = declarations, survey, values
        self.expansion, self.declared = declarations.expansion, declarations.declared
        self.spelled: set[Event] = set()  # free states that were written in lower case

    def members(
        self, members: Iterable[Syntax], scope: Scope
    ) -> Iterator[tuple[str, bool, Syntax]]:
        """Each name in a set, and whether it can only be a variable."""
        for member in members:
            if member.kind == "event" and member.parts[0].quoted and member.parts[0].primes:
                yield Further(member.parts[0]), True, member
            elif member.kind == "event":
                word = member.parts[0]
                names = self.expansion.names(word, scope.indices)
                if names != [word.text]:
                    self._check_range(names, word, scope)
                if self.values and len(names) == 1 and (word.subscript or word.at.is_bold):
                    self._check_single(names[0], word, scope)
                for name in names:
                    yield name, word.quoted, member
            elif member.kind == "dots":
                lead, start, end = member.parts
                if lead is not None and lead.quoted:
                    yield from self.members([Syntax("event", lead.at, (lead, "=", None))], scope)
                    lead = None
                names = self.expansion.row(lead, start, end, scope.indices)
                self.expansion.seen.update(names)
                self._check_range(names, end, scope)
                yield from ((name, False, member) for name in names)
            elif member.kind == "set":
                yield from self.members(member.parts, scope)
            elif member.kind == "without":
                yield from ((name, True, member) for name in self._without(member, scope))
            else:
                yield from ((name, True, member) for name in self._in_model(member, scope))

    def _without(self, member: Syntax, scope: Scope) -> list[str]:
        whole, gone = (self.variables([part], scope) for part in member.parts)
        if is_one_name(member.parts[0]):
            raise member.at.error(
                f"{listing(whole)} is one variable, and no set to take from; list what is left, "
                "or for a difference of events write A ∩ ¬B"
            )
        return [name for name in whole if name not in gone]

    def _check_single(self, name: str, word: Word, scope: Scope) -> None:
        """Beside X_1 and X_2, books write a bold X, X_{1,2} or X_{-i} for several of them."""

        def known(own: str) -> bool:
            return own in self.survey.variables or own.swapcase() in self.survey.variables

        if word.quoted or name in self.declared or name.swapcase() in self.declared:
            return
        stem, below = word.text, (word.subscript or "").split(",")
        if word.subscript is None:
            several = known(f"{stem}_1") and known(f"{stem}_2")
        elif below[1:]:
            each = (self.expansion.names(word._replace(subscript=n), scope.indices) for n in below)
            several = all(known(own) for names in each for own in names)
        else:
            several = below[0].startswith("-") and "{" in name and known(f"{stem}1")
        if several:
            raise word.at.error(
                "this could be one variable or several of the numbered ones; list them, "
                f'as in {stem.rstrip("_")}_{{1:3}}, or write "{name}" for one of its own'
            )

    def _check_range(self, names: list[str], word: Word, scope: Scope) -> None:
        if self.values is None or self.declarations.model is None:
            return
        for name in names:
            stem = unprimed(name)[0]
            if self.declared.keys().isdisjoint([name, stem, *self.values.capitals.get(stem, ())]):
                start = name.rpartition("_")[0].lower() + "_"
                where = "".join(f", at {index} = {value}" for index, value in scope.indices.items())
                if kin := [own for own in self.declared if own.lower().startswith(start)]:
                    cause = f"the model has {listing(kin, 6)}, but no {quote(name)}"
                    raise word.at.error(
                        f"the index is out of range{where}: {cause}; shorten the range"
                    )

    def variables(self, members: Iterable[Syntax], scope: Scope) -> Names:
        """A set in which a lower-case value stands for its variable."""
        found = []
        for name, sure, member in self.members(members, scope):
            if member.kind == "event" and member.parts[2]:
                raise member.at.error("a state cannot be fixed here")
            found.append(self.named_event(name, sure, member.at, Scope())[0])
        return tuple(dict.fromkeys(found))

    def _in_model(self, member: Syntax, scope: Scope) -> list[str]:
        model, names = self.declarations.model, self.variables(member.parts, scope)
        if model is None or model.kind == "table" or not (model.directed or member.kind == "mb"):
            kind = "a model" if member.kind == "mb" else "a directed model"
            raise member.at.error(f"{member.kind}(...) needs {kind}; list the variables instead")
        if self.values is None:
            return []
        for name in (name for name in names if name not in model.states):
            raise member.at.error(str(unknown_name("variable", name, model.states)))
        self.expansion.expanded = True
        holding = [factor for name in names for factor in model.factors_of[name]]
        found = {n: None for factor in holding for n in factor.scope}
        if member.kind != "mb":
            parents = {parent: None for name in names for parent in model.parents[name]}
            found = (
                parents if member.kind == "pa" else {factor.scope[-1]: None for factor in holding}
            )
            if member.kind == "nd":
                self.expansion.grow(member.at, len(model.states))
                children = {n: [f.scope[-1] for f in own] for n, own in model.factors_of.items()}
                below = ancestors(children, names)
                found = {n: None for n in model.states if n not in below and n not in parents}
        if member.kind in ("pa", "mb") and any(
            "<->" in name and name in model.hidden for name in found
        ):
            raise member.at.error(
                f"{member.kind}(...) would hold the unnamed parent of a <-> edge; give it a name"
            )
        return [n for n in found if n not in names and not ("<->" in n and n in model.hidden)]

    def named_event(self, name: str, sure: bool, at: Place, scope: Scope) -> Event:
        """A variable at its free state, or a lower-case value."""
        if isinstance(name, Further):
            self.survey.fix([name.event[0]])
            self.survey.further.add(name)
            return self._placed(name.event, scope)
        if self.values is None:
            self.survey.variables[name] = None
            self.survey.plain.update([name] if sure else [])
            return name, None
        try:
            variable = None if sure else self.values.variable(name)
        except InputError as error:
            raise at.error(str(error)) from None
        if name in scope.ranged:
            self.expansion.used.add(name)
            return variable or name, str(scope.indices[name])
        if variable is None:
            return self._placed((name, None), scope)
        return self._placed((variable, self.values.state(variable, name)), scope, spelled=True)

    def _placed(self, event: Event, scope: Scope, spelled: bool = False) -> Event:
        name, state = event
        if isinstance(state, str):
            return event
        for index in (
            own for own in (name, lowered(name)) if own in scope.ranged and state is None
        ):
            return name, str(scope.indices[index])
        self.spelled.update([event] if spelled and event not in scope.put else [])
        return scope.put.get(event, event)

    def stated_event(self, name: str, word: Word, scope: Scope) -> Event:
        """X=word."""
        if word.quoted and word.primes:
            if word.text != name:
                raise word.at.error(f"write a further state as {in_quotes(name)}{word.primes}")
            return self.named_event(Further(word), True, word.at, scope)
        if word.text in scope.indices and not word.quoted:
            self.expansion.used.add(word.text)
            self.survey.fix([name])
            return name, str(scope.indices[word.text])
        text, literal = self.expansion.name(word, scope.indices), word.quoted
        binder = next((b for b in (text, text.rpartition("_")[2]) if b in scope.binders), None)
        if self.values is None:
            self.survey.fix([name])
            self.survey.states[name].update(() if binder else [text])
            self.survey.plain.update([text] if literal else [])
            return name, text
        known = text in (self.declared.get(name) or ())
        if binder is None and not (literal or known):
            self._check_unshared(name, text, word.at, scope)
        if binder is not None and not literal and not known and not text.isdecimal():
            used = {state for other, state in scope.put.values() if other == name}
            used |= {own[name][1] for own in scope.binders.values() if name in own}
            primes = next(
                p for p in map(Primed, count(self.values.most_primes + 1)) if p not in used
            )
            return scope.binders[binder].setdefault(name, (name, primes))
        state = text if literal else self.values.state(name, text)
        return self._placed((name, state), scope, spelled=True)

    def _check_unshared(self, name: str, text: str, at: Place, scope: Scope) -> None:
        """In sum_y P(X=y, Y), the state of X would move with the sum."""
        stem, primes = unprimed(text)
        for other, state in scope.put if text in self.survey.bound and not text.isdecimal() else ():
            if other != name and state == primes and stem == lowered(other):
                raise at.error(
                    f"{text} is summed as a state of {quote(other)}, and cannot be one of "
                    f"{quote(name)} too; sum over a range, as in sum_{{k=0}}^{{1}}, "
                    f'or write "{text}" for a named state'
                )

    def _check_event(self, name: str, at: Place) -> None:
        """Beside declared events, some names that are not declared look like events too."""
        known, parts = self.declarations.events, run_together(name)
        plain = normalize("NFD", name).rstrip("'\u0304\u0305")  # with no prime or bar
        if name.rstrip("'") in known or plain in known:
            meant = f"¬{plain} for the complement"
        elif parts and all(part in known for part in parts):
            meant = f"{' ∩ '.join(parts)} for the intersection"
        elif name in ("Ω", "Omega"):
            meant = "1 for the probability of the sure event"
        else:
            return
        raise at.error(f'{name} is not declared; write {meant}, or "{name}" for a new variable')

    def events(self, member: Syntax, scope: Scope, occurring: bool = True) -> list[Event]:
        """Those of a plain entry, in which an event that is named alone occurs."""
        found = []
        for name, sure, own in self.members([member], scope):
            if own.kind == "event" and own.parts[2] and not isinstance(name, Further):
                found.append(self.stated_event(name, own.parts[2], scope))
                continue
            if own.kind == "event" and own.parts[2]:
                raise own.at.error(ONE_STATE)
            if self.declarations.events and not sure and name not in self.declared:
                self._check_event(name, own.at)
            if occurring and name in scope.by_value and name in self.declarations.events:
                raise own.at.error(
                    f"the event {quote(name)} could occur here, or be at the summed state; "
                    f"write {quote(name)}={self.declarations.events[name][1]} or {lowered(name)}"
                )
            event = self.named_event(name, sure, own.at, scope)
            occurs = (
                self.declarations.events.get(name)
                if occurring and event == (name, None) and event not in scope.put
                else None
            )
            found.append((name, occurs[1]) if occurs else event)
        return found


def is_one_name(member: Syntax) -> bool:
    return member.kind == "event" and ":" not in (member.parts[0].subscript or "")
