"""The nodes and edges that graph text stands for."""

from collections.abc import Iterator
from typing import NamedTuple

from indep.kernel.core.budget import Budget
from indep.text.elaborate.indices import Expansion
from indep.text.plain import plain_paths
from indep.text.syntax.graphs import DOTTED, graph_lines


class Step(NamedTuple):
    """Nodes, each joined by an edge of that sign to each of those before."""

    before: list[str]
    sign: str
    nodes: list[str]
    hidden: list[tuple[str, int]]  # each with its number of states, or 0


def graph_steps(text: str, known: list[str], clock: Budget | None) -> Iterator[Step]:
    """A name that is `known` already keeps its encoding."""
    expansion = Expansion(clock)
    expansion.declared_words = known.copy
    if (paths := plain_paths(text)) is not None:
        for words in paths:
            expansion.pay(len(words))
            yield Step([], "", words[:1], [])
            for place in range(1, len(words), 2):
                yield Step([words[place - 1]], words[place], [words[place + 1]], [])
        return
    for line in graph_lines(text, clock):
        for indices in expansion.repetitions(line.spans):
            for path in line.paths:
                before: list[str] = []
                for sign, vertices in path.steps:
                    if sign.startswith(DOTTED):
                        raise path.at.error("one network has one size; end the dots at a number")
                    step = Step(before, sign, [], [])
                    for vertex in vertices:
                        names = expansion.plain_names(vertex.name, indices)
                        step.nodes.extend(names)
                        if vertex.hidden:
                            step.hidden.extend((name, vertex.size) for name in names)
                    if indices:
                        expansion.size += len(before) * len(step.nodes)
                    expansion.pay(len(before) * len(step.nodes))
                    yield step
                    before = step.nodes
