"""Every complete PAG on a few nodes, from the definition: the marks that equivalent MAGs share.

It uses nothing of the product. A graph maps each ordered pair of joined nodes to the mark at the
second: > for an arrowhead, - for a tail, @ for a circle.
"""

from collections import defaultdict
from itertools import combinations

import networkx


def ancestral_graphs(edges, marks=None, below=None):
    """Each way to mark the edges so that no arrowhead points at an ancestor or meets a line."""
    marks, below = marks or {}, below or defaultdict(frozenset)
    if not edges:
        yield marks
        return
    (a, b), *rest = edges
    for at_a, at_b in ("->", ">-", ">>", "--"):
        more, lower = marks | {(b, a): at_a, (a, b): at_b}, below
        if at_a != at_b:
            parent, child = (a, b) if at_b == ">" else (b, a)
            lower = below.copy()
            for node in {parent, *(n for n in below if parent in below[n])}:
                lower[node] = below[node] | below[child] | {child}
        heads = [pair for pair, mark in more.items() if mark == ">"]
        lined = {x for (x, y), mark in more.items() if mark == more[y, x] == "-"}
        if not any(x in lower[y] or y in lined for x, y in heads):
            yield from ancestral_graphs(rest, more, lower)


def separations(nodes, marks):
    """By walks, which may pass a collider only if it is given, and any other node only if not."""
    near = {node: [y for x, y in marks if x == node] for node in nodes}
    apart = []
    for a, b in (pair for pair in combinations(nodes, 2) if pair not in marks):
        others = [node for node in nodes if node not in (a, b)]
        for given in (z for size in range(len(others) + 1) for z in combinations(others, size)):
            steps = [(a, node) for node in near[a]]
            for before, node in steps:
                if node == b:
                    break
                for after in near[node]:
                    collides = marks[before, node] == marks[after, node] == ">"
                    if collides == (node in given) and (node, after) not in steps:
                        steps.append((node, after))
            else:
                apart.append((a, b, given))
    return frozenset(apart)


def is_maximal(size, marks, apart):
    """Whether something separates each pair that no edge joins."""
    return 2 * len({(a, b) for a, b, _ in apart}) + len(marks) == size * (size - 1)


def complete_pags(size):
    """The PAGs on one skeleton of each shape, with the separations of their members."""
    nodes = range(size)
    for skeleton in (graph for graph in networkx.graph_atlas_g() if len(graph) == size):
        edges, classes = list(skeleton.edges), {}
        for mag in ancestral_graphs(edges):
            apart = separations(nodes, mag)
            if is_maximal(size, mag, apart):
                shared = classes.get(apart, mag)
                classes[apart] = {e: mark if mark == shared[e] else "@" for e, mark in mag.items()}
        yield from ((pag, apart) for apart, pag in classes.items())


def as_text(size, pag, names="ABCDE"):
    edges = [
        f"{names[a]} {pag[b, a].replace('>', '<')}-{mark} {names[b]}"
        for (a, b), mark in pag.items()
        if a < b
    ]
    return "; ".join([*names[:size], *edges])
