"""Whatever is changed in a saved verdict or report, what is accepted is true.

benchmarks/oracle.py makes the long run.
"""

from collections import Counter
from functools import cache
from random import Random

import pytest
from oracle.truth import truth
from support import corpus
from trust.forging import Forger
from trust.neighbours import EVERY_MOVE
from trust.scenes import Scene
from trust.traps import trap
from trust.trials import KINDS, Forgeries, released, verified

from indep import CertificateError, InputError, implies, verify

FORGERIES = 700


def judged(data):
    """Either "rejected" or what the oracle makes of it. Any other error of `verify` is a fault."""
    if not (data := verified(data)):
        return "rejected"
    result = verify(data)
    assert result.status in str(result), data
    assert verify(result.to_dict()).status == result.status, data
    finding = truth(data)
    assert finding != "false", data
    return finding


def originals(version):
    if version == 1:
        return released()
    return [*corpus.saved(corpus.verdicts()).values(), *corpus.saved(corpus.reports()).values()]


@cache
def tried():
    forgeries, rng = Forgeries(), Random(0)
    for seed in range(3):
        forgeries.run(Scene(seed), 3)
    for kind, documents in forgeries.originals.items():
        for _ in range({"format 1": 200, "counterexample, densities": 80}.get(kind, 14)):
            forgeries.forge(kind, rng.choice(documents), rng)
    return forgeries


def test_what_is_accepted_is_true():
    assert not tried().faults
    tally = Counter()
    for (row, outcome), number in tried().tally.items():
        if ": " not in row:
            tally[outcome] += number
    # A forger whose work is all refused at sight, or all harmless, tests nothing.
    assert tally.total() / 20 < tally["true"] < tally.total() / 3
    assert tally["untested"] < tally["true"] / 4


def test_every_rule_is_forged_and_every_move_is_made():
    rejected = {row for row, outcome in tried().tally if outcome == "rejected"}
    assert rejected >= KINDS | {f"changed: {move.__name__}" for move in EVERY_MOVE}


@pytest.mark.parametrize("version", [1, 2])
def test_forged_reports(version):
    chosen = [data for data in originals(version) if "steps" in data]
    forger = Forger(chosen, Random(0))
    tally = Counter(judged(forger.forge()) for _ in range(FORGERIES // 5))
    assert FORGERIES / 200 < tally["true"] < tally["rejected"]


@pytest.mark.parametrize("version", [1, 2])
def test_junk_in_any_place_raises_only_our_errors(version):
    forger, rejections = Forger(originals(version), Random(0)), 0
    for _ in range(FORGERIES):
        try:
            verify(forger.junk())
        except (CertificateError, InputError):
            rejections += 1
    assert rejections > FORGERIES * 0.75


@pytest.mark.parametrize(
    "data", [None, [], "{}", b"{}", 2, {}, {1: 2}, {"steps": 1}, {"format": 1}]
)
def test_what_is_no_document(data):
    with pytest.raises(CertificateError):
        verify(data)


def test_a_proof_that_needs_positivity_does_not_pass_without_it():
    rng, outcomes = Random(0), Counter()
    for _ in range(FORGERIES // 100):
        premises, claim = trap(rng)
        asked = {"claim": claim, "premises": premises, "positive": True, "model": None}
        if truth(asked | {"format": 1, "status": "proved"}) != "true":
            continue  # the search for a positive counterexample is slow, and not under test
        if (verdict := implies(premises, claim, positive=True)).status == "proved":
            assert judged(verdict.to_dict()) == "true"
            outcomes[judged(verdict.to_dict() | {"positive": False})] += 1
    assert outcomes["true"] and outcomes["rejected"]


def test_the_oracle_believes_the_originals():
    truths = {name: truth(data) for name, data in corpus.saved(corpus.verdicts()).items()}
    truths |= {name: truth(data) for name, data in corpus.saved(corpus.reports()).items()}
    assert set(truths.values()) == {"true"}
    assert "false" not in map(truth, corpus.released_files())


def test_premises_that_no_sample_meets_leave_a_claim_untested():
    asked = {"format": 1, "status": "proved", "claim": "X _||_ Y", "positive": False, "model": None}
    assert truth(asked | {"premises": []}) == "false"
    assert truth(asked | {"premises": ["P(X=0) = 0.123"]}) == "untested"


def test_the_oracle_sees_through_the_opposite_status():
    for name, data in corpus.saved(corpus.verdicts()).items():
        opposite = data | {"status": "proved" if data["status"] == "refuted" else "refuted"}
        assert truth(opposite) == "false", name
        assert judged(opposite) == "rejected", name
