"""Lists of independences, blankets and separators, against enumeration."""

from itertools import combinations, islice

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import definitions
from support.checking import triples

from indep import BayesNet, MarkovNet
from indep.strategies import dags, statements, undirected_graphs

SIZES = {"min_variables": 3, "max_variables": 5}
GRAPHS = dags(**SIZES) | undirected_graphs(**SIZES)


def minimal(sets):
    return {one for one in sets if not any(other < one for other in sets)}


@settings(max_examples=50)
@given(GRAPHS)
def test_all_and_minimal_lists(net):
    holding = definitions.separations(net.graph)
    listed = list(net.independencies("all"))
    assert triples(listed) == holding and len(listed) == len(holding)
    shortest = {
        (x, y, z)
        for x, y, z in holding
        if not any((x, y, fewer) in holding for fewer in definitions.subsets(z) if fewer != z)
    }
    listed = list(net.independencies("minimal"))
    assert triples(listed) == shortest and len(listed) == len(shortest)


@settings(max_examples=50)
@given(GRAPHS)
def test_local_and_pairwise_lists_are_the_textbook_properties(net):
    graph, local, pairwise = net.graph, set(), set()
    for name in graph:
        near = set(graph.pred[name] if graph.is_directed() else graph[name])
        below = networkx.descendants(graph, name) if graph.is_directed() else set()
        past = set(graph) - below - {name}
        if far := past - near:
            local.add((name, frozenset(far), frozenset(near)))
        pairwise |= {(*sorted([(name,), (y,)]), tuple(sorted(past - {y}))) for y in far}
    assert {(*s.x, frozenset(s.y), frozenset(s.z)) for s in net.independencies("local")} == local
    assert triples(net.independencies("pairwise")) == pairwise


@settings(max_examples=50)
@given(GRAPHS)
def test_a_blanket_is_the_smallest_separating_set(net):
    for name in net.variables:
        others = set(net.variables) - {name}
        separating = {
            frozenset(z)
            for z in definitions.subsets(others)
            if definitions.separated(net.graph, [name], others - set(z), z)
        }
        assert minimal(separating) == {net.markov_blanket(name)}


@settings(max_examples=120)
@given(
    dags(min_variables=5, max_variables=6) | undirected_graphs(min_variables=5, max_variables=6),
    st.data(),
)
def test_minimal_and_minimum_separators_of_sets(net, data):
    claim = data.draw(statements(net, elementary=True) | statements(net))
    x, y = claim.x, claim.y
    rest = set(net.variables) - {*x, *y}
    expected = minimal(
        {
            frozenset(z)
            for z in definitions.subsets(rest)
            if definitions.separated(net.graph, x, y, z)
        }
    )
    listed = list(net.minimal_separators(x, y))
    assert set(listed) == expected and len(listed) == len(expected)
    size = min(map(len, expected), default=None)
    assert net.minimum_separator(x, y) in ([z for z in expected if len(z) == size] or [None])


def test_parallel_paths_have_one_separator_for_each_choice():
    net = MarkovNet("; ".join(f"X -- a{i} -- b{i} -- c{i} -- Y" for i in range(4)))
    assert len(set(net.minimal_separators("X", "Y"))) == 3**4


def test_the_empty_set_separates_nothing_from_anything():
    net = BayesNet("A -> B")
    assert list(net.minimal_separators([], "A")) == [frozenset()]
    assert net.minimum_separator([], "A") == frozenset()


@pytest.mark.parametrize("kind", ["local", "pairwise", "minimal", "all"])
def test_lists_are_lazy(kind):
    net = BayesNet("; ".join(f"X -> a{i} -> b{i} -> Y; Lone{i}" for i in range(60)))
    first = list(islice(net.independencies(kind), 20))
    assert len(set(first)) == 20
    assert all(net.separated(s.x, s.y, s.z) for s in first)


@settings(max_examples=30)
@given(dags(**SIZES))
def test_what_moralizing_loses(net):
    moral = networkx.moral_graph(net.graph)
    lost = {
        s for s in triples(net.independencies("minimal")) if not definitions.separated(moral, *s)
    }
    assert triples(net.lost_by_moralizing()) == lost


@settings(max_examples=50)
@given(undirected_graphs(max_states=3))
def test_a_markov_network_has_parameters_for_each_complete_set(net):
    expected = 0
    for part in definitions.subsets(net.variables):
        if part and all(net.graph.has_edge(*pair) for pair in combinations(part, 2)):
            expected += 2 ** sum(len(net.states[name]) == 3 for name in part)
    assert net.parameter_count() == expected
