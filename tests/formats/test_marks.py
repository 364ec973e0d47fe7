"""Marks and computed tables, which must survive the way between libraries."""

from fractions import Fraction

import networkx
import pytest

from indep import BayesNet, InputError, MarkovNet, convert, export


@pytest.mark.parametrize(
    ("marks", "hidden"),
    [
        ({"observed": "no"}, True),
        ({"observed": False}, True),
        ({"Latent": '"True"'}, True),
        ({"hidden": 1}, True),
        ({"nodeType": "LATENT"}, True),
        ({"type": "observed"}, False),
        ({"hidden": "false"}, False),
        ({"observed": "yes", "latent": None}, False),
    ],
)
def test_a_node_is_hidden_as_in_dot(marks, hidden):
    graph = networkx.DiGraph([("u", "a")])
    graph.nodes["u"].update(marks)
    assert convert(graph).hidden == BayesNet(graph).hidden == ({"u"} if hidden else set())


@pytest.mark.parametrize(
    ("marks", "text"),
    [
        ({"dir": "both"}, "a <-> b"),
        ({"dir": "back"}, "b -> a"),
        ({"type": "bidirected"}, "a <-> b"),
    ],
)
def test_an_edge_keeps_its_arrowheads(marks, text):
    assert convert(networkx.DiGraph([("a", "b", marks)])) == BayesNet(text)
    with pytest.raises(InputError, match=r"directed"):
        MarkovNet(networkx.Graph([("a", "b", marks)]))


def test_networkx_sees_a_bidirected_edge_as_a_hidden_parent(tmp_path):
    model = BayesNet("a <-> b -> c")
    graph = export(model, "networkx")
    assert not networkx.is_d_separator(graph, "a", "b", set())
    networkx.write_graphml(graph, tmp_path / "g.graphml")
    assert convert(networkx.read_graphml(tmp_path / "g.graphml")) == model


def test_pgmpy_graphs_keep_their_marks():
    base = pytest.importorskip("pgmpy.base")
    assert BayesNet(base.DAG([("u", "a")], latents={"u"})).hidden == {"u"}
    mixed = base.ADMG(directed_ebunch=[("a", "b")], bidirected_ebunch=[("b", "c")])
    assert BayesNet(mixed) == BayesNet("a -> b <-> c")
    with pytest.raises(InputError, match="directed"):
        MarkovNet(base.AncestralBase([("a", "b", "-", ">")]))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_computed_tables_of_pyagrum():
    gum = pytest.importorskip("pyagrum")
    net = gum.fastBN("a;b")
    net.cpt("a").fillWith([0.5, 0.5])
    net.cpt("b").fillWith([0.75, 0.25])
    net.addOR(gum.LabelizedVariable("either", "", 2))
    net.addNoisyOR(gum.LabelizedVariable("noisy", "", 2), 0.0)
    for parent, weight in (("a", 0.5), ("b", 0.25)):
        net.addArc(parent, "either")
        net.addWeightedArc(parent, "noisy", weight)
    model = convert(net)
    assert model.prob("P(either=1)") == Fraction(5, 8)
    assert model.prob("P(noisy=1 | a=0, b=1)") == Fraction(1, 4)
    assert model.prob("P(noisy=0 | a=1, b=1)") == Fraction(3, 8)
    assert convert(net.cpt("either")).prob("P(either=1)") == Fraction(3, 4)
