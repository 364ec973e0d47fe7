"""Classes of graphs, as discovery tools give them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NoReturn, cast

from indep.api.arguments import Claims, numbered
from indep.api.asking import ask
from indep.api.bayes import BayesNet
from indep.api.frozen import Frozen
from indep.api.markov import MarkovNet
from indep.api.statement import Statement, as_statement
from indep.api.verdict import Verdict
from indep.graphs import classes, equivalence
from indep.graphs.class_adjustment import forbidden_in_class
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import InputError
from indep.kernel.core.language import And, Claim, Independence, conjuncts, events_in
from indep.kernel.core.model import Model
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.settings import Ancestral
from indep.models.states import read_names
from indep.text.elaborate.declarations import Declarations
from indep.text.graph_text import Graph, parse_graph
from indep.text.names import listing, quote, unknown_name
from indep.text.printing.graphs import write_graph
from indep.text.reading import read_question

_ONE_MEMBER = "members of the class may differ on this; ask it of one DAG"


class GraphClass(Frozen):
    """A CPDAG, a MAG or a PAG. Its members agree on independences, so one answers for all.

    `graph` is graph text, with @ for a circle. Unless `kind` says "cpdag", "mag" or "pag", circles
    make it a PAG, and <-> a MAG. A network whose file marks variables as selected loads as one of
    kind "graph", and they are given in every answer.

    >>> GraphClass("A -- B -> D <- C").separated("A", "C")
    True
    """

    kind: str
    _drawn: Graph
    _member: BayesNet | MarkovNet
    _selected: tuple[str, ...]

    def __init__(self, graph: str | EssentialGraph | Graph, kind: str | None = None) -> None:
        if not isinstance(graph, str | EssentialGraph | Graph):
            raise InputError(f"a class of graphs is graph text, not {type(graph).__name__}")
        drawn = graph if isinstance(graph, Graph) else parse_graph(str(graph), mixed=True)
        if drawn.selected and (kind or drawn.kind) in (None, "graph"):
            network = (MarkovNet if drawn.lines else BayesNet)(drawn)
            self.__dict__.update(
                kind="graph", _drawn=drawn, _member=network, _selected=tuple(drawn.selected)
            )
            return
        least = "pag" if drawn.circled else "mag" if drawn.bidirected else "cpdag"
        kinds = ["cpdag", "mag", "pag"]
        kind = kind or max(drawn.kind or least, least, key=kinds.index)
        if kind not in kinds:
            raise unknown_name("kind of class", str(kind), kinds)
        if kinds.index(kind) < kinds.index(least):
            raise InputError(f"a {kind.upper()} has no such edges; this may be a {least.upper()}")
        if drawn.hidden:
            raise InputError(f"a {kind.upper()} shows only observed variables; remove the hidden")
        if kind == "cpdag":
            dag, selected = classes.extension(drawn), tuple[str, ...]()
        else:
            dag, selected = classes.canonical(classes.without_circles(drawn))
        selected += tuple(drawn.selected)
        self.__dict__.update(kind=kind, _drawn=drawn, _member=BayesNet(dag), _selected=selected)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self._drawn.nodes)

    def __str__(self) -> str:
        marks = [f"{quote(name)} [selected]" for name in self._drawn.selected]
        return "; ".join([write_graph(self._drawn), *marks])

    def __repr__(self) -> str:
        return f"<GraphClass {self.kind}: {str(self)[:300]}>"

    def __eq__(self, other: object) -> bool:
        """Whether the two are of one kind, with the same edges."""
        other = GraphClass(other) if isinstance(other, EssentialGraph) else other
        return isinstance(other, GraphClass) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> object:
        if self.kind == "graph":  # in which -> and <-> may share a pair
            return self._member, frozenset(self._selected)
        marks = frozenset(classes.marks_of(self._drawn).items())
        return self.kind, frozenset(self.variables), marks, frozenset(self._drawn.selected)

    def _given(self, x: Sequence[str], y: Sequence[str], z: Sequence[str]) -> tuple[str, ...]:
        """What a claim conditions on, once the selected variables are added."""
        for name in self._drawn.selected:
            if name in x or name in y:
                raise InputError(
                    f"{quote(name)} is selected, so it is given in every claim; ask about other "
                    "variables, or remove its mark from the file"
                )
        return tuple(dict.fromkeys([*z, *self._selected]))

    def _refusal(self, opening: str) -> InputError:
        if not self._drawn.selected:
            return InputError(f"{opening} a {self.kind.upper()}: {_ONE_MEMBER}")
        return InputError(
            f"the file selects on {listing(self._drawn.selected, 6)}, which can bias what the data "
            "show, and only independences are answered under selection. To ask about the whole "
            "population, as if all of it were observed, remove the mark"
        )

    def separated(self, x: Any, y: Any, given: Any = ()) -> bool:
        """Does each member separate x from y? Each argument is a name or several."""
        known = dict.fromkeys(self.variables)
        x, y, z = (
            list(read_names(() if names is None else names, known)) for names in (x, y, given)
        )
        return self._member.separated(x, y, self._given(x, y, z))

    def independencies(self, kind: str = "minimal") -> Iterator[Statement]:
        """The statements that each member implies: "minimal" or "all"."""
        if kind not in ("minimal", "all"):
            raise unknown_name("kind of list", str(kind), ("minimal", "all"))
        return map(as_statement, classes.statements(self._member._graph, self._selected, kind))

    def check(
        self,
        claim: str | Claim,
        *,
        assume: Claims = (),
        method: str | None = None,
        timeout: float | None = None,
    ) -> Verdict:
        """Prove or refute independences, on one member."""
        budget, data = Budget(timeout), self._member._data
        if method not in (None, "factor", "polynomial"):
            raise InputError(f'method={method!r} is neither "factor" nor "polynomial"')
        # Without a model, sets such as pa(X) cannot be read off one member.
        stated, (parsed,), reading = read_question(
            numbered(assume, "assumption"), [("", claim)], Declarations(), budget=budget
        )
        parts = [part for part in conjuncts(parsed) if isinstance(part, Independence)]
        plain = len(parts) == len(conjuncts(parsed)) and not any(part.context for part in parts)
        if stated or reading.setting != Setting() or not plain:
            raise self._refusal("only independences are asked of")
        read_names(list(dict(events_in(parsed))), dict.fromkeys(self.variables))
        parts = [
            Independence(part.x, part.y, self._given(part.x, part.y, part.z)) for part in parts
        ]
        notes = self._notes()
        whole = And(tuple(parts)) if len(parts) > 1 else parts[0]
        return ask(Question(whole, (), Setting(model=data)), budget, method, *notes, *reading.notes)

    def _notes(self) -> Iterator[str]:
        marked = self._drawn.selected
        if self.kind != "graph":
            yield f"It is asked of one member of the {self.kind.upper()}; all give this answer."
        if lines := [name for name in self._selected if name not in marked]:
            yield f"Each line stands for selection, so {listing(lines, 6)} is given."
        if marked:
            yield f"The file selects on {listing(marked, 6)}, so that is given."

    def members(self) -> Iterator[BayesNet]:
        """Each DAG of a CPDAG, lazily."""
        if self._drawn.selected:
            raise self._refusal("this is")
        if self.kind != "cpdag":
            raise InputError(f"a {self.kind.upper()} has infinitely many DAGs; list a CPDAG's")
        return map(BayesNet, classes.members(self._drawn))

    def adjustment_sets(self, x: Any, y: Any, kind: str = "minimal") -> Iterator[frozenset[str]]:
        """Each "minimal" set, or "all", that is valid for the effect of x on y in every member.

        >>> list(GraphClass("I -> X <- Z; X -> Y <- Z").adjustment_sets("X", "Y"))
        [frozenset({'Z'})]
        """
        if self._drawn.selected:
            raise self._refusal("this is")
        known = dict.fromkeys(self.variables)
        x, y = (list(read_names(names, known)) for names in (x, y))
        forbidden = forbidden_in_class(self._drawn, self.kind, x, y)
        valid = cast(BayesNet, self._member)._adjustment(x, y, kind, forbidden or ())
        return iter(()) if forbidden is None else valid

    def identify(self, *_: Any, **__: Any) -> NoReturn:
        """It is refused, as is `prob`."""
        raise self._refusal("this is")

    prob = identify

    @property
    def _data(self) -> NoReturn:
        self.identify()


class EssentialGraph(equivalence.EssentialGraph):
    """What `essential_graph()` gives."""

    def members(self) -> Iterator[BayesNet]:
        """Each of the equivalent DAGs, lazily."""
        return GraphClass(self).members()


def from_drawing(graph: Graph) -> BayesNet | MarkovNet | GraphClass:
    """What a file calls a CPDAG, a MAG or a PAG. Where a network has its edges, it is that."""
    if graph.selected:
        return GraphClass(graph)
    if graph.kind == "mag" and graph.lines and not graph.mixed:
        return MarkovNet(graph)
    if graph.lines or graph.circled:
        return GraphClass(graph)
    data = BayesNet(graph)._data
    kind = Model if graph.kind == "cpdag" else Ancestral
    return BayesNet._wrap(kind(data.kind, data.states, data.factors, data.hidden))
