"""Hold the package against the oracle of tests/oracle, on random questions or on forgeries.

    python benchmarks/oracle.py ask FOLDER FIRST_SEED SEEDS
    python benchmarks/oracle.py forge FOLDER FIRST_SEED SEEDS
    python benchmarks/oracle.py report FOLDER

Each run is a shard. It appends its counts and faults to FOLDER, and skips what an earlier shard
has tried, so a long run is any number of them, side by side or one after another.
"""

import atexit
import gc
import json
import signal
import sys
import time
import traceback
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from unittest.mock import patch

sys.path.pop(0)  # this script would hide tests/oracle
sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support import corpus
from trust.subjects import scene_of
from trust.trials import Forgeries, Trials

# In processor time. One scene in a hundred gets longer, so that the slow searches are tried too.
TIMEOUT, LONG_TIMEOUT = 0.025, 0.4


def _seen(path):
    known = path.read_bytes() if path.exists() else b""
    return {known[start : start + 8] for start in range(0, len(known), 8)}


def _append(path, data):
    with path.open("ab") as stream:
        stream.write(data)


def _ticking():
    """A clock of processor time that is cheap to read, as the package does at each step."""
    now = [time.process_time()]
    signal.signal(signal.SIGPROF, lambda *_: now.__setitem__(0, time.process_time()))
    signal.setitimer(signal.ITIMER_PROF, 0.004, 0.004)
    atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)
    return partial(now.__getitem__, 0)


def shard(command, folder, first, count):
    folder, start = Path(folder), time.process_time()
    folder.mkdir(exist_ok=True)
    before = _seen(folder / "seen")
    corpus.verdicts()  # what is computed on first use must not be cut short
    trials = {"ask": Trials, "forge": Forgeries}[command](seen=set(before))
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    with patch("indep.kernel.core.budget.monotonic", _ticking()):
        for seed in range(int(first), int(first) + int(count)):
            trials.timeout, began = TIMEOUT if seed % 100 else LONG_TIMEOUT, time.process_time()
            try:
                scene = scene_of(seed, evenly=command == "forge" and seed % 3 == 0)
                trials.run(scene)
                if command == "ask":
                    trials.tally[scene.family, "seconds"] += time.process_time() - began
            except Exception:
                trials.tally["the harness", "faults"] += 1
                trials.faults.append(f"seed {seed}\n{traceback.format_exc()}")
    record = {"first": int(first), "seeds": int(count), "seconds": time.process_time() - start}
    record["tally"] = [[*key, number] for key, number in trials.tally.items()]
    _append(folder / "seen", b"".join(trials.seen - before))
    _append(folder / "counts.jsonl", f"{json.dumps(record)}\n".encode())
    for name, records in (("faults.jsonl", trials.faults), ("refusals.jsonl", trials.refusals)):
        _append(
            folder / name,
            "".join(f"{json.dumps([first, record])}\n" for record in records).encode(),
        )


def report(folder):
    shards = list(map(json.loads, (Path(folder) / "counts.jsonl").read_text().splitlines()))
    rows, whole = defaultdict(Counter), Counter()
    for row, column, number in (entry for shard in shards for entry in shard["tally"]):
        rows[row][column] += number
        if ": " not in row:  # these count them again
            whole[column] += number
    for cells in (["", *sorted(whole)], *(
        [row, *(f"{counts[column]:,.0f}" for column in sorted(whole))]
        for row, counts in (*sorted(rows.items()), ("all", whole))
    )):  # fmt: skip
        print(f"| {' | '.join(cells)} |")
    minutes = sum(shard["seconds"] for shard in shards) / 60
    print(f"{len(_seen(Path(folder) / 'seen')):,} distinct, in {minutes:.1f} minutes")


if __name__ == "__main__":
    report(sys.argv[2]) if sys.argv[1] == "report" else shard(*sys.argv[1:])
