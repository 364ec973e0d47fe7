"""One covariance matrix: gaussians.py and matrices.py."""

from dataclasses import replace
from fractions import Fraction

import pytest
from kernel.building import (
    FAIR,
    NOISY,
    PAIR,
    about,
    ask,
    bayes,
    graph,
    instance,
    judge,
    parse_claim,
    prove,
    refute,
    rejected,
)
from oracle.minors import World, elementary, text

from indep.kernel.core.budget import Budget
from indep.kernel.core.covariance import Gaussian
from indep.kernel.gaussian.instances import holds
from indep.kernel.gaussian.matrices import dependent_pair, inverse, sparsest_first
from indep.kernel.judgement import Judgement

MINORS, GAUSSIAN = {"kind": "minors"}, {"family": "gaussian"}


def covariance(names, rows):
    return Gaussian(tuple(names), tuple(tuple(map(Fraction, r.split())) for r in rows.split(",")))


def precision(names, entries):
    """`AB-1` is the entry -1 for A and B."""
    return Gaussian(tuple(names), None, tuple((*w[:2], Fraction(w[2:])) for w in entries.split()))


TWO, LINE = covariance("AB", "2 1, 1 2"), "AA2 BB2 AB1"
CHAIN = covariance("ABC", "1 1 1, 1 2 2, 1 2 3")
COLLIDER = covariance("ABC", "1 0 1, 0 1 1, 1 1 3")
FOUR = [
    covariance("ABCD", "2 1 1 0, 1 2 2 0, 1 2 3 1, 0 0 1 4"),
    covariance("ABCD", "3 0 1 1, 0 3 1 -1, 1 1 3 0, 1 -1 0 3"),
    covariance("ABCD", "1 1 1 1, 1 2 2 2, 1 2 3 3, 1 2 3 4"),
]


@pytest.mark.parametrize("gaussian", FOUR)
def test_independence_is_a_zero_minor_in_either_form(gaussian):
    rows, turned = gaussian.rows(Budget()), inverse(gaussian.rows(Budget()), Budget())
    for a in rows:
        for b in rows:
            assert sum(v * turned[c].get(b, 0) for c, v in rows[a].items()) == (a == b)
    entries = tuple((a, b, v) for a in turned for b, v in turned[a].items() if a <= b)
    world = World(gaussian.variables, gaussian.covariance)
    for tree in elementary():
        for form in (gaussian, Gaussian(gaussian.variables, None, entries)):
            assert holds(form, parse_claim(text(tree)), Budget()) == world.holds(tree)


def test_a_dependent_pair_has_a_variable_of_each_side():
    assert dependent_pair(COLLIDER, parse_claim("Z, A _||_ B, C"), Budget()) == ("A", "C")


def test_a_star_is_eliminated_from_its_leaves():
    rows, order = precision("ABCD", "AA9 BB1 CC1 DD1 AB1 AC1 AD1").rows(Budget()), ""
    for name in sparsest_first(rows, "ABCD"):
        order += name
        for other in rows.pop(name).keys() - {name}:
            del rows[other][name]
    assert order == "BCAD"


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("A _||_ B or A _||_ C", True),
        ("A _||_ B and A _||_ C", False),
        ("A _||_ B and not A _||_ B | C", True),
        ("A _||_ C or B _||_ C", False),
    ],
)
def test_a_claim_about_one_matrix(claim, true):
    assert prove(claim if true else f"not ({claim})", MINORS, matrix=COLLIDER, **GAUSSIAN)
    with rejected("say otherwise"):
        prove(f"not ({claim})" if true else claim, MINORS, matrix=COLLIDER, **GAUSSIAN)


@pytest.mark.parametrize(
    ("witness", "complaint"),
    [
        (covariance("AB", "1 1, 1 1"), "not positive definite"),
        (covariance("AB", "-2 1, 1 -2"), "not positive definite"),
        (covariance("ABZ", "2 1 0, 1 2 0, 0 0 0"), "not positive definite"),
        (covariance("AB", "2 1, 0 2"), "not symmetric"),
        (covariance("AB", "2 1, 1"), "a row and a column"),
        (covariance("AB", "2 1"), "a row and a column"),
        (covariance("AA", "2 1, 1 2"), "twice"),
        (covariance("AB", "1/2 0, 0 1/2"), "say otherwise"),
        (covariance("ABC", "2 1 1, 1 2 0, 1 0 2"), "fails a premise"),
        (replace(TWO, precision=()), "either"),
        (Gaussian(()), "either"),
        (precision("AB", "BB2 AB1"), "not positive definite"),
        *(
            (precision("ABC", f"{LINE} CC1 {entry}"), "zero, repeated")
            for entry in ("BA1", "BC0", "AZ1", "ZA1")
        ),
        (instance(NOISY), "a table is no counterexample"),
    ],
)
def test_a_false_counterexample(witness, complaint):
    for true in (TWO, precision("AB", LINE)):
        assert refute("A _||_ B", true, "A _||_ C; C _||_ D", MINORS, **GAUSSIAN)
    with rejected(complaint):
        refute("A _||_ B", witness, "A _||_ C; C _||_ D", MINORS, **GAUSSIAN)


def test_a_matrix_refutes_only_a_gaussian_question_that_is_not_about_another():
    judgement = judge("A _||_ B", "refuted", MINORS, TWO, matrix=TWO, **GAUSSIAN)
    assert (judgement.witness, judgement.instance) == (TWO, None)
    with rejected("another matrix"):
        refute("A _||_ B", TWO, "", MINORS, matrix=COLLIDER, **GAUSSIAN)
    with rejected("a matrix is no counterexample"):
        refute("A _||_ B", TWO)


@pytest.mark.parametrize(
    ("witness", "fitting", "others"),
    [
        (
            CHAIN,
            ["A -> B -> C", "C -> B -> A -> D", "A -- B -- C -- D"],
            ["A -> B <- C", "A -- C -- B"],
        ),
        (COLLIDER, ["A -> C <- B"], ["A -> C -> B", "A -- C -- B"]),
        (precision("ABC", "AA2 BB2 CC2 AC1 BC1"), ["A -> C -> B", "A -- C -- B"], ["A -> C <- B"]),
    ],
)
def test_a_counterexample_is_a_linear_model_on_the_graph(witness, fitting, others):
    for model in fitting:
        assert refute("A _||_ C", witness, "", MINORS, model=model, **GAUSSIAN)
    for model in others:
        with rejected("no linear model"):
            refute("A _||_ C", witness, "", MINORS, model=model, **GAUSSIAN)
    with rejected("unknown variable"):
        refute("A _||_ C", witness, "", MINORS, model="A -> C", **GAUSSIAN)


@pytest.mark.parametrize(
    ("claim", "setting", "complaint"),
    [
        ("A _||_ B", {"family": "any", "matrix": TWO}, "only a Gaussian question"),
        ("A _||_ B", {"given": "binary A"}, "declare none"),
        ("A _||_ B", {"given": "function f(A)"}, "declare none"),
        ("A _||_ B", {"model": bayes("A", "AB", A=None)}, "a graph alone"),
        ("A _||_ B", {"model": bayes(FAIR, NOISY)}, "a graph alone"),
        ("A _||_ B", {"model": replace(graph("A -> B"), symbols={"p": ()})}, "a graph alone"),
        ("A _||_ B", {"model": "A -> B", "matrix": TWO}, "a graph alone"),
        ("A _||_ B", {"matrix": covariance("AB", "0 0, 0 1")}, "not positive definite"),
        ("A _||_ C", {"matrix": TWO}, "unknown variable"),
        ("A _||_ B | C=1", {}, "with no value"),
        ("A _||_ B or P(A) = P(B)", {}, "write independences"),
        (about("imap", PAIR), {"model": "A -> B"}, "about a graph"),
    ],
)
def test_what_cannot_be_asked_of_gaussians(claim, setting, complaint):
    with rejected(complaint):
        Judgement(ask(claim, **GAUSSIAN | setting), "unknown")
