"""Which names of a question are events, though no line declares them so."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from indep.text.conventions import (
    TRUTH_VALUES,
    OneState,
    complemented,
    is_lower_case,
)
from indep.text.elaborate.choices import Choices, Option
from indep.text.elaborate.declarations import truth_values
from indep.text.elaborate.states import StateResolver
from indep.text.elaborate.usage import EventSign, unprimed
from indep.text.names import in_quotes, listing, lowered, quote

_MOST_COUNTED = 12


class EventInference:
    def __init__(self, resolver: StateResolver, choices: Choices) -> None:
        self.resolver, self.choices = resolver, choices
        self.usage, self.declarations = resolver.usage, resolver.declarations

    def _note(self, text: str) -> None:
        self.resolver.notes[text] = None
        self.resolver.depends_on_others = True

    def _variable(self, name: str) -> str:
        return self.resolver.variable(name) or name

    def _is_open(self, name: str) -> bool:
        """Whether nothing says that it is a variable, or a value of one."""
        usage, resolver = self.usage, self.resolver
        if resolver.is_variable(name) or name in resolver.stands_for or name in usage.with_state:
            return False
        if name in usage.whole or name in usage.general or name in usage.marks:
            return False
        return unprimed(name) not in resolver.capitals

    def _two_states(self, variable: str) -> tuple[str, str] | None:
        """The states that it has or would have as an event: it fails, it occurs."""
        if states := self.resolver.declared.get(variable):
            return truth_values(states)
        model = self.declarations.model
        if self.declarations.gaussian or (model is not None and variable not in model.states):
            return None
        written = self.resolver.written_states(variable) - self.usage.bound
        named = {state.lower(): state for state in written if unprimed(state) != lowered(variable)}
        for fails, occurs in TRUTH_VALUES:
            if named.keys() <= {fails, occurs}:
                return named.get(fails, fails), named.get(occurs, occurs)
        return None

    def _can_occur(self, name: str) -> bool:
        if name in self.resolver.occurs or name in self.resolver.stands_for:
            return True
        variable, usage = self._variable(name), self.usage
        if not usage.general.isdisjoint((name, variable, lowered(variable))):
            return False
        continuous = map(lowered, self.resolver.declarations.continuous)
        if lowered(variable) in continuous or lowered(variable) in map(lowered, usage.integrated):
            return False
        if ("'" in name and variable != name) or name in usage.marks:
            return False
        is_quoted_needlessly = name in usage.quoted and quote(name) == name
        return not is_quoted_needlessly and self._two_states(variable) is not None

    def _new_events(self, signs: Iterable[EventSign]) -> list[str]:
        names: dict[str, None] = {}
        for sign in signs:
            if not all(map(self._can_occur, sign.names)):
                self._refuse_if_impossible(sign)
                continue
            names |= dict.fromkeys(sign.names)
            if not all(name in self.declarations.events for name in sign.names) or sign.by_number:
                names |= dict.fromkeys(self._events_beside(sign.names[0], sign.beside))
        known = self.resolver.occurs.keys() | self.resolver.stands_for.keys()
        return self._spread([name for name in names if name not in known])

    def _events_beside(self, event: str, names: Iterable[str]) -> Iterator[str]:
        """Names in the same letter case are events too, unless used as variables somewhere."""
        for name in names:
            is_variable = name in self.usage.whole or name in self.usage.with_state
            is_alike = is_lower_case(name) == is_lower_case(event)
            if is_alike and not is_variable and self._can_occur(name):
                yield name

    def _spread(self, events: list[str]) -> list[str]:
        """With whatever is compared with them, as B is in P(A) = P(B), if nothing declares it."""
        lines = defaultdict(list)
        for position, names in enumerate(self.usage.compared if events else ()):
            for name in names:
                lines[name].append(position)
        known = {
            *events,
            *self.resolver.occurs,
            *self.resolver.stands_for,
            *self.declarations.states,
        }
        visited: set[int] = set()
        for event in events:  # which grows
            for position in sorted(set(lines[event]) - visited):
                visited.add(position)
                new = [
                    n
                    for n in self._events_beside(event, self.usage.compared[position])
                    if n not in known
                ]
                known.update(new)
                events += new
        return events

    def _refuse_if_impossible(self, sign: EventSign) -> None:
        name = next(name for name in sign.names if not self._can_occur(name))
        variable = self._variable(name)
        is_meant = not self.usage.general.isdisjoint((name, variable, lowered(variable)))
        if sign.impossible_at is not None and not is_meant and "'" not in name:
            states = self.resolver.declared.get(variable) or ("1",)
            if variable in self.resolver.declared or self.declarations.model is None:
                self.usage.refuse(
                    sign.impossible_at,
                    f"this cannot hold at every state of {quote(variable)}; "
                    f"name one, as in {quote(variable)}={quote(states[-1])}",
                )

    def _make_events(self, names: Sequence[str]) -> None:
        for name in names:
            variable = self._variable(name)
            pair = self._two_states(variable)
            assert pair is not None
            if not self.resolver.declared.get(variable):
                self.declarations.declare_states(variable, pair)
            self.resolver.occurs[name] = variable, pair[1]
        if names:
            self._note(f"Read {listing(names, 8)} as {'events' if len(names) > 1 else 'an event'}.")

    def read_events(self) -> None:
        by_strength = defaultdict(list)
        for sign in self.usage.event_signs:
            by_strength[sign.strength].append(sign)
        self._read_complements()
        self._make_events(self._new_events(by_strength[OneState.SURELY]))
        measured = self._measured_values()
        self.resolver.measured = {pair for pair in measured if measured[pair] == OneState.SURELY}
        values = [pair for pair in measured if pair not in self.resolver.measured]
        names = self._new_events(by_strength[OneState.PERHAPS])
        is_last_resort = not (names or values)
        names = list(
            dict.fromkeys(names + self._new_events(by_strength[OneState.AS_A_LAST_RESORT]))
        )
        if (names or values) and self._means_one_state(names, values, is_last_resort):
            self._make_events(names)
            self.resolver.measured.update(values)
        self._count_states(by_strength[OneState.PERHAPS])

    def _count_states(self, signs: Iterable[EventSign]) -> None:
        """If each state has the probability 1/k, there are just k, which helps the searches."""
        for sign in signs:
            variable = self._variable(sign.names[0])
            is_open = not (
                self.resolver.declared.get(variable) or self.resolver.written_states(variable)
            )
            if sign.size and sign.size <= _MOST_COUNTED and is_open and self._two_states(variable):
                self.declarations.declare_states(variable, tuple(map(str, range(sign.size))))

    def _measured_values(self) -> Mapping[tuple[str, str], OneState]:
        """Each X=x that a number may make a named state."""
        measured = {}
        for (name, text), strength in self.usage.measured.items():
            variable = self._variable(name)
            is_settled = self.resolver.is_named(text) or text in self.usage.bound
            if text == lowered(variable) and not (
                is_settled or self.resolver.declared.get(variable)
            ):
                measured[variable, text] = strength
        return measured

    def _means_one_state(
        self, names: Sequence[str], values: Sequence[tuple[str, str]], is_last_resort: bool
    ) -> bool:
        every = listing([*names, *(text for _, text in values)])
        variables = [name for name in names if self._variable(name) == name]
        choices = [f"add the line `event {listing(variables)}`"] if variables else []
        for name in names:
            if (variable := self._variable(name)) != name:
                occurs = (self._two_states(variable) or ("0", "1"))[1]
                choices.append(f"write `{quote(variable)}={quote(occurs)}` for {name}")
        choices += [f"write `{quote(name)}={in_quotes(text)}`" for name, text in values]
        several = len(names) + len(values) > 1
        meaning = "are events" if several else "is an event"
        if values:
            meaning = "are single states" if several else "is one state"
        one = Option(f"{every} {meaning}", " and ".join(choices), is_last_resort)
        each = Option(f"it holds at each state of {every}", f"end a line with `for all {every}`")
        return (
            bool(self.choices.pick(each, one))
            if is_last_resort
            else not self.choices.pick(one, each)
        )

    def _read_complements(self) -> None:
        """Ā is the complement of A. So may A' be, or else another variable."""
        for name in self.usage.mentions:
            base = complemented(name)
            if base is None or not (base in self.usage.mentions or base in self.resolver.declared):
                continue
            if not (self._is_open(name) and self._can_occur(base)):
                continue
            if name.endswith("'"):
                if is_lower_case(name) or self.usage.stand_together([name], [base]):
                    continue
                other = Option(f"{name} is another variable", f"write `{in_quotes(name)}`")
                if not self.choices.pick(
                    other, Option(f"{name} is the complement of {base}", f"write `¬{base}`")
                ):
                    continue
            self._make_events([] if base in self.resolver.occurs else [base])
            variable = self._variable(base)
            self.resolver.stands_for[name] = variable, (self._two_states(variable) or ("0",))[0]
            self._note(f"Read {name} as the complement of {base}.")
