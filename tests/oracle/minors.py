"""Gaussian independence by determinants, sharing no code with the package."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

NAMES = "ABCD"


def det(rows):
    if not rows:
        return 1
    minors = ([row[:n] + row[n + 1 :] for row in rows[1:]] for n in range(len(rows)))
    return sum((-1) ** n * rows[0][n] * det(minor) for n, minor in enumerate(minors) if rows[0][n])


class World:
    def __init__(self, names, rows):
        self.names, self.rows = list(names), [[Fraction(v) for v in row] for row in rows]
        self.rows = [[int(v) if v.denominator == 1 else v for v in row] for row in self.rows]
        self.minor = cache(self.minor)

    def minor(self, rows, columns):
        def entry(a, b):
            known = a in self.names and b in self.names
            return self.rows[self.names.index(a)][self.names.index(b)] if known else int(a == b)

        return det([[entry(a, b) for b in columns] for a in rows])

    def is_definite(self):
        leading = (tuple(self.names[: n + 1]) for n in range(len(self.names)))
        symmetric = self.rows == list(map(list, zip(*self.rows, strict=True)))
        return symmetric and all(self.minor(names, names) > 0 for names in leading)

    def holds(self, tree):
        if tree["kind"] == "not":
            return not self.holds(tree["denied"])
        if tree["kind"] in ("or", "and"):
            return (any if tree["kind"] == "or" else all)(map(self.holds, tree["parts"]))
        z = tree["z"]
        return not any(self.minor((a, *z), (b, *z)) for a, b in product(tree["x"], tree["y"]))


def elementary(names=NAMES):
    return [
        {"kind": "independence", "x": [a], "y": [b], "z": list(given), "context": []}
        for a, b in combinations(names, 2)
        for size in range(len(names) - 1)
        for given in combinations([n for n in names if n not in (a, b)], size)
    ]


def text(tree):
    given = f" | {', '.join(tree['z'])}" if tree["z"] else ""
    return f"{', '.join(tree['x'])} _||_ {', '.join(tree['y'])}{given}"


@cache
def worlds():
    """Small integer matrices on four variables, one for each structure that turns up."""
    rng, by_structure, every = Random(0), {}, elementary()
    for _ in range(1200):
        upper = {pair: rng.choice((0, 0, 1, 1, -1, 2)) for pair in combinations(range(4), 2)}
        upper |= {(n, n): rng.choice((2, 2, 3, 4)) for n in range(4)}
        world = World(NAMES, [[upper[min(i, j), max(i, j)] for j in range(4)] for i in range(4)])
        if world.is_definite():
            by_structure.setdefault(tuple(map(world.holds, every)), world)
    return list(by_structure.values())


def real_checks(data):
    """Hold a saved verdict against determinants, and count the matrices that might object."""
    claim, premises = data["question"]["claim"], data["question"]["premises"]
    if data["status"] == "refuted":
        matrix = data["counterexample"]
        world = World(matrix["variables"], matrix["covariance"])
        assert world.is_definite() and all(map(world.holds, premises)) and not world.holds(claim)
        return 1
    met = [world for world in worlds() if all(map(world.holds, premises))]
    assert all(world.holds(claim) for world in met), data
    return len(met)
