"""Compare the answers of two checkouts, on the questions of recorded_questions.py.

    PYTHONPATH=. python benchmarks/differential.py record FOLDER [PART...]
    PYTHONPATH=. python benchmarks/differential.py compare EARLIER_FOLDER LATER_FOLDER

`record` saves each answer's JSON, text and LaTeX and the search that gave it, or the message of
its error. `compare` lists what differs, and verifies each earlier answer with this checkout.
"""

import json
import sys
import time
import warnings
from collections import Counter
from itertools import count
from pathlib import Path

# The clock advances each time that it is read, which is once for each payment of work. So a
# timeout ends a search at the same place on every machine. It is set before indep imports it.
SECONDS_A_READING = 2e-5
_readings, _real_clock = count(), time.monotonic
time.monotonic = lambda: next(_readings) * SECONDS_A_READING
import indep.search.core.linear  # noqa: E402
import indep.search.core.scheduler  # noqa: E402

time.monotonic = _real_clock

from recorded_questions import PARTS  # noqa: E402

sys.path[0] = str(Path(__file__).parent.parent / "tests")  # whose names this folder's would hide


def _watch_searches():
    """A list whose last item is the search that last handed something to the kernel."""
    names, findings = [], indep.search.core.scheduler.Job.findings

    def watched(job):
        for search, finding in findings(job):
            names.append(search.name)
            yield search, finding

    indep.search.core.scheduler.Job.findings = watched
    return names


def _outcome(call, searches):
    searches.clear()
    try:
        answer = call()
    except (indep.InputError, indep.LimitError) as error:
        return {"error": str(error)}
    search = searches[-1:] if answer.status != "unknown" else []
    shown = {"text": str(answer), "latex": answer.to_latex()}
    return {"saved": answer.to_dict(), **shown, "search": search}


def record(folder, *names):
    Path(folder).mkdir(parents=True, exist_ok=True)
    searches = _watch_searches()
    warnings.simplefilter("ignore")
    for part in PARTS:
        if names and part.__name__ not in names:
            continue
        start = time.process_time()
        outcomes = {name: _outcome(call, searches) for name, call in part()}
        Path(folder, f"{part.__name__}.json").write_text(json.dumps(outcomes))
        print(
            f"{part.__name__}: {len(outcomes)} in {time.process_time() - start:.0f} s", flush=True
        )


def _statuses(outcome):
    saved = outcome.get("saved", {"status": "refused"})
    return [saved["status"], *(step["status"] for step in saved.get("steps", ()))]


def _verifies(outcome):
    try:
        opened = indep.verify(outcome["saved"])
    except indep.CertificateError:
        return False
    return opened.status == outcome["saved"]["status"]


def _difference(before, after):
    if "saved" in before and not _verifies(before):
        return "NO LONGER VERIFIES"
    if _statuses(before) != _statuses(after):
        return f"STATUS: {'/'.join(_statuses(before))} became {'/'.join(_statuses(after))}"
    for outcome in (before, after):
        outcome.get("saved", {}).pop("padding", None)
    keys = [key for key in before if before[key] != after[key]]
    return f"other {', '.join(keys)}" if keys else "identical"


def compare(earlier, later):
    for file in sorted(Path(later).glob("*.json")):
        before, after = (json.loads(Path(f, file.name).read_text()) for f in (earlier, later))
        tally = Counter()
        for name in (name for name in before if name in after):
            difference = _difference(before[name], after[name])
            tally[difference] += 1
            if difference != "identical" and (tally[difference] <= 3 or difference[0].isupper()):
                print(f"  {difference}: {name[:300]}")
        print(file.stem, dict(tally), flush=True)


if __name__ == "__main__":
    {"record": record, "compare": compare}[sys.argv[1]](*sys.argv[2:])
