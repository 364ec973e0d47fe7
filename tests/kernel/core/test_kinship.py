"""A claim about a set of relatives is checked against the graph, also in a saved file."""

import pytest

from indep import CertificateError, check_proof, implies, verify

COLLIDER = "model A -> C <- B"


def test_the_claim_is_saved_as_it_was_asked():
    data = implies([COLLIDER], "Parents(C) = {A}").to_dict()
    assert data["claim"] == verify(data).claim == "pa(C) = {A}"
    assert "pa(C) = {A, B}" in str(verify(data))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"listed": ["A"]}, "cannot be written"),
        ({"of": ["A"]}, "cannot be written"),
        ({"kinship": "ch"}, "cannot be written"),
        ({"left": "0", "right": "0"}, "cannot be written"),
        ({"listed": ["A", "Q"]}, "unknown variable"),
        ({"of": []}, "unknown variable"),
    ],
)
def test_a_proof_for_one_set_does_not_pass_for_another(change, cause):
    data = implies([COLLIDER], "pa(C) = {A, B}").to_dict()
    data["question"]["claim"] |= change
    with pytest.raises(CertificateError, match=cause):
        verify(data)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (["model A -> C -> B"], "cannot be written"),
        (["model A -- C -- B"], "has no pa"),
        ([], "needs a model"),
    ],
)
def test_nor_for_another_model(other, cause):
    data = implies([COLLIDER], "pa(C) = {A, B}").to_dict()
    data["model"] = implies(other, "A _||_ B | C", timeout=0).to_dict()["model"]
    with pytest.raises(CertificateError, match=cause):
        verify(data)


def test_a_saved_proof_needs_its_model_too():
    data = check_proof(f"{COLLIDER}\nhave c: pa(C) = {{A, B}}").to_dict()
    assert verify(data).status == "valid"
    with pytest.raises(CertificateError, match="needs a model"):
        verify(data | {"model": None, "reading": 0})


def test_each_step_about_a_set_can_be_saved_alone():
    lines = ["c: pa(C) = {A, B}", "d: P(B) <= 1 by c", "e: pa(C) = {A, B} and A _||_ B by c"]
    steps = check_proof("\nhave ".join([COLLIDER, *lines])).steps
    verified = [verify(step.verdict.to_dict()) for step in steps[:2]]
    assert [verdict.status for verdict in verified] == ["proved", "proved"]
    assert verified[0].claim == "pa(C) = {A, B}"
    assert steps[2].status != "proved"  # a set does not bring the rest of the model with it
