from itertools import product

import pytest
from kernel.building import parse_claim, prove, rejected

from indep.kernel.gaussian import rules as gaussian
from indep.kernel.gaussian.rules import is_weak_transitivity, signs_clash

WEAK = {"kind": "weak_transitivity", "from": [0, 1]}


def check(claim, proof, given):
    return prove(claim, proof, given, family="gaussian")


def test_weak_transitivity():
    assert check("A, D _||_ C or B _||_ C", WEAK, "A, D _||_ B | C; A, D _||_ B")
    assert check("C _||_ B | D or A _||_ C | D", WEAK, "A _||_ B | D; A _||_ B | C, D")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("A _||_ C, D or B _||_ C, D", "A _||_ B; A _||_ B | C, D"),
        ("A _||_ C", "A _||_ B; A _||_ B | C"),
        ("A _||_ C and B _||_ C", "A _||_ B; A _||_ B | C"),
        ("A _||_ C or B _||_ D", "A _||_ B; A _||_ B | C"),
        ("A _||_ C or B _||_ C", "A _||_ B; not A _||_ B | C"),
        ("A _||_ C or B _||_ C", "not A _||_ B; A _||_ B | C"),
        ("A _||_ C or B _||_ C", "A _||_ B; A _||_ D | C"),
        ("A _||_ C or B _||_ C", "A _||_ B; A _||_ C | B"),
        ("A _||_ C or B _||_ C", "A _||_ B; B _||_ C | A"),
    ],
)
def test_what_is_not_weak_transitivity(claim, given):
    with rejected("not weak transitivity"):
        check(claim, WEAK, given)


def test_signs_clash_exactly_if_no_numbers_have_them():
    numbers = [(a + b * c, a, b, c) for a, b, c in product(range(-2, 3), repeat=3)]
    possible = {tuple((n > 0) - (n < 0) for n in values) for values in numbers}
    for signs in product((-1, 0, 1, None), repeat=4):
        fits = any(all(s in (None, n) for s, n in zip(signs, p, strict=True)) for p in possible)
        assert signs_clash(*signs) == (not fits), signs


def orientation(text):
    """`AB|D` is a split. `AB|D:C` is a relation, and with `b` or `a` a factor is given that too."""

    def step(word):
        pair, _, third = word.partition(":")
        third = [third[0], "b" in third, "a" in third] if third else None
        return {"a": pair[0], "b": pair[1], "given": list(pair[3:]), "third": third}

    return {"kind": "orientation", "steps": list(map(step, text.split()))}


PLAIN = "A _||_ B | C; A _||_ C; not C _||_ D"


@pytest.mark.parametrize(
    ("claim", "steps", "given"),
    [
        ("A _||_ B", "AB:C", PLAIN),
        ("A _||_ B", "AB:Cb", "A _||_ B | C; A _||_ C | B"),
        ("A _||_ B", "AB:Ca", "A _||_ B | C; B _||_ C | A"),
        ("A _||_ B | D", "AB|D:C", "A _||_ B | C, D; B _||_ C | D"),
        ("A _||_ B", "AD AB:C AB:C", PLAIN),
        ("A _||_ B", "AB|D AB:C AB:C AB:C", PLAIN),
        ("A _||_ B", "AB|C AB:C AB:D AB:C", "A _||_ C; A _||_ D; A _||_ B | D"),
        ("A _||_ B", "AD BD AB:C AB:C BD AB:C AB:C AB:C", PLAIN),
    ],
)
def test_each_case_of_signs_clashes(claim, steps, given):
    assert check(claim, orientation(steps), given)


@pytest.mark.parametrize(
    ("claim", "steps", "given", "complaint"),
    [
        ("A _||_ B", "", PLAIN, "left open"),
        ("A _||_ B", "AB|D AB:C AB:C", PLAIN, "left open"),
        ("A _||_ B", "AB:C AB:C", PLAIN, "after the last"),
        ("A _||_ B", "BA", PLAIN, "chosen twice"),
        ("A _||_ B", "AB:A", PLAIN, "a partial covariance names a variable twice"),
        ("A _||_ B", "AB:C", "A _||_ B | C; A _||_ D", "do not clash"),
        ("A _||_ B", "AB:Cb", PLAIN, "do not clash"),
        ("A _||_ B", "AB|C AB:C AB:C AB:D", "A _||_ C; A _||_ D; A _||_ B | D", "do not clash"),
        ("A _||_ B, D", "AB:C", PLAIN, "two single"),
        ("A, C _||_ B, D", "AB:C", PLAIN, "two single"),
        ("not A _||_ B", "AB:C", PLAIN, "not an independence"),
    ],
)
def test_the_guards_of_orientation(claim, steps, given, complaint):
    with rejected(complaint):
        check(claim, orientation(steps), given)


@pytest.mark.parametrize(("pair", "cases"), [("AC", [0, 1]), ("AB|C", [0, 1, -1])])
def test_the_negative_case_is_left_out_only_if_a_variable_has_no_sign_yet(pair, cases, monkeypatch):
    seen = []
    monkeypatch.setattr(gaussian, "signs_clash", lambda whole, *_: seen.append(whole) or True)
    check("A _||_ B", orientation(pair + f" {pair}:D" * len(cases)), "")
    assert seen == cases


def test_composition_and_intersection():
    def by(rule):
        return {
            "kind": "axioms",
            "steps": [{"rule": rule, "from": [0, 1], "claim": ["A", "BC", ""]}],
        }

    assert check("A _||_ B, C", by("composition"), "A _||_ B; A _||_ C")
    assert check("A _||_ B, C", by("intersection"), "A _||_ B | C; A _||_ C | B")
    for given in (
        "A _||_ B; A _||_ D",
        "A _||_ B | D; A _||_ C",
        "A _||_ B; A _||_ C | D",
        "A _||_ B; D _||_ C",
    ):
        with rejected("no instance"):
            check("A _||_ B, C", by("composition"), given)
    with rejected("composition needs Gaussians"):
        prove("A _||_ B, C", by("composition"), "A _||_ B; A _||_ C", positive=True)


def test_the_entropy_of_a_gaussian_may_be_negative():
    def by(*terms):
        return {"kind": "inequality", "premises": [["1", ["A", "BC", ""]]], "terms": terms}

    term = ["1", ["A", "C", "B"]]
    assert check("A _||_ B", by(term), "A _||_ B, C")
    with rejected("may be negative"):
        check("A _||_ B", by(term, ["0", ["A", "A", ""]]), "A _||_ B, C")


def test_weak_transitivity_is_not_inside_a_context():
    claims = ["A _||_ B | D=1", "A _||_ B | C", "A _||_ C or B _||_ C"]
    assert not is_weak_transitivity(*map(parse_claim, claims))
