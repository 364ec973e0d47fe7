"""Each rule against brute force, in each setting that it claims, and refused in every other.

INDEP_TRIALS sets how many applications of each rule are tried; run with -s to see the real checks.
"""

import json
import os
from collections import Counter
from functools import cache, reduce
from itertools import product
from operator import or_
from random import Random

import pytest
from kernel.building import PAIR, ask, bayes, document, instance, markov, rejected, stated
from oracle import worlds
from oracle.instances import instances, saved
from oracle.truth import truth
from soundness.applications import GENERATORS, application
from soundness.newer import enriched
from support import corpus
from trust.forging import Forger

from indep import CertificateError, InputError, LimitError
from indep.derived import SAVED_RULES
from indep.kernel.core.budget import Budget
from indep.kernel.core.language import GraphClaim, Not, negation
from indep.kernel.core.question import Setting, Trait
from indep.kernel.core.schema import read
from indep.saved.records import SavedVerdict, Trees

TRIALS = int(os.environ.get("INDEP_TRIALS", "60"))
# tests/gaussian/test_rules.py has the others, and tries these under Gaussians.
RULES = [rule for rule in SAVED_RULES if Trait.GAUSSIAN not in rule.needs]
FEWEST = 3  # real checks; the trials go on, up to a hundred times as many, until there are these

WITHOUT_DO = [rule for rule in RULES if Trait.CAUSAL not in rule.needs]  # see test_causal.py
FAMILIES, FEATURES = (Trait.ZEROS, Trait.POSITIVE), (Trait.MODEL, Trait.INSTANCE, Trait.GRAPH)
DECLARED = Trait.STATES | Trait.FUNCTIONS
SETTINGS = [
    reduce(or_, parts)
    for parts in product(FAMILIES, *((Trait(0), own) for own in (*FEATURES, *DECLARED)))
]


def claims(rule, traits):
    return rule.needs in traits and traits in rule.needs | rule.allows


# States and functions are tried together where a rule allows both, which halves the time.
CLAIMED = [
    pytest.param(rule.name, traits, id=f"{rule.name}-{traits.name.lower()}")
    for rule, traits in product(RULES, SETTINGS)
    if claims(rule, traits) and traits & DECLARED in (Trait(0), DECLARED & rule.allows)
]


def judged(data):
    return read(SavedVerdict, data).judge(Budget(work=200_000))


@cache
def loose_models(names):
    """Models for a goal that came without one. Each leaves room for most premises."""
    complete = [names[: end + 1] for end in range(len(names))]
    return [bayes(*complete), bayes(*complete, **dict.fromkeys(names)), markov(names)]


def declaring(data, traits, rng, richer):
    """With the functions that it uses, and just the kinds of declaration that the setting has."""
    trees, model = data["question"], data["model"]
    if richer:
        trees = enriched(trees, rng, Trait.FUNCTIONS in traits)
    claims = [trees["claim"], trees["premises"]]
    used = {node["name"] for node in worlds.nodes(claims) if node["kind"] == "applied"}
    idle = {"K": []} if Trait.FUNCTIONS in traits else {}
    trees["functions"] = idle | {n: own for n, own in trees["functions"].items() if n in used}
    if Trait.STATES in traits and not trees["states"]:
        name = min(model["states"] if model else worlds.named(claims) or "X")
        states = list(rng.choice(("0", "01", "01", "012", "012")))
        if model:
            states = model["states"][name] = model["states"][name] or states
        trees["states"] = {name: states}
    asked = read(Trees, trees)
    setting = Setting(states=asked.states, functions=asked.functions)
    return data | stated(asked.claim, asked.premises, setting)


def placed(case, traits, rng):
    """A saved verdict whose certificate's first goal is the case's, in this setting."""
    goal, positive = ask(case.claim, case.premises), Trait.POSITIVE in traits
    names = "".join(sorted({name for name, _ in goal.events})) or "X"
    model = (case.model or rng.choice(loose_models(names))) if Trait.MODEL in traits else None
    denies_a_graph = isinstance(goal.claim, Not) and isinstance(goal.claim.denied, GraphClaim)
    refuted = Trait.INSTANCE in traits or denies_a_graph
    claim, status = (negation(goal.claim), "refuted") if refuted else (goal.claim, "proved")
    data = document("1 = 1", status, case.proof, model=model, positive=positive)
    data = json.loads(json.dumps(data | stated(claim, goal.premises, goal.setting)))
    if Trait.GRAPH not in traits:
        data = declaring(data, traits, rng, rng.random() < (0.6 if traits & DECLARED else 0.15))
    if Trait.INSTANCE in traits:
        meets = rng.random() < 0.85  # else the kernel must notice
        choices = [saved(world, data) for world in instances(data, 12, meets)]
        if case.instance and (not choices or rng.random() < 0.5):
            choices = [case.instance]
        data["counterexample"] = rng.choice(choices) if choices else None
    return data


@cache
def forger():
    return Forger(corpus.saved(corpus.verdicts()).values(), None)


def trial(name, traits, rng):
    """What brute force makes of an application, if the kernel accepts it."""
    try:
        data = placed(application(name, rng, traits), traits, rng)
    except InputError:
        return "unreadable"
    if rng.random() < 0.25:
        forger().rng = rng
        data = forger().forge(data)
    try:
        judgement = judged(data)
    except (CertificateError, InputError, LimitError):
        return "rejected"
    first = judgement.derivation
    found = truth(data)
    assert found != "false", json.dumps(data)
    return found if first and (first.rule.name, first.goal.traits) == (name, traits) else "strayed"


def test_the_table_covers_every_rule_and_the_settings_every_trait():
    assert set(GENERATORS) == {rule.name for rule in WITHOUT_DO}
    assert {*FAMILIES, *FEATURES, *DECLARED, Trait.CAUSAL, Trait.GAUSSIAN} == set(Trait)


@pytest.mark.parametrize(("name", "traits"), CLAIMED)
def test_what_a_rule_accepts_is_true(name, traits):
    rng, tally = Random(f"{name} {traits.name}"), Counter()
    share = TRIALS // sum(own.values[0] == name for own in CLAIMED)
    while tally.total() < share * (1 if tally["true"] >= FEWEST else 100):
        tally[trial(name, traits, rng)] += 1
    print(f"\n{name} {traits.name}: {tally['true']} real checks in {tally.total()} trials")
    assert tally["true"] >= FEWEST, tally


@pytest.mark.parametrize("rule", WITHOUT_DO, ids=lambda rule: rule.name)
def test_a_rule_is_refused_in_each_setting_that_it_does_not_claim(rule):
    proof = application(rule.name, Random(0), rule.needs | Trait.ZEROS).proof
    others = [traits for traits in SETTINGS if not claims(rule, traits)]
    assert others
    for traits in others:
        claim = "imap: A -> B" if Trait.GRAPH in traits else "A _||_ B"
        status, found = ("refuted", instance()) if Trait.INSTANCE in traits else ("proved", None)
        model, positive = PAIR if Trait.MODEL in traits else None, Trait.POSITIVE in traits
        headers = ["binary A"] * (Trait.STATES in traits) + ["constant K"] * (
            Trait.FUNCTIONS in traits
        )
        at_the_door = Trait.GRAPH in traits and (positive or model is None or headers)
        with rejected("stands alone" if at_the_door else f"rule {rule.name} is not sound"):
            judged(document(claim, status, proof, found, headers, model=model, positive=positive))
