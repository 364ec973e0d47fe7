"""XDSL, Netica, DSC, Tetrad, GML, GraphML, formulas and dagitty's old text."""

import gzip
import random
import re
import warnings
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from formats.more_samples import DNE, DSC, GML, GRAPHML, MARKED, MORE, OLD_DAGITTY, TETRAD, XDSL
from formats.samples import BIF, GARDEN, XMLBIF, size_of

from indep import BayesNet, GraphClass, InputError, MarkovNet, load, save

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(("suffix", "text", "model"), MORE, ids=[sample[0] for sample in MORE])
def test_the_same_model_however_it_was_saved(read, suffix, text, model):
    for name in (suffix, suffix.upper(), "txt", "unknown"):
        assert read(text, name) == model
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        saved = text.replace("UTF-8", encoding.removesuffix("-sig")).replace("\n", "\r\n")
        assert read(saved.encode(encoding), suffix) == model
    assert read("\n" + text.replace("\n", " \n\n"), "txt") == model
    assert read(gzip.compress(text.encode()), f"{suffix}.gz") == model
    assert read(text, suffix, symbolic=True) == model.symbolic()


@pytest.mark.parametrize("text", [XMLBIF, XDSL, GRAPHML], ids=["xmlbif", "xdsl", "graphml"])
def test_xml_is_decoded_as_it_declares(read, text):
    names = {"ISO-8859-2": "Łódź", "windows-1251": "дождь", "GB2312": "下雨", "Shift_JIS": "雨"}
    for encoding, name in names.items():
        data = text.replace("UTF-8", encoding).replace("Föhn", name).encode(encoding)
        assert name in read(data, "xml").variables
    with pytest.raises(InputError, match="the encoding that its first line declares"):
        read(text.encode("cp1252"), "xml")


def with_xdsl_node(node):
    return XDSL.replace("</nodes>", f"{node}</nodes>")


def with_netica_node(fields):
    return DNE.replace("node TITLE1", f"node Y {{ {fields} }};\nnode TITLE1")


def test_noisy_max_against_every_draw_of_its_causes(read):
    chance, checks = random.Random(1), 0

    def row():
        low, high = sorted(chance.sample(range(101), 2))
        return [Fraction(n, 100) for n in (low, high - low, 100 - high)]

    for _ in range(6):
        orders = [chance.sample(range(size), size) for size in (3, 2)]
        rows = [[*(row() for _ in order[1:]), [0, 0, 1]] for order in orders]
        leak = row()
        numbers = " ".join(
            str(float(p)) for distribution in (*rows[0], *rows[1], leak) for p in distribution
        )
        node = (
            '<noisymax id="Y"><state id="a"/><state id="b"/><state id="c"/>'
            f"<parents>Sky Föhn</parents><parameters>{numbers}</parameters>"
            f"<strengths>{' '.join(map(str, orders[0] + orders[1]))}</strengths></noisymax>"
        )
        table = read(with_xdsl_node(node), "xdsl").cpt("Y")
        for sky, wind in product(range(3), range(2)):
            causes = rows[0][orders[0].index(sky)], rows[1][orders[1].index(wind)], leak
            expected = Counter()
            for draw in product(range(3), repeat=3):
                expected[min(draw)] += prod(cause[k] for cause, k in zip(causes, draw, strict=True))
            cell = GARDEN.states["Sky"][sky], GARDEN.states["Föhn"][wind]
            assert table[cell] == [expected[k] for k in range(3)]
            checks += 1
    assert checks == 36


def test_deterministic_nodes(read):
    node = (
        '<deterministic id="Y"><state id="a"/><state id="b"/><parents>Föhn Sky</parents>'
        "<resultingstates>a b b a a b</resultingstates></deterministic>"
    )
    model = read(with_xdsl_node(node), "xdsl")
    assert model.cpt("Y")["on", "grey"] == [0, 1] and model.cpt("Y")["off", "grey"] == [1, 0]
    for fields in (
        "functable = ((a, b, b), (a, a, b));",
        "functable = (#0, #1, #1, #0, #0, #1);",
        "levels = (1, 0); functable = (1, 0, 0, 1, 1, 0);",
        "discrete = FALSE; levels = (0, 5, INFINITY); functable = (0, 5, 9, 4.9, 1, 1e9);",
    ):
        text = with_netica_node(f"states = (a, b); parents = (Föhn, Sky); {fields}")
        assert read(text, "dne") == model


@pytest.mark.parametrize("states", ["True, False", "False, True"])
def test_noisy_or_in_netica(read, states):
    gate = '"P (Y | W, S) = \\n\\\n NoisyOrDist (Y, 0.1, W, 0.5, S == grey, 0.2)"'
    fields = f"states = ({states}); parents = (Wet, Sky); inputs = (W, S); equation = {gate};"
    table = read(with_netica_node(fields), "dne").cpt("Y")
    assert 100 * table["yes", "grey", "False"] == 36
    assert 100 * table["yes", "clear", "False"] == 45
    assert 10 * table["no", "black", "True"] == 1


@pytest.mark.parametrize("finding", ["evidence = a;", "likelihood = (0.2, 0.8);"])
def test_a_finding_in_netica_is_ignored_with_a_warning(read, finding):
    with pytest.warns(UserWarning, match="line 7: the finding on Y was ignored"):
        model = read(with_netica_node(f"states = (a, b); probs = (0.5, 0.5); {finding}"), "dne")
    assert 2 * model.prob("P(Y=a)") == 1


def test_a_triple_that_tetrad_left_undecided_is_refused(read):
    text = "Graph Nodes:\nA;B;C\nGraph Edges:\nA --- B\nB --- C\nAmbiguous triples (a list):\n"
    assert read(text, "txt").separated("A", "C", "B")
    with pytest.raises(InputError, match=r"line 7: .* may or may not be a collider"):
        read(text + "<A, B, C>", "txt")


def test_hugin_rows_are_weights(read):
    text = 'net { } node A { states = ("y" "n"); } potential (A) { data = ( 10 90 ); }'
    with pytest.warns(UserWarning, match="divided by its sum"):
        assert 10 * read(text, "net").prob("P(A=y)") == 1
    with pytest.raises(InputError, match="sums to 0"):
        read(text.replace("10 90", "0 0"), "net")


def test_an_address_in_a_bif_property_is_no_comment(read):
    text = re.sub(r"network[^}]*\}", "network x { property url = http://a.example/b ; }", BIF)
    assert text != BIF and read(text, "bif") == GARDEN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A 1\nB E\nC O\n\nA B\nB C\n", BayesNet("A -> B -> C")),
        ("A 1\nB 1\n\n0 0\n1 0\n", BayesNet("B -> A")),
        ("A\nB E\nC O\n\nA B\nB C\n", BayesNet("A -> B -> C")),
        ("A\nB\nC\n\nA B\nB C\n", BayesNet("A -> B -> C")),
        ("A @0.1,0.2\nB U @1,-2\n\nA B\n", BayesNet("A -> B [hidden]")),
        ("A\nB\n\n0 0\n1 0\n", BayesNet("B -> A")),
        ("old age 1\nB 1\n\nold age B\n", BayesNet('"old age" -> B')),
        ("y ~ x + z\nx ~~ z\n", BayesNet("x -> y <- z; x <-> z")),
        ("My graph\n\nGRAPH NODES:\nA,B\nGraph edges:\nA --> B\n", BayesNet("A -> B")),
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]", MarkovNet("1 -- 2")),
    ],
)
def test_other_dialects(read, text, expected):
    assert read(text, "txt") == expected


@pytest.mark.parametrize("edges", ["A --- B\nB --- C", "A o-o B\nB o-o C"])
def test_tetrad_text_may_hold_a_class_of_graphs(read, edges):
    loaded = read(f"Graph Nodes:\nA;B;C\nGraph Edges:\n{edges}", "txt")
    assert not isinstance(loaded, BayesNet | MarkovNet)
    assert loaded.check("A _||_ C | B").status == "proved" and not loaded.separated("A", "C")


@pytest.mark.parametrize("null", ["...", "-"])
def test_a_null_edge_of_a_tetrad_bootstrap_is_no_edge(read, null):
    edges = f"1. A --> B [A --> B]:0.9;\n2. A {null} C [no edge]:0.8;[A --> C]:0.2;"
    assert read(f"Graph Nodes:\nA;B;C\nGraph Edges:\n{edges}", "txt") == BayesNet("A -> B; C")


def test_the_properties_of_an_edge_show_that_tetrad_text_is_a_pag(read):
    graph = read("Graph Nodes:\nX;Y\nGraph Edges:\n1. X --> Y pd pl", "txt")
    with pytest.raises(InputError, match="may differ"):
        graph.identify("P(Y | do(X))")


def test_old_dagitty_keeps_its_edges_whichever_statuses_are_missing(read):
    for statuses in product(("", " 1", " E @0.5,1"), repeat=3):
        text = "A{}\nold age{}\nC{}\n\nA old age\nold age C\n".format(*statuses)
        assert read(text, "dagitty") == BayesNet('A -> "old age" -> C')
    assert read("A B\nC", "dagitty") == BayesNet("A; B; C")
    with pytest.raises(InputError, match=r"line 4: .*unknown variable B"):
        read("A 1\nB ?\n\nA B\n", "dagitty")


def test_equations_and_decisions_in_xdsl_do_not_hide_the_graph(read):
    nodes = (
        '<equation id="Y"><parents>Wet</parents><definition>Y=Wet+1</definition></equation>'
        '<decision id="D"><state id="a"/><state id="b"/><state id="c"/><parents>Y</parents>'
        '</decision><utility id="U"><parents>D Sky</parents></utility>'
    )
    model = read(with_xdsl_node(nodes), "xdsl", symbolic=True)
    added = {("Wet", "Y"), ("Y", "D"), ("D", "U"), ("Sky", "U")}
    assert set(model.graph.edges) == {*GARDEN.graph.edges, *added}
    assert model.states["D"] == ("a", "b", "c")


@pytest.mark.parametrize("written", ['encoding = "ISO-8859-1"', "encoding\n=\t'latin1' "])
def test_an_xml_declaration_may_be_spaced(read, written):
    text = XDSL.replace('encoding="UTF-8"', written)
    assert text != XDSL and read(text.encode("latin-1"), "xdsl") == GARDEN


def test_graphml_as_igraph_and_yed_write_it(read):
    named = GRAPHML.replace('"U"', '"n0"').replace(
        "false</data>", 'false</data><data key="n">U</data>'
    )
    for number, name in enumerate(["Föhn", "Wet", "Sky", "Lone"], 1):
        named = named.replace(f'id="{name}"/>', f'id="{name}"><data key="n">{name}</data></node>')
        named = named.replace(f'"{name}"', f'"n{number}"')
    key = '<key id="n" for="node" attr.name="name" attr.type="string"/>'
    assert read(named.replace("<graph ", key + "<graph "), "graphml") == MARKED
    drawn = '<y:Edge xmlns:y="y"><y:Arrows source="standard" target="standard"/></y:Edge>'
    assert read(GRAPHML.replace("&lt;-&gt;", drawn), "graphml") == MARKED


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("xdsl", with_xdsl_node('<decision id="D"/>'), "line 8: D .* decision, which is not"),
        ("xdsl", XDSL.replace("</nodes>", "</nodes><dynamic/>"), "line 8: a dynamic network"),
        ("xdsl", XDSL.replace("0.9 0.1", ""), "line 7: .* 10 numbers, not 12"),
        ("dne", with_netica_node("kind = UTILITY;"), "line 7: Y is of kind 'utility'"),
        ("dne", with_netica_node("discrete = FALSE;"), "line 7: Y is continuous"),
        ("dne", with_netica_node("states = (a); delays = ((1));"), "line 7: Y has time delays"),
        ("dne", with_netica_node('states = (a); equation = "Y () = 1";'), "line 7: the equation"),
        ("dne", with_netica_node("states = (a); functable = (b);"), "line 7: unknown state b"),
        ("dne", with_netica_node("states = (a);"), "line 7: Y has no table"),
        ("dne", DNE.replace("node Sky", "define node Sky"), "line 6: inheritance"),
        ("dne", DNE.replace("node Sky", "node Sky (Cloud)"), "line 6: inheritance"),
        ("tetrad", TETRAD + "Dotted underline triples:\n<U, Sky, Wet>", "line 13: .* cyclic"),
        ("formulas", "y ~ f\nf =~ a + b", "line 2: lavaan"),
        ("dsc", DSC.replace("(1, 1)", "(1, 3)"), "line 8: .* position"),
        ("dsc", DSC.replace("[ 3 ]", "[ 4 ]"), "line 3: Sky lists 3 states, not 4"),
        ("dsc", DSC.replace("default :", "function : max; default :"), "line 9: .* not modelled"),
        ("tetrad", TETRAD.replace("Sky <->", "Skye <->"), "line 8: unknown node Skye"),
        ("tetrad", TETRAD + TETRAD, "line 12: .* twice"),
        ("gml", GML.replace('"Sky"', '"Wet"'), "Wet stands more than once"),
        ("gml", GML.replace("target 3", "target 9"), "malformed GML"),
        ("gml", GML.replace('"no"', '"partly"'), "neither true nor false"),
        ("graphml", GRAPHML.replace("&lt;-", "o-"), "a PAG shows only observed"),
        ("graphml", GRAPHML.replace("&lt;-", "*-"), "no known kind of edge"),
        ("xdsl", with_xdsl_node('<gadget id="D"/>'), "line 8: D .* gadget, which is not"),
        ("graphml", GRAPHML.replace('target="Sky"', 'target="Skye"'), "line 8: .* declared nodes"),
        ("graphml", GRAPHML.replace('Lone"/>', 'Lone"><graph/></node>'), "line 7: nested"),
        ("dagitty", OLD_DAGITTY + "Wet Dry\n", "line 11: .* unknown variable Dry"),
        ("formulas", "y ~ x\nz ~ x * y", "line 2"),
        ("formulas", "y ~ x + 1", "line 1: '1' in a formula is not a variable"),
        ("formulas", 'y ~ x, latent = "u"', "line 1: unknown variable u"),
    ],
)
def test_what_is_faulty_or_not_modelled_is_refused(read, suffix, text, message):
    with pytest.raises(InputError, match=message):
        read(text, suffix)


def test_real_files_have_their_listed_sizes(networks):
    warnings.simplefilter("ignore", UserWarning)
    folder = networks.parent / "more_files"
    listing = (folder / "SOURCES.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\S+) (?:\|[^|]*){4}\| (\d+) \| (\d+) \|", listing, re.M)
    rows = [row for row in rows if not row[0].endswith(".dagitty")]  # classes have no .graph
    assert len(rows) == 10
    for name, nodes, edges in rows:
        model = load(folder / name, format="adjacency" if "adjacency" in name else None)
        size = size_of(model)
        assert size == (int(nodes), int(edges)), name
    assert load(folder / "UCBAdmissions.csv").variables == ("Admit", "Gender", "Dept")


def test_real_files_with_marks_equations_and_loose_links(networks):
    folder = networks.parent / "more_files"
    assert load(folder / "causaliq-core__abc_pdag_edgetype.graphml") == GraphClass("A -> B -- C")
    with pytest.raises(InputError, match="whether B is a collider"):  # A <-> B o-> C
        load(folder / "causaliq-core__abc_pag.graphml")
    assert load(folder / "causal-learn__PAG5.txt").separated("X10", "X11")
    assert len(load(folder / "causaliq-core__gauss.xdsl", symbolic=True).graph.edges) == 7
    fragment = load(folder / "RNetica__Easy3EM.dne", symbolic=True)
    assert list(fragment.graph.edges) == [("theta", "X3Easy")]


def test_a_graph_saves_as_tikz(tmp_path):
    save(MARKED, tmp_path / "g.tex")
    text = (tmp_path / "g.tex").read_text("utf-8")
    assert (text.count(r"\node["), text.count(r"\draw[->]"), text.count("dashed")) == (5, 3, 2)
    save(BayesNet([(r"\input{x}", "%")]), tmp_path / "g.tikz")
    assert r"\input" not in (tmp_path / "g.tikz").read_text("utf-8")
    for options in ({}, {"format": "tikz"}):
        with pytest.raises(InputError, match=r"cannot read|unknown format"):
            load(tmp_path / "g.tikz", **options)
