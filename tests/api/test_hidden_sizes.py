"""The number of states of a hidden variable is part of a question about factorization."""

import json

import pytest

from indep import BayesNet, CertificateError, InputError, check_proof, load, save, verify

FORK = "U -> A; U -> B"


def fork(size):
    return BayesNet(FORK, hidden=["U"], states={"A": 3, "B": 3} | ({"U": size} if size else {}))


def rank_three():
    copy = {f"U={i}": [int(i == j) for j in range(3)] for i in range(3)}
    return fork(3).with_cpts({"U": ["1/3"] * 3, "A": copy, "B": copy})


@pytest.mark.parametrize(("size", "fits"), [(1, False), (2, False), (3, True), (None, True)])
def test_a_table_factorizes_only_through_enough_states(size, fits):
    verdict = rank_three().factorizes(fork(size))
    assert (verdict.status == "proved") == fits
    assert rank_three().check(verdict.claim).status == verdict.status
    assert verify(json.loads(json.dumps(verdict.to_dict()))).claim == verdict.claim


def test_any_number_of_states_does_not_fit_in_a_fixed_number():
    assert fork(None).factorizes(fork(2)).status != "proved"


def test_a_proof_does_not_carry_over_to_fewer_states():
    saved = json.dumps(rank_three().factorizes(fork(3)).to_dict())
    smaller = json.loads(saved)
    smaller |= {
        key: value
        for key, value in rank_three().factorizes(fork(2)).to_dict().items()
        if key in ("claim", "question")
    }
    with pytest.raises(CertificateError, match="too large"):
        verify(smaller)


def test_graph_text_holds_the_size(tmp_path):
    net = BayesNet("U [hidden, 3 states] -> {A, B}")
    assert net == BayesNet(FORK, hidden=["U"], states={"U": 3})
    save(net, tmp_path / "fork.txt", format="graph")
    assert load(tmp_path / "fork.txt") == net
    with pytest.raises(InputError, match="two numbers of states"):
        BayesNet("U [hidden, 3 states] -> {A, B}", states={"U": 2})


def test_a_proof_file_keeps_the_size():
    text = "model U [hidden{}] -> {{A, B}}\nhave a: A _||_ B"
    assert check_proof(text.format("")).status == "invalid"
    assert check_proof(text.format(", 1 state")).status != "invalid"
