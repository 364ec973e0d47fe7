"""Questions from the whole language against the oracle. benchmarks/oracle.py makes the long run."""

from collections import Counter

import pytest
from oracle.truth import examine
from trust.scenes import EVIDENCE, FAMILIES, Scene
from trust.trials import Trials

TIMEOUT = 0.1  # what it cuts short is unknown, and no test counts on a slow search


@pytest.mark.parametrize("family", FAMILIES)
def test_no_verdict_is_wrong(family):
    trials = Trials(TIMEOUT)
    for seed in range(40):
        trials.run(Scene(seed, family), 4)
        proved, untested = (
            trials.tally[family, outcome] for outcome in ("proved", "proved, untested")
        )
        if enough := proved > untested and trials.tally[family, "refuted"] and seed:
            break
    assert not trials.faults
    assert enough, trials.tally


def test_the_opposite_verdict_is_caught():
    """A counterexample to a true claim always is. A false claim is, if some instance breaks it."""
    tally = Counter()
    for seed in range(30):
        counterexample = None
        for asked, saved in Trials(TIMEOUT).answers(Scene(seed), 4):
            data = asked | {key: saved[key] for key in EVIDENCE if key in saved}
            if saved["status"] == "refuted":
                counterexample = saved["counterexample"]
                tally["proved", examine(data | {"status": "proved"}).truth] += 1
            elif saved["status"] == "proved" and counterexample:
                flipped = data | {"status": "refuted", "counterexample": counterexample}
                tally["refuted", examine(flipped).truth] += 1
    assert tally["refuted", "false"] >= 10 and not tally["refuted", "true"]
    assert tally["proved", "false"] >= 30 + 5 * tally["proved", "true"]
