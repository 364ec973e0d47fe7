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
@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.stem)
def test_a_benchmark_imports(path):
    finished = subprocess.run(
        [sys.executable, "-c", "import runpy, sys; runpy.run_path(sys.argv[1])", path],
        cwd=ROOT / "benchmarks",
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    missing = re.search(r"No module named '(\w+)'", finished.stderr)
    if missing and missing[1] in PEERS:
        pytest.skip(f"{missing[1]} is not installed")
    assert finished.returncode == 0, finished.stderr
