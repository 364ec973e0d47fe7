"""What to draw of a graph: the part that matters, and the marks that explain a statement."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Literal

from indep.graphs.adjustment import attempted_adjustment
from indep.graphs.separation import Separation
from indep.kernel.causal.interventions import sets_of
from indep.kernel.core.check import Derivation
from indep.kernel.core.language import GraphClaim, Identifiable, Independence, Not, events_in
from indep.kernel.core.model import ancestors
from indep.kernel.core.question import Question
from indep.kernel.core.rule import model_of
from indep.render.picture.scene import Edge, Mark, Node, Scene, Sign
from indep.text.graph_text import Graph, graph_of
from indep.text.names import listing

_MOST_NODES = 60
_MOST_EDGES = 150
_MOST_AROUND = 16  # of a network too large to draw whole
_MOST_FOR_A_STATEMENT = 20
_MOST_NAMED = 12  # of each of a statement's three sets
_LONGEST_PATH = 12
_MOST_LARGE_PATHS = 4
_MOST_PARTIAL_PATHS = 20_000

Trail = Sequence[str]


@dataclass
class _Marks:
    """What a picture points out, beyond the graph itself."""

    asked: Collection[str] = ()
    given: dict[str, str | None] = field(default_factory=dict)  # with its state, in a context
    blockers: set[str] = field(default_factory=set)
    trails: list[tuple[Trail, Mark]] = field(default_factory=list)  # blocked ones have no mark
    rim: bool = False  # whether to mark the variables that have neighbours left out


def network_scene(graph: Separation, around: Sequence[str] = (), asked: bool = False) -> Scene:
    """The whole graph if it is small and no variables are chosen; else their neighbourhood."""
    marks = _Marks(asked=set(around) if asked else (), rim=True)
    if asked:
        whole = _fits(graph, _MOST_FOR_A_STATEMENT)
    else:
        whole = not around and _fits(graph, _MOST_NODES)
    if whole:
        return _scene(graph, graph.model.states, marks)
    centre = around or [max(graph.neighbours, key=lambda name: _family_size(graph, name))]
    drawn = _neighbourhood(graph, centre)
    return _scene(graph, drawn, marks, f"those near {listing(centre, 4)}")


def class_scene(graph: Graph) -> Scene | None:
    """A CPDAG, a MAG or a PAG, if it is small enough to draw whole."""
    place = {name: index for index, name in enumerate(graph.nodes)}
    kinds: dict[Sign, Iterable[tuple[str, str]]] = {
        "->": graph.arrows,
        "--": graph.lines,
        "<->": graph.bidirected,
    }
    edges = [Edge(place[a], place[b], sign) for sign, pairs in kinds.items() for a, b in pairs]
    for pair, ends in graph.circled:
        (a, b), ends = (pair[::-1], "@->") if ends == "<-@" else (pair, ends)
        circles = ends[0] == "@", ends[-1] == "@"
        edges.append(Edge(place[a], place[b], "->" if ">" in ends else "--", circles=circles))
    if len(place) > _MOST_NODES or len(edges) > _MOST_EDGES:
        return None
    return Scene(list(map(Node, place)), edges, f"A graph of {listing(place, 12)}")


def verdict_scene(question: Question, status: str, statement: Independence | None) -> Scene | None:
    """The graph that a verdict is about, if any. `statement` refutes a claim about a graph."""
    claim, model = question.claim, question.model
    if isinstance(claim, GraphClaim):
        return _graph_claim_scene(question, claim, statement)
    if model is None or model.kind == "table":
        return None
    graph = Separation(model)
    if isinstance(claim, Independence):
        return _statement_scene(graph, claim, holds=status == "proved")
    if isinstance(claim, Not) and isinstance(claim.denied, Independence):
        return _statement_scene(graph, claim.denied, holds=False)
    return network_scene(graph, list(dict.fromkeys(n for n, _ in events_in(claim))), asked=True)


def effect_scene(question: Question, step: Derivation | None) -> Scene | None:
    """A hedge, or the path that a wrong adjustment leaves open."""
    claim, graph = question.claim, Separation(model_of(question))
    if step and isinstance(claim, Identifiable) and step.rule.name == "parities":
        return _hedge_scene(graph, claim, step)
    tried = attempted_adjustment(graph.model, claim)
    open_path = tried.criterion.open_path(tried.adjusted) if tried else None
    if tried is None or open_path is None:
        return None
    marks = _Marks({*tried.criterion.x, *tried.criterion.y}, dict.fromkeys(tried.adjusted))
    marks.trails = [(open_path.path.nodes, "active")]
    whole = _fits(graph, _MOST_FOR_A_STATEMENT)
    drawn = list(graph.model.states) if whole else _landmarks(marks)
    return _scene(graph, drawn, marks, "the open path", "The marked path is open, and not causal.")


def _hedge_scene(graph: Separation, claim: Identifiable, step: Derivation) -> Scene:
    """The edges that the first of the two networks uses are marked."""
    y, x, given = sets_of(claim.query)
    hedge, gates = step.rule.hedge, step.rule.first
    marks = _Marks({*x, *y}, dict.fromkeys(given))
    wires = [(gates[n].variable, gate.variable) for gate in gates for n in gate.inputs]
    named, inside = graph_of(graph.model).nodes, graph.model.hidden.union(hedge)
    for tail, head in dict.fromkeys(wires):
        trail: Trail = (tail, head)
        if tail not in named:  # the hidden cause that a <-> stands for
            trail = (graph.children[tail][0], tail, graph.children[tail][1])
        marks.trails.append((trail, "active" if inside.issuperset(trail) else "route"))
    remark = f"The hedge is on {listing(hedge, 12)}; its edges are marked."
    near = [*hedge, *x, *y, *given, *(gate.variable for gate in gates if gate.variable in named)]
    drawn = named if _fits(graph, _MOST_FOR_A_STATEMENT) else list(dict.fromkeys(near))
    return _scene(graph, islice(drawn, _MOST_NODES), marks, "the hedge and the query", remark)


def _graph_claim_scene(
    question: Question, claim: GraphClaim, statement: Independence | None
) -> Scene:
    """The model's graph if it has an active path to show, and otherwise the claim's."""
    graph, caption = Separation(claim.graph), "This is the graph in the claim."
    if statement and question.model and question.model.kind != "table":
        model_graph = Separation(question.model)
        if not model_graph.separated(statement.x, statement.y, statement.given):
            graph, caption = model_graph, "This is the model's graph."
    scene = _statement_scene(graph, statement, holds=False) if statement else network_scene(graph)
    return Scene(scene.nodes, scene.edges, scene.description, [caption, *scene.captions])


def _statement_scene(graph: Separation, statement: Independence, holds: bool) -> Scene:
    x, y, given = statement.x, statement.y, statement.given
    marks = _Marks({*x, *y}, dict.fromkeys(statement.z) | dict(statement.context))
    whole = _fits(graph, _MOST_FOR_A_STATEMENT)
    path = graph.active_path(x, y, given, graph.constants) or graph.active_path(x, y, given)
    if path:
        marks.trails = [(path.nodes, "active"), *((route, "route") for route in path.routes)]
        part, remark = "the active path", ""
        if holds:
            remark = "The path is active, but these tables carry no dependence along it."
    else:
        blocking = _Blocking(graph, statement, marks)
        if not whole:
            blocking.mark_shortest_paths()
        blocking.mark_every_path(graph.model.states if whole else _part(statement, marks))
        part = "some of the shortest paths"
        remark = "Every path is blocked." if marks.trails else "No path joins the two sides."
    if whole:
        return _scene(graph, graph.model.states, marks, remark=remark)
    drawn = _part(statement, marks)
    return _scene(graph, drawn, marks, part if marks.trails else "those in the claim", remark)


class _Blocking:
    """Finds blocked paths, shortest first, and marks on each a variable that blocks it."""

    def __init__(self, graph: Separation, statement: Independence, marks: _Marks) -> None:
        self.graph, self.marks = graph, marks
        self.starts, self.goals = statement.x, set(statement.y)
        self.opened = ancestors(graph.parents, statement.given)

    def _blockers(self, path: Trail) -> Iterator[str]:
        for before, name, after in zip(path, path[1:], path[2:], strict=False):
            parents = self.graph.parents.get(name, ())
            if before in parents and after in parents:
                if name not in self.opened:
                    yield name
            elif name in self.marks.given:
                yield name

    def _mark(self, path: Trail) -> None:
        blockers = list(self._blockers(path))
        if self.marks.blockers.isdisjoint(blockers):
            given = [name for name in blockers if name in self.marks.given]
            self.marks.blockers.update(given or blockers[:1])
            self.marks.trails.append((path, ""))

    def mark_every_path(self, drawn: Collection[str]) -> None:
        """Until each path among these few variables has a marked blocker."""
        near = {name: [n for n in self.graph.neighbours[name] if n in drawn] for name in drawn}
        queue: deque[tuple[str, ...]] = deque((n,) for n in self.starts if n in drawn)
        for _ in range(_MOST_PARTIAL_PATHS):
            if not queue:
                return
            path = queue.popleft()
            if path[-1] in self.goals:
                self._mark(path)
            elif self.marks.blockers.isdisjoint(self._blockers(path)):
                onward = near[path[-1]]
                queue += [(*path, n) for n in onward if n not in path and n not in self.starts]

    def mark_shortest_paths(self) -> None:
        """A few paths, each round the blockers of those before it, in linear time."""
        for _ in range(_MOST_LARGE_PATHS):
            path = self._shortest()
            drawn = _landmarks(_Marks(trails=[*self.marks.trails, (path, "")]))
            if not path or len(drawn) > _MOST_AROUND:
                return
            self._mark(path)

    def _shortest(self) -> Trail:
        previous: dict[str, str | None] = dict.fromkeys(self.starts)
        queue = deque(previous)
        while queue:
            path = [queue.popleft()]
            if path[0] in self.goals:
                while (before := previous[path[-1]]) is not None:
                    path.append(before)
                return path[::-1]
            for other in self.graph.neighbours[path[0]]:
                if other not in previous and other not in self.marks.blockers:
                    previous[other] = path[0]
                    queue.append(other)
        return []


def _part(statement: Independence, marks: _Marks) -> set[str]:
    """The trails, and the statement's variables that lie on none."""
    passed = {name for trail, _ in marks.trails for name in trail}
    sets = (statement.x, statement.y, statement.given)
    apart = (name for names in sets for name in names[:_MOST_NAMED] if name not in passed)
    return {*apart, *_landmarks(marks)}


def _landmarks(marks: _Marks) -> list[str]:
    """The variables to draw of each trail: of a long one, its ends and a few that block or open."""
    kept: dict[str, None] = {}
    for trail, mark in marks.trails:
        if mark == "route" and (trail[0] not in kept or len(kept) > _MOST_AROUND):
            continue
        places: Iterable[int] = range(len(trail))
        if len(trail) > (_LONGEST_PATH // 2 if mark == "route" else _LONGEST_PATH):
            opened = {route[0] for route, kind in marks.trails if kind == "route"}
            special = marks.blockers if not mark else opened | marks.given.keys()
            centres = [index for index, name in enumerate(trail) if name in special][:2]
            wanted = {c + step for c in (0, *centres, len(trail) - 1) for step in (-1, 0, 1)}
            # A gap of one variable would take as much room as the variable.
            places = [i for i in places if i in wanted or {i - 1, i + 1} <= wanted]
        kept |= dict.fromkeys(trail[index] for index in places)
    return list(kept)


def _fits(graph: Separation, most: int) -> bool:
    if len(graph.model.states) > most + _MOST_EDGES:
        return False
    whole = graph_of(graph.model)
    edges = len(whole.arrows) + len(whole.lines) + len(whole.bidirected)
    return len(whole.nodes) <= most and edges <= _MOST_EDGES


def _family_size(graph: Separation, name: str) -> tuple[bool, int, int]:
    """A hub's neighbourhood is only a fan, so parents count before neighbours."""
    observed = name not in graph.model.hidden
    return observed, min(len(graph.parents.get(name, ())) // 2, 2), len(graph.neighbours[name])


def _neighbourhood(graph: Separation, centre: Sequence[str]) -> list[str]:
    """The centre's neighbours, parents first, and then a few of each of theirs, and so on."""
    drawn = dict.fromkeys(centre[:_MOST_NODES])
    queue = deque(drawn)
    while queue and len(drawn) < _MOST_AROUND:
        name = queue.popleft()
        room = min(_MOST_AROUND - len(drawn), _MOST_NAMED if name in centre else 2)
        near = list(islice((n for n in graph.neighbours[name] if n not in drawn), room))
        drawn |= dict.fromkeys(near)
        queue += near
    return list(drawn)


def _scene(
    graph: Separation, names: Iterable[str], marks: _Marks, part: str = "", remark: str = ""
) -> Scene:
    whole = graph_of(graph.model)
    drawn = graph.in_order(name for name in set(names) if name in whole.nodes)
    place = {name: index for index, name in enumerate(drawn)}
    nodes = [_node(graph, name, marks, place, whole.nodes) for name in drawn]
    marked: dict[tuple[frozenset[str], bool], Mark] = {}
    edges: list[Edge] = []
    for trail, mark in marks.trails[::-1]:
        for before, name, after in zip(trail, trail[1:], [*trail[2:], ""], strict=False):
            ends = (before, name) if name in whole.nodes else (before, after)
            marked[frozenset(ends), name not in whole.nodes] = mark
        edges += _gaps(graph, [n for n in trail if n in whole.nodes], mark, place, nodes)
    kinds: dict[Sign, Iterable[tuple[str, str]]] = {
        "->": whole.arrows,
        "--": whole.lines,
        "<->": whole.bidirected,
    }
    for sign, pairs in kinds.items():
        edges += [
            Edge(place[a], place[b], sign, marked.get((frozenset((a, b)), sign == "<->"), ""))
            for a, b in pairs
            if a in place and b in place
        ]
    captions = [remark] if remark else []
    if len(drawn) < len(whole.nodes):
        captions.append(f"Showing {len(drawn)} of {len(whole.nodes):,} variables: {part}.")
    if len(edges) > _MOST_EDGES:
        captions.append(f"Showing {_MOST_EDGES} of the {len(edges):,} edges between them.")
        edges = sorted(edges, key=lambda edge: not edge.mark)[:_MOST_EDGES]
    return Scene(nodes, edges, f"A graph of {listing(drawn, 12)}", captions)


def _node(
    graph: Separation, name: str, marks: _Marks, drawn: Collection[str], named: Collection[str]
) -> Node:
    given, state = name in marks.given, marks.given.get(name)
    near = graph.neighbours[name]
    through_hidden = (other for n in near if n not in named for other in graph.neighbours[n])
    blocks: Literal["", "given", "collider"] = ""
    if name in marks.blockers:
        blocks = "given" if given else "collider"
    return Node(
        name if state is None else f"{name} = {state}",
        asked=name in marks.asked,
        given=given,
        hidden=name in graph.model.hidden,
        blocks=blocks,
        cut_off=marks.rim and any(n in named and n not in drawn for n in (*near, *through_hidden)),
    )


def _gaps(
    graph: Separation, trail: Trail, mark: Mark, place: dict[str, int], nodes: list[Node]
) -> Iterator[Edge]:
    """Add a node for each stretch of the trail that is not drawn, and give its two edges."""
    if not trail or trail[0] not in place or trail[-1] not in place:
        return
    runs = [list(run) for _, run in groupby(trail, place.__contains__)]
    for before, run, after in zip(runs[::2], runs[1::2], runs[2::2], strict=False):
        gap = len(nodes)
        nodes.append(Node(f"… {len(run):,} more …", gap=True))
        for outer, inner in ((before[-1], run[0]), (after[0], run[-1])):
            if inner in graph.parents.get(outer, ()):
                yield Edge(gap, place[outer], "->", mark)
            elif outer in graph.parents.get(inner, ()):
                yield Edge(place[outer], gap, "->", mark)
            else:
                yield Edge(place[outer], gap, "<->" if graph.directed else "--", mark)
