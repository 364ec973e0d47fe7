"""sympy's expansion of the residuals, our verdict and networkx's d-separation, on one network."""

from collections import Counter
from itertools import combinations, product
from random import Random

import networkx
import sympy

from indep import BayesNet

p, q = sympy.symbols("p q")


def with_ties_and_zeros(net, random):
    rows = {}
    for name in random.sample(net.variables, 2):
        parents = list(net.graph.pred[name])
        for cell in product("01", repeat=len(parents)):
            given = ", ".join(map("=".join, zip(parents, cell, strict=True)))
            entry = f"P({name}=0 | {given})" if given else f"P({name}=0)"
            rows[entry] = random.choice([0, 1, p, p, q, p * q, sympy.Rational(1, 2)])
    return net.subs(rows)


def test_the_three_agree():
    random, counts = Random(0), Counter()
    for trial in range(75):
        edges = [" -> ".join(pair) for pair in combinations("ABCD", 2) if random.random() < 0.5]
        net = BayesNet("; ".join([*"ABCD", *edges]))
        is_free = trial % 3 == 0
        net = net if is_free else with_ties_and_zeros(net, random)
        x, y, *rest = random.sample("ABCD", 4)
        given = rest[: random.randint(0, 2)]
        claim = f"{x} _||_ {y}" + (f" | {', '.join(given)}" if given else "")
        vanishes = all(sympy.expand(r) == 0 for r in net.residuals(claim).values())
        separated = networkx.is_d_separator(net.graph, {x}, {y}, set(given))
        verdict = net.check(claim)
        assert verdict.status == ("proved" if vanishes else "refuted"), (net, claim)
        assert vanishes == separated or (vanishes and not is_free), (net, claim)
        if not vanishes:
            assert any(verdict.counterexample.residuals(claim).values())
        counts[vanishes, separated] += 1
    assert len(counts) == 3 and min(counts.values()) >= 3
