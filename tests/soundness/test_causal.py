"""The rules about `do` on random certificates, and each other rule's refusal of a `do`."""

from collections import Counter
from random import Random

import pytest
from kernel.building import ask, effect
from oracle.interventions import World, check_witnesses, random_graph, random_query, written
from verification.save_fixtures import saved

from indep import BayesNet, CertificateError, verify
from indep.api.verdict import Verdict
from indep.derived import SAVED_RULES
from indep.kernel.causal.truncation import Formula
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import Probability, Product, Sum, events_in
from indep.kernel.core.question import Trait
from indep.kernel.core.schema import read, write
from indep.kernel.judgement import Judgement
from indep.saved.records import SavedVerdict

ABOUT_DO = {rule.name for rule in SAVED_RULES if Trait.CAUSAL in rule.needs}
KNOWING = [rule for rule in SAVED_RULES if Trait.CAUSAL in rule.needs | rule.allows]


def test_few_rules_know_do():
    logic = {"premise", "lemmas", "alternative", "contradiction", "cases", "parts"}
    assert {rule.name for rule in KNOWING} - ABOUT_DO == logic | {"counterexample", "polynomial"}


def objects_in(data):
    if isinstance(data, dict):
        yield data
    if isinstance(data, dict | list):
        for part in data.values() if isinstance(data, dict) else data:
            yield from objects_in(part)


def test_each_other_rule_refuses_it():
    certificates = [answer.get("certificate") for answer in saved().values()]
    # A claim may have a rule's kind, but has a left side.
    steps = (part for part in objects_in(certificates) if "right" not in part)
    proofs = {step.get("kind"): step for step in steps}
    data = BayesNet("X -> Y").check("P(Y | do(X)) = P(Y | X)").to_dict()
    for rule in (rule for rule in SAVED_RULES if rule not in KNOWING):
        if Trait.SIZES in rule.needs:  # and the door refuses do beside sizes
            continue
        if Trait.ZEROS not in rule.needs | rule.allows and Trait.POSITIVE not in rule.needs:
            assert Trait.GAUSSIAN in rule.needs  # and the door refuses do among Gaussians
            continue
        with pytest.raises(CertificateError, match=f"rule {rule.name} is not sound"):
            verify(data | {"certificate": proofs[rule.name]})


def test_a_rule_about_do_refuses_a_question_without_it():
    net = BayesNet("X -> Y")
    proof = {"kind": "observational", "positive": True, "proof": {"kind": "premise"}}
    with pytest.raises(CertificateError, match="needs causal"):
        verify(net.check("X _||_ Y", assume=["X _||_ Y"]).to_dict() | {"certificate": proof})
    lemma = net.check("P(Y | do(X)) = P(Y | do(X))").to_dict()["question"]["claim"]
    lemmas = [{"claim": lemma, "proof": {"kind": "premise"}, "sees": None}]
    proof = {"kind": "lemmas", "lemmas": lemmas, "proof": {"kind": "premise"}}
    with pytest.raises(CertificateError, match="cannot be written"):
        verify(net.check("P(X) = P(X)").to_dict() | {"certificate": proof})


def changed(proof, observed, rng):
    def some():
        return [name for name in observed if rng.random() < 0.4]

    if proof["kind"] == "districts":
        routes = [
            [some(), *route[1:]] if rng.random() < 0.4 else route for route in proof["routes"]
        ]
        return proof | {"routes": routes}
    if proof["kind"] == "back_door":
        return proof | {"adjusted": some()}
    side = rng.choice(("first", "second"))
    gates = list(proof[side])
    name, inputs, coin = gates[place := rng.randrange(len(gates))]
    if rng.random() < 0.5:
        gates[place] = [name, inputs, rng.choice(("none", "fair", "noisy"))]
    else:
        gates[place] = [name, sorted({*inputs} ^ {rng.randrange(len(gates))}), coin]
    return proof | {side: gates}


def test_what_is_accepted_of_changed_certificates_is_true():
    rng, tally = Random(6), Counter()
    for _ in range(60):
        text, observed = random_graph(rng, 4, rng.choice((0, 1)), 0.5, 0.3)
        data = BayesNet(text).identify(written(*random_query(rng, observed))).to_dict()
        world = World.random(data["model"], rng)
        for _ in range(4):
            proof = changed(data["certificate"], observed, rng)
            try:
                judgement = read(SavedVerdict, data | {"certificate": proof}).judge(Budget())
            except CertificateError:
                tally[proof["kind"], "rejected"] += 1
                continue
            tally[proof["kind"], "checked"] += 1
            if judgement.status == "refuted":
                check_witnesses(Verdict(judgement, Budget()).to_dict())
            else:
                query = data["question"]["claim"]["query"]
                formula = write(judgement.derivation.details)
                assert world.meets({"left": query, "right": formula}, observed), (text, proof)
    assert len(tally) == 6 and min(tally.values()) >= 3, tally


def random_formula(rng, y, x, w, others):
    """An adjustment for any variables, hidden ones too, perhaps with a condition left out."""

    def events(names):
        return tuple((name, None) for name in names if rng.random() < 0.9)

    outcome = tuple((name, None) for name in y)
    if not (adjusted := [name for name in others if rng.random() < 0.4]):
        return Probability(outcome, events(x + w))
    weight = Probability(tuple((name, None) for name in adjusted), events(w))
    return Sum(tuple(adjusted), Product((Probability(outcome, events(x + w + adjusted)), weight)))


def test_a_formula_that_is_accepted_is_observed_and_has_the_value_of_its_effect():
    rng, tally = Random(7), Counter()
    for _ in range(150):
        text, observed = random_graph(rng, 4, rng.choice((0, 1)), 0.5, 0.15)
        y, x, w = random_query(rng, observed)
        question = ask(effect(written(y, x, w)), model=text)
        others = [name for name in question.model.states if name not in y + x + w]
        formula = random_formula(rng, y, x, w, others)
        try:
            Judgement(question, "proved", Formula(formula))
        except CertificateError as error:
            tally[str(error)] += 1
            continue
        tally["checked"] += 1
        equation = write({"left": question.claim.query, "right": formula})
        assert {name for name, _ in events_in(formula)} <= set(observed)
        assert World.random(write(question.model), rng).meets(equation, observed), (text, formula)
    assert len(tally) == 3 and min(tally.values()) >= 15, tally
