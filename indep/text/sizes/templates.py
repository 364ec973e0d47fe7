"""A model for every size, from graph text whose indices have letters."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

from indep.kernel.core.sizes import Edges, Index, Span, Template
from indep.kernel.sizes.members import indices_of
from indep.text.elaborate.indices import Expansion
from indep.text.sizes.dots import without_dots
from indep.text.sizes.mentions import LineMentions
from indep.text.sizes.surface import (
    ONE_SIZE,
    NotGeneralError,
    index_of,
    key_of,
    letters_in,
    unused_letter,
    written_index,
)
from indep.text.sizes.translation import Translation, span_of
from indep.text.syntax import tree
from indep.text.syntax.graphs import DOTTED


def graph_without_dots(line: tree.GraphLine) -> list[tree.GraphLine]:
    """X_1 -> X_2 -> ... -> X_N is X_{i-1} -> X_i for i = 2..N, which may be empty."""
    chains, paths = [], []
    for path in without_dots(line).paths:
        steps: list[tuple[str, tuple[tree.Vertex, ...]]] = []
        for sign, vertices in path.steps:
            if sign.startswith(DOTTED):
                chains.append(_chain(steps, sign.removeprefix(DOTTED), vertices[0], line))
                paths.append(tree.Path(path.at, tuple(steps)))
                steps, sign = [], ""
            steps.append((sign, vertices))
        paths.append(tree.Path(path.at, tuple(steps)))
    return [replace(line, paths=tuple(paths)), *chains]


def _numbered(vertex: tree.Vertex) -> tuple[str, Index] | None:
    name = vertex.name
    if isinstance(name, tree.Name) and len(name.subscripts) == 1:
        index = index_of(name.subscripts[0])
        return index and (name.stem, index)
    return None


def _chain(
    steps: list[tuple[str, tuple[tree.Vertex, ...]]],
    sign: str,
    last: tree.Vertex,
    line: tree.GraphLine,
) -> tree.GraphLine:
    """The steps that lead up to the dots become part of the chain, and leave `steps`."""
    at, start, end = last.at, _numbered(steps[-1][1][0]), _numbered(last)
    if not (start and end and start[0] == end[0] and end[1].letter):
        raise at.error("dots join two members of one family, as in X_1 -> ... -> X_N")
    stem, first = start
    while len(steps) > 1 and steps[-1][0] == sign:
        if list(map(_numbered, steps[-2][1])) != [(stem, first.plus(-1))]:
            break
        first = first.plus(-1)
        steps.pop()
    counter = unused_letter(letters_in(line))
    tail, head = (
        (tree.Vertex(at, tree.Name(at, stem, (written_index(at, Index(counter, lag)),))),)
        for lag in (-1, 0)
    )
    span = tree.Span(at, counter, written_index(at, first.plus(1)), written_index(at, end[1]))
    return tree.GraphLine(at, (tree.Path(at, (("", tail), (sign, head))),), (*line.spans, span))


@dataclass
class TemplateReader:
    translation: Translation
    others: dict[str, None] = field(default_factory=dict)
    edges: dict[Edges, None] = field(default_factory=dict)
    signs: set[str] = field(default_factory=set)

    def template(self) -> Template:
        return Template("--" not in self.signs, tuple(self.others), tuple(self.edges))

    def add(self, line: tree.GraphLine) -> None:
        for path in line.paths:
            for _, vertices in path.steps:
                for vertex in vertices:
                    self._names(vertex)
            for (_, before), (sign, after) in pairwise(path.steps):
                self.signs.add(sign.replace("<-", "->") if len(sign) == 2 else sign)
                if sign not in ("->", "<-", "--") or len(self.signs) > 1:
                    cause = "a model for every size has only arrows, or only lines"
                    raise path.at.error(f"{cause}; name any hidden parent", NotGeneralError)
                pairs = product(after, before) if sign == "<-" else product(before, after)
                for tail, head in pairs:
                    self.edges.update(dict.fromkeys(self._edges(tail, head, line)))

    def _names(self, vertex: tree.Vertex) -> dict[str, set[str]]:
        """Each with its letters."""
        name, families = vertex.name, self.translation.roles.families
        if vertex.size:
            cause = f"a model for every size has no fixed states; leave them out, or {ONE_SIZE}"
            raise vertex.at.error(cause, NotGeneralError)
        start = name.start if isinstance(name, tree.Row) else name
        if start.quoted or key_of(start) not in families:
            names = Expansion().plain_names(name, {})
            self.others.update(dict.fromkeys(names))
            return {name: set() for name in names}
        members = self.translation.members(name)
        return {str(part): {index.letter for index in indices_of(part)} for part in members}

    def _edges(self, tail: tree.Vertex, head: tree.Vertex, line: tree.GraphLine) -> Iterator[Edges]:
        """An edge is repeated only by the ranges that it needs."""
        roles, listed = self.translation.roles, LineMentions()
        counters = listed.inside(line.spans, {})
        listed.collect(tail, counters)
        listed.collect(head, counters)
        positions = [roles.span_of(p, listed.mentions) for p in roles.positions_in(listed.mentions)]
        for (first, some), (second, more) in product(
            self._names(tail).items(), self._names(head).items()
        ):
            letters, spans = some | more, list[Span]()
            for span in reversed([*positions, *map(span_of, line.spans)]):
                if not span.counter:
                    raise line.at.error("an edge is repeated by a range, as in `for i = 2..N`")
                if span.counter in letters:
                    letters |= {span.first.letter, span.last.letter}
                    spans.insert(0, span)
            yield Edges(first, second, tuple(spans))
