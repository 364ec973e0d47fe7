"""The ways in which GraphML, GML, DOT and networkx say that an edge is no plain arrow."""

from xml.sax.saxutils import escape

import networkx
import pytest

from indep import BayesNet, GraphClass, InputError, MarkovNet, convert


def graphml(first, second, default="directed", graph_class=None):
    """K and L, and then M and L, are joined by edges with these marks."""
    keys = "".join(
        f'<key id="{key}" for="edge" attr.name="{key}" attr.type="string"/>'
        for key in {*first, *second}
    )
    keys += '<key id="c" for="graph" attr.name="graph_class" attr.type="string"/>'
    body = f'<data key="c">{graph_class}</data>' if graph_class else ""
    body += '<node id="K"/><node id="L"/><node id="M"/>'
    for source, marks in (("K", first), ("M", second)):
        data = "".join(f'<data key="{key}">{escape(value)}</data>' for key, value in marks.items())
        body += f'<edge source="{source}" target="L">{data}</edge>'
    return f'<graphml>{keys}<graph edgedefault="{default}">{body}</graph></graphml>'


def ends(source, target):
    return {"sourceEndpoint": source, "targetEndpoint": target}


PLAIN = [
    ({"edgeType": "<->"}, "K -> L <-> M"),
    ({"Edge-Type": "Bi-directed"}, "K -> L <-> M"),
    ({"edgeType": "<--"}, "K -> L -> M"),
    ({"edgeType": "causal"}, "K -> L <- M"),
    ({"type": "-"}, "K -> L <- M"),
    (ends("arrow", "arrow"), "K -> L <-> M"),
    (ends("ARROW", "TAIL"), "K -> L -> M"),
    ({"sourceEndpoint": "arrow"}, "K -> L <-> M"),
    ({"endpoint1": "tail", "endpoint2": "arrow"}, "K -> L <- M"),
]


@pytest.mark.parametrize(("marks", "text"), PLAIN)
def test_an_edge_has_one_meaning_in_every_format(read, marks, text):
    expected = BayesNet(text)
    assert read(graphml({}, marks), "graphml") == expected
    assert convert(networkx.DiGraph([("K", "L", {}), ("M", "L", marks)])) == expected
    listed = ", ".join(f'"{key}"="{value}"' for key, value in marks.items())
    assert read(f"digraph {{ K -> L; M -> L [{listed}] }}", "dot") == expected
    nodes = "".join(f'node [ id "{name}" ] ' for name in "KLM")
    listed = " ".join(f'{key.replace("-", "_")} "{value}"' for key, value in marks.items())
    edges = f'edge [ source "K" target "L" ] edge [ source "M" target "L" {listed} ]'
    assert read(f"graph [ directed 1 {nodes} {edges} ]", "gml") == expected


@pytest.mark.parametrize("default", ["directed", "undirected"])
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"edgeType": "->"}, {"edgeType": "-"}, GraphClass("K -> L -- M")),
        (ends("line", "arrow"), ends("line", "line"), GraphClass("K -> L -- M")),
        ({"edgeType": "o->"}, ends("circle", "arrow"), GraphClass("K @-> L <-@ M")),
        ({"edgeType": "o-o"}, ends("circle", "circle"), GraphClass("K @-@ L @-@ M")),
        ({"edgeType": "---"}, {"edgeType": "undirected"}, MarkovNet("K -- L -- M")),
    ],
)
def test_lines_and_circles_make_a_class(read, default, first, second, expected):
    assert read(graphml(first, second, default), "graphml") == expected


def test_one_edge_may_depart_from_the_default(read):
    text = graphml({}, {}).replace('source="M"', 'directed="false" source="M"')
    assert read(text, "graphml") == GraphClass("K -> L -- M")
    text = graphml({}, {}, "undirected")
    assert read(text, "graphml") == MarkovNet("K -- L -- M")
    assert read(text.replace("<edge ", '<edge directed="true" '), "xml") == BayesNet("K -> L <- M")


def test_a_graph_that_says_it_is_a_mag_refuses_effects(read):
    assert read(graphml({}, {}, graph_class="DAG"), "graphml").identify("P(L | do(K))")
    with pytest.raises(InputError, match="may differ"):
        read(graphml({}, {}, graph_class="MAG"), "graphml").identify("P(L | do(K))")


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ({"edgeType": "<=>"}, "no known kind of edge"),
        ({"edgeType": "+"}, "no known kind of edge"),
        ({"edgeType": "half directed"}, "no known kind of edge"),
        (ends("star", "arrow"), "an arrow, a line or a circle, not 'star'"),
        ({"edgeType": "->", **ends("arrow", "arrow")}, "marked both -> and <->"),
    ],
)
def test_a_mark_in_doubt_is_never_read_as_an_arrow(read, marks, cause):
    with pytest.raises(InputError, match=cause):
        read(graphml({}, marks), "graphml")
