"""classroom.txt: `===` begins an exercise; `--- accept`, `reject` or `unknown` a submission."""

import re
from pathlib import Path

TEXT = (Path(__file__).parents[1] / "cases" / "classroom.txt").read_text("utf-8")
CASES = []
for part in re.split(r"(?m)^=== ", TEXT)[1:]:
    exercise, *answers = re.split(r"(?m)^--- ", part)
    CASES += [(exercise, *answer.split("\n", 1)) for answer in answers]
