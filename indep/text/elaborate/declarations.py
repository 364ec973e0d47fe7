"""What the header lines of a question say: what it ranges over, and its abbreviations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from indep.kernel.core.errors import InputError
from indep.kernel.core.language import Names
from indep.kernel.core.model import Factor, Model
from indep.kernel.core.settings import NO_STATES
from indep.kernel.core.sizes import Sizes
from indep.text.conventions import TRUTH_VALUES, family_key, numbered
from indep.text.elaborate.indices import Expansion, Indices
from indep.text.names import BUILT_IN, listing, lowered, quote, unknown_name
from indep.text.syntax import tree
from indep.text.syntax.headers import parse_functions_line, parse_states_line


class Definition(NamedTuple):
    """A function, a constant, or with a body an abbreviation."""

    parameters: tree.Group
    indices: Indices
    body: tree.Expression | None
    is_open: bool = False  # its variables are those of its first use


def truth_values(states: Iterable[str]) -> tuple[str, str] | None:
    """Which of these states means that an event fails, and which that it occurs."""
    spellings = {state.lower(): state for state in states}
    for fails, occurs in TRUTH_VALUES:
        if spellings.keys() == {fails, occurs}:
            return spellings[fails], spellings[occurs]
    return None


@dataclass
class Declarations:
    model: Model | None = None
    positive: bool = False
    states: dict[str, Names] = field(default_factory=dict)
    default: Names | None = None  # the states of each variable that has none declared
    events: dict[str, tuple[str, str]] = field(default_factory=dict)  # it fails, it occurs
    partitioned: dict[str, tuple[str, str]] = field(default_factory=dict)  # each event's state
    definitions: dict[str, Definition] = field(default_factory=dict)
    sets: dict[str, Names] = field(default_factory=dict)  # as in let S = {A, B}
    expansion: Expansion = field(default_factory=Expansion)
    gaussian: bool = False
    continuous: tuple[str, ...] = ()  # as written
    discrete: tuple[str, ...] = ()
    with_symbols: bool = True  # a step of a proof may be asked without the model, and its symbols
    allows_sizes: bool = True  # not where the claims are taken out of their setting
    sizes: Sizes | None = None  # the model then has only the variables that are in no family

    def __post_init__(self) -> None:
        self.expansion.declared_words = self.words

    @property
    def declared(self) -> Mapping[str, Names | None]:
        return self.states if self.model is None else self.model.states

    def words(self) -> Iterator[str]:
        """Each variable and state that is declared."""
        for name, states in self.declared.items():
            yield from (name, *(states or ()))
        yield from self.default or ()

    def copy(self) -> Declarations:
        """For one reading, which may infer more."""
        return replace(
            self,
            states=dict(self.states),
            events=dict(self.events),
            partitioned=dict(self.partitioned),
        )

    def keep_graph_alone(self) -> tuple[str, ...]:
        """For Gaussians, with a remark if the model had more."""
        has_functions = any(defined.body is None for defined in self.definitions.values())
        if self.states or self.default or has_functions:
            raise InputError(f"{NO_STATES}; leave out the declarations, or `gaussian`")
        if (model := self.model) is None:
            return ()
        if model.kind == "table":
            raise InputError(f"{NO_STATES}, and a Distribution has no graph; ask a network")
        factors = tuple(Factor(factor.scope) for factor in model.factors)
        self.model = Model(model.kind, dict.fromkeys(model.states), factors, model.hidden)
        return ("Only the graph was read: a linear model has no tables.",) if model.fixed else ()

    def declare_states(self, name: str, states: Names) -> None:
        if self.model is not None and name not in self.model.states:
            raise unknown_name("variable", name, self.model.states)
        known = self.declared.get(name) or states
        if set(known) != set(states):
            raise InputError(f"{quote(name)} already has the states {listing(known, 8)}")
        self.states[name] = known
        if self.model is not None and self.model.states[name] is None:
            self.model = replace(self.model, states={**self.model.states, name: known})

    def declare_partition(self, events: Sequence[str], variable: str | None = None) -> None:
        """Events of which exactly one occurs are the states of one variable: B_1 is B=1."""
        parts = [numbered(event) for event in events]
        stems = {part and part[0] for part in parts}
        if len(stems) == 1 and (stem := stems.pop()):
            variable, states = variable or stem[:-1], [event[len(stem) :] for event in events]
        else:
            variable, states = "/".join(events), list(events)
        for event in events:
            if event in self.declared or event in self.partitioned:
                raise InputError(
                    f"{quote(event)} is declared already, and cannot be in a partition"
                )
        if len(set(events)) < len(events):
            raise InputError("an event is listed twice")
        self.declare_states(variable, tuple(states))
        self.partitioned |= {e: (variable, state) for e, state in zip(events, states, strict=True)}

    def add(self, keyword: str, text: str) -> None:
        """One header line but `model`, with blanks in the place of its keyword."""
        clock = self.expansion.clock
        if keyword == "positive":
            self.positive = True
        elif keyword == "dag":
            raise InputError(
                "`dag` is any graph, and cannot stand beside a model or a lone probability"
            )
        elif keyword == "gaussian":
            if text.split("#")[0].strip():
                raise InputError("nothing follows the word gaussian")
            self.gaussian = True
        elif keyword in ("function", "constant", "let"):
            self._add_functions(keyword, parse_functions_line(keyword, text, clock))
        elif keyword == "continuous":
            self.continuous += self._names_of_kind(parse_states_line(keyword, text, clock))
        elif keyword == "discrete":
            self.discrete += self._names_of_kind(parse_states_line(keyword, text, clock))
        else:
            self._add_states(parse_states_line(keyword, text, clock))

    def _names_of_kind(self, line: tree.StatesLine) -> tuple[str, ...]:
        """A member of a family of any size stands for the family."""
        families = {family_key(stem) for stem in self.sizes.families} if self.sizes else set()
        names, others = [], []
        for entry in line.names.entries:
            first = entry.start if isinstance(entry, tree.Row) else entry
            if isinstance(first, tree.Name) and family_key(first.stem) in families:
                names.append(first.stem)
            else:
                others.append(entry)
        for indices in self.expansion.repetitions(line.spans) if others else ():
            names += self.expansion.plain_names(tree.Group(line.at, tuple(others)), indices)
        return tuple(name.removesuffix(".") for name in names)

    def _add_functions(self, keyword: str, line: tree.FunctionsLine) -> None:
        for indices in self.expansion.repetitions(line.spans):
            for head in line.heads:
                parameters = head.arguments or tree.Group(head.at)
                if isinstance(line.body, tree.Group):
                    self._name_set(head, line.body, indices)
                else:
                    is_open = keyword == "function" and head.arguments is None
                    self._define(head.name, Definition(parameters, indices, line.body, is_open))

    def _name_set(self, head: tree.Call, members: tree.Group, indices: Indices) -> None:
        name = self.expansion.name(head.name, indices)
        if name in self.sets or name in self.declared or head.arguments is not None:
            raise head.at.error("a set needs a name of its own, as in `let S = {A, B}`")
        listed = self.expansion.plain_names(members, indices)
        self.sets[name] = tuple(part for n in listed for part in self.sets.get(n, [n]))

    def _define(self, written: tree.Name, definition: Definition) -> None:
        name = self.expansion.name(written, definition.indices)
        parameters = self.expansion.plain_names(definition.parameters, definition.indices)
        if definition.body is not None:
            self.expansion.used.update(definition.indices)
            if any(
                "'" in parameter and parameter == lowered(parameter) for parameter in parameters
            ):
                raise written.at.error("a parameter is a variable, so write it without a prime")
        if name in self.definitions:
            raise written.at.error(
                f"{quote(name)} is declared twice; give one of them another name"
            )
        if (
            (name in BUILT_IN and (parameters or definition.is_open)) or name[:1].isdigit()
        ) and not written.quoted:
            raise written.at.error(f"{quote(name)} has a meaning of its own; choose another name")
        self.definitions[name] = definition

    def _add_states(self, line: tree.StatesLine) -> None:
        for node in tree.walk((line.names, line.states)):
            if isinstance(node, tree.Name) and node.closing and node.text not in self.words():
                raise node.at.error("leave out the full stop, or put this name in quotes")
        states = None if line.states is None else self._listed_states(line)
        for indices in self.expansion.repetitions(line.spans):
            names = self.expansion.plain_names(line.names, indices)
            if line.keyword == "partition":
                self.declare_partition(names)
                continue
            for name in names:
                self._give_states(name, states)
                if line.keyword == "event":
                    self._declare_event(name)

    def _listed_states(self, line: tree.StatesLine) -> Names:
        size = self.expansion.size
        states = self.expansion.plain_names(tree.Group(line.at, line.states or ()), {})
        self.expansion.size = size
        if len(set(states)) < len(states):
            raise line.at.error("a state is listed twice")
        return tuple(states)

    def _give_states(self, name: str, states: Names | None) -> None:
        if states is None:
            known = self.declared.get(name)
            states = known if known and len(known) == 2 else ("0", "1")
        self.expansion.size += len(states) // 100
        self.expansion.pay(len(states) // 20)
        self.declare_states(name, states)

    def _declare_event(self, name: str) -> None:
        states = self.states[name]
        if (pair := truth_values(states)) is None:
            raise InputError(
                f"it is not plain which of {listing(states)} means that {quote(name)} occurs; "
                "write the state"
            )
        self.events[name] = pair
