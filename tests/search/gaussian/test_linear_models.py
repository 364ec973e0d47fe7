import json
from itertools import combinations
from random import Random

import networkx
import pytest
import sympy
from oracle.minors import World, elementary, real_checks, text

from indep import BayesNet, Distribution, InputError, MarkovNet, convert, verify


def saved(result):
    return json.loads(json.dumps(result.to_dict()))


def symbols(matrix):
    return {symbol.name: symbol for symbol in matrix.free_symbols}


@pytest.mark.parametrize("seed", range(12))
def test_minors_vanish_just_where_the_graph_separates(seed):
    rng, directed = Random(seed), seed % 3
    names = "ABCDE" if directed else "ABCD"
    arrows = ("->", "->", "<->") if directed else ("--",)
    edges = [(a, rng.choice(arrows), b) for a, b in combinations(names, 2) if rng.random() < 0.5]
    written = "; ".join([*names, *map(" ".join, edges), *["C [hidden]"] * (directed == 2)])
    net = (BayesNet if directed else MarkovNet)(written)
    graph = networkx.DiGraph()
    graph.add_nodes_from(names)
    for a, arrow, b in edges:
        graph.add_edges_from([(a, b)] if arrow == "->" else [(a + b, a), (a + b, b)])
    sigma = net.covariance()
    values = {
        symbol: rng.randint(1, 999) + (9000 if symbol.is_positive else 0)
        for symbol in sorted(sigma.free_symbols, key=str)
    }
    world = World(
        net.variables,
        [
            list(map(str, row))
            for row in sigma.xreplace({k: sympy.Integer(v) for k, v in values.items()}).tolist()
        ],
    )
    assert world.is_definite()
    for tree in rng.sample(elementary(names), 12):
        x, y, z = (set(tree[part]) for part in "xyz")
        if directed:
            apart = networkx.is_d_separator(graph, x, y, z)
        else:
            apart = not networkx.has_path(graph.to_undirected().subgraph(set(graph) - z), *x, *y)
        verdict = net.check(text(tree), gaussian=True)
        assert world.holds(tree) == apart == bool(verdict) == (not verdict.conditions)
        assert verify(saved(verdict)).status == verdict.status
        assert apart or real_checks(saved(verdict))


def test_tetrads_vanish():
    net = BayesNet("L [hidden] -> {A B C D}")
    sigma, (a, b, c, d) = net.covariance(), map(net.variables.index, "ABCD")
    assert sympy.expand(sigma[a, b] * sigma[c, d] - sigma[a, c] * sigma[b, d]) == 0
    assert sympy.expand(sigma[a, a] * sigma[c, d] - sigma[a, c] * sigma[a, d]) != 0


def test_the_trek_rule_with_correlated_errors():
    sigma = BayesNet("A -> B -> C; A <-> B; A <-> C").covariance()
    named = symbols(sigma)
    weights = sympy.Matrix([[0, named["w(A->B)"], 0], [0, 0, named["w(B->C)"]], [0, 0, 0]])
    errors = sympy.diag(*(named[f"v({name})"] for name in "ABC"))
    for place, name in ((1, "c(A<->B)"), (2, "c(A<->C)")):
        errors[0, place] = errors[place, 0] = named[name]
    paths = (sympy.eye(3) - weights).inv()
    assert (paths.T * errors * paths - sigma).expand() == sympy.zeros(3)


def test_conditions_show_where_paths_cancel():
    net = BayesNet("A -> B -> C; A -> C")
    named, (condition,) = symbols(net.covariance()), net.check("A _||_ C", gaussian=True).conditions
    assert condition == named["w(A->B)"] * named["w(B->C)"] + named["w(A->C)"]
    net = MarkovNet("A -- B -- C -- A; C -- D")
    named, (condition,) = (
        symbols(net.covariance()),
        net.check("A _||_ C | D", gaussian=True).conditions,
    )
    assert (
        sympy.expand(
            condition**2
            - (named["k(A--B)"] * named["k(B--C)"] - named["k(A--C)"] * named["k(B)"]) ** 2
        )
        == 0
    )


@pytest.mark.parametrize(
    ("graph", "premises", "claim", "status"),
    [
        ("A -> B -> C", ["A _||_ C"], "A _||_ B or B _||_ C", "proved"),
        ("A -- B -- C", ["A _||_ C"], "A _||_ B or B _||_ C", "proved"),
        ("A -> B -> C", ["A _||_ C"], "A _||_ B", "refuted"),
        ("A -> B -> C; A -> C", ["A _||_ C"], "A _||_ B or B _||_ C", "refuted"),
        ("A -> {B C} -> D", ["A _||_ D"], "A _||_ B or A _||_ C or B _||_ D | C", "refuted"),
        ("A -> B <-> C", ["A _||_ C | B"], "A _||_ B or B _||_ C", "proved"),
        ("A -> B -> C", [], "A _||_ B or B _||_ C or A _||_ C", "refuted"),
        ("A -> B -> C", [], "A _||_ B or C _||_ A | B", "proved"),
        ("A -> B -> C", [], "not A _||_ B", "refuted"),
        ("A -> B -> C", ["not A _||_ B", "not B _||_ C"], "not A _||_ C", "proved"),
    ],
)
def test_premises_and_alternatives_on_a_graph(graph, premises, claim, status):
    net = (MarkovNet if "--" in graph else BayesNet)(graph)
    verdict = net.check(claim, assume=premises, gaussian=True)
    assert verdict.status == verify(saved(verdict)).status == status
    assert "linear Gaussian model" in str(verdict) and "<svg" in verdict.to_svg()


@pytest.mark.parametrize(("kind", "edge"), [(BayesNet, "->"), (MarkovNet, "--")])
def test_a_long_chain_has_a_short_certificate(kind, edge):
    net = kind(f" {edge} ".join(f"X{n}" for n in range(1000)))
    assert net.check("X0 _||_ X999 | X500", gaussian=True)
    far, near = (net.check(f"X0 _||_ X{n}", gaussian=True) for n in (999, 3))
    assert len(saved(far)["counterexample"]["precision"]) == 1999 and len(str(far)) < 2000
    assert len(saved(near)["counterexample"]["covariance"]) == 4
    for verdict in (far, near):
        matrix = verify(saved(verdict)).counterexample
        assert matrix.check("X0 _||_ X999 | X2") and not matrix.check("X0 _||_ X3")


def test_a_path_keeps_clear_of_the_premises_on_a_large_graph():
    net = MarkovNet("A -- B -- C; " + " -- ".join(["A", *(f"X{n}" for n in range(50)), "C"]))
    assert not net.check("A _||_ C", assume="A _||_ B", gaussian=True)


def test_tables_are_left_aside_or_refused():
    numeric = BayesNet("A -> B").check("A _||_ B").counterexample
    assert "Only the graph" in numeric.check("A _||_ B", gaussian=True).notes[0]
    for ask, complaint in (
        (
            lambda: Distribution(["A", "B"], {(0, 0): 1}).check("A _||_ B", gaussian=True),
            "no graph",
        ),
        (lambda: numeric.check("imap: A -> B", gaussian=True), "about a graph"),
        (lambda: numeric.check("A _||_ B", gaussian=True, method="polynomial"), "have none"),
        (lambda: numeric.check("P(B | do(A)) = P(B | A)", gaussian=True), "interventions"),
        (lambda: numeric.prob("P(A)", assume="gaussian"), "no states"),
    ):
        with pytest.raises(InputError, match=complaint):
            ask()


ROWS = [[1, 0.5, 0.25], [0.5, 1, 0.5], [0.25, 0.5, 1]]


def test_matrices_of_other_libraries():
    numpy, pandas = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    names = ["x", "y", "z"]
    matrix = convert(sympy.Matrix(ROWS), variables=names)
    assert matrix == convert(numpy.array(ROWS), variables=names)
    assert matrix == convert(pandas.DataFrame(ROWS, index=names, columns=names))
    assert matrix == convert(matrix.covariance(), variables=matrix.variables) == convert(matrix)
    assert matrix.check("x _||_ z | y and not x _||_ z") and not matrix.check("x _||_ y, z")
    assert "fails an assumption" in str(matrix.check("x _||_ y", assume="x _||_ z"))
    assert "1/4" in str(matrix) and "1/4" in str(matrix.check("x _||_ z | y"))
    square = numpy.array([[2, 1], [1, 2]])
    assert isinstance(convert(square, variables=["A", "B"]), Distribution)
    assert convert(square, variables=["A", "B"], gaussian=True).covariance()[0, 1] == 1
    with pytest.raises(InputError, match="variable"):
        matrix.check("x _||_ w")


@pytest.mark.parametrize(
    ("rows", "names", "complaint"),
    [
        ([[2, 1], [0, 2]], "AB", "not symmetric: its entries for 'A' and 'B'"),
        ([[1, 2], [2, 1]], "AB", "not positive definite"),
        ([[1, 1], [1, 1]], "AB", "not positive definite"),
        ([[1, sympy.sqrt(2)], [sympy.sqrt(2), 3]], "AB", "not a rational number"),
        ([[1, sympy.nan], [sympy.nan, 3]], "AB", "not a rational number"),
        ([[1, 0]], "AB", "square"),
        ([[1, 0], [0, 1]], "ABC", "2 rows"),
        ([[1, 0], [0, 1]], "AA", "the variables"),
        ([[1, 0], [0, 1]], None, "a name for each row"),
    ],
)
def test_a_bad_matrix_is_refused_with_the_cause(rows, names, complaint):
    with pytest.raises(InputError, match=complaint):
        convert(sympy.Matrix(rows), variables=names and list(names))
