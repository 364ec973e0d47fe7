"""The first pass over sets of variables and events."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, assert_never

from indep.text.elaborate.indices import Indices
from indep.text.elaborate.naming import Naming
from indep.text.elaborate.stretches import is_empty
from indep.text.elaborate.usage import NameUsage
from indep.text.names import lowered
from indep.text.syntax import tree


class Reach(NamedTuple):
    """What is bound at a place in the tree."""

    indices: Indices
    summed: frozenset[str] = frozenset()  # in lower case
    in_mean: bool = False


@dataclass
class Entries:
    """The names on one side of a bar."""

    bare: list[str] = field(default_factory=list)  # with no state, and not summed
    stated: list[tuple[str, str]] = field(default_factory=list)
    every: list[str] = field(default_factory=list)


class Seen(NamedTuple):
    """One probability."""

    events: Entries
    given: Entries


def bare_names(probabilities: Iterable[Seen]) -> list[str]:
    return list(
        dict.fromkeys(n for events, given in probabilities for n in events.bare + given.bare)
    )


def is_union_of_sets(union: tree.Union) -> bool:
    """As in pa(X) ∪ {Y}, where ∪ joins no events."""
    kinds = tree.Relatives, tree.Row, tree.IndexRange, tree.Others
    return any(isinstance(node, kinds) for node in tree.walk(union))


class EntryCollector:
    def __init__(self, usage: NameUsage, naming: Naming, has_sizes: bool) -> None:
        self.usage, self.naming, self.has_sizes = usage, naming, has_sizes
        self.under_set_signs: list[str] = []  # the names under ∩, ∪ or a complement, in this line

    def whole(self, groups: Iterable[tree.Entry], reach: Reach) -> list[str]:
        entries = Entries()
        for group in groups:
            self.entry(group, reach, entries, unites_sets=True)
        self.usage.whole.update(entries.every)
        if len(entries.every) > 1:
            self.usage.together.add(frozenset(entries.every))
        return entries.every

    def listed(self, group: tree.Group, reach: Reach) -> list[str]:
        """Names that are bound, which is not yet a mention of a variable."""
        mentions, entries = self.usage.mentions, Entries()
        self.usage.mentions = Counter()
        self.entry(group, reach, entries, unites_sets=True)
        mentions.update(name for name in self.usage.mentions if name in self.usage.exact)
        self.usage.mentions = mentions
        return entries.every

    def _names(self, node: tree.Name | tree.Row, reach: Reach) -> list[str]:
        usage = self.usage
        if isinstance(node, tree.Image):
            raise node.at.error(
                "name this function of a variable: write U for g(X), with the premise H(U | X) = 0"
            )
        if isinstance(node, tree.Name) and node.quoted and node.primes:
            usage.further.add(node.primes)
            node = tree.Name(node.at, node.stem, quoted=True)
        names = self.naming.variables(node, reach.indices)
        usage.mentions.update(names)
        usage.outside_means.update(names)
        self.note_ending(node, names)
        if isinstance(node, tree.Name):
            if node.quoted:
                usage.variables.update(names)
                usage.exact.update(names)
                usage.quoted.update(names)
            elif node.stem[:1].isdecimal() and node.stem.replace(".", "").isdecimal():
                usage.numerals.setdefault(node.stem, node.at)
            if node.variant_of and len(names) == 1:
                usage.variants.setdefault(names[0], node)
            if node.bold and len(names) == 1:
                usage.bold.setdefault(names[0], node.at)
            if any(isinstance(below, tree.Others) for below in node.subscripts):
                usage.needs_families = True
        return names

    def note_ending(self, node: tree.Name | tree.Row, names: list[str]) -> None:
        is_closing = isinstance(node, tree.Name) and node.closing
        (self.usage.closing if is_closing else self.usage.unclosed).update(names)

    def entry(
        self,
        node: tree.Entry,
        reach: Reach,
        into: Entries,
        unites_sets: bool = False,
        subtracts_events: bool = False,
    ) -> None:
        match node:
            case tree.Name() | tree.Row():
                names = self._names(node, reach)
                if self.has_sizes:  # as Y_{N+1:N}, which is no event
                    names = [name for name in names if not is_empty(name)]
                into.every += names
                if not (isinstance(node, tree.Name) and node.quoted and node.primes):
                    into.bare += (name for name in names if lowered(name) not in reach.summed)
            case tree.Stated():
                self._stated(node, reach, into)
            case tree.Marked():
                for name in self._names(node.name, reach):
                    self.usage.marks[name].setdefault(node.mark, node.at)
                    into.every.append(name)
            case tree.Group(entries=parts):
                for part in parts:
                    self.entry(part, reach, into, unites_sets, subtracts_events)
            case tree.Do():
                self.entry(node.actions, reach, into)
            case tree.Relatives():
                self.whole([node.of], reach)
            case tree.Union(parts=parts) if unites_sets or is_union_of_sets(node):
                for part in parts:
                    self.entry(part, reach, into, unites_sets)
            case tree.Union(parts=parts) | tree.Intersection(parts=parts):
                self._events(parts, reach, into)
            case tree.Complement():
                self._events([node.part], reach, into)
            case tree.Without():
                self._without(node, reach, into, subtracts_events)
            case _:
                assert_never(node)

    def _events(self, parts: Iterable[tree.Entry], reach: Reach, into: Entries) -> None:
        before = len(into.bare)
        for part in parts:
            self.entry(part, reach, into, subtracts_events=True)
        self.under_set_signs += into.bare[before:]

    def _without(
        self, node: tree.Without, reach: Reach, into: Entries, subtracts_events: bool
    ) -> None:
        whole = Entries()
        self.entry(node.whole, reach, whole, unites_sets=not subtracts_events)
        if isinstance(node.whole, tree.Name) and len(whole.every) == 1:
            self.usage.diminished.update(whole.every)
            if subtracts_events and not _is_member(node.removed, node.whole):
                self.under_set_signs += whole.bare
                self._events([node.removed], reach, into)
                into.bare += whole.bare
                return
        self.entry(node.removed, reach, Entries(), unites_sets=True)

    def _stated(self, node: tree.Stated, reach: Reach, into: Entries) -> None:
        usage, state = self.usage, node.state
        self._names(node.name, reach)
        if state.quoted and state.primes:
            usage.further.add(state.primes)
            return
        for name, text in self.naming.pairs(node, reach.indices):
            self.note_ending(state, [text])
            into.every.append(name)
            usage.with_state.add(name)
            if "'" in name:
                usage.variables.add(name)
            if state.quoted:
                usage.literal.add(text)
            is_summed = not reach.summed.isdisjoint((text, text.rpartition("_")[2]))
            if state.quoted or not (is_summed or text in reach.indices):
                usage.states[name].add(text)
                into.stated.append((name, text))


def _is_member(removed: tree.Entry, whole: tree.Name) -> bool:
    """As in x ∖ x_1 or V ∖ {X}, which are no differences of events."""
    if isinstance(removed, tree.Name):
        return removed.stem.lower() == f"{whole.text.lower()}_"
    return isinstance(removed, tree.Group | tree.Relatives) and whole.text == "V"
