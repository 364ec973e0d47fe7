from contextlib import suppress
from itertools import pairwise, product

import pytest
from kernel.building import CHAIN, COLLIDER, bayes, markov, model_of, prove, rejected
from oracle import definitions

from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Independence
from indep.kernel.core.model import Factor


def split(left, kept=None):
    return {"kind": "factor", "left": left, "kept": kept}


def test_valid_splits():
    prove("A _||_ C | B", split("A", "ABC"), model=CHAIN)
    prove("A _||_ C | B=1", split("A", "ABC"), model=CHAIN)
    prove("A _||_ B", split("A", "AB"), model=COLLIDER)
    prove("A _||_ D | C", split("AB"), model=markov("AB", "BC", "CD"))


@pytest.mark.parametrize(
    ("claim", "model", "proof", "complaint"),
    [
        ("A _||_ B", None, split("A", "AB"), "needs model"),
        ("not A _||_ B", COLLIDER, split("A", "AB"), "of an independence"),
        ("A _||_ B", CHAIN, split("", "AB"), "misses part"),
        ("A _||_ B", CHAIN, split("AB", "AB"), "too large"),
        ("A _||_ B | C", COLLIDER, split("AC", "ABC"), "too large"),
        ("A _||_ B | C", COLLIDER, split("A", "AB"), "claim is summed out"),
        ("A _||_ B | C=1", COLLIDER, split("A", "AB"), "claim is summed out"),
        ("A _||_ B", CHAIN, split("A", "A"), "claim is summed out"),
        ("B _||_ A", CHAIN, split("B", "A"), "claim is summed out"),
        ("B _||_ C", bayes("A", "AB", "AC"), split("B", "BC"), "before its child"),
        ("A _||_ C", CHAIN, split("A", "AC"), "before its child"),
        ("A _||_ C", CHAIN, split("A", "ABC"), "joins the two"),
        ("A _||_ B | C", COLLIDER, split("A", "ABC"), "joins the two"),
        ("A _||_ B", markov("A", "B", "ABC"), split("A"), "joins the two"),
        ("A _||_ B", markov("A", "B", "ABC"), split("A", "AB"), "only conditional tables"),
        ("A _||_ B", COLLIDER, split("A", "ABQ"), "unknown variable is kept"),
    ],
)
def test_invalid_splits(claim, model, proof, complaint):
    with rejected(complaint):
        prove(claim, proof, model=model)


def test_some_split_is_accepted_exactly_under_separation():
    def accepted(claim, proof, model):
        try:
            return bool(prove(claim, proof, model=model))
        except CertificateError:
            return False

    proofs = list(map(split, *zip(*product(["A", "AC"], ["AB", "ABC", None]), strict=True)))
    for graph in (*definitions.all_dags("ABC"), *definitions.all_undirected_graphs("ABC")):
        for claim, given in (("A _||_ B", ""), ("A _||_ B | C", "C")):
            proved = any(accepted(claim, proof, model_of(graph)) for proof in proofs)
            assert proved == definitions.separated(graph, "A", "B", given)


def around(side, left, **more):
    return {"kind": "factor", "left": left, "around": side, **more}


def test_a_split_around_one_side_reads_only_its_tables():
    names = [f"X{n}" for n in range(500)]
    chain = bayes(*map(Factor, [("X0",), *pairwise(names)]))
    assert prove("X250 _||_ X252 | X251", around("y", ["X252"]), model=chain) < 50
    prove("A _||_ B", around("x", "A"), model=COLLIDER)


@pytest.mark.parametrize(
    ("claim", "model", "proof", "complaint"),
    [
        ("A _||_ C | B", CHAIN, around("y", "A"), "misses part"),
        ("A _||_ C | B", CHAIN, around("y", "AC"), "too large"),
        ("A _||_ C | B", CHAIN, around("x", "AQ"), "unknown variable"),
        ("A _||_ C | B", CHAIN, around("x", "A", kept="ABC"), "nothing as kept"),
        ("A _||_ C", CHAIN, around("x", "A"), "joins the two"),
        ("A _||_ B | C=1", COLLIDER, around("x", "A"), "joins the two"),
        ("A _||_ B | D", bayes("A", "B", "ABC", "CD"), around("y", "B"), "joins the two"),
        ("A _||_ B", markov("A", "B", "ABC"), around("y", "B"), "joins the two"),
    ],
)
def test_invalid_splits_around_one_side(claim, model, proof, complaint):
    with rejected(complaint):
        prove(claim, proof, model=model)


def test_a_split_around_one_side_is_accepted_only_under_separation():
    accepted = 0
    for graph in definitions.all_dags("ABCD"):
        model = model_of(graph)
        for given, left in (("", "A"), ("", "AC"), ("C", "A"), ("C", "AD"), ("CD", "A")):
            claim = Independence(("B",), ("A",), tuple(given))
            with suppress(CertificateError):
                prove(claim, around("y", left), model=model)
                assert definitions.separated(graph, "A", "B", given)
                accepted += 1
    assert accepted > 300


def test_tables_are_paid_for():
    assert prove("A _||_ B", split("A"), model=markov("A", *["B"] * 100)) > 100


def definition(flipped=False):
    return {"kind": "definition", "flipped": flipped}


def test_the_definition_of_a_network():
    prove("P(A, B, C) = P(C | B) P(A) P(B | A)", definition(), model=CHAIN)
    prove("P(A) P(B) = P(B, A)", definition(flipped=True), model=COLLIDER)


@pytest.mark.parametrize(
    ("claim", "model", "complaint"),
    [
        ("P(A, B) = P(A) P(B)", None, "needs model"),
        ("P(A, B) = P(A) P(B)", markov("A", "B", "ABC"), "in a Bayesian network"),
        ("A _||_ B", CHAIN, "no equation"),
        ("P(A) = P(B)", CHAIN, "not a factorization"),
        ("1 = P(A) P(B)", COLLIDER, "not a factorization"),
        ("P(A, B=1) = P(A) P(B=0)", COLLIDER, "not plain"),
        ("P(A, B | C) = P(A) P(B)", COLLIDER, "not plain"),
        ("P(A, B) = P(A) P(B) / 2", COLLIDER, "not plain"),
        ("P(A, B) = 2 P(A) P(B)", COLLIDER, "table of one variable"),
        ("P(A, B) = P(A, C) P(B)", COLLIDER, "table of one variable"),
        ("P(A, B) = P(A) P(B)", CHAIN, "not a table of the model"),
        ("P(A, B) = P(A) P(A) P(B)", COLLIDER, "not a table of the model"),
        ("P(A, B) = P(A | B) P(B | A)", CHAIN, "not a table of the model"),
        ("P(B, C) = P(B | A) P(C | B)", CHAIN, "not a table of the model"),
        ("P(A, B, C) = P(A) P(B | A)", CHAIN, "left out"),
    ],
)
def test_what_is_not_the_definition(claim, model, complaint):
    with rejected(complaint):
        prove(claim, definition(), model=model)


def test_around_one_side_the_tables_less_deep_than_the_claim_are_kept():
    around = {"kind": "factor", "left": "A", "around": "x"}
    assert prove("A _||_ B", around, model=bayes("A", "C", "CB", "ACD"))
    assert prove("A _||_ {}", around | {"left": "AB"}, model=bayes("A", "AB"))
    with rejected("joins the two groups"):
        prove("A _||_ B", around, model=bayes("A", "AC", "CB"))


def test_nothing_need_be_kept_of_an_empty_claim():
    assert prove(Independence((), ()), split(""), model=CHAIN)
