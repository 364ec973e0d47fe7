"""Slow, plain definitions for the implication tests to compare against."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

from indep import verify
from indep.kernel.core.language import Independence, Not, alternatives
from indep.text.reading import parse_claim


def cases(name):
    return json.loads((Path(__file__).parents[1] / "cases" / f"{name}.json").read_text())


def statements(names):
    """Every statement with two nonempty sides, once up to symmetry."""
    found = {}
    for roles in product(range(4), repeat=len(names)):
        x, y, z = (tuple(n for n, r in zip(names, roles, strict=True) if r == k) for k in range(3))
        if x and y:
            found[Independence(x, y, z)] = None
    return list(found)


def elementary(names):
    return [s for s in statements(names) if len(s.x) == len(s.y) == 1]


def holds(rows, claim):
    """The definition, on a list of (assignment, weight). Other variables are constant."""
    if isinstance(claim, Not):
        return not holds(rows, claim.denied)
    if not isinstance(claim, Independence):
        return any(holds(rows, part) for part in alternatives(claim))
    whole, with_x, with_y, given = Counter(), Counter(), Counter(), Counter()
    for cell, weight in rows:
        if all(cell[name] == state for name, state in claim.context):
            x, y, z = (tuple(map(cell.get, part)) for part in (claim.x, claim.y, claim.z))
            whole[x, y, z] += weight
            with_x[x, z] += weight
            with_y[y, z] += weight
            given[z] += weight
    return all(
        whole[x, y, z] * given[z] == with_x[x, z] * with_y[y, z]
        for x, z in with_x
        for y, same in with_y
        if same == z
    )


def outcomes(counterexample):
    rows = [({}, 1)]
    for factor in counterexample["factors"]:
        own = [(dict(zip(factor["scope"], c, strict=True)), Fraction(w)) for c, w in factor["rows"]]
        rows = [(a | b, v * w) for a, v in rows for b, w in own]
    return rows


def audited(verdict):
    """The status, once the JSON verifies and any counterexample meets the definition."""
    data = json.loads(json.dumps(verdict.to_dict()))
    assert verify(data).status == verdict.status
    assert str(verdict).startswith(verdict.status)
    if verdict.status == "refuted":
        rows = outcomes(data["counterexample"])
        assert all(holds(rows, parse_claim(premise)) for premise in data["premises"])
        assert not holds(rows, parse_claim(data["claim"]))
        if data["positive"]:
            full = list(product(*data["counterexample"]["states"].values()))
            assert sum(weight > 0 for _, weight in rows) == len(full)
    return verdict.status


def consequences(first, second, positive):
    """One use of an axiom on two statements, each read as (x, y, z) with sets."""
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


def axiom_closure(premises, positive=False):
    known = {tuple(map(frozenset, (p.x, p.y, p.z))) for p in premises}
    while True:
        pairs = ((a, b) for a in known for b in known if a[0] == b[0])
        new = {c for a, b in pairs for c in consequences(a, b, positive)} - known
        if not new:
            return {Independence(*map(tuple, triple)) for triple in known}
        known |= new


def unused_steps(proof, premise_count):
    cited = {index for step in proof["steps"] for index in step["from"]}
    return [n for n in range(len(proof["steps"]) - 1) if n + premise_count not in cited]
