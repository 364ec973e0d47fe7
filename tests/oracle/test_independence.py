"""An oracle's agreement means something only if it shares no code with the package."""

import ast
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
ORACLES = sorted(set(Path(__file__).parent.glob("*.py")) - {Path(__file__)})
# These make the trees that the oracle reads, and their text.
GENERATORS = [TESTS / "trust" / "claims.py", TESTS / "trust" / "spelling.py"]
# A helper of the tests would bring the package in with it, so all but these are refused.
LIBRARIES = {"mpmath", "networkx", "sympy"}


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("path", ORACLES + GENERATORS, ids=lambda path: path.stem)
def test_an_oracle_imports_nothing_of_the_package(path):
    packages = set(imported_packages(path))
    assert packages
    assert packages - sys.stdlib_module_names <= LIBRARIES | {"oracle"}
