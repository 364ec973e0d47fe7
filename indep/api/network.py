"""What Bayesian and Markov networks share: questions to the graph."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from indep.api.base import BaseModel
from indep.api.statement import Statement, as_statement
from indep.api.table import fixed_tables
from indep.api.verdict import Verdict
from indep.explain.overview import summary
from indep.graphs import separators
from indep.graphs.listing import LISTINGS, blanket
from indep.graphs.paths import Path, paths
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.models import remainder
from indep.models.linear import symbolic_covariance
from indep.models.states import read_names
from indep.render.blocks import Block
from indep.render.display import Displayed, draw
from indep.text.graph_text import graph_of, unnamed_parent
from indep.text.names import quote, unknown_name
from indep.text.printing.graphs import write_graph

if TYPE_CHECKING:
    from indep.render.picture.scene import Scene

_LONGEST_REPR = 300


class Network(BaseModel, Displayed, ABC):
    def __repr__(self) -> str:
        text = write_graph(graph_of(self._data))
        if len(text) > _LONGEST_REPR:
            text = f"{len(self.variables):,} variables"
        return f"<{type(self).__name__}: {text}>"

    @property
    def hidden(self) -> frozenset[str]:
        return self._data.hidden.intersection(self.variables)

    @cached_property
    def graph(self) -> Any:
        """A read-only networkx graph, whose hidden nodes have the attribute "hidden".

        `A <-> B` is a hidden parent named "A<->B", so that networkx's own d-separation is right.
        """
        import networkx

        data, drawn = self._data, graph_of(self._data)
        graph = networkx.DiGraph() if data.directed else networkx.Graph()
        graph.add_nodes_from((n, {"hidden": True} if n in data.hidden else {}) for n in data.states)
        graph.add_edges_from([*drawn.arrows, *drawn.lines])
        graph.add_edges_from((unnamed_parent(*pair), n) for pair in drawn.bidirected for n in pair)
        if note := remainder.of_graph(data):  # from which `convert` puts back the states
            graph.graph[remainder.KEY] = str(note)
        return networkx.freeze(graph)

    def covariance(self, *, timeout: float | None = None) -> Any:
        """The sympy covariance matrix of the linear models on the graph, ordered as `variables`.

        Its symbols are the weights w(A->B) and the errors' v(A) and c(A<->B); or, for an undirected
        graph, the entries k(A) and k(A--B) of the inverse. Names index it too, as in ["A", "B"].
        """
        return symbolic_covariance(self._data, self.variables, Budget(timeout))

    def _sets(self, x: Any, y: Any, given: Any = ()) -> tuple[set[str], set[str], set[str]]:
        known = self._data.states
        z = set(read_names(() if given is None else given, known))
        first, second = set(read_names(x, known)) - z, set(read_names(y, known)) - z
        if not first.isdisjoint(second):
            raise InputError(
                f"{quote(min(first & second))} stands on both sides; remove it from one"
            )
        return first, second, z

    def _observed(self, names: Any) -> tuple[str, ...]:
        variables = read_names(names, self._data.states)
        if hidden := self._data.hidden.intersection(variables):
            name = quote(min(hidden))
            raise InputError(f"{name} is hidden; this question is about observed variables")
        return variables

    def separated(self, x: Any, y: Any, given: Any = ()) -> bool:
        """Does the graph alone separate x from y? Each argument is a name or several."""
        return self._graph.separated(*self._sets(x, y, given))

    def paths(self, x: Any, y: Any, given: Any = ()) -> Iterator[Path]:
        """Each path between two variables, shortest first, with the variables that block it."""
        first, second, z = self._sets([x], [y], given)
        return paths(self._graph, min(first), min(second), z) if first and second else iter(())

    def markov_blanket(self, variable: Any) -> frozenset[str]:
        """The smallest set of observed variables that separates this one from the others."""
        return blanket(self._graph, *self._observed([variable]))

    def independencies(self, kind: str = "minimal") -> Iterator[Statement]:
        """The statements that the graph implies: "local", "pairwise", "minimal" or "all"."""
        if not isinstance(kind, str) or kind not in LISTINGS:
            raise unknown_name("kind of list", str(kind), LISTINGS)
        return map(as_statement, LISTINGS[kind](self._graph))

    def minimal_separators(self, x: Any, y: Any) -> Iterator[frozenset[str]]:
        """Each separating set with no needless member. None at all differs from the empty set."""
        first, second, _ = self._sets(list(self._observed(x)), list(self._observed(y)))
        return separators.minimal_separators(self._graph, sorted(first), sorted(second))

    def minimum_separator(self, x: Any, y: Any) -> frozenset[str] | None:
        """A smallest separating set, or None if nothing separates them."""
        first, second, _ = self._sets(list(self._observed(x)), list(self._observed(y)))
        return separators.minimum_separator(self._graph, sorted(first), sorted(second))

    def equivalent(self, other: Network, *, timeout: float | None = None) -> Verdict:
        """Do the two graphs imply the same statements about their observed variables?"""
        return self.symbolic()._relate("equivalent", other, timeout)

    def is_imap(self, distribution: BaseModel, *, timeout: float | None = None) -> Verdict:
        """Does each statement that this graph implies hold in the distribution or model?"""
        return _model(distribution)._relate("imap", self, timeout)

    def is_minimal_imap(self, distribution: BaseModel, *, timeout: float | None = None) -> Verdict:
        """Is this an I-map that ceases to be one when any edge is removed?"""
        return _model(distribution)._relate("minimal_imap", self, timeout)

    def to_svg(self, *, around: Any = ()) -> str:
        """A picture of the graph, or of the variables nearest to those named in `around`."""
        return draw(self._scene(read_names(around, self._data.states)))

    def _scene(self, around: tuple[str, ...] = ()) -> Scene:
        from indep.explain.graphs.drawing import network_scene

        return network_scene(self._graph, around)

    def _blocks(self) -> list[Block]:
        return summary(self._data, self.parameter_count()) + fixed_tables(self._data)

    @abstractmethod
    def parameter_count(self) -> int | None:
        """The free parameters; None if a hidden variable has any number of states."""

    @abstractmethod
    def symbolic(self) -> Network:
        """The same graph and states, with every table free again."""


def _model(distribution: object) -> BaseModel:
    if not isinstance(distribution, BaseModel):
        raise InputError(f"expected a model or a Distribution, not {type(distribution).__name__}")
    return distribution
