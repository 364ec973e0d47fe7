"""The commands on effects and on classes of graphs."""

import json

import pytest
from support.command import run

from indep import BayesNet, check_proof, verify, write_proof

CPDAG = "A -- B -> D <- C"


@pytest.mark.parametrize(
    ("arguments", "code", "shown"),
    [
        (["identify", "X -> Y; X <-> Y", "P(Y | do(X))"], 1, "hedge"),
        (["identify", "X -> Y; X <-> Y", "P(Y | do(X))", "--adjust"], 1, "No adjustment set"),
        (["identify", "X -> Y", "P(Y | do(X))", "--adjust"], 0, "{}"),
        (["identify", "I @-> X <-@ Z; X -> Y <- Z", "P(Y | do(X))", "--adjust"], 0, "{Z}"),
        (["identify", "X -> Y"], 2, "no query"),
        (["identify", "X -- Y", "P(Y | do(X))"], 2, "needs arrows"),
        (["identify", CPDAG, "P(D | do(B))"], 2, "may differ"),
        (["check", CPDAG, "A _||_ C"], 0, "one member"),
        (["show", CPDAG], 0, "A _||_ D | B"),
    ],
)
def test_exit_codes_and_output(arguments, code, shown):
    result = run(*arguments)
    assert result.exit_code == code and shown in result.output


def test_json_is_verified():
    data = json.loads(run("identify", "X -> Y", "P(Y | do(X))", "--json").output)
    assert verify(data).formula == data["formula"] == "P(Y | X)"


def test_an_identified_effect_is_written_as_a_proof_of_its_equation():
    verdict = BayesNet("X -> M -> Y; X <-> Y").identify("P(Y | do(X))")
    assert verdict.formula in (text := write_proof(verdict)) and check_proof(text).status == "valid"
