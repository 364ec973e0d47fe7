"""The closure under the graphoid axioms, by trying each axiom on each pair of statements.

A statement is a triple (x, y, z) of sets of names.
"""

from itertools import combinations


def consequences(first, second, positive):
    """What one use of an axiom gives. Intersection needs `positive`."""
    (x, y, z), (x2, y2, z2) = first, second
    yield y, x, z
    for size in range(1, len(y)):
        for part in map(frozenset, combinations(y, size)):
            yield x, part, z
            yield x, part, z | (y - part)
    if x == x2 and z2 == z | y:
        yield x, y | y2, z
    if positive and x == x2 and y2 <= z and z2 == (z - y2) | y:
        yield x, y | y2, z - y2


def closure(premises, positive=False):
    known = {tuple(map(frozenset, premise)) for premise in premises}
    while True:
        pairs = ((a, b) for a in known for b in known if a[0] == b[0])
        new = {c for a, b in pairs for c in consequences(a, b, positive)} - known
        if not new:
            return known
        known |= new
