"""Minors of a joint table, which vanish on a tree with hidden nodes of few states."""

from itertools import combinations, permutations

TREE = {
    "graph": "H -> {A B K}; K -> {C D}",
    "hidden": ["H", "K"],
    "states": dict.fromkeys("ABCDHK", 2),
}


def vanishing_minor(size, rows="AB", columns="CD"):
    """The claim that a minor is zero, in the table of two pairs of binary variables."""

    def entry(row, column):
        states = row // 2, row % 2, column // 2, column % 2
        events = (f"{name}={state}" for name, state in zip(rows + columns, states, strict=True))
        return f"P({', '.join(events)})"

    sides = [], []
    for order in permutations(range(size)):
        inversions = sum(first > second for first, second in combinations(order, 2))
        sides[inversions % 2].append(" ".join(map(entry, range(size), order)))
    return " = ".join(" + ".join(terms) for terms in sides)
