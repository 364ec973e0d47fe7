"""Checking a saved file trusts the kernel, and does not even load a search."""

import json
import subprocess
import sys

from verification.save_fixtures import saved

from indep import grade, verify
from indep.saved.records import READING

PROGRAM = """
import json, sys
from indep import verify
from indep.verification.files import sentence_on

for data in json.load(sys.stdin):
    answer = verify(data)
    assert str(answer) and answer.to_latex() and sentence_on(answer)
    assert answer.to_dict()["status"] == data["status"]
print(json.dumps(list(sys.modules)))
"""


def test_verifying_printing_and_saving_load_no_search():
    # An unreadable submission gets another mark today, so it is graded anew.
    fixtures = saved() | {"unreadable": grade("goal X _||_ Y", "X _||_\n").to_dict()}
    current = [verify(data).to_dict() | {"reading": READING} for data in fixtures.values()]
    assert sum("exercise" in data for data in current) >= 4
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM], input=json.dumps(current), text=True, capture_output=True
    )
    assert run.returncode == 0, run.stderr
    loaded = json.loads(run.stdout)
    assert "indep.kernel.judgement" in loaded
    assert [name for name in loaded if name.startswith("indep.search")] == []
