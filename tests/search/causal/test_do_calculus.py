"""The three rules as named reasons, against d-separation in the graphs that they speak of."""

from collections import Counter
from pathlib import Path
from random import Random

import networkx
import pytest
from oracle.interventions import random_graph

from indep import BayesNet, check_proof, grade, verify

PROOF = (Path(__file__).parents[3] / "examples/proofs/front_door.proof").read_text()
EXERCISE = """model X -> M -> Y; X <-> Y
goal P(Y | do(X)) = sum_M P(M | X) sum_X P(Y | X, M) P(X)
allow marginalize, product_rule, rule_1, rule_2, rule_3
"""


def test_the_front_door_is_checked_and_graded():
    assert check_proof(PROOF).status == "valid"
    report = grade(EXERCISE, PROOF.replace("rule_2", "Rule 2 of the do-calculus"))
    assert report.accepted and verify(report.to_dict()).accepted
    assert not grade(EXERCISE.replace(", rule_3", ""), PROOF).accepted
    assert not grade(EXERCISE, "have a: " + EXERCISE.split("\n")[1][5:]).accepted


@pytest.mark.parametrize(("old", "new"), [("rule_3", "rule_2"), ("marginalize", "d_separation")])
def test_a_wrong_reason_is_told_the_right_one(old, new):
    report = check_proof(PROOF.replace(old, new))
    assert report.status == "invalid" and f"`by {old}`" in " ".join(str(report).split())


def test_a_submission_cannot_make_an_exercise_positive():
    exercise = "model X -> Y\ngoal P(X) > 0"
    report = grade(exercise, "have a: P(Y | do(X)) = P(Y | X) by rule_2\nhave b: P(X) > 0")
    assert not report.accepted and "the exercise has no do" in " ".join(str(report).split())


def chance(y, done, seen):
    return f"P({y} | {', '.join([f'do({name})' for name in done] + seen) or '{}'})"


def test_each_rule_is_accepted_just_where_its_separation_holds():
    rng, tally = Random(3), Counter()
    for _ in range(75):
        text, observed = random_graph(rng, 4, 0, 0.4, 0.15)
        (y, z, x, w), rule = rng.sample(observed, 4), rng.choice((1, 2, 3))
        seen, graph = [w] * rng.choice((0, 1)), networkx.DiGraph(BayesNet(text).graph)
        graph.remove_edges_from(list(graph.in_edges(x)))
        if rule == 2:
            graph.remove_edges_from(list(graph.out_edges(z)))
        if rule == 3 and not any(networkx.has_path(graph, z, name) for name in seen):
            graph.remove_edges_from(list(graph.in_edges(z)))
        holds = networkx.is_d_separator(graph, {y}, {z}, {x, *seen})
        left = chance(y, [x], [*seen, z]) if rule == 1 else chance(y, [x, z], seen)
        right = chance(y, [x], seen + [z] * (rule == 2))
        report = check_proof(f"model {text}\nhave a: {left} = {right} by rule_{rule}")
        assert report.steps[0].status == ("proved" if holds else "refuted"), (text, left, right)
        tally[rule, holds] += 1
    assert len(tally) == 6
