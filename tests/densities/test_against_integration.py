"""Proofs against polynomial densities on the unit box, and counterexamples recomputed.

INDEP_TRIALS sets how many formulas are tried on each graph; run with -s to see the real checks.
"""

import os
from collections import Counter
from random import Random

import pytest
import sympy
from densities.oracle import GRAPHS, REAL, Boxes, Polynomials, holds, random_claim, text

from indep import implies

TRIALS = int(os.environ.get("INDEP_TRIALS", "16"))


@pytest.mark.parametrize("graph", GRAPHS)
def test_each_verdict_agrees_with_integration(graph):
    rng, tally = Random(graph), Counter()
    worlds = [Polynomials(GRAPHS[graph], rng, has_zero) for has_zero in (False, True)]
    headers = ["continuous x, y, z", "discrete c", *filter(None, [graph])]
    while tally["asked"] < TRIALS:
        left, sign, right = claim = random_claim(rng)
        if left == right:
            continue
        verdict = implies(headers, f"{text(left)} {sign} {text(right)}")
        tally.update(["asked", verdict.status])
        if verdict.status == "refuted":
            boxes = Boxes(verdict.to_dict()["counterexample"])
            assert any(holds(boxes, claim, cell) is False for cell in boxes.cells), verdict.claim
        for world in worlds if verdict.status == "proved" else ():
            at = {name: sympy.Rational(rng.randint(1, 10), 11) for name in REAL}
            try:
                outcome = holds(world, claim, at | {"c": rng.randint(0, 1)})
            except NotImplementedError:
                continue
            assert outcome is not False, verdict.claim
            tally["integrated"] += outcome is True
    print(dict(tally))
    assert tally["integrated"] >= TRIALS // 2 and tally["unknown"] <= TRIALS // 8


def test_the_oracle_can_fail():
    world = Polynomials(GRAPHS[""], Random(0))
    at = dict.fromkeys(REAL, sympy.Rational(9, 10)) | {"c": 0}
    slip = "over", "y", ("*", ("p", "x", ""), ("p", "x", "y"))
    assert holds(world, (("p", "x", ""), "=", ("over", "y", ("p", "xy", ""))), at)
    assert holds(world, (("p", "xy", ""), "<=", ("p", "x", "")), at) is False
    with pytest.raises(NotImplementedError):
        world.value(slip, at)
