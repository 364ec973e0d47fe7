import networkx
import pytest
from kernel.building import (
    COLLIDER,
    CONFOUNDED,
    PATH,
    SMALL,
    bayes,
    markov,
    model_of,
    parse_claim,
    rejected,
)
from oracle import definitions

from indep.kernel.core.budget import Budget
from indep.kernel.graphs import separation as topology
from indep.kernel.graphs.separation import usual_separator

DEEP = networkx.DiGraph(["AC", "BC", "CD", "EA", "EB"])


def test_separation_agrees_with_the_definition_by_paths():
    for graph in (*SMALL, DEEP, DEEP.to_undirected()):
        model = model_of(graph)
        every = list(topology.elementary(sorted(graph), Budget()))
        assert sorted((s.x, s.y, s.z) for s in every) == sorted(definitions.elementary(graph))
        for s in every:
            assert topology.separated(model, s, Budget()) == definitions.separated(
                graph, s.x, s.y, s.z
            )


@pytest.mark.parametrize("text", ["U _||_ C", "C _||_ U", "A _||_ B | U"])
def test_separation_speaks_of_observed_variables(text):
    with rejected("unobserved variable"):
        topology.separated(CONFOUNDED, parse_claim(text), Budget())


def test_maximal_cliques_agree_with_networkx():
    for graph in definitions.all_undirected_graphs("ABCD"):
        expected = sorted(tuple(sorted(clique)) for clique in networkx.find_cliques(graph))
        assert topology.maximal_cliques(model_of(graph), Budget()) == expected


def test_removing_an_edge_keeps_the_others():
    assert topology.without_edge(COLLIDER, frozenset("AC")).parents == {
        "A": (),
        "B": (),
        "C": ("B",),
    }
    assert topology.edges(topology.without_edge(markov("ABC"), frozenset("AC"))) == topology.edges(
        PATH
    )


def test_the_usual_separator_is_the_observed_ancestors_or_all_the_rest():
    assert usual_separator(bayes("U", "UC", "CA", "AD", "B", hidden="U"), "A", "B") == ("C",)
    assert usual_separator(markov("CA", "AD", "B"), "A", "B") == ("C", "D")
