"""The Gaussian rules against determinants, and each family's evidence refused in the other."""

import json
from collections import Counter
from copy import deepcopy
from functools import cache
from random import Random

import pytest
import sympy
from kernel.building import document, rejected
from oracle.minors import NAMES, elementary, real_checks, text, worlds
from support import corpus

from indep import CertificateError, check_proof, convert, implies, verify
from indep.derived import SAVED_RULES
from indep.kernel.core.budget import Budget
from indep.kernel.core.check import Checker
from indep.kernel.core.question import Question, Setting, Trait
from indep.kernel.core.schema import read
from indep.kernel.gaussian.rules import signs_clash
from indep.kernel.judgement import Judgement
from indep.saved.records import SavedVerdict
from indep.search.registry import SEARCHES
from indep.text.graph_text import parse_graph
from indep.text.reading import parse_claim

SHARED = {"premise", "lemmas", "alternative", "contradiction", "cases", "parts"}
SHARED |= {"axioms", "inequality", "factor"}
OWN = {"weak_transitivity", "orientation", "minors"}
MINORS = {"kind": "minors"}
SIGNS = "D _||_ E | A; A _||_ B; B _||_ E; A _||_ E | B, C, D; A _||_ E | C; C _||_ D | B"


def saved(result):
    return json.loads(json.dumps(result.to_dict()))


def judged(data):
    return read(SavedVerdict, data).judge(Budget())


def gaussian(claim, proof, given="", matrix=None, model=None):
    data = document(claim, "refuted" if matrix else "proved", proof, None, given, model=model)
    return data | {"gaussian": True, "certificate": proof, "counterexample": matrix}


def matrix(names, *rows):
    return {"variables": list(names), "covariance": [list(map(str, row)) for row in rows]}


@cache
def genuine():
    questions = [
        ("A _||_ B; A _||_ C", "A _||_ B, C"),
        ("A _||_ B; A _||_ B | C", "A _||_ C or B _||_ C"),
        ("A _||_ B; not A _||_ C; not B _||_ C", "not A _||_ B | C"),
        ("A _||_ B | C; A _||_ C | B", "A _||_ B and A _||_ C"),
        ("A _||_ B | C; A _||_ C | D; A _||_ D | B", "A _||_ B | D"),
        ("A _||_ B", "A _||_ B | C"),
        (SIGNS, "D _||_ E"),
    ]
    return [saved(implies(given.split(";"), claim, gaussian=True)) for given, claim in questions]


def test_which_rules_and_searches_are_for_gaussians():
    assert {r.name for r in SAVED_RULES if Trait.GAUSSIAN in r.allows} == SHARED
    assert {r.name for r in SAVED_RULES if Trait.GAUSSIAN in r.needs} == OWN
    shared = {
        search.run.__module__ for search in SEARCHES if {"any", "gaussian"} <= {*search.families}
    }
    assert shared == {"indep.search.core.connectives", "indep.search.factor.splitting"}


@pytest.mark.parametrize("rule", SAVED_RULES, ids=lambda rule: rule.name)
def test_a_rule_of_one_family_is_refused_in_the_other(rule, monkeypatch):
    monkeypatch.setattr("indep.kernel.judgement._CHECKER", Checker([rule], None))
    monkeypatch.setattr(rule, "apply", lambda *_: ((), None))
    models = (None, parse_graph("A -> B").bare_model())
    accepted = set()
    for family, model in ((f, m) for f in ("any", "positive", "gaussian") for m in models):
        try:
            Judgement(
                Question(parse_claim("A _||_ B"), (), Setting(family, model)),
                "proved",
                object.__new__(rule),
            )
            accepted.add(family)
        except CertificateError as error:
            assert "not sound in this setting" in str(error)
    assert ("gaussian" in accepted) == (rule.name in SHARED | OWN - {"minors"})
    assert rule.name not in OWN or accepted <= {"gaussian"}


def test_discrete_evidence_under_gaussian():
    accepted = 0
    for data in corpus.saved(corpus.verdicts()).values():
        try:
            judged(data := data | {"gaussian": True, "positive": False})
        except CertificateError:
            continue
        assert data["status"] == "proved"
        accepted += data["model"] is None and real_checks(data) > 0
    assert accepted > 5
    for positive in (False, True):
        data = saved(implies([], "A _||_ B", positive=positive))
        with rejected("a table is no counterexample"):
            judged(data | {"gaussian": True, "positive": False, "certificate": MINORS})


def test_gaussian_evidence_without_it():
    for data in (*genuine()[:3], *genuine()[5:]):
        for positive in (False, True):
            with rejected("needs Gaussians|needs gaussian"):
                judged(data | {"gaussian": None, "positive": positive})
    with rejected("a matrix is no counterexample"):
        judged(genuine()[5] | {"gaussian": None, "certificate": {"kind": "counterexample"}})
    with rejected("two families"):
        judged(genuine()[0] | {"positive": True})


def test_a_report_keeps_its_family():
    steps = "assume a: A _||_ B\nhave b: B _||_ A by a"
    for written, family in ((f"gaussian\n{steps}", None), (steps, True)):
        with pytest.raises(CertificateError, match="not what its trees say"):
            verify(saved(check_proof(written)) | {"gaussian": family})


def places(data, path=()):
    if isinstance(data, dict | list):
        for key, child in data.items() if isinstance(data, dict) else enumerate(data):
            yield from places(child, (*path, key))
    elif path[-1] != "kind":
        yield path


def test_what_is_accepted_after_tampering_is_true():
    rng, tally = Random(0), Counter()
    for _ in range(700):
        data = deepcopy(rng.choice(genuine()[:-1]))
        if rng.random() < 0.5:
            premises = data["question"]["premises"]
            premises[rng.randrange(len(premises))] = rng.choice(elementary())
        else:
            parts = {key: data[key] for key in ("question", "certificate", "counterexample")}
            *path, last = rng.choice([place for place in places(parts) if len(place) > 1])
            for key in path:
                parts = parts[key]
            number = isinstance(parts[last], int)
            parts[last] = rng.choice((0, 1, 2, 3) if number else (*NAMES, "0", "1", "-1", "3"))
        try:
            judged(data)
        except CertificateError:
            tally["rejected"] += 1
        else:
            tally["true"] += real_checks(data) > 0
    assert min(tally["true"], tally["rejected"]) > 30, tally


def test_weak_transitivity_and_composition_against_determinants():
    rng, tally, every = Random(0), Counter(), elementary()
    for _ in range(400):
        first, second = rng.choice(every[:4:2]), rng.choice(every[4:8:2])
        third, fourth = rng.choice(every[4:8:2] + every[:1]), rng.choice(every[12:16:2])
        if rng.random() < 0.5:
            first, second = every[0], rng.choice(every[:3])
            claim = f"{text(third)} or {text(fourth)}"
            proof = {"kind": "weak_transitivity", "from": [0, 1]}
        else:
            triple = [["A"], ["B", "C"], rng.choice(([], ["D"]))]
            claim = text(dict(zip("xyz", triple, strict=True)))
            step = {"rule": "composition", "from": [0, 1], "claim": triple}
            proof = {"kind": "axioms", "steps": [step]}
        try:
            judged(data := gaussian(claim, proof, f"{text(first)}; {text(second)}"))
        except CertificateError:
            continue
        tally[proof["kind"]] += real_checks(data) > 0
    assert min(tally["axioms"], tally["weak_transitivity"]) > 5, tally


def test_the_relations_among_signs_hold():
    def sign(world, a, b, given):
        return int(sympy.sign(world.minor((a, *given), (b, *given))))

    for world, given in ((world, given) for world in worlds() for given in ("", "D")):
        for with_b, with_a in (("", ""), ("B", ""), ("", "A"), ("B", "A")):
            pair = sign(world, "A", "B", given), sign(world, "A", "B", given + "C")
            factors = sign(world, "A", "C", given + with_b), sign(world, "B", "C", given + with_a)
            assert not signs_clash(*pair, *factors)


def test_no_lemma_is_discrete():
    lemma = {"claim": saved(implies([], "1 = 1"))["question"]["claim"], "proof": MINORS, "sees": 0}
    with rejected("no states"):
        judged(gaussian("A _||_ B", {"kind": "lemmas", "lemmas": [lemma], "proof": MINORS}))
    with rejected("no states"):
        judged(gaussian("A _||_ B", MINORS, ["binary A"]))


PAIR = matrix("AB", (2, 1), (1, 2))


def test_a_verdict_about_one_matrix_keeps_to_it():
    data = saved(convert(sympy.eye(2), variables=["A", "B"]).check("A _||_ B"))
    assert verify(data).status == "proved"
    for complaint, changes in (
        ("another matrix", {"status": "refuted", "counterexample": PAIR}),
        ("say otherwise", {"model": PAIR}),
        ("needs instance", {"model": None}),
        ("not positive definite", {"model": matrix("AB", (0, 0), (0, 1))}),
        ("unknown variable", {"model": matrix("A", (1,))}),
        ("only a Gaussian question", {"gaussian": False}),
    ):
        with rejected(complaint):
            judged(data | changes)
