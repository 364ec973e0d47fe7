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
