"""Bayesian networks."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from math import prod
from typing import TYPE_CHECKING, Any

from indep import api
from indep.api.markov import MarkovNet
from indep.api.network import Network
from indep.api.statement import Statement
from indep.api.table import Table, table_of
from indep.api.verdict import Verdict
from indep.graphs.adjustment import Adjustment
from indep.graphs.classes import mag_of
from indep.graphs.constraints import verma_equations
from indep.graphs.equivalence import essential_graph
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError, LimitError
from indep.kernel.core.model import Factor, Model, is_bare
from indep.kernel.core.settings import Ancestral
from indep.models.conditionals import read_table
from indep.models.entries import with_tables
from indep.models.mutilation import intervened
from indep.models.rows import RowSums
from indep.models.sources import read_graph, states_for
from indep.models.states import StateChoices, read_names
from indep.models.symbols import spell_out
from indep.models.table_symbols import with_free_tables
from indep.text.graph_text import graph_of
from indep.text.names import unknown_name
from indep.text.printing.spelling import spelling

if TYPE_CHECKING:
    from indep.api.classes import EssentialGraph, GraphClass


class BayesNet(Network):
    """A directed acyclic graph with a conditional table for each variable.

    `graph` is text such as "C -> S -> W; C -> R -> W", edge pairs, or a networkx DiGraph. The
    tables are free symbols until `with_cpts` fills them. A variable has the states "0" and "1",
    and a hidden one any number, unless `states` gives a count or names.

    >>> BayesNet("X -> Z <- Y").check("X _||_ Y").status
    'proved'
    """

    def __init__(self, graph: Any, *, states: StateChoices | None = None, hidden: Any = ()) -> None:
        drawn = read_graph(graph, True, hidden)
        parents = drawn.parents()
        data = Model(
            "bayes",
            dict.fromkeys(parents) | states_for(drawn, states),
            tuple(Factor((*above, name)) for name, above in parents.items()),
            frozenset(drawn.hidden | (parents.keys() - drawn.nodes.keys())),
        )
        self._hold(data)

    def cpt(self, variable: Any) -> Table:
        """The table of a variable given its parents. A free row ends in one minus the others."""
        (name,) = read_names([variable], self._data.states)
        return table_of(self._data, self._data.tables[name])

    def with_cpts(self, tables: Mapping[Any, Any]) -> BayesNet:
        """This network with some tables replaced by numbers or sympy expressions.

        A table is a dict from the parents' states, as "S=0, R=1", to a row; without parents it is
        just the row. A row is a list in the order of the states, or a dict keyed by them.
        """
        if not isinstance(tables, Mapping):
            raise InputError('the tables are a dict such as {"A": [0.5, 0.5]}')
        data = self._data
        names = read_names(list(tables), data.states)
        replaced = set(names)
        kept = (factor for factor in data.fixed if factor.scope[-1] not in replaced)
        symbols = {name: data.symbols[name] for factor in kept for name in factor.symbols}
        sums = RowSums()
        new = {
            name: read_table(data, name, table, symbols, sums)
            for name, table in zip(names, tables.values(), strict=True)
        }
        sums.warn()
        factors = [new.get(factor.scope[-1], factor) for factor in data.factors]
        return self._wrap(with_tables(data, factors, symbols))

    def do(self, settings: Mapping[Any, Any] | str) -> BayesNet:
        """The network in which these variables, as in {"X": 1}, lose their parents and are set.

        >>> BayesNet("Z -> X -> Y; Z -> Y").do({"X": 1}).prob("P(X=1)")
        1
        """
        return self._wrap(intervened(self._data, settings))

    def constraints(self, *, timeout: float | None = None) -> Iterator[str]:
        """Lazily, the equations that hidden variables leave beyond the graph's independences.

        They are the Verma constraints. Each is a claim that `check` proves.

        >>> next(BayesNet("A -> B -> C -> D; B <-> D").constraints())
        'sum_B P(D | C, B, A=0) P(B | A=0) = sum_B P(D | C, B, A=1) P(B | A=1)'
        """
        if isinstance(self._data, Ancestral):
            raise InputError("the members of a MAG or a PAG may differ on these; give one DAG")
        equations = verma_equations(self._graph, Budget(timeout))
        return (str(spelling([e], self._data.states, {})(e)) for e in equations)

    def symbolic(self) -> BayesNet:
        """The same graph and states, with every table free again."""
        data = self._data
        if not data.fixed:
            return self
        return self._wrap(with_free_tables(data))

    def parameter_count(self) -> int | None:
        """The free parameters of the graph; None if a hidden variable has any number of states."""
        states = self._data.states
        if None in states.values():
            return None
        sizes = {name: len(listed or ()) for name, listed in states.items()}
        families = self._data.parents.items()
        return sum((sizes[name] - 1) * prod(sizes[p] for p in above) for name, above in families)

    def moralize(self, *, tables: bool = True) -> MarkovNet:
        """The undirected graph that joins each family, with the tables as its factors.

        With `tables=False` it has free factors instead.
        """
        data = self._data
        if not tables:
            free = tuple(Factor(factor.scope) for factor in data.factors)
            return MarkovNet._wrap(Model("markov", data.states, free, data.hidden)).symbolic()
        try:
            spelled = [spell_out(data, factor) for factor in data.factors]
        except (InputError, LimitError) as error:
            kind = LimitError if isinstance(error, LimitError) else InputError
            raise kind(f"{error}; moralize(tables=False) gives the graph alone") from None
        symbols = {name: known for _, new in spelled for name, known in new.items()}
        symbols |= data.symbols
        factors = tuple(factor for factor, _ in spelled)
        # Nothing in a factor says that a row such as [p, q] sums to 1.
        rows = (tuple(row) for factor in data.fixed for row in factor.by_parents().values())
        summing = tuple(dict.fromkeys([*filter(is_bare, rows), *(data.admissible or ())])) or None
        return MarkovNet._wrap(Model("markov", data.states, factors, data.hidden, symbols, summing))

    def lost_by_moralizing(self) -> Iterator[Statement]:
        """The "minimal" independences that the moral graph no longer shows."""
        moral = self.moralize(tables=False)
        return (
            s for s in self.independencies("minimal") if not moral._graph.separated(s.x, s.y, s.z)
        )

    def identify(self, query: str, *, timeout: float | None = None) -> Verdict:
        """Do data fix an effect such as "P(Y | do(X), W)"? It asks about the graph alone.

        If so the verdict has a `formula`, and if not, two `witnesses`.

        >>> BayesNet("Z -> X -> Y; Z -> Y").identify("P(Y | do(X))").formula
        'sum_Z P(Y | X, Z) P(Z)'
        """
        return self._identify(query, timeout)

    def adjustment_sets(self, x: Any, y: Any, kind: str = "minimal") -> Iterator[frozenset[str]]:
        """Each "minimal" set Z, or "all", for which P(y | do(x)) is sum_Z P(y | x, Z) P(Z).

        They are listed lazily. None at all differs from the empty set.
        """
        if isinstance(self._data, Ancestral):
            return api.GraphClass(graph_of(self._data), "mag").adjustment_sets(x, y, kind)
        return self._adjustment(x, y, kind)

    def _adjustment(
        self, x: Any, y: Any, kind: str, barred: Collection[str] = ()
    ) -> Iterator[frozenset[str]]:
        if kind not in ("minimal", "all"):
            raise unknown_name("kind of list", str(kind), ("minimal", "all"))
        first, second, _ = self._sets(list(self._observed(x)), list(self._observed(y)))
        if not (first and second):
            raise InputError("an effect needs an exposure and an outcome; name one of each")
        criterion = Adjustment(self._graph, first, second, barred)
        return criterion.minimal() if kind == "minimal" else criterion.every()

    def essential_graph(self) -> EssentialGraph:
        """What all equivalent DAGs share. Two DAGs are equivalent exactly if these are equal."""
        if self._data.hidden:
            raise InputError("an essential graph needs all variables observed; use equivalent()")
        graph = essential_graph(self._graph)
        return api.EssentialGraph(graph.nodes, graph.arrows, graph.lines)

    def mag(self, *, timeout: float | None = None) -> GraphClass:
        """The maximal ancestral graph: the same independences, on the observed variables alone."""
        return api.GraphClass(mag_of(self._graph, Budget(timeout)), "mag")
