"""Whether a distribution factorizes over a network with one hidden root. It ignores indep."""

from fractions import Fraction
from itertools import product
from math import prod

MOST_RESPONSES = 300


def factorizes(joint, graph, root, single):
    """None if there are too many responses to try. With `single`, the root has one state."""
    names = [name for name in graph if name != root]
    above = {name: [other for other in graph.pred[name] if other != root] for name in names}
    children = [] if single else list(graph.succ[root])
    places = [(n, tuple(at.items())) for n in children for at in joint.cells(above[n])]
    if prod(len(joint.states[name]) for name, _ in places) > MOST_RESPONSES:
        return None
    choices = product(*(joint.states[name] for name, _ in places))
    responses = [dict(zip(places, choice, strict=True)) for choice in choices]
    rows = [[Fraction(1)] * (len(responses) + 1)]
    for at in joint.cells(names):
        given = {name: {other: at[other] for other in above[name]} for name in names}
        known = prod(
            joint.probability(condition | {name: at[name]}) / (joint.probability(condition) or 1)
            for name, condition in given.items()
            if name not in children
        )
        fits = (
            all(response[n, tuple(given[n].items())] == at[n] for n in children)
            for response in responses
        )
        rows.append(
            [*(Fraction(known if fit else 0) for fit in fits), Fraction(joint.probability(at))]
        )
    return _has_solution(rows)


def _has_solution(rows):
    """With no negative unknown, where each row ends in its total: the simplex method, by Bland."""
    width = len(rows[0]) - 1
    basis, excess = [width + n for n in range(len(rows))], list(map(sum, zip(*rows, strict=True)))
    while (column := next((n for n in range(width) if excess[n] > 0), None)) is not None:
        *_, chosen = min(
            (row[-1] / row[column], basis[n], n) for n, row in enumerate(rows) if row[column] > 0
        )
        pivot = [value / rows[chosen][column] for value in rows[chosen]]
        *rows, excess = (
            [a - row[column] * b for a, b in zip(row, pivot, strict=True)]
            for row in (*rows, excess)
        )
        rows[chosen], basis[chosen] = pivot, column
    return not excess[-1]
