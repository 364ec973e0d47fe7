import copy
import pickle
from dataclasses import FrozenInstanceError

import pytest
from kernel.building import (
    CHAIN,
    NOISY,
    PAIR,
    PREMISE,
    ask,
    instance,
    judge,
    markov,
    prove,
    refute,
    rejected,
)

from indep.derived import SAVED_RULES
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import LimitError
from indep.kernel.core.language import GraphClaim
from indep.kernel.core.model import Factor
from indep.kernel.core.question import Question, Setting
from indep.kernel.core.rule import Rule
from indep.kernel.graphs.maps import Equivalent
from indep.kernel.judgement import Judgement


def test_an_unknown_kind():
    with rejected("a known kind"):
        prove("A _||_ B", {"kind": "denial", "proof": PREMISE}, "A _||_ B")


@pytest.mark.parametrize("kind", [rule.name for rule in SAVED_RULES])
def test_a_bare_kind_proves_nothing(kind):
    for claim in ("A _||_ B", "P(A) = P(B)", "imap: A; B; C"):
        with rejected(None):
            prove(claim, {"kind": kind}, model=CHAIN)


@pytest.mark.parametrize("proof", [None, [], {}, "premise", {"kind": []}])
def test_what_is_no_proof_at_all(proof):
    with rejected("malformed"):
        prove("A _||_ B", proof, "A _||_ B")


def test_the_limit_on_nesting():
    def nested(depth):
        inner = {"kind": "alternative", "supposed": [], "index": 0}
        return PREMISE if depth == 1 else inner | {"proof": nested(depth - 1)}

    assert prove("A _||_ B", nested(200), "A _||_ B") >= 200
    with pytest.raises(LimitError, match="limit of 200 proofs"):
        prove("A _||_ B", nested(201), "A _||_ B")


def test_a_refutation_needs_a_counterexample():
    with rejected("needs a counterexample"):
        refute("A _||_ B", None)


def test_a_dependence_is_denied_by_a_proof_and_any_instance():
    denial = PREMISE
    assert refute("not A _||_ B", instance(), "A _||_ B", denial)
    with rejected("not a premise"):
        refute("not A _||_ B", instance(NOISY), "", denial)
    with rejected("fails a premise"):
        refute("not A _||_ B", instance(), "A _||_ B; not A _||_ B", denial)
    with rejected("not a premise"):
        refute("A _||_ B", instance(), "A _||_ B", denial)


@pytest.mark.parametrize(
    ("status", "proof", "witness", "complaint"),
    [
        ("proved", PREMISE, instance(), "only a refutation has"),
        ("unknown", None, instance(), "only a refutation has"),
        ("unknown", PREMISE, None, "has no certificate"),
        ("likely", None, None, "has no certificate"),
    ],
)
def test_the_evidence_fits_the_status(status, proof, witness, complaint):
    assert judge("1 = 1", "unknown").derivation is None
    with rejected(complaint):
        judge("1 = 1", status, proof, witness)


def test_a_rule_is_refused_outside_its_settings():
    with rejected("rule counterexample is not sound in this setting: it needs instance"):
        prove("A _||_ B", {"kind": "counterexample"})
    with rejected("rule premise is not sound in this setting: it does not allow graph"):
        prove("imap: A -> B", PREMISE, model=PAIR)


def test_the_setting_is_checked_at_every_step():
    inside = {"kind": "context", "fixed": [], "proof": {"kind": "factor", "left": "A"}}
    with rejected("needs model"):
        prove("A _||_ B", inside, model=markov("A", "B"))


def test_a_rule_that_states_no_setting_is_refused_everywhere(monkeypatch):
    monkeypatch.setattr(SAVED_RULES[0], "allows", Rule.allows)
    for positive in (False, True):
        with rejected("not sound in this setting"):
            prove("1 = 1", {"kind": SAVED_RULES[0].name}, positive=positive)


def test_a_bug_in_a_rule_does_not_pass_for_a_bad_certificate(monkeypatch):
    monkeypatch.setattr(SAVED_RULES[0], "apply", lambda *_: {}["bug"])
    with pytest.raises(KeyError):
        prove("1 = 1", {"kind": SAVED_RULES[0].name})


def test_the_limit_on_the_depth_of_a_restated_claim():
    proof = PREMISE
    for _ in range(101):
        proof = {"kind": "substitution", "premise": 0, "side": 0, "flipped": False, "proof": proof}
    with pytest.raises(LimitError, match="depth of a restated claim"):
        prove("P(A) = 1", proof, "P(A) = P(A) + 0")


def test_a_derivation_names_its_rules_and_gives_its_certificate_back():
    proof = {"kind": "context", "fixed": [], "proof": PREMISE}
    judgement = judge("A _||_ B", "proved", proof, given="A _||_ B")
    assert (judgement.derivation.rules(), judgement.certificate) == ({"context", "premise"}, proof)
    with pytest.raises(FrozenInstanceError):
        judgement.status = "refuted"


@pytest.mark.parametrize(
    "again", [copy.copy, copy.deepcopy, lambda j: pickle.loads(pickle.dumps(j))]
)
def test_what_is_unpickled_or_copied_is_checked_again(again):
    judgement = judge(
        "A _||_ B", "refuted", {"kind": "counterexample"}, instance(NOISY), model=PAIR
    )
    assert again(judgement).status == "refuted"
    vars(judgement)["question"] = ask("not A _||_ B", model=PAIR)
    with rejected("does not fail"):
        again(judgement)


def test_restating_may_not_multiply_entropies():
    proof = {"kind": "multiple", "premise": 0, "times": "1", "above": [[["A", None]]], "below": []}
    with rejected("entropies may only be added"):
        prove("P(A) = 1", proof | {"proof": PREMISE}, "H(A) = 1")


def test_the_limit_on_nesting_holds_whatever_the_schema_reads(monkeypatch):
    monkeypatch.setattr("indep.kernel.core.check.MAX_NESTED_PROOFS", 1)
    assert prove("1 = 1", PREMISE)
    with pytest.raises(LimitError, match="proofs one inside another"):
        prove("1 = 1", {"kind": "parts", "proofs": [PREMISE]})


@pytest.mark.parametrize("status", ["proved", "refuted"])
def test_the_edges_of_a_wide_undirected_factor_are_paid_for_before_they_are_listed(status):
    names = tuple(f"V{n}" for n in range(100))
    singles = markov(*(Factor((name,)) for name in names))
    wide = markov(Factor(names), **dict.fromkeys(names))
    question = Question(GraphClaim("minimal_imap", wide), (), Setting(model=singles))
    with pytest.raises(LimitError, match="work limit"):
        Judgement(question, status, Equivalent(), budget=Budget(work=20_000))


def test_an_unknown_has_no_certificate():
    assert judge("A _||_ B", "unknown").certificate is None
