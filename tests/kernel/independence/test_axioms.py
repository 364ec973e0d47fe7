from itertools import product

import pytest
from kernel.building import PREMISE, parse_claim, prove, rejected, statements

from indep.kernel.core.errors import CertificateError
from indep.kernel.core.language import Independence
from indep.kernel.independence.axioms import AXIOMS, is_instance


def check(premises, claim, proof, positive=False):
    prove(claim, proof, premises, positive=positive)


def steps(*rows):
    """Each row is a rule, what it cites, and a claim with one letter a variable."""
    listed = [{"rule": r, "from": f, "claim": list(map(list, c.split("/")))} for r, f, c in rows]
    return {"kind": "axioms", "steps": listed}


def test_instances_are_those_of_the_textbook_schemes_and_no_others():
    expected = set()
    for roles in product("xywz-", repeat=4):
        x, y, w, z = (
            tuple(n for n, r in zip("ABCD", roles, strict=True) if r == k) for k in "xywz"
        )
        if x and y:
            whole, part = Independence(x, y + w, z), Independence(x, y, z)
            moved, other = Independence(x, y, z + w), Independence(x, w, z + y)
            expected |= {("symmetry", (part,), part), ("decomposition", (whole,), part)}
            expected.add(("weak_union", (whole,), moved))
            for rule, first in (("contraction", part), ("intersection", moved)):
                expected |= {(rule, (first, other), whole), (rule, (other, first), whole)}
    every = statements("ABCD")
    expected = {case for case in expected if all(s in every for s in case[1])}
    assert all(is_instance(*case) for case in expected)
    for rule, (count, _) in AXIOMS.items():
        pool = every if count == 1 else statements("ABC") + every[::4]
        for *inputs, conclusion in product(pool, repeat=count + 1):
            case = rule, tuple(inputs), conclusion
            assert is_instance(*case) == (case in expected), case


def test_a_context_must_be_common():
    whole, part = parse_claim("A _||_ B, C | Z=1"), parse_claim("A _||_ B | Z=1")
    assert is_instance("decomposition", [whole], part)
    for text in ("A _||_ B | Z=0", "A _||_ B | Z", "A _||_ B"):
        assert not is_instance("decomposition", [whole], parse_claim(text))
    assert not is_instance("composition", [whole], part)
    assert not is_instance("decomposition", [whole, whole], part)


def test_valid_derivations():
    proof = steps(("contraction", [1, 0], "A/BC/"), ("decomposition", [2], "C/A/"))
    check("A _||_ B; A _||_ C | B", "A _||_ C", proof)
    check("A _||_ B | Z=1; A _||_ C | B, Z=1", "A _||_ C | Z=1", proof)
    check(
        "A _||_ B | C; A _||_ C | B", "A _||_ B, C", steps(("intersection", [0, 1], "A/BC/")), True
    )


@pytest.mark.parametrize(
    ("premises", "claim", "proof", "complaint"),
    [
        ("A _||_ B", "A _||_ B", steps(), "last step"),
        ("A _||_ B", "not A _||_ B", steps(("symmetry", [0], "A/B/")), "last step"),
        ("A _||_ B, C", "A _||_ C", steps(("decomposition", [0], "A/B/")), "last step"),
        ("A _||_ B, C | Z=1", "A _||_ B", steps(("decomposition", [0], "A/B/")), "no instance"),
        ("A _||_ B | C", "A _||_ B", steps(("decomposition", [0], "A/B/")), "no instance"),
        ("A _||_ B", "A _||_ B", steps(("symmetry", [-1], "A/B/")), "no such fact"),
        ("A _||_ C", "A _||_ B", steps(("symmetry", [1], "A/B/")), "no such fact"),
        ("A _||_ B", "A _||_ B", steps(("symmetry", [], "A/B/")), "no instance"),
        ("not A _||_ B", "A _||_ B", steps(("symmetry", [0], "A/B/")), "must cite"),
        ("A _||_ B or A _||_ C", "A _||_ B", steps(("symmetry", [0], "A/B/")), "must cite"),
        (
            "A _||_ B | C; A _||_ C | B",
            "A _||_ B, C",
            steps(("intersection", [0, 1], "A/BC/")),
            "positivity",
        ),
        (
            "A _||_ B | Z=0; A _||_ C | B, Z=1",
            "A _||_ B, C | Z=0",
            steps(("contraction", [0, 1], "A/BC/")),
            "no instance",
        ),
    ],
)
def test_invalid_derivations(premises, claim, proof, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check(premises, claim, proof)


@pytest.mark.parametrize(
    ("premise", "claim", "fixed", "complaint"),
    [
        ("A _||_ B | Z", "A _||_ B | Z=1", "", None),
        ("A _||_ B, Z", "A _||_ B | Z=1", "Z", None),
        ("A _||_ B | Z=1, W", "A _||_ B | Z=1, W=0", "Z", None),
        ("A _||_ B", "A _||_ B | Z=1", "Z", "not a premise"),
        ("A _||_ B | Z=0", "A _||_ B | Z=1", "Z", "not a premise"),
        ("A _||_ B | Z=1", "A _||_ B | Z=1", "", "not a premise"),
        ("A _||_ B | W=1", "A _||_ B", "", "not a premise"),
        ("A _||_ B | Z=1", "A _||_ B | Z", "Z", "not in the context"),
        ("A _||_ B", "not A _||_ B", "", "only an independence"),
    ],
)
def test_inside_a_context(premise, claim, fixed, complaint):
    proof = {"kind": "context", "fixed": list(fixed), "proof": PREMISE}
    if complaint is None:
        check(premise, claim, proof)
    else:
        with pytest.raises(CertificateError, match=complaint):
            check(premise, claim, proof)


def symmetries(*cited):
    steps = [{"rule": "symmetry", "from": [index], "claim": ["A", "B", ""]} for index in cited]
    return {"kind": "axioms", "steps": steps}


def test_a_complaint_counts_the_steps_from_one():
    with rejected("step 2 is no instance"):
        prove("A _||_ B", symmetries(0, 1), "A _||_ B; A _||_ C")


def test_even_a_needless_step_is_in_the_context_of_the_claim():
    given = "A _||_ B | Z=0; A _||_ B | Z=1"
    assert prove("A _||_ B | Z=1", symmetries(1, 1), given)
    with rejected("step 1 is no instance"):
        prove("A _||_ B | Z=1", symmetries(0, 1), given)


def test_a_premise_that_a_context_makes_trivial_keeps_its_number():
    proof = {"kind": "context", "fixed": ["Y", "Z"], "proof": symmetries(1)}
    assert prove("A _||_ B | Y=0, Z=0", proof, "Y _||_ Z; A _||_ B | Y, Z")


def test_steps_and_premises_are_paid_for():
    many = "A _||_ B;" * 20
    assert prove("A _||_ B", symmetries(*[0] * 20), "A _||_ B") > 20
    assert prove("A _||_ B", {"kind": "context", "fixed": [], "proof": PREMISE}, many) > 20
    assert prove("A _||_ B", {"kind": "cases", "premise": 0, "proofs": [PREMISE]}, many) > 20


def test_an_unknown_axiom_has_no_instance():
    with rejected("no instance"):
        check("A _||_ B", "A _||_ B", steps(("magic", [0], "A/B/")))
