"""Past a limit the answer is a refusal or an unknown that names it; below one, it is whole."""

import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

from indep import BayesNet, Distribution, InputError, implies, load, save, verify


def unlike_rows(count):
    """A table whose rows all have different denominators."""
    rows = {f"X={n}": [Fraction(1, 2**60 + n), 1 - Fraction(1, 2**60 + n)] for n in range(count)}
    net = BayesNet("X -> Y -> Z", states={"X": count})
    return net.with_cpts({"X": [Fraction(1, count)] * count, "Y": rows})


def test_a_table_too_long_over_one_denominator_still_has_its_factor_proofs():
    net = unlike_rows(8000)
    assert net.check("X _||_ Z | Y").status == "proved"
    verdict = net.check("X _||_ Y")
    assert verdict.status == "unknown" and "over one denominator" in verdict.notes[-1]


@pytest.mark.parametrize(
    ("claim", "limit"),
    [
        ("(" * 50 + "P(A)" + ")" * 50 + " = 1", "limit of 40"),
        ("sum_A " * 50 + "P(A) = 1", "limit of 40"),
        ("P(A) = 1e100000000", "limit of 10,000"),
        ("P(A) = " + "1" * 300_000, "limit of 200,000"),
    ],
    ids=["brackets", "sums", "exponent", "digits"],
)
def test_a_claim_past_a_limit_is_refused(claim, limit):
    with pytest.raises(InputError, match=limit):
        implies([], claim)


def test_abbreviations_that_double_are_refused_without_being_written_out():
    with pytest.raises(InputError, match="limit of 2,000,000 pieces"):
        implies(["let a_0 = P(A)", "let a_i = a_{i-1} + a_{i-1} for i = 1..30"], "a_30 = 1")


def test_a_certificate_past_the_work_limit_is_refused_as_input():
    names = ", ".join(f"X{index}" for index in range(40))
    saved = BayesNet(names).check(f"P({names}) = P({names})").to_dict()
    with pytest.raises(InputError, match="work limit"):
        verify(saved | {"certificate": {"kind": "polynomial"}})


def test_numbers_past_4300_digits_print_save_and_load(tmp_path):
    large = 10**5000
    table = Distribution(["X", "Y"], {(0, 0): large + 1, (0, 1): large, (1, 0): 1, (1, 1): 1})
    verdict = table.check("X _||_ Y")
    assert "e-" in str(verdict)
    assert verify(json.loads(json.dumps(verdict.to_dict()))).status == "refuted"
    value = table.prob("P(X=1)")
    assert value == sympy.Rational(2, 2 * large + 3) == pickle.loads(pickle.dumps(value))
    assert str(value) == "2/2" + "0" * 4999 + "3"
    save(table, tmp_path / "long.json")
    assert load(tmp_path / "long.json") == table


def test_a_long_chain_meets_no_recursion_limit():
    net = BayesNet(" -> ".join(f"X{index}" for index in range(5000)))
    assert not net.separated("X0", "X4999") and net.separated("X0", "X4999", "X7")
    for claim, status in (("X0 _||_ X4999", "refuted"), ("X0 _||_ X4999 | X7", "proved")):
        verdict = net.check(claim)
        assert verify(verdict.to_dict()).status == status and len(str(verdict)) < 3000


def test_a_small_check_imports_no_heavy_library():
    program = (
        "import sys, indep.cli; indep.BayesNet('A -> B').check('A _||_ B').to_dict(); "
        "print(*sorted({'sympy', 'networkx', 'flint', 'highspy', 'numpy'} & set(sys.modules)))"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert result.stdout.strip() == b""
