"""Markov equivalence and essential graphs."""

from collections import defaultdict

import pytest
from hypothesis import given
from oracle import definitions
from support.checking import audited, decided, triples
from support.sampling import examples

from indep import BayesNet, MarkovNet
from indep.strategies import dags, undirected_graphs

FOUR = {"min_variables": 4, "max_variables": 4}
GRAPHS = dags(**FOUR) | undirected_graphs(**FOUR)


@pytest.mark.parametrize(("names", "count"), [("ABC", 11), ("ABCD", 185)])
def test_essential_graphs_are_the_classes_of_equal_separations(names, count):
    classes = defaultdict(list)
    for graph in definitions.all_dags(names):
        classes[BayesNet(graph).essential_graph()].append(graph)
    assert len(classes) == count
    patterns = set()
    for essential, members in classes.items():
        assert essential.arrows == set.intersection(*(set(graph.edges) for graph in members))
        assert essential.lines == set(map(frozenset, members[0].edges - essential.arrows))
        (pattern,) = {frozenset(definitions.separations(graph)) for graph in members}
        patterns.add(pattern)
        assert BayesNet(members[0]).equivalent(BayesNet(members[-1]))
    assert len(patterns) == count


def assert_compared_rightly(first, second):
    differing = definitions.separations(first.graph) ^ definitions.separations(second.graph)
    verdict = first.equivalent(second)
    assert audited(verdict) == decided(not differing)
    assert verdict or triples([verdict.statement]) <= differing


@examples(25)
@given(GRAPHS, GRAPHS)
def test_a_refutation_names_a_statement_on_which_the_graphs_differ(first, second):
    assert_compared_rightly(first, second)


@examples(20)
@given(dags(min_variables=3, max_variables=5))
def test_graphs_with_the_same_skeleton(net):
    assert_compared_rightly(net, BayesNet(net.graph.reverse()))
    assert_compared_rightly(net, MarkovNet(net.graph.to_undirected()))
    assert_compared_rightly(MarkovNet(net.graph.to_undirected()), net)


def test_equivalence_ignores_the_numbers():
    idle = BayesNet("X -> Y").with_cpts({"Y": {"X=0": [0.4, 0.6], "X=1": [0.4, 0.6]}})
    assert idle.equivalent(BayesNet("Y -> X"))
    assert not idle.equivalent(BayesNet("X; Y"))
