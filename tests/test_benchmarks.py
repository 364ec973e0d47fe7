"""The benchmarks are too slow to run here, but each must still import."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

# Each has its own process, since some change the path or the clock as they are imported. The
# processes are forks of one that has already imported what most of them need.
IMPORT_EACH = """
import gc, multiprocessing, runpy, sys

gc.disable()  # in a fork, looking for cycles copies all the memory
import networkx, numpy, pytest, sympy, indep

for name in indep.__all__:
    getattr(indep, name)

def imported(path):
    try:
        runpy.run_path(path)
    except ModuleNotFoundError as error:
        if error.name not in ("pgmpy", "pyagrum"):  # the peers need not be installed
            raise

for path in sys.argv[1:]:
    process = multiprocessing.get_context("fork").Process(target=imported, args=[path])
    process.start()
    process.join()
    print(process.exitcode, flush=True)
"""


def test_each_benchmark_imports():
    paths = sorted(ROOT.glob("benchmarks/*.py"))
    finished = subprocess.run(
        [sys.executable, "-c", IMPORT_EACH, *paths],
        cwd=ROOT / "benchmarks",
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert paths and finished.stdout.split() == ["0"] * len(paths), finished.stderr
