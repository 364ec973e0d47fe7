import gc
import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Many tests start Python afresh. Without bytecode, each would spend a second compiling the package.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# At Python's own threshold, looking for cycles takes a tenth of the tests' time.
gc.set_threshold(20_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
# For a search beyond the seeded examples: pytest --hypothesis-profile explore
settings.register_profile("explore", settings.get_profile("seeded"), derandomize=False)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The modules and the collected tests live to the end, so the collector may skip them."""
    gc.freeze()


@pytest.fixture(scope="session")
def networks():
    """Real third-party files, which cannot be part of the repository."""
    folder = os.environ.get("INDEP_NETWORKS")
    if not folder:
        pytest.skip("INDEP_NETWORKS does not name a folder of real networks")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def field_cases():
    """The cases of one kind from the file of faults that users of other tools reported."""
    cases = json.loads((Path(__file__).parent / "cases" / "field.json").read_text())["cases"]
    return lambda kind: [(case["input"], case["answer"]) for case in cases if case["kind"] == kind]
