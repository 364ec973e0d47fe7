"""Running code in a fresh Python."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]


def under_another_hash_seed(code):
    """What the code prints where sets have another order than here. It may import from tests/."""
    environment = os.environ | {
        "PYTHONHASHSEED": "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1",
        "PYTHONPATH": os.pathsep.join(map(str, (TESTS, TESTS.parent))),
        "PYTHONIOENCODING": "utf-8",
    }
    return subprocess.check_output([sys.executable, "-c", code], env=environment, encoding="utf-8")
