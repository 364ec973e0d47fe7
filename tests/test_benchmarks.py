"""The benchmarks are too slow to run here, but each must still import."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PEERS = ("pgmpy", "pyagrum")


# Each has its own process, since some change the path or the clock as they are imported.
@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("benchmarks/*.py")))
def test_a_benchmark_imports(name):
    finished = subprocess.run(
        [sys.executable, "-c", f"import runpy; runpy.run_path('{name}.py')"],
        cwd=ROOT / "benchmarks",
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    missing = re.search(r"No module named '(\w+)'", finished.stderr)
    if missing and missing[1] in PEERS:
        pytest.skip(f"{missing[1]} is not installed")
    assert finished.returncode == 0, finished.stderr
