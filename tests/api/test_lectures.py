"""The textbook examples of two courses on graphical models, with their right answers.

The courses are Kevin Murphy's (UBC, 2004) and Trevor Cohn's (Melbourne, 2016).
"""

from itertools import product

import pytest
from support.checking import audited
from sympy import Rational, Symbol, factor_list

from indep import BayesNet, Distribution, MarkovNet

SPRINKLER = BayesNet("C -> S -> W; C -> R -> W")
FIVE = BayesNet("CTL -> FA -> AS; CTL -> GRL -> AS; FG -> GRL")
COLLIDER = BayesNet("X -> Z <- Y")
CYCLE = MarkovNet("A -- B -- C -- D -- A")
SIX = MarkovNet("A -- B -- C -- D -- A; C -- F -- D -- E")
BERKSON = Distribution(list("XYZ"), {(x, y, int(x == y)): 1 for x in (0, 1) for y in (0, 1)})

CLAIMS = [
    (BayesNet("X -> Z -> Y"), ["X _||_ Y | Z"], ["X _||_ Y"]),
    (BayesNet("X <- Z -> Y"), ["X _||_ Y | Z"], ["X _||_ Y"]),
    (COLLIDER, ["X _||_ Y"], ["X _||_ Y | Z", "X _||_ Z", "P(X, Y) = P(X) P(X)"]),
    (BayesNet("A -> W <- D; W -> G"), ["A _||_ D", "A, D _||_ G | W"], ["A _||_ D | G"]),
    (
        SPRINKLER,
        ["P(C,S,R,W) = P(C) P(S|C) P(R|C) P(W|S,R)", "S _||_ R | C", "W _||_ C | S, R"],
        ["S _||_ R", "S _||_ R | C, W", "P(C,S,R,W) = P(C) P(S) P(R) P(W|S,R)"],
    ),
    (FIVE, ["FA _||_ FG", "FA _||_ FG | CTL, GRL"], ["FA _||_ FG | AS", "FA _||_ FG | GRL"]),
    (CYCLE, ["A _||_ C | B, D", "B _||_ D | A, C"], []),
    (SIX, ["B _||_ D | A, C"], ["B _||_ D | A"]),
    (
        MarkovNet("X -- Y -- Z"),
        ["P(X,Y,Z) = P(X,Y) P(Z|Y)", "P(X,Y,Z) = P(X|Y) P(Z,Y)"],
        ["P(X,Y,Z) = P(X,Y) P(Y,Z)", "P(X,Y,Z) = P(X|Y) P(Y|X,Z) P(Z|Y)"],
    ),
]


def edges(net):
    return {
        "".join(edge if isinstance(net, BayesNet) else sorted(edge)) for edge in net.graph.edges
    }


@pytest.mark.parametrize("method", [None, "factor", "polynomial"])
@pytest.mark.parametrize(("net", "proved", "refuted"), CLAIMS, ids=[repr(c[0]) for c in CLAIMS])
def test_claims(net, proved, refuted, method):
    expected = dict.fromkeys(proved, "proved") | dict.fromkeys(refuted, "refuted")
    assert {claim: audited(net.check(claim, method=method)) for claim in expected} == expected


def test_moralizing():
    moral = FIVE.moralize()
    added = {frozenset(edge) for edge in moral.graph.edges} - set(map(frozenset, FIVE.graph.edges))
    assert added == {frozenset(["CTL", "FG"]), frozenset(["FA", "GRL"])}
    assert FIVE.separated("FA", "FG") and not moral.separated("FA", "FG")
    assert moral.partition_function() == 1
    assert FIVE.markov_blanket("FA") == {"AS", "CTL", "GRL"}


def test_sprinkler():
    wet = SPRINKLER.with_cpts(
        {
            "C": [0.5, 0.5],
            "S": {"C=0": [0.5, 0.5], "C=1": [0.9, 0.1]},
            "R": {"C=0": [0.8, 0.2], "C=1": [0.2, 0.8]},
            "W": {
                "S=0, R=0": [1, 0],
                "S=0, R=1": [0.1, 0.9],
                "S=1, R=0": [0.1, 0.9],
                "S=1, R=1": [0.01, 0.99],
            },
        }
    )
    assert wet.prob("P(S=1 | W=1)") == Rational(309, 719)
    assert wet.parameter_count() == 9
    assert BayesNet("C -> {S R W}; S -> {R W}; R -> W").parameter_count() == 15


def test_explaining_away():
    rows = {
        "A=0, D=0": [0.9, 0.1],
        "A=0, D=1": [0.7, 0.3],
        "A=1, D=0": [0.5, 0.5],
        "A=1, D=1": [0.2, 0.8],
    }
    net = BayesNet("A -> W <- D").with_cpts({"A": [0.999, 0.001], "D": [0.9, 0.1], "W": rows})
    assert net.prob("P(A=1 | W=1)") == Rational(53, 12041)
    assert net.prob("P(A=1 | D=1, W=1)") == Rational(8, 3005)
    assert net.prob("P(A=1 | D=0, W=1)") == Rational(5, 1004)


def test_berkson():
    for claim in ("X _||_ Y", "X _||_ Z", "Y _||_ Z"):
        assert audited(BERKSON.check(claim)) == "proved"
    for claim in ("X _||_ Y | Z", "X _||_ Y, Z"):
        assert audited(BERKSON.check(claim)) == "refuted"
    assert BERKSON.perfect_map(BayesNet) is None
    assert BERKSON.perfect_map(MarkovNet) is None


def test_d_separation_is_complete_only_for_some_tables():
    net = BayesNet("X -> Y")
    verdict = net.check("X _||_ Y")
    assert audited(verdict) == "refuted"
    idle = net.with_cpts({"Y": {"X=0": [0.4, 0.6], "X=1": [0.4, 0.6]}})
    assert audited(idle.check("X _||_ Y")) == "proved"
    (condition,) = verdict.conditions
    prior, gap = net.prob("P(X=1)"), net.prob("P(Y=1 | X=0) - P(Y=1 | X=1)")
    assert factor_list(condition)[1] == factor_list(prior * (1 - prior) * gap)[1]


def test_imaps_of_an_independent_pair():
    p = Distribution(["X", "Y"], {(0, 0): 0.08, (0, 1): 0.32, (1, 0): 0.12, (1, 1): 0.48})
    assert audited(p.check("X _||_ Y")) == "proved"
    graphs = [BayesNet(text) for text in ("X; Y", "X -> Y", "Y -> X")]
    assert [audited(graph.is_imap(p)) for graph in graphs] == ["proved"] * 3
    assert [audited(graph.is_minimal_imap(p)) for graph in graphs] == ["proved", *["refuted"] * 2]
    assert p.perfect_map(BayesNet) == graphs[0]


@pytest.mark.parametrize(
    ("graph", "status"),
    [("X -> Z <- Y", "proved"), ("X -> Z -> Y", "refuted"), ("X; Y; Z", "refuted")],
)
def test_a_dag_is_an_imap_exactly_when_the_distribution_factorizes(graph, status):
    net = BayesNet(graph)
    assert audited(net.is_imap(BERKSON)) == audited(BERKSON.factorizes(net)) == status


def test_the_complete_dag_is_an_imap_of_every_distribution():
    weights = {cell: Symbol(f"w{cell}", nonnegative=True) for cell in product((0, 1), repeat=3)}
    every = Distribution(list("XYZ"), weights)
    assert audited(BayesNet("X -> Y -> Z <- X").is_imap(every)) == "proved"


def test_a_minimal_imap_depends_on_the_order():
    assert edges(COLLIDER.minimal_imap(["X", "Y", "Z"])) == {"XZ", "YZ"}
    assert edges(COLLIDER.minimal_imap(["Z", "X", "Y"])) == {"ZX", "ZY", "XY"}


def test_each_kind_of_graph_has_independences_that_the_other_cannot_show():
    assert CYCLE.perfect_map(BayesNet) is None
    assert COLLIDER.perfect_map(MarkovNet) is None
    assert edges(CYCLE.perfect_map(MarkovNet)) == edges(CYCLE)
    assert edges(COLLIDER.perfect_map(BayesNet)) == edges(COLLIDER)


def test_cliques_and_blanket():
    assert {"".join(sorted(scope)) for scope in SIX.scopes} == {"AB", "BC", "AD", "CDF", "DE"}
    assert SIX.markov_blanket("D") == set("ACEF")


def test_moussouris():
    outcomes = ["0000", "1000", "1100", "1110", "0001", "0011", "0111", "1111"]
    p = Distribution(list("ABCD"), {tuple(outcome): 1 for outcome in outcomes})
    assert audited(CYCLE.is_imap(p)) == "proved"
    assert audited(p.factorizes(CYCLE)) == "refuted"
