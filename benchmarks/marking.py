"""How the grader marks labelled submissions, and why for each that it marks otherwise.

Run with `python benchmarks/marking.py FOLDER`. FOLDER has a folder for each exercise, which holds
`task.exercise` and files named `honest-...` or `wrong-...`.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from indep.kernel.core.errors import InputError
from indep.proofs.grading import grade_one, read_exercise

RESULTS = {"valid": "accepted", "invalid": "rejected", "unknown": "unknown"}
EXPECTED = {"honest": "accepted", "wrong": "rejected"}
TIMEOUT = 120  # generous, so that a busy machine changes no mark


def marks(task: Path) -> Iterator[tuple[str, Path, str, str]]:
    """The label, file, result and cause. Where the exercise is refused, all are unknown."""
    files = [(label, path) for label in EXPECTED for path in sorted(task.parent.glob(f"{label}-*"))]
    try:
        exercise = read_exercise(task)
    except InputError as refusal:
        yield from ((label, path, "unknown", f"refused: {refusal}") for label, path in files)
        return
    for label, path in files:
        try:
            grade = grade_one(exercise, path, TIMEOUT)
        except Exception as error:  # it is counted, and the rest are still marked
            yield label, path, "crashed", repr(error)
        else:
            yield label, path, RESULTS[grade.status], grade.why


def main(folder: Path) -> None:
    tasks = sorted(folder.rglob("task.exercise"))
    if not tasks:
        sys.exit(f"{folder} holds no task.exercise")
    counts: Counter[tuple[str, str]] = Counter()
    for task in tasks:
        for label, path, result, why in marks(task):
            counts[label, result] += 1
            if result != EXPECTED[label]:
                print(f"{path.relative_to(folder)}: {result}\n    {why}", flush=True)
    results = [*RESULTS.values(), "crashed"]
    for label in EXPECTED:
        print(f"{label}:", ", ".join(f"{counts[label, result]} {result}" for result in results))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
