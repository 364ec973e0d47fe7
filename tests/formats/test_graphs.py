"""DOT, dagitty, bnlearn strings and graph text."""

import pytest
from formats.samples import GARDEN, GRAPHS, shape

from indep import BayesNet, InputError, MarkovNet, save


def network(text):
    return MarkovNet(text) if "--" in text else BayesNet(text)


@pytest.mark.parametrize(("suffix", "text"), GRAPHS)
def test_each_format_gives_the_same_graph(read, suffix, text):
    assert shape(read(text, suffix)) == shape(GARDEN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DiGraph { a -> b -> c; d }", "a -> b -> c; d"),
        ("strict graph G { a -- b; b -- a }", "a -- b"),
        ("digraph { {a b} -> {c; d} }", "{a b} -> {c d}"),
        ("digraph { a, b -> c }", "a -> c <- b"),
        ("digraph { a -> subgraph s { b -> c } }", "a -> b -> c; a -> c"),
        ("digraph { subgraph s { b } a -> subgraph s { c } }", "a -> {b c}"),
        ("digraph { node [shape=box] edge [color=red] graph [x=1] y=2 nodes }", "nodes"),
        ("digraph { a:p:n -> b:sw }", "a -> b"),
        ('digraph { "a" + "b" -> "c\\\nd" -> "e\\"" -> "node" }', r'ab -> cd -> "e\"" -> node'),
        ('digraph { a -> "a b" [label=<<b>x -&gt; y</b>>] [w=-1.5] }', 'a -> "a b"'),
        ('# 1 "f"\ndigraph { a /* -> x */ -> b // -> y\n "//" }', 'a -> b; "//"'),
        ("digraph { 1 -> -2.5 }", '1 -> "-2.5"'),
        ("digraph { a -> b [dir=both]; a -> b; c -> b [dir=back] }", "a <-> b; a -> b -> c"),
        ("digraph { edge [dir=none] a -> b }", "a -- b"),
        ("digraph { { edge [dir=both] a -> b } b -> c }", "a <-> b -> c"),
        ("strict digraph { a -> b; a -> b [dir=both] }", "a <-> b"),
        ("digraph { a -> b [dir=both, arrowtail=none, arrowhead=normal] }", "a -> b"),
        (
            "digraph { u [hidden=true] v [observed=no] w [latent=false] }",
            "u [hidden]; v [hidden]; w",
        ),
        ("digraph { a; node [latent=true]; u -> a }", "u [hidden] -> a"),
    ],
)
def test_dot(read, text, expected):
    assert shape(read(text, "dot")) == shape(network(expected))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dag { A -> {B -> C} }", "A -> B -> C; A -> C"),
        ("dag { A B -> C }", "A; B -> C"),
        ("dag{{A B}->{C D}}", "{A B} -> {C D}"),
        ("A <-> B; A -> B\n<- C", "A <-> B; A -> B <- C"),
        (
            'dag { a [latent] b [l] c [unobserved,pos="1,2"] d [u] e [e] }',
            "a [hidden]; b [hidden]; c [hidden]; d [hidden]; e",
        ),
        ('dag G { graph [bb="0,0,1,1"] x.1 -> -y -> "a \\"b\\"" }', r'x.1 -> "-y" -> "a \"b\""'),
        ("graph { a--b }", "a -- b"),
        ("mag { a <-> b -> c }", "a <-> b -> c"),
        ("dag -> dagger", "dag -> dagger"),
    ],
)
def test_dagitty(read, text, expected):
    assert shape(read(text, "dagitty")) == shape(network(expected))


@pytest.mark.parametrize("suffix", ["dot", "dagitty"])
def test_an_undirected_graph_with_no_edge_stays_undirected(read, suffix):
    assert read("graph { a b }", suffix) == MarkovNet("a; b")


def test_a_bnlearn_string_as_r_prints_it(read):
    assert read('[1] "[A][C|A:B b]\n  [B b]"\n', "txt") == BayesNet('A -> C <- "B b"')


@pytest.mark.parametrize(
    ("suffix", "text", "message", "expected"),
    [
        ("dot", "digraph { a -> b [style=invis] }", "invisible", "a; b"),
        ("dagitty", "dag { u [bold] }", "unknown mark bold", "u"),
    ],
)
def test_a_surprising_reading_is_warned_of(read, suffix, text, message, expected):
    with pytest.warns(UserWarning, match=f"line 1: .*{message}"):
        assert read(text, suffix) == BayesNet(expected)


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("dot", "digraph {\n a -- b }", "line 2: the edges of a digraph are written ->"),
        ("dot", "digraph {\n a -> b-1 }", "line 2, .*double quotes"),
        ("dot", "digraph {\n a -> a }", "line 2: .*cycle"),
        ("dot", "digraph { a -> b -> a }", "cycle: . -> . -> ."),
        ("dot", "digraph {\n a -> b [arrowhead=odot] }", "line 2: circle marks"),
        ("dot", "digraph {\n a -> b [dir=up] }", "line 2: dir is forward"),
        ("dot", "digraph { a -> b\n b -> c [dir=none] }", "line 2: .*mixes"),
        ("dot", "digraph { a }\ndigraph { b }", "line 2, "),
        ("dot", 'digraph { "" }', "line 1: .*empty name"),
        ("dot", "digraph { }", "no nodes"),
        ("dot", "dag { a -> b }", "looks like dagitty"),
        ("dagitty", "dag {\n u [latent=false] }", "line 2: dagitty ignores the value"),
        ("dagitty", "dag {\n u [latnet] }", "line 2: unknown mark latnet; did you mean latent"),
        ("dagitty", "dag {\n a -> s [selected] }", "line 2: this selected mark is on an edge"),
        ("dagitty", "dag {\n a @-> b }", "line 2: circle marks"),
        ("dagitty", "dag {\n a -- b }", "line 2: an undirected edge in a dag"),
        ("dagitty", "dag {\n a -> b-c }", "line 2, .*double quotes"),
        ("dagitty", "dag {\n a -> u [latent] }", "line 2: this latent mark is on an edge"),
        ("dagitty", "dag {\n a -> b", "line 2, .*ends too soon"),
        ("bnlearn", "[A]\n[C|A:B]", "line 2: the parent B needs a bracket"),
        ("bnlearn", "[A]\n[A]", "line 2: A has two brackets"),
        ("bnlearn", "[A]\n[B|A", "line 2, column 1: expected"),
        ("graph", "a -> b\nb => c", "line 2, column 3"),
    ],
)
def test_refusals(read, suffix, text, message):
    with pytest.raises(InputError, match=message):
        read(text, suffix)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pydot_reads_what_we_write(tmp_path):
    pydot = pytest.importorskip("pydot")
    save(BayesNet('"a -> b" -> "node" -> "<c>"; "x\\\\N"'), tmp_path / "g.dot")
    [graph] = pydot.graph_from_dot_file(tmp_path / "g.dot")
    edges = [(edge.get_source(), edge.get_destination()) for edge in graph.get_edges()]
    assert edges == [('"a -> b"', '"node"'), ('"node"', '"<c>"')]
    assert graph.get_node(r'"x\N"')[0].get_label() == r'"x\\N"'
