"""Adjustment in a class of graphs, by asking each of its members."""

from itertools import combinations, permutations

import networkx


def subsets(names):
    return [frozenset(s) for size in range(len(names) + 1) for s in combinations(names, size)]


def is_valid(dag, x, y, z):
    """The adjustment criterion in one DAG, path by path."""
    causal = [
        path
        for start in x
        for end in y
        for path in networkx.all_simple_paths(dag, start, end)
        if not set(path[1:]) & set(x)
    ]
    on_paths = {name for path in causal for name in path[1:]}
    if z & on_paths.union(*(networkx.descendants(dag, name) for name in on_paths)):
        return False
    back_doors = networkx.DiGraph(dag)
    back_doors.remove_edges_from(path[:2] for path in causal)
    return networkx.is_d_separator(back_doors, set(x), set(y), set(z))


def valid_in_all(dags, names, x, y):
    others = [name for name in names if name not in {*x, *y}]
    return {z for z in subsets(others) if all(is_valid(dag, x, y, z) for dag in dags)}


def separations(dag, names):
    return frozenset(
        (a, b, z)
        for a, b in combinations(names, 2)
        for z in subsets([name for name in names if name not in (a, b)])
        if networkx.is_d_separator(dag, {a}, {b}, set(z))
    )


def with_hidden_causes(names, arrows, confounded):
    dag = networkx.DiGraph(list(arrows))
    dag.add_nodes_from(names)
    dag.add_edges_from((pair, end) for pair in confounded for end in pair)
    return dag


def dags_of_mag(names, marks):
    """The canonical DAG, and those with its separations and up to two more confounded pairs."""
    arrows = [edge for edge, mark in marks.items() if (mark, marks[edge[::-1]]) == (">", "-")]
    both = [(a, b) for a, b in marks if a < b and marks[a, b] == marks[b, a] == ">"]
    candidates = [
        with_hidden_causes(names, arrows, [*both, *extra])
        for extra in subsets(arrows)
        if len(extra) < 3
    ]
    wanted = separations(candidates[0], names)
    return [dag for dag in candidates if separations(dag, names) == wanted]


def queries(names):
    """Each exposure with each outcome, and each two exposures with one outcome."""
    yield from (([a], [b]) for a, b in permutations(names, 2))
    yield from (([a, b], [c]) for a, b, c in permutations(names, 3) if a < b)
