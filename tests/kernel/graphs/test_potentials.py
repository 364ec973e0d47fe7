from fractions import Fraction

import pytest
from kernel.building import (
    CYCLE,
    MOUSSOURIS,
    PATH,
    about,
    bayes,
    instance,
    markov,
    outcomes,
    prove,
    refute,
    rejected,
    table,
)

from indep.kernel.core.errors import LimitError

# The weights are 2^(A and B) 3^(B and C), and the outcomes with A=1, B=0 are impossible.
PRODUCT = markov(table("ABC", 1, 1, 1, 3, 0, 0, 2, 6))
POWERS = [
    [["00", ["1/2", "0"]], ["01", ["0", "0"]], ["11", ["1", "0"]]],
    [["00", ["-1/2", "0"]], ["01", ["-1/2", "0"]], ["10", ["0", "0"]], ["11", ["0", "1"]]],
]


def potentials(graph=PATH, model=PRODUCT, **changes):
    proof = {"kind": "potentials", "cliques": ["AB", "BC"], "bases": ["2", "3"], "powers": POWERS}
    return prove(about("factorizes", graph), proof | changes, model=model)


def test_potentials_may_be_irrational():
    assert potentials()
    halves = [[[c, [str(-Fraction(a)), b]] for c, (a, b) in rows] for rows in POWERS]
    assert potentials(bases=["1/2", "3"], powers=halves)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"graph": markov("AB", "C")}, "not cliques"),
        ({"graph": bayes("A", "C", "ACB")}, "not cliques"),
        ({"cliques": ["AB"]}, "miss a variable"),
        ({"model": markov(*PRODUCT.factors, "AC")}, "not numeric"),
        ({"model": markov(table("ABC", 1, 1, 0, 3, 0, 0, 2, 6))}, "zero is unexplained"),
        ({"model": markov(table("ABC", 1, 1, 1, 3, 0, 0, 2, 7))}, "another weight"),
        ({"bases": ["2", "0"]}, "not positive"),
        ({"bases": ["-2", "3"]}, "not positive"),
        ({"bases": ["2", "3", "5"]}, "lacks its powers"),
        ({"powers": [*POWERS, []]}, "needs its powers"),
        ({"powers": [POWERS[0], [[c, [*row, "1"]] for c, row in POWERS[1]]]}, "lacks its powers"),
        ({"powers": [POWERS[0], [*POWERS[1], ["00", ["0", "0"]]]]}, "not whole"),
    ],
)
def test_invalid_potentials(changes, complaint):
    with rejected(complaint):
        potentials(**changes)


def unfactorable(graph, weights, **evidence):
    proof = {"kind": "unfactorable", "variables": weights.scope, **evidence}
    claim = about("factorizes", graph)
    return refute(claim, instance(weights), proof=proof, model=markov(weights))


APART, ODDS = markov("A", "B"), [("00", 1), ("11", 1), ("01", -1), ("10", -1)]
PROPORTIONAL = table("AB", 1, 2, 3, 6)


def test_what_cannot_be_a_product():
    assert unfactorable(CYCLE, MOUSSOURIS, outcome="0100")
    assert unfactorable(APART, table("AB", 1, 2, 3, 7), binomial=ODDS)


@pytest.mark.parametrize(
    ("graph", "weights", "evidence", "complaint"),
    [
        (bayes("A", "B"), PROPORTIONAL, {"binomial": ODDS}, "plain undirected"),
        (markov("AU", "UB", hidden="U"), PROPORTIONAL, {"binomial": ODDS}, "plain undirected"),
        (markov("AB"), PROPORTIONAL, {"outcome": "02"}, "an unknown state"),
        (APART, table("AB", 1, 0, 1, 1), {"outcome": "011"}, "wrong length"),
        (APART, PROPORTIONAL, {}, "an outcome or a binomial"),
        (APART, PROPORTIONAL, {"outcome": "01", "binomial": ODDS}, "an outcome or a binomial"),
        (APART, PROPORTIONAL, {"outcome": "01", "variables": "AA"}, "variables differ"),
        (markov("AB"), PROPORTIONAL, {"binomial": [("00", 1), ("01", 0)]}, "different potentials"),
        (APART, PROPORTIONAL, {"outcome": "01"}, "outcome is possible"),
        (APART, table("AB", 1, 2, 0, 0), {"outcome": "10"}, "clique explains"),
        (APART, PROPORTIONAL, {"binomial": ODDS}, "products are equal"),
        (APART, PROPORTIONAL, {"binomial": [*ODDS, ("00", 0.0)]}, "malformed"),
        (APART, PROPORTIONAL, {"binomial": [("00", 1), ("01", -1)]}, "different potentials"),
        (markov("AB"), table("AB", 1, 2, 3, 7), {"binomial": ODDS}, "different potentials"),
        (APART, table("AB", 1, 2, 0, 0), {"binomial": ODDS}, "impossible outcome"),
    ],
)
def test_what_does_not_rule_out_a_product(graph, weights, evidence, complaint):
    with rejected(complaint):
        unfactorable(graph, weights, **evidence)


def test_huge_powers_are_paid_for():
    with pytest.raises(LimitError):
        unfactorable(APART, PROPORTIONAL, binomial=[(cell, n * 10**6) for cell, n in ODDS])


def test_only_an_instance_of_the_model_shows_it_unfactorable():
    parity = outcomes("ABC", "000 011 101 110")
    proof = {"kind": "unfactorable", "variables": "ABC", "outcome": "111"}
    claim = "factorizes: A -- B -- C"
    assert refute(claim, instance(parity), proof=proof, model=markov(parity))
    with rejected("does not fit"):
        refute(claim, instance(parity), proof=proof, model=markov("AB", "BC"))
    with rejected("another kind of claim"):
        refute("imap: A -- B -- C", instance(parity), proof=proof, model=markov(parity))
