"""Files in format 2, which every later release must open. save_fixtures.py adds to them."""

from fractions import Fraction

import pytest
from verification.save_fixtures import saved

from indep import CertificateError, check_proof, implies, verify
from indep.derived import SAVED_RULES
from indep.kernel.core.language import Equation
from indep.kernel.core.schema import write

SAVED = saved()
OPPOSITE = {"proved": "refuted", "refuted": "proved", "valid": "invalid", "invalid": "valid"}


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_answer_opens_whole(name):
    data = SAVED[name]
    again = verify(data).to_dict()
    checked = data.keys() - {"notes", "steps", "unused", "why"}  # the others are remarks
    assert {key: again[key] for key in checked} == {key: data[key] for key in checked}
    for key in ("claim", "status", "certificate", "counterexample"):
        assert [s[key] for s in again.get("steps", ())] == [s[key] for s in data.get("steps", ())]
    with pytest.raises(CertificateError):
        verify(data | {"status": OPPOSITE.get(data["status"], "proved")})


def test_every_rule_has_a_fixture():
    used = {name for data in SAVED.values() for name in verify(data).rules}
    assert used == {rule.name for rule in SAVED_RULES}


def test_a_saved_kind_does_not_follow_the_name_of_its_class():
    class Renamed(Equation):
        pass

    assert write(Renamed(Fraction(1), Fraction(1)))["kind"] == "equation"


def test_the_text_of_a_verdict_must_agree_with_its_trees_only_in_the_current_reading():
    data = implies(["A _||_ B, C"], "A _||_ B").to_dict() | {"claim": "A indep B"}
    with pytest.raises(CertificateError, match="not what its tree says"):
        verify(data)
    del data["reading"]
    opened = verify(data)
    assert (opened.status, opened.claim) == ("proved", "A _||_ B")
    assert "not compared" in opened.notes[0] and "A indep B" in opened.notes[0]


@pytest.mark.parametrize("text", ["have c: A _||_ C", "no longer readable"])
def test_an_earlier_report_shows_its_trees_and_keeps_its_text(text):
    data = check_proof("assume a: A _||_ B, C\nhave b: A _||_ B").to_dict() | {"text": text}
    with pytest.raises(CertificateError):
        verify(data)
    opened = verify(data | {"reading": "current"})
    assert [step.claim for step in opened.steps] == ["A _||_ B"]
    assert "not compared" in str(opened)
    assert opened.to_dict()["text"] == text
    assert verify(opened.to_dict()).status == "valid"
