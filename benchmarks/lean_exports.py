"""Have the `lean` on the path check many exports.

    python benchmarks/lean_exports.py random FOLDER FIRST_SEED COUNT
    python benchmarks/lean_exports.py forge FOLDER SEED COUNT
    python benchmarks/lean_exports.py examples FOLDER
    python benchmarks/lean_exports.py cases FOLDER

FOLDER keeps the compiled lemmas from one run to the next. The exit code is 1 if Lean rejects a
genuine export, or accepts a forgery that the oracle of tests/oracle shows to be false.
"""

import io
import json
import re
import runpy
import shutil
import sys
from collections import Counter
from contextlib import redirect_stdout, suppress
from itertools import count, islice
from pathlib import Path
from unittest.mock import patch

ROOT = Path(__file__).parent.parent
sys.path[0] = str(ROOT / "tests")  # in place of this folder, whose `oracle` would hide theirs
from lean import sampling  # noqa: E402
from lean.batches import Lean  # noqa: E402

from indep import InputError, Verdict, check_proof, implies  # noqa: E402
from indep.lean.theorems import of_verdict  # noqa: E402

BATCH = 100


def examples():
    """Each verdict that a script of examples/ makes."""
    made, make = [], Verdict.__init__

    def recording(verdict, *arguments, **options):
        make(verdict, *arguments, **options)
        made.append(verdict)

    with patch.object(Verdict, "__init__", recording), redirect_stdout(io.StringIO()):
        for script in sorted((ROOT / "examples").glob("*.py")):
            if script.name != "census.py":  # it takes arguments
                runpy.run_path(str(script), run_name="__main__")
    return made


def cases():
    """The implications of tests/cases, and the steps of its proofs."""

    def load(name):
        return json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text("utf-8"))

    implications = load("implications")
    asked = [*implications["named"], *load("four_variables")["rules"]]
    for case in [*asked, *load("true_implications"), *implications["random"]]:
        yield implies(
            case["premises"], case["claim"], positive=case.get("positive", False), timeout=0.5
        )
    for path in sorted((ROOT / "tests" / "cases" / "proofs").glob("*.proof")):
        yield from (step.verdict for step in check_proof(path).steps if step.verdict is not None)


def exports(verdicts, tally):
    for verdict in verdicts:
        try:
            yield verdict, of_verdict(verdict._judgement)
        except InputError as error:
            tally["refused: " + re.sub(r".*Lean: | \(rules.*", "", str(error))] += 1


def batches(items):
    items = iter(items)
    while batch := list(islice(items, BATCH)):
        yield batch


def check(lean, pairs, tally):
    for batch in batches(pairs):
        results = lean.results([theorem for _, theorem in batch])
        for (verdict, theorem), result in zip(batch, results, strict=True):
            tally[f"accepted, {verdict.status}" if result.accepted else "FAULT: rejected"] += 1
            tally.update(f"with the rule {rule}" for rule in verdict.rules)
            if not result.accepted:
                print(*theorem, result.messages, sep="\n")
        print(dict(sorted(tally.items())), flush=True)


def forge(lean, seed, number, tally):
    genuine = exports(map(sampling.verdict, count(seed)), Counter())
    originals = [verdict.to_dict() for verdict, _ in islice(genuine, 100)]
    for batch in batches(sampling.forgeries(originals, number, seed)):
        results = lean.results([theorem for _, theorem in batch])
        for (data, _), result in zip(batch, results, strict=True):
            finding = "untested"
            with suppress(Exception):  # the oracle expects data that is well formed
                finding = sampling.truth_of_status(data)
            is_fault = result.accepted and finding == "false"
            outcome = f"{finding}, {'accepted' if result.accepted else 'rejected'}"
            tally[f"FAULT: {outcome}" if is_fault else outcome] += 1
            if is_fault:
                print(json.dumps(data))
        print(dict(sorted(tally.items())), flush=True)


def main(task, folder, *numbers):
    lean, tally, numbers = (
        Lean(shutil.which("lean"), Path(folder).absolute()),
        Counter(),
        list(map(int, numbers)),
    )
    if task == "forge":
        forge(lean, *numbers, tally)
    elif task == "random":
        first, number = numbers
        check(lean, islice(exports(map(sampling.verdict, count(first)), tally), number), tally)
    else:
        check(lean, exports({"examples": examples, "cases": cases}[task](), tally), tally)
    return any(outcome.startswith("FAULT") for outcome in tally)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
