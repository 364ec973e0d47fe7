"""What the benchmarks share."""

import gc
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from time import process_time

import indep


def best_seconds(work: Callable[[], object], runs: int = 5) -> float:
    """The least processor time of some runs, which other work on the machine disturbs least."""
    times = []
    for _ in range(runs):
        gc.collect()
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def best_of_each(*works: Callable[[], object], runs: int = 9) -> list[float]:
    """The same for several, which take turns so that a busy spell slows them alike."""
    rounds = [[best_seconds(work, 1) for work in works] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def network_file(name: str) -> Path:
    folder = os.environ.get("INDEP_NETWORKS")
    if not folder:
        raise FileNotFoundError("INDEP_NETWORKS does not name the folder of real networks")
    return next(Path(folder, "bif").glob(f"{name}.bif*"))


def network(name: str, *, symbolic: bool = False):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # rounded rows
        return indep.load(network_file(name), symbolic=symbolic)


def expect(actual: object, wanted: object) -> None:
    if actual != wanted:
        raise RuntimeError(f"a benchmark got {actual}, not {wanted}")
