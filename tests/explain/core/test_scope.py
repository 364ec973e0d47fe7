"""A verdict states all that it ranges over: in its opening lines, its JSON and under `verify`."""

import json
from fractions import Fraction

import pytest
import sympy
from support.command import run

from indep import (
    BayesNet,
    CertificateError,
    Distribution,
    InputError,
    MarkovNet,
    check_proof,
    grade,
    implies,
    verify,
)

FREE = "all tables that this graph can have"
POTENTIALS = "where the potentials are positive, so that there is no zero"
OBSERVED = "where the observed distribution has no zero"
CHAIN, CLAIM = "X -> Z -> Y", "X _||_ Y | Z"
HIDING = "X <- Z [hidden] -> Y; W"

ASKED = {
    f"{FREE}, with two states for each variable": lambda: BayesNet(CHAIN).check(CLAIM),
    f"{FREE}, with three states for Z and two states for each other variable": lambda: BayesNet(
        CHAIN, states={"Z": 3}
    ).check(CLAIM),
    f"{FREE}, with two states for each observed variable": lambda: BayesNet(HIDING).check(CLAIM),
    f"{FREE}, with two states for each variable, {POTENTIALS}": lambda: MarkovNet(
        "X -- Z -- Y"
    ).check(CLAIM),
    f"{FREE}, with the model's own states, from 2 to 9 for a variable": lambda: BayesNet(
        f"{CHAIN}; A; B; C; D; E; F; G", states=dict(zip("ABCDEFG", range(3, 10), strict=True))
    ).check(CLAIM),
    f"{FREE}, {POTENTIALS}": lambda: implies(["model X -- Z -- Y"], CLAIM),
    f"{FREE}, {OBSERVED}": lambda: implies(["model X -> Y"], "P(Y | do(X)) = P(Y | X)"),
    "the model's own numbers and every value of its free tables, with two states for each "
    "variable, where the free potentials are positive": lambda: MarkovNet(
        "X -- Z -- Y", factors={("X",): [0, 1]}
    ).check(CLAIM),
    "every distribution with no zero": lambda: implies([CLAIM], CLAIM, positive=True),
    "every distribution, where no function is negative": lambda: implies(
        ["function f(X), g(Y)", "P(X, Y) = f(X) g(Y)"], "X _||_ Y"
    ),
    "the independences of the two graphs only; with hidden variables, graphs that share those may "
    "still allow different distributions": lambda: BayesNet("X <-> Y").equivalent(
        BayesNet("X -> Y")
    ),
    f"{FREE}, {POTENTIALS}.": lambda: check_proof(f"model X -- Z -- Y\nhave a: {CLAIM}"),
    f"{FREE}, {OBSERVED}.": lambda: grade(
        "model X -> Y\ngoal P(Y | do(X)) = P(Y | X)", "P(Y | do(X)) = P(Y | X) by rule_2"
    ),
}


@pytest.mark.parametrize("scope", ASKED)
def test_the_scope_is_stated_everywhere_and_checked(scope):
    answer, scope = ASKED[scope](), scope.removesuffix(".")
    assert answer.status in ("proved", "valid")
    assert f"Asked of {scope}" in " ".join(str(answer).split("\n\n")[0].split())
    for typeset in (answer.to_latex(), answer._repr_html_()):
        assert scope.rpartition("'s")[2] in " ".join(typeset.split())
    saved = answer.to_dict()
    assert saved["scope"] == scope
    assert f"asked of {scope}" in run("verify", "-", stdin=json.dumps(saved)).stdout
    with pytest.raises(CertificateError, match="the scope is not"):
        verify(saved | {"scope": "every distribution"})
    del saved["scope"]
    assert verify(saved).to_dict()["scope"] == scope


def test_verify_shows_a_positivity_that_was_edited_in():
    facts, claim = ["X _||_ Y | Z", "X _||_ Z | Y"], "X _||_ Y, Z"
    saved = BayesNet("X -> Y -> Z; X -> Z").check(claim, assume=facts).to_dict()
    proof = implies(facts, claim, positive=True).to_dict()["certificate"]
    saved |= {"status": "proved", "counterexample": None, "observed_positive": True}
    saved["certificate"] = {"kind": "observational", "positive": True, "proof": proof}
    assert run("verify", "-", stdin=json.dumps(saved)).exit_code == 1
    del saved["scope"]
    assert run("verify", "-", stdin=json.dumps(saved)).stdout == (
        f"valid certificate: asked of {FREE}, with two states for each variable, {OBSERVED}, on "
        "the graph (X -> Y; Y -> Z; X -> Z), given (X _||_ Y | Z; X _||_ Z | Y): "
        "X _||_ Y, Z is proved\n"
    )


def test_a_model_with_no_admissible_values_proves_nothing():
    p = sympy.Symbol("p")
    net = BayesNet("A; B; C").with_cpts({"A": [p, 1 - p], "B": [p - 2, 3 - p]})
    table = Distribution(["A", "C"], {(0, 0): p - 2, (1, 0): 1 - p, (1, 1): 3})
    for empty in (net, table):
        with pytest.raises(InputError, match="no values of the symbols"):
            empty.check("P(A=0) <= 1")
    single = net.with_cpts({"B": [p - 1, 2 - p]})  # p is 1
    assert single.check("A _||_ C").status == "proved"


@pytest.mark.parametrize(
    ("row", "first"),
    [
        ([0.7, 1 - 0.7], "7/10"),
        ([1 - 0.9999, 0.9999], "1/10000"),
        ([1 / 7, 6 / 7], "1/7"),
        ([0.1 + 0.2, 0.7], "3/10"),
        ([1e-20, 1], Fraction(1, 10**20 + 1)),
        ([0.333, 0.6665], "666/1999"),
    ],
)
def test_a_row_that_only_floats_spoiled_is_read_as_it_was_meant(row, first):
    with pytest.warns(UserWarning, match="1 row missed a sum of 1"):
        net = BayesNet("A").with_cpts({"A": row})
    assert net.prob("P(A=0)") == Fraction(first)
