"""Each formula against the truncated factorization, and each pair of witnesses on full tables.

INDEP_TRIALS sets how many random queries are tried.
"""

import json
import os
import pickle
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from oracle.interventions import World, check_witnesses, random_graph, random_query, written

from indep import BayesNet, CertificateError, Distribution, InputError, verify

CASES = json.loads((Path(__file__).parents[2] / "cases/identify.json").read_text())
TRIALS = int(os.environ.get("INDEP_TRIALS", "70"))
EFFECT = "P(Y | do(X))"
FRONT_DOOR, BOW = BayesNet("X -> M -> Y; X <-> Y"), BayesNet("X -> Y; X <-> Y")
NAPKIN = BayesNet("W -> R -> X -> Y; W <-> X; W <-> Y")


def test_the_cases_come_out_right():
    for case in CASES:
        verdict = BayesNet(case["graph"]).identify(case["query"])
        assert bool(verdict) == case["identifiable"], case
        assert (verdict.formula is None) != (verdict.witnesses is None)


def test_formulas_and_witnesses_hold_on_full_tables():
    rng, tally = Random(0), Counter()
    for _ in range(TRIALS):
        text, observed = random_graph(rng, rng.randint(3, 5), rng.choice((0, 0, 1, 2)), 0.5, 0.3)
        net, query = BayesNet(text), written(*random_query(rng, observed))
        verdict = net.identify(query)
        tally[verdict.rules] += 1
        if not verdict:
            check_witnesses(verdict.to_dict())
            continue
        back = net.check(f"{query} = {verdict.formula}")
        data = back.to_dict()
        assert back and "do(" not in verdict.formula and "U" not in verdict.formula
        assert World.random(data["model"], rng).meets(data["question"]["claim"], observed), text
    print(tally)
    assert len(tally) == 3 and min(tally.values()) >= 4


@pytest.mark.parametrize(
    ("net", "formula"),
    [
        (BayesNet("X -> M -> Y"), "P(Y | X)"),
        (BayesNet("Y -> X"), "P(Y)"),
        (BayesNet("Z -> X -> Y; Z -> Y"), "sum_Z P(Y | X, Z) P(Z)"),
        (FRONT_DOOR, "sum_M P(M | X) sum_X P(Y | X, M) P(X)"),
        (BayesNet("U [hidden] -> {X Y}; X -> M -> Y"), "sum_M P(M | X) sum_X P(Y | X, M) P(X)"),
        (NAPKIN, "(sum_W P(X, Y | R, W) P(W)) / (sum_W P(X | R, W) P(W))"),
    ],
)
def test_familiar_formulas_have_their_familiar_forms(net, formula):
    assert net.identify(EFFECT).formula == formula


def test_a_named_state_is_put_in_only_where_it_is_free():
    formula = FRONT_DOOR.identify("P(Y=1 | do(X=0))").formula
    assert formula == "sum_M P(M | X=0) sum_X P(Y=1 | X, M) P(X)"
    check_witnesses(BOW.identify("P(Y=1 | do(X=1))").to_dict())


def test_a_formula_is_evaluated_on_a_table_of_data():
    net = BayesNet("U [hidden, 2 states] -> {X Y}; X -> M -> Y").with_cpts(
        {
            "U": [0.3, 0.7],
            "X": {"U=0": [0.1, 0.9], "U=1": [0.6, 0.4]},
            "M": {"X=0": [0.8, 0.2], "X=1": [0.3, 0.7]},
            "Y": {f"U={u}, M={m}": [(1 + u + 3 * m) / 10, (9 - u - 3 * m) / 10] for u, m in PAIRS},
        }
    )
    data = Distribution(["X", "M", "Y"], dict(net.prob("P(X, M, Y)").items()))
    query = "P(Y=1 | do(X=1))"
    assert data.prob(net.identify(query).formula) == net.prob(query) != net.prob("P(Y=1 | X=1)")


PAIRS = [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_parity_that_arrives_only_in_the_condition_is_tied_to_the_outcome():
    net = BayesNet("X -> W; X <-> W; W <- A -> C <- Y; C -> D")
    check_witnesses(net.identify("P(Y | do(X), W, D)").to_dict())


@pytest.mark.parametrize("net", [FRONT_DOOR, BOW])
def test_a_verdict_is_saved_pickled_and_shown(net):
    verdict = net.identify(EFFECT)
    for copy in (
        verify(json.loads(json.dumps(verdict.to_dict()))),
        pickle.loads(pickle.dumps(verdict)),
    ):
        assert (copy.status, copy.formula, copy.witnesses) == (
            verdict.status,
            verdict.formula,
            verdict.witnesses,
        )
    assert net.identify(verdict.claim).status == net.check(verdict.claim).status == verdict.status
    assert "do" in verdict.to_latex() and "<svg" in verdict._repr_html_()
    assert net.identify(EFFECT, timeout=0).status == "unknown"


def test_a_refutation_names_and_draws_the_hedge_and_prints_the_answers():
    verdict = BOW.identify(EFFECT)
    assert "{X, Y} and {Y} form a hedge" in str(verdict) and "hedge" in verdict.to_svg()
    for witness in verdict.witnesses:
        assert f"= {witness.prob('P(Y=0 | do(X=0))')}   in the" in str(verdict)


def test_a_long_graph_has_its_witnesses():
    net = BayesNet("X -> V_1; X <-> V_1; V_i -> V_{i+1} for i = 1..299")
    verdict = verify(net.identify("P(V_300 | do(X))").to_dict())
    assert len(verdict.witnesses[0].variables) >= 301


def test_witnesses_too_large_for_tables_stay_in_the_certificate():
    net = BayesNet(
        "V_i -> V_{i+1} for i = 1..30\nV_31 -> X -> Y; X <-> V_1\nV_i <-> Y for i = 1..31"
    )
    data = net.identify(EFFECT).to_dict()
    assert verify(data).status == "refuted" and "witnesses" not in data


def forged(net, **changes):
    data = net.identify(EFFECT).to_dict()
    data["certificate"] |= changes
    return data


COIN, TIED, NOISY = ["X<->Y", [], "fair"], ["X", [0], "none"], ["Y", [0, 1], "noisy"]
BACK_DOOR = BayesNet("Z -> X -> M -> Y; Z -> Y; U [hidden] -> Z")


@pytest.mark.parametrize(
    ("net", "changes", "complaint"),
    [
        (BACK_DOOR, {"adjusted": []}, "back door is open"),
        (BACK_DOOR, {"adjusted": ["Z", "M"]}, "descendant"),
        (BACK_DOOR, {"adjusted": ["Z", "U"]}, "further observed"),
        (BACK_DOOR, {"adjusted": ["Z", "Y"]}, "further observed"),
        (FRONT_DOOR, {"routes": [[]]}, "one route"),
        (FRONT_DOOR, {"routes": [[], []]}, "does not reach"),
        (NAPKIN, {"routes": [[["Y"]]]}, "out of turn"),
        (NAPKIN, {"routes": [[["R", "X", "Y"]]]}, "out of turn"),
        (BOW, {"second": [COIN, TIED, NOISY]}, "same answer"),
        (BOW, {"second": [COIN, TIED, ["Y", [0], "noisy"]]}, "distributions differ"),
        (BOW, {"first": [COIN, TIED, ["Y", [0, 1], "none"]]}, "has a zero"),
        (BOW, {"first": [COIN, ["Y", [0], "noisy"], ["X", [1], "none"]]}, "not of a parent"),
        (BOW, {"first": [COIN, ["X", [-1], "none"], NOISY]}, "no earlier gate"),
        (BOW, {"first": [["Q", [], "fair"]]}, "unknown variable"),
        (BOW, {"roots": ["X"]}, "no hedge"),
        (BOW, {"roots": []}, "no hedge"),
    ],
)
def test_a_forged_certificate_is_rejected(net, changes, complaint):
    with pytest.raises(CertificateError, match=complaint):
        verify(forged(net, **changes))


def test_the_saved_formula_and_witnesses_are_checked():
    with pytest.raises(CertificateError, match="formula"):
        verify(forged(FRONT_DOOR) | {"formula": "P(Y | X)"})
    data = forged(BOW)
    with pytest.raises(CertificateError, match="witnesses"):
        verify(data | {"witnesses": data["witnesses"][:1] * 2})


def test_a_formula_rule_proves_only_its_own_equation():
    proof = forged(BACK_DOOR)["certificate"]
    for claim, complaint in (
        (f"{EFFECT} = P(Y | X)", "not this formula"),
        ("P(U | do(X)) = P(U)", "hidden one"),
        (f"P(Y) = {EFFECT}", "no effect"),
    ):
        data = BACK_DOOR.check(claim, timeout=0).to_dict()
        with pytest.raises(CertificateError, match=complaint):
            verify(data | {"status": "proved", "certificate": proof})
    with pytest.raises(InputError, match="limit of 100 sums"):
        verify(forged(NAPKIN, routes=[[["X", "Y"]] * 101]))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("P(Y | do(U))", "hidden"),
        ("P(U | do(X))", "hidden"),
        ("P(Y | X)", "with a do"),
        ("P(Y | do(Y))", "twice|again"),
        ("P(Y | do(X), Y)", "twice"),
        ("P(do(X) | Y)", "behind the bar"),
        ("P(Y | do(Q))", "Q"),
        (3, "text"),
    ],
)
def test_a_bad_query_is_refused_with_the_cause(query, cause):
    with pytest.raises(InputError, match=cause):
        BACK_DOOR.identify(query)
