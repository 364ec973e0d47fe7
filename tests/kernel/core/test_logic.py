from itertools import permutations

import pytest
from kernel.building import PAIR, PREMISE, ask, bayes, prove, rejected, tree

from indep.kernel.core import logic
from indep.kernel.core.language import Independence


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("A _||_ B | C", "A _||_ C; B _||_ A | C"),
        ("not A _||_ B", "not B _||_ A"),
        ("{} _||_ B", ""),
        ("A _||_ {}", ""),
        ("P(A) = P(B)", "P(A) = P(B)"),
        ("P(A) = P(B)", "P(B) = P(A)"),
        ("P(A | B) = P(A | B)", ""),
    ],
)
def test_premises_and_trivial_claims(claim, given):
    assert prove(claim, PREMISE, given)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("A _||_ B", ""),
        ("A _||_ B", "A _||_ B | C; not A _||_ B; A _||_ B or A _||_ C"),
        ("A _||_ B | C", "A _||_ B | C=1"),
        ("not A _||_ B", "A _||_ B"),
        ("not {} _||_ B", ""),
        ("P(A) = P(B)", "P(A) = P(C); P(A) = P(A)"),
    ],
)
def test_what_is_no_premise(claim, given):
    with rejected("not a premise"):
        prove(claim, PREMISE, given)


def test_the_chosen_alternative_is_the_one_to_prove():
    def choosing(index):
        return {"kind": "alternative", "supposed": [], "index": index, "proof": PREMISE}

    prove("A _||_ B or A _||_ C", choosing(1), "A _||_ C")
    with rejected("not a premise"):
        prove("A _||_ B or A _||_ C", choosing(0), "A _||_ C")
    with rejected("no such alternative"):
        prove("A _||_ B or A _||_ C", choosing(2), "A _||_ C")


def contradiction(*supposed, **goal):
    kind = "alternative" if "index" in goal else "contradiction"
    return {"kind": kind, "supposed": supposed, "proof": PREMISE, **goal}


def test_contradictions():
    prove("not A _||_ B or A _||_ B", contradiction(0, index=1))
    prove("not A _||_ B", contradiction(0, premise=1), "A _||_ C; not A _||_ B")
    prove("A _||_ C", contradiction(premise=1), "A _||_ B; not A _||_ B")


@pytest.mark.parametrize(
    ("claim", "given", "goal", "complaint"),
    [
        ("A _||_ B or A _||_ C", "", {"index": 1}, "not a premise"),
        ("not A _||_ B or A _||_ C", "", {"index": 1}, "not a premise"),
        ("not A _||_ B", "", {"index": 0}, "not a premise"),
        ("A _||_ B", "not A _||_ B", {"premise": 0}, "not a premise"),
        ("not A _||_ B", "A _||_ B", {"premise": 0}, "not a premise"),
        ("A _||_ B", "", {"premise": -1}, "no such premise"),
    ],
)
def test_false_contradictions(claim, given, goal, complaint):
    with rejected(complaint):
        prove(claim, contradiction(0, **goal), given)


def lemmas(*listed, proof=PREMISE):
    return {"kind": "lemmas", "lemmas": list(listed), "proof": proof}


def lemma(claim, proof=PREMISE):
    return {"claim": tree(claim), "proof": proof, "sees": None}


def decomposed(source, claim):
    step = {"rule": "decomposition", "from": [source], "claim": claim}
    return lemma(Independence(*map(tuple, claim)), {"kind": "axioms", "steps": [step]})


def test_lemmas_are_numbered_after_the_premises():
    first, second = decomposed(0, ["A", "BC", ""]), decomposed(1, ["A", "B", ""])
    prove("A _||_ B", lemmas(first, second), "A _||_ B, C, D")
    prove("A _||_ B", lemmas(first, second | {"sees": 2}), "A _||_ B, C, D")
    with rejected("no such fact"):
        prove("A _||_ B", lemmas(first, second | {"sees": 1}), "A _||_ B, C, D")


def test_a_lemma_does_not_prove_itself_or_the_claim():
    with rejected("not a premise"):
        prove("A _||_ B", lemmas(lemma("A _||_ B")))
    with rejected("not a premise"):
        prove("A _||_ D", lemmas(decomposed(0, ["A", "B", ""])), "A _||_ B, C")


def test_lemmas_pay_for_the_premises_that_they_copy():
    proof = lemmas(*[lemma("A _||_ B")] * 200)
    assert prove("A _||_ B", proof, "A _||_ B") > 1000


@pytest.mark.parametrize("sees", [-1, 2])
def test_a_lemma_sees_only_premises_that_there_are(sees):
    with rejected("sees too many"):
        prove("A _||_ B", lemmas(lemma("A _||_ B") | {"sees": sees}), "A _||_ B")


def test_a_lemma_is_well_formed_and_names_no_new_state():
    proof = lemmas(lemma("P(A=1) = P(A=1)"))
    assert prove("1 = 1", proof, "P(A=1) = 1") and prove("1 = 1", proof, model=PAIR)
    for model in (None, bayes("A", A=None)):
        with rejected("new state"):
            prove("1 = 1", proof, model=model)
    with rejected("unknown variable"):
        prove("1 = 1", proof, model=bayes("B"))
    with rejected("cannot be written"):
        prove("1 = 1", lemmas(lemma("imap: A -> B", {"kind": "subgraph"})), model=PAIR)


def test_every_case_needs_its_own_proof():
    drop, either = decomposed(0, ["A", "B", ""])["proof"], "A _||_ B or A _||_ B, C"
    assert prove("A _||_ B", {"kind": "cases", "premise": 0, "proofs": [PREMISE, drop]}, either)
    for proofs, complaint in (([PREMISE], "one proof"), ([PREMISE] * 2, "not a premise")):
        with rejected(complaint):
            prove("A _||_ B", {"kind": "cases", "premise": 0, "proofs": proofs}, either)
    with rejected("no such premise"):
        prove("A _||_ B", {"kind": "cases", "premise": -1, "proofs": [PREMISE, drop]}, either)


def test_every_part_needs_its_own_proof():
    both = {"kind": "and", "parts": ["A _||_ B", "not A _||_ C"]}
    neither = {"kind": "not", "denied": "not A _||_ B or A _||_ C"}
    for claim, other in permutations([both, neither]):
        assert prove(claim, {"kind": "parts", "proofs": [PREMISE] * 2}, [other])
        for count, complaint in ((1, "one proof"), (2, "not a premise")):
            with rejected(complaint):
                prove(claim, {"kind": "parts", "proofs": [PREMISE] * count}, "A _||_ B")


def test_a_supposition_is_an_alternative_of_the_claim():
    for supposed in (-1, 1):
        with rejected("no such alternative"):
            prove("A _||_ B", contradiction(supposed, index=0), "A _||_ B")


def test_a_conjunction_may_be_a_premise_as_a_whole():
    both = "A _||_ B and P(A) = P(B)"
    assert prove(both, PREMISE, both)


def test_a_case_takes_the_place_of_its_premise_alone():
    goal = ask("1 = 1", "1 = 2; 1 = 3; 1 = 4 or 1 = 5; 1 = 6; 1 = 7")
    sides = [[premise.right for premise in case.premises] for case in logic.cases(goal, 2)]
    assert sides == [[2, 3, 4, 6, 7], [2, 3, 5, 6, 7]]


def test_a_lemma_may_name_a_new_variable():
    assert prove("1 = 1", lemmas(lemma("P(Z) = P(Z)")))
