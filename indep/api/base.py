"""What every kind of model can do: give probabilities, check claims, and be mapped by graphs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from indep import api
from indep.api.arguments import Claims, numbered, switch
from indep.api.asking import ask
from indep.api.frozen import Frozen
from indep.api.readings import agreed, verdict_on
from indep.api.table import Table
from indep.api.verdict import Verdict
from indep.graphs.separation import Separation, separation_of
from indep.inference.few_symbols import fastest_joint
from indep.inference.posterior import Posterior
from indep.kernel.causal.interventions import check_causal
from indep.kernel.core.budget import Budget, check_size
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import (
    Equation,
    GraphClaim,
    GraphRelation,
    Identifiable,
    Independence,
    Slot,
    events_in,
    free_names,
    has_logarithm,
    writes_logarithm,
)
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question
from indep.kernel.core.wellformed import check_node
from indep.kernel.polynomials.rational import SymbolicJoint
from indep.kernel.tables.elimination import picker
from indep.kernel.tables.evaluate import assignments, evaluate
from indep.kernel.wellformed import check_model
from indep.models.relations import with_relations
from indep.models.residuals import SympyJoint, residuals_of
from indep.models.states import read_names
from indep.models.substitution import substituted
from indep.models.symbols import any_number_of_states
from indep.models.table_symbols import all_symbols, entry_at, with_free_tables
from indep.models.values import symbolic_entropy, value_to_sympy
from indep.search.discovery import minimal_imap, perfect_map
from indep.text.elaborate.ambiguity import likeliest
from indep.text.elaborate.declarations import Declarations
from indep.text.elaborate.passes import Reading
from indep.text.graph_text import graph_of
from indep.text.printing.printer import slots_of
from indep.text.reading import (
    IDENTIFIABLE,
    Asked,
    QuestionText,
    read_query,
    read_question,
    with_hints,
)

if TYPE_CHECKING:
    from indep.api.bayes import BayesNet
    from indep.api.markov import MarkovNet
    from indep.api.network import Network

Kind = TypeVar("Kind", "BayesNet", "MarkovNet")


class BaseModel(Frozen):
    """The kernel's `Model`, checked once, with the graph that separation walks."""

    _data: Model
    _graph: Separation

    @classmethod
    def _wrap(cls, data: Model) -> Self:
        model = object.__new__(cls)
        model._hold(data)
        return model

    def _hold(self, data: Model) -> None:
        check_model(data, Budget())
        self.__dict__.update(_data=data, _graph=separation_of(data))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._wrap, (self._data,)

    def _key(self) -> object:
        data = self._data
        tables: Counter[object] = Counter()
        for factor in data.factors:
            scope = sorted(factor.scope)
            pick = picker(factor.scope, scope)
            rows = factor.rows and frozenset((pick(cell), v) for cell, v in factor.rows.items())
            tables[tuple(scope), data.directed and factor.scope[-1], rows] += 1
        symbols = dict(data.symbols), frozenset(data.admissible or ())
        return type(data), data.kind, dict(data.states), data.hidden, symbols, tables

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseModel) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(frozenset(self._data.states))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The names of the variables, hidden ones included."""
        data = self._data
        return tuple(graph_of(data).nodes if data.hidden else data.states)

    @property
    def states(self) -> Mapping[str, tuple[str, ...] | None]:
        """Each variable's state names; None for a hidden variable with any number."""
        return MappingProxyType(self._data.states)

    @cached_property
    def symbols(self) -> tuple[Any, ...]:
        """The sympy symbols of the tables: one for each free entry, and those that were given."""
        return all_symbols(self._data)

    def symbol(self, entry: str) -> Any:
        """One entry of a table in sympy, such as "P(S=1 | C=0)" or "phi(A=0, B=1)".

        The last entry of a free row is 1 minus the others, and so is no single symbol.
        """
        return entry_at(self._data, entry)

    def subs(self, changes: Mapping[Any, Any]) -> Self:
        """This model with numbers or sympy expressions in the place of what the keys name.

        A symbol is replaced wherever it stands. An entry such as "P(S=1 | C=0)", or a row such as
        "P(S | C=0)", is replaced just there. The other numbers of its row keep their proportions.

        >>> from indep import BayesNet
        >>> BayesNet("C -> S").subs({"P(S=1 | C=0)": 0.1}).cpt("S")["C=0"]
        [9/10, 1/10]
        """
        return self._wrap(substituted(self._data, changes))

    def joint(self) -> Table:
        """The probability of each outcome of all the `variables`, as a product of entries."""
        values = SympyJoint(self._data).table(self.variables)
        return Table(self.variables, values)

    def residuals(self, claim: Any, *, timeout: float | None = None) -> Table:
        """For each cell of an independence or an equation, what is zero just where it holds there.

        They are left unexpanded, and are built by sympy alone, so they check `check` from outside.

        >>> from indep import BayesNet
        >>> [r.expand() for r in BayesNet("X -> Z <- Y").residuals("X _||_ Y").values()]
        [0, 0, 0, 0]
        """
        budget = Budget(timeout)
        data, (claim,), _ = with_relations(self._data, [claim])
        _, (parsed,), reading = read_question([], [("", claim)], Declarations(data), budget=budget)
        if not isinstance(parsed, Independence | Equation) or has_logarithm(parsed):
            raise InputError("residuals are of one independence, or one equation of probabilities")
        with with_hints(reading.setting):
            check_node(parsed, reading.setting)
        slots, values = residuals_of(cast(Model, reading.setting.model), parsed, budget)
        return Table(_headings(slots), values)

    def prob(self, expression: str, *, assume: Claims = (), timeout: float | None = None) -> Any:
        """The exact value of a probability expression, such as "P(S=1 | W=1)", in sympy.

        If some variables have no state, the result is a Table over them, with nan where the
        expression is undefined. `assume` takes header lines, such as "event A" or "let m = ...".
        """
        budget, asked = Budget(timeout), [("", expression)]
        text = QuestionText(
            numbered(assume, "assumption"), asked, Declarations(self._data), True, budget
        )
        readings = likeliest(text.readings())
        return agreed(readings, lambda r: self._value(expression, r, budget), _shown_value)[1]

    def _value(self, expression: str, reading: Reading[Asked], budget: Budget) -> Any:
        import sympy

        (stated, (parsed,)), setting = reading.content, reading.setting
        if stated or setting.functions:
            raise InputError("prob takes only lines that declare states, events or abbreviations")
        data = cast(Model, setting.model)
        with with_hints(setting):
            check_node(parsed, setting)
        if setting.causal:
            check_causal(Question(Equation(parsed, parsed), (), setting), budget)
        mentioned = [name for name, _ in events_in(parsed)]
        for name in () if data.numeric else self._graph.relevant(mentioned):
            if data.states[name] is None:
                raise any_number_of_states(name)
        joint, slots = fastest_joint(data, parsed, budget), free_names(parsed)
        names = _headings(slots)
        joint.nats = setting.nats
        if isinstance(joint, SymbolicJoint) and writes_logarithm(parsed):
            raise InputError("a logarithm needs numbers; take sympy.log of a probability instead")
        if isinstance(joint, SymbolicJoint) and has_logarithm(parsed):
            return symbolic_entropy(joint, parsed, data)
        joint.everywhere = False
        values: dict[tuple[str, ...], Any] = {}
        posterior = Posterior.of(joint, parsed)
        for assignment in assignments(joint, slots):
            check_size(len(values))
            value = (
                posterior.value(assignment)
                if posterior
                else evaluate(joint, parsed, assignment, {})
            )
            values[tuple(assignment.values())] = (
                sympy.nan if value is None else value_to_sympy(value, data)
            )
        if not names and values[()] is sympy.nan:
            raise InputError(
                f"{expression.strip()} is undefined: it conditions on an event of probability "
                "zero, or divides by zero"
            )
        return Table(names, values) if names else values[()]

    def check(
        self,
        claim: Any,
        *,
        assume: Claims = (),
        gaussian: bool = False,
        method: str | None = None,
        timeout: float | None = None,
    ) -> Verdict:
        """Prove or refute a claim, in the instances of the model that meet what is `assume`d.

        A claim or a premise is text, a `Statement`, or a sympy relation in the model's `symbols`.
        `method` chooses how to prove: "factor" works on whole tables, "polynomial" on their
        entries. By default the cheaper is tried first. With `gaussian` it is asked of the linear
        models on the graph.
        """
        if isinstance(claim, str) and IDENTIFIABLE.match(claim) and not assume:
            return self._identify(claim, timeout)
        budget = Budget(timeout)
        premises = numbered(assume, "assumption")
        lines = [claim, *(line for _, line in premises)]
        data, (claim, *stated), remarks = with_relations(self._data, lines)
        text = QuestionText(
            [(place, line) for (place, _), line in zip(premises, stated, strict=True)],
            [("", claim)],
            Declarations(data, gaussian=switch("gaussian", gaussian)),
            budget=budget,
        )
        if method not in (None, "factor", "polynomial"):
            raise InputError(f'method={method!r} is neither "factor" nor "polynomial"')
        if method == "polynomial" and text.declarations.gaussian:
            raise InputError('method="polynomial" expands tables, and Gaussians have none')
        return verdict_on(
            text, lambda asked, left, notes: ask(asked, left, method, *notes, *remarks), budget
        )

    def _identify(self, query: str, timeout: float | None) -> Verdict:
        budget, data = Budget(timeout), self._data
        if data.directed and data.fixed:
            data = with_free_tables(data)
        asked, reading = read_query(query, data)
        return ask(Question(Identifiable(asked), (), reading.setting), budget, None, *reading.notes)

    def _relate(self, relation: GraphRelation, graph: Network, timeout: float | None) -> Verdict:
        if not isinstance(graph, BaseModel) or graph._data.kind == "table":
            raise InputError(f"expected a BayesNet or a MarkovNet, not {type(graph).__name__}")
        drawn = graph_of(graph._data)
        if relation != "factorizes":  # the others are about separation, which counts no states
            drawn.sizes = {}
        claim = GraphClaim(relation, drawn.bare_model())
        return self.check(claim, timeout=timeout)

    def factorizes(self, graph: Network, *, timeout: float | None = None) -> Verdict:
        """Is this a product of one table for each family, or each clique, of the graph?"""
        return self._relate("factorizes", graph, timeout)

    def minimal_imap(
        self, order: Iterable[Any] | None = None, *, timeout: float | None = None
    ) -> BayesNet:
        """The sparsest Bayesian network whose arrows follow the order and that is an I-map."""
        names = self._data.observed if order is None else read_names(order, self._data.states)
        graph = minimal_imap(self._graph, names, Budget(timeout))
        return api.BayesNet(graph, states=self._observed_states())

    def minimal_undirected_imap(self, *, timeout: float | None = None) -> MarkovNet:
        """The one sparsest undirected I-map. A positive distribution always has one."""
        graph = minimal_imap(self._graph, None, Budget(timeout))
        return api.MarkovNet(graph, states=self._observed_states())

    def perfect_map(self, kind: type[Kind], *, timeout: float | None = None) -> Kind | None:
        """A BayesNet or MarkovNet with exactly these independences, or None if there is none."""
        graph = perfect_map(self._graph, _is_directed(kind), Budget(timeout))
        return None if isinstance(graph, str) else kind(graph, states=self._observed_states())

    def why_no_perfect_map(self, kind: type[Kind], *, timeout: float | None = None) -> str | None:
        """The reason why `perfect_map` gives None; None if it gives a map."""
        graph = perfect_map(self._graph, _is_directed(kind), Budget(timeout))
        return graph if isinstance(graph, str) else None

    def _observed_states(self) -> dict[str, tuple[str, ...]]:
        return {name: self._data.states[name] or () for name in self._data.observed}


def _headings(slots: Iterable[Slot]) -> tuple[str, ...]:
    return tuple(slot if isinstance(slot, str) else str(slots_of([slot])) for slot in slots)


def _shown_value(value: Any) -> str:
    return " ".join(str(value).split())


def _is_directed(kind: object) -> bool:
    if kind is not api.BayesNet and kind is not api.MarkovNet:
        raise InputError(f"the kind of map is the class BayesNet or MarkovNet, not {kind!r}")
    return kind is api.BayesNet
