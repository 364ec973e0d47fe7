"""A model's graph, indexed for searching."""

from collections.abc import Container, Iterable
from functools import cached_property
from graphlib import TopologicalSorter

from indep.kernel.core.model import Model, ancestors

Adjacency = dict[str, dict[str, None]]  # the inner dicts are ordered sets


class Structure:
    """A model's graph. Each index is made when it is first asked for."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.directed = model.directed
        self.parents = model.parents if model.directed else {}

    @cached_property
    def rank(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.model.states)}

    def in_order(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(names, key=self.rank.__getitem__))

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {name: [] for name in self.model.states}
        for child, parents in self.parents.items():
            for parent in parents:
                children[parent].append(child)
        return children

    @cached_property
    def constants(self) -> frozenset[str]:
        """The variables with one state, through which no dependence flows."""
        return frozenset(
            name for name, states in self.model.states.items() if states and len(states) == 1
        )

    @cached_property
    def topological(self) -> tuple[str, ...]:
        return tuple(TopologicalSorter(self.parents).static_order())

    @cached_property
    def neighbours(self) -> Adjacency:
        """The skeleton."""
        if not self.directed:
            return self.moral(self.model.states)
        return {n: dict.fromkeys((*self.parents[n], *self.children[n])) for n in self.model.states}

    def relevant(self, names: Iterable[str]) -> Iterable[str]:
        """The variables that a path between these names, or opened by them, can use."""
        return ancestors(self.parents, names) if self.directed else self.model.states

    def descendants(self, name: str) -> Container[str]:
        """The name itself included."""
        return ancestors(self.children, [name])

    def moral(self, names: Iterable[str]) -> Adjacency:
        """The moral graph of an ancestral set; for an undirected model, the graph itself."""
        near: Adjacency = {name: {} for name in names}
        if self.directed:
            scopes = [(*self.parents[name], name) for name in near]
        else:
            scopes = [factor.scope for factor in self.model.factors]
        for scope in scopes:
            _join(near, scope)
        return near

    def observed_moral(self, names: Iterable[str]) -> Adjacency:
        """The moral graph without its hidden variables, whose neighbours are joined instead."""
        near = self.moral(names)
        for name in [name for name in near if name in self.model.hidden]:
            around = near.pop(name)
            for other in around:
                del near[other][name]
            _join(near, tuple(around))
        return near


def _join(near: Adjacency, clique: tuple[str, ...]) -> None:
    for name in clique:
        near[name].update((other, None) for other in clique if other != name)
