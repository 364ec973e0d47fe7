from fractions import Fraction
from itertools import product

import pytest
from kernel.building import (
    CHAIN,
    COPY,
    FAIR,
    NOISY,
    PARITY,
    PATH,
    TERNARY,
    P,
    Q,
    bayes,
    judge,
    markov,
    one_minus,
    prove,
    rejected,
    table,
)

from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.model import Factor
from indep.kernel.factor.structure import coarsen

POLYNOMIAL = {"kind": "polynomial"}


def gate(*off):
    """C under A and B, from the probability of its first state in each row."""
    return bayes("A", "B", table("ABC", *(entry for p in off for entry in (p, one_minus(p)))))


NOISY_OR = gate(P, ("*", P, Q), ("*", P, P), ("*", P, P, Q))
XOR = bayes("A", "B", PARITY)
COPIED = bayes("A", COPY, "BC", "BD")


def proof(left, kept=None, narrowed=(), ignored=()):
    lists = {"narrowed": list(narrowed), "ignored": [list(edge) for edge in ignored]}
    return {"kind": "structure", "left": left, "kept": kept, **lists}


def test_a_product_a_function_a_repeated_row_and_an_impossible_context():
    prove("A _||_ B | C=0", proof("A", "ABC"), model=NOISY_OR)
    prove("C _||_ D | A", proof("C", "ABCD", [(1, "B")]), model=COPIED)
    prove("B _||_ C | A", proof("", "ABC", [(1, "B")]), model=COPIED)
    prove("C _||_ B", proof("CA", "ABC", ignored=["CB"]), model=gate(P, P, Q, Q))
    prove("C _||_ D | A=0, B=1", proof("", None, [(1, "B")]), model=COPIED)
    prove("A _||_ B", proof("A", "AB", [(2, "A"), (2, "B")]), model=XOR)
    prove("A _||_ B", proof("A"), model=markov(table("AB", 1, 2, 3, 6)))


@pytest.mark.parametrize(
    ("claim", "model", "wrong", "complaint"),
    [
        ("P(A) = P(B)", XOR, proof("A", "AB"), "is of an independence"),
        ("A _||_ B | C=1", NOISY_OR, proof("A", "ABC"), "is no product"),
        ("A _||_ B | C", NOISY_OR, proof("A", "ABC"), "is no product"),
        ("A _||_ B | C=0", XOR, proof("A", "ABC"), "is no product"),
        ("A _||_ C", CHAIN, proof("A", "ABC"), "free table has no structure"),
        ("A _||_ C", COPIED, proof("A", "ABC", [(9, "B")]), "no such table"),
        ("A _||_ C", COPIED, proof("A", "ABC", [(1, "C")]), "a variable that it lacks"),
        ("C _||_ D", COPIED, proof("C", "ABCD", [(1, "B")]), "free table has no structure"),
        ("A _||_ C", NOISY_OR, proof("A", "ABC", ignored=["CA"]), "depends on a parent"),
        ("A _||_ B", bayes("A", COPY), proof("A", "AB", ignored=["BA"]), "depends on a parent"),
        ("A _||_ B | C=0", NOISY_OR, proof("AC", "ABC"), "has a known variable"),
        ("A _||_ C", NOISY_OR, proof("", "ABC"), "misses part of the first set"),
        ("A _||_ C", NOISY_OR, proof("ABC", "ABC"), "has part of the second set"),
        ("A _||_ C | B", PATH, proof("A", "ABC"), "only conditional tables"),
        ("A _||_ C | B", PATH, proof("A", ignored=["BA"]), "only conditional tables"),
        ("A _||_ B", XOR, proof("A", "ABX"), "unknown variable is kept"),
        ("A _||_ B | C", XOR, proof("A", "AB"), "claim is summed out"),
        ("A _||_ B", XOR, proof("A"), "claim is summed out"),
        ("A _||_ B", bayes("A", "AB", A=None), proof("A", "AB", ignored=["BA"]), "free table"),
        ("A _||_ B", XOR, proof("A", "AB", ignored=["CA"]), "no such edge"),
        ("A _||_ B", XOR, proof("A", "AB", ignored=["BA"]), "no such edge"),
        ("C _||_ D", COPIED, proof("C", "CD"), "before its child"),
    ],
)
def test_each_guard_of_structure(claim, model, wrong, complaint):
    with rejected(complaint):
        prove(claim, wrong, model=model)


def test_a_parent_that_an_observed_child_narrows_does_not_sum_to_one():
    """D=0 says that C is 0 or 1, and no more. That is still evidence about C's parents."""
    model = bayes("A", "B", "ABC", table("CD", 1, 0, 1, 0, 0, 1, C=TERNARY), C=TERNARY)
    with rejected("a child narrows is summed out"):
        prove("A _||_ B | D=0", proof("A", "ABD", [(3, "C")], ["DC"]), model=model)


def test_looking_inside_a_table_is_paid_for():
    wide = markov(table("ABCDEFGH", *[1] * 256))
    with pytest.raises(LimitError):
        prove("A _||_ B", proof("A"), model=wide, work=700)


def test_each_state_needs_a_proof():
    def cases(name, *proofs):
        return {"kind": "each_state", "variable": name, "proofs": list(proofs)}

    split = proof("A", "ABC")
    prove("A _||_ C | B", cases("B", split, split), model=CHAIN)
    for claim, model, wrong, complaint in [
        ("P(A) = P(B)", CHAIN, cases("B"), "only an independence"),
        ("A _||_ C", CHAIN, cases("B", split, split), "is not given"),
        ("A _||_ B | C", NOISY_OR, cases("C", split), "needs a proof"),
        ("A _||_ B | C", NOISY_OR, cases("C", split, split), "is no product"),
        ("A _||_ B | C", bayes("A", "B", "ABC", C=None), cases("C"), "needs a proof"),
    ]:
        with rejected(complaint):
            prove(claim, wrong, model=model)


def coarser(kept):
    return {"kind": "coarsening", "kept": kept, "proof": POLYNOMIAL}


def test_a_region_with_one_exit_becomes_a_free_table():
    prove("B _||_ C", coarser("ABC"), model=bayes(FAIR, "D", "DB", PARITY))
    for claim, model, kept, complaint in [
        ("P(A) = P(B)", CHAIN, "AB", "for an independence"),
        ("A _||_ C", CHAIN, "AB", "claim is summed out"),
        ("A _||_ C", PATH, "AC", "only conditional tables"),
        ("A _||_ C", CHAIN, "ACX", "no such variables"),
        ("A _||_ C", CHAIN, "ACC", "no such variables"),
        ("C _||_ D", COPIED, "CD", "two exits"),
        ("A _||_ C", bayes("A", NOISY, "BC"), "AC", "different polynomials"),
    ]:
        with rejected(complaint):
            prove(claim, coarser(kept), model=model)


def test_a_table_that_leaves_out_impossible_parents_cannot_get_free_ones(monkeypatch):
    monkeypatch.setattr("indep.kernel.core.model.MAX_LISTED_ROWS", 1)
    short = Factor(("B", "C"), dict.fromkeys(product("0", "01"), Fraction(1, 2)))
    with rejected("lacks rows"):
        prove("B _||_ C", coarser("BC"), model=bayes("A", table("AB", 1, 0, 1, 0), short))


def test_a_parent_that_is_ignored_or_that_its_own_table_narrows_may_be_summed_out():
    model = bayes("D", table("B", 1, 0), "A", table("ABC", 1, 0, 0, 1, 0, 1, 1, 0))
    assert prove("C _||_ D", proof("AC", "ACD", [(1, "B")], ["CB"]), model=model)
    with rejected("before its child"):
        prove("C _||_ D", proof("AC", "CD", [(1, "B")], ["CB"]), model=model)


def test_it_shows_the_tables_that_are_products():
    seen = judge("A _||_ B | C=0", "proved", proof("A", "ABC"), model=NOISY_OR).derivation.details
    assert seen.products == [NOISY_OR.tables["C"]]


def test_a_variable_may_have_one_state():
    each = {"kind": "each_state", "variable": "B", "proofs": [proof("A", "ABC")]}
    assert prove("A _||_ C | B", each, model=bayes("A", "AB", "BC", B=("0",)))


def test_a_coarser_network_hides_those_of_its_variables_that_were_hidden():
    model = bayes("U", "V", "UVA", hidden="UV")
    assert coarsen(model, tuple("UA"), Budget()).hidden == {"U"}
    assert coarsen(model, tuple("UVA"), Budget()).factors == model.factors
