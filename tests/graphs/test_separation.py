"""Separation and paths, against the textbook definition."""

from itertools import pairwise

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import definitions
from support.sampling import examples

from indep import BayesNet, InputError, MarkovNet
from indep.api import data_of
from indep.graphs.separation import Separation
from indep.strategies import dags, statements, undirected_graphs

SIZES = {"min_variables": 4, "max_variables": 6}
GRAPHS = dags(**SIZES) | undirected_graphs(**SIZES)


@examples(60)
@given(GRAPHS, st.data())
def test_separated_is_the_definition(net, data):
    claim = data.draw(statements(net))
    assert net.separated(claim.x, claim.y, claim.z) == definitions.separated(
        net.graph, claim.x, claim.y, claim.z
    )


@settings(max_examples=80)
@given(GRAPHS, st.data())
def test_paths_are_all_listed_shortest_first_with_what_blocks_them(net, data):
    claim = data.draw(statements(net, elementary=True))
    (x,), (y,), graph = claim.x, claim.y, net.graph
    paths = list(net.paths(x, y, claim.z))
    every = networkx.all_simple_paths(networkx.Graph(graph), x, y)
    assert sorted(path.nodes for path in paths) == sorted(map(tuple, every))
    assert all(len(first.nodes) <= len(second.nodes) for first, second in pairwise(paths))
    assert any(path.active for path in paths) != definitions.separated(graph, [x], [y], claim.z)


@settings(max_examples=40)
@given(dags(min_variables=4, max_variables=5))
def test_an_active_path_is_found_exactly_when_there_is_one(net):
    # Refutation falls back on random tables, so verdicts alone would not show a fault here.
    search = Separation(data_of(net))
    for x, y, z in definitions.elementary(net.variables):
        active_path = search.active_path(x, y, z)
        assert (active_path is None) == definitions.separated(net.graph, x, y, z)
        if active_path is not None:
            assert active_path.nodes in (path.nodes for path in net.paths(*x, *y, z) if path.active)
            for route in active_path.routes:
                assert networkx.is_path(net.graph, route) and route[-1] in z


def test_a_path_says_what_blocks_it():
    (path,) = BayesNet("A -> B -> C <- D; C -> E").paths("A", "D", given="B")
    assert path.blockers == ("B", "C")
    assert str(path).startswith("A -> B -> C <- D: blocked by B (given) and C (collider")


def test_a_graph_too_large_for_bit_sets_follows_the_same_rules():
    small = networkx.gn_graph(12, seed=1)
    small.add_edges_from([(11, 3), (9, 2), (8, 5), (7, 4)])
    large = networkx.disjoint_union(small, networkx.path_graph(5000, networkx.DiGraph))
    net = BayesNet(large)
    for x, y, z in definitions.elementary([0, 2, 4, 7, 9, 11]):
        assert net.separated(x, y, z) == definitions.separated(small, x, y, z)


def test_a_ladder_with_exponentially_many_paths():
    rungs = [(f"{a}{i}", f"{b}{i + 1}") for i in range(200) for a in "LR" for b in "LR"]
    net = BayesNet(rungs)
    assert net.separated("L0", "R0")
    assert not net.separated("L0", "R0", given="L200")
    assert net.separated("L0", "L200", given=["L100", "R100"])
    assert len(next(net.paths("L0", "L200")).nodes) == 201


def test_a_given_name_is_dropped_from_both_sides():
    assert BayesNet("A -> B -> C").separated(["A", "B"], ["B", "C"], given="B")


def test_a_name_on_both_sides_is_refused():
    with pytest.raises(InputError, match="B stands on both sides"):
        BayesNet("A -> B -> C").separated(["A", "B"], ["B", "C"])


def test_a_tuple_that_names_a_node_is_one_name():
    grid = MarkovNet(networkx.grid_2d_graph(2, 2))
    assert grid.separated((0, 0), (1, 1), given=[(0, 1), (1, 0)])
    assert not grid.separated((0, 0), (1, 1), given=(0, 1))
