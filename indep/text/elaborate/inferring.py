"""What a question leaves undeclared: which names are states in disguise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from indep.kernel.core.language import Primed
from indep.text.conventions import (
    STATE_LETTERS,
    OneState,
    is_generic_state,
    is_lower_case,
    numbered,
)
from indep.text.elaborate.choices import Option
from indep.text.elaborate.declarations import truth_values
from indep.text.elaborate.occurring import EventInference
from indep.text.names import in_quotes, listing, lowered, quote
from indep.text.syntax.source import Place

_LETTERED = re.compile(r"(.+_)\{?([^\W\d_]'*)\}?")


class Inference(EventInference):
    def read_state_names(self) -> None:
        """P(sun), where one variable has a state of that name."""
        for name in filter(self._is_open, self.usage.mentions):
            owners = self.resolver.owners.get(name, ())
            if len(owners) == 1 and not name.isdecimal():
                self.resolver.stands_for[name] = owners[0], name
                self._note(f"Read {quote(name)} as {quote(owners[0])}={quote(name)}.")

    def read_lettered_states(self) -> None:
        """C_k, in a sum over k."""
        if not self.usage.summed_letters:
            return
        families: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for name in self.usage.mentions:
            if parts := _LETTERED.fullmatch(name):
                families[parts[1]][parts[2]] = name
        stems_by_letter = defaultdict(list)
        for stem, letter in sorted(self.usage.summed_letters):
            stems_by_letter[letter].append(stem)
        for stem in dict.fromkeys(stem for stem, _ in sorted(self.usage.summed_letters)):
            members = families[stem]
            is_shared = any(len(stems_by_letter[letter]) > 1 for letter in members)
            names = list(members.values())
            if is_shared or not all(map(self._is_open, names)):
                continue
            if self.usage.stand_together(names, names):
                continue
            variable = self._variable(stem[:-1])
            is_named_too = {variable, lowered(variable)} & self.usage.mentions.keys()
            first = self.resolver.most_primes + 1 if is_named_too else 0
            for primes, (letter, name) in enumerate(members.items(), first):
                event = variable, Primed(primes) if primes else None
                self.resolver.stands_for[name] = self.resolver.indexed[letter] = event
                self.resolver.spare_primes = max(self.resolver.spare_primes, primes)
                self._note(f"Read {name} as state {letter} of {quote(variable)}.")

    def read_generic_states(self) -> None:
        """The z of X _||_ Y | Z=z, and the x_i of X=x_i, may be one state or each."""
        usage, resolver = self.usage, self.resolver

        def is_open(name: str, text: str) -> bool:
            is_settled = resolver.is_named(text) or text in usage.bound or text in resolver.owners
            return not (is_settled or text in resolver.stands_for or resolver.declared.get(name))

        contexts = [pair for pair in sorted(usage.contexts) if is_open(*pair)]
        lettered = [
            (name, text)
            for name, states in usage.states.items()
            for text in sorted(states)
            if is_generic_state(text, name) and is_open(name, text) and text not in usage.mentions
            if text[-1] not in usage.bound
        ]
        lettered += (pair for pair in self._lone_letters() if is_open(*pair))
        if not (contexts or lettered):
            return
        pairs = contexts + lettered
        states = listing(text for _, text in pairs)
        quoted = ", ".join(f"`{quote(name)}={in_quotes(text)}`" for name, text in pairs)
        every = listing([*(text for _, text in contexts), *(text[-1] for _, text in lettered)])
        one = Option(f"{states} is one state", f"write {quoted}")
        each = Option(f"{states} is each state", f"end the line with `for all {every}`")
        if not self.choices.pick(one, each):
            usage.literal.update(text for _, text in contexts)
            return
        for name, text in lettered:
            resolver.spare_primes = resolver.most_primes + 1
            resolver.stands_for[text] = name, Primed(resolver.spare_primes)

    def _lone_letters(self) -> Iterator[tuple[str, str]]:
        """As c is in P(Y=c | x). In a lone equation, one state is as good as each."""
        usage = self.usage
        if not usage.has_only_equations or not (usage.has_premise or "∝" in usage.relations):
            return
        uses = Counter(text for states in usage.states.values() for text in states)
        names = set(map(lowered, usage.mentions))
        for name, states in usage.states.items():
            text = min(states, default="")
            is_lone = len(states) == 1 and uses[text] == 1 and text not in names
            if is_lone and text in STATE_LETTERS and (name, text) not in usage.measured:
                yield name, text

    def read_numbered_states(self, may_declare: bool) -> None:
        """r_1 beside a binary R; x_1 beside X; B_1 and B_2 in a sum of total probability."""
        families = defaultdict(list)
        for name in self.usage.mentions:
            if (parts := numbered(name)) and parts[0].endswith("_"):
                families[parts[0]].append((parts[1], name))
        for stem, members in families.items():
            names = [name for _, name in sorted(members)]
            if not all(map(self._is_open, names)) or self.usage.stand_together(names, names):
                continue
            variable = self._variable(stem[:-1])
            is_known = variable in self.usage.mentions or variable in self.resolver.declared
            if self.usage.stand_together([variable, stem[:-1]], names):
                continue
            if self.resolver.declared.get(variable):
                self._as_declared_states(variable, names)
            elif not may_declare:
                continue
            elif stem in self.usage.added_up and len(names) > 1:
                self._as_partition(variable, names)
            elif is_known and is_lower_case(stem) and variable != stem[:-1]:
                self._as_named_states(variable, names)

    def _as_declared_states(self, variable: str, names: Sequence[str]) -> None:
        states = [self._declared_state(variable, name, name.rpartition("_")[2]) for name in names]
        is_value = is_lower_case(names[0]) and not is_lower_case(variable)
        if not all(states) or not (is_value or self.declarations.model is not None):
            return
        for name, state in zip(names, states, strict=True):
            self.resolver.stands_for[name] = variable, state
            self._note(f"Read {name} as {quote(variable)}={quote(str(state))}.")

    def _declared_state(self, variable: str, written: str, number: str) -> str | None:
        states = self.resolver.declared.get(variable) or ()
        letter = lowered(variable)
        spellings = written, number, f"{letter}{number}", f"{letter}_{number}", f"{letter}^{number}"
        if state := next((state for state in spellings if state in states), None):
            return state
        pair = truth_values(states)
        return pair[int(number)] if pair and number in ("0", "1") else None

    def _as_partition(self, variable: str, names: Sequence[str]) -> None:
        listed = listing(names, 6)
        signs = (sign for sign in self.usage.event_signs if sign.strength == OneState.SURELY)
        if any(set(names) & {*sign.names, *sign.beside} for sign in signs):
            apart = Option(f"{listed} may overlap", f"add the line `event {listing(names)}`")
        else:
            apart = Option(f"{listed} are variables", f"end a claim with `for all {names[0]}`")
        line = f"add the line `partition {listing(names)}`"
        if self.choices.pick(apart, Option(f"exactly one of {listed} occurs", line)):
            self.declarations.declare_partition(names, variable)
            self.resolver.stands_for |= self.declarations.partitioned
            self._note(f"Read {listed} as a partition: the states of {quote(variable)}.")

    def _as_named_states(self, variable: str, names: Sequence[str]) -> None:
        first, shown = names[0], quote(variable)
        as_state = Option(f"{first} is a state of {shown}", f"write `{shown}={first}`")
        as_variable = Option(f"{first} is a variable", f"write `{in_quotes(first)}`")
        is_stated = not self.resolver.written_states(variable).isdisjoint(names)
        if is_stated or not self.choices.pick(as_state, as_variable):
            self.resolver.stands_for |= {name: (variable, name) for name in names}
            self._note(f"Read {first} as {shown}={first}.")

    def read_marks(self, may_declare: bool) -> None:
        """+r and -r; r^1 and r^0."""
        for name, marks in self.usage.marks.items():
            variable = self._variable(name)
            if not self.resolver.declared.get(variable):
                if marks.keys() <= set("+-01") and may_declare:
                    self.declarations.declare_states(
                        variable, self._two_states(variable) or ("0", "1")
                    )
                    self._note(f"Read {quote(variable)} as binary.")
                elif variable == name and "0" not in marks and name not in self.usage.bound:
                    self.usage.refuse(
                        next(iter(marks.values())),
                        f"a superscript could be a state or an index; write {name}=1 or {name}_1",
                    )
            for mark, at in marks.items():
                self.resolver.marked[name, mark] = variable, self._marked(variable, name, mark, at)

    def _marked(self, variable: str, name: str, mark: str, at: Place) -> str:
        states = self.resolver.declared.get(variable)
        is_sign = mark in "+-"
        if not states and not is_sign:
            return mark
        written, number = (
            (mark + name, str(int(mark == "+"))) if is_sign else (f"{name}^{mark}", mark)
        )
        if is_sign and mark in (states or ()):
            return mark
        state = self._declared_state(variable, written, number)
        if state is None or (is_sign and state != written and len(states or ()) != 2):
            choices = f"one of {listing(states, 8)}" if states else "a state"
            self.usage.refuse(
                at, f"{written} is no state of {quote(variable)}; name {choices} after ="
            )
        return state

    def give_default_states(self) -> None:
        declarations, model = self.declarations, self.declarations.model
        if declarations.default is None:
            return
        stands_for = self.resolver.stands_for
        names = [stands_for[n][0] if n in stands_for else n for n in self.usage.mentions]
        for name in list(model.states) if model else map(self._variable, names):
            if not declarations.declared.get(name) and not (model and name in model.hidden):
                declarations.declare_states(name, declarations.default)
