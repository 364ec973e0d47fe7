"""Intersection where premises, and not `positive`, rule out the zeros that break it."""

from itertools import product
from random import Random

import pytest
from kernel.building import prove, rejected
from oracle import definitions

from indep import CertificateError, check_proof, implies, verify, write_proof

BOTH, GOAL = ["X _||_ Y | Z", "X _||_ Z | Y"], "X _||_ Y, Z"
GIVEN_W = ["X _||_ Y | Z, W", "X _||_ Z | Y, W"]
ENOUGH = [
    "P(Y, Z) > 0",
    "0 < P(Z, Y)",
    "P(Y, Z) != 0",
    "P(Y, Z) >= 1/100 for all Y, Z",
    "P(Y, Z) = 1/4 for all Y, Z",
    "P(X, Y, Z) > 0",
    "P(Y, Z | W) > 0",
    "P(Y | Z) > 0",
    "P(Z | Y) > 0",
    "P(Y=0 | Z) > 0",
    "P(Y) P(Z | Y) > 0",
    "P(Y, Z) > P(Y) P(Z) / 2",
    "sum_X P(X, Y, Z) > 0",
    "P(W | Y) > 0 and P(Z | Y, W) > 0",
]
TOO_LITTLE = [
    "P(Y) > 0 and P(Z) > 0",
    "P(X, Y) > 0",
    "P(Y, Z) >= 0",
    "P(Y, Z) > 0 - 1",
    "P(Y, Z) != 1",
    "P(Y, Z) < 1",
    "P(Y, Z) >= P(Y, Z)",
    "P(Y=0, Z=0) > 0",
    "P(Y, Z) + 1 > 0",
    "P(Y, Z) / P(Y, Z) > 0",
    "P(Y, Z) > 0 P(X | Y, Z) / P(Y, Z)",
    "P(X | Y, Z) > 0",
    "P(Y, Z | W=0) > 0",
    "P(Y, Z) > 0 or P(Y) > 0",
    "not P(Y, Z) = 0",
]


def intersection(given=""):
    step = {"rule": "intersection", "from": [0, 1], "claim": [["X"], ["Y", "Z"], list(given)]}
    return {"kind": "axioms", "steps": [step]}


@pytest.mark.parametrize("premise", ENOUGH)
def test_a_premise_that_rules_out_the_zeros_gives_intersection(premise):
    prove(GOAL, intersection(), "; ".join([*BOTH, premise]))
    assert verify(implies([*BOTH, premise], GOAL).to_dict()).status == "proved"


@pytest.mark.parametrize("premise", TOO_LITTLE)
def test_the_kernel_refuses_intersection_on_too_little(premise):
    with rejected("intersection needs positivity"):
        prove(GOAL, intersection(), "; ".join([*BOTH, premise]))


@pytest.mark.parametrize(
    ("premises", "claim", "status"),
    [
        ([*BOTH, "P(Y, Z) > 0"], "P(X | Y, Z) = P(X)", "proved"),
        (["P(X | Y, Z) = P(X | Z)", "P(X | Y, Z) = P(X | Y)", "P(Y, Z) > 0"], GOAL, "proved"),
        ([], f"{' and '.join(BOTH)} and P(Y, Z) > 0 => {GOAL}", "proved"),
        (["model Y -> Z -> X", BOTH[1], "P(Y, Z) > 0"], GOAL, "proved"),
        ([*GIVEN_W, "P(Y, Z | W) > 0"], f"{GOAL} | W", "proved"),
        ([*GIVEN_W, "P(Y, Z) > 0"], f"{GOAL} | W", "refuted"),
        ([*(f"{p}=1" for p in GIVEN_W), "P(Y, Z | W=1) > 0"], f"{GOAL} | W=1", "proved"),
        ([*(f"{p}=1" for p in GIVEN_W), "P(Y, Z | W=0) > 0"], f"{GOAL} | W=1", "refuted"),
        (
            ["X _||_ A | B, C", "X _||_ B | A, C", "X _||_ C | A, B", "P(A, B, C) > 0"],
            "X _||_ A, B, C",
            "proved",
        ),
        (
            ["U, V _||_ A, B, E | C, D", "U, V _||_ C, D, E | A, B", "P(A, B | C, D) > 0"],
            "U, V _||_ A, B, C, D",
            "proved",
        ),
    ],
)
def test_intersection_joins_with_other_arguments(premises, claim, status):
    assert implies(premises, claim).status == status


def test_its_proof_can_be_written_out():
    text = write_proof(implies([*BOTH, "P(Y, Z) > 0"], "X _||_ Y"))
    assert check_proof(text).status == "valid"


def breaking_tables(rng):
    """Given W=0, X tells which block of a split support holds Y and Z. So intersection fails."""
    states = {"W": "01", "X": "01", "Y": "012", "Z": "012"}
    for _ in range(60):
        blocks = {name: ["0", "1", rng.choice("01")] for name in "YZ"}
        noisy, weights = rng.random() < 0.5, {}
        for w, x, y, z in product(*states.values()):
            block = blocks["Y"][int(y)]
            if w == "1":
                weights[w, x, y, z] = 1
            elif block == blocks["Z"][int(z)]:
                weights[w, x, y, z] = 3 if x == block else int(noisy)
        kept = rng.choice(("0", "01"))
        yield definitions.Joint(states, {cell: n for cell, n in weights.items() if cell[0] in kept})


def random_probability(rng):
    names = [name + rng.choice(("", "", "", "=0", "=1")) for name in rng.sample("WXYZ", 4)]
    names = names[: rng.randint(1, 4)]
    cut = rng.randint(1, len(names))
    return f"P({', '.join(names[:cut])}{' | ' if names[cut:] else ''}{', '.join(names[cut:])})"


def test_no_premise_that_the_kernel_accepts_holds_where_intersection_fails():
    rng, accepted = Random(0), 0
    tables = list(breaking_tables(rng))[:12]
    assert all(t.holds(p) and not t.holds(f"{GOAL} | W") for t in tables for p in GIVEN_W)
    for _ in range(400):
        signs = rng.choices((" ", " / ", None), (1, 1, 3), k=rng.randint(1, 2))
        values = [
            random_probability(rng) + (s + random_probability(rng) if s else "") for s in signs
        ]
        premises = [*GIVEN_W, *(f"{value} > 0" for value in values)]
        try:
            prove(f"{GOAL} | W", intersection("W"), "; ".join(premises))
        except CertificateError:
            continue
        accepted += 1
        for table in tables:
            sides = [left for value in values for left, _ in table.sides(f"{value} = 0")]
            assert 0 in sides, values
    assert accepted >= 30
