"""The generalized adjustment criterion (Perković, Textor, Kalisch and Maathuis, 2018).

A set is valid in every member of a class exactly if three things hold. Each proper path from X to Y
that may be causal starts with a visible arrow. The set has nothing that may descend from such a
path after its start. And the set is valid in one member, which `Adjustment` decides.
"""

from collections.abc import Collection, Iterable

from indep.graphs.classes import Marks, marks_of, neighbours_of
from indep.kernel.core.errors import InputError
from indep.text.graph_text import Edge, Graph
from indep.text.names import quote


def forbidden_in_class(
    graph: Graph, kind: str, x: Collection[str], y: Collection[str]
) -> set[str] | None:
    """What no valid set may have; None if the first condition fails, so that no set is valid."""
    marks = marks_of(graph)
    near = neighbours_of(graph.nodes, marks)
    if kind == "cpdag":
        marks = _with_forced_arrows(marks, near)
    else:
        _refuse_selection(marks, kind)
    starts = set()
    for exposure in x:
        for name in near[exposure].difference(x):
            if marks[name, exposure] == ">":
                continue
            is_arrow = (marks[name, exposure], marks[exposure, name]) == ("-", ">")
            if _may_descend(marks, near, [name], x).isdisjoint(y):
                continue
            if kind == "cpdag" and not is_arrow:
                # Arrows that are known from elsewhere may rule out the path once it starts so.
                directed = _with_forced_arrows({**marks, (exposure, name): ">"}, near)
                if _may_descend(directed, near, [name], x).isdisjoint(y):
                    continue
            if not is_arrow or (kind != "cpdag" and not _is_visible(marks, near, exposure, name)):
                return None
            starts.add(name)
    return _may_descend(marks, near, starts, ())


def _refuse_selection(marks: Marks, kind: str) -> None:
    for (a, b), mark in marks.items():
        if mark == "-" and marks[b, a] != ">":
            raise InputError(
                f"in a {kind.upper()}, the edge between {quote(a)} and {quote(b)} stands for "
                "selection, and adjustment is not defined under selection"
            )


def _with_forced_arrows(marks: Marks, near: dict[str, set[str]]) -> Marks:
    """Meek's rules, for a graph that has more arrows than its colliders give, or fewer."""
    arrows = {edge for edge, mark in marks.items() if mark == ">"}
    lines = [edge for edge in marks if edge not in arrows and edge[::-1] not in arrows]

    def is_forced(a: str, b: str) -> bool:
        parents = [n for n in near[a] if (n, a) in arrows]
        if any(n not in near[b] for n in parents):
            return True
        shared = near[a] & near[b]
        into = [n for n in shared if (n, b) in arrows]
        return any(
            (a, n) in arrows
            or (n not in parents and any(other != n and other not in near[n] for other in into))
            or any((m, n) in arrows and m != b and m not in near[b] for m in near[a])
            for n in into
        )

    while forced := [edge for edge in lines if is_forced(*edge)]:
        arrows.update(forced)
        lines = [edge for edge in lines if edge not in arrows and edge[::-1] not in arrows]
    return {edge: ">" if edge in arrows else "-" for edge in marks}


def _may_descend(
    marks: Marks, near: dict[str, set[str]], starts: Iterable[str], avoiding: Collection[str]
) -> set[str]:
    """The starts, and the ends of paths from them on which no arrowhead points back.

    A path with a shortcut is passed over, since the shortcut may point back.
    """
    steps: list[Edge] = [(start, start) for start in starts]
    seen = set(steps)
    for before, name in steps:
        for after in near[name].difference(avoiding):
            has_shortcut = before != name and (after == before or after in near[before])
            if marks[after, name] != ">" and not has_shortcut and (name, after) not in seen:
                seen.add((name, after))
                steps.append((name, after))
    return {name for _, name in steps}


def _is_visible(marks: Marks, near: dict[str, set[str]], tail: str, head: str) -> bool:
    """Whether the arrow hides no common cause (Zhang, 2008): a variable that is not joined to its
    head points into its tail, directly or along colliders that are parents of the head.
    """
    colliders = [tail]
    for name in colliders:
        for other in near[name] - {head}:
            if marks[other, name] != ">":
                continue
            if other not in near[head]:
                return True
            is_parent = (marks[head, other], marks[other, head]) == ("-", ">")
            if is_parent and marks[name, other] == ">" and other not in colliders:
                colliders.append(other)
    return False
