"""Model-written questions in the habits of books, whose answers were fixed beforehand.

One with an `outcome` is refused or unknown today, and one marked `slow` is only read.
`benchmarks/fresh_lines.py` asks them all.
"""

import json
from pathlib import Path

import pytest

from indep import InputError, implies
from indep.api.arguments import numbered, text_without_model

CASES = json.loads((Path(__file__).parents[1] / "cases" / "fresh_lines.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_fresh_line(case):
    headers = [word for word in ("positive", "gaussian") if case.get(word)]
    headers += [f"model {case['model']}"] if "model" in case else []
    premises, claim = headers + case["premises"], case["claim"]
    if case.get("outcome") == "refused":
        with pytest.raises(InputError):
            implies(premises, claim)
    elif case.get("outcome") == "unknown" or case.get("slow"):
        assert text_without_model(numbered(premises, "premise"), [("", claim)], False).readings()
    else:
        expected = "proved" if case["answer"] == "true" else "refuted"
        assert implies(premises, claim).status == expected
