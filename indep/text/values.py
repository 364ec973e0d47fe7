"""Which lower-case names are states of a variable, and not variables or named states themselves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Event, Names, Primed
from indep.text.names import listing, lowered, quote, spelled_out


def unprimed(name: str) -> tuple[str, Primed | None]:
    primes = name.count("'")
    return name.replace("'", ""), Primed(primes) if primes else None


@dataclass
class Survey:
    """How the names of a question are used, as seen when all are taken at face value."""

    variables: dict[str, None] = field(default_factory=dict)
    plain: set[str] = field(default_factory=set)  # names that are surely no lower-case value
    paired: set[str] = field(default_factory=set)  # as x' is, where x is in the same probability
    further: set[str] = field(default_factory=set)  # states written as "X"'
    bound: set[str] = field(default_factory=set)  # by a sum
    states: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    measured: set[Event] = field(default_factory=set)  # in a probability compared with a number

    def fix(self, names: Iterable[str]) -> None:
        """These are variables, whatever they look like."""
        own = dict.fromkeys(names)
        self.variables |= own
        self.plain.update(own)

    def side_by_side(self, names: Iterable[str]) -> None:
        """The entries of one probability."""
        entries = set(names)
        self.paired.update(name for name in entries if "'" in name and unprimed(name)[0] in entries)
        self.plain.update(
            lowered(name) for name in entries if name != lowered(name) and lowered(name) in entries
        )


class Values:
    """The reading of a question's lower-case names."""

    def __init__(
        self, survey: Survey, declared: Mapping[str, Names | None], released: bool
    ) -> None:
        self.survey, self.declared, self.released = survey, declared, released
        self.capitals: defaultdict[str, list[str]] = defaultdict(list)
        for name in survey.variables:
            if (value := lowered(name)) != name and "'" not in name:
                self.capitals[value].append(name)
        self.notes: dict[str, None] = {}
        for name in survey.variables:
            if (other := spelled_out(name)) != name and other in survey.variables:
                self.notes[f"Read {quote(name)} and {quote(other)} as different variables."] = None

    @cached_property
    def named(self) -> set[str]:
        distinct = {id(states): states for states in self.declared.values()}
        return {state for states in distinct.values() for state in states or ()}

    @cached_property
    def _primed(self) -> dict[str, str]:
        """The variables such as S', by their lower-case spelling."""
        return {lowered(n): n for n in self.survey.variables if "'" in n and lowered(n) != n}

    @cached_property
    def most_primes(self) -> int:
        survey = self.survey
        texts = chain(survey.variables, survey.bound, survey.further, *survey.states.values())
        return max((text.count("'") for text in texts), default=0)

    def variable(self, text: str) -> str | None:
        """The variable of which this bare name is a value, if it is one."""
        stem, primes = unprimed(text)
        if self.released or text in self.survey.plain:
            return None
        if primes and stem in self.capitals and (twin := self._primed.get(text)):
            raise InputError(
                f"{text} could be a state of {twin}, or a further state of {unprimed(twin)[0]}; "
                f"write {twin} or {unprimed(twin)[0]}={text}"
            )
        # A named state x leaves x' free to be a further state of X.
        taken = stem in self.survey.plain and (not primes or stem in self.survey.variables)
        if taken or stem not in self.capitals:
            # With no X, x is a variable, and x' is a second state of it.
            second = (
                primes
                and stem[:1].islower()
                and stem == lowered(stem)
                and text not in self.survey.paired
            )
            return stem if second and stem in self.survey.variables else None
        if self.capitals[stem][1:]:
            raise InputError(
                f"{text} could be a state of {listing(self.capitals[stem])}; "
                f"write it as in {quote(self.capitals[stem][0])}={text}"
            )
        name = self.capitals[stem][0]
        if text in self.named:
            fix = f'write {quote(name)}={text} for that state, or "{text}" for a variable'
            raise InputError(
                f"{text} is the name of a state, and so not any state of {quote(name)}; {fix}"
            )
        return name

    def state(self, name: str, text: str) -> str | Primed | None:
        """What X=text means: a named state, or a free one."""
        (stem, primes), survey = unprimed(text), self.survey
        if text != lowered(text) and text in survey.variables and not self.declared.get(name):
            note = f"Read {quote(name)}={quote(text)} as one named state, and not the variable."
            self.notes[note] = None
        shared = stem != lowered(name) and text not in survey.bound and not self.released
        for other in self.capitals.get(stem, ()) if shared else ():
            if text in survey.states[other] and not isinstance(self.state(other, text), str):
                raise InputError(
                    f"{text} is any state of {quote(other)}, and cannot be one of {quote(name)} "
                    f'too; write "{text}" for a named state'
                )
        if (
            self.released
            or stem != lowered(name)
            or text == name
            or text in survey.plain
            or text in self.named
        ):
            return text
        spelled = text in survey.states[name]  # as X=x; a bare x alone is always any state
        if spelled and not primes and not self.declared.get(name) and text not in survey.bound:
            others = {s for s in survey.states[name] if unprimed(s)[0] != stem} - survey.bound
            if others or (name, text) in survey.measured:
                cause = "it has other named states" if others else "it is compared with a number"
                self.notes[
                    f"Read {quote(name)}={text} as one state named {text}, since {cause}."
                ] = None
                return text
        self.notes[f"Read {text} as {'a further' if primes else 'any'} state of {quote(name)}."] = (
            None
        )
        return primes
