"""An oracle's agreement means something only if it shares no code with the package."""

import ast
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
ORACLES = sorted(set(Path(__file__).parent.glob("*.py")) - {Path(__file__)})
# These make the trees that the oracle reads, and their text.
GENERATORS = [TESTS / "trust" / "claims.py", TESTS / "trust" / "spelling.py"]
GENERATORS += [path for path in sorted(TESTS.glob("trust/*/*.py")) if path.name != "scenes.py"]
LIBRARIES = {"flint", "mpmath", "networkx", "sympy", *sys.stdlib_module_names}
# Any other helper of the tests might bring the package in with it.
HELPERS = {
    "oracle",
    *(".".join(path.relative_to(TESTS).with_suffix("").parts) for path in ORACLES + GENERATORS),
}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("path", ORACLES + GENERATORS, ids=lambda path: path.stem)
def test_an_oracle_imports_nothing_of_the_package(path):
    modules = set(imported_modules(path))
    assert modules
    assert {name for name in modules if name.partition(".")[0] not in LIBRARIES} <= HELPERS
