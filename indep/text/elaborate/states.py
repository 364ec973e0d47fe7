"""Which names are states of a variable, and not variables or named states themselves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import chain

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Event, Names, Primed
from indep.text.conventions import is_lower_case
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.usage import NameUsage, unprimed
from indep.text.names import listing, lowered, quote


def primes_of(name: str) -> Primed | None:
    return Primed(name.count("'")) if "'" in name else None


class StateResolver:
    """`inferring` fills in the tables; the methods follow the rules for lower-case values."""

    def __init__(self, usage: NameUsage, declarations: Declarations) -> None:
        self.usage, self.declarations = usage, declarations
        self.stands_for: dict[str, Event] = dict(declarations.partitioned)  # as C_k, or sun
        self.occurs: dict[str, Event] = {
            name: (name, occurs) for name, (_, occurs) in declarations.events.items()
        }
        self.marked: dict[tuple[str, str], Event] = {}  # as +r, by its name and mark
        self.indexed: dict[str, Event] = {}  # what a sum over k runs over, beside C_k
        self.measured: set[tuple[str, str]] = set()  # X=x is one state, by a number
        self.spare_primes = 0  # those that C_k and its kin have taken
        self.depends_on_others = False  # some line is read otherwise than it would be alone
        self.notes: dict[str, None] = {}

    @property
    def declared(self) -> Mapping[str, Names | None]:
        return self.declarations.declared

    @cached_property
    def capitals(self) -> dict[str, list[str]]:
        """The variables, by the spelling of their values."""
        capitals = defaultdict(list)
        for name in dict.fromkeys(chain(self.usage.mentions, self.declared)):
            if (value := lowered(name)) != name:
                capitals[value].append(name)
        return dict(capitals)

    @cached_property
    def owners(self) -> dict[str, list[str]]:
        """The variables that have each declared state."""
        owners: defaultdict[str, list[str]] = defaultdict(list)
        lists = defaultdict(list)  # many variables share one list of states
        for name, states in self.declared.items():
            lists[states or ()].append(name)
        for states, names in lists.items():
            for state in states:
                owners[state] += names[:2]
        return dict(owners)

    @cached_property
    def _written_primes(self) -> int:
        usage = self.usage
        texts = chain(usage.mentions, usage.bound, usage.further, *usage.states.values())
        return max((text.count("'") for text in texts), default=0)

    @property
    def most_primes(self) -> int:
        return max(self._written_primes, self.spare_primes)

    def is_variable(self, text: str) -> bool:
        """Whether it is one whatever else the question names."""
        return text in self.declared or text in self.usage.variables

    def is_named(self, text: str) -> bool:
        return text in self.usage.literal or self.is_variable(text)

    def variable(self, text: str) -> str | None:
        """The variable of which this bare name is a value, if it is one."""
        if text in self.declared or (text[:1].isupper() and text != lowered(text)):
            return None
        stem, has_primes = unprimed(text), "'" in text
        if self.is_named(text):
            self.depends_on_others |= text in self.capitals
            return None
        if has_primes and stem in self.capitals and text in self.capitals:
            twin = self.capitals[text][0]
            raise InputError(
                f"{text} could be a state of {twin}, or a further state of {unprimed(twin)}; "
                f"write {twin} or {unprimed(twin)}={text}"
            )
        # A named state x leaves x' free to be a further state of X.
        if stem not in self.capitals or self.is_variable(stem):
            # With no X, x is a variable, and x' is a second state of it.
            is_second = has_primes and is_lower_case(stem) and text not in self.usage.paired
            is_known = stem in self.usage.mentions or stem in self.declared
            return stem if is_second and is_known else None
        name, *others = self.capitals[stem]
        if others:
            raise InputError(
                f"{text} could be a state of {listing([name, *others])}; "
                f"write it as in {quote(name)}={text}"
            )
        if text in self.owners and text not in (self.declared.get(name) or ()):
            owner = quote(self.owners[text][0])
            fix = f'write {owner}={text} for that state, or "{text}" for a variable'
            raise InputError(
                f"{text} is the name of a state, and so not any state of {quote(name)}; {fix}"
            )
        return name

    def written_states(self, name: str) -> set[str]:
        """Those that follow X=, or x=."""
        states, value = self.usage.states, lowered(name)
        is_value = value != name and value in states and self.variable(value) == name
        return states.get(name, set()) | (states[value] if is_value else set())

    def state(self, name: str, text: str) -> str | Primed | None:
        """What X=text means: a named state, or a free one."""
        if text in (self.declared.get(name) or ()):
            return text
        stem, primes = unprimed(text), primes_of(text)
        if stem != lowered(name):
            self._check_unshared(name, text)
            return text
        if text == name or self.is_named(text) or text in self.owners:
            self.depends_on_others |= text != name
            return text
        if primes is None and (cause := self._why_named(name, text)):
            self.notes[f"Read {quote(name)}={text} as one state named {text}, since {cause}."] = (
                None
            )
            self.depends_on_others = True
            return text
        self.notes[f"Read {text} as {'a further' if primes else 'any'} state of {quote(name)}."] = (
            None
        )
        return primes

    def _why_named(self, name: str, text: str) -> str | None:
        """A bare x alone is always any state, but X=x may be one."""
        states, bound = self.written_states(name), self.usage.bound
        if text not in states or self.declared.get(name) or text in bound:
            return None
        if any(unprimed(other) != text and other not in bound for other in states):
            return "it has other named states"
        return "it is compared with a number" if (name, text) in self.measured else None

    def _check_unshared(self, name: str, text: str) -> None:
        if text in self.usage.bound or not is_lower_case(text):
            return
        for other in self.capitals.get(unprimed(text), ()):
            if text in self.written_states(other) and not isinstance(self.state(other, text), str):
                raise InputError(
                    f"{text} is any state of {quote(other)}, and cannot be one of {quote(name)} "
                    f'too; write "{text}" for a named state'
                )
