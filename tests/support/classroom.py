"""In these files `===` begins an exercise; `--- accept`, `reject` or `unknown` a submission."""

import re
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "cases"
TEXT = (FOLDER / "classroom.txt").read_text("utf-8")


def cases_in(text):
    cases = []
    for part in re.split(r"(?m)^=== ", text)[1:]:
        exercise, *answers = re.split(r"(?m)^--- ", part)
        cases += [(exercise, *answer.split("\n", 1)) for answer in answers]
    return cases


CASES = cases_in(TEXT)
STUDY_GROUP = cases_in((FOLDER / "study_group.txt").read_text("utf-8"))
SEMINAR = cases_in((FOLDER / "seminar.txt").read_text("utf-8"))
