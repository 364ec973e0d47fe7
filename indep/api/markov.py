"""Markov networks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import prod
from typing import Any

from indep.api.network import Network
from indep.api.table import Table, table_of
from indep.inference.packed import with_packing
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.model import Factor, Model
from indep.kernel.polynomials.rational import SymbolicJoint
from indep.kernel.tables.joint import Joint
from indep.models.entries import by_cell, read_cell, read_entry, with_tables
from indep.models.sources import read_graph, states_for
from indep.models.states import StateChoices, read_names, refuse_repeats
from indep.models.symbols import Symbols, cells
from indep.models.values import value_to_sympy
from indep.text.graph_text import graph_of
from indep.text.names import listing, quote
from indep.text.printing.printer import write_events


class MarkovNet(Network):
    """An undirected graph, and the normalised product of factors on its cliques.

    `graph` is text such as "A -- B -- C", edge pairs, or a networkx Graph. Each maximal clique
    has a factor of positive symbols until `with_factors`, or `factors`, replaces it.

    >>> MarkovNet("A -- B -- C").check("A _||_ C | B").status
    'proved'
    """

    def __init__(
        self,
        graph: Any,
        *,
        states: StateChoices | None = None,
        hidden: Any = (),
        factors: Mapping[Any, Any] | None = None,
    ) -> None:
        drawn = read_graph(graph, False, hidden)
        data = Model(
            "markov", states_for(drawn, states), drawn.clique_factors(), frozenset(drawn.hidden)
        )
        self._hold(data if factors is None else self._wrap(data).with_factors(factors)._data)

    @property
    def scopes(self) -> tuple[tuple[str, ...], ...]:
        """The variables of each factor; for a new network, the maximal cliques."""
        return tuple(factor.scope for factor in self._data.factors)

    def factor(self, *variables: Any) -> Table:
        """The factor on exactly these variables."""
        names = read_names(variables[0] if len(variables) == 1 else variables, self._data.states)
        matching = [factor for factor in self._data.factors if set(factor.scope) == set(names)]
        if len(matching) != 1:
            raise InputError(f"{len(matching)} factors are on {listing(names)}; see .scopes")
        return table_of(self._data, matching[0])

    def with_factors(self, factors: Mapping[Any, Any]) -> MarkovNet:
        """This network with factors of numbers or sympy expressions, zeros allowed.

        Each key is a clique, as ("A", "B"), and each value has an entry for every cell, keyed as
        "A=0, B=1" or (0, 1). A factor replaces any on the same variables, and a free factor goes
        once all its edges lie in given ones. The others stay.
        """
        if not isinstance(factors, Mapping):
            raise InputError('the factors are a dict such as {("A", "B"): {"A=0, B=0": 2, ...}}')
        data = self._data
        scopes = [self._clique(key) for key in factors]
        replaced = set(map(frozenset, scopes))
        kept = [factor for factor in data.factors if frozenset(factor.scope) not in replaced]
        symbols = {name: data.symbols[name] for factor in kept for name in factor.symbols}
        new = [
            _read_factor(data, scope, table, symbols)
            for scope, table in zip(scopes, factors.values(), strict=True)
        ]
        covered = {frozenset(p) for f in (*data.fixed, *new) for p in combinations(f.scope, 2)}
        kept = [
            factor
            for factor in kept
            if factor.rows is not None
            or len(factor.scope) == 1
            or not covered.issuperset(map(frozenset, combinations(factor.scope, 2)))
        ]
        return self._wrap(with_tables(data, kept + new, symbols))

    def _clique(self, key: Any) -> tuple[str, ...]:
        scope = read_names(key, self._data.states)
        if not scope or isinstance(key, set | frozenset):
            raise InputError(f"a factor's variables are a tuple such as ('A', 'B'), not {key!r}")
        refuse_repeats(scope, "the variables of a factor")
        for first, second in combinations(scope, 2):
            if second not in self._graph.neighbours[first]:
                edge = f"{quote(first)} -- {quote(second)}"
                raise InputError(f"the factor on {listing(scope)} needs the edge {edge}")
        return scope

    def symbolic(self) -> MarkovNet:
        """The same graph and states, with a free factor on each maximal clique."""
        factors = graph_of(self._data).clique_factors()
        return self._wrap(replace(self._data, factors=factors, symbols={}, admissible=None))

    def partition_function(self, *, timeout: float | None = None) -> Any:
        """The sum over all outcomes of the product of the factors, in sympy."""
        data = self._data
        for name in data.states:
            cells(data, (name,))
        if not all(factor.numeric for factor in data.factors):
            return value_to_sympy(SymbolicJoint(data, (), Budget(timeout)).partition(), data)
        total = with_packing(Joint.of(data, Budget(timeout))).partition()
        return value_to_sympy(Fraction(total, prod(f.integers[1] for f in data.factors)), data)

    def parameter_count(self) -> int | None:
        """The dimension of the family with free factors on these scopes.

        Each nonempty subset of a scope adds the product of its variables' states less one. None
        if a hidden variable has any number of states.
        """
        data = self._data
        if None in data.states.values():
            return None
        sizes = {name: len(states or ()) for name, states in data.states.items()}
        rank = self._graph.rank
        return sum(
            (sizes[name] - 1)
            * _weigh_subsets(
                {frozenset(n for n in f.scope if rank[n] < rank[name]) for f in holding}, sizes
            )
            for name, holding in data.factors_of.items()
        )


def _weigh_subsets(sets: set[frozenset[str]], sizes: Mapping[str, int]) -> int:
    """The sum, over each set that lies in one of `sets`, of the product of its sizes less one."""
    total = 0
    while len(sets := {s for s in sets if not any(s < other for other in sets)}) > 1:
        name = min(frozenset.union(*sets) - frozenset.intersection(*sets))
        total += (sizes[name] - 1) * _weigh_subsets({s - {name} for s in sets if name in s}, sizes)
        sets = {s - {name} for s in sets}
    return total + sum(prod(sizes[name] for name in only) for only in sets)


def _read_factor(data: Model, scope: tuple[str, ...], table: Any, symbols: Symbols) -> Factor:
    where = f"the factor on {listing(scope)}"
    all_cells = cells(data, scope)
    if isinstance(table, Table) and set(table.variables) == set(scope):
        table = {write_events(zip(table.variables, c, strict=True)): v for c, v in table.items()}
    if len(scope) == 1 and isinstance(table, list | tuple):
        table = (
            dict(zip(cells(data, scope), table, strict=False))
            if len(table) == len(data.states[scope[0]] or ())
            else None
        )
    if not isinstance(table, Mapping):
        key = write_events((name, (data.states[name] or "?")[0]) for name in scope)
        raise InputError(f"{where} needs an entry for each cell, as in {{'{key}': 2, ...}}")
    given = by_cell(table, read_cell, scope, data, where, "entries")
    rows = {
        cell: read_entry(value, symbols, f"{where}, at {key!r}")
        for (cell, value), key in zip(given.items(), table, strict=True)
    }
    for cell in all_cells:
        if cell not in rows:
            missing = write_events(zip(scope, cell, strict=True))
            raise InputError(f"{where} has no entry for {missing}; write 0 if it is impossible")
    if not any(rows.values()):
        raise InputError(f"all weights of {where} are zero")
    return Factor(scope, {cell: entry for cell, entry in rows.items() if entry})
