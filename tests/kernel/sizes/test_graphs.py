"""Models from edges, and cycles in templates, against networkx."""

import networkx as nx
import pytest
from kernel.building import rejected
from kernel.sizes.indices import ONE, TWO, N, T

from indep.kernel.core.budget import Budget
from indep.kernel.core.sizes import Edges, Index, Sizes, Span
from indep.kernel.sizes.graphs import condensed, edges_at, field, is_acyclic, network
from indep.kernel.sizes.order import order_of

SIZES = Sizes(("N",), {"X_": (ONE, N), "Y_": (ONE, N)})
EACH_T = (Span("t", ONE, N),)


def test_a_network_has_a_table_for_each_variable():
    model = network("ABC", [("A", "C"), ("B", "C"), ("A", "C")], {"A": ("0", "1")})
    assert [factor.scope for factor in model.factors] == [("A",), ("B",), ("A", "B", "C")]
    assert model.states == {"A": ("0", "1"), "B": None, "C": None}
    assert network("", [], {}) is field("", [], {}, Budget()) is None


def test_a_field_has_one_factor_for_each_maximal_clique():
    for seed in range(40):
        graph = nx.relabel_nodes(nx.gnp_random_graph(6, 0.55, seed), str)
        model = field(list(graph), [*graph.edges, ("0", "0")], {}, Budget())
        cliques = sorted(sorted(factor.scope) for factor in model.factors)
        assert cliques == sorted(map(sorted, nx.find_cliques(graph)))


def test_those_on_a_cycle_are_all_joined_and_share_their_parents():
    edges = condensed("ABCDE", ["AC", "BC", "CD", "DB", "DE"], Budget())
    assert sorted(map("".join, edges)) == ["AB", "AC", "AD", "BC", "BD", "CD", "DE"]


def has_cycle_at_a_small_size(template):
    for size in range(1, 6):
        exists = {"W", *(f"{stem}{k}" for stem in SIZES.families for k in range(1, size + 1))}
        values = {"N": Index("", size)}
        pairs = [pair for edges in template for pair in edges_at(edges, values, SIZES, Budget())]
        if not nx.is_directed_acyclic_graph(nx.DiGraph(filter(exists.issuperset, pairs))):
            return True
    return False


@pytest.mark.parametrize(
    ("arrows", "is_free_of_cycles"),
    [
        ("X_t>X_{t+1}", True),
        ("X_{t+1}>X_t", True),
        ("X_t>X_t", False),
        ("X_t>X_{t+1} X_{t+1}>X_t", False),
        ("X_t>Y_t Y_t>X_{t+1}", True),
        ("X_t>Y_t Y_{t+1}>X_t", True),
        ("X_t>Y_t Y_t>X_t", False),
        ("X_t>Y_{t+1} Y_{t+1}>X_t", False),
        ("X_t>X_{t+1} X_{t+1}>Y_t W>X_t", True),
        ("X_t>W W>X_1", False),
        ("X_t>X_{t+1} X_N>X_1", False),
        ("X_t>W W>X_{N+1}", True),
        ("X_0>X_t X_t>X_{t+1}", True),
    ],
)
def test_a_template_passes_only_if_no_size_has_a_cycle(arrows, is_free_of_cycles):
    template = [Edges(*arrow.split(">"), EACH_T) for arrow in arrows.split()]
    assert has_cycle_at_a_small_size(template) != is_free_of_cycles
    assert is_acyclic(template, order_of(SIZES), SIZES, Budget()) == is_free_of_cycles


def test_an_inner_range_depends_on_the_outer_and_not_on_a_position_of_the_same_name():
    earlier = Edges("X_s", "X_t", (*EACH_T, Span("s", ONE, T.plus(-1))))
    assert is_acyclic([earlier], order_of(SIZES), SIZES, Budget())
    pairs = edges_at(earlier, {"N": Index("", 3)}, SIZES, Budget())
    assert list(pairs) == [("X_1", "X_2"), ("X_1", "X_3"), ("X_2", "X_3")]
    later_than_one = order_of(SIZES).given((TWO, T))
    assert not is_acyclic([Edges("X_1", "X_t", EACH_T)], later_than_one, SIZES, Budget())


def test_an_edge_joins_no_relatives():
    with rejected("joins ranges or members"):
        is_acyclic([Edges("pa(X_t)", "X_t", EACH_T)], order_of(SIZES), SIZES, Budget())
