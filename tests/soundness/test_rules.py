"""Each rule against brute force, in each setting that it claims, and refused in every other.

INDEP_TRIALS sets how many applications of each rule are tried; run with -s to see the real checks.
"""

import json
import os
from collections import Counter
from contextlib import nullcontext
from functools import cache, reduce
from itertools import product
from operator import or_
from random import Random

import pytest
from kernel.building import (
    PAIR,
    ask,
    bayes,
    document,
    evidence,
    instance,
    markov,
    rejected,
    stated,
    trees_of,
)
from oracle import worlds
from oracle.instances import instances, saved
from oracle.truth import truth
from soundness.applications import GENERATORS, application
from soundness.newer import enriched
from support import corpus
from trust.forging import Forger

from indep import CertificateError, InputError, LimitError
from indep.derived import DERIVED_RULES, SAVED_RULES
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Checker
from indep.kernel.core.language import GraphClaim, Independence, Not, negation
from indep.kernel.core.question import Question, Setting, Trait
from indep.kernel.core.rule import Outcome
from indep.kernel.core.schema import read
from indep.kernel.core.sizes import Sizes
from indep.kernel.densities import squares
from indep.kernel.logarithms import rules as logarithms
from indep.kernel.rules import RULES as PRIMITIVE_RULES
from indep.saved.records import SavedVerdict, Trees

TRIALS = int(os.environ.get("INDEP_TRIALS", "60"))
# tests/gaussian/test_rules.py has the others, and tries these under Gaussians.
# The rules about sizes are tried in test_sizes.py, and those about densities and logarithms in
# tests/densities.
_ELSEWHERE = Trait.GAUSSIAN | Trait.SIZES | Trait.DENSITIES
_MODULES_ELSEWHERE = logarithms.__name__, squares.__name__
RULES = [
    rule
    for rule in SAVED_RULES
    if not rule.needs & _ELSEWHERE and rule.__module__ not in _MODULES_ELSEWHERE
]
FEWEST = 3  # real checks; the trials go on, up to a hundred times as many, until there are these

WITHOUT_DO = [rule for rule in RULES if Trait.CAUSAL not in rule.needs]  # see test_causal.py
FAMILIES, FEATURES = (Trait.ZEROS, Trait.POSITIVE), (Trait.MODEL, Trait.INSTANCE, Trait.GRAPH)
DECLARED = Trait.STATES | Trait.FUNCTIONS
SETTINGS = [
    reduce(or_, parts)
    for parts in product(FAMILIES, *((Trait(0), trait) for trait in (*FEATURES, *DECLARED)))
]


# Where each rule is sound, by the argument in its docstring and not by what it declares: the
# families, what the goal must have, and what else it may have.
SOUND_IN = {
    # Classical logic, about one distribution at a time.
    "premise": ("zeros positive gaussian", "", "model states functions instance causal sizes"),
    "lemmas": ("zeros positive gaussian", "", "model states functions instance causal sizes"),
    "alternative": ("zeros positive gaussian", "", "model states functions instance causal sizes"),
    "contradiction": (
        "zeros positive gaussian",
        "",
        "model states functions instance causal sizes",
    ),
    "cases": ("zeros positive gaussian", "", "model states functions instance causal sizes"),
    "parts": ("zeros positive gaussian", "", "model states functions instance causal sizes"),
    # A block has no fixed states, is no real number, and has no one mechanism to replace.
    "position": ("zeros positive", "sizes", "states functions"),
    "compare": ("zeros positive", "sizes", "states functions"),
    "blocks": ("zeros positive", "sizes", "states functions"),
    "telescope": ("zeros positive", "sizes", "states functions"),
    "termwise": ("zeros positive", "sizes", "states functions"),
    "summation": ("zeros positive", "sizes", "states functions"),
    "at_size": ("", "sizes", ""),  # no step of a proof
    "log_products": ("zeros positive", "sizes", "states functions"),
    # Laws of logarithms. Only where nothing is summed over states do they hold of every size.
    "gathering": ("zeros positive", "", "model states functions instance sizes"),
    "exponential": ("zeros positive", "", "model states functions instance"),
    "gibbs": ("zeros positive", "", "model states functions instance"),
    "entropy": ("zeros positive", "", "model states functions instance"),
    "surprisal": ("zeros positive", "", "model states functions instance"),
    "discrete": ("zeros positive", "densities", "model states functions"),
    "exhaustion": ("zeros positive", "densities", "model states functions instance"),
    "dominated": ("zeros positive", "densities", "model states functions instance"),
    "squares": ("zeros positive", "", "model states functions instance"),
    # Computing the claim, which knows what a `do` means.
    "counterexample": ("zeros positive", "instance", "model states functions causal"),
    "polynomial": ("zeros positive", "model", "states functions instance causal"),
    "minors": ("gaussian", "instance", "model"),
    # Densities split as tables do, but only a table has rows to look at or to merge.
    "factor": ("zeros positive gaussian", "model", "states functions instance"),
    "structure": ("zeros positive", "model", "states functions instance"),
    "each_state": ("zeros positive", "model", "states functions instance"),
    "coarsening": ("zeros positive", "model", "states functions instance"),
    # The axioms and informations mean something for Gaussians; contexts and copies are of states.
    "axioms": ("zeros positive gaussian", "", "model states functions instance"),
    "inequality": ("zeros positive gaussian", "", "model states functions instance"),
    "context": ("zeros positive", "", "model states functions instance"),
    "copy": ("zeros positive", "", "model states functions instance"),
    "logarithms": ("positive", "", "model states functions instance"),
    "weak_transitivity": ("gaussian", "", "model instance"),
    "orientation": ("gaussian", "", "model instance"),
    # Laws of the probabilities of events, which say nothing of `do`.
    "equation": ("zeros positive", "", "model states functions instance"),
    "substitution": ("zeros positive", "", "model states functions instance"),
    "multiple": ("zeros positive", "", "model states functions instance"),
    "crossing": ("zeros positive", "", "model states functions instance"),
    "unfolding": ("zeros positive", "", "model states functions instance"),
    "ordering": ("zeros positive", "", "model states functions instance"),
    "summed": ("zeros positive", "", "model states functions instance"),
    "order": ("zeros positive", "", "model states functions instance"),
    "tables": ("zeros positive", "", "model states functions instance"),
    "signs": ("zeros positive", "", "model states functions instance"),
    "definition": ("zeros positive", "model", "states functions instance"),
    # These two change the setting, which an instance would no longer fit. The first also changes
    # the states of its root, which may be an argument of a function.
    "responses": ("zeros positive", "model", "states"),
    "observational": ("zeros positive", "model causal", "states functions"),
    # Equations with `do`, and the identification that follows from them.
    "truncation": ("zeros positive", "model causal", "states functions instance"),
    "districts": ("zeros positive", "model causal", "states functions instance graph"),
    "back_door": ("zeros positive", "model causal", "states functions instance graph"),
    # Identification is about a bare graph, with any numbers of states.
    "formula": ("zeros", "model causal graph", ""),
    "circuits": ("zeros", "model causal graph", ""),
    "parities": ("zeros", "model causal graph", ""),
    # A claim about a graph is about the whole model, and is refuted by one instance of it.
    "markov": ("zeros", "model graph", ""),
    "subgraph": ("zeros", "model graph", ""),
    "minimal": ("zeros", "model graph", ""),
    "redundant": ("zeros", "model graph", ""),
    "equivalent": ("zeros", "model graph", ""),
    "difference": ("zeros", "model graph", ""),
    "potentials": ("zeros", "model graph", ""),
    "realisation": ("zeros", "model graph", ""),
    "separation": ("zeros", "model graph instance", ""),
    "unfactorable": ("zeros", "model graph instance", ""),
    "constraint": ("zeros", "model graph instance", ""),
}
# These use only the sum rule, the product rule and logic, or guard what else they use.
FOR_DENSITIES = """
    premise lemmas alternative contradiction cases parts counterexample factor axioms context
    inequality logarithms equation substitution multiple crossing unfolding ordering summed order
    tables gathering gibbs entropy surprisal position compare blocks telescope termwise summation
    log_products exponential
"""
ALL_RULES = [*PRIMITIVE_RULES, *DERIVED_RULES]


def is_sound(rule, traits):
    families, needed, allowed = (set(words.split()) for words in SOUND_IN[rule.name])
    if rule.name in FOR_DENSITIES.split():
        allowed.add("densities")
    present = {trait.name.lower() for trait in traits}
    return needed <= present <= families | needed | allowed


# States and functions are tried together where a rule allows both, which halves the time.
CLAIMED = [
    pytest.param(rule.name, traits, id=f"{rule.name}-{traits.name.lower()}")
    for rule, traits in product(RULES, SETTINGS)
    if is_sound(rule, traits) and traits & DECLARED in (Trait(0), DECLARED & rule.allows)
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
    trees["functions"] = idle | {n: scope for n, scope in trees["functions"].items() if n in used}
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
    data = json.loads(json.dumps(evidence(status, case.proof, model=model, positive=positive)))
    if Trait.GRAPH in traits:
        data |= stated(claim, goal.premises, goal.setting)
    else:
        data["question"] = trees_of(claim, goal.premises, goal.setting)
        data = declaring(data, traits, rng, rng.random() < (0.6 if traits & DECLARED else 0.15))
    if Trait.INSTANCE in traits:
        meets = rng.random() < 0.85  # else the kernel must notice
        data["counterexample"] = case.instance
        if not case.instance or rng.random() < 0.5:
            place = rng.randrange(12)  # drawn first, so that no later instance need be sought
            if choices := instances(data, place + 1, meets):
                data["counterexample"] = saved(choices[place % len(choices)], data)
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
    outcome = truth(data)
    assert outcome != "false", json.dumps(data)
    return (
        outcome if first and (first.rule.name, first.goal.traits) == (name, traits) else "strayed"
    )


def test_the_table_covers_every_rule_and_the_settings_every_trait():
    assert set(SOUND_IN) == {rule.name for rule in ALL_RULES}
    assert set(GENERATORS) == {rule.name for rule in WITHOUT_DO}
    assert {*FAMILIES, *FEATURES, *DECLARED, Trait.CAUSAL, *_ELSEWHERE} == set(Trait)


@pytest.mark.parametrize(("name", "traits"), CLAIMED)
def test_what_a_rule_accepts_is_true(name, traits):
    rng, tally = Random(f"{name} {traits.name}"), Counter()
    share = TRIALS // sum(case.values[0] == name for case in CLAIMED)
    while tally.total() < share * (1 if tally["true"] >= FEWEST else 100):
        tally[trial(name, traits, rng)] += 1
    print(f"\n{name} {traits.name}: {tally['true']} real checks in {tally.total()} trials")
    assert tally["true"] >= FEWEST, tally


def goal_in_each_setting():
    """Every combination of traits, even those that no question that is well formed has."""
    choices = {
        "family": ("any", "positive", "gaussian"),
        "model": (None, PAIR),
        "states": ({}, {"A": ("0", "1")}),
        "functions": ({}, {"K": ()}),
        "instance": (None, instance()),
        "causal": (False, True),
        "continuous": (frozenset(), frozenset("B")),
        "sizes": (None, Sizes(("N",), {})),
    }
    for claim in (Independence(("A",), ("B",)), GraphClaim("imap", PAIR)):
        for chosen in product(*choices.values()):
            yield Question(claim, (), Setting(**dict(zip(choices, chosen, strict=True))))


@pytest.mark.parametrize("rule", ALL_RULES, ids=lambda rule: rule.name)
def test_the_checker_lets_a_rule_be_applied_just_where_it_is_sound(rule, monkeypatch):
    monkeypatch.setattr(rule, "apply", lambda *_: Outcome())
    checker, proof = Checker([rule], admit=lambda *_: None), object.__new__(rule)
    goals = list(goal_in_each_setting())
    assert len({goal.traits for goal in goals}) == 3 * 2**8
    for goal in goals:
        with nullcontext() if is_sound(rule, goal.traits) else rejected("is not sound"):
            checker.derive(goal, proof, Budget())


@pytest.mark.parametrize("rule", WITHOUT_DO, ids=lambda rule: rule.name)
def test_a_saved_proof_is_refused_in_each_setting_where_its_rule_is_not_sound(rule):
    proof = application(rule.name, Random(0), rule.needs | Trait.ZEROS).proof
    others = [traits for traits in SETTINGS if not is_sound(rule, traits)]
    assert others
    for traits in others:
        claim = "imap: A -> B" if Trait.GRAPH in traits else "A _||_ B"
        status, witness = ("refuted", instance()) if Trait.INSTANCE in traits else ("proved", None)
        model, positive = PAIR if Trait.MODEL in traits else None, Trait.POSITIVE in traits
        lines = {Trait.STATES: "binary A", Trait.FUNCTIONS: "constant K"}
        headers = [line for trait, line in lines.items() if trait in traits]
        ill_formed = Trait.GRAPH in traits and (positive or model is None or headers)
        with rejected("stands alone" if ill_formed else f"rule {rule.name} is not sound"):
            judged(document(claim, status, proof, witness, headers, model=model, positive=positive))
