"""Questions with known answers."""

from itertools import permutations
from random import Random

import pytest
from search.independence.auditing import audited, cases, elementary, holds

from indep import implies
from indep.text.reading import parse_claim

FOUR, CASES = cases("four_variables"), cases("implications")


def renamed(text, order):
    return text.translate(str.maketrans("ABCD", "".join(order)))


def kinds(proof):
    inner = [lemma["proof"] for lemma in proof.get("lemmas", ())] + [proof.get("proof")]
    return {proof["kind"]}.union(*(kinds(part) for part in inner if part))


@pytest.mark.parametrize("case", CASES["named"], ids=lambda case: case["name"])
def test_named_cases(case):
    assert audited(implies(case["premises"], case["claim"])) == case["truth"]
    positive = audited(implies(case["premises"], case["claim"], positive=True))
    expected = case.get("truth_if_positive", "proved" if case["truth"] == "proved" else None)
    assert positive == expected if expected else positive != "unknown"


def test_random_cases_are_all_decided_and_the_open_ones_too():
    settled = []
    for case in CASES["random"]:
        status = audited(implies(case["premises"], case["claim"]))
        if case["truth"] == "open":
            settled.append(status)
        else:
            assert status == case["truth"], case
    assert settled == ["refuted", "proved"]


@pytest.mark.parametrize("rule", FOUR["rules"], ids=range(len(FOUR["rules"])))
def test_each_rule_gets_the_simplest_proof_under_every_permutation(rule):
    for order in permutations("ABCD"):
        premises = [renamed(premise, order) for premise in rule["premises"]]
        verdict = implies(premises, renamed(rule["claim"], order))
        assert verdict.status == "proved"
        if rule["class"] == "non-shannon":
            assert "copy" in kinds(verdict.certificate)
        else:
            simplest = "axioms" if rule["class"] == "semigraphoid" else "inequality"
            assert verdict.certificate["kind"] == simplest


def test_a_sample_of_four_variables_agrees_with_the_extreme_distributions():
    every, random = elementary("ABCD"), Random(4)
    extremes = [
        {s for s in every if holds(rows, s)}
        for entry in FOUR["distributions"]
        for order in permutations("ABCD")
        if (rows := [(dict(zip(order, o, strict=True)), w) for o, w in entry["weights"].items()])
    ]
    seen = set()
    for _ in range(600):
        claim, *premises = random.sample(every, random.randint(3, 8))
        refutable = any(true.issuperset(premises) and claim not in true for true in extremes)
        seen.add(status := audited(implies(premises, claim)))
        assert status == ("refuted" if refutable else "proved")
    assert seen == {"proved", "refuted"}


@pytest.mark.parametrize("rule", FOUR["rules"][4::4])
def test_rules_hold_for_sets_under_a_condition_among_other_premises(rule):
    def lifted(text):
        text = text.replace("A", "A, A'").replace("C", "C1, C2")
        return text + (", Z" if " | " in text else " | Z")

    premises = [*map(lifted, rule["premises"]), "A _||_ Z | C1, A', Q"]
    assert audited(implies(premises, lifted(rule["claim"]))) == "proved"


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize(
    ("premises", "claim", "true_if_positive"),
    [
        (["k _|_ m | n,t", "k _|_ n"], "k _|_ m", False),
        (["a _|_ b", "a _|_ c"], "a _|_ b,c", False),
        (["a _|_ b | c", "a _|_ c | b"], "a _|_ b,c", True),
        (["a _|_ b", "a _|_ b | c"], "a _|_ c or b _|_ c", False),
    ],
)
def test_what_other_tools_get_wrong(premises, claim, true_if_positive, positive):
    expected = "proved" if positive and true_if_positive else "refuted"
    assert audited(implies(premises, claim, positive=positive)) == expected


@pytest.mark.parametrize(
    ("premises", "claim", "kind"),
    [
        ("A _||_ B | C, D; A _||_ B | C; A _||_ B | D; C _||_ D | A, B", "A _||_ B", "logarithms"),
        ("A _||_ B; A _||_ B | C; A _||_ D | C; C _||_ D | A, B", "A _||_ D", "copy"),
        ("A _||_ B; A _||_ C; A _||_ B | C, D; C _||_ D | A, B", "A _||_ B | D", "copy"),
    ],
)
def test_rules_that_need_positivity_and_more_than_intersection(premises, claim, kind):
    verdict = implies(premises.split(";"), claim, positive=True)
    assert audited(verdict) == "proved"
    assert kind in kinds(verdict.certificate)
    assert audited(implies(premises.split(";"), claim)) == "refuted"


@pytest.mark.parametrize(
    ("premises", "claim", "size"),
    [
        (["A _||_ B | C"], "A _||_ B", 2),
        (["A _||_ B"], "A _||_ B | C", 4),
        (["A _||_ B", "A _||_ B | C"], "A _||_ C or B _||_ C", 4),
    ],
)
def test_counterexamples_are_small(premises, claim, size):
    (factor,) = implies(premises, claim).to_dict()["counterexample"]["factors"]
    assert len(factor["rows"]) == size
    assert set(factor["scope"]) >= {*parse_claim(premises[0]).x, "C"}
