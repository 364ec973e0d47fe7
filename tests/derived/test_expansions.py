"""A rule that is not primitive can only propose a proof, which the kernel checks."""

import pickle
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import pytest
from kernel.building import PREMISE, ask, effect, prove, rejected
from oracle.interventions import random_graph, random_query, written

from indep import BayesNet, derived
from indep.kernel.core.budget import Budget
from indep.kernel.core.errors import CertificateError, LimitError
from indep.kernel.core.logic import Parts, Premise
from indep.kernel.core.rule import DISCRETE, DerivedRule, Outcome, Rule
from indep.kernel.core.schema import read
from indep.kernel.judgement import Judgement
from indep.search.core.scheduler import PROVES, Cost, Job, Plan, Search, proved

GIVEN, NOT_GIVEN = ask("A _||_ B", "A _||_ B"), ask("A _||_ B")


@dataclass(frozen=True)
class Boasting(DerivedRule):
    name, allows = "boasting", DISCRETE

    def expand(self, goal, budget):
        return Premise()

    def apply(self, goal, budget):
        return Outcome(details="anything")


class Endless(Boasting):
    def expand(self, goal, budget):
        return self


class Impostor(Premise):
    def apply(self, goal, budget):
        return Outcome()


def test_only_the_expansion_of_a_derived_rule_counts():
    step = Judgement(GIVEN, "proved", Boasting()).derivation
    assert (step.rules(), step.expansion.rules(), step.details) == ({"boasting"}, {"premise"}, None)
    with rejected("not a premise"):
        Judgement(NOT_GIVEN, "proved", Boasting())


def test_a_subclass_of_a_primitive_is_not_trusted():
    with rejected("not the kernel's"):
        Judgement(NOT_GIVEN, "proved", Parts((Impostor(),)))


def test_an_expansion_must_end():
    with pytest.raises(LimitError, match="proofs one inside another"):
        Judgement(GIVEN, "proved", Endless())


def test_a_judgement_takes_a_rule_and_judge_takes_plain_data():
    assert derived.judge(GIVEN, "proved", PREMISE).rule == Premise()
    with rejected("no rule"):
        Judgement(GIVEN, "proved", PREMISE)
    with rejected("has no certificate"):
        Judgement(GIVEN, "unknown", Premise())
    with rejected("has no certificate"):
        derived.judge(GIVEN, "unknown", PREMISE)


def test_the_schema_reads_only_the_rules_that_it_is_given():
    parts = {"kind": "parts", "proofs": [PREMISE]}
    assert read(Rule, parts, frozenset([Parts, Premise])) == Parts((Premise(),))
    with rejected("expected a known kind, not 'premise'"):
        read(Rule, parts, frozenset([Parts]))


def test_a_search_hands_over_a_typed_rule():
    proof = Parts((Premise(),))
    search = Search("typed", lambda job: True, Cost.INSTANT, lambda job: [proved(proof)], PROVES)
    assert Job(GIVEN, Budget(), Plan([search])).solve().rule == proof


@pytest.mark.parametrize(
    ("model", "kind", "primitives"),
    [
        ("Z -> X -> Y; Z -> Y", "back_door", {"formula", "truncation"}),
        ("X -> Y; X <-> Y", "parities", {"circuits"}),
    ],
)
def test_a_verdict_keeps_the_derived_kind(model, kind, primitives):
    verdict = pickle.loads(pickle.dumps(BayesNet(model).identify("P(Y | do(X))")))
    assert verdict.rules == (kind,) and verdict.to_dict()["certificate"]["kind"] == kind
    assert verdict._judgement.derivation.expansion.rules() == primitives


def test_a_wrong_adjustment_is_caught_without_the_criterion(monkeypatch):
    monkeypatch.setattr("indep.derived.back_door.splits", lambda *_, **__: True)
    with rejected("the two sides differ"):
        prove(
            effect("P(Y | do(X))"), {"kind": "back_door", "adjusted": ""}, model="X -> Y; X <-> Y"
        )


def test_each_set_that_meets_the_criterion_expands_to_a_proof():
    rng, accepted = Random(3), 0
    for _ in range(150):
        text, observed = random_graph(rng, 6, rng.choice((0, 1)), 0.4, 0.1)
        y, x, w = random_query(rng, observed)
        adjusted = tuple(n for n in observed if n not in y + x + w and rng.random() < 0.5)
        question = ask(effect(written(y, x, w)), model=text)
        try:
            expansion = derived.BackDoor(adjusted).expand(question, Budget())
        except CertificateError:
            continue
        assert Judgement(question, "proved", expansion).status == "proved"
        accepted += 1
    assert accepted >= 40


def test_the_work_on_a_definition_is_linear():
    def work(size):
        names = [f"V{number}" for number in range(size)]
        factors = " ".join(f"P({child} | {parent})" for parent, child in pairwise(names))
        claim, proof = f"P({', '.join(names)}) = P(V0) {factors}", {"kind": "definition"}
        return prove(claim, proof | {"flipped": False}, model=" -> ".join(names))

    assert work(200) < 11 * work(20)
