import subprocess
import sys
from itertools import combinations, pairwise
from xml.etree import ElementTree

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indep import BayesNet, Distribution, InputError, MarkovNet, implies, load
from indep.render.picture.layout import lay_out
from indep.render.picture.scene import Edge
from indep.render.picture.shapes import RADIUS, trace

SPRINKLER = BayesNet("C -> S -> W; C -> R -> W; W -> Slip")


class Picture:
    """What an SVG shows, read back from its elements and their places."""

    def __init__(self, svg):
        self.drawing, legend = ElementTree.fromstring(svg)
        self.legend = " ".join("".join(text.itertext()) for text in legend.findall("{*}text"))
        self.groups = {
            "".join(group.find("{*}text").itertext()): group
            for group in self.drawing
            if group.get("class", "").startswith("node")
        }

    def nodes(self, role="node"):
        return {name for name, group in self.groups.items() if role in group.get("class").split()}

    def edges(self, role="edge"):
        drawn_edges = set()
        for group in self.drawing:
            if role in group.get("class", "").split():
                points = group.find("{*}path").get("d")[1:].split()
                heads = [head.get("points").split()[0] for head in group.findall("{*}polygon")]
                first, second = self._nearest(points[0]), self._nearest((heads or points[-1:])[0])
                sign = ("--", "->", "<->")[len(heads)]
                drawn_edges.add(f" {sign} ".join((first, second)))
        return drawn_edges

    def _nearest(self, point):
        x, y = map(float, point.split(","))

        def distance(name):
            box = self.groups[name].findall("{*}rect")[-1]
            left, top, width = (float(box.get(key)) for key in ("x", "y", "width"))
            spine = min(max(x, left + RADIUS), left + width - RADIUS)
            return abs(complex(x - spine, y - top - RADIUS))

        return min(self.groups, key=distance)


def picture(model, claim):
    return Picture(model.check(claim).to_svg())


def test_a_network_is_drawn_with_its_hidden_variables_and_bidirected_edges():
    drawn = Picture(BayesNet("U -> A -> B; U -> B; B <-> C; Lone", hidden=["U"]).to_svg())
    assert drawn.nodes() == {"U", "A", "B", "C", "Lone"}
    assert drawn.nodes("hidden") == {"U"}
    assert drawn.edges() == {"U -> A", "A -> B", "U -> B", "B <-> C"}
    assert drawn.legend == "hidden hidden common cause"


def test_a_refutation_marks_the_active_path_and_the_route_that_opens_it():
    drawn = picture(SPRINKLER, "S _||_ R | C, Slip=1")
    assert drawn.nodes("asked") == {"S", "R"}
    assert drawn.nodes("given") == {"C", "Slip = 1"}
    assert drawn.edges("active") == {"S -> W", "R -> W"}
    assert drawn.edges("route") == {"W -> Slip = 1"}
    assert not drawn.nodes("blocks")


@pytest.mark.parametrize(
    ("model", "claim", "blockers"),
    [
        (SPRINKLER, "S _||_ R | C", {"C", "W"}),
        (SPRINKLER, "not S _||_ R | C", {"C", "W"}),
        (SPRINKLER, "C _||_ Slip | W", {"W"}),
        (MarkovNet("A -- B -- C -- D -- A; A -- E"), "A _||_ C | B, D, E", {"B", "D"}),
        (BayesNet("A <-> B <-> C"), "A _||_ C", {"B"}),
        (BayesNet("A; B"), "A _||_ B", set()),
    ],
)
def test_a_separation_marks_what_blocks(model, claim, blockers):
    drawn = picture(model, claim)
    assert drawn.nodes("blocks") == blockers
    assert not drawn.edges("active")
    assert ("Every path is blocked" if blockers else "No path") in drawn.legend


@settings(max_examples=60)
@given(st.sets(st.sampled_from(list(combinations("ABCDEF", 2))), max_size=9), st.data())
def test_the_marks_agree_with_each_path(edges, data):
    net = BayesNet("; ".join([*"ABCDEF", *(f"{a} -> {b}" for a, b in sorted(edges))]))
    x, y, *others = data.draw(st.permutations("ABCDEF"))
    z = others[: data.draw(st.integers(0, 3))]
    drawn = picture(net, f"{x} _||_ {y} | {{{', '.join(z)}}}")
    paths = list(net.paths(x, y, z))
    assert drawn.edges() == {f"{a} -> {b}" for a, b in edges}
    if networkx.is_d_separator(net.graph, {x}, {y}, set(z)):
        assert all(drawn.nodes("blocks") & set(path.blockers) for path in paths)
        assert drawn.nodes("blocks") <= {name for path in paths for name in path.blockers}
    else:
        active = [{" -> ".join(sorted(e)) for e in pairwise(p.nodes)} for p in paths if p.active]
        assert drawn.edges("active") in active


def test_a_bidirected_edge_is_marked_apart_from_the_arrow_beside_it():
    drawn = picture(BayesNet("A -> B -> C; B <-> C"), "A _||_ C | B")
    assert drawn.edges("active") == {"A -> B", "B <-> C"}


def test_numbers_that_cancel_are_not_drawn_as_a_separation():
    flat = BayesNet("A -> B").with_cpts({"B": {"A=0": [0.5, 0.5], "A=1": [0.5, 0.5]}})
    drawn = picture(flat, "A _||_ B")
    assert drawn.edges("active") == {"A -> B"}
    assert "carry no dependence" in drawn.legend


def test_a_claim_about_a_graph_says_which_graph_is_drawn():
    chain, collider = BayesNet("A -> B -> C"), BayesNet("A -> B <- C")
    drawn = Picture(chain.equivalent(collider).to_svg())
    shown = chain if "model's graph" in drawn.legend else collider
    assert drawn.edges() == Picture(shown.to_svg()).edges()
    copies = Distribution(["A", "B", "C"], {(0, 0, 0): 1, (1, 1, 1): 1})
    drawn = Picture(collider.is_imap(copies).to_svg())
    assert "graph in the claim" in drawn.legend
    assert drawn.nodes("blocks") == {"B"}


def test_a_verdict_without_a_graph_has_no_picture():
    table = Distribution(["X", "Y"], {(0, 0): 1, (1, 1): 1})
    for verdict in (table.check("X _||_ Y"), implies(["X _||_ Y"], "Y _||_ X")):
        assert "<svg" not in verdict._repr_html_()
        with pytest.raises(InputError, match="no graph to draw"):
            verdict.to_svg()


def test_a_long_path_is_shortened_round_what_matters():
    chain = BayesNet([(f"X{i}", f"X{i + 1}") for i in range(3000)])
    svg = chain.check("X0 _||_ X3000 | X1000").to_svg()
    drawn = Picture(svg)
    assert drawn.nodes() == {"X0", "X1", "X999", "X1000", "X1001", "X2999", "X3000"}
    assert drawn.nodes("blocks") == {"X1000"}
    assert "997 more" in svg and "1,997 more" in svg
    assert "7 of 3,001 variables" in drawn.legend


def test_a_path_through_many_colliders_is_shortened_once():
    zigzag = BayesNet([(f"A{i + step}", f"C{i}") for i in range(14) for step in (0, 1)])
    svg = zigzag.check(f"A0 _||_ A14 | {', '.join(f'C{i}' for i in range(14))}").to_svg()
    assert Picture(svg).nodes() == {"A0", "C0", "A1", "C1", "A2", "C13", "A14"}
    assert "22 more" in svg


def test_around_chooses_the_part_of_a_large_network():
    chain = BayesNet([(f"X{i}", f"X{i + 1}") for i in range(200)])
    drawn = Picture(chain.to_svg(around="X100"))
    assert {"X95", "X100", "X105"} <= drawn.nodes() <= {f"X{i}" for i in range(90, 111)}
    with pytest.raises(InputError, match="did you mean X100"):
        chain.to_svg(around="x100")


def test_a_dense_graph_is_cut_down_and_says_so():
    drawn = Picture(MarkovNet(list(combinations(range(30), 2))).to_svg())
    assert f"{len(drawn.nodes())} of 30 variables" in drawn.legend


@settings(max_examples=40)
@given(
    st.lists(st.floats(2 * RADIUS, 200), min_size=9, max_size=9),
    st.sets(st.sampled_from(list(combinations(range(9), 2))), max_size=14),
    st.sampled_from(["->", "--"]),
)
def test_nodes_never_overlap_and_arrows_never_cross_them(widths, pairs, sign):
    layout, size = lay_out(widths, [Edge(a, b, sign) for a, b in sorted(pairs)])
    for first, second in combinations(layout.pills.values(), 2):
        assert second.distance(first.spine(second.centre)) > RADIUS
    for pill in layout.pills.values():
        assert pill.width / 2 - 1 < pill.centre.real < size.real - pill.width / 2 + 1
    for edge, curve in layout.curves.items() if sign == "->" else ():
        others = [p for node, p in layout.pills.items() if node not in (edge.first, edge.second)]
        assert all(pill.distance(point) > 0 for pill in others for point in trace(curve))


def test_real_networks(networks):
    alarm, munin = (
        load(next((networks / "bif").glob(f"{name}.bif*")), symbolic=True)
        for name in ("alarm", "munin")
    )
    assert Picture(alarm.to_svg()).edges() == {f"{a} -> {b}" for a, b in alarm.graph.edges}
    drawn = picture(alarm, "HYPOVOLEMIA _||_ LVFAILURE | CVP")
    assert drawn.nodes() == {"HYPOVOLEMIA", "LVFAILURE", "LVEDVOLUME", "CVP"}
    drawn = Picture(munin.to_svg())
    assert drawn.edges() == {f"{a} -> {b}" for a, b in munin.graph.subgraph(drawn.nodes()).edges}
    assert "of 1,041 variables" in drawn.legend


def test_typesetting_is_loaded_only_when_it_is_used():
    script = (
        "import sys, indep.cli; str(indep.BayesNet('A -> B').check('A _||_ B'));"
        "print([m for m in sys.modules if m.startswith(tuple(sys.argv[1:]))])"
    )
    heavy = ["indep.render.picture", "indep.render.html", "indep.render.latex", "rich.progress"]
    assert subprocess.check_output([sys.executable, "-c", script, *heavy], text=True) == "[]\n"
