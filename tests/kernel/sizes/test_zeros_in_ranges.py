"""What a zero makes up for depends on the size, since a range may leave one term or none."""

import pytest

from indep import CertificateError, InputError, implies, verify
from indep.kernel.core.budget import Budget
from indep.kernel.core.schema import read
from indep.saved.records import SavedVerdict

PREMISE = {"kind": "premise"}
INDICATOR = "P(B) (1 / P(B) + 0)"  # 1 where B is possible, and otherwise 0


def saved(*lines):
    return implies(["P(X_{1:N}) >= 0", *lines[:-1]], lines[-1], timeout=0).to_dict()


def judge(data, certificate):
    forged = data | {"status": "proved", "certificate": certificate, "counterexample": None}
    return read(SavedVerdict, forged).judge(Budget())


def proof_of(claim):
    verdict = implies(["P(X_{1:N}) >= 0"], claim)
    assert verdict.status == "proved"
    return verdict.to_dict()["certificate"]


def gathering(*proofs):
    group = {"terms": [[number, "1"] for number in range(len(proofs) - 2)], "bits": "0"}
    return {"kind": "gathering", "group": group, "ordered": False, "proofs": [*proofs]}


def test_a_weight_keeps_the_divisors_of_a_range_to_itself():
    """Where X_N is impossible, the right side is 0."""
    data = saved("log(2) = P(X_N) (log(2) (prod_{i=N}^N 1 / P(X_i)) + 0)")
    weights_agree = proof_of("P(X_N) (prod_{i=N}^N 1 / P(X_i)) = 1")
    with pytest.raises(CertificateError):
        judge(data, gathering(PREMISE, weights_agree, PREMISE, proof_of("0 = P(X_N) * 0")))


@pytest.mark.parametrize(("first", "is_sound"), [(1, True), (2, False)])
def test_an_empty_sum_of_logarithms_is_a_zero_that_masks(first, is_sound):
    side = f"P(A | B) ({{}}) + {INDICATOR} = 1"
    product = side.format(f"log(prod_{{i={first}}}^N P(X_i))")
    data = saved(product, side.format(f"sum_{{i={first}}}^N log(P(X_i))"))
    certificate = {"kind": "log_products", "proof": PREMISE}
    if is_sound:
        assert judge(data, certificate).status == "proved"
    else:
        with pytest.raises(CertificateError):
            judge(data, certificate)


@pytest.mark.parametrize(("factor", "is_sound"), [("P(A)", True), ("P(A | B)", False)])
def test_the_entropy_of_no_variables_is_a_zero_that_masks(factor, is_sound):
    claim = f"H(X_{{2:N}}) {factor} + log(2) {INDICATOR} = 1"
    division = {"uses": [[1, []]], "cuts": [], "factorization": None, "around": None}
    certificate = {"kind": "blocks", "division": division, "proof": PREMISE}
    if is_sound:
        assert judge(saved(claim, claim), certificate).status == "proved"
    else:
        with pytest.raises(CertificateError, match="an entropy that is zero"):
            judge(saved(claim, claim), certificate)


def test_a_sum_over_no_variables_still_holds_its_logarithm():
    """So at N = 1 it masks nothing, as at the other sizes and on blocks."""
    term = "P(A | B) (sum_{X_{2:N}} P(B, X_{2:N}) log(2))"
    at_one = {"kind": "at_size", "values": {"N": 1}, "parents": None}
    never_b = {"states": {"B": ["0", "1"]}, "parameters": {}}
    never_b["factors"] = [{"scope": ["B"], "rows": [[["0"], "1"]]}]
    evidence = {"status": "refuted", "counterexample": never_b}
    evidence["certificate"] = at_one | {"proof": {"kind": "counterexample"}}
    without_logarithm = saved(f"{term.replace('log(2)', '2')} + {INDICATOR} > 0")
    assert read(SavedVerdict, without_logarithm | evidence).judge(Budget()).status == "refuted"
    with pytest.raises(CertificateError, match="does not fail"):
        read(SavedVerdict, saved(f"{term} + {INDICATOR} > 0") | evidence).judge(Budget())


def test_a_function_of_a_member_is_no_question():
    data = saved("function f(A)", "f(A) >= P(X_i) for i = 1..N")
    data["question"]["claim"]["claim"]["left"]["arguments"] = [["X_i", None]]
    del data["reading"]
    with pytest.raises((CertificateError, InputError), match="no functions"):
        verify(data)
