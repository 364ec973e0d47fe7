"""A certificate may cost what its size warrants. benchmarks/limits.py times them in full."""

import json

import pytest
from support.command import run
from trust.costly import COSTLY, computed, listed

from indep import CertificateError, InputError, check_proof, implies, verify
from indep.saved import size_limit


@pytest.fixture(autouse=True)
def smaller_size_limit(monkeypatch):
    monkeypatch.setattr(size_limit, "FOR_ANY_FILE", 10_000)
    monkeypatch.setattr(size_limit, "FOR_EACH_BYTE", 10)


@pytest.mark.parametrize("name", COSTLY)
def test_a_costly_certificate_is_cut_short(name):
    with pytest.raises(InputError, match="work limit") as caught:
        verify(COSTLY[name]())
    assert isinstance(caught.value, CertificateError)


FALSE = f"sum_{{{listed(9)}}} P({listed(9)}) = 2"


@pytest.mark.parametrize(
    "ask", [lambda: implies([], FALSE), lambda: check_proof(f"have a: {FALSE}")]
)
def test_what_we_save_is_long_enough_for_its_work(ask, tmp_path):
    data = ask().to_dict()
    assert verify(data).status == data["status"]
    del data["padding"]
    with pytest.raises(InputError, match="for a file of its size; patient=True"):
        verify(data)
    assert verify(data, patient=True).status == data["status"]
    (tmp_path / "short.json").write_text(json.dumps(data))
    codes = [
        run("verify", str(tmp_path / "short.json"), *flag).exit_code for flag in ([], ["--patient"])
    ]
    assert codes == [2, 0]


def test_a_cheap_verdict_has_no_padding():
    data = implies([], "A _||_ B").to_dict()
    assert "padding" not in data
    with pytest.raises(CertificateError):
        verify(data | {"padding": ["text"]})


def test_a_short_slow_file_of_format_1_is_upgraded_once():
    old = computed(FALSE)
    with pytest.raises(InputError, match="patient=True"):
        verify(old)
    upgraded = json.loads(json.dumps(verify(old, patient=True).to_dict()))
    assert (upgraded["format"], verify(upgraded).status) == (2, "refuted")
