"""The indexed names of one line, each with all that it can be as the counters round it run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from indep.kernel.core.sizes import Index, Span
from indep.text.elaborate.families import bare_binder
from indep.text.sizes.surface import index_of, key_of, ordered_index
from indep.text.syntax import tree

# On which sides of its index the members of a subscript lie.
_SIDES = {"=": {0}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}, "!=": {-1, 1}}


class Mention(NamedTuple):
    """An end is None where it is that of the family, or cannot be ordered."""

    name: tree.Name
    written: tuple[Index, ...]  # the indices as they stand
    first: Index | None
    last: Index | None
    is_counted: bool  # a counter stands in it
    is_range: bool = False
    is_in_range: bool = False  # of a counter that has a letter at one end

    @property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def letters(self) -> set[str]:
        """The free ones."""
        return {end.letter for end in (self.first, self.last) if end and end.letter}

    @property
    def is_inhabited(self) -> bool:
        """Whether it names some variable at any size, so that the variable has to exist."""
        first, last = self.first, self.last
        fixed = first and last and first.letter == last.letter and first.offset <= last.offset
        return bool(fixed) and not self.is_in_range


@dataclass
class LineMentions:
    mentions: list[Mention] = field(default_factory=list)
    sizes: set[str] = field(default_factory=set)  # free letters that end a for, a sum or a product
    bounds: set[str] = field(default_factory=set)  # the other free letters in those
    endless: list[set[str]] = field(default_factory=list)  # the keys under each sum with no ends
    is_general: bool = False  # something in it has no meaning at one size

    def collect(self, node: tree.Node, spans: dict[str, Span | None]) -> None:
        """A counter with no span runs over whatever its family has."""
        match node:
            case tree.Repeated(claim=inner, spans=written):
                self.collect(inner, self.inside(written, spans))
            case tree.Ranged(span=span, body=inner):
                self.collect(inner, self.inside([span], spans))
            case tree.Over(binders=binders, body=inner) if letter := bare_binder(binders):
                before = len(self.mentions)
                self.collect(inner, {**spans, letter: None})
                counted = (m for m in self.mentions[before:] if letter in dict(m.written))
                self.endless.append({mention.key for mention in counted})
            case tree.Stated(name=name):
                self.collect(name, spans)
            case tree.Chance(events=events, given=given):
                for group in filter(None, (events, given)):
                    self.collect(group, spans)
            case tree.Call(arguments=arguments):
                if arguments is not None:
                    self.collect(arguments, spans)
            case tree.Name():
                self._name(node, spans)
            case _:
                parts = [part for name, part in vars(node).items() if name != "at"]
                for part in tree.walk(parts, tree.Node):
                    self.collect(part, spans)

    def inside(
        self, written: list[tree.Span] | tuple[tree.Span, ...], spans: dict[str, Span | None]
    ) -> dict[str, Span | None]:
        for span in written:
            labels = (n for n in tree.walk([span.first, span.last]) if isinstance(n, tree.Label))
            letters = {label.text.lstrip("0123456789") for label in labels} - {"", *spans}
            self.is_general |= bool(letters)
            first, last = index_of(span.first), index_of(span.last)
            if last and last.letter in letters and (span.counter or last.letter.isupper()):
                self.sizes.add(last.letter)
            self.bounds |= letters
            if span.counter:
                ends = _widest(first, spans, "first"), _widest(last, spans, "last")
                whole = Span(span.counter, ends[0], ends[1]) if ends[0] and ends[1] else None
                spans = {**spans, span.counter: whole}
        return spans

    def _name(self, name: tree.Name, spans: dict[str, Span | None]) -> None:
        for below in () if name.quoted else name.subscripts:
            ends: list[Index | None]
            match below:
                case tree.IndexRange():
                    ends = [index_of(below.first), index_of(below.last)]
                    labels = (n for n in tree.walk(below) if isinstance(n, tree.Label))
                    letters = {label.text.lstrip("0123456789") for label in labels}
                    if letters - {"", *spans}:
                        self.is_general = True
                        ends = [ordered_index(below.first), ordered_index(below.last)]
                case tree.Others(index=index):
                    ends = [index_of(index)] * 2
                case tree.IndexProduct(factors=(tree.Label(text=word), index)) if word.isalpha():
                    ends = [index_of(index)] * 2  # as in X_{pa(i)}
                case _:
                    ends = [index_of(below)] * 2
            written = tuple(end for end in ends if end)
            around = [spans[end.letter] for end in written if end.letter in spans]
            first, last = _widest(ends[0], spans, "first"), _widest(ends[1], spans, "last")
            is_in_range = any(not s or s.first.letter or s.last.letter for s in around)
            is_range = isinstance(below, tree.IndexRange)
            self.mentions.append(
                Mention(name, written, first, last, bool(around), is_range, is_in_range)
            )


def _widest(index: Index | None, spans: dict[str, Span | None], end: str) -> Index | None:
    if index is None or index.letter not in spans:
        return index
    span = spans[index.letter]
    return span and Index(*getattr(span, end)).plus(index.offset)


def looks_back(mention: Mention) -> bool:
    """As z_{t-1} does where t is counted."""
    is_earlier = any(index.letter and index.offset < 0 for index in mention.written)
    return mention.is_counted and not mention.is_range and is_earlier


def keys_with_overlap(mentions: Sequence[Mention]) -> set[str]:
    """The stems with no numbered member in which a name such as x_{<t} may hold part of another.

    Beside x_t and x_{>t} alone it can be one variable. Beside x_{t-1} or x_{<=t} it cannot.
    """
    keys = set()
    for key in _keys_with_others(mentions):
        parts = {(m.written, _relation(m)) for m in mentions if m.key == key}
        for (index, relation), (other_index, other) in combinations(parts, 2):
            is_shared = index != other_index or _SIDES[relation] & _SIDES[other]
            if is_shared and {relation, other} != {"="}:
                keys.add(key)
    return keys


def keys_with_counted_others(mentions: Sequence[Mention]) -> set[str]:
    """Those with no numbered member, in which x_{<t} stands under a sum or a product over t."""
    counted = (m.key for m in mentions if m.is_counted and _relation(m) != "=")
    return _keys_with_others(mentions).intersection(counted)


def _keys_with_others(mentions: Sequence[Mention]) -> set[str]:
    numbered = {m.key for m in mentions if m.last and not m.last.letter}
    return {m.key for m in mentions if m.written and _relation(m) != "="} - numbered


def _relation(mention: Mention) -> str:
    below = mention.name.subscripts[0]
    return below.relation if isinstance(below, tree.Others) else "="


def mentions_in(line: tree.Node) -> LineMentions:
    listed = LineMentions()
    listed.collect(line, {})
    return listed


def mentions_in_graph(line: tree.GraphLine) -> LineMentions:
    listed = LineMentions()
    spans = listed.inside(line.spans, {})
    for path in line.paths:
        listed.collect(path, spans)
    return listed
