"""What is printed reads back as the same thing, and every spelling means the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sampling import CHARACTERS, examples

from indep import BayesNet, Statement
from indep.api import data_of
from indep.strategies import claims
from indep.text.elaborate.declarations import Declarations
from indep.text.graph_text import Graph, parse_graph
from indep.text.printing.graphs import write_graph
from indep.text.printing.spelling import spelling
from indep.text.reading import parse_claim, read_question

AWKWARD = ["P", "p", "Pr", "E", "I", "S", "N", "lambda", "not", "or", "by", "sum_", "sum_A", "a_"]
AWKWARD += [
    "_",
    "imap",
    "a b",
    "_||_",
    "P(",
    "1",
    "-1",
    "1e5",
    "x'",
    "é",
    "雨",
    "वर्षा",
    "",
    "#",
    "\n",
]
NAMES = st.sampled_from(AWKWARD) | st.text(CHARACTERS, max_size=4)


@examples(40)
@given(st.lists(NAMES, min_size=3, max_size=4, unique=True), st.data())
def test_printed_claims_read_back(names, data):
    states = data.draw(st.lists(NAMES, min_size=2, max_size=2, unique=True))
    net = BayesNet([(names[0], name) for name in names[1:]], states=dict.fromkeys(names, states))

    def read(text):
        return read_question([], [("", text)], Declarations(data_of(net)))[1][0]

    claim = read(data.draw(claims(net)))
    assert read(str(spelling([claim], net.states)(claim))) == claim


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_names_survive_in_each_place(name):
    for claim in (
        Statement((name,), ("Y",), ("Z",)),
        Statement(("X", name), ("Y",)),
        Statement(("X",), (name,), (), (("Z", name),)),
        Statement(("X",), ("Y",), (), ((name, "0"),)),
    ):
        assert parse_claim(str(claim)) == claim


@examples(60)
@given(st.lists(NAMES, min_size=2, max_size=5, unique=True), st.booleans(), st.data())
def test_printed_graphs_read_back(names, directed, data):
    name, graph = st.sampled_from(names), Graph(dict.fromkeys(names))
    sign = st.sampled_from(["->", "<->"] if directed else ["--"])
    for first, arrow, second in data.draw(st.lists(st.tuples(name, sign, name), max_size=6)):
        if first != second:
            graph.add_edge(first, arrow, second)
    graph.hidden = data.draw(st.sets(name))
    assert parse_graph(write_graph(graph)) == graph


@pytest.mark.parametrize(
    "text",
    [
        *(f"X, Y {sign} Z | U" for sign in ["_||_", "⊥", "⫫", "⟂", "⟘", "⊥⊥", "_|_", r"\perp"]),
        "X,Y_||_Z|U",
        "{X, Y} _||_ {Z} | {U}",
        "(X, Y _||_ Z | U)",
        '"Z" _||_ Y, X | U',
        "X, Y, U _||_ Z, U | U",
        "not not X, Y _||_ Z | U",
    ],
)
def test_spellings_of_one_statement(text):
    assert parse_claim(text) == Statement(("X", "Y"), ("Z",), ("U",))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("p(A) * Pr(B)", "P(A) P(B)"),
        ("sum_A P(A) P(B) + 1", "(sum_A (P(A) P(B))) + 1"),
        ("P(B) sum_{A,C} P(A) / P(C)", "P(B) (sum_{A, C} (P(A) / P(C)))"),
        ("P(A) / P(B) * P(C)", "P(A) P(C) / P(B)"),
        ("0.50 P(A)", "5e-1 P(A)"),
    ],
)
def test_spellings_of_one_expression(text, meaning):
    assert parse_claim(f"{text} = 1") == parse_claim(f"{meaning} = 1")


def test_spellings_of_one_graph():
    texts = ["A -> B; C -> B", "A->B<-C", "{A C} -> B", "A → B ← C", "A -> B # note\n\nC -> B;"]
    assert all(parse_graph(text).arrows.keys() == {("A", "B"), ("C", "B")} for text in texts)


def test_names_that_sympy_reserves_are_ordinary():
    net = BayesNet("P -> E -> I -> S -> N -> lambda")
    assert net.check("P _||_ lambda | I")
    assert net.check("P(P, E) = P(P) P(E | P)")
    assert not net.check("E _||_ I")
