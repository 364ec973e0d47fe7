import json
import sys
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal

import pytest
from kernel.building import (
    COIN,
    NOISY,
    PREMISE,
    P,
    bayes,
    instance,
    parse_claim,
    prove,
    rejected,
    tree,
)

from indep.derived import SAVED_RULES, read_rule
from indep.kernel.core.covariance import Gaussian
from indep.kernel.core.errors import OversizeError
from indep.kernel.core.language import Claim, Independence, Primed
from indep.kernel.core.model import Entry, Factor, Instance, Model
from indep.kernel.core.rule import Rule
from indep.kernel.core.schema import read, write
from indep.kernel.rules import RULES

STEP = {"rule": "symmetry", "from": [0], "claim": [["A"], ["B"], []]}
MODEL = bayes(COIN, "AB", "BC", hidden="B", C=None, symbols={"p": ("positive",)})


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (Claim, parse_claim("A, B _||_ C | D, E=1 or not A _||_ B")),
        (Claim, parse_claim("P(A=0 | B) / 3 = 0.5 - sum_C P(C)")),
        (Claim, parse_claim("imap: U -> A; U -> B; U [hidden]")),
        (Model, MODEL),
        (Instance, instance(NOISY, parameters={"p": "1/3"})),
        (Entry, ("+", ("^", P, -2), Fraction(1, 3))),
    ],
)
def test_what_is_written_is_json_and_reads_back(annotation, value):
    data = write(value)
    assert json.loads(json.dumps(data)) == data
    loaded = read(annotation, data, frozenset(SAVED_RULES))
    assert type(loaded) is type(value) and write(loaded) == data


def test_a_rule_leaves_out_what_is_none():
    assert write(read_rule({"kind": "polynomial", "cell": None})) == {"kind": "polynomial"}


@pytest.mark.parametrize(
    ("annotation", "data"),
    [
        *((int, data) for data in (True, 1.0, "1", None)),
        *((bool, data) for data in (0, "true")),
        *((str, data) for data in (1, ["A"])),
        *((Fraction, data) for data in (1, 0.5, None)),
        *((Literal["a", "b"], data) for data in ("c", ["a"], None)),
        *((tuple[str, ...], data) for data in ("AB", ("A",), {"A": "B"}, [1], [["A"]], None)),
        *((tuple[str, int], data) for data in ("A1", ["A"], ["A", 1, 2], [1, "A"])),
        *((Mapping[str, str], data) for data in ([["A", "B"]], {1: "A"}, {"A": 1})),
        *((Mapping[tuple[str], str], data) for data in ({}, [[["A"], "1"], [["A"], "2"]])),
        *((Entry, data) for data in (1, [], ["+"], ["-", "1"], ["symbol", 1], ("+", "1"))),
        *((Entry, ["^", "2", power]) for power in ("1/2", 2.0, True)),
        *((int | None, data) for data in (False, "", [])),
        *((Rule, data) for data in (None, [], {}, "premise", {"kind": []}, {"kind": "sum"})),
        (Rule, PREMISE | {"distribution": "gaussian"}),
        (Rule, {"kind": "axioms"}),
        (Rule, {"kind": "axioms", "steps": [STEP | {"from": [False]}]}),
        (Rule, {"kind": "axioms", "steps": [STEP | {"claim": ["A", "B", ""]}]}),
        (Rule, {"kind": "axioms", "steps": [STEP | {"kind": "premise"}]}),
        (Rule, {"kind": "factor", "left": "A"}),
        (Rule, {"kind": "definition", "flipped": 0}),
        (Claim, PREMISE),
        (Claim, "A _||_ B"),
        (Independence, tree("A _||_ B") | {"kind": "equation"}),
        (Model, write(MODEL) | {"kind": "chain"}),
        (Model, write(MODEL) | {"distribution": "gaussian"}),
        (Factor, {"scope": ["A"]}),
    ],
)
def test_what_does_not_fit(annotation, data):
    with rejected("malformed"):
        read(annotation, data, frozenset(SAVED_RULES))


def test_index_minus_one_is_not_the_last():
    assert prove("A _||_ B", {"kind": "axioms", "steps": [STEP]}, "A _||_ B")
    with rejected("no such fact"):
        prove("A _||_ B", {"kind": "axioms", "steps": [STEP | {"from": [-1]}]}, "A _||_ B")


@pytest.mark.parametrize("data", ["long" * 1000, {"kind": "premise", "long" * 1000: 1}])
def test_a_complaint_is_brief(data):
    with rejected("malformed") as caught:
        read_rule(data)
    assert len(str(caught.value)) <= 300


def test_a_bad_number_is_wrong_and_a_long_one_is_past_a_limit():
    with rejected("divides by zero"):
        read(Fraction, "1/0")
    with pytest.raises(OversizeError):
        read(Fraction, "1e10001")


def test_the_limits_on_nesting():
    entry, proof = "1", PREMISE
    for _ in range(40):
        entry = ["+", entry]
    assert read(Entry, entry)
    with rejected("limit of 40"):
        read(Entry, ["+", entry])
    for _ in range(sys.getrecursionlimit()):
        proof = {"kind": "crossing", "proof": proof}
    with pytest.raises(OversizeError, match="recursion limit"):
        read_rule(proof)


@pytest.mark.parametrize(
    ("annotation", "data", "complaint"),
    [
        (int, 0.5, ": expected int, not 0.5"),
        (int, None, ": expected int, not None"),
        (int, "1", ": expected int, not '1'"),
        (int, [], ": expected int, not list"),
        (Fraction, ["+", "1"], ": expected str, not list"),
        (Rule, {"kind": "magic"}, ": expected a known kind, not 'magic'"),
        (Rule, 0.5, ": expected a known kind, not 0.5"),
        (Factor, {"scope": [], "odd": 1}, ": missing or unknown keys ['odd', 'rows']"),
        (Factor, {"scope": [1], "rows": None}, ' in "scope": expected str, not int'),
    ],
)
def test_a_complaint_says_what_was_found_and_where(annotation, data, complaint):
    with rejected("malformed") as caught:
        read(annotation, data, frozenset(SAVED_RULES))
    assert str(caught.value) == f"the certificate is malformed{complaint}"


def test_the_members_of_a_union_are_told_apart():
    assert read(Rule | None, PREMISE, frozenset(RULES)).name == "premise"
    assert read(Primed | None, [1]) == Primed(1)
    matrix = Gaussian(("A",), ((Fraction(1),),))
    for value in (matrix, Gaussian((), None, ()), instance()):
        assert read(Instance | Gaussian, write(value)) == value
    assert read(Gaussian | Independence, tree("A _||_ B")) == parse_claim("A _||_ B")


def test_no_rows_are_an_empty_list():
    assert write(Factor(("A",), {})) == {"scope": ["A"], "rows": []}


def test_a_power_nests_too():
    entry = "1"
    for _ in range(40):
        entry = ["^", entry, 1]
    assert read(Entry, entry)
    with rejected("limit of 40"):
        read(Entry, ["^", entry, 1])
