"""Verdicts and models as values: they print, pickle, stay as they are, and repeat."""

import json
import pickle

import pytest
from support.checking import audited
from support.processes import under_another_hash_seed
from sympy import Symbol

from indep import BayesNet, CertificateError, Distribution, InputError, MarkovNet, verify

p = Symbol("p")
SPRINKLER = BayesNet("C -> S -> W; C -> R -> W")
TIED = BayesNet("S -> R").with_cpts({"R": {"S=0": [p, 1 - p], "S=1": [1 - p, p]}})
TABLE = Distribution(["S", "R"], {(0, 0): 1, (1, 1): 3})
MODELS = [SPRINKLER, TIED, TABLE, MarkovNet("S -- C -- R"), BayesNet("S <-> R")]


def words(verdict):
    return " ".join(str(verdict).split())


def test_truth_values():
    assert SPRINKLER.check("S _||_ R | C") and not SPRINKLER.check("S _||_ R")
    unknown = SPRINKLER.check("S _||_ R", timeout=0)
    assert audited(unknown) == "unknown"
    with pytest.raises(ValueError, match="unknown"):
        bool(unknown)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_counterexample_is_a_model_in_which_the_claim_fails(model):
    example = model.check("S _||_ R").counterexample
    assert type(example) is type(model)
    assert example.check("not S _||_ R")
    assert example.prob("P(S=0, R=0)") != example.prob("P(S=0) P(R=0)")


def test_a_claim_and_its_negation_can_both_be_refuted():
    assert audited(TIED.check("S _||_ R")) == audited(TIED.check("not S _||_ R")) == "refuted"


def test_a_counterexample_is_small_enough_to_check_on_paper():
    net = BayesNet("A -> B -> C <- D; E -> {A B C D}; C -> F; G -> F; F -> H", states=5)
    factors = net.check("A _||_ D | F, E").to_dict()["counterexample"]["factors"]
    assert {factor["scope"][-1] for factor in factors} == set("ABCDF")
    assert {(cell[-1], value) for factor in factors for cell, value in factor["rows"]} <= {
        (state, value) for state in "01" for value in ("1", "1/2")
    }


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("S _||_ R or S _||_ R | C", "proved"),
        ("S _||_ R or not S _||_ R", "proved"),
        ("not S _||_ C, W or S _||_ C", "proved"),
        ("not S _||_ C or S _||_ R", "proved"),
        ("S _||_ R or C _||_ W", "refuted"),
        ("not S _||_ R or S _||_ W", "refuted"),
        ("not S _||_ R | C", "refuted"),
    ],
)
def test_dependences_and_alternatives(claim, status):
    assert audited(SPRINKLER.check(claim)) == status


def test_independence_in_one_context_only():
    half = {"A=0, B=0": [0.5, 0.5], "A=0, B=1": [0.5, 0.5]}
    net = BayesNet("A -> C <- B").with_cpts({"C": half | {"A=1, B=0": [1, 0], "A=1, B=1": [0, 1]}})
    statuses = [audited(net.check(f"B _||_ C | {given}")) for given in ("A=0", "A=1", "A")]
    assert statuses == ["proved", "refuted", "refuted"]


@pytest.mark.parametrize(
    "equation",
    [
        "P(S) / 0 = 1",
        "P(S) / (P(R) - P(R)) = 1",
        "P(S) / P(R=0, R=1) = 1",
        "P(S | R=0, R=1) = 2",
        "P(C=1) P(S | R=0, R=1) = 2",
    ],
)
def test_an_equation_that_is_nowhere_defined_is_refused(equation):
    free = equation.startswith("P(S")
    with pytest.raises(InputError, match="nowhere defined"):
        (SPRINKLER if free else SPRINKLER.with_cpts({"C": [0.5, 0.5]})).check(equation)


def test_a_proof_shows_the_derivation():
    text = words(SPRINKLER.check("S _||_ R | C"))
    assert "sum_W P(C) P(S | C) P(R | C) P(W | S, R)" in text
    assert "f(S, C) g(R, C)" in text


def test_a_refutation_shows_the_path_the_tables_and_two_numbers_given_all_conditions():
    text = words(SPRINKLER.check("S _||_ R | C, W"))
    assert "S -> W <- R" in text and "P(W=0)" in text
    assert "P(S=0 | C=0, W=0, R=0) = 1 P(S=0 | C=0, W=0) = 1/2" in text


def test_a_printed_counterexample_accounts_for_every_variable():
    verdict = BayesNet("C -> S -> W; C -> R -> W").check("S _||_ R or C _||_ W")
    tables = {factor["scope"][-1] for factor in verdict.to_dict()["counterexample"]["factors"]}
    assert tables == set("CSRW") or "uniform" in words(verdict)


@pytest.mark.parametrize(
    ("model", "subject"),
    [(SPRINKLER, "all tables"), (TIED, "admissible value of p"), (TABLE, "own numbers")],
)
def test_a_verdict_says_which_question_it_answered(model, subject):
    assert subject in words(model.check("S _||_ R"))


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_models_and_verdicts_pickle(model):
    copy = pickle.loads(pickle.dumps(model))
    assert copy == model and hash(copy) == hash(model)
    for claim in ("S _||_ R", "P(S, R) = P(R, S)"):
        verdict = model.check(claim)
        text = str(verdict)  # fills the caches, which need not pickle
        restored = pickle.loads(pickle.dumps(verdict))
        assert restored.to_dict() == verdict.to_dict() == copy.check(claim).to_dict()
        assert str(restored) == text


def test_equality_does_not_depend_on_the_order_of_edges():
    assert BayesNet("A -> C; B -> C") == BayesNet("B -> C; A -> C") != BayesNet("A -> C -> B")
    assert MarkovNet("A -- B") == MarkovNet("B -- A") != BayesNet("A -> B")


@pytest.mark.parametrize("value", [*MODELS[1:4], TIED.check("S _||_ R")], ids=repr)
def test_attributes_cannot_be_set_or_deleted(value):
    value = pickle.loads(pickle.dumps(value))
    with pytest.raises(AttributeError):
        value.status = "proved"
    with pytest.raises(AttributeError):
        delattr(value, next(iter(vars(value))))


def test_a_model_shares_nothing_changeable():
    rows = {"S": [0.5, 0.5]}
    net = BayesNet("S -> R").with_cpts(rows)
    rows["S"][0] = 1
    with pytest.raises(Exception, match="Frozen"):
        net.graph.add_edge("R", "T")
    with pytest.raises(TypeError):
        net.states["S"] = ("0",)
    assert net.prob("P(S=0)") * 2 == 1


def test_a_verdict_shares_nothing_changeable():
    proved, refuted = SPRINKLER.check("S _||_ R | C"), SPRINKLER.check("S _||_ R")
    proved.to_dict()["certificate"]["left"].clear()
    proved.certificate["left"].clear()
    refuted.conditions.clear()
    assert verify(proved.to_dict()) and refuted.conditions


@pytest.mark.parametrize(
    ("claim", "change"),
    [
        ("S _||_ R | C", {"claim": "S _||_ R | C, W"}),
        ("S _||_ R | C", {"status": "refuted"}),
        ("S _||_ R | C", {"model": BayesNet("C -> S -> R -> W").check("1 = 1").to_dict()["model"]}),
        ("S _||_ R", {"claim": "S _||_ R | C"}),
        ("S _||_ R", {"status": "proved", "counterexample": None}),
        ("S _||_ R", {"model": BayesNet("C -> S; R -> W").check("1 = 1").to_dict()["model"]}),
        ("S _||_ R", {"positive": True}),
        ("S _||_ R", {"premises": ["C _||_ S"]}),
    ],
)
def test_a_certificate_does_not_answer_another_question(claim, change):
    with pytest.raises(CertificateError):
        verify(SPRINKLER.check(claim).to_dict() | change)


SCRIPT = """
import json, sympy
from indep import BayesNet, Distribution, MarkovNet, InputError
p, q = sympy.symbols("p q")
net = BayesNet({("C", "S"), ("C", "R"), ("S", "W"), ("R", "W"), ("U", "R"), ("U", "S")})
cycle = MarkovNet("C -- S -- W -- R -- C; U")
tied = net.with_cpts({"C": [p, 1 - p], "U": [p * q, 1 - p * q]})
hidden = BayesNet(net.graph, hidden={"U", "C"})
table = Distribution(list("CSWRU"), {tuple(k): 1 for k in ["00000", "11000", "11110", "00111"]})
claims = ["S _||_ R", "S _||_ R | C, U", "S _||_ R or C _||_ W", "P(S, R) = P(S) P(R)"]
verdicts = [model.check(claim) for model in (net, cycle, tied, hidden, table) for claim in claims]
verdicts += [net.equivalent(cycle), cycle.is_minimal_imap(cycle), table.factorizes(cycle)]
verdicts += [table.minimal_imap().is_minimal_imap(table), cycle.is_minimal_imap(table)]
for verdict in verdicts:
    print(verdict, json.dumps(verdict.to_dict()))
print(list(net.independencies()), sorted(cycle.minimum_separator("C", "W")), verdicts[0].conditions)
print(net.perfect_map(BayesNet), cycle.why_no_perfect_map(BayesNet), net.essential_graph())
print(table.why_no_perfect_map(BayesNet), table.why_no_perfect_map(MarkovNet))
print(hidden.moralize(tables=False))
print(cycle.perfect_map(MarkovNet), MarkovNet("A -- B -- C -- A -- D").perfect_map(BayesNet))
"""


def test_the_output_does_not_depend_on_the_hash_seed(capsys):
    exec(SCRIPT, {})
    here = capsys.readouterr().out
    assert json.dumps("refuted") in here
    assert here == under_another_hash_seed(SCRIPT)
