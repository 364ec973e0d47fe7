"""For each search on models, equations or graphs, a question that needs it."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from sympy import Symbol

from indep import BayesNet, Distribution, implies
from indep.search.calculus import deduction
from indep.search.causal import searches as causal
from indep.search.factor import splitting, structured
from indep.search.graphs import graph_claims
from indep.search.polynomials import expansion
from indep.search.signs import mixtures
from indep.search.signs import searches as signs
from indep.search.sums import factored
from indep.search.tables import distributions, on_models, simplest

PRODUCT = ["function f(X, Z)", "function g(Y, Z)", "P(X, Y, Z) = f(X, Z) g(Y, Z)"]
TIED_ROWS = "P(Y=0 | X=1) + P(Y=1 | Z) = 1"
XOR = {"A=0, B=0": [1, 0], "A=0, B=1": [0, 1], "A=1, B=0": [0, 1], "A=1, B=1": [1, 0]}


# With no time to search, these only read the question.
def implying(premises, claim, **options):
    return lambda: implies(premises, claim, timeout=0, **options)._question


def on_network(graph, claim, tables=None, states=None):
    def question():
        network = BayesNet(graph, states=states).with_cpts(tables or {})
        return network.check(claim, timeout=0)._question

    return question


def uniform_on(outcomes, claim):
    cells = [tuple(map(int, outcome)) for outcome in outcomes.split()]
    table = dict.fromkeys(cells, Fraction(1, len(cells)))
    names = list("ABCD"[: len(cells[0])])
    return lambda: Distribution(names, table).check(claim, timeout=0)._question


def equal_rows_at_one_value():
    """B ignores A just if p = 7/13, which no search guesses."""
    p = Symbol("p")
    rows = {"A=0": [p, 1 - p], "A=1": [Fraction(7, 13), Fraction(6, 13)]}
    return on_network("Z -> A -> B", "not A _||_ B", {"B": rows}, {"Z": 3})()


def in_a_causal_setting():
    """As in a proof whose other steps have a `do`."""
    question = on_network("A -> B -> C", "A _||_ C | B")()
    return replace(question, setting=replace(question.setting, causal=True))


NEEDED = {
    splitting.FACTOR: on_network("A -> B -> C", "A _||_ C | B"),
    splitting.DEFINITION: on_network(
        "A -> B -> C -> D -> E", "P(A, B, C, D, E) = P(A) P(B | A) P(C | B) P(D | C) P(E | D)"
    ),
    structured.STRUCTURE: on_network("A -> B", "A _||_ B", {"A": [1, 0]}),
    structured.COARSENING: on_network(
        [*pairwise([*(f"X{n}" for n in range(20)), "A", "E", "Z"]), ("B", "E")],
        "X0 _||_ Z",
        {"B": [0.5, 0.5], "E": XOR},
    ),
    expansion.POLYNOMIAL: uniform_on("000 011 101 110", "A _||_ B"),
    factored.INDEPENDENCE: implying(PRODUCT, "X _||_ Y | Z"),
    factored.TABLES: implying(PRODUCT, "P(X | Y, Z) = f(X, Z) / sum_X f(X, Z)"),
    deduction.LAWS: implying([], "P(A | B) = P(A) P(B | A) / (sum_A P(A) P(B | A))"),
    causal.IDENTIFICATION: on_network("X -> Y; X <-> Y", "identifiable: P(Y | do(X))"),
    causal.TRUNCATION: on_network("A -> C; B -> C", "P(A, B | do(C)) = P(A) P(B)"),
    causal.WITHOUT_DO: in_a_causal_setting,
    causal.POSITIVE_TABLES: on_network("Z -> X -> Y; Z -> Y", "P(Y | do(X)) = P(Y | X)"),
    causal.POLYNOMIAL: on_network(
        "A -> C; B -> C", "P(C | do(B=1)) = P(C, A=0 | do(B=1)) + P(C, A=1 | do(B=1))"
    ),
    on_models.DENIAL: on_network("A -> B -> C", "not A _||_ C | B"),
    on_models.SIMPLE: on_network("A -> B <- C", "A _||_ C | B"),
    on_models.ROOTS: equal_rows_at_one_value,
    on_models.RANDOM: on_network("A -> B", "P(A | B) = P(B | A)"),
    simplest.SIMPLEST: implying(
        ["model Y -> X -> Z", "I(Z; X) = H(Z)", "I(Y; X) = H(Y)"], "Z _||_ X | Y"
    ),
    distributions.STORED: implying(["binary A"], "I(A; B) <= I(A; B | C) + I(A; B | D) + I(C; D)"),
    distributions.COINS: implying(
        [f"P({a}=1 | {b}=1) = 1" for a, b in pairwise("ABCDA")], "P(A=1 | B=0) = P(A=1)"
    ),
    distributions.LEADS: implying([TIED_ROWS, "X _||_ Z"], "P(Y | X) = P(Y)", positive=True),
    distributions.NETWORKS: implying(["A _||_ B | C"], "P(A | B, D) = P(A | D)", positive=True),
    distributions.SPARSE: implying(["P(X | Z) = sum_Y P(X | Y) P(Y | Z)", TIED_ROWS], "X _||_ Z"),
    signs.EARLY_SIGNS: implying([], "P(A, B | C, D) <= P(A | C, D)"),
    signs.SIGNS: implying(["states Z: 2", "X _||_ Y", "X _||_ Y | Z"], "X _||_ Z or Y _||_ Z"),
    mixtures.MIXTURES: uniform_on("000 011 110", "factorizes: A -> B; C -> B; A -> C; A <-> B"),
    graph_claims.MARKOV: on_network("A -> B -> C", "imap: C -> B -> A"),
    graph_claims.POTENTIALS: uniform_on(
        "0000 1000 1100 1110 0001 0011 0111 1111", "factorizes: A -- B -- C -- D -- A"
    ),
    graph_claims.MINIMAL: on_network("A -> B -> C", "minimal_imap: C -> B -> A"),
    graph_claims.EQUIVALENT: on_network("A -> B -> C", "equivalent: C -> B -> A"),
}
