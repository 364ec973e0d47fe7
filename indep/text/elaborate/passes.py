"""Both passes, run once for each reasonable reading of a question."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from indep.kernel.core import language
from indep.kernel.core.question import Setting, family_of
from indep.text.elaborate.accidents import check_names
from indep.text.elaborate.choices import Choices, Option, each_reading
from indep.text.elaborate.collecting import Collector
from indep.text.elaborate.context import Context, Scope
from indep.text.elaborate.continuous import continuous_variables
from indep.text.elaborate.declarations import Declarations, Definition
from indep.text.elaborate.event_signs import note_run_together
from indep.text.elaborate.families import families_among
from indep.text.elaborate.inferring import Inference
from indep.text.elaborate.naming import Naming
from indep.text.elaborate.regrouping import Regrouper, describe, full_stops
from indep.text.elaborate.sets import variables
from indep.text.elaborate.states import StateResolver
from indep.text.elaborate.usage import Locator, NameUsage, unprimed
from indep.text.elaborate.witnesses import declare_witnesses
from indep.text.names import quote
from indep.text.syntax import tree

Content = TypeVar("Content", covariant=True)

_NATS = Option("entropies are in nats", r"write \ln in a line that has an entropy")
_BITS = Option("entropies are in bits", r"write \log for each \ln")


class Written(NamedTuple):
    """One line of a question. A node of the kernel's is taken as it is."""

    node: tree.Claim | tree.Expression | language.Node
    is_premise: bool
    located: Locator


@dataclass(frozen=True)
class Reading(Generic[Content]):
    content: Content
    setting: Setting
    notes: tuple[str, ...] = ()  # how the text was read
    options: tuple[Option, ...] = ()  # what sets it apart from the other readings
    context: Context | None = None
    is_likely: bool = False  # however many of its names are used only once

    @property
    def is_last_resort(self) -> bool:
        return any(option.last_resort for option in self.options)

    @property
    def lone_names(self) -> int:
        """How many names are used only once."""
        if self.context is None or self.is_likely:
            return 0
        model = self.setting.model
        return self.context.usage.count_lone_names(model.states if model else ())

    @property
    def depends_on_others(self) -> bool:
        """Whether some line may be read otherwise than it would be alone."""
        context = self.context
        return bool(context and (context.resolver.depends_on_others or context.naming.regrouped))


def readings_of(
    declarations: Declarations,
    lines: Sequence[Written],
    elaborate: Callable[[Context], Content],
    settled: Context | None = None,
) -> list[Reading[Content]]:
    """`elaborate` is the second pass. The names of a `settled` reading keep their meaning."""
    size = declarations.expansion.size

    def read(choices: Choices) -> Reading[Content]:
        reading = _Passes(declarations.copy(), lines, choices, settled, size)
        return reading.run(elaborate)

    return each_reading(read)


@dataclass
class _Passes:
    declarations: Declarations
    lines: Sequence[Written]
    choices: Choices
    settled: Context | None
    size: int  # of the header lines
    plain_equations: Collection[tree.ForSome] = ()

    def run(self, elaborate: Callable[[Context], Content]) -> Reading[Content]:
        declarations, expansion = self.declarations, self.declarations.expansion
        remarks = declarations.keep_graph_alone() if declarations.gaussian else ()
        naming = Naming(expansion)
        if any(isinstance(line.node, tree.ForSome) for line in self.lines):
            roles = [(line.node, line.is_premise) for line in self.lines]
            self.plain_equations = declare_witnesses(declarations, roles)
        usage = self._regrouped_usage(naming)
        note_run_together(usage, naming.regrouped)
        context = Context(declarations, naming, self._resolver(usage), self.choices)
        check_names(context)
        context.plain_equations = self.plain_equations
        if self.settled is None:
            context.continuous = continuous_variables(context)
            context.nats = usage.has_natural_logarithm and self._is_in_nats()
        else:
            context.continuous, context.nats = self.settled.continuous, self.settled.nats
        expansion.size = self.size
        declarations.definitions = _with_parameters(declarations.definitions, usage)
        for name, definition in declarations.definitions.items():
            if definition.body is None:
                scope = Scope(definition.indices)
                context.functions[name] = variables(context, definition.parameters, scope)
        content = elaborate(context)
        setting = Setting(
            family_of(declarations.positive, declarations.gaussian),
            None if declarations.sizes else declarations.model,
            declarations.states,
            context.functions,
            causal=context.is_causal,
            sizes=declarations.sizes,
            continuous=context.continuous,
            nats=context.nats and (usage.has_entropy or not context.is_causal),
        )
        stops = (f"Read the dot after {name[:-1]} as a full stop." for name in sorted(naming.stops))
        notes = (
            *remarks,
            *stops,
            *describe(naming.regrouped, declarations.sets),
            *context.resolver.notes,
        )
        return Reading(content, setting, notes, self.choices.taken, context)

    def _is_in_nats(self) -> bool:
        """An ln in a line with no entropy may have nothing to do with the unit of the others."""
        natural, entropic = set(), set()
        for number, line in enumerate(self.lines):
            for node in tree.walk(line.node) if isinstance(line.node, tree.Node) else ():
                if isinstance(node, tree.Logarithm) and node.natural:
                    natural.add(number)
                elif isinstance(node, tree.Information):
                    entropic.add(number)
        is_doubtful = natural and entropic and natural.isdisjoint(entropic)
        return not (is_doubtful and self.choices.pick(_NATS, _BITS))

    def _collect(self, naming: Naming) -> NameUsage:
        naming.expansion.size = self.size
        collector = Collector(self.declarations, naming)
        collector.plain_equations = self.plain_equations
        for line in self.lines:
            if isinstance(line.node, tree.Node):
                parts = line.node.links if isinstance(line.node, tree.Chain) else ()
                collector.usage.located |= {n.at.source: line.located for n in (line.node, *parts)}
            with line.located():
                collector.line(line.node, line.is_premise)
        collector.abbreviations()
        if self.settled is not None:
            _keep_meanings(collector.usage, self.settled)
        return collector.usage

    def _regrouped_usage(self, naming: Naming) -> NameUsage:
        """Each step that changes what names stand for is followed by a fresh look at the lines."""
        declarations, expansion = self.declarations, naming.expansion
        expansion.families = None
        if self.settled is not None:
            naming.regrouped = dict(self.settled.naming.regrouped)
        naming.regrouped |= declarations.sets
        usage = self._collect(naming)
        if stops := full_stops(usage, declarations):
            naming.stops = stops
            usage = self._collect(naming)
        for step in (
            Regrouper.respelled,
            Regrouper.split,
            Regrouper.relatives,
            Regrouper.sure_event,
        ):
            if regrouped := step(Regrouper(usage, declarations, self.choices)):
                naming.regrouped |= regrouped
                usage = self._collect(naming)
        regrouper = Regrouper(usage, declarations, self.choices)
        if not (regrouper.open or usage.needs_families):
            return usage
        # A family's range is the model's, or else what is written.
        families = families_among(
            [*usage.mentions, *declarations.partitioned, *declarations.states]
        )
        if declarations.model is not None:
            families |= families_among(declarations.model.states)
        expansion.families = families
        if usage.needs_families:
            usage = self._collect(naming)
        if vectors := Regrouper(usage, declarations, self.choices).vectors(families):
            naming.regrouped |= vectors
            usage = self._collect(naming)
        return usage

    def _resolver(self, usage: NameUsage) -> StateResolver:
        resolver, settled = StateResolver(usage, self.declarations), self.settled
        if settled is not None:
            for name, states in settled.declarations.states.items():
                self.declarations.declare_states(name, states)
            resolver.occurs |= settled.resolver.occurs
            resolver.stands_for |= settled.resolver.stands_for
            resolver.indexed |= settled.resolver.indexed
            resolver.spare_primes = settled.resolver.spare_primes
            resolver.measured = settled.resolver.measured
        inference, may_declare = Inference(resolver, self.choices), settled is None
        inference.read_state_names()
        inference.read_lettered_states()
        if may_declare:
            inference.read_generic_states()
        inference.read_numbered_states(may_declare)
        inference.give_default_states()
        inference.read_marks(may_declare)
        if may_declare:
            inference.read_events()
        return resolver


def _with_parameters(definitions: dict[str, Definition], usage: NameUsage) -> dict[str, Definition]:
    """A function that is declared by its name alone has the variables of its first use."""
    complete = dict(definitions)
    for name, definition in definitions.items():
        if not definition.is_open:
            continue
        if name not in usage.first_arguments:
            cause = f"{quote(name)} is never used; give its variables, as in `function f(A, B)`"
            raise definition.parameters.at.error(cause)
        written, indices = usage.first_arguments[name]
        entries = (
            e.name if isinstance(e, tree.Stated | tree.Marked) else e for e in written.entries
        )
        complete[name] = Definition(tree.Group(written.at, tuple(entries)), indices, None)
    return complete


def _keep_meanings(usage: NameUsage, settled: Context) -> None:
    """Drop or add whatever would make a name of that reading mean something else."""
    resolver = settled.resolver
    for name in settled.usage.mentions:
        if name in resolver.stands_for or resolver.variable(name):
            usage.variables.discard(name)
            usage.literal.discard(name)
        else:
            usage.variables.add(name)
            usage.exact.add(name)
    for name, states in settled.usage.states.items():
        variable = resolver.variable(name) or name
        for text in states:
            if isinstance(resolver.state(variable, text), str):
                usage.literal.update([text] if text not in settled.usage.mentions else [])
            else:
                usage.bound.add(text)
                usage.literal.discard(text)
                usage.variables.discard(unprimed(text))
