"""The public strategies reach what they promise, and shrink."""

import subprocess
import sys

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from support.checking import joint_of

from indep import BayesNet, InputError
from indep.strategies import (
    claims,
    dags,
    distributions,
    numeric_networks,
    statements,
    undirected_graphs,
)


def smallest(strategy, condition):
    phases = [Phase.generate, Phase.shrink]
    return find(strategy, condition, settings=settings(max_examples=2000, phases=phases))


def test_a_dag_with_no_undirected_twin_shrinks_to_a_collider():
    net = smallest(dags(), lambda net: not net.equivalent(net.moralize(tables=False)))
    assert sorted(degree for _, degree in net.graph.in_degree) == [0, 0, 2]


def test_an_undirected_graph_with_no_directed_twin_shrinks_to_a_square():
    net = smallest(undirected_graphs(), lambda net: net.perfect_map(BayesNet) is None)
    assert [degree for _, degree in net.graph.degree] == [2, 2, 2, 2]


def test_a_counterexample_to_intersection_shrinks_to_two_outcomes():
    def breaks_intersection(p):
        return p.check("A _||_ B | C") and p.check("A _||_ C | B") and not p.check("A _||_ B, C")

    p = smallest(distributions(min_variables=3), breaks_intersection)
    assert (len(p.variables), len(p.table())) == (3, 2)


def breaks(premises, conclusions):
    def test(p):
        names = set("".join(premises + conclusions)) & set("ABCD")
        if not names <= set(p.variables):
            return False
        return all(map(p.check, premises)) and not any(map(p.check, conclusions))

    return test


CLASSICS = {
    "composition": ({}, ["A _||_ B", "A _||_ C"], ["A _||_ B, C"]),
    "pairwise independence": ({}, ["A _||_ B", "A _||_ C", "B _||_ C"], ["A _||_ B, C"]),
    "positive composition": ({"positive": True}, ["A _||_ B", "A _||_ C"], ["A _||_ B, C"]),
    "composition of dice": (
        {"min_states": 3, "max_states": 3},
        ["A _||_ B", "A _||_ C"],
        ["A _||_ B, C"],
    ),
    "intersection": ({}, ["A _||_ B | C", "A _||_ C | B"], ["A _||_ B, C"]),
    "weak transitivity": (
        {},
        ["A _||_ B | C", "A _||_ B | C, D"],
        ["A _||_ D | C", "B _||_ D | C"],
    ),
    "weak transitivity of three": (
        {"max_states": 3},
        ["A _||_ B", "A _||_ B | C"],
        ["A _||_ C", "B _||_ C"],
    ),
}


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_counterexample_is_met_within_500_draws(name):
    sizes, premises, conclusions = CLASSICS[name]
    unshrunk = settings(max_examples=500, phases=[Phase.generate])
    p = find(distributions(**sizes), breaks(premises, conclusions), settings=unshrunk)
    assert not p.check(conclusions[0])


def test_a_graph_with_a_hidden_cause_shrinks_to_a_bow():
    def is_confounded(net):
        return net.hidden and not net.identify("P(B | do(A))")

    net = smallest(dags(hidden=True), is_confounded)
    assert net == BayesNet("A -> B; A <- U1 -> B", hidden=["U1"], states={"U1": 2})
    assert smallest(numeric_networks(net), lambda _: True).symbols == ()


@settings(max_examples=40)
@given(distributions(positive=True, max_states=3) | numeric_networks(dags(), positive=True))
def test_positive_means_no_zero(model):
    joint = joint_of(model)
    assert all(map(joint.probability, joint.cells(model.variables)))


@settings(max_examples=30)
@given(st.data())
def test_claims_are_about_observed_variables_and_their_states(data):
    net = BayesNet('U -> "a b" <-> not_', hidden=["U"], states={"a b": ["lo", "h i"]})
    verdict = net.check(data.draw(claims(net)), timeout=0)
    assert "U" not in verdict.claim and "<->" not in verdict.claim


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: dags(min_variables=6), "min_variables=6 and max_variables=5"),
        (lambda: distributions(min_states=0), "min_states=0"),
        (lambda: statements(["A"]), "2 or more"),
        (lambda: claims(["A", "A"]), "more than once"),
    ],
)
def test_bad_arguments(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_without_hypothesis_only_the_strategies_fail_and_say_why():
    script = "import sys; sys.modules['hypothesis'] = None; import indep; import indep.strategies"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].endswith("needs hypothesis: pip install hypothesis")
