"""The oracles, put to the package's own statements and verdicts."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

from oracle import axioms
from oracle.worlds import World

from indep import verify
from indep.kernel.core.language import Independence, Not, alternatives
from indep.text.reading import parse_claim


def cases(name):
    return json.loads((Path(__file__).parents[2] / "cases" / f"{name}.json").read_text())


def statements(names):
    """Every statement with two nonempty sides, once up to symmetry."""
    distinct = {}
    for roles in product(range(4), repeat=len(names)):
        x, y, z = (tuple(n for n, r in zip(names, roles, strict=True) if r == k) for k in range(3))
        if x and y:
            distinct[Independence(x, y, z)] = None
    return list(distinct)


def elementary(names):
    return list(_elementary(tuple(names)))


@cache
def _elementary(names):
    return [s for s in statements(names) if len(s.x) == len(s.y) == 1]


def holds(rows, claim):
    """The definition, on a list of (assignment, weight). Other variables are constant."""
    if isinstance(claim, Not):
        return not holds(rows, claim.denied)
    if not isinstance(claim, Independence):
        return any(holds(rows, part) for part in alternatives(claim))
    names = (*claim.x, *claim.y, *claim.z, *(name for name, _ in claim.context))
    table = Counter()
    for cell, weight in rows:
        table[tuple(map(cell.get, names))] += weight
    world = World({}, [(names, +table)])
    return world.independent(claim.x, claim.y, claim.z, claim.context)


def outcomes(counterexample):
    rows = [({}, 1)]
    for factor in counterexample["factors"]:
        scope = factor["scope"]
        table = [(dict(zip(scope, c, strict=True)), Fraction(w)) for c, w in factor["rows"]]
        rows = [(a | b, v * w) for a, v in rows for b, w in table]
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


def axiom_closure(premises, positive=False):
    closed = axioms.closure([(premise.x, premise.y, premise.z) for premise in premises], positive)
    return {Independence(*map(tuple, triple)) for triple in closed}


def unused_steps(proof, premise_count):
    cited = {index for step in proof["steps"] for index in step["from"]}
    return [n for n in range(len(proof["steps"]) - 1) if n + premise_count not in cited]
